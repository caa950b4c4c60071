//! What each kernel takes from the hardware, the functions that it may call included.

use wavelift_isa::machine::{Function, Kernel, Module, SymbolId};
use wavelift_isa::{Features, Target};

use crate::{Encoded, Error};

/// A kernel's demands. Registers and scratch cover its whole call tree.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Resources {
    pub name: String,
    /// The kernel's position among the module's functions.
    pub function: SymbolId,
    /// Numbered SGPRs, and those that the hardware adds for VCC and its kin.
    pub sgprs: u32,
    /// The AGPRs are not among them.
    pub vgprs: u32,
    pub agprs: u32,
    pub spilled_sgprs: u32,
    pub spilled_vgprs: u32,
    /// Bytes for each lane.
    pub scratch: u32,
    /// Whether recursion, a function pointer or a dynamic `alloca` may need more scratch than that.
    pub uses_dynamic_stack: bool,
    /// Bytes for each workgroup.
    pub lds: u32,
    /// Waves on a SIMD.
    pub occupancy: u32,
    /// Bytes of the kernel's own code.
    pub code_size: u32,
    /// The kernel's own instructions. A dual-issue pair is one.
    pub instructions: u32,
}

impl Resources {
    pub(super) fn kernel<'a>(&self, module: &'a Module) -> (&'a Function, &'a Kernel) {
        let function = &module.functions[self.function as usize];
        (function, function.kernel.as_ref().expect("only kernels have resources"))
    }
}

/// The demands of one function, or of all that a call may lead to.
#[derive(Clone, Copy, Default)]
struct Demand {
    sgprs: u32,
    vgprs: u32,
    agprs: u32,
    stack: u64,
    dynamic: bool,
}

impl Demand {
    fn own(function: &Function) -> Demand {
        let usage = function.usage;
        let dynamic = function.frame.dynamic || function.calls.indirect;
        Demand {
            sgprs: usage.sgprs,
            vgprs: usage.vgprs,
            agprs: usage.agprs,
            stack: function.frame.size.into(),
            dynamic,
        }
    }

    /// Enough for either.
    fn or(self, other: Demand) -> Demand {
        Demand {
            sgprs: self.sgprs.max(other.sgprs),
            vgprs: self.vgprs.max(other.vgprs),
            agprs: self.agprs.max(other.agprs),
            stack: self.stack.max(other.stack),
            dynamic: self.dynamic || other.dynamic,
        }
    }

    fn calling(self, callees: Demand) -> Demand {
        Demand { stack: self.stack + callees.stack, ..self.or(callees) }
    }
}

/// Each function's demand with that of its callees, found from the leaves up.
fn over_call_trees(functions: &[Function]) -> Vec<Demand> {
    // One more node stands for "any function whose address is taken".
    let pointer = functions.len();
    let mut callers = vec![Vec::new(); pointer + 1];
    let mut open_calls = vec![0_u32; pointer + 1];
    for (index, function) in functions.iter().enumerate() {
        let direct = function.calls.direct.iter().map(|&callee| (index, callee as usize));
        let indirect = function.calls.indirect.then_some((index, pointer));
        let taken = (function.calls.address_taken && function.kernel.is_none()).then_some((pointer, index));
        for (caller, callee) in direct.chain(indirect).chain(taken) {
            callers[callee].push(caller);
            open_calls[caller] += 1;
        }
    }
    let own = |node: usize| functions.get(node).map(Demand::own).unwrap_or_default();
    let mut callees = vec![Demand::default(); pointer + 1];
    let mut ready: Vec<usize> = (0..=pointer).filter(|&node| open_calls[node] == 0).collect();
    while let Some(node) = ready.pop() {
        let whole = own(node).calling(callees[node]);
        for &caller in &callers[node] {
            callees[caller] = callees[caller].or(whole);
            open_calls[caller] -= 1;
            if open_calls[caller] == 0 {
                ready.push(caller);
            }
        }
    }
    // What is left leads to recursion. It gets room for passing once through each such function.
    let is_kernel = |node: usize| functions.get(node).is_some_and(|function| function.kernel.is_some());
    let recursive = || (0..=pointer).filter(|&node| open_calls[node] > 0 && !is_kernel(node));
    let leaves = recursive().fold(Demand { dynamic: true, ..Demand::default() }, |all, node| all.or(callees[node]));
    let cycles = recursive().fold(leaves, |all, node| own(node).calling(all));
    (0..pointer)
        .map(|node| own(node).calling(if open_calls[node] > 0 { callees[node].or(cycles) } else { callees[node] }))
        .collect()
}

/// The SGPRs that a kernel has beyond the numbered ones. VCC is always among them.
pub(super) fn extra_sgprs(kernel: &Kernel, target: &Target) -> u32 {
    target.extra_sgprs(true, kernel.inputs.flat_scratch_init)
}

pub(super) fn of_kernels(module: &Module, code: &[Encoded], target: &Target) -> Result<Vec<Resources>, Error> {
    let demands = over_call_trees(&module.functions);
    let mut kernels = Vec::new();
    for (index, function) in module.functions.iter().enumerate() {
        let Some(kernel) = &function.kernel else { continue };
        let (demand, inputs) = (demands[index], &kernel.inputs);
        let system_sgprs = if target.supports(Features::WORKGROUP_IDS_IN_TTMP) { 0 } else { inputs.workgroup_ids() };
        let input_sgprs = inputs.user_sgprs + system_sgprs + u32::from(inputs.flat_scratch_init);
        let input_vgprs = if target.supports(Features::PACKED_WORKITEM_IDS) { 1 } else { inputs.workitem_dims.max(1) };
        let sgprs = demand.sgprs.max(input_sgprs) + extra_sgprs(kernel, target);
        let vgprs = demand.vgprs.max(input_vgprs);
        let total_vgprs = target.total_vgprs(vgprs, demand.agprs);
        for (what, needed, limit) in [
            ("vector registers", total_vgprs.into(), target.vgpr_budget(target.min_waves(kernel.max_workgroup_size))),
            ("bytes of scratch memory for each work-item", demand.stack, target.max_scratch()),
            ("bytes of LDS", kernel.lds_size.into(), target.lds_size),
        ] {
            let limit = u64::from(limit);
            if needed > limit {
                return Err(Error::Limit { kernel: function.name.clone(), what, needed, limit, target: target.name });
            }
        }
        let has_scratch = target.supports(Features::ARCHITECTED_SCRATCH) || inputs.flat_scratch_init;
        if demand.stack > 0 && !has_scratch {
            let message = "it needs scratch memory, but does not set up the scratch base".into();
            return Err(Error::Internal { function: function.name.clone(), message });
        }
        kernels.push(Resources {
            name: function.name.clone(),
            function: index as SymbolId,
            sgprs,
            vgprs,
            agprs: demand.agprs,
            spilled_sgprs: function.usage.spilled_sgprs,
            spilled_vgprs: function.usage.spilled_vgprs,
            scratch: (demand.stack as u32).next_multiple_of(4),
            uses_dynamic_stack: demand.dynamic,
            lds: kernel.lds_size,
            occupancy: target.occupancy(total_vgprs, sgprs, kernel.lds_size, kernel.max_workgroup_size),
            code_size: code[index].size() as u32,
            instructions: code[index].instructions,
        });
    }
    Ok(kernels)
}
