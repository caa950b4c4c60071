//! The spellings and the order of operands, which the printer and the parser share.

use smallvec::SmallVec;

use crate::shape::RESULT_HALF;
use crate::{
    Cache, DepCtr, Dpp16, Element, Encoding, Features, Flags, Form, Generation, HardwareRegister, Immediate, Inst,
    Kind, Op, Place, Reg, Target, Unit,
};

/// Something between commas.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Slot {
    Operand(Place),
    Immediate,
}

/// The operands of `inst` in the order of its text.
pub(super) fn slots(target: &Target, inst: &Inst) -> SmallVec<[Slot; 8]> {
    let (op, info) = (inst.op, inst.op.info());
    let mut slots = SmallVec::new();
    let is_dual_select = inst.mods.form.is_dual() && op == Op::VCndmaskB32;
    let returns_in_place = info.encoding == Encoding::Buffer && op.is(Flags::ATOMIC);
    for i in 0..if op.exchanges() { 1 } else { 2 } {
        if target.def_type_in(inst, i).is_present() && !returns_in_place {
            slots.push(Slot::Operand(Place::Def(i)));
        }
    }
    let order = match info.encoding {
        Encoding::Buffer => [1, 0, 2, 3],
        Encoding::Smem => [2, 0, 1, 3],
        _ => [0, 1, 2, 3].map(|position| target.memory_source(op, position)),
    };
    let is_shown = |&i: &usize| info.srcs[i].is_present() && !(is_dual_select && i == 2);
    slots.extend(order.into_iter().filter(is_shown).map(|i| Slot::Operand(Place::Src(i))));
    match info.immediate {
        Immediate::HardwareRegister if slots.first() == Some(&Slot::Operand(Place::Src(0))) => {
            slots.insert(0, Slot::Immediate);
        }
        Immediate::None => {}
        _ if info.unit == Unit::Salu => slots.push(Slot::Immediate),
        _ => {}
    }
    slots
}

pub(super) const FORM_SUFFIXES: [(&str, Form); 5] = [
    ("_e64_dpp", Form::FullDpp16),
    ("_dpp", Form::Dpp16),
    ("_sdwa", Form::Sdwa),
    ("_e32", Form::Short),
    ("_e64", Form::Full),
];

/// The special registers. A pair's halves add `_lo` and `_hi` to its name.
pub(super) fn special_registers(target: &Target) -> impl Iterator<Item = (&'static str, Reg, bool)> {
    let everywhere = [
        ("vcc", Reg::VCC, true),
        ("exec", Reg::EXEC, true),
        ("m0", Reg::M0, false),
        ("null", Reg::NULL, false),
        ("src_scc", Reg::SCC, false),
        ("src_shared_base", Reg::SHARED_BASE, false),
        ("src_shared_limit", Reg::SHARED_LIMIT, false),
        ("src_private_base", Reg::PRIVATE_BASE, false),
        ("src_private_limit", Reg::PRIVATE_LIMIT, false),
    ];
    let is_cdna = target.generation == Generation::Cdna;
    let on_cdna = [("flat_scratch", Reg::FLAT_SCRATCH, true), ("xnack_mask", Reg::FLAT_SCRATCH.offset(2), true)];
    everywhere.into_iter().chain(on_cdna.into_iter().filter(move |_| is_cdna))
}

/// The inline constants from code 240 on. The last has more digits as an f64.
pub(super) const INLINE_FLOATS: [&str; 9] = ["0.5", "-0.5", "1.0", "-1.0", "2.0", "-2.0", "4.0", "-4.0", "0.15915494"];
pub(super) const OUTPUT_MODIFIERS: [(&str, i64); 3] = [("mul", 2), ("mul", 4), ("div", 2)];
pub(super) const SELECTS: [&str; 7] = ["BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3", "WORD_0", "WORD_1", "DWORD"];
pub(super) const UNUSED: [&str; 3] = ["UNUSED_PAD", "UNUSED_SEXT", "UNUSED_PRESERVE"];
pub(super) const SCOPES: [&str; 4] = ["SCOPE_CU", "SCOPE_SE", "SCOPE_DEV", "SCOPE_SYS"];
/// Where the scope is in [`Cache`]. The temporal hint is its low three bits.
pub(super) const SCOPE_SHIFT: u32 = Cache::SCOPE_SE.bits().trailing_zeros();

