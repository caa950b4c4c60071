//! Drops the functions and variables that nothing reaches from a kernel or an export.

use cranelift_entity::{EntityRef, PrimaryMap};
use wavelift_ir::analysis::Reached;
use wavelift_ir::{FuncId, Function, Global, GlobalId, Module, Op, Symbol};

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

/// Renumbers the symbols that are left.
pub fn drop_unused(module: &mut Module) {
    let reached = Reached::compute(module);
    if reached.is_everything() {
        return;
    }
    let renumbering = Renumbering {
        functions: retain(&mut module.functions, &reached.functions),
        globals: retain(&mut module.globals, &reached.globals),
    };
    module.functions.values_mut().for_each(|func| renumbering.apply_to_function(func));
    module.globals.values_mut().for_each(|global| renumbering.apply_to_global(global));
}

fn retain<K: EntityRef, T>(items: &mut PrimaryMap<K, T>, used: &[bool]) -> Vec<Option<K>> {
    let all = std::mem::replace(items, PrimaryMap::new());
    all.into_iter().map(|(id, item)| used[id.index()].then(|| items.push(item))).collect()
}
