//! One atomic for the whole wave, where every lane would apply the same operand to the same place.
//!
//! The first active lane applies the combined operand. Each lane then works out the old value that it would have seen
//! had the lanes gone in order. Floats are left alone, since a product does not round as a run of sums does.

use wavelift_ir::{
    AddrSpace, AtomicOp, BinaryOp, Block, Builder, CastOp, Edge, Exit, Function, IntCond, Intrinsic, MemFlags, Op,
    Type, UnaryOp, Value,
};

use super::{Flow, Position};

/// How the old value and the operand give the new one.
fn operation(op: AtomicOp, ty: Type) -> Option<BinaryOp> {
    Some(match op {
        _ if ty != Type::I32 && ty != Type::I64 => return None,
        AtomicOp::Add => BinaryOp::Add,
        AtomicOp::Sub => BinaryOp::Sub,
        AtomicOp::Xor => BinaryOp::Xor,
        AtomicOp::And => BinaryOp::And,
        AtomicOp::Or => BinaryOp::Or,
        // The others have no 64-bit instruction.
        _ if ty == Type::I64 => return None,
        AtomicOp::SMax => BinaryOp::SMax,
        AtomicOp::SMin => BinaryOp::SMin,
        AtomicOp::UMax => BinaryOp::UMax,
        AtomicOp::UMin => BinaryOp::UMin,
        _ => return None,
    })
}

impl Flow {
    /// Tells whether any atomic was combined.
    pub(super) fn combine_atomics(&self, func: &mut Function, wave_size: u32) -> bool {
        let gains = |&(at, block): &(Position, Block)| {
            func.blocks[block].insts.iter().any(|&value| self.combinable(func, value, at).is_some())
                && !self.seems_one_lane(func, block)
        };
        // All are chosen before any is changed, while the analyses hold.
        let chosen: Vec<_> = self.layout.nodes.iter().map(|node| node.block).enumerate().filter(gains).collect();
        for &(at, block) in &chosen {
            let insts = std::mem::take(&mut func.blocks[block].insts);
            let terminator = std::mem::take(&mut func.blocks[block].terminator);
            let mut b = Builder::new(func, block);
            for value in insts {
                match self.combinable(b.func, value, at) {
                    Some(op) => combine(&mut b, value, op, wave_size, self.uniformity.is_used(value)),
                    None => b.keep(value),
                }
            }
            b.func.blocks[b.block].terminator = terminator;
        }
        if !chosen.is_empty() {
            func.resolve_aliases();
        }
        !chosen.is_empty()
    }

    fn combinable(&self, func: &Function, value: Value, at: Position) -> Option<BinaryOp> {
        let (Op::Atomic(op, memory), args) = (func.op(value), func.args(value)) else { return None };
        let is_shared = matches!(func.ty(args[0]).addr_space(), Some(AddrSpace::Global | AddrSpace::Local));
        let is_uniform = args.iter().all(|&arg| !self.routes.diverges_at(&self.layout, &self.uniformity, arg, at));
        operation(op, func.ty(value)).filter(|_| is_shared && is_uniform && !memory.flags.contains(MemFlags::VOLATILE))
    }

    /// Whether the program has picked a lane itself, as with `if (id == 0)`.
    fn seems_one_lane(&self, func: &Function, block: Block) -> bool {
        let &[only] = self.graph.cfg.preds(block) else { return func.attributes.max_workgroup_size == 1 };
        let Exit::Branch(condition) = func.blocks[only.block].terminator.exit else { return false };
        let picks = Op::ICmp([IntCond::Eq, IntCond::Ne][only.edge]);
        let tests_bits = || func.op(func.args(condition)[0]) == Op::Binary(BinaryOp::And);
        let leaves_loop = self.graph.loops.depth(only.block) > self.graph.loops.depth(block);
        func.op(condition) == picks && self.uniformity.is_divergent(condition) && !tests_bits() && !leaves_loop
    }
}

fn combine(b: &mut Builder, atomic: Value, op: BinaryOp, wave_size: u32, is_used: bool) {
    let (inst, pointer, operand) = (b.func.values[atomic], b.func.args(atomic)[0], b.func.args(atomic)[1]);
    b.loc = inst.loc;
    let (count, rank) = count_lanes(b, wave_size);
    let total = repeated(b, op, operand, count).unwrap_or(operand);
    let is_first = b.icmp_imm(IntCond::Eq, rank, 0);

    let [leader, after] = std::array::from_fn(|_| b.func.add_block());
    let nothing = is_used.then(|| b.func.undef(inst.ty));
    b.branch(is_first, Edge::new(leader, &[]), Edge::new(after, nothing.as_slice()));
    b.block = leader;
    let old = b.func.create_like(inst, &[pointer, total]);
    b.keep(old);
    b.jump(after, is_used.then_some(old).as_slice());
    b.block = after;
    if !is_used {
        return;
    }

    let found = b.func.add_param(after, inst.ty);
    let first = b.intrinsic(Intrinsic::ReadFirstLane, inst.ty, &[found]);
    let own = match repeated(b, op, operand, rank) {
        Some(earlier) => b.binary(op, first, earlier),
        None => {
            let changed = b.binary(op, first, operand);
            b.select(is_first, first, changed)
        }
    };
    b.func.replace(atomic, own);
}

/// How many lanes are active, and how many of those come before this one.
fn count_lanes(b: &mut Builder, wave_size: u32) -> (Value, Value) {
    let (all, halves) = (b.int(Type::I1, 1), (wave_size / 32) as u16);
    let active = b.intrinsic(Intrinsic::Ballot, Type::int(wave_size), &[all]);
    let active = b.bitcast(Type::I32.with_lanes(halves), active);
    let (mut count, mut rank) = (b.i32(0), b.i32(0));
    for (half, below) in (0..halves).zip([Intrinsic::MbcntLo, Intrinsic::MbcntHi]) {
        let bits = b.extract(active, half);
        let ones = b.push(Op::Unary(UnaryOp::CountOnes), Type::I32, &[bits]);
        count = b.binary(BinaryOp::Add, count, ones);
        rank = b.intrinsic(below, Type::I32, &[bits, rank]);
    }
    (count, rank)
}

/// The operand that does what `operand` does `times` over. None if a second time changes nothing.
fn repeated(b: &mut Builder, op: BinaryOp, operand: Value, times: Value) -> Option<Value> {
    let times = match op {
        BinaryOp::Add | BinaryOp::Sub => times,
        BinaryOp::Xor => b.binary_imm(BinaryOp::And, times, 1),
        _ => return None,
    };
    let times = b.cast(CastOp::ZExt, b.func.ty(operand), times);
    Some(if b.func.as_constant(operand) == Some(1) { times } else { b.binary(BinaryOp::Mul, times, operand) })
}
