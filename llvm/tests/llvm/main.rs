//! The reader and the writer from the outside. What a program means is judged by running it.

mod meaning;
mod modes;
mod promises;
mod refusals;
mod robustness;
mod writing;

use wavelift_ir::interp::{self, Architecture, Argument, Launch};
use wavelift_ir::{Error, Module, verify};

/// Uses most of the language, and writes bytes that depend on it.
const SAMPLE: &str = include_str!("sample.ll");

fn try_read(text: &str) -> Result<Module, Error> {
    let module = wavelift_llvm::parse(text, "test.ll", &Default::default())?;
    verify(&module).map(|()| module)
}

#[track_caller]
fn read(text: &str) -> Module {
    try_read(text).unwrap_or_else(|error| panic!("{error}"))
}

/// What one work-item of `@test` leaves in the 64 bytes of its first argument.
#[track_caller]
fn run(module: &Module, more: &[Argument]) -> Vec<u8> {
    let args = [&[Argument::Buffer(&[0; 64])], more].concat();
    let launch = Launch { kernel: "test", grid: [1; 3], block: [1; 3], dynamic_lds: 0, args: &args };
    let finished = interp::run(module, &launch, &interp::Options::new(Architecture::Rdna3, 32));
    let mut finished = finished.unwrap_or_else(|error| panic!("{error}\n{module}"));
    assert_eq!(finished.poison[0], [], "{module}");
    finished.buffers.swap_remove(0)
}

/// A module whose kernel stores `%r`. `|` ends a line.
fn kernel(rest: &str, ty: &str, body: &str) -> String {
    let body = body.replace('|', "\n");
    let head = "define amdgpu_kernel void @test(ptr addrspace(1) %out)";
    format!("{head} {{\n{body}\nstore {ty} %r, ptr addrspace(1) %out\nret void\n}}\n{rest}")
}

/// The bits of `%r`.
#[track_caller]
fn value(rest: &str, ty: &str, body: &str) -> u128 {
    u128::from_le_bytes(run(&read(&kernel(rest, ty, body)), &[])[..16].try_into().unwrap())
}
