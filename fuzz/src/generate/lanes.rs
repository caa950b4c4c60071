//! Operations across lanes. None whose value is used reads an inactive lane, unless it says what that gives.

use wavelift_ir::interp::Architecture;
use wavelift_ir::{BinaryOp, CastOp, Intrinsic, Op, Reduction, Type, Value};

use super::{Writer, pick};

impl Writer<'_> {
    fn lane_id(&mut self) -> Value {
        let (all, zero) = (self.b.i32(-1), self.b.i32(0));
        let low = self.b.intrinsic(Intrinsic::MbcntLo, Type::I32, &[all, zero]);
        self.mark_divergent(low);
        self.b.intrinsic(Intrinsic::MbcntHi, Type::I32, &[all, low])
    }

    /// A lane's own bit of a ballot is the same whichever other lanes take part.
    fn own_ballot_bit(&mut self) -> Value {
        let (condition, mask_type) = (self.operand(Type::I1), Type::int(self.recipe.wave_size));
        let shifted = self.guard(|w| {
            let (mask, lane) = (w.b.intrinsic(Intrinsic::Ballot, mask_type, &[condition]), w.lane_id());
            let lane = w.b.resize(mask_type, lane, false);
            w.b.binary(BinaryOp::LShr, mask, lane)
        });
        self.b.cast(CastOp::Trunc, Type::I1, shifted)
    }

    /// These may read an inactive lane, and so give poison.
    fn exchange_halves(&mut self) {
        use Intrinsic::*;
        let ([a, b], no) = (self.operands(Type::I32), self.b.int(Type::I1, 0));
        let value = match self.recipe.architecture {
            Architecture::Rdna3 | Architecture::Rdna4 => self.b.intrinsic(Permlane64, Type::I32, &[a]),
            Architecture::Cdna4 => {
                let first =
                    self.b.intrinsic(pick(self.rng, &[Permlane16Swap, Permlane32Swap]), Type::I32, &[a, b, no, no]);
                let second = self.b.push(Op::Result(1), Type::I32, &[first]);
                self.store_result(second);
                first
            }
            _ => return,
        };
        self.store_result(value);
    }

    /// The same in every lane, whatever the generator believes of its operands.
    fn uniform(&mut self, ty: Type) -> Value {
        if self.rng.bool() {
            return self.constant(ty);
        }
        let value = self.variable(ty);
        self.guard(|w| w.b.intrinsic(Intrinsic::ReadFirstLane, ty, &[value]))
    }

    pub fn across_lanes(&mut self) {
        if self.converged && self.recipe.work_items() >= self.recipe.wave_size && self.chance(20) {
            return self.exchange_halves();
        }
        let value = if self.converged { self.read_lanes() } else { self.own_ballot_bit() };
        self.pool.push(value);
    }

    fn read_lanes(&mut self) -> Value {
        use Intrinsic::*;
        self.only_uniform = self.chance(20);
        let (wide, mask_type) = (pick(self.rng, &[Type::I32, Type::I32, Type::I64]), Type::int(self.recipe.wave_size));
        let any = pick(self.rng, &[wide, wide, Type::I16, Type::I16.with_lanes(2), Type::I32.with_lanes(2)]);
        let is_rdna = !self.recipe.is_cdna();
        let (intrinsic, ty, args) = match self.rng.u8(..14) {
            8 => (InverseBallot, Type::I1, vec![self.uniform(mask_type)]),
            9 => {
                let lane = self.uniform(Type::I32);
                let lane = self.b.binary_imm(BinaryOp::And, lane, 7);
                (WriteLane, wide, vec![self.uniform(wide), lane, self.operand(wide)])
            }
            10 => {
                // No two lanes send to the same one.
                let lane = self.lane_id();
                let address = self.guard(|w| {
                    let other = w.b.binary_imm(BinaryOp::Xor, lane, w.rng.i128(0..8));
                    w.b.binary_imm(BinaryOp::Shl, other, 2)
                });
                (DsPermute, Type::I32, vec![address, self.operand(Type::I32)])
            }
            11 if is_rdna => (MovDpp8, Type::I32, vec![self.operand(Type::I32), self.b.i32(self.rng.i32(0..1 << 24))]),
            12 if is_rdna => {
                let mut args = self.operands::<2>(wide).to_vec();
                args.extend([self.uniform(Type::I32), self.uniform(Type::I32)]);
                args.extend([false, self.rng.bool()].map(|flag| self.b.int(Type::I1, flag.into())));
                (pick(self.rng, &[Permlane16, PermlaneX16]), wide, args)
            }
            0 | 1 => (Ballot, mask_type, vec![self.operand(Type::I1)]),
            2 => (ReadFirstLane, any, vec![self.operand(any)]),
            3 => {
                let lane = self.lane_id();
                (ReadLane, wide, vec![self.operand(wide), self.b.intrinsic(ReadFirstLane, Type::I32, &[lane])])
            }
            4 => {
                use Reduction::*;
                let reduction = pick(self.rng, &[Add, Sub, And, Or, Xor, SMin, SMax, UMin, UMax]);
                (WaveReduce(reduction), wide, vec![self.operand(wide), self.b.i32(0)])
            }
            5 => (DsSwizzle, Type::I32, vec![self.operand(Type::I32), self.b.i32(self.rng.i32(0..0x8100))]),
            6 => {
                let lane = self.below(Type::I32, 32);
                (DsBpermute, Type::I32, vec![self.b.binary_imm(BinaryOp::Shl, lane, 2), self.operand(Type::I32)])
            }
            _ => {
                let (quads, amount) = (self.rng.i32(0..0x100), self.rng.i32(1..16));
                let control = pick(self.rng, &[quads, 0x100 + amount, 0x110 + amount, 0x120 + amount, 0x140, 0x141]);
                let mut args = self.operands::<2>(wide).to_vec();
                args.extend([control, self.rng.i32(12..16), self.rng.i32(12..16)].map(|field| self.b.i32(field)));
                args.push(self.b.int(Type::I1, self.rng.bool().into()));
                (UpdateDpp, wide, args)
            }
        };
        let value = self.b.intrinsic(intrinsic, ty, &args);
        self.is_divergent(value);
        self.divergent[value.as_u32() as usize] =
            !matches!(intrinsic, Ballot | ReadFirstLane | ReadLane | WaveReduce(_));
        value
    }
}
