//! 32-bit integer arithmetic.

use wavelift_ir::{self as ir, BinaryOp, CastOp, Flags, Overflow, Type, UnaryOp, Value};
use wavelift_isa::{Mods, Op};

use super::boolean::MaskOp;
use super::{Content, Result, Rules, Selector, Src};

/// `outer(inner(a, b), c)` as one vector instruction on `(a, b, c)`.
const FUSED: [(BinaryOp, BinaryOp, Op); 12] = {
    use BinaryOp::*;
    [
        (Add, Shl, Op::VLshlAddU32),
        (Add, Add, Op::VAdd3U32),
        (Add, Xor, Op::VXadU32),
        (Shl, Add, Op::VAddLshlU32),
        (Or, Shl, Op::VLshlOrB32),
        (Or, And, Op::VAndOrB32),
        (Or, Or, Op::VOr3B32),
        (Xor, Xor, Op::VXor3B32),
        (SMin, SMin, Op::VMin3I32),
        (SMax, SMax, Op::VMax3I32),
        (UMin, UMin, Op::VMin3U32),
        (UMax, UMax, Op::VMax3U32),
    ]
};

impl<'a> Selector<'a> {
    /// The operands of `value` if it is an `op` that can be folded.
    pub(super) fn foldable(&self, value: Value, op: BinaryOp) -> Option<[Value; 2]> {
        (self.func.op(value) == ir::Op::Binary(op) && self.can_fold(value)).then(|| [0, 1].map(|i| self.args(value)[i]))
    }

    /// Like [`Selector::foldable`], but leaves alone what the scalar unit does.
    fn foldable_vector(&mut self, value: Value, op: BinaryOp) -> Option<[Value; 2]> {
        self.foldable(value, op).filter(|_| self.src(value).is_vector())
    }

    pub(super) fn binary32(&mut self, value: Value, op: BinaryOp) -> Result {
        let &[x, y] = self.args(value) else { return Err(self.cannot_select(value)) };
        let (a, b) = (self.src(x), self.src(y));
        let special = match a.is_vector() || b.is_vector() {
            _ if op == BinaryOp::Shl && self.raises_half(x, y) => Some(self.raise_half(self.args(x)[0])),
            true => self.vector_special(value, op, x, y),
            false => self.scalar_special(op, x, y),
        };
        let result = match (special, op) {
            (Some(result), _) => result,
            (_, BinaryOp::Add) => self.add32(a, b),
            (_, BinaryOp::Sub) => self.either(Op::SSubI32, Op::VSubNcU32, &[a, b]),
            (_, BinaryOp::Mul) => self.either(Op::SMulI32, Op::VMulLoU32, &[a, b]),
            (_, BinaryOp::UMulHigh) => self.either(Op::SMulHiU32, Op::VMulHiU32, &[a, b]),
            (_, BinaryOp::SMulHigh) => self.either(Op::SMulHiI32, Op::VMulHiI32, &[a, b]),
            (_, BinaryOp::And | BinaryOp::Or | BinaryOp::Xor) => self.bitwise32(op, a, b),
            (_, BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr) => {
                let amount = self.shift_amount(y, 31);
                self.shift32(op, a, amount)
            }
            (_, BinaryOp::SMin) => self.either(Op::SMinI32, Op::VMinI32, &[a, b]),
            (_, BinaryOp::SMax) => self.either(Op::SMaxI32, Op::VMaxI32, &[a, b]),
            (_, BinaryOp::UMin) => self.either(Op::SMinU32, Op::VMinU32, &[a, b]),
            (_, BinaryOp::UMax) => self.either(Op::SMaxU32, Op::VMaxU32, &[a, b]),
            (_, BinaryOp::UAddSat) => self.saturating(Op::VAddNcU32, a, b),
            (_, BinaryOp::USubSat) => self.saturating(Op::VSubNcU32, a, b),
            (_, BinaryOp::SAddSat) => self.saturating(Op::VAddNcI32, a, b),
            (_, BinaryOp::SSubSat) => self.saturating(Op::VSubNcI32, a, b),
            (_, BinaryOp::UDiv | BinaryOp::SDiv | BinaryOp::URem | BinaryOp::SRem) => {
                return Err(self.cannot_select(value));
            }
        };
        self.define(value, result);
        Ok(())
    }

    pub(super) fn add32(&mut self, a: Src, b: Src) -> Src {
        match (a.constant(), b.constant()) {
            (Some(a), Some(b)) => Src::imm((a + b) as u32),
            (Some(0), _) => b,
            (_, Some(0)) => a,
            _ => self.either(Op::SAddI32, Op::VAddNcU32, &[a, b]),
        }
    }

