//! Stack objects, address spaces, and copies of memory.

use std::fmt::Write;

use crate::harness::Optimized;

/// Gives each work-item 256 bytes of input at `%from` and of output at `%to`.
const OWN_BYTES: &str = "%group: i32 = workgroup_id.x
    %first: i32 = shl %group, 3
    %global: i32 = add %first, %id
    %wide: i64 = zext %global
    %start: i64 = shl %wide, 8
    %from: p1 = ptr_add %in, %start
    %to: p1 = ptr_add %out, %start
    %n: i32 = load %from [align=4]";

fn kernel(body: &str) -> Optimized {
    Optimized::kernel("", &format!("{OWN_BYTES}\n{body}\nreturn"))
}

#[test]
fn a_pointer_survives_being_copied_inside_a_structure() {
    kernel(
        "%variable: p5 = alloca 4 [align=4]
         %closure: p5 = alloca 24 [align=8]
         %copy: p5 = alloca 24 [align=8]
         store %variable, %n [align=4]
         %flat: p0 = addrspacecast %variable
         %output: p0 = addrspacecast %to
         %field: p5 = ptr_add %closure, 8
         store %closure, %output [align=8]
         store %field, %flat [align=8]
         memcpy %copy, %closure, i64 24 [align=8]
         %copied: p5 = ptr_add %copy, 8
         %source: p0 = load %copied [align=8]
         %target: p0 = load %copy [align=8]
         %value: i32 = load %source [align=4]
         store %target, %value [align=4]",
    )
    .has(0, "alloca")
    .has(0, "p0");
}

#[test]
fn a_pointer_to_either_of_two_variables() {
    kernel(
        "%a: p5 = alloca 8 [align=8]
         %b: p5 = alloca 8 [align=8]
         store %a, %start [align=8]
         store %b, i64 -7 [align=8]
         %small: i1 = icmp.slt %n, 0
         %either: p5 = select %small, %a, %b
         %old: i64 = load %either [align=8]
         store %either, i64 5 [align=8]
         %new: i64 = load %a [align=8]
         %both: i64x2 = vector %old, %new
         store %to, %both [align=8]",
    )
    .has(0, "alloca");
}

#[test]
fn unrolling_frees_an_array_too_large_to_index() {
    kernel(
        "%array: p5 = alloca 160 [align=4]
         jump block1(0)
       block1(%at: i32):
         %element: p5 = ptr_add %array, %at
         %value: i32 = add %n, %at
         store %element, %value [align=4]
         %next: i32 = add %at, 4
         %more: i1 = icmp.ult %next, 160
         branch %more, block1(%next), block2
       block2:
         memcpy %to, %array, i32 160 [align=4]",
    )
    .has(0, "alloca");
}

#[test]
fn an_object_stays_if_it_escapes_or_is_volatile_or_is_indexed_and_large() {
    for access in [
        "store %to, %object [align=4]",
        "store %object, %n [align=4, volatile]",
        "%at: i32 = and %n, 252\n%element: p5 = ptr_add %object, %at\nstore %element, %n [align=4]",
    ] {
        let body = format!("{OWN_BYTES}\n%object: p5 = alloca 256 [align=4]\n{access}\nmemcpy %from, %object, i32 8");
        let text =
            format!("kernel @test(%out: p1, %in: p1) {{\n%id: i32 = workitem_id.x\n{body} [align=4]\nreturn\n}}");
        Optimized::unchecked(&text).has(1, "alloca");
    }
}

/// Accesses of mixed types at fixed and run-time places, in branches and loops that differ from lane to lane.
#[test]
fn random_accesses_keep_their_meaning() {
    const TYPES: [(&str, u32); 11] = [
        ("i8", 1),
        ("f16", 2),
        ("i24", 3),
        ("f32", 4),
        ("i8x4", 4),
        ("i16x3", 6),
        ("i64", 8),
        ("p1", 8),
        ("f32x3", 12),
        ("p8", 16),
        ("f64x2", 16),
    ];
    for seed in 0..150 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut body = String::new();
        for (name, offset) in [("a", 16), ("b", 48)] {
            _ = writeln!(body, "%{name}: p5 = alloca 16 [align=16]\n%{name}0: p1 = ptr_add %from, {offset}");
            _ = writeln!(body, "memcpy %{name}, %{name}0, i32 16 [align=16]");
        }
        for step in 0..rng.u32(1..8) {
            let ((ty, size), (inside, after)) = (TYPES[rng.usize(..TYPES.len())], (2 * step + 1, 2 * step + 2));
            _ = writeln!(body, "%bits{step}: i32 = lshr %n, {step}\n%test{step}: i1 = trunc %bits{step}");
            _ = writeln!(body, "branch %test{step}, block{inside}(%bits{step}), block{after}");
            _ = writeln!(body, "block{inside}(%left{step}: i32):");
            let mut aligns = [1; 2];
            for (side, align) in ["s", "d"].into_iter().zip(&mut aligns) {
                let (object, name) = (["%a", "%b"][rng.usize(..2)], format!("%{side}{step}"));
                if rng.u8(..4) == 0 {
                    *align = size.next_power_of_two();
                    _ = writeln!(body, "{name}at: i32 = and %left{step}, {}", 16 - *align);
                    _ = writeln!(body, "{name}: p5 = ptr_add {object}, {name}at");
                } else {
                    _ = writeln!(body, "{name}: p5 = ptr_add {object}, {}", rng.u32(0..=16 - size));
                }
            }
            _ = writeln!(body, "%v{step}: {ty} = load %s{step} [align={}]", aligns[0]);
            _ = writeln!(body, "store %d{step}, %v{step} [align={}]", aligns[1]);
            _ = writeln!(body, "%rest{step}: i32 = lshr %left{step}, {}", [11, 31][rng.usize(..2)]);
            _ = writeln!(body, "%again{step}: i1 = icmp.ugt %rest{step}, 1");
            _ = writeln!(body, "branch %again{step}, block{inside}(%rest{step}), block{after}\nblock{after}:");
        }
        body += "memcpy %to, %a, i32 16 [align=16]\n%half: p1 = ptr_add %to, 16\nmemcpy %half, %b, i32 16 [align=16]";
        kernel(&body).has(0, "alloca");
    }
}

