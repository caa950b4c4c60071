//! The dominator tree, by the iteration of Cooper, Harvey and Kennedy.

use cranelift_entity::EntityRef;

use super::Cfg;
use crate::{Block, Function};

#[derive(Clone, Copy, Debug, Default)]
struct Node {
    parent: Option<Block>,
    /// Its place in the preorder, and the size of its subtree.
    first: u32,
    size: u32,
    /// Where the subtree of its next child goes.
    next: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Dominators {
    nodes: Vec<Node>,
    preorder: Vec<Block>,
}

impl Dominators {
    pub fn compute(&mut self, func: &Function, cfg: &Cfg) {
        self.nodes.clear();
        self.nodes.resize(func.blocks.len(), Node::default());
        self.improve(cfg);
        self.number(cfg);
        // The first round sees only forward edges. One that leads back to a dominator changes nothing, and following
        // it would take as many steps as its loop is deep.
        let is_settled = |&block: &Block| {
            let mut backward = cfg.preds(block).iter().filter(|pred| cfg.position(pred.block) >= cfg.position(block));
            backward.all(|pred| self.dominates(block, pred.block))
        };
        if !cfg.order().iter().all(is_settled) {
            while self.improve(cfg) {}
            self.number(cfg);
        }
    }

    /// One round of the iteration. Tells whether it changed a parent.
    fn improve(&mut self, cfg: &Cfg) -> bool {
        let mut changed = false;
        for &block in &cfg.order()[1..] {
            // Latest first, so that the walks up from many predecessors do not repeat each other.
            let preds = cfg.preds(block).iter().rev().map(|pred| pred.block);
            let known = preds.filter(|&pred| pred == Function::ENTRY || self.parent(pred).is_some());
            let parent = known.reduce(|a, b| self.common(cfg, a, b));
            changed |= std::mem::replace(&mut self.nodes[block.index()].parent, parent) != parent;
        }
        changed
    }

    fn number(&mut self, cfg: &Cfg) {
        self.nodes.iter_mut().for_each(|node| (node.size, node.next) = (1, 1));
        for &block in cfg.order().iter().rev() {
            if let Node { parent: Some(parent), size, .. } = self.nodes[block.index()] {
                self.nodes[parent.index()].size += size;
            }
        }
        self.preorder.clear();
        self.preorder.resize(cfg.order().len(), Function::ENTRY);
        for &block in cfg.order() {
            if let Node { parent: Some(parent), size, .. } = self.nodes[block.index()] {
                let first = self.nodes[parent.index()].next;
                self.nodes[parent.index()].next += size;
                self.nodes[block.index()] = Node { parent: Some(parent), first, size, next: first + 1 };
                self.preorder[first as usize] = block;
            }
        }
    }

    /// The nearest block that dominates both.
    pub fn common(&self, cfg: &Cfg, mut a: Block, mut b: Block) -> Block {
        while a != b {
            let later = if cfg.position(a) > cfg.position(b) { &mut a } else { &mut b };
            *later = self.parent(*later).unwrap_or(Function::ENTRY);
        }
        a
    }

    /// The immediate dominator.
    pub fn parent(&self, block: Block) -> Option<Block> {
        self.nodes[block.index()].parent
    }

    /// For reachable blocks. A block dominates itself.
    pub fn dominates(&self, a: Block, b: Block) -> bool {
        let (a, b) = (&self.nodes[a.index()], &self.nodes[b.index()]);
        b.first.wrapping_sub(a.first) < a.size
    }

    /// Each block, followed at once by those that it dominates. Only a cycle's edge leads backwards in it.
    pub fn preorder(&self) -> &[Block] {
        &self.preorder
    }
}
