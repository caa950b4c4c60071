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

fn own(text: &str) -> Module {
    let module = wavelift_ir::text::parse(&format!("wavelift 1\n{text}"), "test.wl", Default::default());
    module.and_then(|module| wavelift_ir::verify(&module).map(|()| module)).unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn what_is_written_reads_back_with_the_same_meaning() {
    for module in [read(SAMPLE), own(OWN_OPERATIONS)] {
        assert_eq!(run(&read(&write(&module).unwrap()), &[]), run(&module, &[]));
    }
}

#[test]
fn a_mode_that_llvm_would_ignore_is_an_error() {
    let flushing = "function @g() [denormal=preserve-sign] {\nreturn\n}";
    for (line, part) in [
        ("%b: f32 = fadd %a, %a [round=up]", "`fadd` in a rounding mode"),
        ("%b: f32 = fmul %a, %a [f32.denormal=preserve-sign]", "`fmul` in a denormal mode"),
        ("call @g()", "another denormal mode"),
    ] {
        let error = write(&own(&format!("kernel @f(%a: f32) {{\n{line}\nreturn\n}}\n{flushing}"))).unwrap_err();
        assert!(error.kind() == ErrorKind::Unsupported && error.message().contains(part), "{error}");
        assert_eq!(error.place().unwrap().line, 3);
    }
}

#[test]
#[ignore = "needs LLVM 22"]
fn llc_compiles_the_sample_and_what_is_written() {
    for text in [SAMPLE.to_owned(), write(&read(SAMPLE)).unwrap(), write(&own(OWN_OPERATIONS)).unwrap()] {
        let mut llc = Command::new("llc-22");
        let mut llc = llc.args(["-mcpu=gfx1100", "-filetype=null"]).stdin(Stdio::piped()).spawn().unwrap();
        llc.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
        assert!(llc.wait().unwrap().success(), "{text}");
    }
}
