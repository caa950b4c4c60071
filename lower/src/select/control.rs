//! Machine blocks, their two graphs, and exec.
//!
//! [`crate::flow::Routes`] has decided where the wave goes. What is left is to remember who waits where. A block that
//! gets all the lanes of an earlier one needs only that block's exec. Any other has a mask, which travels along the
//! wave's edges like any SSA value.

use smallvec::SmallVec;
use wavelift_ir::{Edge, Exit, Type, Value};
use wavelift_isa::machine::{Block, BlockId, Phi};
use wavelift_isa::{Inst, Op, Operand};

use super::boolean::MaskOp;
use super::operands::OpenLoop;
use super::words::word_count;
use super::{Content, Selector, Src, Word, Words};
use crate::flow::Position;

/// The lanes that wait at each block. A block that is not listed has none, or needs no mask.
type Waiting = SmallVec<[(Position, Src); 2]>;

#[derive(Default)]
pub(super) struct State {
    /// The machine block of each IR block. Its gate, if it has one, comes just before.
    body: Vec<BlockId>,
    /// For each machine block, what came along each wave edge so far.
    arrivals: Vec<SmallVec<[Waiting; 1]>>,
    waiting: Waiting,
    /// For the headers of the open loops: each mask that changes in the loop, and where its phis start.
    loop_masks: Vec<(BlockId, Position, usize)>,
    needs_saving: Vec<bool>,
    saved_exec: Vec<Src>,
}

fn mask_at(waiting: &Waiting, at: Position) -> Option<Src> {
    waiting.iter().find(|&&(position, _)| position == at).map(|&(_, mask)| mask)
}

fn phi_input(word: Word) -> Operand {
    match word {
        Word::Reg(reg) => Operand::Virt(reg),
        Word::Const(bits) => Operand::constant32(bits),
        Word::Undef => Operand::None,
    }
}

