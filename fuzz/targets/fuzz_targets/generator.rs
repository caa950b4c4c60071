//! Any seed gives a valid kernel, whose code agrees with the interpreter.
#![no_main]

use wavelift_fuzz::{Case, Judge, targets};

libfuzzer_sys::fuzz_target!(|input: (u8, u64)| {
    let (targets, (choice, seed)) = (targets(), input);
    let case = Case::generate(seed, targets[usize::from(choice) % targets.len()]);
    wavelift::internal::from_ir(case.module.clone()).verify().unwrap();
    let verdict = Judge::default().compare(&case);
    assert_eq!(verdict.symptom(), None, "seed {seed}, {}: {}", case.target, verdict.message());
});
