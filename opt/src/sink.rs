//! Moves a value down into the only branch that uses it, so that the others do not compute it.

use cranelift_entity::EntityRef;
use cranelift_entity::packed_option::PackedOption;
use wavelift_ir::{Block, Function, Value};

use crate::cost::is_pure;
use crate::graph::Graph;

/// How far up the dominator tree the uses of one value are followed.
const MAX_CLIMB: usize = 32;

#[derive(Default)]
pub(crate) struct Sink {
    /// For each value, a block that dominates the uses seen so far.
    needed_in: Vec<PackedOption<Block>>,
    /// Latest first.
    moves: Vec<(Block, Value)>,
}

impl Sink {
    pub fn run(&mut self, func: &mut Function, graph: &mut Graph) {
        graph.update(func);
        if graph.cfg.order().len() == 1 {
            return;
        }
        self.needed_in.clear();
        self.needed_in.resize(func.values.len(), None.into());
        self.moves.clear();
        for &block in graph.cfg.order().iter().rev() {
            func.blocks[block].terminator.uses().for_each(|value| self.need(graph, value, block));
            let mut insts = std::mem::take(&mut func.blocks[block].insts);
            insts.reverse();
            insts.retain(|&value| {
                let target = self.target(func, graph, value, block);
                func.args(value).iter().for_each(|&arg| self.need(graph, arg, target));
                if target != block {
                    self.moves.push((target, value));
                }
                target == block
            });
            insts.reverse();
            func.blocks[block].insts = insts;
        }
        self.moves.sort_by_key(|&(block, _)| block);
        for group in self.moves.chunk_by(|a, b| a.0 == b.0) {
            func.blocks[group[0].0].insts.splice(..0, group.iter().rev().map(|&(_, value)| value));
        }
    }

    #[inline]
    fn need(&mut self, graph: &Graph, value: Value, block: Block) {
        let needed = &mut self.needed_in[value.index()];
        let Some(other) = needed.expand().filter(|&other| !graph.dominators.dominates(block, other)) else {
            return *needed = block.into();
        };
        let common = climb(graph, other).find(|&above| graph.dominators.dominates(above, block));
        *needed = common.unwrap_or(Function::ENTRY).into();
    }

    /// The lowest block on the way to the uses that only one arm of a branch leads to.
    fn target(&self, func: &Function, graph: &Graph, value: Value, home: Block) -> Block {
        let Some(needed) = self.needed_in[value.index()].expand().filter(|&needed| needed != home) else { return home };
        if !is_pure(&func.values[value]) || !graph.dominators.dominates(home, needed) {
            return home;
        }
        let is_arm = |&block: &Block| {
            graph.loops.innermost(block) == graph.loops.innermost(home)
                && matches!(graph.cfg.preds(block), [only] if func.blocks[only.block].terminator.edges.len() > 1
                    && graph.loops.innermost(only.block) == graph.loops.innermost(home))
        };
        climb(graph, needed).take_while(|&block| block != home).find(is_arm).unwrap_or(home)
    }
}

fn climb(graph: &Graph, block: Block) -> impl Iterator<Item = Block> {
    std::iter::successors(Some(block), |&block| graph.dominators.parent(block)).take(MAX_CLIMB)
}