#[test]
fn a_space_spreads_round_a_loop_and_settles_its_tests() {
    let text = "global @lds: p3 [size=1024, align=4]
      kernel @test(%out: p0, %in: p0) {
        %id: i32 = workitem_id.x
        %wide: i64 = zext %id
        %offset: i64 = shl %wide, 6
        %base: p0 = addrspacecast @lds
        %first: p0 = ptr_add %base, %offset [inbounds]
        %from: p0 = ptr_add %in, %offset
        %count: i64 = load %from [align=8]
        %bytes: i64 = and %count, 28
        %last: p0 = ptr_add %first, %bytes [inbounds]
        jump block1(%first)
      block1(%p: p0):
        store %p, %id [align=4]
        %next: p0 = ptr_add %p, 4 [inbounds]
        %more: i1 = icmp.ne %p, %last
        branch %more, block1(%next), block2
      block2:
        %value: i32 = load %p [align=4]
        %shared: i1 = is_shared %p
        %result: i32 = select %shared, %value, -1
        %to: p0 = ptr_add %out, %offset
        store %to, %result [align=4]
        return
      }";
    Optimized::checked(text).has(0, "p0").has(0, "is_shared");
}

#[test]
fn pointers_of_two_spaces_meet_as_flat() {
    kernel(
        "%object: p5 = alloca 4 [align=4]
         store %object, %id [align=4]
         %a: p0 = addrspacecast %object
         %b: p0 = addrspacecast %from
         %small: i1 = icmp.slt %n, 0
         %either: p0 = select %small, %a, %b
         %value: i32 = load %either [align=4]
         store %to, %value [align=4]",
    )
    .has(1, "p0 = select");
}

#[test]
fn copies_and_fills_of_any_size_and_overlap() {
    let prelude = "memcpy %to, %from, i32 256 [align=16]
        %some: i32 = and %n, 127
        %byte: i8 = trunc %n
        %many: i64 = zext %some
        %bits: i32 = lshr %n, 8
        %low: i32 = and %bits, 15
        %shift: i64 = zext %low
        %a: p1 = ptr_add %to, %shift
        %b: p1 = ptr_add %to, 7";
    for size in ["i32 0", "i32 1", "i8 7", "i64 31", "i32 200", "%some", "%many"] {
        for operation in
            ["memmove %a, %b", "memmove %b, %a", "memcpy %a, %from", "memset %a, %byte", "memset %b, i8 -3"]
        {
            kernel(&format!("{prelude}\n{operation}, {size} [align=1]")).has(0, "mem");
        }
    }
}

#[test]
fn a_long_move_of_known_size_runs_in_the_safe_direction() {
    for (to, from) in [(0, 5), (5, 0)] {
        kernel(&format!(
            "%big: p5 = alloca 1200 [align=16]
             memcpy %big, %in, i32 1200 [align=16]
             %d: p5 = ptr_add %big, {to}
             %s: p5 = ptr_add %big, {from}
             memmove %d, %s, i32 1191 [align=1]
             %tail: p5 = ptr_add %big, 944
             memcpy %to, %tail, i32 256 [align=16]"
        ))
        .has(0, "mem");
    }
}

#[test]
fn each_run_of_an_alloca_gives_an_object_of_its_own() {
    kernel(
        "%initial: p5 = alloca 4 [align=4]
         store %initial, %n
         jump top(0, %initial)
        top(%i: i32, %previous: p5):
         %new: p5 = alloca 4 [align=4]
         store %new, %i
         %old: i32 = load %previous
         %next: i32 = add %i, 1
         %more: i1 = icmp.ult %i, %id
         branch %more, top(%next, %new), done
        done:
         store %to, %old",
    )
    .has(2, "alloca");
}

#[test]
fn a_copy_that_becomes_a_loop_leaves_fixed_objects_in_the_entry() {
    Optimized::unchecked(
        "kernel @test(%out: p1, %in: p1, %bytes: i32) {
            memcpy %out, %in, %bytes
            %object: p5 = alloca 4
            store %object, %bytes [volatile]
            return
        }",
    )
    .has_in_order(&["alloca", "branch"]);
}
