//! Within each block: drops repeated loads and overwritten stores, forwards stores to loads, and merges neighbours.
//!
//! Accesses at constant offsets from one base gather in a group, until an access that may touch the same bytes closes
//! it. The loads of a group can then all happen at the first, and its stores at the last.

use smallvec::SmallVec;
use wavelift_ir::analysis::KnownBits;
use wavelift_ir::{
    AddrSpace, BinaryOp, Block, Builder, CastOp, Effect, Flags, Function, Intrinsic, MemFlags, Memory, Op, Type, Value,
};

use crate::graph::Graph;
use crate::objects::{Object, Objects, VOLATILE_BUFFER, copies_to_lds, may_alias, pointer_of};
use crate::simplify::Simplify;
use crate::{Limits, OptionalPasses};

const MAX_GROUPS: usize = 24;
const MAX_MEMBERS: usize = 128;
/// The most bytes that one instruction moves for each lane, and for the whole wave.
const WIDEST_ACCESS: i64 = 16;
const WIDEST_SCALAR_LOAD: i64 = 64;
/// The policy bit that says that neighbouring offsets are apart in memory: bit 6 on RDNA 4, and bit 3 before.
const SWIZZLED_BUFFER: u128 = 1 << 3 | 1 << 6;

/// An address without its constant.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Base {
    Pointer(Value),
    Buffer { resource: Value, offset: Value, scalar_offset: Value, policy: Value },
}

#[derive(Clone, Copy)]
struct Member {
    inst: Value,
    /// Its place in the block.
    position: u32,
    start: i64,
    end: i64,
    /// What it loads or stores.
    data: Value,
    memory: Memory,
}

impl Member {
    fn overlaps(&self, other: &Member) -> bool {
        self.start < other.end && other.start < self.end
    }
}

struct Group {
    base: Base,
    place: (Object, AddrSpace),
    is_store: bool,
    flags: MemFlags,
    members: SmallVec<[Member; 4]>,
    /// For loads: the bytes from this base whose stores may end up after the first.
    stored: Option<(i64, i64)>,
}

#[derive(Default)]
pub(crate) struct MergeAccesses {
    open: Vec<Group>,
    /// New instructions, each with the place of the one that it goes before.
    additions: Vec<(u32, Value)>,
    dropped: Vec<u32>,
}

struct Sweep<'a> {
    b: Builder<'a>,
    state: &'a mut MergeAccesses,
    objects: &'a Objects,
    simplify: &'a Simplify,
    skip: OptionalPasses,
}

impl MergeAccesses {
    /// Leaves aliases behind. True if anything changed.
    pub fn run(
        &mut self,
        func: &mut Function,
        graph: &Graph,
        objects: &Objects,
        simplify: &Simplify,
        limits: &Limits,
    ) -> bool {
        let b = Builder::new(func, Function::ENTRY);
        let mut sweep = Sweep { b, state: self, objects, simplify, skip: limits.skip };
        graph.cfg.order().iter().fold(false, |changed, &block| sweep.block(block) | changed)
    }
}

