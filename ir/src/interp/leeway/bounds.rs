//! How far an operation's result may be from the true one. `docs/fuzzing.md` has the same bounds as a table.

use super::Allowed;
use crate::eval::{Arithmetic, Format, Operation};
use crate::{CastOp, Denormal, Flags, FloatOp, Intrinsic, Op, Rounding, Type};

/// Of a dot product's terms, the share that cutting them to a common grid may lose.
pub(in crate::interp) const DOT_ERROR: f64 = 1.0 / (1 << 21) as f64;
/// Of a sine or a cosine.
const ABSOLUTE_ERROR: f64 = 1.0 / (1 << 21) as f64;
/// `afn` names no bound. This one holds for a product with an approximate reciprocal, in any rounding.
const AFN_ULPS: f64 = 4.0;
const F64_INSTRUCTION_ULPS: f64 = (1 << 29) as f64;

pub(super) enum Bound {
    Exact,
    Within {
        center: f64,
        error: f64,
    },
    /// Nothing is promised.
    None,
}

pub(in crate::interp) fn min_normal(format: Format) -> f64 {
    format.widen(1 << format.fraction_bits())
}

fn ulp(format: Format, value: f64) -> f64 {
    let size = value.abs().clamp(min_normal(format), format.widen(format.infinity() - 1));
    f64::from_bits(size.to_bits() & Format::F64.infinity()) / (1u64 << format.fraction_bits()) as f64
}

/// Whether an approximation meets no overflow or underflow near `value`.
fn is_moderate(format: Format, value: f64) -> bool {
    let margin = [2, 7, 7, 123][format as usize];
    (margin..=2 * format.bias() - margin)
        .contains(&(Format::F64.exponent_field(value.to_bits()) - 1023 + format.bias()))
}

/// The size of a product to the dot instructions, which align a denormal factor as the least normal one.
pub(in crate::interp) fn aligned_size(format: Format, a: f64, b: f64) -> f64 {
    let is_denormal = |factor: f64| (format.widen(1)..min_normal(format)).contains(&factor.abs());
    [a, b].map(|factor| if is_denormal(factor) { min_normal(format) } else { factor.abs() }).iter().product()
}

impl Allowed {
    /// Adds the floats that are at most `error` from `center`, and an infinity if that may overflow.
    pub(super) fn add_near(&mut self, ty: Type, center: f64, error: f64) {
        let math = Arithmetic::new(ty, Default::default());
        let (format, error) = (math.format, error.max(f64::from_bits(1)));
        let (least, greatest) = (center - error, center + error);
        self.add_between(
            format,
            math.rounding(Rounding::Up).write(least),
            math.rounding(Rounding::Down).write(greatest),
        );
        let largest = format.widen(format.infinity() - 1);
        for (overflows, sign) in [(greatest > largest, 0), (least < -largest, format.sign_bit())] {
            if overflows {
                self.add(sign | format.infinity());
            }
        }
    }
}

/// For an operation that gives a float, and gives the bits `result` when it errs least.
pub(super) fn bound(operation: &Operation<'_>, args: &[u128], result: u64) -> Bound {
    let Operation { op, ty, flags, mode, .. } = *operation;
    let (math, format) = (Arithmetic::new(ty, mode), Format::of(ty));
    let rounded = format.widen(result);
    let near_result = |error: f64| match rounded.is_finite() && error.is_finite() {
        true => Bound::Within { center: rounded, error },
        false => Bound::Exact,
    };
    let operand = |index: usize| args.get(index).map_or(0.0, |&bits| math.read(bits as u64));
    match op {
        Op::Float(op @ (FloatOp::Add | FloatOp::Sub | FloatOp::Fma))
            if ty == Type::F32 && flags.contains(Flags::CONTRACT | Flags::AFN) =>
        {
            let [a, b, c] = [0, 1, 2].map(operand);
            let terms = if op == FloatOp::Fma { aligned_size(Format::F16, a, b) + c.abs() } else { a.abs() + b.abs() };
            let unflushed = if math.mode.input == Denormal::Ieee { 0.0 } else { min_normal(format) };
            near_result(terms * DOT_ERROR + unflushed)
        }
        // These may round twice.
        Op::Float(FloatOp::Fma) if ty == Type::BF16 && flags.contains(Flags::AFN) => near_result(ulp(format, rounded)),
        Op::Cast(CastOp::FpTrunc) if flags.intersects(Flags::CONTRACT | Flags::AFN) => {
            near_result(ulp(format, rounded))
        }
        Op::Float(op) => function_bound(operation, op, [operand(0), operand(1)]),
        Op::Intrinsic(Intrinsic::FMed3) if args.iter().any(|&bits| format.is_signalling(bits as u64)) => Bound::None,
        Op::Intrinsic(Intrinsic::Sin | Intrinsic::Cos) => near_result(1.5 * ulp(format, rounded) + ABSOLUTE_ERROR),
        Op::Intrinsic(Intrinsic::Rcp | Intrinsic::Rsq | Intrinsic::Sqrt | Intrinsic::Exp2 | Intrinsic::Log2)
            if rounded != 0.0 =>
        {
            // The last number below a power of two may err into the next binade, and in its units.
            let unit = ulp(format, rounded.abs() + ulp(format, rounded));
            near_result((if ty == Type::F64 { F64_INSTRUCTION_ULPS } else { 1.0 } + 0.5) * unit)
        }
        Op::Intrinsic(dot @ (Intrinsic::FDot2 | Intrinsic::FDot2Bf16)) => {
            let half = if dot == Intrinsic::FDot2 { Format::F16 } else { Format::BF16 };
            let factor = |index: usize, shift: u32| half.widen((args[index] >> shift) as u64 & 0xffff);
            let products = [0, 16].map(|shift| aligned_size(half, factor(0, shift), factor(1, shift)));
            match products[0] + products[1] + operand(2).abs() {
                terms if terms > f32::MAX.into() && terms.is_finite() => Bound::None,
                terms => near_result(terms * DOT_ERROR + min_normal(format)),
            }
        }
        _ => Bound::Exact,
    }
}

