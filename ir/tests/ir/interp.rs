use wavelift_ir::interp::{Architecture, Argument, Finished, Launch, Options, run};
use wavelift_ir::{Error, ErrorKind, Rounding};

use crate::read;

fn rdna3() -> Options {
    Options { max_steps: 100_000, ..Options::new(Architecture::Rdna3, 32) }
}

/// Runs `body`, which defines `%r` from `%id`, and stores each work-item's `%r`.
fn finish(options: Options, items: u32, body: &str, others: &str) -> Result<Finished, Error> {
    let module = read(&format!(
        "kernel @k(%out: p1) {{ %id: i32 = workitem_id.x\n{body}
           %wide_id: i64 = zext %id\n%byte: i64 = shl %wide_id, 2\n%own: p1 = ptr_add %out, %byte
           store %own, %r\nreturn\n}}\n{others}"
    ))
    .unwrap();
    let args = &[Argument::Buffer(&vec![0; 4 * items as usize])];
    run(&module, &Launch { kernel: "k", grid: [1; 3], block: [items, 1, 1], dynamic_lds: 0, args }, &options)
}

fn results(options: Options, items: u32, body: &str, others: &str) -> Vec<u32> {
    let finished = finish(options, items, body, others).unwrap();
    assert_eq!(finished.poison, [[]]);
    finished.buffers[0].as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}

#[test]
fn lanes_finish_an_iteration_together_and_meet_after_the_loop() {
    // Odd lanes take a short way back to the header. Lane n leaves in iteration n.
    let body = "%odd: i1 = trunc %id
                jump head(0, 0)
              done:
                %all: i32 = ballot true
                %high: i32 = shl %all, 16
                %r: i32 = or %high, %seen
                jump end
              head(%i: i32, %before: i32):
                %here: i32 = ballot true
                %shifted: i32 = shl %before, 4
                %seen: i32 = or %shifted, %here
                %next: i32 = add %i, 1
                %last: i1 = icmp.eq %i, %id
                branch %last, done, again
              again:
                branch %odd, head(%next, %seen), long
              long:
                jump head(%next, %seen)
              end:";
    assert_eq!(results(rdna3(), 4, body, ""), [0xf_000f, 0xf_00fe, 0xf_0fec, 0xf_fec8]);
}

#[test]
fn a_barrier_orders_waves() {
    let body = "%a: i32 = shl %id, 2\n%mine: p3 = ptr_add @lds, %a\nstore %mine, %id\nbarrier
                %b: i32 = sub 380, %a\n%theirs: p3 = ptr_add @lds, %b\n%r: i32 = load %theirs";
    assert_eq!(results(rdna3(), 96, body, "global @lds: p3 [size=384]"), (0..96).rev().collect::<Vec<_>>());
}

