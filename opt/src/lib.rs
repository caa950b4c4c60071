//! Passes over wavelift's IR.
//!
//! After [`Optimizer::inline`], [`Optimizer::run`] takes each function of a verified module to legal IR: few types,
//! scalar arithmetic and canonical addresses.
//! [`Optimizer::clean_up`] tidies a function after the target's expansions, and undoes none of them.

mod address_spaces;
mod copy;
mod cost;
mod dead_code;
mod flow;
mod graph;
mod hoist;
mod induction;
mod inline;
mod legalize;
mod link;
mod mark_loads;
mod mem_intrinsics;
mod merge_accesses;
mod objects;
mod pair;
mod promote;
mod rotate;
mod simplify;
mod sink;
mod size;
mod symbols;
mod unroll;

use cranelift_entity::PrimaryMap;
use wavelift_ir::{Error, Function, Global, GlobalId, Module};

use crate::address_spaces::AddressSpaces;
use crate::dead_code::DeadCode;
use crate::flow::Flow;
use crate::graph::Graph;
use crate::hoist::Hoist;
use crate::induction::Induction;
use crate::inline::Inline;
use crate::legalize::Legalize;
pub use crate::link::link;
use crate::mark_loads::MarkLoads;
use crate::merge_accesses::MergeAccesses;
use crate::objects::Objects;
use crate::pair::Pair;
use crate::promote::{Indexed, Promote};
use crate::rotate::Rotate;
use crate::simplify::{Simplify, Stage};
use crate::sink::Sink;
pub use crate::symbols::drop_unused;
use crate::unroll::{Unroll, Unrolled};

/// How many levels of a nest of loops may be unrolled.
const MAX_UNROLL_ROUNDS: usize = 6;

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
        const REDUCE_STRENGTH = 1 << 9;
        const PAIR = 1 << 10;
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

impl Limits {
    fn runs(&self, pass: OptionalPasses) -> bool {
        !self.skip.contains(pass)
    }
}

type Globals = PrimaryMap<GlobalId, Global>;
type Observer<'a> = &'a mut dyn FnMut(&'static str);

/// Runs the passes, and keeps their buffers from one module to the next.
#[derive(Default)]
pub struct Optimizer {
    graph: Graph,
    objects: Objects,
    dead_code: DeadCode,
    inline: Inline,
    legalize: Legalize,
    promote: Promote,
    address_spaces: AddressSpaces,
    flow: Flow,
    rotate: Rotate,
    unroll: Unroll,
    simplify: Simplify,
    mark_loads: MarkLoads,
    merge_accesses: MergeAccesses,
    pair: Pair,
    hoist: Hoist,
    induction: Induction,
    sink: Sink,
}

impl Optimizer {
    /// Inlines calls, and drops the symbols that are no longer needed.
    pub fn inline(&mut self, module: &mut Module) -> Result<(), Error> {
        self.inline.run(module)?;
        drop_unused(module);
        Ok(())
    }

    /// Calls `observer` after each pass, with its name.
    pub fn run(&mut self, func: &mut Function, globals: &Globals, limits: &Limits, observer: Observer) {
        self.graph.invalidate();
        mem_intrinsics::run(func, &mut self.graph);
        self.legalize.run(func, &mut self.graph, limits);
        observer("legalize");
        if !func.is_declaration() {
            self.simplify.describe_globals(func, globals);
            self.optimize(func, globals, limits, observer);
        }
    }

    fn optimize(&mut self, func: &mut Function, globals: &Globals, limits: &Limits, observer: Observer) {
        self.promote.run(func, &mut self.graph, &mut self.dead_code, Indexed::Leave);
        self.address_spaces.run(func, &mut self.graph);
        observer("promote");
        self.tidy(func, limits);
        observer("tidy");
        if limits.runs(OptionalPasses::UNROLL) {
            self.unroll_loops(func, limits);
            observer("unroll");
        }
        self.simplify(func, limits, Stage::Main);
        observer("simplify");
        self.promote_again(func, limits);
        observer("promote");
        self.objects.compute(func, &self.graph.cfg, globals);
        if limits.runs(OptionalPasses::MARK_LOADS) {
            self.mark_loads.run(func, &self.graph, &self.objects);
            observer("mark loads");
        }
        if self.merge_accesses.run(func, &self.graph, &self.objects, &self.simplify, limits) {
            self.dead_code.run(func, &mut self.graph);
        }
        observer("merge accesses");
        self.graph.update(func);
        if limits.runs(OptionalPasses::REDUCE_STRENGTH) && !self.graph.loops.loops.is_empty() {
            self.hoist.run(func, &mut self.graph, &self.dead_code.uses);
            if self.induction.run(func, &mut self.graph, &self.dead_code.uses) {
                self.dead_code.run(func, &mut self.graph);
            }
            observer("reduce strength");
        }
        self.graph.compact(func);
    }

    /// Folding and unrolling make offsets constant and show where pointers come from, and promoting gives more to fold.
    fn promote_again(&mut self, func: &mut Function, limits: &Limits) {
        for indexed in [Indexed::Leave, Indexed::Leave, Indexed::Promote] {
            let promoted = self.promote.run(func, &mut self.graph, &mut self.dead_code, indexed);
            if self.address_spaces.run(func, &mut self.graph) || promoted {
                self.tidy(func, limits);
                self.simplify(func, limits, Stage::Main);
            }
            if !promote::has_allocas(func) {
                break;
            }
        }
    }

    /// Folds and shares what the target's expansions made, and then moves values to where they are cheapest.
    pub fn clean_up(&mut self, func: &mut Function, limits: &Limits) {
        // The function may be of any module.
        self.simplify.describe_globals(func, &Globals::new());
        self.graph.invalidate();
        self.dead_code.run(func, &mut self.graph);
        self.simplify(func, limits, Stage::Late);
        if limits.runs(OptionalPasses::PAIR) && self.pair.run(func, &mut self.graph, &self.dead_code.uses, limits) {
            self.dead_code.run(func, &mut self.graph);
        }
        if limits.runs(OptionalPasses::HOIST) {
            self.hoist.run(func, &mut self.graph, &self.dead_code.uses);
        }
        if limits.runs(OptionalPasses::SINK) {
            self.sink.run(func, &mut self.graph, &self.dead_code.uses);
        }
        self.graph.compact(func);
    }

    /// Leaves no alias and nothing dead, and counts the uses.
    fn tidy(&mut self, func: &mut Function, limits: &Limits) {
        if limits.runs(OptionalPasses::SIMPLIFY_FLOW) {
            self.flow.run(func, &mut self.graph);
        }
        self.dead_code.run(func, &mut self.graph);
    }

    fn simplify(&mut self, func: &mut Function, limits: &Limits, stage: Stage) {
        if limits.runs(OptionalPasses::SIMPLIFY) {
            self.simplify.run(func, &mut self.graph, &self.dead_code.uses, limits, stage);
            self.tidy(func, limits);
        } else {
            self.simplify.known.reset(func);
        }
    }

    fn unroll_loops(&mut self, func: &mut Function, limits: &Limits) {
        if self.rotate.run(func, &mut self.graph, &self.dead_code.uses) {
            self.tidy(func, limits);
        }
        self.unroll.begin_function();
        for _ in 0..MAX_UNROLL_ROUNDS {
            let unrolled = self.unroll.run(func, &mut self.graph);
            if unrolled != Unrolled::Nothing {
                self.tidy(func, limits);
            }
            if unrolled != Unrolled::Fully {
                break;
            }
        }
    }
}
