//! Where lanes may wait, and so where the wave goes after each block.
//!
//! A sweep in layout order carries along the set of blocks at which lanes may be waiting. An edge is *direct* if it
//! leads before all of them; otherwise its lanes join the waiting ones, and the wave goes to the *gate* of the earliest
//! such block, which loads exec with that block's lanes. Waiting makes values divergent, which makes more lanes wait,
//! so sweeps repeat until nothing changes.

use smallvec::SmallVec;
use wavelift_ir::{Exit, Function, Value};

use super::{Layout, Position, Uniformity};

/// Blocks at which lanes may wait, descending, so that the earliest is last.
type Waiting = SmallVec<[Position; 4]>;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Route {
    /// Lanes may arrive by different edges at once, so its parameters need a register for each lane.
    pub is_join: bool,
    /// The wave may arrive through its gate.
    pub has_gate: bool,
    /// The gate to go on to if, at this block's gate, no lane turns out to wait.
    pub if_gate_is_empty: Option<Position>,
    /// The earliest block at which lanes may wait while this one runs.
    pub next_waiting: Option<Position>,
    /// Its lanes may take different edges.
    pub splits: bool,
    /// For a header: lanes may leave the loop in different iterations.
    pub is_divergent_loop: bool,
}

impl Route {
    /// Whether an edge from this block, which stands at `from`, needs no waiting.
    pub fn is_direct(&self, from: Position, to: Position) -> bool {
        to <= from || self.next_waiting.is_none_or(|next| to < next)
    }
}

#[derive(Default)]
pub(crate) struct Routes {
    pub of: Vec<Route>,
    at_gate: Vec<Waiting>,
    at_block: Vec<Waiting>,
    changed: bool,
}

impl Routes {
    pub(super) fn compute(&mut self, func: &Function, layout: &Layout, uniformity: &mut Uniformity) {
        self.of.clear();
        self.of.resize(layout.nodes.len(), Route::default());
        self.at_gate.resize(layout.nodes.len(), Waiting::new());
        self.at_block.resize(layout.nodes.len(), Waiting::new());
        loop {
            self.changed = false;
            self.of.iter_mut().for_each(|route| route.has_gate = false);
            for at in 0..layout.nodes.len() {
                self.visit(func, layout, uniformity, at);
            }
            let is_stale = |at: Position| self.of[at].splits != self.splits(func, layout, uniformity, at);
            if !self.changed && !(0..layout.nodes.len()).any(is_stale) {
                return;
            }
        }
    }

    fn splits(&self, func: &Function, layout: &Layout, uniformity: &Uniformity, at: Position) -> bool {
        let Exit::Branch(condition) = func.blocks[layout.nodes[at].block].terminator.exit else { return false };
        self.diverges_at(layout, uniformity, condition, at)
    }

    /// Whether `value` may differ between the lanes that read it in the block at `at`.
    pub(super) fn diverges_at(&self, layout: &Layout, uniformity: &Uniformity, value: Value, at: Position) -> bool {
        uniformity.is_divergent(value) || self.leaves_divergent_loop(layout, uniformity.defined_at(value), at)
    }

    /// Whether a divergent loop around `from` has ended by `to`.
    pub(super) fn leaves_divergent_loop(&self, layout: &Layout, from: Position, to: Position) -> bool {
        let mut around = layout.nodes[from].header;
        while let Some(header) = around.filter(|&header| layout.shape(header).latch < to) {
            if self.of[header].is_divergent_loop {
                return true;
            }
            around = layout.shape(header).parent;
        }
        false
    }

    fn visit(&mut self, func: &Function, layout: &Layout, uniformity: &mut Uniformity, at: Position) {
        let node = &layout.nodes[at];
        let mut waiting = std::mem::take(&mut self.at_block[at]);
        if self.of[at].has_gate {
            self.pass_gate(layout, at, &mut waiting);
            self.mark_join(func, layout, uniformity, at);
        }
        if self.of[at].is_divergent_loop {
            add(&mut waiting, &layout.shape(at).exits);
        }
        self.of[at].next_waiting = waiting.last().copied();
        self.of[at].splits = self.splits(func, layout, uniformity, at);
        let route = self.of[at];

        let later = node.succs.iter().copied().max().filter(|_| route.splits);
        let waits = |to: Position| Some(to) == later || !route.is_direct(at, to);
        if let Some(header) = node.header {
            let latch = layout.shape(header).latch;
            let others_stay = route.splits || route.next_waiting.is_some_and(|next| next <= latch);
            if others_stay && node.succs.iter().any(|&to| to > latch) {
                self.mark_divergent_loop(func, layout, uniformity, header);
            }
        }
        add(&mut waiting, later.as_slice());
        for &to in node.succs.iter().filter(|&&to| to > at && !waits(to)) {
            add(&mut self.at_block[to], &waiting);
        }
        if node.succs.iter().any(|&to| waits(to)) {
            node.succs.iter().filter(|&&to| waits(to)).for_each(|&to| add(&mut waiting, &[to]));
            self.go_to_gate(&waiting);
        }
    }

    fn go_to_gate(&mut self, waiting: &[Position]) {
        if let Some((&next, rest)) = waiting.split_last() {
            self.of[next].has_gate = true;
            add(&mut self.at_gate[next], rest);
        }
    }

    fn pass_gate(&mut self, layout: &Layout, at: Position, waiting: &mut Waiting) {
        let others = std::mem::take(&mut self.at_gate[at]);
        let node = &layout.nodes[at];
        // While lanes are in a loop that they all leave together, some of them wait within it.
        let could_be_next = |next: &Position| {
            node.header.is_none_or(|header| self.of[header].is_divergent_loop || *next <= layout.shape(header).latch)
        };
        let next = others.last().copied().filter(|next| node.same_lanes_as.is_none() && could_be_next(next));
        self.of[at].if_gate_is_empty = next;
        if next.is_some() {
            self.go_to_gate(&others);
        }
        add(waiting, &others);
    }

    fn mark_join(&mut self, func: &Function, layout: &Layout, uniformity: &mut Uniformity, at: Position) {
        if !std::mem::replace(&mut self.of[at].is_join, true) {
            func.blocks[layout.nodes[at].block].params.iter().for_each(|&param| uniformity.mark(func, param));
        }
    }

    fn mark_divergent_loop(&mut self, func: &Function, layout: &Layout, uniformity: &mut Uniformity, header: Position) {
        let mut next = Some(header);
        while let Some(header) = next.filter(|&header| !self.of[header].is_divergent_loop) {
            self.of[header].is_divergent_loop = true;
            self.changed = true;
            let shape = layout.shape(header);
            let mut at = header;
            while at <= shape.latch {
                // What is read after this loop is also read after a divergent one inside it, and so is marked already.
                if at > header && self.of[at].is_divergent_loop {
                    at = layout.shape(at).latch + 1;
                    continue;
                }
                let data = &func.blocks[layout.nodes[at].block];
                at += 1;
                for &value in data.params.iter().chain(&data.insts) {
                    uniformity.mark_uses_after(func, value, shape.latch);
                }
            }
            next = shape
                .parent
                .filter(|&parent| shape.exits.last().is_some_and(|&exit| exit > layout.shape(parent).latch));
        }
    }
}

fn add(waiting: &mut Waiting, more: &[Position]) {
    for &block in more {
        if waiting.last().is_none_or(|&last| block < last) {
            waiting.push(block);
        } else if let Err(index) = waiting.binary_search_by(|probe| block.cmp(probe)) {
            waiting.insert(index, block);
        }
    }
}
