//! The wait counters: which accesses a wave has not yet proved complete, and the registers that they will write.

use std::collections::VecDeque;

use wavelift_isa::{Features, Flags, Generation, Op, Operand, PairedCounts, Reg, Space, Target, Unit, WaitCounts};

use super::{Next, name};
use crate::error::{Checked, FaultKind};
use crate::exec::Reach;
use crate::exec::control::DEALLOC_VGPRS;
use crate::memory::Lds;
use crate::program::{Step, registers};

/// Counters by RDNA 4's division. Earlier targets count stores with loads, or scalar loads with LDS.
const LOAD: usize = 0;
const STORE: usize = 1;
const LDS: usize = 2;
const SCALAR: usize = 3;

struct Pending {
    /// Its number in the program.
    index: usize,
    result: Operand,
    /// It may complete before older accesses.
    is_unordered: bool,
    stores_to_scratch: bool,
    /// The LDS dwords that it fills.
    filled: Vec<u32>,
    /// When the cycle model has it complete.
    done: u64,
}

pub struct Waits {
    /// For each counter, oldest first.
    queues: [VecDeque<Pending>; 4],
    /// For each register and counter, the pending accesses that will write it.
    writers: Vec<[u8; 4]>,
    has_released_vgprs: bool,
}

/// The counter that holds accesses of kind `counter` on this target.
fn physical(target: &Target, counter: usize) -> usize {
    match counter {
        STORE if !target.supports(Features::STORE_COUNTER) => LOAD,
        SCALAR if !target.supports(Features::SPLIT_COUNTERS) => LDS,
        _ => counter,
    }
}

fn counter_name(target: &Target, counter: usize) -> &'static str {
    let is_split = target.supports(Features::SPLIT_COUNTERS);
    (if is_split { ["loadcnt", "storecnt", "dscnt", "kmcnt"] } else { ["vmcnt", "vscnt", "lgkmcnt", "lgkmcnt"] })
        [counter]
}

impl Waits {
    pub fn new() -> Waits {
        Waits { queues: Default::default(), writers: vec![[0; 4]; Reg::COUNT + 32], has_released_vgprs: false }
    }

    /// Checks that `next` touches no register that a pending access will write.
    #[inline]
    pub fn check(&mut self, next: Next) -> Checked {
        let (step, target) = (next.step, &next.program.target);
        for &(register, _) in &step.reads {
            if self.writers[usize::from(register.0)] != [0; 4] {
                return self.missing(next, register, "reads", 0);
            }
        }
        for &register in &step.writes {
            let writers = self.writers[usize::from(register.0)];
            if writers != [0; 4] {
                // Vector loads write their registers in order, except on RDNA 4.
                let is_vector_load = step.unit == Unit::Vmem && step.op().space() != Some(Space::Flat);
                let first = usize::from(is_vector_load && target.generation != Generation::Rdna4);
                if writers[first..].iter().any(|&count| count != 0) {
                    return self.missing(next, register, "overwrites", first);
                }
            }
        }
        if self.has_released_vgprs && matches!(step.unit, Unit::Valu | Unit::Vmem | Unit::Lds) {
            return FaultKind::Register.raise("the wave has released its VGPRs");
        }
        if step.op() == Op::SSendmsg && step.inst.mods.imm == DEALLOC_VGPRS {
            self.has_released_vgprs = true;
            if let Some(store) = self.queues[STORE].iter().find(|pending| pending.stores_to_scratch) {
                let store = next.program.describe(store.index);
                return FaultKind::MissingWait.raise(format!("it also releases scratch, while {store} is pending"));
            }
        }
        Ok(())
    }

    fn missing(&self, next: Next, register: Reg, verb: &str, first_counter: usize) -> Checked {
        for (counter, queue) in self.queues.iter().enumerate().skip(first_counter) {
            if let Some(pending) = queue.iter().rfind(|pending| registers(pending.result).any(|it| it == register)) {
                let (counter, load) =
                    (counter_name(&next.program.target, counter), next.program.describe(pending.index));
                return FaultKind::MissingWait
                    .raise(format!("it {verb} {} before a {counter} wait for {load}", name(register)));
            }
        }
        Ok(())
    }

