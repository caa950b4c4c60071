//! Expressions for which the IR may allow several results, or none. Each is stored among the work-item's results, and
//! nothing else looks at it. The interpreter knows what each may be, which mostly is a single value.

use wavelift_ir::{AtomicOp, BinaryOp, CastOp, Flags, FloatCond, FloatOp, Memory, Op, Scalar, Type, UnaryOp, Value};

use super::floats::power_of_two;
use super::recipe::Dialect;
use super::{GLOBAL, RESULT_BYTES, RESULTS, Writer, pick};
use FloatOp::*;

impl Writer<'_> {
    /// Where in a global row the next result of `size` bytes, a power of two, goes.
    pub fn result_offset(&mut self, size: u32) -> u32 {
        let offset = self.recipe.next_result.get().next_multiple_of(size) % RESULT_BYTES;
        self.recipe.next_result.set(offset + size);
        RESULTS + offset
    }

    /// Stores a value whose elements are whole bytes.
    pub fn store_result(&mut self, value: Value) {
        let size = self.ty(value).bytes().next_power_of_two();
        let (row, offset) = (self.row(GLOBAL), self.result_offset(size));
        let place = self.b.ptr_add_imm(row, offset.into());
        self.b.store(place, value, Memory::aligned(size.min(16).into()));
    }

    fn fast_math_flags(&mut self) -> Flags {
        let ulps =
            [Flags::ULP_1, Flags::ULP_1, Flags::ULP_1 | Flags::ULP_2, Flags::ULP_1 | Flags::ULP_2 | Flags::ULP_2_5];
        let odds = [
            (Flags::CONTRACT, 50),
            (Flags::NSZ, 30),
            (Flags::AFN, 25),
            (Flags::ARCP, 15),
            (Flags::NNAN, 15),
            (Flags::NINF, 10),
            (Flags::REASSOC, 3),
            (pick(self.rng, &ulps), 40),
        ];
        let is_strict = self.chance(35);
        odds.into_iter().filter(|&(_, odds)| !is_strict && self.chance(odds)).map(|(flag, _)| flag).collect()
    }

    /// An operation with the expression's `flags`, or now and then with others.
    fn flagged(&mut self, op: Op, ty: Type, args: &[Value], flags: Flags) -> Value {
        let value = self.in_some_mode(op, ty, args, 5);
        let flags = if self.chance(8) { self.fast_math_flags() } else { flags };
        let bounds = Flags::ULP_1 | Flags::ULP_2 | Flags::ULP_2_5;
        self.b.func.values[value].flags = if matches!(op, Op::Float(Div | Sqrt)) { flags } else { flags - bounds };
        value
    }

    fn arithmetic(&mut self, op: FloatOp, args: &[Value], flags: Flags) -> Value {
        self.flagged(Op::Float(op), self.ty(args[0]), args, flags)
    }

    /// One of the constants that identities and modifiers are made of.
    pub fn round_number(&mut self, ty: Type) -> Value {
        let magnitude = power_of_two(ty, pick(self.rng, &[i32::MIN, i32::MIN, -1, 0, 0, 1, 2]));
        let sign = u128::from(self.chance(25)) << (ty.element_bits() - 1);
        self.splat(ty, sign | magnitude)
    }

    /// An exact operand, in the forms that an instruction's sources can take in.
    pub fn float_leaf(&mut self, ty: Type) -> Value {
        match self.rng.u8(..100) {
            0..14 => self.round_number(ty),
            14..22 => self.constant(ty),
            22..30 => {
                let value = self.float_leaf(ty);
                self.b.float(pick(self.rng, &[Neg, Neg, Abs]), &[value])
            }
            30..45 => self.variable(ty),
            _ => self.read_float(ty),
        }
    }

    /// A tree of the operations that round correctly.
    fn float_tree(&mut self, ty: Type, depth: u32, flags: Flags) -> Value {
        let Some(below) = depth.checked_sub(1) else { return self.float_leaf(ty) };
        let operand = |w: &mut Self, ty| {
            let depth = if w.rng.bool() { below } else { 0 };
            w.float_tree(ty, depth, flags)
        };
        let choice = self.rng.u8(..100);
        if choice < 18 {
            let from = self.recipe.float_type(self.rng).with_lanes(ty.lanes);
            let from = if from.bits() == ty.bits() { self.other_width(ty) } else { from };
            let value = self.float_tree(from, below, flags);
            let op = if from.bits() < ty.bits() { CastOp::FpExt } else { CastOp::FpTrunc };
            let flags = if self.chance(15) { flags } else { Flags::empty() };
            return self.flagged(Op::Cast(op), ty, &[value], flags);
        }
        let a = self.float_tree(ty, below, flags);
        let (op, args) = match choice {
            18..30 => (Mul, vec![a, operand(self, ty)]),
            30..38 => (Mul, vec![a, self.round_number(ty)]),
            38..50 => (pick(self.rng, &[Add, Sub]), vec![a, operand(self, ty)]),
            50..64 => (pick(self.rng, &[Add, Sub]), vec![a, self.product(ty, flags)]),
            64..74 => (pick(self.rng, &[Fma, MulAdd]), vec![a, self.factor(ty), self.factor(ty)]),
            74..80 => (pick(self.rng, &[Min, Max, Minimum, Maximum]), vec![a, operand(self, ty)]),
            80..86 => {
                let mut bounds = [(Max, i32::MIN), (Min, 0)].map(|(op, exponent)| match self.chance(70) {
                    true => (op, self.splat(ty, power_of_two(ty, exponent))),
                    false => (op, self.constant(ty)),
                });
                self.rng.shuffle(&mut bounds);
                (bounds[1].0, vec![self.arithmetic(bounds[0].0, &[a, bounds[0].1], flags), bounds[1].1])
            }
            86..89 => {
                let (b, holds) = (self.float_leaf(ty), FloatCond::from_bits_truncate(self.rng.u8(..)));
                let condition = self.b.fcmp(holds, a, b);
                let (x, y) = pick(self.rng, &[(a, b), (b, a)]);
                return self.flagged(Op::Select, ty, &[condition, x, y], flags);
            }
            _ => (pick(self.rng, &[Canonicalize, Canonicalize, Canonicalize, Neg, Abs, Floor, Trunc, Rint]), vec![a]),
        };
        let mut args = args;
        self.rng.shuffle(&mut args);
        self.arithmetic(op, &args, flags)
    }

    fn other_width(&mut self, ty: Type) -> Type {
        let element = if ty.scalar == Scalar::F32 { pick(self.rng, &[Type::F16, Type::F64]) } else { Type::F32 };
        element.with_lanes(ty.lanes)
    }

    fn factor(&mut self, ty: Type) -> Value {
        if ty.scalar != Scalar::F32 || self.chance(70) {
            return self.float_leaf(ty);
        }
        let half = self.float_leaf(Type::F16.with_lanes(ty.lanes));
        self.b.cast(CastOp::FpExt, ty, half)
    }

    /// A multiply in one of the forms that an add can fuse with.
    fn product(&mut self, ty: Type, flags: Flags) -> Value {
        let narrow = if ty.scalar == Scalar::F32 && self.chance(15) { Type::F16.with_lanes(ty.lanes) } else { ty };
        let factors = [self.factor(narrow), self.factor(narrow)];
        let mut product = self.arithmetic(Mul, &factors, flags);
        if self.chance(10) {
            self.store_result(product);
        }
        if self.chance(15) {
            product = self.b.float(Neg, &[product]);
        }
        self.b.cast(CastOp::FpExt, ty, product)
    }

    /// A sum of the products of the elements of two vectors of halves, grouped in any way.
    fn half_dot_product(&mut self, flags: Flags) -> Value {
        let flags = if self.chance(80) { flags | Flags::CONTRACT } else { flags };
        let flags = if self.chance(30) { flags | Flags::AFN } else { flags };
        let ty = Type::F16.with_lanes(pick(self.rng, &[2, 2, 4]));
        let (vectors, start) = ([self.read_float(ty), self.read_float(ty)], self.float_leaf(Type::F32));
        let (mut sum, form) = (self.chance(75).then_some(start), pick(self.rng, &[Mul, Mul, Fma, MulAdd]));
        let starts_late = sum.is_none();
        for lane in 0..ty.lanes {
            let [a, b] = vectors.map(|vector| {
                let lane = lane ^ u16::from(self.chance(3));
                let half = self.b.extract(vector, lane);
                self.b.cast(CastOp::FpExt, Type::F32, half)
            });
            sum = Some(match sum {
                Some(sum) if form != Mul => self.arithmetic(form, &[a, b, sum], flags),
                _ => {
                    let product = self.arithmetic(Mul, &[a, b], flags);
                    sum.map_or(product, |sum| self.arithmetic(Add, &[product, sum], flags))
                }
            });
        }
        let sum = sum.unwrap_or(start);
        if starts_late { self.arithmetic(Add, &[sum, start], flags) } else { sum }
    }

    /// Division, roots and the elementary functions.
    fn function(&mut self, ty: Type, flags: Flags) -> Value {
        let depth = u32::from(self.chance(20));
        let (a, one) = (self.float_tree(ty, depth, flags - Flags::REASSOC), self.splat(ty, power_of_two(ty, 0)));
        let (op, args) = match self.rng.u8(..100) {
            0..12 => (Div, vec![one, a]),
            12..24 => {
                let numerator = if self.chance(70) { one } else { self.float_leaf(ty) };
                (Div, vec![numerator, self.arithmetic(Sqrt, &[a], flags)])
            }
            24..38 => (Sqrt, vec![a]),
            38..44 => (Rem, vec![a, self.float_leaf(ty)]),
            44..70 if ty.scalar != Scalar::F64 => {
                // LLVM's sine, cosine and power are the bare instructions, which keep to no bound.
                let ops = [Exp, Exp2, Exp10, Log, Log2, Log10, Sin, Cos, Pow];
                match pick(self.rng, &ops[if self.recipe.dialect == Dialect::Whole { 3..9 } else { 0..6 }]) {
                    Pow => (Pow, vec![a, self.float_leaf(ty)]),
                    op => (op, vec![a]),
                }
            }
            _ => (Div, vec![a, self.float_leaf(ty)]),
        };
        self.arithmetic(op, &args, flags)
    }

    pub fn float_result(&mut self) {
        let lanes = if self.recipe.vectors { pick(self.rng, &[1, 1, 2, 2, 3, 4]) } else { 1 };
        let (ty, flags) = (self.recipe.float_type(self.rng).with_lanes(lanes), self.fast_math_flags());
        let depth = pick(self.rng, &[1, 1, 2, 2, 3]);
        let value = match self.rng.u8(..100) {
            0..25 => self.function(ty, flags),
            25..32 => self.half_dot_product(flags),
            32..42 => self.float_instruction(),
            42..48 => {
                let (value, op) =
                    (self.float_tree(ty, depth - 1, flags), pick(self.rng, &[CastOp::FpToSi, CastOp::FpToUi]));
                let integer = Type::int(pick(self.rng, &[8, 16, 32, 32, 64]));
                self.in_some_mode(Op::Cast(op), integer.with_lanes(lanes), &[value], 5)
            }
            48..58 if self.recipe.atomics => return self.float_atomic(),
            _ => self.float_tree(ty, depth, flags),
        };
        self.store_result(value);
        // As in interval arithmetic, only the mode tells the two apart.
        let (inst, args) = (self.b.func.values[value], self.b.func.args(value).to_vec());
        if matches!(inst.op, Op::Float(Add | Sub | Mul | Div | Fma | Sqrt)) && self.recipe.modes && self.chance(25) {
            let twin = self.in_some_mode(inst.op, inst.ty, &args, 100);
            self.store_result(twin);
        }
    }

    /// What the atomic leaves in the row is moved to the results, so that the row stays exact.
    fn float_atomic(&mut self) {
        use AtomicOp::*;
        let ty = self.recipe.float_type(self.rng);
        let ty = ty.with_lanes(if ty.bits() == 16 && self.chance(60) { 2 } else { 1 });
        let (before, operand, row_type) = (self.float_leaf(ty), self.float_leaf(ty), self.row_type());
        let (pointer, plain) = (self.place(row_type, ty.bytes()), Memory::aligned(ty.bytes().into()));
        self.b.store(pointer, before, plain);
        let op = pick(self.rng, &[FAdd, FAdd, FAdd, FAdd, FSub, FMax, FMin, FMaximum, FMinimum, Xchg]);
        let op = Op::Atomic(if op == Xchg && ty.is_vector() { FAdd } else { op }, self.atomic_memory(ty, row_type));
        let old = self.in_some_mode(op, ty, &[pointer, operand], 10);
        let after = self.b.load(ty, pointer, plain);
        self.store_result(after);
        let kept = if self.rng.bool() { old } else { before };
        self.b.store(pointer, kept, plain);
    }

    /// Integer operations whose promises may be broken, and then give poison.
    pub fn promised_result(&mut self) {
        use BinaryOp::*;
        let lanes = if self.recipe.vectors { pick(self.rng, &[1, 1, 2]) } else { 1 };
        let mut ty = Type::int(pick(self.rng, &[8, 16, 32, 32, 32, 64])).with_lanes(lanes);
        let mut value = self.small(ty);
        for _ in 0..self.rng.u8(1..4) {
            let (wrapping, other) = (Flags::NUW | Flags::NSW, self.small(ty));
            let (op, promises, args) = match self.rng.u8(..10) {
                0..4 => (Op::Binary(pick(self.rng, &[Add, Add, Sub, Mul])), wrapping, vec![value, other]),
                4 => (Op::Binary(Shl), wrapping, vec![value, self.below(ty, 8)]),
                5 => (Op::Binary(pick(self.rng, &[LShr, AShr])), Flags::EXACT, vec![value, self.below(ty, 2)]),
                6 => {
                    let factor = self.rng.u128(2..13);
                    let args = vec![self.with_constant(Mul, value, factor), self.splat(ty, factor)];
                    (Op::Binary(pick(self.rng, &[UDiv, SDiv])), Flags::EXACT, args)
                }
                7 => match pick(self.rng, &[UnaryOp::Abs, UnaryOp::LeadingZeros, UnaryOp::TrailingZeros]) {
                    UnaryOp::Abs => (Op::Unary(UnaryOp::Abs), Flags::NSW, vec![value]),
                    count => (Op::Unary(count), Flags::NNEG, vec![value]),
                },
                _ if ty.element_bits() == 64 => {
                    ty = Type::I32.with_lanes(lanes);
                    (Op::Cast(CastOp::Trunc), wrapping, vec![value])
                }
                _ => {
                    ty = Type::int(2 * ty.element_bits()).with_lanes(lanes);
                    let (op, promises) = pick(self.rng, &[(CastOp::ZExt, Flags::NNEG), (CastOp::SExt, Flags::empty())]);
                    (Op::Cast(op), promises, vec![value])
                }
            };
            value = self.b.push(op, ty, &args);
            self.b.func.values[value].flags = promises & Flags::from_bits_retain(self.rng.u16(..) | self.rng.u16(..));
        }
        self.store_result(value);
    }

    /// An integer that mostly keeps a promise not to overflow.
    fn small(&mut self, ty: Type) -> Value {
        let (value, shift) = (self.operand(ty), u128::from(ty.element_bits() * 5 / 8));
        let op = pick(self.rng, &[BinaryOp::LShr, BinaryOp::LShr, BinaryOp::AShr]);
        if self.chance(25) { value } else { self.with_constant(op, value, shift) }
    }
}
