//! Places the waits for memory.
//!
//! The hardware counts the accesses in flight, and a wait blocks until a counter has fallen to a given number. Vector
//! loads complete in order, and so do LDS accesses: a result is ready once no more are in flight than were issued after
//! it. That number is its *age*, and where paths join the lower age holds. Scalar loads complete in any order, and a
//! flat access may complete early on either of its counters, so while one of those is in flight only zero proves
//! anything. Before RDNA 4 scalar loads share the LDS counter, and on CDNA stores share that of loads.
//!
//! A function that is called waits for everything but stores on entry and before it returns.

use wavelift_isa::{Access, Cache, Counters, Errata, Features, Marks, Op, Target};

use crate::code::Code;
use crate::flow::{self, Analysis};
use crate::prefix::Counts;
use crate::scalars::Scalars;
use crate::slot::{Kind, Slot, Span, issue_group};

/// The counters that complete in order.
const LOAD: usize = 0;
const LDS: usize = 1;

/// How many instructions a wait also serves beyond its own.
const LOOKAHEAD: usize = 4;

/// Loads to LDS are tracked as loads to registers past the real ones: any such load, one that may overlap anything,
/// and one for each remainder of an alias set.
const ANY_LDS: usize = Span::REGISTERS;
const UNKNOWN_LDS: usize = ANY_LDS + 1;
const LDS_SETS: usize = 8;
/// So are the asynchronous ones: the last of all, then the last before each mark, from the latest mark back.
const ASYNCHRONOUS: usize = UNKNOWN_LDS + 1 + LDS_SETS;
const MARKS: usize = 8;
const TRACKED: usize = ASYNCHRONOUS + 1 + MARKS;

fn lds_of_set(alias_set: u16) -> usize {
    if alias_set == 0 { UNKNOWN_LDS } else { UNKNOWN_LDS + 1 + usize::from(alias_set) % LDS_SETS }
}

/// What is in flight, ages aside.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct InFlight {
    kinds: Counters,
    /// The counters that a flat access may still hold.
    flat: Counters,
    scalar_results: Scalars,
}

#[derive(Default)]
struct Summary {
    in_flight: InFlight,
    /// Twice the register plus the counter, with the age; in ascending order.
    ages: Vec<(u16, u8)>,
}

struct Waits<'a> {
    target: &'a Target,
    /// For each label, the slot of the last branch back to it, if that closes an innermost loop.
    loop_ends: Vec<Option<u32>>,
    is_called: bool,
    in_flight: InFlight,
    /// Accesses are numbered in the order of issue: the last one on each counter, and the last known to be complete.
    issued: [u32; 2],
    complete: [u32; 2],
    /// The access that last wrote each register.
    writer: [[u32; 2]; TRACKED],
    /// Keys of `writer`, as in [`Summary::ages`]. All that are in flight are here.
    written: Vec<u16>,
    /// What a [`Op::Wait`] leaves for the next instruction to wait for.
    deferred: Counts,
}

pub(crate) fn insert(code: &mut Code, target: &Target) {
    let mut waits = Waits {
        target,
        loop_ends: innermost_loops(code),
        is_called: !code.is_kernel,
        in_flight: InFlight::default(),
        issued: [0; 2],
        complete: [0; 2],
        writer: [[0; 2]; TRACKED],
        written: Vec::new(),
        deferred: Counts::NONE,
    };
    flow::solve(code, &mut waits);
}

fn innermost_loops(code: &Code) -> Vec<Option<u32>> {
    let mut ends = vec![None; code.labels.len()];
    // The header and the end of the last one found.
    let mut last: Option<(usize, u32)> = None;
    for &at in &code.branches {
        let label = code.slots[at as usize].label();
        let start = code.labels[label];
        if start < at && last.is_none_or(|(header, end)| header == label || end < start) {
            ends[label] = Some(at);
            last = Some((label, at));
        }
    }
    ends
}

