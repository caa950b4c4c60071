//! Partial knowledge of MODE's low byte.

use wavelift_isa::ModeNeed;

pub(super) const ROUNDING: u8 = ModeNeed::ROUNDING;
pub(super) const DENORMAL: u8 = ModeNeed::DENORM_F32 | ModeNeed::DENORM_F16_F64;

/// A need or a state. In a state a bit may be both fixed and dynamic; in a need it is one at most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Bits {
    pub fixed: u8,
    /// Zero outside `fixed`.
    pub value: u8,
    pub dynamic: u8,
}

impl From<ModeNeed> for Bits {
    fn from(need: ModeNeed) -> Bits {
        Bits { fixed: need.fixed, value: need.value & need.fixed, dynamic: need.dynamic }
    }
}

impl Bits {
    pub fn known(self) -> u8 {
        self.fixed | self.dynamic
    }

    pub fn only(self, mask: u8) -> Bits {
        Bits { fixed: self.fixed & mask, value: self.value & mask, dynamic: self.dynamic & mask }
    }

    pub fn without_dynamic(self, mask: u8) -> Bits {
        Bits { dynamic: self.dynamic & !mask, ..self }
    }

    /// A need that this state meets.
    pub fn as_need(self) -> Bits {
        self.without_dynamic(self.fixed)
    }

    /// `self`, and `other` where `self` says nothing.
    pub fn over(self, other: Bits) -> Bits {
        let other = other.only(!self.known());
        Bits { fixed: self.fixed | other.fixed, value: self.value | other.value, dynamic: self.dynamic | other.dynamic }
    }

    /// This need, given that `dynamic` stands for the fixed bits of `known`.
    pub fn settled_by(self, known: Bits) -> Bits {
        known.only(self.dynamic & known.fixed).as_need().over(self)
    }

    /// What the two have in common.
    pub fn meet(self, other: Bits) -> Bits {
        let fixed = self.fixed & other.fixed & !(self.value ^ other.value);
        Bits { fixed, value: self.value & fixed, dynamic: self.dynamic & other.dynamic }
    }

    /// The bits of `need` that this state does not provide.
    pub fn missing(self, need: Bits) -> u8 {
        need.known() & !self.meet(need).known()
    }

    /// The bits of which both speak, but differently.
    pub fn conflicts(self, other: Bits) -> u8 {
        self.known() & self.missing(other)
    }

    /// The state after the bits in `mask` are set to those of `value`.
    pub fn overwritten(self, mask: u8, value: u8) -> Bits {
        let written = Bits { fixed: mask, value: value & mask, dynamic: 0 };
        Bits { dynamic: self.dynamic & (!mask | self.meet(written).fixed), ..written.over(self) }
    }
}
