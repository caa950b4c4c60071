//! Addresses and accesses.

use crate::harness::Optimized;

#[test]
fn an_address_is_a_base_a_narrow_offset_and_a_constant() {
    let body = "%group: i32 = workgroup_id.x
        %row: i32 = mul %group, 64
        %near: i32 = add %id, 3 [nsw]
        %index: i32 = add %near, %row [nsw]
        %wide: i64 = sext %index
        %at: i64 = mul %wide, 4 [nsw]
        %to: p1 = ptr_add %out, %at [inbounds]
        store %to, %id [align=4]
        return";
    let shape = ["i64 = shl", "ptr_add %out", "i32 = shl", "zext", "ptr_add", "ptr_add", ", 12", "store"];
    Optimized::kernel("", body).has_in_order(&shape);
}

#[test]
fn a_constant_stays_inside_a_sum_that_may_wrap() {
    Optimized::unchecked(
        "kernel @test(%out: p1, %index: i32) {
            %near: i32 = add %index, 3
            %wide: i64 = sext %near
            %to: p1 = ptr_add %out, %wide
            store %to, %index [align=1]
            return
        }",
    )
    .has_in_order(&["add %index, 3", "sext"]);
}

fn copy_two_words(attributes: &str) -> Optimized {
    Optimized::unchecked(&format!(
        "kernel @test(%out: p1 [{attributes}], %in: p1 [{attributes}]) {{
            %a: i32 = load %in [align=4]
            store %out, %a [align=4]
            %from: p1 = ptr_add %in, 4
            %to: p1 = ptr_add %out, 4
            %b: i32 = load %from [align=4]
            store %to, %b [align=4]
            return
        }}"
    ))
}

#[test]
fn neighbours_merge_only_past_what_cannot_alias() {
    copy_two_words("noalias").has(1, "load").has(1, "store").has(1, "invariant");
    copy_two_words("align=4").has(2, "load").has(2, "store").has(1, "no_clobber").has(0, "invariant");
}

fn store_then_load(between: &str) -> Optimized {
    Optimized::unchecked(&format!(
        "kernel @test(%out: p1 [noalias], %shared: p3, %other: p3, %v: i32) {{
            store %shared, %v [align=4]
            {between}
            %r: i32 = load %shared [align=4]
            store %out, %r [align=4]
            return
        }}"
    ))
}

#[test]
fn a_store_reaches_a_load_unless_something_may_intervene() {
    store_then_load("").has(0, "load");
    store_then_load("store %out, %v [align=4]").has(0, "load").has(2, "store");
    store_then_load("store %other, %v [align=4]").has(1, "load");
    store_then_load("barrier").has(1, "load");
}

#[test]
fn a_write_in_a_later_iteration_or_another_wave_clobbers() {
    Optimized::unchecked(
        "kernel @test(%data: p1, %again: i1) {
            jump top
        top:
            %v: i32 = load %data [align=4]
            %w: i32 = add %v, 1
            store %data, %w [align=4]
            branch %again, top, done
        done:
            return
        }",
    )
    .has(0, "no_clobber");
    Optimized::unchecked(
        "kernel @test(%data: p1 [noalias], %out: p1 [noalias]) {
            %wave: i32 = wave_id
            %produces: i1 = trunc %wave
            branch %produces, producer, consumer
        consumer:
            barrier
            %v: i32 = load %data [align=4]
            store %out, %v [align=4]
            return
        producer:
            store %data, %wave [align=4]
            barrier
            return
        }",
    )
    .has(0, "no_clobber");
}

#[test]
fn memory_that_is_handed_to_another_kernel_is_not_invariant() {
    for (scope, invariant) in [("workgroup", 1), ("agent", 0)] {
        Optimized::unchecked(&format!(
            "kernel @test(%data: p1, %out: p1 [noalias]) {{
                %r: i32 = load %data [align=4]
                fence [release, scope={scope}]
                store %out, %r [align=4]
                return
            }}"
        ))
        .has(invariant, "invariant");
    }
}

#[test]
fn an_argument_that_escapes_may_be_written_through_any_pointer() {
    Optimized::unchecked(
        "kernel @test(%data: p1 [noalias], %v: i32) {
            %bits: i64 = bitcast %data
            %moved: i64 = xor %bits, 4
            %to: p1 = bitcast %moved
            store %to, %v [align=4]
            %r: i32 = load %data [align=4]
            store %to, %r [align=4]
            return
        }",
    )
    .has(0, "invariant")
    .has(0, "no_clobber");
}
