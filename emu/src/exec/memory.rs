//! Loads, stores and atomics.

use wavelift_isa::{Atomic, Data, Features, Generation, Inst, Kind, Op, Operand, Part, Space, Unit};

use super::address::Place;
use super::{Context, Handler};
use crate::error::{Checked, FaultKind};
use crate::float::{Env, Format, Rounding};
use crate::program::registers;
use crate::semantics::types::Type;
use crate::wave::lanes_of;

pub fn handler(op: Op) -> Option<Handler> {
    Some(match (op, op.kind(), op.unit()) {
        (Op::DsReadB64TrB16, ..) => |cx, inst| cx.load_transposed(inst, 16, 4, 16),
        (Op::DsReadB64TrB8, ..) => |cx, inst| cx.load_transposed(inst, 8, 8, 16),
        (Op::DsReadB96TrB6, ..) => |cx, inst| cx.load_transposed(inst, 6, 16, 16),
        (Op::DsReadB64TrB4, ..) => |cx, inst| cx.load_transposed(inst, 4, 16, 16),
        (Op::GlobalLoadTrB128, ..) => |cx, inst| cx.load_transposed(inst, 16, 8, 8),
        (Op::GlobalLoadTrB64, ..) => |cx, inst| cx.load_transposed(inst, 8, 8, 8),
        (_, Kind::Load { .. }, Unit::Smem) => |cx, inst| cx.load_scalar(inst),
        (_, _, Unit::Smem) => return None,
        (_, Kind::Load { .. }, _) => |cx, inst| cx.load(inst),
        (_, Kind::LoadToLds { .. }, _) => |cx, inst| cx.load_to_lds(inst),
        (_, Kind::Store { .. }, _) => |cx, inst| cx.store(inst),
        (_, Kind::Atomic(..), _) => |cx, inst| cx.atomic(inst),
        _ => return None,
    })
}

/// The space, the bytes at each address, and their place in the registers.
fn shape(op: Op) -> (Space, usize, Part) {
    let (bytes, part) = match op.kind() {
        Kind::Load { bytes, part } | Kind::LoadToLds { bytes, part } | Kind::Store { bytes, part } => (bytes, part),
        _ => (8, Part::Whole),
    };
    (op.space().unwrap_or(Space::Lds), bytes.into(), part)
}

/// Extends the sign of a narrow load, if it has one.
fn extend(word: u32, bytes: usize, part: Part) -> u32 {
    let is_signed = matches!(part, Part::Signed | Part::LowSigned | Part::HighSigned);
    if is_signed { Type::Signed(8 * bytes as u32).integer(word.into()) as u32 } else { word }
}

/// How many of `size` bytes pass a range check that lets `in_range` through. Each dword is checked by itself.
fn passing(size: usize, in_range: u64) -> usize {
    if in_range >= size as u64 { size } else { in_range as usize & !3 }
}

impl Context<'_, '_> {
    #[inline]
    fn read(&mut self, place: Place, lane: usize, out: &mut [u8]) -> Checked {
        let bytes = match place {
            Place::Global(address) => self.memory.read(address, out.len())?,
            Place::Ranged(address, in_range) => match passing(out.len(), in_range) {
                0 => &[],
                size => self.memory.read(address, size)?,
            },
            Place::Lds(address) => self.lds.bytes(address, out.len())?,
            Place::Scratch(offset) => self.wave.scratch.bytes(lane, offset, out.len())?,
        };
        out[..bytes.len()].copy_from_slice(bytes);
        Ok(())
    }

    #[inline]
    fn write(&mut self, place: Place, lane: usize, data: &[u8]) -> Checked {
        let bytes = match place {
            Place::Global(address) => self.memory.write(address, data.len())?,
            Place::Ranged(address, in_range) => match passing(data.len(), in_range) {
                0 => &mut [],
                size => self.memory.write(address, size)?,
            },
            Place::Lds(address) => self.lds.bytes(address, data.len())?,
            Place::Scratch(offset) => self.wave.scratch.bytes(lane, offset, data.len())?,
        };
        bytes.copy_from_slice(&data[..bytes.len()]);
        Ok(())
    }

    /// Calls `access` with each active lane and each of its one or two places, and names the lane in a fault.
    #[inline]
    fn each_place(
        &mut self,
        inst: &Inst,
        mut access: impl FnMut(&mut Self, usize, usize, Place) -> Checked,
    ) -> Checked {
        let (space, size, part) = shape(inst.op);
        let pair_stride = match part {
            Part::Pair => Some(size as u32),
            Part::Pair64 => Some(64 * size as u32),
            _ => None,
        };
        self.reach.scratch = false;
        for lane in lanes_of(self.wave.exec()) {
            let done = if let Some(stride) = pair_stride {
                let base = self.word(inst.srcs[0], lane);
                let place =
                    |which: usize| Place::Lds(base.wrapping_add(stride * (inst.mods.imm as u32 >> (8 * which) & 255)));
                (0..2).try_for_each(|which| access(self, lane, which, place(which)))
            } else {
                self.place(inst, space, lane).and_then(|place| {
                    self.reach.scratch |= matches!(place, Place::Scratch(_));
                    access(self, lane, 0, place)
                })
            };
            if let Err(violation) = done {
                return violation.kind.raise(format!("in lane {lane}, {}", violation.message));
            }
        }
        Ok(())
    }