    pub(super) fn bitwise32(&mut self, op: BinaryOp, a: Src, b: Src) -> Src {
        let (a, b) = if a.constant().is_some() { (b, a) } else { (a, b) };
        match (op, b.word().constant()) {
            (BinaryOp::And, Some(0)) | (BinaryOp::Or, Some(u32::MAX)) => b,
            (BinaryOp::And, Some(u32::MAX)) | (BinaryOp::Or | BinaryOp::Xor, Some(0)) => a,
            (BinaryOp::And, _) => self.either(Op::SAndB32, Op::VAndB32, &[a, b]),
            (BinaryOp::Or, _) => self.either(Op::SOrB32, Op::VOrB32, &[a, b]),
            _ => self.either(Op::SXorB32, Op::VXorB32, &[a, b]),
        }
    }

    pub(super) fn shift32(&mut self, op: BinaryOp, a: Src, amount: Src) -> Src {
        let (scalar, vector) = match op {
            BinaryOp::Shl => (Op::SLshlB32, Op::VLshlrevB32),
            BinaryOp::LShr => (Op::SLshrB32, Op::VLshrrevB32),
            _ => (Op::SAshrI32, Op::VAshrrevI32),
        };
        match (a.word().constant(), amount.word().constant()) {
            (Some(0), _) | (_, Some(0)) => a,
            (Some(bits), Some(by)) if op == BinaryOp::Shl => Src::imm(bits.wrapping_shl(by)),
            (Some(bits), Some(by)) if op == BinaryOp::LShr => Src::imm(bits.wrapping_shr(by)),
            (Some(bits), Some(by)) => Src::imm((bits as i32).wrapping_shr(by) as u32),
            _ if a.is_vector() || amount.is_vector() => self.alu(vector, &[amount, a]),
            _ => self.alu(scalar, &[a, amount]),
        }
    }

    /// The hardware looks only at the bits `used`, so a mask that keeps them is not needed.
    pub(super) fn shift_amount(&mut self, amount: Value, used: u64) -> Src {
        match (self.func.op(amount), self.args(amount)) {
            (ir::Op::Binary(BinaryOp::And), &[inner, mask])
                if self.constant(mask).is_some_and(|mask| mask & used == used) =>
            {
                self.note(Rules::UNMASKED_SHIFT);
                self.src(inner).low()
            }
            _ => self.src(amount).low(),
        }
    }

    /// `width` bits from `offset` up, extended to 32.
    pub(super) fn bit_field(&mut self, src: Src, offset: u32, width: u32, signed: bool) -> Src {
        match (offset, signed) {
            _ if offset + width >= 32 => {
                self.shift32(if signed { BinaryOp::AShr } else { BinaryOp::LShr }, src, Src::imm(offset))
            }
            (0, false) => self.bitwise32(BinaryOp::And, src, Src::imm((1 << width) - 1)),
            _ if src.is_vector() => {
                self.alu(if signed { Op::VBfeI32 } else { Op::VBfeU32 }, &[src, Src::imm(offset), Src::imm(width)])
            }
            _ => self.alu(if signed { Op::SBfeI32 } else { Op::SBfeU32 }, &[src, Src::imm(offset | width << 16)]),
        }
    }

    fn saturating(&mut self, op: Op, a: Src, b: Src) -> Src {
        if a.is_vector() || b.is_vector() || matches!(op, Op::VAddNcI32 | Op::VSubNcI32) {
            return self.alu_with(op, &[a, b], Mods { clamp: true, ..Mods::default() })[0];
        }
        let (scalar, limit) = if op == Op::VAddNcU32 { (Op::SAddU32, u32::MAX) } else { (Op::SSubU32, 0) };
        let wrapped = self.alu(scalar, &[a, b]);
        self.glued(|s| s.alu(Op::SCselectB32, &[Src::imm(limit), wrapped]))
    }

    /// Whether `x << y` puts 16 bits in the high half, as the widening of a bfloat does.
    fn raises_half(&self, x: Value, y: Value) -> bool {
        self.constant(y) == Some(16)
            && matches!(self.func.op(x), ir::Op::Cast(CastOp::ZExt | CastOp::SExt))
            && self.func.ty(self.args(x)[0]) == Type::I16
            && self.slot(self.args(x)[0]).content != Content::ZeroExtended
    }

