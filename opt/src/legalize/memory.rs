//! Accesses of odd sizes, and accesses through fat pointers.

use wavelift_ir::{BinaryOp, Inst, IntCond, Intrinsic, Memory, Op, Ordering, Type, Value};

use super::words::Words;
use super::{FAT, Piece, Sweep, is_split};
use crate::objects::VOLATILE_BUFFER;

const WIDEST_BUFFER_ACCESS: u32 = 16;

pub(super) fn is_whole_access(ty: Type) -> bool {
    !is_split(ty) && (matches!(ty.bits(), 8 | 16) || ty.bits().is_multiple_of(32))
}

/// The offset and type of each access that together cover `ty`.
fn chunks(ty: Type, is_buffer: bool) -> impl Iterator<Item = (u32, Type)> {
    let mut offset = 0;
    std::iter::from_fn(move || {
        let chunk = match ty.bytes() - offset {
            0 => return None,
            1 => Type::I8,
            2 | 3 => Type::I16,
            left if is_buffer => Type::I32.with_lanes((left.min(WIDEST_BUFFER_ACCESS) / 4) as u16),
            left => Type::I32.with_lanes((left / 4) as u16),
        };
        offset += chunk.bytes();
        Some((offset - chunk.bytes(), chunk))
    })
}

/// A legal type with as many bytes as `ty`. Selection refuses the sizes that a buffer instruction does not have.
fn same_bytes(ty: Type) -> Type {
    if ty.bytes() == 2 { Type::I16 } else { Type::I8.with_lanes(ty.bytes() as u16) }
}

