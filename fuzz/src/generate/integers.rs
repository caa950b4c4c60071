//! Integer expressions, weighted towards the shapes that selection fuses.

use wavelift_ir::{BinaryOp, CastOp, Flags, IntCond, Op, Overflow, Type, UnaryOp, Value};

use super::values::edge_integer;
use super::{Writer, pick};
use BinaryOp::*;

pub const CONDITIONS: [IntCond; 10] = {
    use IntCond::*;
    [Eq, Ne, Ult, Ule, Ugt, Uge, Slt, Sle, Sgt, Sge]
};

impl Writer<'_> {
    pub fn integer_expression(&mut self, ty: Type) -> Value {
        if ty.element() == Type::I1 && self.chance(90) {
            return self.truth(ty);
        }
        let width = ty.element_bits();
        match self.rng.u8(..100) {
            0..16 => self.one_of(&[Add, Add, Sub, Mul], ty),
            16..28 => self.one_of(&[And, Or, Xor], ty),
            28..35 => self.one_of(&[SMin, SMax, UMin, UMax], ty),
            35..40 => self.one_of(&[UMulHigh, SMulHigh, UAddSat, SAddSat, USubSat, SSubSat], ty),
            40..50 => {
                let (value, amount) = (self.operand(ty), self.below(ty, width));
                self.b.binary(pick(self.rng, &[Shl, LShr, AShr]), value, amount)
            }
            50..55 => self.division(ty),
            55..60 => {
                use UnaryOp::*;
                let ops = [ByteSwap, Abs, CountOnes, LeadingZeros, TrailingZeros, BitReverse];
                let value = self.operand(ty);
                self.b.push(Op::Unary(pick(self.rng, &ops[usize::from(!width.is_multiple_of(16))..])), ty, &[value])
            }
            60..63 => {
                let args = self.operands::<3>(ty);
                self.b.push(pick(self.rng, &[Op::FunnelLeft, Op::FunnelRight]), ty, &args)
            }
            63..70 => {
                let from = self.recipe.integer_type(self.rng).with_lanes(ty.lanes);
                let value = self.operand(from);
                self.b.resize(ty, value, self.rng.bool())
            }
            70..75 => self.narrow(ty),
            75..79 if self.recipe.floats => self.integer_from_float(ty),
            79..82 if ty == Type::I32 => self.integer_instruction(),
            82..84 if ty == Type::I32 => self.dot_product(),
            _ if width >= 8 => self.idiom(ty),
            _ => self.one_of(&[Add, Sub, Xor], ty),
        }
    }

    fn one_of(&mut self, ops: &[BinaryOp], ty: Type) -> Value {
        let [a, b] = self.operands(ty);
        self.b.binary(pick(self.rng, ops), a, b)
    }

    fn truth(&mut self, ty: Type) -> Value {
        let compared = self.recipe.integer_type(self.rng).with_lanes(ty.lanes);
        match self.rng.u8(..100) {
            0..25 => self.one_of(&[And, Or, Xor], ty),
            25..45 if self.recipe.floats => self.float_test(ty),
            45..55 => {
                use Overflow::*;
                let args = self.operands::<2>(compared);
                self.b.push(Op::Overflow(pick(self.rng, &[UAdd, SAdd, USub, SSub, UMul, SMul])), ty, &args)
            }
            55..75 => {
                // Unlike most comparisons of random values, this goes each way about as often.
                let (value, bit) = (self.variable(compared), self.rng.u32(..compared.element_bits().min(5)));
                let (masked, zero) = (self.with_constant(And, value, 1 << bit), self.splat(compared, 0));
                self.b.icmp(pick(self.rng, &CONDITIONS[..2]), masked, zero)
            }
            _ => {
                let [a, b] = self.operands(compared);
                self.b.icmp(pick(self.rng, &CONDITIONS), a, b)
            }
        }
    }

    /// A value whose high bits are known to be zeros or copies of the sign.
    fn narrow(&mut self, ty: Type) -> Value {
        let (value, width) = (self.operand(ty), ty.element_bits());
        let kept = pick(self.rng, &[1, 5, 8, 16, 23, 24, 24, 25, 31, 32, 32, 33]).min(width);
        let dropped = u128::from(width - kept);
        match self.rng.u8(..4) {
            0 => self.with_constant(And, value, (1 << kept) - 1),
            1 => self.with_constant(LShr, value, dropped),
            2 => self.with_constant(AShr, value, dropped),
            _ => {
                let raised = self.with_constant(Shl, value, dropped);
                self.with_constant(AShr, raised, dropped)
            }
        }
    }

    fn division(&mut self, ty: Type) -> Value {
        let op = pick(self.rng, &[UDiv, SDiv, URem, SRem]);
        if ty.element_bits() < 3 {
            return self.operand(ty);
        }
        let [a, b] = if self.rng.bool() { self.operands(ty) } else { [self.narrow(ty), self.narrow(ty)] };
        let bits = edge_integer(self.rng, ty.element());
        let constant = self.splat(ty, if bits == 0 || bits == ty.element_mask() { 3 } else { bits });
        if self.rng.bool() {
            return self.b.binary(op, a, constant);
        }
        // Neither 0 nor -1.
        let (next, one) = (self.with_constant(Add, b, 1), self.splat(ty, 1));
        let (is_safe, other) = (self.b.icmp(IntCond::Ugt, next, one), self.splat(ty, 1));
        let divisor = self.b.select(is_safe, b, other);
        self.b.binary(op, a, divisor)
    }

    /// A sum of products of elements, which are now and then mixed up so that no dot instruction fits.
    fn dot_product(&mut self) -> Value {
        let ty = pick(self.rng, &[Type::I8.with_lanes(4), Type::I16.with_lanes(2)]);
        let (vectors, mut sum) = (self.operands::<2>(ty), self.operand(Type::I32));
        let signed = self.rng.bool();
        for lane in 0..ty.lanes {
            let [a, b] = vectors.map(|vector| {
                let (lane, signed) = (lane ^ u16::from(self.chance(5)), signed != self.chance(5));
                let element = self.b.extract(vector, lane);
                self.b.resize(Type::I32, element, signed)
            });
            let product = self.b.binary(Mul, a, b);
            sum = self.b.binary(Add, sum, product);
        }
        sum
    }

    fn promising(&mut self, flags: Flags, op: BinaryOp, a: Value, b: Value) -> Value {
        let value = self.b.binary(op, a, b);
        self.b.func.values[value].flags = flags & Flags::from_bits_retain(self.rng.u16(..) | self.rng.u16(..));
        value
    }

    fn idiom(&mut self, ty: Type) -> Value {
        let (width, ones) = (ty.element_bits(), ty.element_mask());
        let [a, b] = self.operands(ty);
        match self.rng.u8(..10) {
            0 => {
                let (x, y) = (self.narrow(ty), self.narrow(ty));
                let product = self.b.binary(Mul, x, y);
                if self.rng.bool() { product } else { self.b.binary(Add, product, a) }
            }
            1 => {
                let mask = self.operand(ty);
                let inverse = self.with_constant(Xor, mask, ones);
                let (x, y) = (self.b.binary(And, a, mask), self.b.binary(And, b, inverse));
                self.b.binary(pick(self.rng, &[Or, Or, Xor, Add]), x, y)
            }
            2 => {
                let inner = self.b.binary(pick(self.rng, &[And, Or, Xor, Add]), a, b);
                let inner = if self.rng.bool() { self.with_constant(Xor, inner, ones) } else { inner };
                let third = self.operand(ty);
                self.b.binary(pick(self.rng, &[And, Or, Xor, Add]), third, inner)
            }
            3 => self.pack_bytes(ty, [a, b]),
            4 => {
                let carry = self.b.push(Op::Overflow(Overflow::UAdd), Type::I1.with_lanes(ty.lanes), &[a, b]);
                let carry = self.b.cast(pick(self.rng, &[CastOp::ZExt, CastOp::SExt]), ty, carry);
                let sum = self.b.binary(Add, a, b);
                self.b.binary(pick(self.rng, &[Add, Sub]), sum, carry)
            }
            5 => {
                let (low, high) = (self.constant(ty), self.constant(ty));
                let (first, second) = pick(self.rng, &[(SMax, SMin), (SMin, SMax), (UMax, UMin), (UMin, UMax)]);
                let bounded = self.b.binary(first, a, low);
                self.b.binary(second, bounded, high)
            }
            6 => {
                let condition = self.b.icmp(pick(self.rng, &CONDITIONS), a, b);
                let (x, y) = pick(self.rng, &[(a, b), (b, a)]);
                self.b.select(condition, x, y)
            }
            7 => {
                let amount = self.below(ty, width);
                let shifted = self.b.binary(pick(self.rng, &[LShr, AShr, Shl]), a, amount);
                let mask = ones >> self.rng.u32(..width);
                let field = self.with_constant(And, shifted, mask);
                if self.rng.bool() { field } else { self.b.binary(pick(self.rng, &[Or, Add]), field, b) }
            }
            8 => {
                let small = (1 << (width / 2 - 1)) - 1;
                let (x, y) = (self.with_constant(And, a, small), self.with_constant(And, b, small));
                let op = pick(self.rng, &[Add, Mul, Sub]);
                self.promising(if op == Sub { Flags::NSW } else { Flags::NUW | Flags::NSW }, op, x, y)
            }
            _ => {
                let split = self.rng.u32(1..width);
                let (high, low) =
                    (self.with_constant(Shl, a, split.into()), self.with_constant(LShr, b, (width - split).into()));
                self.promising(Flags::DISJOINT, Or, high, low)
            }
        }
    }

    fn pack_bytes(&mut self, ty: Type, sources: [Value; 2]) -> Value {
        let bytes = u128::from(ty.element_bits() / 8);
        let mut packed = self.splat(ty, 0);
        for place in 0..bytes.min(4) {
            let (source, from) = (pick(self.rng, &sources), self.rng.u128(..bytes));
            let lowered = self.with_constant(LShr, source, 8 * from);
            let byte = self.with_constant(And, lowered, 0xff);
            let raised = self.with_constant(Shl, byte, 8 * place);
            packed = self.b.binary(Or, packed, raised);
        }
        packed
    }
}
