//! Finds for each region an order that needs few registers.
//!
//! The source's order stays if it fits. Otherwise a few others are tried, all made the same way: take *goals* from a
//! list, issue what each depends on only when it is reached, and issue at once whatever frees as many registers as it
//! takes. They differ in the list.

use std::cmp::Reverse;

use super::graph::{Graph, Region};
use super::{Registers, SCALAR, VECTOR, refill};

#[derive(Clone, Copy)]
enum Goals {
    /// The source's order, without the loads and the nodes that only add values: those sink to their first use.
    Consumers,
    /// The nodes that nothing depends on. Each result is finished before the next is begun.
    Results,
    /// All nodes, those with the longest chain after them first. Sums that share their terms advance together.
    Levels,
}

/// The unissued nodes that read a register.
#[derive(Clone, Copy, Default)]
pub(super) struct Readers {
    pub count: u32,
    /// Their numbers, combined by exclusive or: with one left, it is that one.
    combined: u32,
    /// The place of the last in the base order.
    pub last: u32,
}

#[derive(Default)]
pub(super) struct BaseOrder {
    /// The nodes of each region, in the place of its range of nodes.
    order: Vec<u32>,
    /// By register. Every count is 0 between walks.
    pub readers: Vec<Readers>,
    candidate: Vec<u32>,
    goals: Vec<u32>,
    /// By node: its unissued predecessors, or [`ISSUED`], and the longest chain that ends or starts with it.
    waiting: Vec<u32>,
    chain: Vec<u32>,
    stack: Vec<u32>,
    eager: Vec<u32>,
}

const ISSUED: u32 = u32::MAX;

impl BaseOrder {
    pub fn reset(&mut self, graph: &Graph) {
        self.order.clear();
        self.order.extend(0..graph.nodes.len() as u32);
        refill(&mut self.readers, graph.vreg_count, Readers::default());
        self.waiting.resize(graph.nodes.len(), 0);
        self.chain.resize(graph.nodes.len(), 0);
    }

    pub fn order(&self, region: &Region) -> &[u32] {
        &self.order[region.places()]
    }

    /// Settles the order of `region`, looking no further once it is well within `limit`, and returns its peak.
    pub fn choose(&mut self, graph: &Graph, region: &Region, limit: Registers) -> Registers {
        let nodes = region.places();
        let mut best = peak(graph, region, &self.order[nodes.clone()], &mut self.readers);
        // A spilled SGPR costs less than a VGPR does.
        let cost = |peak: Registers| 4 * peak[VECTOR] + (peak[SCALAR] - limit[SCALAR]).max(0);
        for goals in [Goals::Consumers, Goals::Results, Goals::Levels] {
            if best[SCALAR] <= limit[SCALAR] && best[VECTOR] <= limit[VECTOR] - limit[VECTOR] / 8 {
                break;
            }
            self.list_goals(graph, region, goals);
            self.pursue_goals(graph, region);
            let found = peak(graph, region, &self.candidate, &mut self.readers);
            if cost(found) < cost(best) {
                best = found;
                self.order[nodes.clone()].copy_from_slice(&self.candidate);
            }
        }
        best
    }

    fn list_goals(&mut self, graph: &Graph, region: &Region, goals: Goals) {
        let nodes = region.nodes.clone();
        self.goals.clear();
        match goals {
            Goals::Consumers => {
                note_last_readers(graph, nodes.clone(), &mut self.readers);
                let is_goal = |&id: &u32| {
                    let node = &graph.nodes[id as usize];
                    let is_last = |reg: &&wavelift_isa::VReg| self.readers[reg.index()].last == id - nodes.start;
                    let freed = graph.mortals(id).iter().filter(is_last).count();
                    graph.succs(id).is_empty() || !node.is_load && freed >= usize::from(node.defs[0] + node.defs[1])
                };
                self.goals.extend(nodes.clone().filter(is_goal));
            }
            Goals::Results => self.goals.extend(nodes.clone().filter(|&node| graph.succs(node).is_empty())),
            Goals::Levels => {
                for node in nodes.clone().rev() {
                    // A barrier must not come early for the stores after it: it would draw in every load before it.
                    let users = graph.succs(node).iter().filter(|edge| edge.carries_value);
                    let after = users.map(|edge| self.chain[edge.node as usize] + 1).max();
                    self.chain[node as usize] = after.unwrap_or(0);
                }
                let is_goal = |&node: &u32| graph.succs(node).is_empty() || !graph.nodes[node as usize].is_load;
                self.goals.extend(nodes.clone().filter(is_goal));
                self.goals.sort_by_key(|&node| Reverse(self.chain[node as usize]));
            }
        }
    }

