//! An instruction, with what every pass asks about it worked out once.

use std::ops::Range;

use bitflags::bitflags;
use wavelift_isa::{
    Data, Encoding, Flags, Form, Immediate, Inst, Op, Operand, RESULT_HALF, Reg, Sdwa, Select, Target, Unit,
};

use crate::prefix::Prefix;
use crate::scalars::Scalars;

bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Kind: u32 {
        const SALU = 1;
        const VALU = 1 << 1;
        const SMEM = 1 << 2;
        /// Flat, global, scratch and buffer instructions.
        const VMEM = 1 << 3;
        const LDS = 1 << 4;
        const VECTOR = Self::VALU.bits() | Self::VMEM.bits() | Self::LDS.bits();
        const MEMORY = Self::SMEM.bits() | Self::VMEM.bits() | Self::LDS.bits();

        const LOAD = 1 << 5;
        /// Also the writing back of a cache.
        const STORE = 1 << 6;
        const FLAT = 1 << 7;
        const BUFFER = 1 << 8;
        const TO_LDS = 1 << 9;
        const CACHE_CONTROL = 1 << 10;

        const TRANS = 1 << 11;
        const DOT = 1 << 12;
        const MATRIX = 1 << 13;
        const DPP = 1 << 14;
        const PERMLANE = 1 << 15;
        /// Reads or writes one lane, whatever exec holds.
        const ONE_LANE = 1 << 16;
        const CMPX = 1 << 17;
        /// The second instruction of a dual-issue pair. The first has the prefix and the scalar registers of both.
        const SECOND_HALF = 1 << 18;

        /// Nothing is moved across it, and it is never dropped for want of a reader. It comes with each of the
        /// following, down to `INDEXED`.
        const EFFECT = 1 << 19;
        /// Leads to a label.
        const BRANCH = 1 << 20;
        const NO_FALL_THROUGH = 1 << 21;
        const CALL = 1 << 22;
        const RETURN = 1 << 23;
        const BARRIER = 1 << 24;
        const MESSAGE = 1 << 25;
        /// A wait instruction that the program itself asks for.
        const WAIT = 1 << 26;
        /// [`Op::Wait`], which has no encoding.
        const FENCE = 1 << 27;
        /// Indexes registers, or switches that on or off.
        const INDEXED = 1 << 28;

        /// No instruction, but a place that branches lead to. Its prefix runs only on falling through to it.
        const LABEL = 1 << 29;
        const REMOVED = 1 << 30;
    }
}

/// Consecutive vector registers, numbered from `v0`, with the AGPRs after the VGPRs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    start: u16,
    end: u16,
}

impl Span {
    pub const REGISTERS: usize = 512;

    /// Empty unless `operand` names vector registers.
    #[inline]
    pub fn of(operand: Operand) -> Span {
        match operand {
            Operand::Reg { first, len } if first >= Reg::vgpr(0) => {
                let start = first.0 - Reg::vgpr(0).0;
                Span { start, end: start + u16::from(len) }
            }
            _ => Span::default(),
        }
    }

    pub fn range(self) -> Range<usize> {
        self.start.into()..self.end.into()
    }

    pub fn overlaps(self, other: Span) -> bool {
        (self.start < other.end) & (other.start < self.end)
    }
}

/// A literal that is half of the distance from the end of the last `s_getpc_b64` to somewhere.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Distance {
    #[default]
    None,
    /// To the symbol whose number the literal holds, plus `mods.imm`.
    LowToSymbol,
    HighToSymbol,
    /// To the label of the next branch.
    LowToLabel,
    /// From address 0 instead, to the symbol whose number `mods.imm` holds.
    Absolute,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Slot {
    /// A branch or a label has the label's number in `mods.imm`.
    pub inst: Inst,
    pub kind: Kind,
    /// Implicit ones too, except the exec of a vector instruction.
    pub scalar_reads: Scalars,
    pub scalar_writes: Scalars,
    pub prefix: Prefix,
    /// Whether a wait for its scalar result follows it directly.
    pub await_own_write: bool,
    pub distance: Distance,
}