impl Sweep<'_> {
    fn block(&mut self, block: Block) -> bool {
        self.b.block = block;
        let mut insts = std::mem::take(&mut self.b.func.blocks[block].insts);
        for (position, &value) in insts.iter().enumerate() {
            if self.b.func.op(value).effect() >= Effect::Reads {
                self.visit(value, position as u32);
            }
        }
        self.close(|_| true);
        let MergeAccesses { additions, dropped, .. } = self.state;
        let changed = !dropped.is_empty();
        if changed {
            additions.sort_by_key(|&(position, _)| position);
            dropped.sort_unstable();
            let (mut additions, mut dropped) = (additions.drain(..).peekable(), dropped.drain(..).peekable());
            for (position, value) in (0..).zip(std::mem::take(&mut insts)) {
                while let Some((_, addition)) = additions.next_if(|&(before, _)| before == position) {
                    insts.push(addition);
                }
                insts.extend(dropped.next_if_eq(&position).is_none().then_some(value));
            }
        }
        self.b.func.blocks[block].insts = insts;
        changed
    }

    fn visit(&mut self, value: Value, position: u32) {
        let func = &*self.b.func;
        let op = func.op(value);
        let is_ordered = matches!(op, Op::Load(m) | Op::Store(m) | Op::Atomic(_, m) | Op::CmpXchg(m) if !m.is_plain());
        let Some((index, writes)) = pointer_of(op).filter(|_| !is_ordered && !copies_to_lds(op)) else {
            if op.effect() >= Effect::Ordered {
                self.close(|_| true);
            }
            return;
        };
        let pointer = func.args(value)[index];
        let place = (self.objects.of(pointer), func.ty(pointer).addr_space().unwrap_or(AddrSpace::Flat));
        let Some((base, member)) = describe(func, &self.simplify.known, value, position) else {
            return self.close(|group| may_alias(group.place, place));
        };
        if !self.skip.contains(OptionalPasses::FORWARD_MEMORY) && self.forward(base, &member, writes) {
            return;
        }
        let flags = member.memory.flags;
        self.close(|group| match group.base == base {
            _ if (flags | group.flags).contains(MemFlags::INVARIANT) && group.members.len() < MAX_MEMBERS => false,
            false => (writes || group.is_store) && may_alias(group.place, place),
            true if group.members.len() >= MAX_MEMBERS => true,
            true if group.is_store => group.members.iter().any(|other| other.overlaps(&member)),
            true => !writes && group.stored.is_some_and(|(start, end)| start < member.end && member.start < end),
        });
        for group in self.state.open.iter_mut().filter(|group| writes && group.base == base && !group.is_store) {
            let (start, end) = group.stored.unwrap_or((member.start, member.end));
            group.stored = Some((start.min(member.start), end.max(member.end)));
        }
        let open = &mut self.state.open;
        match open.iter_mut().find(|group| (group.base, group.is_store, group.flags) == (base, writes, flags)) {
            Some(group) => group.members.push(member),
            None => {
                let members = [member].into_iter().collect();
                // Stores that are still open may sink past this load, to which later loads rise.
                let sinking = open.iter().filter(|group| !writes && group.is_store && group.base == base);
                let spans = sinking.flat_map(|group| &group.members).map(|store| (store.start, store.end));
                let stored = spans.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
                open.push(Group { base, place, is_store: writes, flags, members, stored });
                if open.len() > MAX_GROUPS {
                    let oldest = open.remove(0);
                    self.merge(oldest);
                }
            }
        }
    }

    /// Drops the store that a store overwrites or that changes nothing, or answers a load with what is known to be
    /// there. True if `member` itself is gone.
    fn forward(&mut self, base: Base, member: &Member, writes: bool) -> bool {
        for group in self.state.open.iter_mut().filter(|group| group.base == base) {
            let is_stale = group.stored.is_some_and(|(start, end)| start < member.end && member.start < end);
            let same = group.members.iter().position(|other| (other.start, other.end) == (member.start, member.end));
            let Some(index) = same.filter(|_| !is_stale) else { continue };
            // A store outside a buffer's range is dropped, so a load does not give it back.
            if writes && group.is_store {
                self.state.dropped.push(group.members.remove(index).position);
            } else if writes && group.members[index].data == bare(self.b.func, member.data) {
                self.state.dropped.push(member.position);
                return true;
            } else if !writes && (!group.is_store || matches!(base, Base::Pointer(_))) {
                let (earlier, own) = (group.members[index].data, self.b.func.values[member.inst]);
                if !group.is_store {
                    // The earlier load stands for both, so it promises no more than both did.
                    let kept = &mut self.b.func.values[earlier];
                    kept.leading_zeros = kept.leading_zeros.min(if kept.ty == own.ty { own.leading_zeros } else { 0 });
                }
                let known = self.b.bitcast(own.ty, earlier);
                self.b.func.replace(member.inst, known);
                self.state.dropped.push(member.position);
                self.place_at(member.position);
                return true;
            }
        }
        false
    }

    /// Sends what the builder has made to its place.
    fn place_at(&mut self, position: u32) {
        self.state.additions.extend(self.b.func.blocks[self.b.block].insts.drain(..).map(|value| (position, value)));
    }

    fn close(&mut self, mut chosen: impl FnMut(&Group) -> bool) {
        let mut index = 0;
        while index < self.state.open.len() {
            if chosen(&self.state.open[index]) {
                let group = self.state.open.remove(index);
                self.merge(group);
            } else {
                index += 1;
            }
        }
    }

    fn merge(&mut self, mut group: Group) {
        if self.skip.contains(OptionalPasses::MERGE_ACCESSES) {
            return;
        }
        group.members.sort_by_key(|member| member.start);
        let mut rest = &group.members[..];
        while rest.len() > 1 {
            let count = self.run_length(&group, rest);
            if count > 1 {
                self.merge_run(&group, &rest[..count]);
            }
            rest = &rest[count..];
        }
    }

    /// How many of the first members can be one access.
    fn run_length(&self, group: &Group, members: &[Member]) -> usize {
        let first = &members[0];
        let is_scalar = matches!(group.base, Base::Pointer(base) if self.simplify.seems_uniform(base))
            && group.flags.intersects(MemFlags::INVARIANT | MemFlags::NO_CLOBBER)
            && first.memory.align() >= 4;
        let widest = if is_scalar { WIDEST_SCALAR_LOAD } else { WIDEST_ACCESS };
        let mut best = 1;
        for (index, pair) in members.windows(2).enumerate() {
            let bytes = pair[1].end - first.start;
            let offset = pair[1].start - first.start;
            if pair[0].end != pair[1].start || bytes > widest || offset % (pair[1].end - pair[1].start).min(4) != 0 {
                break;
            }
            let is_aligned = match (group.base, group.place.1) {
                // A buffer checks its range a dword at a time.
                (Base::Buffer { .. }, _) => pair.iter().all(|member| (member.end - member.start) % 4 == 0),
                (_, AddrSpace::Global | AddrSpace::Constant) => true,
                _ => first.memory.align() as i64 >= bytes.min(4),
            };
            if !is_aligned {
                break;
            }
            let is_whole = bytes == 12 && (group.place.1 != AddrSpace::Local || first.memory.align() >= 16);
            if bytes.count_ones() == 1 || is_whole {
                best = index + 2;
            }
        }
        best
    }

    fn merge_run(&mut self, group: &Group, run: &[Member]) {
        let (first, func) = (&run[0], &*self.b.func);
        let types = run.iter().map(|member| func.ty(member.data));
        let narrowest = types.clone().map(|ty| ty.element_bits()).fold(32, u32::min);
        let element = match types.map(Type::element).reduce(|a, b| if a == b { a } else { Type::VOID }) {
            Some(element) if element != Type::VOID && element.bits() <= 64 => element,
            _ => Type::int(narrowest),
        };
        let lanes = |start: i64, end: i64| ((end - start) / i64::from(element.bytes())) as u16;
        let ty = element.with_lanes(lanes(first.start, run[run.len() - 1].end));
        let positions = run.iter().map(|member| member.position);
        self.state.dropped.extend(positions.clone());
        self.b.loc = func.values[first.inst].loc;
        if group.is_store {
            let mut elements = SmallVec::<[Value; 16]>::new();
            for member in run {
                let count = lanes(member.start, member.end);
                let data = self.b.bitcast(element.with_lanes(count), member.data);
                elements.extend((0..count).map(|lane| self.b.extract(data, lane)));
            }
            let data = self.b.build_vector(&elements);
            self.access(group.base, first, Type::VOID, &[data]);
            return self.place_at(positions.max().unwrap_or(0));
        }
        let whole = self.access(group.base, first, ty, &[]);
        self.place_at(positions.min().unwrap_or(0));
        for member in run {
            let range = lanes(first.start, member.start)..lanes(first.start, member.end);
            let elements: SmallVec<[Value; 16]> = range.map(|lane| self.b.extract(whole, lane)).collect();
            let part = self.b.build_vector(&elements);
            let part = self.b.bitcast(self.b.func.ty(member.inst), part);
            self.b.func.replace(member.inst, part);
            self.place_at(member.position);
        }
    }

    /// An access like `first`, which stores `data` if there is any.
    fn access(&mut self, base: Base, first: &Member, ty: Type, data: &[Value]) -> Value {
        let mut args = SmallVec::<[Value; 5]>::new();
        match base {
            Base::Pointer(base) => {
                args.push(self.b.ptr_add_imm(base, first.start));
                args.extend_from_slice(data);
            }
            Base::Buffer { resource, offset, scalar_offset, policy } => {
                args.extend_from_slice(data);
                args.extend([
                    resource,
                    self.b.binary_imm(BinaryOp::Add, offset, first.start.into()),
                    scalar_offset,
                    policy,
                ]);
            }
        }
        self.b.push(self.b.func.op(first.inst), ty, &args)
    }
}

