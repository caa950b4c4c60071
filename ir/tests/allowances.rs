//! Both edges of each allowance of `Options::leeway`: what is too narrow blames a right compiler, and what is too wide
//! lets a wrong one pass. `docs/fuzzing.md` lists the allowances.

use std::ops::RangeInclusive;

use wavelift_ir::interp::{Architecture, Argument, Launch, Options, run};

const ONE: u64 = 0x3f80_0000;
const NEGATIVE: u64 = 0x8000_0000;
const INFINITY: u64 = 0x7f80_0000;

/// Whether the `%r` of `body` may have some bits, or `None` if it may be anything. A `;` ends a line.
fn allowance(body: &str) -> Option<impl Fn(u64) -> bool + use<>> {
    let text = format!("kernel @k(%out: p1) {{\n{}\nstore %out, %r\nreturn\n}}", body.replace(';', "\n"));
    let module = wavelift_ir::text::parse(&text, "test.wl", Default::default()).unwrap();
    wavelift_ir::verify(&module).unwrap();
    let args = &[Argument::Buffer(&[0; 8])];
    let launch = Launch { kernel: "k", grid: [1; 3], block: [64, 1, 1], dynamic_lds: 0, args };
    let finished = run(&module, &launch, &Options { leeway: true, ..Options::new(Architecture::Cdna4, 64) }).unwrap();
    finished.poison[0].is_empty().then_some(move |bits: u64| match finished.inexact[0].first() {
        Some(inexact) => inexact.allowed.contains(bits),
        None => finished.buffers[0] == bits.to_le_bytes(),
    })
}

#[track_caller]
fn allows(body: &str, right: &[u64], wrong: &[u64]) {
    let allows = allowance(body).unwrap_or_else(|| panic!("it may be anything: {body}"));
    let allowed: Vec<u64> = right.iter().chain(wrong).copied().filter(|&bits| allows(bits)).collect();
    assert!(allowed == right, "{allowed:x?} are allowed, not {right:x?}: {body}");
}

/// Both ends are allowed, and neither of their outer neighbours.
#[track_caller]
fn spans(body: &str, range: RangeInclusive<u64>) {
    allows(body, &[*range.start(), *range.end()], &[range.start() - 1, range.end() + 1]);
}

#[track_caller]
fn within(body: &str, center: u64, steps: u64) {
    spans(body, center - steps..=center + steps);
}

#[track_caller]
fn is_open(body: &str) {
    assert!(allowance(body).is_none(), "{body}");
}

fn single(value: f32) -> u64 {
    value.to_bits().into()
}

/// The f32 values that are at most `error` from the positive `truth`.
fn near(truth: f64, error: f64) -> RangeInclusive<u64> {
    let (low, high) = ((truth - error) as f32, (truth + error) as f32);
    single(low) + u64::from(f64::from(low) < truth - error)..=single(high) - u64::from(f64::from(high) > truth + error)
}

/// Of a normal f32.
fn ulp(value: f64) -> f64 {
    2f64.powi(value.log2().floor() as i32 - 23)
}

#[test]
fn either_zero_needs_nsz_or_a_tie_of_fmin_or_fmax() {
    allows("%r: f32 = fmul -1.0, 0.0", &[NEGATIVE], &[0]);
    allows("%r: f32 = fmul -1.0, 0.0 [nsz]", &[0, NEGATIVE], &[1, NEGATIVE | 1]);
    allows("%r: f32 = fdiv 1.0, 0.0 [nsz]", &[INFINITY, NEGATIVE | INFINITY], &[0, INFINITY - 1]);
    allows("%r: f32 = fmin 0.0, -0.0", &[0, NEGATIVE], &[1]);
    allows("%r: f32 = fmax -0.0, -0.0", &[NEGATIVE], &[0]);
    allows("%r: f32 = fminimum 0.0, -0.0", &[NEGATIVE], &[0]);
}

#[test]
fn fmuladd_is_fused_or_not_and_nothing_between() {
    // The square of 1 + 2^-12 is 1 + 2^-11 + 2^-24, whose last term rounding loses.
    let (unfused, fused) = (0x3a00_0000, 0x3a00_0400);
    allows("%r: f32 = fmuladd 0x3f800800, 0x3f800800, -1.0", &[unfused, fused], &[unfused + 1, fused - 1, fused + 1]);
    allows("%r: f32 = fma 0x3f800800, 0x3f800800, -1.0 [contract]", &[fused], &[unfused, fused + 1]);
}

