//! Operations across the lanes of a wave. An inactive lane holds no value, so reading one gives poison, unless the
//! instruction says what it gives.

use super::instruction::Step;
use super::registers::Slot;
use super::{Architecture, Checked, Fault, lanes_of};
use crate::{ErrorKind, Intrinsic, Op, Reduction};

/// Where a lane's result comes from.
#[derive(Clone, Copy)]
enum Source {
    /// An operand in a lane.
    Operand(usize, usize),
    Zero,
    Poison,
}

impl Step<'_> {
    pub fn require_whole_wave(&self) -> Checked {
        match self.active.count_ones() == self.program.options.wave_size {
            true => Ok(()),
            false => Err(Fault::new(ErrorKind::Invalid, "needs every lane of the wave to be active")),
        }
    }

    fn is_active(&self, lane: usize) -> bool {
        self.active.unbounded_shr(lane as u32) & 1 != 0
    }

    /// An operand that the instruction reads from a scalar register.
    fn uniform(&self, index: usize) -> Option<usize> {
        self.get(index, self.first_lane()).map(|bits| bits as usize)
    }

    fn gather(&mut self, out: Slot, source: impl Fn(&Self, usize) -> Option<Source>) {
        for lane in lanes_of(self.active) {
            match source(self, lane) {
                Some(Source::Operand(index, from)) if self.is_active(from) || self.is_in_every_lane(index) => {
                    self.registers.copy(out, lane, self.arg(index), from)
                }
                Some(Source::Zero) => self.registers.set(out, lane, Some(0)),
                _ => self.registers.set(out, lane, None),
            }
        }
    }

    /// `readlane` of a constant is that constant. The others read a register, which only the active lanes have written.
    fn is_in_every_lane(&self, index: usize) -> bool {
        self.func.op(self.value) == Op::Intrinsic(Intrinsic::ReadLane)
            && self.func.op(self.func.args(self.value)[index]).is_constant()
    }

    fn active_or(&self, index: usize, lane: usize, otherwise: Source) -> Source {
        if self.is_active(lane) { Source::Operand(index, lane) } else { otherwise }
    }

    pub fn across_lanes(&mut self, intrinsic: Intrinsic) {
        use Intrinsic::*;
        match intrinsic {
            Ballot => {
                let mask = lanes_of(self.active).map(|lane| Some(self.get(0, lane)? << lane)).sum();
                self.produce(|_, _| mask);
            }
            InverseBallot => self.produce(|step, lane| Some(step.get(0, step.first_lane())? >> lane)),
            WaveReduce(reduction) => {
                let total = self.reduce(reduction);
                self.produce(|_, _| total);
            }
            Permlane16Swap | Permlane32Swap => {
                // The first operand's odd rows change places with the second's even ones.
                let row = if intrinsic == Permlane16Swap { 16 } else { 32 };
                for (index, out) in self.plan.results(self.func, self.value) {
                    self.gather(out, |step, lane| match lane / row % 2 == index {
                        true => Some(Source::Operand(index, lane)),
                        false => Some(step.active_or(1 - index, lane ^ row, Source::Poison)),
                    });
                }
            }
            _ => self.gather(self.out, |step, lane| step.source(intrinsic, lane)),
        }
    }

    fn reduce(&self, reduction: Reduction) -> Option<u128> {
        let signed = |bits: &u128| self.out.ty.sign_extend(*bits);
        let values = lanes_of(self.active).map(|lane| self.get(0, lane)).collect::<Option<Vec<_>>>()?.into_iter();
        match reduction {
            Reduction::Add => Some(values.sum()),
            Reduction::Sub => Some(values.sum::<u128>().wrapping_neg()),
            Reduction::And => values.reduce(|a, b| a & b),
            Reduction::Or => values.reduce(|a, b| a | b),
            Reduction::Xor => values.reduce(|a, b| a ^ b),
            Reduction::SMin => values.min_by_key(signed),
            Reduction::SMax => values.max_by_key(signed),
            Reduction::UMin => values.min(),
            Reduction::UMax => values.max(),
        }
    }

    /// `None` if an operand that picks the lane is poison.
    fn source(&self, intrinsic: Intrinsic, lane: usize) -> Option<Source> {
        use Intrinsic::*;
        let size = self.program.wave_size();
        // Before RDNA 4, a wave of 64 permutes through LDS as two halves.
        let halves = matches!(self.program.options.architecture, Architecture::Rdna2 | Architecture::Rdna3);
        let span = if halves { 32 } else { size };
        let addressed = |lane: usize| Some(lane / span * span + self.get(0, lane)? as usize / 4 % span);
        let old_or_zero =
            |index: usize| if self.immediate(index) != 0 { Source::Zero } else { Source::Operand(0, lane) };
        Some(match intrinsic {
            ReadFirstLane => Source::Operand(0, self.first_lane()),
            ReadLane => Source::Operand(0, self.uniform(1)? % size),
            WriteLane if self.uniform(1)? % size == lane => Source::Operand(0, self.first_lane()),
            WriteLane => Source::Operand(2, lane),
            UpdateDpp if self.immediate(3) >> (lane / 16) & self.immediate(4) >> (lane / 4 % 4) & 1 == 0 => {
                Source::Operand(0, lane)
            }
            UpdateDpp => dpp_source(self.immediate(2), lane, size)
                .map_or(old_or_zero(5), |from| self.active_or(1, from, old_or_zero(5))),
            MovDpp8 => self.active_or(0, lane & !7 | self.immediate(1) >> (lane % 8 * 3) & 7, Source::Zero),
            Permlane16 | PermlaneX16 => {
                let row = lane & !15 ^ if intrinsic == PermlaneX16 { 16 } else { 0 };
                let from = row | self.uniform(2 + lane / 8 % 2)? >> (lane % 8 * 4) & 15;
                if self.immediate(4) != 0 { Source::Operand(1, from) } else { self.active_or(1, from, old_or_zero(5)) }
            }
            Permlane64 => Source::Operand(0, (lane ^ 32) % size),
            DsSwizzle => self.active_or(0, lane & 32 | swizzle_source(self.immediate(1), lane % 32), Source::Zero),
            DsBpermute => self.active_or(1, addressed(lane)?, Source::Zero),
            DsPermute => lanes_of(self.active).try_fold(Source::Zero, |earlier, sender| {
                Some(if addressed(sender)? == lane { Source::Operand(1, sender) } else { earlier })
            })?,
            _ => Source::Poison,
        })
    }
}

