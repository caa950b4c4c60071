//! One row for each processor.

use bitflags::bitflags;

use super::InstructionSet;
use crate::ModeNeed;

bitflags! {
    /// What a processor can do, apart from which opcodes it has.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Features: u64 {
        /// Waves of 32 lanes and workgroup processors, both the default.
        const WAVE32 = 1;
        /// The target ID may set `xnack` and `sramecc`.
        const XNACK_SRAMECC = 1 << 1;
        /// VOP3 and VOP3P may have a literal.
        const VOP3_LITERAL = 1 << 2;
        /// Tuples of VGPRs and AGPRs start at an even register.
        const ALIGNED_VGPRS = 1 << 3;
        const AGPRS = 1 << 4;
        /// The `null` register.
        const NULL_REGISTER = 1 << 5;
        /// The work-item ids arrive in `v0`, 10 bits each, rather than in `v0` to `v2`.
        const PACKED_WORKITEM_IDS = 1 << 6;
        /// The workgroup ids arrive in `ttmp9` (x) and the halves of `ttmp7` (y, z).
        const WORKGROUP_IDS_IN_TTMP = 1 << 7;
        /// The hardware sets up the scratch base. Otherwise the kernel's prologue does.
        const ARCHITECTED_SCRATCH = 1 << 8;
        /// The prologue writes the scratch base with `s_setreg`, there being no `flat_scratch` register.
        const SCRATCH_BASE_BY_SETREG = 1 << 9;
        /// A scratch access may have both a vector and a scalar address.
        const SCRATCH_SVS = 1 << 10;
        /// A scratch access may have only an offset.
        const SCRATCH_ST = 1 << 11;
        /// A scratch address register may be negative, as long as the sum with the offset is not.
        const SIGNED_SCRATCH_BASE = 1 << 12;
        const KERNARG_PRELOAD = 1 << 13;
        /// Stores have their own counter.
        const STORE_COUNTER = 1 << 14;
        /// Loads, stores, LDS and scalar loads each have a counter and a wait instruction.
        const SPLIT_COUNTERS = 1 << 15;
        const SDWA = 1 << 16;
        const DPP8 = 1 << 17;
        /// The `wave_*` and `row_bcast` controls of DPP16, in place of `row_xmask`.
        const DPP_WAVE_SHIFTS = 1 << 18;
        const VOP3_DPP = 1 << 19;
        /// Dual issue, in wave32 only.
        const VOPD = 1 << 20;
        /// Any 16-bit operand can name either half of a VGPR; VOP1, VOP2 and VOPC then reach only `v0` to `v127`.
        const TRUE16 = 1 << 21;
        const SCALAR_FLOAT = 1 << 22;
        /// The descriptor and MODE have the IEEE and DX10 clamp bits.
        const IEEE_MODE = 1 << 23;
        /// `v_cmpx` writes a mask as well as exec.
        const CMPX_WRITES_MASK = 1 << 24;
        /// Cache bits are `sc0`, `sc1` and `nt`.
        const SC_CACHE_BITS = 1 << 25;
        /// Cache bits are a temporal hint and a scope.
        const SCOPED_CACHE_BITS = 1 << 26;
        /// 8-bit floats are the OCP formats. Those of gfx942 have another bias and no negative zero.
        const OCP_FP8 = 1 << 27;
        /// The atomic f32 add on global memory keeps denormals.
        const ATOMIC_F32_DENORMALS = 1 << 28;
        /// Agent-scope atomics work on fine-grained remote memory.
        const FINE_GRAINED_ATOMICS = 1 << 29;
        /// `s_sendmsg` can release the VGPRs before the wave's stores complete.
        const DEALLOC_VGPRS = 1 << 30;
        /// The second source of a VOP3 with DPP may be an SGPR or an inline constant.
        const DPP_SCALAR_SRC1 = 1 << 31;
        /// `v_dot2_f32_f16` reads f16 denormals as zero in every mode.
        const DOT2_FLUSHES_F16 = 1 << 32;
        /// It flushes a denormal accumulator or result in every mode.
        const DOT2_FLUSHES_F32 = 1 << 33;
        /// A dot product cannot rearrange the halves of its sources.
        const PLAIN_DOT_OPERANDS = 1 << 34;
        /// A global load to one half of a register keeps the other half, even if an earlier load is yet to write that.
        const HALF_LOADS_MERGE = 1 << 35;
        /// Vector loads write their registers in the order of their issue.
        const LOADS_WRITE_IN_ORDER = 1 << 36;
        /// `s_clause` may cover stores.
        const STORE_CLAUSES = 1 << 37;
        /// The second of two moves in a VOPD pair reads through the port of the third source.
        const MOVE_PAIR_PORT = 1 << 38;
        /// The scratch base is in the `flat_scratch` register pair.
        const FLAT_SCRATCH_REGISTER = 1 << 39;
        /// A wave is given only the SGPRs that its descriptor asks for.
        const COUNTED_SGPRS = 1 << 40;
        /// The cycle counter has its high half in a second hardware register.
        const WIDE_CYCLE_COUNTER = 1 << 41;
        /// MFMAs on f32 run apart from those on narrower elements, and have wait states of their own.
        const F32_MATRIX_PIPE = 1 << 42;
    }
}

