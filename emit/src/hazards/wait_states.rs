//! CDNA's wait states: the least number of instructions between two that the hardware does not interlock.
//!
//! Any instruction is one wait state, and `s_nop N` is N + 1. The state is the list of recent instructions that are
//! still within reach of some rule, each with the wait states since; where paths join, the fewer hold.

use smallvec::SmallVec;
use wavelift_isa::{Errata, Flags, HardwareRegister, Op, Target};

use super::matrix;
use crate::code::Code;
use crate::flow::{self, Analysis};
use crate::prefix::Counts;
use crate::scalars::Scalars;
use crate::slot::{Kind, Slot, Span};

const SGPR_TO_VMEM: u8 = 5;
const EXEC_TO_DPP: u8 = 5;
const EXEC_TO_CROSS_LANE: u8 = 4;
const SGPR_TO_LANE_SELECT: u8 = 4;
const VCC_TO_DIV_FMAS: u8 = 4;
const SGPR_TO_VALU: u8 = 2;
const VGPR_TO_CROSS_LANE: u8 = 2;
const DOT_TO_OTHER: u8 = 3;
const SETREG_TO_HWREG: u8 = 2;
const WIDE_STORE_TO_OVERWRITE: u8 = 2;

#[derive(Clone, Copy)]
pub(super) struct Recent {
    at: u32,
    since: u8,
    reach: u8,
}

type Window = SmallVec<[Recent; 8]>;

pub(super) struct WaitStates<'a> {
    target: &'a Target,
    /// Whether the target has the further rules of gfx942.
    forwards: bool,
    /// Whether any instruction in the function is so slow to see a VGPR that every write of one matters.
    tracks_every_write: bool,
    recent: Window,
}

pub(super) fn insert(code: &mut Code, target: &Target) {
    let mut analysis = WaitStates::new(code, target);
    flow::solve(code, &mut analysis);
}

fn is_setreg(slot: &Slot) -> bool {
    matches!(slot.inst.op, Op::SSetregB32 | Op::SSetregImm32B32)
}

/// The data of a store of more than 64 bits, which it reads late.
fn wide_data(slot: &Slot) -> Option<Span> {
    (slot.kind.contains(Kind::VMEM | Kind::STORE) && slot.inst.srcs[1].width() > 2).then(|| slot.vector_sources()[1])
}

fn when(condition: bool, wait_states: u8) -> u8 {
    if condition { wait_states } else { 0 }
}