    fn load(&mut self, inst: &Inst) -> Checked {
        let (_, size, part) = shape(inst.op);
        let (shift, mut kept) = match part {
            Part::Low | Part::LowSigned => (0, 0xffff_0000),
            Part::High | Part::HighSigned => (16, 0x0000_ffff),
            _ => (0, 0),
        };
        let written = !kept;
        if !self.target.d16_preserves_other_half() {
            kept = 0;
        }
        let dwords = size.div_ceil(4);
        self.each_place(inst, |cx, lane, which, place| {
            let mut data = [[0; 4]; 4];
            cx.read(place, lane, &mut data.as_flattened_mut()[..size])?;
            for (register, word) in cx.wave.vectors_mut(inst.defs[0])[which * dwords..][..dwords].iter_mut().zip(data) {
                register[lane] =
                    register[lane] & kept | extend(u32::from_le_bytes(word), size, part) << shift & written;
            }
            Ok(())
        })
    }

    fn store(&mut self, inst: &Inst) -> Checked {
        let (_, size, part) = shape(inst.op);
        let shift = if part == Part::High { 16 } else { 0 };
        self.each_place(inst, |cx, lane, which, place| {
            let mut data = [[0; 4]; 4];
            for (word, register) in data.iter_mut().zip(cx.wave.vectors(inst.srcs[1 + which])) {
                *word = (register[lane] >> shift).to_le_bytes();
            }
            cx.write(place, lane, &data.as_flattened()[..size])
        })
    }

    fn load_to_lds(&mut self, inst: &Inst) -> Checked {
        let (_, size, part) = shape(inst.op);
        let base = (self.wave.m0() & 0x3_ffff).wrapping_add_signed(inst.mods.imm);
        let stride = if size > 4 { 16 } else { 4 };
        self.each_place(inst, |cx, lane, _, place| {
            let mut data = [[0; 4]; 4];
            cx.read(place, lane, &mut data.as_flattened_mut()[..size])?;
            for (word, index) in data.into_iter().take(size.div_ceil(4)).zip(0..) {
                let address = base.wrapping_add(stride * lane as u32 + 4 * index);
                cx.lds.fill(address, &extend(u32::from_le_bytes(word), size, part).to_le_bytes())?;
                cx.reach.filled.push(address);
            }
            Ok(())
        })
    }

    /// Each lane reads `count` elements of `bits` bits. Those of every `columns` lanes are a matrix with that many
    /// columns, row after row, and each lane gets one column.
    fn load_transposed(&mut self, inst: &Inst, bits: usize, count: usize, columns: usize) -> Checked {
        match self.wave.exec() {
            0 => return Ok(()),
            exec if exec == self.wave.all_lanes() => {}
            _ => return FaultKind::Instruction.raise("a transposing load needs every lane to be active"),
        }
        // In a wave of 64, RDNA reads only for the lower half, and hands half of each column to the upper.
        let readers = self.wave.size * 32 * inst.defs[0].width() / (bits * count);
        let mut data = [[0; 16]; 64];
        self.each_place(inst, |cx, lane, _, place| {
            if lane < readers { cx.read(place, lane, &mut data[lane][..bits * count / 8]) } else { Ok(()) }
        })?;
        for lane in 0..readers {
            let element = |row: usize| {
                let position = columns * row + lane % columns;
                let source = u128::from_le_bytes(data[lane / columns * columns + position / count]);
                (source >> (bits * (position % count)) & ((1 << bits) - 1)) << (bits * row)
            };
            let (column, registers) = ((0..count).map(element).sum::<u128>(), self.wave.vectors_mut(inst.defs[0]));
            let width = registers.len();
            for dword in 0..bits * count / 32 {
                registers[dword % width][lane + dword / width * readers] = (column >> (32 * dword)) as u32;
            }
        }
        Ok(())
    }

    fn set_lane(&mut self, operand: Operand, lane: usize, value: u64) {
        for (register, shift) in self.wave.vectors_mut(operand).iter_mut().zip([0, 32]) {
            register[lane] = (value >> shift) as u32;
        }
    }

