//! Runs one instruction in the active lanes. Memory, cross-lane and matrix operations have files of their own.

use super::dispatch::{LOCAL_APERTURE, PRIVATE_APERTURE, Program, State};
use super::fp8::Fp8;
use super::leeway::is_settled;
use super::memory::Space;
use super::plan::Plan;
use super::registers::{Registers, Slot};
use super::{Architecture, Checked, Fault, lanes_of};
use crate::eval::{Arithmetic, Operation, Outcome, div_scale};
use crate::{
    AddrSpace, CastOp, Denormal, Effect, ErrorKind, Flags, FpMode, Function, Inst, IntCond, Intrinsic, Op, Rounding,
    Type, Value,
};

const MAX_SCALAR_OPERANDS: usize = 6;

/// The roundings of f32 and of the other types, by the numbers of `llvm.set.rounding`.
fn rounding_codes() -> impl Iterator<Item = (u128, (Rounding, Rounding))> {
    use Rounding::*;
    let order = [Nearest, Up, Down, Zero];
    let pairs = order.into_iter().flat_map(move |single| order.map(|others| (single, others)));
    (0..).zip([Zero, Nearest, Up, Down].map(|both| (both, both))).chain((8..).zip(pairs.filter(|(a, b)| a != b)))
}

pub(super) fn rounding_of_code(code: u128) -> Option<(Rounding, Rounding)> {
    rounding_codes().find(|&(other, _)| other == code).map(|(_, roundings)| roundings)
}

pub(super) struct Step<'s> {
    pub program: &'s Program<'s>,
    pub state: &'s mut State,
    pub func: &'s Function,
    pub plan: &'s Plan,
    pub registers: &'s mut Registers,
    /// For each lane.
    pub scratch: &'s mut [Space],
    pub depth: usize,
    pub wave: usize,
    pub active: u64,
    pub value: Value,
    pub out: Slot,
    /// No field is dynamic.
    pub mode: FpMode,
}

