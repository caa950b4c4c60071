//! A JIT for arithmetic in `x`: it builds a kernel that maps a formula over an array, compiles it and runs it.
//!
//! ```text
//! cargo run --example jit -- "sqrt(x * x + 1) / 3"
//! ```
//!
//! The project's emulator stands in for the GPU. A real JIT gives the same bytes to `hipModuleLoadData`.

use std::error::Error;
use std::iter::Peekable;
use std::process::ExitCode;
use std::str::Chars;

use wavelift::build::{AddressSpace, Axis, FunctionBuilder, ModuleBuilder, Signature, Type, Value};
use wavelift::{Compiler, Floats, FpMode, Module, Options, Rounding, Target};
use wavelift_emu::{Argument, Launch, Settings};

const INPUTS: [f32; 4] = [0.5, 1.0, 2.0, 10.0];
const MAX_DEPTH: u32 = 100;

type Outcome<T> = Result<T, Box<dyn Error>>;

/// Reads a formula, and appends its instructions as it goes.
struct Translator<'a, 'm> {
    text: Peekable<Chars<'a>>,
    b: &'a mut FunctionBuilder<'m>,
    x: Value,
}

impl Translator<'_, '_> {
    fn sum(&mut self, depth: u32) -> Outcome<Value> {
        let mut left = self.product(depth)?;
        while let Some(operator) = self.take("+-") {
            let right = self.product(depth)?;
            left = if operator == '+' { self.b.fadd(left, right) } else { self.b.fsub(left, right) };
        }
        Ok(left)
    }

    fn product(&mut self, depth: u32) -> Outcome<Value> {
        let mut left = self.factor(depth)?;
        while let Some(operator) = self.take("*/") {
            let right = self.factor(depth)?;
            left = if operator == '*' { self.b.fmul(left, right) } else { self.b.fdiv(left, right) };
        }
        Ok(left)
    }

    fn factor(&mut self, depth: u32) -> Outcome<Value> {
        if depth > MAX_DEPTH {
            return Err("the formula is nested too deeply".into());
        }
        if self.take("-").is_some() {
            return self.factor(depth + 1).map(|value| self.b.fneg(value));
        }
        if self.take("(").is_some() {
            let value = self.sum(depth + 1)?;
            return self.take(")").map(|_| value).ok_or("a `)` is missing".into());
        }
        let word = String::from_iter(std::iter::from_fn(|| self.text.next_if(|&c| c.is_alphanumeric() || c == '.')));
        let function = match word.as_str() {
            "x" => return Ok(self.x),
            "sqrt" => FunctionBuilder::sqrt,
            "abs" => FunctionBuilder::fabs,
            _ => return Ok(self.b.f32(word.parse().or(Err(format!("expected x, sqrt, abs or a number: {word:?}")))?)),
        };
        self.factor(depth + 1).map(|argument| function(self.b, argument))
    }

    /// Skips spaces, and takes the next character if it is one of these.
    fn take(&mut self, any_of: &str) -> Option<char> {
        while self.text.next_if(|c| c.is_whitespace()).is_some() {}
        self.text.next_if(|&c| any_of.contains(c))
    }
}

/// `data[id] = formula(data[id])`, with each step rounded as `rounding` says.
fn build(formula: &str, rounding: Rounding) -> Outcome<Module> {
    let mut module = ModuleBuilder::new("formula");
    let mode = FpMode::default().with_rounding(Floats::All, rounding);
    let kernel = module.declare(Signature::kernel("map").param(Type::pointer(AddressSpace::Global)).mode(mode));

    let mut b = module.define(kernel);
    let (data, id) = (b.param(0), b.workitem_id(Axis::X));
    let element = b.element(data, Type::F32, id);
    let x = b.load(Type::F32, element);
    let mut translator = Translator { text: formula.chars().peekable(), b: &mut b, x };
    let y = translator.sum(0)?;
    if let Some(extra) = translator.text.next() {
        return Err(format!("expected an operator: {extra:?}").into());
    }
    b.store(element, y);
    b.ret(&[]);
    Ok(module.finish()?)
}

fn launch(code_object: &[u8]) -> Outcome<Vec<f32>> {
    let args = vec![Argument::Buffer(INPUTS.iter().flat_map(|x| x.to_le_bytes()).collect())];
    let launch =
        Launch { kernel: "map".into(), grid: [1; 3], block: [INPUTS.len() as u32, 1, 1], dynamic_lds: 0, args };
    let outcome = wavelift_emu::run(code_object, &launch, &Settings::default())?;
    Ok(outcome.buffers[0].as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect())
}

fn show(formula: &str) -> Outcome<()> {
    let target: Target = "gfx1100".parse()?;
    let mut compiler = Compiler::default();
    println!("{formula}, for x in {INPUTS:?}");
    for rounding in [Rounding::Down, Rounding::Nearest, Rounding::Up] {
        let compiled = compiler.compile(build(formula, rounding)?, &target, &Options::default())?;
        let (results, kernel) = (launch(&compiled.bytes)?, &compiled.kernels[0]);
        println!("{rounding:?}: {results:?} in {} instructions and {} VGPRs", kernel.instructions, kernel.vgprs);
    }
    Ok(())
}

fn main() -> ExitCode {
    let formula = std::env::args().nth(1).unwrap_or("sqrt(x * x + 1) / 3".to_owned());
    show(&formula).inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

#[test]
fn it_computes_what_rust_does_and_rounds_both_ways() -> Outcome<()> {
    let results = |rounding| -> Outcome<Vec<f32>> {
        let module = build("sqrt(x * x - -1) / 3", rounding)?;
        launch(&Compiler::default().compile(module, &"gfx942".parse()?, &Options::default())?.bytes)
    };
    assert_eq!(results(Rounding::Nearest)?, INPUTS.map(|x| (x * x + 1.0).sqrt() / 3.0));
    assert!(results(Rounding::Down)?.iter().zip(results(Rounding::Up)?).all(|(&low, high)| low < high));
    Ok(())
}
