//! Atomics that become compare-exchange loops, or in scratch memory plain accesses.

use smallvec::SmallVec;
use wavelift_ir::{
    AddrSpace, AtomicOp, BinaryOp, CastOp, Error, Flags, FloatOp, IntCond, Intrinsic, MemFlags, Memory, Op, Ordering,
    Type, Value,
};

use super::Sweep;
use crate::policy::{self, AtomicForm, hardware_mode};

/// Where a byte or a half lies in its aligned dword.
#[derive(Clone, Copy)]
struct Field {
    shift: Value,
    /// The other bits of the dword.
    others: Value,
}

impl Sweep<'_> {
    pub(super) fn atomic(&mut self, op: AtomicOp, memory: Memory, args: [Value; 2]) -> Result<Option<Value>, Error> {
        let [pointer, operand] = args;
        let ty = self.ty(operand);
        let space = self.ty(pointer).addr_space().unwrap_or(AddrSpace::Flat);
        let mut form = AtomicForm::Native;
        if space != AddrSpace::Private {
            let verdict = policy::atomic(&self.case(ty), op, space, memory);
            form =
                if ty.is_float() && op != AtomicOp::Xchg { self.decide("atomic", ty, verdict) } else { verdict.choice };
        }
        if form == AtomicForm::Native && !self.may_be_scratch(pointer, memory) {
            return Ok(None);
        }
        let mut error = None;
        let mut update = |s: &mut Self, old: Value| {
            s.atomic_update(op, old, operand).unwrap_or_else(|refusal| {
                error = Some(refusal);
                old
            })
        };
        let old = self.by_space(pointer, memory, |s, is_scratch| match form {
            _ if is_scratch => s.plain_update(pointer, ty, memory, &mut update),
            AtomicForm::Loop => s.update_loop(pointer, ty, memory, &mut update),
            AtomicForm::Native => s.in_mode(hardware_mode(s.b.mode), |s| s.b.push(Op::Atomic(op, memory), ty, &args)),
        });
        error.map_or(Ok(Some(old)), Err)
    }

    pub(super) fn compare_exchange(&mut self, memory: Memory, args: [Value; 3]) -> Option<Value> {
        let [pointer, expected, new] = args;
        let ty = self.ty(new);
        if ty.bits() >= 32 && !self.may_be_scratch(pointer, memory) {
            return None;
        }
        let update = |s: &mut Self, old: Value| {
            let [a, b] =
                [old, expected].map(|value| if ty.bits() < 32 { s.b.resize(Type::I32, value, false) } else { value });
            let is_equal = s.icmp(IntCond::Eq, a, b);
            s.select(is_equal, new, old)
        };
        Some(self.by_space(pointer, memory, |s, is_scratch| match ty.bits() {
            _ if is_scratch => s.plain_update(pointer, ty, memory, update),
            ..32 => s.update_loop(pointer, ty, memory, update),
            _ => s.b.push(Op::CmpXchg(memory), ty, &args),
        }))
    }

    /// Scratch has no atomics, even through a flat address.
    fn may_be_scratch(&self, pointer: Value, memory: Memory) -> bool {
        match self.ty(pointer).addr_space() {
            Some(AddrSpace::Private) => true,
            Some(AddrSpace::Flat) => !memory.flags.contains(MemFlags::NOT_PRIVATE),
            _ => false,
        }
    }

    /// Calls `access` with whether `pointer` leads to scratch; twice, under a test, if that is not known.
    fn by_space(&mut self, pointer: Value, memory: Memory, mut access: impl FnMut(&mut Self, bool) -> Value) -> Value {
        let private = Type::ptr(AddrSpace::Private);
        if self.ty(pointer) == private || !self.may_be_scratch(pointer, memory) {
            return access(self, self.ty(pointer) == private);
        }
        let is_scratch = self.b.intrinsic(Intrinsic::IsPrivate, Type::I1, &[pointer]);
        self.branch(is_scratch, |s, is_scratch| [access(s, is_scratch)])[0]
    }

    fn plain_update(
        &mut self,
        pointer: Value,
        ty: Type,
        memory: Memory,
        update: impl FnOnce(&mut Self, Value) -> Value,
    ) -> Value {
        let plain = Memory { flags: memory.flags & MemFlags::VOLATILE, ..Memory::aligned(memory.align()) };
        let old = self.b.load(ty, pointer, plain);
        let new = update(self, old);
        self.b.store(pointer, new, plain);
        old
    }

    fn update_loop(
        &mut self,
        pointer: Value,
        ty: Type,
        memory: Memory,
        update: impl FnOnce(&mut Self, Value) -> Value,
    ) -> Value {
        let (pointer, field) = if ty.bits() < 32 { self.enclosing_dword(pointer, ty, memory) } else { (pointer, None) };
        let word = Type::int(ty.bits().max(32));
        let memory = Memory { align_log2: memory.align_log2.max(2), ..memory };
        let guess = self.b.load(word, pointer, Memory { ordering: Ordering::Relaxed, ..memory });
        let [found] = self.repeat([guess], |s, [expected]| {
            let old = s.field_of(expected, field, ty);
            let new = update(s, old);
            let mut new = s.bits(new);
            if let Some(Field { shift, others }) = field {
                let wide = s.b.resize(word, new, false);
                let (placed, kept) = (s.shl(wide, shift), s.and(expected, others));
                new = s.or(placed, kept);
            }
            let found = s.b.push(Op::CmpXchg(memory), word, &[pointer, expected, new]);
            ([found], s.icmp(IntCond::Eq, found, expected))
        });
        self.field_of(found, field, ty)
    }

    fn enclosing_dword(&mut self, pointer: Value, ty: Type, memory: Memory) -> (Value, Option<Field>) {
        let address = self.bits(pointer);
        let offset = self.and(address, if memory.align() >= 4 { 0 } else { 3 });
        let back = self.negate(offset);
        let offset = self.b.resize(Type::I32, offset, false);
        let shift = self.shl(offset, 3);
        let mask = self.constant(Type::I32, (1 << ty.bits()) - 1);
        let mask = self.shl(mask, shift);
        (self.b.ptr_add(pointer, back), Some(Field { shift, others: self.xor(mask, -1) }))
    }

    fn field_of(&mut self, word: Value, field: Option<Field>, ty: Type) -> Value {
        let shifted = field.map_or(word, |field| self.lshr(word, field.shift));
        let bits = self.b.cast(CastOp::Trunc, Type::int(ty.bits()), shifted);
        self.b.bitcast(ty, bits)
    }

    fn atomic_update(&mut self, op: AtomicOp, old: Value, operand: Value) -> Result<Value, Error> {
        let float_op = match op {
            AtomicOp::Xchg => return Ok(operand),
            AtomicOp::FAdd => FloatOp::Add,
            AtomicOp::FSub => FloatOp::Sub,
            AtomicOp::FMax => FloatOp::Max,
            AtomicOp::FMin => FloatOp::Min,
            AtomicOp::FMaximum => FloatOp::Maximum,
            AtomicOp::FMinimum => FloatOp::Minimum,
            _ => return Ok(self.integer_update(op, old, operand)),
        };
        let ty = self.ty(old);
        self.flags = Flags::empty();
        let mut lanes = SmallVec::<[Value; 4]>::new();
        for lane in 0..ty.lanes {
            let args = [old, operand].map(|vector| self.b.extract(vector, lane));
            lanes.push(self.operation(Op::Float(float_op), ty.element(), &args, true)?);
        }
        Ok(self.b.build_vector(&lanes))
    }

    fn integer_update(&mut self, op: AtomicOp, old: Value, operand: Value) -> Value {
        let ty = self.ty(old);
        let signed = matches!(op, AtomicOp::SMax | AtomicOp::SMin);
        let [a, b] = [old, operand].map(|value| self.b.resize(Type::int(ty.bits().max(32)), value, signed));
        let new = match op {
            AtomicOp::Add => self.add(a, b),
            AtomicOp::Sub => self.sub(a, b),
            AtomicOp::And => self.and(a, b),
            AtomicOp::Or => self.or(a, b),
            AtomicOp::Xor => self.xor(a, b),
            AtomicOp::SMax => self.integer(BinaryOp::SMax, a, b),
            AtomicOp::SMin => self.integer(BinaryOp::SMin, a, b),
            AtomicOp::UMax => self.integer(BinaryOp::UMax, a, b),
            AtomicOp::UMin => self.integer(BinaryOp::UMin, a, b),
            AtomicOp::USubSat => self.integer(BinaryOp::USubSat, a, b),
            AtomicOp::Nand => {
                let both = self.and(a, b);
                self.xor(both, -1)
            }
            AtomicOp::UIncWrap => {
                let (wraps, next) = (self.icmp(IntCond::Uge, a, b), self.add(a, 1));
                self.select(wraps, 0, next)
            }
            // Zero wraps to all ones, which is not below `b` either.
            AtomicOp::UDecWrap => {
                let next = self.sub(a, 1);
                self.integer(BinaryOp::UMin, next, b)
            }
            _ => {
                let (is_short, rest) = (self.icmp(IntCond::Ult, a, b), self.sub(a, b));
                self.select(is_short, a, rest)
            }
        };
        self.b.resize(ty, new, false)
    }
}
