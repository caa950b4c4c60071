//! Turns the demands of operands and phis into copies, and removes as many of those as it can.
//!
//! An operand that is wide, tied or pinned gets nodes of its own, live only at its instruction, with a copy from or to
//! each value. A phi gets a node that is written at the bottom of each predecessor and read at the top of its block.
//! That is always a valid program. Each copy then merges the webs of its two ends if it can, deepest loop first.

use std::ops::Range;

use wavelift_isa::machine::Block;

use crate::NONE;
use crate::layout::{Layout, read_cell, write_cell};
use crate::liveness::Liveness;
use crate::spill::Plan;
use crate::view::{Demand, Site, View};
use crate::webs::{Class, Webs};

/// The groups of moves around one position, in their order. The moves of a group happen at once.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Phase {
    Reload,
    Gather,
    Scatter,
    Store,
}

/// A copy between nodes. At the top or bottom of a block, all are in [`Phase::Gather`].
#[derive(Clone, Copy)]
pub(crate) struct Move {
    pub position: u32,
    pub phase: Phase,
    pub to: u32,
    /// [`NONE`] if the value is a constant.
    pub from: u32,
    pub value: u32,
}

/// What allocation needs to know of a function.
#[derive(Clone, Copy)]
pub(crate) struct Problem<'a> {
    pub blocks: &'a [Block],
    pub layout: &'a Layout,
    pub view: &'a View,
    pub liveness: &'a Liveness,
}

/// Node `v` is the home of value `v`; the pieces of the spill plan come next.
#[derive(Default)]
pub(crate) struct Coalesced {
    pub webs: Webs,
    /// The node of each site's first register; [`NONE`] for the definition of a constant that is not needed.
    pub site_nodes: Vec<u32>,
    /// Sorted by position and phase.
    pub moves: Vec<Move>,
    phi_nodes: Vec<u32>,
    /// Whether anything reads a value's register, where it might have read the constant.
    is_read: Vec<bool>,
    block_order: Vec<u32>,
    /// Nodes that must keep their register in some cells where they hold no value.
    covers: Vec<(u32, Range<u32>)>,
}

/// Tuples as wide as this may take over a register that arrives pinned.
const MIN_PINNED_WIDTH: u8 = 4;

/// An earlier source of the same instruction that names the same pair. The constant bus counts the two as one read, so
/// they must not be gathered into different registers.
#[inline]
fn twin_of(view: &View, index: usize) -> Option<usize> {
    let site = &view.sites[index];
    if site.len != 2 || !(site.demand - Demand::LATE).is_empty() {
        return None;
    }
    (0..index).rev().take_while(|&other| view.sites[other].position == site.position).take(3).find(|&other| {
        let other = &view.sites[other];
        (other.demand, other.align) == (site.demand, site.align)
            && view.mentions[other.mentions()] == view.mentions[site.mentions()]
    })
}

impl Coalesced {
    pub fn build(&mut self, problem: Problem, plan: &Plan) {
        let Problem { blocks, view, .. } = problem;
        self.webs.clear();
        self.moves.clear();
        self.covers.clear();
        crate::refill(&mut self.site_nodes, view.sites.len(), NONE);
        crate::refill(&mut self.is_read, view.values.len(), false);
        self.add_values(problem, plan);
        self.add_phis(problem, plan);
        self.add_pinned(view);

        let mut order = std::mem::take(&mut self.block_order);
        order.clear();
        order.extend(0..blocks.len() as u32);
        order.sort_by_key(|&block| std::cmp::Reverse(blocks[block as usize].loop_depth));
        for &block in &order {
            self.join_block(problem, plan, block);
        }
        self.block_order = order;

        for (index, site) in view.sites.iter().enumerate() {
            if site.demand.contains(Demand::HINT) {
                self.follow_hint(index, site);
            } else if site.demand.contains(Demand::DEF) {
                self.finish_result(view, plan, index, site);
            }
        }
        self.keep_parked_lanes(problem);
        for (node, cells) in self.covers.drain(..) {
            self.webs.cover(node, cells);
        }
        self.moves.sort_by_key(|copy| (copy.position, copy.phase));
    }

