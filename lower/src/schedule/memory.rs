//! Which memory accesses must stay in order.
//!
//! Stores to one kind of memory keep their order. A load follows the last store that may overlap it, and precedes the
//! next one. Only the latest accesses are compared; older ones are assumed to overlap, so the work stays linear.

use std::collections::VecDeque;
use std::ops::Range;

use wavelift_isa::machine::vregs;
use wavelift_isa::{Access, Flags, Inst, Kind, Operand, Space, VReg};

use super::NONE;

/// How many loads, and how many stores, a new access is compared with.
const REMEMBERED: usize = 24;

/// What is known of the bytes that an access touches.
#[derive(Clone)]
struct Footprint {
    node: u32,
    alias_set: u16,
    /// Everything in the address but the offset, and the offsets of its bytes.
    place: Option<(Base, Range<i32>)>,
}

#[derive(Clone, Copy, PartialEq)]
struct Base {
    space: Space,
    vector: [VReg; 2],
    scalar: [VReg; 2],
}

impl Footprint {
    fn of(inst: &Inst, node: u32, tuples: &[VReg]) -> Footprint {
        let registers = |operand: &Operand| match *vregs(operand, tuples) {
            [] if *operand == Operand::None => Some([VReg::UNDEF; 2]),
            [only] => Some([only, VReg::UNDEF]),
            [low, high] => Some([low, high]),
            _ => None,
        };
        let place = || {
            let (Kind::Load { bytes, .. } | Kind::Store { bytes, .. }) = inst.op.kind() else { return None };
            let space = inst.op.space().filter(|_| !inst.op.is(Flags::PAIRED | Flags::READS_M0 | Flags::CROSS_LANE))?;
            let scalar = match space {
                Space::Flat | Space::Global | Space::Scratch => &inst.srcs[2],
                Space::Lds => &Operand::None,
                Space::Buffer | Space::Scalar | Space::ScalarBuffer => return None,
            };
            let base = Base { space, vector: registers(&inst.srcs[0])?, scalar: registers(scalar)? };
            Some((base, inst.mods.imm..inst.mods.imm + i32::from(bytes)))
        };
        // A load to LDS has two addresses, and the set speaks of only one.
        let alias_set = if matches!(inst.op.kind(), Kind::LoadToLds { .. }) { 0 } else { inst.alias_set };
        Footprint { node, alias_set, place: place() }
    }

    fn may_overlap(&self, other: &Footprint) -> bool {
        if self.alias_set != other.alias_set && self.alias_set != 0 && other.alias_set != 0 {
            return false;
        }
        match (&self.place, &other.place) {
            (Some((base, a)), Some((other_base, b))) if base == other_base => a.start < b.end && b.start < a.end,
            _ => true,
        }
    }
}

/// The accesses to one kind of memory since the last fence.
#[derive(Default)]
struct History {
    stores: VecDeque<Footprint>,
    /// The loads that no store follows yet.
    loads: Vec<Footprint>,
}

impl History {
    fn load(&mut self, load: Footprint, follow: &mut impl FnMut(u32)) {
        let forgotten = self.stores.front().filter(|_| self.stores.len() == REMEMBERED);
        if let Some(store) = self.stores.iter().rfind(|store| store.may_overlap(&load)).or(forgotten) {
            follow(store.node);
        }
        self.loads.push(load);
    }

    fn store(&mut self, store: Footprint, follow: &mut impl FnMut(u32)) {
        self.stores.back().into_iter().for_each(|previous| follow(previous.node));
        self.loads.drain(..self.loads.len().saturating_sub(REMEMBERED)).for_each(|load| follow(load.node));
        self.loads.extract_if(.., |load| load.may_overlap(&store)).for_each(|load| follow(load.node));
        if self.stores.len() == REMEMBERED {
            self.stores.pop_front();
        }
        self.stores.push_back(store);
    }
}

const GLOBAL: usize = 0;
const LDS: usize = 1;
const SCRATCH: usize = 2;

#[derive(Default)]
pub(super) struct MemoryOrder {
    histories: [History; 3],
    fence: u32,
}

impl MemoryOrder {
    pub fn clear(&mut self) {
        for history in &mut self.histories {
            history.stores.clear();
            history.loads.clear();
        }
        self.fence = NONE;
    }

    /// Records `inst` of `node`, and calls `follow` with each node that it must follow.
    pub fn add(&mut self, inst: &Inst, node: u32, tuples: &[VReg], mut follow: impl FnMut(u32)) {
        let is_fence = inst.op.is(Flags::SIDE_EFFECTS) || inst.access.contains(Access::ORDERED);
        let stores = inst.op.is(Flags::STORE);
        if !is_fence && !stores && inst.access.contains(Access::INVARIANT) {
            return;
        }
        if self.fence != NONE {
            follow(self.fence);
        }
        if is_fence {
            for history in &self.histories {
                history.stores.back().into_iter().chain(&history.loads).for_each(|access| follow(access.node));
            }
            self.clear();
            self.fence = node;
            return;
        }
        let kinds: &[usize] = match inst.op.space() {
            _ if matches!(inst.op.kind(), Kind::LoadToLds { .. }) => &[GLOBAL, LDS, SCRATCH],
            Some(Space::Global | Space::Buffer | Space::Scalar | Space::ScalarBuffer) => &[GLOBAL],
            Some(Space::Lds) => &[LDS],
            Some(Space::Scratch) => &[SCRATCH],
            Some(Space::Flat) | None => &[GLOBAL, LDS, SCRATCH],
        };
        let footprint = Footprint::of(inst, node, tuples);
        for &kind in kinds {
            if stores {
                self.histories[kind].store(footprint.clone(), &mut follow);
            } else {
                self.histories[kind].load(footprint.clone(), &mut follow);
            }
        }
    }
}
