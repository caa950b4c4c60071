//! For each decision: the cheap form appears where it is legal, and the result is exact where it is not.

use wavelift::{Contract, Emit};

use crate::support::{FLUSH, FLUSH_F32, Kernel, TARGETS, at_worst, single};

const SMALLEST_NORMAL: u64 = 0x0080_0000;
const NEGATIVE: u64 = 0x8000_0000;
const SIGNALLING: u64 = 0x7fa0_0000;
const POSITIVE_ZERO: &str = r#""denormal-fp-math"="positive-zero""#;

fn multiply_add(ty: &str, flags: &str) -> Kernel {
    Kernel::of(ty, 3, &format!("%p = fmul {flags} T %a, %b; %r = fadd {flags} T %p, %c"))
}

/// (1 + 2^-23)^2 - (1 + 2^-22), which is 2^-46 if fused and 0 if not.
const FUSION_PROBE: [u64; 3] = [0x3f80_0001, 0x3f80_0001, 0xbf80_0002];
const FUSED: u64 = 0x2880_0000;

#[test]
fn fma_exactly_where_it_is_allowed() {
    let mul_add = Kernel::of("float", 3, "%r = call T @llvm.fmuladd.f32(T %a, T %b, T %c)");
    let half_flagged = Kernel::of("float", 3, "%p = fmul T %a, %b; %r = fadd contract T %p, %c");
    for target in TARGETS {
        for kernel in
            [multiply_add("float", "contract"), multiply_add("float", "").contract(Contract::Fast), mul_add.clone()]
        {
            kernel.expect(target, "v_fma", 1).gives(target, FUSION_PROBE, FUSED);
            kernel.contract(Contract::Off).gives(target, FUSION_PROBE, 0);
        }
        multiply_add("float", "").gives(target, FUSION_PROBE, 0);
        half_flagged.gives(target, FUSION_PROBE, 0);
        multiply_add("half", "contract").attributes(FLUSH).expect(target, "v_fma", 1);
        multiply_add("<2 x half>", "contract").expect(target, "v_pk_fma", 1);
        multiply_add("double", "contract").expect(target, "v_fma", 1);
    }
}

#[test]
fn fma_through_negation_and_into_every_user() {
    let body = "%p = fmul contract T %a, %b; %n = fneg T %p; %x = fsub contract T %n, %c; %y = fadd contract T %p, %d;
        %r = call T @llvm.copysign.f32(T %x, T %y)";
    let [a, b, c] = FUSION_PROBE;
    for target in TARGETS {
        let kernel = Kernel::of("float", 4, body);
        kernel.expect(target, "v_fma", 2).expect(target, "v_mul_f32", 0).gives(target, [a, b, c, 0], FUSED);
    }
}

#[test]
fn no_fma_across_modes() {
    let upward = r#"define internal float @up(float %a, float %b) "wavelift-round"="up" {;
        %p = fmul contract float %a, %b; ret float %p; }"#;
    let kernel = Kernel::of("float", 3, "%p = call T @up(T %a, T %b); %r = fadd contract T %p, %c").beside(upward);
    kernel.gives("gfx1100", FUSION_PROBE, single(f32::EPSILON));
}

