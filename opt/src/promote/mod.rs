//! Moves stack objects into registers.
//!
//! [`objects`] finds the allocas whose address goes nowhere but into plain accesses. Each is cut into *slots* wherever
//! an access begins or ends, so that every access covers whole slots, and each slot becomes an SSA variable
//! ([`variables`]). An access of several slots, or in another type, is put together from their values ([`bytes`]).
//!
//! The alloca itself becomes a made-up constant address, so that what is computed from it stays valid: comparisons, and
//! the indices of run-time accesses. Promoting an object can free another whose address it held, so the pass repeats.
//! It keeps legal IR legal.

mod bytes;
mod objects;
mod variables;

use cranelift_entity::EntityRef;
use smallvec::SmallVec;
use wavelift_ir::{BinaryOp, Builder, Function, Op, Type, Value};

use self::objects::{Access, Objects, Place};
use self::variables::Variables;
use crate::dead_code::DeadCode;
use crate::graph::Graph;

/// A round removes one level of pointers to pointers.
const MAX_ROUNDS: usize = 12;

/// What to do with a small object that is accessed at places known only at run time.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Indexed {
    /// Unrolling may yet make the places constant.
    Leave,
    Promote,
}

#[derive(Clone, Copy)]
struct Slot {
    object: u32,
    start: i64,
    /// `VOID` for the end of an object.
    ty: Type,
}

#[derive(Default)]
pub(crate) struct Promote {
    objects: Objects,
    /// Sorted. A slot ends where the next one starts.
    slots: Vec<Slot>,
    variables: Variables,
}

pub(crate) fn has_allocas(func: &Function) -> bool {
    func.blocks.values().flat_map(|data| &data.insts).any(|&value| matches!(func.op(value), Op::Alloca { .. }))
}

impl Promote {
    /// Says whether anything was promoted. If so, it leaves no dead code. It changes no edge.
    pub fn run(&mut self, func: &mut Function, graph: &mut Graph, dead_code: &mut DeadCode, indexed: Indexed) -> bool {
        for round in 0..MAX_ROUNDS {
            if !has_allocas(func) {
                return round > 0;
            }
            graph.update(func);
            func.resolve_aliases();
            if !self.objects.find(func, &graph.cfg, indexed) {
                return round > 0;
            }
            self.cut_slots(func);
            self.place_parameters(func, graph);
            self.rewrite(func, graph);
            dead_code.run(func, graph);
        }
        true
    }

    fn cut_slots(&mut self, func: &Function) {
        self.slots.clear();
        for access in &self.objects.accesses {
            let object = access.object;
            let (start, end) = self.objects.extent(func, access);
            let step = if let Place::Indexed { granule } = access.place { granule.min(4) } else { end - start };
            let cuts = (start..end).step_by(step as usize).chain([end]);
            self.slots.extend(cuts.map(|start| Slot { object, start, ty: Type::VOID }));
        }
        self.slots.sort_unstable_by_key(|slot| (slot.object, slot.start));
        self.slots.dedup_by_key(|slot| (slot.object, slot.start));
        for index in 0..self.slots.len() {
            let slot = self.slots[index];
            let next = self.slots.get(index + 1).filter(|next| next.object == slot.object);
            self.slots[index].ty = next.map_or(Type::VOID, |next| bytes::plain_type(next.start - slot.start));
        }
        // A slot takes the most telling type in which it is accessed, which saves casts and keeps pointers pointers.
        let rank = |ty: Type| (ty.addr_space().is_some(), ty.is_float(), !ty.is_vector());
        for access in &self.objects.accesses {
            let (ty, range) = (access.ty(func), self.covered(func, access));
            for slot in &mut self.slots[range] {
                let fitting = [ty, ty.element()].into_iter().find(|ty| ty.bits() == slot.ty.bits());
                slot.ty = fitting.filter(|&ty| rank(ty) > rank(slot.ty)).unwrap_or(slot.ty);
            }
        }
    }

    /// The slot that holds the byte at `offset`.
    fn slot_at(&self, object: u32, offset: i64) -> usize {
        self.slots.partition_point(|slot| (slot.object, slot.start) <= (object, offset)) - 1
    }

    fn covered(&self, func: &Function, access: &Access) -> std::ops::Range<usize> {
        let (start, end) = self.objects.extent(func, access);
        let first = self.slot_at(access.object, start);
        first..first + self.slots[first..].iter().take_while(|slot| slot.start < end).count()
    }

