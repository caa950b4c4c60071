//! Operands that aim at exact results, ties, zeros, overflow and the edge of the denormals.

use fastrand::Rng;
use rustc_apfloat::Round;

use crate::format::{Arithmetic, Format};

/// `count` bits, in long runs as often as not.
pub fn pattern(rng: &mut Rng, count: u32) -> u64 {
    let all = u64::MAX >> (64 - count);
    let (a, b) = (all >> rng.u32(0..count), all >> rng.u32(0..count));
    all & match rng.u8(0..8) {
        0 => a,
        1 => !a,
        2 => a ^ b,
        3 => rng.u64(..) & !a,
        4 => (rng.u64(..) & !a).wrapping_add(rng.u64(0..3)).wrapping_sub(1),
        5 => rng.u64(..) & a,
        _ => rng.u64(..),
    }
}

impl Format {
    fn with_exponent(self, rng: &mut Rng, exponent: i32) -> u64 {
        let field = (exponent + self.bias()).clamp(0, 2 * self.bias()) as u64;
        (u64::from(rng.bool()) * self.sign()) | field << self.fraction_bits() | pattern(rng, self.fraction_bits())
    }

    /// The exponent of a number that is hard to handle in this format.
    fn edge(self, rng: &mut Rng) -> i32 {
        let (bias, precision) = (self.bias(), self.fraction_bits() as i32 + 1);
        match rng.u8(0..8) {
            0 => rng.i32(-precision - 2..=2) - bias,
            1 => rng.i32(-1..=2) - bias,
            2 => bias + rng.i32(-2..=1),
            // Numerators that only just escape `v_div_scale`, whose remainders are denormal.
            3 => precision - bias + rng.i32(0..=2),
            4 => rng.i32(-2..=precision + 1),
            5 => [31, 32, 63, 64][rng.usize(..4)] - rng.i32(0..2),
            _ => rng.i32(-bias..=bias),
        }
    }

    /// Any value, often at an edge of the format `aim`.
    pub fn operand(self, rng: &mut Rng, aim: Format) -> u64 {
        let exponent = aim.edge(rng);
        match rng.u8(0..24) {
            0 => u64::from(rng.bool()) * self.sign(),
            1 => (u64::from(rng.bool()) * self.sign()) | self.infinity(),
            2 => self.with_exponent(rng, 0) | self.infinity(),
            _ => self.with_exponent(rng, exponent),
        }
    }

    fn jiggle(self, rng: &mut Rng, bits: u64) -> u64 {
        bits.wrapping_add_signed([0, 0, 1, -1][rng.usize(..4)]) & (self.sign() | (self.sign() - 1))
    }

    /// A number with half the bits, so that products of two are exact or ties.
    fn short(self, rng: &mut Rng, exponent: i32) -> u64 {
        self.with_exponent(rng, exponent) & u64::MAX << (self.fraction_bits() / 2 + rng.u32(0..2))
    }

    pub fn operands(self, rng: &mut Rng, op: Arithmetic) -> [u64; 3] {
        let [a, b, c] = [(); 3].map(|()| self.operand(rng, self));
        let product = |a, b| self.compute(Arithmetic::Mul, [a, b, 0], Round::NearestTiesToEven);
        let (exponent, wanted) = (self.exponent(a), self.edge(rng));
        let precision = self.fraction_bits() as i32 + 3;
        let nearby = rng.i32(-precision..=precision);
        match (op, rng.u8(0..4)) {
            (Arithmetic::Ldexp, 0) => [a, u64::from(pattern(rng, 32) as u32), c],
            (Arithmetic::Ldexp, _) => [a, u64::from((wanted - exponent) as u32), c],
            (_, 0) => [a, b, c],
            (Arithmetic::Mul, 1) => [self.short(rng, exponent), self.short(rng, wanted - exponent), c],
            (Arithmetic::Mul, _) => [a, self.with_exponent(rng, wanted - exponent), c],
            (Arithmetic::Fma, choice) => {
                let b = self.with_exponent(rng, wanted - exponent);
                let cancelling = self.jiggle(rng, product(a, b) ^ self.sign());
                [a, b, if choice == 1 { cancelling } else { self.with_exponent(rng, wanted + 2 * nearby) }]
            }
            (Arithmetic::Div, 1) => {
                let (quotient, b) = (self.short(rng, wanted), self.short(rng, exponent - wanted));
                [self.jiggle(rng, product(quotient, b)), b, c]
            }
            (Arithmetic::Div, _) => [a, self.with_exponent(rng, exponent - wanted), c],
            (Arithmetic::Sqrt, 1) => {
                let root = self.short(rng, wanted / 2);
                [self.jiggle(rng, product(root, root)), b, c]
            }
            (Arithmetic::Sqrt, _) => [a & !self.sign(), b, c],
            (_, 1) => {
                let sign = u64::from(rng.bool()) * self.sign();
                [a, self.jiggle(rng, a ^ sign), c]
            }
            _ => [a, self.with_exponent(rng, exponent + nearby), c],
        }
    }
}
