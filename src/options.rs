//! What a compile is asked for.

use wavelift_lower::Contract;

/// What to write.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Emit {
    /// A code object that ROCm loads.
    #[default]
    CodeObject,
    /// A relocatable object, for a linker.
    Object,
    /// Assembly text, for `llvm-mc`.
    Assembly,
    /// The optimized module, in wavelift's own text form.
    Ir,
    /// The module as it was given, as LLVM IR text.
    Llvm,
}

/// Settings that do not belong to the module or to the target.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    pub emit: Emit,
    /// When a multiply and an add may become one FMA.
    pub contract: Contract,
    /// Fill in [`crate::Compiled::explanations`].
    pub explain: bool,
    /// Fill in [`crate::Compiled::pass_times`].
    pub time_passes: bool,
    #[doc(hidden)]
    pub stress: Stress,
}

/// Makes rare paths of the compiler common, for its own tests. None changes what a kernel computes.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Stress {
    pub registers: wavelift_regalloc::Limits,
    pub skip: wavelift_opt::OptionalPasses,
    pub keep_order: bool,
}
