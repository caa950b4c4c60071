//! Timing the passes.

use std::time::{Duration, Instant};

/// Charges the time since the last pass to the one that has just ended.
#[derive(Default)]
pub(super) struct Stopwatch {
    last: Option<Instant>,
    times: Vec<(&'static str, Duration)>,
}

impl Stopwatch {
    pub fn new(running: bool) -> Stopwatch {
        Stopwatch { last: running.then(Instant::now), times: Vec::new() }
    }

    /// Charges the time since the last pass to none.
    pub fn restart(&mut self) {
        self.last = self.last.map(|_| Instant::now());
    }

    pub fn lap(&mut self, pass: &'static str) {
        let Some(start) = self.last else { return };
        self.charge(pass, start.elapsed());
        self.restart();
    }

    fn charge(&mut self, pass: &'static str, time: Duration) {
        match self.times.iter_mut().find(|(name, _)| *name == pass) {
            Some((_, total)) => *total += time,
            None => self.times.push((pass, time)),
        }
    }

    /// The time in each pass, over several threads.
    pub fn sum<'a>(stopwatches: impl Iterator<Item = &'a Stopwatch>) -> Vec<(&'static str, Duration)> {
        let mut sum = Stopwatch::default();
        stopwatches.flat_map(|stopwatch| &stopwatch.times).for_each(|&(pass, time)| sum.charge(pass, time));
        sum.times
    }
}
