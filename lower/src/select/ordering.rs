//! The memory model: cache bits, and the waits and cache maintenance around ordered accesses.

use wavelift_ir::{MemFlags, Memory, Ordering, Scope, Value};
use wavelift_isa::{Access, Cache, CacheOps, Counters, Flags, Inst, Op, Space};

use super::Selector;

const VECTOR: Counters = Counters::VECTOR_LOAD.union(Counters::VECTOR_STORE);

impl Selector<'_> {
    pub(super) fn wait(&mut self, counters: Counters) {
        let op = if counters.is_empty() { Op::ScheduleBarrier } else { Op::Wait };
        self.push(Inst::new(op, &[], &[]).with_imm(counters.bits().into()));
    }

    pub(super) fn workgroup_is_one_wave(&self) -> bool {
        self.func.attributes.kernel && self.func.attributes.max_workgroup_size <= self.target.wave_size
    }

    /// The scope's place in the tables of the memory model, if other waves are in it at all.
    fn scope_index(&self, memory: Memory) -> Option<usize> {
        match memory.scope {
            _ if memory.ordering == Ordering::NotAtomic => None,
            Scope::Thread | Scope::Wave => None,
            Scope::Workgroup if self.workgroup_is_one_wave() => None,
            scope => Some(scope as usize - Scope::Workgroup as usize),
        }
    }

    /// Like [`Selector::scope_index`], but none if the caches need not be told.
    fn cache_scope(&self, memory: Memory) -> Option<usize> {
        self.scope_index(memory).filter(|&index| index > 0 || self.target.has_workgroup_cache_scope())
    }

    /// Gives the last instruction its cache bits, and tells the scheduler what it may assume.
    pub(super) fn describe_access(&mut self, pointer: Value, memory: Memory) {
        let (model, op, alias_set) = (self.target.memory_model(), self.last().op, self.alias_set_of(pointer));
        let direction = usize::from(op.is(Flags::STORE));
        let by_scope = match op.is(Flags::ATOMIC) {
            true => &model.read_modify_write,
            false => [&model.atomic_load, &model.atomic_store][direction],
        };
        let cache = match op.space() {
            Some(Space::Lds) => Cache::empty(),
            _ if memory.ordering != Ordering::NotAtomic => {
                self.cache_scope(memory).map_or(Cache::empty(), |scope| by_scope[scope])
            }
            _ if memory.flags.contains(MemFlags::VOLATILE) => model.volatile[direction],
            _ if memory.flags.contains(MemFlags::NONTEMPORAL) => model.nontemporal[direction],
            _ => Cache::empty(),
        };
        let inst = self.last();
        inst.mods.cache |= cache;
        inst.alias_set = alias_set;
        inst.access.set(Access::INVARIANT, memory.flags.contains(MemFlags::INVARIANT) && memory.is_plain());
        inst.access.set(Access::ORDERED, !memory.is_plain());
    }

    /// The accesses that an ordering makes wait.
    fn ordered_counters(&self, memory: Memory) -> Counters {
        let Some(scope) = self.scope_index(memory) else { return Counters::empty() };
        let is_in_order = scope == 0 && self.target.memory_model().in_order_within_unit;
        let mut counters = Counters::empty();
        counters.set(VECTOR, !is_in_order && !memory.flags.contains(MemFlags::ORDERS_ONLY_LOCAL));
        if !memory.flags.contains(MemFlags::ORDERS_ONLY_GLOBAL) {
            counters |= Counters::LDS;
            // A load to LDS counts as a vector load.
            counters.set(Counters::VECTOR_LOAD, counters.contains(Counters::VECTOR_LOAD) || self.linkage.loads_to_lds);
        }
        counters
    }

    fn maintain_caches(&mut self, memory: Memory, table: &[CacheOps; 3]) {
        let scope = self.cache_scope(memory).filter(|_| !memory.flags.contains(MemFlags::ORDERS_ONLY_LOCAL));
        for &(op, cache) in scope.map_or(&[][..], |scope| table[scope]) {
            self.push(Inst::new(op, &[], &[])).mods.cache = cache;
        }
    }

    fn release(&mut self, memory: Memory) {
        if self.scope_index(memory).is_some() && !memory.flags.contains(MemFlags::ORDERS_ONLY_LOCAL) {
            self.release_scalar_loads();
        }
        self.maintain_caches(memory, &self.target.memory_model().write_back);
        self.wait(self.ordered_counters(memory));
    }

    pub(super) fn fence(&mut self, memory: Memory) {
        if memory.ordering.releases() {
            self.release(memory);
        } else {
            self.wait(self.ordered_counters(memory));
        }
        if memory.ordering.acquires() {
            self.maintain_caches(memory, &self.target.memory_model().invalidate);
        }
    }

    pub(super) fn before_access(&mut self, space: Space, memory: Memory, writes: bool) {
        match memory.ordering {
            _ if space == Space::Scratch => {}
            ordering if writes && ordering.releases() => self.release(memory),
            Ordering::SeqCst => self.wait(self.ordered_counters(memory)),
            _ => {}
        }
    }

    pub(super) fn after_access(&mut self, space: Space, memory: Memory, reads: bool) {
        if reads && memory.ordering.acquires() && space != Space::Scratch {
            self.fence(Memory { ordering: Ordering::Acquire, ..memory });
        } else if memory.flags.contains(MemFlags::VOLATILE) && space != Space::Lds {
            self.wait(if reads { Counters::VECTOR_LOAD } else { Counters::VECTOR_STORE });
        }
    }
}
