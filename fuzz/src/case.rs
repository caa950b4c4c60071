//! A kernel with all that is needed to compile and run it, and the folder that it is saved as.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::{fs, io};

use fastrand::Rng;
use serde_json::json;
use wavelift::Target;
use wavelift::internal::Stress;
use wavelift_emu::{Argument, Launch};
use wavelift_ir::{Module, Value};
use wavelift_opt::OptionalPasses;

use crate::generate::Program;

#[derive(Clone)]
pub struct Case {
    pub module: Module,
    pub launch: Launch,
    pub target: Target,
    pub stress: Stress,
    /// By function name, the instructions that keep the kernel free of races and of results that the IR leaves open.
    pub(crate) guards: HashMap<String, HashSet<Value>>,
}

/// One processor of each architecture, with each wave size that it has.
pub fn targets() -> Vec<Target> {
    let names = ["gfx1100", "gfx1201", "gfx1030", "gfx90a", "gfx942", "gfx950"];
    let targets = names.into_iter().filter_map(|name| name.parse::<Target>().ok());
    let narrow = targets.clone().filter(|target| target.wave_size() == 32);
    targets.chain(narrow.filter_map(|target| target.with_features("+wavefrontsize64").ok())).collect()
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
    /// The same seed and target always give the same case.
    pub fn generate(seed: u64, target: Target) -> Case {
        let mut rng = Rng::with_seed(seed);
        let stress = random_stress(&mut rng);
        let Program { module, launch, guards } = Program::random(&mut rng, &target);
        Case { module, launch, target, stress, guards }
    }

    pub fn instructions(&self) -> usize {
        self.module.functions.values().flat_map(|func| func.blocks.values()).map(|block| block.insts.len() + 1).sum()
    }

    /// Writes `kernel.wl`, `launch.json` with the `expected` buffers, and `command`, a script that shows the `problem`.
    pub(crate) fn save(&self, folder: &Path, problem: &str, expected: &[Vec<u8>]) -> io::Result<()> {
        let words = |bytes: &[u8]| match bytes.as_chunks().0 {
            words if bytes.iter().all(|&byte| byte == 0) => json!({"zeros": words.len(), "type": "u32"}),
            words => json!({"u32": words.iter().copied().map(u32::from_le_bytes).collect::<Vec<_>>()}),
        };
        let mut expected = expected.iter();
        let args = self.launch.args.iter().map(|argument| match argument {
            Argument::Value(bytes) => {
                json!({"bytes": bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>()})
            }
            Argument::Buffer(bytes) => match expected.next().filter(|_| !bytes.iter().any(|&byte| byte != 0)) {
                Some(wanted) => json!({"buffer": words(bytes), "expect": words(wanted)}),
                None => json!({"buffer": words(bytes)}),
            },
        });
        let Launch { kernel, grid, block, .. } = &self.launch;
        let launch = json!({"kernel": kernel, "grid": grid, "block": block, "args": args.collect::<Vec<_>>()});

        let mut flags = format!("--target {}", self.target);
        if self.target.generation() != "CDNA" && self.target.wave_size() == 64 {
            flags += " --features +wavefrontsize64";
        }
        let stress = self.stress.to_string();
        if !stress.is_empty() {
            flags += &format!(" --stress {stress}");
        }
        let comment: String = problem.lines().map(|line| format!("# {line}\n")).collect();
        let command = format!(
            "{comment}wavelift compile kernel.wl {flags} -o kernel.hsaco &&\n\
             wavelift run kernel.hsaco --launch launch.json\n"
        );
        fs::create_dir_all(folder)?;
        fs::write(folder.join("kernel.wl"), self.module.to_string())?;
        fs::write(folder.join("launch.json"), format!("{launch}\n"))?;
        fs::write(folder.join("command"), command)
    }
}
