//! The three helpers of the division sequence, as measured on gfx1100 and gfx1201. The manuals' pseudocode differs.

use rustc_apfloat::ieee::{Double, Quad};
use rustc_apfloat::{Float, FloatConvert, Round, Status};

use super::{Env, Format, native, power_of_two, soft};

pub(super) fn widen(value: f64) -> Quad {
    soft(value).convert(&mut false).value
}

impl Env {
    pub(super) fn round_wide(&self, value: Quad) -> f64 {
        let narrow: Double = value.convert_r(self.rounding.apfloat(), &mut false).value;
        native(narrow)
    }

    fn division_scale(&self) -> i32 {
        if self.is_double() { 128 } else { 64 }
    }

    /// `v_div_scale`: `value`, which is one of the other two, moved away from the ends of the range; and whether the
    /// quotient must be scaled back.
    pub fn div_scale(&self, value: f64, denominator: f64, numerator: f64) -> (f64, bool) {
        let (far, tiny) = if self.is_double() { (768, 53) } else { (96, 24) };
        let (below, above) = (self.format.exponent_field(denominator), self.format.exponent_field(numerator));
        let huge = below >= 2 * self.format.bias() - 1;
        // How many times each operand is scaled up.
        let (denominator_steps, numerator_steps) = match above - below {
            gap if gap >= far => (1, 0),
            _ if below == 0 => (1, 1),
            gap if gap <= -far && huge => (-1, 0),
            gap if gap <= -far => (0, 1),
            _ if huge => (-1, -1),
            _ if above <= tiny => (1, 1),
            _ => (0, 0),
        };
        let steps = if value.to_bits() == denominator.to_bits() { denominator_steps } else { numerator_steps };
        let scaled = match steps {
            _ if denominator == 0.0 || numerator == 0.0 => -f64::NAN,
            0 => value,
            _ => self.ldexp(value, steps * self.division_scale()),
        };
        (scaled, denominator_steps != numerator_steps)
    }

    /// `v_div_fmas`: an FMA that, if `scales`, also undoes the scaling before its only rounding.
    pub fn div_fmas(&self, a: f64, b: f64, c: f64, scales: bool) -> f64 {
        if !(scales && a.is_finite() && b.is_finite() && c.is_finite()) {
            return self.fma(a, b, c);
        }
        let exponent = if c.abs() >= 2.0 { self.division_scale() } else { -self.division_scale() };
        if !self.is_double() {
            return self.fma(a, b, c) * power_of_two(exponent);
        }
        let product = (widen(a) * widen(b)).value;
        let sum = product.add_r(widen(c), Round::TowardZero);
        if sum.value.is_zero() {
            return self.fma(a, b, c);
        }
        let to_odd = Quad::from_bits(sum.value.to_bits() | u128::from(sum.status.contains(Status::INEXACT)));
        self.round_wide(to_odd.scalbn(exponent))
    }

    /// `v_div_fixup`: gives the quotient its sign, and answers the special cases.
    pub fn div_fixup(&self, quotient: f64, denominator: f64, numerator: f64) -> f64 {
        let is_ordinary = |value: f64| value.is_finite() && value != 0.0;
        if !is_ordinary(denominator) || !is_ordinary(numerator) {
            return numerator / denominator;
        }
        let sign = numerator.signum() * denominator.signum();
        let gap = self.format.exponent_field(numerator) - self.format.exponent_field(denominator);
        if self.format != Format::F16 && gap < -(self.format.bias() + self.format.fraction_bits()) {
            self.round(self.ldexp(sign, i32::MIN))
        } else if quotient.is_finite() {
            quotient.copysign(sign)
        } else {
            self.ldexp(sign, i32::MAX)
        }
    }
}
