//! Lane-wise instructions that take a register apart or put one together: dot products, packing conversions, byte
//! operations. Each gets its sources as they are in the registers, and reads the modifiers for itself.

use wavelift_isa::{Features, Mods, Target};

use super::alu::{Alu, Compute, bit_field};
use super::types::Type;
use crate::float::dot::Model;
use crate::float::{Approximation, Env, Format, Mode, Rounding, clamp_to_unit, power_of_two};

/// One lane's view of such an instruction.
pub struct Inputs<'a> {
    pub target: &'a Target,
    pub mods: &'a Mods,
    pub mode: Mode,
    pub model: Model,
    pub lane: usize,
    pub sources: [u64; 3],
    /// What the result's register held.
    pub old: u64,
}

pub type PackingFn = fn(&Inputs) -> u64;

/// The 8-bit formats of a target: E4M3, and E5M2.
pub fn byte_formats(target: &Target) -> [Format; 2] {
    if target.supports(Features::OCP_FP8) { [Format::FP8, Format::BF8] } else { [Format::FP8_FNUZ, Format::BF8_FNUZ] }
}

const FP8: usize = 0;
const BF8: usize = 1;

pub(super) fn named(text: &str) -> Option<Alu> {
    if let Some(alu) = text.strip_prefix("cvt_scalef32_").and_then(scaled_conversion) {
        return Some(alu);
    }
    let function: PackingFn = match text {
        "bfe_u32" => |it| it.bit_field(Type::U32),
        "bfe_i32" => |it| it.bit_field(Type::Signed(32)),
        "pk_mov_b32" => {
            |it| [0, 1].map(|i| it.part(i, 32, usize::from(it.mods.op_sel >> i & 1)) << (32 * i)).iter().sum()
        }
        "perm_b32" => permute_bytes,
        "mbcnt_lo_u32_b32" => |it| it.count_below(0),
        "mbcnt_hi_u32_b32" => |it| it.count_below(32),
        "bitop3_b32" => |it| truth_table(it.mods.imm, it.sources),
        "bitop3_b16" => |it| truth_table(it.mods.imm, [0, 1, 2].map(|source| it.half(source))),
        "sad_u8" => |it| it.differences(8, 0, false),
        "sad_hi_u8" => |it| it.differences(8, 16, false),
        "sad_u16" => |it| it.differences(16, 0, false),
        "msad_u8" => |it| it.differences(8, 0, true),
        "lerp_u8" => |it| join(8, |i| (it.part(0, 8, i) + it.part(1, 8, i) + (it.part(2, 8, i) & 1)) >> 1),
        "sat_pk_u8_i16" => |it| join(8, |i| (it.part(0, 16, i % 2) as i16).clamp(0, 255) as u64),
        "ashr_pk_i8_i32" => |it| it.shift_and_pack(Type::Signed(8)),
        "ashr_pk_u8_i32" => |it| it.shift_and_pack(Type::Unsigned(8)),

        "pack_b32_f16" => |it| join(16, |i| it.convert(Format::F16, it.half_float(i))),
        "cvt_pk_rtz_f16_f32" => |it| it.narrow_pair(it.env(Format::F16), Rounding::Zero),
        "cvt_pk_f16_f32" => |it| it.narrow_pair(it.env(Format::F16), Rounding::Nearest),
        "cvt_pk_bf16_f32" => {
            |it| it.narrow_pair(Env { format: Format::BF16, ..it.env(Format::F32) }, Rounding::Nearest)
        }
        "cvt_hi_f32_f16" => |it| it.convert(Format::F32, it.env(Format::F16).read(it.sources[0] >> 16)),
        "cvt_f32_bf16" => |it| it.signed(0, 16) << 16,
        "cvt_pk_u16_u32" => |it| join(16, |i| it.sources[i].min(0xffff)),
        "cvt_pk_i16_i32" => |it| join(16, |i| (it.sources[i] as i32).clamp(-32768, 32767) as u64),
        "cvt_pk_i16_f32" => |it| join(16, |i| it.float(i) as i16 as u64),
        "cvt_pk_u16_f32" => |it| join(16, |i| (it.float(i) as u16).into()),
        "cvt_pk_norm_i16_f32" => |it| join(16, |i| normalize(it.float(i), -1.0, 32767.0)),
        "cvt_pk_norm_u16_f32" => |it| join(16, |i| normalize(it.float(i), 0.0, 65535.0)),
        "cvt_pk_norm_i16_f16" => |it| join(16, |i| normalize(it.half_float(i), -1.0, 32767.0)),
        "cvt_pk_norm_u16_f16" => |it| join(16, |i| normalize(it.half_float(i), 0.0, 65535.0)),
        "cvt_pk_u8_f32" => |it| {
            let place = 8 * (it.sources[1] & 3);
            it.sources[2] & !(255 << place) | u64::from(it.float(0).round_ties_even() as u8) << place
        },

        "cvt_f32_fp8" => |it| it.widen_bytes(FP8, Format::F32, &[it.byte(it.mods.op_sel.reverse_bits() >> 6)], 1.0),
        "cvt_f32_bf8" => |it| it.widen_bytes(BF8, Format::F32, &[it.byte(it.mods.op_sel.reverse_bits() >> 6)], 1.0),
        "cvt_pk_f32_fp8" => |it| it.widen_bytes(FP8, Format::F32, &it.byte_pair(), 1.0),
        "cvt_pk_f32_bf8" => |it| it.widen_bytes(BF8, Format::F32, &it.byte_pair(), 1.0),
        "cvt_pk_fp8_f32" => |it| it.narrow_to_bytes(FP8, [it.float(0), it.float(1)], 1.0),
        "cvt_pk_bf8_f32" => |it| it.narrow_to_bytes(BF8, [it.float(0), it.float(1)], 1.0),

        "dot2_f32_f16" => |it| it.dot2(Format::F16, Format::F32, true),
        "dot2_f32_bf16" => |it| it.dot2(Format::BF16, Format::F32, true),
        "dot2acc_f32_f16" => |it| it.dot2(Format::F16, Format::F32, false),
        "dot2acc_f32_bf16" | "dot2c_f32_bf16" => |it| it.dot2(Format::BF16, Format::F32, false),
        "dot2_f16_f16" => |it| it.dot2(Format::F16, Format::F16, false),
        "dot2_bf16_bf16" => |it| it.dot2(Format::BF16, Format::BF16, false),
        "dot4_f32_fp8_fp8" => |it| it.dot4([FP8, FP8]),
        "dot4_f32_fp8_bf8" => |it| it.dot4([FP8, BF8]),
        "dot4_f32_bf8_fp8" => |it| it.dot4([BF8, FP8]),
        "dot4_f32_bf8_bf8" => |it| it.dot4([BF8, BF8]),
        "dot2_i32_i16" => |it| it.selected_halves().integer_dot(16, 0b111),
        "dot2_u32_u16" => |it| it.selected_halves().integer_dot(16, 0),
        "dot2c_i32_i16" => |it| it.integer_dot(16, 0b111),
        "dot4c_i32_i8" => |it| it.integer_dot(8, 0b111),
        "dot8c_i32_i4" => |it| it.integer_dot(4, 0b111),
        "dot4_i32_i8" => |it| it.selected_halves().integer_dot(8, 0b111),
        "dot4_u32_u8" => |it| it.selected_halves().integer_dot(8, 0),
        "dot4_i32_iu8" => |it| it.selected_halves().integer_dot(8, it.mods.neg | 0b100),
        "dot8_i32_i4" => |it| it.selected_halves().integer_dot(4, 0b111),
        "dot8_u32_u4" => |it| it.selected_halves().integer_dot(4, 0),
        "dot8_i32_iu4" => |it| it.selected_halves().integer_dot(4, it.mods.neg | 0b100),
        _ => return None,
    };
    let result = match text {
        "cvt_pk_f32_fp8" | "cvt_pk_f32_bf8" | "pk_mov_b32" => Type::Unsigned(64),
        "bitop3_b16" | "sat_pk_u8_i16" | "dot2_f16_f16" | "dot2_bf16_bf16" => Type::Unsigned(16),
        "ashr_pk_i8_i32" | "ashr_pk_u8_i32" => Type::Unsigned(16),
        _ => Type::U32,
    };
    let accumulates = text.starts_with("dot") && text.split('_').next().is_some_and(|stem| stem.ends_with('c'));
    Some(Alu { accumulates, ..Alu::new(Compute::Packing(function), result, [Type::U32; 3]) })
}

