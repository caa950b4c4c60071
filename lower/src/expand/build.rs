//! The short words in which expansions are written.

use cranelift_entity::EntityRef;
use wavelift_ir::{
    BinaryOp, Block, CastOp, Denormal, Edge, FloatCond, FloatOp, FpMode, Function, IntCond, Intrinsic, Op, Rounding,
    Scalar, Type, TypeMode, UnaryOp, Value,
};

use super::Sweep;

/// A value, or a number that becomes a constant of the type beside it.
pub(super) trait Arg: Copy {
    fn value(self, func: &mut Function, ty: Type) -> Value;
}

impl Arg for Value {
    fn value(self, _: &mut Function, _: Type) -> Value {
        self
    }
}

impl Arg for i128 {
    fn value(self, func: &mut Function, ty: Type) -> Value {
        func.constant(ty, self as u128)
    }
}

impl Arg for f64 {
    /// An f16 must be zero, or normal and exact.
    fn value(self, func: &mut Function, ty: Type) -> Value {
        let single = (self as f32).to_bits();
        let bits = match ty.scalar {
            Scalar::F64 => self.to_bits(),
            Scalar::F16 => (single >> 16 & 0x8000 | ((single & 0x7fff_ffff) >> 13).saturating_sub(112 << 10)).into(),
            Scalar::BF16 => (single >> 16).into(),
            _ => single.into(),
        };
        func.constant(ty, bits.into())
    }
}

pub(super) const fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((1023 + exponent) as u64) << 52)
}

/// Rounding to nearest, with denormals.
pub(super) const EXACT: TypeMode =
    TypeMode { input: Denormal::Ieee, output: Denormal::Ieee, rounding: Rounding::Nearest };

/// Masks of [`Op::FClass`].
pub(super) mod class {
    pub const NEGATIVE_DENORMAL: u16 = 0x010;
    pub const DENORMAL: u16 = 0x090;
    pub const NEGATIVE_ZERO: u16 = 0x020;
    pub const ZERO: u16 = 0x060;
    pub const POSITIVE_INFINITY: u16 = 0x200;
    pub const INFINITY: u16 = 0x204;
    pub const FINITE: u16 = 0x1f8;
}

pub(super) const LE: FloatCond = FloatCond::LT.union(FloatCond::EQ);
pub(super) const GE: FloatCond = FloatCond::GT.union(FloatCond::EQ);
/// Ordered and unequal.
pub(super) const NE: FloatCond = FloatCond::LT.union(FloatCond::GT);

macro_rules! operations {
    ($($name:ident $op:expr;)*) => {$(
        pub(super) fn $name(&mut self, a: Value, b: impl Arg) -> Value {
            let b = self.like(a, b);
            self.b.push($op, self.ty(a), &[a, b])
        }
    )*};
}

