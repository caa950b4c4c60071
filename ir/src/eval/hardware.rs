//! The intrinsics that are functions of their operands, as the hardware's instructions compute them.

use std::f64::consts::TAU;

use super::{Arithmetic, Format, Operation, Outcome};
use crate::{Denormal, Intrinsic, Rounding, Type};

/// The first 1201 bits after the point of 2/π.
const TWO_OVER_PI: [u64; 19] = [
    0xa2f9_836e_4e44_1529,
    0xfc27_57d1_f534_ddc0,
    0xdb62_9599_3c43_9041,
    0xfe51_63ab_debb_c561,
    0xb724_6e3a_424d_d2e0,
    0x0649_2eea_09d1_921c,
    0xfe1d_eb1c_b129_a73e,
    0xe882_35f5_2ebb_4484,
    0xe99c_7026_b45f_7e41,
    0x3991_d639_8353_39f4,
    0x9c84_5f8b_bdf9_283b,
    0x1ff8_97ff_de05_980f,
    0xef2f_118b_5a0a_6d1f,
    0x6d36_7ecf_27cb_09b7,
    0x4f46_3f66_9e5f_ea2d,
    0x7527_bac7_ebe5_f17b,
    0x3d07_39f7_8a52_92ea,
    0x6bfb_5fb1_1f8d_5d08,
    0x5603_3046_fc7b_0000,
];

/// How far the f64 reciprocal, root and reciprocal root are made to err. The manuals allow twice this.
const F64_ERROR_ULPS: u64 = 1 << 28;

pub(super) fn evaluate(operation: &Operation<'_>, intrinsic: Intrinsic, args: &[u128]) -> Option<Outcome> {
    use Intrinsic::*;
    let ty = operation.ty;
    let [a, b, c, d, e, f] = std::array::from_fn(|index| args.get(index).map_or(0, |&bits| bits as u64));
    let math = operation.arithmetic(ty);
    let bits = match intrinsic {
        Perm => (0..4).map(|byte| permuted_byte(a << 32 | b, c >> (8 * byte) & 0xff) << (8 * byte)).sum(),
        AlignByte => (a << 32 | b) >> (8 * (c & 3)),
        Ubfe | Sbfe => {
            let limit = u64::from(ty.bits() - 1);
            let (offset, width) = (b & limit, (c & limit) as u32);
            let source = if intrinsic == Sbfe { ty.sign_extend(args[0]) } else { args[0] as i128 };
            field((source >> offset) as u64, 0, width, intrinsic == Sbfe) as u64
        }
        MulU24 | MulI24 => (field(a, 0, 24, intrinsic == MulI24) * field(b, 0, 24, intrinsic == MulI24)) as u64,
        SadU8 => c + (0..4).map(|byte| field(a, byte, 8, false).abs_diff(field(b, byte, 8, false))).sum::<u64>(),
        UDot2 | SDot2 | UDot4 | SDot4 | UDot8 | SDot8 => {
            let signed = matches!(intrinsic, SDot2 | SDot4 | SDot8);
            let width = match intrinsic {
                UDot2 | SDot2 => 16,
                UDot4 | SDot4 => 8,
                _ => 4,
            };
            integer_dot(width, [(a, signed), (b, signed), (c, signed)], d != 0)
        }
        SUDot4 => integer_dot(8, [(b, a != 0), (d, c != 0), (e, true)], f != 0),

        Rcp | Rsq | Sqrt | Exp2 | Log2 | Sin | Cos => {
            return Some(Outcome::Approximate(approximate(intrinsic, math, operation.bias, a).into()));
        }
        FDot2 | FDot2Bf16 => {
            let source = operation.arithmetic(if intrinsic == FDot2 { Type::F16 } else { Type::BF16 });
            let product = |shift: u32| source.read(a >> shift & 0xffff) * source.read(b >> shift & 0xffff);
            let sum = product(0) + product(16) + math.read(c);
            let sum = if d != 0 { if sum > 0.0 { sum.min(1.0) } else { 0.0 } } else { sum };
            return Some(Outcome::Approximate(math.rounding(Rounding::Nearest).write(sum).into()));
        }
        Fract => {
            let floor = math.denormals(Denormal::Ieee, Denormal::Ieee).write(math.read(a).floor());
            let (fraction, one) = (math.sub(a, floor), math.write(1.0));
            if fraction == one { one - 1 } else { fraction }
        }
        FrexpMant => math.frexp(a).0,
        FrexpExp => operation.arithmetic(operation.arg_types[0]).frexp(a).1 as u64,
        TrigPreop => trig_preop(math, a, b as i32 & 31),
        FMed3 => {
            let (min, max) = (|a, b| math.extremum(false, false, a, b), |a, b| math.extremum(true, false, a, b));
            let any_nan = [a, b, c].into_iter().any(|bits| math.read(bits).is_nan());
            let median = if any_nan { min(min(a, b), c) } else { max(min(a, b), min(max(a, b), c)) };
            // Whether a signalling NaN beats a number depends on the target and on the IEEE bit of MODE.
            if [a, b, c].into_iter().any(|bits| math.format.is_signalling(bits)) {
                return Some(Outcome::Approximate(median.into()));
            }
            median
        }
        Mad => {
            let math = math.denormals(Denormal::PreserveSign, Denormal::PreserveSign);
            math.add(math.mul(a, b), c)
        }
        DivScale => div_scale(math, a, b, c != 0).0,
        DivFmas => {
            let format = math.format;
            let scale = if format.exponent_field(c) > format.bias() { div_step(format) } else { -div_step(format) };
            math.fma_scaled(format.widen(a), format.widen(b), format.widen(c), if d != 0 { scale } else { 0 })
        }
        DivFixup => div_fixup(math, a, b, c),
        CvtPkRtz => {
            let narrow = |bits| math.rounding(Rounding::Zero).write(operation.arithmetic(Type::F32).read(bits));
            narrow(a) | narrow(b) << 16
        }
        _ => return None,
    };
    Some(Outcome::Exact(u128::from(bits & u64::MAX >> (64 - ty.bits()))))
}

