//! Moves a value down into the only branch that uses it, so that the others do not compute it.
//!
//! A block that works out many values for later ones leaves some to them, where that frees registers.
//! What reads the result of a conditional load moves down too, so that the next such load starts before any wait.

use cranelift_entity::EntityRef;
use cranelift_entity::packed_option::PackedOption;
use wavelift_ir::{AddrSpace, Block, Effect, Function, Op, Value};

use crate::cost::{is_pure, registers};
use crate::graph::Graph;

/// How far up the dominator tree the uses of one value are followed.
const MAX_CLIMB: usize = 32;
/// How many results of conditional loads may wait for one block, each in its register.
const MAX_DEFERRED: u8 = 24;
/// How many registers a block may fill for later blocks that could fill them themselves.
const MAX_CARRIED: u32 = 24;
/// An argument with this many uses is taken to be live anyway.
const MANY_USES: u32 = 4;

#[derive(Default)]
pub(crate) struct Sink {
    /// For each value, a block that dominates the uses seen so far.
    needed_in: Vec<PackedOption<Block>>,
    /// Latest first.
    moves: Vec<(Block, Value)>,
    /// For each value, whether it is a parameter that a load may still be filling.
    is_pending: Vec<bool>,
    /// For each block, how many readers of such parameters have come down to it.
    deferred: Vec<u8>,
}

impl Sink {
    pub fn run(&mut self, func: &mut Function, graph: &mut Graph, uses: &[u32]) {
        graph.update(func);
        if graph.cfg.order().len() == 1 {
            return;
        }
        self.needed_in.clear();
        self.needed_in.resize(func.values.len(), None.into());
        self.moves.clear();
        self.find_pending(func, graph);
        // The first position after the current block's at which a block writes, or a cycle begins.
        let mut next_write = usize::MAX;
        for &block in graph.cfg.order().iter().rev() {
            func.blocks[block].terminator.uses().for_each(|value| self.need(graph, value, block));
            let mut insts = std::mem::take(&mut func.blocks[block].insts);
            let (mut writes_later, mut carried) = (false, 0);
            insts.reverse();
            insts.retain(|&value| {
                let op = func.op(value);
                let target = match self.needed_in[value.index()].expand().filter(|&needed| needed != block) {
                    Some(needed) if is_pure(&func.values[value]) => match lowest_arm(func, graph, block, needed) {
                        arm if arm == block && self.defers(func, graph, value, block, needed) => needed,
                        arm if arm == block && could_wait(func, graph, uses, value, block, needed) => {
                            carried += registers(func.ty(value));
                            if carried > MAX_CARRIED { needed } else { block }
                        }
                        arm => arm,
                    },
                    Some(needed) if matches!(op, Op::Load(memory) if memory.is_plain()) && !writes_later => {
                        let arm = lowest_arm(func, graph, block, needed);
                        // It must pass no write. Beyond the next block, only LDS is so near that it may start late.
                        let is_near = func.ty(func.args(value)[0]).addr_space() == Some(AddrSpace::Local);
                        let is_clear = graph.dominators.parent(arm) == Some(block)
                            || is_near && graph.cfg.position(arm) <= next_write;
                        if is_clear { arm } else { block }
                    }
                    _ => block,
                };
                writes_later |= op.effect() >= Effect::Ordered;
                func.args(value).iter().for_each(|&arg| self.need(graph, arg, target));
                if target != block {
                    self.moves.push((target, value));
                }
                target == block
            });
            insts.reverse();
            func.blocks[block].insts = insts;
            let here = graph.cfg.position(block);
            if writes_later || graph.cfg.preds(block).iter().any(|pred| graph.cfg.position(pred.block) >= here) {
                next_write = here;
            }
        }
        self.moves.sort_by_key(|&(block, _)| block);
        for group in self.moves.chunk_by(|a, b| a.0 == b.0) {
            func.blocks[group[0].0].insts.splice(..0, group.iter().rev().map(|&(_, value)| value));
        }
    }

    fn find_pending(&mut self, func: &Function, graph: &Graph) {
        self.is_pending.clear();
        self.is_pending.resize(func.values.len(), false);
        self.deferred.clear();
        self.deferred.resize(func.blocks.len(), 0);
        let edges = graph.cfg.order().iter().flat_map(|&block| &func.blocks[block].terminator.edges);
        for edge in edges.filter(|edge| graph.loops.headed_by(edge.to).is_none()) {
            for (&arg, param) in edge.args.iter().zip(&func.blocks[edge.to].params) {
                let source = if func.op(arg) == Op::Extract { func.args(arg)[0] } else { arg };
                self.is_pending[param.index()] |= matches!(func.op(source), Op::Load(_));
            }
        }
    }

    fn defers(&mut self, func: &Function, graph: &Graph, value: Value, home: Block, needed: Block) -> bool {
        let defers = func.args(value).iter().any(|arg| self.is_pending[arg.index()])
            && graph.loops.innermost(needed) == graph.loops.innermost(home)
            && graph.dominators.dominates(home, needed)
            && self.deferred[needed.index()] < MAX_DEFERRED;
        self.deferred[needed.index()] += u8::from(defers);
        defers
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
}

/// Whether computing `value` in `needed` would take no more work, and no more registers on the way there.
fn could_wait(func: &Function, graph: &Graph, uses: &[u32], value: Value, home: Block, needed: Block) -> bool {
    let is_held =
        |arg: &&Value| !func.op(**arg).is_constant() && uses.get(arg.index()).is_none_or(|&count| count < MANY_USES);
    let held: u32 = func.args(value).iter().filter(is_held).map(|&arg| registers(func.ty(arg))).sum();
    held <= registers(func.ty(value))
        && graph.loops.innermost(needed) == graph.loops.innermost(home)
        && graph.dominators.dominates(home, needed)
}

/// The lowest block between `home` and `needed` that only one arm of a branch leads to, or else `home`.
fn lowest_arm(func: &Function, graph: &Graph, home: Block, needed: Block) -> Block {
    let is_level = |block: Block| graph.loops.innermost(block) == graph.loops.innermost(home);
    let is_arm = |&block: &Block| {
        let &[only] = graph.cfg.preds(block) else { return false };
        func.blocks[only.block].terminator.edges.len() > 1 && is_level(block) && is_level(only.block)
    };
    let is_below = |&block: &Block| block != home && graph.dominators.dominates(home, block);
    climb(graph, needed).take_while(is_below).find(is_arm).unwrap_or(home)
}

fn climb(graph: &Graph, block: Block) -> impl Iterator<Item = Block> {
    std::iter::successors(Some(block), |&block| graph.dominators.parent(block)).take(MAX_CLIMB)
}
