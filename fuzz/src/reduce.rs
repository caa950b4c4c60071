//! Shrinks a failing case by trying one small edit after another.
//!
//! An edit may make the kernel invalid or undefined: the caller's test rejects those. What no test could see is a new
//! race or a result that the IR leaves open, so pointers and the case's guards are never replaced or bypassed.

use wavelift::internal::Stress;
use wavelift_ir::{Block, Effect, Exit, FuncId, Function, Op, Terminator, Type, Value};

use crate::{Case, tidy};

/// The smallest case found of which `still_fails` holds.
pub fn reduce(case: Case, still_fails: &mut dyn FnMut(&Case) -> bool) -> Case {
    let mut reducer = Reducer { case, still_fails };
    loop {
        let before = reducer.case.instructions();
        reducer.shrink_settings();
        for id in reducer.case.module.functions.keys().rev() {
            reducer.fold_branches(id);
            reducer.replace_values(id);
            reducer.attempt(|case| tidy::merge_blocks(&mut case.module.functions[id]));
        }
        reducer.attempt(|case| tidy::drop_unused_functions(&mut case.module));
        if reducer.case.instructions() >= before {
            return reducer.case;
        }
    }
}

struct Reducer<'a> {
    case: Case,
    still_fails: &'a mut dyn FnMut(&Case) -> bool,
}

#[derive(Clone, Copy)]
enum Substitute {
    Nothing,
    Value(Value),
    Constant(u128),
}

fn is_placed(func: &Function, value: Value) -> bool {
    func.blocks.values().any(|block| block.params.contains(&value) || block.insts.contains(&value))
}

/// What the edges into a parameter's block pass for it.
fn incoming(func: &Function, param: Value) -> Vec<Value> {
    let edges = func.blocks.values().flat_map(|block| &block.terminator.edges);
    edges.filter_map(|edge| Some(edge.args[func.blocks[edge.to].params.iter().position(|&p| p == param)?])).collect()
}

fn substitute(func: &mut Function, value: Value, with: Substitute) {
    let ty = func.ty(value);
    let new = match with {
        Substitute::Nothing => return func.blocks.values_mut().for_each(|block| block.insts.retain(|&v| v != value)),
        Substitute::Value(new) => new,
        Substitute::Constant(bits) if ty.is_vector() => {
            let elements = vec![func.constant(ty.element(), bits); ty.lanes.into()];
            let vector = func.create(Op::BuildVector, ty, &elements);
            func.blocks[Function::ENTRY].insts.insert(0, vector);
            vector
        }
        Substitute::Constant(bits) => func.constant(ty, bits),
    };
    func.replace(value, new);
    func.resolve_aliases();
}

impl Reducer<'_> {
    /// Keeps the edit if the case still fails.
    fn attempt(&mut self, edit: impl FnOnce(&mut Case)) -> bool {
        let mut candidate = self.case.clone();
        edit(&mut candidate);
        candidate.module.functions.values_mut().for_each(tidy::drop_dead_code);
        let fails = (self.still_fails)(&candidate);
        if fails {
            self.case = candidate;
        }
        fails
    }

    fn shrink_settings(&mut self) {
        for size in [1, 2, 6, 33] {
            if size < self.case.launch.block[0] {
                self.attempt(|case| case.launch.block[0] = size);
            }
        }
        let simpler: [fn(&mut Stress); 4] = [
            |stress| stress.skip = Default::default(),
            |stress| stress.keep_order = false,
            |stress| stress.registers.sgprs = None,
            |stress| stress.registers.vgprs = None,
        ];
        for simplify in simpler {
            let mut stress = self.case.stress;
            simplify(&mut stress);
            if stress.to_string() != self.case.stress.to_string() {
                self.attempt(|case| case.stress = stress);
            }
        }
    }

    fn fold_branches(&mut self, id: FuncId) {
        for number in 0.. {
            let block = Block::from_u32(number);
            let Some(data) = self.case.module.functions[id].blocks.get(block) else { return };
            let Terminator { exit, edges, loc } = data.terminator.clone();
            if matches!(exit, Exit::Branch(_) | Exit::Switch(..)) {
                edges.into_iter().rev().any(|edge| {
                    self.attempt(|case| {
                        case.module.functions[id].blocks[block].terminator = Terminator::jump(edge, loc)
                    })
                });
            }
        }
    }

    /// Goes backwards, since cutting a late value off its operands makes the most code dead.
    fn replace_values(&mut self, id: FuncId) {
        for value in self.case.module.functions[id].values.keys().rev() {
            self.substitutes(id, value)
                .into_iter()
                .any(|with| self.attempt(|case| substitute(&mut case.module.functions[id], value, with)));
        }
    }

    fn substitutes(&self, id: FuncId, value: Value) -> Vec<Substitute> {
        let func = &self.case.module.functions[id];
        let is_guard = |value| self.case.guards.get(&func.name).is_some_and(|guards| guards.contains(&value));
        let (ty, op, args) = (func.ty(value), func.op(value), func.args(value));
        let is_constant = op == Op::BuildVector && args.iter().all(|&arg| func.op(arg).is_constant());
        let is_fixed = is_guard(value) || func.blocks[Function::ENTRY].params.contains(&value);
        if is_fixed || is_constant || !is_placed(func, value) {
            return Vec::new();
        }
        if ty == Type::VOID {
            return vec![Substitute::Nothing];
        }
        let mut sources = if op == Op::Param { incoming(func, value) } else { args.to_vec() };
        if ty.addr_space().is_some() && !matches!(op, Op::Param | Op::Select) {
            return Vec::new();
        }
        sources.extend(args.iter().flat_map(|&arg| func.args(arg)));
        sources.retain(|&source| source != value && func.ty(source) == ty && !is_guard(source));
        sources.retain(|&source| ty.addr_space().is_none() || op == Op::Param || args.contains(&source));
        sources.dedup();
        let constants = if ty.addr_space().is_some() { 0..0 } else { 0..2 };
        let is_call = op.effect() == Effect::Writes && !matches!(op, Op::Load(_));
        let values = sources.into_iter().take(if is_call { 1 } else { 4 }).map(Substitute::Value);
        constants.map(Substitute::Constant).chain(values).collect()
    }
}
