//! CDNA does not interlock: between certain pairs of instructions, the code must put enough others.
//!
//! Each register remembers its latest writer, and its latest reader that reads late (a wide store's data, an MFMA's C).
//! An instruction is one wait state and `s_nop N` is N + 1.

use wavelift_isa::{
    Element, Errata, Flags, Form, HardwareRegister, InstructionSet, Kind, Op, Operand, Reg, RegFile, Sdwa, Select,
    Space, Target, Unit,
};

use super::{Next, name};
use crate::error::Checked;
use crate::program::{Role, Step, registers};

/// No rule asks for more.
const LONGEST: u64 = 20;

#[derive(Clone, Copy, Default)]
struct Event {
    /// The wait states up to and including it.
    time: u64,
    /// Its number in the program.
    index: usize,
}

pub struct WaitStates {
    time: u64,
    writes: Vec<Event>,
    late_reads: Vec<Event>,
    setreg: Event,
    /// The write of half of VCC that left `vccz` stale.
    stale_vccz: Option<usize>,
    /// The current run of adjacent scalar or vector memory instructions.
    run: Vec<usize>,
}

/// What the rules need to know of an MFMA.
#[derive(Clone, Copy)]
struct Mfma {
    passes: u64,
    is_double: bool,
    /// It runs on the unit for narrow types, which gfx942 and gfx950 time differently.
    is_narrow: bool,
}

fn mfma(target: &Target, step: &Step) -> Option<Mfma> {
    let Kind::Matrix(matrix) = step.op().kind() else { return None };
    let is_narrow =
        target.instruction_set != InstructionSet::Gfx90a && !matches!(matrix.a, Element::F32 | Element::F64);
    Some(Mfma { passes: target.matrix_passes(step.op())?.into(), is_double: matrix.a == Element::F64, is_narrow })
}

impl Mfma {
    /// Wait states until its result may be read, other than as a C, or overwritten.
    fn until_written(self, target: &Target, by_memory: bool, is_read: bool) -> u64 {
        let is_gfx950 = target.instruction_set == InstructionSet::Gfx950;
        match (self.is_double, self.passes) {
            (true, ..=4) if by_memory && is_read => 9,
            (true, ..=4) => 6,
            (true, _) if by_memory && is_read => 18,
            (true, _) if is_gfx950 && is_read => 19,
            (true, _) => 11,
            _ if self.is_narrow => self.passes + 3 + u64::from(is_gfx950 && self.passes > 2),
            _ => self.passes + 2 + u64::from(target.instruction_set == InstructionSet::Gfx90a),
        }
    }

    /// Wait states until `next` may take as its C registers that overlap the result, or `is_same` as it.
    fn until_accumulated(self, target: &Target, next: Mfma, is_same: bool) -> u64 {
        let (is_gfx90a, is_gfx950) =
            (target.instruction_set == InstructionSet::Gfx90a, target.instruction_set == InstructionSet::Gfx950);
        match (self.is_double, self.passes) {
            (true, ..=4) if next.is_double => 4,
            (false, 2) if is_same && !is_gfx90a => 2,
            _ if is_same || self.is_double && !next.is_double => 0,
            (true, _) => {
                if is_gfx950 {
                    17
                } else {
                    9
                }
            }
            _ if is_gfx90a => self.passes + u64::from(next.is_double),
            _ if self.is_narrow => self.passes + 1 + u64::from(is_gfx950 && (next.is_narrow || self.passes > 2)),
            _ if next.is_narrow => 0,
            _ => self.passes,
        }
    }
}

fn is_lane_access(op: Op) -> bool {
    matches!(op, Op::VReadlaneB32 | Op::VReadfirstlaneB32 | Op::VWritelaneB32)
}

fn is_lane_swap(op: Op) -> bool {
    matches!(op, Op::VPermlane16SwapB32 | Op::VPermlane32SwapB32)
}

fn writes_part_of_vgpr(step: &Step) -> bool {
    let mods = &step.inst.mods;
    let is_partial_sdwa = mods.form == Form::Sdwa && Sdwa::unpack(mods.control).dst != Select::Dword;
    is_partial_sdwa || mods.op_sel & 8 != 0 || step.op() == Op::VFmaMixhiF16
}

