//! Makes a case of a kernel that the generator did not write.

use std::collections::{HashMap, HashSet};

use wavelift::Target;
use wavelift::internal::Stress;
use wavelift_emu::Launch;
use wavelift_ir::{Effect, Function, Module, Op, Value};

use crate::{Case, judge};

/// The most steps that the interpreter takes for the kernel as it is given.
const MAX_STEPS: u64 = 50_000_000;

/// What may keep work-items from racing: the instructions that compute where they write, and those that order them.
fn guards(func: &Function) -> HashSet<Value> {
    let (mut guards, mut work) = (HashSet::new(), Vec::new());
    for &value in func.blocks.values().flat_map(|block| &block.insts) {
        match func.op(value) {
            Op::Store(_) | Op::MemCopy(_) | Op::MemMove(_) | Op::MemSet(_) => work.push(func.args(value)[0]),
            Op::Fence(_) => _ = guards.insert(value),
            Op::Intrinsic(intrinsic) if intrinsic.effect() >= Effect::Ordered && func.args(value).is_empty() => {
                guards.insert(value);
            }
            _ => {}
        }
    }
    while let Some(value) = work.pop() {
        if !func.op(value).is_constant() && guards.insert(value) {
            work.extend(func.args(value));
        }
    }
    guards
}

impl Case {
    /// Fails if the module is not valid.
    pub fn given(mut module: Module, launch: Launch, target: Target, stress: Stress) -> Result<Case, String> {
        wavelift_ir::verify(&module).map_err(|error| error.to_string())?;
        // The target has them, or overrides them, and a saved finding must replay on that same target.
        module.features.clear();
        let guards: HashMap<_, _> = module.functions.values().map(|func| (func.name.clone(), guards(func))).collect();
        let mut case = Case { module, launch, target, stress, max_steps: MAX_STEPS, guards };
        // An edit that makes a loop endless should cost little more than a run.
        if let Ok(expected) = judge::interpret(&case, 0) {
            case.max_steps = (4 * expected.steps()).max(Case::MAX_STEPS);
        }
        Ok(case)
    }
}