/// `value` without its changes of type.
fn bare(func: &Function, value: Value) -> Value {
    let source = |&value: &Value| (func.op(value) == Op::Cast(CastOp::Bitcast)).then(|| func.args(value)[0]);
    std::iter::successors(Some(value), source).last().unwrap_or(value)
}

/// A plain load or store, as a base and a range of bytes.
fn describe(func: &Function, known: &KnownBits, inst: Value, position: u32) -> Option<(Base, Member)> {
    let split = |value: Value| {
        let is_sum = matches!(func.op(value), Op::PtrAdd | Op::Binary(BinaryOp::Add))
            || func.op(value) == Op::Binary(BinaryOp::Or) && func.values[value].flags.contains(Flags::DISJOINT);
        let &[inner, offset] = func.args(value) else { return None };
        let constant = func.ty(offset).sign_extend(func.as_constant(offset).filter(|_| is_sum)?);
        (constant.abs() < 1 << 30).then_some((inner, constant as i64))
    };
    let (base, start, data, memory) = match (func.op(inst), func.args(inst)) {
        (Op::Load(memory) | Op::Store(memory), [pointer, data @ ..]) => {
            let (base, start) = split(*pointer).unwrap_or((*pointer, 0));
            (Base::Pointer(base), start, data, memory)
        }
        (
            Op::Intrinsic(Intrinsic::BufferLoad | Intrinsic::BufferStore),
            &[ref data @ .., resource, offset, scalar_offset, policy],
        ) if func.as_constant(policy)? & (VOLATILE_BUFFER | SWIZZLED_BUFFER) == 0 => {
            // An offset that wraps from out of range to in range must stay an access of its own.
            let parts = split(offset).filter(|&(inner, start)| start > 0 && known.get(func, inner).is_non_negative());
            let (offset, start) = parts.unwrap_or((offset, 0));
            (Base::Buffer { resource, offset, scalar_offset, policy }, start, data, Memory::default())
        }
        _ => return None,
    };
    let data = data.first().copied().unwrap_or(inst);
    Some((base, Member { inst, position, start, end: start + i64::from(func.ty(data).bytes()), data, memory }))
}
