//! Runs each file in `tests/kernels` and `examples` in the interpreter, and for every target in the emulator.
//! `docs/testing.md` describes the files.

mod arguments;
mod case;
mod check;
mod machine;

use std::path::Path;

use libtest_mimic::{Arguments, Trial};

use case::Case;

/// Why a case fails.
type Verdict<T = ()> = Result<T, Box<dyn std::error::Error>>;

fn main() -> std::process::ExitCode {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut trials = Vec::new();
    for (folder, base) in [("examples", ""), ("tests/kernels", "tests/kernels")] {
        for entry in walkdir::WalkDir::new(root.join(folder)).sort_by_file_name() {
            let path = entry.expect("the folders of kernels can be read").into_path();
            if !path.extension().is_some_and(|extension| extension == "wl" || extension == "ll") {
                continue;
            }
            let name = path.strip_prefix(root.join(base)).unwrap_or(&path).to_string_lossy().replace('\\', "/");
            match Case::read_all(&path, &name) {
                Ok(cases) => cases.into_iter().for_each(|case| add_trials(case, &mut trials)),
                Err(error) => {
                    let message = error.to_string();
                    trials.push(Trial::test(name, || Err(message.into())));
                }
            }
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn add_trials(case: Case, trials: &mut Vec<Trial>) {
    if case.suits_llvm && !case.runs.is_empty() {
        let case = case.clone();
        let trial = Trial::test(case.name.clone() + " by LLVM", move || Ok(check::with_llvm(&case)?));
        trials.push(trial.with_kind("needs LLVM 22").with_ignored_flag(true));
    }
    trials.push(Trial::test(case.name.clone(), move || Ok(check::with_wavelift(&case)?)));
}
