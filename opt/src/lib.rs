//! Passes over wavelift's IR.
//!
//! [`Optimizer::run`] takes any verified module to legal IR: few types, scalar arithmetic and canonical addresses.
//! [`Optimizer::clean_up`] tidies a function after the target's expansions, and undoes none of them.

mod access;
mod dead_code;
mod graph;
mod legalize;

use wavelift_ir::{Function, Module};

use crate::dead_code::DeadCode;
use crate::graph::Graph;
use crate::legalize::Legalize;

bitflags::bitflags! {
    /// The passes that the result does not depend on.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct OptionalPasses: u16 {
        const SIMPLIFY = 1;
        const SIMPLIFY_FLOW = 1 << 1;
        const UNROLL = 1 << 2;
        const ADDRESSES = 1 << 3;
        const FORWARD_MEMORY = 1 << 4;
        const MERGE_ACCESSES = 1 << 5;
        const HOIST = 1 << 6;
        const SINK = 1 << 7;
        const MARK_LOADS = 1 << 8;
    }
}

/// What the passes need to know of the target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    pub wave_size: u32,
    /// There is arithmetic on pairs of f32.
    pub packed_f32: bool,
    /// Passes to leave out, for stress testing.
    pub skip: OptionalPasses,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits { wave_size: 64, packed_f32: false, skip: OptionalPasses::empty() }
    }
}

/// Runs the passes, and keeps their buffers from one module to the next.
#[derive(Default)]
pub struct Optimizer {
    graph: Graph,
    dead_code: DeadCode,
    legalize: Legalize,
}

impl Optimizer {
    /// Calls `observer` after each pass, with its name.
    pub fn run(&mut self, module: &mut Module, limits: &Limits, observer: &mut dyn FnMut(&'static str)) {
        for func in module.functions.values_mut() {
            self.graph.invalidate();
            self.legalize.run(func, &mut self.graph, limits);
            observer("legalize");
            if func.is_declaration() {
                continue;
            }
            self.clean_up(func, limits);
            observer("dead code");
        }
    }

    pub fn clean_up(&mut self, func: &mut Function, _limits: &Limits) {
        self.graph.invalidate();
        self.dead_code.run(func, &mut self.graph);
    }
}
