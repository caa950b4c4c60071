use wavelift_ir::ErrorKind::{self, Invalid, Limit, Syntax, Unsupported};

use crate::try_read;

#[track_caller]
fn refused(text: &str, kind: ErrorKind, part: &str) {
    let error = try_read(text).expect_err(text);
    assert!(error.kind() == kind && error.message().contains(part), "{:?}: {error}", error.kind());
    assert!(error.place().is_some() && error.to_string().len() < 1000, "{error}");
}

fn function(body: &str) -> String {
    format!("define void @f(i32 %x, ptr %p) {{\n{}\nret void\n}}", body.replace('|', "\n"))
}

#[test]
fn an_error_shows_its_place_and_text() {
    let error = try_read(&function("  %\"é\" = add i32 %x, %y ; why")).unwrap_err();
    assert_eq!(error.to_string(), "test.ll:2:22: %y is not defined\n  %\"é\" = add i32 %x, %y ; why");
}

#[test]
fn bad_instructions() {
    for (body, kind, part) in [
        ("%a = ad i32 1, 2", Syntax, "expected an instruction, found `ad`"),
        ("call void @f(i32 0, ptr null)|stor i32 0, ptr %p", Syntax, "found `stor`"),
        ("%a = add i64 %x, 1", Invalid, "%x is i32, not i64"),
        ("%x = add i32 1, 1", Invalid, "%x is defined twice"),
        ("%a = add i32 %b, 1|%b = add i64 1, 1", Invalid, "used earlier as i32"),
        ("%a = fadd i32 1, 1", Invalid, "does not take i32"),
        ("%a = fadd float 0x3FB999999999999A, 1.0", Syntax, "not a constant of type f32"),
        ("%a = zext i32 %x to i8", Invalid, "cannot turn i32 into i8"),
        ("br label %b|b:|%a = phi i32 [0, %b]", Invalid, "the phi on line 4 has no value"),
        ("br label %nowhere", Invalid, "%nowhere is not defined"),
        ("%a = load i32, ptr %p, align 3", Invalid, "not a power of two"),
        ("%a = load i32, ptr %p, !range !9", Invalid, "!9 is not defined"),
        ("call void @f(i32 0)", Unsupported, "does not match the signature"),
        ("call void @g()", Invalid, "@g is not defined"),
        ("call void @llvm.amdgcn.s.sleep(i32 %x)", Invalid, "must be a constant"),
        ("%a = call i32 @llvm.sqrt.i32(i32 %x)", Unsupported, "(i32) -> (i32)"),
        ("call void @llvm.made.up()", Unsupported, "@llvm.made.up"),
        ("%a = call float @llvm.amdgcn.image.load.1d.f32.i32()", Unsupported, "image intrinsic"),
        (
            "%a = call half @llvm.fptrunc.round(float 1.0, metadata !\"round.tonearestaway\")",
            Unsupported,
            "round.upward",
        ),
        ("invoke void @f() to label %a unwind label %b", Unsupported, "exception handling"),
        ("fence syncscope(\"galaxy\") acquire", Unsupported, "galaxy"),
        ("%a = load fp128, ptr %p", Unsupported, "fp128"),
        ("%a = load i8, ptr addrspace(2) null", Unsupported, "address space 2"),
        ("%a = load i256, ptr %p", Limit, "128 bits"),
        ("%a = load <2000 x i8>, ptr %p", Limit, "1024"),
        ("%a = load [5000 x i8], ptr %p", Limit, "4096"),
        ("%a = alloca [3000000000 x i8]", Limit, "2 GiB"),
    ] {
        refused(&function(body), kind, part);
    }
}

#[test]
fn bad_modules() {
    for (text, kind, part) in [
        ("target triple = \"x86_64-linux-gnu\"", Unsupported, "x86_64"),
        ("define amdgpu_ps void @f() { ret void }", Unsupported, "graphics calling convention `amdgpu_ps`"),
        ("define void @f(...) { ret void }", Unsupported, "variable number"),
        ("define void @f() \"wavelift-round\"=\"even\" { ret void }", Invalid, "nearest, up, down, zero, dynamic"),
        ("define void @f() \"wavelift-rounding\"=\"up\" { ret void }", Invalid, "\"wavelift-round\""),
        ("define void @f() \"denormal-fp-math\"=\"ftz\" { ret void }", Invalid, "ieee, preserve-sign"),
        ("define void @f() { ret void", Syntax, "has no `}`"),
        ("@g = addrspace(3) global i32 0", Unsupported, "LDS"),
        ("@g = thread_local global i32 0", Unsupported, "thread_local"),
        ("@g = global i32 0\n@g = global i32 1", Invalid, "defined twice"),
        ("@g = global [2 x i8] c\"abc\"", Invalid, "does not fit"),
        ("module asm \"s_nop 0\"", Unsupported, "assembly"),
        ("declare void @f()\ndefne void @g() { ret void }", Syntax, "expected `define`"),
        ("@g = global i32 0 align 16", Syntax, "found `align`"),
        ("int main() {}", Syntax, "found `int`"),
        ("%t = type { %t }\n@g = global %t undef", Limit, "contains itself"),
        ("@a = alias i8, ptr @a\n@g = global ptr @a", Limit, "contains itself"),
        ("@g = global [4294967296 x [4294967296 x i8]] undef", Limit, "larger than"),
        ("@g = global { [9999999999 x i8], i8 } { [9999999999 x i8] undef, i8 1 }", Limit, "64 MiB"),
    ] {
        refused(text, kind, part);
    }
}

#[test]
fn deep_nesting_is_refused() {
    let nest = |open: &str, inner: &str, close: &str| open.repeat(50_000) + inner + &close.repeat(50_000);
    refused(&format!("@g = global {} undef", nest("[1 x ", "i8", "]")), Limit, "64 deep");
    refused(&format!("@g = global ptr {}", nest("getelementptr (i8, ptr ", "null", ", i8 1)")), Limit, "64 deep");
    let chain: String =
        (0..99).map(|n| format!("%t{} = type {{ %t{n} }}\n@g{n} = global %t{n} undef\n", n + 1)).collect();
    refused(&format!("%t0 = type {{}}\n{chain}"), Limit, "64 deep");
}

#[test]
fn bitcode_is_recognized() {
    for magic in [b"BC\xC0\xDE\x35\x14", b"\xDE\xC0\x17\x0B\0\0"] {
        let error = try_read(&wavelift_ir::text::decode(magic, "k.bc").unwrap()).unwrap_err();
        assert!(error.message().contains("llvm-dis"), "{error}");
    }
}

#[test]
fn an_unsupported_function_of_a_library_matters_only_if_it_is_used() {
    let library = "define linkonce_odr void @odd() {\ncall void @llvm.made.up()\nret void\n}
        define internal void @between() {\ncall void @odd()\nret void\n}\n";
    assert!(try_read(&(function("") + library)).is_ok());
    refused(&(function("call void @between()") + library), Unsupported, "@llvm.made.up");
}
