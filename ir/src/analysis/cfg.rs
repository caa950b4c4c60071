//! The reachable blocks, their order and their predecessors.

use cranelift_entity::EntityRef;

use crate::{Block, Function};

/// An edge, seen from where it leads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pred {
    pub block: Block,
    /// Its position among the edges of `block`.
    pub edge: usize,
}

const UNREACHABLE: u32 = u32::MAX;

#[derive(Clone, Debug, Default)]
pub struct Cfg {
    order: Vec<Block>,
    position: Vec<u32>,
    pred_start: Vec<u32>,
    preds: Vec<Pred>,
    stack: Vec<(Block, usize)>,
}

impl Cfg {
    pub fn compute(&mut self, func: &Function) {
        self.order_blocks(func);
        self.pred_start.clear();
        self.pred_start.resize(func.blocks.len() + 2, 0);
        let edges = |block: Block| func.blocks[block].terminator.edges.iter();
        for edge in self.order.iter().flat_map(|&block| edges(block)) {
            self.pred_start[edge.to.index() + 2] += 1;
        }
        for index in 2..self.pred_start.len() {
            self.pred_start[index] += self.pred_start[index - 1];
        }
        self.preds.clear();
        self.preds.resize(self.pred_start[func.blocks.len() + 1] as usize, Pred::default());
        for &block in &self.order {
            for (index, edge) in edges(block).enumerate() {
                let next = &mut self.pred_start[edge.to.index() + 1];
                self.preds[*next as usize] = Pred { block, edge: index };
                *next += 1;
            }
        }
    }

    fn order_blocks(&mut self, func: &Function) {
        self.order.clear();
        self.position.clear();
        self.position.resize(func.blocks.len(), UNREACHABLE);
        self.position[Function::ENTRY.index()] = 0;
        // Edges are followed last to first, which puts a block's first successor first in the order.
        let unvisited = |block: Block| (block, func.blocks[block].terminator.edges.len());
        self.stack.push(unvisited(Function::ENTRY));
        while let Some((block, left)) = self.stack.last_mut() {
            if *left == 0 {
                self.order.push(*block);
                self.stack.pop();
                continue;
            }
            *left -= 1;
            let next = func.blocks[*block].terminator.edges[*left].to;
            if std::mem::replace(&mut self.position[next.index()], 0) == UNREACHABLE {
                self.stack.push(unvisited(next));
            }
        }
        self.order.reverse();
        for (position, block) in self.order.iter().enumerate() {
            self.position[block.index()] = position as u32;
        }
    }

    /// The reachable blocks in reverse postorder.
    pub fn order(&self) -> &[Block] {
        &self.order
    }

    /// Where a reachable block stands in [`Cfg::order`].
    pub fn position(&self, block: Block) -> usize {
        self.position[block.index()] as usize
    }

    pub fn is_reachable(&self, block: Block) -> bool {
        self.position[block.index()] != UNREACHABLE
    }

    /// The edges from reachable blocks, in their order.
    pub fn preds(&self, block: Block) -> &[Pred] {
        &self.preds[self.pred_start[block.index()] as usize..self.pred_start[block.index() + 1] as usize]
    }
}