    fn add_values(&mut self, Problem { view, liveness, .. }: Problem, plan: &Plan) {
        for (value, id) in view.values.iter().zip(0..) {
            let class = plan.home(id);
            self.webs.add(1, 1, class);
            if class != Class::Constant && plan.fills_home(id) {
                liveness.ranges(id).for_each(|cells| self.webs.hold(id, cells, value.tag));
            }
        }
        for piece in &plan.pieces {
            let node = self.webs.add(1, 1, Class::Register);
            let value = piece.value;
            self.webs.hold(node, piece.cells.clone(), view.values[value as usize].tag);
            let position = piece.cells.start / 2;
            match piece.filled_in {
                Some(phase) => {
                    let from = if plan.home(value) == Class::Constant { NONE } else { value };
                    self.moves.push(Move { position, phase, to: node, from, value });
                }
                None if plan.fills_home(value) => {
                    self.moves.push(Move { position, phase: Phase::Store, to: value, from: node, value });
                }
                None => {}
            }
        }
    }

    fn add_phis(&mut self, Problem { blocks, layout, view, .. }: Problem, plan: &Plan) {
        self.phi_nodes.clear();
        for id in 0..blocks.len() as u32 {
            for phi in &view.phis[view.phis_in(id)] {
                let node = self.webs.add(1, 1, plan.home(phi.result));
                self.phi_nodes.push(node);
                // In order of cells, so that a phi with many inputs only appends.
                for (pred, edge) in view.phi_edges_into(id) {
                    let input = view.phi_inputs[(phi.first_input + edge) as usize];
                    if input != NONE {
                        self.webs.hold(node, layout.end_cell(pred) - 1..layout.end_cell(pred), input);
                    }
                }
                self.webs.hold(node, layout.first_cell(id)..layout.first_cell(id) + 1, phi.result);
            }
        }
    }

    /// All pinned operands share one web, so that a merge sees every claim on those registers.
    fn add_pinned(&mut self, view: &View) {
        if view.pinned == 0 {
            return;
        }
        self.webs.pinned = self.webs.add(view.pinned.max(MIN_PINNED_WIDTH), 4, Class::Register);
        for site in view.sites.iter().filter(|site| site.demand.contains(Demand::PINNED)) {
            self.occupy(view, site, self.webs.pinned);
        }
    }

    /// Makes the nodes from `first` hold the values of `site` while its instruction runs.
    fn occupy(&mut self, view: &View, site: &Site, first: u32) {
        let is_def = site.demand.contains(Demand::DEF);
        let start = if is_def { write_cell(site.position) } else { read_cell(site.position) };
        let end = start + 1 + u32::from(site.demand.contains(Demand::LATE));
        for (&value, node) in view.mentions[site.mentions()].iter().zip(first..) {
            match view.values.get(value as usize) {
                Some(value) => self.webs.hold(node, start..end, value.tag),
                // An undefined source may read any register, but one that is late must not be a result's.
                None if is_def || end > start + 1 => self.webs.hold(node, start..end, NONE - node),
                None => {}
            }
        }
    }

    fn join_block(&mut self, problem: Problem, plan: &Plan, block: u32) {
        let Problem { blocks, layout, view, .. } = problem;
        for index in view.phis_in(block) {
            let value = view.phis[index].result;
            let (position, from) = (layout.top(block), self.phi_nodes[index]);
            self.join(Move { position, phase: Phase::Gather, to: value, from, value });
        }
        for index in view.sites_in(block) {
            self.join_site(view, plan, index);
        }
        for &succ in &view.file.edges(&blocks[block as usize]).succs {
            let Some(edge) = view.phi_edge(block, succ) else { continue };
            for index in view.phis_in(succ) {
                let value = view.phi_inputs[view.phis[index].first_input as usize + edge];
                if value != NONE {
                    let (position, to) = (layout.bottom(block), self.phi_nodes[index]);
                    let from = if view.values[value as usize].block == NONE { NONE } else { value };
                    self.join(Move { position, phase: Phase::Gather, to, from, value });
                }
            }
        }
    }

