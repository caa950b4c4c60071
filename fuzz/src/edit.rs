//! The small changes that the reducer tries.
//!
//! An edit may make the kernel invalid or undefined, and the interpreter then rejects it. What the interpreter cannot
//! see is a new race, so while there are several work-items, pointers and the case's guards are never replaced.

use std::collections::HashSet;

use wavelift::internal::Stress;
use wavelift_ir::{
    Axis, Block, Denormal, Effect, Exit, Flags, FpMode, FuncId, Function, Intrinsic, Op, Rounding, Terminator, Type,
    TypeMode, Value,
};

use crate::Case;
use crate::tidy::{self, placed};

#[derive(Clone, Copy)]
pub enum Edit {
    Workgroup(u32),
    /// Runs one work-item, which takes this for its id.
    Alone(u32),
    Grid([u32; 3]),
    Stress(fn(&mut Stress)),
    /// Changes the mode of a group of types, in a function and all its instructions.
    Mode(FuncId, Type, fn(&mut TypeMode)),
    /// Gives an instruction its function's rounding, and takes its flags and its range.
    Plain(FuncId, Value),
    /// Always takes the edge with this number.
    Jump(FuncId, Block, usize),
    Replace(FuncId, Value, Substitute),
}

#[derive(Clone, Copy)]
pub enum Substitute {
    Nothing,
    Value(Value),
    Constant(u128),
}

const STRESS_EDITS: [fn(&mut Stress); 6] = [
    |stress| *stress = Stress::default(),
    |stress| stress.skip = Default::default(),
    |stress| stress.keep_order = false,
    |stress| stress.shuffle = None,
    |stress| stress.registers.sgprs = None,
    |stress| stress.registers.vgprs = None,
];

/// Each leaves fewer results open than before.
const MODE_EDITS: [fn(&mut TypeMode); 2] =
    [|mode| mode.rounding = Rounding::Nearest, |mode| (mode.input, mode.output) = (Denormal::Ieee, Denormal::Ieee)];

/// Its operands, or for a parameter, what the edges into its block pass.
fn sources(func: &Function, value: Value) -> Vec<Value> {
    if func.op(value) != Op::Param {
        return func.args(value).to_vec();
    }
    let edges = func.blocks.values().flat_map(|block| &block.terminator.edges);
    edges.filter_map(|edge| Some(edge.args[func.blocks[edge.to].params.iter().position(|&p| p == value)?])).collect()
}

/// Values of the same type that `value` is computed from: the nearest few, and others ever further back.
fn ancestors(func: &Function, value: Value, is_guard: impl Fn(Value) -> bool) -> Vec<Value> {
    let (mut found, mut seen, mut next) = (sources(func, value), HashSet::from([value]), 0);
    found.retain(|&source| seen.insert(source));
    while let Some(&source) = found.get(next) {
        found.extend(func.args(source).iter().filter(|&&arg| seen.insert(arg)));
        next += 1;
    }
    found.retain(|&source| func.ty(source) == func.ty(value) && !is_guard(source) && !func.op(source).is_constant());
    let far = [found.len() * 3 / 4, found.len() / 2, found.len() / 4].into_iter().filter(|&index| index > 3);
    far.chain(0..4).filter_map(|index| found.get(index).copied()).collect()
}

/// Ways to run fewer work-items, the fewest first.
pub fn of_launch(case: &Case) -> Vec<Edit> {
    let alone = (1..case.launch.block[0].min(8)).map(Edit::Alone);
    [Edit::Workgroup(1)].into_iter().chain(alone).chain([2, 6, 33].map(Edit::Workgroup)).collect()
}

/// The edits of the grid, the stress settings and the modes.
pub fn of_settings(case: &Case) -> Vec<Edit> {
    let mut edits: Vec<Edit> = STRESS_EDITS.map(Edit::Stress).into();
    edits.push(Edit::Grid([1; 3]));
    for id in case.module.functions.keys() {
        edits.extend([Type::F32, Type::F64].into_iter().flat_map(|ty| MODE_EDITS.map(|it| Edit::Mode(id, ty, it))));
    }
    edits
}

pub fn of_branch(case: &Case, id: FuncId, block: Block) -> Vec<Edit> {
    let terminator = case.module.functions[id].blocks.get(block).map(|data| &data.terminator);
    let choice = terminator.filter(|terminator| matches!(terminator.exit, Exit::Branch(_) | Exit::Switch(..)));
    (0..choice.map_or(0, |terminator| terminator.edges.len())).rev().map(|edge| Edit::Jump(id, block, edge)).collect()
}