    fn raise_half(&mut self, half: Value) -> Src {
        match self.origin(half) {
            (word, 0) => self.shift32(BinaryOp::Shl, word.into(), Src::imm(16)),
            (word, _) => self.bitwise32(BinaryOp::And, word.into(), Src::imm(0xffff_0000)),
        }
    }

    /// `(x >> a) & mask` and `(x << a) >> b` as bit fields.
    fn field_extraction(&mut self, op: BinaryOp, x: Value, y: Value) -> Option<Src> {
        let outer = self.constant(y)? as u32;
        let (inner_op, is_field) = match op {
            BinaryOp::And => (BinaryOp::LShr, outer != 0 && outer.wrapping_add(1).is_power_of_two()),
            BinaryOp::LShr | BinaryOp::AShr => (BinaryOp::Shl, outer < 32),
            _ => return None,
        };
        let (true, &[source, inner]) = (is_field && self.func.op(x) == ir::Op::Binary(inner_op), self.args(x)) else {
            return None;
        };
        let inner = self.constant(inner).filter(|&by| by < 32)? as u32;
        let (offset, width) =
            if op == BinaryOp::And { (inner, outer.count_ones()) } else { (outer.checked_sub(inner)?, 32 - outer) };
        let source = self.src(source);
        self.note(Rules::BIT_FIELD);
        Some(self.bit_field(source, offset, width, op == BinaryOp::AShr))
    }

    fn scalar_special(&mut self, op: BinaryOp, x: Value, y: Value) -> Option<Src> {
        for (inner, other) in [(x, y), (y, x)] {
            let (fused, first, second) = match op {
                BinaryOp::Add => {
                    let Some([shifted, by]) = self.foldable(inner, BinaryOp::Shl) else { continue };
                    let Some(by @ 1..=4) = self.constant(by) else { continue };
                    (
                        [Op::SLshl1AddU32, Op::SLshl2AddU32, Op::SLshl3AddU32, Op::SLshl4AddU32][by as usize - 1],
                        shifted,
                        other,
                    )
                }
                BinaryOp::And | BinaryOp::Or => {
                    let Some(negated) = self.negated(inner) else { continue };
                    (if op == BinaryOp::And { Op::SAndNot1B32 } else { Op::SOrNot1B32 }, other, negated)
                }
                _ => break,
            };
            let srcs: [Src; 2] = self.srcs(&[first, second]);
            if !srcs.iter().any(|src| src.is_vector()) {
                self.note(Rules::SCALAR_FUSION);
                return Some(self.alu(fused, &srcs));
            }
        }
        self.field_extraction(op, x, y)
    }

    /// The `x` of `x ^ -1`.
    fn negated(&self, value: Value) -> Option<Value> {
        match (self.func.op(value), self.args(value)) {
            (ir::Op::Binary(BinaryOp::Xor), &[inner, ones]) if self.constant(ones) == Some(u32::MAX.into()) => {
                Some(inner)
            }
            _ => None,
        }
    }

    fn vector_special(&mut self, value: Value, op: BinaryOp, x: Value, y: Value) -> Option<Src> {
        if op == BinaryOp::Mul {
            if let Some(multiply) = self.multiply24(x, y, [Op::VMulU32U24, Op::VMulI32I24]) {
                self.note(Rules::MULTIPLY_24);
                return Some(self.alu_on(multiply, [x, y]));
            }
            // A full multiplication runs at a quarter of the rate.
            let power = self.constant(y)?.checked_sub(1).filter(|rest| rest.is_power_of_two())?;
            let x = self.src(x);
            self.note(Rules::MULTIPLY_BY_SHIFT);
            return Some(self.alu(Op::VLshlAddU32, &[x, Src::imm(power.ilog2()), x]));
        }
        if let Some(result) = self.field_extraction(op, x, y).or_else(|| self.median(op, x, y)) {
            return Some(result);
        }
        let commutes = !matches!(op, BinaryOp::Sub | BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr);
        let adds = op == BinaryOp::Add || op == BinaryOp::Or && self.func.values[value].flags.contains(Flags::DISJOINT);
        if op == BinaryOp::Sub {
            return self.with_carry_in(x, y, true);
        }
        for (inner, other) in [(x, y), (y, x)].into_iter().take(1 + usize::from(commutes)) {
            let special = match adds {
                true => self.multiply_add(inner, other).or_else(|| self.with_carry_in(other, inner, false)),
                false => None,
            };
            if let Some(result) = special.or_else(|| self.bit_select(op, inner, other)) {
                return Some(result);
            }
            let ir::Op::Binary(inner_op) = self.func.op(inner) else { continue };
            let applies = |outer: BinaryOp| outer == op || adds && outer == BinaryOp::Add;
            let rule = FUSED
                .iter()
                .find(|&&(outer, first, fused)| applies(outer) && first == inner_op && self.target.has(fused));
            if let (Some(&(.., fused)), Some([a, b])) = (rule, self.foldable_vector(inner, inner_op)) {
                self.note(Rules::VECTOR_FUSION);
                return Some(self.alu_on(fused, [a, b, other]));
            }
        }
        None
    }

