//! 128-bit arithmetic on pairs of `i64`.

use wavelift_ir::BinaryOp::{self, *};
use wavelift_ir::{CastOp, Edge, FloatOp, IntCond, Op, Overflow, Type, UnaryOp, Value};

use super::{Piece, Sweep};

impl Sweep<'_> {
    pub(super) fn wide_binary(&mut self, op: BinaryOp, a: Piece, b: Piece) -> Piece {
        match op {
            And | Or | Xor => self.map_parts(a, b, |this, a, b| this.b.binary(op, a, b)),
            Add | Sub => {
                let Piece { low, high } = self.map_parts(a, b, |this, a, b| this.b.binary(op, a, b));
                let test = if op == Add { Overflow::UAdd } else { Overflow::USub };
                let carry = self.b.push(Op::Overflow(test), Type::I1, &[a.low, b.low]);
                let carry = self.b.resize(Type::I64, carry, false);
                Piece { low, high: self.b.binary(op, high, carry) }
            }
            Mul => {
                let mut product = self.full_product(a.low, b.low);
                for (a, b) in [(a.low, b.high), (a.high, b.low)] {
                    let cross = self.b.binary(Mul, a, b);
                    product.high = self.b.binary(Add, product.high, cross);
                }
                product
            }
            UMulHigh => self.high_product(a, b),
            SMulHigh => {
                let unsigned = self.high_product(a, b);
                [(a, b), (b, a)].into_iter().fold(unsigned, |high, (a, b)| {
                    let sign = self.sign_of(a);
                    let excess = self.wide_binary(And, sign, b);
                    self.wide_binary(Sub, high, excess)
                })
            }
            UDiv => self.divide(a, b).0,
            URem => self.divide(a, b).1,
            SDiv | SRem => {
                let [a_sign, b_sign] = [a, b].map(|piece| self.sign_of(piece));
                let (a, b) = (self.negate_if(a, a_sign), self.negate_if(b, b_sign));
                let (quotient, remainder) = self.divide(a, b);
                if op == SRem {
                    return self.negate_if(remainder, a_sign);
                }
                let sign = self.wide_binary(Xor, a_sign, b_sign);
                self.negate_if(quotient, sign)
            }
            Shl | LShr | AShr => {
                let amount = self.b.resize(Type::I32, b.low, false);
                self.shift(op, a, amount)
            }
            SMin | SMax | UMin | UMax => {
                let less = self.wide_compare(if matches!(op, SMin | SMax) { IntCond::Slt } else { IntCond::Ult }, a, b);
                if matches!(op, SMin | UMin) { self.choose(less, a, b) } else { self.choose(less, b, a) }
            }
            UAddSat | USubSat | SAddSat | SSubSat => {
                let sign = self.sign_of(a);
                let (test, plain, limit) = match op {
                    UAddSat => (Overflow::UAdd, Add, self.number(Type::I128, u128::MAX)),
                    USubSat => (Overflow::USub, Sub, self.number(Type::I128, 0)),
                    SAddSat => (Overflow::SAdd, Add, self.binary_imm(Type::I128, Xor, sign, u128::MAX >> 1)),
                    _ => (Overflow::SSub, Sub, self.binary_imm(Type::I128, Xor, sign, u128::MAX >> 1)),
                };
                let (overflows, result) = (self.wide_overflow(test, a, b), self.wide_binary(plain, a, b));
                self.choose(overflows, limit, result)
            }
        }
    }

    fn sign_of(&mut self, a: Piece) -> Piece {
        self.b.binary_imm(AShr, a.high, 63).into()
    }

    /// `sign` is all ones or all zeros.
    fn negate_if(&mut self, a: Piece, sign: Piece) -> Piece {
        let flipped = self.wide_binary(Xor, a, sign);
        self.wide_binary(Sub, flipped, sign)
    }

    fn zero_extend(&mut self, low: Value) -> Piece {
        Piece { low: self.b.resize(Type::I64, low, false), high: self.b.int(Type::I64, 0) }
    }

    fn full_product(&mut self, a: Value, b: Value) -> Piece {
        Piece { low: self.b.binary(Mul, a, b), high: self.b.binary(UMulHigh, a, b) }
    }

    /// `a * b + addend`, which cannot overflow.
    fn product_plus(&mut self, a: Value, b: Value, addend: Value) -> Piece {
        let (product, addend) = (self.full_product(a, b), self.zero_extend(addend));
        self.wide_binary(Add, product, addend)
    }

    fn high_product(&mut self, a: Piece, b: Piece) -> Piece {
        let lowest = self.b.binary(UMulHigh, a.low, b.low);
        let first = self.product_plus(a.high, b.low, lowest);
        let second = self.product_plus(a.low, b.high, first.low);
        let (top, carry) = (self.product_plus(a.high, b.high, first.high), self.zero_extend(second.high));
        self.wide_binary(Add, top, carry)
    }

    /// `amount` is an `i32`, taken modulo 128.
    fn shift(&mut self, op: BinaryOp, a: Piece, amount: Value) -> Piece {
        let within = self.b.binary_imm(And, amount, 63);
        let within = self.b.resize(Type::I64, within, false);
        let beyond = self.b.binary_imm(And, amount, 64);
        let beyond = self.b.icmp_imm(IntCond::Ne, beyond, 0);
        let mixed =
            self.b.push(if op == Shl { Op::FunnelLeft } else { Op::FunnelRight }, Type::I64, &[a.high, a.low, within]);
        let moved = self.b.binary(op, if op == Shl { a.low } else { a.high }, within);
        let fill = if op == AShr { self.sign_of(a).low } else { self.b.int(Type::I64, 0) };
        match op {
            Shl => self.choose(beyond, Piece { low: fill, high: moved }, Piece { low: moved, high: mixed }),
            _ => self.choose(beyond, Piece { low: moved, high: fill }, Piece { low: mixed, high: moved }),
        }
    }

    /// The quotient and the remainder, a bit at a time. The quotient's bits come in as the dividend's go out.
    fn divide(&mut self, dividend: Piece, divisor: Piece) -> (Piece, Piece) {
        let [body, done] = [(); 2].map(|()| self.b.func.add_block());
        let [bits, remainder] = [(); 2].map(|()| Piece {
            low: self.b.func.add_param(body, Type::I64),
            high: self.b.func.add_param(body, Type::I64),
        });
        let left = self.b.func.add_param(body, Type::I32);
        let (zero, steps) = (self.b.int(Type::I64, 0), self.b.i32(128));
        self.b.jump(body, &[dividend.low, dividend.high, zero, zero, steps]);

        self.b.block = body;
        let mut remainder = self.wide_binary(Add, remainder, remainder);
        let top_bit = self.b.binary_imm(LShr, bits.high, 63);
        remainder.low = self.b.binary(Or, remainder.low, top_bit);
        let fits = self.wide_compare(IntCond::Uge, remainder, divisor);
        let reduced = self.wide_binary(Sub, remainder, divisor);
        let remainder = self.choose(fits, reduced, remainder);
        let (mut bits, digit) = (self.wide_binary(Add, bits, bits), self.zero_extend(fits));
        bits.low = self.b.binary(Or, bits.low, digit.low);
        let left = self.b.binary_imm(Add, left, -1);
        let more = self.b.icmp_imm(IntCond::Ne, left, 0);
        let again = Edge::new(body, &[bits.low, bits.high, remainder.low, remainder.high, left]);
        self.b.branch(more, again, Edge::new(done, &[]));
        self.b.block = done;
        (bits, remainder)
    }

    pub(super) fn wide_compare(&mut self, cond: IntCond, a: Piece, b: Piece) -> Value {
        use IntCond::*;
        let unsigned = match cond {
            Slt => Ult,
            Sle => Ule,
            Sgt => Ugt,
            Sge => Uge,
            _ => cond,
        };
        let (low, high) = (self.b.icmp(unsigned, a.low, b.low), self.b.icmp(cond, a.high, b.high));
        let tie = self.b.icmp(Eq, a.high, b.high);
        self.b.select(tie, low, high)
    }

    pub(super) fn wide_overflow(&mut self, op: Overflow, a: Piece, b: Piece) -> Value {
        match op {
            Overflow::USub => self.wide_compare(IntCond::Ult, a, b),
            Overflow::UAdd => {
                let sum = self.wide_binary(Add, a, b);
                self.wide_compare(IntCond::Ult, sum, a)
            }
            Overflow::SAdd | Overflow::SSub => {
                let result = self.wide_binary(if op == Overflow::SAdd { Add } else { Sub }, a, b);
                let moved =
                    self.wide_compare(if op == Overflow::SAdd { IntCond::Slt } else { IntCond::Sgt }, result, a);
                let is_negative = self.b.icmp_imm(IntCond::Slt, b.high, 0);
                self.b.binary(Xor, moved, is_negative)
            }
            Overflow::UMul => {
                let (high, zero) = (self.high_product(a, b), self.number(Type::I128, 0));
                self.wide_compare(IntCond::Ne, high, zero)
            }
            Overflow::SMul => {
                let (high, low) = (self.wide_binary(SMulHigh, a, b), self.wide_binary(Mul, a, b));
                let sign = self.sign_of(low);
                self.wide_compare(IntCond::Ne, high, sign)
            }
        }
    }

    pub(super) fn wide_unary(&mut self, op: UnaryOp, a: Piece) -> Piece {
        if op == UnaryOp::Abs {
            let sign = self.sign_of(a);
            return self.negate_if(a, sign);
        }
        let Piece { low, high } = self.map_parts(a, a, |this, part, _| this.b.push(Op::Unary(op), Type::I64, &[part]));
        if matches!(op, UnaryOp::ByteSwap | UnaryOp::BitReverse) {
            return Piece { low: high, high: low };
        }
        let mut count = self.b.binary(Add, low, high);
        if op != UnaryOp::CountOnes {
            let first = if op == UnaryOp::LeadingZeros { high } else { low };
            let is_empty = self.b.icmp_imm(IntCond::Eq, first, 64);
            count = self.b.select(is_empty, count, first);
        }
        self.zero_extend(count)
    }

    /// Converts the top 64 significant bits. The bits below them stick to the last, so it rounds as the whole would.
    pub(super) fn wide_to_float(&mut self, ty: Type, signed: bool, a: Piece) -> Value {
        let mut significant = a.high;
        if signed {
            let sign = self.sign_of(a);
            let magnitude = self.wide_binary(Xor, a, sign);
            significant = self.wide_binary(Add, magnitude, magnitude).high;
        }
        let zeros = self.b.push(Op::Unary(UnaryOp::LeadingZeros), Type::I64, &[significant]);
        let (zeros, all) = (self.b.resize(Type::I32, zeros, false), self.b.i32(64));
        let excess = self.b.binary(Sub, all, zeros);
        let top = self.shift(if signed { AShr } else { LShr }, a, excess);
        let restored = self.shift(Shl, top, excess);
        let is_inexact = self.b.icmp(IntCond::Ne, restored.low, a.low);
        let sticky = self.b.resize(Type::I64, is_inexact, false);
        let top = self.b.binary(Or, top.low, sticky);
        let rounded = self.b.cast(if signed { CastOp::SiToFp } else { CastOp::UiToFp }, ty, top);
        self.b.float(FloatOp::Ldexp, &[rounded, excess])
    }

    /// Always saturates, which the plain conversions allow.
    pub(super) fn float_to_wide(&mut self, op: CastOp, value: Value) -> Piece {
        const FRACTION_BITS: i128 = 52;
        const BIAS: i128 = 1023;
        const INFINITY: i128 = 0x7ff << FRACTION_BITS;
        let signed = matches!(op, CastOp::FpToSi | CastOp::FpToSiSat);
        let double = self.b.cast(CastOp::FpExt, Type::F64, value);
        let bits = self.b.bitcast(Type::I64, double);
        let size = self.b.binary_imm(And, bits, i64::MAX.into());
        let exponent = self.b.binary_imm(LShr, size, FRACTION_BITS);
        let (exponent, top_exponent) = (self.b.resize(Type::I32, exponent, false), self.b.i32(BIAS as i32 + 127));
        let significand = self.b.binary_imm(Shl, bits, 63 - FRACTION_BITS);
        let raised = Piece { low: self.b.int(Type::I64, 0), high: self.b.binary_imm(Or, significand, 1 << 63) };
        let amount = self.b.binary(Sub, top_exponent, exponent);
        let magnitude = self.shift(LShr, raised, amount);

        let sign = self.sign_of(bits.into());
        let (result, limit) = match signed {
            true => (self.negate_if(magnitude, sign), self.binary_imm(Type::I128, Xor, sign, u128::MAX >> 1)),
            false => (magnitude, self.number(Type::I128, u128::MAX)),
        };
        let too_big = self.b.icmp_imm(IntCond::Uge, exponent, BIAS + 128 - i128::from(signed));
        let result = self.choose(too_big, limit, result);
        // Read as unsigned, a negative number looks like a NaN; both give zero.
        let is_nan = self.b.icmp_imm(IntCond::Ugt, if signed { size } else { bits }, INFINITY);
        let is_small = self.b.icmp_imm(IntCond::Ult, exponent, BIAS);
        let (is_zero, zero) = (self.b.binary(Or, is_nan, is_small), self.number(Type::I128, 0));
        self.choose(is_zero, zero, result)
    }
}
