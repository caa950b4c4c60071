//! Natural loops. A cycle with several entries is not one.

use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};

use super::{Cfg, Dominators};
use crate::{Block, Function};

/// Inner loops have lower numbers than the loops around them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Loop(u32);
entity_impl!(Loop, "loop");

#[derive(Clone, Debug)]
pub struct LoopData {
    pub header: Block,
    pub parent: Option<Loop>,
    /// 1 for an outermost loop.
    pub depth: u32,
    /// The outermost loop found so far around it, or itself.
    root: Loop,
    /// Its place in a preorder of the loop tree, and the size of its subtree.
    first: u32,
    size: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Loops {
    pub loops: PrimaryMap<Loop, LoopData>,
    innermost: Vec<Option<Loop>>,
    work: Vec<Block>,
    next_child: Vec<u32>,
}

impl Loops {
    pub fn compute(&mut self, func: &Function, cfg: &Cfg, dominators: &Dominators) {
        self.loops.clear();
        self.innermost.clear();
        self.innermost.resize(func.blocks.len(), None);
        for &header in cfg.order().iter().rev() {
            let preds = cfg.preds(header).iter().map(|pred| pred.block);
            self.work.extend(preds.filter(|&pred| dominators.dominates(header, pred)));
            if !self.work.is_empty() {
                self.collect_body(header, cfg);
            }
        }
        self.next_child.clear();
        self.next_child.resize(self.loops.len() + 1, 0);
        let top = self.loops.len();
        for id in self.loops.keys().rev() {
            let LoopData { parent, size, .. } = self.loops[id];
            let next = &mut self.next_child[parent.map_or(top, Loop::index)];
            let first = std::mem::replace(next, *next + size);
            self.next_child[id.index()] = first + 1;
            self.loops[id].first = first;
            self.loops[id].depth = parent.map_or(0, |parent| self.loops[parent].depth) + 1;
        }
    }

    /// Walks backwards from the latches in `work`, stepping over the inner loops found before.
    fn collect_body(&mut self, header: Block, cfg: &Cfg) {
        let id = self.loops.next_key();
        self.loops.push(LoopData { header, parent: None, depth: 0, root: id, first: 0, size: 1 });
        self.innermost[header.index()] = Some(id);
        while let Some(block) = self.work.pop() {
            let entry = match self.innermost[block.index()].map(|inner| self.root(inner)) {
                Some(root) if root == id => continue,
                Some(root) => {
                    (self.loops[root].parent, self.loops[root].root) = (Some(id), id);
                    self.loops[id].size += self.loops[root].size;
                    self.loops[root].header
                }
                None => {
                    self.innermost[block.index()] = Some(id);
                    block
                }
            };
            self.work.extend(cfg.preds(entry).iter().map(|pred| pred.block));
        }
    }

    fn root(&mut self, mut id: Loop) -> Loop {
        while self.loops[id].root != id {
            let above = self.loops[self.loops[id].root].root;
            self.loops[id].root = above;
            id = above;
        }
        id
    }

    /// The innermost loop that `block` is in.
    pub fn innermost(&self, block: Block) -> Option<Loop> {
        self.innermost[block.index()]
    }

    /// The loop that `block` is the header of.
    pub fn headed_by(&self, block: Block) -> Option<Loop> {
        self.innermost(block).filter(|&id| self.loops[id].header == block)
    }

    pub fn depth(&self, block: Block) -> u32 {
        self.innermost(block).map_or(0, |id| self.loops[id].depth)
    }

    pub fn contains(&self, outer: Loop, block: Block) -> bool {
        let outer = &self.loops[outer];
        self.innermost(block).is_some_and(|inner| self.loops[inner].first.wrapping_sub(outer.first) < outer.size)
    }
}