/// Those that remove the most come first.
pub fn of_value(case: &Case, id: FuncId, value: Value) -> Vec<Edit> {
    let func = &case.module.functions[id];
    let is_alone = [case.launch.grid, case.launch.block] == [[1; 3]; 2];
    let is_guard = |value| !is_alone && case.guards.get(&func.name).is_some_and(|guards| guards.contains(&value));
    let (ty, op, args) = (func.ty(value), func.op(value), func.args(value));
    let is_constant = op == Op::BuildVector && args.iter().all(|&arg| func.op(arg).is_constant());
    if is_constant || !placed(func).any(|it| it == value) || func.blocks[Function::ENTRY].params.contains(&value) {
        return Vec::new();
    }
    let substitutes = match op {
        _ if is_guard(value) => Vec::new(),
        _ if ty == Type::VOID => vec![Substitute::Nothing],
        Op::Param | Op::Select if ty.addr_space().is_some() => {
            let choices = sources(func, value).into_iter().filter(|&it| it != value && func.ty(it) == ty);
            choices.filter(|&it| !is_guard(it)).take(4).map(Substitute::Value).collect()
        }
        Op::PtrAdd if is_alone => vec![Substitute::Value(args[0])],
        _ if ty.addr_space().is_some() => Vec::new(),
        _ => {
            let is_call = op.effect() == Effect::Writes && !matches!(op, Op::Load(_));
            let values = ancestors(func, value, is_guard).into_iter().take(if is_call { 1 } else { usize::MAX });
            // As a float, 1 would be a denormal, and could lead to another bug.
            (0..if ty.is_float() { 1 } else { 2 })
                .map(Substitute::Constant)
                .chain(values.map(Substitute::Value))
                .collect()
        }
    };
    substitutes.into_iter().map(|with| Edit::Replace(id, value, with)).chain([Edit::Plain(id, value)]).collect()
}

fn replace(func: &mut Function, value: Value, with: Substitute) {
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
}

impl Edit {
    /// Whether it changed anything.
    fn apply(self, case: &mut Case) -> bool {
        fn change<T: Copy + PartialEq>(place: &mut T, edit: impl FnOnce(&mut T)) -> bool {
            let before = *place;
            edit(place);
            *place != before
        }
        let functions = &mut case.module.functions;
        match self {
            Edit::Workgroup(size) => {
                let block = [size.min(case.launch.block[0]), 1, 1];
                for func in functions.values_mut() {
                    func.attributes.required_workgroup_size = func.attributes.required_workgroup_size.map(|_| block);
                }
                change(&mut case.launch.block, |old| *old = block)
            }
            Edit::Alone(id) => {
                for func in functions.values_mut() {
                    let is_id = |&value: &Value| func.op(value) == Op::Intrinsic(Intrinsic::WorkitemId(Axis::X));
                    let ids: Vec<Value> = placed(func).filter(is_id).collect();
                    ids.into_iter().for_each(|value| replace(func, value, Substitute::Constant(id.into())));
                }
                Edit::Workgroup(1).apply(case)
            }
            Edit::Grid(grid) => change(&mut case.launch.grid, |old| *old = grid),
            Edit::Stress(edit) => {
                let before = case.stress.to_string();
                edit(&mut case.stress);
                case.stress.to_string() != before
            }
            Edit::Mode(id, ty, edit) => {
                let func = &mut functions[id];
                let edit = |mode: &mut FpMode| change(mode.of_mut(ty), edit);
                let modes = func.values.values_mut().map(|inst| &mut inst.mode).chain([&mut func.mode]);
                modes.map(edit).filter(|&changed| changed).count() > 0
            }
            Edit::Plain(id, value) => {
                let (around, inst) = (functions[id].mode, &mut functions[id].values[value]);
                let round_alike = |mode: &mut FpMode| {
                    (mode.f32.rounding, mode.f16_f64.rounding) = (around.f32.rounding, around.f16_f64.rounding);
                };
                change(&mut inst.flags, |flags| *flags = Flags::empty())
                    | change(&mut inst.leading_zeros, |count| *count = 0)
                    | (inst.op.has_mode() && change(&mut inst.mode, round_alike))
            }
            Edit::Jump(id, block, edge) => {
                let terminator = &mut functions[id].blocks[block].terminator;
                *terminator = Terminator::jump(terminator.edges[edge].clone(), terminator.loc);
                true
            }
            Edit::Replace(id, value, with) => {
                replace(&mut functions[id], value, with);
                true
            }
        }
    }
}

/// The case after edits of different things, unless they change nothing.
pub fn applied(case: &Case, edits: &[Edit]) -> Option<Case> {
    let mut case = case.clone();
    let changes = edits.iter().filter(|edit| edit.apply(&mut case)).count();
    (changes > 0).then(|| {
        for func in case.module.functions.values_mut().filter(|func| !func.is_declaration()) {
            func.resolve_aliases();
            tidy::drop_dead_code(func);
        }
        tidy::empty_unused_functions(&mut case.module, &case.launch.kernel);
        case
    })
}