    #[inline]
    fn join(&mut self, copy: Move) {
        if copy.from == NONE || !self.webs.merge(copy.to, copy.from) {
            self.moves.push(copy);
        }
    }

    fn join_site(&mut self, view: &View, plan: &Plan, index: usize) {
        let site = &view.sites[index];
        let is_def = site.demand.contains(Demand::DEF);
        if is_def && plan.home(view.mentions[site.first as usize]) == Class::Constant {
            return;
        }
        let class = plan.class_of_site(index);
        if let Some(twin) = twin_of(view, index).filter(|&twin| plan.class_of_site(twin) == class) {
            self.site_nodes[index] = self.site_nodes[twin];
            return;
        }
        let is_tied_result = is_def && index > 0 && view.sites[index - 1].demand.contains(Demand::TIED);
        let first = if is_tied_result {
            self.site_nodes[index - 1]
        } else if site.demand.contains(Demand::PINNED) {
            self.webs.pinned
        } else if let Some(first) = self.in_place(view, plan, site, class) {
            self.site_nodes[index] = first;
            if !is_def {
                view.mentions[site.mentions()].iter().for_each(|&value| self.is_read[value as usize] = true);
            }
            return;
        } else {
            let first = self.webs.add(site.len, site.align, class);
            self.occupy(view, site, first);
            if site.demand.contains(Demand::TIED) {
                self.occupy(view, &view.sites[index + 1], first);
            }
            first
        };
        self.site_nodes[index] = first;
        let result = if site.demand.contains(Demand::TIED) { &view.sites[index + 1] } else { site };
        let may_merge =
            !result.demand.contains(Demand::ISOLATED) && (plan.merges_pinned || !site.demand.contains(Demand::PINNED));
        for (mention, node) in site.mentions().zip(first..) {
            let (position, value) = (site.position, view.mentions[mention]);
            if value == NONE {
                continue;
            }
            let other = plan.node_of_mention(view, mention);
            if may_merge && other != NONE && self.webs.merge(node, other) {
                self.is_read[value as usize] |= !is_def;
            } else if is_def {
                self.moves.push(Move { position, phase: Phase::Scatter, to: other, from: node, value });
            } else {
                let from = if view.values[value as usize].constant.is_constant() { NONE } else { other };
                self.moves.push(Move { position, phase: Phase::Gather, to: node, from, value });
            }
        }
    }

    /// The first node of `site`, if its values already lie as it needs them.
    #[inline]
    fn in_place(&mut self, view: &View, plan: &Plan, site: &Site, class: Class) -> Option<u32> {
        if site.demand.intersects(Demand::TIED | Demand::ISOLATED) {
            return None;
        }
        let node = |mention| Some(plan.node_of_mention(view, mention)).filter(|&node| node != NONE);
        let first = node(site.first as usize)?;
        if site.len == 1 && site.align == 1 {
            return (self.webs.node(first).class == class).then_some(first);
        }
        let first = self.webs.root(first);
        let web = self.webs.node(first);
        if web.class != class || usize::from(web.offset) + usize::from(site.len) > usize::from(web.width) {
            return None;
        }
        for (mention, expected) in site.mentions().zip(first..).skip(1) {
            if self.webs.root(node(mention)?) != expected {
                return None;
            }
        }
        self.webs.align(first, site.align).then_some(first)
    }

