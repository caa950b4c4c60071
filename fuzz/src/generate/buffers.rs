//! Accesses through buffer resources, and loads that go straight to LDS.

use wavelift_ir::interp::Architecture;
use wavelift_ir::{AddrSpace, AtomicOp, BinaryOp, CastOp, IntCond, Intrinsic, Memory, Op, Symbol, Type, Value};

use super::recipe::Dialect;
use super::{GLOBAL, GLOBAL_ROW, INPUT_BYTES, KernelValues, ROW_DATA, Writer, pick};

const RESOURCE: Type = Type::ptr(AddrSpace::BufferResource);
const LOCAL: Type = Type::ptr(AddrSpace::Local);

impl Writer<'_> {
    fn resource(&mut self, base: Value, size: u32) -> Value {
        // 32-bit elements, and on RDNA a check of the offset alone.
        let flags = if self.recipe.is_cdna() { 0x2_7000 } else { 0x3102_7000 };
        let args = [base, self.b.int(Type::I16, 0), self.b.int(Type::I64, size.into()), self.b.i32(flags)];
        self.b.intrinsic(Intrinsic::MakeBufferRsrc, RESOURCE, &args)
    }

    /// A resource, and offsets that reach the work-item's row or fail the range check.
    fn buffer_place(&mut self, align: u32) -> [Value; 3] {
        let (index, is_masked) = (self.variable(Type::I32), self.chance(25).then(|| self.operand(Type::I1)));
        let (kernel, row) = (self.kernel.filter(|_| self.chance(70)), self.row(GLOBAL));
        self.guard(|w| {
            let mut offset = w.b.binary_imm(BinaryOp::And, index, (31 & !(align - 1)).into());
            let resource = match kernel {
                Some(kernel) => {
                    let start = w.b.binary_imm(BinaryOp::Mul, kernel.id, GLOBAL_ROW.into());
                    offset = w.b.binary(BinaryOp::Add, offset, start);
                    w.resource(kernel.rows, w.recipe.work_items() * GLOBAL_ROW)
                }
                None => w.resource(row, ROW_DATA),
            };
            let (constant, scalar) = pick(w.rng, &[(0, 0), (16, 0), (0, 16)]);
            offset = w.b.binary_imm(BinaryOp::Add, offset, constant);
            if let Some(is_masked) = is_masked {
                let outside = w.b.i32(0x7000_0000);
                offset = w.b.select(is_masked, outside, offset);
            }
            [resource, offset, w.b.i32(scalar)]
        })
    }

    pub fn buffer_access(&mut self) {
        use AtomicOp::*;
        let words = Type::I32.with_lanes(self.rng.u16(1..=4));
        let choice = self.rng.u8(..10);
        let ty = match choice {
            0..7 => pick(self.rng, &[Type::I8, Type::I16, Type::I64, Type::I16.with_lanes(2), words, words, words]),
            _ => pick(self.rng, &[Type::I32, Type::I64]),
        };
        let align = ty.bytes().next_power_of_two();
        let ([resource, offset, scalar], policy) =
            (self.buffer_place(align), self.b.i32(pick(self.rng, &[0, 0, 0, 2])));
        let op = pick(self.rng, &[Xchg, Add, Sub, And, Or, Xor, SMax, SMin, UMax, UMin, UIncWrap, UDecWrap]);
        let [a, b] = if choice < 4 { [offset; 2] } else { self.operands(ty) };
        let result = if self.chance(30) {
            let start = self.b.cast(CastOp::AddrSpace, Type::ptr(AddrSpace::BufferFat), resource);
            let (pointer, memory) = (self.b.ptr_add(start, offset), Memory::aligned(align.into()));
            let atomic = self.atomic_memory(ty, GLOBAL);
            match choice {
                0 => {
                    let other = self.b.ptr_add_imm(start, 16);
                    self.b.icmp(pick(self.rng, &[IntCond::Eq, IntCond::Ne, IntCond::Ult]), pointer, other)
                }
                1..4 => self.b.load(ty, pointer, memory),
                4..7 => return self.b.store(pointer, a, memory),
                7 => self.b.push(Op::CmpXchg(atomic), ty, &[pointer, a, b]),
                _ => self.b.push(Op::Atomic(op, atomic), ty, &[pointer, a]),
            }
        } else {
            let (intrinsic, ty, data) = match choice {
                0..4 => (Intrinsic::BufferLoad, ty, &[][..]),
                4..7 => (Intrinsic::BufferStore, Type::VOID, &[a][..]),
                7 => (Intrinsic::BufferCmpSwap, ty, &[a, b][..]),
                _ => (Intrinsic::BufferAtomic(op), ty, &[a][..]),
            };
            self.b.intrinsic(intrinsic, ty, &[data, &[resource, offset, scalar, policy]].concat())
        };
        if self.ty(result) != Type::VOID && self.chance(85) {
            self.pool.push(result);
        }
    }

    /// Moves some of the input to LDS and reads it there. Every work-item must get here.
    pub fn load_through_lds(&mut self, kernel: KernelValues) {
        let Some(staging) = self.recipe.staging else { return };
        let is_wide = self.recipe.architecture == Architecture::Cdna4 && self.chance(30);
        let (size, extra) = (if is_wide { 16 } else { 4 }, pick(self.rng, &[0, 16]));
        let (index, is_async) = (self.variable(Type::I32), self.recipe.dialect == Dialect::Whole && self.rng.bool());
        let value = self.guard(|w| {
            let staging = w.b.func.create(Op::Address(Symbol::Global(staging)), LOCAL, &[]);
            let own = w.b.binary_imm(BinaryOp::Mul, kernel.id, size.into());
            let first = w.b.intrinsic(Intrinsic::ReadFirstLane, Type::I32, &[own]);
            let (base, offset) = (w.b.ptr_add(staging, first), w.b.binary_imm(BinaryOp::And, index, 0xf0));
            let [size, extra_operand, zero] = [size, extra, 0].map(|number| w.b.i32(number));
            w.barrier();
            if w.rng.bool() {
                let args = [w.resource(w.input, INPUT_BYTES), base, size, offset, zero, extra_operand, zero];
                w.b.intrinsic(Intrinsic::BufferLoadLds(is_async), Type::VOID, &args);
            } else {
                let args = [w.advance(w.input, offset), base, size, extra_operand, zero];
                w.b.intrinsic(Intrinsic::GlobalLoadLds(is_async), Type::VOID, &args);
            }
            if is_async {
                w.b.intrinsic(Intrinsic::AsyncMark, Type::VOID, &[]);
                w.b.intrinsic(Intrinsic::WaitAsyncMark, Type::VOID, &[zero]);
            }
            w.barrier();
            let place = w.b.ptr_add(staging, own);
            let place = w.b.ptr_add_imm(place, extra.into());
            w.b.load(Type::I32, place, Memory::aligned(4))
        });
        self.pool.push(value);
    }
}
