//! Decides which failures of a campaign are reduced, and files each under its cause.
//!
//! Only reducing tells two wrong results apart, but it takes seconds, and one bug can fail thousands of programs. So
//! reducing gets a share of the time. A failure that holds all the operations of a known signature is presumed to have
//! that cause, unless there is time to spare.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};
use std::{fs, io};

use crate::campaign::Run;
use crate::{Backend, Cause, Failure, Finding, Judge, Summary, Verdict, lock, signature};

/// The shares of the threads' time within which a failure is reduced: a wrong result like none so far, and any other.
const SHARE_FOR_NEW: f64 = 0.12;
const SHARE_FOR_FAMILIAR: f64 = 0.04;
/// What a reduction is taken to cost until it has ended.
const DEPOSIT: Duration = Duration::from_secs(3);

/// The known cause whose signature is the largest that the failing case holds.
fn presumed_cause(summary: &Summary, cause: &Cause, failure: &Failure) -> Option<Cause> {
    let contents = signature::contents(&failure.case);
    let alike =
        summary.groups.keys().filter(|known| (known.backend, &known.symptom) == (cause.backend, &cause.symptom));
    let held = alike.filter(|known| known.signature.as_ref().is_some_and(|signature| signature.is_subset(&contents)));
    held.max_by_key(|known| known.signature.as_ref().map(|signature| signature.len())).cloned()
}

impl Run {
    /// Fails only if the finding cannot be saved.
    pub(crate) fn file(&self, seed: u64, failure: Failure, judge: &mut Judge) -> io::Result<()> {
        let Some(symptom) = failure.verdict.symptom() else { return Ok(()) };
        let cause = Cause { backend: failure.backend, symptom, signature: None };
        let has_signature = matches!(failure.verdict, Verdict::Differs { .. });
        let summary = lock(&self.summary);
        let presumed = presumed_cause(&summary, &cause, &failure);
        let examples = || summary.groups.get(&cause).into_iter().flat_map(|group| &group.examples);
        let reduced_before = examples().filter(|finding| finding.is_reduced).count();
        let is_wanted = self.campaign.saved_per_cause > reduced_before && failure.verdict != Verdict::Hangs;
        let is_new = has_signature && presumed.is_none();
        let is_first = summary.groups.keys().all(|it| (it.backend, &it.symptom) != (cause.backend, &cause.symptom));
        drop(summary);

        let share = match failure.backend {
            Backend::Wavelift if is_first => f64::INFINITY,
            // A crash or a fault says much by itself.
            _ if is_new => SHARE_FOR_NEW,
            _ => SHARE_FOR_FAMILIAR,
        };
        if is_wanted && self.take_time(share) {
            return self.reduce_and_record(seed, failure, cause, judge);
        }
        let Some(presumed) = presumed else { return self.record(seed, &failure, cause, false) };
        let mut summary = lock(&self.summary);
        let group = summary.groups.entry(presumed).or_default();
        (group.count, group.presumed) = (group.count + 1, group.presumed + 1);
        Ok(())
    }

    fn take_time(&self, share: f64) -> bool {
        let mut spent = lock(&self.time_reducing);
        let allowed = share * self.start.elapsed().as_secs_f64() * self.campaign.threads as f64;
        let may = (*spent + DEPOSIT / 2).as_secs_f64() <= allowed;
        *spent += if may { DEPOSIT } else { Duration::ZERO };
        may
    }

    fn reduce_and_record(&self, seed: u64, failure: Failure, mut cause: Cause, judge: &mut Judge) -> io::Result<()> {
        let (start, llvm, folder) = (Instant::now(), self.campaign.llvm.as_ref(), self.folder(seed, failure.backend));
        // Whatever happens to the process meanwhile, the finding is kept.
        failure.save(&folder, llvm)?;
        let reduced = failure.reduced(judge, llvm, &self.campaign.stop);
        fs::remove_dir_all(folder)?;
        let mut spent = lock(&self.time_reducing);
        *spent = (*spent + start.elapsed()).saturating_sub(DEPOSIT);
        drop(spent);
        let is_finished = !self.campaign.stop.load(Ordering::Relaxed);
        if is_finished && matches!(reduced.verdict, Verdict::Differs { .. }) {
            cause.signature = Some(signature::signature(&reduced.case));
        }
        self.record(seed, &reduced, cause, is_finished)
    }

    pub(crate) fn record(&self, seed: u64, failure: &Failure, cause: Cause, is_reduced: bool) -> io::Result<()> {
        let mut summary = lock(&self.summary);
        let group = summary.groups.entry(cause).or_default();
        let has_room = group.saved(is_reduced) < self.campaign.saved_per_cause;
        let folder = has_room.then(|| self.folder(seed, failure.backend));
        let (target, message) = (failure.case.target, failure.verdict.message().into());
        group.add(Finding { seed, target, message, folder: folder.clone(), is_reduced });
        drop(summary);
        folder.map_or(Ok(()), |folder| failure.save(&folder, self.campaign.llvm.as_ref()))
    }

    fn folder(&self, seed: u64, backend: Backend) -> std::path::PathBuf {
        self.campaign.findings.join(format!("{backend}-{seed}").to_lowercase())
    }
}
