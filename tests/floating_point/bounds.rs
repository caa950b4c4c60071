//! The error bounds in `docs/floating-point.md`, with the hardware's approximations at their worst.

use fastrand::Rng;

use crate::format::{Arithmetic, Format};
use crate::support::{FLUSH, Kernel, TARGETS, at_worst, sweep_size};

/// The error allowed for some operands, given the size of an ulp of the true result.
type Bound<'a> = &'a dyn Fn([f64; 2], f64) -> f64;

fn check(format: Format, body: &str, truth: fn(f64, f64) -> f64, bound: Bound) {
    let mut rng = Rng::with_seed(7);
    let operands = |index: usize| match format.operands(&mut rng, Arithmetic::Div) {
        [a, b, _] if index.is_multiple_of(2) => [a, b],
        _ => [(); 2].map(|()| format.nearest((rng.f64() - 0.5) * 2f64.powi(rng.i32(-2..10)))),
    };
    let rows: Vec<[u64; 2]> = (0..sweep_size(1024)).map(operands).collect();
    let smallest = 2f64.powi(1 - format.bias());
    let largest = format.value(format.infinity() - 1);
    for (turn, target) in TARGETS.into_iter().enumerate() {
        let flushes = turn >= 3;
        let kernel = Kernel::of(format.name(), 2, &body.replace('S', format.suffix()));
        let kernel = kernel.attributes(if flushes { FLUSH } else { "" });
        for (row, found) in rows.iter().zip(kernel.run(target, &at_worst(turn), &rows)) {
            let read =
                |bits| format.value(if flushes && format.is_denormal(bits) { bits & format.sign() } else { bits });
            let (args, found) = (row.map(read), format.value(found));
            let exact = truth(args[0], args[1]);
            // The true value is itself rounded to f64, and perhaps across a power of two.
            let binade = f64::from_bits(exact.abs().next_up().clamp(smallest, largest).to_bits() >> 52 << 52);
            let allowed = bound(args, binade / 2f64.powi(format.fraction_bits() as i32));
            let is_close = found == exact
                || found.is_nan() && exact.is_nan()
                || (found - exact).abs() <= allowed * (1.0 + 1e-6)
                || allowed == f64::INFINITY
                || found.is_infinite() && exact * found.signum() + allowed > largest
                || flushes && found == 0.0 && exact.abs() - allowed < smallest;
            assert!(is_close, "{target}: {args:?} gave {found:e}, not {exact:e} ± {allowed:e}, in\n{}", kernel.text());
        }
    }
}

fn within(format: Format, ulps: f64, body: &str, truth: fn(f64, f64) -> f64) {
    check(format, body, truth, &|_, ulp| ulps * ulp);
}

#[test]
fn fpmath_is_kept() {
    for format in [Format::F16, Format::BF16, Format::F32] {
        within(format, 1.0, "%r = fdiv T 1.0, %b, !fpmath !1", |_, b| 1.0 / b);
        within(format, 1.0, "%r = fdiv T %a, %b, !fpmath !1", |a, b| a / b);
        within(format, 2.5, "%r = fdiv T %a, %b, !fpmath !2", |a, b| a / b);
        within(format, 2.5, "%r = fdiv T %a, 3.0, !fpmath !2", |a, _| a / 3.0);
        within(format, 1.0, "%r = call T @llvm.sqrt.S(T %a), !fpmath !1", |a, _| a.sqrt());
        let rsq = "%s = call contract T @llvm.sqrt.S(T %a), !fpmath !1; %r = fdiv contract T 1.0, %s, !fpmath !1";
        // In bf16 the two stay apart, each with its own rounding.
        within(format, if format == Format::BF16 { 2.0 } else { 1.0 }, rsq, |a, _| 1.0 / a.sqrt());
    }
    within(Format::F64, 1.0, "%r = call T @llvm.sqrt.S(T %a), !fpmath !1", |a, _| a.sqrt());
}

#[test]
fn afn_doubles_are_an_ulp_off_in_the_normal_range() {
    let is_moderate = |x: f64| !x.is_finite() || x == 0.0 || (1e-100..1e100).contains(&x.abs());
    let bound: Bound = &|args, ulp| if args.into_iter().all(is_moderate) { ulp } else { f64::INFINITY };
    check(Format::F64, "%r = fdiv afn T %a, %b", |a, b| a / b, bound);
    within(Format::F64, 1.0, "%r = call afn T @llvm.sqrt.S(T %a)", |a, _| a.sqrt());
    within(Format::F64, 2.0, "%s = call afn T @llvm.sqrt.S(T %a); %r = fdiv afn T 1.0, %s", |a, _| 1.0 / a.sqrt());
}

#[test]
fn exponentials_and_logarithms() {
    type Case = (&'static str, f64, fn(f64, f64) -> f64);
    let cases: [Case; 6] = [
        ("exp2", 1.0, |a, _| a.exp2()),
        ("exp", 2.0, |a, _| a.exp()),
        ("exp10", 2.0, |a, _| 10f64.powf(a)),
        ("log2", 1.0, |a, _| a.log2()),
        ("log", 3.0, |a, _| a.ln()),
        ("log10", 3.0, |a, _| a.log10()),
    ];
    for (name, ulps, truth) in cases {
        let body = format!("%r = call T @llvm.{name}.S(T %a)");
        within(Format::F32, ulps, &body, truth);
        within(Format::F16, 1.0, &body, truth);
        within(Format::BF16, 1.0, &body, truth);
    }
}

#[test]
fn sine_and_cosine_over_the_whole_range() {
    let bound: Bound = &|[a, _], ulp| if a.abs() < 2f64.powi(-12) { 2.0 * ulp } else { 2f64.powi(-21) };
    check(Format::F32, "%r = call T @llvm.sin.S(T %a)", |a, _| a.sin(), bound);
    check(Format::F32, "%r = call T @llvm.cos.S(T %a)", |a, _| a.cos(), &|_, _| 2f64.powi(-21));
    check(Format::F16, "%r = call T @llvm.sin.S(T %a)", |a, _| a.sin(), &|_, ulp| ulp + 2f64.powi(-21));
}

#[test]
fn powers() {
    let bound: Bound = &|[a, b], ulp| (2.0 + 3.0 * (b * a.abs().log2()).abs().min(200.0)) * ulp;
    check(Format::F32, "%r = call T @llvm.pow.S(T %a, T %b)", f64::powf, bound);
    let whole = "%n = call T @llvm.trunc.S(T %b); %r = call T @llvm.pow.S(T %a, T %n)";
    check(Format::F32, whole, |a, b| a.powf(b.trunc()), bound);
}

#[test]
fn double_precision_functions_are_refused_by_name() {
    for name in ["exp", "exp2", "log", "log2", "sin", "cos"] {
        let kernel = Kernel::of("double", 1, &format!("%r = call T @llvm.{name}.f64(T %a)"));
        let error = kernel.try_compile("gfx1100", wavelift::Emit::CodeObject).expect_err(name);
        assert!(error.message().contains(&format!("`{name}` on f64")) && error.place().is_some(), "{error}");
    }
}
