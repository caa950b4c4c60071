//! Clears away what the reducer's edits leave unused. It shares no code with the optimizer, which is under test.

use std::collections::{HashMap, HashSet};

use wavelift_ir::{Block, Effect, Exit, FuncId, Function, Module, Op, Symbol, Value};

/// The parameters and instructions that stand in a block.
pub fn placed(func: &Function) -> impl Iterator<Item = Value> {
    func.blocks.values().flat_map(|block| block.params.iter().chain(&block.insts)).copied()
}

pub fn drop_dead_code(func: &mut Function) {
    drop_unreachable_blocks(func);
    let live = live_values(func);
    let kept: HashMap<Block, Vec<bool>> = func
        .blocks
        .iter()
        .map(|(block, data)| (block, data.params.iter().map(|p| live.contains(p)).collect()))
        .collect();
    for data in func.blocks.values_mut() {
        data.params.retain(|param| live.contains(param));
        data.insts.retain(|value| live.contains(value));
        for edge in &mut data.terminator.edges {
            edge.args = edge.args.iter().zip(&kept[&edge.to]).filter(|(_, kept)| **kept).map(|(&arg, _)| arg).collect();
        }
    }
}

fn drop_unreachable_blocks(func: &mut Function) {
    let (mut reached, mut work) = (HashSet::new(), vec![Function::ENTRY]);
    while let Some(block) = work.pop() {
        if reached.insert(block) {
            work.extend(func.blocks[block].terminator.edges.iter().map(|edge| edge.to));
        }
    }
    let blocks = std::mem::take(&mut func.blocks).into_iter().filter(|(block, _)| reached.contains(block));
    let renamed: HashMap<Block, Block> = blocks.map(|(block, data)| (block, func.blocks.push(data))).collect();
    func.blocks.values_mut().flat_map(|data| &mut data.terminator.edges).for_each(|edge| edge.to = renamed[&edge.to]);
}

fn live_values(func: &Function) -> HashSet<Value> {
    let mut incoming: HashMap<Value, Vec<Value>> = HashMap::new();
    let mut work = func.blocks[Function::ENTRY].params.clone();
    for data in func.blocks.values() {
        work.extend(data.terminator.operands());
        work.extend(data.insts.iter().filter(|&&value| func.op(value).effect() >= Effect::Ordered));
        for edge in &data.terminator.edges {
            for (&param, &arg) in func.blocks[edge.to].params.iter().zip(&edge.args) {
                incoming.entry(param).or_default().push(arg);
            }
        }
    }
    let mut live = HashSet::new();
    while let Some(value) = work.pop() {
        if live.insert(value) {
            work.extend(func.args(value).iter().chain(incoming.get(&value).into_iter().flatten()));
        }
    }
    live
}

/// Joins each block that only one jump leads to onto the block that jumps.
pub fn merge_blocks(func: &mut Function) {
    for block in func.blocks.keys() {
        while func.blocks[block].terminator.exit == Exit::Jump {
            let edge = func.blocks[block].terminator.edges[0].clone();
            let edges = func.blocks.values().flat_map(|data| &data.terminator.edges);
            if edge.to == block || edges.filter(|other| other.to == edge.to).count() > 1 {
                break;
            }
            let next = std::mem::take(&mut func.blocks[edge.to]);
            next.params.iter().zip(edge.args).for_each(|(&param, arg)| func.replace(param, arg));
            func.blocks[block].insts.extend(next.insts);
            func.blocks[block].terminator = next.terminator;
        }
    }
    func.resolve_aliases();
}

fn named_function(op: &mut Op) -> Option<&mut FuncId> {
    match op {
        Op::Call(id) | Op::Address(Symbol::Function(id)) => Some(id),
        _ => None,
    }
}

/// The functions that the kernel or a variable's initializer leads to.
pub fn used_functions(module: &Module, kernel: &str) -> HashSet<FuncId> {
    let symbols = module.globals.values().flat_map(|global| &global.pointers).map(|pointer| Op::Address(pointer.1));
    let mut work: Vec<FuncId> = symbols.filter_map(|mut op| named_function(&mut op).copied()).collect();
    work.extend(module.functions.keys().filter(|&id| module.functions[id].name == kernel));
    let mut used = HashSet::new();
    while let Some(id) = work.pop() {
        let func = &module.functions[id];
        if used.insert(id) && !func.is_declaration() {
            work.extend(live_values(func).into_iter().filter_map(|value| named_function(&mut func.op(value)).copied()));
        }
    }
    used
}

/// Empties the functions that are not used, which leaves the others their numbers.
pub fn empty_unused_functions(module: &mut Module, kernel: &str) {
    let used = used_functions(module, kernel);
    for (_, func) in module.functions.iter_mut().filter(|(id, _)| !used.contains(id)) {
        *func = Function::new(std::mem::take(&mut func.name), Vec::new(), Vec::new(), Default::default());
    }
}

pub fn drop_unused_functions(module: &mut Module, kernel: &str) {
    let used = used_functions(module, kernel);
    let kept = std::mem::take(&mut module.functions).into_iter().filter(|(id, _)| used.contains(id));
    let renamed: HashMap<FuncId, FuncId> = kept.map(|(id, func)| (id, module.functions.push(func))).collect();
    for (_, symbol, _) in module.globals.values_mut().flat_map(|global| &mut global.pointers) {
        if let Symbol::Function(id) = symbol {
            *id = renamed[id];
        }
    }
    for inst in module.functions.values_mut().flat_map(|func| func.values.values_mut()) {
        if let Some(id) = named_function(&mut inst.op) {
            match renamed.get(id) {
                Some(&new) => *id = new,
                None => inst.op = Op::Undef,
            }
        }
    }
}
