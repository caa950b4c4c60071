//! What the random kernels do not reach: signatures, switches and buffers.

use crate::harness::Optimized;

#[test]
fn odd_types_cross_calls_as_words() {
    Optimized::checked(
        "function @mix(%a: i100, %b: i1x3) -> i128, i24 [never_inline] {
            %wide: i128 = sext %a
            %square: i128 = mul %wide, %wide
            %bits: i3 = bitcast %b
            %small: i24 = sext %bits
            return %square, %small
        }
        kernel @test(%out: p1, %in: p1) {
            %whole: i128 = load %in [align=1]
            %a: i100 = trunc %whole
            %bits: i3 = trunc %whole
            %b: i1x3 = bitcast %bits
            %first: i128 = call @mix(%a, %b)
            %second: i24 = result.1 %first
            store %out, %first [align=1]
            %next: p1 = ptr_add %out, 32
            store %next, %second [align=1]
            return
        }",
    )
    .has(1, "-> i32x4, i32");
}

#[test]
fn a_switch_may_be_on_any_width() {
    for ty in ["i8", "i24", "i100"] {
        let body = format!(
            "%v: {ty} = {} %id
             %key: {ty} = sub %v, 2
             %wide: i64 = zext %id
             %to: p1 = ptr_add %out, %wide
             switch %key, -1: done(7), 3: done(9), default: done(11)
            done(%r: i8):
             store %to, %r [align=1]
             return",
            if ty == "i100" { "zext" } else { "trunc" }
        );
        Optimized::kernel("", &body).has(1, "switch");
    }
}

#[test]
fn fat_pointers_become_buffer_accesses() {
    let body = "%from: p7 = make_buffer_rsrc %in, 0, 4096, 822243328
        %to: p7 = make_buffer_rsrc %out, 0, 4096, 822243328
        %at: i32 = mul %id, 32
        %odd: i1 = trunc %id
        %later: p7 = ptr_add %from, 1024
        %chosen: p7 = select %odd, %from, %later
        %source: p7 = ptr_add %chosen, %at
        %target: p7 = ptr_add %to, %at
        %data: i16x11 = load %source [align=4]
        store %target, %data [align=4]
        return";
    Optimized::kernel("", body).has(0, "p7").has(3, "buffer_load").has(3, "buffer_store");
}

#[test]
fn like_scalar_operations_pair_up() {
    let body = "%ints: i16x2 = load %in [align=4]
        %v: f16x2 = sitofp %ints
        %a: f16 = extract %v, 0
        %b: f16 = extract %v, 1
        %c: f16 = fmul %a, 0.5
        %d: f16 = fmul %b, 0.25
        %e: f16 = fadd %c, 1.0
        %f: f16 = fadd %d, 1.0
        %r: f16x2 = vector %e, %f
        store %out, %r
        return";
    Optimized::kernel("", body).has(1, "f16x2 = fmul").has(1, "f16x2 = fadd");
}

#[test]
fn halves_pair_up() {
    let body = "%ints: i8x5 = load %in [align=16]
        %a: f16x5 = sitofp %ints
        %r: f16x5 = fadd %a, %a
        store %out, %r
        return";
    Optimized::kernel("", body).has(2, "f16x2 = fadd").has(1, "f16 = fadd");
}

#[test]
fn a_buffer_intrinsic_moves_only_the_bytes_of_its_type() {
    for (ty, moved) in [("i1x8", "i8"), ("i4x4", "i16"), ("i24", "i8x3"), ("i48", "i8x6")] {
        let body = format!(
            "%from: p8 = make_buffer_rsrc %in, 0, 4096, 0x31027000
             %to: p8 = make_buffer_rsrc %out, 0, 4096, 0x31027000
             %at: i32 = shl %id, 4
             %v: {ty} = buffer_load %from, %at, 0, 0
             buffer_store %v, %to, %at, 0, 0
             return"
        );
        Optimized::kernel("", &body).has(1, &format!("{moved} = buffer_load"));
    }
}

#[test]
fn a_fat_pointer_may_be_cast_to_its_own_type() {
    let body = "%start: p7 = make_buffer_rsrc %out, 0, 4096, 0x31027000
        %at: i32 = shl %id, 2
        %moved: p7 = ptr_add %start, %at
        %same: p7 = addrspacecast %moved
        store %same, %id
        return";
    Optimized::kernel("", body).has(0, "addrspacecast");
}

#[test]
fn a_vector_of_odd_elements_is_exchanged_as_an_integer() {
    for (ty, whole) in [("i1x8", "i8"), ("i4x4", "i16"), ("i2x16", "i32"), ("i1x64", "i64")] {
        let body = format!(
            "%wide: i64 = zext %id
             %at: i64 = shl %wide, 3
             %from: p1 = ptr_add %in, %at
             %to: p1 = ptr_add %out, %at
             %new: {ty} = load %from
             %old: {ty} = atomic.xchg %to, %new [relaxed]
             store %from, %old
             return"
        );
        Optimized::kernel("", &body).has(1, &format!("{whole} = atomic.xchg"));
    }
}
