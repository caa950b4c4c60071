//! Branches and loops.

use crate::harness::Optimized;

const STORE: &str = "%wide: i64 = zext %id
    %at: i64 = shl %wide, 2
    %to: p1 = ptr_add %out, %at
    store %to, %r [align=4]
    return";

fn diamond(arm: &str) -> Optimized {
    let body = format!(
        "%odd: i1 = trunc %id
         branch %odd, arm, join(%id)
        arm:
         %v: i32 = {arm}
         jump join(%v)
        join(%r: i32):
         {STORE}"
    );
    Optimized::kernel("", &body)
}

#[test]
fn only_pure_arms_become_selects() {
    diamond("mul %id, 3").has(0, "branch").has(1, "select");
    diamond("read_first_lane %id").has(1, "branch");
    diamond("load %in [align=4]").has(1, "branch");
}

#[test]
fn a_settled_branch_goes() {
    let body = format!(
        "%small: i1 = icmp.ult %id, 8
         branch %small, join(%id), arm
        arm:
         trap
         jump join(0)
        join(%r: i32):
         {STORE}"
    );
    Optimized::kernel("max_workgroup_size=8", &body).has(0, "trap").has(0, "block");
}

/// A loop that tests at the top, and sums words from `%in`, each scaled by a value that it does not change.
fn sum_to(bound: &str) -> Optimized {
    let body = format!(
        "%some: i32 = and %id, 3
         jump top(0, 0)
        top(%i: i32, %r: i32):
         %more: i1 = icmp.ult %i, {bound}
         branch %more, body, done
        body:
         %index: i64 = sext %i
         %offset: i64 = mul %index, 4
         %from: p1 = ptr_add %in, %offset
         %word: i32 = load %from [align=4]
         %scale: i32 = xor %id, 5
         %term: i32 = mul %word, %scale
         %sum: i32 = add %r, %term
         %next: i32 = add %i, 1
         jump top(%next, %sum)
        done:
         {STORE}"
    );
    Optimized::kernel("", &body)
}

#[test]
fn a_short_loop_unrolls_fully() {
    sum_to("4").has(0, "branch").has(1, "i32x4 = load");
}

#[test]
fn a_long_loop_unrolls_by_a_divisor() {
    sum_to("1000").has(1, "branch").has(10, "= mul").has(1, "ptr_add %in");
    sum_to("997").has(1, "branch").has(1, "= mul");
}

#[test]
fn a_loop_tests_at_the_bottom_and_loses_its_invariants() {
    sum_to("%some").has_in_order(&["branch", "xor", "jump", "load", "branch"]);
}

#[test]
fn an_address_that_steps_evenly_becomes_a_parameter() {
    let body = format!(
        "%stride: i32 = load %in [align=4]
         %small: i32 = srem %stride, 4
         jump top(0, 0)
        top(%i: i32, %sum: i32):
         %row: i32 = mul %i, %small [nsw]
         %index: i64 = sext %row
         %middle: p1 = ptr_add %in, 3000
         %from: p1 = ptr_add %middle, %index
         %word: i32 = load %from [align=1]
         %r: i32 = add %sum, %word
         %next: i32 = add %i, 1 [nsw]
         %more: i1 = icmp.slt %next, %id
         branch %more, top(%next, %r), done
        done:
         {STORE}"
    );
    Optimized::kernel("", &body).has(0, "= mul");
}

#[test]
fn a_value_sinks_to_the_branch_that_uses_it() {
    let body = format!(
        "%r: i32 = mul %id, %id
         %odd: i1 = trunc %id
         branch %odd, arm, done
        done:
         return
        arm:
         {STORE}"
    );
    Optimized::kernel("", &body).has_in_order(&["branch", "mul"]);
}

#[test]
fn a_header_that_hands_on_a_frozen_value_is_not_copied() {
    let body = format!(
        "jump top(%id)
        top(%i: i32):
         %r: i32 = freeze %i
         %more: i1 = icmp.ult %r, 9
         branch %more, body, done
        body:
         %next: i32 = add %r, 2
         jump top(%next)
        done:
         {STORE}"
    );
    Optimized::kernel("", &body).has(1, "freeze");
}

#[test]
fn a_load_does_not_leave_a_loop_past_a_call_that_may_not_return() {
    let module = "function @check(%p: p4)
        kernel @test(%p: p4) {
         jump top
        top:
         call @check(%p)
         %more: i1 = load %p
         branch %more, top, done
        done:
         return
        }";
    Optimized::unchecked(module).has_in_order(&["call", "load"]);
}

#[test]
fn a_loop_unrolls_around_a_guarded_load_but_no_other_branch() {
    let unrolled = |arm: &str| {
        let body = format!(
            "jump top(0, 0)
            top(%i: i32, %sum: i32):
             %index: i64 = zext %i
             %from: p1 = ptr_add %in, %index
             %is_wanted: i1 = icmp.ugt %i, %id
             branch %is_wanted, arm, bottom(0)
            arm:
             %word: i32 = load %from [align=1{arm}]
             jump bottom(%word)
            bottom(%term: i32):
             %r: i32 = add %sum, %term
             %next: i32 = add %i, 1
             %more: i1 = icmp.ult %next, 1000
             branch %more, top(%next, %r), done
            done:
             {STORE}"
        );
        Optimized::kernel("", &body)
    };
    unrolled("").has(10, "= load");
    unrolled(", volatile").has(1, "= load");
}

#[test]
fn a_load_from_lds_sinks_to_a_later_branch_unless_a_write_may_come_between() {
    let sunk = |between: &str| {
        Optimized::unchecked(&format!(
            "kernel @test(%out: p1, %lds: p3, %other: p3, %a: i1, %b: i1) {{
             %early: i32 = load %lds
             branch %a, first, middle(0)
            first:
             %byte: i8 = load %other
             {between}
             jump middle(%byte)
            middle(%kept: i8):
             branch %b, second, done
            second:
             store %out, %early
             jump done
            done:
             store %other, %kept
             return
            }}"
        ))
    };
    sunk("").has_in_order(&["branch", "branch", "load %lds"]);
    sunk("store %other, 1").has_in_order(&["load %lds", "branch", "branch"]);
}