/// The DPP patterns that add a number to a base, and that number's range.
pub(super) fn dpp_families(target: &Target) -> [(&'static str, u16, std::ops::Range<u16>); 11] {
    let share = if target.generation == Generation::Cdna { "row_newbcast" } else { "row_share" };
    [
        ("row_shl", Dpp16::ROW_SHL, 1..16),
        ("row_shr", Dpp16::ROW_SHR, 1..16),
        ("row_ror", Dpp16::ROW_ROR, 1..16),
        ("wave_shl", Dpp16::WAVE_SHL - 1, 1..2),
        ("wave_rol", Dpp16::WAVE_ROL - 1, 1..2),
        ("wave_shr", Dpp16::WAVE_SHR - 1, 1..2),
        ("wave_ror", Dpp16::WAVE_ROR - 1, 1..2),
        ("row_bcast", Dpp16::ROW_BCAST15 - 15, 15..16),
        ("row_bcast", Dpp16::ROW_BCAST31 - 31, 31..32),
        (share, Dpp16::ROW_SHARE, 0..16),
        ("row_xmask", Dpp16::ROW_XMASK, 0..16),
    ]
}

/// The one-word modifiers of a memory access, in order.
pub(super) fn cache_words(target: &Target, op: Op) -> &'static [(&'static str, Cache)] {
    if target.supports(Features::SCOPED_CACHE_BITS) {
        &[]
    } else if target.supports(Features::SC_CACHE_BITS) && op.unit() != Unit::Smem {
        &[("sc0", Cache::GLC), ("nt", Cache::SLC), ("sc1", Cache::SC1)]
    } else {
        &[("glc", Cache::GLC), ("slc", Cache::SLC), ("dlc", Cache::DLC), ("scc", Cache::SC1)]
    }
}

pub(super) const ADDRESS_WORDS: [(&str, Cache); 2] = [("idxen", Cache::IDXEN), ("offen", Cache::OFFEN)];

/// The prefix and the names of the temporal hints. Those that the assembler cannot spell are empty.
pub(super) fn temporal_hints(op: Op, is_system_scope: bool) -> (&'static str, [&'static str; 8]) {
    let third = |name| if is_system_scope { "BYPASS" } else { name };
    if op.is(Flags::ATOMIC) {
        let both = if is_system_scope { "" } else { "NT_RETURN" };
        ("TH_ATOMIC_", ["RT", "RETURN", "NT", both, "CASCADE_RT", "", "CASCADE_NT", ""])
    } else if op.is(Flags::STORE) {
        ("TH_STORE_", ["RT", "NT", "HT", third("WB"), "NT_RT", "RT_NT", "NT_HT", "NT_WB"])
    } else {
        ("TH_LOAD_", ["RT", "NT", "HT", third("LU"), "NT_RT", "RT_NT", "NT_HT", ""])
    }
}

pub(super) const DEPCTR_FIELDS: [(&str, DepCtr); 7] = [
    ("depctr_hold_cnt", DepCtr::HoldCnt),
    ("depctr_sa_sdst", DepCtr::SaSdst),
    ("depctr_va_vdst", DepCtr::VaVdst),
    ("depctr_va_sdst", DepCtr::VaSdst),
    ("depctr_va_ssrc", DepCtr::VaSsrc),
    ("depctr_va_vcc", DepCtr::VaVcc),
    ("depctr_vm_vsrc", DepCtr::VmVsrc),
];

const DELAYS: &[&str] = &[
    "NO_DEP",
    "VALU_DEP_1",
    "VALU_DEP_2",
    "VALU_DEP_3",
    "VALU_DEP_4",
    "TRANS32_DEP_1",
    "TRANS32_DEP_2",
    "TRANS32_DEP_3",
    "FMA_ACCUM_CYCLE_1",
    "SALU_CYCLE_1",
    "SALU_CYCLE_2",
    "SALU_CYCLE_3",
];

