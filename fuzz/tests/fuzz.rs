use std::path::Path;
use std::sync::atomic::Ordering;

use wavelift_fuzz::{Backend, Campaign, Case, Failure, Judge, Verdict, open, reduce, targets};
use wavelift_ir::{BinaryOp, Op};

fn campaign(seeds: std::ops::Range<u64>) -> Campaign {
    Campaign {
        seeds,
        targets: targets(),
        time: None,
        threads: 2,
        llvm: None,
        findings: env!("CARGO_TARGET_TMPDIR").into(),
        saved_per_cause: 0,
        stop: Default::default(),
    }
}

#[test]
fn compiled_kernels_agree_with_the_interpreter() {
    let summary = campaign(0..90).run(&mut |_| {}).unwrap();
    assert!(summary.wavelift.wrong == 0 && summary.wavelift.compared() > 85, "{summary:#?}");
    let opcodes = summary.reached.opcodes(&targets());
    assert!(opcodes.contains(&("s_endpgm".into(), true)) && opcodes.contains(&("v_cubeid_f32".into(), false)));
    assert!(summary.reached.rules().contains(&("vector_fusion".into(), true)));
}

#[test]
fn a_stopped_campaign_says_what_it_ran() {
    let campaign = campaign(0..u64::MAX);
    let stop = campaign.stop.clone();
    let summary = campaign.run(&mut |summary| stop.store(summary.programs > 0, Ordering::Relaxed)).unwrap();
    assert!(summary.programs > 0);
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
    let holds = |case: &Case| has_xor(case) && wavelift_ir::verify(&case.module).is_ok();
    for width in [1, 8] {
        let reduced = reduce(case.clone(), width, &mut |cases| cases.iter().map(holds).collect());
        assert!(holds(&reduced) && reduced.instructions() < 30, "{}", reduced.module);
    }
}

#[test]
fn a_kernel_that_writes_out_of_bounds_is_not_compared() {
    let mut case = Case::generate(0, targets()[0]);
    case.launch.args[0] = wavelift_emu::Argument::Buffer(vec![0; 4]);
    assert!(matches!(Judge::default().compare(&case), Verdict::NotCompared(_)));
}

#[test]
fn a_saved_finding_opens_as_it_was() {
    let others = ["gfx1100:+cumode", "gfx1201:+cumode,+wavefrontsize64", "gfx942:xnack-"].map(|id| id.parse().unwrap());
    for (seed, target) in (0..).zip(targets().into_iter().chain(others)) {
        let (case, folder) = (Case::generate(seed, target), tempfile::tempdir().unwrap());
        let failure = Failure { case: case.clone(), backend: Backend::Wavelift, verdict: Verdict::Hangs };
        failure.save(folder.path(), None).unwrap();
        let (opened, backend) = open(folder.path()).unwrap();
        assert_eq!((backend, opened.target, &opened.launch), (Backend::Wavelift, target, &case.launch));
        assert_eq!(opened.stress.to_string(), case.stress.to_string());
        assert_eq!(opened.module.to_string(), case.module.to_string());
    }
}

#[test]
fn a_version_1_finding_opens_and_a_later_one_is_refused() {
    let (case, backend) = open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/finding-v1")).unwrap();
    assert_eq!((backend, case.target.wave_size(), case.stress.registers.vgprs), (Backend::Llvm, 64, Some(12)));
    assert_eq!(Judge::default().compare(&case), Verdict::Agrees);

    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("finding.json"), r#"{"version": 2}"#).unwrap();
    assert!(open(folder.path()).is_err_and(|error| error.contains("version 2 finding")));
}
