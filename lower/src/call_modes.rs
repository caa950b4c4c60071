//! Follows floating-point modes through the calls that were not inlined.
//!
//! Where all callers of a function agree on a field, that is what `dynamic` means in it and what it finds in MODE, so
//! it need neither save nor set that field.

use cranelift_entity::{EntityRef, SecondaryMap};
use wavelift_ir::{Denormal, Error, FpMode, FuncId, Function, Intrinsic, Module, Op, Rounding, Symbol, TypeMode};

use crate::policy::{hardware_mode, uses_positive_zero};

const UNKNOWN: FpMode = {
    let own = TypeMode { input: Denormal::Dynamic, output: Denormal::Dynamic, rounding: Rounding::Dynamic };
    FpMode { f32: own, f16_f64: own }
};

#[derive(Clone, Debug, Default)]
struct Node {
    /// Each call's callee, if it is direct, and mode.
    calls: Vec<(Option<FuncId>, FpMode)>,
    callers: Vec<FuncId>,
    is_address_taken: bool,
    sets_rounding: bool,
    /// What `dynamic` means on entry; none until a call is found.
    entry: Option<FpMode>,
    /// Some caller is in `positive-zero` mode, which MODE cannot pass on.
    has_positive_zero_caller: bool,
}

/// What the calls of a module do to the mode.
#[derive(Debug, Default)]
pub struct CallModes {
    nodes: SecondaryMap<FuncId, Node>,
    /// After the functions' nodes comes one that stands for a call through a pointer.
    function_count: usize,
}

impl CallModes {
    /// Also replaces `dynamic` in `module` wherever its meaning is known.
    pub fn resolve(module: &mut Module) -> Result<CallModes, Error> {
        let mut this = CallModes { nodes: SecondaryMap::new(), function_count: module.functions.len() };
        this.collect(module);
        this.spread_rounding_changes();
        this.spread_entry_modes(module);
        for (id, func) in &mut module.functions {
            this.substitute(id, func)?;
        }
        Ok(this)
    }

    /// What a function finds in MODE, `dynamic` where that is not known.
    pub(crate) fn on_entry(&self, id: FuncId, func: &Function) -> FpMode {
        if func.attributes.kernel { func.mode } else { hardware_mode(self.nodes[id].entry.unwrap_or(UNKNOWN)) }
    }

    /// Whether a call may change what `dynamic` rounding means.
    pub(crate) fn sets_rounding(&self, call: Op) -> bool {
        self.nodes[if let Op::Call(callee) = call { callee } else { self.indirect() }].sets_rounding
    }

    fn indirect(&self) -> FuncId {
        FuncId::new(self.function_count)
    }

    fn collect(&mut self, module: &Module) {
        let indirect = self.indirect();
        let has_callees = module.functions.values().any(|func| !func.attributes.kernel && !func.is_declaration());
        let mut taken: Vec<Symbol> =
            module.globals.values().flat_map(|global| &global.pointers).map(|at| at.1).collect();
        for (id, func) in &module.functions {
            if has_callees {
                taken.extend(func.values.values().filter_map(|inst| match inst.op {
                    Op::Address(symbol) => Some(symbol),
                    _ => None,
                }));
            }
            for inst in func.blocks.values().flat_map(|block| &block.insts).map(|&value| &func.values[value]) {
                let callee = match inst.op {
                    Op::Call(callee) => Some(callee),
                    Op::CallIndirect => None,
                    Op::Intrinsic(Intrinsic::SetRounding) => {
                        self.nodes[id].sets_rounding = true;
                        continue;
                    }
                    _ => continue,
                };
                self.nodes[id].calls.push((callee, inst.mode));
                self.nodes[callee.unwrap_or(indirect)].callers.push(id);
            }
        }
        for symbol in taken {
            if let Symbol::Function(id) = symbol
                && !std::mem::replace(&mut self.nodes[id].is_address_taken, true)
            {
                self.nodes[id].callers.push(indirect);
                self.nodes[indirect].calls.push((Some(id), UNKNOWN));
            }
        }
    }

    fn spread_rounding_changes(&mut self) {
        let mut work: Vec<FuncId> =
            self.nodes.iter().filter(|(_, node)| node.sets_rounding).map(|(id, _)| id).collect();
        while let Some(id) = work.pop() {
            for caller in std::mem::take(&mut self.nodes[id].callers) {
                if !std::mem::replace(&mut self.nodes[caller].sets_rounding, true) {
                    work.push(caller);
                }
            }
        }
    }

    /// What `dynamic` means throughout a function.
    fn meaning(&self, id: FuncId) -> FpMode {
        let mut mode = self.nodes[id].entry.unwrap_or(UNKNOWN);
        if self.nodes[id].sets_rounding {
            (mode.f32.rounding, mode.f16_f64.rounding) = (Rounding::Dynamic, Rounding::Dynamic);
        }
        mode
    }

    fn spread_entry_modes(&mut self, module: &Module) {
        let mut work = Vec::new();
        for (id, func) in &module.functions {
            if func.attributes.kernel || func.attributes.exported {
                self.nodes[id].entry = Some(if func.attributes.kernel { FpMode::default() } else { UNKNOWN });
                work.push(id);
            }
        }
        while let Some(id) = work.pop() {
            for index in 0..self.nodes[id].calls.len() {
                let (callee, mode) = self.nodes[id].calls[index];
                let passed = mode.inherit(self.meaning(id));
                let is_positive_zero = uses_positive_zero(passed)
                    || self.nodes[id].has_positive_zero_caller && has_dynamic_denormals(passed);
                let callee = callee.unwrap_or(self.indirect());
                let node = &mut self.nodes[callee];
                let entry = Some(node.entry.map_or(passed, |entry| common(entry, passed)));
                if entry != node.entry || is_positive_zero && !node.has_positive_zero_caller {
                    node.entry = entry;
                    node.has_positive_zero_caller |= is_positive_zero;
                    work.push(callee);
                }
            }
        }
    }

    fn substitute(&self, id: FuncId, func: &mut Function) -> Result<(), Error> {
        let meaning = self.meaning(id);
        func.mode = func.mode.inherit(if func.attributes.kernel { FpMode::default() } else { meaning });
        for value in func.blocks.values().flat_map(|block| &block.insts) {
            let inst = &mut func.values[*value];
            inst.mode = inst.mode.inherit(meaning);
            let is_call = matches!(inst.op, Op::Call(_) | Op::CallIndirect);
            if self.nodes[id].has_positive_zero_caller && has_dynamic_denormals(inst.mode) && !is_call {
                let message = "`dynamic` denormals cannot follow both a `positive-zero` caller and callers in other or \
                               unknown modes; inline this function, or give it a mode of its own";
                return Err(Error::unsupported(inst.loc, message).in_function(&func.name));
            }
        }
        Ok(())
    }
}

fn has_dynamic_denormals(mode: FpMode) -> bool {
    [mode.f32.input, mode.f32.output, mode.f16_f64.input, mode.f16_f64.output].contains(&Denormal::Dynamic)
}

/// The fields on which two modes agree; the others are `dynamic`.
fn common(a: FpMode, b: FpMode) -> FpMode {
    let of_type = |a: TypeMode, b: TypeMode| TypeMode {
        input: if a.input == b.input { a.input } else { Denormal::Dynamic },
        output: if a.output == b.output { a.output } else { Denormal::Dynamic },
        rounding: if a.rounding == b.rounding { a.rounding } else { Rounding::Dynamic },
    };
    FpMode { f32: of_type(a.f32, b.f32), f16_f64: of_type(a.f16_f64, b.f16_f64) }
}