impl Slot {
    #[inline]
    pub fn new(inst: &Inst, target: &Target) -> Slot {
        let flags = inst.op.flags();
        let kind = kind_of(inst);
        let union = |operands: &[Operand]| operands.iter().fold(Scalars::NONE, |all, &one| all | Scalars::of(one));
        let (mut reads, mut writes) = (union(&inst.srcs), union(&inst.defs));
        if !kind.intersects(Kind::VECTOR) || flags.intersects(Flags::READS_VCC | Flags::READS_M0 | Flags::WRITES_EXEC) {
            let (vcc, exec) = (Scalars::of(target.vcc()), Scalars::of(target.exec()));
            let given = |flag, registers| if flags.contains(flag) { registers } else { Scalars::NONE };
            reads |= given(Flags::READS_SCC, Scalars::SCC) | given(Flags::READS_VCC, vcc);
            reads |= given(Flags::READS_M0, Scalars::M0) | given(Flags::READS_OLD, writes);
            writes |= given(Flags::WRITES_SCC, Scalars::SCC) | given(Flags::WRITES_EXEC, exec);
            writes |= given(Flags::WRITES_M0, Scalars::M0);
            if kind.contains(Kind::SALU) {
                reads |= given(Flags::READS_EXEC, exec);
            }
            if kind.intersects(Kind::CALL | Kind::RETURN) || kind.contains(Kind::INDEXED | Kind::SALU) {
                reads |= !(Scalars::VCC | Scalars::SCC);
            }
        }
        Slot { scalar_reads: reads, scalar_writes: writes, ..Slot::bare(*inst, kind) }
    }

    pub fn new_label(label: usize) -> Slot {
        Slot::bare(Inst::new(Op::ScheduleBarrier, &[], &[]).with_imm(label as i32), Kind::LABEL)
    }

    #[inline]
    fn bare(inst: Inst, kind: Kind) -> Slot {
        let (scalar_reads, scalar_writes) = (Scalars::NONE, Scalars::NONE);
        let (prefix, distance) = (Prefix::EMPTY, Distance::None);
        Slot { inst, kind, scalar_reads, scalar_writes, prefix, await_own_write: false, distance }
    }

    pub fn remove(&mut self) {
        (self.inst.op, self.kind) = (Op::ScheduleBarrier, Kind::REMOVED);
        (self.scalar_reads, self.scalar_writes) = (Scalars::NONE, Scalars::NONE);
    }

    /// Whether it is any of `kinds`.
    #[inline]
    pub fn is(&self, kinds: Kind) -> bool {
        self.kind.intersects(kinds)
    }

    pub fn label(&self) -> usize {
        self.inst.mods.imm as usize
    }

    pub fn set_label(&mut self, label: usize) {
        self.inst.mods.imm = label as i32;
    }

    /// Whether `srcs[2]` is a lane mask.
    pub fn reads_mask(&self) -> bool {
        self.inst.op.info().srcs[2].data == Data::Mask
    }

    /// Whether it is a comparison, or has a carry out.
    pub fn writes_mask(&self) -> bool {
        self.inst.op.info().defs.iter().any(|result| result.data == Data::Mask)
    }

    #[inline]
    pub fn vector_sources(&self) -> [Span; 3] {
        // The fourth source is always scalar.
        let [first, second, third, _] = self.inst.srcs;
        [Span::of(first), Span::of(second), Span::of(third)]
    }

    /// The sources, and the result if it shows what that held before.
    #[inline]
    pub fn vector_reads(&self) -> [Span; 4] {
        let inst = &self.inst;
        let keeps = inst.old != Operand::None || self.is(Kind::DPP) || inst.op.is(Flags::READS_OLD);
        let [first, second, third] = self.vector_sources();
        [first, second, third, if keeps { Span::of(inst.defs[0]) } else { Span::default() }]
    }

    #[inline]
    pub fn vector_results(&self) -> [Span; 2] {
        [Span::of(self.inst.defs[0]), Span::of(self.inst.defs[1])]
    }

    pub fn reads_vector_result_of(&self, earlier: &Slot) -> bool {
        let [first, second] = earlier.vector_results();
        self.vector_reads().iter().any(|read| read.overlaps(first) | read.overlaps(second))
    }

    pub fn writes_vector(&self, span: Span) -> bool {
        self.vector_results().iter().any(|result| result.overlaps(span))
    }

