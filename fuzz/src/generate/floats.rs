//! Floats that later code may use. Only exact operations make them, and a result whose bits the IR leaves open (a NaN,
//! or one that may be flushed) is replaced by a constant before anything can look at it.

use fastrand::Rng;
use wavelift_ir::{
    BinaryOp, CastOp, Denormal, FloatCond, FloatOp, Intrinsic, Memory, Op, Rounding, Scalar, Type, TypeMode, Value,
};

use super::{FLOAT_INPUT_BYTES, INPUT_BYTES, Recipe, Writer, pick};

/// In the order that the input has them.
pub const FLOAT_TYPES: [Type; 4] = [Type::F32, Type::F16, Type::F64, Type::BF16];

/// Masks of [`Op::FClass`].
pub const NAN: u16 = 0x3;
const ZERO: u16 = 0x60;
const DENORMAL: u16 = 0x90;

/// The bits of one element; zero if the exponent is too low.
pub fn power_of_two(ty: Type, exponent: i32) -> u128 {
    let bias = (1 << (ty.element_bits() - 2 - ty.fraction_bits())) - 1;
    (exponent.saturating_add(bias).max(0) as u128) << ty.fraction_bits()
}

pub fn edge_float(rng: &mut Rng, ty: Type) -> u128 {
    let fraction_bits = ty.fraction_bits();
    let (most, full) = ((1u128 << (ty.bits() - 1 - fraction_bits)) - 1, (1u128 << fraction_bits) - 1);
    let exponent = match rng.u8(..14) {
        0..3 => 0,
        3 => 1,
        4 => most - rng.u128(1..3),
        5 => most,
        6 | 7 => most / 2,
        8 | 9 => most / 2 - 2 + rng.u128(..8),
        // Its last bits, and so the remainder of a division, are denormal.
        10 => u128::from(fraction_bits) + rng.u128(..4),
        // Its square is denormal, or it is so as a half.
        11 => pick(rng, &[most / 4, (most / 2).saturating_sub(20)]) + rng.u128(..4),
        _ => rng.u128(..most),
    };
    // Short fractions make exact results and ties.
    let (any, short) = (rng.u128(..full), rng.u128(..full) & !(full >> rng.u32(1..fraction_bits)));
    let fraction = pick(rng, &[0, 0, 0, 1, full, full / 2 + 1, short, any, any, any]);
    u128::from(rng.bool()) << (ty.bits() - 1) | exponent << fraction_bits | fraction
}

/// From 1/8 to 8 in size.
pub fn moderate_float(rng: &mut Rng, ty: Type) -> u128 {
    let sign = u128::from(rng.u8(..3) == 0) << (ty.bits() - 1);
    sign | power_of_two(ty, rng.i32(-3..3)) | u128::from(rng.u64(..1 << ty.fraction_bits()))
}

impl Recipe {
    pub fn float_type(&self, rng: &mut Rng) -> Type {
        let main = self.main_float;
        pick(rng, &[main, main, main, main, main, Type::F32, Type::F32, Type::F16, Type::F64, Type::BF16])
    }
}