impl Step<'_> {
    pub fn arg(&self, index: usize) -> Slot {
        self.plan.slot(self.func, self.func.args(self.value)[index])
    }

    pub fn get(&self, index: usize, lane: usize) -> Option<u128> {
        self.registers.get(self.arg(index), lane)
    }

    pub fn first_lane(&self) -> usize {
        self.active.trailing_zeros() as usize
    }

    /// An operand that the verifier has found to be a constant.
    pub fn immediate(&self, index: usize) -> usize {
        self.get(index, 0).unwrap_or(0) as usize
    }

    /// Sets the result in each active lane.
    pub fn produce(&mut self, result: impl Fn(&Self, usize) -> Option<u128>) {
        lanes_of(self.active).for_each(|lane| self.registers.set(self.out, lane, result(self, lane)));
    }

    /// Calls `run` with each element's number and each active lane.
    fn each_element(&mut self, mut run: impl FnMut(&mut Self, usize, usize)) {
        for element in 0..self.out.ty.lanes.into() {
            lanes_of(self.active).for_each(|lane| run(self, element, lane));
        }
    }

    pub fn run(&mut self, inst: &Inst) -> Checked {
        let out = self.out;
        match inst.op {
            Op::Result(_) | Op::Fence(_) => {}
            Op::Select if !inst.flags.intersects(Flags::NNAN | Flags::NINF | Flags::NSZ) || !out.ty.is_float() => {
                self.select()
            }
            Op::Select => {
                self.select();
                self.evaluate(inst, Op::Freeze, &[out])?;
            }
            Op::Freeze => {
                // Lanes that freeze the same poison agree, as they do in a scalar register.
                let (source, garbage) = (self.arg(0), self.state.garbage.word());
                for lane in lanes_of(self.active) {
                    self.registers.copy(out, lane, source, lane);
                    if !self.program.options.leeway {
                        self.registers.freeze(out, lane, || garbage);
                    }
                }
            }
            Op::BuildVector => self.each_element(|step, element, lane| {
                step.registers.copy(out.element(element), lane, step.arg(element), lane)
            }),
            Op::Extract | Op::Insert => self.extract_or_insert(inst.op == Op::Insert),
            Op::Cast(CastOp::Bitcast) if out.ty.lanes == self.arg(0).ty.lanes => {
                let source = self.arg(0);
                lanes_of(self.active).for_each(|lane| self.registers.copy(out, lane, source, lane));
            }
            Op::Cast(CastOp::Bitcast) => {
                for lane in lanes_of(self.active) {
                    self.registers.pack(self.arg(0), lane, &mut self.state.bytes);
                    self.registers.unpack(out, lane, &self.state.bytes);
                }
            }
            Op::Cast(CastOp::AddrSpace) => self.cast_address_space()?,
            Op::PtrAdd => self.add_to_pointer(inst.flags),
            Op::ICmp(cond) if self.arg(0).ty.addr_space() == Some(AddrSpace::BufferFat) => {
                self.compare_fat_pointers(cond)
            }
            Op::Alloca { align_log2 } => self.alloca(align_log2)?,
            Op::Load(memory) => self.load(memory)?,
            Op::Store(memory) => self.store(memory)?,
            Op::Atomic(op, memory) => self.atomic(Some(op), memory)?,
            Op::CmpXchg(memory) => self.atomic(None, memory)?,
            Op::MemCopy(memory) | Op::MemMove(memory) => self.fill_or_copy(memory, true)?,
            Op::MemSet(memory) => self.fill_or_copy(memory, false)?,
            Op::Intrinsic(intrinsic) => {
                self.intrinsic(inst, intrinsic)?;
                if self.program.options.leeway
                    && out.ty.is_float()
                    && inst.op.has_mode()
                    && inst.op.effect() == Effect::None
                {
                    self.loosen_result();
                }
            }
            Op::Matrix(op) => self.matrix(op)?,
            Op::InlineAsm(_) => {
                return Err(Fault::new(ErrorKind::Unsupported, "is inline assembly, which the interpreter cannot run"));
            }
            _ => self.evaluate_operands(inst)?,
        }
        if inst.leading_zeros > 0 {
            let width = out.ty.element_bits() - u32::from(inst.leading_zeros);
            self.each_element(|step, element, lane| {
                if step.registers.get(out.element(element), lane).is_some_and(|bits| bits.unbounded_shr(width) != 0) {
                    step.registers.set(out.element(element), lane, None);
                }
            });
        }
        Ok(())
    }

    /// Lets each NaN in the result be any other, and each denormal be flushed if the mode says so.
    fn loosen_result(&mut self) {
        self.each_element(|step, element, lane| {
            let out = step.out.element(element);
            if let Some(bits) = step.registers.word(out.row, lane) {
                step.registers.set_content(
                    out.row,
                    lane,
                    step.state.leeway.instead_of(out.ty, bits, step.mode.of(out.ty).output),
                );
            }
        });
    }

    fn evaluate_operands(&mut self, inst: &Inst) -> Checked {
        let count = self.func.args(self.value).len();
        let slots: [Slot; MAX_SCALAR_OPERANDS] =
            std::array::from_fn(|index| if index < count { self.arg(index) } else { self.out });
        self.evaluate(inst, inst.op, &slots[..count])
    }

    /// An operation that [`Operation`] knows. An intrinsic takes its vectors whole.
    fn evaluate(&mut self, inst: &Inst, op: Op, operands: &[Slot]) -> Checked {
        let (whole, tracks) = (matches!(op, Op::Intrinsic(_)), self.program.options.leeway);
        for element in 0..if whole { 1 } else { inst.ty.lanes.into() } {
            let part = |slot: Slot| if whole { slot } else { slot.element(element) };
            let (out, count) = (part(self.out), operands.len());
            let slots: [Slot; MAX_SCALAR_OPERANDS] =
                std::array::from_fn(|index| operands.get(index).map_or(out, |&slot| part(slot)));
            let (arg_types, bias) = (&slots.map(|slot| slot.ty)[..count], self.program.options.bias);
            let operation = Operation { op, ty: out.ty, arg_types, flags: inst.flags, mode: self.mode, bias };
            let mut args = [0; MAX_SCALAR_OPERANDS];
            for lane in lanes_of(self.active) {
                let defined = (0..count)
                    .all(|index| self.registers.get(slots[index], lane).map(|bits| args[index] = bits).is_some());
                let bits = match defined.then(|| operation.evaluate(&args[..count])) {
                    Some(None) => return Err(Fault::new(ErrorKind::Internal, "has no meaning in the interpreter")),
                    Some(Some(Outcome::Exact(bits))) if !tracks || is_settled(&operation, bits) => Some(bits),
                    Some(Some(Outcome::Approximate(bits))) if !tracks => Some(bits),
                    _ if tracks && out.rows() == 1 => {
                        let contents = slots.map(|slot| self.registers.small(slot, lane));
                        let content = self.state.leeway.evaluate(&operation, &[self.mode], &contents[..count]);
                        self.registers.set_content(out.row, lane, content);
                        continue;
                    }
                    _ => None,
                };
                self.registers.set(out, lane, bits);
            }
        }
        Ok(())
    }

    fn select(&mut self) {
        let (out, [condition, if_true, if_false]) = (self.out, [0, 1, 2].map(|index| self.arg(index)));
        self.each_element(|step, element, lane| match step.registers.get(condition.element(element), lane) {
            Some(bit) => {
                let chosen = if bit != 0 { if_true } else { if_false };
                step.registers.copy(out.element(element), lane, chosen.element(element), lane)
            }
            None => step.registers.set(out.element(element), lane, None),
        });
    }

    fn extract_or_insert(&mut self, inserts: bool) {
        let (out, vector) = (self.out, self.arg(0));
        for lane in lanes_of(self.active) {
            match self.get(if inserts { 2 } else { 1 }, lane).filter(|&index| index < vector.ty.lanes.into()) {
                Some(index) if inserts => {
                    self.registers.copy(out, lane, vector, lane);
                    self.registers.copy(out.element(index as usize), lane, self.arg(1), lane);
                }
                Some(index) => self.registers.copy(out, lane, vector.element(index as usize), lane),
                None => self.registers.set(out, lane, None),
            }
        }
    }

    fn add_to_pointer(&mut self, flags: Flags) {
        let (out, base, offset) = (self.out, self.arg(0), self.arg(1));
        let add = |address: u128, bytes: u128| {
            let fits = |sum: i128| (0..=offset.ty.element_mask() as i128).contains(&sum);
            let wraps = flags.contains(Flags::NUW) && !fits((address + bytes) as i128)
                || flags.contains(Flags::NSW) && !fits(address as i128 + offset.ty.sign_extend(bytes));
            (!wraps).then_some(address + bytes)
        };
        self.each_element(|Step { registers, .. }, element, lane| {
            let (out, base, bytes) =
                (out.element(element), base.element(element), registers.get(offset.element(element), lane));
            if out.ty == Type::ptr(AddrSpace::BufferFat) {
                let pointer = registers.fat_pointer(base, lane);
                let moved = pointer.and_then(|(resource, offset)| Some((resource, add(offset.into(), bytes?)? as u32)));
                registers.set_fat_pointer(out, lane, moved);
            } else {
                registers.set(out, lane, registers.get(base, lane).and_then(|address| add(address, bytes?)));
            }
        });
    }

    fn compare_fat_pointers(&mut self, cond: IntCond) {
        let (out, a, b) = (self.out, self.arg(0), self.arg(1));
        self.each_element(|Step { registers, .. }, element, lane| {
            let [a, b] = [a, b].map(|slot| registers.fat_pointer(slot.element(element), lane));
            let holds = a.zip(b).map(|(a, b)| match cond {
                IntCond::Eq | IntCond::Ne => (a == b) == (cond == IntCond::Eq),
                _ => crate::eval::compare(cond, Type::I32, a.1.into(), b.1.into()),
            });
            registers.set(out.element(element), lane, holds.map(u128::from));
        });
    }

    fn cast_address_space(&mut self) -> Checked {
        use AddrSpace::*;
        let (out, source) = (self.out, self.arg(0));
        let [from, to] = [source.ty, out.ty].map(|ty| ty.addr_space().unwrap_or(Flat));
        let is_buffer = |space| matches!(space, BufferFat | BufferResource);
        let is_segment = |space| matches!(space, Local | Private);
        if is_buffer(from) != is_buffer(to)
            || from != to && from != Flat && to != Flat && (is_segment(from) || is_segment(to))
        {
            return Err(Fault::new(ErrorKind::Unsupported, format!("cannot turn {} into {}", source.ty, out.ty)));
        }
        self.each_element(|Step { registers, .. }, element, lane| {
            let (out, source) = (out.element(element), source.element(element));
            let bits = registers.get(source, lane);
            match (from, to) {
                (BufferResource, BufferFat) => registers.set_fat_pointer(out, lane, bits.map(|resource| (resource, 0))),
                (BufferFat, BufferResource) => {
                    registers.set(out, lane, registers.fat_pointer(source, lane).map(|pointer| pointer.0))
                }
                _ if bits == Some(from.null().into()) && !is_buffer(from) => {
                    registers.set(out, lane, Some(to.null().into()))
                }
                (Local | Private, Flat) => {
                    let aperture = if from == Local { LOCAL_APERTURE } else { PRIVATE_APERTURE };
                    registers.set(out, lane, bits.map(|offset| u128::from(aperture) << 32 | offset))
                }
                (Flat, _) => registers.set(out, lane, bits),
                _ => registers.copy(out, lane, source, lane),
            }
        });
        Ok(())
    }

    /// The value of an intrinsic that takes no operands and is the same in every lane.
    fn uniform_fact(&self, intrinsic: Intrinsic) -> Option<u64> {
        use Intrinsic::*;
        let program = self.program;
        Some(match intrinsic {
            WorkgroupId(axis) => self.state.group[axis as usize].into(),
            WaveId => self.wave as u64,
            WavefrontSize => program.options.wave_size.into(),
            DispatchPtr => program.packet,
            DispatchId => 0,
            QueuePtr => program.queue,
            KernargSegmentPtr => *program.argument_addresses.first()?,
            ImplicitArgPtr => *program.argument_addresses.last()?,
            GroupStaticSize => program.dynamic_lds_start,
            CycleCounter => self.state.steps,
            GetRounding => {
                let roundings = (self.mode.f32.rounding, self.mode.f16_f64.rounding);
                rounding_codes().find(|&(_, other)| other == roundings)?.0 as u64
            }
            _ => return None,
        })
    }

    fn intrinsic(&mut self, inst: &Inst, intrinsic: Intrinsic) -> Checked {
        use Intrinsic::*;
        if let Some(fact) = self.uniform_fact(intrinsic) {
            self.produce(|_, _| Some(fact.into()));
            return Ok(());
        }
        let architecture = self.program.options.architecture;
        let single = Arithmetic::new(Type::F32, self.mode);
        match intrinsic {
            WaveBarrier | SchedBarrier | SetPrio | Sleep | Waitcnt | DebugTrap | AsyncMark | WaitAsyncMark => {}
            // Stack objects last until their function returns, which no correct program can tell.
            StackSave => self.produce(|_, _| Some(0)),
            StackRestore => {}
            GetReg | SetReg | RelocConstant => {
                return Err(Fault::new(ErrorKind::Unsupported, "depends on the hardware or the loader"));
            }
            Trap => return Err(Fault::undefined(self.first_lane(), "was reached")),
            WorkitemId(axis) => {
                self.produce(|step, lane| Some(step.program.work_item(step.wave, lane)[axis as usize].into()))
            }
            IsShared | IsPrivate => {
                let aperture = if intrinsic == IsShared { LOCAL_APERTURE } else { PRIVATE_APERTURE };
                self.produce(|step, lane| Some((step.get(0, lane)? >> 32 == aperture.into()).into()));
            }
            MbcntLo | MbcntHi => self.produce(|step, lane| {
                let mask = step.get(0, lane)? << if intrinsic == MbcntHi { 32 } else { 0 };
                Some(step.get(1, lane)? + u128::from((mask & ((1 << lane) - 1)).count_ones()))
            }),
            MakeBufferRsrc | BufferLoad | BufferStore | BufferAtomic(_) | BufferCmpSwap => self.buffer(intrinsic)?,
            BufferLoadLds(_) | GlobalLoadLds(_) => self.load_to_lds(matches!(intrinsic, BufferLoadLds(_)))?,
            DsReadTransposed(bits) => self.load_transposed(bits.into())?,
            DivScale => {
                let math = Arithmetic::new(inst.ty, self.mode);
                for lane in lanes_of(self.active) {
                    let operands = self.get(0, lane).zip(self.get(1, lane));
                    let results = operands.map(|(a, b)| div_scale(math, a as u64, b as u64, self.immediate(2) != 0));
                    for (index, slot) in self.plan.results(self.func, self.value) {
                        self.registers.set(slot, lane, results.map(|(value, flag)| [value.into(), flag.into()][index]));
                    }
                }
            }
            CvtF32Fp8(is_bf8) | CvtPkF32Fp8(is_bf8) => self.produce(|step, lane| {
                let first = step.immediate(1) * usize::from(inst.ty.lanes) % 4;
                let (bytes, format) = (step.get(0, lane)? >> (8 * first), Fp8::new(is_bf8, architecture));
                let widened = |shift: u32| u128::from(single.write(format.widen((bytes >> shift) as u8)));
                Some(widened(0) | widened(8) << 32)
            }),
            CvtPkFp8F32(is_bf8) => self.produce(|step, lane| {
                let narrowed = |index| {
                    Some(u128::from(Fp8::new(is_bf8, architecture).narrow(single.read(step.get(index, lane)? as u64))))
                };
                let shift = if step.immediate(3) != 0 { 16 } else { 0 };
                Some(step.get(2, lane)? & !(0xffff << shift) | (narrowed(0)? | narrowed(1)? << 8) << shift)
            }),
            ScaledFromFp8(is_bf8, _) => self.scaled_from_fp8(is_bf8),
            ScaledToFp8(is_bf8, _) => self.scaled_to_fp8(is_bf8),
            FDot2 | FDot2Bf16 => {
                self.mode = dot_mode(architecture, intrinsic == FDot2Bf16);
                self.evaluate_operands(inst)?;
            }
            _ if intrinsic.effect() == Effect::Convergent => self.across_lanes(intrinsic),
            _ => self.evaluate_operands(inst)?,
        }
        Ok(())
    }
}

/// Dot products and matrix operations on 16-bit floats treat denormals in their own way, whatever the mode says.
pub(super) fn dot_mode(architecture: Architecture, is_bf16: bool) -> FpMode {
    let mut mode = FpMode::default();
    if matches!(architecture, Architecture::Cdna2 | Architecture::Rdna3) {
        (mode.f32.input, mode.f32.output) = (Denormal::PreserveSign, Denormal::PreserveSign);
        if architecture == Architecture::Cdna2 || is_bf16 {
            mode.f16_f64 = mode.f32;
        }
    }
    mode
}
