//! Integer and floating-point literals.

use rustc_apfloat::ieee::{BFloat, Double, Half, Single};
use rustc_apfloat::{Float, FloatConvert};
use wavelift_ir::{ErrorKind, Scalar, Type};

use super::cursor::shorten;
use super::{Reader, Result, limits};

impl Reader<'_> {
    /// Whether a literal number comes next.
    #[inline]
    pub(super) fn at_literal(&self) -> bool {
        match self.cursor.peek() {
            b'0'..=b'9' | b'-' | b'+' => true,
            b'f' | b'u' | b's' if self.cursor.peek_at(1) == b'0' => true,
            b't' => self.cursor.is_word("true"),
            b'f' => self.cursor.is_word("false"),
            _ => false,
        }
    }

    /// The bits of a literal of the type `ty`.
    pub(super) fn literal(&mut self, ty: Type) -> Result<u128> {
        let start = self.cursor.at();
        let text = self.cursor.literal();
        let bits = match ty.scalar {
            _ if ty.is_vector() || text.len() > limits::LITERAL_CHARS => None,
            Scalar::Int(_) => integer(text, ty),
            Scalar::Void | Scalar::Ptr(_) => None,
            _ if text.ends_with("nan") && self.cursor.eat(b'(') => {
                let payload = self.cursor.word().strip_prefix("0x").and_then(hex);
                self.cursor.expect(b')')?;
                payload.and_then(|payload| special(text, payload, ty))
            }
            _ => float(text, ty),
        };
        let message = || format!("`{}` is not a constant of type {ty}", shorten(text));
        bits.ok_or_else(|| self.cursor.error_at(start, ErrorKind::Syntax, message()))
    }
}

fn hex(digits: &str) -> Option<u128> {
    u128::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))
}

/// Like LLVM, keeps the low bits of a number that is too large.
#[inline]
fn integer(text: &str, ty: Type) -> Option<u128> {
    let decimal = |digits: &[u8]| {
        let step = |sum: u128, &digit: &u8| {
            digit.is_ascii_digit().then(|| sum.wrapping_mul(10).wrapping_add(u128::from(digit - b'0')))
        };
        digits.iter().try_fold(0, step).filter(|_| !digits.is_empty())
    };
    let bits = match text.as_bytes() {
        b"true" if ty == Type::I1 => 1,
        b"false" if ty == Type::I1 => 0,
        [b'-', digits @ ..] => decimal(digits)?.wrapping_neg(),
        [b'u', b'0', b'x', ..] => hex(&text[3..])?,
        [b's', b'0', b'x', ..] => {
            // The highest bit that is set counts as the sign.
            let bits = hex(&text[3..])?;
            Type::int(128 - bits.leading_zeros()).sign_extend(bits) as u128
        }
        digits => decimal(digits)?,
    };
    Some(bits & ty.element_mask())
}

fn not_finite(negative: bool, fraction: u128, ty: Type) -> u128 {
    u128::from(negative) << (ty.bits() - 1) | ty.infinity() | fraction
}

/// `+inf`, `-qnan`, `+nan(payload)` and `+snan(payload)`.
fn special(text: &str, payload: u128, ty: Type) -> Option<u128> {
    let quiet = 1 << (ty.fraction_bits() - 1);
    let fraction = match text.strip_prefix(['+', '-'])? {
        "inf" => 0,
        "qnan" | "nan" if payload < 2 * quiet => quiet | payload,
        "snan" if (1..quiet).contains(&payload) => payload,
        _ => return None,
    };
    Some(not_finite(text.starts_with('-'), fraction, ty))
}

/// The same number in `ty`, if it has it. A NaN keeps its payload.
fn narrow(double: u64, ty: Type) -> Option<u128> {
    fn exact<F: Float>(double: u64) -> Option<u128>
    where
        Double: FloatConvert<F>,
    {
        let mut inexact = false;
        let result: F = Double::from_bits(double.into()).convert(&mut inexact).value;
        (!inexact).then(|| result.to_bits())
    }
    if f64::from_bits(double).is_nan() {
        let dropped = 52 - ty.fraction_bits();
        let fraction = u128::from(double & ((1 << 52) - 1)) >> dropped;
        return (double.trailing_zeros() >= dropped).then(|| not_finite(double >> 63 == 1, fraction, ty));
    }
    match ty.scalar {
        Scalar::F16 => exact::<Half>(double),
        Scalar::BF16 => exact::<BFloat>(double),
        Scalar::F32 => exact::<Single>(double),
        _ => Some(double.into()),
    }
}

fn float(text: &str, ty: Type) -> Option<u128> {
    let own_bits = |digits| hex(digits).filter(|&bits| bits <= ty.element_mask());
    match text.as_bytes() {
        [b'f', b'0', b'x', digits @ ..] if digits.len() as u32 * 4 == ty.bits() => own_bits(&text[3..]),
        [b'0', b'x', b'H', ..] if ty == Type::F16 => own_bits(&text[3..]),
        [b'0', b'x', b'R', ..] if ty == Type::BF16 => own_bits(&text[3..]),
        [b'0', b'x', ..] if !text.contains('.') => narrow(hex(&text[2..])?.try_into().ok()?, ty),
        [b'+' | b'-', b'a'..=b'z', ..] => special(text, 0, ty),
        _ if !text.contains('.') => None,
        _ => rounded(text, ty),
    }
}

/// A number in decimal, or in C's hexadecimal form, rounded once to `ty`.
fn rounded(text: &str, ty: Type) -> Option<u128> {
    fn parse<F: Float>(text: &str) -> Option<u128> {
        text.parse::<F>().ok().map(F::to_bits)
    }
    let decimal = !text.contains('x');
    match ty.scalar {
        Scalar::F32 if decimal => text.parse::<f32>().ok().map(|value| value.to_bits().into()),
        Scalar::F64 if decimal => text.parse::<f64>().ok().map(|value| value.to_bits().into()),
        Scalar::F16 => parse::<Half>(text),
        Scalar::BF16 => parse::<BFloat>(text),
        Scalar::F32 => parse::<Single>(text),
        _ => parse::<Double>(text),
    }
}
