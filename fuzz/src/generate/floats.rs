//! Floating-point expressions. Only exact operations are used, and a result whose bits the IR leaves open (a NaN, or
//! one that may be flushed) is replaced by a constant before anything can look at it.

use fastrand::Rng;
use wavelift_ir::{
    BinaryOp, CastOp, Denormal, FloatCond, FloatOp, FpMode, Op, Rounding, Scalar, Type, TypeMode, Value,
};

use super::{Recipe, Writer, pick};

/// Masks of [`Op::FClass`].
const NAN: u16 = 0x3;
const ZERO: u16 = 0x60;
const DENORMAL: u16 = 0x90;

pub fn float_type(rng: &mut Rng) -> Type {
    pick(rng, &[Type::F32, Type::F32, Type::F32, Type::F32, Type::F16, Type::F16, Type::F64, Type::F64, Type::BF16])
}

fn fraction_bits(ty: Type) -> u32 {
    match ty.scalar {
        Scalar::BF16 => 7,
        Scalar::F16 => 10,
        Scalar::F32 => 23,
        _ => 52,
    }
}

/// The bits of one element; zero if the exponent is too low.
fn power_of_two(ty: Type, exponent: i32) -> u128 {
    let bias = (1 << (ty.element_bits() - 2 - fraction_bits(ty))) - 1;
    ((bias + exponent).max(0) as u128) << fraction_bits(ty)
}

pub fn edge_float(rng: &mut Rng, ty: Type) -> u128 {
    let fraction_bits = fraction_bits(ty);
    let (most, full) = ((1u128 << (ty.bits() - 1 - fraction_bits)) - 1, (1u128 << fraction_bits) - 1);
    let (any_exponent, near_one, any_fraction) = (rng.u128(..most), most / 2 - 2 + rng.u128(..8), rng.u128(..full));
    let exponent = pick(rng, &[0, 0, 1, most - 1, most, most / 2, most / 2, near_one, near_one, any_exponent]);
    let fraction = pick(rng, &[0, 0, 0, 1, full, full / 2 + 1, any_fraction, any_fraction]);
    u128::from(rng.bool()) << (ty.bits() - 1) | exponent << fraction_bits | fraction
}

impl Recipe {
    pub fn mode(&self, rng: &mut Rng, may_be_dynamic: bool) -> FpMode {
        use {Denormal::*, Rounding::*};
        let mut group = || {
            let denormal = pick(rng, &[Ieee, Ieee, Ieee, PreserveSign, PreserveSign, PositiveZero]);
            let roundings = [Rounding::Dynamic, Nearest, Nearest, Nearest, Up, Down, Zero];
            let rounding = pick(rng, &roundings[usize::from(!may_be_dynamic)..]);
            TypeMode { input: if rng.u8(..5) == 0 { Ieee } else { denormal }, output: denormal, rounding }
        };
        if self.floats && self.modes { FpMode { f32: group(), f16_f64: group() } } else { FpMode::default() }
    }
}

impl Writer<'_> {
    /// Appends an operation, now and then in a mode of its own.
    fn in_some_mode(&mut self, op: Op, ty: Type, args: &[Value]) -> Value {
        let value = self.b.push(op, ty, args);
        if op.has_mode() && self.chance(25) {
            self.b.func.values[value].mode = self.recipe.mode(self.rng, false);
        }
        value
    }

    /// The operation's result, or a constant where that is in one of the `open` classes or may be flushed.
    fn settled(&mut self, op: Op, ty: Type, args: &[Value], open: u16) -> Value {
        let (raw, is_open) = self.guard(|w| {
            let raw = w.in_some_mode(op, ty, args);
            let flushes = w.b.func.values[raw].mode.of(ty).output != Denormal::Ieee;
            let mask = if flushes { open | ZERO | DENORMAL } else { open };
            (raw, w.b.push(Op::FClass(mask), Type::I1.with_lanes(ty.lanes), &[raw]))
        });
        let stand_in = self.constant(ty);
        self.b.select(is_open, stand_in, raw)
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
        let (raw, is_open) = self.guard(|w| {
            let mut value = half.map_or(first, |half| w.b.cast(CastOp::FpExt, ty, half));
            let mut open = if w.b.mode.of(ty).output == Denormal::Ieee { NAN } else { NAN | ZERO | DENORMAL };
            for _ in 0..w.rng.u8(2..5) {
                let op = pick(w.rng, &[Add, Sub, Mul, Mul, Fma, Neg, Abs, Min, Max, Min, Max, Minimum, Maximum]);
                let usual = match op {
                    Min | Minimum => 0,
                    Max | Maximum => i32::MIN,
                    _ => pick(w.rng, &[-1, 1, 2]),
                };
                let operand = if w.rng.bool() { w.splat(ty, power_of_two(ty, usual)) } else { other };
                let count = if op == Fma { 3 } else { 2 - usize::from(matches!(op, Neg | Abs)) };
                value = w.b.float(op, &[value, operand, third][..count]);
                open |= if matches!(op, Min | Max) { ZERO } else { 0 };
            }
            (value, w.b.push(Op::FClass(open), Type::I1.with_lanes(ty.lanes), &[value]))
        });
        let stand_in = self.constant(ty);
        self.b.select(is_open, stand_in, raw)
    }

    pub fn float_expression(&mut self, ty: Type) -> Value {
        use FloatOp::*;
        let [a, b] = self.operands(ty);
        match self.rng.u8(..100) {
            0..14 => self.b.float(pick(self.rng, &[Neg, Abs]), &[a]),
            14..18 => self.b.float(CopySign, &[a, b]),
            18..33 if self.hides_flushing(ty) => self.chain(a, b),
            18..48 => {
                let op = pick(self.rng, &[Add, Add, Sub, Sub, Mul, Mul, Div]);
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
                let op = pick(self.rng, &[Canonicalize, Sqrt, Floor, Ceil, Trunc, RoundEven, Round, Rint]);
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
                self.in_some_mode(Op::Cast(op), ty, &[value])
            }
            _ => {
                let from = float_type(self.rng).with_lanes(ty.lanes);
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
        let compared = float_type(self.rng).with_lanes(ty.lanes);
        let [a, b] = self.operands(compared);
        if self.chance(20) {
            return self.b.push(Op::FClass(self.rng.u16(..1 << 10)), ty, &[a]);
        }
        let condition = FloatCond::from_bits_truncate(self.rng.u8(..));
        self.in_some_mode(Op::FCmp(condition), ty, &[a, b])
    }

    pub fn integer_from_float(&mut self, ty: Type) -> Value {
        let from = float_type(self.rng).with_lanes(ty.lanes);
        let (value, op) = (self.operand(from), pick(self.rng, &[CastOp::FpToUiSat, CastOp::FpToSiSat]));
        self.in_some_mode(Op::Cast(op), ty, &[value])
    }
}