    /// Whether its result reaches the register through the logic that merges parts of one.
    pub fn writes_part(&self) -> bool {
        let (info, mods) = (self.inst.op.info(), &self.inst.mods);
        let merges = info.flags & (Flags::READS_OLD | Flags::CROSS_LANE) == Flags::READS_OLD;
        match (mods.form, info.encoding) {
            (Form::Sdwa, _) => Sdwa::unpack(mods.control).dst != Select::Dword,
            // The bit that names the high half of other results is where packed math has its first `op_sel_hi`.
            (_, Encoding::Vop3p) => merges || self.is(Kind::DOT) || mods.op_sel_hi & 1 != 0 && !self.is(Kind::MATRIX),
            (_, encoding) => mods.op_sel & RESULT_HALF != 0 || merges && encoding == Encoding::Vop3,
        }
    }
}

/// The instruction at `at`, with its second half if it is a dual-issue pair.
#[inline]
pub(crate) fn issue_group(slots: &[Slot], at: usize) -> &[Slot] {
    &slots[at..=at + usize::from(slots[at].inst.mods.form == Form::DualX)]
}

#[inline]
fn kind_of(inst: &Inst) -> Kind {
    let info = inst.op.info();
    let given = |flag, kind| if info.flags.contains(flag) { kind } else { Kind::empty() };
    let effect = if info.flags.intersects(Flags::SIDE_EFFECTS | Flags::BRANCH) {
        Kind::EFFECT | effect_of(inst.op)
    } else {
        Kind::empty()
    };
    let access = || given(Flags::LOAD, Kind::LOAD) | given(Flags::STORE, Kind::STORE);
    effect
        | match info.unit {
            Unit::Salu => Kind::SALU,
            Unit::Smem => Kind::SMEM | access(),
            Unit::Lds => Kind::LDS | access(),
            Unit::Pseudo => Kind::empty(),
            Unit::Vmem => {
                let space = match info.encoding {
                    Encoding::Flat => Kind::FLAT,
                    Encoding::Buffer => Kind::BUFFER,
                    _ => Kind::empty(),
                };
                let to_lds = matches!(info.kind, wavelift_isa::Kind::LoadToLds { .. });
                let control = if access().is_empty() { Kind::CACHE_CONTROL } else { Kind::empty() };
                Kind::VMEM | space | access() | if to_lds { Kind::TO_LDS } else { control }
            }
            Unit::Valu => {
                let lanes = match inst.op {
                    _ if inst.mods.form.is_dpp() => Kind::DPP,
                    _ if !info.flags.contains(Flags::CROSS_LANE) => Kind::empty(),
                    Op::VReadfirstlaneB32 | Op::VReadlaneB32 | Op::VWritelaneB32 => Kind::ONE_LANE,
                    _ if info.flags.contains(Flags::MATRIX) => Kind::MATRIX,
                    _ => Kind::PERMLANE,
                };
                let unit = given(Flags::TRANSCENDENTAL, Kind::TRANS) | given(Flags::DOT, Kind::DOT);
                Kind::VALU | lanes | unit | given(Flags::WRITES_EXEC, Kind::CMPX)
            }
        }
}

fn effect_of(op: Op) -> Kind {
    use Op::*;
    match op {
        SBranch => Kind::BRANCH | Kind::NO_FALL_THROUGH,
        _ if op.info().immediate == Immediate::Branch => Kind::BRANCH,
        SEndpgm => Kind::NO_FALL_THROUGH,
        SSetpcB64 => Kind::RETURN | Kind::NO_FALL_THROUGH,
        SSwappcB64 => Kind::CALL,
        SBarrier | SBarrierSignal => Kind::BARRIER,
        SBarrierSignalIsfirst => Kind::BARRIER | Kind::MESSAGE,
        SSendmsg | SSendmsghalt | SSendmsgRtnB32 | SSendmsgRtnB64 => Kind::MESSAGE,
        SWaitcnt | SWaitcntVscnt | SWaitLoadcnt | SWaitStorecnt | SWaitDscnt | SWaitKmcnt => Kind::WAIT,
        SWaitLoadcntDscnt | SWaitStorecntDscnt => Kind::WAIT,
        Wait => Kind::FENCE,
        SMovrelsB32 | SMovrelsB64 | SMovreldB32 | SMovreldB64 | VMovrelsB32 | VMovreldB32 | VMovrelsdB32 => {
            Kind::INDEXED
        }
        SSetGprIdxOn | SSetGprIdxOff => Kind::INDEXED,
        BufferWbl2 | GlobalWb | GlobalWbinv => Kind::STORE,
        _ => Kind::empty(),
    }
}
