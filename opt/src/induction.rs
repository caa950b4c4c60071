//! Strength reduction: an address that moves by a fixed step becomes a parameter of its loop.
//!
//! A value is *linear* if it is built from the loop's counters and invariants by sums and by products with invariants.
//! An extension keeps it so only if nothing under it may wrap. Its start and its step are then worked out before the
//! loop, in the wide type, where they are exact for every iteration in which the original is not poison.

use cranelift_entity::EntityRef;
use wavelift_ir::analysis::Loop;
use wavelift_ir::{BinaryOp, Block, Builder, CastOp, Exit, Flags, Function, Op, Type, Value};

use crate::cost::registers;
use crate::graph::Graph;

/// The most instructions in one linear value.
const MAX_SIZE: u8 = 16;
/// The most parameters that one loop gains.
const MAX_PARAMS: u32 = 12;
/// Costs are in these parts of an instruction, so that the users of a value can share its cost.
const WHOLE: u32 = 12;

#[derive(Clone, Copy, Default)]
struct Note {
    block: Block,
    linear: Option<Linear>,
}

#[derive(Clone, Copy)]
struct Linear {
    size: u8,
    /// What each iteration would save without it.
    cost: u32,
    /// The promises not to wrap that all of its parts make.
    exact: Flags,
    /// For a counter, its position among the header's parameters.
    counter: Option<usize>,
}

/// A loop with one way in, from a block that leads nowhere else, and one way round.
#[derive(Clone, Copy)]
struct Shape {
    id: Loop,
    header: Block,
    before: Block,
    latch: Block,
    way_round: usize,
}

#[derive(Default)]
pub(crate) struct Induction {
    notes: Vec<Note>,
    added: Vec<u32>,
    chosen: Vec<(Shape, Value)>,
}

impl Induction {
    /// Leaves aliases behind. True if anything changed.
    pub fn run(&mut self, func: &mut Function, graph: &mut Graph, uses: &[u32]) -> bool {
        graph.update(func);
        self.notes.clear();
        self.notes.resize(func.values.len(), Note::default());
        self.added.clear();
        self.added.resize(graph.loops.loops.len(), 0);
        for &block in graph.cfg.order() {
            let data = &func.blocks[block];
            data.params.iter().chain(&data.insts).for_each(|value| self.notes[value.index()].block = block);
        }
        for &block in graph.cfg.order() {
            let Some(shape) = shape_around(func, graph, block) else { continue };
            if block == shape.header {
                self.find_counters(func, graph, shape);
            }
            for &value in &func.blocks[block].insts {
                self.notes[value.index()].linear = self.derive(func, graph, shape, uses, value);
            }
        }
        // From the users back, so that the longest chain is taken.
        for &block in graph.cfg.order().iter().rev() {
            let Some(shape) = shape_around(func, graph, block) else { continue };
            if graph.dominators.dominates(block, shape.latch) {
                func.blocks[block].insts.iter().rev().for_each(|&value| self.consider(func, graph, shape, value));
            }
        }
        let mut chosen = std::mem::take(&mut self.chosen);
        let changed = !chosen.is_empty();
        let params: Vec<_> = chosen.iter().map(|&(shape, value)| self.add_param(func, graph, shape, value)).collect();
        chosen.drain(..).zip(params).for_each(|((_, value), param)| func.replace(value, param));
        self.chosen = chosen;
        changed
    }

    fn is_outside(&self, graph: &Graph, shape: Shape, value: Value) -> bool {
        !graph.loops.contains(shape.id, self.notes[value.index()].block)
    }

    fn linear(&self, graph: &Graph, shape: Shape, value: Value) -> Option<Linear> {
        let note = self.notes[value.index()];
        note.linear.filter(|_| graph.loops.innermost(note.block) == Some(shape.id))
    }

    fn find_counters(&mut self, func: &Function, graph: &Graph, shape: Shape) {
        let way_round = &func.blocks[shape.latch].terminator.edges[shape.way_round].args;
        for (index, (&param, &next)) in func.blocks[shape.header].params.iter().zip(way_round).enumerate() {
            if let (Op::Binary(BinaryOp::Add) | Op::PtrAdd, &[a, b]) = (func.op(next), func.args(next))
                && (a == param && self.is_outside(graph, shape, b)
                    || b == param && func.op(next) != Op::PtrAdd && self.is_outside(graph, shape, a))
            {
                let exact = func.values[next].flags;
                self.notes[param.index()].linear = Some(Linear { size: 1, cost: 0, exact, counter: Some(index) });
            }
        }
    }

    fn derive(&self, func: &Function, graph: &Graph, shape: Shape, uses: &[u32], value: Value) -> Option<Linear> {
        use BinaryOp::*;
        let (inst, args) = (&func.values[value], func.args(value));
        let no_wrap = Flags::NSW | Flags::NUW;
        let (own_cost, exact) = match inst.op {
            Op::Binary(Add | Sub) => (registers(inst.ty), inst.flags),
            Op::Binary(Or) if inst.flags.contains(Flags::DISJOINT) => (1, no_wrap),
            Op::Binary(Shl) if func.as_constant(args[1]).is_some_and(|amount| amount < 31) => (1, inst.flags),
            Op::Binary(Mul) if args.iter().any(|&arg| self.is_outside(graph, shape, arg)) => {
                (registers(inst.ty).pow(2), inst.flags)
            }
            Op::PtrAdd => (registers(inst.ty), Flags::empty()),
            Op::Cast(op @ (CastOp::ZExt | CastOp::SExt)) if func.ty(args[0]) == Type::I32 => {
                let needed = if op == CastOp::ZExt { Flags::NUW } else { Flags::NSW };
                self.linear(graph, shape, args[0]).is_none_or(|inner| inner.exact.contains(needed)).then_some(())?;
                (1, Flags::empty())
            }
            _ => return None,
        };
        let mut result = Linear { size: 1, cost: own_cost * WHOLE, exact, counter: None };
        for &arg in args.iter().filter(|&&arg| !self.is_outside(graph, shape, arg)) {
            let part = self.linear(graph, shape, arg)?;
            result.size += part.size;
            result.cost += part.cost / uses[arg.index()].max(1);
            result.exact &= part.exact;
        }
        (result.size <= MAX_SIZE).then_some(result)
    }

