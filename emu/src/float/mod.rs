//! Floating point as the hardware does it, in every rounding and denormal mode.
//!
//! Every operation works on `f64`, which holds any narrower value exactly. An operation on a narrower format returns
//! its exact result *rounded to odd*: the last bit tells whether anything was lost, so that [`Env::write`] can round
//! once more, in any mode, and get what a single rounding would have given. An operation on `f64` itself rounds for
//! good, natively when the mode is nearest and through `rustc_apfloat` otherwise.

mod approximate;
mod divide;
pub mod dot;
mod format;

pub use approximate::Approximation;
pub use format::{Format, exponent_of, power_of_two};
use rustc_apfloat::ieee::Double;
use rustc_apfloat::{Float, Round};

/// In the order of MODE's encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rounding {
    Nearest,
    Up,
    Down,
    Zero,
}

impl Rounding {
    pub const ALL: [Rounding; 4] = [Rounding::Nearest, Rounding::Up, Rounding::Down, Rounding::Zero];

    /// Whether an inexact result of this sign always grows in magnitude.
    fn is_away(self, negative: bool) -> bool {
        self == if negative { Rounding::Down } else { Rounding::Up }
    }

    fn apfloat(self) -> Round {
        [Round::NearestTiesToEven, Round::TowardPositive, Round::TowardNegative, Round::TowardZero][self as usize]
    }
}

/// The MODE register.
#[derive(Clone, Copy, Debug)]
pub struct Mode(pub u32);

impl Mode {
    pub const DX10_CLAMP: u32 = 1 << 8;
    pub const IEEE: u32 = 1 << 9;
    pub const FP16_OVERFLOW: u32 = 1 << 23;

    /// The fields that govern `format`.
    pub fn env(self, format: Format, approximation: Approximation) -> Env {
        let fields = if format == Format::F32 { self.0 } else { self.0 >> 2 };
        Env {
            format,
            rounding: Rounding::ALL[fields as usize & 3],
            keeps_inputs: fields & 0x10 != 0,
            keeps_results: fields & 0x20 != 0,
            ieee: self.0 & Mode::IEEE != 0,
            saturates: format.bits() <= 16 && self.0 & Mode::FP16_OVERFLOW != 0,
            approximation,
        }
    }
}

/// How one instruction treats values of one format.
#[derive(Clone, Copy, Debug)]
pub struct Env {
    pub format: Format,
    pub rounding: Rounding,
    pub keeps_inputs: bool,
    pub keeps_results: bool,
    /// Minimum and maximum turn a signalling NaN into a quiet one instead of ignoring it.
    pub ieee: bool,
    /// Overflow gives the largest finite value.
    pub saturates: bool,
    pub approximation: Approximation,
}

impl Env {
    #[inline]
    pub fn read(&self, bits: u64) -> f64 {
        self.format.widen(if self.keeps_inputs { bits } else { self.format.flush(bits) })
    }

    #[inline]
    pub fn write(&self, value: f64) -> u64 {
        let mut bits = self.format.narrow(value, self.rounding);
        if self.saturates && value.is_finite() && !self.format.widen(bits).is_finite() {
            bits = self.format.narrow(value, Rounding::Zero);
        }
        if self.keeps_results { bits } else { self.format.flush(bits) }
    }

    /// `value` as a register would hold it.
    pub fn round(&self, value: f64) -> f64 {
        self.format.widen(self.write(value))
    }

    #[inline]
    fn is_double(&self) -> bool {
        self.format.bits() == 64
    }

    #[inline]
    pub fn add(&self, a: f64, b: f64) -> f64 {
        match (self.is_double(), self.rounding) {
            (false, _) => self.sum_to_odd(a, b),
            (true, Rounding::Nearest) => a + b,
            (true, rounding) => native(soft(a).add_r(soft(b), rounding.apfloat()).value),
        }
    }

    #[inline]
    pub fn mul(&self, a: f64, b: f64) -> f64 {
        if self.is_double() && self.rounding != Rounding::Nearest {
            return native(soft(a).mul_r(soft(b), self.rounding.apfloat()).value);
        }
        a * b
    }

