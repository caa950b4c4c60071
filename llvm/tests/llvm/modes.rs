use wavelift_ir::Denormal::{Dynamic, Ieee, PositiveZero, PreserveSign};
use wavelift_ir::{Denormal, FpMode, Rounding, TypeMode};
use wavelift_llvm::{Options, parse};

use crate::{kernel, read, run, value};

fn mode_of(text: &str, default_mode: FpMode) -> FpMode {
    parse(text, "test.ll", &Options { default_mode, ..Options::default() })
        .unwrap()
        .functions
        .values()
        .next()
        .unwrap()
        .mode
}

/// Output and input, for f32 and for the rest.
fn denormals(start: &str, attributes: &str) -> [(Denormal, Denormal); 2] {
    let mode = mode_of(
        &format!("define {start} @f() #0 {{ ret void }}\nattributes #0 = {{ {attributes} }}"),
        FpMode::default(),
    );
    [mode.f32, mode.f16_f64].map(|mode| (mode.output, mode.input))
}

#[test]
fn denormal_attributes_name_the_output_first() {
    let flush = (PreserveSign, PreserveSign);
    for (attributes, wanted) in [
        (r#""denormal-fp-math"="preserve-sign,ieee""#, [(PreserveSign, Ieee); 2]),
        (r#""denormal-fp-math-f32"="preserve-sign""#, [flush, (Ieee, Ieee)]),
        (r#""denormal-fp-math-f32"="ieee" "denormal-fp-math"="preserve-sign""#, [(Ieee, Ieee), flush]),
        ("denormal_fpenv(float: preservesign)", [flush, (Ieee, Ieee)]),
        ("denormal_fpenv(dynamic, float: positivezero|ieee)", [(PositiveZero, Ieee), (Dynamic, Dynamic)]),
    ] {
        assert_eq!(denormals("void", attributes), wanted, "{attributes}");
    }
    assert_eq!(denormals("amdgpu_kernel void", "denormal_fpenv(dynamic)"), [(Ieee, Ieee); 2]);
}

#[test]
fn the_default_fills_in_only_what_is_not_said() {
    let own = TypeMode { input: PreserveSign, output: PreserveSign, rounding: Rounding::Zero };
    let text = r#"define void @f() "denormal-fp-math-f32"="ieee" "wavelift-round-f32"="up" { ret void }"#;
    let mode = mode_of(text, FpMode { f32: own, f16_f64: own });
    assert_eq!(mode, FpMode { f32: TypeMode { rounding: Rounding::Up, ..TypeMode::default() }, f16_f64: own });
}

#[test]
fn setting_the_rounding_makes_dynamic_what_is_not_named() {
    let text = r#"define void @f() "wavelift-round-f32"="down" { call void @llvm.set.rounding(i32 2) ret void }"#;
    let mode = mode_of(text, FpMode::default());
    assert_eq!((mode.f32.rounding, mode.f16_f64.rounding), (Rounding::Down, Rounding::Dynamic));
    let body = "br label %set|add:|%r = fadd float 1.0, 0x3E10000000000000|br label %end
        set:|call void @llvm.set.rounding(i32 2)|br label %add|end:";
    assert_eq!(value("", "float", body), 0x3f80_0001);
}

#[test]
fn an_instruction_may_have_its_own_rounding() {
    let tail = r#"metadata !"round.downward", metadata !"fpexcept.strict") strictfp"#;
    let divide = format!("%r = call float @llvm.experimental.constrained.fdiv.f32(float 1.0, float 3.0, {tail}");
    assert_eq!(value("", "float", &divide), 0x3eaa_aaaa);
    let narrow = r#"%r = call half @llvm.fptrunc.round.f16.f32(float 2049.0, metadata !"round.upward")"#;
    assert_eq!(value("", "half", narrow), 0x6801);
}

#[test]
fn keeping_conversions_ignore_the_flushing_of_half() {
    let flushing = |ty, body| {
        let text = kernel("", ty, body).replace("%out) {", r#"%out) "denormal-fp-math"="preserve-sign" {"#);
        u32::from_le_bytes(run(&read(&text), &[])[..4].try_into().unwrap())
    };
    assert_eq!(flushing("float", "%r = fpext half 0xH0001 to float"), 0);
    assert_eq!(flushing("float", "%r = call float @llvm.wavelift.fpext.keep.f32.f16(half 0xH0001)"), 0x3380_0000);
    let narrow = r#"%r = call half @llvm.wavelift.fptrunc.keep.f16.f64(double 1.0e-10, metadata !"round.upward")"#;
    assert_eq!(flushing("half", narrow), 1);
}