bitflags! {
    /// Faults and hazards that code must work around.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Errata: u32 {
        /// The hardware does not interlock: dependent instructions need wait states between them.
        const MANUAL_WAIT_STATES = 1;
        /// More wait states: after a transcendental, a partial write, or a VALU's write of an SGPR.
        const FORWARDING_WAIT_STATES = 1 << 1;
        /// Writing half of VCC does not update `vccz`.
        const STALE_VCCZ = 1 << 2;
        /// A 64-bit shift misreads an amount in the last register of an allocation block.
        const SHIFT64_HIGH_REGISTER = 1 << 3;
        /// A VALU may read a transcendental's result too early.
        const TRANS_USE = 1 << 4;
        /// The result of `v_mad_u64_u32` and `v_mad_i64_i32` must not overlap a source.
        const MAD64_OVERLAP = 1 << 5;
        /// In wave64, a SALU may overwrite a mask that a VALU has yet to read.
        const MASK_WRITE = 1 << 6;
        /// In wave64, a VALU misreads sources written on either side of an exec change.
        const PARTIAL_FORWARDING = 1 << 7;
        /// `v_permlane*` must not directly follow `v_cmpx`.
        const CMPX_PERMLANE = 1 << 8;
        /// A WMMA must not directly read the previous one's result as A or B.
        const WMMA_OVERLAP = 1 << 9;
        /// An SGPR that a VALU has read needs `s_wait_alu` between a later write and read.
        const SGPR_READ = 1 << 10;
        /// In wave32, user and system SGPRs must add up to at least 16.
        const USER_SGPR_INIT16 = 1 << 11;
        /// `s_trap 2` may do nothing.
        const TRAP_IS_NOP = 1 << 12;
        /// A scratch access with a scalar address faults on a negative offset.
        const NEGATIVE_SCRATCH_OFFSET = 1 << 13;
        /// A scratch access with a vector address misreads a negative offset that is no multiple of 4.
        const NEGATIVE_UNALIGNED_SCRATCH_OFFSET = 1 << 14;
        /// A scratch access with both addresses goes astray if adding them carries out of the low two bits.
        const SCRATCH_SVS_SWIZZLE = 1 << 15;
        /// `s_denorm_mode` must not closely follow a floating-point atomic.
        const ATOMIC_DENORM_MODE = 1 << 16;
        /// A VOPD pair may not wait for one of two like sources that are both even or both odd VGPRs.
        const PAIR_PARITY = 1 << 17;
        /// The first half of a VOPD pair must not write what the second reads.
        const PAIR_WRITES_EARLY = 1 << 18;
        /// Packed f32 math has been seen to lose the low result when that takes the high element of a source.
        const PACKED_HIGH_TO_LOW = 1 << 19;
        /// A store of system scope must not issue while an access to global memory is in flight.
        const SYSTEM_STORE = 1 << 20;
        /// `s_getpc_b64` gives zeros above its 48 bits, where an address has its sign.
        const ZERO_EXTENDED_PC = 1 << 21;
        /// The result of an MFMA on f64, or on elements narrower than f32, needs more wait states.
        const LATE_MATRIX_RESULTS = 1 << 22;
        /// An f64 MFMA hides that the memory instruction after it must wait for the VALU before it.
        const F64_MATRIX_HIDES_VALU = 1 << 23;
    }
}