/// Element `index` of those of `width` bits in `bits`.
fn field(bits: u64, index: u32, width: u32, signed: bool) -> i64 {
    let high = (bits >> (index * width)).unbounded_shl(64 - width);
    match width {
        0 => 0,
        _ if signed => high as i64 >> (64 - width),
        _ => (high >> (64 - width)) as i64,
    }
}

fn permuted_byte(bytes: u64, selector: u64) -> u64 {
    match selector {
        0..8 => bytes >> (8 * selector) & 0xff,
        8..12 => (bytes >> (16 * (selector - 8) + 15) & 1) * 0xff,
        12 => 0,
        _ => 0xff,
    }
}

/// Each operand comes with whether it is signed.
fn integer_dot(width: u32, [a, b, c]: [(u64, bool); 3], clamp: bool) -> u64 {
    let products = (0..32 / width).map(|index| field(a.0, index, width, a.1) * field(b.0, index, width, b.1));
    let sum = products.sum::<i64>() + field(c.0, 0, 32, c.1);
    let (least, most) = if c.1 { (i32::MIN.into(), i32::MAX.into()) } else { (0, u32::MAX.into()) };
    (if clamp { sum.clamp(least, most) } else { sum }) as u64
}

fn approximate(intrinsic: Intrinsic, mut math: Arithmetic, mut bias: Rounding, a: u64) -> u64 {
    let format = math.format;
    if format == Format::F32 && !matches!(intrinsic, Intrinsic::Sin | Intrinsic::Cos) {
        math = math.denormals(Denormal::PreserveSign, Denormal::PreserveSign);
    }
    // Half results are as good as correctly rounded. So is the reciprocal of all ones, which division relies on.
    let all_ones = a.trailing_ones() >= format.fraction_bits();
    if format == Format::F16 || intrinsic == Intrinsic::Rcp && all_ones {
        bias = Rounding::Nearest;
    }
    let x = math.read(a);
    let turn = (x - x.round()).abs();
    let value = match intrinsic {
        Intrinsic::Rcp => 1.0 / x,
        Intrinsic::Rsq => 1.0 / x.sqrt(),
        Intrinsic::Sqrt => x.sqrt(),
        Intrinsic::Exp2 => x.exp2(),
        Intrinsic::Log2 => x.log2(),
        Intrinsic::Sin if x == 0.0 => x,
        Intrinsic::Sin if turn == 0.0 || turn == 0.5 => 0.0,
        Intrinsic::Sin => (TAU * (x - x.round())).sin(),
        _ => (TAU * (0.25 - turn)).sin(),
    };
    let nearest = math.rounding(Rounding::Nearest).write(value);
    if bias == Rounding::Nearest || !(1..2 * format.bias()).contains(&format.exponent_field(nearest)) {
        return nearest;
    }
    if format != Format::F64 {
        return math.denormals(Denormal::Ieee, Denormal::Ieee).rounding(bias).write(value);
    }
    let away_from_zero = bias == if value > 0.0 { Rounding::Up } else { Rounding::Down };
    if away_from_zero { nearest + F64_ERROR_ULPS } else { nearest - F64_ERROR_ULPS }
}