/// The wait states between `writer` and an instruction that reads `register` in `role`.
fn before_read(target: &Target, writer: &Step, reader: &Step, register: Reg, role: Role) -> u64 {
    let forwards = target.has_erratum(Errata::FORWARDING_WAIT_STATES);
    let (op, by_valu, by_memory) =
        (reader.op(), reader.unit == Unit::Valu, matches!(reader.unit, Unit::Vmem | Unit::Lds));
    let if_forwarding = |states: u64| if forwards && by_valu { states } else { 0 };
    match (writer.unit, register.file()) {
        (Unit::Salu, _) => {
            u64::from(register == Reg::M0 && role == Role::Implicit && (by_memory || is_moving_by_m0(op)))
        }
        (Unit::Valu, RegFile::Sgpr)
            if (Reg::EXEC.0..Reg::EXEC.0 + 2).contains(&register.0) && role == Role::Implicit =>
        {
            match op {
                _ if reader.is_dpp() => 5,
                _ if op.is(Flags::MATRIX) || is_lane_swap(op) => 4,
                _ if is_lane_access(op) => if_forwarding(4),
                _ => 0,
            }
        }
        (Unit::Valu, RegFile::Sgpr) => match (op, role) {
            _ if reader.unit == Unit::Vmem => 5,
            (Op::VReadlaneB32 | Op::VWritelaneB32, Role::Source(1))
            | (Op::VDivFmasF32 | Op::VDivFmasF64, Role::Implicit) => 4,
            _ => if_forwarding(2),
        },
        (Unit::Valu, _) => match (mfma(target, writer), mfma(target, reader)) {
            (Some(first), Some(second)) if role == Role::Source(2) => {
                first.until_accumulated(target, second, writer.inst.defs[0] == reader.inst.srcs[2])
            }
            (Some(first), _) => first.until_written(target, by_memory, true),
            _ if writer.op().is(Flags::DOT) => {
                if writer.op() == op && matches!(role, Role::Source(2) | Role::Old) {
                    0
                } else {
                    3
                }
            }
            (_, Some(_)) => 2,
            _ if reader.is_dpp() || is_lane_swap(op) => 2,
            _ if is_lane_access(op) && role == Role::Source(0) || writes_part_of_vgpr(writer) => if_forwarding(1),
            _ if writer.op().is(Flags::TRANSCENDENTAL) && !op.is(Flags::TRANSCENDENTAL) && role != Role::Old => {
                if_forwarding(1)
            }
            _ => 0,
        },
        _ => 0,
    }
}

fn is_moving_by_m0(op: Op) -> bool {
    matches!(op, Op::SSendmsg | Op::SMovrelsB32 | Op::SMovrelsB64 | Op::SMovreldB32 | Op::SMovreldB64)
}

/// The wait states between `writer` and another write of the same vector register.
fn before_rewrite(target: &Target, writer: &Step, next: &Step) -> u64 {
    match mfma(target, writer) {
        _ if next.op().is(Flags::MATRIX) => 0,
        Some(first) => first.until_written(target, next.unit != Unit::Valu, false),
        None if writer.op().is(Flags::DOT) && writer.op() != next.op() => 3,
        None => 0,
    }
}

/// The wait states between `reader`, which reads a register late, and a write of it.
fn before_overwrite(target: &Target, reader: &Step, next: &Step) -> u64 {
    match mfma(target, reader) {
        Some(first) if next.op().is(Flags::MATRIX) || first.is_double => 0,
        Some(first) if first.is_narrow || target.instruction_set == InstructionSet::Gfx90a => first.passes - 1,
        None if next.unit == Unit::Valu => 1 + u64::from(target.has_erratum(Errata::FORWARDING_WAIT_STATES)),
        _ => 0,
    }
}

/// The source that an instruction reads after it has issued.
fn late_source(step: &Step) -> Operand {
    let inst = &step.inst;
    let has_offset_register = inst.op.space() == Some(Space::Buffer) && registers(inst.srcs[3]).next().is_some();
    match step.unit {
        Unit::Valu if inst.op.is(Flags::MATRIX) => inst.srcs[2],
        Unit::Vmem if inst.srcs[1].width() > 2 && !has_offset_register => inst.srcs[1],
        _ => Operand::None,
    }
}

impl WaitStates {
    pub fn new() -> WaitStates {
        let never = vec![Event::default(); Reg::COUNT];
        WaitStates {
            time: LONGEST,
            writes: never.clone(),
            late_reads: never,
            setreg: Event::default(),
            stale_vccz: None,
            run: Vec::new(),
        }
    }

