//! Comparisons, lane masks and selects.

use wavelift_ir::{self as ir, BinaryOp, CastOp, IntCond, Type, Value};
use wavelift_isa::{Comparer, Condition, Data, Op};

use super::{Content, Result, Rules, Selector, Src, Word, Words};

#[derive(Clone, Copy)]
pub(super) enum MaskOp {
    And,
    Or,
    Xor,
    AndNot,
    OrNot,
    Not,
    SelectByScc,
    AndSaveExec,
    AndNotSaveExec,
}

/// A uniform condition, ready to be put in SCC by scalar instructions alone.
#[derive(Clone, Copy)]
pub(super) struct Test {
    /// Without one, `a` is a lane mask.
    op: Option<Op>,
    a: Src,
    b: Src,
    /// The value of SCC that means true.
    sense: bool,
}

impl Selector<'_> {
    pub(super) fn mask_op(&mut self, op: MaskOp, a: Src, b: Src) -> Src {
        let by_width = match op {
            MaskOp::And => [Op::SAndB32, Op::SAndB64],
            MaskOp::Or => [Op::SOrB32, Op::SOrB64],
            MaskOp::Xor => [Op::SXorB32, Op::SXorB64],
            MaskOp::AndNot => [Op::SAndNot1B32, Op::SAndNot1B64],
            MaskOp::OrNot => [Op::SOrNot1B32, Op::SOrNot1B64],
            MaskOp::Not => [Op::SNotB32, Op::SNotB64],
            MaskOp::SelectByScc => [Op::SCselectB32, Op::SCselectB64],
            MaskOp::AndSaveExec => [Op::SAndSaveexecB32, Op::SAndSaveexecB64],
            MaskOp::AndNotSaveExec => [Op::SAndNot0SaveexecB32, Op::SAndNot0SaveexecB64],
        };
        self.alu(by_width[usize::from(self.target.mask_dwords()) - 1], &[a, b])
    }

    pub(super) fn constant_mask(&self, set: bool) -> Src {
        let word = if set { Word::ONES } else { Word::ZERO };
        Src::of(&[word; 2][..self.target.mask_dwords().into()])
    }

    /// An `i1` as a lane mask.
    pub(super) fn mask(&mut self, value: Value) -> Src {
        let src = self.src(value);
        match (self.slot(value).content, src.constant()) {
            (Content::Mask, _) => src,
            (_, Some(bits)) => self.constant_mask(bits & 1 == 1),
            _ => self.alu(Op::VCmpNeU32, &[Src::ZERO, src]),
        }
    }

    pub(super) fn mask_to_bit(&mut self, mask: Src) -> Word {
        match mask.constant() {
            Some(bits) => Word::Const(bits as u32 & 1),
            None => self.alu(Op::VCndmaskB32, &[Src::ZERO, Src::imm(1), mask]).word(),
        }
    }

    /// The words of any value as each lane would hold them: an `i1` is 0 or 1.
    pub(super) fn data_words(&mut self, value: Value) -> Words {
        if self.slot(value).content != Content::Mask {
            let words = self.words(value);
            let is_loose_bit = self.func.ty(value) == Type::I1 && words[0] == Word::Undef;
            return if is_loose_bit { Words::from_elem(Word::ZERO, 1) } else { words };
        }
        let mask = self.src(value);
        Words::from_elem(self.mask_to_bit(mask), 1)
    }

    /// The value under any negations, and whether there is an even number of them.
    fn strip_not(&self, mut value: Value) -> (Value, bool) {
        let mut same = true;
        while let (ir::Op::Binary(BinaryOp::Xor), &[inner, other]) = (self.func.op(value), self.args(value))
            && self.constant(other) == Some(1)
        {
            (value, same) = (inner, !same);
        }
        (value, same)
    }

    /// A mask, and the value of its bit in the lanes where `condition` equals `wanted`.
    pub(super) fn mask_where(&mut self, condition: Value, wanted: bool) -> (Src, bool) {
        let (condition, same) = self.strip_not(condition);
        (self.mask(condition), same == wanted)
    }

    pub(super) fn boolean_binary(&mut self, value: Value, op: BinaryOp) -> Result {
        let args = self.args(value);
        let ((a, a_set), (b, b_set)) = (self.mask_where(args[0], true), self.mask_where(args[1], true));
        let is_compare = matches!(self.func.op(args[0]), ir::Op::ICmp(_) | ir::Op::FCmp(_));
        let (plain, second_negated, dual) = match op {
            BinaryOp::And => (MaskOp::And, MaskOp::AndNot, MaskOp::Or),
            BinaryOp::Or => (MaskOp::Or, MaskOp::OrNot, MaskOp::And),
            BinaryOp::Xor => {
                let mask = match (self.mask(args[0]), self.mask(args[1])) {
                    (_, b) if b == self.constant_mask(true) && is_compare && self.can_fold(args[0]) => {
                        self.note(Rules::INVERTED_COMPARE);
                        self.compare(args[0], true)?
                    }
                    (a, b) => self.mask_op(MaskOp::Xor, a, b),
                };
                self.define_mask(value, mask);
                return Ok(());
            }
            _ => return Err(self.cannot_select(value)),
        };
        let mask = match (a_set, b_set) {
            (true, true) => self.mask_op(plain, a, b),
            (true, false) => self.mask_op(second_negated, a, b),
            (false, true) => self.mask_op(second_negated, b, a),
            (false, false) => {
                let either = self.mask_op(dual, a, b);
                self.mask_op(MaskOp::Not, either, Src::None)
            }
        };
        self.define_mask(value, mask);
        Ok(())
    }

    /// The condition, type and sources of an integer comparison, in 32 bits if that gives the same answer.
    fn integer_comparison(&mut self, value: Value, cond: IntCond) -> (Condition, Data, [Src; 2]) {
        let args = self.args(value);
        let [a, b] = self.srcs(args);
        let condition = match cond {
            IntCond::Eq => Condition::Eq,
            IntCond::Ne => Condition::Lg,
            IntCond::Ult | IntCond::Slt => Condition::Lt,
            IntCond::Ule | IntCond::Sle => Condition::Le,
            IntCond::Ugt | IntCond::Sgt => Condition::Gt,
            IntCond::Uge | IntCond::Sge => Condition::Ge,
        };
        let (narrow, wide) = if cond.is_signed() { (Data::I32, Data::I64) } else { (Data::U32, Data::U64) };
        let tests_sign = matches!(
            (cond, b.constant()),
            (IntCond::Slt | IntCond::Sge, Some(0)) | (IntCond::Sgt | IntCond::Sle, Some(u64::MAX))
        );
        match self.func.ty(args[0]).bits() {
            ..=32 => (condition, narrow, [a, b]),
            _ if args.iter().all(|&arg| self.fits_u32(arg)) => (condition, Data::U32, [a.low(), b.low()]),
            _ if args.iter().all(|&arg| self.fits_i32(arg)) => (condition, narrow, [a.low(), b.low()]),
            _ if tests_sign => (condition, narrow, [a.high(), b.high()]),
            _ => (condition, wide, [a, b]),
        }
    }

    /// The type and sources of a comparison in 16 bits, if that spares extending them.
    fn compared_halves(&mut self, value: Value, cond: IntCond) -> Option<(Data, [Src; 2])> {
        let args = self.args(value);
        // Sign extension keeps both orders; zero extension only the unsigned one.
        let extension @ ir::Op::Cast(cast @ (CastOp::SExt | CastOp::ZExt)) = self.func.op(args[0]) else { return None };
        let halves = [args[0], args[1]].map(|arg| {
            let is_half = self.func.op(arg) == extension && self.func.ty(self.args(arg)[0]) == Type::I16;
            let origin = is_half.then(|| self.origin(self.args(arg)[0]));
            origin.filter(|&(word, offset)| word.is_vector() && offset == 0).map(|(word, _)| Src::from(word))
        });
        let data = if cond.is_signed() && cast == CastOp::SExt { Data::I16 } else { Data::U16 };
        Some((data, [halves[0]?, halves[1]?]))
    }

    /// The comparison as a scalar instruction, if it can be one.
    fn scalar_comparison(&mut self, value: Value) -> Option<Test> {
        let ir::Op::ICmp(cond) = self.func.op(value) else { return None };
        let (condition, data, [a, b]) = self.integer_comparison(value, cond);
        let op = Op::compare(Comparer::Scalar, condition, data).filter(|_| !a.is_vector() && !b.is_vector());
        op.is_some().then_some(Test { op, a, b, sense: true })
    }

    /// The lane mask of a comparison, or of its opposite.
    pub(super) fn compare(&mut self, value: Value, opposite: bool) -> Result<Src> {
        let ir::Op::ICmp(cond) = self.func.op(value) else { return self.float_compare(value, opposite) };
        if self.func.ty(self.args(value)[0]).bits() > 64 {
            return Err(self.unsupported("buffer resources cannot be compared"));
        }
        if let Some(test) = self.scalar_comparison(value) {
            self.set_scc(test);
            let (set, clear) = (self.constant_mask(!opposite), self.constant_mask(opposite));
            return Ok(self.glued(|s| s.mask_op(MaskOp::SelectByScc, set, clear)));
        }
        let (condition, data, srcs) = self.integer_comparison(value, if opposite { cond.inverse() } else { cond });
        let (data, srcs) = self.compared_halves(value, cond).unwrap_or((data, srcs));
        let op = Op::compare(Comparer::Vector, condition, data).ok_or_else(|| self.cannot_select(value))?;
        Ok(self.alu(op, &srcs))
    }

    /// Does whatever vector work the test of a uniform `condition` needs.
    pub(super) fn prepare_test(&mut self, condition: Value) -> Test {
        let (condition, sense) = self.strip_not(condition);
        let test = self.scalar_comparison(condition);
        Test { sense, ..test.unwrap_or_else(|| Test { op: None, a: self.mask(condition), b: Src::None, sense }) }
    }

    /// Sets SCC, and gives the value of it that means true.
    pub(super) fn set_scc(&mut self, test: Test) -> bool {
        match test.op {
            Some(op) => self.alu(op, &[test.a, test.b]),
            None => self.mask_op(MaskOp::And, test.a, Src::Fixed(self.target.exec())),
        };
        test.sense
    }

    /// Picks between two lists of words.
    pub(super) fn choose_words(&mut self, condition: Value, if_true: &[Word], if_false: &[Word]) -> Words {
        let is_settled = |a: Word, b: Word| a == b || a == Word::Undef || b == Word::Undef;
        let pick = |s: &mut Self, emit: &dyn Fn(&mut Self, Src, Src) -> Src| -> Words {
            let pairs = if_true.iter().zip(if_false);
            pairs
                .map(|(&a, &b)| match is_settled(a, b) {
                    true if a == Word::Undef => b,
                    true => a,
                    false => emit(s, a.into(), b.into()).word(),
                })
                .collect()
        };
        if self.is_uniform(condition) && !if_true.iter().chain(if_false).any(|word| word.is_vector()) {
            let test = self.prepare_test(condition);
            let sense = self.set_scc(test);
            return self.glued(|s| pick(s, &|s, a, b| s.alu(Op::SCselectB32, &if sense { [a, b] } else { [b, a] })));
        }
        let (mask, set) = self.mask_where(condition, true);
        pick(self, &|s, a, b| s.alu(Op::VCndmaskB32, &if set { [b, a, mask] } else { [a, b, mask] }))
    }

    pub(super) fn choose(&mut self, value: Value) {
        let args = self.args(value);
        if self.func.ty(value) == Type::I1 {
            let [condition, if_true, if_false] = std::array::from_fn(|index| self.mask(args[index]));
            let mask = match (if_true.constant(), if_false.constant()) {
                (_, Some(0)) => self.mask_op(MaskOp::And, condition, if_true),
                (Some(1..), _) => self.mask_op(MaskOp::Or, condition, if_false),
                _ => {
                    let taken = self.mask_op(MaskOp::And, if_true, condition);
                    let others = self.mask_op(MaskOp::AndNot, if_false, condition);
                    self.mask_op(MaskOp::Or, taken, others)
                }
            };
            return self.define_mask(value, mask);
        }
        let (if_true, if_false) = (self.words(args[1]), self.words(args[2]));
        let words = self.choose_words(args[0], &if_true, &if_false);
        self.define_words(value, &words);
    }
}
