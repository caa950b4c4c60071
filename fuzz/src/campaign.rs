//! Runs a range of seeds on several threads.
//!
//! A thread cannot be stopped from outside, so the workers are never joined. The thread that started them watches
//! their compiles, and gives up on a worker whose compile does not end.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};
use std::{io, mem, panic, thread};

use wavelift::Target;

use crate::llvm::Job;
use crate::{Backend, Case, Cause, Failure, Judge, Llvm, PATIENCE, Summary, TICK, Verdict, lock};

/// How many programs one run of LLVM compiles.
const BATCH: usize = 32;
/// LLVM's time goes with the size of the code, so a program with more IR instructions, or for whose kernel wavelift
/// needs more machine instructions, is compared two ways only.
const MAX_INSTRUCTIONS_FOR_LLVM: usize = 210;

#[derive(Clone)]
pub struct Campaign {
    pub seeds: Range<u64>,
    /// The seeds take turns at these. There must be one at least.
    pub targets: Vec<Target>,
    /// No seed is started after this long.
    pub time: Option<Duration>,
    pub threads: usize,
    pub llvm: Option<Llvm>,
    /// Where each saved finding gets a folder.
    pub findings: PathBuf,
    /// How many reduced findings of each cause are saved, and how many others.
    pub saved_per_cause: usize,
    /// Setting this ends the campaign at once, with what it has found.
    pub stop: Arc<AtomicBool>,
}

/// What the threads of a campaign share.
pub(crate) struct Run {
    pub campaign: Campaign,
    pub start: Instant,
    pub summary: Mutex<Summary>,
    /// Summed over threads.
    pub time_reducing: Mutex<Duration>,
    seeds: Mutex<Range<u64>>,
    /// For each target, the seeds that wait for a batch to fill.
    waiting: Mutex<Vec<Vec<(u64, Job)>>>,
}

struct Worker {
    thread: thread::JoinHandle<io::Result<()>>,
    uncounted: Arc<Uncounted>,
    compile_ticks: Arc<Mutex<Option<u32>>>,
}

/// The seed that a worker is judging. Whoever takes it counts it: the worker, or the watcher that gives up on it.
type Uncounted = Mutex<Option<u64>>;

impl Worker {
    /// Counts a tick against the compile that is running, if one is.
    fn hangs(&mut self) -> bool {
        let mut ticks = lock(&self.compile_ticks);
        *ticks = ticks.map(|ticks| ticks + 1);
        *ticks > Some(PATIENCE)
    }
}

impl Campaign {
    /// Calls `progress` several times a second. Fails only if a finding cannot be saved.
    pub fn run(self, progress: &mut dyn FnMut(&Summary)) -> io::Result<Summary> {
        let run = Arc::new(Run::new(self));
        let (alive, all_ended) = mpsc::channel::<()>();
        let start = |_| {
            let (run, alive, uncounted) = (run.clone(), alive.clone(), Arc::<Uncounted>::default());
            let (current, compile_ticks) = (uncounted.clone(), Arc::<Mutex<_>>::default());
            let watched = compile_ticks.clone();
            let thread = thread::Builder::new().spawn(move || {
                let (_alive, mut judge) = (alive, Judge::default());
                judge.compile_ticks = watched;
                run.work(&mut judge, &current).inspect_err(|_| run.campaign.stop.store(true, Ordering::Relaxed))
            })?;
            Ok(Worker { thread, uncounted, compile_ticks })
        };
        let mut workers = (0..run.campaign.threads).map(start).collect::<io::Result<Vec<_>>>()?;
        drop(alive);
        while !workers.is_empty() {
            _ = all_ended.recv_timeout(TICK);
            for worker in workers.extract_if(.., |worker| worker.thread.is_finished()) {
                worker.thread.join().unwrap_or_else(|payload| panic::resume_unwind(payload))?;
            }
            for worker in workers.extract_if(.., Worker::hangs) {
                run.record_hang(&worker.uncounted)?;
            }
            progress(&lock(&run.summary));
        }
        Ok(lock(&run.summary).clone())
    }

    fn turn(&self, seed: u64) -> usize {
        (seed % self.targets.len() as u64) as usize
    }

    fn case(&self, seed: u64) -> Case {
        Case::generate(seed, self.targets[self.turn(seed)])
    }
}

impl Run {
    fn new(campaign: Campaign) -> Run {
        Run {
            start: Instant::now(),
            summary: Mutex::default(),
            time_reducing: Mutex::default(),
            seeds: Mutex::new(campaign.seeds.clone()),
            waiting: Mutex::new(campaign.targets.iter().map(|_| Vec::new()).collect()),
            campaign,
        }
    }

    fn next_seed(&self) -> Option<u64> {
        let is_late = self.campaign.time.is_some_and(|time| self.start.elapsed() >= time);
        if is_late || self.campaign.stop.load(Ordering::Relaxed) { None } else { lock(&self.seeds).next() }
    }

