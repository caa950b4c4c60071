//! Decides which values leave the registers, and where they come back.
//!
//! First, whole webs are evicted until no cell is over the limit, those with the fewest references for their length
//! first. An evicted value has a *home*: an AGPR, a slot, or none if it is a constant. It is stored there after its
//! definition and is in a register only during *pieces*, at first one around each reference. Then the room that is
//! left is spent on making the pieces longer: across a loop, so that the reload moves out of it, and from one reference
//! to the next within a block, shortest gap first. Last, each reload from scratch moves up its block as far as there
//! is room, to hide its latency; a few registers are kept back for that.

use std::cmp::Reverse;
use std::ops::Range;

use crate::coalesce::{Coalesced, Phase, Problem};
use crate::layout::{read_cell, write_cell};
use crate::pressure::{self, Pressure};
use crate::view::{Demand, View};
use crate::webs::{Class, Webs};
use crate::{File, NONE};

/// Cells in which an evicted value is in a register.
pub(crate) struct Piece {
    pub value: u32,
    pub cells: Range<u32>,
    /// When it is loaded; none if it starts with the value's definition.
    pub filled_in: Option<Phase>,
}

/// The outcome. All its lists are empty if nothing is evicted.
#[derive(Default)]
pub(crate) struct Plan {
    pub pieces: Vec<Piece>,
    /// Whether values may take over the registers of pinned operands.
    pub merges_pinned: bool,
    homes: Vec<Class>,
    home_is_read: Vec<bool>,
    site_classes: Vec<Class>,
    piece_of_mention: Vec<u32>,
}

impl Plan {
    pub fn clear(&mut self) {
        self.pieces.clear();
        self.homes.clear();
        self.home_is_read.clear();
        self.site_classes.clear();
        self.piece_of_mention.clear();
    }

    #[inline]
    pub fn home(&self, value: u32) -> Class {
        self.homes.get(value as usize).copied().unwrap_or(Class::Register)
    }

    /// Whether `value` has to be put in its home.
    #[inline]
    pub fn fills_home(&self, value: u32) -> bool {
        self.home_is_read.get(value as usize).copied().unwrap_or(true)
    }

    #[inline]
    pub fn class_of_site(&self, site: usize) -> Class {
        self.site_classes.get(site).copied().unwrap_or(Class::Register)
    }

    /// The node that holds a mention's value at its instruction; [`NONE`] if it is undefined or a bare constant.
    #[inline]
    pub fn node_of_mention(&self, view: &View, mention: usize) -> u32 {
        match self.piece_of_mention.get(mention) {
            Some(&piece) if piece != NONE => view.values.len() as u32 + piece,
            _ => {
                let value = view.mentions[mention];
                if view.values.get(value as usize).is_some_and(|value| value.block != NONE) { value } else { NONE }
            }
        }
    }

    /// How many values live in slots.
    pub fn spilled(&self) -> u32 {
        self.homes.iter().zip(&self.home_is_read).filter(|&(&home, &read)| home == Class::Slot && read).count() as u32
    }
}

/// One mention of a value.
#[derive(Clone, Copy, Default)]
struct Reference {
    site: u32,
    mention: u32,
    block: u32,
}

/// A web that could be evicted.
struct Candidate {
    first: u32,
    /// Cells freed for each move that evicting it would execute: to a slot, and to AGPRs.
    slot_gain: f32,
    agpr_gain: f32,
}

/// The most registers that may be live in a cell.
#[derive(Clone, Copy)]
pub(crate) struct Ceiling {
    pub registers: u32,
    pub agprs: u32,
    /// Registers beyond `registers` that only early reloads may use.
    pub for_reloads: u32,
}

