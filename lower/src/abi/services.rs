//! Which of the hidden arguments beyond the grid's a kernel lists.
//!
//! The runtime fills in only those listed, so none that may be read can be left out. Nor is a spare one harmless: HIP
//! allocates a heap for one, and on a host without PCIe atomics will not launch a kernel that lists the hostcall buffer.

use cranelift_entity::SecondaryMap;
use wavelift_ir::{FuncId, Function, Intrinsic, Op, Value};

use super::arguments::HIDDEN_SIZE;
use super::{Inputs, Summary};

/// An offset, a size and a name.
type Service = (u32, u32, &'static str);

pub(super) const COUNT: usize = 7;
const SERVICES: [Service; COUNT] = [
    (80, 8, "hidden_hostcall_buffer"),
    (88, 8, "hidden_multigrid_sync_arg"),
    (96, 8, "hidden_heap_v1"),
    (104, 8, "hidden_default_queue"),
    (112, 8, "hidden_completion_action"),
    (120, 4, "hidden_dynamic_lds_size"),
    (200, 8, "hidden_queue_ptr"),
];

fn with_bits() -> impl Iterator<Item = (Service, Inputs)> {
    let first = Inputs::RUNTIME_SERVICES.bits().trailing_zeros();
    SERVICES.into_iter().zip((first..).map(|bit| Inputs::from_bits_retain(1 << bit)))
}

pub(super) fn listed(inputs: Inputs) -> impl Iterator<Item = Service> {
    with_bits().filter(move |&(_, bit)| inputs.contains(bit)).map(|(service, _)| service)
}

/// Those that `user`, or else a terminator, may read through `pointer`.
pub(super) fn reached(func: &Function, pointer: Value, user: Option<Value>) -> Inputs {
    let is_start = |value| func.op(value) == Op::Intrinsic(Intrinsic::ImplicitArgPtr);
    let offset = match (func.op(pointer), func.args(pointer)) {
        (Op::PtrAdd, &[base, offset]) if is_start(base) => Some(offset),
        _ if is_start(pointer) => None,
        _ => return Inputs::empty(),
    };
    let bytes = match user.map(|user| (func.op(user), func.ty(user))) {
        Some((Op::Load(_), ty)) => ty.bytes(),
        // The sum's own users are asked in their turn.
        Some((Op::PtrAdd, _)) if offset.is_none() => return Inputs::empty(),
        // Whatever else is given the pointer may move it to any of them.
        _ => return Inputs::RUNTIME_SERVICES,
    };
    let Some(mut offset) = offset else { return overlapping(0, bytes) };
    if let Op::Cast(_) = func.op(offset) {
        offset = func.args(offset)[0];
    }
    let at = |&offset: &Value| match func.as_constant(offset) {
        Some(offset) if offset < HIDDEN_SIZE.into() => overlapping(offset as u32, bytes),
        _ => Inputs::RUNTIME_SERVICES,
    };
    // The size of a workgroup is picked between that of a whole one and the remainder.
    if func.op(offset) == Op::Select { func.args(offset)[1..].iter().map(at).collect() } else { at(&offset) }
}

fn overlapping(start: u32, bytes: u32) -> Inputs {
    let overlaps = |&((offset, size, _), _): &(Service, Inputs)| start < offset + size && offset < start + bytes;
    with_bits().filter(overlaps).map(|(_, bit)| bit).collect()
}

/// Gives each function those of everything that its calls may lead to.
pub(super) fn add_those_of_callees(summaries: &mut [(FuncId, Summary)], address_taken: &SecondaryMap<FuncId, bool>) {
    let mut callers = SecondaryMap::<FuncId, Vec<usize>>::new();
    let mut indirect_callers = Vec::new();
    for (index, (_, summary)) in summaries.iter().enumerate() {
        summary.callees.iter().for_each(|&callee| callers[callee].push(index));
        indirect_callers.extend(summary.calls_indirectly.then_some(index));
    }
    let mut behind_pointers = Inputs::empty();
    let mut changed: Vec<usize> = (0..summaries.len()).collect();
    while let Some(index) = changed.pop() {
        let (id, services) = (summaries[index].0, summaries[index].1.inputs & Inputs::RUNTIME_SERVICES);
        let mut through_pointers = &[][..];
        if address_taken[id] && !behind_pointers.contains(services) {
            behind_pointers |= services;
            through_pointers = &indirect_callers;
        }
        for &caller in callers[id].iter().chain(through_pointers) {
            let inputs = &mut summaries[caller].1.inputs;
            if !inputs.contains(services) {
                *inputs |= services;
                changed.push(caller);
            }
        }
    }
}
