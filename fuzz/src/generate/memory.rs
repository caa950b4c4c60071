//! Loads, stores and atomics.

use wavelift_ir::interp::Architecture;
use wavelift_ir::{
    AddrSpace, AtomicOp, BinaryOp, CastOp, Flags, Intrinsic, MemFlags, Memory, Op, Ordering, Reduction, Scope, Symbol,
    Type, Value,
};

use super::{GLOBAL, GLOBAL_ROW, INPUT_BYTES, KernelValues, LDS_ROW, ROW_DATA, SHARED_WORDS, Writer, pick};

pub const FLAT: Type = Type::ptr(AddrSpace::Flat);

impl Writer<'_> {
    /// `offset` is an `i32` that is not negative, and stays within the object.
    pub fn advance(&mut self, pointer: Value, offset: Value) -> Value {
        let offset_type = self.ty(pointer).addr_space().map_or(Type::I64, AddrSpace::offset_type);
        let offset = self.b.resize(offset_type, offset, self.rng.bool());
        let moved = self.b.ptr_add(pointer, offset);
        let promises = [Flags::empty(), Flags::INBOUNDS | Flags::NSW, Flags::INBOUNDS | Flags::NSW | Flags::NUW];
        self.b.func.values[moved].flags = pick(self.rng, &promises);
        moved
    }

    /// Like [`Writer::advance`], but may pass through an address that is out of bounds or wraps.
    fn advance_by_detour(&mut self, pointer: Value, offset: Value) -> Value {
        let offset_type = self.ty(pointer).addr_space().map_or(Type::I64, AddrSpace::offset_type);
        let bias = pick(self.rng, &[16, 64, 2048, 4096, 0x10000, 0x100_0000]) * pick(self.rng, &[1, -1]);
        let shifted = self.b.binary_imm(BinaryOp::Add, offset, bias.into());
        let shifted = self.b.resize(offset_type, shifted, true);
        match self.rng.u8(..5) {
            0 => {
                let away = self.b.ptr_add(pointer, shifted);
                self.b.ptr_add_imm(away, -bias)
            }
            1 => {
                let away = self.b.ptr_add_imm(pointer, -bias);
                self.b.ptr_add(away, shifted)
            }
            _ => self.advance(pointer, offset),
        }
    }

    pub fn row_of(&mut self, base: Value, work_item: Value) -> Value {
        let stride = if self.ty(base) == GLOBAL { GLOBAL_ROW } else { LDS_ROW };
        self.guard(|w| {
            let offset = w.b.binary_imm(BinaryOp::Mul, work_item, stride.into());
            w.advance(base, offset)
        })
    }

    pub fn lds_rows(&mut self) -> Option<Value> {
        let (variable, start) = self.recipe.lds_rows?;
        let address = self.b.func.create(Op::Address(Symbol::Global(variable)), Type::ptr(AddrSpace::Local), &[]);
        Some(self.b.ptr_add_imm(address, start.into()))
    }

    /// A row whose size is known only at run time, which may be freed after a few statements.
    pub fn variable_stack_row(&mut self) {
        if self.rng.bool() {
            return self.add_stack_row(true);
        }
        let (top, scope) =
            (self.b.intrinsic(Intrinsic::StackSave, Type::ptr(AddrSpace::Private), &[]), self.pool.len());
        self.add_stack_row(true);
        self.region();
        self.pool.truncate(scope);
        self.b.intrinsic(Intrinsic::StackRestore, Type::VOID, &[top]);
    }

    pub fn add_stack_row(&mut self, has_variable_size: bool) {
        let extra = if has_variable_size { self.below(Type::I32, 64) } else { self.b.i32(0) };
        let size = match self.b.func.as_constant(extra) {
            Some(_) => self.b.i32(ROW_DATA as i32),
            None => self.guard(|w| w.b.binary_imm(BinaryOp::Add, extra, ROW_DATA.into())),
        };
        let row = self.b.push(Op::Alloca { align_log2: self.rng.u8(4..7) }, Type::ptr(AddrSpace::Private), &[size]);
        self.mark_divergent(row);
        self.add_row(row);
    }

    /// Fills a row that holds garbage, and offers it for use.
    pub fn add_row(&mut self, row: Value) {
        let (byte, size) = (self.operand(Type::I8), self.b.i32(ROW_DATA as i32));
        self.b.push(Op::MemSet(Memory::aligned(16)), Type::VOID, &[row, byte, size]);
        self.pool.push(row);
    }

    pub fn row_type(&mut self) -> Type {
        if !self.recipe.plain_places && self.chance(20) { FLAT } else { Type::ptr(pick(self.rng, &self.recipe.spaces)) }
    }

    /// The start of one of the work-item's rows, as a pointer of type `ty`.
    pub fn row(&mut self, ty: Type) -> Value {
        if let Some(row) = self.find(|other| other == ty).filter(|_| ty != FLAT || self.rng.bool()) {
            return row;
        }
        let space = pick(self.rng, &self.recipe.spaces);
        let row = self.row(Type::ptr(space));
        let flat = self.b.cast(CastOp::AddrSpace, FLAT, row);
        if self.chance(60) {
            return flat;
        }
        let (condition, other) = (self.operand(Type::I1), self.row(FLAT));
        self.b.select(condition, flat, other)
    }

    /// A place in a row for up to 16 bytes, with an alignment of `align`.
    pub fn place(&mut self, ty: Type, align: u32) -> Value {
        let mut pointer = self.row(ty);
        let mut room = ROW_DATA - 16;
        if !self.recipe.plain_places && self.rng.bool() {
            let index = self.variable(Type::I32);
            pointer = self.guard(|w| {
                let offset = w.b.binary_imm(BinaryOp::And, index, (31 & !(align - 1)).into());
                w.advance_by_detour(pointer, offset)
            });
            room -= 32;
        }
        // Few offsets are used, so that accesses overlap and adjoin.
        let offset = self.rng.u32(..=room.min(4 * align)) & !(align - 1);
        self.b.ptr_add_imm(pointer, offset.into())
    }

    pub fn stored_type(&mut self) -> Type {
        let ty = self.recipe.data_type(self.rng);
        if ty.bytes() <= 16 && ty.element_bits().is_multiple_of(8) { ty } else { Type::I32 }
    }

    fn alignment(&mut self, ty: Type) -> u32 {
        if self.chance(75) { ty.bytes().next_power_of_two() } else { 1 << self.rng.u32(..5) }
    }

    /// Loads from the input, at an offset made from the `i32` `index`.
    pub fn read_input(&mut self, ty: Type, index: Value) -> Value {
        let align = self.alignment(ty);
        let offset = self.b.binary_imm(BinaryOp::And, index, ((INPUT_BYTES / 2 - 1) & !(align - 1)).into());
        let base = if self.chance(15) {
            self.b.cast(CastOp::AddrSpace, Type::ptr(AddrSpace::Constant), self.input)
        } else {
            self.input
        };
        let pointer = self.guard(|w| w.advance_by_detour(base, offset));
        let pointer = self.b.ptr_add_imm(pointer, (self.rng.u32(..4) * align).into());
        let flags = if self.chance(15) { MemFlags::INVARIANT } else { MemFlags::empty() };
        self.b.load(ty, pointer, Memory { flags, ..Memory::aligned(align.into()) })
    }

    pub fn access(&mut self) {
        let (ty, row_type) = (self.stored_type(), self.row_type());
        let align = self.alignment(ty);
        let mut memory = Memory::aligned(align.into());
        memory.flags.set(pick(self.rng, &[MemFlags::VOLATILE, MemFlags::NONTEMPORAL]), self.chance(10));
        match self.rng.u8(..100) {
            0..25 => {
                let index = self.operand(Type::I32);
                let value = self.read_input(ty, index);
                self.pool.push(value);
            }
            25..55 => {
                let pointer = self.place(row_type, align);
                let value = self.b.load(ty, pointer, memory);
                self.pool.push(value);
            }
            55..93 => {
                let (value, pointer) = (self.operand(ty), self.place(row_type, align));
                self.b.store(pointer, value, memory);
            }
            _ => {
                let source_type = self.row_type();
                let is_long = self.chance(30);
                let to = if is_long { self.row(row_type) } else { self.place(row_type, align) };
                let size_type = pick(self.rng, &[Type::I32, Type::I64]);
                let size = self.below(size_type, if is_long { 48 } else { 16 });
                let (op, source) = match self.rng.u8(..3) {
                    0 => (Op::MemSet(memory), self.operand(Type::I8)),
                    1 => (Op::MemCopy(memory), self.b.ptr_add_imm(self.input, (self.rng.u32(..8) * align).into())),
                    _ if is_long => {
                        let row = self.row(source_type);
                        (Op::MemMove(memory), self.b.ptr_add_imm(row, align.into()))
                    }
                    _ => (Op::MemMove(memory), self.place(source_type, align)),
                };
                self.b.push(op, Type::VOID, &[to, source, size]);
            }
        }
    }

    /// Loads or stores an element of an array, by a loop's `counter`, which stays between -6 and 9.
    pub fn strided_access(&mut self, counter: Value) {
        let (ty, row_type, reads_input) = (Type::int(8 << self.rng.u32(..3)), self.row_type(), self.chance(40));
        let base = if reads_input { self.input } else { self.row(row_type) };
        let extra = reads_input.then(|| self.below(Type::I32, 32));
        let pointer = self.guard(|w| {
            let offset_type = w.ty(base).addr_space().map_or(Type::I64, AddrSpace::offset_type);
            let narrow = if w.rng.bool() { Type::I32 } else { offset_type };
            w.b.flags = if w.rng.bool() { Flags::NSW } else { Flags::empty() };
            let mut index = w.b.resize(narrow, counter, true);
            if let Some(extra) = extra {
                let extra = w.b.resize(narrow, extra, false);
                index = w.b.binary(BinaryOp::Add, index, extra);
            }
            let index = w.b.binary_imm(BinaryOp::Add, index, 6);
            let offset = w.b.binary_imm(BinaryOp::Mul, index, ty.bytes().into());
            w.b.flags = Flags::empty();
            w.advance(base, offset)
        });
        let memory = Memory::aligned(ty.bytes().into());
        if reads_input || self.rng.bool() {
            let value = self.b.load(ty, pointer, memory);
            self.pool.push(value);
            self.observe(value);
        } else {
            let value = self.operand(ty);
            self.b.store(pointer, value, memory);
        }
    }

    /// For an atomic on a `ty` through a pointer of type `pointer`.
    pub fn atomic_memory(&mut self, ty: Type, pointer: Type) -> Memory {
        use Ordering::*;
        let ordering = pick(self.rng, &[Relaxed, Relaxed, Relaxed, Acquire, Release, AcqRel, SeqCst]);
        let scope = pick(self.rng, &[Scope::Workgroup, Scope::Agent, Scope::System]);
        let mut promises = MemFlags::NO_FINE_GRAINED | MemFlags::NO_REMOTE;
        promises.set(MemFlags::IGNORE_DENORMAL_MODE, ty.is_float());
        promises.set(MemFlags::NOT_PRIVATE, pointer == FLAT && !self.recipe.spaces.contains(&AddrSpace::Private));
        let flags = promises & MemFlags::from_bits_retain(self.rng.u16(..));
        Memory { ordering, scope, flags, ..Memory::aligned(ty.bytes().into()) }
    }

    pub fn atomic(&mut self) {
        use AtomicOp::*;
        if let Some(kernel) = self.kernel.filter(|_| self.chance(30)) {
            let word = self.rng.usize(..SHARED_WORDS);
            let (op, ty) = self.recipe.shared[word];
            let (pointer, value) = (self.b.ptr_add_imm(kernel.shared, 8 * word as i64), self.operand(ty));
            let memory = self.atomic_memory(ty, GLOBAL);
            self.b.push(Op::Atomic(op, memory), ty, &[pointer, value]);
            return;
        }
        let (ty, row_type) = (Type::int(pick(self.rng, &[8, 16, 32, 32, 32, 64, 64])), self.row_type());
        let (pointer, [a, b]) = (self.place(row_type, ty.bytes()), self.operands(ty));
        let ops = [Xchg, Add, Sub, And, Nand, Or, Xor, SMax, SMin, UMax, UMin, UIncWrap, UDecWrap, USubCond, USubSat];
        let memory = self.atomic_memory(ty, row_type);
        let unless = |excluded: bool| if excluded { Memory { ordering: Ordering::SeqCst, ..memory } } else { memory };
        let old = match self.rng.u8(..100) {
            0..8 => self.b.load(ty, pointer, unless(memory.ordering.releases())),
            8..16 => return self.b.store(pointer, a, unless(memory.ordering.acquires())),
            16..30 => self.b.push(Op::CmpXchg(memory), ty, &[pointer, a, b]),
            _ => self.b.push(Op::Atomic(pick(self.rng, &ops), memory), ty, &[pointer, a]),
        };
        if self.chance(70) {
            self.pool.push(old);
        }
    }

    pub fn barrier(&mut self) {
        let fence = |ordering| Op::Fence(Memory { ordering, scope: Scope::Workgroup, ..Memory::default() });
        self.b.push(fence(Ordering::Release), Type::VOID, &[]);
        if self.recipe.architecture == Architecture::Rdna4 && self.chance(30) {
            let (signal, wait) = (self.b.i32(-1), self.b.int(Type::I16, -1));
            self.b.intrinsic(Intrinsic::BarrierSignal, Type::VOID, &[signal]);
            self.b.intrinsic(Intrinsic::BarrierWait, Type::VOID, &[wait]);
        } else {
            self.b.intrinsic(Intrinsic::Barrier, Type::VOID, &[]);
        }
        self.b.push(fence(Ordering::Acquire), Type::VOID, &[]);
    }

    /// Has all work-items update a word of the first one's row, between two barriers. Every work-item must get here.
    pub fn contend(&mut self, kernel: KernelValues) {
        use AtomicOp::*;
        let rows = self.lds_rows().filter(|_| self.rng.bool()).unwrap_or(kernel.rows);
        let (ty, op) = (
            pick(self.rng, &[Type::I32, Type::I32, Type::I64]),
            pick(self.rng, &[Add, Add, Sub, And, Or, Xor, SMax, UMin]),
        );
        let (memory, value) = (self.atomic_memory(ty, self.ty(rows)), self.operand(ty));
        let has_one_wave = self.recipe.work_items() <= self.recipe.wave_size;
        let total = self.guard(|w| {
            // If all bring the same, the order of the lanes changes which old value each gets, but not their sum.
            let is_summed = has_one_wave && w.rng.bool();
            let value = if is_summed { w.b.intrinsic(Intrinsic::ReadFirstLane, ty, &[value]) } else { value };
            w.barrier();
            let args = [w.b.push(Op::Atomic(op, memory), ty, &[rows, value]), w.b.i32(0)];
            w.barrier();
            is_summed.then(|| w.b.intrinsic(Intrinsic::WaveReduce(Reduction::Add), ty, &args))
        });
        self.pool.extend(total);
    }

    /// Reads LDS rows as columns. Every lane of the wave must get here.
    pub fn read_transposed(&mut self) {
        let (bits, ty) = pick(self.rng, &[(8, Type::I32.with_lanes(2)), (16, Type::I16.with_lanes(4))]);
        let row = self.row(Type::ptr(AddrSpace::Local));
        let column = self.b.intrinsic(Intrinsic::DsReadTransposed(bits), ty, &[row]);
        self.mark_divergent(column);
        self.pool.push(column);
    }

    /// Reads another work-item's row, between two barriers. Every work-item must get here.
    pub fn exchange(&mut self, kernel: KernelValues) {
        let (ty, distance) = (self.stored_type(), self.rng.u32(..self.recipe.work_items()));
        let rows = self.lds_rows().filter(|_| self.rng.bool()).unwrap_or(kernel.rows);
        let start = if self.only_uniform { self.b.i32(0) } else { kernel.id };
        let value = self.guard(|w| {
            w.barrier();
            let other = w.b.binary_imm(BinaryOp::Add, start, distance.into());
            let other = w.b.binary_imm(BinaryOp::URem, other, w.recipe.work_items().into());
            let row = w.row_of(rows, other);
            let value = w.b.load(ty, row, Memory::aligned(16));
            w.barrier();
            value
        });
        self.pool.push(value);
    }
}
