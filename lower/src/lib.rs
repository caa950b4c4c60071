//! Lowers wavelift's IR to AMDGPU machine IR.

mod abi;
mod call_modes;
mod expand;
mod flow;
mod mode_switch;
mod modes;
mod policy;
mod schedule;
mod select;

use wavelift_ir::analysis::KnownBits;
use wavelift_ir::{Error, FuncId, Function};
use wavelift_isa::{Target, machine};

pub use abi::Linkage;
pub use call_modes::CallModes;
pub use expand::Expander;
pub use policy::{Contract, Decision, FpOptions};
pub use select::Rules;

/// Takes expanded functions to machine IR in SSA form, and keeps its buffers from one to the next.
#[derive(Default)]
pub struct Lowerer {
    flow: flow::Flow,
    bits: KnownBits,
    selection: select::Buffers,
    scheduler: schedule::Scheduler,
}

impl Lowerer {
    /// Reshapes the function's control flow, and finds what is uniform and where lanes wait.
    pub fn plan(&mut self, func: &mut Function, target: &Target) {
        self.flow.prepare(func, target.wave_size);
    }

    /// Selects instructions for the function that was planned last.
    pub fn select(
        &mut self,
        id: FuncId,
        func: &Function,
        linkage: &Linkage,
        target: &Target,
    ) -> Result<machine::Function, Error> {
        self.bits.compute(func, &self.flow.graph.cfg);
        select::select(
            select::Job { id, func, target, flow: &self.flow, bits: &self.bits, linkage },
            &mut self.selection,
        )
    }

    /// Starts or stops recording the floating-point decisions of selection, and gives those recorded so far.
    pub fn record_decisions(&mut self, record: bool) -> Vec<Decision> {
        std::mem::replace(&mut self.selection.decisions, record.then(Vec::new)).unwrap_or_default()
    }

    /// The optional rules of selection that have fired since this was made.
    pub fn fired_rules(&self) -> Rules {
        self.selection.fired
    }

    /// Frees the buffers that only planning and selection use.
    pub fn free_selection(&mut self) {
        (self.flow, self.bits, self.selection) = Default::default();
    }

    /// Orders the instructions of each block.
    pub fn schedule(&mut self, code: &mut machine::Function, target: &Target) {
        self.scheduler.run(code, target);
    }

    /// Gives each block a random order among those that its dependences allow, to test them and the later passes.
    pub fn shuffle(&mut self, code: &mut machine::Function, target: &Target, seed: u32) {
        self.scheduler.shuffle(code, target, seed);
    }

    /// Orders `code` anew, if it has not changed since [`Lowerer::schedule`] and needs so many `vgprs` that it has
    /// fewer waves than were planned. Tells whether it did.
    pub fn tighten(&mut self, code: &mut machine::Function, target: &Target, vgprs: u32) -> bool {
        self.scheduler.tighten(code, target, vgprs)
    }

    /// Makes MODE what each instruction needs, and gives the number of switches that takes.
    pub fn switch_modes(&mut self, code: &mut machine::Function, target: &Target) -> u32 {
        if mode_switch::is_settled(code) {
            return 0;
        }
        self.scheduler.forget();
        mode_switch::place(code, target)
    }
}