#[test]
fn a_product_is_not_fused_with_a_sum_in_another_mode() {
    let sum = |mode| format!("%p: f32 = fmul 0x3f800800, 0x3f800800 [contract]; %r: f32 = fadd %p, -1.0 [{mode}]");
    let (unfused, fused) = (0x3a00_0000, 0x3a00_0400);
    allows(&sum("contract"), &[unfused, fused], &[]);
    allows(&sum("contract, f32.round=zero"), &[unfused], &[fused]);
}

#[test]
fn a_product_is_fused_through_a_widening_with_its_sign_and_not_through_other_arithmetic() {
    // In f16 the square of 1 + 2^-10 loses its last term, 2^-20.
    let square = "%p: f16 = fmul 0x3c01, 0x3c01 [contract]";
    let (unfused, fused) = (single(2f32.powi(-9)), single(2f32.powi(-9) + 2f32.powi(-20)));
    let sum = format!("{square}; %n: f16 = fneg %p; %w: f32 = fpext %n; %r: f32 = fadd %w, 1.0 [contract]");
    allows(&sum, &[NEGATIVE | unfused, NEGATIVE | fused], &[unfused, fused, NEGATIVE | (fused - 1)]);
    let doubled = format!("{square}; %d: f16 = fadd %p, %p; %w: f32 = fpext %d; %r: f32 = fadd %w, -2.0 [contract]");
    within(&doubled, single(2f32.powi(-8)), 0);
    let flushed = "%p: f16 = fmul 0x0400, 0.5 [contract]; %w: f32 = fpext %p [f16_f64.input=preserve-sign]";
    allows(&format!("{flushed}; %r: f32 = fadd %w, 0.0"), &[0], &[single(2f32.powi(-15))]);
}

#[test]
fn a_division_or_a_root_errs_as_far_as_its_flags_say() {
    for (operation, truth) in [("fdiv 5.0, 7.0", 5.0 / 7.0), ("sqrt 3.0", 3f64.sqrt())] {
        within(&format!("%r: f32 = {operation} [contract]"), single(truth as f32), 0);
        for (flags, ulps) in [("ulp=1", 1.0), ("ulp=2", 2.0), ("afn", 4.0)] {
            spans(&format!("%r: f32 = {operation} [{flags}]"), near(truth, ulps * ulp(truth)));
        }
    }
    // The reference and the ends of its range are rounded to f64 too, which may add a step.
    let root = 3f64.sqrt().to_bits();
    allows("%r: f64 = sqrt 3.0 [ulp=1]", &[root - 1, root + 1], &[root - 3, root + 3]);
    allows("%r: f32 = fdiv 1.0, 0.0 [ulp=2.5]", &[INFINITY], &[INFINITY - 1]);
    allows("%r: f32 = fdiv 0.0, 3.0 [ulp=2.5]", &[0], &[1, NEGATIVE]);
}

#[test]
fn arcp_allows_the_product_with_a_reciprocal_that_is_an_ulp_off() {
    let reciprocals = near(1.0 / 7.0, ulp(1.0 / 7.0));
    let [low, high] = [reciprocals.start(), reciprocals.end()].map(|&bits| single(6.0 * f32::from_bits(bits as u32)));
    let direct = near(6.0 / 7.0, ulp(6.0 / 7.0));
    spans("%r: f32 = fdiv 6.0, 7.0 [arcp]", low.min(*direct.start())..=high.max(*direct.end()));
}

#[test]
fn only_contract_on_both_lets_a_division_merge_with_its_root() {
    let quotient = |root, division| format!("%s: f32 = sqrt 9.0 [{root}]; %r: f32 = fdiv 1.0, %s [{division}]");
    within(&quotient("contract", "nsz"), single(1.0 / 3.0), 0);
    within(&quotient("nsz", "contract"), single(1.0 / 3.0), 0);
    spans(&quotient("contract", "contract"), near(1.0 / 3.0, 2.0 * ulp(1.0 / 3.0)));
}

