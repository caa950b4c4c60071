//! Clocks and counters for the library and for other programs.
//!
//! Times are in seconds of the wall clock, and the shortest of several counts.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use allocation_counter::AllocationInfo;
use wavelift::{Compiler, Module, Options, Target};

use crate::Outcome;

pub const EMPTY_KERNEL: &str = "define amdgpu_kernel void @empty() {\n  ret void\n}\n";

/// The flags that every command has.
#[derive(clap::Args)]
pub struct Settings {
    /// The processor to compile for
    #[arg(long, default_value = "gfx1100")]
    pub target: String,
    /// How often each compile is timed. The shortest time counts
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    pub repeat: u32,
}

#[derive(clap::Args)]
pub struct Llvm {
    /// LLVM's code generator
    #[arg(long, default_value = "llc-22")]
    pub llc: PathBuf,
}

/// The time in each pass, in the order in which they first ran.
#[derive(Clone, Default)]
pub struct Passes(pub Vec<(&'static str, f64)>);

impl Passes {
    pub fn of(&mut self, pass: &'static str) -> &mut f64 {
        let known = self.0.iter().position(|&(name, _)| name == pass);
        if known.is_none() {
            self.0.push((pass, 0.0));
        }
        let index = known.unwrap_or(self.0.len() - 1);
        &mut self.0[index].1
    }

    pub fn total(&self) -> f64 {
        self.0.iter().map(|(_, time)| time).sum()
    }
}

/// What `work` gives, and what it allocated on this thread.
pub fn counted<T>(work: impl FnOnce() -> T) -> (T, AllocationInfo) {
    let mut result = None;
    let info = allocation_counter::measure(|| result = Some(work()));
    (result.expect("the closure has run"), info)
}

impl Settings {
    pub fn shortest(&self, mut work: impl FnMut() -> Outcome) -> Outcome<f64> {
        (0..self.repeat).try_fold(f64::INFINITY, |best, _| {
            let start = Instant::now();
            work()?;
            Ok(best.min(start.elapsed().as_secs_f64()))
        })
    }

    pub fn read(&self, text: &[u8], name: &str) -> Outcome<(Module, Target)> {
        let module = Module::parse(text, name)?;
        let target = Target::for_module(&module, Some(&self.target))?;
        Ok((module, target))
    }

    /// Times the library from text to bytes. Each pass counts with its shortest time, so that a pause which falls in a
    /// different pass each time does not count at all. Also gives the number of instructions in the output.
    pub fn time_passes(&self, compiler: &mut Compiler, text: &[u8], name: &str) -> Outcome<(Passes, u32)> {
        let mut options = Options::default();
        options.time_passes = true;
        let (mut passes, mut instructions) = (Passes::default(), 0);
        for round in 0..self.repeat {
            let start = Instant::now();
            let (module, target) = self.read(text, name)?;
            let reading = start.elapsed();
            let compiled = compiler.compile(module, &target, &options)?;
            instructions = compiled.kernels.iter().map(|kernel| kernel.instructions).sum();
            for &(pass, time) in [("read", reading)].iter().chain(&compiled.pass_times) {
                let best = passes.of(pass);
                *best = if round == 0 { time.as_secs_f64() } else { best.min(time.as_secs_f64()) };
            }
        }
        Ok((passes, instructions))
    }

    pub fn time_command(&self, program: &Path, flags: &[&str], input: &Path, output: &Path) -> Outcome<f64> {
        let mut command = Command::new(program);
        command.args(flags).arg(input).arg("-o").arg(output);
        self.shortest(|| {
            let output = command.output().map_err(|error| format!("{}: {error}", program.display()))?;
            let complaint = || String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or("it failed").into();
            if output.status.success() { Ok(()) } else { Err(complaint()) }
        })
    }

    /// Times `llc` or `opt`.
    pub fn time_llvm(&self, program: &Path, flags: &[&str], input: &Path, output: &Path) -> Outcome<f64> {
        let flags = [&["-mtriple=amdgcn-amd-amdhsa", "-mcpu", &self.target, "-disable-verify"], flags].concat();
        self.time_command(program, &flags, input, output)
    }
}
