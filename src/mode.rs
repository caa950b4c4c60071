//! Floating-point modes.

use std::str::FromStr;

use wavelift_ir as ir;

use crate::Error;
use crate::error::invalid;
use crate::mirror::mirror;

mirror! {
    /// What becomes of a denormal. Parses from `ieee`, `preserve-sign`, `positive-zero` or `dynamic`.
    Denormal for ir::Denormal {
        /// It is kept.
        Ieee,
        /// As an input it is read as a zero of its sign; as a result it may become one.
        PreserveSign,
        /// Likewise, but the zero is positive.
        PositiveZero,
        /// As in the caller; in a kernel, `Ieee`.
        Dynamic,
    }
}

mirror! {
    /// Which way an inexact result goes. Parses from `nearest`, `up`, `down`, `zero` or `dynamic`.
    Rounding for ir::Rounding {
        /// To the nearest value; ties go to even.
        Nearest,
        /// Toward positive infinity.
        Up,
        /// Toward negative infinity.
        Down,
        /// Toward zero.
        Zero,
        /// As in the caller, or as last set at run time; a kernel starts with `Nearest`.
        Dynamic,
    }
}

/// The types that a setting of an [`FpMode`] is for. The hardware has one setting for f32 and one for the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Floats {
    /// Every floating-point type.
    All,
    /// f32 alone.
    F32,
    /// f16, bf16 and f64.
    F16AndF64,
}

/// How floating-point operations treat denormals and how they round. The default keeps denormals and rounds to nearest.
///
/// A function's mode holds for its own instructions, whether it is inlined, called or launched.
///
/// ```
/// use wavelift::{Denormal, Floats, FpMode, Rounding};
///
/// let mode = FpMode::default()
///     .with_denormals(Floats::F32, Denormal::PreserveSign)
///     .with_rounding(Floats::All, Rounding::Up);
/// assert_ne!(mode, FpMode::default());
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct FpMode(pub(crate) ir::FpMode);

impl FpMode {
    /// Sets what becomes of denormals, both inputs and results.
    #[must_use]
    pub fn with_denormals(self, floats: Floats, denormal: Denormal) -> FpMode {
        self.with_denormal_inputs(floats, denormal).with_denormal_results(floats, denormal)
    }

    /// Sets how denormal inputs are read.
    #[must_use]
    pub fn with_denormal_inputs(self, floats: Floats, denormal: Denormal) -> FpMode {
        self.with(floats, |group| group.input = denormal.inner())
    }

    /// Sets how denormal results are written.
    #[must_use]
    pub fn with_denormal_results(self, floats: Floats, denormal: Denormal) -> FpMode {
        self.with(floats, |group| group.output = denormal.inner())
    }

    /// Sets how results are rounded.
    #[must_use]
    pub fn with_rounding(self, floats: Floats, rounding: Rounding) -> FpMode {
        self.with(floats, |group| group.rounding = rounding.inner())
    }

    fn with(mut self, floats: Floats, change: impl Fn(&mut ir::TypeMode)) -> FpMode {
        if floats != Floats::F16AndF64 {
            change(&mut self.0.f32);
        }
        if floats != Floats::F32 {
            change(&mut self.0.f16_f64);
        }
        self
    }
}

impl FromStr for Denormal {
    type Err = Error;

    fn from_str(word: &str) -> Result<Denormal, Error> {
        Ok(match word.parse().map_err(invalid)? {
            ir::Denormal::Ieee => Denormal::Ieee,
            ir::Denormal::PreserveSign => Denormal::PreserveSign,
            ir::Denormal::PositiveZero => Denormal::PositiveZero,
            ir::Denormal::Dynamic => Denormal::Dynamic,
        })
    }
}

impl FromStr for Rounding {
    type Err = Error;

    fn from_str(word: &str) -> Result<Rounding, Error> {
        Ok(match word.parse().map_err(invalid)? {
            ir::Rounding::Nearest => Rounding::Nearest,
            ir::Rounding::Up => Rounding::Up,
            ir::Rounding::Down => Rounding::Down,
            ir::Rounding::Zero => Rounding::Zero,
            ir::Rounding::Dynamic => Rounding::Dynamic,
        })
    }
}
