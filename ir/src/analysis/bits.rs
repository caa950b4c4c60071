//! What is known of one integer, and how each operation carries that knowledge on.

use crate::{BinaryOp, Flags, IntCond};

/// Bits that are known, and a signed range. Holds for any run in which the value is not poison.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bits {
    /// Neither mask has a bit above the width.
    pub zeros: u64,
    pub ones: u64,
    pub min: i64,
    pub max: i64,
    /// 1 to 64.
    pub width: u32,
}

pub(super) const fn low_mask(count: u32) -> u64 {
    !u64::MAX.unbounded_shl(count)
}

const fn sign_extend(bits: u64, width: u32) -> i64 {
    (bits << (64 - width)) as i64 >> (64 - width)
}

impl Bits {
    pub const fn unknown(width: u32) -> Bits {
        Bits { zeros: 0, ones: 0, min: i64::MIN >> (64 - width), max: i64::MAX >> (64 - width), width }
    }

    pub const fn constant(width: u32, bits: u64) -> Bits {
        let (mask, value) = (low_mask(width), sign_extend(bits, width));
        Bits { zeros: !bits & mask, ones: bits & mask, min: value, max: value, width }
    }

    /// A number from 0 to `max`.
    pub fn at_most(width: u32, max: u64) -> Bits {
        Bits::unknown(width).within(0, max.into(), false).tightened()
    }

    pub fn with_masks(width: u32, zeros: u64, ones: u64) -> Bits {
        Bits::unknown(width).masked(zeros, ones).tightened()
    }

    pub const fn mask(self) -> u64 {
        low_mask(self.width)
    }

    /// The bits that may be set.
    pub const fn possible(self) -> u64 {
        !self.zeros & self.mask()
    }

    pub const fn as_constant(self) -> Option<u64> {
        if self.zeros | self.ones == self.mask() { Some(self.ones) } else { None }
    }

    pub const fn is_non_negative(self) -> bool {
        self.min >= 0
    }

    pub const fn unsigned_min(self) -> u64 {
        if self.min >= 0 || self.max < 0 { self.min as u64 & self.mask() } else { self.ones }
    }

    pub const fn unsigned_max(self) -> u64 {
        if self.min >= 0 || self.max < 0 { self.max as u64 & self.mask() } else { self.possible() }
    }

    pub const fn leading_zeros(self) -> u32 {
        self.possible().leading_zeros() - (64 - self.width)
    }

    pub const fn trailing_zeros(self) -> u32 {
        self.zeros.trailing_ones()
    }

    /// How many high bits equal the sign, counting the sign.
    pub const fn sign_bits(self) -> u32 {
        ((self.min ^ self.min >> 63) | (self.max ^ self.max >> 63)).leading_zeros() - (64 - self.width)
    }

    /// Whether a signed number of this width can hold every number from `min` to `max`.
    pub fn holds(self, min: i128, max: i128) -> bool {
        let all = Bits::unknown(self.width);
        min >= all.min.into() && max <= all.max.into()
    }

    /// What holds for a value that is one or the other.
    pub fn either(self, other: Bits) -> Bits {
        let (min, max) = (self.min.min(other.min), self.max.max(other.max));
        Bits { zeros: self.zeros & other.zeros, ones: self.ones & other.ones, min, max, ..self }
    }

    /// What holds for a value of which both are true.
    pub fn both(self, other: Bits) -> Bits {
        self.masked(other.zeros, other.ones).within(other.min.into(), other.max.into(), true).tightened()
    }

    fn masked(self, zeros: u64, ones: u64) -> Bits {
        Bits { zeros: self.zeros | zeros & self.mask(), ones: self.ones | ones & self.mask(), ..self }
    }

    /// Adds the range of an exact result. If that does not fit, it tells nothing unless wrapping is poison.
    pub(super) fn within(self, min: i128, max: i128, never_wraps: bool) -> Bits {
        let (low, high) = (min.max(self.min.into()), max.min(self.max.into()));
        if low <= high && (never_wraps || self.holds(min, max)) {
            return Bits { min: low as i64, max: high as i64, ..self };
        }
        self
    }

