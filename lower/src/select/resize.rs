//! Extension and truncation of integers.

use wavelift_ir::{BinaryOp, Type, Value};
use wavelift_isa::Op;

use super::{Content, Selector, Src, Word};

impl Selector<'_> {
    /// An integer of up to 32 bits, extended to 32.
    pub(super) fn extended32(&mut self, value: Value, signed: bool) -> Src {
        let ty = self.func.ty(value);
        let wanted = if signed { Content::SignExtended } else { Content::ZeroExtended };
        if let Some(bits) = self.func.as_constant(value) {
            return Src::imm(if signed { ty.sign_extend(bits) as u32 } else { bits as u32 });
        }
        match self.slot(value).content {
            Content::Mask => {
                let one = if signed { Word::ONES } else { Word::Const(1) };
                self.choose_words(value, &[one], &[Word::ZERO])[0].into()
            }
            content if content == wanted || ty.bits() == 32 || ty == Type::I1 && !signed => self.src(value),
            _ => {
                let (word, offset) = self.origin(value);
                self.bit_field(word.into(), offset, ty.bits(), signed)
            }
        }
    }

    pub(super) fn extend(&mut self, value: Value, signed: bool) {
        let source = self.args(value)[0];
        let low = self.extended32(source, signed);
        if self.func.ty(value).bits() <= 32 {
            return self.define_as(
                value,
                &[low.word()],
                if signed { Content::SignExtended } else { Content::ZeroExtended },
            );
        }
        let high = if signed && self.bits.leading_zeros(source) == 0 { self.sign_of(low) } else { Src::ZERO };
        self.define(value, Src::pair(low, high));
    }

    pub(super) fn truncate(&mut self, value: Value) {
        let source = self.args(value)[0];
        let low = Src::from(self.word_of(source, 0));
        let (bits, dropped) = (self.func.ty(value).bits(), self.func.ty(source).bits() - self.func.ty(value).bits());
        let is_clean = self.func.ty(source).bits() >= 32 && self.bits.leading_zeros(source) >= dropped;
        if bits > 1 {
            return self.define_as(value, &[low.word()], if is_clean { Content::ZeroExtended } else { Content::Bits });
        }
        let bit = if is_clean { low } else { self.bitwise32(BinaryOp::And, low, Src::imm(1)) };
        let mask = self.alu(Op::VCmpNeU32, &[Src::ZERO, bit]);
        self.define_mask(value, mask);
    }
}
