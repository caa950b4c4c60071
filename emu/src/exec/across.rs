//! Instructions that move values between lanes.

use wavelift_isa::{Dpp8, Dpp16, Form, Generation, Inst, Mods, Op};

use super::{Context, Handler};
use crate::error::Checked;
use crate::wave::{Lanes, lanes_of};

pub fn handler(op: Op) -> Option<Handler> {
    Some(match op {
        Op::VReadfirstlaneB32 => |cx, inst| cx.read_lane(inst, cx.wave.exec().trailing_zeros().into()),
        Op::VReadlaneB32 => |cx, inst| cx.read_lane(inst, cx.wave.scalar(inst.srcs[1])),
        Op::VWritelaneB32 => |cx, inst| {
            let lane = cx.wave.scalar(inst.srcs[1]) as usize % cx.wave.size;
            cx.wave.vectors_mut(inst.defs[0])[0][lane] = cx.word(inst.srcs[0], 0);
            Ok(())
        },
        Op::VPermlane16B32 | Op::VPermlane16VarB32 => |cx, inst| cx.permute_rows(inst, 0),
        Op::VPermlanex16B32 | Op::VPermlanex16VarB32 => |cx, inst| cx.permute_rows(inst, 16),
        Op::VPermlane64B32 => |cx, inst| {
            let values = cx.wave.vectors(inst.srcs[0])[0];
            // In a wave of 32 it does nothing.
            let is_wide = cx.wave.size == 64;
            cx.write_lanes(inst, |lane| is_wide.then(|| values[lane ^ 32]))
        },
        Op::VPermlane16SwapB32 => |cx, inst| cx.swap_lanes(inst, 16),
        Op::VPermlane32SwapB32 => |cx, inst| cx.swap_lanes(inst, 32),
        Op::VSwapB32 => |cx, inst| cx.swap(inst, u32::MAX),
        Op::VSwapB16 => |cx, inst| cx.swap(inst, 0xffff),
        Op::DsSwizzleB32 => |cx, inst| {
            let (values, exec) = (cx.wave.vectors(inst.srcs[0])[0], cx.wave.exec());
            cx.write_lanes(inst, |lane| Some(read_active(&values, exec, swizzle(inst.mods.imm as usize, lane))))
        },
        Op::DsBpermuteB32 => |cx, inst| cx.pull(inst, cx.wave.exec()),
        Op::DsBpermuteFiB32 => |cx, inst| cx.pull(inst, u64::MAX),
        Op::DsPermuteB32 => |cx, inst| {
            let (targets, mut received) = (cx.addressed_lanes(inst), [0; 64]);
            lanes_of(cx.wave.exec()).for_each(|lane| received[targets[lane]] = cx.word(inst.srcs[1], lane));
            cx.write_lanes(inst, |lane| Some(received[lane]))
        },
        _ => return None,
    })
}

fn read_active(values: &Lanes<u32>, readable: u64, lane: usize) -> u32 {
    if readable >> lane & 1 != 0 { values[lane] } else { 0 }
}

/// The lane that `ds_swizzle_b32` has `lane` read.
fn swizzle(pattern: usize, lane: usize) -> usize {
    let (low, middle, high) = (pattern & 31, pattern >> 5 & 31, pattern >> 10 & 31);
    let source = match pattern {
        0xe000.. => usize::from((lane as u8).reverse_bits() >> 3) >> low.count_ones() | lane & low,
        0xc000.. => lane & low | (if high & 1 == 0 { lane + middle } else { lane + 32 - middle }) & !low,
        0x8000.. => lane & !3 | pattern >> (2 * (lane & 3)) & 3,
        _ => (lane & low | middle) ^ high,
    };
    lane & 32 | source & 31
}

/// The lane that a DPP16 pattern has `lane` read, if there is one.
fn dpp_source(pattern: u16, lane: usize) -> Option<usize> {
    let (row, column, amount) = (lane & !15, lane & 15, usize::from(pattern & 15));
    match (pattern, pattern & !15) {
        (..0x100, _) => Some(lane & !3 | usize::from(pattern) >> (2 * (lane & 3)) & 3),
        (_, Dpp16::ROW_SHL) => (column + amount < 16).then_some(lane + amount),
        (_, Dpp16::ROW_SHR) => column.checked_sub(amount).map(|column| row + column),
        (_, Dpp16::ROW_ROR) => Some(row + (column + 16 - amount) % 16),
        (_, Dpp16::ROW_SHARE) => Some(row + amount),
        (_, Dpp16::ROW_XMASK) => Some(lane ^ amount),
        (Dpp16::WAVE_SHL, _) => (lane < 63).then_some(lane + 1),
        (Dpp16::WAVE_ROL, _) => Some((lane + 1) % 64),
        (Dpp16::WAVE_SHR, _) => lane.checked_sub(1),
        (Dpp16::WAVE_ROR, _) => Some((lane + 63) % 64),
        (Dpp16::ROW_MIRROR, _) => Some(lane ^ 15),
        (Dpp16::ROW_HALF_MIRROR, _) => Some(lane ^ 7),
        (Dpp16::ROW_BCAST15, _) => row.checked_sub(1),
        (Dpp16::ROW_BCAST31, _) => (lane >= 32).then_some(31),
        _ => None,
    }
}

