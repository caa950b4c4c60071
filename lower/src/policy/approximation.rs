//! When an approximate instruction may stand for division, a root or an elementary function.
//!
//! The f32 instructions err by up to 1 ulp and flush denormals whatever MODE says. The bounds here allow for that.

use wavelift_ir::{Denormal, Flags, Rounding, Type};

use super::{Case, Verdict};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Division {
    /// A multiply by the reciprocal of a constant.
    Constant,
    Rcp,
    /// `rcp` of the mantissa, which cannot be a denormal nor give one.
    ScaledRcp,
    /// `rcp` of a divisor that is first scaled down if it is huge.
    Fast,
    /// The product of one mantissa and the other's `rcp`.
    Frexp,
    /// `rcp` with Newton steps but no scaling.
    Refined,
    ViaF32,
    Full,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Root {
    Bare,
    /// The instruction, with denormals scaled into range.
    Scaled,
    /// `rsq` with Newton steps.
    Refined,
    Exact,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Elementary {
    Short,
    Accurate,
}

impl Case<'_> {
    /// `constant` is set if the divisor is a constant with a normal reciprocal, and tells whether that is exact.
    pub fn division(&self, is_reciprocal: bool, constant: Option<bool>) -> Verdict<Division> {
        let by_constant = |reason| Verdict::new(Division::Constant, "multiply by the reciprocal", reason);
        let rcp = |reason| Verdict::new(Division::Rcp, "bare rcp", reason);
        match constant {
            Some(true) => return by_constant("the divisor is a power of two"),
            Some(false) if self.flags.intersects(Flags::ARCP | Flags::AFN) => return by_constant("`arcp` or `afn`"),
            Some(false) if self.tolerates(Flags::ULP_2) => return by_constant("`!fpmath` allows 2 ulp"),
            _ => {}
        }
        match self.ty {
            Type::F64 if self.has(Flags::AFN) => Verdict::new(Division::Refined, "refined rcp", "`afn`"),
            Type::F64 => Verdict::new(Division::Full, "full division", "no `afn`").unless("`afn`"),
            _ if self.has(Flags::AFN) => rcp("`afn`"),
            Type::F16 if is_reciprocal && self.tolerates(Flags::ULP_1) => rcp("`!fpmath` allows 1 ulp"),
            Type::F16 if !is_reciprocal && self.tolerates(Flags::ARCP) => rcp("`arcp`"),
            Type::F16 => Verdict::new(Division::ViaF32, "division in f32", "the result must be correctly rounded")
                .unless(if is_reciprocal { "`afn`, or `!fpmath` of 1 ulp" } else { "`afn` or `arcp`" }),
            _ => self.division_f32(is_reciprocal || self.has(Flags::ARCP)),
        }
    }

    fn division_f32(&self, may_use_reciprocal: bool) -> Verdict<Division> {
        let full = |reason| Verdict::new(Division::Full, "full division", reason);
        if !self.has(Flags::ULP_1) {
            let unlock =
                if may_use_reciprocal { "`afn`, or `!fpmath` of 1 ulp" } else { "`afn`, or `!fpmath` of 2.5 ulp" };
            return full("no `afn` and no `!fpmath`").unless(unlock);
        }
        match (may_use_reciprocal, self.has(Flags::ULP_2_5), self.flushes()) {
            _ if self.own_mode().rounding != Rounding::Nearest => {
                full("the shorter forms keep their bounds only when rounding to nearest").unless("`afn`")
            }
            (true, _, true) => Verdict::new(Division::Rcp, "bare rcp", "`!fpmath` allows 1 ulp and the mode flushes"),
            (true, _, false) => {
                Verdict::new(Division::ScaledRcp, "scaled rcp", "`!fpmath` allows 1 ulp, but rcp flushes denormals")
                    .unless("`afn`, or `preserve-sign`")
            }
            (false, true, true) => {
                Verdict::new(Division::Fast, "2.5 ulp division", "`!fpmath` allows 2.5 ulp and the mode flushes")
                    .unless("`afn` or `arcp`")
            }
            (false, true, false) => {
                let reason = "`!fpmath` allows 2.5 ulp, but rcp flushes denormals";
                Verdict::new(Division::Frexp, "2.5 ulp division of mantissas", reason)
                    .unless("`afn`, or `preserve-sign`")
            }
            (false, false, _) => {
                full("a product with rcp can be 2.5 ulp off").unless("`afn`, `arcp`, or `!fpmath` of 2.5 ulp")
            }
        }
    }

    /// Whether an f32 instruction that reads denormals as zero is right for this operand.
    fn may_ignore_denormal_input(&self, may_be_denormal: bool) -> bool {
        self.ty != Type::F32 || !may_be_denormal || self.own_mode().input == Denormal::PreserveSign
    }

    pub fn square_root(&self, may_be_denormal: bool) -> Verdict<Root> {
        let exact = |reason| Verdict::new(Root::Exact, "correctly rounded sqrt", reason);
        match self.ty {
            Type::F64 if self.has(Flags::AFN) => Verdict::new(Root::Refined, "refined rsq", "`afn`"),
            Type::F64 if self.tolerates(Flags::ULP_1) => {
                Verdict::new(Root::Refined, "refined rsq", "`!fpmath` allows 1 ulp")
            }
            _ if self.has(Flags::AFN) => Verdict::new(Root::Bare, "bare sqrt", "`afn`"),
            _ if !self.has(Flags::ULP_1) => exact("no `afn` and no `!fpmath`").unless("`afn`, or `!fpmath` of 1 ulp"),
            _ if !self.tolerates(Flags::ULP_1) => exact("the instruction may ignore the rounding mode").unless("`afn`"),
            _ if self.may_ignore_denormal_input(may_be_denormal) => {
                Verdict::new(Root::Bare, "bare sqrt", "`!fpmath` allows 1 ulp and no denormal is lost")
            }
            _ => Verdict::new(Root::Scaled, "scaled sqrt", "`!fpmath` allows 1 ulp, but sqrt flushes denormals")
                .unless("`afn`, or `preserve-sign`"),
        }
    }

    /// How to compute `1 / sqrt(x)` in one step, if at all. The case is that of the division, whose `afn` covers the
    /// error of rsq; but only the root's own `afn` lets a denormal be read as zero.
    pub fn reciprocal_root(&self, root_flags: Flags, may_be_denormal: bool) -> Verdict<Option<Root>> {
        let apart = |reason| Verdict::new(None, "sqrt, then division", reason);
        let both = Case { flags: self.flags & root_flags, ..*self };
        if self.ty == Type::F64 && self.has(Flags::AFN) {
            Verdict::new(Some(Root::Refined), "refined rsq", "the division has `afn`")
        } else if self.ty == Type::F64 {
            apart("no `afn`").unless("`afn` on the division")
        } else if both.has(Flags::AFN) {
            Verdict::new(Some(Root::Bare), "bare rsq", "both have `afn`")
        } else if !self.has(Flags::AFN) && !both.tolerates(Flags::CONTRACT | Flags::ULP_1) {
            apart("each must be rounded by itself")
                .unless("`afn` on the division, or `contract` and `!fpmath` of 1 ulp on both")
        } else if self.may_ignore_denormal_input(may_be_denormal) {
            Verdict::new(Some(Root::Bare), "bare rsq", "the flags allow 1 ulp, and no denormal is lost")
        } else {
            Verdict::new(Some(Root::Scaled), "scaled rsq", "the flags allow 1 ulp, but rsq flushes denormals")
                .unless("`afn` on the root too, or `preserve-sign`")
        }
    }

    /// Whether `exp2` needs scaling.
    pub fn exp2(&self) -> Verdict<bool> {
        if self.ty != Type::F32 || self.own_mode().output == Denormal::PreserveSign {
            Verdict::new(false, "bare exp", "no denormal is lost")
        } else {
            Verdict::new(true, "scaled exp", "v_exp_f32 cannot give a denormal").unless("`preserve-sign` results")
        }
    }

    /// Whether `log2` needs scaling.
    pub fn log2(&self, may_be_denormal: bool) -> Verdict<bool> {
        if self.may_ignore_denormal_input(may_be_denormal) {
            Verdict::new(false, "bare log", "no denormal is lost")
        } else {
            Verdict::new(true, "scaled log", "v_log_f32 reads a denormal as zero").unless("`preserve-sign` inputs")
        }
    }

    /// How carefully an f32 `exp`, `log`, `sin` or `cos` multiplies by its irrational constant.
    pub fn elementary(&self) -> Verdict<Elementary> {
        if self.has(Flags::AFN) {
            Verdict::new(Elementary::Short, "one multiply and the instruction", "`afn`")
        } else {
            Verdict::new(Elementary::Accurate, "extended precision around the instruction", "no `afn`").unless("`afn`")
        }
    }
}
