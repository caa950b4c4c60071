use wavelift_fuzz::{Campaign, Case, Judge, Verdict, reduce, targets};
use wavelift_ir::{BinaryOp, Op};

#[test]
fn compiled_kernels_agree_with_the_interpreter() {
    let campaign = Campaign {
        seeds: 0..90,
        targets: targets(),
        time: None,
        threads: 2,
        findings: env!("CARGO_TARGET_TMPDIR").into(),
        saved_per_cause: 0,
    };
    let summary = campaign.run(&|_| {}).unwrap();
    assert_eq!((summary.wrong(), summary.compared), (0, 90), "{summary:#?}");
}

#[test]
fn a_seed_always_gives_the_same_case() {
    let [first, second, other] = [7, 7, 8].map(|seed| Case::generate(seed, targets()[0]));
    assert_eq!((first.module.to_string(), &first.launch), (second.module.to_string(), &second.launch));
    assert_ne!(first.module.to_string(), other.module.to_string());
}

#[test]
fn reducing_keeps_the_wanted_property_and_little_else() {
    let has_xor = |case: &Case| {
        case.module.functions.values().any(|func| {
            func.blocks.values().flat_map(|block| &block.insts).any(|&inst| func.op(inst) == Op::Binary(BinaryOp::Xor))
        })
    };
    let mut cases = (0..).map(|seed| Case::generate(seed, targets()[0]));
    let case = cases.find(|case| has_xor(case) && (150..250).contains(&case.instructions())).unwrap();
    let reduced = reduce(case, &mut |case| has_xor(case) && wavelift_ir::verify(&case.module).is_ok());
    assert!(has_xor(&reduced) && reduced.instructions() < 30, "{}", reduced.module);
}

#[test]
fn a_kernel_that_writes_out_of_bounds_is_not_compared() {
    let mut case = Case::generate(0, targets()[0]);
    case.launch.args[0] = wavelift_emu::Argument::Buffer(vec![0; 4]);
    assert!(matches!(Judge::default().compare(&case), Verdict::Undefined(_)));
}
