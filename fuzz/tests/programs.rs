//! What the generator promises of its programs as a whole.

use wavelift::{Compiler, Emit, Options, internal};
use wavelift_fuzz::{Case, Certainty, Expected, targets};
use wavelift_ir::Function;

fn cases(count: u64) -> impl Iterator<Item = Case> {
    (0..count).zip(targets().into_iter().cycle()).map(|(seed, target)| Case::generate(seed, target))
}

fn compile(compiler: &mut Compiler, case: &Case, emit: Emit) -> Option<Vec<u8>> {
    let mut options = Options::default();
    (options.emit, options.stress) = (emit, case.stress);
    Some(compiler.compile(internal::from_ir(case.module.clone()), &case.target, &options).ok()?.bytes)
}

#[test]
fn most_stored_words_are_exact_and_few_are_unchecked() {
    let words: Vec<_> =
        cases(200).flat_map(|case| Expected::of(&case, 0).unwrap().stored_words(&case.launch)).collect();
    let percent =
        |certainty| 100.0 * words.iter().filter(|&&word| word == certainty).count() as f64 / words.len() as f64;
    let [exact, inexact, poison] = [Certainty::Exact, Certainty::Inexact, Certainty::Poison].map(percent);
    assert!(exact > 70.0 && inexact > 0.5 && poison < 10.0, "{exact} {inexact} {poison}");
}

#[test]
fn most_programs_can_be_written_as_llvm_ir() {
    let written = cases(100).filter_map(|case| compile(&mut Compiler::default(), &case, Emit::Llvm)).count();
    assert!(written > 60, "{written}");
}

#[test]
fn a_compiler_that_has_been_used_gives_the_bytes_of_a_new_one() {
    let mut used = Compiler::default();
    for case in cases(40) {
        let fresh = compile(&mut Compiler::default(), &case, Emit::CodeObject);
        assert!(fresh.is_some() && fresh == compile(&mut used, &case, Emit::CodeObject), "{}", case.module);
    }
}

#[test]
fn some_programs_have_an_operation_both_with_a_range_and_without() {
    let has_twins = |func: &Function| {
        let mut pairs = func.blocks.values().flat_map(|block| block.insts.windows(2));
        pairs.any(|pair| {
            let [a, b] = [pair[0], pair[1]].map(|it| (func.op(it), func.args(it), func.values[it].leading_zeros));
            (a.0, a.1) == (b.0, b.1) && a.2 != b.2
        })
    };
    let count = cases(200).filter(|case| case.module.functions.values().any(has_twins)).count();
    assert!(count > 10, "{count}");
}