    #[inline]
    pub fn fma(&self, a: f64, b: f64, c: f64) -> f64 {
        match (self.is_double(), self.rounding) {
            (false, _) => self.sum_to_odd(a * b, c),
            (true, Rounding::Nearest) => a.mul_add(b, c),
            // An exact zero product takes the addition's path, which knows the sign of a zero sum.
            (true, _) if a == 0.0 || b == 0.0 => self.add(a * b, c),
            (true, rounding) => native(soft(a).mul_add_r(soft(b), soft(c), rounding.apfloat()).value),
        }
    }

    #[inline]
    fn sum_to_odd(&self, a: f64, b: f64) -> f64 {
        let sum = a + b;
        if sum == 0.0 && self.rounding == Rounding::Down {
            return -(-a - b);
        }
        // Knuth's two-sum: what the addition lost, exactly.
        let b_kept = sum - a;
        let lost = (a - (sum - b_kept)) + (b - b_kept);
        if lost == 0.0 || !sum.is_finite() {
            return sum;
        }
        let overshot = (lost < 0.0) != (sum < 0.0);
        f64::from_bits((sum.to_bits() - u64::from(overshot)) | 1)
    }

    pub fn ldexp(&self, value: f64, exponent: i32) -> f64 {
        if self.is_double() {
            return self.round_wide(divide::widen(value).scalbn(exponent.clamp(-4000, 4000)));
        }
        value * power_of_two(exponent.clamp(-400, 400))
    }

    /// `minNum`, with -0 below +0.
    pub fn min(&self, a: f64, b: f64) -> f64 {
        self.pick(a, b, a.total_cmp(&b).is_le())
    }

    pub fn max(&self, a: f64, b: f64) -> f64 {
        self.pick(a, b, a.total_cmp(&b).is_ge())
    }

    fn pick(&self, a: f64, b: f64, prefers_a: bool) -> f64 {
        match (a.is_nan(), b.is_nan()) {
            (false, false) if prefers_a => a,
            _ if self.ieee && is_signalling(a) => a,
            _ if self.ieee && is_signalling(b) => b,
            (_, true) => a,
            _ => b,
        }
    }

    pub fn median(&self, a: f64, b: f64, c: f64) -> f64 {
        if a.is_nan() || b.is_nan() || c.is_nan() {
            return self.min(quiet(self.min(a, b)), c);
        }
        self.max(self.min(a, b), self.min(self.max(a, b), c))
    }

    /// The bit that `v_cmp_class` tests for `value`.
    pub fn class(&self, value: f64) -> u32 {
        let from_zero = match value.abs() {
            _ if value.is_nan() => return u32::from(!is_signalling(value)),
            0.0 => 0,
            f64::INFINITY => 3,
            magnitude => 1 + u32::from(magnitude >= self.format.min_normal()),
        };
        if value.is_sign_negative() { 5 - from_zero } else { 6 + from_zero }
    }
}

/// A significand in [0.5, 1) and its exponent; zeros, infinities and NaNs stay, with exponent 0.
pub fn frexp(value: f64) -> (f64, i32) {
    if value == 0.0 || !value.is_finite() {
        return (value, 0);
    }
    let boost = if value.is_normal() { 0 } else { 64 };
    let normal = value * power_of_two(boost);
    (f64::from_bits(normal.to_bits() & !(0x7ff << 52) | 1022 << 52), exponent_of(normal) + 1 - boost)
}

/// The `clamp` modifier.
pub fn clamp_to_unit(value: f64, nan_is_zero: bool) -> f64 {
    if value <= 0.0 || value.is_nan() && nan_is_zero { 0.0 } else { value.clamp(0.0, 1.0) }
}

pub fn quiet(value: f64) -> f64 {
    f64::from_bits(Format::F64.narrow(value, Rounding::Nearest))
}

fn is_signalling(value: f64) -> bool {
    value.is_nan() && value.to_bits() & 1 << 51 == 0
}

fn soft(value: f64) -> Double {
    Double::from_bits(value.to_bits().into())
}

fn native(value: Double) -> f64 {
    f64::from_bits(value.to_bits() as u64)
}

#[cfg(test)]
mod tests;
