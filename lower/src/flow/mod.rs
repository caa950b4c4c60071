//! Decides how a wave walks a function's control flow.
//!
//! The graph is not restructured. Its blocks are put in one order in which only back edges lead backwards, and the wave
//! always runs the earliest block that any of its lanes wants. Lanes that want a later one *wait* there, out of exec.
//! Which blocks may have waiting lanes is known at compile time, so a uniform branch stays a plain branch wherever no
//! lane waits before its target (Moll and Hack's partial linearization).

mod escapes;
mod guarded_loads;
mod layout;
mod normalize;
mod reducible;
mod routes;
mod switches;
mod uniformity;
mod waterfall;
mod wave_atomics;

use wavelift_ir::Function;
use wavelift_ir::analysis::{Cfg, Dominators, Loops};

pub(crate) use layout::{Layout, Position};
pub(crate) use routes::Routes;
pub(crate) use uniformity::Uniformity;

#[derive(Default)]
pub(crate) struct Graph {
    pub cfg: Cfg,
    pub dominators: Dominators,
    pub loops: Loops,
}

impl Graph {
    fn compute(&mut self, func: &Function) {
        self.cfg.compute(func);
        self.dominators.compute(func, &self.cfg);
        self.loops.compute(func, &self.cfg, &self.dominators);
    }
}

#[derive(Default)]
pub(crate) struct Flow {
    pub graph: Graph,
    pub layout: Layout,
    pub uniformity: Uniformity,
    pub routes: Routes,
}

impl Flow {
    /// Brings `func` into the shape that selection needs, and analyses it.
    pub fn prepare(&mut self, func: &mut Function, wave_size: u32) {
        switches::lower(func);
        normalize::single_exit(func);
        self.analyse(func, wave_size);
        if self.guard_loads(func) {
            self.analyse(func, wave_size);
        }
        if self.combine_atomics(func, wave_size) {
            self.analyse(func, wave_size);
        }
        if waterfall::wrap(func, &self.layout, &self.routes, &self.uniformity) {
            self.analyse(func, wave_size);
        }
        escapes::copy_per_lane(func, &self.layout, &self.routes, &mut self.uniformity);
    }

    fn analyse(&mut self, func: &mut Function, wave_size: u32) {
        self.graph.compute(func);
        while reducible::merge_entries(func, &self.graph) {
            self.graph.compute(func);
        }
        if normalize::loop_shapes(func, &self.graph) {
            self.graph.compute(func);
        }
        self.layout.compute(func, &self.graph);
        self.uniformity.seed(func, &self.layout, wave_size);
        self.routes.compute(func, &self.layout, &mut self.uniformity);
    }
}