/// The instruction `v_cvt_scalef32_` and then `text`.
fn scaled_conversion(text: &str) -> Option<Alu> {
    let (function, bits): (PackingFn, u32) = match text {
        "pk_fp8_f32" => (|it| it.narrow_to_bytes(FP8, [it.float(0), it.float(1)], it.scale(2)), 32),
        "pk_bf8_f32" => (|it| it.narrow_to_bytes(BF8, [it.float(0), it.float(1)], it.scale(2)), 32),
        "pk_fp8_f16" => (|it| it.narrow_to_bytes(FP8, it.float_pair(Format::F16), it.scale(1)), 32),
        "pk_bf8_f16" => (|it| it.narrow_to_bytes(BF8, it.float_pair(Format::F16), it.scale(1)), 32),
        "pk_fp8_bf16" => (|it| it.narrow_to_bytes(FP8, it.float_pair(Format::BF16), it.scale(1)), 32),
        "pk_bf8_bf16" => (|it| it.narrow_to_bytes(BF8, it.float_pair(Format::BF16), it.scale(1)), 32),
        "pk_f32_fp8" => (|it| it.widen_bytes(FP8, Format::F32, &it.byte_pair(), it.scale(1)), 64),
        "pk_f32_bf8" => (|it| it.widen_bytes(BF8, Format::F32, &it.byte_pair(), it.scale(1)), 64),
        "pk_f16_fp8" => (|it| it.widen_bytes(FP8, Format::F16, &it.byte_pair(), it.scale(1)), 32),
        "pk_f16_bf8" => (|it| it.widen_bytes(BF8, Format::F16, &it.byte_pair(), it.scale(1)), 32),
        "pk_bf16_fp8" => (|it| it.widen_bytes(FP8, Format::BF16, &it.byte_pair(), it.scale(1)), 32),
        "pk_bf16_bf8" => (|it| it.widen_bytes(BF8, Format::BF16, &it.byte_pair(), it.scale(1)), 32),
        "f32_fp8" => (|it| it.widen_bytes(FP8, Format::F32, &[it.byte(it.mods.op_sel)], it.scale(1)), 32),
        "f32_bf8" => (|it| it.widen_bytes(BF8, Format::F32, &[it.byte(it.mods.op_sel)], it.scale(1)), 32),
        "f16_fp8" => (|it| it.widen_bytes(FP8, Format::F16, &[it.byte(it.mods.op_sel)], it.scale(1)), 16),
        "f16_bf8" => (|it| it.widen_bytes(BF8, Format::F16, &[it.byte(it.mods.op_sel)], it.scale(1)), 16),
        _ => return None,
    };
    Some(Alu::new(Compute::Packing(function), Type::Unsigned(bits), [Type::U32; 3]))
}

