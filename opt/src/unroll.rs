//! Unrolls innermost loops that run a known number of times and leave only at the bottom.
//!
//! The copies go before the original body, which stays last, so that its users beyond the loop need no change.
//! A loop that stays is unrolled by a divisor of its count, and so needs no remainder.

use cranelift_entity::EntityRef;
use smallvec::SmallVec;
use wavelift_ir::analysis::{Loop, Pred, is_global_load, loading_arm};
use wavelift_ir::{
    AddrSpace, BinaryOp, Block, CastOp, Edge, Exit, Flags, FloatOp, Function, IntCond, Op, Terminator, Value, eval,
};

use crate::copy::Copies;
use crate::cost::cost;
use crate::graph::Graph;

/// What a loop may cost once it is fully unrolled.
const FULL_BUDGET: u64 = 640;
/// Likewise, if that lets a stack object live in registers.
const STACK_BUDGET: u64 = 3000;
/// What the body of a loop that stays may cost.
const PARTIAL_BUDGET: u64 = 160;
const MAX_FACTOR: u64 = 16;
/// A loop that loads from global memory waits once for each trip, so it may cost this much, or twice that
/// once it is fully unrolled.
const LOADING_BUDGET: u64 = 400;
const LOADING_FACTOR: u64 = 10;
/// A counter that does not step evenly is followed this far.
const MAX_SIMULATED: u64 = 64;
/// No function grows past this many values.
const MAX_VALUES: u64 = 1 << 20;

/// How much a run changed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Unrolled {
    Nothing,
    Partly,
    Fully,
}

#[derive(Default)]
pub(crate) struct Unroll {
    copies: Copies,
    /// The blocks of the loops, by loop and then in reverse postorder.
    blocks: Vec<(Loop, Block)>,
    has_inner: Vec<bool>,
    block_copies: Vec<Block>,
    /// The headers of the loops that were unrolled in part.
    finished: Vec<Block>,
}

/// A loop's way round.
#[derive(Clone, Copy)]
struct Shape {
    header: Block,
    entry: Pred,
    latch: Pred,
}

impl Unroll {
    pub fn begin_function(&mut self) {
        self.finished.clear();
    }

    pub fn run(&mut self, func: &mut Function, graph: &mut Graph) -> Unrolled {
        graph.update(func);
        let loops = &graph.loops;
        self.has_inner.clear();
        self.has_inner.resize(loops.loops.len(), false);
        loops.loops.values().filter_map(|data| data.parent).for_each(|outer| self.has_inner[outer.index()] = true);
        let mut blocks = std::mem::take(&mut self.blocks);
        blocks.clear();
        blocks.extend(graph.cfg.order().iter().filter_map(|&block| Some((loops.innermost(block)?, block))));
        blocks.retain(|(id, _)| !self.has_inner[id.index()]);
        blocks.sort_by_key(|&(id, _)| id);
        self.block_copies.resize(func.blocks.len(), Function::ENTRY);
        self.finished.sort_unstable();

        // All are planned before any is changed, while the analyses hold.
        let plan = |body| {
            let shape = shape(func, graph, body).filter(|shape| self.finished.binary_search(&shape.header).is_err())?;
            Some((body, shape, trip_count(func, shape)?))
        };
        let plans: SmallVec<[_; 4]> = blocks.chunk_by(|a, b| a.0 == b.0).filter_map(plan).collect();
        let mut result = Unrolled::Nothing;
        for (body, shape, trips) in plans {
            let Some(factor) = choose_factor(func, body, trips) else { continue };
            self.unroll(func, body, shape, factor, factor == trips);
            result = result.max(if factor == trips { Unrolled::Fully } else { Unrolled::Partly });
            graph.invalidate();
        }
        self.blocks = blocks;
        result
    }

