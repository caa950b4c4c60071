//! Loops over the distinct values of an operand that must be in SGPRs but differs between lanes.

use smallvec::SmallVec;
use wavelift_ir::{BinaryOp, Builder, Edge, Function, IntCond, Intrinsic, Op, Type, Value};

use super::{Layout, Position, Routes, Uniformity};

/// The arguments that the instruction reads from SGPRs, and that the IR allows to be divergent.
fn scalar_operands(op: Op) -> &'static [usize] {
    match op {
        Op::CallIndirect => &[0],
        Op::Intrinsic(Intrinsic::BufferLoad) => &[0, 2],
        Op::Intrinsic(Intrinsic::BufferStore | Intrinsic::BufferAtomic(_)) => &[1, 3],
        Op::Intrinsic(Intrinsic::BufferCmpSwap) => &[2, 4],
        Op::Intrinsic(Intrinsic::BufferLoadLds(_)) => &[0, 4],
        _ => &[],
    }
}

/// Tells whether any instruction needed a loop.
pub(super) fn wrap(func: &mut Function, layout: &Layout, routes: &Routes, uniformity: &Uniformity) -> bool {
    let divergent_operands = |func: &Function, value: Value, at: Position| -> SmallVec<[usize; 2]> {
        let operands = scalar_operands(func.op(value)).iter().copied();
        operands.filter(|&index| routes.diverges_at(layout, uniformity, func.args(value)[index], at)).collect()
    };
    let blocks = func.blocks.len();
    for (at, node) in layout.nodes.iter().enumerate() {
        if func.blocks[node.block].insts.iter().all(|&value| divergent_operands(func, value, at).is_empty()) {
            continue;
        }
        let insts = std::mem::take(&mut func.blocks[node.block].insts);
        let terminator = std::mem::take(&mut func.blocks[node.block].terminator);
        let mut b = Builder::new(func, node.block);
        for value in insts {
            match &divergent_operands(b.func, value, at)[..] {
                [] => b.keep(value),
                operands => build_loop(&mut b, value, operands),
            }
        }
        b.func.blocks[b.block].terminator = terminator;
    }
    func.blocks.len() != blocks
}

/// Each round serves the lanes that agree with the first one. `value` is still defined by one instruction, and
/// selection sees to it that a lane's result survives the later rounds as it would any divergent loop.
fn build_loop(b: &mut Builder, value: Value, operands: &[usize]) {
    let [header, body, latch, after] = std::array::from_fn(|_| b.func.add_block());
    b.loc = b.func.values[value].loc;
    b.jump(header, &[]);
    b.block = header;
    let mut agrees = b.int(Type::I1, 1);
    for &index in operands {
        let own = b.func.args(value)[index];
        let ty = b.func.ty(own);
        let words_type = Type::I32.with_lanes((ty.bits() / 32) as u16);
        let words = b.bitcast(words_type, own);
        let first = b.intrinsic(Intrinsic::ReadFirstLane, words_type, &[words]);
        for lane in 0..words_type.lanes {
            let (own_word, first_word) = (b.extract(words, lane), b.extract(first, lane));
            let same = b.icmp(IntCond::Eq, own_word, first_word);
            agrees = b.binary(BinaryOp::And, agrees, same);
        }
        b.func.args_mut(value)[index] = b.bitcast(ty, first);
    }
    b.branch(agrees, Edge::new(body, &[]), Edge::new(latch, &[]));
    // The edge from the body to the latch is never taken. It keeps the body inside the loop, where exec has only
    // the agreeing lanes, and lets the body dominate what follows.
    b.block = body;
    b.keep(value);
    let always = b.int(Type::I1, 1);
    b.branch(always, Edge::new(after, &[]), Edge::new(latch, &[]));
    b.block = latch;
    b.jump(header, &[]);
    b.block = after;
}
