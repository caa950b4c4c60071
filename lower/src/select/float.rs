//! Floating-point arithmetic, comparisons and conversions.
//!
//! A value is first given a [`Plan`]: an opcode over IR operands. Folds such as clamp then amend the plan of their
//! operand, and `float_sources.rs` turns the plan into an instruction.

use smallvec::SmallVec;
use wavelift_ir::{self as ir, BinaryOp, CastOp, FloatOp, Intrinsic, Rounding, Scalar, Type, Value};
use wavelift_isa::{Comparer, Condition, Data, HardwareRegister, Mods, Op, Operand};

use super::{Content, Result, Rules, Selector, Src};
use crate::modes::mode_need;

/// One source of a [`Plan`].
#[derive(Clone, Copy)]
pub(super) enum Input {
    Value(Value),
    Negated(Value),
    Bits(u32),
}

/// An instruction that is yet to be emitted.
#[derive(Clone)]
pub(super) struct Plan {
    pub op: Op,
    pub inputs: SmallVec<[Input; 3]>,
    pub clamp: bool,
    pub omod: u8,
    /// The IR instruction whose mode it runs in.
    pub value: Value,
}

impl Plan {
    pub fn new(value: Value, op: Op, args: &[Value]) -> Plan {
        Plan { op, inputs: args.iter().map(|&arg| Input::Value(arg)).collect(), clamp: false, omod: 0, value }
    }
}

/// The choice for `ty` among those for f16, f32, f64, f16x2 and f32x2.
pub(super) fn by_type<T: Copy>(ty: Type, choices: &[T]) -> Option<T> {
    let index = match (ty.scalar, ty.lanes) {
        (Scalar::F16, 1) => 0,
        (Scalar::F32, 1) => 1,
        (Scalar::F64, 1) => 2,
        (Scalar::F16, 2) => 3,
        (Scalar::F32, 2) => 4,
        _ => return None,
    };
    choices.get(index).copied()
}

fn arithmetic_opcodes(op: FloatOp) -> &'static [Op] {
    match op {
        FloatOp::Add => &[Op::VAddF16, Op::VAddF32, Op::VAddF64, Op::VPkAddF16, Op::VPkAddF32],
        FloatOp::Sub => &[Op::VSubF16, Op::VSubF32, Op::VAddF64, Op::VPkAddF16, Op::VPkAddF32],
        FloatOp::Mul => &[Op::VMulF16, Op::VMulF32, Op::VMulF64, Op::VPkMulF16, Op::VPkMulF32],
        FloatOp::Fma => &[Op::VFmaF16, Op::VFmaF32, Op::VFmaF64, Op::VPkFmaF16, Op::VPkFmaF32],
        FloatOp::Min => &[Op::VMinF16, Op::VMinF32, Op::VMinF64, Op::VPkMinF16],
        FloatOp::Max | FloatOp::Canonicalize => &[Op::VMaxF16, Op::VMaxF32, Op::VMaxF64, Op::VPkMaxF16],
        FloatOp::Minimum => &[Op::VMinimumF16, Op::VMinimumF32, Op::VMinimumF64],
        FloatOp::Maximum => &[Op::VMaximumF16, Op::VMaximumF32, Op::VMaximumF64],
        FloatOp::Floor => &[Op::VFloorF16, Op::VFloorF32, Op::VFloorF64],
        FloatOp::Ceil => &[Op::VCeilF16, Op::VCeilF32, Op::VCeilF64],
        FloatOp::Trunc => &[Op::VTruncF16, Op::VTruncF32, Op::VTruncF64],
        FloatOp::RoundEven => &[Op::VRndneF16, Op::VRndneF32, Op::VRndneF64],
        FloatOp::Ldexp => &[Op::VLdexpF16, Op::VLdexpF32, Op::VLdexpF64],
        _ => &[],
    }
}

/// By the type of the first argument.
fn intrinsic_opcodes(intrinsic: Intrinsic) -> &'static [Op] {
    match intrinsic {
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
        _ => &[],
    }
}