    fn consider(&mut self, func: &Function, graph: &Graph, shape: Shape, pointer: Value) {
        let (Op::PtrAdd, &[base, offset]) = (func.op(pointer), func.args(pointer)) else { return };
        // An access adds a constant, and a 32-bit offset to a scalar base or to a fixed object, for nothing.
        let value = match (func.op(offset), func.op(base)) {
            (Op::Const(_), _) => return,
            (Op::Cast(CastOp::ZExt), _) => func.args(offset)[0],
            (_, Op::Address(_) | Op::Alloca { .. }) if func.ty(offset) == Type::I32 => offset,
            _ => pointer,
        };
        let Some(linear) = self.linear(graph, shape, value) else { return };
        if linear.cost > registers(func.ty(value)) * WHOLE && self.added[shape.id.index()] < MAX_PARAMS {
            self.added[shape.id.index()] += 1;
            self.chosen.push((shape, value));
            self.discount(func, graph, shape, value);
        }
    }

    /// Keeps a chosen value, and the pointers that it is built on, from being chosen again.
    fn discount(&mut self, func: &Function, graph: &Graph, shape: Shape, mut value: Value) {
        while let Some(linear) = self.linear(graph, shape, value) {
            self.notes[value.index()].linear = Some(Linear { cost: 0, ..linear });
            let (Op::PtrAdd, &[base, _]) = (func.op(value), func.args(value)) else { break };
            value = base;
        }
    }

    fn add_param(&self, func: &mut Function, graph: &Graph, shape: Shape, value: Value) -> Value {
        let (ty, loc) = (func.ty(value), func.values[value].loc);
        let mut b = Builder { loc, ..Builder::new(func, shape.before) };
        let (start, step) = self.start_and_step(&mut b, graph, shape, value, None);
        let Some(step) = step else { return start };
        let param = b.func.add_param(shape.header, ty);
        b.block = shape.latch;
        let next = if ty.is_int() { b.binary(BinaryOp::Add, param, step) } else { b.ptr_add(param, step) };
        func.blocks[shape.before].terminator.edges[0].args.push(start);
        func.blocks[shape.latch].terminator.edges[shape.way_round].args.push(next);
        param
    }

    /// Of `value`, extended to 64 bits if `extend` says how. Recurses at most [`MAX_SIZE`] deep.
    fn start_and_step(
        &self,
        b: &mut Builder,
        graph: &Graph,
        shape: Shape,
        value: Value,
        extend: Option<CastOp>,
    ) -> (Value, Option<Value>) {
        let widen = |b: &mut Builder, value| extend.map_or(value, |op| b.cast(op, Type::I64, value));
        let Some(linear) = self.linear(graph, shape, value) else { return (widen(b, value), None) };
        if let Some(index) = linear.counter {
            let start = b.func.blocks[shape.before].terminator.edges[0].args[index];
            let next = b.func.args(b.func.blocks[shape.latch].terminator.edges[shape.way_round].args[index]);
            let step = next[usize::from(next[0] == value)];
            return (widen(b, start), Some(widen(b, step)));
        }
        let (op, args) = (b.func.op(value), b.func.args(value));
        let (first, second) = (args[0], args[args.len() - 1]);
        let op = match op {
            Op::Cast(op) => return self.start_and_step(b, graph, shape, first, Some(op)),
            Op::Binary(BinaryOp::Or) | Op::PtrAdd => BinaryOp::Add,
            Op::Binary(op) => op,
            _ => unreachable!("only these are linear"),
        };
        let [(x, x_step), (y, y_step)] = [first, second].map(|arg| self.start_and_step(b, graph, shape, arg, extend));
        let step = match (op, x_step, y_step) {
            (_, None, None) => None,
            (BinaryOp::Mul | BinaryOp::Shl, Some(step), _) => Some(b.binary(op, step, y)),
            (BinaryOp::Mul, None, Some(step)) => Some(b.binary(op, step, x)),
            (BinaryOp::Sub, None, Some(step)) => Some(b.binary_imm(BinaryOp::Mul, step, -1)),
            (_, Some(x_step), Some(y_step)) => Some(b.binary(op, x_step, y_step)),
            (_, only, None) | (_, None, only) => only,
        };
        (if b.func.ty(x).is_int() { b.binary(op, x, y) } else { b.ptr_add(x, y) }, step)
    }
}

fn shape_around(func: &Function, graph: &Graph, block: Block) -> Option<Shape> {
    let id = graph.loops.innermost(block)?;
    let header = graph.loops.loops[id].header;
    let &[entry, latch] = graph.cfg.preds(header) else { return None };
    let shape = Shape { id, header, before: entry.block, latch: latch.block, way_round: latch.edge };
    (func.blocks[entry.block].terminator.exit == Exit::Jump).then_some(shape)
}
