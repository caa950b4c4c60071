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

mod graph;
mod latency;
mod lifetimes;
mod memory;
mod pressure;
#[cfg(test)]
mod tests;

use wavelift_isa::machine::Function;
use wavelift_isa::{Inst, Target};

use self::graph::Graph;
use self::latency::ListScheduler;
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

/// Keeps its buffers from one function to the next.
#[derive(Default)]
pub(crate) struct Scheduler {
    lifetimes: Lifetimes,
    graph: Graph,
    base: BaseOrder,
    list: ListScheduler,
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

        for region in &self.graph.regions {
            let order = self.list.run(&self.graph, region, &mut self.base, limit, func.mode);
            let insts = &mut func.blocks[region.block as usize].insts;
            self.insts.clear();
            for &node in order {
                self.insts.extend_from_slice(&insts[self.graph.nodes[node as usize].insts()]);
            }
            insts[self.graph.nodes[region.nodes.start as usize].insts().start..][..self.insts.len()]
                .copy_from_slice(&self.insts);
        }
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
        let max_waves = func
            .kernel
            .as_ref()
            .map_or(target.max_waves, |it| target.waves_with_lds(it.lds_size, it.max_workgroup_size));
        Steps { target, max_waves, max_vgprs: func.max_vgprs }
    }

    /// How many VGPRs may be live at no cost in occupancy, if `peak` must be. Tuples leave holes, so it is short of
    /// the step.
    fn room_for(&self, peak: i32) -> i32 {
        let peak = peak.max(0) as u32;
        let waves = self.target.waves_with_vgprs(peak).min(self.max_waves);
        let mut step = self.target.vgpr_budget(waves).min(self.max_vgprs);
        // Beyond 256 there are only AGPRs, which most instructions cannot name.
        if peak <= 256 {
            step = step.min(256);
        }
        (step - (2 + step / 24).min(step)) as i32
    }
}

fn refill<T: Clone>(buffer: &mut Vec<T>, len: usize, value: T) {
    buffer.clear();
    buffer.resize(len, value);
}