    fn load_scalar(&mut self, inst: &Inst) -> Checked {
        let (space, size, part) = shape(inst.op);
        let offset = i64::from(self.wave.scalar(inst.srcs[1]) as u32) + i64::from(inst.mods.imm);
        let (base, readable) = if space == Space::ScalarBuffer {
            let resource = self.resource(inst.srcs[0]);
            let length = resource.records() * resource.stride().max(1);
            (resource.base(), passing(size, length.saturating_sub(offset as u64)))
        } else {
            (self.wave.scalar(inst.srcs[0]), size)
        };
        let address = base.wrapping_add_signed(offset);
        if !address.is_multiple_of(size.min(4) as u64) {
            return FaultKind::Memory
                .raise(format!("the address {address:#x} is misaligned, and its low bits are ignored"));
        }
        let mut data = [[0; 4]; 16];
        if readable > 0 {
            self.memory.read_scalar(address, &mut data.as_flattened_mut()[..readable])?;
        }
        for (register, word) in registers(inst.defs[0]).zip(data) {
            self.wave.set_scalar(Operand::reg(register, 1), extend(u32::from_le_bytes(word), size, part).into());
        }
        Ok(())
    }

    fn atomic(&mut self, inst: &Inst) -> Checked {
        let Kind::Atomic(atomic, data) = inst.op.kind() else { return Ok(()) };
        let size = data.bits() as usize / 8;
        self.each_place(inst, |cx, lane, _, place| {
            if !place.alignment_bits().is_multiple_of(size as u64) {
                return FaultKind::Memory.raise(format!("an atomic's address is not a multiple of {size}"));
            }
            if matches!(place, Place::Scratch(_)) && size > 4 {
                return FaultKind::Memory.raise("64-bit atomics do not work on scratch");
            }
            let mut words = [1, 2].into_iter().flat_map(|source| cx.wave.vectors(inst.srcs[source])).map(|it| it[lane]);
            let mut next =
                || words.by_ref().take(size / 4).zip([0, 32]).map(|(word, shift)| u64::from(word) << shift).sum();
            let operands = [next(), next()];
            let mut old = [0; 8];
            cx.read(place, lane, &mut old[..size])?;
            let old = u64::from_le_bytes(old);
            let new = match float_format(data) {
                Some(format) => {
                    update_floats(&cx.atomic_env(format, atomic, place), atomic, data.bits(), old, operands)
                }
                None => update_integer(atomic, data, old, operands),
            };
            cx.write(place, lane, &new.to_le_bytes()[..size])?;
            cx.set_lane(inst.defs[0], lane, old);
            Ok(())
        })
    }

    /// Atomics round to nearest. Those in LDS follow the denormal mode; for the others, the documents disagree.
    fn atomic_env(&self, format: Format, atomic: Atomic, place: Place) -> Env {
        let env = Env { rounding: Rounding::Nearest, saturates: false, ..self.env(format) };
        let is_f32_add = format == Format::F32 && atomic == Atomic::Add;
        let keeps = match place {
            _ if format == Format::BF16 || format == Format::F64 && atomic == Atomic::Add => true,
            Place::Lds(_) => return env,
            _ if self.settings.other_reading && self.target.generation != Generation::Rdna4 => return env,
            _ => !is_f32_add || self.target.supports(Features::ATOMIC_F32_DENORMALS),
        };
        Env { keeps_inputs: keeps, keeps_results: keeps, ..env }
    }
}

fn float_format(data: Data) -> Option<Format> {
    match data {
        Data::PkF16 => Some(Format::F16),
        Data::PkBf16 => Some(Format::BF16),
        Data::F32 => Some(Format::F32),
        Data::F64 => Some(Format::F64),
        _ => None,
    }
}

fn update_floats(env: &Env, atomic: Atomic, bits: u32, old: u64, [data, compared]: [u64; 2]) -> u64 {
    let update = |shift: u32| {
        let (a, b) = (env.read(old >> shift), env.read(data >> shift));
        match atomic {
            Atomic::CompareSwap if a == env.read(compared) => data,
            Atomic::CompareSwap => old,
            Atomic::Min => env.write(env.min(a, b)),
            Atomic::Max => env.write(env.max(a, b)),
            _ => env.write(env.add(a, b)) << shift,
        }
    };
    (0..bits).step_by(env.format.bits() as usize).map(update).sum()
}

fn update_integer(atomic: Atomic, data: Data, old: u64, [value, second]: [u64; 2]) -> u64 {
    let kind = if data.is_signed() { Type::Signed(data.bits()) } else { Type::Unsigned(data.bits()) };
    match atomic {
        Atomic::Swap => value,
        Atomic::CompareSwap if old == second => value,
        Atomic::CompareSwap => old,
        Atomic::Add => old.wrapping_add(value),
        Atomic::Sub => old.wrapping_sub(value),
        Atomic::ReverseSub => value.wrapping_sub(old),
        Atomic::SubClamp => old.saturating_sub(value),
        Atomic::CondSub => old.checked_sub(value).unwrap_or(old),
        Atomic::Min => kind.integer(old).min(kind.integer(value)) as u64,
        Atomic::Max => kind.integer(old).max(kind.integer(value)) as u64,
        Atomic::And => old & value,
        Atomic::Or => old | value,
        Atomic::Xor => old ^ value,
        Atomic::MaskOr => old & !value | second,
        Atomic::Inc if old >= value => 0,
        Atomic::Inc => old + 1,
        Atomic::Dec if old == 0 || old > value => value,
        Atomic::Dec => old - 1,
    }
}
