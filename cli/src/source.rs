//! The flags that say how to read and compile a source file, shared by every command that does.

use std::path::{Path, PathBuf};

use clap::{ArgAction, ValueEnum};
use wavelift::internal::{ModeFlags, Stress};
use wavelift::{Contract, Denormal, Module, Options, Rounding, Target};

use crate::bundle;
use crate::failure::Failure;
use crate::files::{input_name, read_input};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// A processor or a target ID, such as gfx1100 or gfx942:xnack-. May be left out if the input names one
    #[arg(long, value_name = "ID", action = ArgAction::Set)]
    target: Vec<String>,
    /// Target features, such as +wavefrontsize64,+cumode
    #[arg(long, value_name = "LIST", allow_hyphen_values = true)]
    features: Vec<String>,
    /// A library, as IR text, from which to take the functions that the input calls
    #[arg(long, value_name = "FILE")]
    link: Vec<PathBuf>,
    /// When a multiply and an add may become one FMA [default: on]
    #[arg(long, value_name = "WHEN")]
    fp_contract: Option<ContractWord>,
    /// Denormal results and inputs, for functions that do not say: ieee, preserve-sign, positive-zero or dynamic
    #[arg(long, value_name = "OUT[,IN]", value_parser = ModeFlags::parse_denormals)]
    denormal_fp_math: Option<[Denormal; 2]>,
    /// The same for f32 alone
    #[arg(long, value_name = "OUT[,IN]", value_parser = ModeFlags::parse_denormals)]
    denormal_fp_math_f32: Option<[Denormal; 2]>,
    /// Rounding, for functions that do not say: nearest, up, down, zero or dynamic. Does not reach a --link library
    #[arg(long, value_name = "MODE")]
    round: Option<Rounding>,
    /// The same for f32 alone
    #[arg(long, value_name = "MODE")]
    round_f32: Option<Rounding>,
    /// The settings under which the fuzzer found a failure
    #[arg(long, hide = true)]
    stress: Option<Stress>,
}

#[derive(Clone, Copy, ValueEnum)]
enum ContractWord {
    /// Never
    Off,
    /// Where the IR allows it
    On,
    /// Always
    Fast,
}

impl Args {
    /// The module in `bytes`, which came from `path`, with its libraries.
    pub fn module(&self, bytes: &[u8], path: &Path, debug_info: bool) -> Result<Module, Failure> {
        if bundle::is_compiled(bytes) {
            return Err(Failure(format!("{}: IR is needed, and this is a code object", input_name(path))));
        }
        let Args { denormal_fp_math: denormals, denormal_fp_math_f32: denormals_f32, round, round_f32, .. } = *self;
        let mode = ModeFlags { denormals, denormals_f32, round, round_f32 };
        let library = |path: &PathBuf| read_input(path).map(|text| (input_name(path), text));
        let libraries = self.link.iter().map(library).collect::<Result<Vec<_>, _>>()?;
        Ok(mode.read(&input_name(path), bytes, &libraries, debug_info)?)
    }

    pub fn target(&self, module: &Module) -> Result<Target, Failure> {
        self.target_named(module, self.target_id())
    }

    /// What `--target` gave, in a command that takes one.
    pub fn target_id(&self) -> Option<&str> {
        self.target.first().map(String::as_str)
    }

    /// The target `id`, or else the module's, with the features that the module and the flags ask for.
    pub fn target_named(&self, module: &Module, id: Option<&str>) -> Result<Target, Failure> {
        Ok(Target::for_module(module, id)?.with_features(&self.features.join(","))?)
    }

    /// What `--target` gave. Only `compile` takes more than one.
    pub fn target_ids(&self) -> &[String] {
        &self.target
    }

    /// Refuses the flags that would have no effect on `path`, which is `what` and not IR.
    pub fn refuse_for(&self, path: &Path, what: &str) -> Result<(), Failure> {
        let flags = [
            ("features", !self.features.is_empty()),
            ("link", !self.link.is_empty()),
            ("fp-contract", self.fp_contract.is_some()),
            ("denormal-fp-math", self.denormal_fp_math.is_some()),
            ("denormal-fp-math-f32", self.denormal_fp_math_f32.is_some()),
            ("round", self.round.is_some()),
            ("round-f32", self.round_f32.is_some()),
            ("stress", self.stress.is_some()),
        ];
        match flags.into_iter().find(|&(_, is_given)| is_given) {
            Some((flag, _)) => Err(Failure::in_file(path, format!("--{flag} takes IR, and this is {what}"))),
            None => Ok(()),
        }
    }

    /// Refuses what the interpreter would not obey.
    pub fn check_for_interpreter(&self) -> Result<(), Failure> {
        match self.options().contract {
            Contract::On => Ok(()),
            _ => Err(Failure("the interpreter follows the IR's own flags, so --fp-contract must be on".into())),
        }
    }

    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.stress = self.stress.unwrap_or_default();
        options.contract = match self.fp_contract {
            Some(ContractWord::Off) => Contract::Off,
            Some(ContractWord::On) | None => Contract::On,
            Some(ContractWord::Fast) => Contract::Fast,
        };
        options
    }
}
