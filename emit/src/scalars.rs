//! Sets of scalar registers.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Not};

use wavelift_isa::{Operand, Reg};

/// A bit for each scalar register, by its number. SCC has the bit of `null`, which holds nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Scalars(u128);

impl Scalars {
    pub const COUNT: usize = 128;
    pub const NONE: Scalars = Scalars(0);
    pub const VCC: Scalars = Scalars::range(Reg::VCC, 2);
    pub const SCC: Scalars = Scalars::range(Reg::NULL, 1);
    pub const M0: Scalars = Scalars::range(Reg::M0, 1);
    pub const EXEC: Scalars = Scalars::range(Reg::EXEC, 2);
    /// The register file proper: the SGPRs, VCC and the trap temporaries.
    pub const NUMBERED: Scalars = Scalars((1 << Reg::NULL.0) - 1);

    pub const fn range(first: Reg, len: u8) -> Scalars {
        Scalars((((1_u64 << len) - 1) as u128) << first.0)
    }

    #[inline]
    pub fn of(operand: Operand) -> Scalars {
        match operand {
            Operand::Reg { first, len } if usize::from(first.0) < Self::COUNT && first != Reg::NULL => {
                Scalars::range(first, len)
            }
            Operand::Reg { first: Reg::SCC, .. } => Scalars::SCC,
            _ => Scalars::NONE,
        }
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn intersects(self, other: Scalars) -> bool {
        self.0 & other.0 != 0
    }

    pub fn len(self) -> u32 {
        self.0.count_ones()
    }

    pub fn lowest(self) -> usize {
        self.0.trailing_zeros() as usize
    }

    pub fn highest(self) -> usize {
        self.0.ilog2() as usize
    }

    /// With the other half of each aligned pair.
    pub fn whole_pairs(self) -> Scalars {
        const EVEN: u128 = u128::MAX / 3;
        Scalars(self.0 | (self.0 & EVEN) << 1 | (self.0 & !EVEN) >> 1)
    }

    #[inline]
    pub fn for_each(self, mut visit: impl FnMut(usize)) {
        for (base, mut bits) in [(0, self.0 as u64), (64, (self.0 >> 64) as u64)] {
            while bits != 0 {
                visit(base + bits.trailing_zeros() as usize);
                bits &= bits - 1;
            }
        }
    }
}

impl BitOr for Scalars {
    type Output = Scalars;

    fn bitor(self, other: Scalars) -> Scalars {
        Scalars(self.0 | other.0)
    }
}

impl BitAnd for Scalars {
    type Output = Scalars;

    fn bitand(self, other: Scalars) -> Scalars {
        Scalars(self.0 & other.0)
    }
}

impl Not for Scalars {
    type Output = Scalars;

    fn not(self) -> Scalars {
        Scalars(!self.0)
    }
}

impl BitOrAssign for Scalars {
    fn bitor_assign(&mut self, other: Scalars) {
        self.0 |= other.0;
    }
}

impl BitAndAssign for Scalars {
    fn bitand_assign(&mut self, other: Scalars) {
        self.0 &= other.0;
    }
}
