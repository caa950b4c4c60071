//! Operations across lanes. None reads an inactive lane, unless it says what that gives.

use wavelift_ir::{BinaryOp, CastOp, Intrinsic, Reduction, Type, Value};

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

    pub fn across_lanes(&mut self) -> Value {
        use Intrinsic::*;
        if !self.converged {
            return self.own_ballot_bit();
        }
        self.only_uniform = self.chance(20);
        let (wide, mask_type) = (pick(self.rng, &[Type::I32, Type::I32, Type::I64]), Type::int(self.recipe.wave_size));
        let (intrinsic, ty, args) = match self.rng.u8(..8) {
            0 | 1 => (Ballot, mask_type, vec![self.operand(Type::I1)]),
            2 => (ReadFirstLane, wide, vec![self.operand(wide)]),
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
        self.divergent[value.as_u32() as usize] = matches!(intrinsic, DsSwizzle | DsBpermute | UpdateDpp);
        value
    }
}