    fn pursue_goals(&mut self, graph: &Graph, region: &Region) {
        self.candidate.clear();
        for node in region.nodes.clone() {
            let preds = graph.preds(node);
            self.waiting[node as usize] = preds.len() as u32;
            self.chain[node as usize] = preds.iter().map(|edge| self.chain[edge.node as usize] + 1).max().unwrap_or(0);
            for reg in graph.mortals(node) {
                self.readers[reg.index()].count += 1;
                self.readers[reg.index()].combined ^= node;
            }
        }
        self.eager.extend(region.nodes.clone().rev().filter(|&node| graph.preds(node).is_empty()));
        self.issue_eager(graph);
        for index in 0..self.goals.len() {
            self.stack.push(self.goals[index]);
            while let Some(&node) = self.stack.last() {
                match self.waiting[node as usize] {
                    ISSUED => drop(self.stack.pop()),
                    0 => {
                        self.issue(graph, node);
                        self.issue_eager(graph);
                    }
                    _ => {
                        // The longest chain goes first, so that the other operands do not wait for it in registers.
                        let start = self.stack.len();
                        let preds = graph.preds(node).iter().map(|edge| edge.node);
                        self.stack.extend(preds.filter(|&pred| self.waiting[pred as usize] != ISSUED));
                        self.stack[start..].sort_unstable_by_key(|&pred| (self.chain[pred as usize], Reverse(pred)));
                    }
                }
            }
        }
    }

    fn issue(&mut self, graph: &Graph, node: u32) {
        self.waiting[node as usize] = ISSUED;
        self.candidate.push(node);
        for reg in graph.mortals(node) {
            let readers = &mut self.readers[reg.index()];
            readers.count -= 1;
            readers.combined ^= node;
            if readers.count == 1 {
                self.eager.push(readers.combined);
            }
        }
        for edge in graph.succs(node).iter().rev() {
            self.waiting[edge.node as usize] -= 1;
            if self.waiting[edge.node as usize] == 0 {
                self.eager.push(edge.node);
            }
        }
    }

    fn issue_eager(&mut self, graph: &Graph) {
        while let Some(node) = self.eager.pop() {
            if self.waiting[node as usize] == 0 && growth(graph, node, &self.readers).iter().all(|&it| it <= 0) {
                self.issue(graph, node);
            }
        }
    }
}

/// How many more registers are live once `node` is issued.
#[inline]
pub(super) fn growth(graph: &Graph, node: u32, readers: &[Readers]) -> Registers {
    let mut growth = graph.nodes[node as usize].defs.map(i32::from);
    for reg in graph.mortals(node) {
        growth[usize::from(reg.is_vector())] -= i32::from(readers[reg.index()].count == 1);
    }
    growth
}

fn note_last_readers(graph: &Graph, order: impl Iterator<Item = u32>, readers: &mut [Readers]) {
    for (node, place) in order.zip(0..) {
        graph.mortals(node).iter().for_each(|reg| readers[reg.index()].last = place);
    }
}

/// The registers that are live after each node of `order`. Sets [`Readers::last`] for that order.
pub(super) fn profile<'a>(
    graph: &'a Graph,
    region: &Region,
    order: &'a [u32],
    readers: &'a mut [Readers],
) -> impl Iterator<Item = Registers> + use<'a> {
    note_last_readers(graph, order.iter().copied(), readers);
    order.iter().zip(0..).scan(region.live_in, |live, (&node, place)| {
        let defs = graph.nodes[node as usize].defs;
        *live = [SCALAR, VECTOR].map(|file| live[file] + i32::from(defs[file]));
        for reg in graph.mortals(node) {
            live[usize::from(reg.is_vector())] -= i32::from(readers[reg.index()].last == place);
        }
        Some(*live)
    })
}

fn peak(graph: &Graph, region: &Region, order: &[u32], readers: &mut [Readers]) -> Registers {
    profile(graph, region, order, readers).fold(region.live_in, |a, b| [a[0].max(b[0]), a[1].max(b[1])])
}
