//! Copies each value that outlives a divergent loop to where every lane keeps its own.
//!
//! An SGPR holds the last iteration's value, but a lane that left earlier needs the one of its own last iteration.
//! The copy is a `Freeze` right after the definition. Selection never looks through one, so it cannot reach a stale
//! SGPR by folding either.

use cranelift_entity::EntityRef;
use wavelift_ir::{Function, Op, Value};

use super::{Layout, Position, Routes, Uniformity};

pub(super) fn copy_per_lane(func: &mut Function, layout: &Layout, routes: &Routes, uniformity: &mut Uniformity) {
    if !routes.of.iter().any(|route| route.is_divergent_loop) {
        return;
    }
    let mut copies: Vec<Option<Value>> = vec![None; func.values.len()];
    let mut redirect = |func: &mut Function, value: Value, at: Position| {
        if !routes.leaves_divergent_loop(layout, uniformity.defined_at(value), at) {
            return value;
        }
        *copies[value.index()].get_or_insert_with(|| {
            let copy = func.create(Op::Freeze, func.ty(value), &[value]);
            func.values[copy].loc = func.values[value].loc;
            copy
        })
    };
    for (at, node) in layout.nodes.iter().enumerate() {
        let mut data = std::mem::take(&mut func.blocks[node.block]);
        for &user in &data.insts {
            for index in 0..func.args(user).len() {
                let arg = func.args(user)[index];
                func.args_mut(user)[index] = redirect(func, arg, at);
            }
        }
        data.terminator.uses_mut().for_each(|value| *value = redirect(func, *value, at));
        func.blocks[node.block] = data;
    }
    for node in layout.nodes.iter().filter(|node| node.header.is_some()) {
        let data = &mut func.blocks[node.block];
        let of_params = data.params.iter().filter_map(|param| copies[param.index()]);
        let with_copies = data.insts.iter().flat_map(|&value| [Some(value), copies[value.index()]]).flatten();
        data.insts = of_params.chain(with_copies).collect();
    }
    uniformity.add_escapes(func);
}
