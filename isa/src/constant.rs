//! Constants as operands.

use crate::{Class, Unit};
use crate::{Data, Features, Form, Op, Operand, Target};

const FIRST_FLOAT: u8 = 240;
// 0.5, -0.5, 1, -1, 2, -2, 4, -4 and 1 / (2 pi), in each format.
const F16: [u64; 9] = [0x3800, 0xb800, 0x3c00, 0xbc00, 0x4000, 0xc000, 0x4400, 0xc400, 0x3118];
const BF16: [u64; 9] = [0x3f00, 0xbf00, 0x3f80, 0xbf80, 0x4000, 0xc000, 0x4080, 0xc080, 0x3e22];
const F32: [u64; 9] = widen(BF16, 16, 0x3e22_f983);
const F64: [u64; 9] =
    widen([0x3fe0, 0xbfe0, 0x3ff0, 0xbff0, 0x4000, 0xc000, 0x4010, 0xc010, 0], 48, 0x3fc4_5f30_6dc9_c882);

const fn widen(mut values: [u64; 9], shift: u32, last: u64) -> [u64; 9] {
    let mut i = 0;
    while i < 8 {
        values[i] <<= shift;
        i += 1;
    }
    values[8] = last;
    values
}

impl Data {
    /// What the floating-point inline constants mean to an operand of this type.
    const fn inline_floats(self) -> &'static [u64; 9] {
        match self {
            Data::F16 | Data::PkF16 => &F16,
            Data::Bf16 | Data::PkBf16 => &BF16,
            Data::I64 | Data::U64 | Data::F64 | Data::Mask => &F64,
            Data::I16 | Data::U16 | Data::I32 | Data::U32 | Data::F32 | Data::PkI16 | Data::PkF32 => &F32,
        }
    }

    /// How many bits of the operand a constant supplies.
    pub(crate) const fn constant_bits(self) -> u32 {
        if matches!(self, Data::PkF32) { 32 } else { self.bits() }
    }

    const fn constant_mask(self) -> u64 {
        u64::MAX >> (64 - self.constant_bits())
    }
}

/// A constant for a packed pair of 16-bit values is the whole 32 bits, so the inline 1.0 is (1.0, 0). One for
/// [`Data::PkF32`] is the low element alone. Clear the source's `op_sel_hi` bit to use it for both.
impl Operand {
    pub const ZERO: Operand = Operand::Inline(128);

    /// The constant for a 32-bit operand, inline if it can be.
    #[inline]
    pub fn constant32(bits: u32) -> Operand {
        Operand::inline(bits.into(), Data::U32).unwrap_or(Operand::Literal(bits))
    }

    /// The inline constant that an operand of type `data` reads as `bits`. Bits beyond its width are ignored.
    #[inline]
    pub fn inline(bits: u64, data: Data) -> Option<Operand> {
        let mask = data.constant_mask();
        let unused = mask.leading_zeros();
        match (bits << unused) as i64 >> unused {
            value @ 0..=64 => Some(Operand::Inline(128 + value as u8)),
            value @ -16..=-1 => Some(Operand::Inline((192 - value) as u8)),
            _ => {
                let index = data.inline_floats().iter().position(|&float| float == bits & mask)?;
                Some(Operand::Inline(FIRST_FLOAT + index as u8))
            }
        }
    }

    /// The inline constant or else the literal that an operand of type `data` reads as `bits`.
    #[inline]
    pub fn constant(bits: u64, data: Data) -> Option<Operand> {
        Operand::inline(bits, data).or(match data {
            Data::F64 => (bits as u32 == 0).then_some(Operand::Literal((bits >> 32) as u32)),
            // Such a value is the same whether the opcode extends its sign or not.
            Data::I64 | Data::U64 | Data::Mask => (bits < 1 << 31).then_some(Operand::Literal(bits as u32)),
            _ => Some(Operand::Literal((bits & data.constant_mask()) as u32)),
        })
    }

    /// The bits that an operand of type `data` reads, if this is a constant.
    #[inline]
    pub fn value(self, data: Data) -> Option<u64> {
        let bits = match (self, data) {
            (Operand::Inline(code @ 128..=192), _) => u64::from(code - 128),
            (Operand::Inline(code @ 193..=208), _) => (192 - i64::from(code)) as u64,
            (Operand::Inline(code @ FIRST_FLOAT..=248), _) => data.inline_floats()[usize::from(code - FIRST_FLOAT)],
            (Operand::Literal(bits), Data::F64) => u64::from(bits) << 32,
            (Operand::Literal(bits), Data::I64) => bits as i32 as u64,
            (Operand::Literal(bits), _) => u64::from(bits),
            _ => return None,
        };
        Some(bits & data.constant_mask())
    }

    pub const fn is_constant(self) -> bool {
        matches!(self, Operand::Inline(_) | Operand::Literal(_))
    }
}

impl Target {
    /// The operand with which `srcs[index]` of `op`, in [`Form::Full`], reads `bits`, if it can do so without a
    /// register. The caller still has to keep to one literal and to the constant bus.
    pub fn constant(&self, op: Op, index: usize, bits: u64) -> Option<Operand> {
        let ty = op.info().srcs[index];
        match ty.class {
            Class::Literal => Some(Operand::Literal((bits & ty.data.constant_mask()) as u32)),
            _ if self.takes_literal(op, index, Form::Full) => Operand::constant(bits, ty.data),
            _ if self.takes_inline(op, index) => Operand::inline(bits, ty.data),
            _ => None,
        }
    }

    /// Whether `srcs[index]` of `op` may be an inline constant in [`Form::Full`].
    pub fn takes_inline(&self, op: Op, index: usize) -> bool {
        match (op.info().srcs[index].class, op.unit()) {
            _ if matches!(op, Op::SMovrelsB32 | Op::SMovrelsB64 | Op::SSetpcB64 | Op::SSwappcB64) => false,
            (Class::Scalar, Unit::Vmem) => self.generation != crate::Generation::Rdna4,
            (Class::Scalar, Unit::Salu) => op.info().encoding != crate::Encoding::Sopk,
            (Class::Any, _) => index == 0 || self.has_vop3(op),
            (class, _) => matches!(class, Class::Scalar | Class::Accumulator),
        }
    }

    /// Whether `srcs[index]` of `op` may be a literal in `form`.
    pub fn takes_literal(&self, op: Op, index: usize, form: Form) -> bool {
        match (op.info().srcs[index].class, op.unit(), form) {
            (Class::Literal, ..) => true,
            (Class::Scalar, Unit::Salu, _) => {
                self.takes_inline(op, index) && !matches!(op, Op::SBarrierSignal | Op::SBarrierSignalIsfirst)
            }
            (Class::Any | Class::Scalar, Unit::Valu, Form::Full) if self.has_vop3(op) => {
                self.supports(Features::VOP3_LITERAL)
                    && (op, index) != (Op::VReadlaneB32, 1)
                    && (op, index) != (Op::VWritelaneB32, 1)
            }
            (Class::Any, Unit::Valu, Form::Full | Form::Short | Form::DualX | Form::DualY) => index == 0,
            _ => false,
        }
    }
}
