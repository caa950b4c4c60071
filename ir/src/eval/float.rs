//! Correctly rounded arithmetic in any mode.
//!
//! Every value of every format is exact as an `f64`. When rounding to nearest, the host computes; a sum, product or
//! quotient that is rounded to `f64` and then to a format of at most 25 bits is still correctly rounded. The other
//! roundings go through `rustc_apfloat`.

use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single};
use rustc_apfloat::{Float, FloatConvert, Round, Status};

use crate::{Denormal, FpMode, Rounding, Scalar, Type, TypeMode};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    F16,
    BF16,
    F32,
    F64,
}

/// Evaluates `$body` with `$soft` as the software float of `$format`.
macro_rules! with_soft_float {
    ($format:expr, $soft:ident => $body:expr) => {
        with_soft_float!($format, $soft, $body, F16 Half, BF16 BFloat, F32 Single, F64 Double)
    };
    ($format:expr, $soft:ident, $body:expr, $($variant:ident $ty:ty),*) => {
        match $format {
            $(Format::$variant => {
                type $soft = $ty;
                $body.to_bits() as u64
            })*
        }
    };
}

/// For an exponent of a normal `f64`.
pub(super) fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

impl Format {
    /// For a float type, or a vector of one.
    pub fn of(ty: Type) -> Format {
        match ty.scalar {
            Scalar::F16 => Format::F16,
            Scalar::BF16 => Format::BF16,
            Scalar::F32 => Format::F32,
            _ => Format::F64,
        }
    }

    pub const fn fraction_bits(self) -> u32 {
        [Type::F16, Type::BF16, Type::F32, Type::F64][self as usize].fraction_bits()
    }

    pub const fn sign_bit(self) -> u64 {
        1 << [15, 15, 31, 63][self as usize]
    }

    pub const fn infinity(self) -> u64 {
        self.sign_bit() - (1 << self.fraction_bits())
    }

    pub const fn nan(self) -> u64 {
        self.infinity() | 1 << (self.fraction_bits() - 1)
    }

    pub const fn bias(self) -> i32 {
        self.exponent_field(self.infinity()) / 2
    }

    pub const fn exponent_field(self, bits: u64) -> i32 {
        ((bits & self.infinity()) >> self.fraction_bits()) as i32
    }

    pub fn is_signalling(self, bits: u64) -> bool {
        (self.infinity() + 1..self.nan()).contains(&(bits & !self.sign_bit()))
    }

    /// The bit of LLVM's `is.fpclass` mask that stands for this value.
    pub fn class(self, bits: u64) -> u16 {
        let magnitude = bits & !self.sign_bit();
        let size = match magnitude {
            _ if magnitude > self.infinity() => return if magnitude < self.nan() { 1 } else { 2 },
            _ if magnitude == self.infinity() => 3,
            0 => 0,
            _ if self.exponent_field(bits) == 0 => 1,
            _ => 2,
        };
        1 << if bits == magnitude { 6 + size } else { 5 - size }
    }

    #[inline]
    pub fn widen(self, bits: u64) -> f64 {
        match self {
            Format::F64 => f64::from_bits(bits),
            Format::F32 => f32::from_bits(bits as u32).into(),
            Format::BF16 => f32::from_bits((bits as u32) << 16).into(),
            Format::F16 => {
                let fraction = (bits & 0x3ff) as f64;
                let magnitude = match self.exponent_field(bits) {
                    0 => fraction * power_of_two(-24),
                    31 if fraction == 0.0 => f64::INFINITY,
                    31 => f64::NAN,
                    exponent => (1024.0 + fraction) * power_of_two(exponent - 25),
                };
                if bits & self.sign_bit() == 0 { magnitude } else { -magnitude }
            }
        }
    }

    #[inline]
    pub fn flush(self, bits: u64, denormal: Denormal) -> u64 {
        match denormal {
            Denormal::PreserveSign if self.exponent_field(bits) == 0 => bits & self.sign_bit(),
            Denormal::PositiveZero if self.exponent_field(bits) == 0 && bits != self.sign_bit() => 0,
            _ => bits,
        }
    }
}

/// A format in a mode. Its operations flush their inputs and results as the mode says.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Arithmetic {
    pub format: Format,
    pub mode: TypeMode,
}

fn quad(value: f64) -> Quad {
    Double::from_bits(value.to_bits().into()).convert(&mut false).value
}

impl Arithmetic {
    #[inline]
    pub fn new(ty: Type, mode: FpMode) -> Arithmetic {
        Arithmetic { format: Format::of(ty), mode: mode.of(ty) }
    }

    pub fn rounding(self, rounding: Rounding) -> Arithmetic {
        Arithmetic { mode: TypeMode { rounding, ..self.mode }, ..self }
    }

    pub fn denormals(self, input: Denormal, output: Denormal) -> Arithmetic {
        Arithmetic { mode: TypeMode { input, output, ..self.mode }, ..self }
    }

    fn round(self) -> Round {
        match self.mode.rounding {
            Rounding::Nearest | Rounding::Dynamic => Round::NearestTiesToEven,
            Rounding::Up => Round::TowardPositive,
            Rounding::Down => Round::TowardNegative,
            Rounding::Zero => Round::TowardZero,
        }
    }

    fn is_nearest(self) -> bool {
        self.round() == Round::NearestTiesToEven
    }

    #[inline]
    pub fn read(self, bits: u64) -> f64 {
        self.format.widen(self.format.flush(bits, self.mode.input))
    }

    fn read_soft<F: Float>(self, bits: u64) -> F {
        F::from_bits(self.format.flush(bits, self.mode.input).into())
    }

