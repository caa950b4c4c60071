//! Builds machine IR from text, and reads the result back.

use wavelift_emit::{Emitter, Error, Format, Output};
use wavelift_isa::machine::{Block, Function, Kernel, KernelInputs, Module, Usage};
use wavelift_isa::{Counters, Features, Form, Inst, Op, Operand, Reg, Target};

pub const TARGETS: [&str; 6] = ["gfx90a", "gfx942", "gfx950", "gfx1030", "gfx1100", "gfx1201"];

/// A target ID, which may end in ` wave64`.
pub fn target(name: &str) -> Target {
    match name.strip_suffix(" wave64") {
        Some(id) => Target { wave_size: 64, ..target(id) },
        None => name.parse().unwrap(),
    }
}

/// Instructions end at a line's end or at `|`.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\n', '|']).map(str::trim).filter(|line| !line.is_empty())
}

pub fn instruction(target: &Target, line: &str) -> Inst {
    if let Some(kinds) = line.strip_prefix("wait ") {
        let kinds: Counters = kinds.split(' ').map(|kind| Counters::from_name(kind).unwrap()).collect();
        return Inst::new(Op::Wait, &[], &[]).with_imm(kinds.bits().into());
    }
    if let Some(symbol) = line.strip_prefix("address ") {
        let (symbol, addend) = symbol.split_once('+').unwrap();
        let (pair, symbol) = (Operand::reg(Reg::sgpr(4), 2), Operand::Literal(symbol.parse().unwrap()));
        return Inst::new(Op::SymbolAddress, &[pair], &[symbol]).with_imm(addend.parse().unwrap());
    }
    let mut inst = wavelift_isa::parse(target, line, &mut |_, _, _| None).unwrap_or_else(|e| panic!("{line}: {e}"))[0];
    if inst.mods.form == Form::Short {
        inst.mods.form = Form::Full;
    }
    inst
}

/// A function that is called. A line that ends in a colon starts the next block, and a branch names a block by its
/// number. `wait KIND..` is [`Op::Wait`], and `address N+K` puts the address of a symbol in `s[4:5]`.
pub fn function(target: &Target, name: &str, text: &str) -> Function {
    let mut blocks = vec![Block::default()];
    for line in lines(text) {
        if line.ends_with(':') {
            blocks.push(Block::default());
        } else {
            blocks.last_mut().unwrap().insts.push(instruction(target, line));
        }
    }
    let usage = Usage { sgprs: 32, vgprs: 32, ..Usage::default() };
    Function { name: name.into(), blocks, usage, ..Function::default() }
}

/// As [`function`], with `s_endpgm` added.
pub fn kernel(target: &Target, name: &str, text: &str) -> Function {
    let inputs = KernelInputs {
        kernarg_ptr: true,
        flat_scratch_init: !target.supports(Features::ARCHITECTED_SCRATCH),
        user_sgprs: 15,
        workgroup_id: [true, false, false],
        workitem_dims: 1,
        ..KernelInputs::default()
    };
    let kernel = Kernel { max_workgroup_size: 256, kernarg_align: 8, inputs, ..Kernel::default() };
    Function { kernel: Some(kernel), ..function(target, name, &format!("{text}\ns_endpgm")) }
}

pub fn module(functions: Vec<Function>) -> Module {
    Module { functions, data: Vec::new(), code_object_version: 6 }
}

pub fn emit(target: &Target, module: &Module, format: Format) -> Result<Output, Error> {
    let mut emitter = Emitter::default();
    let functions = module.functions.iter().map(|function| emitter.function(function, target, &mut |_| {}));
    wavelift_emit::link(module, &functions.collect::<Result<Vec<_>, _>>()?, &Default::default(), target, format)
}

/// The instructions and labels of a module of one function. Labels are `L0`, `L1` and so on.
pub fn listing(target: &Target, function: Function) -> Vec<String> {
    let text = String::from_utf8(emit(target, &module(vec![function]), Format::Assembly).unwrap().bytes).unwrap();
    let body = text.lines().skip_while(|line| *line != ".Lsymbol0:").skip(1).take_while(|line| !line.is_empty());
    body.map(|line| line.trim().replace(".LBB0_", "L")).collect()
}

/// What a kernel becomes, less the hints and the last `s_endpgm`.
pub fn compile(target: &Target, text: &str) -> Vec<String> {
    let mut listing = listing(target, kernel(target, "k", text));
    listing.retain(|line| !line.starts_with("s_delay_alu") && !line.starts_with("s_clause"));
    listing.pop_if(|last| last == "s_endpgm");
    listing
}

#[track_caller]
pub fn check(target_name: &str, input: &str, expected: &str) {
    assert_eq!(compile(&target(target_name), input), lines(expected).collect::<Vec<_>>());
}

/// Checks that the lines of `text` that start with `+`, and no others, are added to the rest. Only the mnemonics of
/// the rest are compared, whichever encoding they get.
#[track_caller]
pub fn check_added(target_name: &str, text: &str) {
    let input: Vec<_> = lines(text).filter(|line| !line.starts_with('+')).collect();
    let found = compile(&target(target_name), &input.join("\n"));
    let expected: Vec<_> = lines(text).filter(|line| !line.starts_with("wait ")).collect();
    let mnemonic = |line: &str| line.split(' ').next().unwrap().replace("_e32", "").replace("_e64", "");
    let matches = |(found, expected): (&String, &&str)| match expected.strip_prefix("+ ") {
        Some(added) => found == added,
        None => mnemonic(found) == mnemonic(expected) || found.ends_with(':') && expected.ends_with(':'),
    };
    let agrees = found.len() == expected.len() && found.iter().zip(&expected).all(matches);
    assert!(agrees, "on {target_name}, expected {expected:#?}, found {found:#?}");
}

/// The instructions of a listing, each as its one or two halves. A branch has the index of its destination.
pub fn parse_listing(target: &Target, listing: &[String]) -> Vec<Vec<Inst>> {
    let instructions = || listing.iter().filter(|line| !line.ends_with(':'));
    let index_of = |label: &str| {
        let before = listing.iter().take_while(|line| line.strip_suffix(':') != Some(label));
        before.filter(|line| !line.ends_with(':')).count()
    };
    let resolve = |line: &String| match line.split_once(" L") {
        Some((branch, label)) => format!("{branch} {}", index_of(&format!("L{label}"))),
        None => line.clone(),
    };
    instructions()
        .map(|line| wavelift_isa::parse(target, &resolve(line), &mut |_, _, _| None).unwrap().to_vec())
        .collect()
}

/// The number of each register that the operands name.
pub fn registers<'a>(operands: impl IntoIterator<Item = &'a Operand>) -> Vec<usize> {
    let numbers = |operand: &Operand| match *operand {
        Operand::Reg { first, len } if first != Reg::NULL => first.0..first.0 + u16::from(len),
        _ => 0..0,
    };
    operands.into_iter().flat_map(numbers).map(usize::from).collect()
}
