//! Every choice between a cheap floating-point form and an exact one, each with its reason.
//!
//! Nothing here emits code. [`crate::Expander`] and selection ask, obey the [`Verdict`], and keep it as a [`Decision`]
//! when someone wants an explanation. `docs/floating-point.md` has the same rules as tables.

mod approximation;
mod atomic;
mod fusion;
mod modes;
mod modifiers;

use wavelift_ir::{Denormal, Flags, FpMode, Loc, Rounding, Type, TypeMode};
use wavelift_isa::Target;

pub(crate) use approximation::{Division, Elementary, Root};
pub(crate) use atomic::{AtomicForm, atomic, atomic_operation};
pub(crate) use fusion::{Fusion, Product};
pub(crate) use modes::{hardware_mode, uses_positive_zero};

/// When a multiply and an add may become one FMA.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Contract {
    /// Never; only an explicit `fma` is fused.
    Off,
    /// Where both have the `contract` flag, and in `fmuladd`.
    #[default]
    On,
    /// Always.
    Fast,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct FpOptions {
    pub contract: Contract,
}

/// What was chosen for one instruction, and why.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Decision {
    pub loc: Loc,
    /// The question, such as "division".
    pub topic: &'static str,
    pub ty: Type,
    pub choice: &'static str,
    pub reason: &'static str,
    /// What would allow a cheaper choice, if anything would.
    pub unlock: Option<&'static str>,
    /// The length of the whole expansion, before anything is shared with its neighbours.
    pub instructions: u32,
    /// The mode switches that it would take alone, in code that is otherwise in its mode.
    pub switches: u32,
}

/// An answer with its reason.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Verdict<T> {
    pub choice: T,
    name: &'static str,
    reason: &'static str,
    unlock: Option<&'static str>,
    instructions: u32,
}

impl<T> Verdict<T> {
    const fn new(choice: T, name: &'static str, reason: &'static str) -> Verdict<T> {
        Verdict { choice, name, reason, unlock: None, instructions: 1 }
    }

    fn unless(self, unlock: &'static str) -> Verdict<T> {
        Verdict { unlock: Some(unlock), ..self }
    }

    /// Two operations stay as they are.
    const fn apart(choice: T, name: &'static str, reason: &'static str) -> Verdict<T> {
        Verdict { choice, name, reason, unlock: None, instructions: 2 }
    }

    /// An expansion then fills in its own cost.
    pub fn decision(&self, topic: &'static str, ty: Type, loc: Loc) -> Decision {
        let Verdict { name: choice, reason, unlock, instructions, .. } = *self;
        Decision { loc, topic, ty, choice, reason, unlock, instructions, switches: 0 }
    }
}

/// The circumstances of one operation.
#[derive(Clone, Copy)]
pub(crate) struct Case<'t> {
    pub target: &'t Target,
    pub ty: Type,
    pub flags: Flags,
    pub mode: FpMode,
}

impl Case<'_> {
    fn own_mode(&self) -> TypeMode {
        self.mode.of(self.ty)
    }

    fn has(&self, flags: Flags) -> bool {
        self.flags.contains(flags)
    }

    /// Whether an error bound of `ulps` is granted. The short sequences keep theirs only when rounding to nearest.
    fn tolerates(&self, ulps: Flags) -> bool {
        self.has(ulps) && self.own_mode().rounding == Rounding::Nearest
    }

    fn flushes(&self) -> bool {
        flushes(self.own_mode())
    }
}

/// Whether `mode` is that of the instructions that flush inputs and results whatever MODE says.
fn flushes(mode: TypeMode) -> bool {
    mode.input == Denormal::PreserveSign && mode.output == Denormal::PreserveSign
}