    #[inline]
    fn finish(self, bits: u64) -> u64 {
        let is_nan = bits & !self.format.sign_bit() > self.format.infinity();
        if is_nan { self.format.nan() } else { self.format.flush(bits, self.mode.output) }
    }

    /// Rounds `value` to the format.
    #[inline]
    pub fn write(self, value: f64) -> u64 {
        match self.format {
            Format::F64 => self.finish(value.to_bits()),
            Format::F32 if self.is_nearest() => self.finish((value as f32).to_bits().into()),
            _ => self.write_quad(quad(value)),
        }
    }

    fn write_quad(self, value: Quad) -> u64 {
        let round = self.round();
        self.finish(with_soft_float!(self.format, F => FloatConvert::<F>::convert_r(value, round, &mut false).value))
    }

    /// Rounds `value` times 2 to the `exponent`.
    pub fn write_scaled(self, value: f64, exponent: i32) -> u64 {
        self.write_quad(quad(value).scalbn(exponent.clamp(-4096, 4096)))
    }

    pub fn write_integer(self, negative: bool, magnitude: u128) -> u64 {
        if magnitude >> f64::MANTISSA_DIGITS == 0 {
            return self.write(if negative { -(magnitude as u64 as f64) } else { magnitude as u64 as f64 });
        }
        let round = if negative { -self.round() } else { self.round() };
        let sign = if negative { self.format.sign_bit() } else { 0 };
        sign | with_soft_float!(self.format, F => F::from_u128_r(magnitude, round).value)
    }

    #[inline]
    pub fn add(self, a: u64, b: u64) -> u64 {
        if self.is_nearest() {
            return self.write(self.read(a) + self.read(b));
        }
        self.finish(
            with_soft_float!(self.format, F => self.read_soft::<F>(a).add_r(self.read_soft(b), self.round()).value),
        )
    }

    #[inline]
    pub fn sub(self, a: u64, b: u64) -> u64 {
        // Flushing to +0 does not commute with negation.
        self.add(a, self.format.flush(b, self.mode.input) ^ self.format.sign_bit())
    }

    #[inline]
    pub fn mul(self, a: u64, b: u64) -> u64 {
        if self.is_nearest() {
            return self.write(self.read(a) * self.read(b));
        }
        self.finish(
            with_soft_float!(self.format, F => self.read_soft::<F>(a).mul_r(self.read_soft(b), self.round()).value),
        )
    }

    pub fn div(self, a: u64, b: u64) -> u64 {
        if self.is_nearest() {
            return self.write(self.read(a) / self.read(b));
        }
        self.finish(
            with_soft_float!(self.format, F => self.read_soft::<F>(a).div_r(self.read_soft(b), self.round()).value),
        )
    }

    #[inline]
    pub fn fma(self, a: u64, b: u64, c: u64) -> u64 {
        let (a, b, c) = (self.read(a), self.read(b), self.read(c));
        match self.format {
            Format::F32 if self.is_nearest() => self.write((a as f32).mul_add(b as f32, c as f32).into()),
            Format::F64 if self.is_nearest() => self.write(a.mul_add(b, c)),
            _ => self.fma_scaled(a, b, c, 0),
        }
    }

    /// `a * b + c`, times 2 to the `exponent`, rounded once.
    pub fn fma_scaled(self, a: f64, b: f64, c: f64, exponent: i32) -> u64 {
        let (product, addend) = ((quad(a) * quad(b)).value, quad(c));
        // The product is exact. The sum is rounded to odd, which rounding again to fewer bits cannot tell from exact.
        let sum = product.add_r(addend, Round::TowardZero);
        let sum = match sum.status.contains(Status::INEXACT) {
            true => Quad::from_bits(sum.value.to_bits() | 1),
            false => product.add_r(addend, self.round()).value,
        };
        self.write_quad(sum.scalbn(exponent))
    }

    pub fn sqrt(self, a: u64) -> u64 {
        let value = self.read(a);
        if self.is_nearest() || value <= 0.0 || !value.is_finite() {
            return self.write(value.sqrt());
        }
        let (mantissa, exponent) = frexp(value);
        let odd = exponent & 1;
        let square = u128::from((mantissa * power_of_two(53)) as u64) << (67 + odd);
        let root = square.isqrt();
        let rounded_to_odd = root | u128::from(root * root != square);
        self.write_quad(Quad::from_u128(rounded_to_odd).value.scalbn((exponent - odd - 120) / 2))
    }

    /// The greater or the lesser, with -0 below +0.
    pub fn extremum(self, greater: bool, nan_wins: bool, a: u64, b: u64) -> u64 {
        let (a, b) = (self.read(a), self.read(b));
        self.write(match (a.is_nan(), b.is_nan()) {
            (true, _) | (_, true) if nan_wins => f64::NAN,
            (true, _) => b,
            (_, true) => a,
            _ if a.total_cmp(&b).is_gt() == greater => a,
            _ => b,
        })
    }

    pub fn frexp(self, a: u64) -> (u64, i32) {
        let (mantissa, exponent) = frexp(self.read(a));
        (self.write(mantissa), exponent)
    }
}

fn frexp(value: f64) -> (f64, i32) {
    if value == 0.0 || !value.is_finite() {
        return (value, 0);
    }
    let boost = if value.is_normal() { 0 } else { 64 };
    let bits = (value * power_of_two(boost)).to_bits();
    let mantissa = f64::from_bits(bits & !Format::F64.infinity() | 0.5f64.to_bits());
    (mantissa, Format::F64.exponent_field(bits) - 1022 - boost)
}
