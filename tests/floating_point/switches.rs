//! Where mode switches go, and that each operation finds its mode under any control flow.

use fastrand::Rng;
use rustc_apfloat::Round;
use wavelift::Emit;

use crate::format::{Arithmetic, Format};
use crate::support::{DYNAMIC, FLUSH, Kernel, TARGETS, single};

fn is_switch(line: &str) -> bool {
    ["s_denorm_mode", "s_round_mode"].iter().any(|name| line.contains(name))
        || line.contains("s_setreg") && line.contains("MODE")
}

/// The switches in the assembly, which must be as many as the compiler reports.
fn switches(kernel: &Kernel, target: &str) -> usize {
    let reported: u32 =
        kernel.compile(target, Emit::CodeObject).functions.iter().map(|function| function.mode_switches).sum();
    assert_eq!(kernel.assembly(target).lines().filter(|line| is_switch(line)).count(), reported as usize);
    reported as usize
}

/// The switches from a label to a branch back to it.
fn switches_in_loops(kernel: &Kernel, target: &str) -> usize {
    let assembly = kernel.assembly(target);
    let lines: Vec<&str> = assembly.lines().map(str::trim).collect();
    let body = |(end, line): (usize, &&str)| {
        let label = format!(
            "{}:",
            line.strip_prefix("s_cbranch").or(line.strip_prefix("s_branch"))?.split_whitespace().last()?
        );
        Some(&lines[lines[..end].iter().position(|line| *line == label)?..end])
    };
    let loops: Vec<&[&str]> = lines.iter().enumerate().filter_map(body).collect();
    assert!(!loops.is_empty(), "{assembly}");
    loops.concat().into_iter().filter(|line| is_switch(line)).count()
}

fn adder(name: &str, rounding: &str, inlining: &str) -> String {
    format!(
        r#"define {inlining} float @{name}(float %a, float %b) {} "wavelift-round"="{rounding}" {{;
        %r = fadd float %a, %b; ret float %r; }};"#,
        if inlining.is_empty() { "noinline" } else { "" }
    )
}

#[test]
fn one_mode_takes_no_switch() {
    let body = "%p = fmul T %a, %b; %s = call T @llvm.sqrt.f32(T %p); %w = fpext T %s to double;
        %q = call double @llvm.sqrt.f64(double %w);
        %n = fptrunc double %q to T; %e = call T @llvm.exp.f32(T %n); %h = fptrunc T %e to half;
        %k = call half @llvm.sqrt.f16(half %h); %r = fpext half %k to T";
    for attributes in ["", FLUSH, DYNAMIC, r#""wavelift-round"="down" "denormal-fp-math"="positive-zero""#] {
        for target in TARGETS {
            assert_eq!(
                switches(&Kernel::of("float", 2, body).attributes(attributes), target),
                0,
                "{target} {attributes}"
            );
        }
    }
}

#[test]
fn four_divisions_under_flush_take_two() {
    let kernel = Kernel::of("<4 x float>", 2, "%r = fdiv T %a, %b");
    for target in TARGETS {
        assert_eq!(switches(&kernel, target), 0);
        let flushing = kernel.attributes(FLUSH);
        assert_eq!(switches(&flushing, target), 2, "{}", flushing.assembly(target));
        flushing.expect(target, "s_denorm_mode ", if target.starts_with("gfx9") { 0 } else { 2 });
    }
}

/// Runs `step`, from `%x` to `%next`, `%c` times over.
fn looped(step: &str, after: &str) -> Kernel {
    let body = format!(
        "br label %loop; loop:; %x = phi T [%a, %entry], [%next, %loop]; %i = phi i32 [1, %entry], [%j, %loop]; {step};
        %j = add i32 %i, 1; %again = icmp ult i32 %i, %c; br i1 %again, label %loop, label %done; done:; {after}"
    );
    Kernel::new("float", &["float", "float", "i32"], &body)
}

#[test]
fn a_loop_in_one_mode_has_no_switch_inside() {
    let kernel =
        looped("%next = call T @up(T %x, T %b)", "%r = fadd T %next, %b").beside(&adder("up", "up", "internal"));
    for target in TARGETS {
        assert_eq!(
            (switches_in_loops(&kernel, target), switches(&kernel, target)),
            (0, 2),
            "{}",
            kernel.assembly(target)
        );
        kernel.gives(target, [single(1.0), single(1e-20), 5], single(1.0) + 5);
    }
}

