//! Reductions over the lanes of a wave.

use wavelift_ir::{BinaryOp, IntCond, Intrinsic, Op, Reduction, Type, UnaryOp, Value};

use super::Sweep;

impl Sweep<'_> {
    /// Visits the active lanes one by one on the scalar unit, which needs no lane that is off.
    pub(super) fn wave_reduce(&mut self, reduction: Reduction, value: Value) -> Value {
        let (ty, mask_type) = (self.ty(value), Type::int(self.target.wave_size));
        let lowest = 1 << (ty.bits() - 1);
        let (op, identity) = match reduction {
            Reduction::Add => (BinaryOp::Add, 0),
            Reduction::Sub => (BinaryOp::Sub, 0),
            Reduction::And => (BinaryOp::And, -1),
            Reduction::Or => (BinaryOp::Or, 0),
            Reduction::Xor => (BinaryOp::Xor, 0),
            Reduction::SMin => (BinaryOp::SMin, lowest - 1),
            Reduction::SMax => (BinaryOp::SMax, lowest),
            Reduction::UMin => (BinaryOp::UMin, -1),
            Reduction::UMax => (BinaryOp::UMax, 0),
        };
        let (all, identity) = (self.b.int(Type::I1, 1), self.b.int(ty, identity));
        let active = self.b.intrinsic(Intrinsic::Ballot, mask_type, &[all]);
        let [total, _] = self.repeat([identity, active], |s, [total, left]| {
            let lane = match mask_type {
                Type::I64 => s.wide_unary(UnaryOp::TrailingZeros, left),
                _ => s.b.push(Op::Unary(UnaryOp::TrailingZeros), mask_type, &[left]),
            };
            let lane = s.b.resize(Type::I32, lane, false);
            let term = s.b.intrinsic(Intrinsic::ReadLane, ty, &[value, lane]);
            let below = s.b.binary_imm(BinaryOp::Add, left, -1);
            let left = s.b.binary(BinaryOp::And, left, below);
            ([s.integer(op, total, term), left], s.b.icmp_imm(IntCond::Eq, left, 0))
        });
        total
    }
}