#[derive(Default)]
pub(crate) struct Spiller {
    /// The references of all values, by value and then in program order, and where those of each value start.
    references: Vec<Reference>,
    first_reference: Vec<u32>,
    /// The values in each root node, as a linked list.
    first_value: Vec<u32>,
    next_value: Vec<u32>,
    candidates: Vec<Candidate>,
    /// Values that found no register in an earlier round.
    forced: Vec<bool>,
    counts: Vec<i32>,
    registers: Pressure,
    agprs: Pressure,
    /// For each reference, the piece that spans its loop, and whether it shares a piece with the reference before.
    loop_piece: Vec<u32>,
    joined: Vec<bool>,
    scratch: Vec<Range<u32>>,
}

/// How many times more often a block runs than one outside its loop.
const LOOP_WEIGHT: f32 = 8.0;
/// What making a constant again costs, next to a reload.
const CONSTANT_COST: f32 = 0.125;
/// The most cells by which a reload precedes its use: about the latency of memory.
const RELOAD_LEAD: u32 = 640;

impl Spiller {
    /// Ranks the webs of `unspilled`, the function as it is coalesced with nothing evicted.
    pub fn prepare(&mut self, problem: Problem, unspilled: &mut Coalesced) {
        let Problem { blocks, view, .. } = problem;
        self.index_references(problem);
        let webs = &mut unspilled.webs;
        crate::refill(&mut self.forced, view.values.len(), false);
        crate::refill(&mut self.first_value, webs.len(), NONE);
        crate::refill(&mut self.next_value, view.values.len(), NONE);
        for value in (0..view.values.len() as u32).filter(|&value| view.values[value as usize].block != NONE) {
            let root = webs.root(value);
            self.next_value[value as usize] = std::mem::replace(&mut self.first_value[root as usize], value);
        }
        self.candidates.clear();
        for (first, _) in webs.firsts() {
            let (mut cells, mut slot_cost, mut agpr_cost) = (0.0, 0.5, 0.5);
            for node in webs.elements(first) {
                cells += webs.spans(node).iter().map(|span| (span.end - span.start) as f32).sum::<f32>();
                for value in self.values_in(node) {
                    let is_constant = view.values[value as usize].constant.is_constant();
                    for reference in &self.references[self.references_of(value)] {
                        let mut cost = LOOP_WEIGHT.powi(blocks[reference.block as usize].loop_depth.min(8) as i32);
                        cost *= if is_constant { CONSTANT_COST } else { 1.0 };
                        slot_cost += cost;
                        if !view.sites[reference.site as usize].demand.contains(Demand::ACCEPTS_AGPRS) {
                            agpr_cost += cost;
                        }
                    }
                }
            }
            self.candidates.push(Candidate { first, slot_gain: cells / slot_cost, agpr_gain: cells / agpr_cost });
        }
        pressure::count(webs, Class::Register, problem.layout.cells(), &mut self.counts);
    }

    fn index_references(&mut self, Problem { blocks, view, .. }: Problem) {
        crate::refill(&mut self.first_reference, view.values.len() + 2, 0);
        for &value in view.mentions.iter().filter(|&&value| value != NONE) {
            self.first_reference[value as usize + 2] += 1;
        }
        for index in 2..self.first_reference.len() {
            self.first_reference[index] += self.first_reference[index - 1];
        }
        crate::refill(&mut self.references, view.mentions.len(), Reference::default());
        for block in 0..blocks.len() as u32 {
            for site in view.sites_in(block) {
                for mention in view.sites[site].mentions().filter(|&mention| view.mentions[mention] != NONE) {
                    let next = &mut self.first_reference[view.mentions[mention] as usize + 1];
                    self.references[*next as usize] = Reference { site: site as u32, mention: mention as u32, block };
                    *next += 1;
                }
            }
        }
    }

    fn references_of(&self, value: u32) -> Range<usize> {
        self.first_reference[value as usize] as usize..self.first_reference[value as usize + 1] as usize
    }

    fn values_in(&self, root: u32) -> impl Iterator<Item = u32> + Clone {
        let known = |value: u32| (value != NONE).then_some(value);
        std::iter::successors(known(self.first_value[root as usize]), move |&it| known(self.next_value[it as usize]))
    }

