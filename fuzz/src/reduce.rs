//! Shrinks a failing case by trying one small edit after another.
//!
//! Asking LLVM about several cases costs little more than asking about one, so edits can be tried side by side. Those
//! that succeed alone are then tried together.

use std::sync::atomic::{AtomicBool, Ordering};

use wavelift_ir::Block;

use crate::edit::{self, Edit};
use crate::{Backend, Case, Failure, Judge, Llvm, Verdict, tidy};

/// How many edits LLVM is asked about at once, where it is not expected to crash.
const LLVM_WIDTH: usize = 12;
/// In a case with more instructions than this, edits that remove much of it are tried before the others.
const LARGE: usize = 40;

/// The smallest case found that still fails. `still_fails` is given up to `width` cases, and answers for each.
pub fn reduce(case: Case, width: usize, still_fails: &mut dyn FnMut(&[Case]) -> Vec<bool>) -> Case {
    let mut reducer = Reducer { case, width, least_share: 0.0, still_fails };
    for least_share in [0.25, 0.06] {
        reducer.least_share = least_share;
        if reducer.case.instructions() > LARGE {
            reducer.shrink_code();
        }
    }
    reducer.least_share = 0.0;
    let size = |case: &Case| (case.instructions(), case.launch.block, case.launch.grid);
    loop {
        let before = size(&reducer.case);
        reducer.shrink_code();
        let (launches, settings) = (edit::of_launch(&reducer.case), edit::of_settings(&reducer.case));
        let settings = settings.into_iter().map(|setting| vec![setting]);
        reducer.sweep([launches].into_iter().chain(settings), |_, edits| edits);
        if size(&reducer.case) >= before {
            return reducer.case;
        }
    }
}

struct Reducer<'a> {
    case: Case,
    width: usize,
    /// An edit is tried only if it removes this share of the instructions.
    least_share: f64,
    still_fails: &'a mut dyn FnMut(&[Case]) -> Vec<bool>,
}

impl Reducer<'_> {
    fn adopt(&mut self, candidate: Case) -> bool {
        let fails = (self.still_fails)(std::slice::from_ref(&candidate))[0];
        if fails {
            self.case = candidate;
        }
        fails
    }

    fn attempt(&mut self, edits: &[Edit]) -> bool {
        edit::applied(&self.case, edits).is_some_and(|candidate| self.adopt(candidate))
    }

    fn shrink_code(&mut self) {
        // Cutting a late value off its operands makes the most code dead.
        for id in self.case.module.functions.keys().rev() {
            if !tidy::used_functions(&self.case.module, &self.case.launch.kernel).contains(&id) {
                continue;
            }
            let func = &self.case.module.functions[id];
            let (blocks, values) = (func.blocks.len() as u32, func.values.keys().rev());
            self.sweep((0..blocks).rev(), |case, number| edit::of_branch(case, id, Block::from_u32(number)));
            self.sweep(values, |case, value| edit::of_value(case, id, value));
        }
        self.tidy_up();
    }

    fn tidy_up(&mut self) {
        let mut candidate = self.case.clone();
        for func in candidate.module.functions.values_mut().filter(|func| !func.is_declaration()) {
            tidy::drop_dead_code(func);
            tidy::merge_blocks(func);
            tidy::drop_dead_code(func);
        }
        tidy::drop_unused_functions(&mut candidate.module, &candidate.launch.kernel);
        if candidate.instructions() < self.case.instructions()
            || candidate.module.functions.len() < self.case.module.functions.len()
        {
            self.adopt(candidate);
        }
    }

    /// Keeps, for each of the `things`, one of its edits that succeeds.
    fn sweep<T>(&mut self, mut things: impl Iterator<Item = T>, edits_of: impl Fn(&Case, T) -> Vec<Edit>) {
        loop {
            let (mut edits, mut candidates) = (Vec::new(), Vec::new());
            let most = (1.0 - self.least_share) * self.case.instructions() as f64;
            let is_worth_trying = |case: &Case| self.least_share == 0.0 || case.instructions() as f64 <= most;
            while candidates.len() < self.width
                && let Some(thing) = things.next()
            {
                let group = candidates.len();
                for edit in edits_of(&self.case, thing) {
                    let candidate = edit::applied(&self.case, &[edit]).filter(|case| is_worth_trying(case));
                    candidates.extend(candidate.inspect(|_| edits.push((group, edit))));
                }
            }
            if candidates.is_empty() {
                return;
            }
            let mut successes: Vec<usize> = match self.width {
                1 => candidates.chunks(1).position(|one| (self.still_fails)(one)[0]).into_iter().collect(),
                _ => (0..).zip((self.still_fails)(&candidates)).filter(|tried| tried.1).map(|tried| tried.0).collect(),
            };
            successes.sort_by_key(|&index| (edits[index].0, candidates[index].instructions()));
            successes.dedup_by_key(|index| edits[*index].0);
            let together: Vec<Edit> = successes.iter().map(|&index| edits[index].1).collect();
            if (together.len() < 2 || !self.attempt(&together))
                && let Some(best) = successes.into_iter().min_by_key(|&index| candidates[index].instructions())
            {
                self.case = candidates.swap_remove(best);
            }
        }
    }
}

impl Failure {
    /// The smallest case found that fails with the same symptom. Setting `stop` ends the search early.
    ///
    /// A hang is left as it is, since each step would take as long as it takes to tell one.
    pub fn reduced(&self, judge: &mut Judge, llvm: Option<&Llvm>, stop: &AtomicBool) -> Failure {
        let llvm = llvm.filter(|_| self.backend == Backend::Llvm);
        let mut compare = |cases: &[Case]| match llvm {
            _ if stop.load(Ordering::Relaxed) || self.verdict == Verdict::Hangs => vec![Verdict::Agrees; cases.len()],
            Some(llvm) => llvm.compare(cases),
            None => cases.iter().map(|case| judge.compare(case)).collect(),
        };
        let (symptom, mut smallest) = (self.verdict.symptom(), self.clone());
        let is_crash = matches!(self.verdict, Verdict::NotCompiled(_));
        let width = if llvm.is_some() && !is_crash { LLVM_WIDTH } else { 1 };
        let case = reduce(self.case.clone(), width, &mut |cases| {
            let keep = |(case, verdict): (&Case, Verdict)| {
                let fails = verdict.symptom() == symptom;
                if fails && cases.len() == 1 {
                    (smallest.case, smallest.verdict) = (case.clone(), verdict);
                }
                fails
            };
            cases.iter().zip(compare(cases)).map(keep).collect()
        });
        // What failed beside other cases must fail alone too.
        match compare(std::slice::from_ref(&case)).pop() {
            Some(verdict) if verdict.symptom() == symptom => Failure { case, verdict, backend: self.backend },
            _ => smallest,
        }
    }
}
