//! Differential fuzzing: random kernels run in the IR interpreter and, compiled by wavelift and by LLVM, in the emulator.
//!
//! A seed gives a [`Case`]. A [`Judge`] compares wavelift's code for it, and [`Llvm`] LLVM's. A [`Failure`] can be
//! reduced and saved, and a [`Campaign`] does all that for a range of seeds. `docs/fuzzing.md` describes the kernels.

mod campaign;
mod case;
mod compare;
mod edit;
mod folder;
mod generate;
mod given;
mod judge;
mod llvm;
mod panics;
mod reached;
mod reduce;
mod signature;
mod summary;
mod tidy;
mod triage;

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

pub use campaign::Campaign;
pub use case::{Case, targets};
pub use compare::{Certainty, Difference, Expected};
pub use folder::{Failure, open};
pub use judge::{Backend, Judge, Verdict};
pub use llvm::Llvm;
pub use reached::Reached;
pub use reduce::reduce;
pub use signature::Signature;
pub use summary::{Cause, Finding, Group, Summary, Tally};

/// How long a thread that waits for a compile sleeps between looks.
const TICK: Duration = Duration::from_millis(100);
/// After this many ticks a compile hangs. A clock would also count the time for which the process was suspended.
const PATIENCE: u32 = 200;

/// No update can be left half done, so a poisoned lock is as good as any.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