    /// Evicts in later rounds the values in the webs `failed`, which found no register.
    pub fn force(&mut self, webs: &mut Webs, failed: &[u32]) {
        let mut has_failed = vec![false; webs.len()];
        failed.iter().flat_map(|&first| webs.elements(first)).for_each(|node| has_failed[node as usize] = true);
        for (forced, value) in self.forced.iter_mut().zip(0..) {
            // Evicting a value that is read at once frees nothing.
            let root = webs.root(value);
            *forced |= has_failed[root as usize] && webs.hull(root).is_some_and(|hull| hull.len() > 2);
        }
    }

    /// Plans for `ceiling`. With no registers at all, every value is evicted and no piece grows.
    pub fn plan(&mut self, problem: Problem, webs: &Webs, ceiling: Ceiling, plan: &mut Plan) {
        let view = problem.view;
        plan.clear();
        plan.homes.resize(view.values.len(), Class::Register);
        self.registers.reset(self.counts.iter().copied());
        self.agprs.reset(self.counts.iter().map(|_| 0).take(if ceiling.agprs > 0 { usize::MAX } else { 0 }));
        let mut candidates = std::mem::take(&mut self.candidates);
        let gain = |it: &Candidate| if ceiling.agprs > 0 { it.agpr_gain } else { it.slot_gain };
        candidates.sort_by(|a, b| gain(b).total_cmp(&gain(a)));
        for candidate in &candidates {
            self.evict(view, webs, candidate.first, ceiling, plan);
        }
        self.candidates = candidates;
        self.choose_site_classes(view, plan);
        self.make_pieces(problem, ceiling.registers as i32, plan);
        if view.file == File::Vector && ceiling.registers > 0 {
            self.advance_reloads(problem, (ceiling.registers + ceiling.for_reloads) as i32, plan);
        }
    }

    fn advance_reloads(&mut self, Problem { layout, view, .. }: Problem, ceiling: i32, plan: &mut Plan) {
        let is_reload = |piece: &Piece| piece.filled_in == Some(Phase::Reload) && plan.home(piece.value) == Class::Slot;
        let mut reloads = Vec::new();
        for (index, piece) in plan.pieces.iter().enumerate().filter(|(_, piece)| is_reload(piece)) {
            // The pieces of a value are adjacent and in order, and the first of them stores it.
            let previous = plan.pieces[..index].last().filter(|previous| previous.value == piece.value);
            let free_from = previous.map_or(0, |previous| previous.cells.end.min(piece.cells.start));
            reloads.push((piece.cells.start, free_from, index));
        }
        reloads.sort_unstable();
        for (start, free_from, index) in reloads {
            // Moves can stand only before an instruction that has a site.
            let sites = &view.sites[view.sites_in(layout.block_of(start))];
            let earliest = free_from.max(start.saturating_sub(RELOAD_LEAD));
            let sites = &sites[sites.partition_point(|site| read_cell(site.position) < earliest)..];
            let sites = &sites[..sites.partition_point(|site| read_cell(site.position) < start)];
            let crowded = sites.partition_point(|site| self.registers.max(read_cell(site.position)..start) >= ceiling);
            if let Some(site) = sites.get(crowded) {
                self.registers.add(read_cell(site.position)..start, 1);
                plan.pieces[index].cells.start = read_cell(site.position);
            }
        }
    }

