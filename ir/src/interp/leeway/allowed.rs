//! A set of bit patterns, kept as ranges. Floats of one sign are in the order of their bits, so it needs no type.

use smallvec::SmallVec;

use crate::eval::Format;

/// The bits that a value of up to 64 may have.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Allowed {
    /// Inclusive. Among floats, none holds both signs, or both numbers and NaNs.
    pub(super) ranges: SmallVec<[(u64, u64); 4]>,
}

impl Allowed {
    pub fn contains(&self, bits: u64) -> bool {
        self.ranges.iter().any(|&(low, high)| (low..=high).contains(&bits))
    }

    /// One of them.
    pub fn example(&self) -> u64 {
        self.ranges[0].0
    }

    pub(super) fn only(bits: u64) -> Allowed {
        Allowed { ranges: [(bits, bits)].into_iter().collect() }
    }

    pub(in crate::interp) fn is_single(&self) -> bool {
        matches!(self.ranges[..], [(low, high)] if low == high)
    }

    fn add_range(&mut self, low: u64, high: u64) {
        if !self.ranges.iter().any(|range| range.0 <= low && high <= range.1) {
            self.ranges.retain(|range| range.0 < low || high < range.1);
            self.ranges.push((low, high));
        }
    }

    pub(super) fn add(&mut self, bits: u64) {
        self.add_range(bits, bits);
    }

    pub(super) fn add_all(&mut self, other: &Allowed) {
        other.ranges.iter().for_each(|&(low, high)| self.add_range(low, high));
    }

    pub(super) fn add_zeros(&mut self, format: Format) {
        self.add(0);
        self.add(format.sign_bit());
    }

    pub(super) fn add_nans(&mut self, format: Format, only_quiet: bool) {
        let (first, sign) = (if only_quiet { format.nan() } else { format.infinity() + 1 }, format.sign_bit());
        self.add_range(first, sign - 1);
        self.add_range(sign | first, sign | (sign - 1));
    }

    /// Adds the numbers from `least` to `greatest`, with -0 below +0.
    pub(super) fn add_between(&mut self, format: Format, least: u64, greatest: u64) {
        let sign = format.sign_bit();
        match (least & sign != 0, greatest & sign != 0) {
            (false, false) if least <= greatest => self.add_range(least, greatest),
            (true, true) if greatest <= least => self.add_range(greatest, least),
            (true, false) => {
                self.add_range(sign, least);
                self.add_range(0, greatest);
            }
            _ => {}
        }
    }

    /// Whether it holds a float with this sign bit whose other bits are from `low` to `high`.
    pub(super) fn meets(&self, sign: u64, low: u64, high: u64) -> bool {
        self.ranges.iter().any(|range| range.0 <= sign | high && sign | low <= range.1)
    }

    pub(super) fn has_magnitude(&self, format: Format, low: u64, high: u64) -> bool {
        self.meets(0, low, high) || self.meets(format.sign_bit(), low, high)
    }

    pub(super) fn has_nan(&self, format: Format) -> bool {
        self.has_magnitude(format, format.infinity() + 1, format.sign_bit() - 1)
    }

    /// Adds every number between two that it holds.
    pub(super) fn fill_gaps(&mut self, format: Format) {
        let ends = self.ranges.iter().flat_map(|&(low, high)| [low, high]);
        let numbers = ends.filter(|&bits| !format.widen(bits).is_nan());
        let order = |a: &u64, b: &u64| format.widen(*a).total_cmp(&format.widen(*b));
        if let Some((least, greatest)) = numbers.clone().min_by(order).zip(numbers.max_by(order)) {
            self.add_between(format, least, greatest);
        }
    }
}