    /// Merges only webs that are no wider than the operand, so that no value is dragged into a tuple for a hint.
    fn follow_hint(&mut self, index: usize, site: &Site) {
        let ends = [self.site_nodes[index], self.site_nodes[index + 1]].map(|node| self.webs.root(node));
        if ends.iter().all(|&root| self.webs.node(root).width == site.len) {
            self.webs.merge(ends[0], ends[1]);
        }
    }

    fn finish_result(&mut self, view: &View, plan: &Plan, index: usize, site: &Site) {
        let values = &view.mentions[site.mentions()];
        if let [value] = *values
            && view.values.get(value as usize).is_some_and(|value| value.constant.is_constant())
            && (plan.home(value) == Class::Constant || !self.is_read[value as usize])
        {
            self.webs.vacate(value);
            self.site_nodes[index] = NONE;
        }
        // Reusing the register of a dword that nothing reads would wait for the load, so it is kept until another
        // dword has been read.
        if site.demand.contains(Demand::LOADED) && site.len > 1 && plan.pieces.is_empty() {
            let cell = write_cell(site.position);
            let first = self.site_nodes[index];
            let mut held_until = |node: u32| {
                let root = self.webs.root(node);
                let spans = self.webs.spans(root);
                spans.get(spans.partition_point(|span| span.end <= cell)).map_or(0, |span| span.end)
            };
            let nodes = first..first + u32::from(site.len);
            if let Some(end) = nodes.clone().map(&mut held_until).filter(|&end| end > cell + 1).min() {
                let end = end.min(cell + DEAD_DWORD_CELLS);
                self.covers.extend(nodes.filter(|&node| held_until(node) == cell + 1).map(|node| (node, cell..end)));
            }
        }
    }

    /// Lanes that wait on an edge keep their values in registers that the lane graph thinks free. A write that ignores
    /// exec must spare every name that is live both before and after it, and every name that leaves a loop around it.
    fn keep_parked_lanes(&mut self, Problem { blocks, layout, view, liveness }: Problem) {
        let writes = &view.whole_wave_writes;
        if writes.is_empty() {
            return;
        }
        let mut keep = |node: u32, mut cells: Range<u32>| {
            for (header, last) in view.loops.around(layout.block_of(cells.start)) {
                if blocks[header as usize].divergent && cells.end >= layout.end_cell(last) {
                    cells.start = layout.first_cell(header);
                }
            }
            let from = writes.partition_point(|&cell| cell < cells.start);
            let to = writes.partition_point(|&cell| cell < cells.end);
            if from < to {
                self.covers.push((node, writes[from]..writes[to - 1] + 1));
            }
        };
        for (value, id) in view.values.iter().zip(0..) {
            let hull = liveness.ranges(id).reduce(|first, last| first.start..last.end);
            if let Some(hull) = hull.filter(|hull| value.block != NONE && hull.end >= layout.end_cell(value.block)) {
                keep(id, hull);
            }
        }
        for (block, id) in blocks.iter().zip(0..) {
            let Some(&first_pred) = block.lane.preds.iter().min() else { continue };
            let end = view.loops.last(id).map_or(layout.first_cell(id) + 1, |last| layout.end_cell(last));
            for &node in &self.phi_nodes[view.phis_in(id)] {
                keep(node, layout.end_cell(first_pred) - 1..end);
            }
        }
    }

    /// Keeps the sources of each memory clause away from its results, so that the clause need not be broken.
    pub fn separate_clauses(&mut self, view: &View) {
        let mut sites = view.sites.iter().zip(&self.site_nodes).peekable();
        for clause in view.clauses.iter().filter(|clause| clause.len() > 1) {
            while let Some((site, &first)) = sites.next_if(|(site, _)| site.position < clause.end) {
                if site.position >= clause.start && !site.demand.contains(Demand::DEF) {
                    for node in first..first + u32::from(site.len) {
                        self.webs.cover(node, read_cell(site.position)..read_cell(clause.end));
                    }
                }
            }
        }
    }
}

/// The longest that an unread dword of a load keeps its register.
const DEAD_DWORD_CELLS: u32 = 64;