/// The fields of `s_delay_alu`: name, position, mask and values.
pub(super) const DELAY_FIELDS: [(&str, u32, i32, &[&str]); 3] = [
    ("instid0", 0, 15, DELAYS),
    ("instskip", 4, 7, &["SAME", "NEXT", "SKIP_1", "SKIP_2", "SKIP_3", "SKIP_4"]),
    ("instid1", 7, 15, DELAYS),
];

/// Each is spelled after `HW_REG_`. The printer uses only the first, which every generation knows by that name.
pub(super) const HARDWARE_REGISTERS: [(&str, u8); 18] = [
    ("MODE", HardwareRegister::MODE),
    ("WAVE_MODE", HardwareRegister::MODE),
    ("STATUS", HardwareRegister::STATUS),
    ("WAVE_STATUS", HardwareRegister::STATUS),
    ("TRAPSTS", 3),
    ("HW_ID", 4),
    ("GPR_ALLOC", 5),
    ("LDS_ALLOC", 6),
    ("IB_STS", 7),
    ("SH_MEM_BASES", HardwareRegister::SH_MEM_BASES),
    ("FLAT_SCR_LO", HardwareRegister::FLAT_SCRATCH_LO),
    ("FLAT_SCR_HI", HardwareRegister::FLAT_SCRATCH_HI),
    ("XCC_ID", 20),
    ("HW_ID1", 23),
    ("HW_ID2", 24),
    ("SHADER_CYCLES", HardwareRegister::SHADER_CYCLES),
    ("SHADER_CYCLES_LO", HardwareRegister::SHADER_CYCLES),
    ("SHADER_CYCLES_HI", 30),
];

pub(super) const MESSAGES: [(&str, i32); 4] =
    [("MSG_INTERRUPT", 1), ("MSG_DEALLOC_VGPRS", 3), ("MSG_RTN_GET_DOORBELL", 128), ("MSG_RTN_GET_REALTIME", 131)];

/// The bits of `op_sel` that the entries of its list stand for: the sources, then outside VOP3P the result.
pub(super) fn op_sel_bits(op: Op) -> &'static [u8] {
    let has_tied_source = matches!(op, Op::VFmacF16 | Op::VCvtSrFp8F32 | Op::VCvtSrBf8F32);
    match op.source_count() + usize::from(has_tied_source) {
        count if op.info().encoding == Encoding::Vop3p => &[1, 2, 4][..count],
        _ if op.is(Flags::CROSS_LANE) => &[1, 2],
        1 => &[1, RESULT_HALF],
        2 => &[1, 2, RESULT_HALF],
        _ => &[1, 2, 4, RESULT_HALF],
    }
}

/// Where `op_sel` picks a byte and is spelled `byte_sel`: the bits that stand for 1 and for 2.
pub(super) fn byte_select_bits(target: &Target, op: Op) -> Option<[u8; 2]> {
    match op {
        _ if target.generation != Generation::Rdna4 => None,
        Op::VCvtF32Fp8 | Op::VCvtF32Bf8 => Some([2, 1]),
        Op::VCvtSrFp8F32 | Op::VCvtSrBf8F32 => Some([4, RESULT_HALF]),
        _ => None,
    }
}

/// Whether `neg` and `abs` are spelled `neg_lo` and `neg_hi`, rather than on the operands.
pub(super) fn has_neg_lists(op: Op) -> bool {
    op.info().encoding == Encoding::Vop3p && !op.is_mixed_precision()
}

/// Whether `blgp` is spelled `neg`.
pub(super) fn negates_with_blgp(target: &Target, op: Op) -> bool {
    matches!(op.kind(), Kind::Matrix(matrix) if matrix.a == Element::F64) && target.supports(Features::SC_CACHE_BITS)
}

/// What `op_sel_hi` is when the text leaves it out.
pub(super) fn default_op_sel_hi(target: &Target, op: Op) -> u8 {
    if op.is_mixed_precision() { 0 } else { target.modifiers(op, Form::Full).op_sel_hi }
}

/// The `op_sel` bit that says which half the operand at `place` is, or 0 if it is not 16 bits wide.
pub(super) fn half_bit(op: Op, place: Place) -> u8 {
    op.halves()
        & match place {
            Place::Def(_) => RESULT_HALF,
            Place::Src(i) => 1 << i & !RESULT_HALF,
        }
}
