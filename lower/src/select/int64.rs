//! 64-bit integer arithmetic.

use wavelift_ir::{self as ir, BinaryOp, Value};
use wavelift_isa::{Mods, Op};

use super::{Result, Rules, Selector, Src};

impl Selector<'_> {
    pub(super) fn fits_u32(&self, value: Value) -> bool {
        self.bits.leading_zeros(value) >= 32
    }

    pub(super) fn fits_i32(&self, value: Value) -> bool {
        self.bits.sign_bits(value) > 32
    }

    pub(super) fn binary64(&mut self, value: Value, op: BinaryOp) -> Result {
        let &[x, y] = self.args(value) else { return Err(self.cannot_select(value)) };
        let (a, b) = (self.src(x), self.src(y));
        let result = match op {
            BinaryOp::Add if self.fits_u32(value) => Src::pair(self.add32(a.low(), b.low()), Src::ZERO),
            BinaryOp::Add => self.sum64(x, y),
            BinaryOp::Sub => self.carry_chain(a, b, true).0,
            BinaryOp::Mul => self.multiply_add64(x, y, Src::imm64(0)),
            BinaryOp::And | BinaryOp::Or | BinaryOp::Xor => self.bitwise64(op, a, b),
            BinaryOp::Shl if self.fits_u32(value) && self.constant(y).is_some_and(|by| by < 32) => {
                Src::pair(self.shift32(op, a.low(), b.low()), Src::ZERO)
            }
            BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr => {
                let amount = self.shift_amount(y, 63);
                self.shift64(op, a, amount)
            }
            _ => return Err(self.cannot_select(value)),
        };
        self.define(value, if self.fits_u32(value) { Src::pair(result, Src::ZERO) } else { result });
        Ok(())
    }

    /// Adds or subtracts 32 or 64 bits. Also gives the carry, unless that is left in SCC.
    pub(super) fn carry_chain(&mut self, a: Src, b: Src, subtracts: bool) -> (Src, Src) {
        let is_vector = a.is_vector() || b.is_vector();
        let [first, second] = match (is_vector, subtracts) {
            (false, false) => [Op::SAddU32, Op::SAddcU32],
            (false, true) => [Op::SSubU32, Op::SSubbU32],
            (true, false) => [Op::VAddCoU32, Op::VAddCoCiU32],
            (true, true) => [Op::VSubCoU32, Op::VSubCoCiU32],
        };
        let [low, carry] = self.alu_with(first, &[a.low(), b.low()], Mods::default());
        if matches!(a, Src::One(_)) {
            return (low, carry);
        }
        let finish = |s: &mut Self| s.alu_with(second, &[a.high(), b.high(), carry], Mods::default());
        let [high, carry] = if is_vector { finish(self) } else { self.glued(finish) };
        (Src::pair(low, high), carry)
    }

    pub(super) fn add64(&mut self, a: Src, b: Src) -> Src {
        let is_vector = a.is_vector() || b.is_vector();
        match (a.low().constant(), b.low().constant()) {
            (Some(0), _) => Src::pair(b, self.add32(a.high(), b.high())),
            (_, Some(0)) => Src::pair(a, self.add32(a.high(), b.high())),
            _ if is_vector && self.target.has(Op::VLshlAddU64) => self.alu(Op::VLshlAddU64, &[a, Src::ZERO, b]),
            _ if !is_vector && self.target.has(Op::SAddNcU64) && b.high() != Src::ZERO => {
                self.alu(Op::SAddNcU64, &[a, b])
            }
            _ => self.carry_chain(a, b, false).0,
        }
    }

    /// `x + y`, folding a product or a shift in either.
    pub(super) fn sum64(&mut self, x: Value, y: Value) -> Src {
        for (scaled, addend) in [(y, x), (x, y)] {
            if !self.src(scaled).is_vector() {
                continue;
            }
            let addend = self.src(addend);
            if let Some([a, b]) = self.foldable(scaled, BinaryOp::Mul) {
                self.note(Rules::MULTIPLY_ADD_64);
                return self.multiply_add64(a, b, addend);
            }
            let (ir::Op::Binary(BinaryOp::Shl), &[index, by]) = (self.func.op(scaled), self.args(scaled)) else {
                continue;
            };
            let (Some(by @ ..31), index_src) = (self.constant(by), self.src(index)) else { continue };
            let has_shift_add = by <= 4 && self.target.has(Op::VLshlAddU64);
            let is_narrow = self.fits_u32(index) || self.fits_i32(index);
            // One multiply-add takes no longer than the extension, the shift and the two additions that it replaces.
            if is_narrow && (has_shift_add || self.can_fold(scaled)) {
                self.note(Rules::SCALED_INDEX);
                let op = if self.fits_u32(index) { Op::VMadU64U32 } else { Op::VMadI64I32 };
                return self.alu(op, &[index_src.low(), Src::imm(1 << by), addend]);
            }
            if has_shift_add {
                self.note(Rules::SHIFT_ADD_64);
                return self.alu(Op::VLshlAddU64, &[index_src, Src::imm(by as u32), addend]);
            }
        }
        let [a, b] = self.srcs(&[x, y]);
        self.add64(a, b)
    }

    /// The addend is zero unless a factor is in VGPRs.
    fn multiply_add64(&mut self, x: Value, y: Value, addend: Src) -> Src {
        let [a, b] = self.srcs(&[x, y]);
        let signed = self.fits_i32(x) && self.fits_i32(y) && !(self.fits_u32(x) && self.fits_u32(y));
        let lows = [a.low(), b.low()];
        let product = if a.is_vector() || b.is_vector() {
            self.alu(if signed { Op::VMadI64I32 } else { Op::VMadU64U32 }, &[lows[0], lows[1], addend])
        } else if self.target.has(Op::SMulU64) {
            return self.alu(Op::SMulU64, &[a, b]);
        } else {
            Src::pair(self.alu(Op::SMulI32, &lows), self.alu(if signed { Op::SMulHiI32 } else { Op::SMulHiU32 }, &lows))
        };
        let crossed = [(x, a.high(), b.low()), (y, b.high(), a.low())].map(|(wide, high_half, low_half)| {
            let is_needed = !signed && !self.fits_u32(wide);
            if is_needed { self.either(Op::SMulI32, Op::VMulLoU32, &[high_half, low_half]) } else { Src::ZERO }
        });
        let high = match crossed {
            [first, second] if first.is_vector() && second.is_vector() => {
                self.alu(Op::VAdd3U32, &[product.high(), first, second])
            }
            _ => crossed.into_iter().fold(product.high(), |high, cross| self.add32(high, cross)),
        };
        Src::pair(product, high)
    }

    fn bitwise64(&mut self, op: BinaryOp, a: Src, b: Src) -> Src {
        let is_in_sgprs = |src: Src| src.words().iter().all(|word| word.constant().is_none() && !word.is_vector());
        if !is_in_sgprs(a) || !is_in_sgprs(b) {
            return Src::pair(self.bitwise32(op, a.low(), b.low()), self.bitwise32(op, a.high(), b.high()));
        }
        let op = match op {
            BinaryOp::And => Op::SAndB64,
            BinaryOp::Or => Op::SOrB64,
            _ => Op::SXorB64,
        };
        self.alu(op, &[a, b])
    }

    fn shift64(&mut self, op: BinaryOp, a: Src, amount: Src) -> Src {
        let (scalar, vector) = match op {
            BinaryOp::Shl => (Op::SLshlB64, Op::VLshlrevB64),
            BinaryOp::LShr => (Op::SLshrB64, Op::VLshrrevB64),
            _ => (Op::SAshrI64, Op::VAshrrevI64),
        };
        match (op, amount.constant().map(|by| by as u32 % 64)) {
            (BinaryOp::Shl, Some(by @ 32..)) => Src::pair(Src::ZERO, self.shift32(op, a.low(), Src::imm(by - 32))),
            (_, Some(by @ 32..)) => {
                let fill = if op == BinaryOp::AShr { self.sign_of(a.high()) } else { Src::ZERO };
                Src::pair(self.shift32(op, a.high(), Src::imm(by - 32)), fill)
            }
            (BinaryOp::LShr, Some(_)) if a.high() == Src::ZERO => {
                Src::pair(self.shift32(op, a.low(), amount), Src::ZERO)
            }
            // A pair with a constant half would cost a move, and so save nothing.
            (BinaryOp::Shl, Some(by @ 1..)) if a.high() == Src::ZERO => {
                Src::pair(self.shift32(op, a.low(), amount), self.shift32(BinaryOp::LShr, a.low(), Src::imm(32 - by)))
            }
            _ if a.is_vector() || amount.is_vector() => self.alu(vector, &[amount, a]),
            _ => self.alu(scalar, &[a, amount]),
        }
    }

    pub(super) fn sign_of(&mut self, word: Src) -> Src {
        self.shift32(BinaryOp::AShr, word, Src::imm(31))
    }
}
