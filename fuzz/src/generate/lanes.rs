//! Operations across lanes. None whose value is used reads an inactive lane, unless it says what that gives.

use wavelift_ir::interp::Architecture;
use wavelift_ir::{BinaryOp, CastOp, FloatOp, Intrinsic, Op, Reduction, Type, Value};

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
        let value = match self.rng.u8(..5) {
            _ if !self.converged => self.own_ballot_bit(),
            0 => self.scan_step(),
            _ => self.read_lanes(),
        };
        self.pool.push(value);
    }

    fn dpp_controls(&mut self) -> [Value; 4] {
        let (quads, amount) = (self.rng.i32(0..0x100), self.rng.i32(1..16));
        let own = if self.recipe.is_cdna() { pick(self.rng, &[0x130, 0x138, 0x142, 0x143]) } else { 0x160 + amount };
        let control = pick(self.rng, &[quads, 0x100 + amount, 0x110 + amount, 0x120 + amount, 0x140, 0x141, own]);
        let mut masks = [(); 2].map(|()| if self.chance(70) { 15 } else { self.rng.i32(1..16) });
        // These broadcasts have no source for the first rows.
        masks[0] &= match control {
            0x142 => 0xe,
            0x143 => 0xc,
            _ => 0xf,
        };
        [self.b.i32(control), self.b.i32(masks[0]), self.b.i32(masks[1]), self.b.int(Type::I1, self.rng.bool().into())]
    }

    /// A DPP move with the one operation that reads it, which may become one instruction.
    fn scan_step(&mut self) -> Value {
        use BinaryOp::*;
        self.only_uniform = false;
        let (op, [value, other]) =
            (pick(self.rng, &[Add, Sub, And, Or, Xor, SMin, SMax, UMin, UMax]), self.operands(Type::I32));
        let old = self.b.i32(pick(self.rng, &[0, 0, 0, -1, i32::MIN, i32::MAX]));
        let args = [&[old, value][..], &self.dpp_controls()].concat();
        let moved = self.b.intrinsic(Intrinsic::UpdateDpp, Type::I32, &args);
        self.mark_divergent(moved);
        let other = pick(self.rng, &[value, other]);
        let sides = pick(self.rng, &[[moved, other], [other, moved]]);
        if self.recipe.floats && self.rng.bool() {
            let [a, b] = sides.map(|side| self.b.bitcast(Type::F32, side));
            let result =
                self.b.float(pick(self.rng, &[FloatOp::Add, FloatOp::Sub, FloatOp::Mul, FloatOp::Max]), &[a, b]);
            self.store_result(result);
            return other;
        }
        self.b.binary(op, sides[0], sides[1])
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
            _ => (UpdateDpp, wide, [&self.operands::<2>(wide)[..], &self.dpp_controls()].concat()),
        };
        let value = self.b.intrinsic(intrinsic, ty, &args);
        self.note_new_values();
        self.divergent[value.as_u32() as usize] =
            !matches!(intrinsic, Ballot | ReadFirstLane | ReadLane | WaveReduce(_));
        value
    }
}
