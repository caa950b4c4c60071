//! A kernel with all that is needed to compile and run it.

use std::collections::{HashMap, HashSet};

use fastrand::Rng;
use wavelift::Target;
use wavelift::internal::Stress;
use wavelift_emu::Launch;
use wavelift_ir::{Module, Value};
use wavelift_opt::OptionalPasses;

use crate::generate::Program;

#[derive(Clone)]
pub struct Case {
    pub module: Module,
    pub launch: Launch,
    pub target: Target,
    pub stress: Stress,
    /// The interpreter gives up after this many steps.
    pub(crate) max_steps: u64,
    /// By function name, the instructions that keep the kernel free of races and of results that the IR leaves open.
    pub(crate) guards: HashMap<String, HashSet<Value>>,
}

/// One processor of each architecture, with each wave size that it has.
pub fn targets() -> Vec<Target> {
    let names = ["gfx1100", "gfx1201", "gfx1030", "gfx90a", "gfx942", "gfx950"];
    let targets = names.into_iter().map(|name| name.parse::<Target>().expect("the processor is known"));
    let narrow = targets.clone().filter(|target| target.wave_size() == 32);
    targets
        .chain(narrow.map(|target| target.with_features("+wavefrontsize64").expect("RDNA has waves of 64")))
        .collect()
}

/// What must be added to its ID to get the target.
pub(crate) fn features_beyond_id(target: &Target) -> Vec<&'static str> {
    let plain: Target = target.to_string().parse().expect("a target is displayed as its ID");
    let has = |target: &Target, feature| target.with_features(feature).is_ok_and(|with| with == *target);
    ["+wavefrontsize64", "+cumode"].into_iter().filter(|it| has(target, it) && !has(&plain, it)).collect()
}

fn random_stress(rng: &mut Rng) -> Stress {
    let mut stress = Stress { keep_order: rng.u8(..5) == 0, ..Stress::default() };
    stress.shuffle = (rng.u8(..4) == 0).then(|| rng.u32(..1000));
    stress.registers.sgprs = (rng.u8(..4) == 0).then(|| rng.u32(16..40));
    stress.registers.vgprs = (rng.u8(..4) == 0).then(|| rng.u32(8..32));
    if rng.u8(..3) == 0 {
        stress.skip = OptionalPasses::from_bits_truncate(rng.u16(..));
    }
    stress
}

impl Case {
    pub(crate) const MAX_STEPS: u64 = 200_000;

    /// The same seed and target always give the same case.
    pub fn generate(seed: u64, target: Target) -> Case {
        let mut rng = Rng::with_seed(seed);
        let stress = random_stress(&mut rng);
        let Program { module, launch, guards } = Program::random(&mut rng, &target);
        Case { module, launch, target, stress, max_steps: Case::MAX_STEPS, guards }
    }

    pub fn instructions(&self) -> usize {
        self.module.functions.values().flat_map(|func| func.blocks.values()).map(|block| block.insts.len() + 1).sum()
    }
}
