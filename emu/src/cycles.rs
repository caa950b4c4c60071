//! The cycle model: a wave issues one instruction a cycle, in order, and stalls on its operands and at waits.
//!
//! Latencies are those of LLVM's scheduling model. Waves do not delay each other. The sum ranks code; it is no time.

use wavelift_isa::{DepCtr, Op, Reg, Unit};

use crate::program::Step;

pub struct Clock {
    /// The cycle in which the next instruction can issue.
    pub now: u64,
    pub instructions: u64,
    /// For each register, when its value is there.
    ready: Vec<u64>,
    /// When every VALU so far has finished.
    valus_done: u64,
}

impl Clock {
    pub fn new() -> Clock {
        Clock { now: 0, instructions: 0, ready: vec![0; Reg::COUNT], valus_done: 0 }
    }

    /// Issues `step`, and tells in which cycle.
    #[inline]
    pub fn issue(&mut self, step: &Step) -> u64 {
        let (mut issue, imm) = (self.now, step.inst.mods.imm);
        match step.op() {
            Op::SDelayAlu | Op::SClause => return issue,
            Op::SNop => issue += imm as u64 & 15,
            Op::SWaitcntDepctr if DepCtr::VaVdst.get(imm) == 0 => issue = issue.max(self.valus_done),
            _ => {}
        }
        for (register, _) in &step.reads {
            issue = issue.max(self.ready[usize::from(register.0)]);
        }
        for register in &step.writes {
            self.ready[usize::from(register.0)] = issue + step.latency;
        }
        if step.unit == Unit::Valu {
            self.valus_done = self.valus_done.max(issue + step.latency);
        }
        self.now = issue + 1;
        self.instructions += 1;
        issue
    }

    pub fn stall_until(&mut self, cycle: u64) {
        self.now = self.now.max(cycle);
    }
}