/// The lane that a DPP control makes `lane` read, if there is one.
fn dpp_source(control: usize, lane: usize, size: usize) -> Option<usize> {
    let (row, column, amount) = (lane & !15, lane & 15, control & 15);
    match control {
        0..=0xff => Some(lane & !3 | control >> (lane % 4 * 2) & 3),
        0x101..=0x10f => (column + amount < 16).then_some(lane + amount),
        0x111..=0x11f => column.checked_sub(amount).map(|column| row | column),
        0x121..=0x12f => Some(row | (column + 16 - amount) & 15),
        0x130 => (lane + 1 < size).then_some(lane + 1),
        0x134 => Some((lane + 1) % size),
        0x138 => lane.checked_sub(1),
        0x13c => Some((lane + size - 1) % size),
        0x140 => Some(lane ^ 15),
        0x141 => Some(lane ^ 7),
        0x142 => row.checked_sub(1),
        0x143 => (lane >= 32).then_some(31),
        0x150..=0x15f => Some(row | amount),
        _ => Some(lane ^ amount),
    }
}

/// Within 32 lanes.
fn swizzle_source(pattern: usize, lane: usize) -> usize {
    let [low, middle, high] = [0, 5, 10].map(|shift| pattern >> shift & 31);
    match pattern {
        0xe000.. => usize::from((lane as u8).reverse_bits() >> 3) >> low.count_ones() | lane & low,
        0xc000.. => lane & low | (lane + if high & 1 == 0 { middle } else { 32 - middle }) & 31 & !low,
        0x8000.. => lane & !3 | pattern >> (lane % 4 * 2) & 3,
        _ => (lane & low | middle) ^ high,
    }
}
