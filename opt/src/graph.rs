//! The analyses of a function's graph, computed again only after a pass has changed an edge.

use wavelift_ir::Function;
use wavelift_ir::analysis::{Cfg, Dominators, Loops};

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

    pub fn update(&mut self, func: &Function) {
        self.update_cfg(func);
        if !std::mem::replace(&mut self.has_trees, true) {
            self.dominators.compute(func, &self.cfg);
            self.loops.compute(func, &self.cfg, &self.dominators);
        }
    }
}
