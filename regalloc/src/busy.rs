//! Which registers are taken in each cell, with queries and updates over runs of cells.

use std::ops::{BitOrAssign, Range};

/// A set of the 256 registers of a class.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct RegSet([u64; 4]);

impl RegSet {
    pub fn of(registers: Range<u32>) -> RegSet {
        let below = |end: u32, word: usize| match end.saturating_sub(64 * word as u32) {
            count @ 0..64 => (1 << count) - 1,
            _ => u64::MAX,
        };
        RegSet(std::array::from_fn(|word| below(registers.end, word) & !below(registers.start, word)))
    }

    pub fn contains(&self, register: u32) -> bool {
        self.0[register as usize / 64] >> (register % 64) & 1 == 1
    }

    #[inline]
    pub fn insert(&mut self, register: u32) {
        self.0[register as usize / 64] |= 1 << (register % 64);
    }

    /// The set of `r` such that `r + by` is in this one.
    pub fn shifted_down(self, by: u32) -> RegSet {
        let word = |index: usize| u128::from(self.0.get(index + by as usize / 64).copied().unwrap_or(0));
        RegSet(std::array::from_fn(|index| ((word(index + 1) << 64 | word(index)) >> (by % 64)) as u64))
    }

    /// The lowest multiple of `align` (1, 2 or 4) that is not in the set.
    pub fn first_absent(self, align: u8) -> Option<u32> {
        let multiples = u64::MAX / ((1 << align) - 1);
        let word = self.0.iter().position(|word| !word & multiples != 0)?;
        Some(64 * word as u32 + (!self.0[word] & multiples).trailing_zeros())
    }
}

impl BitOrAssign for RegSet {
    #[inline]
    fn bitor_assign(&mut self, RegSet([a, b, c, d]): RegSet) {
        self.0 = [self.0[0] | a, self.0[1] | b, self.0[2] | c, self.0[3] | d];
    }
}

#[derive(Clone, Copy, Default)]
struct Summary {
    /// Taken somewhere below this node of the tree.
    any: RegSet,
    /// Taken everywhere below it, and recorded no lower.
    all: RegSet,
}

const FAN_OUT: usize = 8;

/// A tree over the cells in which each node has eight children.
#[derive(Default)]
pub(crate) struct Busy {
    cells: Vec<RegSet>,
    /// The levels above the cells, lowest first, and where each starts. The last has fewer than eight nodes.
    summaries: Vec<Summary>,
    levels: Vec<usize>,
}

impl Busy {
    pub fn reset(&mut self, cells: u32) {
        crate::refill(&mut self.cells, cells as usize, RegSet::default());
        self.levels.clear();
        let (mut count, mut total) = (cells as usize, 0);
        while count >= FAN_OUT {
            count = count.div_ceil(FAN_OUT);
            self.levels.push(total);
            total += count;
        }
        crate::refill(&mut self.summaries, total, Summary::default());
    }

    /// The registers that are taken anywhere in `cells`.
    #[inline]
    pub fn during(&self, cells: Range<u32>) -> RegSet {
        let mut taken = RegSet::default();
        let mut rest = cells.start as usize..cells.end as usize;
        let (mut first, mut last) = (rest.start, rest.end - 1);
        for edge in peel(&mut rest) {
            self.cells[edge].iter().for_each(|&set| taken |= set);
        }
        for &start in &self.levels {
            let level = &self.summaries[start..];
            (first, last) = (first / FAN_OUT, last / FAN_OUT);
            taken |= level[first].all;
            taken |= level[last].all;
            if !rest.is_empty() {
                for edge in peel(&mut rest) {
                    level[edge].iter().for_each(|summary| taken |= summary.any);
                }
            }
        }
        taken
    }

    #[inline]
    pub fn take(&mut self, register: u32, cells: Range<u32>) {
        let mut rest = cells.start as usize..cells.end as usize;
        let (mut first, mut last) = (rest.start, rest.end - 1);
        for edge in peel(&mut rest) {
            self.cells[edge].iter_mut().for_each(|set| set.insert(register));
        }
        for &start in &self.levels {
            let level = &mut self.summaries[start..];
            (first, last) = (first / FAN_OUT, last / FAN_OUT);
            level[first].any.insert(register);
            level[last].any.insert(register);
            if !rest.is_empty() {
                for edge in peel(&mut rest) {
                    for summary in &mut level[edge] {
                        summary.any.insert(register);
                        summary.all.insert(register);
                    }
                }
            }
        }
    }
}

/// Returns the ends of `run` that fill no parent, and leaves in it the parents of the rest.
#[inline]
fn peel(run: &mut Range<usize>) -> [Range<usize>; 2] {
    let parents = run.start.div_ceil(FAN_OUT)..run.end / FAN_OUT;
    let edges = if parents.is_empty() {
        [run.clone(), 0..0]
    } else {
        [run.start..parents.start * FAN_OUT, parents.end * FAN_OUT..run.end]
    };
    *run = parents;
    edges
}
