//! Lowers wavelift's IR to AMDGPU machine IR.

mod abi;
mod expand;
mod flow;
mod modes;
mod policy;
mod select;

use wavelift_ir::analysis::KnownBits;
use wavelift_ir::{Error, FuncId, Function};
use wavelift_isa::{Target, machine};

pub use abi::Linkage;
pub use expand::Expander;
pub use policy::{Contract, Decision, FpOptions};

/// Takes expanded functions to machine IR in SSA form, and keeps its buffers from one to the next.
#[derive(Default)]
pub struct Lowerer {
    flow: flow::Flow,
    bits: KnownBits,
    selection: select::Buffers,
}

impl Lowerer {
    /// Calls `observer` after each pass, with its name.
    pub fn run(
        &mut self,
        (id, func): (FuncId, &mut Function),
        linkage: &Linkage,
        target: &Target,
        observer: &mut dyn FnMut(&'static str),
    ) -> Result<machine::Function, Error> {
        self.flow.prepare(func, target.wave_size);
        observer("plan control flow");
        self.bits.compute(func, &self.flow.graph.cfg);
        let job = select::Job { id, func, target, flow: &self.flow, bits: &self.bits, linkage };
        let selected = select::select(job, &mut self.selection)?;
        observer("select");
        Ok(selected)
    }
}
