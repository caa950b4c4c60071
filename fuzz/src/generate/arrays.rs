//! What compiled source code is full of: loops over arrays, neighbouring accesses, and pointers as values.

use wavelift_ir::{AddrSpace, BinaryOp, CastOp, Edge, Flags, FloatOp, IntCond, Memory, Op, Type, Value};

use super::memory::FLAT;
use super::{GLOBAL, ROW_DATA, Writer, pick};
use BinaryOp::*;

/// A loop's counter stays from 0 up to this.
const MAX_COUNTER: i128 = 48;
const ARRAY_BYTES: u32 = 448;

impl Writer<'_> {
    /// The counter's first value, its step, and the value that ends the loop.
    fn progression(&mut self, ty: Type) -> (Value, (BinaryOp, i128), Value) {
        let trips = pick(self.rng, &[1, 2, 3, 4, 6, 8, 16, 23, 24]);
        let (first, step, end) = match self.rng.u8(..8) {
            0 => (1, (Shl, 1), 1 << trips.min(5)),
            1 => (32, (LShr, 1), 0),
            2 => (trips, pick(self.rng, &[(Sub, 1), (Add, -1)]), 0),
            3 => (0, (Add, 2), 2 * trips),
            4 => {
                let count = self.below(Type::I32, 8);
                let count = self.guard(|w| w.b.resize(ty, count, false));
                return (self.b.int(ty, 0), (Add, 1), self.b.binary_imm(Add, count, 1));
            }
            _ => (0, (Add, 1), trips),
        };
        (self.b.int(ty, first), step, self.b.int(ty, end))
    }

    /// The byte offset of a word of an array, as a linear function of `counter`.
    fn linear_offset(&mut self, counter: Value, invariant: Value, offset_type: Type) -> Value {
        self.b.flags = pick(self.rng, &[Flags::empty(), Flags::NSW, Flags::NSW | Flags::NUW]);
        let ty = pick(self.rng, &[Type::I32, offset_type]);
        let [counter, invariant] = [counter, invariant].map(|value| match self.ty(value).bits() < ty.bits() {
            true => self.b.cast(pick(self.rng, &[CastOp::ZExt, CastOp::SExt]), ty, value),
            false => self.b.cast(CastOp::Trunc, ty, value),
        });
        let index = match self.rng.u8(..6) {
            0 => self.b.binary(Mul, counter, invariant),
            1 => self.b.binary(Mul, invariant, counter),
            2 => self.b.binary(Add, counter, invariant),
            3 => {
                let last = self.b.int(ty, MAX_COUNTER);
                self.b.binary(Sub, last, counter)
            }
            4 => {
                let even = self.b.binary_imm(Shl, counter, 1);
                self.b.flags = Flags::DISJOINT;
                let odd = self.b.binary_imm(Or, even, 1);
                self.b.flags = Flags::NSW;
                odd
            }
            _ => counter,
        };
        let (op, scale) = pick(self.rng, &[(Shl, 2), (Mul, 4)]);
        let offset = self.b.binary_imm(op, index, scale);
        self.b.flags = Flags::empty();
        self.b.resize(offset_type, offset, self.rng.bool())
    }

    /// A copy of some of the input on the stack.
    fn stack_array(&mut self) -> Value {
        let size = self.b.i32(ARRAY_BYTES as i32);
        let array = self.b.push(Op::Alloca { align_log2: 4 }, Type::ptr(AddrSpace::Private), &[size]);
        self.b.push(Op::MemCopy(Memory::aligned(16)), Type::VOID, &[array, self.input, size]);
        array
    }

    /// A loop that hashes words of an array, and that may be left early.
    pub fn array_loop(&mut self) {
        let is_on_stack = self.flow_depth <= 1 && self.chance(12);
        let array = if is_on_stack { self.stack_array() } else { self.input };
        let ty = pick(self.rng, &[Type::I32, Type::I32, Type::I32, Type::I64, Type::I16]);
        let ((first, (op, step), end), invariant) = (self.progression(ty), self.below(Type::I32, 3));
        let (header, after) = (self.b.func.add_block(), self.b.func.add_block());
        self.b.jump(header, &[self.hash, first, array]);
        let [hash, counter, cursor] = [Type::I32, ty, self.ty(array)].map(|ty| self.b.func.add_param(header, ty));
        let [last_hash, last_counter] = [Type::I32, ty].map(|ty| self.b.func.add_param(after, ty));
        (self.b.block, self.hash) = (header, hash);
        let (scope, offset_type) = (self.pool.len(), if is_on_stack { Type::I32 } else { Type::I64 });
        for _ in 0..self.rng.u8(1..3) {
            let place = self.guard(|w| match w.chance(25) {
                true => cursor,
                false => {
                    let offset = w.linear_offset(counter, invariant, offset_type);
                    w.b.ptr_add(array, offset)
                }
            });
            let word = self.b.load(Type::I32, place, Memory::aligned(4));
            self.observe(word);
            self.pool.push(word);
            if is_on_stack && self.rng.bool() {
                self.b.store(place, self.hash, Memory::aligned(4));
            }
        }
        if self.chance(20) {
            let (leaves, rest) = (self.condition(), self.b.func.add_block());
            self.b.branch(leaves, Edge::new(after, &[self.hash, counter]), Edge::new(rest, &[]));
            self.b.block = rest;
        }
        if self.chance(40) {
            let data_type = self.recipe.data_type(self.rng);
            let value = self.expression(data_type);
            self.observe(value);
        }
        self.pool.truncate(scope);

        let (next, moved) = (self.b.binary_imm(op, counter, step), self.b.ptr_add_imm(cursor, 8));
        if op != LShr && self.rng.bool() {
            self.b.func.values[next].flags = if step < 0 { Flags::NSW } else { Flags::NSW | Flags::NUW };
        }
        let rises = op == Shl || op == Add && step > 0;
        let orders = if rises { [IntCond::Ult, IntCond::Slt] } else { [IntCond::Ugt, IntCond::Sgt] };
        let (mut goes_on, mut sides) = (pick(self.rng, &[IntCond::Ne, orders[0], orders[1]]), [next, end]);
        let mut edges = [Edge::new(header, &[self.hash, next, moved]), Edge::new(after, &[self.hash, next])];
        if self.chance(25) {
            (goes_on, sides) = (goes_on.swapped(), [end, next]);
        }
        if self.chance(25) {
            goes_on = goes_on.inverse();
            edges.reverse();
        }
        let (condition, [if_true, if_false]) = (self.b.icmp(goes_on, sides[0], sides[1]), edges);
        self.b.branch(condition, if_true, if_false);
        (self.b.block, self.hash) = (after, last_hash);
        self.pool.push(last_counter);
    }

    /// Loads neighbouring elements, does the same to each, and stores them side by side. That is what gets merged into
    /// wide accesses and packed arithmetic.
    pub fn neighbours(&mut self) {
        let is_float = self.recipe.floats && self.chance(70);
        let ty = match is_float {
            true => pick(self.rng, &[Type::F16, Type::F32]),
            false => pick(self.rng, &[Type::I8, Type::I16, Type::I16, Type::I32, Type::I64]),
        };
        let [from_type, to_type] = [self.row_type(), self.row_type()];
        let from = if is_float { self.own_floats } else { self.row(from_type) };
        let to = if !is_float && self.chance(30) { from } else { self.row(if is_float { GLOBAL } else { to_type }) };
        let mut order: Vec<u32> = (0..pick(self.rng, &[2, 2, 3, 4, 4, 8]).min(32 / ty.bytes())).collect();
        if self.chance(20) {
            self.rng.shuffle(&mut order);
        }
        let align = pick(self.rng, &[ty.bytes(), 4, 8]).max(ty.bytes());
        let start = if is_float { self.float_offset(ty, 8) } else { 8 * self.rng.u32(..4) };
        let target = if is_float { self.result_offset(32) } else { pick(self.rng, &[start, start, 0, 8, 24]) };
        // Elements that lie apart are gathered, or read in pairs from LDS.
        let is_short = order.len() as u32 * ty.bytes() <= 16;
        let (spread, shared) = (if is_short && self.chance(30) { 2 } else { 1 }, self.operand(ty));
        let memory = |index: u32| Memory::aligned(align.into()).at_offset((index * ty.bytes()).into());
        let mut values = Vec::new();
        for &index in &order {
            let place = self.b.ptr_add_imm(from, (start + spread * index * ty.bytes()).into());
            values.push(self.b.load(ty, place, memory(spread * index)));
        }
        for _ in 0..self.rng.u8(..3) {
            let op = match is_float {
                true => {
                    Op::Float(pick(self.rng, &[FloatOp::Add, FloatOp::Mul, FloatOp::Fma, FloatOp::Max, FloatOp::Neg]))
                }
                false => Op::Binary(pick(
                    self.rng,
                    &[Add, Sub, Mul, And, Or, Xor, SMax, SMin, UMax, UMin, UAddSat, Shl, LShr, AShr],
                )),
            };
            let count = match op {
                Op::Float(FloatOp::Neg) => 1,
                Op::Float(FloatOp::Fma) => 3,
                _ => 2,
            };
            let (before, kind) = (values.clone(), self.rng.u8(..3));
            for (index, value) in values.iter_mut().enumerate() {
                let other = match kind {
                    _ if matches!(op, Op::Binary(Shl | LShr | AShr)) => self.b.int(ty, self.rng.i128(0..8)),
                    0 => shared,
                    1 => self.constant(ty),
                    _ => before[(index ^ 1) % before.len()],
                };
                *value = self.b.push(op, ty, &[*value, other, shared][..count]);
            }
        }
        if !is_float && self.chance(30) {
            self.access();
        }
        for (index, value) in order.into_iter().zip(values) {
            let place = self.b.ptr_add_imm(to, (target + index * ty.bytes()).into());
            self.b.store(place, value, memory(index));
        }
    }

    /// Takes a row's pointer through something that hides where it points, or compares it with another.
    pub fn pointer_value(&mut self) {
        let ty = self.row_type();
        let (row, integer, condition) = (self.row(ty), Type::int(ty.bits()), self.operand(Type::I1));
        let (other, index) = (self.row(ty), self.below(Type::I32, ROW_DATA));
        let value = self.guard(|w| match w.rng.u8(..8) {
            0 => {
                let bits = w.b.bitcast(integer, row);
                w.b.bitcast(ty, bits)
            }
            1 => {
                let (pair, lane) = (w.b.build_vector(&[row, other]), w.b.cast(CastOp::ZExt, Type::I32, condition));
                w.b.push(Op::Extract, ty, &[pair, lane])
            }
            2 if w.flow_depth == 0 => {
                let size = w.b.i32(8);
                let slot = w.b.push(Op::Alloca { align_log2: 3 }, Type::ptr(AddrSpace::Private), &[size]);
                w.b.store(slot, row, Memory::aligned(8));
                w.b.load(ty, slot, Memory::aligned(8))
            }
            3 => {
                let flat = w.b.cast(CastOp::AddrSpace, FLAT, row);
                w.b.cast(CastOp::AddrSpace, ty, flat)
            }
            4 => {
                let (flat, null) = (w.b.cast(CastOp::AddrSpace, FLAT, row), w.b.func.constant(FLAT, 0));
                let chosen = w.b.select(condition, flat, null);
                w.b.icmp(IntCond::Eq, chosen, null)
            }
            5 => {
                let (moved, middle) = (w.advance(row, index), w.b.ptr_add_imm(row, 20));
                w.b.icmp(pick(w.rng, &[IntCond::Eq, IntCond::Ne, IntCond::Ult, IntCond::Uge]), moved, middle)
            }
            6 => {
                let moved = w.advance(row, index);
                let [end, start] = [moved, row].map(|pointer| w.b.bitcast(integer, pointer));
                w.b.binary(Sub, end, start)
            }
            _ => w.b.select(condition, row, other),
        });
        self.pool.push(value);
    }
}