    /// Checks that enough wait states have passed since `event`.
    #[inline]
    fn require(&self, next: Next, event: Event, needed: impl FnOnce(&Step) -> u64) -> Checked {
        let passed = self.time - event.time;
        if passed >= LONGEST {
            return Ok(());
        }
        match needed(&next.program.steps[event.index]) {
            needed if needed > passed => next.hazard(event.index, &format!("{needed} wait states, and has {passed},")),
            _ => Ok(()),
        }
    }

    pub fn advance(&mut self, next: Next) -> Checked {
        let (step, target, op) = (next.step, &next.program.target, next.step.op());
        // Lane accesses depend on exec for this purpose although they ignore it.
        let exec = is_lane_access(op).then_some((Reg::EXEC, Role::Implicit));
        let kept = if step.is_dpp() { step.inst.defs[0] } else { Operand::None };
        for (register, role) in step.reads.iter().copied().chain(exec).chain(registers(kept).map(|it| (it, Role::Old)))
        {
            self.require(next, self.writes[usize::from(register.0)], |writer| {
                before_read(target, writer, step, register, role)
            })?;
        }
        for register in step.writes.iter().filter(|register| register.file() != RegFile::Sgpr) {
            self.require(next, self.writes[usize::from(register.0)], |writer| before_rewrite(target, writer, step))?;
            self.require(next, self.late_reads[usize::from(register.0)], |reader| {
                before_overwrite(target, reader, step)
            })?;
        }
        let is_setreg = matches!(op, Op::SSetregB32 | Op::SSetregImm32B32);
        if is_setreg || op == Op::SGetregB32 {
            let id = |step: &Step| HardwareRegister::unpack(step.inst.mods.imm).id;
            self.require(next, self.setreg, |setreg| if id(setreg) == id(step) { 2 } else { 0 })?;
        }
        self.check_vccz(next)?;
        if target.xnack.may_be_on() {
            self.check_replay(next)?;
        }

        self.time += 1 + if op == Op::SNop { step.inst.mods.imm as u64 & 15 } else { 0 };
        let event = Event { time: self.time, index: next.index };
        step.writes.iter().for_each(|register| self.writes[usize::from(register.0)] = event);
        registers(late_source(step)).for_each(|register| self.late_reads[usize::from(register.0)] = event);
        if is_setreg {
            self.setreg = event;
        }
        Ok(())
    }

    fn check_vccz(&mut self, next: Next) -> Checked {
        match next.step.writes.iter().filter(|register| register.0 & !1 == Reg::VCC.0).count() {
            0 => {}
            1 if next.program.target.has_erratum(Errata::STALE_VCCZ) => self.stale_vccz = Some(next.index),
            _ => self.stale_vccz = None,
        }
        match (next.step.op(), self.stale_vccz) {
            (Op::SCbranchVccz | Op::SCbranchVccnz, Some(writer)) => next.hazard(writer, "a write of the whole of vcc"),
            _ => Ok(()),
        }
    }

    /// After a page fault a run of memory instructions starts again, so it must not have changed its own inputs.
    fn check_replay(&mut self, next: Next) -> Checked {
        let (step, steps) = (next.step, &next.program.steps);
        if self.run.first().is_some_and(|&first| steps[first].unit != step.unit) {
            self.run.clear();
        }
        if !matches!(step.unit, Unit::Smem | Unit::Vmem) {
            return Ok(());
        }
        let last_load = self.run.iter().copied().rfind(|&index| !steps[index].writes.is_empty());
        self.run.push(next.index);
        let Some(last_load) = last_load else { return Ok(()) };
        const CURE: &str = "a break in the run of memory instructions, which xnack may replay,";
        if step.op().is(Flags::STORE) {
            return next.hazard(last_load, CURE);
        }
        // Pairs without the new instruction have been checked, unless they are the first load with itself.
        let pairs = self.run.iter().flat_map(|&other| [(other, next.index), (next.index, other), (last_load, other)]);
        for (writer, reader) in pairs {
            if let Some(&(register, _)) = steps[reader].reads.iter().find(|(it, _)| steps[writer].writes.contains(it)) {
                return next.hazard(last_load, &format!("{CURE} since the run reads and writes {},", name(register)));
            }
        }
        Ok(())
    }
}
