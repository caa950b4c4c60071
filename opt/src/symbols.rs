//! Drops the functions and variables that nothing reaches from a kernel or an export.

use cranelift_entity::{EntityRef, PrimaryMap};
use wavelift_ir::{FuncId, Function, Global, GlobalId, Module, Op, Symbol};

/// Calls `visit` for each symbol that the function's blocks name.
pub(crate) fn for_each_reference(func: &Function, mut visit: impl FnMut(Symbol)) {
    for data in func.blocks.values() {
        let operands = data.insts.iter().flat_map(|value| func.args(*value).iter().chain([value])).copied();
        for value in operands.chain(data.terminator.uses()) {
            match func.op(func.resolve(value)) {
                Op::Call(callee) => visit(Symbol::Function(callee)),
                Op::Address(symbol) => visit(symbol),
                _ => {}
            }
        }
    }
}

/// The new number of each symbol that has one.
pub(crate) struct Renumbering {
    pub functions: Vec<Option<FuncId>>,
    pub globals: Vec<Option<GlobalId>>,
}

impl Renumbering {
    fn of(&self, symbol: Symbol) -> Option<Symbol> {
        match symbol {
            Symbol::Function(id) => self.functions[id.index()].map(Symbol::Function),
            Symbol::Global(id) => self.globals[id.index()].map(Symbol::Global),
        }
    }

    /// Only a value that nothing uses can name a symbol that is gone.
    pub fn apply_to_function(&self, func: &mut Function) {
        for inst in func.values.values_mut() {
            match inst.op {
                Op::Call(callee) => inst.op = self.functions[callee.index()].map_or(Op::Undef, Op::Call),
                Op::Address(symbol) => inst.op = self.of(symbol).map_or(Op::Undef, Op::Address),
                _ => {}
            }
        }
    }

    pub fn apply_to_global(&self, global: &mut Global) {
        for (_, symbol, _) in &mut global.pointers {
            *symbol = self.of(*symbol).expect("what a kept variable points to is kept");
        }
    }
}

pub(crate) fn is_root(func: &Function) -> bool {
    !func.is_declaration() && (func.attributes.kernel || func.attributes.exported)
}

pub(crate) fn drop_unused(module: &mut Module) {
    let mut functions: Vec<bool> = module.functions.values().map(is_root).collect();
    let mut globals: Vec<bool> = module.globals.values().map(|global| global.exported && global.defined).collect();
    if functions.iter().chain(&globals).all(|&used| used) {
        return;
    }
    let mut work: Vec<Symbol> =
        module.functions.keys().filter(|id| functions[id.index()]).map(Symbol::Function).collect();
    work.extend(module.globals.keys().filter(|id| globals[id.index()]).map(Symbol::Global));
    while let Some(user) = work.pop() {
        let mut reach = |symbol| {
            let used = match symbol {
                Symbol::Function(id) => &mut functions[id.index()],
                Symbol::Global(id) => &mut globals[id.index()],
            };
            if !std::mem::replace(used, true) {
                work.push(symbol);
            }
        };
        match user {
            Symbol::Function(id) => for_each_reference(&module.functions[id], reach),
            Symbol::Global(id) => module.globals[id].pointers.iter().for_each(|&(_, symbol, _)| reach(symbol)),
        }
    }
    if functions.iter().chain(&globals).all(|&used| used) {
        return;
    }
    let renumbering = Renumbering {
        functions: retain(&mut module.functions, &functions),
        globals: retain(&mut module.globals, &globals),
    };
    module.functions.values_mut().for_each(|func| renumbering.apply_to_function(func));
    module.globals.values_mut().for_each(|global| renumbering.apply_to_global(global));
}

fn retain<K: EntityRef, T>(items: &mut PrimaryMap<K, T>, used: &[bool]) -> Vec<Option<K>> {
    let all = std::mem::replace(items, PrimaryMap::new());
    all.into_iter().map(|(id, item)| used[id.index()].then(|| items.push(item))).collect()
}