/// Division, roots and the elementary functions.
fn function_bound(operation: &Operation<'_>, op: FloatOp, [x, y]: [f64; 2]) -> Bound {
    use FloatOp::*;
    let Operation { ty, flags, mode, .. } = *operation;
    let (format, is_afn) = (Format::of(ty), flags.contains(Flags::AFN));
    let granted = [(Flags::ULP_2_5, 2.5), (Flags::ULP_2, 2.0), (Flags::ULP_1, 1.0)];
    let granted = granted.into_iter().find(|&(flag, _)| flags.contains(flag)).map(|(_, ulps)| ulps);
    let is_single = format.fraction_bits() >= Format::F32.fraction_bits();
    let (ulps, absolute) = match op {
        Div | Sqrt if is_afn => (AFN_ULPS, 0.0),
        Div | Sqrt => match granted {
            Some(ulps) => (ulps, 0.0),
            None => return Bound::Exact,
        },
        Exp | Exp2 | Exp10 | Log | Log2 | Log10 | Sin | Cos | Pow if mode.of(ty).rounding != Rounding::Nearest => {
            return Bound::None;
        }
        Exp | Exp10 if is_afn => (AFN_ULPS * (1.0 + 3.0 * x.abs()), 0.0),
        Log | Log10 if is_afn => (AFN_ULPS, 0.0),
        Sin | Cos if is_afn => (1.0, ABSOLUTE_ERROR * (1.0 + x.abs())),
        Exp | Exp10 if is_single => (2.0, 0.0),
        Log | Log10 if is_single => (3.0, 0.0),
        Exp | Exp2 | Exp10 | Log | Log2 | Log10 => (1.0, 0.0),
        Sin | Cos => (if is_single { 0.0 } else { 1.0 }, ABSOLUTE_ERROR),
        Pow => (2.0 + Some(3.0 * (y * x.abs().log2()).abs()).filter(|extra| extra.is_finite()).unwrap_or(0.0), 0.0),
        _ => return Bound::Exact,
    };
    // An `f64` is as good as the true value to a narrower format, and half an ulp from it otherwise.
    let operands = &[x, y][..operation.arg_types.len()];
    let wide = Operation { ty: Type::F64, arg_types: &[Type::F64], mode: Default::default(), ..*operation };
    let center = match (Operation { flags: Flags::empty(), ..wide }).evaluate(&[x, y].map(|it| it.to_bits().into())) {
        Some(crate::eval::Outcome::Exact(bits) | crate::eval::Outcome::Approximate(bits)) => {
            f64::from_bits(bits as u64)
        }
        _ => return Bound::None,
    };
    let is_special = |value: f64| value == 0.0 || !value.is_finite();
    let is_periodic = matches!(op, Sin | Cos);
    if is_afn
        && (!operands.iter().chain([&center]).all(|&it| is_moderate(format, it)) || is_periodic && x.abs() > 256.0)
    {
        return Bound::None;
    }
    if center.is_nan() || is_special(center) && operands.iter().any(|&operand| is_special(operand)) {
        return Bound::Exact;
    }
    let (center, slack) = (center.clamp(f64::MIN, f64::MAX), if ty == Type::F64 { 0.5 } else { 0.0 });
    Bound::Within { center, error: (ulps + slack) * ulp(format, center.abs().next_up()) + absolute }
}