/// A dword from its parts of `bits` bits, lowest first.
fn join(bits: usize, part: impl Fn(usize) -> u64) -> u64 {
    (0..32 / bits).map(|index| (part(index) & ((1 << bits) - 1)) << (bits * index)).sum()
}

fn normalize(value: f64, lowest: f64, unit: f64) -> u64 {
    (value.clamp(lowest, 1.0) * unit).round_ties_even() as i64 as u64
}

fn permute_bytes(it: &Inputs) -> u64 {
    let bytes = it.sources[0] << 32 | it.sources[1];
    join(8, |index| match it.part(2, 8, index) {
        selector @ 0..8 => bytes >> (8 * selector),
        selector @ 8..12 => 255 * (bytes >> (16 * (selector - 8) + 15) & 1),
        12 => 0,
        _ => 255,
    })
}

fn truth_table(table: i32, [a, b, c]: [u64; 3]) -> u64 {
    let literal = |value: u64, is_true: i32| if is_true != 0 { value } else { !value };
    let rows = (0..8).filter(|row| table >> row & 1 != 0);
    rows.fold(0, |bits, row| bits | literal(a, row & 4) & literal(b, row & 2) & literal(c, row & 1))
}

impl Inputs<'_> {
    fn env(&self, format: Format) -> Env {
        self.mode.env(format, Approximation::Nearest)
    }

    fn convert(&self, format: Format, value: f64) -> u64 {
        self.env(format).write(value)
    }

    fn part(&self, source: usize, bits: usize, index: usize) -> u64 {
        self.sources[source] >> (bits * index) & ((1 << bits) - 1)
    }

    /// The half that `op_sel` names.
    fn half(&self, source: usize) -> u64 {
        self.part(source, 16, usize::from(self.mods.op_sel >> source & 1))
    }

    /// A float of 16 or 32 bits after `abs` and `neg`.
    fn signed(&self, source: usize, bits: u32) -> u64 {
        let value = if bits == 16 { self.half(source) } else { self.sources[source] };
        let sign_if = |mask: u8| u64::from(mask >> source & 1) << (bits - 1);
        value & !sign_if(self.mods.abs) ^ sign_if(self.mods.neg)
    }

    fn float(&self, source: usize) -> f64 {
        self.env(Format::F32).read(self.signed(source, 32))
    }

    fn half_float(&self, source: usize) -> f64 {
        self.env(Format::F16).read(self.signed(source, 16))
    }

    fn bit_field(&self, source: Type) -> u64 {
        let [value, offset, width] = self.sources;
        bit_field(source.integer(value), offset as u32 & 31, width as u32 & 31, source != Type::U32) as u64
    }

    fn count_below(&self, first_lane: u32) -> u64 {
        u64::from((self.sources[0] << first_lane & ((1 << self.lane) - 1)).count_ones()) + self.sources[1]
    }

    fn clamp(&self, result: Type, value: i128) -> u64 {
        (if self.mods.clamp { result.saturate(value) } else { value }) as u64
    }

    fn differences(&self, bits: usize, shift: u32, skips_zeros: bool) -> u64 {
        let pairs = (0..32 / bits).map(|index| (self.part(0, bits, index), self.part(1, bits, index)));
        let sum: u64 = pairs.filter(|&(_, b)| b != 0 || !skips_zeros).map(|(a, b)| a.abs_diff(b)).sum();
        self.clamp(Type::U32, ((sum << shift) + self.sources[2]).into())
    }

    fn shift_and_pack(&self, byte: Type) -> u64 {
        join(8, |i| byte.saturate(Type::Signed(32).integer(self.sources[i % 2]) >> (self.sources[2] & 31)) as u64)
    }

    fn narrow_pair(&self, env: Env, rounding: Rounding) -> u64 {
        join(16, |source| Env { rounding, ..env }.write(self.float(source)))
    }

    fn byte(&self, index: u8) -> u64 {
        self.part(0, 8, usize::from(index & 3))
    }

    fn byte_pair(&self) -> [u64; 2] {
        [self.half(0), self.half(0) >> 8]
    }

    fn float_pair(&self, format: Format) -> [f64; 2] {
        [0, 1].map(|index| format.widen(self.part(0, 16, index)))
    }

    /// A scale counts only for its exponent.
    fn scale(&self, source: usize) -> f64 {
        match self.sources[source] >> 23 & 255 {
            255 => f64::NAN,
            field => power_of_two(field as i32 - 127),
        }
    }

    fn widen_bytes(&self, kind: usize, result: Format, bytes: &[u64], scale: f64) -> u64 {
        let widen = |byte| result.narrow(byte_formats(self.target)[kind].widen(byte) * scale, Rounding::Nearest);
        bytes.iter().zip(0..).map(|(&byte, index)| widen(byte) << (result.bits() * index)).sum()
    }

    /// Fills the half of the result that `op_sel` names, and keeps the other.
    fn narrow_to_bytes(&self, kind: usize, values: [f64; 2], scale: f64) -> u64 {
        let env = Env { rounding: Rounding::Nearest, keeps_results: true, ..self.env(byte_formats(self.target)[kind]) };
        let [low, high] = values.map(|value| env.write(value / scale));
        let place = 16 * (self.mods.op_sel >> 3 & 1);
        self.old & !(0xffff << place) | (low | high << 8) << place
    }

    /// The first two sources as packed math reads them.
    fn selected_halves(&self) -> Inputs<'_> {
        let select = |source: usize| {
            join(16, |i| self.part(source, 16, usize::from([self.mods.op_sel, self.mods.op_sel_hi][i] >> source & 1)))
        };
        Inputs { sources: [select(0), select(1), self.sources[2]], ..*self }
    }

    fn dot2(&self, factor: Format, result: Format, is_packed: bool) -> u64 {
        let model = self.model;
        let Mods { neg, abs, .. } = *self.mods;
        let factors = |source: usize| {
            let sign_if = |mask: u8| u64::from(mask >> source & 1) << 15;
            [0, 1].map(|i| match is_packed {
                true => self.selected_halves().part(source, 16, i) ^ sign_if([neg, abs][i]),
                false => self.part(source, 16, i) & !sign_if(abs) ^ sign_if(neg),
            })
        };
        let [a, b] = [0, 1].map(|source| factors(source).map(|bits| model.factor(factor, bits)));
        let addend = self.signed(2, result.bits());
        let sum = model.accumulate(&a, &b, 16, result, addend);
        if self.mods.clamp { result.narrow(clamp_to_unit(result.widen(sum), true), Rounding::Nearest) } else { sum }
    }

    fn dot4(&self, kinds: [usize; 2]) -> u64 {
        let model = self.model;
        let factor = |source: usize, i| model.factor(byte_formats(self.target)[kinds[source]], self.part(source, 8, i));
        let [a, b] = [0, 1].map(|source| [0, 1, 2, 3].map(|i| factor(source, i)));
        model.accumulate(&a, &b, 8, Format::F32, self.signed(2, 32))
    }

    /// Bit `i` of `signed` tells whether source `i` is signed.
    fn integer_dot(&self, bits: u32, signed: u8) -> u64 {
        let type_of =
            |source: usize, bits| if signed >> source & 1 != 0 { Type::Signed(bits) } else { Type::Unsigned(bits) };
        let factor = |source: usize, index: u32| type_of(source, bits).integer(self.sources[source] >> (bits * index));
        let products: i128 = (0..32 / bits).map(|index| factor(0, index) * factor(1, index)).sum();
        self.clamp(type_of(2, 32), products + type_of(2, 32).integer(self.sources[2]))
    }
}