    fn evict(&mut self, view: &View, webs: &Webs, first: u32, ceiling: Ceiling, plan: &mut Plan) {
        let is_over = self.registers.peak() > ceiling.registers as i32;
        let crowded = |node: u32| {
            self.values_in(node).any(|value| self.forced[value as usize])
                || is_over && webs.ranges(node).any(|cells| self.registers.max(cells) > ceiling.registers as i32)
        };
        let mut evicted: smallvec::SmallVec<[u32; 16]> = webs.elements(first).filter(|&node| crowded(node)).collect();
        if evicted.is_empty() {
            return;
        }
        let width = i32::from(webs.node(first).width);
        let has_room = |node| webs.ranges(node).all(|cells| self.agprs.max(cells) + width <= ceiling.agprs as i32);
        let class = if ceiling.agprs > 0 && webs.elements(first).all(has_room) { Class::Agpr } else { Class::Slot };
        if class == Class::Agpr {
            evicted = webs.elements(first).collect();
        }
        let mut needed = std::mem::take(&mut self.scratch);
        for node in evicted {
            needed.clear();
            let mut has_home = false;
            for value in self.values_in(node) {
                let is_constant = view.values[value as usize].constant.is_constant();
                plan.homes[value as usize] = if is_constant { Class::Constant } else { class };
                has_home |= !is_constant;
                let sites = self.references[self.references_of(value)].iter().map(|it| it.site as usize);
                let stays =
                    |&site: &usize| class != Class::Agpr || !view.sites[site].demand.contains(Demand::ACCEPTS_AGPRS);
                needed.extend(sites.filter(stays).map(|site| cells_of(view, site)));
            }
            needed.sort_unstable_by_key(|cells| (cells.start, Reverse(cells.end)));
            needed.dedup_by_key(|cells| cells.start);
            if has_home || !needed.is_empty() {
                webs.ranges(node).for_each(|cells| self.registers.add(cells, -1));
                needed.iter().for_each(|cells| self.registers.add(cells.clone(), 1));
            }
            if class == Class::Agpr && has_home {
                webs.ranges(node).for_each(|cells| self.agprs.add(cells, 1));
            }
        }
        self.scratch = needed;
    }

    /// An operand names AGPRs if it may and all its values live there. A matrix addend goes where the result goes.
    fn choose_site_classes(&self, view: &View, plan: &mut Plan) {
        plan.site_classes.resize(view.sites.len(), Class::Register);
        for (index, site) in view.sites.iter().enumerate().rev() {
            let mut values = view.mentions[site.mentions()].iter().filter(|&&value| value != NONE).peekable();
            if site.demand.contains(Demand::ADDEND) {
                plan.site_classes[index] = plan.site_classes[index + 1];
            } else if site.demand.contains(Demand::ACCEPTS_AGPRS)
                && values.peek().is_some()
                && values.all(|&value| plan.home(value) == Class::Agpr)
            {
                plan.site_classes[index] = Class::Agpr;
            }
        }
    }

    /// Whether the instruction at `reference` needs `value` in a register other than its home.
    fn needs_piece(view: &View, plan: &Plan, value: u32, reference: &Reference) -> bool {
        let in_agprs = plan.class_of_site(reference.site as usize) == Class::Agpr;
        match plan.home(value) {
            Class::Register => false,
            Class::Slot => true,
            Class::Agpr => !in_agprs,
            Class::Constant => !in_agprs && !view.sites[reference.site as usize].demand.contains(Demand::DEF),
        }
    }

    fn make_pieces(&mut self, problem: Problem, ceiling: i32, plan: &mut Plan) {
        let view = problem.view;
        crate::refill(&mut self.loop_piece, self.references.len(), NONE);
        crate::refill(&mut self.joined, self.references.len(), false);
        plan.piece_of_mention.resize(view.mentions.len(), NONE);
        plan.home_is_read.extend(plan.homes.iter().map(|home| matches!(home, Class::Register | Class::Agpr)));
        for value in view.phi_inputs.iter().copied().chain(view.phis.iter().map(|phi| phi.result)) {
            if value != NONE && plan.home(value) != Class::Constant {
                plan.home_is_read[value as usize] = true;
            }
        }
        let evicted: Vec<u32> = (0..view.values.len() as u32).filter(|&it| plan.home(it) != Class::Register).collect();
        if ceiling > 0 {
            self.span_loops(problem, &evicted, ceiling, plan);
            self.join_neighbours(view, &evicted, ceiling, plan);
        }
        for &value in &evicted {
            let mut last = NONE;
            for index in self.references_of(value) {
                let reference = self.references[index];
                if !Self::needs_piece(view, plan, value, &reference) {
                    continue;
                }
                let cells = cells_of(view, reference.site as usize);
                let mut piece = self.loop_piece[index];
                if piece == NONE {
                    match plan.pieces.get_mut(last as usize) {
                        Some(previous) if self.joined[index] || previous.cells.end > cells.start => {
                            previous.cells.end = previous.cells.end.max(cells.end);
                        }
                        _ => {
                            let is_def = view.sites[reference.site as usize].demand.contains(Demand::DEF);
                            last = plan.pieces.len() as u32;
                            plan.pieces.push(Piece { value, cells, filled_in: (!is_def).then_some(Phase::Reload) });
                        }
                    }
                    piece = last;
                }
                plan.piece_of_mention[reference.mention as usize] = piece;
            }
        }
        for piece in plan.pieces.iter().filter(|piece| piece.filled_in.is_some()) {
            plan.home_is_read[piece.value as usize] = plan.homes[piece.value as usize] != Class::Constant;
        }
    }