    /// Counts an access, or carries out a wait. Returns the cycle until which the wave stalls.
    #[inline]
    pub fn advance(&mut self, next: Next, reach: &mut Reach, lds: &mut Lds, issue: u64) -> u64 {
        let (step, target) = (next.step, &next.program.target);
        let counters: &[usize] = match step.unit {
            Unit::Valu | Unit::Pseudo => return 0,
            Unit::Salu if matches!(step.op(), Op::SSendmsgRtnB32 | Op::SSendmsgRtnB64) => &[SCALAR],
            Unit::Salu => return self.wait(target, step, lds),
            Unit::Smem if step.writes.is_empty() => return 0,
            Unit::Smem => &[SCALAR],
            Unit::Lds => &[LDS],
            Unit::Vmem => {
                let loads = !step.writes.is_empty() || step.op().is(Flags::LOAD) && !step.op().is(Flags::ATOMIC);
                match (step.op(), step.op().space(), loads) {
                    (Op::GlobalInv, ..) => &[LOAD],
                    (Op::GlobalWb | Op::GlobalWbinv, ..) => &[STORE],
                    (_, None, _) => &[],
                    (_, Some(Space::Flat), true) => &[LOAD, LDS],
                    (_, Some(Space::Flat), false) => &[STORE, LDS],
                    (.., true) => &[LOAD],
                    (.., false) => &[STORE],
                }
            }
        };
        let is_unordered = counters == [SCALAR] || counters.len() == 2 && target.generation == Generation::Cdna;
        let mut stall = 0;
        for &kind in counters {
            let (counter, result) = (physical(target, kind), step.inst.defs[0]);
            registers(result).for_each(|register| self.writers[usize::from(register.0)][counter] += 1);
            self.queues[counter].push_back(Pending {
                index: next.index,
                result,
                is_unordered,
                stores_to_scratch: kind == STORE && reach.scratch && step.op().is(Flags::STORE),
                filled: std::mem::take(&mut reach.filled),
                done: issue + step.latency,
            });
            // No counter holds more, so the wave stalls here.
            if self.queues[counter].len() > 64 {
                stall = self.retire(counter, 64, lds);
            }
        }
        stall
    }

    fn wait(&mut self, target: &Target, step: &Step, lds: &mut Lds) -> u64 {
        let imm = step.inst.mods.imm;
        let mut until = |counter: usize, count: u8| {
            let proves_nothing = count > 0 && self.queues[counter].iter().any(|pending| pending.is_unordered);
            let largest =
                [target.max_vector_count, target.max_vector_count, target.max_lds_count, target.max_scalar_count];
            if proves_nothing || count >= largest[counter] { 0 } else { self.retire(counter, count.into(), lds) }
        };
        let (count, pair) = (imm.clamp(0, 63) as u8, PairedCounts::unpack(imm));
        match step.op() {
            // RDNA 4 takes the old instruction as a wait for everything.
            Op::SWaitcnt if !target.supports(Features::SPLIT_COUNTERS) => {
                let counts = WaitCounts::unpack(target, imm);
                until(LOAD, counts.vm).max(until(LDS, counts.lgkm))
            }
            Op::SWaitcnt | Op::SWaitIdle => self.drain(lds),
            Op::SWaitcntVmcnt | Op::SWaitLoadcnt => until(LOAD, count),
            Op::SWaitcntVscnt | Op::SWaitStorecnt => until(STORE, count),
            Op::SWaitcntLgkmcnt | Op::SWaitDscnt => until(LDS, count),
            Op::SWaitKmcnt => until(SCALAR, count),
            Op::SWaitLoadcntDscnt => until(LOAD, pair.vector).max(until(LDS, pair.lds)),
            Op::SWaitStorecntDscnt => until(STORE, pair.vector).max(until(LDS, pair.lds)),
            _ => 0,
        }
    }

    /// Completes every access.
    pub fn drain(&mut self, lds: &mut Lds) -> u64 {
        (0..4).map(|counter| self.retire(counter, 0, lds)).fold(0, u64::max)
    }

    /// Completes all but the `kept` youngest accesses of a counter, and tells when they are done.
    fn retire(&mut self, counter: usize, kept: usize, lds: &mut Lds) -> u64 {
        let (queue, mut done) = (&mut self.queues[counter], 0);
        for pending in queue.drain(..queue.len().saturating_sub(kept)) {
            registers(pending.result).for_each(|register| self.writers[usize::from(register.0)][counter] -= 1);
            pending.filled.into_iter().for_each(|address| lds.land(address));
            done = done.max(pending.done);
        }
        done
    }
}
