//! What the interpreter allows where the IR leaves a choice.

use wavelift_ir::interp::{Architecture, Argument, Finished, Launch, Options, run};

use crate::read;

/// Runs `body`, which defines the 32-bit `%r`, and stores that.
fn finish(attributes: &str, body: &str, others: &str) -> Finished {
    let text = format!("kernel @k(%out: p1) [{attributes}] {{\n{body}\nstore %out, %r\nreturn\n}}\n{others}");
    let args = &[Argument::Buffer(&[0; 4])];
    let launch = Launch { kernel: "k", grid: [1; 3], block: [1; 3], dynamic_lds: 0, args };
    run(&read(&text).unwrap(), &launch, &Options { leeway: true, ..Options::new(Architecture::Rdna3, 32) }).unwrap()
}

/// Those of `candidates` that the result may be.
fn allowed(finished: &Finished, candidates: impl IntoIterator<Item = u32>) -> Vec<u32> {
    assert_eq!(finished.poison, [[]]);
    let allows = |bits: &u32| match finished.inexact[0].first() {
        Some(inexact) => inexact.allowed.contains((*bits).into()),
        None => finished.buffers[0] == bits.to_le_bytes(),
    };
    candidates.into_iter().filter(allows).collect()
}

const NEAREST: &str = "round=nearest";

#[test]
fn a_product_may_be_fused_only_if_both_operations_allow_it() {
    // The square of 1 + 2^-12 is 1 + 2^-11 + 2^-24, whose last term rounding loses.
    let (unfused, fused) = (0x3a00_0000, 0x3a00_0400);
    let square = |flags| format!("function @square(%x: f32) -> f32 {{\n%p: f32 = fmul %x, %x [{flags}]\nreturn %p\n}}");
    let sum =
        |flags| format!("%p: f32 = call @square(0x3f800800)\n%n: f32 = fneg %p\n%r: f32 = fsub -1.0, %n [{flags}]");
    let results = |multiply, add| allowed(&finish(NEAREST, &sum(add), &square(multiply)), unfused - 9..fused + 9);
    assert_eq!(results("contract", "contract"), [unfused, fused]);
    assert_eq!(results("nsz", "contract"), [unfused]);
    assert_eq!(results("contract", "nsz"), [unfused]);
}

#[test]
fn a_product_that_widening_would_flush_may_be_fused() {
    let body = "%p: f16 = fmul 0x0400, 0.5 [contract]\n%w: f32 = fpext %p\n%r: f32 = fadd %w, 0.0 [contract]";
    let (finished, results) = (finish("f16_f64.input=preserve-sign", body, ""), [0, 0x3800_0000]);
    assert_eq!(allowed(&finished, results), results);
}

#[test]
fn a_flush_is_optional_for_a_result_and_required_for_an_input() {
    let candidates = [0, 0x8000_0000, 0x8040_0000];
    let half_of_least = "%r: f32 = fmul 0x80800000, 0.5";
    assert_eq!(allowed(&finish("denormal=preserve-sign", half_of_least, ""), candidates), [0x8000_0000, 0x8040_0000]);
    assert_eq!(allowed(&finish("denormal=positive-zero", half_of_least, ""), candidates), [0, 0x8040_0000]);
    assert_eq!(allowed(&finish(NEAREST, half_of_least, ""), candidates), [0x8040_0000]);
    let read_again = "%d: f32 = fmul 0x80800000, 0.5\n%r: f32 = fmul %d, 1.0";
    assert_eq!(allowed(&finish("denormal=preserve-sign", read_again, ""), candidates), [0x8000_0000]);
}

#[test]
fn an_error_bound_counts_from_the_true_result() {
    // A third is 2/3 of an ulp above 0x3eaaaaaa.
    let third =
        |flags| allowed(&finish(NEAREST, &format!("%r: f32 = fdiv 1.0, 3.0 [{flags}]"), ""), 0x3eaa_aaa0..0x3eaa_aab5);
    assert_eq!(third("nsz"), [0x3eaa_aaab]);
    assert_eq!(third("ulp=1"), [0x3eaa_aaaa, 0x3eaa_aaab]);
    assert_eq!(third("ulp=2.5"), Vec::from_iter(0x3eaa_aaa9..=0x3eaa_aaad));
}

#[test]
fn a_nan_may_be_any_nan_and_nothing_else() {
    let candidates = [0, 0x7f80_0000, 0x7f80_0001, 0xffc0_1234];
    assert_eq!(allowed(&finish(NEAREST, "%r: f32 = fdiv 0.0, 0.0", ""), candidates), candidates[2..]);
    assert_eq!(allowed(&finish(NEAREST, "%r: f32 = canonicalize 0x7f800001", ""), candidates), candidates[3..]);
    let tested = "%n: f32 = fdiv 0.0, 0.0\n%u: i1 = fcmp.uno %n, %n\n%r: i32 = select %u, 5, 6";
    assert_eq!(allowed(&finish(NEAREST, tested, ""), 0..9), [5]);
}

#[test]
fn an_inexact_value_keeps_its_bounds_through_memory_and_arithmetic() {
    let body = "%e: f32 = exp 0.0\n%slot: p5 = alloca 4\nstore %slot, %e\n%l: f32 = load %slot\n%r: f32 = fmul %l, 2.0";
    assert_eq!(
        allowed(&finish(NEAREST, body, ""), 0x3fff_fff0..0x4000_0010),
        Vec::from_iter(0x3fff_fffc..=0x4000_0002)
    );
}

#[test]
fn what_could_be_almost_anything_is_poison() {
    for body in [
        "%n: f32 = fdiv 0.0, 0.0\n%bits: i32 = bitcast %n\n%r: i32 = mul %bits, 3",
        "%s: f32 = fadd 1.0, 0.1 [reassoc]\n%r: f32 = fadd %s, 0.3 [reassoc]",
        "%r: f32 = fdiv 1.0, 0x00000001 [afn]",
    ] {
        assert_eq!(finish(NEAREST, body, "").poison, [[0, 1, 2, 3]], "{body}");
    }
}