impl Waits<'_> {
    fn age(&self, counter: usize, access: u32) -> u8 {
        let largest = if counter == LOAD { self.target.max_vector_count } else { self.target.max_lds_count };
        // The largest count means "do not wait".
        (self.issued[counter] - access).min(u32::from(largest) - 1) as u8
    }

    fn is_ordered(&self, counter: usize) -> bool {
        let shared = counter == LDS && !self.target.supports(Features::SPLIT_COUNTERS);
        self.in_flight.flat.is_empty() && !(shared && self.in_flight.kinds.contains(Counters::SCALAR_LOAD))
    }

    /// Lowers `latest`, by counter, to cover the writers of `span`.
    fn cover(&self, latest: &mut [u32; 2], span: Span) {
        for writer in &self.writer[span.range()] {
            *latest = [latest[LOAD].max(writer[LOAD]), latest[LDS].max(writer[LDS])];
        }
    }

    /// The wait after which the operands of `slot` can be used.
    fn for_operands(&self, slot: &Slot) -> Counts {
        let mut counts = Counts::NONE;
        if self.in_flight.scalar_results.intersects(slot.scalar_reads | slot.scalar_writes | Scalars::EXEC) {
            counts.scalar = 0;
        }
        if !slot.is(Kind::VECTOR) || self.issued == self.complete {
            return counts;
        }
        let mut latest = [0; 2];
        slot.vector_sources().into_iter().for_each(|span| self.cover(&mut latest, span));
        let for_sources = latest[LOAD];
        // That covers what it keeps of its old result, too.
        slot.vector_results().into_iter().for_each(|span| self.cover(&mut latest, span));
        if slot.kind & (Kind::VMEM | Kind::FLAT) == Kind::VMEM
            && self.target.supports(Features::LOADS_WRITE_IN_ORDER)
            && self.is_ordered(LOAD)
        {
            // It writes its result after the loads before it have written theirs.
            latest[LOAD] = for_sources;
        }
        if slot.is(Kind::LDS | Kind::FLAT) && slot.is(Kind::LOAD | Kind::STORE) {
            let set = slot.inst.alias_set;
            let overlapping = if set == 0 { [ANY_LDS; 2] } else { [UNKNOWN_LDS, lds_of_set(set)] };
            latest[LOAD] = overlapping.into_iter().fold(latest[LOAD], |last, lds| last.max(self.writer[lds][LOAD]));
        }
        Counts { load: self.count_for(LOAD, latest[LOAD]), lds: self.count_for(LDS, latest[LDS]), ..counts }
    }

    fn count_for(&self, counter: usize, access: u32) -> u8 {
        if access <= self.complete[counter] {
            Counts::NO_WAIT
        } else if self.is_ordered(counter) {
            self.age(counter, access)
        } else {
            0
        }
    }

    /// The wait after which no access of these kinds is in flight.
    fn for_all(&self, kinds: Counters) -> Counts {
        let count = |kind| if (kinds & self.in_flight.kinds).contains(kind) { 0 } else { Counts::NO_WAIT };
        Counts {
            load: count(Counters::VECTOR_LOAD),
            store: count(Counters::VECTOR_STORE),
            lds: count(Counters::LDS),
            scalar: count(Counters::SCALAR_LOAD),
        }
    }

    /// A wait inside a loop runs on every trip. This is what to wait for before entering, so that none is there only
    /// for the first trip's sake.
    fn for_loop(&self, body: &[Slot]) -> Counts {
        if self.issued == self.complete && !self.in_flight.kinds.contains(Counters::SCALAR_LOAD) {
            return Counts::NONE;
        }
        let (mut counts, mut kinds, mut loads) = (Counts::NONE, Kind::empty(), false);
        for slot in body {
            counts = counts.and(self.for_operands(slot));
            kinds |= slot.kind;
            loads |= slot.kind.contains(Kind::VMEM | Kind::LOAD);
        }
        // A loop that uses a counter itself has waits on it anyway, which cover the older accesses for free.
        if loads {
            counts.load = Counts::NO_WAIT;
        }
        if kinds.contains(Kind::LDS) {
            counts.lds = Counts::NO_WAIT;
            if !self.is_ordered(LDS) {
                counts = counts.and(self.for_all(Counters::SCALAR_LOAD));
            }
        }
        if kinds.contains(Kind::SMEM) {
            counts.scalar = Counts::NO_WAIT;
        }
        counts
    }

    /// What the instructions just after the first of `slots` will wait for. Waiting for that at once saves their waits,
    /// and loses no more overlap than those few instructions are long.
    fn for_next_few(&self, slots: &[Slot]) -> Counts {
        let is_brief = |slot: &Slot| !slot.is(Kind::LOAD | Kind::MATRIX | Kind::EFFECT | Kind::LABEL);
        let reached = slots.windows(2).take(LOOKAHEAD).take_while(|pair| is_brief(&pair[0]));
        reached.fold(Counts::NONE, |counts, pair| counts.and(self.for_operands(&pair[1])))
    }

    /// What `slot` waits for because of what it is, whatever its operands.
    fn for_effect(&self, slot: &Slot) -> Counts {
        let counts_stores_apart = self.target.supports(Features::STORE_COUNTER);
        if slot.is(Kind::BARRIER) {
            self.for_all(Counters::LDS)
        } else if slot.is(Kind::RETURN) && counts_stores_apart {
            self.for_all(!Counters::VECTOR_STORE)
        } else if slot.is(Kind::RETURN) {
            self.for_all(Counters::all())
        } else if matches!(slot.inst.op, Op::BufferGl0Inv | Op::BufferGl1Inv | Op::BufferWbinvl1 | Op::BufferWbinvl1Vol)
        {
            // A load in flight could refill the cache with what it fetched before.
            self.for_all(
                Counters::VECTOR_LOAD | if counts_stores_apart { Counters::empty() } else { Counters::VECTOR_STORE },
            )
        } else if slot.is(Kind::INDEXED) {
            self.for_all(Counters::VECTOR_LOAD | Counters::LDS)
        } else if slot.is(Kind::FENCE) {
            let kinds = Counters::from_bits_truncate(slot.inst.mods.imm as u8);
            let loads_to_lds = if kinds.contains(Counters::LDS) { self.writer[ANY_LDS][LOAD] } else { 0 };
            let marked = match Marks::unpack(slot.inst.mods.control) {
                Marks::Await(left) => self.writer[ASYNCHRONOUS + 1 + usize::from(left).min(MARKS - 1)][LOAD],
                _ => 0,
            };
            self.for_all(kinds).and(Counts { load: self.count_for(LOAD, loads_to_lds.max(marked)), ..Counts::NONE })
        } else {
            Counts::NONE
        }
    }

    fn is_faulty_system_store(&self, slot: &Slot) -> bool {
        self.target.has_erratum(Errata::SYSTEM_STORE)
            && slot.kind & (Kind::STORE | Kind::LOAD | Kind::CACHE_CONTROL) == Kind::STORE
            && slot.inst.mods.cache.contains(Cache::SCOPE_SYS)
    }

    /// Notes what a wait proves. `counts` has equal numbers for the kinds that share a counter.
    fn apply(&mut self, counts: Counts) {
        for (counter, count) in [(LOAD, counts.load), (LDS, counts.lds)] {
            if count == 0 || count != Counts::NO_WAIT && self.is_ordered(counter) {
                self.complete[counter] = self.complete[counter].max(self.issued[counter].saturating_sub(count.into()));
            }
        }
        let drained = counts.drained();
        self.in_flight.kinds -= drained;
        self.in_flight.flat -= drained;
        if drained.contains(Counters::SCALAR_LOAD) {
            self.in_flight.scalar_results = Scalars::NONE;
        }
    }

    fn count(&mut self, counter: usize, results: impl Iterator<Item = usize>) {
        self.issued[counter] += 1;
        results.for_each(|register| self.set_writer(register, counter, self.issued[counter]));
    }

    #[inline]
    fn set_writer(&mut self, register: usize, counter: usize, access: u32) {
        if std::mem::replace(&mut self.writer[register][counter], access) <= self.complete[counter] {
            self.written.push((register * 2 + counter) as u16);
        }
    }

    fn set_mark(&mut self) {
        for place in (ASYNCHRONOUS..TRACKED - 1).rev() {
            self.set_writer(place + 1, LOAD, self.writer[place][LOAD]);
        }
    }

    fn issue(&mut self, slot: &Slot) {
        let mut result = slot.vector_results()[0].range();
        if !result.is_empty() && slot.kind.contains(Kind::BUFFER | Kind::STORE) {
            // A buffer atomic returns in place of its data, which for a compare-and-swap is wider than the result.
            result = slot.vector_sources()[1].range();
        }
        let mut kinds = Counters::empty();
        if slot.is(Kind::SMEM | Kind::MESSAGE) {
            kinds = Counters::SCALAR_LOAD;
            self.in_flight.scalar_results |= slot.scalar_writes;
        } else if slot.is(Kind::CACHE_CONTROL) {
            // It makes nothing older, because not every target counts it.
            if slot.is(Kind::STORE) {
                kinds = Counters::VECTOR_STORE;
            } else if self.target.supports(Features::SPLIT_COUNTERS) && slot.inst.mods.cache.contains(Cache::SCOPE_DEV)
            {
                // After a barrier, other waves may rely on this invalidation. One of workgroup scope serves only this
                // wave, whose later accesses stay behind it.
                kinds = Counters::VECTOR_LOAD;
            }
        } else if slot.inst.access.contains(Access::ASYNCHRONOUS) {
            kinds = Counters::VECTOR_LOAD;
            self.count(LOAD, [ASYNCHRONOUS].into_iter());
        } else if slot.is(Kind::TO_LDS) {
            kinds = Counters::VECTOR_LOAD;
            self.count(LOAD, [ANY_LDS, lds_of_set(slot.inst.alias_set)].into_iter());
        } else if slot.is(Kind::VMEM) {
            kinds = if result.is_empty() { Counters::VECTOR_STORE } else { Counters::VECTOR_LOAD };
            if !result.is_empty() || !self.target.supports(Features::STORE_COUNTER) {
                self.count(LOAD, result.clone());
            }
        }
        if slot.is(Kind::LDS | Kind::FLAT) {
            kinds |= Counters::LDS;
            self.count(LDS, result);
        }
        if slot.is(Kind::FLAT) {
            let apart =
                if self.target.supports(Features::STORE_COUNTER) { Counters::VECTOR_STORE } else { Counters::empty() };
            self.in_flight.flat |= kinds - apart;
        }
        self.in_flight.kinds |= kinds;
    }

    /// The state after a function's entry wait, and after a call.
    fn cross_call(&mut self) {
        // LDS accesses are done too, but a barrier should not have to be checked against another function's waits.
        let lds = self.in_flight.kinds & Counters::LDS;
        self.apply(Counts::ZERO);
        self.in_flight.kinds |= lds;
        self.in_flight.kinds.set(Counters::VECTOR_STORE, self.target.supports(Features::STORE_COUNTER));
    }
}

