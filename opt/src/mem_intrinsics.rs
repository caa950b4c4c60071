//! Turns `MemCopy`, `MemMove` and `MemSet` into loads and stores: a straight run if short, and otherwise loops.

use smallvec::SmallVec;
use wavelift_ir::{
    AddrSpace, BinaryOp, Block, Builder, CastOp, Edge, Flags, Function, IntCond, Memory, Op, Type, Value,
};

use crate::graph::Graph;
use crate::objects::is_fixed_alloca;

/// The widest access.
const CHUNK: u64 = 16;
const STRAIGHT_BYTES: u64 = 256;
/// A loop would keep a stack object out of registers, so one that might fit in them gets a longer run.
pub(crate) const STRAIGHT_STACK_BYTES: u64 = 1024;

fn is_block_operation(op: Op) -> bool {
    matches!(op, Op::MemCopy(_) | Op::MemMove(_) | Op::MemSet(_))
}

pub(crate) fn run(func: &mut Function, graph: &mut Graph) {
    for block in func.blocks.keys() {
        if !func.blocks[block].insts.iter().any(|&value| is_block_operation(func.op(value))) {
            continue;
        }
        let data = &mut func.blocks[block];
        let (insts, terminator) = (std::mem::take(&mut data.insts), std::mem::take(&mut data.terminator));
        let mut build = Builder::new(func, block);
        for value in insts {
            match build.func.op(value) {
                Op::MemCopy(memory) | Op::MemMove(memory) | Op::MemSet(memory) => expand(&mut build, value, memory),
                _ if is_fixed_alloca(build.func, block, value) => build.func.blocks[block].insts.push(value),
                _ => build.keep(value),
            }
        }
        build.func.blocks[build.block].terminator = terminator;
        graph.invalidate();
    }
}

#[derive(Clone, Copy)]
enum Source {
    Pointer(Value),
    /// A byte, and an `i32` of four of them.
    Fill(Value, Value),
}

#[derive(Clone, Copy)]
struct Transfer {
    to: Value,
    from: Source,
    memory: Memory,
}

fn expand(build: &mut Builder, value: Value, memory: Memory) {
    let inst = build.func.values[value];
    let [to, from, size] = std::array::from_fn(|index| build.func.resolve(build.func.args(value)[index]));
    build.loc = inst.loc;
    let may_overlap = matches!(inst.op, Op::MemMove(_)) && may_share_memory(build.func.ty(to), build.func.ty(from));
    let source = if let Op::MemSet(_) = inst.op { fill(build, from) } else { Source::Pointer(from) };
    let transfer = Transfer { to, from: source, memory };
    let on_stack = [to, from].iter().any(|&pointer| is_on_stack(build.func, pointer));
    let longest = if on_stack && !may_overlap { STRAIGHT_STACK_BYTES } else { STRAIGHT_BYTES };
    let constant = build.func.as_constant(size);
    if let Some(bytes) = constant.filter(|&bytes| bytes <= longest.into()) {
        return transfer.straight(build, 0, bytes as u64, may_overlap);
    }

    let narrow =
        [to, from].iter().any(|&p| build.func.ty(p).addr_space().is_some_and(|s| s.offset_type() == Type::I32));
    let small = constant.map_or(build.func.ty(size).bits() <= 32, |bytes| bytes <= u32::MAX.into());
    let counter = if narrow || small { Type::I32 } else { Type::I64 };
    let size = if let Some(bytes) = constant {
        build.func.constant(counter, bytes)
    } else {
        build.resize(counter, size, false)
    };
    if !may_overlap {
        return transfer.looped(build, size, false);
    }
    let same_space = build.func.ty(to) == build.func.ty(from);
    let [to, from] = [to, from].map(|pointer| match same_space {
        true => pointer,
        false => build.cast(CastOp::AddrSpace, Type::ptr(AddrSpace::Flat), pointer),
    });
    let ahead = build.icmp(IntCond::Ugt, to, from);
    let [backwards, forwards, after] = std::array::from_fn(|_| build.func.add_block());
    build.branch(ahead, Edge::new(backwards, &[]), Edge::new(forwards, &[]));
    for block in [backwards, forwards] {
        build.block = block;
        transfer.looped(build, size, block == backwards);
        build.jump(after, &[]);
    }
    build.block = after;
}

fn may_share_memory(a: Type, b: Type) -> bool {
    a == b || [a, b].contains(&Type::ptr(AddrSpace::Flat)) || a.bits() == 64 && b.bits() == 64
}

/// A guess, for choosing a length alone.
fn is_on_stack(func: &Function, mut pointer: Value) -> bool {
    for _ in 0..8 {
        match func.op(pointer) {
            _ if func.ty(pointer) == Type::ptr(AddrSpace::Private) => return true,
            Op::PtrAdd | Op::Cast(CastOp::AddrSpace) => pointer = func.args(pointer)[0],
            // Unoptimized code keeps `this` and its like on the stack.
            Op::Load(_) if func.ty(pointer) == Type::ptr(AddrSpace::Flat) => pointer = func.args(pointer)[0],
            _ => break,
        }
    }
    false
}