    /// Gives a value one piece for a whole loop that reads it but does not define it, where there is room.
    fn span_loops(
        &mut self,
        Problem { blocks, layout, view, .. }: Problem,
        evicted: &[u32],
        ceiling: i32,
        plan: &mut Plan,
    ) {
        let innermost = |reference: &Reference| view.loops.around(reference.block).next();
        let mut wishes = Vec::new();
        for &value in evicted {
            let mut index = self.references_of(value).start;
            for run in self.references[self.references_of(value)].chunk_by(|a, b| innermost(a) == innermost(b)) {
                if let Some((header, last)) = innermost(&run[0]) {
                    let mut entries = view.file.edges(&blocks[header as usize]).preds.iter().filter(|&&it| it < header);
                    if let (Some(&preheader), None) = (entries.next(), entries.next())
                        && view.values[value as usize].block <= preheader
                        && run.iter().any(|reference| Self::needs_piece(view, plan, value, reference))
                    {
                        let cells = write_cell(layout.bottom(preheader))..layout.end_cell(last);
                        wishes.push((blocks[header as usize].loop_depth, value, index..index + run.len(), cells));
                    }
                }
                index += run.len();
            }
        }
        wishes.sort_by_key(|(depth, value, run, _)| {
            (Reverse(*depth), plan.home(*value) != Class::Slot, Reverse(run.len()))
        });
        for (_, value, run, cells) in wishes {
            if self.registers.max(cells.clone()) < ceiling {
                self.registers.add(cells.clone(), 1);
                self.loop_piece[run].fill(plan.pieces.len() as u32);
                plan.pieces.push(Piece { value, cells, filled_in: Some(Phase::Gather) });
            }
        }
    }

    fn join_neighbours(&mut self, view: &View, evicted: &[u32], ceiling: i32, plan: &Plan) {
        let mut gaps = Vec::new();
        for &value in evicted {
            let mut previous: Option<Reference> = None;
            for index in self.references_of(value).filter(|&index| self.loop_piece[index] == NONE) {
                let reference = self.references[index];
                if Self::needs_piece(view, plan, value, &reference)
                    && let Some(before) = previous.replace(reference).filter(|before| before.block == reference.block)
                {
                    let start = cells_of(view, before.site as usize).end;
                    let end = cells_of(view, reference.site as usize).start.max(start);
                    let scale = if plan.home(value) == Class::Slot { 1 } else { 4 };
                    gaps.push((u64::from(end - start) * scale, index, start..end));
                }
            }
        }
        gaps.sort_unstable_by_key(|&(rank, index, _)| (rank, index));
        for (_, index, cells) in gaps {
            if self.registers.max(cells.clone()) < ceiling {
                self.registers.add(cells, 1);
                self.joined[index] = true;
            }
        }
    }
}

/// The cells in which a site needs its registers.
fn cells_of(view: &View, site: usize) -> Range<u32> {
    let site = &view.sites[site];
    let start = if site.demand.contains(Demand::DEF) { write_cell(site.position) } else { read_cell(site.position) };
    start..start + 1 + u32::from(site.demand.contains(Demand::LATE))
}