#[test]
fn elementary_functions_have_the_documented_bounds() {
    let x = 2.75f64;
    for (call, truth, ulps) in [
        ("exp2 2.75", x.exp2(), 1.0),
        ("log2 2.75", x.log2(), 1.0),
        ("exp 2.75", x.exp(), 2.0),
        ("exp10 2.75", 10f64.powf(x), 2.0),
        ("log 2.75", x.ln(), 3.0),
        ("log10 2.75", x.log10(), 3.0),
        ("pow 2.75, 1.5", x.powf(1.5), 2.0 + 3.0 * 1.5 * x.log2()),
        ("log 2.75 [afn]", x.ln(), 4.0),
        ("exp 2.75 [afn]", x.exp(), 4.0 * (1.0 + 3.0 * x)),
    ] {
        spans(&format!("%r: f32 = {call}"), near(truth, ulps * ulp(truth)));
    }
    spans("%r: f32 = sin 2.75", near(x.sin(), 2f64.powi(-21)));
    spans("%r: f32 = cos 0.75", near(0.75f64.cos(), 2f64.powi(-21)));
    // e is 1391.76 / 512 in f16.
    spans("%r: f16 = exp 1.0", 0x416f..=0x4170);
    allows("%r: f32 = exp -inf", &[0], &[1]);
    is_open("%r: f32 = exp 2.75 [round=up]");
    is_open("%r: f32 = sin 300.0 [afn]");
}

#[test]
fn a_true_result_just_below_a_power_of_two_errs_in_the_smaller_units() {
    spans("%r: f32 = fdiv 0x3f7fffff, 1.0 [ulp=2]", ONE - 3..=ONE);
    // Unless an f64 can hardly tell it from that power.
    allows("%r: f32 = exp -1.1e-16", &[ONE - 4, ONE + 1], &[ONE - 6, ONE + 3]);
}

#[test]
fn an_approximate_instruction_may_give_either_neighbour() {
    for (call, nearest) in [("rcp 3.0", 1.0 / 3.0), ("rsq 9.0", 1.0 / 3.0), ("sqrt 9.0", 3.0), ("log2 8.0", 3.0)] {
        within(&format!("%r: f32 = hw.{call}"), single(nearest), 1);
    }
    let (third, steps) = ((1f64 / 3.0).to_bits(), 1 << 29);
    allows("%r: f64 = hw.rcp 3.0", &[third - steps, third + steps], &[third - steps - 2, third + steps + 2]);
    allows("%r: f32 = hw.log2 1.0", &[0], &[1]);
    allows("%r: f32 = hw.rcp 0.0", &[INFINITY], &[INFINITY - 1]);
    // The root is the last number below 1, and may err into the next binade. The one before that may not.
    allows("%r: f32 = hw.sqrt 0x3f7ffffe", &[ONE - 2, ONE, ONE + 1], &[ONE - 5, ONE + 2]);
    within("%r: f32 = hw.sqrt 0x3f7ffffc", ONE - 2, 1);
    // A twelfth of a turn.
    allows("%r: f32 = hw.sin 0x3daaaaab", &[single(0.5) + 8], &[single(0.5) + 10]);
}

#[test]
fn a_conversion_or_a_bf16_fma_may_round_twice_only_with_a_flag() {
    // Just above the tie between 1.5 and the next f16, but at the tie once it is an f32.
    let narrowed = |flags| format!("%r: f16 = fptrunc f64 0x3ff8020000000001 [{flags}]");
    within(&narrowed("nsz"), 0x3e01, 0);
    for flags in ["afn", "contract"] {
        allows(&narrowed(flags), &[0x3e00, 0x3e01], &[0x3dff, 0x3e03]);
    }
    // 1.5 times 1 + 2^-7 is a tie, which a tiny negative addend breaks downwards.
    let fma = |flags| format!("%r: bf16 = fma 1.5, 0x3f81, 0x8d80 [{flags}]");
    within(&fma("contract"), 0x3fc1, 0);
    allows(&fma("afn"), &[0x3fc1, 0x3fc2], &[0x3fbf, 0x3fc3]);
}

