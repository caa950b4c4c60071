//! Families of opcodes that share one shape, taken apart and put together again.

use crate::table::TABLE;
use crate::{Data, Encoding, Flags, Op, OpInfo, Space};

/// What an opcode of a regular family does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Other,
    /// `s_cmp`, `s_cmpk`, `v_cmp` or `v_cmpx`, the class tests aside.
    Compare(Condition, Data),
    /// Loads `bytes` from each address.
    Load {
        bytes: u8,
        part: Part,
    },
    /// Loads `bytes` for each lane into LDS, from the address in M0 on.
    LoadToLds {
        bytes: u8,
        part: Part,
    },
    /// Stores `bytes` to each address.
    Store {
        bytes: u8,
        part: Part,
    },
    Atomic(Atomic, Data),
    Matrix(Matrix),
}

/// A comparison. Bits 0 to 3 of its number say whether it holds for less, equal, greater and unordered operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    False,
    Lt,
    Eq,
    Le,
    Gt,
    /// Also "not equal" for integers.
    Lg,
    Ge,
    Ordered,
    Unordered,
    Nge,
    Nlg,
    Ngt,
    Nle,
    Neq,
    Nlt,
    True,
}

impl Condition {
    /// The condition with the low four of these bits.
    pub const fn from_bits(bits: u8) -> Condition {
        use Condition::*;
        [False, Lt, Eq, Le, Gt, Lg, Ge, Ordered, Unordered, Nge, Nlg, Ngt, Nle, Neq, Nlt, True][bits as usize & 15]
    }

    /// Whether it holds of operands that compare so, as `partial_cmp` tells.
    pub const fn holds(self, order: Option<std::cmp::Ordering>) -> bool {
        let bit = match order {
            Some(order) => order as i8 + 1,
            None => 3,
        };
        self as u8 >> bit & 1 == 1
    }

    /// The same test with the operands exchanged.
    pub const fn swapped(self) -> Condition {
        let bits = self as u8;
        Condition::from_bits(bits & 0b1010 | (bits & 1) << 2 | bits >> 2 & 1)
    }

    /// The opposite test on operands of this type.
    pub const fn inverted(self, data: Data) -> Condition {
        let has_unordered = data.is_float() || matches!(self, Condition::False | Condition::True);
        Condition::from_bits(self as u8 ^ if has_unordered { 15 } else { 7 })
    }
}

/// Where in its registers a load puts its data, or a store finds them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    /// From bit 0; a narrow load clears the rest of the register.
    Whole,
    /// Sign-extended to 32 bits.
    Signed,
    /// The low half, zero-extended to 16 bits.
    Low,
    LowSigned,
    /// The high half, zero-extended to 16 bits.
    High,
    HighSigned,
    /// Two LDS addresses, whose offsets count elements.
    Pair,
    /// Two LDS addresses, whose offsets count 64 elements.
    Pair64,
}

/// What an atomic does to memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Atomic {
    Swap,
    /// The data are the new value and then the expected one: on every target, and in LDS too.
    CompareSwap,
    Add,
    Sub,
    /// The data minus the old value.
    ReverseSub,
    /// Subtracts, stopping at zero.
    SubClamp,
    /// Subtracts unless that would wrap.
    CondSub,
    Min,
    Max,
    And,
    Or,
    Xor,
    /// Clears the bits of the first data, then sets those of the second.
    MaskOr,
    Inc,
    Dec,
}

/// The type of a matrix's elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Element {
    F64,
    F32,
    Xf32,
    F16,
    Bf16,
    Fp8,
    Bf8,
    I32,
    I8,
    /// Signed if the source's `neg` bit is set.
    Iu8,
    Iu4,
    /// A float of 8, 6 or 4 bits, chosen by `cbsz` (A) or `blgp` (B).
    Selected,
}

/// `blocks` independent products of a `size` by `k` matrix A and a `k` by `size` matrix B, each added to a C.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Matrix {
    pub size: u8,
    pub k: u8,
    pub blocks: u8,
    pub a: Element,
    pub b: Element,
    pub result: Element,
}

/// The four kinds of comparison opcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparer {
    Scalar,
    /// `s_cmpk`, whose second operand is `mods.imm`.
    ScalarImmediate,
    Vector,
    /// `v_cmpx`.
    VectorToExec,
}

const SPACES: usize = Space::ScalarBuffer as usize + 1;
const PARTS: usize = Part::Pair64 as usize + 1;
const ATOMICS: usize = Atomic::Dec as usize + 1;
/// Accesses of 1, 2, 4, 8, 16, 32, 64 and 12 bytes.
const SIZES: usize = 8;

