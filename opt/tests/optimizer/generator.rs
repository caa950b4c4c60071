//! Random kernels over every kind of type, with branches, loops and overlapping accesses.

use fastrand::Rng;
use wavelift_ir::BinaryOp::{self, *};
use wavelift_ir::{
    AddrSpace, Axis, Builder, CastOp, Denormal, Edge, Flags, FloatCond, FloatOp, FpMode, Function, IntCond, Intrinsic,
    Memory, Module, Op, Overflow, Param, Rounding, Type, TypeMode, UnaryOp, Value,
};

use crate::harness::LANES;

/// The bytes that each work-item has of the input, of the output and of a buffer that it both reads and writes.
pub const SHARES: [usize; 3] = [256, 2048, 256];
const SLOT: usize = 64;

const WIDTHS: [u32; 16] = [1, 7, 8, 16, 24, 32, 32, 32, 32, 32, 48, 64, 64, 64, 100, 128];
const BINARY: [BinaryOp; 36] = [
    Add, Add, Add, Add, Sub, Sub, Mul, Mul, UMulHigh, SMulHigh, UDiv, SDiv, URem, SRem, And, And, And, Or, Or, Xor,
    Xor, Shl, Shl, Shl, LShr, LShr, AShr, AShr, SMin, SMax, UMin, UMax, UAddSat, SAddSat, USubSat, SSubSat,
];
const CONDITIONS: [IntCond; 10] = {
    use IntCond::*;
    [Eq, Ne, Ult, Ule, Ugt, Uge, Slt, Sle, Sgt, Sge]
};

struct Generator<'f> {
    b: Builder<'f>,
    rng: Rng,
    /// The integers that dominate the current place.
    pool: Vec<Value>,
    /// This work-item's part of each buffer, and a stack object.
    shares: [Value; 4],
    results: usize,
    /// Whether instructions make promises that they may break.
    gambles: bool,
}

pub fn kernel(seed: u64) -> Module {
    let mut rng = Rng::with_seed(seed);
    let param = Param { noalias: rng.bool(), align: 16, ..Param::new(Type::ptr(AddrSpace::Global)) };
    let denormal = [Denormal::Ieee, Denormal::PreserveSign][rng.usize(..2)];
    let rounding = [Rounding::Nearest, Rounding::Up, Rounding::Down, Rounding::Zero][rng.usize(..4)];
    let mode = TypeMode { input: denormal, output: denormal, rounding };
    let mut func = Function::new("test", vec![param; 3], Vec::new(), FpMode { f32: mode, f16_f64: mode });
    func.attributes.kernel = true;
    func.attributes.max_workgroup_size = LANES;
    let entry = func.add_block();
    let mut b = Builder::new(&mut func, entry);
    let [item, group] =
        [Intrinsic::WorkitemId(Axis::X), Intrinsic::WorkgroupId(Axis::X)].map(|id| b.intrinsic(id, Type::I32, &[]));
    let first = b.binary_imm(Mul, group, LANES.into());
    let id = b.binary(Add, first, item);
    let id = b.resize(Type::I64, id, true);
    let [input, output, work] = [0, 1, 2].map(|index| {
        let offset = b.binary_imm(Mul, id, SHARES[index] as i128);
        b.ptr_add(b.func.blocks[entry].params[index], offset)
    });
    let size = b.i32(SHARES[2] as i32);
    let stack = b.push(Op::Alloca { align_log2: 4 }, Type::ptr(AddrSpace::Private), &[size]);
    let contents = b.load(Type::I32.with_lanes(SHARES[2] as u16 / 4), input, Memory::aligned(16));
    b.store(stack, contents, Memory::aligned(16));
    let shares = [input, output, work, stack];
    let mut generator = Generator { b, gambles: rng.bool(), rng, pool: vec![item, group], shares, results: 0 };
    generator.statements(24, 0);
    generator.b.ret(&[]);
    let mut module = Module::default();
    module.functions.push(func);
    module
}

