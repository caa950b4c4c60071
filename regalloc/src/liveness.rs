//! Live ranges of the values of one file, from one backward pass.
//!
//! Back edges are not followed: whatever is live into a loop's header is live in the whole loop. A value is never live
//! before the block that defines it. For a VGPR that is plain dominance. An SGPR may lack a definition on some wave
//! paths, but no lane that reads it came that way.

use std::ops::Range;

use wavelift_isa::machine::Block;

use crate::layout::{Layout, read_cell, write_cell};
use crate::view::{Demand, View};
use crate::{File, NONE};

#[derive(Clone, Copy)]
struct Link {
    start: u32,
    end: u32,
    next: u32,
}

/// The words of a bit set that may not be zero. Without it every block would visit all of them.
#[derive(Default)]
struct WordsInUse {
    list: Vec<u32>,
    is_listed: Vec<bool>,
}

impl WordsInUse {
    #[inline]
    fn note(&mut self, word: u32) {
        if !std::mem::replace(&mut self.is_listed[word as usize], true) {
            self.list.push(word);
        }
    }
}

#[derive(Default)]
pub(crate) struct Liveness {
    /// The earliest range of each value, in `links`.
    heads: Vec<u32>,
    links: Vec<Link>,
    /// The end of the range that a value is in at the point reached, or 0.
    open_until: Vec<u32>,
    /// The values that are live across an edge, in order of definition, and each value's index among them.
    globals: Vec<u32>,
    global_index: Vec<u32>,
    /// Bit sets of globals: those live at the point reached, and those live out of the block above it.
    live: Vec<u64>,
    live_out: Vec<u64>,
    in_use: WordsInUse,
    /// The non-zero words of each block's live-in set.
    live_in: Vec<Range<u32>>,
    live_in_words: Vec<(u32, u64)>,
}

impl Liveness {
    /// The ranges of `value`, in order.
    pub fn ranges(&self, value: u32) -> impl Iterator<Item = Range<u32>> {
        let link = |index: u32| self.links.get(index as usize);
        std::iter::successors(link(self.heads[value as usize]), move |previous| link(previous.next))
            .map(|link| link.start..link.end)
    }

    /// Also settles whether each matrix addend in `view` is tied.
    pub fn compute(&mut self, view: &mut View, blocks: &[Block], layout: &Layout) {
        self.reset(view, blocks);
        let mut defined = self.globals.len();
        for (id, block) in blocks.iter().enumerate().rev() {
            let id = id as u32;
            let edges = view.file.edges(block);
            // A block outside the lane graph names no VGPR. Carrying ranges through it keeps them whole.
            if view.file == File::Vector && id > 0 && edges.preds.is_empty() && view.sites_in(id).is_empty() {
                continue;
            }
            self.cross_bottom(view, blocks, id, defined, layout);
            for &succ in &edges.succs {
                let Some(edge) = view.phi_edge(id, succ) else { continue };
                for phi in &view.phis[view.phis_in(succ)] {
                    let input = view.phi_inputs[phi.first_input as usize + edge];
                    self.read(view, input, id, write_cell(layout.bottom(id)));
                }
            }
            self.cross_sites(view, id);
            for phi in &view.phis[view.phis_in(id)] {
                self.write(phi.result, write_cell(layout.top(id)));
            }
            while defined > 0 && view.values[self.globals[defined - 1] as usize].block >= id {
                defined -= 1;
            }
            self.cross_top(view, id, defined, layout);
        }
    }

    fn reset(&mut self, view: &View, blocks: &[Block]) {
        let count = view.values.len();
        crate::refill(&mut self.heads, count, NONE);
        crate::refill(&mut self.open_until, count, 0);
        crate::refill(&mut self.global_index, count, NONE);
        crate::refill(&mut self.live_in, blocks.len(), 0..0);
        self.links.clear();
        self.live_in_words.clear();
        self.globals.clear();
        if blocks.len() > 1 {
            let mut note = |value: u32, block: u32| {
                if view.values.get(value as usize).is_some_and(|value| value.block < block) {
                    self.global_index[value as usize] = 0;
                }
            };
            for (block, id) in blocks.iter().zip(0..) {
                let sites = &view.sites[view.sites_in(id)];
                if let (Some(first), Some(last)) = (sites.first(), sites.last()) {
                    view.mentions[first.mentions().start..last.mentions().end]
                        .iter()
                        .for_each(|&value| note(value, id));
                }
                for phi in &view.phis[view.phis_in(id)] {
                    let inputs = &view.phi_inputs[phi.first_input as usize..];
                    inputs.iter().zip(&view.file.edges(block).preds).for_each(|(&value, &pred)| note(value, pred));
                }
            }
            for (index, value) in self.global_index.iter_mut().zip(0..).filter(|(index, _)| **index != NONE) {
                *index = self.globals.len() as u32;
                self.globals.push(value);
            }
        }
        crate::refill(&mut self.live, self.globals.len().div_ceil(64), 0);
        crate::refill(&mut self.live_out, self.live.len(), 0);
        crate::refill(&mut self.in_use.is_listed, self.live.len(), false);
        self.in_use.list.clear();
    }

