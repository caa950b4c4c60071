//! Hazards of an SGPR that a VALU has read and that is then written again.

use wavelift_isa::machine::RETURN_ADDRESS;
use wavelift_isa::{Flags, Op, Reg};

use crate::code::Code;
use crate::flow::{self, Analysis};
use crate::prefix::AluWait;
use crate::scalars::Scalars;
use crate::slot::{Kind, Slot};

/// On RDNA 4, once a VALU has read a pair of SGPRs, every later write to it must land before it is read again.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct AnyRead {
    /// Both registers of each pair that a VALU has ever read.
    exposed: Scalars,
    /// Exposed registers whose last write may not have landed.
    by_salu: Scalars,
    by_valu: Scalars,
}

pub(super) fn after_any_read(code: &mut Code) {
    let exposed = if code.is_kernel { Scalars::NONE } else { Scalars::NUMBERED };
    // The call has only just written the return address.
    let by_salu = exposed & Scalars::range(RETURN_ADDRESS, 2);
    flow::solve(code, &mut AnyRead { exposed, by_salu, ..AnyRead::default() });
}

/// LLVM takes a read of a trap temporary for one of `s0`. This is no less strict.
fn tracked_reads(slot: &Slot) -> Scalars {
    let reads = slot.scalar_reads & Scalars::NUMBERED;
    if reads.intersects(Scalars::range(Reg::ttmp(0), 16)) { reads | Scalars::range(Reg::sgpr(0), 1) } else { reads }
}

impl AnyRead {
    fn wait_before(&mut self, slot: &Slot) -> AluWait {
        // The code on the other side of a call or a return knows nothing of this.
        let leaves = matches!(slot.inst.op, Op::SSwappcB64 | Op::SSetpcB64);
        let reads = if leaves { Scalars::NUMBERED } else { tracked_reads(slot) };
        let mut wait = AluWait::empty();
        if leaves || slot.is(Kind::VALU) {
            wait.set(AluWait::VALU_VCC, (reads & self.by_valu).intersects(Scalars::VCC));
            wait.set(AluWait::VALU_SGPR, (reads & self.by_valu).intersects(!Scalars::VCC));
        } else {
            // A SALU does wait for a VALU's result.
            self.by_valu &= !reads;
        }
        // The SALU is quick, so a wait that is there anyway takes it along.
        wait.set(AluWait::SALU_SGPR, self.by_salu.intersects(if wait.is_empty() { reads } else { Scalars::NUMBERED }));
        if wait.contains(AluWait::SALU_SGPR) {
            self.by_salu = Scalars::NONE;
        }
        if wait.contains(AluWait::VALU_VCC) {
            self.by_valu &= !Scalars::VCC;
        }
        if wait.contains(AluWait::VALU_SGPR) {
            self.by_valu &= Scalars::VCC;
        }
        wait
    }
}

impl Analysis for AnyRead {
    type Summary = AnyRead;

    fn resume(&mut self, summary: &AnyRead) {
        *self = *summary;
    }

    fn step(&mut self, slots: &mut [Slot], at: usize) {
        let slot = &mut slots[at];
        if slot.is(Kind::SMEM | Kind::BUFFER) {
            (self.by_salu, self.by_valu) = (Scalars::NONE, Scalars::NONE);
        }
        if !slot.is(Kind::SALU | Kind::VALU) || (slot.scalar_reads | slot.scalar_writes).is_empty() {
            return;
        }
        slot.prefix.alu = slot.prefix.alu & AluWait::VALU_VGPR | self.wait_before(slot);
        if slot.is(Kind::CALL) {
            self.exposed = Scalars::NUMBERED;
        } else if slot.is(Kind::VALU) {
            self.exposed |= tracked_reads(slot).whole_pairs();
        }
        let mut written = slot.scalar_writes & self.exposed;
        if written.intersects(Scalars::VCC) {
            written |= Scalars::VCC;
            (self.by_salu, self.by_valu) = (self.by_salu & !Scalars::VCC, self.by_valu & !Scalars::VCC);
        }
        *(if slot.is(Kind::VALU) { &mut self.by_valu } else { &mut self.by_salu }) |= written;
    }

    fn merge_into(&mut self, summary: &mut AnyRead) -> bool {
        let merged = AnyRead {
            exposed: summary.exposed | self.exposed,
            by_salu: summary.by_salu | self.by_salu,
            by_valu: summary.by_valu | self.by_valu,
        };
        std::mem::replace(summary, merged) != merged
    }
}

/// In RDNA 3's wave64, the first write to an SGPR after a VALU has read it as a mask must land before anything else
/// happens. These are the registers that no ALU instruction has written since such a read.
struct MaskRead(Scalars);

pub(super) fn after_mask_read(code: &mut Code) {
    flow::solve(code, &mut MaskRead(if code.is_kernel { Scalars::NONE } else { Scalars::NUMBERED }));
}

impl Analysis for MaskRead {
    type Summary = Scalars;

    fn resume(&mut self, summary: &Scalars) {
        self.0 = *summary;
    }

    fn step(&mut self, slots: &mut [Slot], at: usize) {
        let slot = &mut slots[at];
        // A scalar load gets no wait of its own, so it is not counted on to end the hazard.
        let writes =
            if slot.is(Kind::SALU | Kind::VALU) { slot.scalar_writes & Scalars::NUMBERED } else { Scalars::NONE };
        slot.await_own_write = self.0.intersects(writes);
        self.0 &= !writes;
        if slot.is(Kind::CALL) {
            self.0 = Scalars::NUMBERED;
        } else if slot.reads_mask() {
            self.0 |= Scalars::of(slot.inst.srcs[2]);
        } else if slot.is(Kind::VALU) && slot.inst.op.is(Flags::READS_VCC) {
            self.0 |= Scalars::VCC;
        }
    }

    fn merge_into(&mut self, summary: &mut Scalars) -> bool {
        let merged = *summary | self.0;
        std::mem::replace(summary, merged) != merged
    }
}
