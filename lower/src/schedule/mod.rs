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
//! more speed than the SIMD loses waves. It is also repeated, with fewer, if tuples leave such holes that the allocator
//! needs more registers than the step that was aimed at.

mod graph;
mod latency;
mod lifetimes;
mod memory;
mod pressure;
mod shuffle;
#[cfg(test)]
mod tests;

use wavelift_isa::machine::{Function, Kernel};
use wavelift_isa::{Inst, Target};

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
/// The SGPRs that are left for what the hardware adds, temporaries and the alignment of tuples.
const SPARE_SGPRS: u32 = 14;

/// How many times more often a block runs than one outside its loop.
const LOOP_WEIGHT: f64 = 8.0;
/// How much more work a SIMD must get done, by the model, for a function to take more registers. A lost wave is
/// certain and the gain is not, so the margin is wide.
const WORTHWHILE: f64 = 1.4;

/// The most places by which a node may be ahead of its base order. It bounds the work for each node.
const MAX_WINDOW: u32 = 512;
/// How often a function may be scheduled and allocated again.
const MAX_RETRIES: u32 = 2;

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
    /// The instructions of every region, in source order.
    source: Vec<Inst>,
    limit: Registers,
    /// By region.
    windows: Vec<u32>,
    /// The VGPRs that the base orders need, and those that the schedule is meant to stay within.
    least: i32,
    aim: u32,
    retries: u32,
}

impl Scheduler {
    pub(crate) fn run(&mut self, func: &mut Function, target: &Target) {
        self.lifetimes.compute(func);
        self.graph.build(func, target, &self.lifetimes);

        let steps = Steps::new(func, target);
        let sgprs = target.sgpr_budget();
        let mut limit = [(sgprs - SPARE_SGPRS) as i32, steps.room_for(self.lifetimes.peak_outside(&self.graph))];
        self.base.reset(&self.graph);
        self.least = 0;
        for region in &self.graph.regions {
            let peak = self.base.choose(&self.graph, region, limit);
            self.least = self.least.max(peak[VECTOR]);
            limit[VECTOR] = limit[VECTOR].max(steps.room_for(peak[VECTOR]));
        }

        refill(&mut self.windows, self.graph.regions.len(), MAX_WINDOW);
        self.start_over(func, target, limit);
        self.aim = steps.step(limit[VECTOR].max(0));
        self.trade_waves(func, target);
        self.narrow_windows(func, target);
        self.retries = MAX_RETRIES;
        self.leave_source_order(func);
    }

    /// Takes the registers of one wave after another, for as long as that pays.
    fn trade_waves(&mut self, func: &Function, target: &Target) {
        let steps = Steps::new(func, target);
        while let Some((room, waves_kept)) = steps.after(self.aim) {
            let goal = self.cycles(func, &self.best, false) * waves_kept / WORTHWHILE;
            if self.cycles(func, &self.best, true) >= goal {
                break;
            }
            let limit = [self.limit[SCALAR], room];
            self.try_limit(func, target, limit);
            if self.cycles(func, &self.trial, false) >= goal {
                break;
            }
            std::mem::swap(&mut self.best, &mut self.trial);
            (self.limit, self.aim) = (limit, steps.step(room));
        }
    }

    fn leave_source_order(&mut self, func: &mut Function) {
        self.source.clear();
        for region in &self.graph.regions {
            self.source.extend_from_slice(&func.blocks[region.block as usize].insts[self.graph.insts(region)]);
        }
        self.apply(func);
    }

    /// Reorders the function that was scheduled last, and has not changed since, if that may make it fit the step that
    /// it missed by needing `vgprs`. Tells whether it did.
    pub(crate) fn tighten(&mut self, func: &mut Function, target: &Target, vgprs: u32) -> bool {
        let (excess, slack) = (vgprs as i32 - self.aim as i32, self.limit[VECTOR] - self.least);
        let loses_wave = vgprs > func.max_vgprs || target.waves_with_vgprs(vgprs) < target.waves_with_vgprs(self.aim);
        if !loses_wave || self.retries == 0 || slack < excess / 2 + 1 {
            return false;
        }
        self.retries -= 1;
        self.start_over(func, target, [self.limit[SCALAR], self.limit[VECTOR] - slack.min(excess + 1)]);
        // That may be so slow that the wave is better lost after all, and then the allocation can stand.
        let aim = self.aim;
        self.trade_waves(func, target);
        if self.aim != aim {
            return false;
        }
        self.apply(func);
        true
    }

    /// The function has changed, so it must stay in the order that it has.
    pub(crate) fn forget(&mut self) {
        self.retries = 0;
    }

    fn start_over(&mut self, func: &Function, target: &Target, limit: Registers) {
        refill(&mut self.best.order, self.graph.nodes.len(), 0);
        refill(&mut self.best.outcomes, self.graph.regions.len(), Outcome { cycles: 0, was_cramped: true });
        self.try_limit(func, target, limit);
        std::mem::swap(&mut self.best, &mut self.trial);
        self.limit = limit;
    }

    /// Too many chains in flight hold each other's registers. Where mostly stalls remain, tries starting fewer.
    fn narrow_windows(&mut self, func: &Function, target: &Target) {
        let regions = self.graph.regions.iter().zip(&mut self.best.outcomes).zip(&mut self.windows);
        for ((region, outcome), window) in regions {
            let size = region.nodes.len() as u32;
            while outcome.was_cramped && outcome.cycles > 2 * size && size > *window / 2 {
                let room = Room::new(self.limit, *window / 2, target);
                let found = self.list.run(&self.graph, region, &mut self.base, room, func.mode);
                if found.cycles >= outcome.cycles {
                    break;
                }
                (*outcome, *window) = (found, *window / 2);
                self.best.order[region.places()].copy_from_slice(&self.list.issued);
            }
        }
    }

    fn apply(&self, func: &mut Function) {
        let mut rest = &self.source[..];
        for region in &self.graph.regions {
            let range = self.graph.insts(region);
            let (source, mut at) = (&rest[..range.len()], range.start);
            rest = &rest[range.len()..];
            let insts = &mut func.blocks[region.block as usize].insts;
            for &node in &self.best.order[region.places()] {
                let own = self.graph.nodes[node as usize].insts();
                insts[at..at + own.len()].copy_from_slice(&source[own.start - range.start..own.end - range.start]);
                at += own.len();
            }
        }
    }

    /// Makes the trial the best schedule, with the regions that were short of registers scheduled anew.
    fn try_limit(&mut self, func: &Function, target: &Target, limit: Registers) {
        self.trial.clone_from(&self.best);
        for ((region, outcome), &window) in self.graph.regions.iter().zip(&mut self.trial.outcomes).zip(&self.windows) {
            if outcome.was_cramped {
                let room = Room::new(limit, window, target);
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

    /// The room of the next step, and the share of the waves that stay resident with it.
    fn after(&self, step: u32) -> Option<(i32, f64)> {
        let waves = |count: u32| f64::from(self.target.waves_with_vgprs(count).min(self.max_waves));
        (step < self.max_vgprs.min(256)).then(|| (self.room_for(step as i32 + 1), waves(step + 1) / waves(step)))
    }
}

fn refill<T: Clone>(buffer: &mut Vec<T>, len: usize, value: T) {
    buffer.clear();
    buffer.resize(len, value);
}