#[test]
fn recursion_is_limited_but_takes_no_host_stack() {
    let sum = "function @sum(%n: i32) -> i32 {
                 %zero: i1 = icmp.eq %n, 0\nbranch %zero, end(0), more
               more:
                 %m: i32 = sub %n, 1\n%s: i32 = call @sum(%m)\n%t: i32 = add %s, %n\njump end(%t)
               end(%r: i32): return %r }";
    assert_eq!(
        results(rdna3(), 3, "%n: i32 = mul %id, 2500\n%r: i32 = call @sum(%n)", sum),
        [0, 3_126_250, 12_502_500]
    );
    assert_eq!(finish(rdna3(), 1, "%r: i32 = call @sum(-1)", sum).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn a_dynamic_mode_is_the_callers_or_the_last_one_set() {
    let others = "function @third() -> f32 [round=dynamic] { %q: f32 = fdiv 1, 3\nreturn %q }
                  function @set(%code: i32) { set_rounding %code\nreturn }";
    assert_eq!(results(rdna3(), 1, "%r: f32 = call @third()", others), [0x3eaa_aaab]);
    assert_eq!(results(rdna3(), 1, "%r: f32 = call @third() [round=down]", others), [0x3eaa_aaaa]);
    assert_eq!(results(rdna3(), 1, "call @set(0)\n%r: f32 = fdiv 1, 3 [round=dynamic]", others), [0x3eaa_aaaa]);
    assert_eq!(results(rdna3(), 1, "call @set(0)\n%r: f32 = fdiv 1, 3", others), [0x3eaa_aaab]);
    assert_eq!(results(rdna3(), 1, "%r: i32 = get_rounding [f32.round=down]", ""), [14]);
}

#[test]
fn poison_spreads_through_values_and_memory_until_it_is_dropped() {
    let poison = "%p: i32 = add 0x7fffffff, %id [nsw]\n";
    let through_memory =
        format!("{poison}%slot: p5 = alloca 4\nstore %slot, %p\n%q: i32 = load %slot\n%r: i32 = and %q, 0");
    assert_eq!(finish(rdna3(), 2, &through_memory, "").unwrap().poison, [[4, 5, 6, 7]]);
    let not_chosen = format!("{poison}%c: i1 = icmp.eq %id, 0\n%r: i32 = select %c, %p, 7");
    assert_eq!(results(rdna3(), 2, &not_chosen, ""), [0x7fff_ffff, 7]);
    assert_eq!(results(rdna3(), 2, &format!("{poison}%f: i32 = freeze %p\n%r: i32 = and %f, 0"), ""), [0, 0]);
    let other_element =
        format!("{poison}%v: i32x2 = vector %p, 5\n%w: i16x4 = bitcast %v\n%e: i16 = extract %w, 2\n%r: i32 = zext %e");
    assert_eq!(results(rdna3(), 2, &other_element, ""), [5, 5]);
}

#[test]
fn undefined_behaviour_is_reported_with_its_work_item() {
    let others = "global @table: p1 [constant] = i32 1\nglobal @lds: p3 [size=4]\nfunction @missing()";
    for (body, message) in [
        (
            "%c: i1 = trunc %id [nsw]\nbranch %c, a, a\na:",
            "3: in function \"k\": the terminator branches on poison (work-item [1, 0, 0]",
        ),
        (
            "%o: i32 = udiv 0, %id\n%a: p3 = ptr_add @lds, %o\nstore %a, 1",
            "`store` has an address that is poison (work-item [0, 0, 0]",
        ),
        (
            "%a: p1 = ptr_add %out, 8\nstore %a, 1",
            "is out of bounds: 4 bytes at offset 8 of an object of 8 in global memory",
        ),
        ("%a: p5 = alloca 4\n%b: p5 = alloca 4\nstore %a, i64 1", "8 bytes at offset 0 of an object of 4 in scratch"),
        ("%a: p1 = ptr_add %out, 2\nstore %a, 1", "promises an alignment of 4"),
        ("store @table, 2", "writes to constant memory"),
        ("call @missing()", "calls \"missing\", which is not defined"),
        ("call_indirect %out()", "finds no function"),
        ("asm \"s_nop 0\", \"\"()", "is inline assembly"),
        ("unreachable\na:", "was reached"),
        ("jump a\na: jump a\nb:", "past the limit of 100000 steps"),
    ] {
        let error = finish(rdna3(), 2, &format!("{body}\n%r: i32 = freeze 0"), others).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn what_is_undefined_follows_the_seed() {
    let with_seed = |seed| results(Options { seed, ..rdna3() }, 1, "%a: p5 = alloca 4\n%r: i32 = load %a", "");
    assert_eq!(with_seed(1), with_seed(1));
    assert_ne!(with_seed(1), with_seed(2));
}

#[test]
fn an_approximate_result_errs_as_it_is_told() {
    let third = |bias| results(Options { bias, ..rdna3() }, 1, "%r: f32 = hw.rcp 3", "")[0];
    assert_eq!([Rounding::Nearest, Rounding::Down].map(third), [0x3eaa_aaab, 0x3eaa_aaaa]);
}

#[test]
fn fp8_depends_on_the_architecture() {
    let on = |architecture, body: &str| results(Options::new(architecture, 64), 1, body, "")[0];
    let pack = "%r: i32 = cvt_pk_fp8_f32 1.0, -300.0, 0x1234, true";
    assert_eq!([Architecture::Cdna3, Architecture::Cdna4].map(|arch| on(arch, pack)), [0x8040_1234, 0xf938_1234]);
    let widen = "%r: f32 = cvt_f32_bf8 0x7c00, 1";
    assert_eq!(
        [Architecture::Cdna3, Architecture::Rdna4].map(|arch| f32::from_bits(on(arch, widen))),
        [32768.0, f32::INFINITY]
    );
}

#[test]
fn a_launch_must_fit_the_kernel() {
    let module = read("kernel @k(%n: i32) [workgroup_size=2x1x1] { return }").unwrap();
    let error = |kernel, block, args: &[Argument<'_>]| {
        let launch = Launch { kernel, grid: [1; 3], block: [block, 1, 1], dynamic_lds: 0, args };
        run(&module, &launch, &rdna3()).unwrap_err().message().to_owned()
    };
    assert_eq!(error("j", 2, &[]), "no kernel is named \"j\"");
    assert_eq!(error("k", 3, &[]), "the kernel requires a block of [2, 1, 1], not [3, 1, 1]");
    assert_eq!(error("k", 2, &[]), "the kernel takes 1 arguments, not 0");
    assert_eq!(error("k", 2, &[Argument::Value(&[0; 8])]), "args[0] has 8 bytes, but the kernel takes 4 there");
}