fn trig_preop(math: Arithmetic, a: u64, segment: i32) -> u64 {
    let exponent = Format::F64.exponent_field(a);
    let skipped = segment * 53 + (exponent - 1077).max(0);
    let word = |index: i32| u128::from(TWO_OVER_PI.get(index as usize).copied().unwrap_or(0));
    let digits = (word(skipped / 64) << 64 | word(skipped / 64 + 1)) << (skipped % 64) >> (128 - 53);
    math.rounding(Rounding::Zero).write_scaled(digits as f64, -53 - skipped + if exponent >= 1968 { 128 } else { 0 })
}

/// The power of two by which the division instructions scale.
fn div_step(format: Format) -> i32 {
    if format == Format::F32 { 64 } else { 128 }
}

/// Scales the numerator or the denominator, and tells whether the quotient must be scaled back. The hardware decides
/// from the exponent fields, unlike the manuals' pseudocode.
pub(crate) fn div_scale(math: Arithmetic, numerator: u64, denominator: u64, of_numerator: bool) -> (u64, bool) {
    let format = math.format;
    let [numerator, denominator] = [numerator, denominator].map(|bits| format.flush(bits, math.mode.input));
    let (top, bottom) = (format.exponent_field(numerator), format.exponent_field(denominator));
    let (far, small) = if format == Format::F32 { (96, 24) } else { (768, 53) };
    let huge_denominator = bottom >= 2 * format.bias() - 1;
    let (numerator_steps, denominator_steps) = match top - bottom {
        gap if gap >= far => (0, 1),
        _ if bottom == 0 => (1, 1),
        gap if gap <= -far && huge_denominator => (0, -1),
        gap if gap <= -far => (1, 0),
        _ if huge_denominator => (-1, -1),
        _ if top <= small => (1, 1),
        _ => (0, 0),
    };
    let (value, steps) = if of_numerator { (numerator, numerator_steps) } else { (denominator, denominator_steps) };
    let scaled = match math.read(numerator) == 0.0 || math.read(denominator) == 0.0 {
        true => format.nan(),
        false => math.write_scaled(math.read(value), steps * div_step(format)),
    };
    (scaled, numerator_steps != denominator_steps)
}

fn div_fixup(math: Arithmetic, quotient: u64, denominator: u64, numerator: u64) -> u64 {
    let format = math.format;
    let (top, bottom) = (math.read(numerator), math.read(denominator));
    if [top, bottom].iter().any(|&value| value == 0.0 || !value.is_finite()) {
        return math.write(top / bottom);
    }
    let sign = top.signum() * bottom.signum();
    let gap = format.exponent_field(numerator) - format.exponent_field(denominator);
    if format != Format::F16 && gap < -(format.bias() + format.fraction_bits() as i32) {
        math.write_scaled(sign, i32::MIN)
    } else if !format.widen(quotient).is_finite() {
        math.write_scaled(sign, i32::MAX)
    } else {
        quotient & !format.sign_bit() | (numerator ^ denominator) & format.sign_bit()
    }
}
