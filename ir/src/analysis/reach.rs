//! Which functions and variables a kernel or an export can get to.

use cranelift_entity::EntityRef;

use crate::{Function, Module, Op, Symbol};

impl Function {
    /// Whether it is kept even if nothing refers to it.
    pub fn is_root(&self) -> bool {
        (!self.is_declaration() || self.refusal.is_some()) && (self.attributes.kernel || self.attributes.exported)
    }

    /// Calls `visit` for each symbol that its blocks name.
    pub fn for_each_reference(&self, mut visit: impl FnMut(Symbol)) {
        for data in self.blocks.values() {
            let operands = data.insts.iter().flat_map(|value| self.args(*value).iter().chain([value])).copied();
            for value in operands.chain(data.terminator.uses()) {
                match self.op(self.resolve(value)) {
                    Op::Call(callee) => visit(Symbol::Function(callee)),
                    Op::Address(symbol) => visit(symbol),
                    _ => {}
                }
            }
        }
    }
}

/// Whether each function and each variable is reached, by its number.
#[derive(Clone, Debug)]
pub struct Reached {
    pub functions: Vec<bool>,
    pub globals: Vec<bool>,
}

impl Reached {
    pub fn compute(module: &Module) -> Reached {
        let mut reached = Reached {
            functions: module.functions.values().map(Function::is_root).collect(),
            globals: module.globals.values().map(|global| global.exported && global.defined).collect(),
        };
        if reached.is_everything() {
            return reached;
        }
        let functions = module.functions.keys().filter(|id| reached.functions[id.index()]).map(Symbol::Function);
        let globals = module.globals.keys().filter(|id| reached.globals[id.index()]).map(Symbol::Global);
        let mut work: Vec<Symbol> = functions.chain(globals).collect();
        while let Some(user) = work.pop() {
            let mut reach = |symbol| {
                let known = match symbol {
                    Symbol::Function(id) => &mut reached.functions[id.index()],
                    Symbol::Global(id) => &mut reached.globals[id.index()],
                };
                if !std::mem::replace(known, true) {
                    work.push(symbol);
                }
            };
            match user {
                Symbol::Function(id) => module.functions[id].for_each_reference(reach),
                Symbol::Global(id) => module.globals[id].pointers.iter().for_each(|&(_, symbol, _)| reach(symbol)),
            }
        }
        reached
    }

    pub fn is_everything(&self) -> bool {
        self.functions.iter().chain(&self.globals).all(|&reached| reached)
    }
}
