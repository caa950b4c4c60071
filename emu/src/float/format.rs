//! Binary floating-point formats, and exact conversion between each of them and `f64`.

use super::Rounding;

/// How a format spends its highest exponent and its negative zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Specials {
    Ieee,
    /// No infinity; only the all-ones magnitude is NaN.
    OneNan,
    /// No infinity and no negative zero, whose bits are the only NaN.
    UnsignedZero,
    /// Every pattern is a number. Such formats are only read.
    Absent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    exponent_bits: u8,
    fraction_bits: u8,
    specials: Specials,
}

const F64_FRACTION: u64 = (1 << 52) - 1;

impl Format {
    pub const F16: Format = Format::new(5, 10, Specials::Ieee);
    pub const BF16: Format = Format::new(8, 7, Specials::Ieee);
    pub const F32: Format = Format::new(8, 23, Specials::Ieee);
    pub const F64: Format = Format::new(11, 52, Specials::Ieee);
    /// The 8-bit formats of the Open Compute Project, which gfx950 and RDNA 4 use.
    pub const FP8: Format = Format::new(4, 3, Specials::OneNan);
    pub const BF8: Format = Format::new(5, 2, Specials::Ieee);
    /// The 8-bit formats of gfx942.
    pub const FP8_FNUZ: Format = Format::new(4, 3, Specials::UnsignedZero);
    pub const BF8_FNUZ: Format = Format::new(5, 2, Specials::UnsignedZero);
    /// The narrower formats of gfx950's matrix instructions.
    pub const FP6: Format = Format::new(2, 3, Specials::Absent);
    pub const BF6: Format = Format::new(3, 2, Specials::Absent);
    pub const FP4: Format = Format::new(2, 1, Specials::Absent);

    const fn new(exponent_bits: u8, fraction_bits: u8, specials: Specials) -> Format {
        Format { exponent_bits, fraction_bits, specials }
    }

    pub const fn bits(self) -> u32 {
        1 + self.exponent_bits as u32 + self.fraction_bits as u32
    }

    pub const fn fraction_bits(self) -> i32 {
        self.fraction_bits as i32
    }

    pub const fn sign(self) -> u64 {
        1 << (self.bits() - 1)
    }

    pub const fn bias(self) -> i32 {
        (1 << (self.exponent_bits - 1)) - 1 + matches!(self.specials, Specials::UnsignedZero) as i32
    }

    pub const fn min_normal(self) -> f64 {
        power_of_two(1 - self.bias())
    }

    /// The bits of the largest finite value.
    pub const fn largest(self) -> u64 {
        match self.specials {
            Specials::Ieee => self.sign() - (1 << self.fraction_bits) - 1,
            Specials::OneNan => self.sign() - 2,
            Specials::UnsignedZero | Specials::Absent => self.sign() - 1,
        }
    }

    /// The encoded exponent of a value of this format: 0 for zeros and denormals.
    pub fn exponent_field(self, value: f64) -> i32 {
        (exponent_of(value) + self.bias()).clamp(0, (1 << self.exponent_bits) - 1)
    }

    /// Replaces a denormal by the zero of its sign.
    #[inline]
    pub const fn flush(self, bits: u64) -> u64 {
        if (bits & (self.sign() - 1)) >> self.fraction_bits == 0 { bits & self.sign() } else { bits }
    }

    /// The value of the low bits of `bits`. A signalling NaN stays one.
    #[inline]
    pub fn widen(self, bits: u64) -> f64 {
        match self.exponent_bits + self.fraction_bits {
            63 => f64::from_bits(bits),
            31 if !f32::from_bits(bits as u32).is_nan() => f64::from(f32::from_bits(bits as u32)),
            _ => self.widen_by_fields(bits),
        }
    }

    fn widen_by_fields(self, bits: u64) -> f64 {
        let (negative, magnitude) = (bits & self.sign() != 0, bits & (self.sign() - 1));
        let (field, fraction) = (magnitude >> self.fraction_bits, magnitude & ((1 << self.fraction_bits) - 1));
        let value = if self.specials == Specials::UnsignedZero && negative && magnitude == 0 {
            f64::NAN
        } else if magnitude > self.largest() {
            f64::from_bits(f64::INFINITY.to_bits() | fraction << (52 - self.fraction_bits))
        } else {
            let significand = fraction | u64::from(field != 0) << self.fraction_bits;
            significand as f64 * power_of_two(field.max(1) as i32 - self.bias() - self.fraction_bits())
        };
        if negative { -value } else { value }
    }

    /// Rounds to this format, keeping denormals. A NaN becomes quiet.
    #[inline]
    pub fn narrow(self, value: f64, rounding: Rounding) -> u64 {
        match self.exponent_bits + self.fraction_bits {
            63 => value.to_bits() | u64::from(value.is_nan()) << 51,
            31 if rounding == Rounding::Nearest && !value.is_nan() => u64::from((value as f32).to_bits()),
            _ => self.narrow_by_fields(value, rounding),
        }
    }

    fn narrow_by_fields(self, value: f64, rounding: Rounding) -> u64 {
        let negative = value.is_sign_negative();
        let sign = if negative { self.sign() } else { 0 };
        // One above the largest value is the infinity, or the NaN of a format that has none.
        let beyond = sign | (self.largest() + 1);
        if !value.is_finite() {
            let payload = (value.to_bits() & F64_FRACTION | 1 << 51) >> (52 - self.fraction_bits);
            return if value.is_nan() && self.specials == Specials::Ieee { beyond | payload } else { beyond };
        }
        let exponent = exponent_of(value).max(1 - self.bias());
        let significand = value.to_bits() & F64_FRACTION | u64::from(value.is_normal()) << 52;
        let dropped = (52 - self.fraction_bits() + exponent - exponent_of(value)).min(54);
        let (kept, rest, half) = (significand >> dropped, significand & ((1 << dropped) - 1), 1 << (dropped - 1));
        let grows = match rounding {
            Rounding::Nearest => rest > half || rest == half && kept & 1 == 1,
            _ => rest != 0 && rounding.is_away(negative),
        };
        // The leading one of a normal value carries into the exponent field.
        let magnitude = (((exponent + self.bias() - 1) as u64) << self.fraction_bits) + kept + u64::from(grows);
        match magnitude {
            0 if self.specials == Specials::UnsignedZero => 0,
            _ if magnitude <= self.largest() => sign | magnitude,
            _ if rounding == Rounding::Nearest || rounding.is_away(negative) => beyond,
            _ => sign | self.largest(),
        }
    }
}

/// The unbiased exponent field.
#[inline]
pub const fn exponent_of(value: f64) -> i32 {
    (value.to_bits() >> 52 & 0x7ff) as i32 - 1023
}

/// Two to the power of `exponent`, which must be that of a normal `f64`.
#[inline]
pub const fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}
