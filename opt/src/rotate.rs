//! Moves a loop's only test from its top to its bottom, and repeats it once before the loop.
//!
//! The header must be short and pure. Its instructions are copied to four places: before the loop, the new bottom, the
//! new top and the exit. Only its parameters then travel along edges, and dead code removal takes the spare copies.
//! Copies must agree, so the header may hand on no value that has a choice of results.

use cranelift_entity::EntityRef;
use smallvec::SmallVec;
use wavelift_ir::{Block, BlockData, Edge, Exit, FloatOp, Function, Op, Terminator, Value};

use crate::copy::Copies;
use crate::cost::is_pure;
use crate::graph::Graph;

const MAX_HEADER_LENGTH: usize = 8;
/// Rotating a loop visits all of the loops in it, so the depth bounds the work.
const MAX_DEPTH: u32 = 8;

#[derive(Default)]
pub(crate) struct Rotate {
    copies: Copies,
    /// For each loop, whether a block other than its header leaves it.
    has_side_exit: Vec<bool>,
    /// For each block, the header of the last loop in which it was visited.
    visited: Vec<Block>,
    work: Vec<Block>,
}

impl Rotate {
    pub fn run(&mut self, func: &mut Function, graph: &mut Graph, uses: &[u32]) -> bool {
        graph.update(func);
        if graph.loops.loops.is_empty() {
            return false;
        }
        self.find_side_exits(func, graph);
        let mut chosen = SmallVec::<[(Block, usize); 8]>::new();
        for (id, data) in graph.loops.loops.iter() {
            let header = &func.blocks[data.header];
            let (Exit::Branch(_), [first, second]) = (&header.terminator.exit, &header.terminator.edges[..]) else {
                continue;
            };
            let stays = [first, second].map(|edge| graph.loops.contains(id, edge.to));
            if stays[0] != stays[1]
                && first.to != data.header
                && second.to != data.header
                && !self.has_side_exit[id.index()]
                && data.depth <= MAX_DEPTH
                && header.insts.len() <= MAX_HEADER_LENGTH
                && header.insts.iter().all(|&value| is_pure(&func.values[value]))
                && !hands_on_a_choice(func, header, uses)
                && graph.cfg.preds(data.header).iter().filter(|pred| graph.loops.contains(id, pred.block)).count() == 1
            {
                chosen.push((data.header, usize::from(stays[1])));
            }
        }
        self.visited.clear();
        for &(header, inward) in chosen.iter().rev() {
            self.rotate(func, header, inward);
            graph.invalidate();
        }
        !chosen.is_empty()
    }

    fn find_side_exits(&mut self, func: &Function, graph: &Graph) {
        let loops = &graph.loops;
        self.has_side_exit.clear();
        self.has_side_exit.resize(loops.loops.len(), false);
        for &block in graph.cfg.order() {
            for edge in &func.blocks[block].terminator.edges {
                let around = std::iter::successors(loops.innermost(block), |&id| loops.loops[id].parent);
                for left in around.take_while(|&id| !loops.contains(id, edge.to)) {
                    self.has_side_exit[left.index()] |= loops.loops[left].header != block;
                }
            }
        }
    }

    fn rotate(&mut self, func: &mut Function, header: Block, inward: usize) {
        let old = std::mem::take(&mut func.blocks[header]);
        let [top, bottom, exit] = [(); 3].map(|()| func.add_block());
        let mut copy_into = |func: &mut Function, block: Block| {
            self.copies.clear();
            for &param in &old.params {
                let copy = func.add_param(block, func.ty(param));
                self.copies.set(param, copy);
            }
            self.copies.append(func, &old.insts, block);
            self.copies.terminator(func, &old.terminator)
        };
        for block in [header, bottom] {
            let mut test = copy_into(func, block);
            test.edges[inward] = Edge::new(top, &func.blocks[block].params);
            test.edges[1 - inward] = Edge::new(exit, &func.blocks[block].params);
            func.blocks[block].terminator = test;
        }
        let mut onward = copy_into(func, top);
        func.blocks[top].terminator = Terminator::jump(onward.edges.swap_remove(inward), onward.loc);
        self.rename_body(func, header, top, bottom);
        // The originals go to the exit, where their users beyond the loop still find them.
        let outward = Terminator::jump(old.terminator.edges[1 - inward].clone(), old.terminator.loc);
        func.blocks[exit] = old;
        func.blocks[exit].terminator = outward;
    }

    /// Points the loop's body at the copies in `top`, and its way round at `bottom`.
    fn rename_body(&mut self, func: &mut Function, header: Block, top: Block, bottom: Block) {
        self.visited.resize(func.blocks.len(), Function::ENTRY);
        self.work.push(top);
        while let Some(block) = self.work.pop() {
            let mut data = std::mem::take(&mut func.blocks[block]);
            for &value in &data.insts {
                for index in 0..func.args(value).len() {
                    func.args_mut(value)[index] = self.copies.get(func, func.args(value)[index]);
                }
            }
            data.terminator.uses_mut().for_each(|value: &mut Value| *value = self.copies.get(func, *value));
            for edge in &mut data.terminator.edges {
                if edge.to == header {
                    edge.to = bottom;
                } else if std::mem::replace(&mut self.visited[edge.to.index()], header) != header {
                    self.work.push(edge.to);
                }
            }
            func.blocks[block] = data;
        }
    }
}

/// Whether something besides the test uses a value on which two copies of the header may differ: one that is frozen,
/// or that is folded in one copy and fused or approximated in another.
fn hands_on_a_choice(func: &Function, header: &BlockData, uses: &[u32]) -> bool {
    let mut choices = SmallVec::<[Value; MAX_HEADER_LENGTH]>::new();
    for &value in &header.insts {
        let chooses = match func.op(value) {
            Op::Float(FloatOp::Mul) | Op::FCmp(_) | Op::Cast(_) => false,
            op => op == Op::Freeze || op.has_mode(),
        };
        if chooses || func.args(value).iter().any(|arg| choices.contains(arg)) {
            choices.push(value);
        }
    }
    let own_uses = header.insts.iter().flat_map(|&value| func.args(value)).chain(header.terminator.operands());
    choices.iter().any(|value| uses[value.index()] as usize > own_uses.clone().filter(|&used| used == value).count())
}
