//! Conversions to and from 8-bit floats.

use wavelift_ir::{BinaryOp, Element, Intrinsic, Value};
use wavelift_isa::{Mods, Op, Operand};

use super::{Selector, Src};

/// From fp8, from bf8, to fp8 and to bf8.
fn scaled_opcodes(wide: Element) -> [Op; 4] {
    use Op::*;
    match wide {
        Element::F16 => [VCvtScalef32PkF16Fp8, VCvtScalef32PkF16Bf8, VCvtScalef32PkFp8F16, VCvtScalef32PkBf8F16],
        Element::BF16 => [VCvtScalef32PkBf16Fp8, VCvtScalef32PkBf16Bf8, VCvtScalef32PkFp8Bf16, VCvtScalef32PkBf8Bf16],
        _ => [VCvtScalef32PkF32Fp8, VCvtScalef32PkF32Bf8, VCvtScalef32PkFp8F32, VCvtScalef32PkBf8F32],
    }
}

impl Selector<'_> {
    /// None if `intrinsic` is no such conversion.
    pub(super) fn fp8_conversion(&mut self, value: Value, intrinsic: Intrinsic) -> Option<Src> {
        use Intrinsic::*;
        let args = self.args(value);
        Some(match intrinsic {
            CvtF32Fp8(bf8) => self.widen_fp8(value, if bf8 { Op::VCvtF32Bf8 } else { Op::VCvtF32Fp8 }, 8),
            CvtPkF32Fp8(bf8) => self.widen_fp8(value, if bf8 { Op::VCvtPkF32Bf8 } else { Op::VCvtPkF32Fp8 }, 16),
            CvtPkFp8F32(bf8) => {
                let [a, b, old] = self.srcs(args);
                let old = Operand::Virt(self.own_register(old.word(), true));
                let mods = Mods { op_sel: (self.immediate(value, 3) as u8) << 3, ..Mods::default() };
                let packed = self.alu_with(if bf8 { Op::VCvtPkBf8F32 } else { Op::VCvtPkFp8F32 }, &[a, b], mods)[0];
                self.last().old = old;
                self.set_mode(value);
                packed
            }
            ScaledFromFp8(bf8, wide) => {
                let (srcs, op_sel) = (self.srcs::<2>(args), self.immediate(value, 2) as u8 & 1);
                let pair =
                    self.alu_with(scaled_opcodes(wide)[usize::from(bf8)], &srcs, Mods { op_sel, ..Mods::default() })[0];
                self.set_mode(value);
                pair
            }
            ScaledToFp8(bf8, wide) => {
                let last = args.len() - 1;
                let srcs: Vec<Src> = args[..last].iter().map(|&arg| self.src(arg)).collect();
                let old = Operand::Virt(self.own_register(srcs[0].word(), true));
                let mods = Mods { op_sel: (self.immediate(value, last) as u8 & 1) << 3, ..Mods::default() };
                let packed = self.alu_with(scaled_opcodes(wide)[2 + usize::from(bf8)], &srcs[1..], mods)[0];
                self.last().old = old;
                self.set_mode(value);
                packed
            }
            _ => return None,
        })
    }

    /// `(packed, which field of `bits`)`.
    fn widen_fp8(&mut self, value: Value, op: Op, bits: u32) -> Src {
        let packed = self.src(self.args(value)[0]);
        let field = self.shift32(BinaryOp::LShr, packed, Src::imm(self.immediate(value, 1).wrapping_mul(bits) % 32));
        let result = self.alu(op, &[field]);
        self.set_mode(value);
        result
    }
}