#[test]
fn a_division_in_a_flushing_loop_takes_two() {
    let kernel = looped("%next = fdiv T %b, %x", "%r = fadd T %next, %b").attributes(FLUSH);
    for target in TARGETS {
        assert_eq!(
            (switches_in_loops(&kernel, target), switches(&kernel, target)),
            (2, 2),
            "{}",
            kernel.assembly(target)
        );
    }
}

#[test]
fn a_callee_whose_callers_all_share_its_mode_takes_none() {
    let callee = format!(
        "define internal float @sum(float %a, float %b) noinline {FLUSH} {{; %r = fadd float %a, %b; ret float %r; }}"
    );
    let kernel = Kernel::of("float", 2, "%r = call T @sum(T %a, T %b)").beside(&callee);
    for target in TARGETS {
        assert_eq!(switches(&kernel.attributes(FLUSH), target), 0);
        assert_eq!(switches(&kernel, target), 2);
        kernel.gives(target, [1, 1], 0);
    }
}

#[test]
fn positive_zero_reaches_a_dynamic_callee_or_is_refused() {
    let kernel =
        Kernel::of("float", 2, "%r = call T @product(T %a, T %b)").attributes(r#""denormal-fp-math"="positive-zero""#);
    let callee = |linkage| {
        format!(
            "define {linkage} float @product(float %a, float %b) noinline {DYNAMIC} {{; %r = fmul float %a, %b;
                ret float %r; }}"
        )
    };
    kernel.beside(&callee("internal")).gives("gfx1100", [0x8000_0001, single(1.0)], 0);
    let error = kernel.beside(&callee("")).try_compile("gfx1100", Emit::CodeObject).expect_err("MODE cannot say so");
    assert!(error.message().contains("positive-zero"), "{error}");
}

/// The names of the modes, by the numbers of `llvm.set.rounding`.
const MODES: [(&str, Round); 4] = [
    ("zero", Round::TowardZero),
    ("nearest", Round::NearestTiesToEven),
    ("up", Round::TowardPositive),
    ("down", Round::TowardNegative),
];

/// A random nest of sums in different modes.
enum Step {
    /// In the mode with this number, or else the dynamic one; inlined or called.
    Add(Option<usize>, bool),
    /// Sets the mode to a constant, or to the kernel's `%d`; directly or in a callee.
    Set(Option<usize>, bool),
    /// On this bit of `%c`, which differs between lanes, or of `%d`, which does not.
    If(u32, bool, [Vec<Step>; 2]),
    /// Runs once or twice, by such a bit.
    Loop(u32, bool, Vec<Step>),
}

fn steps(rng: &mut Rng, depth: u32, is_uniform: bool) -> Vec<Step> {
    let step = |rng: &mut Rng| {
        let (mode, bit, stays_uniform) =
            (rng.choice([Some(0), Some(1), Some(2), Some(3), None, None]).flatten(), rng.u32(2..6), rng.bool());
        let inner = |rng: &mut Rng| steps(rng, depth - 1, is_uniform && stays_uniform);
        match rng.u8(0..8) {
            0 | 1 if depth > 0 => Step::If(bit, stays_uniform, [inner(rng), inner(rng)]),
            2 | 3 if depth > 0 => Step::Loop(bit, stays_uniform, inner(rng)),
            4 if is_uniform => Step::Set(mode, rng.u8(..4) == 0),
            _ => Step::Add(mode, rng.u8(..4) == 0),
        }
    };
    (0..rng.usize(0..4)).map(|_| step(rng)).collect()
}