impl Selector<'_> {
    /// Gives the last instruction the mode of `value`.
    pub(super) fn set_mode(&mut self, value: Value) {
        let op = self.last().op;
        self.last().mode = mode_need(self.func.values[value].mode, self.target.mode_fields(op));
    }

    /// The one instruction for `value`, if there is one, that takes in no other arithmetic.
    pub(super) fn plan(&self, value: Value) -> Option<Plan> {
        let args = self.args(value);
        match self.func.op(value) {
            ir::Op::Float(op) => self.mixed_plan(value).or_else(|| self.arithmetic_plan(value, op)),
            ir::Op::Cast(op) if op.is_float_conversion() => self.conversion_plan(value, op),
            ir::Op::Intrinsic(intrinsic @ (Intrinsic::FDot2 | Intrinsic::FDot2Bf16)) => {
                let op = if intrinsic == Intrinsic::FDot2 { Op::VDot2F32F16 } else { Op::VDot2F32Bf16 };
                Some(Plan { clamp: self.immediate(value, 3) == 1, ..Plan::new(value, op, &args[..3]) })
            }
            ir::Op::Intrinsic(intrinsic) => {
                Some(Plan::new(value, by_type(self.func.ty(*args.first()?), intrinsic_opcodes(intrinsic))?, args))
            }
            _ => None,
        }
    }

    fn arithmetic_plan(&self, value: Value, op: FloatOp) -> Option<Plan> {
        let args = self.args(value);
        let opcode = by_type(self.func.ty(value), arithmetic_opcodes(op))?;
        Some(match opcode {
            _ if op == FloatOp::Canonicalize => Plan::new(value, opcode, &[args[0]; 2]),
            Op::VSubF16 | Op::VSubF32 => Plan::new(value, opcode, args),
            _ if op == FloatOp::Sub => Plan {
                inputs: [Input::Value(args[0]), Input::Negated(args[1])].into_iter().collect(),
                ..Plan::new(value, opcode, &[])
            },
            Op::VMinimumF32 if !self.target.has(opcode) => {
                Plan::new(value, Op::VMinimum3F32, &[args[0], args[1], args[1]])
            }
            Op::VMaximumF32 if !self.target.has(opcode) => {
                Plan::new(value, Op::VMaximum3F32, &[args[0], args[1], args[1]])
            }
            _ => Plan::new(value, opcode, args),
        })
    }

    fn conversion_plan(&self, value: Value, op: CastOp) -> Option<Plan> {
        let arg = self.args(value)[0];
        let signed = usize::from(matches!(op, CastOp::FpToSi | CastOp::FpToSiSat | CastOp::SiToFp));
        let opcode = match (self.func.ty(arg), self.func.ty(value)) {
            (Type::F16, Type::F32) => Op::VCvtF32F16,
            // This one ignores the rounding field, and so needs no switch.
            (Type::F32, Type::F16) if self.func.values[value].mode.f16_f64.rounding == Rounding::Zero => {
                return Some(Plan::new(value, Op::VCvtPkRtzF16F32, &[arg; 2]));
            }
            (Type::F32, Type::F16) => Op::VCvtF16F32,
            (Type::F32, Type::BF16) => return Some(Plan::new(value, Op::VCvtPkBf16F32, &[arg; 2])),
            (Type::F32, Type::F64) => Op::VCvtF64F32,
            // That takes several instructions; see `narrow_dynamically`.
            (Type::F64, Type::F32) if self.func.values[value].mode.f32.rounding == Rounding::Dynamic => return None,
            (Type::F64, Type::F32) => Op::VCvtF32F64,
            (Type::F32, Type::I32) => [Op::VCvtU32F32, Op::VCvtI32F32][signed],
            (Type::F64, Type::I32) => [Op::VCvtU32F64, Op::VCvtI32F64][signed],
            (Type::I32, Type::F32) => [Op::VCvtF32U32, Op::VCvtF32I32][signed],
            (Type::I32, Type::F64) => [Op::VCvtF64U32, Op::VCvtF64I32][signed],
            _ => return None,
        };
        Some(Plan::new(value, opcode, &[arg]))
    }

    /// Defines a value that takes one instruction.
    fn select_plan(&mut self, value: Value) -> Result {
        let folded = self.folded_plan(value).or_else(|| self.three_way_plan(value));
        let is_folded = folded.is_some();
        let plan = folded.or_else(|| self.plan(value)).ok_or_else(|| self.cannot_select(value))?;
        self.explain_mixing(value);
        let result = self.emit_plan(&plan)[0];
        self.define(value, result);
        self.slot_mut(value).is_folded = is_folded;
        Ok(())
    }

    pub(super) fn float(&mut self, value: Value, op: FloatOp) -> Result {
        match op {
            FloatOp::Neg | FloatOp::Abs | FloatOp::CopySign => self.sign_operation(value, op),
            _ => self.select_plan(value)?,
        }
        Ok(())
    }

    /// These move bits, and so never flush.
    fn sign_operation(&mut self, value: Value, op: FloatOp) {
        let (ty, args) = (self.func.ty(value), self.args(value));
        let signs: u32 = if ty.element_bits() == 16 { 0x8000_8000 >> (32 - ty.bits()) } else { 1 << 31 };
        let sets_sign = op == FloatOp::Neg && self.func.op(args[0]) == ir::Op::Float(FloatOp::Abs);
        let mut words = self.words(if sets_sign { self.args(args[0])[0] } else { args[0] });
        for (index, word) in words.iter_mut().enumerate().skip(usize::from(ty == Type::F64)) {
            let src = Src::from(*word);
            let changed = match op {
                _ if sets_sign => self.bitwise32(BinaryOp::Or, src, Src::imm(signs)),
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
        let plan = match self.func.op(value) {
            ir::Op::FCmp(cond) => {
                let cond = cond.bits() ^ if opposite { 15 } else { 0 };
                if let 0 | 15 = cond {
                    return Ok(self.constant_mask(cond == 15));
                }
                let condition = Condition::from_bits(cond & 8 | (cond & 3) << 1 | cond >> 2 & 1);
                let data = by_type(ty, &[Data::F16, Data::F32, Data::F64]);
                data.and_then(|data| Op::compare(Comparer::Vector, condition, data))
                    .map(|op| Plan::new(value, op, args))
            }
            ir::Op::FClass(classes) => by_type(ty, &[Op::VCmpClassF16, Op::VCmpClassF32, Op::VCmpClassF64]).map(|op| {
                let mut plan = Plan::new(value, op, args);
                plan.inputs.push(Input::Bits(classes.into()));
                plan
            }),
            _ => None,
        };
        let plan = plan.ok_or_else(|| self.cannot_select(value))?;
        Ok(self.emit_plan(&plan)[0])
    }

    pub(super) fn float_conversion(&mut self, value: Value) -> Result {
        match self.convert_byte(value).or_else(|| self.narrow_dynamically(value)) {
            Some(result) => self.define(value, result),
            None => self.select_plan(value)?,
        }
        // Integer work on a uniform result, such as the rest of a division, belongs on the scalar unit.
        if self.func.ty(value).is_int() && self.is_uniform(value) {
            let result = self.src(value);
            let result = self.in_sgprs(result);
            self.define(value, result);
        }
        Ok(())
    }

    /// Sources disagree on which rounding field `v_cvt_f32_f64` reads. A constant mode is put in both by `expand`; a
    /// dynamic one is copied from the f32 field for this one instruction.
    fn narrow_dynamically(&mut self, value: Value) -> Option<Src> {
        let (inst, arg) = (&self.func.values[value], self.args(value)[0]);
        if (self.func.ty(arg), inst.ty, inst.mode.f32.rounding) != (Type::F64, Type::F32, Rounding::Dynamic) {
            return None;
        }
        let fields = |offset, size| Mods {
            imm: HardwareRegister { id: HardwareRegister::MODE, offset, size }.pack(),
            ..Mods::default()
        };
        let saved = self.alu_with(Op::SGetregB32, &[], fields(0, 4))[0];
        Some(self.glued(|s| {
            s.alu_with(Op::SSetregB32, &[saved], fields(2, 2));
            let result = s.emit_plan(&Plan::new(value, Op::VCvtF32F64, &[arg]))[0];
            s.alu_with(Op::SSetregB32, &[saved], fields(0, 4));
            result
        }))
    }

    /// Converts an unsigned byte to f32 from wherever it lies in its register.
    fn convert_byte(&mut self, value: Value) -> Option<Src> {
        let arg = self.args(value)[0];
        if self.func.ty(value) != Type::F32 || self.func.ty(arg) != Type::I32 {
            return None;
        }
        let shifted = |whole: Value| match (self.func.op(whole), self.args(whole)) {
            (ir::Op::Binary(BinaryOp::LShr), &[source, by]) => {
                self.constant(by).filter(|by| matches!(by, 8 | 16 | 24)).map(|by| (source, by as u32))
            }
            _ => None,
        };
        let (word, offset) = match (self.func.op(arg), self.args(arg)) {
            (ir::Op::Cast(CastOp::ZExt), &[byte]) if self.func.ty(byte) == Type::I8 => self.origin(byte),
            (ir::Op::Binary(BinaryOp::And), &[whole, mask]) if self.constant(mask) == Some(0xff) => {
                let (source, offset) = shifted(whole).unwrap_or((whole, 0));
                (self.word_of(source, 0), offset)
            }
            _ => {
                let (source, offset) = shifted(arg).filter(|&(_, offset)| offset == 24)?;
                (self.word_of(source, 0), offset)
            }
        };
        self.note(Rules::BYTE_CONVERSION);
        let op = [Op::VCvtF32Ubyte0, Op::VCvtF32Ubyte1, Op::VCvtF32Ubyte2, Op::VCvtF32Ubyte3][offset as usize / 8];
        Some(self.alu(op, &[word.into()]))
    }

    pub(super) fn float_intrinsic(&mut self, value: Value, intrinsic: Intrinsic) -> Result {
        let (args, is_double) = (self.args(value), self.func.ty(value) == Type::F64);
        let result = match intrinsic {
            Intrinsic::DivScale => {
                let [scaled, flag] = self.div_scale(value);
                self.define_result(value, 1, &flag.words(), Content::Mask);
                scaled
            }
            Intrinsic::DivFmas => {
                let plan = Plan::new(value, if is_double { Op::VDivFmasF64 } else { Op::VDivFmasF32 }, &args[..3]);
                let flag = self.mask(args[3]);
                self.write_special(self.target.vcc(), flag);
                self.glued(|s| s.emit_plan(&plan)[0])
            }
            Intrinsic::FrexpExp if self.func.ty(args[0]) == Type::F16 && self.func.ty(value) == Type::I32 => {
                let short = self.emit_plan(&Plan::new(value, Op::VFrexpExpI16F16, args))[0];
                self.bit_field(short, 0, 16, true)
            }
            _ => return self.select_plan(value),
        };
        self.define(value, result);
        Ok(())
    }

    /// The first source must be the very operand that one of the others is.
    fn div_scale(&mut self, value: Value) -> [Src; 2] {
        let args = self.args(value);
        let scaled = 1 - self.immediate(value, 2) as usize;
        if self.func.ty(value) == Type::F32 {
            return self.emit_plan(&Plan::new(value, Op::VDivScaleF32, &[args[scaled], args[1], args[0]]));
        }
        let srcs = [0, 1].map(|index| {
            let src = self.src(args[index]);
            let is_inline = src.constant().is_some_and(|bits| Operand::inline(bits, Data::F64).is_some());
            if is_inline { src } else { Src::Fixed(self.vgprs(src)) }
        });
        let results = self.alu_with(Op::VDivScaleF64, &[srcs[scaled], srcs[1], srcs[0]], Mods::default());
        self.set_mode(value);
        results
    }
}
