//! Differential fuzzing: random kernels run in the IR interpreter and, compiled, in the emulator.
//!
//! A seed gives a [`Case`], a [`Judge`] compares it, [`reduce`] shrinks one that fails, and a [`Campaign`] does all
//! that for a range of seeds. `docs/fuzzing.md` describes the kernels.

mod campaign;
mod case;
mod compare;
mod generate;
mod judge;
mod reduce;
mod tidy;

pub use campaign::{Campaign, Finding, Summary};
pub use case::{Case, targets};
pub use compare::{Certainty, Difference, Expected};
pub use judge::{Judge, Verdict};
pub use reduce::reduce;