    pub(super) fn alu_on<const N: usize>(&mut self, op: Op, values: [Value; N]) -> Src {
        let srcs: [Src; N] = self.srcs(&values);
        self.alu(op, &srcs)
    }

    /// The unsigned or the signed opcode, if both factors fit in 24 bits.
    fn multiply24(&self, x: Value, y: Value, [unsigned, signed]: [Op; 2]) -> Option<Op> {
        if self.bits.leading_zeros(x).min(self.bits.leading_zeros(y)) >= 8 {
            return Some(unsigned);
        }
        (self.bits.sign_bits(x).min(self.bits.sign_bits(y)) > 8).then_some(signed)
    }

    fn multiply_add(&mut self, product: Value, addend: Value) -> Option<Src> {
        let [x, y] = self.foldable_vector(product, BinaryOp::Mul)?;
        let op = self.multiply24(x, y, [Op::VMadU32U24, Op::VMadI32I24])?;
        self.note(Rules::MULTIPLY_ADD_24);
        Some(self.alu_on(op, [x, y, addend]))
    }

    /// `x` plus or minus an extended `i1`.
    fn with_carry_in(&mut self, x: Value, extended: Value, subtracts: bool) -> Option<Src> {
        let ir::Op::Cast(cast @ (CastOp::ZExt | CastOp::SExt)) = self.func.op(extended) else { return None };
        let bit = self.args(extended)[0];
        if self.func.ty(bit) != Type::I1 || !self.can_fold(extended) {
            return None;
        }
        // A sign-extended bit is minus the bit.
        let op = if subtracts == (cast == CastOp::ZExt) { Op::VSubCoCiU32 } else { Op::VAddCoCiU32 };
        self.note(Rules::CARRY_IN);
        let srcs = [self.src(x), Src::ZERO, self.mask(bit)];
        Some(self.alu(op, &srcs))
    }

    /// A clamp between two constants.
    fn median(&mut self, op: BinaryOp, x: Value, y: Value) -> Option<Src> {
        let (inner_op, median) = match op {
            BinaryOp::SMin => (BinaryOp::SMax, Op::VMed3I32),
            BinaryOp::SMax => (BinaryOp::SMin, Op::VMed3I32),
            BinaryOp::UMin => (BinaryOp::UMax, Op::VMed3U32),
            BinaryOp::UMax => (BinaryOp::UMin, Op::VMed3U32),
            _ => return None,
        };
        let [source, inner] = self.foldable(x, inner_op)?;
        let rank = |bound| self.constant(bound).map(|bits| bits ^ u64::from(median == Op::VMed3I32) << 31);
        let (low, high) = if matches!(op, BinaryOp::SMin | BinaryOp::UMin) { (inner, y) } else { (y, inner) };
        (rank(low)? <= rank(high)?)
            .then(|| self.alu_on(median, [source, low, high]))
            .inspect(|_| self.note(Rules::INTEGER_MEDIAN))
    }

    /// The spellings of "where `mask` is set the bits of one value, elsewhere those of another".
    fn bit_select(&mut self, op: BinaryOp, inner: Value, other: Value) -> Option<Src> {
        if op == BinaryOp::And {
            let mask = self.negated(inner).filter(|_| self.can_fold(inner))?;
            self.note(Rules::AND_NOT);
            let srcs = [self.src(mask), Src::ZERO, self.src(other)];
            return Some(self.alu(Op::VBfiB32, &srcs));
        }
        let [p, q] = self.foldable(inner, BinaryOp::And).filter(|_| matches!(op, BinaryOp::Or | BinaryOp::Xor))?;
        for (mask, rest) in [(p, q), (q, p)] {
            // ((set ^ clear) & mask) ^ clear
            if let (BinaryOp::Xor, ir::Op::Binary(BinaryOp::Xor), &[a, b]) = (op, self.func.op(rest), self.args(rest))
                && (a == other || b == other)
            {
                self.note(Rules::BIT_SELECT_BY_XOR);
                return Some(self.alu_on(Op::VBfiB32, [mask, if a == other { b } else { a }, other]));
            }
            // (set & mask) | (clear & !mask)
            let Some([r, s]) = self.foldable(other, BinaryOp::And) else { continue };
            let complements = |value: Value| match (self.constant(value), self.constant(mask)) {
                (Some(a), Some(b)) => a ^ b == u32::MAX.into(),
                _ => self.negated(value) == Some(mask),
            };
            if let Some((_, clear)) = [(r, s), (s, r)].into_iter().find(|&(complement, _)| complements(complement)) {
                self.note(Rules::BIT_SELECT);
                return Some(self.alu_on(Op::VBfiB32, [mask, rest, clear]));
            }
        }
        None
    }