impl Generator<'_> {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn int_type(&mut self) -> Type {
        let lanes = self.pick(&[1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 3, 4]);
        Type::int(self.pick(&WIDTHS)).with_lanes(lanes)
    }

    fn splat(&mut self, ty: Type, bits: u128) -> Value {
        let element = self.b.func.constant(ty.element(), bits);
        self.b.build_vector(&vec![element; ty.lanes.into()])
    }

    fn constant(&mut self, ty: Type) -> Value {
        let (bit, small, any) = (1u128 << self.rng.u32(..ty.element_bits()), self.rng.u128(..34), self.rng.u128(..));
        let bits = self.pick(&[
            0,
            1,
            u128::MAX,
            small,
            small,
            small.wrapping_neg(),
            bit,
            bit - 1,
            !(bit - 1),
            any,
            any % 1000,
        ]);
        self.splat(ty, bits)
    }

    fn with(&mut self, op: BinaryOp, a: Value, bits: u128) -> Value {
        let b = self.splat(self.b.func.ty(a), bits);
        self.b.binary(op, a, b)
    }

    fn promising(&mut self, value: Value, flags: Flags) -> Value {
        if self.gambles && self.rng.u8(..4) == 0 {
            self.b.func.values[value].flags = flags & Flags::from_bits_truncate(self.rng.u16(..));
        }
        value
    }

    /// A pointer to `SLOT` bytes of one share, by way of an index that has the shapes of real ones.
    fn address(&mut self, share: usize) -> Value {
        let base = self.shares[share];
        let offset_ty = Type::int(self.b.func.ty(base).bits());
        if self.rng.bool() {
            return self.b.ptr_add_imm(base, self.rng.i64(0..6) * 4 + self.rng.i64(0..8) / 6);
        }
        let any = self.old(Type::I32);
        let mut index = self.with(And, any, 7);
        for _ in 0..self.rng.u8(..3) {
            let (op, operand) = self.pick(&[(Add, 3), (Or, 8), (Xor, 9), (LShr, 1), (Sub, 5), (Add, 1), (Sub, 0)]);
            index = if operand == 0 {
                let eight = self.b.i32(8);
                self.b.binary(Sub, eight, index)
            } else {
                self.with(op, index, operand)
            };
        }
        let index = self.b.resize(offset_ty, index, true);
        let (scale, middle) = (self.pick(&[1, 2, 3, 4]), self.b.ptr_add_imm(base, 80));
        let offset = self.with(Mul, index, scale);
        self.b.ptr_add(middle, offset)
    }

    /// An earlier value, made to have this type.
    fn old(&mut self, ty: Type) -> Value {
        let recent = self.pool.len().saturating_sub(6);
        let alike: Vec<_> = self.pool[recent..].iter().copied().filter(|&value| self.b.func.ty(value) == ty).collect();
        if !alike.is_empty() && self.rng.u8(..4) > 0 {
            return self.pick(&alike);
        }
        let lanes: Vec<_> = (0..ty.lanes)
            .map(|_| {
                let value = self.pool[self.rng.usize(..self.pool.len())];
                let lane = self.b.extract(value, self.rng.u16(..self.b.func.ty(value).lanes));
                self.b.resize(ty.element(), lane, self.rng.bool())
            })
            .collect();
        self.b.build_vector(&lanes)
    }

    fn int(&mut self, ty: Type, depth: u32) -> Value {
        let value = match if depth == 0 { self.rng.u8(..6) } else { self.rng.u8(..32) } {
            0 | 1 => return self.constant(ty),
            2 | 3 => return self.old(ty),
            4 | 5 => self.load(ty),
            6 => {
                use UnaryOp::*;
                let op = self.pick(&[Abs, CountOnes, LeadingZeros, TrailingZeros, BitReverse, ByteSwap]);
                let a = self.int(ty, depth - 1);
                self.b.push(
                    Op::Unary(if op == ByteSwap && !ty.element_bits().is_multiple_of(16) { Abs } else { op }),
                    ty,
                    &[a],
                )
            }
            7 => {
                let (op, args) =
                    (self.pick(&[Op::FunnelLeft, Op::FunnelRight]), [(); 3].map(|()| self.int(ty, depth - 1)));
                self.b.push(op, ty, &args)
            }
            8..=10 => {
                let from = Type::int(self.pick(&WIDTHS)).with_lanes(ty.lanes);
                let a = self.int(from, depth - 1);
                self.b.resize(ty, a, self.rng.bool())
            }
            11 | 12 => {
                let [a, b] = [(); 2].map(|()| self.int(ty, depth - 1));
                let (cond, lanes) = (self.pick(&CONDITIONS), self.pick(&[1, ty.lanes]));
                let condition =
                    if self.rng.bool() { self.b.icmp(cond, a, b) } else { self.condition(lanes, depth - 1) };
                if self.rng.bool() { self.b.select(condition, a, b) } else { self.b.select(condition, b, a) }
            }
            13 => {
                let condition = self.condition(ty.lanes, depth - 1);
                self.b.resize(ty, condition, self.rng.bool())
            }
            14 => {
                let (op, a) = (self.pick(&[CastOp::FpToSiSat, CastOp::FpToUiSat]), self.any_float(ty.lanes, depth - 1));
                self.b.cast(op, ty, a)
            }
            15 => self.rearranged(ty, depth - 1),
            _ => self.binary(ty, depth - 1),
        };
        self.pool.push(value);
        value
    }

    fn load(&mut self, ty: Type) -> Value {
        if !ty.bits().is_multiple_of(8) {
            let padded = self.load(Type::int(ty.element_bits().next_multiple_of(8)).with_lanes(ty.lanes));
            return self.b.resize(ty, padded, false);
        }
        let share = self.pick(&[0, 0, 2, 3]);
        let pointer = self.address(share);
        self.b.load(ty, pointer, Memory::aligned(1))
    }

    fn binary(&mut self, ty: Type, depth: u32) -> Value {
        let (op, a) = (self.pick(&BINARY), self.int(ty, depth));
        let b = if self.rng.bool() { self.constant(ty) } else { self.int(ty, depth) };
        let b = match op {
            Shl | LShr | AShr if ty.element_bits() == 1 => self.splat(ty, 0),
            Shl | LShr | AShr => self.with(URem, b, ty.element_bits().into()),
            UDiv | URem => self.with(UMax, b, 1),
            SDiv | SRem if ty.element_bits() == 1 => return a,
            SDiv | SRem if self.rng.bool() => self.with(SMax, b, 1),
            SDiv | SRem => self.with(SMin, b, -2i128 as u128),
            _ => b,
        };
        let promises = match op {
            Add | Sub | Mul | Shl => Flags::NUW | Flags::NSW,
            LShr | AShr | UDiv | SDiv => Flags::EXACT,
            Or => Flags::DISJOINT,
            _ => Flags::empty(),
        };
        let value = self.b.binary(op, a, b);
        self.promising(value, promises)
    }

    fn rearranged(&mut self, ty: Type, depth: u32) -> Value {
        let lanes = self.pick(&[2, 4, 8]);
        if self.rng.bool()
            && ty.bits().is_multiple_of(lanes.into())
            && ty.bits() / u32::from(lanes) <= 128
            && ty.bits() <= 256
        {
            let other = self.int(Type::int(ty.bits() / u32::from(lanes)).with_lanes(lanes), depth);
            return self.b.bitcast(ty, other);
        }
        let whole = if ty.is_vector() { ty } else { ty.with_lanes(3) };
        let [vector, element, index] = [whole, ty.element(), Type::I32].map(|ty| self.int(ty, depth));
        let [at, from] = [whole.lanes, 2].map(|count| self.with(URem, index, count.into()));
        let vector = self.b.push(Op::Insert, whole, &[vector, element, at]);
        if ty.is_vector() { vector } else { self.b.push(Op::Extract, ty, &[vector, from]) }
    }

    fn condition(&mut self, lanes: u16, depth: u32) -> Value {
        let ty = Type::int(self.pick(&WIDTHS)).with_lanes(lanes);
        let op = match self.rng.u8(..6) {
            0 => {
                let a = self.any_float(lanes, depth);
                let b = self.float(self.b.func.ty(a), depth);
                return self.b.fcmp(FloatCond::from_bits_truncate(self.rng.u8(..)), a, b);
            }
            1 => {
                use Overflow::*;
                Op::Overflow(self.pick(&[UAdd, SAdd, USub, SSub, UMul, SMul]))
            }
            _ => Op::ICmp(self.pick(&CONDITIONS)),
        };
        let args = [self.int(ty, depth), self.int(ty, 0)];
        self.b.push(op, Type::I1.with_lanes(lanes), &args)
    }

    fn any_float(&mut self, lanes: u16, depth: u32) -> Value {
        let ty = self.pick(&[Type::F16, Type::F32, Type::F64]).with_lanes(lanes);
        self.float(ty, depth)
    }

    fn float(&mut self, ty: Type, depth: u32) -> Value {
        let bits = Type::int(ty.element_bits()).with_lanes(ty.lanes);
        match self.rng.u8(..if depth == 0 { 4 } else { 9 }) {
            0 => {
                let a = self.int(bits, depth);
                self.b.bitcast(ty, a)
            }
            1 => {
                let sign = u128::from(self.rng.bool()) << (ty.element_bits() - 1);
                let one = match ty.element() {
                    Type::F16 => 0x3c00,
                    Type::F32 => 1f32.to_bits().into(),
                    _ => 1f64.to_bits().into(),
                };
                let size = self.pick(&[0, one]);
                self.splat(ty, sign | size)
            }
            2 | 3 => {
                let from = Type::int(self.pick(&WIDTHS)).with_lanes(ty.lanes);
                let (op, a) = (self.pick(&[CastOp::SiToFp, CastOp::UiToFp]), self.int(from, depth));
                self.b.cast(op, ty, a)
            }
            5 => {
                let [a, b] = [depth - 1, 0].map(|depth| self.float(ty, depth));
                let condition = self.b.fcmp(FloatCond::from_bits_truncate(self.rng.u8(..)), a, b);
                if self.rng.bool() { self.b.select(condition, a, b) } else { self.b.select(condition, b, a) }
            }
            4 => {
                let a = self.any_float(ty.lanes, depth - 1);
                self.b.cast(if self.b.func.ty(a).bits() < ty.bits() { CastOp::FpExt } else { CastOp::FpTrunc }, ty, a)
            }
            _ => {
                let choices = [
                    (FloatOp::Neg, 1),
                    (FloatOp::Abs, 1),
                    (FloatOp::Add, 2),
                    (FloatOp::Sub, 2),
                    (FloatOp::Mul, 2),
                    (FloatOp::Fma, 3),
                ];
                let (op, count) = self.pick(&choices);
                let args: Vec<_> = (0..count).map(|_| self.float(ty, depth - 1)).collect();
                self.b.float(op, &args)
            }
        }
    }

    fn statements(&mut self, count: u32, depth: u32) {
        for _ in 0..count {
            let ty = self.int_type();
            let value = match self.rng.u8(..if depth < 2 { 16 } else { 12 }) {
                0..=5 => self.int(ty, 3),
                6 => self.float_bits(ty.lanes),
                7..=11 => {
                    let width = self.pick(&[8, 16, 24, 32, 32, 32, 64]);
                    let (value, share) = (self.int(Type::int(width).with_lanes(ty.lanes), 1), self.rng.usize(2..4));
                    let pointer = self.address(share);
                    self.b.store(pointer, value, Memory::aligned(1));
                    continue;
                }
                12 | 13 => self.diamond(ty, depth),
                _ => self.counted_loop(ty, depth),
            };
            let pointer = self.b.ptr_add_imm(self.shares[1], (self.results * SLOT % SHARES[1]) as i64);
            self.results += 1;
            let ty = self.b.func.ty(value);
            let value =
                self.b.resize(Type::int(ty.element_bits().next_multiple_of(8)).with_lanes(ty.lanes), value, false);
            self.b.store(pointer, value, Memory::aligned(16));
        }
    }

    /// The bits of a float, or zero for a NaN.
    fn float_bits(&mut self, lanes: u16) -> Value {
        let value = self.any_float(lanes, 2);
        let ty = Type::int(self.b.func.ty(value).element_bits()).with_lanes(lanes);
        let is_nan = self.b.push(Op::FClass(3), Type::I1.with_lanes(lanes), &[value]);
        let (zero, bits) = (self.splat(ty, 0), self.b.bitcast(ty, value));
        self.b.select(is_nan, zero, bits)
    }

    /// Some statements and a value, of which nothing else stays in reach.
    fn nested(&mut self, ty: Type, depth: u32) -> Value {
        let (outside, count) = (self.pool.len(), self.pick(&[0, 0, 1, 2]));
        self.statements(count, depth + 1);
        let value = self.int(ty, 1);
        self.pool.truncate(outside);
        value
    }

    fn diamond(&mut self, ty: Type, depth: u32) -> Value {
        let condition = self.condition(1, 1);
        self.pool.push(condition);
        let [first, second, join] = [(); 3].map(|()| self.b.func.add_block());
        self.b.branch(condition, Edge::new(first, &[]), Edge::new(second, &[]));
        for arm in [first, second] {
            self.b.block = arm;
            let value = self.nested(ty, depth);
            self.b.jump(join, &[value]);
        }
        self.b.block = join;
        let result = self.b.func.add_param(join, ty);
        self.pool.push(result);
        result
    }

    fn counted_loop(&mut self, ty: Type, depth: u32) -> Value {
        let counter_ty = self.pick(&[Type::I32, Type::I32, Type::I64]);
        let (trips, step) = (self.pick(&[1, 2, 3, 4, 6, 12]), self.pick(&[1, 1, 3, -1, -2]));
        let origin = self.pick(&[0, 40, i128::from(i32::MAX) - 50]);
        let cond = match step > 0 {
            true => self.pick(&[IntCond::Ne, IntCond::Slt, IntCond::Sle, IntCond::Ult]),
            false => self.pick(&[IntCond::Ne, IntCond::Sgt, IntCond::Sge]),
        };
        let (start, mut bound) = (self.b.int(counter_ty, origin), self.b.int(counter_ty, origin + trips * step));
        if self.rng.u8(..4) == 0 && cond != IntCond::Ne {
            let any = self.old(counter_ty);
            let extra = self.with(And, any, 3);
            bound = self.b.binary(Add, bound, extra);
        }
        let initial = self.int(ty, 0);
        let [header, body, done] = [(); 3].map(|()| self.b.func.add_block());
        self.b.jump(header, &[start, initial]);
        self.b.block = header;
        let [counter, carried] = [counter_ty, ty].map(|ty| self.b.func.add_param(header, ty));
        self.pool.extend([counter, carried]);
        let next = self.b.binary_imm(Add, counter, step);
        let next = self.promising(next, Flags::NSW);
        let tests_at_top = self.rng.bool();
        if tests_at_top {
            let goes_on = self.b.icmp(cond, counter, bound);
            self.b.branch(goes_on, Edge::new(body, &[]), Edge::new(done, &[carried]));
        } else {
            self.b.jump(body, &[]);
        }
        self.b.block = body;
        let (op, change) = (self.pick(&[Add, Xor]), self.nested(ty, depth));
        let updated = self.b.binary(op, carried, change);
        if tests_at_top {
            self.b.jump(header, &[next, updated]);
        } else {
            let tested = self.pick(&[counter, next]);
            let stops = self.b.icmp(cond.inverse(), tested, bound);
            self.b.branch(stops, Edge::new(done, &[updated]), Edge::new(header, &[next, updated]));
        }
        self.b.block = done;
        self.b.func.add_param(done, ty)
    }
}
