//! Allocates one register file: coalesces, places, and spills more in each round until everything fits.
//!
//! The last round evicts every value, which leaves only the operands of single instructions to place.

use wavelift_isa::Target;

use crate::busy::RegSet;
use crate::coalesce::{Coalesced, Problem};
use crate::place::{Placer, Room};
use crate::spill::{Ceiling, Plan, Spiller};
use crate::webs::Class;
use crate::{File, pressure};

/// The registers that one file may use.
#[derive(Clone, Copy)]
pub(crate) struct Budget {
    pub registers: u32,
    /// What `registers` may grow to if a single instruction needs more.
    pub hard_limit: u32,
    pub agprs: u32,
    pub reserved: RegSet,
    /// Registers that will follow the allocated ones, and so count towards occupancy.
    pub extra: u32,
    /// The registers in which lanes that are off hold the caller's values and that no prologue saves.
    pub unsaved: u32,
}

/// Registers that spill code takes from the budget.
pub(crate) const SPILL_TEMPORARIES: u32 = 2;

/// Where everything of one file went.
#[derive(Default)]
pub(crate) struct Assignment {
    pub coalesced: Coalesced,
    /// The register or slot of each root node, within its class.
    pub places: Vec<u32>,
    pub registers: u32,
    pub agprs: u32,
    pub slots: u32,
    pub spilled: u32,
    /// Whether [`SPILL_TEMPORARIES`] more registers are free.
    pub has_temporaries: bool,
}

#[derive(Default)]
pub(crate) struct Assigner {
    placer: Placer,
    spiller: Spiller,
    plan: Plan,
    unspilled: Coalesced,
    counts: Vec<i32>,
    /// Registers and the cells in which no web may have them.
    blocked: Vec<(u32, u32)>,
    failed: Vec<u32>,
}

impl Assigner {
    /// Returns whether the function fits.
    pub fn run(&mut self, problem: Problem, target: &Target, mut budget: Budget, out: &mut Assignment) -> bool {
        let writes = &problem.view.whole_wave_writes;
        self.blocked.clear();
        self.blocked.extend(writes.iter().flat_map(|&cell| (0..budget.unsaved).map(move |register| (register, cell))));
        loop {
            if self.fit(problem, target, budget, out) {
                out.registers = out.registers.max(problem.view.pinned.into()).max(budget.unsaved);
                return true;
            }
            if budget.registers >= budget.hard_limit {
                return false;
            }
            budget.registers = budget.hard_limit.min(budget.registers + 8.max(budget.registers / 4));
        }
    }

    fn fit(&mut self, problem: Problem, target: &Target, budget: Budget, out: &mut Assignment) -> bool {
        let cells = problem.layout.cells();
        (out.agprs, out.slots, out.spilled, out.has_temporaries) = (0, 0, 0, false);
        self.plan.clear();
        self.plan.merges_pinned = self.blocked.is_empty();
        out.coalesced.build(problem, &self.plan);
        let peak = pressure::count(&out.coalesced.webs, Class::Register, cells, &mut self.counts);
        let usable = |limit: u32| (0..limit).filter(|&register| !budget.reserved.contains(register)).count() as u32;
        let goal = match problem.view.file {
            File::Scalar => budget.registers.min(FULL_OCCUPANCY_SGPRS),
            File::Vector => target.vgpr_budget(target.waves_with_vgprs(peak + budget.extra)) - budget.extra,
        };
        let mut room =
            Room { class: Class::Register, cells, peak, goal, limit: budget.registers, reserved: budget.reserved };
        if peak <= usable(room.limit) && self.fit_unspilled(problem, room, out) {
            return true;
        }

        std::mem::swap(&mut self.unspilled, &mut out.coalesced);
        self.spiller.prepare(problem, &mut self.unspilled);
        room.limit = budget.registers.saturating_sub(SPILL_TEMPORARIES);
        room.goal = room.limit;
        out.has_temporaries = true;
        let (mut slack, mut agpr_slack) = (0, 0);
        loop {
            let registers = usable(room.limit).min(peak.saturating_sub(1)).saturating_sub(slack);
            let agprs = if registers == 0 { 0 } else { budget.agprs.saturating_sub(agpr_slack) };
            self.plan_spills(problem, registers, agprs);
            self.plan.merges_pinned = self.blocked.is_empty() && registers > 0;
            out.coalesced.build(problem, &self.plan);
            room.peak = pressure::count(&out.coalesced.webs, Class::Register, cells, &mut self.counts);
            if room.peak > usable(room.limit) {
                slack += (room.peak - usable(room.limit)).max(slack / 2);
            } else if let Some(count) = self.place(&room, out) {
                out.registers = count;
                if self.place_homes(Room { limit: budget.agprs, ..room }, agprs > 0, out) {
                    return true;
                }
                agpr_slack = 8.max(2 * agpr_slack);
            } else {
                self.spiller.force(&mut out.coalesced.webs, &self.failed);
                slack = 1.max(2 * slack);
            }
            if registers == 0 {
                return false;
            }
        }
    }

    /// Registers are kept back for early reloads only if the plan needs scratch memory even without that.
    fn plan_spills(&mut self, problem: Problem, registers: u32, agprs: u32) {
        let ceiling = Ceiling { registers, agprs, for_reloads: 0 };
        self.spiller.plan(problem, &self.unspilled.webs, ceiling, &mut self.plan);
        let for_reloads = (registers / 16).min(self.plan.spilled() / 2);
        if problem.view.file == File::Vector && for_reloads > 0 {
            let ceiling = Ceiling { registers: registers - for_reloads, agprs, for_reloads };
            self.spiller.plan(problem, &self.unspilled.webs, ceiling, &mut self.plan);
        }
    }

    fn fit_unspilled(&mut self, problem: Problem, room: Room, out: &mut Assignment) -> bool {
        if problem.view.clauses.iter().any(|clause| clause.len() > 1) {
            out.coalesced.separate_clauses(problem.view);
            let peak = pressure::count(&out.coalesced.webs, Class::Register, room.cells, &mut self.counts);
            if peak <= room.goal
                && let Some(count) = self.place(&Room { peak, ..room }, out).filter(|&count| count <= room.goal)
            {
                out.registers = count;
                return true;
            }
            out.coalesced.build(problem, &self.plan);
        }
        self.place(&room, out).map(|count| out.registers = count).is_some()
    }

    fn place(&mut self, room: &Room, out: &mut Assignment) -> Option<u32> {
        if room.class == Class::Register {
            crate::refill(&mut out.places, out.coalesced.webs.len(), 0);
        }
        let placed = self.placer.place(&out.coalesced.webs, room, &self.blocked, &mut out.places);
        placed.map_err(|failed| failed.clone_into(&mut self.failed)).ok()
    }

    fn place_homes(&mut self, room: Room, has_agprs: bool, out: &mut Assignment) -> bool {
        if has_agprs {
            let peak = pressure::count(&out.coalesced.webs, Class::Agpr, room.cells, &mut self.counts);
            let room = Room { class: Class::Agpr, peak, goal: room.limit, ..room };
            let Some(count) = self.place(&room, out) else { return false };
            out.agprs = count;
        }
        out.slots = self.placer.place_slots(&out.coalesced.webs, &mut out.places);
        out.spilled = self.plan.spilled();
        true
    }
}

/// With the six that the hardware adds and two temporaries, the most that cost CDNA no wave.
const FULL_OCCUPANCY_SGPRS: u32 = 92;