/// Everything that tells one processor from another.
#[derive(Debug, PartialEq, Eq)]
pub struct Processor {
    pub name: &'static str,
    /// The low byte of the ELF header's flags.
    pub elf_machine: u8,
    pub instruction_set: InstructionSet,
    pub features: Features,
    pub errata: Errata,
    /// Distinct SGPRs and literals that one VALU instruction may read; see also [`crate::Target::constant_bus_limit`].
    pub constant_bus: u32,
    /// SGPRs that an instruction can name, from `s0` up.
    pub addressable_sgprs: u32,
    /// VGPRs that one wave may have, AGPRs included.
    pub max_vgprs: u32,
    /// The registers of one SIMD, counted as a wave of 64 lanes sees them.
    pub(super) vgpr_file: u32,
    /// The unit in which a wave of 64 lanes is given VGPRs.
    pub(super) vgpr_block: u32,
    /// Waves that one SIMD can hold.
    pub max_waves: u32,
    /// Bytes of LDS that one workgroup may have.
    pub lds_size: u32,
    /// The unit in which a workgroup is given LDS, in bytes.
    pub lds_granule: u32,
    /// Bytes of scratch memory that one wave may have, all lanes together.
    pub max_wave_scratch: u32,
    /// The largest count that a wait for vector memory can name.
    pub max_vector_count: u8,
    /// The largest count that a wait for LDS can name.
    pub max_lds_count: u8,
    /// The largest count that a wait for scalar memory can name.
    pub max_scalar_count: u8,
    /// Bytes after the last instruction that the prefetcher may read.
    pub code_padding: u32,
    /// Bytes in a line of the instruction cache.
    pub code_line: u32,
    /// The width of the descriptor's count of lines to prefetch; 0 where it has none.
    pub prefetch_bits: u32,
    pub(super) flat_offset_bits: u32,
    pub(super) scalar_offset_bits: u32,
    /// The MODE fields that floating-point dot products read.
    pub(crate) dot_mode_fields: u8,
}

macro_rules! set {
    ($type:ident: $($flag:ident)*) => { $type::from_bits_retain(0 $(| $type::$flag.bits())*) };
}

const CDNA: Features =
    set!(Features: XNACK_SRAMECC ALIGNED_VGPRS AGPRS PACKED_WORKITEM_IDS KERNARG_PRELOAD SDWA DPP_WAVE_SHIFTS)
        .union(set!(Features: IEEE_MODE CMPX_WRITES_MASK LOADS_WRITE_IN_ORDER FLAT_SCRATCH_REGISTER COUNTED_SGPRS));
const RDNA: Features = set!(Features: WAVE32 VOP3_LITERAL NULL_REGISTER SCRATCH_ST STORE_COUNTER DPP8);
const RDNA3_AND_LATER: Features = RDNA
    .union(set!(Features: PACKED_WORKITEM_IDS ARCHITECTED_SCRATCH SCRATCH_SVS VOP3_DPP VOPD TRUE16))
    .union(set!(Features: ATOMIC_F32_DENORMALS DEALLOC_VGPRS STORE_CLAUSES));
const RDNA3_ERRATA: Errata =
    set!(Errata: MASK_WRITE PARTIAL_FORWARDING CMPX_PERMLANE WMMA_OVERLAP SCRATCH_SVS_SWIZZLE PAIR_PARITY);

const GFX90A: Processor = Processor {
    name: "gfx90a",
    elf_machine: 0x3f,
    instruction_set: InstructionSet::Gfx90a,
    features: CDNA.union(set!(Features: DOT2_FLUSHES_F16 DOT2_FLUSHES_F32)),
    errata: set!(Errata: MANUAL_WAIT_STATES STALE_VCCZ SHIFT64_HIGH_REGISTER NEGATIVE_SCRATCH_OFFSET)
        .union(Errata::F64_MATRIX_HIDES_VALU),
    constant_bus: 1,
    addressable_sgprs: 102,
    max_vgprs: 512,
    vgpr_file: 512,
    vgpr_block: 8,
    max_waves: 8,
    lds_size: 64 << 10,
    lds_granule: 512,
    max_wave_scratch: 1024 * ((1 << 13) - 1),
    max_vector_count: 63,
    max_lds_count: 15,
    max_scalar_count: 15,
    code_padding: 1024,
    code_line: 64,
    prefetch_bits: 0,
    flat_offset_bits: 13,
    scalar_offset_bits: 21,
    dot_mode_fields: ModeNeed::ROUNDING,
};

const GFX942: Processor = Processor {
    name: "gfx942",
    elf_machine: 0x4c,
    instruction_set: InstructionSet::Gfx942,
    features: CDNA
        .union(set!(Features: ARCHITECTED_SCRATCH SCRATCH_SVS SCRATCH_ST SC_CACHE_BITS))
        .union(set!(Features: ATOMIC_F32_DENORMALS FINE_GRAINED_ATOMICS PLAIN_DOT_OPERANDS F32_MATRIX_PIPE)),
    errata: set!(Errata: MANUAL_WAIT_STATES FORWARDING_WAIT_STATES STALE_VCCZ NEGATIVE_SCRATCH_OFFSET),
    dot_mode_fields: u8::MAX,
    ..GFX90A
};

