//! Floating-point arithmetic, comparisons and conversions.

use wavelift_ir::{self as ir, BinaryOp, CastOp, FloatOp, Intrinsic, Scalar, Type, Value};
use wavelift_isa::{Comparer, Condition, Data, Mods, Op};

use super::{Content, Result, Selector, Src};
use crate::modes::mode_need;

impl Selector<'_> {
    /// The opcode for `ty` among those for f16, f32 and f64.
    fn by_type<T: Copy>(&self, value: Value, ty: Type, choices: &[T]) -> Result<T> {
        let index = [Type::F16, Type::F32, Type::F64].iter().position(|&known| known == ty);
        index.and_then(|index| choices.get(index).copied()).ok_or_else(|| self.cannot_select(value))
    }

    /// Emits `op` in the mode of `value`, with negations and absolute values of `args` as source modifiers.
    fn float_alu(&mut self, value: Value, op: Op, args: &[Value], mut mods: Mods) -> [Src; 2] {
        let mut srcs = [Src::None; 3];
        for (index, &(mut arg)) in args.iter().enumerate() {
            let takes_abs = !self.target.def_type(op, 1).is_present();
            while op.info().srcs[index].data.is_float() && !self.func.ty(arg).is_vector() {
                match self.func.op(arg) {
                    ir::Op::Float(FloatOp::Neg) if mods.abs >> index & 1 == 0 => mods.neg ^= 1 << index,
                    ir::Op::Float(FloatOp::Abs) if takes_abs => mods.abs |= 1 << index,
                    _ => break,
                }
                arg = self.args(arg)[0];
            }
            srcs[index] = self.src(arg);
        }
        let results = self.alu_with(op, &srcs[..args.len()], mods);
        self.set_mode(value);
        results
    }

    /// Gives the last instruction the mode of `value`.
    pub(super) fn set_mode(&mut self, value: Value) {
        let op = self.last().op;
        self.last().mode = mode_need(self.func.values[value].mode, self.target.mode_fields(op));
    }

    pub(super) fn float(&mut self, value: Value, op: FloatOp) -> Result {
        let (ty, args) = (self.func.ty(value), self.args(value));
        let mut mods = Mods::default();
        let packed = |f16, f32| if ty.scalar == Scalar::F16 { f16 } else { f32 };
        let opcode = match op {
            FloatOp::Neg | FloatOp::Abs | FloatOp::CopySign => {
                self.sign_operation(value, op);
                return Ok(());
            }
            FloatOp::Add | FloatOp::Sub if ty.is_vector() => packed(Op::VPkAddF16, Op::VPkAddF32),
            FloatOp::Mul if ty.is_vector() => packed(Op::VPkMulF16, Op::VPkMulF32),
            FloatOp::Fma if ty.is_vector() => packed(Op::VPkFmaF16, Op::VPkFmaF32),
            FloatOp::Min if ty.is_vector() => Op::VPkMinF16,
            FloatOp::Max | FloatOp::Canonicalize if ty.is_vector() => Op::VPkMaxF16,
            FloatOp::Add => self.by_type(value, ty, &[Op::VAddF16, Op::VAddF32, Op::VAddF64])?,
            FloatOp::Sub => self.by_type(value, ty, &[Op::VSubF16, Op::VSubF32, Op::VAddF64])?,
            FloatOp::Mul => self.by_type(value, ty, &[Op::VMulF16, Op::VMulF32, Op::VMulF64])?,
            FloatOp::Fma => self.by_type(value, ty, &[Op::VFmaF16, Op::VFmaF32, Op::VFmaF64])?,
            FloatOp::Min => self.by_type(value, ty, &[Op::VMinF16, Op::VMinF32, Op::VMinF64])?,
            FloatOp::Max | FloatOp::Canonicalize => {
                self.by_type(value, ty, &[Op::VMaxF16, Op::VMaxF32, Op::VMaxF64])?
            }
            FloatOp::Floor => self.by_type(value, ty, &[Op::VFloorF16, Op::VFloorF32, Op::VFloorF64])?,
            FloatOp::Ceil => self.by_type(value, ty, &[Op::VCeilF16, Op::VCeilF32, Op::VCeilF64])?,
            FloatOp::Trunc => self.by_type(value, ty, &[Op::VTruncF16, Op::VTruncF32, Op::VTruncF64])?,
            FloatOp::RoundEven => self.by_type(value, ty, &[Op::VRndneF16, Op::VRndneF32, Op::VRndneF64])?,
            FloatOp::Ldexp => self.by_type(value, ty, &[Op::VLdexpF16, Op::VLdexpF32, Op::VLdexpF64])?,
            _ => return Err(self.cannot_select(value)),
        };
        if op == FloatOp::Sub && !matches!(opcode, Op::VSubF16 | Op::VSubF32) {
            mods.neg = 0b10;
        }
        if ty.is_vector() {
            (mods.abs, mods.op_sel_hi) = (mods.neg, 0b111);
        }
        let twice = [args[0]; 2];
        let result = self.float_alu(value, opcode, if op == FloatOp::Canonicalize { &twice } else { args }, mods)[0];
        self.define(value, result);
        Ok(())
    }

    fn sign_operation(&mut self, value: Value, op: FloatOp) {
        let (ty, args) = (self.func.ty(value), self.args(value));
        let signs: u32 = if ty.element_bits() == 16 { 0x8000_8000 >> (32 - ty.bits()) } else { 1 << 31 };
        let mut words = self.words(args[0]);
        for (index, word) in words.iter_mut().enumerate().skip(usize::from(ty == Type::F64)) {
            let src = Src::from(*word);
            let changed = match op {
                FloatOp::Neg => self.bitwise32(BinaryOp::Xor, src, Src::imm(signs)),
                FloatOp::Abs => self.bitwise32(BinaryOp::And, src, Src::imm(!signs)),
                _ => {
                    let sign = self.word_of(args[1], index);
                    self.alu(Op::VBfiB32, &[Src::imm(signs), sign.into(), src])
                }
            };
            *word = changed.word();
        }
        self.define_words(value, &words);
    }

    /// The lane mask of a comparison or a class test, or of the comparison's opposite.
    pub(super) fn float_compare(&mut self, value: Value, opposite: bool) -> Result<Src> {
        let args = self.args(value);
        let ty = self.func.ty(args[0]);
        let cond = match self.func.op(value) {
            ir::Op::FCmp(cond) => cond.bits() ^ if opposite { 15 } else { 0 },
            ir::Op::FClass(classes) => {
                let op = self.by_type(value, ty, &[Op::VCmpClassF16, Op::VCmpClassF32, Op::VCmpClassF64])?;
                let srcs = [self.src(args[0]), Src::imm(classes.into())];
                return Ok(self.alu(op, &srcs));
            }
            _ => return Err(self.cannot_select(value)),
        };
        if let 0 | 15 = cond {
            return Ok(self.constant_mask(cond == 15));
        }
        let condition = Condition::from_bits(cond & 8 | (cond & 3) << 1 | cond >> 2 & 1);
        let data = self.by_type(value, ty, &[Data::F16, Data::F32, Data::F64])?;
        let op = Op::compare(Comparer::Vector, condition, data).ok_or_else(|| self.cannot_select(value))?;
        Ok(self.float_alu(value, op, args, Mods::default())[0])
    }

    pub(super) fn float_conversion(&mut self, value: Value, op: CastOp) -> Result {
        let args = self.args(value);
        let signed = matches!(op, CastOp::FpToSi | CastOp::FpToSiSat | CastOp::SiToFp);
        let opcode = match (self.func.ty(args[0]), self.func.ty(value)) {
            (Type::F16, Type::F32) => Op::VCvtF32F16,
            (Type::F32, Type::F16) => Op::VCvtF16F32,
            (Type::F32, Type::F64) => Op::VCvtF64F32,
            (Type::F64, Type::F32) => Op::VCvtF32F64,
            (Type::F32, Type::I32) => [Op::VCvtU32F32, Op::VCvtI32F32][usize::from(signed)],
            (Type::F64, Type::I32) => [Op::VCvtU32F64, Op::VCvtI32F64][usize::from(signed)],
            (Type::I32, Type::F32) => [Op::VCvtF32U32, Op::VCvtF32I32][usize::from(signed)],
            (Type::I32, Type::F64) => [Op::VCvtF64U32, Op::VCvtF64I32][usize::from(signed)],
            _ => return Err(self.cannot_select(value)),
        };
        let result = self.float_alu(value, opcode, args, Mods::default())[0];
        // Integer work on a uniform result, such as the rest of a division, belongs on the scalar unit.
        let result =
            if self.func.ty(value).is_int() && self.is_uniform(value) { self.to_scalar(result) } else { result };
        self.define(value, result);
        Ok(())
    }

    pub(super) fn float_intrinsic(&mut self, value: Value, intrinsic: Intrinsic) -> Result {
        let args = self.args(value);
        let ty = args.first().map_or(Type::VOID, |&arg| self.func.ty(arg));
        let choices: &[Op] = match intrinsic {
            Intrinsic::Rcp => &[Op::VRcpF16, Op::VRcpF32, Op::VRcpF64],
            Intrinsic::Rsq => &[Op::VRsqF16, Op::VRsqF32, Op::VRsqF64],
            Intrinsic::Sqrt => &[Op::VSqrtF16, Op::VSqrtF32, Op::VSqrtF64],
            Intrinsic::Exp2 => &[Op::VExpF16, Op::VExpF32],
            Intrinsic::Log2 => &[Op::VLogF16, Op::VLogF32],
            Intrinsic::Sin => &[Op::VSinF16, Op::VSinF32],
            Intrinsic::Cos => &[Op::VCosF16, Op::VCosF32],
            Intrinsic::Fract => &[Op::VFractF16, Op::VFractF32, Op::VFractF64],
            Intrinsic::FrexpMant => &[Op::VFrexpMantF16, Op::VFrexpMantF32, Op::VFrexpMantF64],
            Intrinsic::FrexpExp => &[Op::VFrexpExpI16F16, Op::VFrexpExpI32F32, Op::VFrexpExpI32F64],
            Intrinsic::TrigPreop => &[Op::VTrigPreopF64; 3],
            Intrinsic::FMed3 => &[Op::VMed3F16, Op::VMed3F32],
            Intrinsic::Mad => &[Op::VMadF16, Op::VMadF32],
            Intrinsic::DivFixup => &[Op::VDivFixupF16, Op::VDivFixupF32, Op::VDivFixupF64],
            Intrinsic::CvtPkRtz => &[Op::VCvtPkRtzF16F32; 2],
            Intrinsic::DivScale => {
                let op = if ty == Type::F32 { Op::VDivScaleF32 } else { Op::VDivScaleF64 };
                // The first source must be the very operand that one of the others is.
                let [numerator, denominator] = [0, 1].map(|index| {
                    let src = self.src(args[index]);
                    Src::Fixed(self.vgprs(src))
                });
                let first = if self.immediate(value, 2) == 1 { numerator } else { denominator };
                let [scaled, flag] = self.alu_with(op, &[first, denominator, numerator], Mods::default());
                self.set_mode(value);
                self.define(value, scaled);
                self.define_result(value, 1, &flag.words(), Content::Mask);
                return Ok(());
            }
            Intrinsic::DivFmas => {
                let op = if ty == Type::F32 { Op::VDivFmasF32 } else { Op::VDivFmasF64 };
                let flag = self.mask(args[3]);
                self.write_special(self.target.vcc(), flag);
                let result = self.glued(|s| s.float_alu(value, op, &args[..3], Mods::default())[0]);
                self.define(value, result);
                return Ok(());
            }
            Intrinsic::FDot2 | Intrinsic::FDot2Bf16 => {
                let op = if intrinsic == Intrinsic::FDot2 { Op::VDot2F32F16 } else { Op::VDot2F32Bf16 };
                let mods = Mods { clamp: self.immediate(value, 3) == 1, op_sel_hi: 0b111, ..Mods::default() };
                let result = self.float_alu(value, op, &args[..3], mods)[0];
                self.define(value, result);
                return Ok(());
            }
            _ => &[],
        };
        let op = self.by_type(value, ty, choices)?;
        let result = self.float_alu(value, op, args, Mods::default())[0];
        self.define(value, result);
        Ok(())
    }
}