    fn unroll(&mut self, func: &mut Function, body: &[(Loop, Block)], shape: Shape, factor: u64, is_full: bool) {
        let Shape { header, latch, .. } = shape;
        // The header's block stays the way in, with new parameters, and its contents move to a block of their own.
        let last = func.add_block();
        func.blocks[last] = std::mem::take(&mut func.blocks[header]);
        let moved = |block: Block| if block == header { last } else { block };
        let params = func.blocks[last].params.clone();
        let mut carried: SmallVec<[Value; 4]> = params.iter().map(|&p| func.add_param(header, func.ty(p))).collect();
        let way_round = func.blocks[moved(latch.block)].terminator.edges[latch.edge].args.clone();
        let (mut tail, loc) = (header, func.blocks[moved(latch.block)].terminator.loc);
        self.copies.clear();
        for _ in 1..factor {
            params.iter().zip(&carried).for_each(|(&param, &value)| self.copies.set(param, value));
            self.block_copies[header.index()] = tail;
            for &(_, block) in &body[1..] {
                let copy = func.add_block();
                self.block_copies[block.index()] = copy;
                for index in 0..func.blocks[block].params.len() {
                    let param = func.blocks[block].params[index];
                    self.copies.set(param, func.add_param(copy, func.ty(param)));
                }
            }
            for &(_, block) in body {
                let (copy, original) =
                    (self.block_copies[block.index()], std::mem::take(&mut func.blocks[moved(block)]));
                self.copies.append(func, &original.insts, copy);
                if block != latch.block {
                    let mut terminator = self.copies.terminator(func, &original.terminator);
                    terminator.edges.iter_mut().for_each(|edge| edge.to = self.block_copies[edge.to.index()]);
                    func.blocks[copy].terminator = terminator;
                }
                func.blocks[moved(block)] = original;
            }
            tail = self.block_copies[latch.block.index()];
            carried = way_round.iter().map(|&value| self.copies.get(func, value)).collect();
        }
        func.blocks[tail].terminator = Terminator::jump(Edge { to: last, args: carried }, loc);
        if !is_full {
            for (index, (&param, &next)) in params.iter().zip(&way_round).enumerate() {
                step_at_once(func, next, param, func.blocks[header].params[index], factor);
            }
        }
        let bottom = &mut func.blocks[moved(latch.block)].terminator;
        if is_full {
            *bottom = Terminator::jump(bottom.edges.swap_remove(1 - latch.edge), loc);
        } else {
            self.finished.push(header);
        }
    }
}

/// Makes a counter's last step one from where the `first` copy began, so that it still looks like a counter.
fn step_at_once(func: &mut Function, next: Value, param: Value, first: Value, factor: u64) {
    let (Op::Binary(BinaryOp::Add), &[stepped, step]) = (func.op(next), func.args(next)) else { return };
    let Some(step) = func.as_constant(step).filter(|_| stepped == param) else { return };
    let ty = func.ty(next);
    let total = ty.sign_extend(step) * i128::from(factor);
    if ty.sign_extend(total as u128) == total {
        let total = func.constant(ty, total as u128);
        func.set_args(next, &[first, total]);
    }
}

fn shape(func: &Function, graph: &Graph, body: &[(Loop, Block)]) -> Option<Shape> {
    let (id, header) = body[0];
    let &[entry, latch] = graph.cfg.preds(header) else { return None };
    let edges =
        body.iter().flat_map(|&(_, block)| func.blocks[block].terminator.edges.iter().map(move |e| (block, e.to)));
    let mut exits = edges.filter(|&(_, to)| !graph.loops.contains(id, to));
    let leaves_at_bottom = exits.next()?.0 == latch.block && exits.next().is_none();
    (leaves_at_bottom && !graph.loops.contains(id, entry.block)).then_some(Shape { header, entry, latch })
}

