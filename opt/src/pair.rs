//! Joins like float operations two by two, where the target has packed arithmetic.
//!
//! A tree of pairs grows backwards from neighbours in a vector, or among a loop's parameters, and is kept if it saves
//! more instructions than it takes to gather its inputs. A pair stands where its later half did, so the earlier half
//! must have no user before that place, other than the pair that found it.

use cranelift_entity::EntityRef;
use cranelift_entity::packed_option::PackedOption;
use smallvec::SmallVec;
use wavelift_ir::{Block, Builder, CastOp, Function, Op, Type, Value};

use crate::Limits;
use crate::cost::is_pure;
use crate::graph::Graph;
use crate::legalize::has_packed_form;

/// The most pairs that are looked at for one tree.
const MAX_STEPS: usize = 1024;
/// For each instruction, how many steps all the trees together may take.
const STEPS_PER_INSTRUCTION: usize = 4;

#[derive(Clone, Copy, Default)]
struct Note {
    block: Block,
    /// Among the block's instructions or parameters.
    position: u32,
    /// The position of its first user among the instructions of its block.
    first_use: Option<u32>,
    partner: PackedOption<Value>,
    is_high: bool,
    packed: PackedOption<Value>,
}

#[derive(Default)]
pub(crate) struct Pair {
    notes: Vec<Note>,
    /// Pairs to look at, each with whether a pair of instructions uses it.
    work: Vec<(Value, Value, bool)>,
    /// The halves of the tree being grown.
    grown: Vec<Value>,
    steps_left: usize,
}

impl Pair {
    /// Leaves aliases behind. True if anything changed.
    pub fn run(&mut self, func: &mut Function, graph: &mut Graph, uses: &[u32], limits: &Limits) -> bool {
        graph.update(func);
        let insts = || graph.cfg.order().iter().flat_map(|&block| &func.blocks[block].insts);
        if !insts().any(|&value| can_pack(func, value, limits)) {
            return false;
        }
        self.steps_left = STEPS_PER_INSTRUCTION * insts().count() + MAX_STEPS;
        self.take_notes(func, graph);
        let mut found = false;
        for &value in insts().filter(|&&value| func.op(value) == Op::BuildVector) {
            for pair in func.args(value).chunks_exact(2) {
                found |= self.grow(func, graph, uses, limits, (pair[0], pair[1]));
            }
        }
        for data in graph.loops.loops.values() {
            for pair in func.blocks[data.header].params.windows(2) {
                found |= self.grow(func, graph, uses, limits, (pair[0], pair[1]));
            }
        }
        if found {
            graph.cfg.order().iter().for_each(|&block| self.rewrite(func, block));
        }
        found
    }

    fn take_notes(&mut self, func: &Function, graph: &Graph) {
        self.notes.clear();
        self.notes.resize(func.values.len(), Note::default());
        for &block in graph.cfg.order() {
            let data = &func.blocks[block];
            for (position, &value) in (0..).zip(&data.params).chain((0..).zip(&data.insts)) {
                self.notes[value.index()] = Note { block, position, ..Note::default() };
                for arg in func.args(value) {
                    let note = &mut self.notes[arg.index()];
                    note.first_use = note.first_use.or((note.block == block).then_some(position));
                }
            }
        }
    }

