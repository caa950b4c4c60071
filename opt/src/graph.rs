//! The analyses of a function's graph, computed again only after a pass has changed an edge.

use cranelift_entity::EntityRef;
use wavelift_ir::analysis::{Cfg, Dominators, Loops};
use wavelift_ir::{Block, Function};

#[derive(Default)]
pub(crate) struct Graph {
    pub cfg: Cfg,
    pub dominators: Dominators,
    pub loops: Loops,
    has_cfg: bool,
    has_trees: bool,
}

impl Graph {
    pub fn invalidate(&mut self) {
        (self.has_cfg, self.has_trees) = (false, false);
    }

    pub fn update_cfg(&mut self, func: &Function) {
        if !std::mem::replace(&mut self.has_cfg, true) {
            self.cfg.compute(func);
        }
    }

    /// Drops the unreachable blocks, and numbers the others in reverse postorder.
    pub fn compact(&mut self, func: &mut Function) {
        self.update_cfg(func);
        if !self.cfg.order().iter().copied().eq(func.blocks.keys()) {
            func.blocks = self.cfg.order().iter().map(|&block| std::mem::take(&mut func.blocks[block])).collect();
            for edge in func.blocks.values_mut().flat_map(|data| &mut data.terminator.edges) {
                edge.to = Block::new(self.cfg.position(edge.to));
            }
            self.invalidate();
        }
    }

    pub fn update(&mut self, func: &Function) {
        self.update_cfg(func);
        if !std::mem::replace(&mut self.has_trees, true) {
            self.dominators.compute(func, &self.cfg);
            self.loops.compute(func, &self.cfg, &self.dominators);
        }
    }
}
