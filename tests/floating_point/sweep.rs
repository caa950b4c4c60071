//! Every rounding operation, type, rounding mode and denormal mode, bit for bit against rustc_apfloat.
//!
//! A cell fixes the fields that govern its operation and draws the others at random, so reading the wrong one shows.
//! It runs once in a kernel with that mode and once in a `dynamic` function called from such a kernel. Cells take the
//! targets in turn. `WAVELIFT_SWEEP` sets the operands for each.

use fastrand::Rng;
use rustc_apfloat::Round;

use crate::format::{Arithmetic, Format};
use crate::operands::pattern;
use crate::support::{DYNAMIC, Kernel, TARGETS, at_worst, sweep_size};

const ROUNDINGS: [(&str, Round); 4] = [
    ("nearest", Round::NearestTiesToEven),
    ("up", Round::TowardPositive),
    ("down", Round::TowardNegative),
    ("zero", Round::TowardZero),
];

/// Output, then input.
const DENORMAL_MODES: [[&str; 2]; 5] = [
    ["ieee", "ieee"],
    ["preserve-sign", "preserve-sign"],
    ["preserve-sign", "ieee"],
    ["ieee", "preserve-sign"],
    ["positive-zero", "positive-zero"],
];

fn flush(format: Option<Format>, mode: &str, bits: u64) -> u64 {
    match (format.filter(|format| format.is_denormal(bits)), mode) {
        (Some(format), "preserve-sign") => bits & format.sign(),
        (Some(_), "positive-zero") => 0,
        _ => bits,
    }
}

struct Operation<'a> {
    kernel: Kernel,
    /// The format of each input and of the result, or none for an integer.
    inputs: [Option<Format>; 3],
    result: Option<Format>,
    operands: &'a dyn Fn(&mut Rng) -> [u64; 3],
    reference: &'a dyn Fn([u64; 3], Round) -> u64,
}

impl Operation<'_> {
    fn attributes(&self, rng: &mut Rng, rounding: &str, [output, input]: [&str; 2]) -> String {
        let mut groups = [(); 2].map(|()| (ROUNDINGS[rng.usize(..4)].0, DENORMAL_MODES[rng.usize(..4)]));
        let group = |format| usize::from(format == Format::F32);
        if let Some(source) = self.inputs[0] {
            groups[group(source)].1[1] = input;
        }
        if let Some(result) = self.result {
            (groups[group(result)].0, groups[group(result)].1[0]) = (rounding, output);
        }
        let spell = |(suffix, (rounding, [output, input])): (&str, (&str, [&str; 2]))| {
            format!(r#" "wavelift-round{suffix}"="{rounding}" "denormal-fp-math{suffix}"="{output},{input}""#)
        };
        ["", "-f32"].into_iter().zip(groups).map(spell).collect()
    }

    fn sweep(&self, rng: &mut Rng) {
        let denormal_modes = &DENORMAL_MODES[..if self.inputs[0].is_some() { 5 } else { 2 }];
        let rows: Vec<[u64; 3]> = (0..sweep_size(256)).map(|_| (self.operands)(rng)).collect();
        let mut turn = rng.usize(..1000);
        for (rounding, round) in ROUNDINGS {
            let unflushed: Vec<u64> = rows.iter().map(|&row| (self.reference)(row, round)).collect();
            for &[output, input] in denormal_modes {
                let answer = |(&row, &unflushed): (&[u64; 3], &u64)| {
                    let read = std::array::from_fn(|index| flush(self.inputs[index], input, row[index]));
                    flush(self.result, output, if read == row { unflushed } else { (self.reference)(read, round) })
                };
                let expected: Vec<u64> = rows.iter().zip(&unflushed).map(answer).collect();
                let kernel = self.kernel.attributes(&self.attributes(rng, rounding, [output, input]));
                // MODE cannot pass `positive-zero` on to a function.
                let dynamic = (input != "positive-zero").then(|| kernel.called(DYNAMIC));
                for kernel in [Some(kernel), dynamic].into_iter().flatten() {
                    turn += 1;
                    self.check(&kernel, TARGETS[turn % TARGETS.len()], rng.usize(..1000), &rows, &expected);
                }
            }
        }
    }

    fn check(&self, kernel: &Kernel, target: &str, turn: usize, rows: &[[u64; 3]], expected: &[u64]) {
        let found = kernel.run(target, &at_worst(turn), rows);
        let is_nan = |bits| self.result.is_some_and(|format| format.is_nan(bits));
        for ((row, &expected), found) in rows.iter().zip(expected).zip(found) {
            let agrees = found == expected || is_nan(found) && is_nan(expected);
            assert!(agrees, "{target}: {row:x?} gave {found:#x}, not {expected:#x}, in\n{}", kernel.text());
        }
    }
}

