//! Runs a range of seeds on several threads.

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use wavelift::Target;

use crate::{Case, Judge, Verdict, judge, reduce};

pub struct Campaign {
    pub seeds: Range<u64>,
    /// The seeds take turns at these. There must be one at least.
    pub targets: Vec<Target>,
    /// No seed is started after this long.
    pub time: Option<Duration>,
    pub threads: usize,
    /// Where each saved finding gets a folder.
    pub findings: PathBuf,
    /// How many findings of each cause are reduced and saved.
    pub saved_per_cause: usize,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub seed: u64,
    pub target: Target,
    pub message: String,
    pub folder: Option<PathBuf>,
}

#[derive(Clone, Debug, Default)]
pub struct Summary {
    pub programs: u64,
    /// Those that ran to the end both ways.
    pub compared: u64,
    /// IR instructions in all programs.
    pub instructions: u64,
    /// The failures, by cause.
    pub findings: BTreeMap<String, Vec<Finding>>,
    /// For each reason that a program had no single meaning, the first seed and the count.
    pub undefined: BTreeMap<String, (u64, u64)>,
}

impl Summary {
    pub fn wrong(&self) -> usize {
        self.findings.values().map(Vec::len).sum()
    }
}

/// No update can be left half done, so a poisoned lock is as good as any.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Campaign {
    /// Calls `progress` after each program. Fails only if a finding cannot be saved.
    pub fn run(&self, progress: &(dyn Fn(&Summary) + Sync)) -> io::Result<Summary> {
        let (start, seeds, summary) = (Instant::now(), Mutex::new(self.seeds.clone()), Mutex::default());
        let next_seed = || lock(&seeds).next().filter(|_| self.time.is_none_or(|time| start.elapsed() < time));
        let work = || {
            let mut judge = Judge::default();
            while let Some(seed) = next_seed() {
                self.try_seed(seed, &mut judge, &summary)?;
                progress(&lock(&summary));
            }
            io::Result::Ok(())
        };
        std::thread::scope(|scope| {
            let threads: Vec<_> = (0..self.threads).map(|_| scope.spawn(work)).collect();
            threads.into_iter().try_for_each(|thread| thread.join().unwrap_or_else(|it| std::panic::resume_unwind(it)))
        })?;
        Ok(summary.into_inner().unwrap_or_else(PoisonError::into_inner))
    }

    fn try_seed(&self, seed: u64, judge: &mut Judge, summary: &Mutex<Summary>) -> io::Result<()> {
        let target = self.targets[(seed % self.targets.len() as u64) as usize];
        let case = Case::generate(seed, target);
        let verdict = judge.compare(&case);

        let mut summary = lock(summary);
        summary.programs += 1;
        summary.instructions += case.instructions() as u64;
        summary.compared += u64::from(matches!(verdict, Verdict::Agrees | Verdict::Differs(_)));
        if let Verdict::Undefined(reason) = &verdict {
            summary.undefined.entry(reason.clone()).or_insert((seed, 0)).1 += 1;
        }
        let Some(cause) = verdict.cause() else { return Ok(()) };
        let alike = summary.findings.entry(cause).or_default();
        let folder = (alike.len() < self.saved_per_cause).then(|| self.findings.join(format!("seed-{seed}")));
        alike.push(Finding { seed, target, message: verdict.message().into(), folder: folder.clone() });
        drop(summary);

        let Some(folder) = folder else { return Ok(()) };
        let save = |case: &Case, verdict: &Verdict| {
            let expected = judge::interpret(case, 0);
            case.save(&folder, verdict.message(), expected.as_ref().map_or(&[], |expected| expected.buffers()))
        };
        // Reducing takes a while, and an interrupt must not lose the finding.
        save(&case, &verdict)?;
        let mut last = verdict.clone();
        let reduced = reduce(case, &mut |candidate| {
            let found = judge.compare(candidate);
            (found.cause() == verdict.cause()).then(|| last = found).is_some()
        });
        save(&reduced, &last)
    }
}
