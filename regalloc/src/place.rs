//! Gives each web a register, or a run of them, for its whole life.
//!
//! Tuples go first, widest first, each to the lowest base at which every element is free during its own ranges.
//! The 32-bit webs then go to the lowest free register, earliest first. If that misses the goal, they are placed again
//! longest first, then as regalloc2 proposes, which costs the most. The best result is kept.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::NONE;
use crate::busy::{Busy, RegSet};
use crate::ion::Ion;
use crate::webs::{Class, Webs};

/// The registers that the webs of one class may have.
#[derive(Clone, Copy)]
pub(crate) struct Room {
    pub class: Class,
    pub cells: u32,
    /// The most webs that are live at once.
    pub peak: u32,
    /// A count that is as good as any lower one.
    pub goal: u32,
    pub limit: u32,
    pub reserved: RegSet,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Strategy {
    /// Best without tuples, where the problem is nearly that of colouring intervals.
    EarliestFirst,
    /// Best where tuples leave only short holes. Long tuples also go before short ones of their width.
    LongestFirst,
    Ion,
}

#[derive(Clone, Copy)]
pub(crate) struct Item {
    pub first: u32,
    pub start: u32,
    pub end: u32,
}

#[derive(Default)]
struct Attempt {
    /// Each web's first node and first register.
    placed: Vec<(u32, u32)>,
    failed: Vec<u32>,
    count: u32,
}

#[derive(Default)]
pub(crate) struct Placer {
    busy: Busy,
    ion: Ion,
    tuples: Vec<Item>,
    singles: Vec<Item>,
    current: Attempt,
    best: Attempt,
}

impl Placer {
    /// Writes the register of every root node of the class to `registers`, and returns how many are used.
    /// Otherwise it returns the first nodes of the webs that found no room.
    pub fn place(
        &mut self,
        webs: &Webs,
        room: &Room,
        blocked: &[(u32, u32)],
        registers: &mut [u32],
    ) -> Result<u32, &[u32]> {
        self.collect(webs, room.class);
        for strategy in [Strategy::EarliestFirst, Strategy::LongestFirst, Strategy::Ion] {
            self.attempt(webs, room, blocked, strategy);
            let cost = |attempt: &Attempt| (attempt.failed.len(), attempt.count);
            if strategy == Strategy::EarliestFirst || cost(&self.current) < cost(&self.best) {
                std::mem::swap(&mut self.current, &mut self.best);
            }
            if self.best.failed.is_empty() && self.best.count <= room.goal {
                break;
            }
        }
        if !self.best.failed.is_empty() {
            return Err(&self.best.failed);
        }
        for &(first, base) in &self.best.placed {
            webs.elements(first).zip(base..).for_each(|(node, register)| registers[node as usize] = register);
        }
        Ok(self.best.count)
    }

    fn collect(&mut self, webs: &Webs, class: Class) {
        self.tuples.clear();
        self.singles.clear();
        for (first, web) in webs.firsts().filter(|&(first, web)| web.class == class && first != webs.pinned) {
            let hulls = webs.elements(first).filter_map(|node| webs.hull(node));
            let hull = hulls.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end));
            match hull {
                Some(hull) if web.width == 1 && web.align == 1 => {
                    self.singles.push(Item { first, start: hull.start, end: hull.end });
                }
                Some(hull) => self.tuples.push(Item { first, start: hull.start, end: hull.end }),
                // An operand that is wholly undefined still needs registers that exist.
                None if web.width > 1 => self.tuples.push(Item { first, start: 0, end: 0 }),
                None => {}
            }
        }
    }

    fn attempt(&mut self, webs: &Webs, room: &Room, blocked: &[(u32, u32)], strategy: Strategy) {
        self.busy.reset(room.cells);
        self.current.placed.clear();
        self.current.failed.clear();
        self.current.count = 0;
        if room.class == Class::Register && webs.pinned != NONE {
            self.commit(webs, webs.pinned, 0);
            blocked.iter().for_each(|&(register, cell)| self.busy.take(register, cell..cell + 1));
        }
        let rank = |item: &Item| match strategy {
            Strategy::LongestFirst => u32::MAX - (item.end - item.start),
            _ => item.start,
        };
        self.tuples.sort_by_key(|item| (Reverse(webs.node(item.first).width), rank(item)));
        for index in 0..self.tuples.len() {
            self.fit_tuple(webs, room, self.tuples[index].first);
        }
        let mut unavailable = room.reserved;
        unavailable |= RegSet::of(room.limit..256);
        self.singles.sort_by_key(rank);
        if strategy == Strategy::Ion {
            return self.follow_ion(webs, room, unavailable);
        }
        for index in 0..self.singles.len() {
            self.fit_single(webs, unavailable, self.singles[index].first, NONE);
        }
    }

    fn follow_ion(&mut self, webs: &Webs, room: &Room, unavailable: RegSet) {
        let count = self.current.count.max(room.peak).min(room.limit);
        self.ion.propose(webs, &self.current.placed, &self.singles, count, room.reserved);
        for left_over in [false, true] {
            for index in 0..self.singles.len() {
                let proposal = self.ion.proposals[index];
                if (proposal == NONE) == left_over {
                    self.fit_single(webs, unavailable, self.singles[index].first, proposal);
                }
            }
        }
    }

    fn fit_tuple(&mut self, webs: &Webs, room: &Room, first: u32) {
        let web = webs.node(first);
        let mut excluded = RegSet::of((room.limit + 1).saturating_sub(web.width.into())..256);
        for node in webs.elements(first) {
            let mut taken = room.reserved;
            webs.ranges(node).for_each(|cells| taken |= self.busy.during(cells));
            excluded |= taken.shifted_down(node - first);
        }
        match excluded.first_absent(web.align) {
            Some(base) => self.commit(webs, first, base),
            None => self.current.failed.push(first),
        }
    }

    #[inline]
    fn fit_single(&mut self, webs: &Webs, mut taken: RegSet, node: u32, proposal: u32) {
        webs.ranges(node).for_each(|cells| taken |= self.busy.during(cells));
        match Some(proposal).filter(|&it| it != NONE && !taken.contains(it)).or_else(|| taken.first_absent(1)) {
            Some(register) => self.commit(webs, node, register),
            None => self.current.failed.push(node),
        }
    }

    #[inline]
    fn commit(&mut self, webs: &Webs, first: u32, base: u32) {
        self.current.placed.push((first, base));
        for (node, register) in webs.elements(first).zip(base..) {
            webs.ranges(node).for_each(|cells| self.busy.take(register, cells));
            if first != webs.pinned || !webs.spans(node).is_empty() {
                self.current.count = self.current.count.max(register + 1);
            }
        }
    }

    /// Writes the slot of every spilled root node to `slots`, and returns how many are used.
    pub fn place_slots(&mut self, webs: &Webs, slots: &mut [u32]) -> u32 {
        self.collect(webs, Class::Slot);
        self.singles.sort_by_key(|item| item.start);
        let (mut active, mut free, mut count) = (BinaryHeap::new(), BinaryHeap::new(), 0);
        for item in &self.singles {
            while let Some(&Reverse((end, slot))) = active.peek()
                && end <= item.start
            {
                active.pop();
                free.push(Reverse(slot));
            }
            let slot = free.pop().map_or(count, |Reverse(slot)| slot);
            count = count.max(slot + 1);
            active.push(Reverse((item.end, slot)));
            slots[item.first as usize] = slot;
        }
        count
    }
}