fn arithmetic(format: Format) {
    use Arithmetic::*;
    let mut rng = Rng::with_seed(format as u64);
    for (op, body) in [
        (Add, "fadd T %a, %b"),
        (Sub, "fsub T %a, %b"),
        (Mul, "fmul T %a, %b"),
        (Fma, "call T @llvm.fma.S(T %a, T %b, T %c)"),
        (Div, "fdiv T %a, %b"),
        (Rem, "frem T %a, %b"),
        (Sqrt, "call T @llvm.sqrt.S(T %a)"),
        (Rint, "call T @llvm.rint.S(T %a)"),
        (Round, "call T @llvm.round.S(T %a)"),
        (Ldexp, "call T @llvm.ldexp.S.i32(T %a, i32 %b)"),
        (Min, "call T @llvm.minimumnum.S(T %a, T %b)"),
        (Maximum, "call T @llvm.maximum.S(T %a, T %b)"),
    ] {
        let (ty, body) = (format.name(), format!("%r = {}", body.replace('S', format.suffix())));
        let second = (op != Ldexp).then_some(format);
        Operation {
            kernel: Kernel::new(ty, &[ty, second.map_or("i32", Format::name), ty], &body),
            inputs: [Some(format), second, Some(format)],
            result: Some(format),
            operands: &|rng| format.operands(rng, op),
            reference: &|args, round| format.compute(op, args, round),
        }
        .sweep(&mut rng);
    }
}

#[test]
fn f16_arithmetic() {
    arithmetic(Format::F16);
}

#[test]
fn bf16_arithmetic() {
    arithmetic(Format::BF16);
}

#[test]
fn f32_arithmetic() {
    arithmetic(Format::F32);
}

#[test]
fn f64_arithmetic() {
    arithmetic(Format::F64);
}

#[test]
fn between_floats() {
    let mut rng = Rng::with_seed(4);
    for (from, to) in Format::ALL.into_iter().flat_map(|from| Format::ALL.map(|to| (from, to))) {
        if from.sign() != to.sign() {
            let op = if from.sign() < to.sign() { "fpext" } else { "fptrunc" };
            Operation {
                kernel: Kernel::new(to.name(), &[from.name()], &format!("%r = {op} T %a to {}", to.name())),
                inputs: [Some(from), None, None],
                result: Some(to),
                operands: &|rng| [from.operand(rng, if op == "fpext" { from } else { to }), 0, 0],
                reference: &|args, round| from.convert(to, args[0], round),
            }
            .sweep(&mut rng);
        }
    }
}

fn integer_cases() -> impl Iterator<Item = (Format, u32, bool)> {
    Format::ALL.into_iter().flat_map(|format| {
        [(32, false), (32, true), (64, false), (64, true)].map(|(bits, signed)| (format, bits, signed))
    })
}

#[test]
fn from_integers() {
    let mut rng = Rng::with_seed(5);
    for (to, bits, signed) in integer_cases() {
        let body = format!("%r = {}itofp T %a to {}", if signed { 's' } else { 'u' }, to.name());
        let value = |raw: u64| i128::from(raw) - (i128::from(signed && raw >> (bits - 1) == 1) << bits);
        Operation {
            kernel: Kernel::new(to.name(), &[&format!("i{bits}")], &body),
            inputs: [None; 3],
            result: Some(to),
            operands: &|rng| [pattern(rng, bits), 0, 0],
            reference: &|args, round| to.of_integer(value(args[0]), round),
        }
        .sweep(&mut rng);
    }
}

#[test]
fn to_integers() {
    let mut rng = Rng::with_seed(6);
    for (from, bits, signed) in integer_cases() {
        let name = format!("llvm.fpto{}i.sat.i{bits}.{}", if signed { 's' } else { 'u' }, from.suffix());
        let lowest = -i128::from(signed) << (bits - 1);
        let saturate =
            |value: f64| (value as i128).clamp(lowest, lowest + (1 << bits) - 1) as u64 & u64::MAX >> (64 - bits);
        Operation {
            kernel: Kernel::new(&format!("i{bits}"), &[from.name()], &format!("%r = call i{bits} @{name}(T %a)")),
            inputs: [Some(from), None, None],
            result: None,
            operands: &|rng| [from.operand(rng, from), 0, 0],
            reference: &|args, _| saturate(from.value(args[0])),
        }
        .sweep(&mut rng);
    }
}
