//! Orders instructions before register allocation.
//!
//! A *region* is a run of instructions that ends where exec or MODE's meaning changes, at a call, or at a barrier that
//! the source asked for. Nothing leaves its region. There are three steps:
//!
//! 1. `graph` finds what must precede what.
//! 2. `pressure` gives each region a *base order*: the source's, or one that needs fewer registers. The worst region
//!    sets the occupancy, and with it the registers that every region may use.
//! 3. `latency` moves instructions ahead of their place in the base order to hide latency, but only while the rest of
//!    that order still fits in those registers. So it never has to back out of a choice, and causes no spill.
//!
//! If stalls remain for want of registers, step 3 is repeated with those of one wave fewer, for as long as a wave gains
//! more speed than the SIMD loses waves.

mod graph;
mod latency;
mod lifetimes;
mod memory;
mod pressure;
mod shuffle;
#[cfg(test)]
mod tests;

use wavelift_isa::machine::{Function, Kernel};
use wavelift_isa::{Inst, Op, Target};

use self::graph::Graph;
use self::latency::{ListScheduler, Outcome, Room};
use self::lifetimes::Lifetimes;
use self::pressure::BaseOrder;

/// A count of SGPRs and one of VGPRs.
type Registers = [i32; 2];
const SCALAR: usize = 0;
const VECTOR: usize = 1;
/// Stands for no node.
const NONE: u32 = u32::MAX;
/// Leaves room for the alignment of tuples below the count at which CDNA loses a wave.
const MAX_SGPRS: i32 = 80;

/// How many times more often a block runs than one outside its loop.
const LOOP_WEIGHT: f64 = 8.0;
/// How much more work a SIMD must get done, by the model, for a function to take more registers.
const WORTHWHILE: f64 = 1.1;

#[derive(Clone, Default)]
struct Schedule {
    /// The nodes of each region, in the place of its range of nodes.
    order: Vec<u32>,
    outcomes: Vec<Outcome>,
}

/// Keeps its buffers from one function to the next.
#[derive(Default)]
pub(crate) struct Scheduler {
    lifetimes: Lifetimes,
    graph: Graph,
    base: BaseOrder,
    list: ListScheduler,
    /// The best schedule so far, and the one on trial.
    best: Schedule,
    trial: Schedule,
    insts: Vec<Inst>,
}

impl Scheduler {
    pub(crate) fn run(&mut self, func: &mut Function, target: &Target) {
        self.lifetimes.compute(func);
        self.graph.build(func, target, &self.lifetimes);

        let steps = Steps::new(func, target);
        let mut limit = [MAX_SGPRS, steps.room_for(self.lifetimes.peak_outside(&self.graph))];
        self.base.reset(&self.graph);
        for region in &self.graph.regions {
            let peak = self.base.choose(&self.graph, region, limit);
            limit[VECTOR] = limit[VECTOR].max(steps.room_for(peak[VECTOR]));
        }

        refill(&mut self.best.order, self.graph.nodes.len(), 0);
        refill(&mut self.best.outcomes, self.graph.regions.len(), Outcome { cycles: 0, was_cramped: true });
        self.try_limit(func, target, limit);
        std::mem::swap(&mut self.best, &mut self.trial);
        while let Some((room, waves_kept)) = steps.after(limit[VECTOR]) {
            let goal = self.cycles(func, &self.best, false) * waves_kept / WORTHWHILE;
            if self.cycles(func, &self.best, true) >= goal {
                break;
            }
            limit[VECTOR] = room;
            self.try_limit(func, target, limit);
            if self.cycles(func, &self.trial, false) >= goal {
                break;
            }
            std::mem::swap(&mut self.best, &mut self.trial);
        }
        self.apply_best(func);
    }

    fn apply_best(&mut self, func: &mut Function) {
        for region in &self.graph.regions {
            let insts = &mut func.blocks[region.block as usize].insts;
            self.insts.clear();
            for &node in &self.best.order[region.places()] {
                self.insts.extend_from_slice(&insts[self.graph.nodes[node as usize].insts()]);
            }
            insts[self.graph.nodes[region.nodes.start as usize].insts().start..][..self.insts.len()]
                .copy_from_slice(&self.insts);
        }
    }

    /// Makes the trial the best schedule, with the regions that were short of registers scheduled anew.
    fn try_limit(&mut self, func: &Function, target: &Target, limit: Registers) {
        self.trial.clone_from(&self.best);
        let room = Room { limit, for_arithmetic: target.latency(Op::VAddF32) as i32 - 1 };
        for (region, outcome) in self.graph.regions.iter().zip(&mut self.trial.outcomes) {
            if outcome.was_cramped {
                *outcome = self.list.run(&self.graph, region, &mut self.base, room, func.mode);
                self.trial.order[region.places()].copy_from_slice(&self.list.issued);
            }
        }
    }

    /// The weighted cycles of `schedule`; `at_best`, as if more registers would end every stall that they can.
    fn cycles(&self, func: &Function, schedule: &Schedule, at_best: bool) -> f64 {
        let regions = self.graph.regions.iter().zip(&schedule.outcomes);
        regions
            .map(|(region, outcome)| {
                let cycles = if at_best && outcome.was_cramped { region.nodes.len() as u32 } else { outcome.cycles };
                f64::from(cycles) * LOOP_WEIGHT.powi(func.blocks[region.block as usize].loop_depth.min(8) as i32)
            })
            .sum()
    }
}

/// The VGPR counts at which a function loses a wave.
struct Steps<'a> {
    target: &'a Target,
    /// What LDS and the size of a workgroup allow anyway.
    max_waves: u32,
    max_vgprs: u32,
}

impl<'a> Steps<'a> {
    fn new(func: &Function, target: &'a Target) -> Self {
        let with_lds = |kernel: &Kernel| target.waves_with_lds(kernel.lds_size, kernel.max_workgroup_size);
        Steps { target, max_waves: func.kernel.as_ref().map_or(target.max_waves, with_lds), max_vgprs: func.max_vgprs }
    }

    /// The most VGPRs that cost no more waves than `count` does.
    fn step(&self, count: i32) -> u32 {
        let step = self.target.vgpr_budget(self.target.waves_with_vgprs(count as u32)).min(self.max_vgprs);
        // Beyond 256 there are only AGPRs, which most instructions cannot name, so few more are taken.
        step.min(if count <= 256 { 256 } else { count as u32 + 32 })
    }

    /// How many VGPRs may be live at no cost in occupancy, if `peak` must be. Tuples leave holes, so it is short of
    /// the step.
    fn room_for(&self, peak: i32) -> i32 {
        let step = self.step(peak) as i32;
        step - 2 - step / 64
    }

    /// The next larger room, and the share of the waves that stay resident with it.
    fn after(&self, room: i32) -> Option<(i32, f64)> {
        let step = self.step(room.max(0));
        let waves = |count: u32| f64::from(self.target.waves_with_vgprs(count).min(self.max_waves));
        (step < self.max_vgprs.min(256)).then(|| (self.room_for(step as i32 + 1), waves(step + 1) / waves(step)))
    }
}

fn refill<T: Clone>(buffer: &mut Vec<T>, len: usize, value: T) {
    buffer.clear();
    buffer.resize(len, value);
}
