//! Floating-point modes.

use crate::{Scalar, Type};

/// What becomes of a denormal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Denormal {
    /// It is kept.
    #[default]
    Ieee,
    /// As an input it is read as a zero of its sign; as a result it may become one.
    PreserveSign,
    /// Likewise, but the zero is positive.
    PositiveZero,
    /// As in the caller; in a kernel, `Ieee`.
    Dynamic,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Rounding {
    /// Ties go to even.
    #[default]
    Nearest,
    Up,
    Down,
    Zero,
    /// As in the caller, or as last set at run time; a kernel starts with `Nearest`.
    Dynamic,
}

/// The mode of one group of types.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TypeMode {
    pub input: Denormal,
    pub output: Denormal,
    pub rounding: Rounding,
}

/// How floating-point operations treat denormals and how they round.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct FpMode {
    pub f32: TypeMode,
    /// Also governs bf16.
    pub f16_f64: TypeMode,
}

impl FpMode {
    pub const fn of(self, ty: Type) -> TypeMode {
        if matches!(ty.scalar, Scalar::F32) { self.f32 } else { self.f16_f64 }
    }

    pub const fn of_mut(&mut self, ty: Type) -> &mut TypeMode {
        if matches!(ty.scalar, Scalar::F32) { &mut self.f32 } else { &mut self.f16_f64 }
    }

    /// This mode when called from an instruction in the mode `caller`.
    #[inline]
    pub fn inherit(self, caller: FpMode) -> FpMode {
        FpMode { f32: self.f32.inherit(caller.f32), f16_f64: self.f16_f64.inherit(caller.f16_f64) }
    }
}

impl TypeMode {
    fn inherit(self, caller: TypeMode) -> TypeMode {
        TypeMode {
            input: if self.input == Denormal::Dynamic { caller.input } else { self.input },
            output: if self.output == Denormal::Dynamic { caller.output } else { self.output },
            rounding: if self.rounding == Rounding::Dynamic { caller.rounding } else { self.rounding },
        }
    }
}