impl<'a> WaitStates<'a> {
    pub fn new(code: &Code, target: &'a Target) -> WaitStates<'a> {
        let slow_readers = Kind::DPP | Kind::MATRIX | Kind::PERMLANE | Kind::ONE_LANE | Kind::CALL | Kind::RETURN;
        WaitStates {
            target,
            forwards: target.has_erratum(Errata::FORWARDING_WAIT_STATES),
            tracks_every_write: code.kinds.intersects(slow_readers),
            recent: Window::new(),
        }
    }

    /// The most wait states that anything may need after `first`.
    pub fn reach(&self, first: &Slot) -> u8 {
        if first.is(Kind::MATRIX) {
            matrix::reach(first, self.target)
        } else if first.is(Kind::VALU) {
            let forwarded = self.forwards && (first.is(Kind::TRANS) || first.writes_part());
            when(!first.scalar_writes.is_empty(), SGPR_TO_VMEM)
                .max(when(first.is(Kind::DOT), DOT_TO_OTHER))
                .max(when(self.tracks_every_write, VGPR_TO_CROSS_LANE))
                .max(forwarded.into())
        } else if first.is(Kind::VECTOR) {
            when(self.tracks_every_write && first.inst.defs[0].is_vector(), VGPR_TO_CROSS_LANE)
                .max(when(wide_data(first).is_some(), WIDE_STORE_TO_OVERWRITE))
        } else {
            when(is_setreg(first), SETREG_TO_HWREG)
                .max((first.scalar_writes.intersects(Scalars::M0) || first.is(Kind::INDEXED)).into())
        }
    }

    pub fn between(&self, first: &Slot, then: &Slot) -> u8 {
        if first.is(Kind::SALU) {
            return self.after_salu(first, then);
        }
        if !then.is(Kind::VECTOR) {
            return 0;
        }
        if first.is(Kind::MATRIX) {
            return matrix::wait_states(first, then, self.target);
        }
        if first.is(Kind::VALU) {
            return self.after_scalar_write(first, then).max(self.after_vector_write(first, then));
        }
        let overwrites_data = then.is(Kind::VALU) && wide_data(first).is_some_and(|data| then.writes_vector(data));
        when(overwrites_data, WIDE_STORE_TO_OVERWRITE - u8::from(!self.forwards))
            .max(when(then.is(Kind::DPP) && then.reads_vector_result_of(first), VGPR_TO_CROSS_LANE))
    }

    fn after_salu(&self, first: &Slot, then: &Slot) -> u8 {
        let register = |slot: &Slot| HardwareRegister::unpack(slot.inst.mods.imm).id;
        let names_register = is_setreg(then) || then.inst.op == Op::SGetregB32;
        let reads_m0_early = first.scalar_writes.intersects(Scalars::M0) && then.inst.op.is(Flags::READS_M0);
        // What was written while indexing may be any register.
        let may_read_indexed = first.is(Kind::INDEXED) && then.is(Kind::DPP | Kind::MATRIX | Kind::PERMLANE);
        when(is_setreg(first) && names_register && register(first) == register(then), SETREG_TO_HWREG)
            .max((reads_m0_early || may_read_indexed).into())
    }

    fn after_scalar_write(&self, first: &Slot, then: &Slot) -> u8 {
        let written = first.scalar_writes;
        let (exec, read) = (written.intersects(Scalars::EXEC), written.intersects(then.scalar_reads));
        if !exec && !read {
            return 0;
        }
        let crosses_lanes = then.is(Kind::MATRIX | Kind::PERMLANE) || self.forwards && then.is(Kind::ONE_LANE);
        let selects_lane = then.is(Kind::ONE_LANE) && written.intersects(Scalars::of(then.inst.srcs[1]));
        when(then.is(Kind::VMEM), SGPR_TO_VMEM)
            .max(when(exec && then.is(Kind::DPP), EXEC_TO_DPP))
            .max(when(exec && crosses_lanes, EXEC_TO_CROSS_LANE))
            .max(when(selects_lane, SGPR_TO_LANE_SELECT))
            .max(when(written.intersects(Scalars::VCC) && then.inst.op.is(Flags::READS_VCC), VCC_TO_DIV_FMAS))
            .max(when(read && self.forwards && then.is(Kind::VALU), SGPR_TO_VALU))
    }

    fn after_vector_write(&self, first: &Slot, then: &Slot) -> u8 {
        let result = first.vector_results()[0];
        let (reads, overwrites) = (then.reads_vector_result_of(first), then.writes_vector(result));
        if !reads && !overwrites {
            return 0;
        }
        // Only a chain of one kind of dot product has its sum forwarded.
        let is_alike = (first.inst.op, first.inst.mods.form) == (then.inst.op, then.inst.mods.form);
        let is_factor = then.vector_sources()[..2].iter().any(|source| source.overlaps(result));
        let forwarded = self.forwards
            && then.is(Kind::VALU | Kind::TO_LDS)
            && (first.writes_part()
                || reads && first.is(Kind::TRANS) && !then.is(Kind::TRANS)
                || is_factor && then.is(Kind::ONE_LANE));
        when(first.is(Kind::DOT) && (is_factor || !is_alike), DOT_TO_OTHER)
            .max(when(reads && then.is(Kind::DPP | Kind::MATRIX | Kind::PERMLANE), VGPR_TO_CROSS_LANE))
            .max(forwarded.into())
    }
}

impl Analysis for WaitStates<'_> {
    /// Sorted by slot, since thousands of branches may lead to one label.
    type Summary = Window;

    fn resume(&mut self, summary: &Window) {
        self.recent.clone_from(summary);
    }

    fn step(&mut self, slots: &mut [Slot], at: usize) {
        let slot = &slots[at];
        let mut nops = 0;
        if !self.recent.is_empty() {
            let waits = u8::from(slot.prefix.counts != Counts::NONE);
            let own = match slot.inst.op {
                _ if slot.is(Kind::LABEL | Kind::FENCE) => 0,
                Op::SNop => (slot.inst.mods.imm as u8 & 15) + 1,
                _ => 1,
            };
            // After one of these, anything may come. A function that is called starts with a wait.
            let is_opaque = slot.is(Kind::CALL | Kind::RETURN) || slot.inst.op == Op::SSetGprIdxOn;
            let granted = own + u8::from(slot.is(Kind::CALL));
            for recent in &self.recent {
                let needed = if is_opaque {
                    recent.reach.saturating_sub(granted)
                } else {
                    self.between(&slots[recent.at as usize], slot)
                };
                nops = nops.max(needed.saturating_sub(recent.since + waits));
            }
            self.recent.retain(|recent| {
                recent.since += waits + nops + own;
                recent.since < recent.reach
            });
        }
        let reach = self.reach(slot);
        if reach > 0 {
            self.recent.push(Recent { at: at as u32, since: 0, reach });
        }
        slots[at].prefix.nops = nops;
    }

    fn merge_into(&mut self, summary: &mut Window) -> bool {
        let mut changed = false;
        for &recent in &self.recent {
            match summary.binary_search_by_key(&recent.at, |known| known.at) {
                Ok(index) if summary[index].since <= recent.since => continue,
                Ok(index) => summary[index] = recent,
                Err(index) => summary.insert(index, recent),
            }
            changed = true;
        }
        changed
    }
}