    /// Lets the masks and the range learn from each other. Only poison can make them disagree.
    pub(super) fn tightened(self) -> Bits {
        let sign = 1 << (self.width - 1);
        let min = self.min.max(sign_extend(self.ones | self.possible() & sign, self.width));
        let max = self.max.min(sign_extend(self.possible() & (self.ones | !sign), self.width));
        let shared = !u64::MAX.unbounded_shr((min ^ max).leading_zeros());
        let result = Bits { min, max, ..self }.masked(!min as u64 & shared, min as u64 & shared);
        if min > max || result.zeros & result.ones != 0 { Bits::unknown(self.width) } else { result }
    }

    pub fn truncated(self, width: u32) -> Bits {
        Bits::unknown(width).masked(self.zeros, self.ones).within(self.min.into(), self.max.into(), false).tightened()
    }

    pub fn zero_extended(self, width: u32) -> Bits {
        let bits = Bits::unknown(width).masked(!self.possible(), self.ones);
        bits.within(self.unsigned_min().into(), self.unsigned_max().into(), false).tightened()
    }

    pub fn sign_extended(self, width: u32) -> Bits {
        let extend = |mask| sign_extend(mask, self.width) as u64 & low_mask(width);
        Bits { zeros: extend(self.zeros), ones: extend(self.ones), width, ..self }
    }

    /// The range of the exact sum, difference or product.
    pub fn exact_range(op: BinaryOp, a: Bits, b: Bits) -> (i128, i128) {
        let [a_min, a_max, b_min, b_max] = [a.min, a.max, b.min, b.max].map(i128::from);
        match op {
            BinaryOp::Add => (a_min + b_min, a_max + b_max),
            BinaryOp::Sub => (a_min - b_max, a_max - b_min),
            _ => {
                let [p, q, r, s] = [a_min * b_min, a_min * b_max, a_max * b_min, a_max * b_max];
                (p.min(q).min(r.min(s)), p.max(q).max(r.max(s)))
            }
        }
    }

    /// The masks of `a + b + carry`: a bit is known where both inputs and the carry into it are.
    fn sum(a: Bits, b: Bits, carry: u64) -> Bits {
        let highest = a.possible().wrapping_add(b.possible()).wrapping_add(carry);
        let lowest = a.ones.wrapping_add(b.ones).wrapping_add(carry);
        let same_carry = !((highest ^ a.possible() ^ b.possible()) ^ (lowest ^ a.ones ^ b.ones));
        let known = same_carry & (a.zeros | a.ones) & (b.zeros | b.ones);
        Bits::unknown(a.width).masked(!lowest & known, lowest & known)
    }