    fn grow(&mut self, func: &Function, graph: &Graph, uses: &[u32], limits: &Limits, seed: (Value, Value)) -> bool {
        let ty = func.ty(seed.0);
        if ty != func.ty(seed.1) || ty != Type::F16 && (ty != Type::F32 || !limits.packed_f32) {
            return false;
        }
        self.work.clear();
        self.work.push((seed.0, seed.1, false));
        self.grown.clear();
        let (mut gain, mut steps) = (0, 0);
        while let Some((low, high, is_operand)) = self.work.pop() {
            steps += 1;
            let (first, second) = (self.notes[low.index()], self.notes[high.index()]);
            if low == high || first.partner == high.into() && !first.is_high || are_together(func, low, high) {
                continue;
            }
            let is_free = first.partner.is_none() && second.partner.is_none();
            let may_grow = is_free && first.block == second.block && steps < self.steps_left.min(MAX_STEPS);
            // Each parameter has a register of its own, which only an f32 fills.
            let are_params = ty == Type::F32 && func.op(low) == Op::Param && func.op(high) == Op::Param;
            if may_grow && are_params && first.block != Function::ENTRY {
                for pred in graph.cfg.preds(first.block) {
                    let args = &func.blocks[pred.block].terminator.edges[pred.edge].args;
                    self.work.push((args[first.position as usize], args[second.position as usize], false));
                }
            } else if may_grow && can_pack(func, low, limits) && self.can_join(func, uses, low, high, is_operand) {
                gain += 1;
                self.work.extend(func.args(low).iter().zip(func.args(high)).map(|(&a, &b)| (a, b, true)));
            } else {
                // Two fresh results can be given neighbouring registers; anything else is moved into place.
                // An f16 that is widened is no such result: a single operation would have read it as it is.
                let is_fresh = |value: Value| match (func.op(value), func.args(value)) {
                    (Op::Cast(CastOp::FpExt), &[narrow]) if is_operand => func.ty(narrow) != Type::F16,
                    (op, _) => uses[value.index()] == 1 && matches!(op, Op::Float(_) | Op::Cast(_)),
                };
                gain -= match ty {
                    Type::F16 => 1,
                    _ => i32::from(!is_fresh(low)) + i32::from(!is_fresh(high)),
                };
                continue;
            }
            self.notes[low.index()] = Note { partner: high.into(), is_high: false, ..first };
            self.notes[high.index()] = Note { partner: low.into(), is_high: true, ..second };
            self.grown.extend([low, high]);
        }
        self.steps_left = self.steps_left.saturating_sub(steps);
        if gain <= 0 {
            self.grown.iter().for_each(|value| self.notes[value.index()].partner = None.into());
        }
        gain > 0
    }

    fn can_join(&self, func: &Function, uses: &[u32], low: Value, high: Value, is_operand: bool) -> bool {
        let (first, second) = (&func.values[low], &func.values[high]);
        let position = |value: Value| self.notes[value.index()].position;
        let (earlier, later) = if position(low) < position(high) { (low, high) } else { (high, low) };
        (first.op, first.mode) == (second.op, second.mode)
            && (is_operand && uses[low.index()] == 1 && uses[high.index()] == 1
                || self.notes[earlier.index()].first_use.is_none_or(|user| user > position(later)))
    }

    fn rewrite(&mut self, func: &mut Function, block: Block) {
        let mut b = Builder::new(func, block);
        for value in std::mem::take(&mut b.func.blocks[block].insts) {
            let note = self.notes[value.index()];
            let Some(partner) = note.partner.expand() else {
                b.keep(value);
                continue;
            };
            if self.notes[partner.index()].position > note.position {
                continue;
            }
            let (low, high) = if note.is_high { (partner, value) } else { (value, partner) };
            let mut model = b.func.values[value];
            (b.loc, model.ty) = (model.loc, model.ty.with_lanes(2));
            model.flags &= b.func.values[partner].flags;
            let count = b.func.args(value).len();
            let operand = |index: usize| {
                let halves = [low, high].map(|half| b.func.args(half)[index]);
                let note = self.notes[halves[0].index()];
                let is_paired = note.partner == halves[1].into() && !note.is_high;
                note.packed.expand().filter(|_| is_paired).unwrap_or_else(|| b.build_vector(&halves))
            };

            let args: SmallVec<[Value; 3]> = (0..count).map(operand).collect();
            let packed = b.func.create_like(model, &args);
            b.keep(packed);
            self.notes[low.index()].packed = packed.into();
            for (lane, half) in [(0, low), (1, high)] {
                let element = b.extract(packed, lane);
                b.func.replace(half, element);
            }
        }
    }
}

fn can_pack(func: &Function, value: Value, limits: &Limits) -> bool {
    let inst = &func.values[value];
    matches!(inst.op, Op::Float(op) if !inst.ty.is_vector() && has_packed_form(op, inst.ty, limits)) && is_pure(inst)
}

/// Whether they are constants, or lie in one pair of lanes already.
fn are_together(func: &Function, low: Value, high: Value) -> bool {
    let place = |value: Value| match (func.op(value), func.args(value)) {
        (Op::Extract, &[vector, lane]) => Some((vector, func.as_constant(lane)? / 2)),
        _ => None,
    };
    func.op(low).is_constant() && func.op(high).is_constant() || place(low).is_some() && place(low) == place(high)
}
