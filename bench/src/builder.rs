//! `wavelift-bench builder`.

use std::io::Write;

use wavelift::build::{AddressSpace, Axis, ModuleBuilder, Signature, Type};
use wavelift::{Compiler, Emit, Error, Module, Options, Target};

use crate::Outcome;
use crate::measure::{EMPTY_KERNEL, Llvm, Settings, counted};

/// Time a kernel of 16 operations from the builder to a code object, beside llc -O3 on 200 copies in one module
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    llvm: Llvm,
}

const COPIES: u32 = 200;

/// Adds `out[i] = max(a * x[i] + y[i], 0) * x[i]`, which takes 16 operations.
fn add_kernel(module: &mut ModuleBuilder, name: &str) {
    let pointer = Type::pointer(AddressSpace::Global);
    let kernel = module.declare(Signature::kernel(name).param(pointer).param(pointer).param(pointer).param(Type::F32));
    let mut build = module.define(kernel);
    let [out, x, y, a] = std::array::from_fn(|index| build.param(index));
    let (eight, two, zero) = (build.i32(8), build.i64(2), build.f32(0.0));
    let group = build.workgroup_id(Axis::X);
    let item = build.workitem_id(Axis::X);
    let first = build.shl(group, eight);
    let index = build.add(first, item);
    let index = build.zext(Type::I64, index);
    let offset = build.shl(index, two);
    let [out, x, y] = [out, x, y].map(|array| build.ptr_add(array, offset));
    let [x, y] = [x, y].map(|pointer| build.load(Type::F32, pointer));
    let product = build.fmul(a, x);
    let sum = build.fadd(product, y);
    let positive = build.fmax(sum, zero);
    let result = build.fmul(positive, x);
    build.store(out, result);
    build.ret(&[]);
}

fn module(copies: u32) -> Result<Module, Error> {
    let mut module = ModuleBuilder::new("kernels");
    (0..copies).for_each(|copy| add_kernel(&mut module, &format!("kernel{copy}")));
    module.finish()
}

pub fn run(Args { settings, llvm }: &Args, out: &mut impl Write) -> Outcome {
    let (target, mut compiler): (Target, _) = (settings.target.parse()?, Compiler::default());
    let mut as_llvm = Options::default();
    as_llvm.emit = Emit::Llvm;
    let scratch = tempfile::tempdir()?;
    let [input, output] = ["input.ll", "output"].map(|name| scratch.path().join(name));
    let llc = |text: &[u8]| {
        std::fs::write(&input, text)?;
        settings.time_llvm(&llvm.llc, &["-O3", "-filetype=obj"], &input, &output)
    };
    let theirs = llc(&compiler.compile(module(COPIES)?, &target, &as_llvm)?.bytes)? - llc(EMPTY_KERNEL.as_bytes())?;

    let mut compile = || compiler.compile(module(1)?, &target, &Options::default()).map(drop);
    let ours = settings.shortest(|| Ok((0..COPIES).try_for_each(|_| compile())?))?;
    let (_, heap) = counted(compile);
    let each = |time: f64| 1e6 * time / f64::from(COPIES);
    writeln!(out, "a kernel of 16 operations for {target}")?;
    writeln!(out, "{:>10.1} µs  wavelift, from the builder to bytes, in {} allocations", each(ours), heap.count_total)?;
    writeln!(out, "{:>10.1} µs  llc -O3, as one of {COPIES} copies in a module, start-up left out", each(theirs))?;
    Ok(writeln!(out, "{:>10.1} times faster", theirs / ours)?)
}