const GFX950: Processor = Processor {
    name: "gfx950",
    elf_machine: 0x4f,
    instruction_set: InstructionSet::Gfx950,
    features: GFX942.features.union(Features::OCP_FP8),
    errata: GFX942.errata.union(set!(Errata: PACKED_HIGH_TO_LOW LATE_MATRIX_RESULTS)),
    lds_size: 160 << 10,
    lds_granule: 1280,
    dot_mode_fields: ModeNeed::ROUNDING,
    ..GFX942
};

const GFX1030: Processor = Processor {
    name: "gfx1030",
    elf_machine: 0x36,
    instruction_set: InstructionSet::Gfx1030,
    features: RDNA.union(set!(Features: SCRATCH_BASE_BY_SETREG SDWA IEEE_MODE LOADS_WRITE_IN_ORDER)),
    errata: Errata::ATOMIC_DENORM_MODE,
    constant_bus: 2,
    addressable_sgprs: 106,
    max_vgprs: 256,
    max_waves: 16,
    max_lds_count: 63,
    max_scalar_count: 63,
    code_padding: 192,
    flat_offset_bits: 12,
    dot_mode_fields: u8::MAX,
    ..GFX90A
};

const GFX1103: Processor = Processor {
    name: "gfx1103",
    elf_machine: 0x44,
    instruction_set: InstructionSet::Gfx1100,
    features: RDNA3_AND_LATER.union(set!(Features: IEEE_MODE DOT2_FLUSHES_F32 HALF_LOADS_MERGE LOADS_WRITE_IN_ORDER)),
    errata: RDNA3_ERRATA.union(set!(Errata: TRANS_USE MAD64_OVERLAP TRAP_IS_NOP)),
    max_wave_scratch: 256 * ((1 << 15) - 1),
    code_padding: 384,
    code_line: 128,
    prefetch_bits: 6,
    flat_offset_bits: 13,
    dot_mode_fields: 0,
    ..GFX1030
};

const GFX1150: Processor = Processor {
    name: "gfx1150",
    elf_machine: 0x43,
    instruction_set: InstructionSet::Gfx1150,
    features: GFX1103.features.union(set!(Features: SCALAR_FLOAT DPP_SCALAR_SRC1)),
    errata: RDNA3_ERRATA,
    ..GFX1103
};

const GFX1200: Processor = Processor {
    name: "gfx1200",
    elf_machine: 0x48,
    instruction_set: InstructionSet::Gfx1200,
    features: RDNA3_AND_LATER
        .union(set!(Features: WORKGROUP_IDS_IN_TTMP SIGNED_SCRATCH_BASE SPLIT_COUNTERS SCALAR_FLOAT))
        .union(set!(Features: SCOPED_CACHE_BITS OCP_FP8 FINE_GRAINED_ATOMICS DPP_SCALAR_SRC1))
        .union(set!(Features: MOVE_PAIR_PORT WIDE_CYCLE_COUNTER)),
    errata: set!(Errata: CMPX_PERMLANE WMMA_OVERLAP SGPR_READ PAIR_WRITES_EARLY SYSTEM_STORE ZERO_EXTENDED_PC),
    max_wave_scratch: 256 * ((1 << 18) - 1),
    max_scalar_count: 31,
    prefetch_bits: 8,
    flat_offset_bits: 24,
    scalar_offset_bits: 24,
    ..GFX1103.with_large_vgpr_file()
};

impl Processor {
    const fn named(self, name: &'static str, elf_machine: u8) -> Processor {
        Processor { name, elf_machine, ..self }
    }

    const fn with_large_vgpr_file(self) -> Processor {
        Processor { vgpr_file: 768, vgpr_block: 12, ..self }
    }

    const fn with_erratum(self, erratum: Errata) -> Processor {
        Processor { errata: self.errata.union(erratum), ..self }
    }
}

pub(super) static PROCESSORS: [Processor; 18] = [
    GFX90A,
    GFX942,
    GFX950,
    GFX1030,
    GFX1030.named("gfx1031", 0x37),
    GFX1030.named("gfx1032", 0x38),
    GFX1030.named("gfx1033", 0x39),
    GFX1030.named("gfx1034", 0x3e),
    GFX1030.named("gfx1035", 0x3d),
    GFX1030.named("gfx1036", 0x45),
    GFX1103.named("gfx1100", 0x41).with_large_vgpr_file().with_erratum(Errata::USER_SGPR_INIT16),
    GFX1103.named("gfx1101", 0x46).with_large_vgpr_file(),
    GFX1103.named("gfx1102", 0x47).with_erratum(Errata::USER_SGPR_INIT16),
    GFX1103,
    GFX1150,
    GFX1150.named("gfx1151", 0x4a).with_large_vgpr_file(),
    GFX1200,
    GFX1200.named("gfx1201", 0x4e),
];