impl Analysis for Waits<'_> {
    type Summary = Summary;

    fn resume(&mut self, summary: &Summary) {
        self.in_flight = summary.in_flight;
        self.complete = self.issued;
        self.written.clear();
        if summary.ages.is_empty() {
            return;
        }
        self.issued = self.issued.map(|issued| issued + u32::from(Counts::NO_WAIT));
        for &(key, age) in &summary.ages {
            let (register, counter) = (usize::from(key / 2), usize::from(key % 2));
            self.writer[register][counter] = self.issued[counter] - u32::from(age);
            self.written.push(key);
        }
    }

    fn step(&mut self, slots: &mut [Slot], at: usize) {
        let mut counts = std::mem::replace(&mut self.deferred, Counts::NONE);
        let slot = &slots[at];
        if at == 0 && self.is_called {
            self.cross_call();
        }
        if !self.in_flight.kinds.is_empty() {
            counts = issue_group(slots, at).iter().fold(counts, |counts, half| counts.and(self.for_operands(half)));
            if self.is_faulty_system_store(slot) {
                counts = counts.and(self.for_all(!Counters::LDS));
            }
            if slot.is(Kind::EFFECT) {
                counts = counts.and(self.for_effect(slot));
            } else if let Some(end) = slot.is(Kind::LABEL).then(|| self.loop_ends[slot.label()]).flatten() {
                counts = counts.and(self.for_loop(&slots[at..end as usize]));
            } else if counts != Counts::NONE {
                counts = counts.and(self.for_next_few(&slots[at..]));
            }
        }
        if slot.is(Kind::FENCE) {
            (self.deferred, counts) = (counts, Counts::NONE);
            if Marks::unpack(slot.inst.mods.control) == Marks::Set {
                self.set_mark();
            }
        }
        if counts != Counts::NONE {
            counts = counts.on_shared_counters(self.target);
            self.apply(counts);
        }
        if slot.is(Kind::MEMORY | Kind::MESSAGE) {
            self.issue(slot);
        } else if slot.is(Kind::CALL) {
            self.cross_call();
        } else if slot.is(Kind::WAIT) {
            self.apply(Counts::of_wait(&slot.inst, self.target));
        }
        slots[at].prefix.counts = counts;
    }

    fn merge_into(&mut self, summary: &mut Summary) -> bool {
        let in_flight = InFlight {
            kinds: summary.in_flight.kinds | self.in_flight.kinds,
            flat: summary.in_flight.flat | self.in_flight.flat,
            scalar_results: summary.in_flight.scalar_results | self.in_flight.scalar_results,
        };
        let mut changed = std::mem::replace(&mut summary.in_flight, in_flight) != in_flight;

        let access = |key: u16| self.writer[usize::from(key / 2)][usize::from(key % 2)];
        self.written.retain(|&key| access(key) > self.complete[usize::from(key % 2)]);
        self.written.sort_unstable();
        self.written.dedup();
        let known = summary.ages.len();
        let mut cursor = 0;
        for &key in &self.written {
            let age = self.age(usize::from(key % 2), access(key));
            while cursor < known && summary.ages[cursor].0 < key {
                cursor += 1;
            }
            match summary.ages[..known].get_mut(cursor).filter(|entry| entry.0 == key) {
                Some((_, known_age)) if *known_age <= age => continue,
                Some((_, known_age)) => *known_age = age,
                None => summary.ages.push((key, age)),
            }
            changed = true;
        }
        if known > 0 && summary.ages.len() > known {
            summary.ages.sort_unstable();
        }
        changed
    }
}