    /// Turns the set that is live below `block` into the set that is live out of it. Only the first `defined` globals
    /// can be in either.
    fn cross_bottom(&mut self, view: &View, blocks: &[Block], block: u32, defined: usize, layout: &Layout) {
        let words = defined.div_ceil(64);
        for &succ in view.file.edges(&blocks[block as usize]).succs.iter().filter(|&&succ| succ > block) {
            let Range { start, end } = self.live_in[succ as usize];
            for &(word, bits) in &self.live_in_words[start as usize..end as usize] {
                if (word as usize) < words {
                    self.live_out[word as usize] |= bits;
                    self.in_use.note(word);
                }
            }
        }
        if !defined.is_multiple_of(64) {
            self.live_out[words - 1] &= (1 << (defined % 64)) - 1;
        }
        let cell = layout.end_cell(block);
        let mut in_use = std::mem::take(&mut self.in_use.list);
        in_use.retain(|&word| {
            let word = word as usize;
            if word >= words {
                return false;
            }
            let out = std::mem::take(&mut self.live_out[word]);
            for bit in bits(out ^ std::mem::replace(&mut self.live[word], out)) {
                let value = self.globals[word * 64 + bit];
                match std::mem::take(&mut self.open_until[value as usize]) {
                    0 => self.open_until[value as usize] = cell,
                    end => self.prepend(value, cell, end),
                }
            }
            self.in_use.is_listed[word] = out != 0;
            out != 0
        });
        self.in_use.list = in_use;
    }

    fn cross_sites(&mut self, view: &mut View, block: u32) {
        let header = view.loops.around(block).next().map_or(0, |(header, _)| header);
        for index in view.sites_in(block).rev() {
            let mut site = view.sites[index];
            let mentions = &view.mentions[site.mentions()];
            if site.demand.contains(Demand::DEF) {
                for &value in mentions.iter().filter(|&&value| value != NONE) {
                    self.write(value, write_cell(site.position));
                }
                continue;
            }
            if site.demand.contains(Demand::ADDEND) {
                let dies = |&value: &u32| {
                    value == NONE || self.open_until[value as usize] == 0 && view.values[value as usize].block >= header
                };
                site.demand |= if mentions.iter().all(dies) { Demand::TIED } else { Demand::LATE };
                view.sites[index] = site;
            }
            let end = read_cell(site.position) + 1 + u32::from(site.demand.contains(Demand::LATE));
            for &value in mentions {
                self.read(view, value, block, end);
            }
        }
    }

    fn cross_top(&mut self, view: &View, block: u32, defined: usize, layout: &Layout) {
        let start = self.live_in_words.len() as u32;
        let words = self.in_use.list.iter().filter(|&&word| (word as usize) < defined.div_ceil(64));
        self.live_in_words.extend(words.map(|&word| (word, self.live[word as usize])).filter(|&(_, bits)| bits != 0));
        self.live_in[block as usize] = start..self.live_in_words.len() as u32;
        if let Some(last) = view.loops.last(block) {
            let end = layout.end_cell(last);
            for &(word, set) in &self.live_in_words[start as usize..] {
                for bit in bits(set) {
                    let open_until = &mut self.open_until[self.globals[word as usize * 64 + bit] as usize];
                    *open_until = end.max(*open_until);
                }
            }
        }
    }

    /// Makes `value` live up to the cell `end` of `block`.
    #[inline]
    fn read(&mut self, view: &View, value: u32, block: u32, end: u32) {
        if view.values.get(value as usize).is_none_or(|value| value.block > block) {
            return;
        }
        let open_until = &mut self.open_until[value as usize];
        *open_until = end.max(*open_until);
        let index = self.global_index[value as usize];
        if index != NONE {
            self.live[index as usize / 64] |= 1 << (index % 64);
            self.in_use.note(index / 64);
        }
    }

    #[inline]
    fn write(&mut self, value: u32, cell: u32) {
        let end = std::mem::take(&mut self.open_until[value as usize]);
        self.prepend(value, cell, end.max(cell + 1));
        let index = self.global_index[value as usize];
        if index != NONE {
            self.live[index as usize / 64] &= !(1 << (index % 64));
        }
    }

    /// Adds a range before those of `value`. One that was stretched over a loop swallows those inside it.
    #[inline]
    fn prepend(&mut self, value: u32, start: u32, mut end: u32) {
        let mut next = self.heads[value as usize];
        while let Some(link) = self.links.get(next as usize).filter(|link| link.start <= end) {
            end = end.max(link.end);
            next = link.next;
        }
        self.heads[value as usize] = self.links.len() as u32;
        self.links.push(Link { start, end, next });
    }
}

fn bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        bit
    })
}
