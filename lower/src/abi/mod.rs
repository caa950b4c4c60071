//! What the functions of a module must agree on: symbols, LDS addresses, and the launch state that calls pass on.

mod arguments;
mod lds;
mod services;
mod summary;

use cranelift_entity::SecondaryMap;
use wavelift_ir::{AddrSpace, Attributes, Error, ErrorKind, FuncId, Global, GlobalId, Module, Symbol, Type};
use wavelift_isa::Target;
use wavelift_isa::machine::{Data, SymbolId};

pub(crate) use arguments::Arguments;
pub(crate) use lds::LdsLayout;
pub(crate) use summary::Inputs;
use summary::Summary;

/// A small callee fits in these, and so saves nothing, while its caller keeps as many again at full occupancy.
const VOLATILE_SGPRS: u32 = 30;
const VOLATILE_VGPRS: u32 = 32;

/// The most registers that launch bounds and attributes allow.
pub(crate) fn max_vgprs(attributes: &Attributes, target: &Target) -> u32 {
    let waves = attributes.min_waves.max(target.min_waves(attributes.max_workgroup_size));
    target.vgpr_budget(waves).min(attributes.max_vgprs.unwrap_or(u32::MAX))
}

/// The module-wide facts that lowering one function needs.
#[derive(Debug, Default)]
pub struct Linkage {
    function_symbols: SecondaryMap<FuncId, Option<SymbolId>>,
    global_symbols: SecondaryMap<GlobalId, Option<SymbolId>>,
    pub(crate) modes: crate::CallModes,
    pub(crate) address_taken: SecondaryMap<FuncId, bool>,
    pub(crate) inputs: SecondaryMap<FuncId, Inputs>,
    pub(crate) results: SecondaryMap<FuncId, Vec<Type>>,
    /// The most that a function whose address is taken returns.
    pub(crate) indirect_result_words: usize,
    /// Whether a fence may have to wait for a load to LDS.
    pub(crate) loads_to_lds: bool,
    /// What every call passes on: all that any function other than a kernel reads.
    pub(crate) callee_inputs: Inputs,
    /// See [`wavelift_isa::machine::Calls::volatile`].
    pub(crate) volatile: [u32; 2],
    /// A kernel that calls has these variables first, so that a callee finds them at one address.
    callee_lds: LdsLayout,
    kernel_lds: SecondaryMap<FuncId, LdsLayout>,
    /// The variables and constants in global memory. Their symbols follow those of the functions with bodies.
    pub data: Vec<Data>,
}

