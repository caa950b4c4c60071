//! A wave's control flow: branches, calls and barriers. Calls push frames on a list, never on the host's stack.

use cranelift_entity::EntityRef;

use super::dispatch::{Program, State};
use super::instruction::{Step, rounding_of_code};
use super::memory::Space;
use super::plan::Plan;
use super::registers::{Registers, Slot};
use super::{Checked, Fault, lanes_of};
use crate::{Block, Edge, Error, ErrorKind, Exit, FpMode, FuncId, Function, Intrinsic, Op, Type, Value};

/// How many steps a wave runs before the next has a turn, so that one may spin until another writes.
const TIME_SLICE: u64 = 10_000;
const MAX_CALL_DEPTH: usize = 10_000;
const MAX_REGISTER_BYTES: usize = 768 << 20;
const SCRATCH_GAP: u64 = 16;

/// Lanes that are to run a block.
#[derive(Clone, Copy)]
struct Waiting {
    turn: u32,
    block: Block,
    lanes: u64,
}

struct Frame<'a> {
    id: FuncId,
    func: &'a Function,
    plan: &'a Plan,
    registers: Registers,
    /// What a dynamic field of a mode stands for.
    inherited: FpMode,
    block: Block,
    /// The position in `block` of the instruction being run.
    position: usize,
    active: u64,
    /// The active lanes that have made the call at `position` already.
    called: u64,
    waiting: Vec<Waiting>,
    /// How many calls are around it.
    depth: usize,
}

pub(super) struct Wave<'a> {
    index: usize,
    lanes: u64,
    frames: Vec<Frame<'a>>,
    scratch: Vec<Space>,
    pub has_ended: bool,
    /// How often it has arrived at a barrier, and how often every other wave must have before it goes on.
    pub signals: u64,
    pub awaits: u64,
}

impl<'a> Wave<'a> {
    /// Wave `index` of a workgroup of `items` work-items.
    pub fn new(program: &Program<'_>, index: usize, items: usize) -> Wave<'a> {
        let count = (items - index * program.wave_size()).min(program.wave_size());
        Wave {
            index,
            lanes: u64::MAX >> (64 - count),
            frames: Vec::new(),
            scratch: (0..count).map(|_| Space::new("scratch", 0, SCRATCH_GAP)).collect(),
            has_ended: false,
            signals: 0,
            awaits: 0,
        }
    }

    /// Runs until it ends, waits at a barrier or has had its turn.
    pub fn run(&mut self, program: &'a Program<'a>, state: &mut State) -> Result<(), Error> {
        let (deadline, awaited) = (state.steps + TIME_SLICE, self.awaits);
        while !self.has_ended && self.awaits == awaited && state.steps < deadline {
            let done = match self.frames.pop() {
                Some(frame) => self.resume(program, state, frame),
                None => self.start(program, state),
            };
            done.map_err(|fault| self.describe(program, state, fault))?;
        }
        Ok(())
    }

    fn describe(&self, program: &Program<'_>, state: &State, fault: Fault) -> Error {
        let func = self.frames.last().map_or(&program.module.functions[program.kernel], |frame| frame.func);
        let (loc, subject) = match self.frames.last().map(|frame| (&func.blocks[frame.block], frame.position)) {
            Some((block, position)) if position < block.insts.len() => {
                let inst = &func.values[block.insts[position]];
                (inst.loc, format!("`{}`", inst.op))
            }
            Some((block, _)) => (block.terminator.loc, "the terminator".to_owned()),
            None => (func.loc, "the kernel".to_owned()),
        };
        let who = match fault.lane {
            Some(lane) => format!("work-item {:?}", program.work_item(self.index, lane)),
            None => format!("wave {}", self.index),
        };
        let message = format!("{subject} {} ({who} of workgroup {:?})", fault.message, state.group);
        Error::new(fault.kind, loc, message).in_function(&func.name)
    }

    fn start(&mut self, program: &'a Program<'a>, state: &mut State) -> Checked {
        let mut frame = Self::new_frame(program, state, program.kernel, self.lanes, FpMode::default(), 0)?;
        let params = frame.func.params.iter().zip(&frame.func.blocks[Function::ENTRY].params);
        for ((param, &value), &address) in params.zip(&program.argument_addresses) {
            let (slot, size) = (frame.plan.slot(frame.func, value), param.ty.bytes() as usize);
            if param.byref.is_some() {
                frame.registers.set(slot, 0, Some(address.into()));
            } else {
                state.bytes.reset(size);
                state
                    .global
                    .read(address, &mut state.bytes, 0..size)
                    .map_err(|problem| Fault::undefined(0, problem))?;
                frame.registers.unpack(slot, 0, &state.bytes);
            }
            lanes_of(self.lanes).for_each(|lane| frame.registers.copy(slot, lane, slot, 0));
        }
        self.frames.push(frame);
        Ok(())
    }

    fn new_frame(
        program: &'a Program<'a>,
        state: &mut State,
        id: FuncId,
        lanes: u64,
        inherited: FpMode,
        depth: usize,
    ) -> Checked<Frame<'a>> {
        let func = &program.module.functions[id];
        let Some(plan) = &program.plans[id.index()] else {
            return Err(Fault::new(ErrorKind::Invalid, format!("calls {:?}, which is not defined", func.name)));
        };
        if depth >= MAX_CALL_DEPTH {
            return Err(Fault::new(ErrorKind::Limit, format!("is past the limit of {MAX_CALL_DEPTH} nested calls")));
        }
        let registers = match state.spare_registers[id.index()].pop() {
            Some(registers) => registers,
            None => new_registers(program, state, func, plan)?,
        };
        let (block, waiting) = (Function::ENTRY, Vec::new());
        Ok(Frame { id, func, plan, registers, inherited, block, position: 0, active: lanes, called: 0, waiting, depth })
    }