#[test]
fn a_sum_that_may_be_a_dot_product_errs_by_a_share_of_its_terms() {
    let share = 2f64.powi(-21);
    spans("%r: f32 = fadd 8.0, -5.0 [contract, afn]", near(3.0, 13.0 * share));
    spans("%r: f32 = fma 2.0, 4.0, -5.0 [contract, afn]", near(3.0, 13.0 * share));
    within("%r: f32 = fadd 8.0, -5.0 [contract]", single(3.0), 0);
    within("%r: f32 = fadd 8.0, -5.0 [afn]", single(3.0), 0);
    within("%r: f64 = fadd 8.0, -5.0 [contract, afn]", 3f64.to_bits(), 0);
    let dot = |a, b, c| format!("%a: f16x2 = vector {a}; %b: f16x2 = vector {b}; %r: f32 = fdot2 %a, %b, {c}, false");
    spans(&dot("2.0, 1.0", "4.0, -6.0", "1.0"), near(3.0, 15.0 * share));
    // A denormal factor counts as the least normal one.
    spans(&dot("0x0003, 0.0", "1.0, 0.0", "0.0"), near(3.0 * 2f64.powi(-24), 2f64.powi(-14) * share));
}

#[test]
fn a_matrix_product_may_err_so_at_each_step() {
    let body = "%a: f16x4 = vector 1.0, 1.0, 1.0, 1.0; %b: f16x4 = vector 2.0, -1.0, 3.0, -1.0;
        %c: f32x4 = vector 0.0, 0.0, 0.0, 0.0; %d: f32x4 = mfma.4x4x4.f16.f16.f32 %a, %b, %c, 0, 0, 0;
        %r: f32 = extract %d, 0";
    spans(body, near(3.0, 4.0 * 7.0 * 2f64.powi(-21)));
}

#[test]
fn a_float_atomic_keeps_to_its_mode_unless_it_may_ignore_it() {
    let atomic = |op, operand, flags| {
        format!(
            "%p: p5 = alloca 4; store %p, f32 0x00000001; %old: f32 = atomic.{op} %p, {operand} [relaxed{flags}];
            %r: f32 = load %p"
        )
    };
    allows(&atomic("fadd", "0x00000002", ""), &[3], &[0]);
    allows(&atomic("fadd", "0x00000002", ", ignore_denormal_mode"), &[0, 3], &[1, 2, NEGATIVE]);
    allows(&atomic("fmax", "nan", ""), &[1], &[0x7fc0_0000]);
    is_open(&atomic("fmax", "0x7f800001", ""));
}

#[test]
fn a_scaled_conversion_is_open_only_where_a_flush_would_show() {
    let narrowed = |input, mode| {
        format!(
            "%old: i16x2 = vector 0, 0; %v: i16x2 = cvt_scaled_fp8_f32 %old, {input}, 0.0, 1.0, false [{mode}];
            %r: i32 = bitcast %v"
        )
    };
    within(&narrowed("1.0", "denormal=preserve-sign"), 0x38, 0);
    allows(&narrowed("0x00400000", "denormal=ieee"), &[0], &[1]);
    is_open(&narrowed("0x00400000", "denormal=preserve-sign"));
    // 1 times 2^-20 is a denormal f16.
    let widened =
        |mode| format!("%v: f16x2 = cvt_scaled_f16_fp8 0x38, 0x35800000, false [{mode}]; %r: f16 = extract %v, 0");
    allows(&widened("denormal=ieee"), &[0x10], &[0]);
    allows(&widened("denormal=preserve-sign"), &[0, 0x10], &[0x0f, 0x8000]);
}

#[test]
fn a_value_is_open_only_where_a_flag_or_an_operand_opens_it() {
    is_open("%r: f32 = fmed3 1.0, 3.0, 0x7f800001");
    within("%r: f32 = fmed3 1.0, 3.0, 2.0", single(2.0), 0);
    // The largest f32 may err into an infinity.
    allows("%r: f32 = fdiv 0x7f7fffff, 1.0 [ulp=1]", &[INFINITY - 2, INFINITY], &[INFINITY - 3, INFINITY + 1]);
    is_open("%r: f32 = fdiv 0x7f7fffff, 1.0 [ulp=1, ninf]");
    within("%s: f32 = fadd 1.0, 2.0 [reassoc]; %r: f32 = fadd %s, 4.0", single(7.0), 0);
    within("%s: f32 = fadd 1.0, 2.0; %r: f32 = fadd %s, 4.0 [reassoc]", single(7.0), 0);
    within("%q: f32 = fdiv 6.0, 2.0 [contract]; %r: f32 = fadd %q, 4.0", single(7.0), 0);
}
