//! HIP and OpenCL kernels from source to result: clang, then wavelift, then the emulator.
//!
//! Each `clang/NAME.hip` or `clang/NAME.cl` has a launch file `clang/NAME.json`. Its expected outputs come from
//! reference code on a CPU, and hold for either wave size.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;

use wavelift::{Compiler, Module, Options, Target};
use wavelift_emu::{LaunchFile, Settings};

const PROCESSORS: [&str; 6] = ["gfx1030", "gfx1100", "gfx1201", "gfx90a", "gfx942", "gfx950"];

fn sources() -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/clang");
    let mut paths: Vec<PathBuf> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "hip" || extension == "cl"));
    paths.sort();
    assert!(!paths.is_empty());
    paths
}

fn llvm_ir(source: &Path, level: &str, processor: &str) -> Vec<u8> {
    let mut clang = Command::new("clang-22");
    if source.extension().is_some_and(|extension| extension == "hip") {
        clang.args(["-x", "hip", "--offload-device-only", "-nogpuinc"]).arg(format!("--offload-arch={processor}"));
    } else {
        clang.args(["-cl-std=CL2.0", "--target=amdgcn-amd-amdhsa"]).arg(format!("-mcpu={processor}"));
        // Drops the callable twin that clang emits for each OpenCL kernel.
        clang.args(["-mllvm", "-amdgpu-internalize-symbols"]);
    }
    clang.args([level, "-nogpulib", "-Wall", "-Werror", "-S", "-emit-llvm", "-o", "-"]).arg(source);
    let output = clang.output().expect("clang-22 must be on the PATH");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

fn check(compiler: &mut Compiler, source: &Path, level: &str, processor: &str) -> Result<(), Box<dyn Error>> {
    let module = Module::parse(llvm_ir(source, level, processor), "clang.ll")?;
    let target = Target::for_module(&module, Some(processor))?;
    let compiled = compiler.compile(module, &target, &Options::default())?;
    let file = LaunchFile::read(&source.with_extension("json"))?;
    assert!(file.expectations() > 0, "the launch file of {} checks nothing", source.display());
    let outcome = wavelift_emu::run(&compiled.bytes, &file.launch, &Settings::default())?;
    match file.check(&outcome.buffers).first() {
        Some(mismatch) => Err(mismatch.to_string().into()),
        None => Ok(()),
    }
}

fn check_all(level: &str) {
    let mut compiler = Compiler::default();
    let mut failures = Vec::new();
    for source in sources() {
        for processor in PROCESSORS {
            if let Err(error) = check(&mut compiler, &source, level, processor) {
                failures.push(format!("{} {level} on {processor}: {error}", source.display()));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
#[ignore = "needs LLVM 22"]
fn unoptimized_kernels_give_the_reference_results() {
    check_all("-O0");
}

#[test]
#[ignore = "needs LLVM 22"]
fn optimized_kernels_give_the_reference_results() {
    check_all("-O3");
}
