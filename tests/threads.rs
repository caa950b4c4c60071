//! A module's output does not depend on how many threads compile it, or on which buffers they keep.

use std::fmt::Write;

use wavelift::{Compiled, Compiler, Error, Module, Options, Target};

/// Kernels of different lengths, which share a function. Those numbered in `faulty` cannot be compiled.
fn module(faulty: &[usize]) -> String {
    let mut text = "define float @shared(float %x) noinline {\n %y = fdiv float 1.0, %x\n ret float %y\n}\n".to_owned();
    for kernel in 0..24 {
        writeln!(text, "@tile{kernel} = addrspace(3) global [64 x float] undef, align {}", 4 << (kernel % 3)).unwrap();
        writeln!(text, "define amdgpu_kernel void @k{kernel}(ptr addrspace(1) %out, float %x0) {{").unwrap();
        let steps = kernel * 7 % 10 + 1;
        for step in 0..steps {
            writeln!(text, "%q{step} = fdiv float %x{step}, {}.0", kernel + 3).unwrap();
            writeln!(text, "store volatile float %q{step}, ptr addrspace(3) @tile{kernel}").unwrap();
            writeln!(text, "%x{} = call float @shared(float %q{step})", step + 1).unwrap();
        }
        if faulty.contains(&kernel) {
            text += "call void asm sideeffect \"v_no_such_instruction\", \"\"()\n";
        }
        writeln!(text, "store float %x{steps}, ptr addrspace(1) %out\nret void\n}}").unwrap();
    }
    text
}

fn compile(compiler: &mut Compiler, text: &str, target: &Target, threads: usize) -> Result<Compiled, Error> {
    let mut options = Options::default();
    (options.threads, options.explain) = (threads, true);
    compiler.compile(Module::parse(text, "many.ll")?, target, &options)
}

#[test]
fn the_output_is_the_same() {
    let (text, mut compiler) = (module(&[]), Compiler::default());
    for target in ["gfx942", "gfx1100"].map(|id| id.parse().unwrap()) {
        let alone = compile(&mut Compiler::default(), &text, &target, 1).unwrap();
        assert_eq!(alone.kernels.len(), 24);
        for threads in [0, 2, 5, usize::MAX] {
            let shared = compile(&mut compiler, &text, &target, threads).unwrap();
            assert!(format!("{shared:?}") == format!("{alone:?}"), "{threads} threads for {target}");
        }
    }
}

#[test]
fn the_first_error_is_reported() {
    let (text, target) = (module(&[7, 8, 20]), "gfx1100".parse().unwrap());
    let error = |threads| compile(&mut Compiler::default(), &text, &target, threads).unwrap_err().to_string();
    assert!(error(1).contains("k7"), "{}", error(1));
    assert_eq!(error(4), error(1));
}

#[test]
fn freeing_buffers_early_changes_nothing() {
    let target = "gfx942".parse().unwrap();
    for text in [include_str!("../examples/saxpy.ll"), &module(&[])] {
        let parse = || Module::parse(text, "kernel.ll").unwrap();
        let kept = Compiler::default().compile(parse(), &target, &Options::default()).unwrap();
        assert!(Compiler::compile_once(parse(), &target, &Options::default()).unwrap().bytes == kept.bytes);
    }
}
