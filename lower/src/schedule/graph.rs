//! The dependence graph of every region of a function.
//!
//! A node is an instruction and those that are glued to it, so SCC, VCC and M0 are never live between nodes.

use std::ops::Range;

use wavelift_isa::machine::{Function, vregs};
use wavelift_isa::{Access, Data, Errata, Flags, Form, Inst, Kind, ModeNeed, Op, Operand, Reg, Target, Unit, VReg};

use super::lifetimes::Lifetimes;
use super::memory::MemoryOrder;
use super::{NONE, Registers, refill};

#[derive(Clone, Copy)]
pub(super) struct Node {
    first_inst: u32,
    /// How many instructions it has, and so how many cycles it takes to issue.
    pub len: u32,
    first_pred: u32,
    first_mortal: u32,
    /// Cycles from its issue until its results can be read.
    pub latency: u16,
    /// The results that something reads.
    pub defs: [u16; 2],
    pub mode: ModeNeed,
    pub is_load: bool,
}

impl Node {
    pub fn insts(&self) -> Range<usize> {
        self.first_inst as usize..(self.first_inst + self.len) as usize
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Edge {
    pub node: u32,
    /// Whether a value flows along it, so that the later node waits for the earlier one's latency.
    pub carries_value: bool,
}

pub(super) struct Region {
    pub block: u32,
    pub nodes: Range<u32>,
    pub live_in: Registers,
    /// Whether its nodes need modes that exclude each other.
    pub switches_mode: bool,
}

impl Region {
    /// Its part of a list that has an entry for each node.
    pub fn places(&self) -> Range<usize> {
        self.nodes.start as usize..self.nodes.end as usize
    }
}

#[derive(Default)]
pub(super) struct Graph {
    pub regions: Vec<Region>,
    /// In source order, with one more at the end that only ends the lists of the last.
    pub nodes: Vec<Node>,
    pub vreg_count: usize,
    preds: Vec<Edge>,
    succs: Vec<Edge>,
    first_succ: Vec<u32>,
    mortals: Vec<VReg>,
    /// For each virtual register, the node that defines it and the last one that was seen to read it.
    touched_by: Vec<(u32, u32)>,
    memory: MemoryOrder,
}

/// Whether nothing may move across `inst`. The other instructions with side effects are only fences for memory.
fn ends_region(inst: &Inst) -> bool {
    let is_fence = match inst.op.unit() {
        Unit::Vmem | Unit::Lds | Unit::Valu => true,
        _ => matches!(inst.op, Op::Wait | Op::SBarrier | Op::SBarrierSignal | Op::SBarrierWait | Op::StackAlloc),
    };
    let writes_state =
        |def: &Operand| matches!(*def, Operand::Reg { first, .. } if ![Reg::VCC, Reg::M0, Reg::NULL].contains(&first));
    inst.op.is(Flags::WRITES_EXEC | Flags::BRANCH)
        || inst.op.is(Flags::SIDE_EFFECTS) && !is_fence
        || inst.defs.iter().any(writes_state)
}

const PAST_TWO_WAIT_STATES: u32 = 3;

/// The latency of `op`, or more if a nearer user would cost an `s_nop`.
#[inline]
pub(super) fn distance_to_user(op: Op, target: &Target) -> u32 {
    let latency = target.latency(op);
    if !target.has_erratum(Errata::FORWARDING_WAIT_STATES) || op.unit() != Unit::Valu {
        return latency;
    }
    let results = op.info().defs.map(|ty| ty.data);
    latency.max(if results.contains(&Data::Mask) {
        PAST_TWO_WAIT_STATES
    } else {
        1 + u32::from(results[0].is_packed())
    })
}

/// Whether no MODE satisfies both.
pub(super) fn excludes(a: ModeNeed, b: ModeNeed) -> bool {
    (a.value ^ b.value) & a.fixed & b.fixed | a.fixed & b.dynamic | a.dynamic & b.fixed != 0
}

/// What is known of MODE once `need` has been met after `before`.
pub(super) fn meet(before: ModeNeed, need: ModeNeed) -> ModeNeed {
    let kept = !(need.fixed | need.dynamic);
    ModeNeed {
        fixed: before.fixed & kept | need.fixed,
        value: before.value & kept | need.value,
        dynamic: before.dynamic & kept | need.dynamic,
    }
}

impl Graph {
    pub fn preds(&self, node: u32) -> &[Edge] {
        &self.preds[self.nodes[node as usize].first_pred as usize..self.nodes[node as usize + 1].first_pred as usize]
    }

    pub fn succs(&self, node: u32) -> &[Edge] {
        &self.succs[self.first_succ[node as usize] as usize..self.first_succ[node as usize + 1] as usize]
    }

    /// The sources of `node` that nothing reads after its region, each once.
    pub fn mortals(&self, node: u32) -> &[VReg] {
        let (this, next) = (&self.nodes[node as usize], &self.nodes[node as usize + 1]);
        &self.mortals[this.first_mortal as usize..next.first_mortal as usize]
    }

    /// Where the instructions of `region` are in its block.
    pub fn insts(&self, region: &Region) -> Range<usize> {
        let nodes = &self.nodes[region.places()];
        nodes[0].insts().start..nodes[nodes.len() - 1].insts().end
    }

    pub fn build(&mut self, func: &Function, target: &Target, lifetimes: &Lifetimes) {
        self.regions.clear();
        self.nodes.clear();
        self.preds.clear();
        self.mortals.clear();
        self.vreg_count = func.vreg_count as usize;
        refill(&mut self.touched_by, self.vreg_count, (NONE, NONE));
        for (id, block) in func.blocks.iter().enumerate() {
            let (mut start, mut index, mut is_scheduled) = (0, 0, false);
            for run in block.insts.chunk_by(|_, next| next.glued) {
                if run.iter().any(ends_region) {
                    if is_scheduled && index - start > 2 {
                        self.add_region(func, target, lifetimes, id, start..index);
                    }
                    start = index + run.len();
                    is_scheduled |= run.iter().any(|inst| matches!(inst.op, Op::Entry | Op::LanesBegin));
                    is_scheduled &= run.iter().all(|inst| inst.op != Op::LanesEnd);
                }
                index += run.len();
            }
        }
        self.nodes.push(self.next_node(0..0));
        self.invert_edges();
    }

    fn next_node(&self, insts: Range<usize>) -> Node {
        Node {
            first_inst: insts.start as u32,
            len: insts.len() as u32,
            first_pred: self.preds.len() as u32,
            first_mortal: self.mortals.len() as u32,
            latency: 0,
            defs: [0; 2],
            mode: ModeNeed::default(),
            is_load: false,
        }
    }

    fn add_region(
        &mut self,
        func: &Function,
        target: &Target,
        lifetimes: &Lifetimes,
        block: usize,
        insts: Range<usize>,
    ) {
        let first = self.nodes.len() as u32;
        let end = lifetimes.position(block, insts.end);
        let (mut index, mut mode, mut switches_mode) = (insts.start, ModeNeed::default(), false);
        self.memory.clear();
        for run in func.blocks[block].insts[insts.clone()].chunk_by(|_, next| next.glued) {
            let id = self.nodes.len() as u32;
            let mut node = self.next_node(index..index + run.len());
            index += run.len();
            for (inst, issued) in run.iter().zip(0..) {
                for operand in inst.srcs.iter().chain([&inst.old]) {
                    for &reg in vregs(operand, &func.tuples) {
                        self.read(reg, id, first, node.first_pred, |reg| lifetimes.last_use(reg) < end);
                    }
                }
                // A load into half of a register follows the load of the other half without waiting for it.
                if let (Operand::Virt(old), Kind::Load { .. }) = (inst.old, inst.op.kind())
                    && !inst.access.contains(Access::GUARDED)
                {
                    let (def, _) = self.touched_by[old.index()];
                    let edges = self.preds[node.first_pred as usize..].iter_mut();
                    edges.filter(|edge| edge.node == def).for_each(|edge| edge.carries_value = false);
                }
                for operand in &inst.defs {
                    for &reg in vregs(operand, &func.tuples).iter().filter(|&&reg| reg != VReg::UNDEF) {
                        self.touched_by[reg.index()] = (id, id);
                        let is_read = lifetimes.last_use(reg) >= lifetimes.position(block, index);
                        node.defs[usize::from(reg.is_vector())] += u16::from(is_read);
                    }
                }
                if inst.op.is(Flags::LOAD | Flags::STORE | Flags::SIDE_EFFECTS) || inst.access.contains(Access::ORDERED)
                {
                    let earlier = |pred: u32| (pred != id).then_some(Edge { node: pred, carries_value: false });
                    self.memory.add(inst, id, &func.tuples, |pred| self.preds.extend(earlier(pred)));
                    node.is_load |= inst.op.is(Flags::LOAD) && inst.defs[0] != Operand::None;
                }
                let op = if inst.op == Op::Copy && inst.defs[0].is_vector() { Op::VMovB32 } else { inst.op };
                node.latency = node.latency.max((issued + distance_to_user(op, target)) as u16);
                if inst.mods.form == Form::Dpp16 {
                    for edge in &self.preds[node.first_pred as usize..] {
                        let producer = &mut self.nodes[edge.node as usize];
                        producer.latency = producer.latency.max(PAST_TWO_WAIT_STATES as u16);
                    }
                }
                node.mode = meet(node.mode, inst.mode);
            }
            switches_mode |= excludes(mode, node.mode);
            mode = meet(mode, node.mode);
            self.nodes.push(node);
        }
        let live_in = lifetimes.live_before(lifetimes.position(block, insts.start));
        self.regions.push(Region {
            block: block as u32,
            nodes: first..self.nodes.len() as u32,
            live_in,
            switches_mode,
        });
    }

    /// Makes `node` read `reg`. `first` is the first node of its region.
    #[inline]
    fn read(&mut self, reg: VReg, node: u32, first: u32, first_pred: u32, dies: impl Fn(VReg) -> bool) {
        let Some((def, reader)) = self.touched_by.get_mut(reg.index()) else { return };
        if std::mem::replace(reader, node) == node {
            return;
        }
        if dies(reg) {
            self.mortals.push(reg);
        }
        // The elements of a tuple mostly come from one node.
        if (first..node).contains(def) && self.preds[first_pred as usize..].last().is_none_or(|edge| edge.node != *def)
        {
            self.preds.push(Edge { node: *def, carries_value: true });
        }
    }

    fn invert_edges(&mut self) {
        refill(&mut self.first_succ, self.nodes.len() + 1, 0);
        self.preds.iter().for_each(|edge| self.first_succ[edge.node as usize + 2] += 1);
        for index in 2..self.first_succ.len() {
            self.first_succ[index] += self.first_succ[index - 1];
        }
        refill(&mut self.succs, self.preds.len(), Edge::default());
        for (pair, node) in self.nodes.windows(2).zip(0..) {
            for edge in &self.preds[pair[0].first_pred as usize..pair[1].first_pred as usize] {
                let next = &mut self.first_succ[edge.node as usize + 1];
                self.succs[*next as usize] = Edge { node, ..*edge };
                *next += 1;
            }
        }
    }
}
