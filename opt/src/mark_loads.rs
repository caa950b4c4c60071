//! Marks the loads that may use the scalar cache, which does not see the kernel's own writes.
//!
//! A load is `INVARIANT` if nothing in the kernel writes its object, and `NO_CLOBBER` if no write comes before it.
//! Another wave's write comes before it only by way of a barrier or a fence on both sides.

use cranelift_entity::EntityRef;
use wavelift_ir::{AddrSpace, Effect, Function, Intrinsic, MemFlags, Op, Scope, Value};

use crate::graph::Graph;
use crate::objects::{MAX_ARGUMENTS, Object, Objects, pointer_of};

/// A set of global objects: a bit for each argument, and one for all the rest.
type Set = u64;

const OTHERS: Set = 1 << MAX_ARGUMENTS;
/// Past this many rounds, every write is taken to come before every load.
const MAX_ROUNDS: usize = 8;

#[derive(Clone, Copy, Default)]
struct Summary {
    writes: Set,
    synchronizes: bool,
    /// The writes that may come before its start.
    before: Set,
}

#[derive(Default)]
pub(crate) struct MarkLoads {
    blocks: Vec<Summary>,
}

fn object_set(func: &Function, objects: &Objects, pointer: Value) -> Set {
    match (func.ty(pointer).addr_space(), objects.of(pointer)) {
        (Some(AddrSpace::Local | AddrSpace::Private), _) => 0,
        (_, Object::Argument(index)) if func.attributes.kernel => 1 << index,
        _ => OTHERS,
    }
}

/// What an instruction may write or let another device's writes into, and whether it meets other waves.
#[inline]
fn effects(func: &Function, objects: &Objects, value: Value) -> (Set, bool) {
    let op = func.op(value);
    if op.effect() != Effect::Writes {
        return (0, false);
    }
    // A volatile or atomic load hints at a writer that the kernel does not show.
    let own = pointer_of(op).map(|(index, _)| object_set(func, objects, func.args(value)[index]));
    match op {
        Op::Load(memory) | Op::Store(memory) | Op::Atomic(_, memory) | Op::CmpXchg(memory) | Op::Fence(memory) => {
            // Another kernel or the host may write before an acquire, and after a release.
            let meets = memory.ordering.acquires() || memory.ordering.releases();
            let foreign = if meets && memory.scope > Scope::Workgroup { OTHERS } else { 0 };
            (own.unwrap_or(0) | foreign, meets)
        }
        Op::Intrinsic(Intrinsic::SetRounding) => (0, false),
        Op::Intrinsic(_) => (own.unwrap_or(0), own.is_none()),
        _ => (OTHERS, true),
    }
}

impl MarkLoads {
    pub fn run(&mut self, func: &mut Function, graph: &Graph, objects: &Objects) {
        let order = graph.cfg.order();
        self.blocks.clear();
        self.blocks.resize(func.blocks.len(), Summary::default());
        let mut written = 0;
        for &block in order {
            let summary = &mut self.blocks[block.index()];
            for &value in &func.blocks[block].insts {
                let (writes, synchronizes) = effects(func, objects, value);
                summary.writes |= writes;
                summary.synchronizes |= synchronizes;
            }
            written |= summary.writes;
        }
        let mut shared = 0;
        if !(0..MAX_ROUNDS).any(|_| !self.spread(func, graph, objects, &mut shared)) {
            self.blocks.iter_mut().for_each(|summary| summary.before = written);
            shared = written;
        }
        for &block in order {
            let mut before = self.blocks[block.index()].before;
            for index in 0..func.blocks[block].insts.len() {
                let value = func.blocks[block].insts[index];
                let (writes, synchronizes) = effects(func, objects, value);
                before |= writes | if synchronizes { shared } else { 0 };
                mark(func, objects, value, written, before);
            }
        }
    }

    /// Carries writes along the edges, and gathers in `shared` those that reach a meeting. True if any set grew.
    fn spread(&mut self, func: &Function, graph: &Graph, objects: &Objects, shared: &mut Set) -> bool {
        let mut grew = false;
        for &block in graph.cfg.order() {
            let Summary { writes, synchronizes, mut before } = self.blocks[block.index()];
            for &value in func.blocks[block].insts.iter().take_while(|_| synchronizes) {
                let (writes, synchronizes) = effects(func, objects, value);
                before |= writes;
                if synchronizes {
                    grew |= before & !*shared != 0;
                    *shared |= before;
                    before = *shared;
                }
            }
            for edge in &func.blocks[block].terminator.edges {
                let next = &mut self.blocks[edge.to.index()].before;
                grew |= (before | writes) & !*next != 0 && graph.cfg.position(edge.to) <= graph.cfg.position(block);
                *next |= before | writes;
            }
        }
        grew
    }
}

#[inline]
fn mark(func: &mut Function, objects: &Objects, value: Value, written: Set, before: Set) {
    let Op::Load(mut memory) = func.op(value) else { return };
    let pointer = func.args(value)[0];
    let object = object_set(func, objects, pointer);
    memory.flags |= match func.ty(pointer).addr_space() {
        _ if !memory.is_plain() => return,
        Some(AddrSpace::Constant) => MemFlags::INVARIANT,
        Some(AddrSpace::Global) if func.attributes.kernel && object & written == 0 => MemFlags::INVARIANT,
        Some(AddrSpace::Global) if func.attributes.kernel && object & before == 0 => MemFlags::NO_CLOBBER,
        _ => return,
    };
    func.values[value].op = Op::Load(memory);
}
