//! The waits, idle instructions and hints that go before an instruction.
//!
//! They are fields rather than instructions of their own, so that a pass can change its mind without moving any code,
//! and so that everything which one place needs merges into the fewest instructions.

use bitflags::bitflags;
use wavelift_isa::{Counters, DepCtr, Features, Form, Inst, Op, Operand, PairedCounts, Reg, Target, WaitCounts};

/// The most wait states that one `s_nop` gives.
const MAX_NOP: u8 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Prefix {
    pub counts: Counts,
    pub alu: AluWait,
    pub filler: Filler,
    /// Wait states.
    pub nops: u8,
    /// How many instructions follow this one in the clause that it starts.
    pub clause: u8,
    /// The immediate of an `s_delay_alu`, or 0.
    pub delay: u16,
}

/// How many accesses of each kind may stay in flight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Counts {
    pub load: u8,
    pub store: u8,
    pub lds: u8,
    pub scalar: u8,
}

bitflags! {
    /// Results that must have reached their registers.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct AluWait: u8 {
        const SALU_SGPR = 1;
        const VALU_SGPR = 1 << 1;
        const VALU_VCC = 1 << 2;
        const VALU_VGPR = 1 << 3;
    }
}

/// A VALU instruction that only keeps two others apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Filler {
    None,
    VectorNop,
    /// Of the instruction's first source to itself.
    Move,
}

fn with_imm(op: Op, imm: impl Into<i32>) -> Inst {
    Inst::new(op, &[], &[]).with_imm(imm.into())
}

impl Prefix {
    pub const EMPTY: Prefix =
        Prefix { counts: Counts::NONE, alu: AluWait::empty(), filler: Filler::None, nops: 0, clause: 0, delay: 0 };

    pub fn is_empty(&self) -> bool {
        *self == Prefix::EMPTY
    }

    /// Spells out the prefix of `inst`.
    pub fn for_each(&self, inst: &Inst, target: &Target, mut visit: impl FnMut(Inst)) {
        self.counts.for_each(target, &mut visit);
        if !self.alu.is_empty() {
            visit(self.alu.instruction());
        }
        match self.filler {
            Filler::None => {}
            Filler::VectorNop => visit(Inst::new(Op::VNop, &[], &[])),
            Filler::Move => {
                let mut filler = Inst::new(Op::VMovB32, &inst.srcs[..1], &inst.srcs[..1]);
                filler.mods.form = Form::Short;
                visit(filler);
            }
        }
        let mut nops = self.nops;
        while nops > 0 {
            visit(with_imm(Op::SNop, nops.min(MAX_NOP) - 1));
            nops = nops.saturating_sub(MAX_NOP);
        }
        if self.delay != 0 {
            visit(with_imm(Op::SDelayAlu, self.delay));
        }
        if self.clause != 0 {
            visit(with_imm(Op::SClause, self.clause));
        }
    }
}

impl AluWait {
    pub const SCALAR_RESULTS: AluWait = AluWait::all().difference(AluWait::VALU_VGPR);

    pub fn instruction(self) -> Inst {
        let fields = [
            (AluWait::SALU_SGPR, DepCtr::SaSdst),
            (AluWait::VALU_SGPR, DepCtr::VaSdst),
            (AluWait::VALU_VCC, DepCtr::VaVcc),
            (AluWait::VALU_VGPR, DepCtr::VaVdst),
        ];
        let awaited = fields.into_iter().filter(|&(wait, _)| self.contains(wait));
        with_imm(Op::SWaitcntDepctr, awaited.fold(DepCtr::NONE, |imm, (_, field)| field.set(imm, 0)))
    }
}

impl Counts {
    pub const NO_WAIT: u8 = u8::MAX;
    pub const NONE: Counts = Counts::all(Counts::NO_WAIT);
    pub const ZERO: Counts = Counts::all(0);

    const fn all(count: u8) -> Counts {
        Counts { load: count, store: count, lds: count, scalar: count }
    }

    /// Both waits in one.
    pub fn and(self, other: Counts) -> Counts {
        Counts {
            load: self.load.min(other.load),
            store: self.store.min(other.store),
            lds: self.lds.min(other.lds),
            scalar: self.scalar.min(other.scalar),
        }
    }