    pub(super) fn unary32(&mut self, value: Value, op: UnaryOp) {
        let a = self.src(self.args(value)[0]);
        let result = match op {
            UnaryOp::Abs if a.is_vector() => {
                let negated = self.alu(Op::VSubNcU32, &[Src::ZERO, a]);
                self.alu(Op::VMaxI32, &[a, negated])
            }
            UnaryOp::Abs => self.alu(Op::SAbsI32, &[a]),
            UnaryOp::CountOnes if a.is_vector() => self.alu(Op::VBcntU32B32, &[a, Src::ZERO]),
            UnaryOp::CountOnes => self.alu(Op::SBcnt1I32B32, &[a]),
            UnaryOp::LeadingZeros | UnaryOp::TrailingZeros => {
                let found = match op {
                    UnaryOp::LeadingZeros => self.either(Op::SClzI32U32, Op::VClzI32U32, &[a]),
                    _ => self.either(Op::SCtzI32B32, Op::VCtzI32B32, &[a]),
                };
                // The instructions give -1 for zero.
                let is_nonzero = self.func.values[value].flags.contains(Flags::NNEG);
                if is_nonzero { found } else { self.either(Op::SMinU32, Op::VMinU32, &[found, Src::imm(32)]) }
            }
            UnaryOp::ByteSwap => self.alu(Op::VPermB32, &[Src::ZERO, a, Src::imm(0x0001_0203)]),
            UnaryOp::BitReverse => self.either(Op::SBrevB32, Op::VBfrevB32, &[a]),
        };
        self.define(value, result);
    }

    pub(super) fn funnel32(&mut self, value: Value) {
        let args = self.args(value);
        let ([high, low], amount) = (self.srcs(args), self.shift_amount(args[2], 31));
        let is_left = self.func.op(value) == ir::Op::FunnelLeft;
        let result = match (amount.constant().map(|by| by as u32 % 32), is_left) {
            (Some(0), true) => high,
            (Some(by), _) => self.funnel_right(high, low, Src::imm(if is_left { 32 - by } else { by })),
            (None, false) => self.funnel_right(high, low, amount),
            // Shifts right by 1 and by 31 - amount, since a shift by 32 cannot be asked for.
            (None, true) => {
                let low = self.funnel_right(high, low, Src::imm(1));
                let high = self.shift32(BinaryOp::LShr, high, Src::imm(1));
                let rest = self.bitwise32(BinaryOp::Xor, amount, Src::imm(31));
                self.funnel_right(high, low, rest)
            }
        };
        self.define(value, result);
    }

    pub(super) fn funnel_right(&mut self, high: Src, low: Src, amount: Src) -> Src {
        if [high, low, amount].iter().any(|src| src.is_vector()) {
            return self.alu(Op::VAlignbitB32, &[high, low, amount]);
        }
        let amount =
            if amount.constant().is_some() { amount } else { self.bitwise32(BinaryOp::And, amount, Src::imm(31)) };
        self.alu(Op::SLshrB64, &[Src::pair(low, high), amount]).low()
    }

    /// The carry out of an unsigned addition or subtraction of 32 or 64 bits.
    pub(super) fn carry(&mut self, value: Value, kind: Overflow) -> Result {
        let [a, b] = self.srcs(self.args(value));
        let subtracts = match kind {
            Overflow::UAdd => false,
            Overflow::USub => true,
            _ => return Err(self.cannot_select(value)),
        };
        let mask = match self.carry_chain(a, b, subtracts) {
            (_, Src::None) => {
                self.glued(|s| s.mask_op(MaskOp::SelectByScc, s.constant_mask(true), s.constant_mask(false)))
            }
            (_, mask) => mask,
        };
        self.define_mask(value, mask);
        Ok(())
    }
}
