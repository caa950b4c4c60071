//! What a campaign has run and found. Its size does not grow with the number of programs.

use std::collections::BTreeMap;
use std::path::PathBuf;

use wavelift::Target;

use crate::judge::without_numbers;
use crate::{Backend, Reached, Signature, Verdict};

/// How many findings of a group are remembered, besides those that were saved.
const EXAMPLES: usize = 3;

#[derive(Clone, Debug, Default)]
pub struct Summary {
    pub programs: u64,
    pub wavelift: Tally,
    pub llvm: Tally,
    /// For each cause, the programs that failed.
    pub groups: BTreeMap<Cause, Group>,
    pub reached: Reached,
}

/// What became of the programs with one compiler.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    /// For each count of IR instructions, the programs that ran to the end both as code and in the interpreter.
    sizes: BTreeMap<usize, u64>,
    /// The programs that the compiler failed on, in any way.
    pub wrong: u64,
    /// For each reason that nothing can be said of a program, the count and one seed.
    pub not_compared: BTreeMap<String, (u64, u64)>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cause {
    pub backend: Backend,
    pub symptom: String,
    /// For a wrong result that has been reduced, what was left.
    pub signature: Option<Signature>,
}

#[derive(Clone, Debug, Default)]
pub struct Group {
    pub count: u64,
    /// Of those, the ones that were not reduced, and are here because they hold the signature's operations.
    pub presumed: u64,
    pub examples: Vec<Finding>,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub seed: u64,
    pub target: Target,
    pub message: String,
    pub folder: Option<PathBuf>,
    pub is_reduced: bool,
}

impl Tally {
    pub fn compared(&self) -> u64 {
        self.sizes.values().sum()
    }

    /// The median count of IR instructions in the programs that were compared.
    pub fn median_size(&self) -> usize {
        let (compared, mut seen) = (self.compared(), 0);
        let is_past_half = |&(_, count): &(&usize, &u64)| {
            seen += count;
            2 * seen >= compared
        };
        self.sizes.iter().find(is_past_half).map_or(0, |(&size, _)| size)
    }

    pub(crate) fn add(&mut self, seed: u64, size: usize, verdict: &Verdict) {
        match verdict {
            Verdict::Agrees => {}
            Verdict::NotCompared(reason) => {
                let reason = if reason.starts_with("LLVM") { reason.clone() } else { without_numbers(reason) };
                self.not_compared.entry(reason).or_insert((0, seed)).0 += 1
            }
            _ => self.wrong += 1,
        }
        if verdict.is_compared() {
            *self.sizes.entry(size).or_default() += 1;
        }
    }
}

impl Group {
    pub(crate) fn saved(&self, is_reduced: bool) -> usize {
        self.examples.iter().filter(|finding| finding.folder.is_some() && finding.is_reduced == is_reduced).count()
    }

    pub(crate) fn add(&mut self, finding: Finding) {
        self.count += 1;
        if finding.folder.is_some() || self.examples.len() < EXAMPLES {
            self.examples.push(finding);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_run_to_the_end_is_compared_and_every_failure_is_wrong() {
        for (verdict, counts) in [
            (Verdict::Agrees, (1, 0, 0)),
            (Verdict::Differs { message: String::new(), corrected: Vec::new() }, (1, 1, 0)),
            (Verdict::Faults { symptom: String::new(), message: String::new() }, (0, 1, 0)),
            (Verdict::NotCompiled(String::new()), (0, 1, 0)),
            (Verdict::Hangs, (0, 1, 0)),
            (Verdict::NotCompared(String::new()), (0, 0, 1)),
        ] {
            let mut tally = Tally::default();
            tally.add(0, 10, &verdict);
            assert_eq!((tally.compared(), tally.wrong, tally.not_compared.len()), counts, "{verdict:?}");
        }
    }
}
