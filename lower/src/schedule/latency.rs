//! The list scheduler, which issues one node at a time on a model of one wave.
//!
//! The *front* is the first unissued node of the base order. The *profile* has, for each place from there on, the
//! registers that would be live if the rest were issued in that order. A node may be issued ahead of the front only if
//! its results fit at every place that it passes. Among the nodes whose operands have arrived, the one goes first that
//! would soonest hold up the base order. A node that needs another MODE waits until nothing else can be issued.
//!
//! A node that needs nothing, such as the move of a constant, would fill the first stall and hold its register from
//! there on. Where registers are short, it stays *dormant* until it is the front, or until a user waits for nothing else.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use wavelift_isa::{ModeNeed, Op, Target};

use super::graph::{Graph, Region, distance_to_user, excludes, meet};
use super::pressure::{self, BaseOrder, Readers};
use super::{NONE, Registers, SCALAR, VECTOR, refill};

#[derive(Clone, Copy)]
pub(super) struct Room {
    limit: Registers,
    /// The most places by which a node may be ahead of the front.
    window: u32,
    /// VGPRs that loads leave to arithmetic, so that its chains can be interleaved.
    for_arithmetic: i32,
}

impl Room {
    pub fn new(limit: Registers, window: u32, target: &Target) -> Room {
        Room { limit, window, for_arithmetic: distance_to_user(Op::VCmpEqF32, target) as i32 - 1 }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Outcome {
    pub cycles: u32,
    /// Whether the limit held a node back.
    pub was_cramped: bool,
}

#[derive(Clone, Copy, Default)]
struct State {
    place: u32,
    /// The cycle by which it must be issued if the base order is to run without stalls.
    deadline: i32,
    /// The cycle at which its operands have arrived.
    ready: u32,
    unissued_preds: u32,
    dormant_preds: u32,
    is_dormant: bool,
    /// The next node that is parked at the same place.
    next_parked: u32,
}

/// Nodes by a number, the lowest first.
#[derive(Default)]
struct Queue(BinaryHeap<Reverse<u64>>);

impl Queue {
    fn push(&mut self, key: u32, place: u32) {
        self.0.push(Reverse(u64::from(key) << 32 | u64::from(place)));
    }

    fn first_key(&self) -> Option<u32> {
        self.0.peek().map(|Reverse(entry)| (entry >> 32) as u32)
    }

    fn pop(&mut self) -> Option<u32> {
        self.0.pop().map(|Reverse(entry)| entry as u32)
    }
}

#[derive(Default)]
pub(super) struct ListScheduler {
    /// By node.
    states: Vec<State>,
    /// By place: the node, or [`NONE`] once it is issued, and the nodes that wait for the front to pass it.
    base: Vec<u32>,
    parked: Vec<u32>,
    /// The registers that are live before each place, capped to fit.
    profile: [Vec<i16>; 2],
    front: u32,
    window: u32,
    /// Places, by when their operands arrive and by deadline.
    pending: Queue,
    available: Queue,
    other_mode: Vec<u32>,
    cycle: u32,
    /// The result.
    pub issued: Vec<u32>,
}

impl ListScheduler {
    pub fn run(
        &mut self,
        graph: &Graph,
        region: &Region,
        base: &mut BaseOrder,
        room: Room,
        mut mode: ModeNeed,
    ) -> Outcome {
        self.start(graph, region, base, room);
        let mut was_cramped = false;
        loop {
            while self.pending.first_key().is_some_and(|ready| ready <= self.cycle) {
                self.pending.pop().into_iter().for_each(|place| self.offer(self.base[place as usize]));
            }
            let Some(place) = self.available.pop() else {
                if let Some(ready) = self.pending.first_key() {
                    self.cycle = ready;
                } else if let Some(&first) = self.other_mode.iter().min() {
                    mode = meet(mode, graph.nodes[self.base[first as usize] as usize].mode);
                    while let Some(place) = self.other_mode.pop() {
                        self.offer(self.base[place as usize]);
                    }
                } else {
                    return Outcome { cycles: self.cycle, was_cramped };
                }
                continue;
            };
            let node = self.base[place as usize];
            let need = graph.nodes[node as usize].mode;
            let growth = pressure::growth(graph, node, &base.readers);
            if let Some(obstacle) = self.obstacle(place, growth, room, graph.nodes[node as usize].is_load) {
                was_cramped = true;
                self.park(node, obstacle);
            } else if region.switches_mode && excludes(mode, need) {
                self.other_mode.push(place);
            } else {
                mode = meet(mode, need);
                self.issue(graph, node, growth, &mut base.readers);
            }
        }
    }

    fn start(&mut self, graph: &Graph, region: &Region, base: &mut BaseOrder, room: Room) {
        self.states.resize(graph.nodes.len(), State::default());
        self.base.clear();
        self.base.extend_from_slice(base.order(region));
        refill(&mut self.parked, self.base.len(), NONE);
        self.issued.clear();
        (self.front, self.cycle, self.window) = (0, 0, room.window);
        self.profile.iter_mut().for_each(Vec::clear);
        for live in [region.live_in].into_iter().chain(pressure::profile(graph, region, &self.base, &mut base.readers))
        {
            self.profile[SCALAR].push(live[SCALAR].min(MAX_COUNT) as i16);
            self.profile[VECTOR].push(live[VECTOR].min(MAX_COUNT) as i16);
        }
        let end = self.base.len() as i32;
        let is_short = self.is_short_of(graph, region, room);
        for (place, &id) in self.base.iter().enumerate().rev() {
            let node = &graph.nodes[id as usize];
            let latency = i32::from(node.latency);
            let mut deadline = (place as i32).min(if node.defs == [0; 2] { end } else { end - latency });
            for edge in graph.succs(id) {
                let gap = if edge.carries_value { latency } else { 1 };
                deadline = deadline.min(self.states[edge.node as usize].deadline.saturating_sub(gap));
            }
            let unissued_preds = graph.preds(id).len() as u32;
            let is_dormant = is_short && could_sleep(graph, id);
            if is_dormant {
                graph.succs(id).iter().for_each(|edge| self.states[edge.node as usize].dormant_preds += 1);
            }
            let place = place as u32;
            self.states[id as usize] =
                State { place, deadline, unissued_preds, is_dormant, next_parked: NONE, ..State::default() };
            graph.mortals(id).iter().for_each(|reg| base.readers[reg.index()].count += 1);
        }
        for node in region.nodes.clone().rev() {
            if graph.preds(node).is_empty() && !self.states[node as usize].is_dormant {
                self.offer(node);
            }
        }
        region.nodes.clone().for_each(|node| self.wake_last_preds(graph, node));
        self.wake_front(graph);
    }

    /// Whether what could stay dormant would otherwise take more than half of the spare registers.
    fn is_short_of(&self, graph: &Graph, region: &Region, room: Room) -> bool {
        let sleepers = region.nodes.clone().filter(|&node| could_sleep(graph, node));
        let taken = sleepers
            .map(|node| graph.nodes[node as usize].defs)
            .fold([0; 2], |all, defs| [SCALAR, VECTOR].map(|file| all[file] + i32::from(defs[file])));
        [SCALAR, VECTOR].into_iter().any(|file| {
            let peak = self.profile[file].iter().fold(0, |peak, &live| live.max(peak));
            2 * taken[file] > room.limit[file] - i32::from(peak)
        })
    }

    #[inline]
    fn wake_last_preds(&mut self, graph: &Graph, node: u32) {
        let State { unissued_preds, dormant_preds, .. } = self.states[node as usize];
        if dormant_preds > 0 && dormant_preds == unissued_preds {
            graph.preds(node).iter().for_each(|edge| self.wake(graph, edge.node));
        }
    }

    #[inline]
    fn wake_front(&mut self, graph: &Graph) {
        if let Some(&node) = self.base.get(self.front as usize) {
            self.wake(graph, node);
        }
    }

    #[inline]
    fn wake(&mut self, graph: &Graph, node: u32) {
        if std::mem::take(&mut self.states[node as usize].is_dormant) {
            graph.succs(node).iter().for_each(|edge| self.states[edge.node as usize].dormant_preds -= 1);
            self.offer(node);
        }
    }

    /// Queues `node`, whose predecessors have all been issued.
    #[inline]
    fn offer(&mut self, node: u32) {
        let State { place, deadline, ready, .. } = self.states[node as usize];
        if place > self.front + self.window {
            self.park(node, place - self.window - 1);
        } else if ready > self.cycle {
            self.pending.push(ready, place);
        } else {
            self.available.push(deadline.abs_diff(i32::MIN), place);
        }
    }

    fn park(&mut self, node: u32, until_after: u32) {
        self.states[node as usize].next_parked = std::mem::replace(&mut self.parked[until_after as usize], node);
    }

    /// The last place before `place` at which there is no room for `growth`.
    #[inline]
    fn obstacle(&self, place: u32, growth: Registers, room: Room, is_load: bool) -> Option<u32> {
        let mut limit = room.limit;
        if is_load {
            limit[VECTOR] -= room.for_arithmetic;
        }
        let files = [SCALAR, VECTOR].into_iter().filter(|&file| growth[file] > 0);
        let obstacles = files.filter_map(|file| {
            let most = (limit[file] - growth[file]) as i16;
            let passed = &self.profile[file][self.front as usize..place as usize];
            // Finding the maximum is vectorized, and searching is not.
            let is_crowded = passed.iter().fold(i16::MIN, |peak, &live| peak.max(live)) > most;
            is_crowded.then(|| passed.iter().rposition(|&live| live > most)).flatten()
        });
        obstacles.max().map(|offset| self.front + offset as u32)
    }

    #[inline]
    fn add(&mut self, file: usize, places: std::ops::RangeInclusive<u32>, amount: i32) {
        let (first, last) = places.into_inner();
        self.profile[file][first as usize..last as usize + 1]
            .iter_mut()
            .for_each(|live| *live = live.saturating_add(amount as i16));
    }

    fn issue(&mut self, graph: &Graph, id: u32, growth: Registers, readers: &mut [Readers]) {
        let (node, place) = (&graph.nodes[id as usize], self.states[id as usize].place);
        self.issued.push(id);
        self.base[place as usize] = NONE;
        for file in [SCALAR, VECTOR].into_iter().filter(|&file| growth[file] != 0) {
            self.add(file, self.front..=place, growth[file]);
        }
        for reg in graph.mortals(id) {
            let readers = &mut readers[reg.index()];
            readers.count -= 1;
            if readers.count == 0 && readers.last > place {
                self.add(reg.is_vector().into(), place + 1..=readers.last, -1);
            }
        }
        let (arrival, next_cycle) = (self.cycle + u32::from(node.latency), self.cycle + node.len);
        self.cycle = next_cycle;
        while self.base.get(self.front as usize) == Some(&NONE) {
            let mut parked = self.parked[self.front as usize];
            self.front += 1;
            while parked != NONE {
                let next = self.states[parked as usize].next_parked;
                self.offer(parked);
                parked = next;
            }
        }
        for edge in graph.succs(id) {
            let state = &mut self.states[edge.node as usize];
            state.ready = state.ready.max(if edge.carries_value { arrival } else { next_cycle });
            state.unissued_preds -= 1;
            if state.unissued_preds == 0 {
                self.offer(edge.node);
            } else {
                self.wake_last_preds(graph, edge.node);
            }
        }
        self.wake_front(graph);
    }
}

fn could_sleep(graph: &Graph, node: u32) -> bool {
    graph.preds(node).is_empty() && !graph.nodes[node as usize].is_load && !graph.succs(node).is_empty()
}

/// More registers than any limit allows.
const MAX_COUNT: i32 = 4096;
