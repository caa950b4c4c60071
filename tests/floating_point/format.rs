//! The four float formats, and the right answers in them.

use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single};
use rustc_apfloat::{Float, FloatConvert, Round};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    F16,
    BF16,
    F32,
    F64,
}

/// Evaluates `$body` with `$F` as rustc_apfloat's type for a format.
macro_rules! with_type {
    ($format:expr, $F:ident => $body:expr) => {
        with_type!($format, $F => $body; F16 Half, BF16 BFloat, F32 Single, F64 Double)
    };
    ($format:expr, $F:ident => $body:expr; $($variant:ident $type:ty),*) => {
        match $format {
            $(Format::$variant => {
                type $F = $type;
                $body
            })*
        }
    };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Sub,
    Mul,
    Fma,
    Div,
    Rem,
    Sqrt,
    Rint,
    Round,
    Ldexp,
    Min,
    Maximum,
}

impl Format {
    pub const ALL: [Format; 4] = [Format::F16, Format::BF16, Format::F32, Format::F64];

    pub fn name(self) -> &'static str {
        ["half", "bfloat", "float", "double"][self as usize]
    }

    pub fn suffix(self) -> &'static str {
        ["f16", "bf16", "f32", "f64"][self as usize]
    }

    pub fn fraction_bits(self) -> u32 {
        [10, 7, 23, 52][self as usize]
    }

    pub fn bias(self) -> i32 {
        [15, 127, 127, 1023][self as usize]
    }

    pub fn sign(self) -> u64 {
        1 << [15, 15, 31, 63][self as usize]
    }

    pub fn infinity(self) -> u64 {
        self.sign() - (1 << self.fraction_bits())
    }

    /// The exponent field of `bits`, without its bias.
    pub fn exponent(self, bits: u64) -> i32 {
        ((bits & self.infinity()) >> self.fraction_bits()) as i32 - self.bias()
    }

    pub fn is_nan(self, bits: u64) -> bool {
        bits & !self.sign() > self.infinity()
    }

    pub fn is_denormal(self, bits: u64) -> bool {
        bits & self.infinity() == 0 && bits & !self.sign() != 0
    }

    pub fn convert(self, to: Format, bits: u64, round: Round) -> u64 {
        with_type!(self, F => with_type!(to, G => {
            let converted: G = F::from_bits(bits.into()).convert_r(round, &mut false).value;
            converted.to_bits() as u64
        }))
    }

    pub fn value(self, bits: u64) -> f64 {
        f64::from_bits(self.convert(Format::F64, bits, Round::NearestTiesToEven))
    }

    pub fn nearest(self, value: f64) -> u64 {
        Format::F64.convert(self, value.to_bits(), Round::NearestTiesToEven)
    }

    pub fn of_integer(self, value: i128, round: Round) -> u64 {
        with_type!(self, F => F::from_i128_r(value, round).value.to_bits() as u64)
    }

    pub fn compute(self, op: Arithmetic, args: [u64; 3], round: Round) -> u64 {
        with_type!(self, F => {
            let [a, b, c] = args.map(|bits| F::from_bits(bits.into()));
            let result = match op {
                Arithmetic::Add => a.add_r(b, round).value,
                Arithmetic::Sub => a.sub_r(b, round).value,
                Arithmetic::Mul => a.mul_r(b, round).value,
                Arithmetic::Fma => a.mul_add_r(b, c, round).value,
                Arithmetic::Div => a.div_r(b, round).value,
                Arithmetic::Rem => F::from_bits(self.nearest(self.value(args[0]) % self.value(args[1])).into()),
                Arithmetic::Sqrt if a.is_zero() || a.is_pos_infinity() => a,
                Arithmetic::Sqrt if a.is_negative() || a.is_nan() => F::NAN,
                Arithmetic::Sqrt => self.odd_root(args[0]).convert_r(round, &mut false).value,
                Arithmetic::Rint => a.round_to_integral(round).value,
                Arithmetic::Round => a.round_to_integral(Round::NearestTiesToAway).value,
                Arithmetic::Ldexp => a.scalbn_r(args[1] as i32, round),
                Arithmetic::Min if a.is_nan() || b < a || b == a && b.is_negative() => b,
                Arithmetic::Maximum if b.is_nan() || b > a || b == a && a.is_negative() => b,
                Arithmetic::Min | Arithmetic::Maximum => a,
            };
            result.to_bits() as u64
        })
    }

    /// A root of more than 60 bits by integer arithmetic, the last bit set if it is inexact.
    fn odd_root(self, bits: u64) -> Quad {
        let fraction = bits & ((1 << self.fraction_bits()) - 1);
        let mantissa = u128::from(fraction | u64::from(!self.is_denormal(bits)) << self.fraction_bits());
        let exponent = self.exponent(bits).max(1 - self.bias()) - self.fraction_bits() as i32;
        let room = mantissa.leading_zeros() as i32 - 1;
        let shift = room - ((exponent - room) & 1);
        let root = (mantissa << shift).isqrt();
        Quad::from_u128(root | u128::from(root * root != mantissa << shift)).value.scalbn((exponent - shift) / 2)
    }
}