    fn work(&self, judge: &mut Judge, uncounted: &Uncounted) -> io::Result<()> {
        while let Some(seed) = self.next_seed() {
            *lock(uncounted) = Some(seed);
            self.try_seed(seed, judge, uncounted)?;
        }
        let unfinished = || lock(&self.waiting).iter_mut().find(|batch| !batch.is_empty()).map(mem::take);
        std::iter::from_fn(unfinished).try_for_each(|batch| self.try_with_llvm(batch, judge))
    }

    fn try_seed(&self, seed: u64, judge: &mut Judge, uncounted: &Uncounted) -> io::Result<()> {
        let case = self.campaign.case(seed);
        let (verdict, rest) = match judge.examine(&case) {
            Ok(examined) => (examined.verdict, Some((examined.expected, examined.machine_instructions))),
            Err(verdict) => (verdict, None),
        };
        if lock(uncounted).take().is_none() {
            return Ok(());
        }
        let mut summary = lock(&self.summary);
        summary.programs += 1;
        summary.wavelift.add(seed, case.instructions(), &verdict);
        summary.reached.add(&judge.reached);
        drop(summary);
        if verdict.symptom().is_some() {
            self.file(seed, Failure { case: case.clone(), backend: Backend::Wavelift, verdict }, judge)?;
        }
        let Some((expected, size)) = rest.filter(|_| self.campaign.llvm.is_some()) else { return Ok(()) };
        let job = match size.max(case.instructions()) {
            0..=MAX_INSTRUCTIONS_FOR_LLVM => Job::new(case, expected, seed),
            _ => Err(Verdict::NotCompared(format!("LLVM is slow on over {MAX_INSTRUCTIONS_FOR_LLVM} instructions"))),
        };
        let batch = match job {
            Ok(job) if job.is_risky() => vec![(seed, job)],
            Ok(job) => {
                let waiting = &mut lock(&self.waiting)[self.campaign.turn(seed)];
                waiting.push((seed, job));
                if waiting.len() < BATCH { Vec::new() } else { mem::take(waiting) }
            }
            Err(verdict) => {
                lock(&self.summary).llvm.add(seed, 0, &verdict);
                Vec::new()
            }
        };
        self.try_with_llvm(batch, judge)
    }

    fn try_with_llvm(&self, batch: Vec<(u64, Job)>, judge: &mut Judge) -> io::Result<()> {
        let Some(llvm) = &self.campaign.llvm else { return Ok(()) };
        let jobs: Vec<&Job> = batch.iter().map(|(_, job)| job).collect();
        for ((seed, job), mut verdict) in batch.iter().zip(llvm.judge(&jobs)) {
            // Kernels of one module can affect each other's code, and a finding must show by itself.
            if jobs.len() > 1 && matches!(verdict, Verdict::Faults { .. } | Verdict::Differs { .. }) {
                verdict = llvm.judge(&[job]).remove(0);
            }
            lock(&self.summary).llvm.add(*seed, job.case.instructions(), &verdict);
            if verdict.symptom().is_some() {
                self.file(*seed, Failure { case: job.case.clone(), backend: Backend::Llvm, verdict }, judge)?;
            }
        }
        Ok(())
    }

    fn record_hang(&self, uncounted: &Uncounted) -> io::Result<()> {
        // Otherwise it hangs while reducing a failure, which has been counted and saved.
        let Some(seed) = lock(uncounted).take() else { return Ok(()) };
        let failure = Failure { case: self.campaign.case(seed), backend: Backend::Wavelift, verdict: Verdict::Hangs };
        let mut summary = lock(&self.summary);
        summary.programs += 1;
        summary.wavelift.add(seed, 0, &failure.verdict);
        drop(summary);
        let cause = Cause { backend: Backend::Wavelift, symptom: failure.verdict.message().into(), signature: None };
        self.record(seed, &failure, cause, false)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The programs, the compared and the wrong, once the worker and the watcher have both come to one seed.
    fn counts(is_watcher_first: bool) -> [u64; 3] {
        let run = Run::new(Campaign {
            seeds: 0..1,
            targets: crate::targets(),
            time: None,
            threads: 1,
            llvm: None,
            findings: PathBuf::new(),
            saved_per_cause: 0,
            stop: Arc::default(),
        });
        let uncounted = Mutex::new(Some(0));
        if is_watcher_first {
            run.record_hang(&uncounted).unwrap();
        }
        run.try_seed(0, &mut Judge::default(), &uncounted).unwrap();
        run.record_hang(&uncounted).unwrap();
        let summary = lock(&run.summary);
        [summary.programs, summary.wavelift.compared(), summary.wavelift.wrong]
    }

    #[test]
    fn a_seed_is_counted_once_even_if_its_worker_is_given_up_on() {
        assert_eq!((counts(true), counts(false)), ([1, 0, 1], [1, 1, 0]));
    }
}
