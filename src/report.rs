//! What a compile gives back.

use std::time::{Duration, Instant};

use wavelift_emit::Resources;
use wavelift_ir::{Place, Places};
use wavelift_lower::Decision;

/// The output of a compile, and what was learnt on the way.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Compiled {
    pub bytes: Vec<u8>,
    /// What each kernel needs. Empty when the output is IR.
    pub kernels: Vec<Resources>,
    /// Each function that was compiled, and the instructions in it that change the floating-point mode.
    pub mode_switches: Vec<(String, u32)>,
    pub explanations: Vec<Explanation>,
    /// The time in each pass, summed over functions, in the order in which they first ran.
    pub pass_times: Vec<(&'static str, Duration)>,
}

impl Compiled {
    pub(crate) fn explain(&mut self, function: &str, places: &Places, decisions: Vec<Decision>) {
        let explain = |decision: Decision| Explanation {
            function: function.to_owned(),
            place: places.find(decision.loc),
            decision,
        };
        self.explanations.extend(decisions.into_iter().map(explain));
    }
}

/// A floating-point decision and where it was taken.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explanation {
    pub function: String,
    pub place: Option<Place>,
    pub decision: Decision,
}

/// Charges the time since the last pass to the one that has just ended.
pub(crate) struct Stopwatch {
    last: Option<Instant>,
    pub times: Vec<(&'static str, Duration)>,
}

impl Stopwatch {
    pub fn new(running: bool) -> Stopwatch {
        Stopwatch { last: running.then(Instant::now), times: Vec::new() }
    }

    pub fn lap(&mut self, pass: &'static str) {
        let Some(last) = &mut self.last else { return };
        let start = std::mem::replace(last, Instant::now());
        match self.times.iter_mut().find(|(name, _)| *name == pass) {
            Some((_, total)) => *total += *last - start,
            None => self.times.push((pass, *last - start)),
        }
    }
}
