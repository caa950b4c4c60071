//! Where each virtual register is last needed, and how many are live at each instruction.
//!
//! A register counts as live from its definition to its last use in layout order, or to the end of a loop that reads
//! it from outside. That overstates the other side of a branch, which only makes the scheduler more careful.

use wavelift_isa::machine::{Function, vregs};
use wavelift_isa::{Operand, VReg};

use super::graph::Graph;
use super::{Registers, VECTOR, refill};

#[derive(Clone, Copy, Default)]
struct Lifetime {
    def: u32,
    last_use: u32,
}

/// Instructions are numbered through the function from 1, with one more position at the end of each block.
#[derive(Default)]
pub(super) struct Lifetimes {
    /// The position of each block's first instruction, then the end of the function.
    starts: Vec<u32>,
    lifetimes: Vec<Lifetime>,
    defined: Vec<VReg>,
    /// The registers that are live before each position.
    live: Vec<Registers>,
    /// The first and last position of each loop around the current block, outermost first.
    loops: Vec<(u32, u32)>,
}

impl Lifetimes {
    pub fn position(&self, block: usize, index: usize) -> u32 {
        self.starts[block] + index as u32
    }

    pub fn last_use(&self, reg: VReg) -> u32 {
        self.lifetimes[reg.index()].last_use
    }

    pub fn live_before(&self, position: u32) -> Registers {
        self.live[position as usize]
    }

    /// The most VGPRs that are live where a region starts, which no order can change.
    pub fn peak_outside(&self, graph: &Graph) -> i32 {
        graph.regions.iter().map(|region| region.live_in[VECTOR]).max().unwrap_or(0)
    }

    pub fn compute(&mut self, func: &Function) {
        self.starts.clear();
        let mut end = 1;
        for block in &func.blocks {
            self.starts.push(end);
            end += block.insts.len() as u32 + 1;
        }
        self.starts.push(end);
        refill(&mut self.lifetimes, func.vreg_count as usize, Lifetime::default());
        self.defined.clear();
        self.loops.clear();
        for (id, block) in func.blocks.iter().enumerate() {
            let start = self.starts[id];
            while self.loops.pop_if(|(_, last)| *last < start).is_some() {}
            if let Some(&latch) = block.wave.preds.iter().filter(|&&pred| pred as usize >= id).max() {
                self.loops.push((start, self.starts[latch as usize + 1] - 1));
            }
            block.phis.iter().for_each(|phi| self.define(phi.def, start - 1));
            for (inst, position) in block.insts.iter().zip(start..) {
                for operand in inst.srcs.iter().chain([&inst.old]) {
                    vregs(operand, &func.tuples).iter().for_each(|&reg| self.read(reg, position));
                }
                for operand in &inst.defs {
                    vregs(operand, &func.tuples).iter().for_each(|&reg| self.define(reg, position));
                }
            }
        }
        for block in &func.blocks {
            for phi in &block.phis {
                let preds = if phi.def.is_vector() { &block.lane.preds } else { &block.wave.preds };
                for (input, &pred) in phi.inputs.iter().zip(preds) {
                    let end = self.starts[pred as usize + 1] - 1;
                    if let Operand::Virt(reg) = input
                        && let Some(lifetime) = self.lifetimes.get_mut(reg.index())
                    {
                        lifetime.last_use = lifetime.last_use.max(end);
                    }
                }
            }
        }
        self.count(end);
    }

    #[inline]
    fn define(&mut self, reg: VReg, position: u32) {
        if let Some(lifetime) = self.lifetimes.get_mut(reg.index()) {
            lifetime.def = position;
            self.defined.push(reg);
        }
    }

    #[inline]
    fn read(&mut self, reg: VReg, position: u32) {
        let Some(lifetime) = self.lifetimes.get_mut(reg.index()) else { return };
        // A header's phis are defined just before its first position.
        let outermost = self.loops.get(self.loops.partition_point(|&(first, _)| first <= lifetime.def + 1));
        lifetime.last_use = lifetime.last_use.max(outermost.map_or(position, |&(_, last)| last));
    }

    fn count(&mut self, end: u32) {
        refill(&mut self.live, end as usize + 1, [0; 2]);
        for reg in &self.defined {
            let Lifetime { def, last_use } = self.lifetimes[reg.index()];
            if last_use > def {
                self.live[def as usize + 1][usize::from(reg.is_vector())] += 1;
                self.live[last_use as usize + 1][usize::from(reg.is_vector())] -= 1;
            }
        }
        let mut total = [0; 2];
        for live in &mut self.live {
            total = [total[0] + live[0], total[1] + live[1]];
            *live = total;
        }
    }
}