fn fill(build: &mut Builder, byte: Value) -> Source {
    const EACH_BYTE: u128 = 0x0101_0101;
    let word = match build.func.as_constant(byte) {
        Some(bits) => build.func.constant(Type::I32, bits * EACH_BYTE),
        None => {
            let wide = build.cast(CastOp::ZExt, Type::I32, byte);
            build.binary_imm(BinaryOp::Mul, wide, EACH_BYTE as i128)
        }
    };
    Source::Fill(byte, word)
}

/// The widest access of at most `bytes`.
fn piece(bytes: u64) -> Type {
    match bytes {
        1 => Type::I8,
        2 | 3 => Type::I16,
        _ => Type::I32.with_lanes((bytes.min(CHUNK) / 4) as u16),
    }
}

fn advance(build: &mut Builder, pointer: Value, bytes: Value) -> Value {
    let ty = build.func.ty(pointer).addr_space().map_or(Type::I64, AddrSpace::offset_type);
    let bytes = match build.func.as_constant(bytes) {
        Some(0) => return pointer,
        Some(bits) => build.func.constant(ty, bits),
        None => build.resize(ty, bytes, false),
    };
    let sum = build.ptr_add(pointer, bytes);
    build.func.values[sum].flags = Flags::INBOUNDS | Flags::NSW | Flags::NUW;
    sum
}

impl Transfer {
    /// `offset` is a multiple of `step`.
    fn read(self, build: &mut Builder, ty: Type, offset: Value, step: u64) -> Value {
        match self.from {
            Source::Pointer(from) => {
                let from = advance(build, from, offset);
                build.load(ty, from, self.memory.at_offset(step))
            }
            Source::Fill(byte, _) if ty == Type::I8 => byte,
            Source::Fill(_, word) if ty == Type::I16 => build.cast(CastOp::Trunc, ty, word),
            Source::Fill(_, word) => build.build_vector(&[word; 4][..ty.lanes.into()]),
        }
    }

    fn write(self, build: &mut Builder, value: Value, offset: Value, step: u64) {
        let to = advance(build, self.to, offset);
        build.store(to, value, self.memory.at_offset(step));
    }

    /// Reads a batch before it writes it, so that the loads overlap in time. If the two sides may overlap in memory,
    /// everything is one batch.
    fn straight(self, build: &mut Builder, mut offset: u64, end: u64, may_overlap: bool) {
        const BATCH: usize = 4;
        let mut batch = SmallVec::<[(Value, Value, u64); BATCH]>::new();
        while offset < end {
            let (ty, place) = (piece(end - offset), build.func.constant(Type::I64, offset.into()));
            batch.push((self.read(build, ty, place, offset), place, offset));
            offset += u64::from(ty.bytes());
            if offset == end || batch.len() == BATCH && !may_overlap {
                batch.drain(..).for_each(|(value, place, offset)| self.write(build, value, place, offset));
            }
        }
    }

    /// Whole chunks, then the bytes that are left; or all that in reverse.
    fn looped(self, build: &mut Builder, size: Value, backwards: bool) {
        let (ty, constant) = (build.func.ty(size), build.func.as_constant(size));
        let zero = build.int(ty, 0);
        let whole = match constant {
            Some(bytes) => build.func.constant(ty, bytes & !u128::from(CHUNK - 1)),
            None => build.binary_imm(BinaryOp::And, size, -i128::from(CHUNK)),
        };
        for is_tail in [backwards, !backwards] {
            match constant.map(|bytes| bytes as u64) {
                _ if !is_tail => self.repeat(build, zero, whole, CHUNK, backwards),
                Some(bytes) => self.straight(build, bytes & !(CHUNK - 1), bytes, true),
                None => self.repeat(build, whole, size, 1, backwards),
            }
        }
    }

    fn repeat(self, build: &mut Builder, low: Value, high: Value, step: u64, backwards: bool) {
        let (first, last) = if backwards { (high, low) } else { (low, high) };
        let [body, after]: [Block; 2] = std::array::from_fn(|_| build.func.add_block());
        let any = build.icmp(IntCond::Ne, low, high);
        build.branch(any, Edge::new(body, &[first]), Edge::new(after, &[]));
        build.block = body;
        let counter = build.func.add_param(body, build.func.ty(low));
        let next = build.binary_imm(if backwards { BinaryOp::Sub } else { BinaryOp::Add }, counter, step.into());
        build.func.values[next].flags = Flags::NUW;
        let offset = if backwards { next } else { counter };
        let value = self.read(build, piece(step), offset, step);
        self.write(build, value, offset, step);
        let more = build.icmp(IntCond::Ne, next, last);
        build.branch(more, Edge::new(body, &[next]), Edge::new(after, &[]));
        build.block = after;
    }
}
