//! What a compile is asked for.

use crate::internal::Stress;
use crate::mirror::mirror;

/// What to write.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Emit {
    /// A code object that ROCm loads.
    #[default]
    CodeObject,
    /// A relocatable object, for a linker.
    Object,
    /// Assembly text, for `llvm-mc`.
    Assembly,
    /// The module as optimized for the target, in wavelift's own text form.
    Ir,
    /// The module as it was given, as LLVM IR text.
    Llvm,
}

mirror! {
    /// When a multiply and an add may become one FMA.
    #[derive(Default)]
    Contract for wavelift_lower::Contract {
        /// Never; only an explicit `fma` is fused.
        Off,
        /// Where both have the `contract` flag, and in `fmuladd`.
        #[default]
        On,
        /// Always.
        Fast,
    }
}

/// Settings that do not belong to the module or to the target. Start from the default and set fields.
///
/// ```
/// let mut options = wavelift::Options::default();
/// options.emit = wavelift::Emit::Assembly;
/// options.contract = wavelift::Contract::Fast;
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// What to write.
    pub emit: Emit,
    /// When a multiply and an add may become one FMA.
    pub contract: Contract,
    /// Write DWARF line tables and subprograms. It changes no instruction. The lines are those of LLVM's `!dbg` if
    /// the module was read with [`ParseOptions::debug_info`](crate::ParseOptions::debug_info), and otherwise its own.
    pub debug_info: bool,
    /// Fill in [`FunctionReport::decisions`](crate::FunctionReport::decisions).
    pub explain: bool,
    /// Fill in [`Compiled::pass_times`](crate::Compiled::pass_times).
    pub time_passes: bool,
    /// The most threads among which a module's kernels are shared, the caller's included. 0 counts as 1. The output
    /// does not depend on it.
    pub threads: usize,
    /// Not covered by semantic versioning.
    #[doc(hidden)]
    pub stress: Stress,
}
