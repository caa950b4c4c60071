//! Folding, algebra and value numbering.

use std::fmt::Write;

use crate::harness::Optimized;

/// Optimizes a body that makes `%r` from `%x` and `%y`, which are each lane's own values of type `ty`.
fn expression(ty: &str, attributes: &str, body: &str) -> Optimized {
    Optimized::kernel(
        attributes,
        &format!(
            "%wide: i64 = zext %id
             %at: i64 = shl %wide, 8
             %from: p1 = ptr_add %in, %at
             %next: p1 = ptr_add %from, 64
             %to: p1 = ptr_add %out, %at
             %x: {ty} = load %from [align=16]
             %y: {ty} = load %next [align=16]
             {body}
             store %to, %r [align=16]
             return"
        ),
    )
}

#[test]
fn merged_instructions_keep_only_shared_promises() {
    let body = "%a: i32 = add %x, %y [nsw, nuw]\n %b: i32 = add %y, %x [nuw]\n %r: i32x2 = vector %a, %b";
    expression("i32", "", body).has(1, "= add").has_in_order(&["= add", "[nuw]"]);
}

#[test]
fn a_dropped_promise_proves_nothing_afterwards() {
    let (promised, plain) = ("%a: i32 = add %p, %q [nsw]", "%b: i32 = add %p, %q");
    for (first, second) in [(promised, plain), (plain, promised)] {
        let body = format!(
            "%p: i32 = lshr %x, 1
             %q: i32 = lshr %y, 1
             {first}
             {second}
             %sign: i32 = ashr %b, 31
             %r: i32x2 = vector %a, %sign"
        );
        expression("i32", "", &body).has(1, "ashr");
    }
}

#[test]
fn a_promise_does_not_reach_the_users_of_a_shared_value() {
    let shift = "%small: i32 = srem %x, 8
        %b: i32 = ashr %small, 2
        %a: i32 = sdiv %small, 4 [exact]
        %least: i1 = icmp.eq %b, -2
        %c: i32 = zext %least
        %r: i32x2 = vector %a, %c";
    expression("i32", "", shift).has(1, "icmp");
    for operation in ["urem %x, 1000", "load %from"] {
        let (promised, plain) = (format!("%a: i32 = {operation} [leading_zeros=24]"), format!("%b: i32 = {operation}"));
        for (first, second) in [(&promised, &plain), (&plain, &promised)] {
            let body = format!("{first}\n {second}\n %high: i32 = lshr %b, 8\n %r: i32x2 = vector %a, %high");
            expression("i32", "", &body).has(1, ", 8\n").has(0, "leading_zeros=24");
        }
    }
}

#[test]
fn a_flag_means_nothing_on_an_operation_that_does_not_take_it() {
    expression("i32", "", "%r: i32 = srem %x, 4 [exact]").has(1, "= sub");
    let address = "%low: i64 = and %x, 15
        %flipped: i64 = xor %low, 15 [disjoint]
        %byte: p1 = ptr_add %from, %flipped
        %r: i8 = load %byte";
    expression("i64", "", address).has(1, "xor");
}

#[test]
fn the_mode_is_part_of_an_instruction() {
    let twice =
        |mode: &str| format!("%a: f32 = fadd %x, %y\n %b: f32 = fadd %x, %y [{mode}]\n %r: f32x2 = vector %a, %b");
    expression("f32", "", &twice("round=nearest")).has(1, "fadd");
    expression("f32", "", &twice("round=up")).has(2, "fadd");
    expression("f32", "", &twice("denormal=preserve-sign")).has(2, "fadd");
}

#[test]
fn dynamic_rounding_is_not_merged_across_a_change() {
    let body = "%a: f32 = fadd %x, %y\n set_rounding 2\n %b: f32 = fadd %x, %y\n %r: f32x2 = vector %a, %b";
    expression("f32", "round=dynamic", body).has_in_order(&["fadd", "set_rounding", "fadd"]);
}

#[test]
fn float_identities_hold_only_in_their_modes() {
    for (mode, operation, left) in [
        ("", "fmul %v, 1.0", 0),
        ("denormal=preserve-sign", "fmul %v, 1.0", 1),
        ("", "fadd %v, -0.0", 0),
        ("round=down", "fadd %v, -0.0", 1),
        ("", "fadd %v, 0.0", 1),
        ("round=down", "fadd %v, 0.0", 0),
        ("", "fsub %v, 0.0", 0),
        ("", "fmul %v, 0.0", 1),
    ] {
        let body = format!("%finite: i32 = and %x, 0xbfffffff\n %v: f32 = bitcast %finite\n %r: f32 = {operation}");
        expression("i32", mode, &body).has(left, &operation[..4]);
    }
}

#[test]
fn known_bits_drop_masks_and_extensions() {
    let body = "%a: i32 = lshr %x, 24\n %b: i32 = and %a, 255\n %c: i8 = trunc %b\n %r: i32 = zext %c";
    expression("i32", "", body).has(0, "= and").has(0, "trunc");
}

#[test]
fn wide_arithmetic_narrows_where_it_is_exact() {
    let body = "%a: i64 = and %x, 65535\n %b: i64 = lshr %y, 40\n %c: i64 = or %b, 1\n %r: i64 = sdiv %a, %c";
    expression("i64", "", body).has(1, "i32 = udiv");
    expression("i32", "", "%a: i64 = sext %x\n %r: f32 = sitofp %a").has(0, "sext");
    expression("i32", "", "%a: i64 = sext %x\n %r: f32 = uitofp %a").has(1, "sext");
}

#[test]
fn division_by_a_constant_multiplies() {
    let divisors = [1i128, 2, 3, 5, 6, 7, 10, 14, 64, 641, 1000, 65537, 0x7fff_ffff, -2, -3, -7, -64, -0x8000_0000];
    for (ty, op) in ["i32", "i64"].into_iter().flat_map(|ty| ["udiv", "urem", "sdiv", "srem"].map(|op| (ty, op))) {
        for mask in [-1, 0xffff, 0xff_ffff] {
            let mut body = format!("%a: {ty} = and %x, {mask}\n");
            divisors
                .iter()
                .enumerate()
                .for_each(|(index, d)| writeln!(body, "%q{index}: {ty} = {op} %a, {d}").unwrap());
            let quotients: Vec<_> = (0..divisors.len()).map(|index| format!("%q{index}")).collect();
            write!(body, "%r: {ty}x{} = vector {}", divisors.len(), quotients.join(", ")).unwrap();
            expression(ty, "", &body).has(0, "div").has(0, "rem");
        }
    }
}

#[test]
fn selects_and_shifts_become_single_operations() {
    expression("i32", "", "%c: i1 = icmp.slt %x, %y\n %r: i32 = select %c, %y, %x").has(1, "smax").has(0, "select");
    let negative = "%c: i1 = icmp.slt %x, 0\n %n: i32 = sub 0, %x\n %r: i32 = select %c, %n, %x";
    expression("i32", "", negative).has(1, "abs");
    expression("i32", "", "%a: i32 = shl %x, 5\n %b: i32 = lshr %x, 27\n %r: i32 = or %a, %b").has(1, "funnel_right");
}

#[test]
fn poison_does_not_fill_an_undefined_lane() {
    let module = "kernel @test(%out: p1) {
         %source: i32x2 = load %out [volatile]
         %low: i32 = extract %source, 0
         %r: i32x2 = vector %low, undef
         store %out, %r
         return
        }";
    Optimized::unchecked(module).has(1, "freeze");
}