    /// Runs the innermost frame to the end of its block or to a call or a barrier, and puts it back unless it is done.
    fn resume(&mut self, program: &'a Program<'a>, state: &mut State, mut frame: Frame<'a>) -> Checked {
        let callee = self.advance(program, state, &mut frame);
        self.frames.push(frame);
        self.frames.extend(callee?);
        while let Some(frame) = self.frames.pop_if(|frame| frame.active == 0 || self.has_ended) {
            state.spare_registers[frame.id.index()].push(frame.registers);
            for space in &mut self.scratch {
                while space.objects.pop_if(|object| object.depth >= frame.depth).is_some() {}
            }
        }
        self.has_ended = self.frames.is_empty();
        Ok(())
    }

    /// Gives the frame of a call that is to be made.
    fn advance(
        &mut self,
        program: &'a Program<'a>,
        state: &mut State,
        frame: &mut Frame<'a>,
    ) -> Checked<Option<Frame<'a>>> {
        let (func, awaited) = (frame.func, self.awaits);
        while let Some(&value) = func.blocks[frame.block].insts.get(frame.position) {
            state.charge(1 + u64::from(func.ty(value).lanes / 4), program.options)?;
            match func.op(value) {
                Op::Call(_) | Op::CallIndirect if frame.called == frame.active => frame.called = 0,
                Op::Call(_) | Op::CallIndirect => return Self::call(program, state, frame, value).map(Some),
                Op::Intrinsic(Intrinsic::Barrier) => (self.signals, self.awaits) = (self.signals + 1, self.signals + 1),
                Op::Intrinsic(Intrinsic::BarrierSignal) => self.signals += 1,
                Op::Intrinsic(Intrinsic::BarrierWait) => self.awaits = self.signals,
                Op::Intrinsic(Intrinsic::Endpgm) => self.has_ended = true,
                Op::Intrinsic(Intrinsic::SetRounding) => self.set_rounding(frame, func.args(value)[0])?,
                _ => {
                    let inst = &func.values[value];
                    let mut step = Step {
                        program,
                        state,
                        func,
                        plan: frame.plan,
                        registers: &mut frame.registers,
                        scratch: &mut self.scratch,
                        depth: frame.depth,
                        wave: self.index,
                        active: frame.active,
                        value,
                        out: frame.plan.slot(func, value),
                        mode: inst.mode.inherit(frame.inherited),
                    };
                    step.run(inst)?;
                }
            }
            frame.position += 1;
            if self.has_ended || self.awaits != awaited {
                return Ok(None);
            }
        }
        state.charge(1, program.options)?;
        self.leave_block(state, frame)?;
        let earliest = (0..frame.waiting.len()).min_by_key(|&index| frame.waiting[index].turn);
        let next = earliest.map(|index| frame.waiting.swap_remove(index));
        (frame.block, frame.active) = next.map_or((frame.block, 0), |next| (next.block, next.lanes));
        frame.position = 0;
        Ok(None)
    }

    fn set_rounding(&mut self, frame: &mut Frame<'a>, code: Value) -> Checked {
        let lane = frame.active.trailing_zeros() as usize;
        let roundings = frame.get(code, lane).and_then(rounding_of_code);
        let roundings = roundings.ok_or_else(|| Fault::undefined(lane, "names no rounding mode"))?;
        for mode in self.frames.iter_mut().chain([frame]).map(|frame| &mut frame.inherited) {
            (mode.f32.rounding, mode.f16_f64.rounding) = roundings;
        }
        Ok(())
    }

    /// Starts the call for the first lane that has yet to make it, and all others that call the same function.
    fn call(program: &'a Program<'a>, state: &mut State, frame: &mut Frame<'a>, call: Value) -> Checked<Frame<'a>> {
        let (func, left) = (frame.func, frame.active & !frame.called);
        let (id, lanes, args) = match func.op(call) {
            Op::Call(id) => (id, left, func.args(call)),
            _ => {
                let (pointer, args, first) =
                    (func.args(call)[0], &func.args(call)[1..], left.trailing_zeros() as usize);
                let address = frame
                    .get(pointer, first)
                    .ok_or_else(|| Fault::undefined(first, "has an address that is poison"))?;
                let id = program.function_at(address as u64);
                let id = id.ok_or_else(|| Fault::undefined(first, format!("finds no function at {address:#x}")))?;
                let callee = &program.module.functions[id];
                let gives = |(index, slot): (usize, Slot)| callee.results.get(index).unwrap_or(&Type::VOID) == &slot.ty;
                let takes = args.iter().map(|&arg| func.ty(arg)).eq(callee.params.iter().map(|param| param.ty));
                if callee.attributes.kernel || !takes || !frame.plan.results(func, call).all(gives) {
                    return Err(Fault::undefined(first, format!("does not fit the signature of {:?}", callee.name)));
                }
                let same = lanes_of(left).filter(|&lane| frame.get(pointer, lane) == Some(address));
                (id, same.map(|lane| 1 << lane).sum(), args)
            }
        };
        let mut callee = Self::new_frame(
            program,
            state,
            id,
            lanes,
            func.values[call].mode.inherit(frame.inherited),
            frame.depth + 1,
        )?;
        for (&param, &arg) in callee.func.blocks[Function::ENTRY].params.iter().zip(args) {
            callee.registers.copy_from(callee.slot(param), &frame.registers, frame.slot(arg), lanes);
        }
        frame.called |= lanes;
        Ok(callee)
    }

    fn leave_block(&mut self, state: &mut State, frame: &mut Frame<'a>) -> Checked {
        let terminator = &frame.func.blocks[frame.block].terminator;
        let (value, cases) = match &terminator.exit {
            Exit::Unreachable => {
                return Err(Fault::undefined(
                    frame.active.trailing_zeros() as usize,
                    "is `unreachable`, but was reached",
                ));
            }
            Exit::Return(values) => {
                if let Some(caller) = self.frames.last_mut() {
                    let call = caller.func.blocks[caller.block].insts[caller.position];
                    for (index, slot) in
                        caller.plan.results(caller.func, call).filter(|(index, _)| *index < values.len())
                    {
                        caller.registers.copy_from(slot, &frame.registers, frame.slot(values[index]), frame.active);
                    }
                }
                return Ok(());
            }
            Exit::Jump => {
                frame.follow(state, &terminator.edges[0], frame.active);
                return Ok(());
            }
            Exit::Branch(value) => (*value, &[1][..]),
            Exit::Switch(value, cases) => (*value, &cases[..]),
        };
        state.steps += cases.len() as u64 / 16;
        let mut left = frame.active;
        while let Some(first) = lanes_of(left).next() {
            let choice = frame.get(value, first).ok_or_else(|| Fault::undefined(first, "branches on poison"))?;
            let lanes: u64 =
                lanes_of(left).filter(|&lane| frame.get(value, lane) == Some(choice)).map(|lane| 1 << lane).sum();
            let edge = cases.iter().position(|&case| case == choice).unwrap_or(cases.len());
            frame.follow(state, &terminator.edges[edge], lanes);
            left &= !lanes;
        }
        Ok(())
    }
}

