//! Finds a workgroup that will never end, long before the step limit would.
//!
//! A run is deterministic. If the waves' registers come back to what they were, and meanwhile none has written to
//! memory or read a clock, they will do the same for ever. The registers are noted after 16, 32, 64 and so on rounds of
//! turns, which finds a cycle of any length.

use wavelift_isa::{Flags, Op};

use crate::wave::{Lanes, Status, Wave};

const FIRST_NOTED_ROUND: u64 = 16;

#[derive(PartialEq)]
struct Control {
    pc: usize,
    status: Status,
    barriers: [u64; 2],
    mode: u32,
    indexed_operands: u8,
    sgprs: [u32; 256],
}

impl Control {
    fn of(wave: &Wave) -> Control {
        let Wave { pc, status, arrivals, barrier_waits, mode, indexed_operands, sgprs, .. } = *wave;
        Control { pc, status, barriers: [arrivals, barrier_waits], mode: mode.0, indexed_operands, sgprs }
    }
}

/// Watches one workgroup.
#[derive(Default)]
pub struct Watch {
    rounds: u64,
    noted: Vec<(Control, Vec<Lanes<u32>>)>,
    /// Whether, since then, everything that has changed is in registers.
    is_comparable: bool,
}

impl Watch {
    #[inline]
    pub fn see(&mut self, op: Op) {
        let reads_clock =
            || matches!(op, Op::SMemtime | Op::SMemrealtime | Op::SGetregB32 | Op::SSendmsgRtnB32 | Op::SSendmsgRtnB64);
        self.is_comparable = self.is_comparable && !op.is(Flags::STORE) && !reads_clock();
    }

    /// Is called when each wave has had a turn.
    pub fn repeats<'a>(&mut self, waves: impl Iterator<Item = &'a Wave>) -> bool {
        self.rounds += 1;
        if self.rounds >= FIRST_NOTED_ROUND && self.rounds.is_power_of_two() {
            self.noted = waves.map(|wave| (Control::of(wave), wave.vgprs.clone())).collect();
            self.is_comparable = true;
            return false;
        }
        self.is_comparable
            && waves
                .zip(&self.noted)
                .all(|(wave, (control, vgprs))| Control::of(wave) == *control && wave.vgprs == *vgprs)
    }
}
