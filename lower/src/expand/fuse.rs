//! Multiplies and adds that become one FMA or MAD.
//!
//! A multiply is fused into each add that may take it, whatever its other users: that never costs an instruction, and
//! the multiply dies if they all do.

use wavelift_ir::{CastOp, Error, Flags, FloatOp, FpMode, Intrinsic, Op, Type, Value};

use super::Sweep;
use crate::policy::{Case, Fusion, Product};

/// A value that is `±(factors[0] * factors[1]) ± addend`.
#[derive(Clone, Copy)]
pub(super) struct ProductSum {
    pub factors: [Value; 2],
    pub addend: Value,
    pub negates_addend: bool,
    /// The flags that the multiply and the add share.
    pub flags: Flags,
    pub multiply: Value,
    pub product: Product,
}

impl Sweep<'_> {
    pub(super) fn fuse(&mut self, value: Value) -> Result<Option<Value>, Error> {
        let op = self.b.func.op(value);
        if !matches!(op, Op::Float(FloatOp::Add | FloatOp::Sub | FloatOp::MulAdd | FloatOp::Fma)) {
            return Ok(None);
        }
        if let Some(dot) = self.float_dot(value) {
            return Ok(Some(dot));
        }
        if op == Op::Float(FloatOp::Fma) {
            return Ok(None);
        }
        let ty = self.ty(value);
        let judged =
            self.product_sums(value).into_iter().flatten().map(|sum| {
                (sum, Case { flags: sum.flags, ..self.case(ty) }.fusion(self.options.contract, sum.product))
            });
        let best =
            judged.min_by_key(|(sum, verdict)| (verdict.choice == Fusion::Separate, self.usage(sum.multiply).uses));
        let Some((sum, verdict)) = best else { return Ok(None) };
        let denormal_shows = self.usage(value).denormal_shows;
        let fused = match self.decide("multiply-add", ty, verdict) {
            Fusion::Fma => Op::Float(FloatOp::Fma),
            Fusion::Mad => Op::Intrinsic(Intrinsic::Mad),
            Fusion::Separate if !sum.product.is_mul_add => return Ok(None),
            Fusion::Separate => {
                let product = self.operation(Op::Float(FloatOp::Mul), ty, &sum.factors, true)?;
                return self.operation(Op::Float(FloatOp::Add), ty, &[product, sum.addend], denormal_shows).map(Some);
            }
        };
        if !sum.product.is_mul_add {
            self.absorb(sum.multiply);
        }
        let mut args = [sum.factors[0], sum.factors[1], sum.addend];
        if sum.product.is_widened {
            for factor in &mut args[..2] {
                *factor = self.operation(Op::Cast(CastOp::FpExt), ty, &[*factor], true)?;
            }
        }
        for (index, negates) in [(0, sum.product.is_negated), (2, sum.negates_addend)] {
            if negates {
                args[index] = self.float(FloatOp::Neg, args[index]);
            }
        }
        // `nnan` or `ninf` on the add speaks of the product, not of its factors.
        self.flags &= sum.flags | Flags::NSZ;
        if ty == Type::BF16 {
            // The pair may round twice, so it needs none of the care of a true FMA.
            self.flags |= Flags::AFN;
        }
        self.operation(fused, ty, &args, denormal_shows).map(Some)
    }

    /// The ways to read `value` as a product plus something.
    pub(super) fn product_sums(&self, value: Value) -> [Option<ProductSum>; 2] {
        let inst = &self.b.func.values[value];
        match (inst.op, self.b.func.args(value)) {
            (Op::Float(FloatOp::MulAdd | FloatOp::Fma), &[a, b, addend]) => {
                let sum = ProductSum {
                    factors: [a, b],
                    addend,
                    negates_addend: false,
                    flags: inst.flags,
                    multiply: value,
                    product: Product { is_mul_add: true, ..Product::PLAIN },
                };
                [Some(sum), None]
            }
            (Op::Float(op @ (FloatOp::Add | FloatOp::Sub)), &[a, b]) => {
                let subtracts = op == FloatOp::Sub;
                let sum = |term, addend| self.product_plus(term, addend, inst.flags, inst.mode);
                [
                    sum(a, b).map(|sum| ProductSum { negates_addend: subtracts, ..sum }),
                    sum(b, a).map(|mut sum| {
                        sum.product.is_negated ^= subtracts;
                        sum
                    }),
                ]
            }
            _ => [None, None],
        }
    }

    /// Looks through negations and one widening for a multiply in `term`.
    fn product_plus(&self, mut term: Value, addend: Value, flags: Flags, mode: FpMode) -> Option<ProductSum> {
        let func = &*self.b.func;
        let mut product = Product::PLAIN;
        for _ in 0..4 {
            let inst = &func.values[term];
            product.has_other_users |= self.usage(term).uses > 1;
            product.same_mode &= !inst.op.has_mode() || inst.mode == mode;
            match inst.op {
                Op::Float(FloatOp::Neg) => product.is_negated ^= true,
                Op::Cast(CastOp::FpExt) if inst.ty == Type::F32 && func.ty(func.args(term)[0]) == Type::F16 => {
                    product.is_widened = true;
                }
                Op::Float(FloatOp::Mul) => {
                    let (factors, flags) = (self.args(term), flags & inst.flags);
                    let negates_addend = false;
                    return Some(ProductSum { factors, addend, negates_addend, flags, multiply: term, product });
                }
                _ => return None,
            }
            term = func.args(term)[0];
        }
        None
    }
}