impl Sweep<'_> {
    operations! {
        add Op::Binary(BinaryOp::Add);
        sub Op::Binary(BinaryOp::Sub);
        mul Op::Binary(BinaryOp::Mul);
        and Op::Binary(BinaryOp::And);
        or Op::Binary(BinaryOp::Or);
        xor Op::Binary(BinaryOp::Xor);
        shl Op::Binary(BinaryOp::Shl);
        lshr Op::Binary(BinaryOp::LShr);
        ashr Op::Binary(BinaryOp::AShr);
        umin Op::Binary(BinaryOp::UMin);
        smin Op::Binary(BinaryOp::SMin);
        smax Op::Binary(BinaryOp::SMax);
        fadd Op::Float(FloatOp::Add);
        fsub Op::Float(FloatOp::Sub);
        fmul Op::Float(FloatOp::Mul);
        copysign Op::Float(FloatOp::CopySign);
    }

    pub(super) fn ty(&self, value: Value) -> Type {
        self.b.func.ty(value)
    }

    pub(super) fn args<const N: usize>(&self, value: Value) -> [Value; N] {
        std::array::from_fn(|index| self.b.func.args(value)[index])
    }

    pub(super) fn constant(&mut self, ty: Type, number: impl Arg) -> Value {
        number.value(self.b.func, ty)
    }

    pub(super) fn like(&mut self, model: Value, arg: impl Arg) -> Value {
        self.constant(self.ty(model), arg)
    }

    pub(super) fn unary(&mut self, op: UnaryOp, a: Value) -> Value {
        self.b.push(Op::Unary(op), self.ty(a), &[a])
    }

    pub(super) fn negate(&mut self, a: Value) -> Value {
        let zero = self.like(a, 0);
        self.sub(zero, a)
    }

    /// All ones if `a` is negative, or else zero.
    pub(super) fn sign_mask(&mut self, a: Value) -> Value {
        self.ashr(a, i128::from(self.ty(a).bits() - 1))
    }

    /// `-a` where `mask` is all ones.
    pub(super) fn negate_by_mask(&mut self, a: Value, mask: Value) -> Value {
        let flipped = self.xor(a, mask);
        self.sub(flipped, mask)
    }

    pub(super) fn icmp(&mut self, cond: IntCond, a: Value, b: impl Arg) -> Value {
        let b = self.like(a, b);
        self.b.icmp(cond, a, b)
    }

    pub(super) fn fcmp(&mut self, cond: FloatCond, a: Value, b: impl Arg) -> Value {
        let b = self.like(a, b);
        self.b.fcmp(cond, a, b)
    }

    pub(super) fn is_class(&mut self, a: Value, mask: u16) -> Value {
        self.b.push(Op::FClass(mask), Type::I1, &[a])
    }

    pub(super) fn select(&mut self, condition: Value, if_true: impl Arg, if_false: Value) -> Value {
        let if_true = self.like(if_false, if_true);
        self.b.select(condition, if_true, if_false)
    }

    /// A choice between two constants.
    pub(super) fn choose<A: Arg>(&mut self, ty: Type, condition: Value, if_true: A, if_false: A) -> Value {
        let if_false = self.constant(ty, if_false);
        self.select(condition, if_true, if_false)
    }

    pub(super) fn float(&mut self, op: FloatOp, a: Value) -> Value {
        self.b.float(op, &[a])
    }

    pub(super) fn fma(&mut self, a: Value, b: impl Arg, c: impl Arg) -> Value {
        let (b, c) = (self.like(a, b), self.like(a, c));
        self.b.float(FloatOp::Fma, &[a, b, c])
    }

    /// `c - a * b`, rounded once.
    pub(super) fn residual(&mut self, c: impl Arg, a: Value, b: impl Arg) -> Value {
        let negated = self.float(FloatOp::Neg, a);
        self.fma(negated, b, c)
    }

    pub(super) fn ldexp(&mut self, a: Value, exponent: impl Arg) -> Value {
        let exponent = self.constant(Type::I32, exponent);
        self.b.float(FloatOp::Ldexp, &[a, exponent])
    }

    /// `a` times two to the `exponent` if `condition` holds.
    pub(super) fn scale_if(&mut self, a: Value, condition: Value, exponent: i128) -> Value {
        let exponent = self.choose(Type::I32, condition, exponent, 0);
        self.ldexp(a, exponent)
    }

    /// An intrinsic whose result has the type of its first argument.
    pub(super) fn hardware(&mut self, intrinsic: Intrinsic, args: &[Value]) -> Value {
        self.b.intrinsic(intrinsic, self.ty(args[0]), args)
    }

    pub(super) fn frexp(&mut self, a: Value) -> (Value, Value) {
        (self.hardware(Intrinsic::FrexpMant, &[a]), self.b.intrinsic(Intrinsic::FrexpExp, Type::I32, &[a]))
    }

    /// The integer with the same bits.
    pub(super) fn bits(&mut self, a: Value) -> Value {
        self.b.bitcast(Type::int(self.ty(a).bits()), a)
    }

    /// The low and the high dword of a 64-bit value.
    pub(super) fn halves(&mut self, a: Value) -> (Value, Value) {
        let a = self.bits(a);
        let high = self.lshr(a, 32);
        (self.b.cast(CastOp::Trunc, Type::I32, a), self.b.cast(CastOp::Trunc, Type::I32, high))
    }

    pub(super) fn join(&mut self, ty: Type, low: Value, high: Value) -> Value {
        let pair = self.b.build_vector(&[low, high]);
        self.b.bitcast(ty, pair)
    }

    pub(super) fn widen(&mut self, a: Value) -> Value {
        self.b.cast(CastOp::ZExt, Type::I64, a)
    }

    pub(super) fn in_mode<T>(&mut self, mode: FpMode, body: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.b.mode, mode);
        let result = body(self);
        self.b.mode = outer;
        result
    }

    /// Runs `body` with another mode for the group of `ty`.
    pub(super) fn with_mode_of<T>(&mut self, ty: Type, own: TypeMode, body: impl FnOnce(&mut Self) -> T) -> T {
        let mut mode = self.b.mode;
        *mode.of_mut(ty) = own;
        self.in_mode(mode, body)
    }

    /// A new block that takes over the current block's terminator.
    fn continuation(&mut self) -> Block {
        let next = self.b.func.add_block();
        self.b.func.blocks[next].terminator = std::mem::take(&mut self.b.func.blocks[self.b.block].terminator);
        if self.state.tails[self.origin.index()] == self.b.block {
            self.state.tails[self.origin.index()] = next;
        }
        next
    }

    /// Branches on `condition` into two arms, and gives the values of the one that ran.
    pub(super) fn branch<const N: usize>(
        &mut self,
        condition: Value,
        mut arm: impl FnMut(&mut Self, bool) -> [Value; N],
    ) -> [Value; N] {
        let join = self.continuation();
        let arms = [self.b.func.add_block(), self.b.func.add_block()];
        self.b.branch(condition, Edge::new(arms[0], &[]), Edge::new(arms[1], &[]));
        let results = [0, 1].map(|index| {
            self.b.block = arms[index];
            let results = arm(self, index == 0);
            self.b.jump(join, &results);
            results
        });
        self.b.block = join;
        results[0].map(|result| self.b.func.add_param(join, self.b.func.ty(result)))
    }

    /// Runs `body` on `initial` and then on its own results, until the condition that it gives is true.
    pub(super) fn repeat<const N: usize>(
        &mut self,
        initial: [Value; N],
        body: impl FnOnce(&mut Self, [Value; N]) -> ([Value; N], Value),
    ) -> [Value; N] {
        let exit = self.continuation();
        let header = self.b.func.add_block();
        self.b.jump(header, &initial);
        self.b.block = header;
        let params = initial.map(|value| self.b.func.add_param(header, self.b.func.ty(value)));
        let (next, is_done) = body(self, params);
        self.b.branch(is_done, Edge::new(exit, &[]), Edge::new(header, &next));
        self.b.block = exit;
        next
    }
}
