//! Runs a range of seeds on several threads.
//!
//! A thread cannot be stopped from outside, so the workers are never joined. The thread that started them watches
//! their compiles, and gives up on a worker whose compile does not end.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};
use std::{io, mem, panic, thread};

use wavelift::Target;

use crate::llvm::Job;
use crate::{Backend, Case, Cause, Failure, Judge, Llvm, Summary, Verdict, lock};

/// How long one of wavelift's compiles may take. They take about a millisecond.
const PATIENCE: Duration = Duration::from_secs(20);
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
    seed: Arc<AtomicU64>,
    compiling_since: Arc<Mutex<Option<Instant>>>,
}

impl Campaign {
    /// Calls `progress` several times a second. Fails only if a finding cannot be saved.
    pub fn run(self, progress: &mut dyn FnMut(&Summary)) -> io::Result<Summary> {
        let run = Arc::new(Run {
            start: Instant::now(),
            summary: Mutex::default(),
            time_reducing: Mutex::default(),
            seeds: Mutex::new(self.seeds.clone()),
            waiting: Mutex::new(self.targets.iter().map(|_| Vec::new()).collect()),
            campaign: self,
        });
        let (alive, all_ended) = mpsc::channel::<()>();
        let start = |_| {
            let (run, alive, seed) = (run.clone(), alive.clone(), Arc::<AtomicU64>::default());
            let (current, compiling_since) = (seed.clone(), Arc::<Mutex<_>>::default());
            let watched = compiling_since.clone();
            let thread = thread::Builder::new().spawn(move || {
                let (_alive, mut judge) = (alive, Judge::default());
                judge.compiling_since = watched;
                run.work(&mut judge, &current).inspect_err(|_| run.campaign.stop.store(true, Ordering::Relaxed))
            })?;
            Ok(Worker { thread, seed, compiling_since })
        };
        let mut workers = (0..run.campaign.threads).map(start).collect::<io::Result<Vec<_>>>()?;
        drop(alive);
        while !workers.is_empty() {
            _ = all_ended.recv_timeout(Duration::from_millis(100));
            for worker in workers.extract_if(.., |worker| worker.thread.is_finished()) {
                worker.thread.join().unwrap_or_else(|payload| panic::resume_unwind(payload))?;
            }
            let hangs = |worker: &mut Worker| lock(&worker.compiling_since).is_some_and(|it| it.elapsed() > PATIENCE);
            for worker in workers.extract_if(.., hangs) {
                run.record_hang(worker.seed.load(Ordering::Relaxed))?;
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
    fn next_seed(&self) -> Option<u64> {
        let is_late = self.campaign.time.is_some_and(|time| self.start.elapsed() >= time);
        if is_late || self.campaign.stop.load(Ordering::Relaxed) { None } else { lock(&self.seeds).next() }
    }

    fn work(&self, judge: &mut Judge, current: &AtomicU64) -> io::Result<()> {
        while let Some(seed) = self.next_seed() {
            current.store(seed, Ordering::Relaxed);
            self.try_seed(seed, judge)?;
        }
        let unfinished = || lock(&self.waiting).iter_mut().find(|batch| !batch.is_empty()).map(mem::take);
        std::iter::from_fn(unfinished).try_for_each(|batch| self.try_with_llvm(batch, judge))
    }

    fn try_seed(&self, seed: u64, judge: &mut Judge) -> io::Result<()> {
        let case = self.campaign.case(seed);
        let (verdict, rest) = match judge.examine(&case) {
            Ok(examined) => (examined.verdict, Some((examined.expected, examined.machine_instructions))),
            Err(verdict) => (verdict, None),
        };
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

    fn record_hang(&self, seed: u64) -> io::Result<()> {
        let failure = Failure { case: self.campaign.case(seed), backend: Backend::Wavelift, verdict: Verdict::Hangs };
        let mut summary = lock(&self.summary);
        summary.programs += 1;
        summary.wavelift.add(seed, 0, &failure.verdict);
        drop(summary);
        let cause = Cause { backend: Backend::Wavelift, symptom: failure.verdict.message().into(), signature: None };
        self.record(seed, &failure, cause, false)
    }
}