    /// With the lower number for both of the kinds that share a counter.
    pub fn on_shared_counters(self, target: &Target) -> Counts {
        let mut shared = Counts::NONE;
        if !target.supports(Features::STORE_COUNTER) {
            (shared.load, shared.store) = (self.store, self.load);
        }
        if !target.supports(Features::SPLIT_COUNTERS) {
            (shared.lds, shared.scalar) = (self.scalar, self.lds);
        }
        self.and(shared)
    }

    /// The kinds of which nothing stays in flight.
    pub fn drained(self) -> Counters {
        let mut drained = Counters::empty();
        drained.set(Counters::VECTOR_LOAD, self.load == 0);
        drained.set(Counters::VECTOR_STORE, self.store == 0);
        drained.set(Counters::LDS, self.lds == 0);
        drained.set(Counters::SCALAR_LOAD, self.scalar == 0);
        drained
    }

    /// What a wait instruction waits for.
    pub fn of_wait(wait: &Inst, target: &Target) -> Counts {
        let (imm, none) = (wait.mods.imm, Counts::NONE);
        let count = u8::try_from(imm).unwrap_or(Counts::NO_WAIT);
        let (classic, paired) = (WaitCounts::unpack(target, imm), PairedCounts::unpack(imm));
        let counts = match wait.op {
            Op::SWaitcnt => Counts { load: classic.vm, lds: classic.lgkm, ..none },
            Op::SWaitLoadcnt => Counts { load: count, ..none },
            Op::SWaitStorecnt | Op::SWaitcntVscnt => Counts { store: count, ..none },
            Op::SWaitDscnt => Counts { lds: count, ..none },
            Op::SWaitKmcnt => Counts { scalar: count, ..none },
            Op::SWaitLoadcntDscnt => Counts { load: paired.vector, lds: paired.lds, ..none },
            Op::SWaitStorecntDscnt => Counts { store: paired.vector, lds: paired.lds, ..none },
            _ => none,
        };
        // A field's largest value waits for nothing.
        let within = |count, largest| if count < largest { count } else { Counts::NO_WAIT };
        let (load, lds) = (within(counts.load, target.max_vector_count), within(counts.lds, target.max_lds_count));
        Counts { load, lds, ..counts }.on_shared_counters(target)
    }

    fn for_each(mut self, target: &Target, visit: &mut impl FnMut(Inst)) {
        if self == Counts::NONE {
            return;
        }
        let waits = |count| count != Counts::NO_WAIT;
        if !target.supports(Features::SPLIT_COUNTERS) {
            if waits(self.load) || waits(self.lds) {
                visit(with_imm(
                    Op::SWaitcnt,
                    WaitCounts { vm: self.load, lgkm: self.lds, ..WaitCounts::NONE }.pack(target),
                ));
            }
            if waits(self.store) && target.supports(Features::STORE_COUNTER) {
                visit(Inst::new(Op::SWaitcntVscnt, &[], &[Operand::reg(Reg::NULL, 1)]).with_imm(self.store.into()));
            }
            return;
        }
        for (op, vector) in [(Op::SWaitLoadcntDscnt, &mut self.load), (Op::SWaitStorecntDscnt, &mut self.store)] {
            if waits(*vector) && waits(self.lds) {
                visit(with_imm(op, PairedCounts { vector: *vector, lds: self.lds }.pack()));
                (*vector, self.lds) = (Counts::NO_WAIT, Counts::NO_WAIT);
            }
        }
        let ops = [Op::SWaitLoadcnt, Op::SWaitStorecnt, Op::SWaitDscnt, Op::SWaitKmcnt];
        for (op, count) in ops.into_iter().zip([self.load, self.store, self.lds, self.scalar]) {
            if waits(count) {
                visit(with_imm(op, count));
            }
        }
    }
}

/// Spells out what a function that is called starts with: a wait for all that its caller may have left in flight.
pub(crate) fn for_each_entry_wait(target: &Target, mut visit: impl FnMut(Inst)) {
    if target.supports(Features::SPLIT_COUNTERS) {
        let ops = [Op::SWaitLoadcntDscnt, Op::SWaitExpcnt, Op::SWaitSamplecnt, Op::SWaitBvhcnt, Op::SWaitKmcnt];
        ops.into_iter().for_each(|op| visit(with_imm(op, 0)));
    } else {
        visit(with_imm(Op::SWaitcnt, 0));
    }
}