impl Selector<'_> {
    /// Makes every block and the phis of its parameters.
    pub(super) fn create_blocks(&mut self) {
        let (nodes, routes) = (&self.flow.layout.nodes, &self.flow.routes.of);
        self.control.needs_saving.resize(nodes.len(), false);
        self.control.saved_exec.resize(nodes.len(), Src::None);
        for (at, (node, route)) in nodes.iter().zip(routes).enumerate() {
            let divergent = route.next_waiting.is_some() || !self.func.attributes.kernel;
            let block = Block { loop_depth: node.loop_depth, divergent, ..Block::default() };
            if route.has_gate {
                self.out.blocks.push(Block { divergent: true, ..block.clone() });
                if let Some(source) = node.same_lanes_as.filter(|_| !self.only_ends(at)) {
                    self.control.needs_saving[source] = true;
                }
            }
            self.control.body.push(self.out.blocks.len() as BlockId);
            self.out.blocks.push(block);
        }
        self.control.arrivals.resize(self.out.blocks.len(), SmallVec::new());
    }

    /// Whether the block does nothing but end the kernel, so that exec does not matter.
    fn only_ends(&self, at: Position) -> bool {
        let data = &self.func.blocks[self.flow.layout.nodes[at].block];
        self.func.attributes.kernel && data.insts.is_empty() && data.terminator.edges.is_empty()
    }

    /// Gives the parameters of the block at `at` their phis, when the first edge to it is met.
    fn create_phis(&mut self, at: Position) {
        let is_join = self.flow.routes.of[at].is_join;
        for &param in &self.func.blocks[self.flow.layout.nodes[at].block].params {
            let ty = self.func.ty(param);
            let is_mask = ty == Type::I1 && !is_join;
            let is_vector = !is_mask && (!self.is_uniform(param) || ty.is_float());
            let count = if is_mask { self.target.mask_dwords().into() } else { word_count(ty) };
            let words: Words = (0..count).map(|_| self.new_phi(self.control.body[at], is_vector)).collect();
            self.define_as(param, &words, if is_mask { Content::Mask } else { Content::Bits });
        }
    }

    fn new_phi(&mut self, block: BlockId, is_vector: bool) -> Word {
        let def = self.new_vreg(is_vector);
        self.out.blocks[block as usize].phis.push(Phi { def, inputs: SmallVec::new() });
        Word::Reg(def)
    }

    pub(super) fn begin_block(&mut self, at: Position) {
        self.at = at;
        while self.open_loops.pop_if(|open| open.latch < at).is_some() {}
        self.buffers.far_bases.clear();
        self.buffers.doubles.clear();
        self.buffers.dpp_moves.clear();
        self.buffers.half_loads.clear();
        self.buffers.exec_copy = None;
        self.scalar_loads.enter_block();
        if self.flow.routes.of[at].has_gate {
            self.build_gate();
        }
        self.block = self.control.body[at];
        // Growing by steps would copy a long block several times, each time to pages that were never touched.
        self.insts.reserve(self.func.blocks[self.flow.layout.nodes[at].block].insts.len() * 3 / 2 + 8);
        self.merge_arrivals();
        if self.flow.routes.of[at].is_divergent_loop {
            self.create_loop_masks();
        }
        self.push(Inst::new(Op::LanesBegin, &[], &[]));
    }

    fn build_gate(&mut self) {
        let (at, body) = (self.at, self.control.body[self.at]);
        self.block = body - 1;
        self.merge_arrivals();
        if !self.only_ends(at) {
            let lanes = match self.flow.layout.nodes[at].same_lanes_as {
                Some(source) => self.control.saved_exec[source],
                None => mask_at(&self.control.waiting, at).unwrap_or(self.constant_mask(false)),
            };
            self.write_special(self.target.exec(), lanes);
        }
        let mut waiting = std::mem::take(&mut self.control.waiting);
        waiting.retain(|&mut (position, _)| position != at);
        if let Some(next) = self.flow.routes.of[at].if_gate_is_empty {
            self.branch(Op::SCbranchExecz, self.gate(next), waiting.clone());
        }
        self.branch(Op::SBranch, body, waiting);
        self.finish_block();
    }

    fn gate(&self, at: Position) -> BlockId {
        self.control.body[at] - 1
    }

    fn merge_arrivals(&mut self) {
        let arrivals = std::mem::take(&mut self.control.arrivals[self.block as usize]);
        let mut merged = Waiting::new();
        for &(position, mask) in arrivals.iter().flatten() {
            if mask_at(&merged, position).is_some() {
                continue;
            }
            let masks = arrivals.iter().map(|waiting| mask_at(waiting, position));
            let agree = masks.clone().all(|other| other == Some(mask));
            merged.push((position, if agree { mask } else { self.mask_phi(masks) }));
        }
        self.control.waiting = merged;
    }

    fn mask_phi(&mut self, inputs: impl Iterator<Item = Option<Src>>) -> Src {
        let first = self.out.blocks[self.block as usize].phis.len();
        let words: Words = (0..self.target.mask_dwords()).map(|_| self.new_phi(self.block, false)).collect();
        inputs.for_each(|mask| self.add_mask_input(self.block, first, mask));
        Src::of(&words)
    }

    fn add_mask_input(&mut self, block: BlockId, first_phi: usize, mask: Option<Src>) {
        let words = mask.unwrap_or(self.constant_mask(false)).words();
        for (phi, word) in self.out.blocks[block as usize].phis[first_phi..].iter_mut().zip(words) {
            phi.inputs.push(phi_input(word));
        }
    }

    /// Lanes gather at a divergent loop's exits over many iterations.
    fn create_loop_masks(&mut self) {
        let layout = &self.flow.layout;
        for &exit in layout.shape(self.at).exits.iter().filter(|&&exit| layout.nodes[exit].same_lanes_as.is_none()) {
            self.control.loop_masks.push((self.block, exit, self.out.blocks[self.block as usize].phis.len()));
            let mask = self.mask_phi(std::iter::once(mask_at(&self.control.waiting, exit)));
            self.control.waiting.retain(|&mut (position, _)| position != exit);
            self.control.waiting.push((exit, mask));
        }
    }

    /// Emits a branch, and adds its edge to the wave graph.
    fn branch(&mut self, op: Op, to: BlockId, waiting: Waiting) {
        self.push(Inst::new(op, &[], &[]).with_imm(to as i32));
        self.out.blocks[self.block as usize].wave.succs.push(to);
        self.out.blocks[to as usize].wave.preds.push(self.block);
        if to > self.block {
            self.control.arrivals[to as usize].push(waiting);
            return;
        }
        while let Some((_, exit, first_phi)) = self.control.loop_masks.pop_if(|(header, ..)| *header == to) {
            self.add_mask_input(to, first_phi, mask_at(&waiting, exit));
        }
    }

    fn finish_block(&mut self) {
        self.out.blocks[self.block as usize].insts = std::mem::take(&mut self.insts);
    }

    pub(super) fn end_block(&mut self) {
        let node = &self.flow.layout.nodes[self.at];
        let terminator = &self.func.blocks[node.block].terminator;
        self.loc = terminator.loc;
        let first_vreg = self.out.vreg_count;
        for (edge, &to) in terminator.edges.iter().zip(&node.succs) {
            self.pass_arguments(edge, to);
        }
        match (&terminator.exit, &node.succs[..]) {
            (&Exit::Branch(condition), &[if_true, if_false]) => self.two_way(condition, if_true, if_false),
            (_, &[to]) => {
                self.end_lanes();
                self.jump(Op::SBranch, to);
            }
            _ => self.leave(terminator.operands()),
        }
        self.finish_block();
        if let Some(shape) = self.flow.layout.nodes.get(self.at + 1).and_then(|next| next.heads.as_ref()) {
            self.open_loops.push(OpenLoop { preheader: self.block, latch: shape.latch, first_vreg });
        }
    }

    /// Adds an edge to the lane graph. A block with SGPR parameters has the same predecessors in both graphs.
    fn pass_arguments(&mut self, edge: &Edge, to: Position) {
        let body = self.control.body[to];
        if self.out.blocks[body as usize].lane.preds.is_empty() {
            self.create_phis(to);
        }
        self.out.blocks[self.block as usize].lane.succs.push(body);
        self.out.blocks[body as usize].lane.preds.push(self.block);
        let mut next_phi = 0;
        for (&arg, &param) in edge.args.iter().zip(&self.func.blocks[edge.to].params) {
            let words = match self.slot(param).content {
                Content::Mask => Words::from_slice(&self.mask(arg).words()),
                _ => self.data_words(arg),
            };
            for word in words {
                let is_vector = self.out.blocks[body as usize].phis[next_phi].def.is_vector();
                let word = if word.constant().is_some() { word } else { Word::Reg(self.own_register(word, is_vector)) };
                self.out.blocks[body as usize].phis[next_phi].inputs.push(phi_input(word));
                next_phi += 1;
            }
        }
    }

    /// Marks the end of the block's own work, and saves exec if a later block wants the same lanes.
    fn end_lanes(&mut self) {
        self.push(Inst::new(Op::LanesEnd, &[], &[]));
        if self.control.needs_saving[self.at] {
            self.control.saved_exec[self.at] = self.read_special(self.target.exec());
        }
    }

    /// Adds to those waiting at `to` the lanes of exec: all, or those whose bit in a mask has a given value.
    fn park(&mut self, waiting: &mut Waiting, to: Position, only: Option<(Src, bool)>) {
        if self.flow.layout.nodes[to].same_lanes_as.is_some() {
            return;
        }
        let exec = Src::Fixed(self.target.exec());
        let lanes = only.map(|(mask, set)| self.mask_op(if set { MaskOp::And } else { MaskOp::AndNot }, exec, mask));
        match waiting.iter_mut().find(|(position, _)| *position == to) {
            Some((_, mask)) => *mask = self.mask_op(MaskOp::Or, *mask, lanes.unwrap_or(exec)),
            None => waiting.push((to, lanes.unwrap_or_else(|| self.read_special(self.target.exec())))),
        }
    }

    /// Where the wave goes if all of exec takes the edge to `to`, and who waits then.
    fn route_all(&mut self, to: Position) -> (BlockId, Waiting) {
        let route = self.flow.routes.of[self.at];
        let mut waiting = self.control.waiting.clone();
        match route.next_waiting.filter(|_| !route.is_direct(self.at, to)) {
            None => (self.control.body[to], waiting),
            Some(next) => {
                self.park(&mut waiting, to, None);
                (self.gate(next), waiting)
            }
        }
    }

    fn jump(&mut self, op: Op, to: Position) {
        let (block, waiting) = self.route_all(to);
        self.branch(op, block, waiting);
    }

    fn two_way(&mut self, condition: Value, if_true: Position, if_false: Position) {
        let route = self.flow.routes.of[self.at];
        let (earlier, later) = (if_true.min(if_false), if_true.max(if_false));
        if route.splits || !route.is_direct(self.at, earlier) {
            return self.split(condition, earlier == if_true, earlier, later);
        }
        let test = self.prepare_test(condition);
        self.end_lanes();
        // The conditional branch closes a loop or skips ahead, so that the other one can fall through.
        let (taken, other) = if earlier <= self.at { (earlier, later) } else { (later, earlier) };
        let (taken_route, other_route) = (self.route_all(taken), self.route_all(other));
        let op = if self.set_scc(test) == (taken == if_true) { Op::SCbranchScc1 } else { Op::SCbranchScc0 };
        self.glued(|s| s.branch(op, taken_route.0, taken_route.1));
        self.branch(Op::SBranch, other_route.0, other_route.1);
    }

    /// Sends to `earlier` the lanes in which `condition` equals `wanted`, and the others to `later`.
    fn split(&mut self, condition: Value, wanted: bool, earlier: Position, later: Position) {
        let route = self.flow.routes.of[self.at];
        let (mask, set) = self.mask_where(condition, wanted);
        let gate = self.gate(route.next_waiting.map_or(later, |next| next.min(later)));
        let mut waiting = self.control.waiting.clone();
        if !route.is_direct(self.at, earlier) {
            self.end_lanes();
            self.park(&mut waiting, later, Some((mask, !set)));
            self.park(&mut waiting, earlier, Some((mask, set)));
            return self.branch(Op::SBranch, gate, waiting);
        }
        self.push(Inst::new(Op::LanesEnd, &[], &[]));
        self.park(&mut waiting, later, Some((mask, !set)));
        let exec = self.target.exec();
        if self.control.needs_saving[self.at] {
            let op = if set { MaskOp::AndSaveExec } else { MaskOp::AndNotSaveExec };
            self.control.saved_exec[self.at] = self.mask_op(op, mask, Src::None);
        } else {
            self.mask_op(if set { MaskOp::And } else { MaskOp::AndNot }, Src::Fixed(exec), mask);
            self.last().defs[0] = exec;
        }
        let body = self.control.body[earlier];
        let (op, taken, other) =
            if earlier <= self.at { (Op::SCbranchExecnz, body, gate) } else { (Op::SCbranchExecz, gate, body) };
        self.branch(op, taken, waiting.clone());
        self.branch(Op::SBranch, other, waiting);
    }
}