fn new_registers(program: &Program<'_>, state: &mut State, func: &Function, plan: &Plan) -> Checked<Registers> {
    state.register_bytes += plan.row_count * 8 * (program.wave_size() + 1);
    if state.register_bytes > MAX_REGISTER_BYTES {
        return Err(Fault::new(
            ErrorKind::Limit,
            format!("needs more than {} MiB for values", MAX_REGISTER_BYTES >> 20),
        ));
    }
    let mut registers = Registers::new(plan.row_count, program.wave_size());
    for &value in &plan.constants {
        let slot = plan.slot(func, value);
        let bits = if let Op::Address(symbol) = func.op(value) {
            Some(program.address(symbol).into())
        } else {
            func.as_constant(value)
        };
        registers.set(slot, 0, bits);
        registers.freeze(slot, 0, || state.garbage.word());
        (1..program.wave_size()).for_each(|lane| registers.copy(slot, lane, slot, 0));
    }
    Ok(registers)
}

impl Frame<'_> {
    fn slot(&self, value: Value) -> Slot {
        self.plan.slot(self.func, value)
    }

    fn get(&self, value: Value, lane: usize) -> Option<u128> {
        self.registers.get(self.slot(value), lane)
    }

    fn follow(&mut self, state: &mut State, edge: &Edge, lanes: u64) {
        let rows = edge.args.iter().map(|&arg| self.slot(arg).rows()).sum();
        state.in_transit.grow(rows);
        state.steps += rows as u64 / 4;
        let mut row = 0;
        for arg in edge.args.iter().map(|&arg| self.slot(arg)) {
            state.in_transit.copy_from(Slot { row, ..arg }, &self.registers, arg, lanes);
            row += arg.rows();
        }
        for param in self.func.blocks[edge.to].params.iter().rev().map(|&param| self.plan.slot(self.func, param)) {
            row -= param.rows();
            self.registers.copy_from(param, &state.in_transit, Slot { row, ..param }, lanes);
        }
        let turn = self.plan.turn(self.block, edge.to);
        match self.waiting.iter_mut().find(|waiting| waiting.turn == turn) {
            Some(waiting) => waiting.lanes |= lanes,
            None => self.waiting.push(Waiting { turn, block: edge.to, lanes }),
        }
    }
}
