//! How many registers are live in each cell.

use std::ops::Range;

use crate::webs::{Class, Webs};

/// Counts into `counts` the nodes of `class` that are live in each cell, and returns the highest count.
pub(crate) fn count(webs: &Webs, class: Class, cells: u32, counts: &mut Vec<i32>) -> u32 {
    crate::refill(counts, cells as usize + 1, 0);
    for node in (0..webs.len() as u32).filter(|&node| webs.node(node).class == class) {
        for span in webs.spans(node) {
            counts[span.start as usize] += 1;
            counts[span.end as usize] -= 1;
        }
    }
    let (mut live, mut peak) = (0, 0);
    for count in counts {
        live += *count;
        *count = live;
        peak = peak.max(live);
    }
    peak as u32
}

/// Counts that can be changed, and their maximum found, over runs of cells.
#[derive(Default)]
pub(crate) struct Pressure {
    /// A binary tree in heap order. A node holds the maximum below it, less that below its parent.
    excess: Vec<i32>,
    leaves: usize,
}

impl Pressure {
    pub fn reset(&mut self, counts: impl ExactSizeIterator<Item = i32>) {
        // A spare leaf at each end lets a run be walked from outside.
        self.leaves = (counts.len() + 2).next_power_of_two();
        crate::refill(&mut self.excess, 2 * self.leaves, 0);
        self.excess[self.leaves + 1..].iter_mut().zip(counts).for_each(|(leaf, count)| *leaf = count);
        (1..self.leaves).rev().for_each(|parent| self.lift(parent));
    }

    #[inline]
    fn lift(&mut self, parent: usize) {
        let most = self.excess[2 * parent].max(self.excess[2 * parent + 1]);
        self.excess[2 * parent] -= most;
        self.excess[2 * parent + 1] -= most;
        self.excess[parent] += most;
    }

    pub fn peak(&self) -> i32 {
        self.excess[1]
    }

    pub fn add(&mut self, cells: Range<u32>, amount: i32) {
        let (mut left, mut right) = (self.leaves + cells.start as usize, self.leaves + cells.end as usize + 1);
        while left ^ right > 1 {
            if left & 1 == 0 {
                self.excess[left + 1] += amount;
            }
            if right & 1 == 1 {
                self.excess[right - 1] += amount;
            }
            (left, right) = (left / 2, right / 2);
            self.lift(left);
            self.lift(right);
        }
        while left > 1 {
            left /= 2;
            self.lift(left);
        }
    }

    /// The highest count in `cells`; negative if there are none.
    pub fn max(&self, cells: Range<u32>) -> i32 {
        let (mut left, mut right) = (self.leaves + cells.start as usize, self.leaves + cells.end as usize + 1);
        let (mut left_max, mut right_max) = (i32::MIN / 2, i32::MIN / 2);
        while left ^ right > 1 {
            if left & 1 == 0 {
                left_max = left_max.max(self.excess[left + 1]);
            }
            if right & 1 == 1 {
                right_max = right_max.max(self.excess[right - 1]);
            }
            (left, right) = (left / 2, right / 2);
            left_max += self.excess[left];
            right_max += self.excess[right];
        }
        let mut most = left_max.max(right_max);
        while left > 1 {
            left /= 2;
            most += self.excess[left];
        }
        most
    }
}