fn write(steps: &[Step], text: &mut String) {
    for step in steps {
        let n = text.len();
        let test = |bit: u32, is_uniform: bool| {
            format!(
                "%m{n} = and i32 %{}, {}; %t{n} = icmp ne i32 %m{n}, 0;",
                if is_uniform { 'u' } else { 'c' },
                1 << bit
            )
        };
        match step {
            Step::Add(mode, is_called) => {
                let name = format!("{}.{is_called}", mode.map_or("dynamic", |mode| MODES[mode].0));
                *text += &format!(
                    "%x{n} = load T, ptr addrspace(5) %sum; %y{n} = call T @{name}(T %x{n}, T %b);
                        store T %y{n}, ptr addrspace(5) %sum;"
                );
            }
            Step::Set(mode, is_called) => {
                let callee = if *is_called { "set" } else { "llvm.set.rounding" };
                *text += &format!("call void @{callee}(i32 {});", mode.map_or("%mode".into(), |mode| mode.to_string()));
            }
            Step::If(bit, is_uniform, arms) => {
                *text += &format!("{} br i1 %t{n}, label %arm{n}.1, label %arm{n}.0;", test(*bit, *is_uniform));
                for (index, arm) in arms.iter().enumerate() {
                    *text += &format!("arm{n}.{index}:;");
                    write(arm, text);
                    *text += &format!("br label %join{n};");
                }
                *text += &format!("join{n}:;");
            }
            Step::Loop(bit, is_uniform, body) => {
                *text +=
                    &format!("{} br label %pre{n}; pre{n}:; br label %loop{n}; loop{n}:;", test(*bit, *is_uniform));
                *text += &format!("%again{n} = phi i1 [%t{n}, %pre{n}], [false, %latch{n}];");
                write(body, text);
                *text += &format!(
                    "br label %latch{n}; latch{n}:; br i1 %again{n}, label %loop{n}, label %exit{n}; exit{n}:;"
                );
            }
        }
    }
}

fn evaluate(steps: &[Step], [_, b, c, d]: [u64; 4], sum: &mut u64, dynamic: &mut usize) {
    for step in steps {
        let test = |bit: u32, is_uniform: bool| (if is_uniform { d } else { c } >> bit & 1) as usize;
        match step {
            Step::Add(mode, _) => {
                *sum = Format::F32.compute(Arithmetic::Add, [*sum, b, 0], MODES[mode.unwrap_or(*dynamic)].1)
            }
            Step::Set(mode, _) => *dynamic = mode.unwrap_or(d as usize & 3),
            Step::If(bit, is_uniform, arms) => evaluate(&arms[test(*bit, *is_uniform)], [0, b, c, d], sum, dynamic),
            Step::Loop(bit, is_uniform, body) => {
                (0..=test(*bit, *is_uniform)).for_each(|_| evaluate(body, [0, b, c, d], sum, dynamic))
            }
        }
    }
}

#[test]
fn random_control_flow_keeps_every_mode() {
    let mut definitions =
        String::from("define void @set(i32 %m) noinline {; call void @llvm.set.rounding(i32 %m); ret void; };");
    for name in ["zero", "nearest", "up", "down", "dynamic"] {
        definitions += &(adder(&format!("{name}.false"), name, "internal") + &adder(&format!("{name}.true"), name, ""));
    }
    for seed in 0..crate::support::sweep_size(150).min(5000) {
        let mut rng = Rng::with_seed(seed as u64);
        let program: Vec<Step> = (0..3).flat_map(|_| steps(&mut rng, 3, true)).collect();
        let mut body = String::from("%sum = alloca T, addrspace(5); store T %a, ptr addrspace(5) %sum;");
        body += "%u = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %d); %mode = and i32 %u, 3;";
        write(&program, &mut body);
        let kernel =
            Kernel::new("float", &["float", "float", "i32", "i32"], &(body + "%r = load T, ptr addrspace(5) %sum"));
        let kernel = kernel.attributes(DYNAMIC).beside(&definitions);
        let kernel = if rng.bool() { kernel.called(DYNAMIC) } else { kernel };
        let shared = rng.u64(..64);
        let row = |c| [single(rng.f32() * 200.0 - 100.0), single(rng.f32() * 0.01), c, shared];
        let rows: Vec<[u64; 4]> = (0..64).map(row).collect();
        let target = TARGETS[seed % TARGETS.len()];
        for (&row, found) in rows.iter().zip(kernel.run(target, &Default::default(), &rows)) {
            let mut sum = row[0];
            evaluate(&program, row, &mut sum, &mut 1);
            assert_eq!(
                found,
                sum,
                "seed {seed} on {target}, {row:x?}:\n{}\n{}",
                kernel.text(),
                kernel.assembly(target)
            );
        }
    }
}
