//! Instructions that promise only an error bound, and the choice of a result within it.

use std::f64::consts::TAU;

use super::{Env, Format, Rounding, exponent_of, power_of_two};

/// What `v_rcp`, `v_rsq`, `v_sqrt`, `v_exp`, `v_log`, `v_sin` and `v_cos` return.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Approximation {
    /// The true result, rounded to nearest.
    #[default]
    Nearest,
    /// The highest value within the instruction's error bound.
    Highest,
    /// The lowest value within the bound.
    Lowest,
    /// One of the other three, chosen by the seed and the true result, so that equal inputs give equal results.
    Seeded(u64),
}

/// The first 1201 bits of the fraction of 2/π.
#[rustfmt::skip]
const TWO_OVER_PI: [u64; 19] = [
    0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561, 0xb7246e3a424dd2e0,
    0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4,
    0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
    0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b0000,
];

impl Env {
    /// `v_trig_preop_f64`: the 53 bits of 2/π that segment number `segment` of `value`'s range reduction needs.
    pub fn trig_preop(&self, value: f64, segment: u32) -> f64 {
        let field = self.format.exponent_field(value);
        let skipped = (segment & 31) as i32 * 53 + (field - 1077).max(0);
        let word = |index: i32| u128::from(TWO_OVER_PI.get(index as usize).copied().unwrap_or(0));
        let bits = (word(skipped / 64) << 64 | word(skipped / 64 + 1)) << (skipped % 64) >> 75;
        let scale = if field >= 1968 { 128 } else { 0 };
        Env { rounding: Rounding::Zero, ..*self }.ldexp(bits as f64, scale - 53 - skipped)
    }

    pub fn rcp(&self, value: f64) -> f64 {
        let fraction = (1 << self.format.fraction_bits()) - 1;
        let all_ones = self.format.narrow(value, Rounding::Nearest) & fraction == fraction;
        // The division sequence needs the first; the second is how the hardware measures.
        if all_ones || self.format == Format::F16 {
            return 1.0 / value;
        }
        self.approximate(1.0 / value)
    }

    /// Takes its argument in revolutions.
    pub fn sin(&self, value: f64) -> f64 {
        let turn = value - value.round();
        let folded = if turn.abs() > 0.25 { 0.5f64.copysign(turn) - turn } else { turn };
        if value == 0.0 { value } else { self.approximate((folded * TAU).sin()) }
    }

    pub fn cos(&self, value: f64) -> f64 {
        let turn = (value - value.round()).abs();
        self.approximate(((0.25 - turn) * TAU).sin())
    }

    /// A value of this format within the error bound of `exact`.
    pub fn approximate(&self, exact: f64) -> f64 {
        let nearest = Env { keeps_results: true, ..*self }.round(exact);
        let direction = match self.approximation {
            Approximation::Nearest => return nearest,
            Approximation::Highest => 1.0,
            Approximation::Lowest => -1.0,
            Approximation::Seeded(seed) => (crate::garbage::mix(seed ^ exact.to_bits()) % 3) as f64 - 1.0,
        };
        // Zeros, infinities and NaNs are special cases with stated results.
        if direction == 0.0 || !nearest.is_normal() || !exact.is_normal() {
            return nearest;
        }
        let ulps = match self.format {
            Format::F16 => 0.51,
            Format::F64 => power_of_two(29),
            _ => 1.0,
        };
        // Just below a power of two, units are half as large.
        let exponent = exponent_of(if direction > 0.0 { exact.next_up() } else { exact.next_down() });
        let ulp = power_of_two(exponent.max(1 - self.format.bias())) / power_of_two(self.format.fraction_bits());
        let inward = if direction > 0.0 { Rounding::Down } else { Rounding::Up };
        self.format.widen(self.format.narrow(exact + direction * ulps * ulp, inward))
    }
}