    pub fn binary(op: BinaryOp, flags: Flags, a: Bits, b: Bits) -> Bits {
        let any = Bits::unknown(a.width);
        let nsw = flags.contains(Flags::NSW);
        let signed = |min: i64, max: i64| any.within(min.into(), max.into(), false);
        let unsigned = |min: u64, max: u64| any.within(min.into(), max.into(), false);
        let exact = |bits: Bits, op| {
            let (min, max) = Bits::exact_range(op, a, b);
            bits.within(min, max, nsw)
        };
        let last_bit = u64::from(a.width - 1);
        let (least_shift, most_shift) = (b.unsigned_min().min(last_bit), b.unsigned_max().min(last_bit));
        let fixed_shift = b.as_constant().is_some();
        match op {
            BinaryOp::Add => exact(Bits::sum(a, b, 0), op),
            BinaryOp::Sub => exact(Bits::sum(a, Bits { zeros: b.ones, ones: b.zeros, ..b }, 1), op),
            BinaryOp::Mul => exact(any.masked(low_mask(a.trailing_zeros() + b.trailing_zeros()), 0), op),
            BinaryOp::UMulHigh => {
                unsigned(0, ((u128::from(a.unsigned_max()) * u128::from(b.unsigned_max())) >> a.width) as u64)
            }
            BinaryOp::SMulHigh => {
                let (min, max) = Bits::exact_range(BinaryOp::Mul, a, b);
                any.within(min >> a.width, max >> a.width, false)
            }
            BinaryOp::UDiv if b.unsigned_min() > 0 => unsigned(0, a.unsigned_max() / b.unsigned_min()),
            BinaryOp::UDiv => unsigned(0, a.unsigned_max()),
            BinaryOp::URem => unsigned(0, a.unsigned_max().min(b.unsigned_max().wrapping_sub(1))),
            BinaryOp::SDiv if b.min > 0 => signed(a.min.min(0) / b.min, a.max.max(0) / b.min),
            BinaryOp::SDiv if b.min == 0 => signed(a.min.min(0), a.max.max(0)),
            BinaryOp::SRem if b.min >= 0 => signed(a.min.min(0).max(1 - b.max), a.max.max(0).min(b.max - 1)),
            BinaryOp::SRem => signed(a.min.min(0), a.max.max(0)),
            BinaryOp::And => {
                unsigned(0, a.unsigned_max().min(b.unsigned_max())).masked(a.zeros | b.zeros, a.ones & b.ones)
            }
            BinaryOp::Or | BinaryOp::Xor => {
                let spread = i64::MAX >> (63 + a.sign_bits().min(b.sign_bits()) - a.width);
                let range = if a.min >= 0 && b.min >= 0 {
                    any.within(0, i128::from(a.max) + i128::from(b.max), true)
                } else {
                    signed(!spread, spread)
                };
                match op {
                    BinaryOp::Or => range.masked(a.zeros & b.zeros, a.ones | b.ones),
                    _ => range.masked(a.zeros & b.zeros | a.ones & b.ones, a.zeros & b.ones | a.ones & b.zeros),
                }
            }
            BinaryOp::Shl => {
                let bits = match fixed_shift {
                    true => any.masked(!(a.possible() << least_shift), a.ones << least_shift),
                    false => any.masked(low_mask(a.trailing_zeros() + least_shift as u32), 0),
                };
                let min = i128::from(a.min) << if a.min < 0 { most_shift } else { least_shift };
                bits.within(min, i128::from(a.max) << if a.max < 0 { least_shift } else { most_shift }, nsw)
            }
            BinaryOp::LShr => {
                let range = unsigned(a.unsigned_min() >> most_shift, a.unsigned_max() >> least_shift);
                if fixed_shift { range.masked(!(a.possible() >> least_shift), a.ones >> least_shift) } else { range }
            }
            BinaryOp::AShr if fixed_shift => {
                let shift = |mask| (sign_extend(mask, a.width) >> least_shift) as u64;
                signed(a.min >> least_shift, a.max >> least_shift).masked(shift(a.zeros), shift(a.ones))
            }
            BinaryOp::AShr => signed(a.min.min(0), a.max.max(0)),
            BinaryOp::SMin => Bits { max: a.max.min(b.max), ..a.either(b) },
            BinaryOp::SMax => Bits { min: a.min.max(b.min), ..a.either(b) },
            BinaryOp::UMin => a.either(b).within(0, a.unsigned_max().min(b.unsigned_max()).into(), false),
            BinaryOp::UMax => a.either(b),
            BinaryOp::USubSat => unsigned(0, a.unsigned_max()),
            BinaryOp::SDiv | BinaryOp::UAddSat | BinaryOp::SAddSat | BinaryOp::SSubSat => any,
        }
        .tightened()
    }

    /// The outcome of a comparison, if it is certain.
    pub fn compare(cond: IntCond, a: Bits, b: Bits) -> Option<bool> {
        let decide = |always: bool, never: bool| (always || never).then_some(always);
        match cond {
            IntCond::Eq => decide(
                a.min == a.max && a == b,
                a.zeros & b.ones | a.ones & b.zeros != 0 || a.max < b.min || b.max < a.min,
            ),
            IntCond::Ult => decide(a.unsigned_max() < b.unsigned_min(), a.unsigned_min() >= b.unsigned_max()),
            IntCond::Slt => decide(a.max < b.min, a.min >= b.max),
            IntCond::Ugt | IntCond::Sgt => Bits::compare(cond.swapped(), b, a),
            _ => Bits::compare(cond.inverse(), a, b).map(|outcome| !outcome),
        }
    }
}
