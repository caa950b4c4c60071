//! Forward dataflow over a function's code, to a fixed point.
//!
//! An analysis here both follows the state and annotates the instructions, and what it annotates (a wait, say)
//! changes the state. That is not monotonic, so the state at a label only ever grows. Each stretch of code is
//! annotated afresh whenever the state at its label has grown, and so last of all for the final state.

use crate::code::Code;
use crate::slot::{Kind, Slot};

/// A pass that keeps the state at the current instruction in a form that is quick to update.
pub(crate) trait Analysis {
    /// The state as it is kept at a label. The default is what no path has reached yet.
    type Summary: Default;

    /// Makes `summary` the current state.
    fn resume(&mut self, summary: &Self::Summary);

    /// Annotates `slots[at]` and moves past it. A dual-issue pair is one step, at its first half.
    fn step(&mut self, slots: &mut [Slot], at: usize);

    /// Widens `summary` to cover the current state, and tells whether that changed it.
    fn merge_into(&mut self, summary: &mut Self::Summary) -> bool;
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    Unreached,
    Stale,
    Done,
}

/// Runs `analysis`, whose current state is that of the function's entry.
pub(crate) fn solve<A: Analysis>(code: &mut Code, analysis: &mut A) {
    // Stretch 0 starts at the entry, and stretch `n + 1` after the `n`th label.
    let stretches = code.labels.len() + 1;
    let mut summaries: Vec<A::Summary> = (0..stretches).map(|_| A::Summary::default()).collect();
    let mut progress = vec![Progress::Unreached; stretches];
    let mut stretch = 0;
    while stretch < stretches {
        let start = if stretch == 0 { 0 } else { code.labels[stretch - 1] as usize + 1 };
        let mut next = stretch + 1;
        for at in start..code.slots.len() {
            let kind = code.slots[at].kind;
            if kind.contains(Kind::SECOND_HALF) {
                continue;
            }
            analysis.step(&mut code.slots, at);
            if kind.intersects(Kind::LABEL | Kind::BRANCH) {
                let successor = code.slots[at].label() + 1;
                if analysis.merge_into(&mut summaries[successor]) || progress[successor] == Progress::Unreached {
                    progress[successor] = Progress::Stale;
                    next = next.min(successor);
                }
            }
            if kind.intersects(Kind::LABEL | Kind::NO_FALL_THROUGH) {
                break;
            }
        }
        stretch = (next..stretches).find(|&other| progress[other] == Progress::Stale).unwrap_or(stretches);
        if let Some(summary) = summaries.get(stretch) {
            progress[stretch] = Progress::Done;
            analysis.resume(summary);
        }
    }
}