#[test]
fn mad_only_where_the_mode_flushes() {
    let denormal_product = [SMALLEST_NORMAL, single(0.5), 0];
    for target in TARGETS {
        let (kernel, has_mad) = (multiply_add("float", ""), target == "gfx90a");
        let flushing = kernel.attributes(FLUSH);
        assert_eq!(flushing.count(target, "v_mad_f32") + flushing.count(target, "v_mac_f32"), usize::from(has_mad));
        flushing.gives(target, FUSION_PROBE, 0).gives(target, denormal_product, 0);
        kernel.gives(target, denormal_product, SMALLEST_NORMAL / 2);
        let keeps_inputs = kernel.attributes(r#""denormal-fp-math"="preserve-sign,ieee""#);
        keeps_inputs.gives(target, [1, single(2f32.powi(23)), 0], SMALLEST_NORMAL);
        multiply_add("half", "").attributes(FLUSH).expect(target, "v_mad_f16", target.starts_with("gfx9").into());
    }
}

#[test]
fn mixed_precision_where_both_types_read_denormals_alike() {
    let body = "%x = fpext T %a to float; %r = call float @llvm.fma.f32(float %x, float %b, float %c)";
    let kernel = Kernel::new("float", &["half", "float", "float"], body);
    let (inputs, exact) = ([1, single(2.0), 0], single(2f32.powi(-23)));
    for target in TARGETS {
        kernel.expect(target, "v_fma_mix_f32", 1).gives(target, inputs, exact);
        kernel.attributes(FLUSH).expect(target, "v_fma_mix_f32", 1).gives(target, inputs, 0);
        kernel.attributes(FLUSH_F32).expect(target, "v_fma_mix_f32", 0).gives(target, inputs, exact);
        let product = Kernel::new("float", &["half", "float"], "%x = fpext T %a to float; %r = fmul float %x, %b");
        product.expect(target, "v_fma_mix_f32", 1).gives(target, [0x8000, single(1.0)], NEGATIVE);
        product.attributes(r#""wavelift-round"="down""#).gives(target, [0, single(1.0)], 0);
    }
}

fn choice(kernel: &Kernel, target: &str, topic: &str) -> &'static str {
    let functions = kernel.compile(target, Emit::CodeObject).functions;
    let mut decisions = functions.iter().flat_map(|function| &function.decisions);
    decisions.find(|decision| decision.topic == topic).map_or("", |decision| decision.choice)
}

#[test]
fn division_forms() {
    for (ty, division, attributes, expected, scales, mantissas) in [
        ("float", "T %a, %b", "", "full division", 2, 0),
        ("float", "arcp T %a, %b", FLUSH, "full division", 2, 0),
        ("float", "T %a, %b, !fpmath !1", FLUSH, "full division", 2, 0),
        ("float", "T %a, %b, !fpmath !2", r#""wavelift-round"="up""#, "full division", 2, 0),
        ("float", "T 1.0, %b, !fpmath !1", FLUSH, "bare rcp", 0, 0),
        ("float", "T 1.0, %b, !fpmath !1", "", "scaled rcp", 0, 1),
        ("float", "T %a, %b, !fpmath !2", FLUSH, "2.5 ulp division", 0, 0),
        ("float", "T %a, %b, !fpmath !2", "", "2.5 ulp division of mantissas", 0, 2),
        ("float", "arcp T %a, %b, !fpmath !1", FLUSH, "bare rcp", 0, 0),
        ("float", "afn T %a, %b", "", "bare rcp", 0, 0),
        ("half", "T %a, %b", "", "division in f32", 0, 0),
        ("half", "arcp T %a, %b", "", "bare rcp", 0, 0),
        ("double", "arcp T %a, %b", "", "full division", 2, 0),
        ("double", "afn T %a, %b", "", "refined rcp", 0, 0),
    ] {
        let kernel = Kernel::of(ty, 2, &format!("%r = fdiv {division}")).attributes(attributes);
        for target in ["gfx1100", "gfx942"] {
            assert_eq!(choice(&kernel, target, "division"), expected, "{division}");
            kernel.expect(target, "v_rcp", 1).expect(target, "v_div_scale", scales).expect(
                target,
                "v_frexp_mant",
                mantissas,
            );
        }
    }
}

#[test]
fn division_by_a_constant_is_a_multiply_only_if_exact_or_allowed() {
    let divide = |by: &str| Kernel::of("float", 1, &format!("%r = fdiv {by}"));
    divide("T %a, 8.0").expect("gfx1100", "v_rcp", 0).gives("gfx1100", [single(3.0)], single(0.375));
    divide("arcp T %a, 3.0").expect("gfx1100", "v_rcp", 0);
    divide("T %a, 3.0").gives("gfx1100", [single(5.0)], single(5.0 / 3.0));
}

#[test]
fn roots_exponentials_and_logarithms_scale_only_for_denormals() {
    let rsq = "%s = call contract T @llvm.sqrt.f32(T %a), !fpmath !1; %r = fdiv contract T 1.0, %s, !fpmath !1";
    for (body, instruction, input, exact) in [
        ("%r = call T @llvm.sqrt.f32(T %a), !fpmath !1", "v_sqrt_f32", 2, single(2f32.powi(-74))),
        ("%s = call T @llvm.sqrt.f32(T %a); %r = fdiv afn T 1.0, %s", "v_rsq_f32", 2, single(2f32.powi(74))),
        (rsq, "v_rsq_f32", 2, single(2f32.powi(74))),
        ("%r = call T @llvm.exp2.f32(T %a)", "v_exp_f32", single(-140.0), 1 << 9),
        ("%r = call T @llvm.log2.f32(T %a)", "v_log_f32", 2, single(-148.0)),
    ] {
        let kernel = Kernel::of("float", 1, body);
        for target in TARGETS {
            kernel.attributes(FLUSH).expect(target, instruction, 1).expect(target, "v_cndmask", 0);
            assert_eq!(kernel.expect(target, instruction, 1).run(target, &Default::default(), &[[input]]), [exact]);
        }
    }
    let at_the_edge = Kernel::of("float", 1, "%r = call T @llvm.exp2.f32(T %a)");
    assert!(at_the_edge.run("gfx1100", &at_worst(1), &[[single(-126.0)]])[0] >= SMALLEST_NORMAL - 1);
    let separate = Kernel::of("float", 1, "%s = call T @llvm.sqrt.f32(T %a); %r = fdiv T 1.0, %s");
    separate.expect("gfx1100", "v_rsq", 0).gives("gfx1100", [single(3.0)], single(1.0 / 3f32.sqrt()));
}

fn dot_product(flags: &str) -> Kernel {
    let lane = |lane| {
        format!(
            "%a{lane} = extractelement T %a, i32 {lane}; %x{lane} = fpext half %a{lane} to float;
            %b{lane} = extractelement T %b, i32 {lane}; %y{lane} = fpext half %b{lane} to float;
            %p{lane} = fmul {flags} float %x{lane}, %y{lane};"
        )
    };
    let body = format!("{}{} %s = fadd {flags} float %p1, %c; %r = fadd {flags} float %p0, %s", lane(0), lane(1));
    Kernel::new("float", &["<2 x half>", "<2 x half>", "float"], &body)
}

#[test]
fn dot2_on_each_target_both_ways() {
    // -2^-24 * 2^-14, and 1 * 3 + 2 * 4 + 5.
    let (tiny, plain) = ([0x8001, 0x0400, 0], [0x4000_3c00, 0x4400_4200, single(5.0)]);
    for (target, folds) in [
        ("gfx90a", [false, false, true]),
        ("gfx942", [true, true, false]),
        ("gfx950", [true, true, false]),
        ("gfx1030", [true, true, false]),
        ("gfx1100", [false, true, false]),
        ("gfx1201", [true, true, false]),
    ] {
        for (attributes, folds) in ["", FLUSH_F32, FLUSH].into_iter().zip(folds) {
            let kernel = dot_product("contract afn").attributes(attributes);
            kernel.expect(target, "v_dot2", folds.into()).gives(target, plain, single(16.0));
            let exact = dot_product("contract").attributes(attributes);
            exact.expect(target, "v_dot2", 0).gives(target, tiny, if attributes == FLUSH { 0 } else { 0xac80_0000 });
        }
        dot_product("contract afn").gives(target, tiny, 0xac80_0000);
        dot_product("afn").expect(target, "v_dot2", 0);
    }
    let functions = dot_product("contract").compile("gfx950", Emit::CodeObject).functions;
    assert!(functions[0].decisions.iter().any(|decision| decision.reason.contains("does not round like two FMAs")));
}

#[test]
fn canonicalize_goes_only_where_it_is_redundant() {
    let of_sum = Kernel::of("float", 2, "%s = fadd T %a, %b; %r = call T @llvm.canonicalize.f32(T %s)");
    let of_load = Kernel::of("float", 1, "%r = call T @llvm.canonicalize.f32(T %a)");
    for target in TARGETS {
        of_sum.expect(target, "v_max", 0).attributes(FLUSH).expect(target, "v_max", 0);
        of_load.gives(target, [SIGNALLING], SIGNALLING | 0x0040_0000).gives(target, [1], 1);
        of_load.attributes(FLUSH).gives(target, [NEGATIVE | 1], NEGATIVE);
        of_load.attributes(POSITIVE_ZERO).gives(target, [NEGATIVE | 1], 0);
        of_sum.attributes(r#""denormal-fp-math"="ieee,preserve-sign""#).gives(
            target,
            [SMALLEST_NORMAL + 1, NEGATIVE | SMALLEST_NORMAL],
            0,
        );
    }
}

#[test]
fn max_quiets_only_what_may_signal() {
    let max = |flags| Kernel::of("float", 2, &format!("%r = call {flags} T @llvm.maxnum.f32(T %a, T %b)"));
    let of_sums =
        "%x = fadd T %a, 1.0; %y = fadd T %b, 1.0; %z = fmul T %a, %b; %m = call T @llvm.maxnum.f32(T %x, T %y);
        %r = call T @llvm.maxnum.f32(T %m, T %z)";
    for target in TARGETS {
        max("nnan").expect(target, "v_max_f32", 1);
        max("").gives(target, [SIGNALLING, single(1.0)], single(1.0));
        let three = Kernel::of("float", 2, of_sums);
        three.expect(target, "v_max3_f32", 1).expect(target, "v_max_f32", 0).gives(
            target,
            [single(3.0), single(2.0)],
            single(6.0),
        );
    }
}

#[test]
fn clamp_and_med3_only_where_nan_gives_the_low_bound() {
    let bounded = |first: &str, second: &str| {
        let [(f, x), (g, y)] = [first, second].map(|call| call.split_once(' ').unwrap());
        Kernel::of(
            "float",
            2,
            &format!(
                "%s = fadd T %a, %b; %m = call T @llvm.{f}.f32(T %s, T {x}); %r = call T @llvm.{g}.f32(T %m, T {y})"
            ),
        )
    };
    let nan = [single(f32::NAN), 0];
    for target in TARGETS {
        let clamp = bounded("maxnum 0.0", "minnum 1.0");
        clamp.expect(target, " clamp", 1).expect(target, "v_max", 0).gives(target, nan, 0).gives(
            target,
            [single(7.0), 0],
            single(1.0),
        );
        clamp.attributes(r#""amdgpu-dx10-clamp"="false""#).gives(target, nan, 0);
        bounded("minnum 1.0", "maxnum 0.0").expect(target, " clamp", 0).gives(target, nan, single(1.0));
        bounded("maxnum 2.0", "minnum 4.0").expect(target, "v_med3", 1).gives(target, nan, single(2.0));
        bounded("minnum 4.0", "maxnum 2.0").gives(target, nan, single(4.0));
    }
}

#[test]
fn omod_only_where_it_may_flush_and_lose_a_sign() {
    let scaled = |flags| Kernel::of("float", 2, &format!("%s = fadd T %a, %b; %r = fmul {flags} T %s, 0.5"));
    let no_ieee_bit = r#""amdgpu-ieee"="false""#;
    let permissive = format!("{FLUSH} {no_ieee_bit}");
    for target in TARGETS {
        scaled("nsz").attributes(&permissive).expect(target, "div:2", 1).gives(target, [single(1.0); 2], single(1.0));
        scaled("").attributes(&permissive).gives(target, [NEGATIVE; 2], NEGATIVE);
        scaled("nsz").attributes(no_ieee_bit).gives(target, [SMALLEST_NORMAL, 0], SMALLEST_NORMAL / 2);
        scaled("nsz").attributes(FLUSH).gives(target, [single(1.0); 2], single(1.0));
    }
}

#[test]
fn positive_zero_costs_only_where_a_sign_can_show() {
    let compare =
        Kernel::new("i32", &["float"; 2], "%p = fmul nsz T %a, %b; %l = fcmp olt T %p, %b; %r = zext i1 %l to i32");
    let product = Kernel::of("float", 2, "%r = fmul T %a, %b").attributes(POSITIVE_ZERO);
    let chain = Kernel::of("float", 1, "%p = fmul T %a, %a; %r = fadd T %p, 1.0").attributes(POSITIVE_ZERO);
    for target in TARGETS {
        compare.attributes(POSITIVE_ZERO).expect(target, "v_cmp_class", 0);
        chain.expect(target, "v_cmp_class", 3);
        product.gives(target, [NEGATIVE | 1, single(1.0)], 0).gives(target, [NEGATIVE, single(1.0)], NEGATIVE);
        product.gives(target, [SMALLEST_NORMAL, single(-0.5)], 0);
    }
}

#[test]
fn moves_never_flush() {
    let body = "%n = fneg T %a; %m = call T @llvm.fabs.f16(T %b); %v = insertelement <2 x half> poison, T %n, i32 0;
        %r = insertelement <2 x half> %v, T %m, i32 1";
    for target in TARGETS {
        Kernel::new("<2 x half>", &["half"; 2], body).attributes(FLUSH).gives(target, [1, 0x8002], 0x0002_8001);
    }
}

#[test]
fn keeping_conversions_ignore_the_function_s_flushing() {
    let load = Kernel::new("float", &["half"], "%r = call float @llvm.wavelift.fpext.keep.f32.f16(T %a)");
    for target in TARGETS {
        load.attributes(FLUSH).gives(target, [1], single(2f32.powi(-24)));
        for (rounding, expected) in
            [("tonearest", 0x8002), ("upward", 0x8001), ("downward", 0x8002), ("towardzero", 0x8001)]
        {
            let body =
                format!(r#"%r = call half @llvm.wavelift.fptrunc.keep.f16.f32(T %a, metadata !"round.{rounding}")"#);
            Kernel::new("half", &["float"], &body).attributes(FLUSH).gives(
                target,
                [single(-1.75 * 2f32.powi(-24))],
                expected,
            );
        }
    }
}

#[test]
fn pairs_of_halves_are_read_and_written_in_place() {
    let narrow =
        |to: &str| Kernel::new(&format!("<2 x {to}>"), &["<2 x float>"], &format!("%r = fptrunc T %a to <2 x {to}>"));
    let widen = Kernel::new("<2 x float>", &["<2 x half>"], "%r = fpext T %a to <2 x float>");
    let swapped =
        "%s = shufflevector T %a, T poison, <2 x i32> <i32 1, i32 0>; %n = fneg T %s; %r = fmul T %n, splat (half 2.0)";
    let singles = single(1.0 + f32::EPSILON) | single(-2.0) << 32;
    for target in TARGETS {
        narrow("half").expect(target, "v_perm", 0).gives(target, [singles], 0xc000_3c00);
        narrow("half").attributes(r#""wavelift-round"="up""#).gives(target, [singles], 0xc000_3c01);
        narrow("half").attributes(r#""wavelift-round"="zero""#).expect(target, "rtz_f16_f32", 1).gives(
            target,
            [singles],
            0xc000_3c00,
        );
        narrow("bfloat").expect(target, "v_cvt_pk_bf16", (target == "gfx950").into()).gives(
            target,
            [singles],
            0xc000_3f80,
        );
        widen.expect(target, "v_lshrrev_b32", 0).gives(target, [0xc000_3c00], single(1.0) | single(-2.0) << 32);
        Kernel::of("<2 x half>", 1, swapped).expect(target, "v_perm", 0).gives(target, [0xc000_3c00], 0xc000_4400);
    }
}

#[test]
fn packed_singles_take_any_constant() {
    for (constant, expected) in
        [("splat (float 2.0)", [2.0, 6.0]), ("<float 1.0, float 5.0>", [1.0, 15.0]), ("splat (float 7.0)", [7.0, 21.0])]
    {
        let kernel = Kernel::of("<2 x float>", 1, &format!("%r = fmul T %a, {constant}"));
        let pair = |[low, high]: [f32; 2]| single(low) | single(high) << 32;
        kernel.expect("gfx942", "v_pk_mul_f32", 1).gives("gfx942", [pair([1.0, 3.0])], pair(expected));
    }
}

#[test]
fn float_atomics_obey_the_mode() {
    let add = |promises: &str| {
        let atomic =
            format!(r#"%old = atomicrmw fadd ptr addrspace(1) %a.at, T %b syncscope("agent") acquire{promises}"#);
        Kernel::of("float", 2, &format!("{atomic}; %r = load atomic T, ptr addrspace(1) %a.at monotonic, align 4"))
    };
    let coarse = add(", !amdgpu.no.fine.grained.memory !0");
    for target in TARGETS {
        let has_add = target != "gfx1030";
        coarse.expect(target, "cmpswap", (!has_add || target == "gfx90a").into()).gives(target, [1, 2], 3);
        coarse.attributes(FLUSH).gives(target, [SMALLEST_NORMAL, 2], SMALLEST_NORMAL);
        coarse.attributes(r#""wavelift-round"="up""#).gives(target, [single(1.0), 1], single(1.0) + 1);
        let careless = add(", !amdgpu.no.fine.grained.memory !0, !amdgpu.ignore.denormal.mode !0");
        careless.attributes(FLUSH).expect(target, "cmpswap", (!has_add).into());
        add("").expect(target, "cmpswap", matches!(target, "gfx90a" | "gfx1030" | "gfx1100").into());
    }
}