/// The opcodes of each family, by their parts.
struct Index {
    compares: [[[Option<Op>; 16]; Data::COUNT]; 4],
    /// Loads, stores and loads to LDS.
    accesses: [[[[Option<Op>; PARTS]; SIZES]; SPACES]; 3],
    /// Without and with a result.
    atomics: [[[[Option<Op>; 2]; Data::COUNT]; ATOMICS]; SPACES],
}

const fn size_index(bytes: u32) -> Option<usize> {
    match bytes {
        12 => Some(7),
        1 | 2 | 4 | 8 | 16 | 32 | 64 => Some(bytes.trailing_zeros() as usize),
        _ => None,
    }
}

const fn comparer(info: &OpInfo) -> Comparer {
    match info.encoding {
        Encoding::Sopc => Comparer::Scalar,
        Encoding::Sopk => Comparer::ScalarImmediate,
        _ if info.flags.contains(Flags::WRITES_EXEC) => Comparer::VectorToExec,
        _ => Comparer::Vector,
    }
}

static INDEX: Index = {
    let mut index = Index {
        compares: [[[None; 16]; Data::COUNT]; 4],
        accesses: [[[[None; PARTS]; SIZES]; SPACES]; 3],
        atomics: [[[[None; 2]; Data::COUNT]; ATOMICS]; SPACES],
    };
    let mut i = 0;
    while i < TABLE.len() {
        let (op, info) = (Some(Op::ALL[i]), &TABLE[i]);
        match (info.kind, info.space()) {
            (Kind::Compare(condition, data), _) => {
                index.compares[comparer(info) as usize][data as usize][condition as usize] = op;
            }
            (
                Kind::Load { bytes, part } | Kind::Store { bytes, part } | Kind::LoadToLds { bytes, part },
                Some(space),
            ) => {
                let direction =
                    info.flags.contains(Flags::STORE) as usize + matches!(info.kind, Kind::LoadToLds { .. }) as usize;
                index.accesses[direction][space as usize][size_index(bytes as u32).unwrap()][part as usize] = op;
            }
            (Kind::Atomic(atomic, data), Some(space)) => {
                let slot = &mut index.atomics[space as usize][atomic as usize][data as usize];
                slot[info.defs[0].is_present() as usize] = op;
                if slot[0].is_none() {
                    slot[0] = op;
                }
            }
            _ => {}
        }
        i += 1;
    }
    index
};

/// Each of these finds an opcode that some target has. [`crate::Target::has`] tells whether a given one does.
impl Op {
    pub fn compare(comparer: Comparer, condition: Condition, data: Data) -> Option<Op> {
        INDEX.compares[comparer as usize][data as usize][condition as usize]
    }

    pub fn load(space: Space, bytes: u32, part: Part) -> Option<Op> {
        INDEX.accesses[0][space as usize][size_index(bytes)?][part as usize]
    }

    pub fn store(space: Space, bytes: u32, part: Part) -> Option<Op> {
        INDEX.accesses[1][space as usize][size_index(bytes)?][part as usize]
    }

    pub fn load_to_lds(space: Space, bytes: u32, part: Part) -> Option<Op> {
        INDEX.accesses[2][space as usize][size_index(bytes)?][part as usize]
    }

    /// Only minimum and maximum take a signed type. `returns` matters only in LDS, where a swap always returns;
    /// elsewhere [`crate::Cache::GLC`] asks for the old value.
    pub fn atomic(space: Space, atomic: Atomic, data: Data, returns: bool) -> Option<Op> {
        INDEX.atomics[space as usize][atomic as usize][data as usize][usize::from(returns)]
    }

    /// Which kind of comparison it is, if it is one.
    pub fn comparer(self) -> Option<Comparer> {
        matches!(self.kind(), Kind::Compare(..)).then(|| comparer(self.info()))
    }

    /// The opcode that gives the same result from the first two sources exchanged: itself, if it commutes.
    pub fn swapped(self) -> Option<Op> {
        let info = self.info();
        match info.kind {
            Kind::Compare(..) if info.encoding == Encoding::Sopk => None,
            Kind::Compare(condition, data) => Op::compare(comparer(info), condition.swapped(), data),
            _ if self.is(Flags::COMMUTES) => Some(self),
            _ => info.twin,
        }
    }

    /// The comparison that gives the opposite result.
    pub fn inverted(self) -> Option<Op> {
        let Kind::Compare(condition, data) = self.kind() else { return None };
        Op::compare(comparer(self.info()), condition.inverted(data), data)
    }
}