    fn place_parameters(&mut self, func: &mut Function, graph: &Graph) {
        self.variables.reset(self.slots.iter().map(|slot| slot.ty));
        for access in &self.objects.accesses {
            let stores = matches!(func.op(access.inst), Op::Store(_));
            for slot in self.covered(func, access) {
                if !stores || matches!(access.place, Place::Indexed { .. }) {
                    self.variables.note_read(slot, access.block);
                }
                if stores {
                    self.variables.note_write(slot, access.block);
                }
            }
        }
        self.variables.place_parameters(func, graph);
    }

    fn rewrite(&mut self, func: &mut Function, graph: &Graph) {
        for &block in graph.dominators.preorder() {
            self.variables.enter(func, graph, block);
            let insts = std::mem::take(&mut func.blocks[block].insts);
            func.blocks[block].insts.reserve(insts.len());
            let mut build = Builder::new(func, block);
            for value in insts {
                let Some(index) = self.objects.access_of[value.index()] else {
                    build.keep(value);
                    continue;
                };
                build.func.resolve_args(value);
                build.loc = build.func.values[value].loc;
                let access = self.objects.accesses[index as usize];
                match (access.place, build.func.op(value)) {
                    (Place::Fixed(start), Op::Load(_)) => {
                        let ty = build.func.ty(value);
                        let loaded = self.read(&mut build, access.object, start, ty);
                        build.func.replace(value, loaded);
                    }
                    (Place::Fixed(start), _) => {
                        let stored = build.func.args(value)[1];
                        self.write(&mut build, access.object, start, stored);
                    }
                    (Place::Indexed { granule }, _) => self.indexed(&mut build, &access, granule),
                }
            }
            self.variables.leave(func, block);
        }
        self.objects.replace_allocas(func);
    }

    fn read(&mut self, build: &mut Builder, object: u32, start: i64, ty: Type) -> Value {
        let index = self.slot_at(object, start);
        let slot = self.slots[index];
        let offset = (start - slot.start) as u32;
        if offset + ty.bytes() <= slot.ty.bytes() {
            let value = self.variables.read(build.func, index);
            return bytes::slice(build, value, offset, ty);
        }
        bytes::assemble(build, ty, |build, offset, part| self.read(build, object, start + i64::from(offset), part))
    }

    fn write(&mut self, build: &mut Builder, object: u32, start: i64, value: Value) {
        let (mut index, end) = (self.slot_at(object, start), start + i64::from(build.func.ty(value).bytes()));
        while self.slots[index].start < end {
            let slot = self.slots[index];
            let part = bytes::slice(build, value, (slot.start - start) as u32, slot.ty);
            self.variables.write(index, part);
            index += 1;
        }
    }

    /// The access starts at some multiple of `granule`. So each of its words is one lane of the vector of the object's
    /// words that lie `granule` apart.
    fn indexed(&mut self, build: &mut Builder, access: &Access, granule: i64) {
        let (ty, size) = (access.ty(build.func), self.objects.extent(build.func, access).1);
        let word = bytes::plain_type(granule.min(4));
        let offset = objects::address_as_integer(build, build.func.args(access.inst)[0]);
        let first_lane = build.binary_imm(BinaryOp::LShr, offset, granule.ilog2().into());
        let stored = build.func.args(access.inst).get(1).copied();
        let mut loaded = SmallVec::<[Value; 4]>::new();
        for within in (0..ty.bytes()).step_by(word.bytes() as usize) {
            // Where this word would be, for each place at which the access fits.
            let places = (0..=size - i64::from(ty.bytes())).step_by(granule as usize).map(|at| at + i64::from(within));
            let words: SmallVec<[Value; 16]> =
                places.clone().map(|at| self.read(build, access.object, at, word)).collect();
            let vector = build.build_vector(&words);
            let Some(stored) = stored else {
                loaded.push(if words.len() == 1 {
                    vector
                } else {
                    build.push(Op::Extract, word, &[vector, first_lane])
                });
                continue;
            };
            let mut new = bytes::slice(build, stored, within, word);
            if words.len() > 1 {
                new = build.push(Op::Insert, build.func.ty(vector), &[vector, new, first_lane]);
            }
            for (lane, at) in (0..).zip(places) {
                let element = build.extract(new, lane);
                self.write(build, access.object, at, element);
            }
        }
        if stored.is_none() {
            let words = build.build_vector(&loaded);
            let value = bytes::slice(build, words, 0, ty);
            build.func.replace(access.inst, value);
        }
    }
}
