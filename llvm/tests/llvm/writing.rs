use std::io::Write;
use std::process::{Command, Stdio};

use wavelift_ir::{ErrorKind, Module};
use wavelift_llvm::write;

use crate::{SAMPLE, read, run};

/// What LLVM has no single instruction for.
const OWN_OPERATIONS: &str = r#"
global @"odd \22name": p1 [size=24, align=8] = "\01\02", @"odd \22name" [at=8, plus=1]
kernel @test(%out: p1) {
  %a: i64 = umul_high -1, 5
  %b: i1 = overflow.sadd i32 2147483647, 1
  %halves: i32x2 = bitcast %out
  %again: p1 = bitcast %halves
  %e: i32 = frexp_exponent f32 24.0
  %h: f16 = fptrunc f32 2049.0 [round=up]
  %field: p1 = ptr_add @"odd \22name", 8
  %inner: p1 = load %field [align=8]
  %byte: i8 = load %inner [align=1]
  branch %b, block1(1), block1(2)
block1(%n: i32):
  %low: i32 = trunc %a
  %bits: i16 = bitcast %h
  %wide: i32 = zext %bits
  %read: i32 = zext %byte
  %all: i32x6 = vector %low, %e, %n, %wide, %read, -1
  store %again, %all [align=4]
  return
}"#;

/// Each sum is a tie, so it shows the rounding that was in force.
const ROUNDINGS: &str = r#"
function @follow(%a: f32) -> f32 [never_inline, round=dynamic] {
  %sum: f32 = fadd %a, 0x33800000
  return %sum
}
kernel @test(%out: p1) {
  %up: f32 = fadd f32 1.0, 0x33800000 [round=up]
  %nearest: f32 = fadd f32 1.0, 0x33800000
  %called_up: f32 = call @follow(f32 1.0) [f32.round=up]
  %called: f32 = call @follow(f32 1.0)
  %all: f32x4 = vector %up, %nearest, %called_up, %called
  store %out, %all [align=4]
  return
}"#;

const FLUSHING_CALLEE: &str = r#"
function @g(%a: f32) -> f32 [f32.denormal=preserve-sign] {
  %sum: f32 = fadd %a, %a
  return %sum
}
kernel @test(%out: p1, %a: f32) {
  %b: f32 = call @g(%a)
  store %out, %b [align=4]
  return
}"#;

fn own(text: &str) -> Module {
    let module = wavelift_ir::text::parse(&format!("wavelift 1\n{text}"), "test.wl", Default::default());
    module.and_then(|module| wavelift_ir::verify(&module).map(|()| module)).unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn what_is_written_reads_back_with_the_same_meaning() {
    for module in [read(SAMPLE), own(OWN_OPERATIONS), own(ROUNDINGS)] {
        assert_eq!(run(&read(&write(&module).unwrap()), &[]), run(&module, &[]));
    }
}

#[test]
fn a_callee_with_another_denormal_mode_is_wrapped() {
    let text = write(&own(FLUSHING_CALLEE)).unwrap();
    let mut rest = text.as_str();
    for part in ["s.getreg", "or i32 %inherited, 12", "s.setreg", "call float @\"g.body\"", "i32 %outer)"] {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("no {part} in {text}")).1;
    }
}

#[test]
fn a_mode_that_llvm_would_ignore_is_an_error() {
    for (line, part) in [
        ("%b: f32 = exp10 %a [round=up]", "no constrained form"),
        ("%b: f32 = fmul %a, %a [f32.denormal=preserve-sign]", "`fmul` in a denormal mode"),
    ] {
        let error = write(&own(&format!("kernel @f(%a: f32) {{\n{line}\nreturn\n}}"))).unwrap_err();
        assert!(error.kind() == ErrorKind::Unsupported && error.message().contains(part), "{error}");
        assert_eq!(error.place().unwrap().line, 3);
    }
}

#[test]
#[ignore = "needs LLVM 22"]
fn llc_compiles_the_sample_and_what_is_written() {
    let modules = [read(SAMPLE), own(OWN_OPERATIONS), own(ROUNDINGS), own(FLUSHING_CALLEE)];
    for text in modules.iter().map(|module| write(module).unwrap()).chain([SAMPLE.to_owned()]) {
        let mut llc = Command::new("llc-22");
        let mut llc = llc.args(["-mcpu=gfx1100", "-filetype=null"]).stdin(Stdio::piped()).spawn().unwrap();
        llc.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
        assert!(llc.wait().unwrap().success(), "{text}");
    }
}