impl Sweep<'_> {
    fn is_one_access(&self, ty: Type, pointer: Value) -> bool {
        is_whole_access(ty) && (self.ty(pointer) != FAT || ty.bytes() <= WIDEST_BUFFER_ACCESS)
    }

    pub(super) fn load(&mut self, value: Value, pointer: Value, memory: Memory) {
        let ty = self.ty(value);
        if self.is_one_access(ty, pointer) {
            let loaded = self.load_chunk(ty, pointer, 0, memory);
            return self.b.func.replace(value, loaded);
        }
        let mut words = Words::new();
        for (offset, chunk) in chunks(ty, self.ty(pointer) == FAT) {
            let loaded = self.load_chunk(chunk, pointer, offset, memory);
            let loaded = self.plain_words(loaded);
            match words.last_mut() {
                Some(last) if offset % 4 == 2 => {
                    let placed = self.b.binary_imm(BinaryOp::Shl, loaded[0], 16);
                    *last = self.b.binary(BinaryOp::Or, *last, placed);
                }
                _ => words.extend(loaded),
            }
        }
        self.define_from_words(value, &words);
    }

    pub(super) fn store(&mut self, pointer: Value, value: Value, memory: Memory) {
        let ty = self.ty(value);
        if self.is_one_access(ty, pointer) {
            return self.store_chunk(pointer, 0, value, memory);
        }
        let mut words = self.words_of(value);
        for (offset, chunk) in chunks(ty, self.ty(pointer) == FAT) {
            let words = &mut words[offset as usize / 4..][..usize::from(chunk.lanes)];
            if offset % 4 == 2 {
                words[0] = self.b.binary_imm(BinaryOp::LShr, words[0], 16);
            }
            let part = self.plain_value(chunk, words);
            self.store_chunk(pointer, offset, part, memory);
        }
    }

    fn load_chunk(&mut self, ty: Type, pointer: Value, offset: u32, memory: Memory) -> Value {
        if self.ty(pointer) == FAT {
            return self.buffer_access(Intrinsic::BufferLoad, ty, &[], (pointer, offset), memory);
        }
        let pointer = self.b.ptr_add_imm(pointer, offset.into());
        self.b.load(ty, pointer, memory.at_offset(offset.into()))
    }

    fn store_chunk(&mut self, pointer: Value, offset: u32, value: Value, memory: Memory) {
        if self.ty(pointer) == FAT {
            self.buffer_access(Intrinsic::BufferStore, Type::VOID, &[value], (pointer, offset), memory);
        } else {
            let pointer = self.b.ptr_add_imm(pointer, offset.into());
            self.b.store(pointer, value, memory.at_offset(offset.into()));
        }
    }

    /// `BufferLoad` of a split type that whole words would overrun.
    pub(super) fn load_bytes_from_buffer(&mut self, value: Value, inst: Inst, args: &[Value]) {
        let loaded = self.like(inst, same_bytes(inst.ty), args);
        let words = self.words_of(loaded);
        self.define_from_words(value, &words);
    }

    /// Likewise for `BufferStore`.
    pub(super) fn store_bytes_to_buffer(&mut self, inst: Inst, args: &[Value]) {
        let words = self.words_of(args[0]);
        let pieces = self.pieces_from_words(same_bytes(self.ty(args[0])), &words);
        let data = self.b.build_vector(&pieces.iter().map(|piece| piece.low).collect::<Words>());
        self.like(inst, Type::VOID, &[&[data], &args[1..]].concat());
    }

    /// A vector of odd elements is exchanged as the integer of its size.
    pub(super) fn atomic(&mut self, value: Value, inst: Inst, args: &[Value], memory: Memory) {
        let ty = if is_split(inst.ty) { Type::int(inst.ty.bits()) } else { inst.ty };
        let mut whole = |arg: Value| {
            if ty == inst.ty {
                return arg;
            }
            let words = self.words_of(arg);
            self.plain_value(ty, &words)
        };
        let data: Words = args[1..].iter().map(|&arg| whole(arg)).collect();
        let old = match inst.op {
            _ if self.ty(args[0]) != FAT => self.like(inst, ty, &[&args[..1], &data].concat()),
            Op::Atomic(op, _) => self.buffer_access(Intrinsic::BufferAtomic(op), ty, &data, (args[0], 0), memory),
            _ => self.buffer_access(Intrinsic::BufferCmpSwap, ty, &[data[1], data[0]], (args[0], 0), memory),
        };
        if is_split(inst.ty) {
            let words = self.plain_words(old);
            self.define_from_words(value, &words);
        } else {
            self.b.func.replace(value, old);
        }
    }

    /// The buffer intrinsics have no ordering, so fences stand around them.
    fn buffer_access(&mut self, op: Intrinsic, ty: Type, data: &[Value], at: (Value, u32), memory: Memory) -> Value {
        let Piece { low: mut offset, high: resource } = self.lane(at.0, 0);
        if at.1 > 0 {
            offset = self.b.binary_imm(BinaryOp::Add, offset, at.1.into());
        }
        if memory.ordering.releases() {
            self.b.push(Op::Fence(Memory { ordering: Ordering::Release, ..memory }), Type::VOID, &[]);
        }
        let is_volatile = !memory.is_plain() && matches!(op, Intrinsic::BufferLoad | Intrinsic::BufferStore);
        let policy = self.b.func.constant(Type::I32, if is_volatile { VOLATILE_BUFFER } else { 0 });
        let mut args = Words::from_slice(data);
        args.extend([resource, offset, self.b.i32(0), policy]);
        let result = self.b.intrinsic(op, ty, &args);
        if memory.ordering.acquires() {
            self.b.push(Op::Fence(Memory { ordering: Ordering::Acquire, ..memory }), Type::VOID, &[]);
        }
        result
    }

    /// Fat pointers are ordered by their offsets alone.
    pub(super) fn compare_buffers(&mut self, ty: Type, cond: IntCond, a: Piece, b: Piece) -> Value {
        if ty == FAT && !matches!(cond, IntCond::Eq | IntCond::Ne) {
            return self.b.icmp(cond, a.low, b.low);
        }
        let [a_resource, b_resource] = [a.high, b.high].map(|resource| {
            let halves = self.b.bitcast(Type::I64.with_lanes(2), resource);
            Piece { low: self.b.extract(halves, 0), high: self.b.extract(halves, 1) }
        });
        let resources = self.wide_compare(cond, a_resource, b_resource);
        if ty != FAT {
            return resources;
        }
        let offsets = self.b.icmp(cond, a.low, b.low);
        self.b.binary(if cond == IntCond::Eq { BinaryOp::And } else { BinaryOp::Or }, resources, offsets)
    }
}
