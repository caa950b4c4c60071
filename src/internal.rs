//! What the project's own command line, bindings, fuzzer and tests need beyond the public API.
//!
//! **Nothing here is covered by semantic versioning.** Any release may change or remove it.

mod mode_flags;
mod recipe;
mod stress;
mod support;

pub use mode_flags::ModeFlags;
pub use recipe::Recipe;
pub use stress::Stress;
pub use support::support_table;
pub use wavelift_lower::Rules;

use wavelift_ir::interp::{self, Architecture};
use wavelift_isa::InstructionSet;

use crate::{Compiler, Module, Target};

/// Makes a module of IR that was built or changed directly.
pub fn from_ir(module: wavelift_ir::Module) -> Module {
    Module(module)
}

/// The IR of a module.
pub fn ir(module: &Module) -> &wavelift_ir::Module {
    &module.0
}

/// Takes the IR out of a module.
pub fn into_ir(module: Module) -> wavelift_ir::Module {
    module.0
}

/// Settings with which the interpreter gives intrinsics the meaning that they have on `target`.
pub fn interpreter_options(target: &Target) -> interp::Options {
    let architecture = match target.isa.instruction_set {
        InstructionSet::Gfx90a => Architecture::Cdna2,
        InstructionSet::Gfx942 => Architecture::Cdna3,
        InstructionSet::Gfx950 => Architecture::Cdna4,
        InstructionSet::Gfx1030 => Architecture::Rdna2,
        InstructionSet::Gfx1100 | InstructionSet::Gfx1150 => Architecture::Rdna3,
        InstructionSet::Gfx1200 => Architecture::Rdna4,
    };
    interp::Options::new(architecture, target.isa.wave_size)
}

/// The optional rules of selection that have fired in any of the compiler's compiles.
pub fn fired_rules(compiler: &Compiler) -> Rules {
    compiler.lowerers().map(|lowerer| lowerer.fired_rules()).collect()
}