impl Context<'_, '_> {
    /// Moves the first source between lanes, and returns the lanes that get a result.
    pub(super) fn shuffle_dpp(&self, mods: &Mods, values: &mut Lanes<u64>) -> u64 {
        let (before, exec) = (*values, self.wave.exec());
        let mut written = exec;
        for lane in lanes_of(exec) {
            let (source, fetches_inactive, reads_zero) = if matches!(mods.form, Form::Dpp8 | Form::FullDpp8) {
                let dpp = Dpp8::unpack(mods.control);
                (Some(lane & !7 | dpp.selects as usize >> (3 * (lane & 7)) & 7), dpp.fetch_inactive, true)
            } else {
                let dpp = Dpp16::unpack(mods.control);
                if dpp.row_mask >> (lane / 16) & dpp.bank_mask >> (lane / 4 % 4) & 1 == 0 {
                    written &= !(1 << lane);
                }
                (dpp_source(dpp.pattern, lane), dpp.fetch_inactive, dpp.bound_ctrl)
            };
            match source.filter(|source| fetches_inactive || exec >> source & 1 != 0) {
                Some(source) => values[lane] = before[source],
                None if reads_zero => values[lane] = 0,
                None => written &= !(1 << lane),
            }
        }
        written
    }

    /// A 32-bit operand of any kind, in one lane.
    pub(super) fn word(&self, operand: wavelift_isa::Operand, lane: usize) -> u32 {
        operand.value(wavelift_isa::Data::U32).unwrap_or_else(|| self.wave.lane(operand, lane)) as u32
    }

    fn read_lane(&mut self, inst: &Inst, lane: u64) -> Checked {
        let value = self.word(inst.srcs[0], lane as usize % self.wave.size);
        self.wave.set_scalar(inst.defs[0], value.into());
        Ok(())
    }

    fn write_lanes(&mut self, inst: &Inst, value: impl Fn(usize) -> Option<u32>) -> Checked {
        let exec = self.wave.exec();
        let register = &mut self.wave.vectors_mut(inst.defs[0])[0];
        lanes_of(exec).for_each(|lane| register[lane] = value(lane).unwrap_or(register[lane]));
        Ok(())
    }

    /// `v_permlane16` and its kin. `op_sel` holds the fetch-inactive and bound-control bits.
    fn permute_rows(&mut self, inst: &Inst, row_flip: usize) -> Checked {
        let (values, exec) = (self.wave.vectors(inst.srcs[0])[0], self.wave.exec());
        let columns: Lanes<u32> = std::array::from_fn(|lane| match inst.srcs[1].is_vector() {
            true => self.word(inst.srcs[1], lane),
            false => self.word(inst.srcs[1 + lane / 8 % 2], 0) >> (4 * (lane % 8)),
        });
        self.write_lanes(inst, |lane| {
            let source = (lane & !15 ^ row_flip) + columns[lane] as usize % 16;
            let is_readable = inst.mods.op_sel & 1 != 0 || exec >> source & 1 != 0;
            if is_readable { Some(values[source]) } else { (inst.mods.op_sel & 2 != 0).then_some(0) }
        })
    }

    /// Exchanges the upper lanes of the first register with those `distance` below in the second.
    fn swap_lanes(&mut self, inst: &Inst, distance: usize) -> Checked {
        let (first, second) = (self.wave.vectors(inst.defs[0])[0], self.wave.vectors(inst.srcs[0])[0]);
        let exec = self.wave.exec();
        for lane in lanes_of(exec) {
            let (register, values) =
                if lane & distance != 0 { (inst.defs[0], &second) } else { (inst.srcs[0], &first) };
            let is_readable = inst.mods.op_sel & 1 != 0 || exec >> (lane ^ distance) & 1 != 0;
            if is_readable || inst.mods.op_sel & 2 != 0 {
                self.wave.vectors_mut(register)[0][lane] = if is_readable { values[lane ^ distance] } else { 0 };
            }
        }
        Ok(())
    }

    fn swap(&mut self, inst: &Inst, part: u32) -> Checked {
        let places = [(inst.defs[0], 16 * (inst.mods.op_sel >> 3 & 1)), (inst.srcs[0], 16 * (inst.mods.op_sel & 1))];
        for lane in lanes_of(self.wave.exec()) {
            let [first, second] = places.map(|(register, shift)| self.word(register, lane) >> shift);
            for (register, shift) in places {
                self.wave.vectors_mut(register)[0][lane] ^= ((first ^ second) & part) << shift;
            }
        }
        Ok(())
    }

    /// The lane that each lane's address names. RDNA 2 and 3 permute each half of a wave of 64 by itself.
    fn addressed_lanes(&self, inst: &Inst) -> Lanes<usize> {
        let span =
            if matches!(self.target.generation, Generation::Rdna2 | Generation::Rdna3) { 32 } else { self.wave.size };
        std::array::from_fn(|lane| {
            let address = self.word(inst.srcs[0], lane).wrapping_add_signed(inst.mods.imm);
            lane / span * span + address as usize / 4 % span
        })
    }

    fn pull(&mut self, inst: &Inst, readable: u64) -> Checked {
        let (sources, values) = (self.addressed_lanes(inst), self.wave.vectors(inst.srcs[1])[0]);
        self.write_lanes(inst, |lane| Some(read_active(&values, readable, sources[lane])))
    }
}