impl Writer<'_> {
    /// Appends an operation, which has a mode of its own in `odds` of a hundred cases.
    pub fn in_some_mode(&mut self, op: Op, ty: Type, args: &[Value], odds: u8) -> Value {
        let value = self.b.push(op, ty, args);
        if op.has_mode() && self.chance(odds) {
            self.b.func.values[value].mode = self.recipe.instruction_mode(self.rng, self.b.mode);
        }
        // These are the conversions of `llvm.fptrunc.round`.
        let is_step =
            |from: Type| matches!((from.scalar, ty.scalar), (Scalar::F64, Scalar::F32) | (Scalar::F32, Scalar::F16));
        if op == Op::Cast(CastOp::FpTrunc) && self.recipe.modes && is_step(self.ty(args[0])) && self.chance(40) {
            self.b.func.values[value].mode.of_mut(ty).rounding =
                pick(self.rng, &[Rounding::Up, Rounding::Down, Rounding::Zero]);
        }
        value
    }

    /// Every work-item must get here.
    pub fn set_rounding(&mut self) {
        self.only_uniform = true;
        let code = if self.chance(20) { self.b.i32(self.rng.i32(8..20)) } else { self.below(Type::I32, 4) };
        let code = match self.b.func.as_constant(code) {
            Some(_) => code,
            None => self.guard(|w| w.b.intrinsic(Intrinsic::ReadFirstLane, Type::I32, &[code])),
        };
        self.b.intrinsic(Intrinsic::SetRounding, Type::VOID, &[code]);
    }

    pub fn read_float(&mut self, ty: Type) -> Value {
        self.read_floats_as(ty, ty.element())
    }

    /// Some place among the input's floats of type `element`, or of any if that is an integer.
    pub fn float_offset(&mut self, element: Type, align: u32) -> u32 {
        let part = FLOAT_TYPES.iter().position(|&other| other == element).unwrap_or(0) as u32;
        INPUT_BYTES + part * FLOAT_INPUT_BYTES + (self.rng.u32(..64) & !(align - 1))
    }

    /// Loads up to 128 bytes of the input's floats of type `source`.
    pub fn read_floats_as(&mut self, ty: Type, source: Type) -> Value {
        let align = ty.bytes().next_power_of_two().min(8);
        let offset = self.float_offset(source, align);
        let place = self.b.ptr_add_imm(if self.only_uniform { self.input } else { self.own_floats }, offset.into());
        self.b.load(ty, place, Memory::aligned(align.into()))
    }

    /// `value`, or a number where that is in one of the `classes`.
    pub fn unless_in_class(&mut self, value: Value, classes: u16) -> Value {
        let ty = self.ty(value);
        let is_open = self.guard(|w| w.b.push(Op::FClass(classes), Type::I1.with_lanes(ty.lanes), &[value]));
        let bits = moderate_float(self.rng, ty.element());
        let stand_in = self.splat(ty, bits);
        self.b.select(is_open, stand_in, value)
    }

    /// The operation's result, or a constant where that is in one of the `open` classes or may be flushed.
    fn settled(&mut self, op: Op, ty: Type, args: &[Value], open: u16) -> Value {
        let raw = self.in_some_mode(op, ty, args, 25);
        let flushes = self.b.func.values[raw].mode.of(ty).output != Denormal::Ieee;
        self.unless_in_class(raw, if flushes { open | ZERO | DENORMAL } else { open })
    }

    /// Whether an operation on `ty` gives the same, whether or not the one before it flushed its result.
    fn hides_flushing(&self, ty: Type) -> bool {
        let TypeMode { input, output, .. } = self.b.mode.of(ty);
        output == Denormal::Ieee || [input, output] == [Denormal::PreserveSign; 2]
    }

    /// Operations with nothing between them, as clamps, output modifiers and mixed precision need. A NaN's bits and the
    /// sign of a zero from `Min` or `Max` change no later result but those same bits.
    fn chain(&mut self, first: Value, other: Value) -> Value {
        use FloatOp::*;
        let ty = self.ty(first);
        let half = (ty.scalar == Scalar::F32 && self.chance(40)).then(|| self.operand(Type::F16.with_lanes(ty.lanes)));
        let third = self.operand(ty);
        let mut value = half.map_or(first, |half| self.b.cast(CastOp::FpExt, ty, half));
        let mut open = if self.b.mode.of(ty).output == Denormal::Ieee { NAN } else { NAN | ZERO | DENORMAL };
        for _ in 0..self.rng.u8(2..5) {
            let op = pick(self.rng, &[Add, Sub, Mul, Mul, Fma, Neg, Abs, Min, Max, Min, Max, Minimum, Maximum]);
            let usual = match op {
                Min | Minimum => 0,
                Max | Maximum => i32::MIN,
                _ => pick(self.rng, &[-1, 1, 2]),
            };
            let operand = if self.rng.bool() { self.splat(ty, power_of_two(ty, usual)) } else { other };
            let count = if op == Fma { 3 } else { 2 - usize::from(matches!(op, Neg | Abs)) };
            value = self.b.float(op, &[value, operand, third][..count]);
            open |= if matches!(op, Min | Max) { ZERO } else { 0 };
        }
        self.unless_in_class(value, open)
    }

    pub fn float_expression(&mut self, ty: Type) -> Value {
        use FloatOp::*;
        let [a, b] = self.operands(ty);
        match self.rng.u8(..100) {
            0..14 => self.b.float(pick(self.rng, &[Neg, Abs]), &[a]),
            14..18 => self.b.float(CopySign, &[a, b]),
            18..33 if self.hides_flushing(ty) => self.chain(a, b),
            18..48 => {
                let op = pick(self.rng, &[Add, Add, Sub, Sub, Mul, Mul, Mul, Div, Div, Rem]);
                self.settled(Op::Float(op), ty, &[a, b], NAN)
            }
            48..58 => {
                let c = self.operand(ty);
                self.settled(Op::Float(Fma), ty, &[a, b, c], NAN)
            }
            58..68 => {
                let op = pick(self.rng, &[Min, Max, Minimum, Maximum]);
                self.settled(Op::Float(op), ty, &[a, b], if matches!(op, Min | Max) { NAN | ZERO } else { NAN })
            }
            68..78 => {
                let op =
                    pick(self.rng, &[Canonicalize, Sqrt, Floor, Ceil, Trunc, RoundEven, Round, Rint, FrexpMantissa]);
                self.settled(Op::Float(op), ty, &[a], NAN)
            }
            78..81 => {
                let exponent = self.operand(Type::I32.with_lanes(ty.lanes));
                let shift = pick(self.rng, &[0, 22, 27]);
                let exponent = self.with_constant(BinaryOp::AShr, exponent, shift);
                self.settled(Op::Float(Ldexp), ty, &[a, exponent], NAN)
            }
            81..90 => {
                let from = self.recipe.integer_type(self.rng).with_lanes(ty.lanes);
                let (value, op) = (self.operand(from), pick(self.rng, &[CastOp::UiToFp, CastOp::SiToFp]));
                self.in_some_mode(Op::Cast(op), ty, &[value], 25)
            }
            _ => {
                let from = self.recipe.float_type(self.rng).with_lanes(ty.lanes);
                if from.bits() == ty.bits() {
                    return a;
                }
                let op = if from.bits() < ty.bits() { CastOp::FpExt } else { CastOp::FpTrunc };
                let value = self.operand(from);
                self.settled(Op::Cast(op), ty, &[value], NAN)
            }
        }
    }

    pub fn float_test(&mut self, ty: Type) -> Value {
        let compared = self.recipe.float_type(self.rng).with_lanes(ty.lanes);
        let [a, b] = self.operands(compared);
        if self.chance(20) {
            return self.b.push(Op::FClass(self.rng.u16(..1 << 10)), ty, &[a]);
        }
        let condition = FloatCond::from_bits_truncate(self.rng.u8(..));
        self.in_some_mode(Op::FCmp(condition), ty, &[a, b], 25)
    }

    pub fn integer_from_float(&mut self, ty: Type) -> Value {
        let from = self.recipe.float_type(self.rng).with_lanes(ty.lanes);
        let op = match ty.element() == Type::I32 && self.chance(20) {
            true => Op::Float(FloatOp::FrexpExponent),
            false => Op::Cast(pick(self.rng, &[CastOp::FpToUiSat, CastOp::FpToSiSat])),
        };
        let value = self.operand(from);
        self.in_some_mode(op, ty, &[value], 25)
    }
}
