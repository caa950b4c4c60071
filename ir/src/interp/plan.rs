//! What is worked out once for each function: where its values live, and the order of its blocks.
//!
//! A wave always runs the earliest turn that some lane waits for. Turns are in topological order with the blocks of
//! each loop together, and a back edge leads to a second turn of the header, after the loop's last block. So lanes meet
//! at every join, finish an iteration before any starts the next, and finish a loop before any goes on. In a cycle
//! with several entries, the lanes that go back simply run first.

use cranelift_entity::{EntityRef, SecondaryMap};

use super::registers::Slot;
use crate::analysis::{Cfg, Dominators, Loops};
use crate::{Block, Function, Op, Value};

#[derive(Clone, Copy, Default)]
struct Turns {
    first: u32,
    /// For a loop's header, the turn after the loop's blocks.
    again: Option<u32>,
}

pub(super) struct Plan {
    rows: SecondaryMap<Value, u32>,
    pub row_count: usize,
    pub constants: Vec<Value>,
    /// From an instruction, a chain through the [`Op::Result`]s that read it. The instruction writes those itself.
    next_result: SecondaryMap<Value, Option<Value>>,
    turns: SecondaryMap<Block, Turns>,
}

impl Plan {
    pub fn new(func: &Function) -> Plan {
        let mut cfg = Cfg::default();
        cfg.compute(func);
        let mut plan = Plan {
            rows: SecondaryMap::with_default(u32::MAX),
            row_count: 0,
            constants: Vec::new(),
            next_result: SecondaryMap::new(),
            turns: order_turns(func, &cfg),
        };
        for data in cfg.order().iter().map(|&block| &func.blocks[block]) {
            let used = data.insts.iter().flat_map(|&value| func.args(value)).copied().chain(data.terminator.uses());
            for value in data.params.iter().chain(&data.insts).copied().chain(used) {
                plan.allocate(func, value);
            }
        }
        plan
    }

    fn allocate(&mut self, func: &Function, value: Value) {
        if self.rows[value] != u32::MAX {
            return;
        }
        // A function with more rows than this counts is refused before any is touched.
        self.rows[value] = self.row_count.min(u32::MAX as usize - 1) as u32;
        self.row_count += self.slot(func, value).rows();
        match func.op(value) {
            Op::Result(_) => self.next_result[value] = self.next_result[func.args(value)[0]].replace(value),
            op if op.is_constant() => self.constants.push(value),
            _ => {}
        }
    }

    #[inline]
    pub fn slot(&self, func: &Function, value: Value) -> Slot {
        Slot { row: self.rows[value] as usize, ty: func.ty(value) }
    }

    /// Where each result of an instruction that is used goes, with its number.
    pub fn results(&self, func: &Function, value: Value) -> impl Iterator<Item = (usize, Slot)> {
        std::iter::successors(Some(value), |&result| self.next_result[result]).map(|result| {
            (if let Op::Result(index) = func.op(result) { index.into() } else { 0 }, self.slot(func, result))
        })
    }

    /// The turn that lanes wait for when they go from one block to another.
    pub fn turn(&self, from: Block, to: Block) -> u32 {
        let Turns { first, again } = self.turns[to];
        again.filter(|_| self.turns[from].first >= first).unwrap_or(first)
    }
}

fn order_turns(func: &Function, cfg: &Cfg) -> SecondaryMap<Block, Turns> {
    let (mut dominators, mut loops) = (Dominators::default(), Loops::default());
    dominators.compute(func, cfg);
    loops.compute(func, cfg, &dominators);
    // How many turns each loop takes, with those inside it. Inner loops come first.
    let mut sizes = vec![1; loops.loops.len()];
    cfg.order().iter().filter_map(|&block| loops.innermost(block)).for_each(|id| sizes[id.index()] += 1);
    for (id, data) in loops.loops.iter() {
        if let Some(parent) = data.parent {
            sizes[parent.index()] += sizes[id.index()];
        }
    }
    let outside = sizes.len();
    let mut next = vec![0; outside + 1];
    let mut turns = SecondaryMap::new();
    for &block in cfg.order() {
        let headed = loops.headed_by(block);
        let around =
            headed.map_or(loops.innermost(block), |id| loops.loops[id].parent).map_or(outside, |id| id.index());
        let (first, size) = (next[around], headed.map_or(1, |id| sizes[id.index()]));
        next[around] += size;
        if let Some(id) = headed {
            next[id.index()] = first + 1;
        }
        turns[block] = Turns { first, again: headed.map(|_| first + size - 1) };
    }
    turns
}
