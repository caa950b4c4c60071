//! MAD, FMA or neither, and dot products.

use wavelift_ir::{Denormal, Flags, Rounding, Type};
use wavelift_isa::{Features, Op};

use super::{Case, Contract, Verdict, flushes};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fusion {
    Fma,
    Mad,
    Separate,
}

/// What is known of a multiply whose result is added to something.
#[derive(Clone, Copy)]
pub(crate) struct Product {
    /// The two are one `fmuladd`.
    pub is_mul_add: bool,
    pub same_mode: bool,
    /// The product is rounded to a narrower type, then widened.
    pub is_widened: bool,
    pub has_other_users: bool,
    /// The product is subtracted, or negated before it is added.
    pub is_negated: bool,
}

impl Product {
    pub const PLAIN: Product =
        Product { is_mul_add: false, same_mode: true, is_widened: false, has_other_users: false, is_negated: false };
}

impl Case<'_> {
    /// The case's flags are those that the multiply and the add share.
    pub fn fusion(&self, contract: Contract, product: Product) -> Verdict<Fusion> {
        let separate = |reason| Verdict::apart(Fusion::Separate, "multiply and add", reason);
        let fma = |reason| Verdict::new(Fusion::Fma, "FMA", reason);
        let has_mad = match self.ty {
            Type::F32 => self.target.has(Op::VMadF32),
            Type::F16 => self.target.has(Op::VMadF16),
            _ => false,
        };
        let could_be_mad = has_mad && self.flushes() && !product.is_widened && !product.has_other_users;
        let is_symmetric = matches!(self.own_mode().rounding, Rounding::Nearest | Rounding::Zero);
        match contract {
            _ if !product.same_mode => separate("the two are in different modes"),
            _ if product.is_widened && product.has_other_users => separate("the narrow product is needed anyway"),
            Contract::On | Contract::Fast if product.is_mul_add => fma("`fmuladd`"),
            Contract::On | Contract::Fast if self.has(Flags::CONTRACT) => fma("both have `contract`"),
            Contract::Fast => fma("`--fp-contract fast`"),
            _ if could_be_mad && product.is_negated && !is_symmetric => {
                separate("MAD would negate the product before rounding it").unless("rounding to nearest or to zero")
            }
            _ if could_be_mad => Verdict::new(Fusion::Mad, "MAD", "it rounds twice and flushes, as the mode does"),
            Contract::Off => separate("`--fp-contract off`").unless("`--fp-contract on` or `fast`"),
            Contract::On if has_mad && !self.flushes() => separate("no `contract`, and MAD would flush denormals")
                .unless("`contract` on both, `--fp-contract fast`, or `preserve-sign`"),
            Contract::On => separate("no `contract`").unless("`contract` on both, or `--fp-contract fast`"),
        }
    }

    /// Whether two fused products of f16 pairs become `v_dot2`. The case's flags are those that all operations share.
    pub fn dot2(&self, contract: Contract) -> Verdict<bool> {
        let no = |reason| Verdict::new(false, "no dot2", reason);
        let (half, single) = (self.mode.f16_f64, self.mode.f32);
        let flushes_halves = self.target.supports(Features::DOT2_FLUSHES_F16);
        if contract == Contract::Off {
            no("`--fp-contract off`").unless("`--fp-contract on` or `fast`")
        } else if !self.has(Flags::CONTRACT) && contract != Contract::Fast {
            no("not every operation has `contract`").unless("`contract` and `afn` on every operation")
        } else if !self.has(Flags::AFN) {
            no("`contract` alone is not enough, because v_dot2 does not round like two FMAs")
                .unless("`afn` on every operation")
        } else if single.rounding != Rounding::Nearest {
            no("v_dot2 ignores the rounding mode").unless("rounding to nearest")
        } else if flushes_halves && half.input != Denormal::PreserveSign {
            no("this target's v_dot2 flushes f16 denormal inputs").unless("`preserve-sign` for f16 and f32")
        } else if !flushes_halves && half.input != Denormal::Ieee {
            no("this target's v_dot2 keeps f16 denormal inputs").unless("`ieee` f16 inputs")
        } else if self.target.supports(Features::DOT2_FLUSHES_F32) && !flushes(single) {
            no("this target's v_dot2 flushes f32 denormals").unless("`preserve-sign` for f32")
        } else if single.input == Denormal::PositiveZero || single.output == Denormal::PositiveZero {
            no("v_dot2 cannot flush to +0").unless("`preserve-sign` or `ieee` for f32")
        } else {
            Verdict::new(true, "v_dot2", "`contract` and `afn`, and it treats denormals as the mode does")
        }
    }
}