impl Linkage {
    pub fn new(module: &Module, modes: crate::CallModes, target: &Target) -> Result<Linkage, Error> {
        let mut linkage = Linkage { modes, ..Linkage::default() };
        let mut summaries = Vec::new();
        for (id, func) in module.functions.iter().filter(|(_, func)| !func.is_declaration()) {
            linkage.function_symbols[id] = Some(summaries.len() as SymbolId);
            let summary = Summary::of(func, module).map_err(|error| error.in_function(&func.name))?;
            summary.functions_named.iter().for_each(|&named| linkage.address_taken[named] = true);
            linkage.results[id].clone_from(&func.results);
            linkage.loads_to_lds |= summary.loads_to_lds;
            summaries.push((id, summary));
        }
        linkage.collect_data(module, summaries.len())?;
        for &id in summaries.iter().flat_map(|(_, summary)| &summary.externals) {
            if linkage.global_symbols[id].is_none() {
                linkage.global_symbols[id] = Some((summaries.len() + linkage.data.len()) as SymbolId);
                let name = module.globals[id].name.clone();
                linkage.data.push(Data { name, exported: true, external: true, ..Data::default() });
            }
        }

        let targets = module.functions.iter().filter(|&(id, _)| linkage.address_taken[id]);
        let words = targets.map(|(_, func)| func.results.iter().map(|ty| ty.bits().div_ceil(32) as usize).sum());
        linkage.indirect_result_words = words.max().unwrap_or(0);

        let is_kernel = |id: FuncId| module.functions[id].attributes.kernel;
        let linked = summaries.iter().filter(|(id, summary)| summary.calls() || !is_kernel(*id));
        let halves = linked.map(|(id, _)| max_vgprs(&module.functions[*id].attributes, target) / 2);
        linkage.volatile = [VOLATILE_SGPRS, halves.fold(VOLATILE_VGPRS, u32::min)];
        services::add_those_of_callees(&mut summaries, &linkage.address_taken);
        let mut callee_variables = Vec::new();
        for (_, summary) in summaries.iter().filter(|(id, _)| !is_kernel(*id)) {
            linkage.callee_inputs |= summary.inputs - Inputs::RUNTIME_SERVICES;
            callee_variables.extend(&summary.lds);
        }
        linkage.callee_lds.place(module, &mut callee_variables);
        for (id, mut summary) in summaries {
            let shares = summary.calls() || !is_kernel(id);
            linkage.inputs[id] = summary.inputs | if shares { linkage.callee_inputs } else { Inputs::empty() };
            if !is_kernel(id) {
                continue;
            }
            let mut layout = if shares { linkage.callee_lds.clone() } else { LdsLayout::default() };
            summary.lds.extend(callee_variables.iter().filter(|_| shares));
            layout.place(module, &mut summary.lds);
            if layout.size > target.lds_size {
                let func = &module.functions[id];
                let message =
                    format!("it needs {} bytes of LDS, but {} has {}", layout.size, target.name, target.lds_size);
                return Err(Error::new(ErrorKind::Limit, func.loc, message).in_function(&func.name));
            }
            linkage.kernel_lds[id] = layout;
        }
        Ok(linkage)
    }

    fn collect_data(&mut self, module: &Module, first_symbol: usize) -> Result<(), Error> {
        let in_memory =
            || module.globals.iter().filter(|(_, global)| global.defined && global.space != AddrSpace::Local);
        for (number, (id, _)) in in_memory().enumerate() {
            self.global_symbols[id] = Some(SymbolId::try_from(first_symbol + number).unwrap_or(SymbolId::MAX));
        }
        for (_, global) in in_memory() {
            let mut pointers = Vec::new();
            for &(offset, symbol, addend) in &global.pointers {
                if let Symbol::Function(id) = symbol {
                    self.address_taken[id] = true;
                }
                let missing = || {
                    Error::unsupported(
                        global.loc,
                        format!("{:?} holds the address of {}", global.name, undefined(module, symbol)),
                    )
                };
                pointers.push((offset, self.symbol(symbol).ok_or_else(missing)?, addend));
            }
            let Global { exported, align, size, .. } = *global;
            let (name, bytes) = (global.name.clone(), global.bytes.clone());
            self.data.push(Data {
                name,
                exported,
                writable: !global.constant,
                external: false,
                align,
                size,
                bytes,
                pointers,
            });
        }
        Ok(())
    }

    /// None for a variable in LDS.
    pub(crate) fn symbol(&self, symbol: Symbol) -> Option<SymbolId> {
        match symbol {
            Symbol::Function(id) => self.function_symbols[id],
            Symbol::Global(id) => self.global_symbols[id],
        }
    }

    pub(crate) fn lds(&self, id: FuncId, is_kernel: bool) -> &LdsLayout {
        if is_kernel { &self.kernel_lds[id] } else { &self.callee_lds }
    }
}

/// Names a symbol that has no place in the code object.
fn undefined(module: &Module, symbol: Symbol) -> String {
    match symbol {
        Symbol::Function(id) => format!("the function {:?}, which nothing defines", module.functions[id].name),
        Symbol::Global(id) if module.globals[id].defined => format!("the LDS variable {:?}", module.globals[id].name),
        Symbol::Global(id) => format!("the variable {:?}, which nothing defines", module.globals[id].name),
    }
}
