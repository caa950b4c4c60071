//! What one function needs from its launch and from the rest of the module.

use bitflags::bitflags;
use wavelift_ir::{AddrSpace, Error, FuncId, Function, GlobalId, Intrinsic, Loc, Module, Op, Symbol, Value};

use super::lds::is_dynamic_lds;
use super::{services, undefined};

bitflags! {
    /// State that a launch provides.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Inputs: u32 {
        const DISPATCH_PTR = 1;
        const QUEUE_PTR = 1 << 1;
        const HIDDEN_ARGUMENTS = 1 << 2;
        const DISPATCH_ID = 1 << 3;
        const WORKGROUP_X = 1 << 4;
        const WORKGROUP_Y = 1 << 5;
        const WORKGROUP_Z = 1 << 6;
        const WORKITEM_X = 1 << 7;
        const WORKITEM_Y = 1 << 8;
        const WORKITEM_Z = 1 << 9;
        const DYNAMIC_LDS = 1 << 10;
        const KERNARG_PTR = 1 << 11;
        /// Hidden arguments beyond the shape of the grid, such as the hostcall buffer: a bit for each.
        const RUNTIME_SERVICES = ((1 << services::COUNT) - 1) << 12;
    }
}

impl Inputs {
    pub fn workgroup(axis: usize) -> Inputs {
        Inputs::from_bits_retain(Inputs::WORKGROUP_X.bits() << axis)
    }

    pub fn workitem(axis: usize) -> Inputs {
        Inputs::from_bits_retain(Inputs::WORKITEM_X.bits() << axis)
    }
}

#[derive(Default)]
pub(super) struct Summary {
    pub inputs: Inputs,
    pub callees: Vec<FuncId>,
    pub calls_indirectly: bool,
    /// The asynchronous loads aside, which the program waits for itself.
    pub loads_to_lds: bool,
    pub lds: Vec<GlobalId>,
    /// The symbols whose values a relocation brings.
    pub externals: Vec<GlobalId>,
    /// Those whose address it takes.
    pub functions_named: Vec<FuncId>,
}

impl Summary {
    pub fn of(func: &Function, module: &Module) -> Result<Summary, Error> {
        let mut summary = Summary::default();
        for data in func.blocks.values() {
            for &value in &data.insts {
                let loc = func.values[value].loc;
                summary.add_operation(func.op(value), loc, module)?;
                for &arg in func.args(value) {
                    summary.add_use(func, Some(value), arg, loc, module)?;
                }
            }
            for arg in data.terminator.uses() {
                summary.add_use(func, None, arg, data.terminator.loc, module)?;
            }
        }
        Ok(summary)
    }

    pub fn calls(&self) -> bool {
        self.calls_indirectly || !self.callees.is_empty()
    }

    fn add_operation(&mut self, op: Op, loc: Loc, module: &Module) -> Result<(), Error> {
        match op {
            Op::Call(callee) if module.functions[callee].is_declaration() => {
                let callee = undefined(module, Symbol::Function(callee));
                return Err(Error::unsupported(loc, format!("it calls {callee}")));
            }
            Op::Call(callee) if module.functions[callee].attributes.kernel => {
                return Err(Error::unsupported(
                    loc,
                    format!("it calls the kernel {:?}", module.functions[callee].name),
                ));
            }
            Op::Call(callee) => self.callees.push(callee),
            Op::CallIndirect => self.calls_indirectly = true,
            Op::Intrinsic(Intrinsic::BufferLoadLds(false) | Intrinsic::GlobalLoadLds(false)) => {
                self.loads_to_lds = true
            }
            Op::Intrinsic(intrinsic) => {
                self.inputs |= match intrinsic {
                    Intrinsic::WorkitemId(axis) => Inputs::workitem(axis as usize),
                    Intrinsic::WorkgroupId(axis) => Inputs::workgroup(axis as usize),
                    Intrinsic::DispatchPtr => Inputs::DISPATCH_PTR,
                    Intrinsic::DispatchId => Inputs::DISPATCH_ID,
                    Intrinsic::QueuePtr => Inputs::QUEUE_PTR,
                    Intrinsic::KernargSegmentPtr => Inputs::KERNARG_PTR,
                    Intrinsic::ImplicitArgPtr => Inputs::HIDDEN_ARGUMENTS,
                    Intrinsic::GroupStaticSize => Inputs::DYNAMIC_LDS,
                    _ => Inputs::empty(),
                };
            }
            _ => {}
        }
        Ok(())
    }

    fn add_use(
        &mut self,
        func: &Function,
        user: Option<Value>,
        arg: Value,
        loc: Loc,
        module: &Module,
    ) -> Result<(), Error> {
        if user.is_some_and(|user| func.op(user) == Op::Intrinsic(Intrinsic::RelocConstant)) {
            match func.op(arg) {
                Op::Address(Symbol::Global(id)) if !module.globals[id].defined => self.externals.push(id),
                _ => {
                    return Err(Error::unsupported(
                        loc,
                        "a relocated constant must name a variable that is only declared",
                    ));
                }
            }
            return Ok(());
        }
        match func.op(arg) {
            Op::Address(Symbol::Global(id)) if module.globals[id].space == AddrSpace::Local => {
                if is_dynamic_lds(&module.globals[id]) {
                    self.inputs |= Inputs::DYNAMIC_LDS;
                }
                self.lds.push(id);
            }
            Op::Address(Symbol::Global(id)) if module.globals[id].defined => {}
            Op::Address(Symbol::Function(id)) if !module.functions[id].is_declaration() => {
                self.functions_named.push(id)
            }
            Op::Address(symbol) => {
                return Err(Error::unsupported(loc, format!("it uses {}", undefined(module, symbol))));
            }
            Op::Intrinsic(Intrinsic::ImplicitArgPtr) | Op::PtrAdd => self.inputs |= services::reached(func, arg, user),
            _ => {}
        }
        Ok(())
    }
}
