//! The 8-bit float formats. CDNA 3 has its own pair, with a bias greater by one, no infinity, and a NaN in place of -0.

use super::Architecture;

#[derive(Clone, Copy)]
pub(super) struct Fp8 {
    is_bf8: bool,
    unsigned_zero: bool,
}

impl Fp8 {
    pub fn new(is_bf8: bool, architecture: Architecture) -> Fp8 {
        Fp8 { is_bf8, unsigned_zero: architecture == Architecture::Cdna3 }
    }

    /// The code after that of the largest number.
    fn overflow(self) -> u8 {
        match (self.unsigned_zero, self.is_bf8) {
            (true, _) => 0x80,
            (false, true) => 0x7c,
            (false, false) => 0x7f,
        }
    }

    /// What a code with no sign would stand for if all were numbers.
    fn magnitude(self, code: u8) -> f64 {
        let (fraction_bits, bias) = if self.is_bf8 { (2, 15) } else { (3, 7) };
        let (exponent, fraction) = (i32::from(code) >> fraction_bits, i32::from(code) & ((1 << fraction_bits) - 1));
        let significand = fraction + (exponent.min(1) << fraction_bits);
        f64::from(significand) * 2f64.powi(exponent.max(1) - bias - i32::from(self.unsigned_zero) - fraction_bits)
    }

    pub fn widen(self, code: u8) -> f64 {
        let magnitude = match code & 0x7f {
            0 if code == self.overflow() => f64::NAN,
            size if size < self.overflow() => self.magnitude(size),
            0x7c => f64::INFINITY,
            _ => f64::NAN,
        };
        if code < 0x80 { magnitude } else { -magnitude }
    }

    /// Rounds to nearest, and does not saturate.
    pub fn narrow(self, value: f64) -> u8 {
        if value.is_nan() {
            return self.overflow().max(0x7f);
        }
        let rounds_past = |code: &u8| {
            let middle = self.magnitude(*code).midpoint(self.magnitude(code + 1));
            value.abs() > middle || value.abs() == middle && code % 2 == 1
        };
        let code = (0..self.overflow()).take_while(rounds_past).count() as u8;
        if value.is_sign_negative() && !(self.unsigned_zero && code == 0) { code | 0x80 } else { code }
    }
}