/// How many times the body runs.
fn trip_count(func: &Function, Shape { header, entry, latch }: Shape) -> Option<u64> {
    let bottom = &func.blocks[latch.block].terminator;
    let Exit::Branch(test) = bottom.exit else { return None };
    let (Op::ICmp(cond), &[tested, bound]) = (func.op(test), func.args(test)) else { return None };
    let cond = if latch.edge == 0 { cond } else { cond.inverse() };
    let (params, way_round) = (&func.blocks[header].params, &bottom.edges[latch.edge].args);
    let index = params.iter().chain(way_round).position(|&value| value == tested)? % params.len();
    let (param, next, ty) = (params[index], way_round[index], func.ty(tested));
    let (Op::Binary(op), &[stepped, step]) = (func.op(next), func.args(next)) else { return None };
    let first = func.blocks[entry.block].terminator.edges[entry.edge].args[index];
    let [first, step, bound] = [func.as_constant(first)?, func.as_constant(step)?, func.as_constant(bound)?];
    if stepped != param {
        return None;
    }
    let goes_on = |value: u128| Some(eval::fold(&func.values[test], &[ty; 2], &[value, bound])? != latch.edge as u128);
    let mut stepper = func.values[next];
    stepper.flags = Flags::empty();
    let advance = |value: u128| eval::fold(&stepper, &[ty; 2], &[value, step]);
    let first = if tested == next { advance(first)? } else { first };
    if op != BinaryOp::Add {
        let values = std::iter::successors(Some(first), |&value| advance(value)).take(MAX_SIMULATED as usize);
        return values.map_while(goes_on).position(|again| !again).map(|index| index as u64 + 1);
    }
    if !goes_on(first)? {
        return Some(1);
    }
    let read = |bits: u128| if cond.is_signed() { ty.sign_extend(bits) } else { bits as i128 };
    let (first, step, bound) = (read(first), ty.sign_extend(step), read(bound));
    let distance = if cond == IntCond::Ne { ty.sign_extend((bound - first) as u128) } else { bound - first };
    let whole = distance.checked_div(step).filter(|_| distance * step.signum() >= 0)?;
    // The count is one of these two. The counter must get there without wrapping, unless only equality matters.
    let stops = |&steps: &i128| {
        let (exact, bits) = (first + steps * step, (first + steps * step) as u128 & ty.element_mask());
        (cond == IntCond::Ne || read(bits) == exact) && goes_on(bits) == Some(false)
    };
    let steps = [whole, whole + 1].into_iter().find(stops).filter(|&steps| cond != IntCond::Ne || steps == whole)?;
    u64::try_from(steps + 1).ok()
}

fn choose_factor(func: &Function, body: &[(Loop, Block)], trips: u64) -> Option<u64> {
    let insts = || body.iter().flat_map(|&(_, block)| &func.blocks[block].insts).copied();
    // Arithmetic with a constant mostly ends up in an access's offset.
    let is_indexing = |value: Value| match (func.op(value), func.args(value)) {
        (Op::Binary(BinaryOp::Add | BinaryOp::Mul | BinaryOp::Shl), &[_, b]) => func.op(b).is_constant(),
        (op, _) => matches!(op, Op::PtrAdd | Op::Cast(CastOp::SExt | CastOp::ZExt)),
    };
    let quarters: u64 = insts()
        .map(|value| match func.op(value) {
            _ if is_indexing(value) => 1,
            // It mostly joins an addition.
            Op::Float(FloatOp::Mul) => 1,
            _ => 4 * u64::from(cost(func, value)),
        })
        .sum();
    let size = quarters.div_ceil(4).max(1) + 3 * (body.len() as u64 - 1);
    let indexes_stack = insts().any(|value| {
        func.op(value) == Op::PtrAdd
            && func.ty(value).addr_space() == Some(AddrSpace::Private)
            && !func.op(func.args(value)[1]).is_constant()
    });
    let loads = insts().any(|value| is_global_load(func, value));
    let full_budget = match (indexes_stack, loads) {
        (true, _) => STACK_BUDGET,
        (_, true) => 2 * LOADING_BUDGET,
        _ => FULL_BUDGET,
    };
    let room = MAX_VALUES.saturating_sub(func.values.len() as u64) / insts().count().max(1) as u64;
    if trips == 1 || trips <= room.min(full_budget / size) {
        return Some(trips);
    }
    // Copies gain by sharing a block, which a branch prevents unless it only guards a load.
    let guards = body.iter().filter(|&&(_, block)| loading_arm(func, block).is_some()).count();
    let most = (PARTIAL_BUDGET / size).min(MAX_FACTOR);
    let most = if loads { most.max((LOADING_BUDGET / size).min(LOADING_FACTOR)) } else { most };
    (2..=most.min(room)).rev().find(|&factor| trips.is_multiple_of(factor) && body.len() == 1 + 2 * guards)
}
