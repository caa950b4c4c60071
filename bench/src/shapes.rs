//! Kernels of any size, in the shapes that make compilers quadratic.
//!
//! Each result is stored, and each condition depends on an argument or a load, so that little is optimized away.

use std::fmt::{self, Write};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Shape {
    /// One block of loads, arithmetic and stores
    LongBlock,
    /// If and else, one after another, both uniform and divergent
    ManyBlocks,
    /// Divergent branches to one last block, which has a phi
    EarlyExits,
    /// Short loops, one after another
    ManyLoops,
    /// Each loop inside the one before
    DeepLoops,
    /// One divergent switch, whose cases meet in a phi
    HugeSwitch,
    /// Values that are all made before a barrier, and used after it
    LiveValues,
    /// Variables on the stack, as an unoptimized front end writes them, and branches between their uses
    StackVariables,
    /// Small kernels in one module, each with its own LDS and a call to inline
    ManyKernels,
}

/// LLVM IR text in the making.
#[derive(Default)]
struct Text {
    text: String,
    instructions: usize,
    names: usize,
}

/// The number in the name of a value or a block.
#[derive(Clone, Copy)]
struct Name(usize);

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "%n{}", self.0)
    }
}

/// Appends an instruction that has no result, or that names its own.
macro_rules! effect {
    ($text:expr, $($format:tt)*) => { $text.instruction(format_args!($($format)*)) };
}

/// Appends an instruction, and gives the name of its result.
macro_rules! value {
    ($text:expr, $($format:tt)*) => {{
        let name = $text.name();
        effect!($text, "{name} = {}", format_args!($($format)*));
        name
    }};
}

impl Text {
    fn line(&mut self, line: fmt::Arguments) {
        writeln!(self.text, "{line}").expect("a string takes any text");
    }

    fn instruction(&mut self, instruction: fmt::Arguments) {
        self.instructions += 1;
        self.line(format_args!("  {instruction}"));
    }

    fn name(&mut self) -> Name {
        self.names += 1;
        Name(self.names)
    }

    fn label(&mut self, block: Name) -> Name {
        self.line(format_args!("n{}:", block.0));
        block
    }

    /// Starts a kernel. Gives its first block, and a float that differs between lanes.
    fn begin(&mut self) -> (Name, Name) {
        let entry = self.name();
        let params = "ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out, i32 %count";
        self.line(format_args!("define amdgpu_kernel void @kernel{}({params}) {{", entry.0));
        self.label(entry);
        effect!(self, "%lane = call i32 @llvm.amdgcn.workitem.id.x()");
        effect!(self, "%from = getelementptr inbounds float, ptr addrspace(1) %in, i32 %lane");
        effect!(self, "%to = getelementptr inbounds float, ptr addrspace(1) %out, i32 %lane");
        (entry, self.load())
    }

    fn end(&mut self, result: Name) {
        self.store(result);
        effect!(self, "ret void");
        self.line(format_args!("}}"));
    }

    /// An address that nothing else uses.
    fn element(&mut self, array: &str) -> Name {
        let index = 16 * self.names;
        value!(self, "getelementptr inbounds float, ptr addrspace(1) {array}, i32 {index}")
    }

    fn load(&mut self) -> Name {
        let pointer = self.element("%from");
        value!(self, "load float, ptr addrspace(1) {pointer}")
    }

    fn store(&mut self, x: Name) {
        let pointer = self.element("%to");
        effect!(self, "store float {x}, ptr addrspace(1) {pointer}");
    }

    /// Two instructions for each of `steps`.
    fn compute(&mut self, mut x: Name, y: Name, steps: usize) -> Name {
        for _ in 0..steps {
            let constant = self.names % 1000 + 3;
            let product = value!(self, "fmul contract float {x}, {constant}.0");
            x = value!(self, "fadd contract float {product}, {y}");
        }
        x
    }

    /// Loads, computes and stores.
    fn work(&mut self, x: Name, steps: usize) -> Name {
        let y = self.load();
        let result = self.compute(x, y, steps);
        self.store(result);
        result
    }

    fn branch(&mut self, x: Name, is_uniform: bool, if_true: Name, if_false: Name) {
        let bound = self.names;
        let test = match is_uniform {
            true => value!(self, "icmp ult i32 %count, {bound}"),
            false => value!(self, "fcmp olt float {x}, {bound}.0"),
        };
        effect!(self, "br i1 {test}, label {if_true}, label {if_false}");
    }

    fn phi(&mut self, inputs: &[(Name, Name)]) -> Name {
        let inputs: Vec<_> = inputs.iter().map(|(value, block)| format!("[ {value}, {block} ]")).collect();
        value!(self, "phi float {}", inputs.join(", "))
    }

    /// Enters a loop from `block`. Gives the value that it carries.
    fn open_loop(&mut self, block: Name, x: Name) -> (Loop, Name) {
        let [header, latch, counter, next, result] = [(); 5].map(|()| self.name());
        effect!(self, "br label {header}");
        self.label(header);
        effect!(self, "{counter} = phi i32 [ 0, {block} ], [ {next}, {latch} ]");
        (Loop { header, latch, counter, next, result }, self.phi(&[(x, block), (result, latch)]))
    }

    /// Gives the block after the loop, and the value that leaves it.
    fn close_loop(&mut self, Loop { header, latch, counter, next, result }: Loop, x: Name) -> (Name, Name) {
        let (exit, bound) = (self.name(), if header.0 % 4 == 0 { "%lane" } else { "%count" });
        effect!(self, "br label {latch}");
        self.label(latch);
        effect!(self, "{result} = fadd float {x}, 1.0");
        effect!(self, "{next} = add nsw i32 {counter}, 1");
        let test = value!(self, "icmp slt i32 {next}, {bound}");
        effect!(self, "br i1 {test}, label {header}, label {exit}");
        (self.label(exit), result)
    }
}

struct Loop {
    header: Name,
    latch: Name,
    counter: Name,
    next: Name,
    result: Name,
}

impl Shape {
    /// A module of about `size` instructions, and how many it has.
    pub fn write(self, size: usize) -> (String, usize) {
        let mut text = Text::default();
        let (entry, x) = text.begin();
        let result = match self {
            Shape::LongBlock => (0..size / 12).fold(x, |x, _| text.work(x, 4)),
            Shape::ManyBlocks => (0..size / 17).fold(x, |x, step| if_else(&mut text, x, step % 2 == 0)),
            Shape::EarlyExits => early_exits(&mut text, entry, x, size / 10),
            Shape::ManyLoops => (0..size / 20).fold((entry, x), |(block, x), _| nest(&mut text, block, x, 1, 4)).1,
            Shape::DeepLoops => nest(&mut text, entry, x, size / 50, 19).1,
            Shape::HugeSwitch => switch(&mut text, entry, x, size / 9),
            Shape::LiveValues => live_values(&mut text, x, size / 12),
            Shape::StackVariables => stack_variables(&mut text, x, size / 15),
            Shape::ManyKernels => x,
        };
        text.end(result);
        if let Shape::ManyKernels = self {
            kernels(&mut text, size / 25);
        }
        (text.text, text.instructions)
    }
}

fn if_else(text: &mut Text, x: Name, is_uniform: bool) -> Name {
    let [left, right, join] = [(); 3].map(|()| text.name());
    text.branch(x, is_uniform, left, right);
    let inputs = [left, right].map(|block| {
        text.label(block);
        let result = text.work(x, 1);
        effect!(text, "br label {join}");
        (result, block)
    });
    text.label(join);
    text.phi(&inputs)
}

fn early_exits(text: &mut Text, mut block: Name, mut x: Name, count: usize) -> Name {
    let (last, mut inputs) = (text.name(), Vec::new());
    for _ in 0..count {
        let next = text.name();
        x = text.work(x, 2);
        text.branch(x, false, last, next);
        inputs.push((x, block));
        block = text.label(next);
    }
    effect!(text, "br label {last}");
    inputs.push((x, block));
    text.label(last);
    text.phi(&inputs)
}

fn nest(text: &mut Text, mut block: Name, mut x: Name, depth: usize, steps: usize) -> (Name, Name) {
    let mut loops = Vec::new();
    for _ in 0..depth {
        let (open, carried) = text.open_loop(block, x);
        (block, x) = (open.header, text.work(carried, steps));
        loops.push(open);
    }
    loops.into_iter().rev().fold((block, x), |(_, x), open| text.close_loop(open, x))
}

fn switch(text: &mut Text, entry: Name, x: Name, count: usize) -> Name {
    let (join, selector) = (text.name(), value!(text, "bitcast float {x} to i32"));
    let blocks: Vec<_> = (0..count).map(|_| text.name()).collect();
    let cases: String =
        blocks.iter().zip(0..).map(|(to, case)| format!("    i32 {}, label {to}\n", 3 * case)).collect();
    effect!(text, "switch i32 {selector}, label {join} [\n{cases}  ]");
    let mut inputs = vec![(x, entry)];
    for block in blocks {
        text.label(block);
        inputs.push((text.work(x, 2), block));
        effect!(text, "br label {join}");
    }
    text.label(join);
    text.phi(&inputs)
}

fn live_values(text: &mut Text, x: Name, count: usize) -> Name {
    let values: Vec<_> = (0..count).scan(x, |x, _| Some(std::mem::replace(x, text.work(*x, 3)))).collect();
    effect!(text, "call void @llvm.amdgcn.s.barrier()");
    values.into_iter().rev().fold(x, |sum, value| text.compute(sum, value, 1))
}

fn stack_variables(text: &mut Text, mut x: Name, count: usize) -> Name {
    let variables: Vec<_> = (0..count).map(|_| value!(text, "alloca float, addrspace(5)")).collect();
    for (variable, step) in variables.into_iter().zip(0..) {
        let [then, join] = [(); 2].map(|()| text.name());
        effect!(text, "store float {x}, ptr addrspace(5) {variable}");
        text.branch(x, step % 2 == 0, then, join);
        text.label(then);
        let changed = text.work(x, 2);
        effect!(text, "store float {changed}, ptr addrspace(5) {variable}");
        effect!(text, "br label {join}");
        text.label(join);
        x = value!(text, "load float, ptr addrspace(5) {variable}");
    }
    x
}

fn kernels(text: &mut Text, count: usize) {
    text.line(format_args!("define internal float @square(float %x) {{"));
    effect!(text, "%y = fmul float %x, %x");
    effect!(text, "ret float %y");
    text.line(format_args!("}}"));
    for kernel in 0..count {
        text.line(format_args!("@tile{kernel} = internal addrspace(3) global [1024 x float] undef"));
        let (_, x) = text.begin();
        let x = text.work(x, 4);
        let own = value!(text, "getelementptr inbounds float, ptr addrspace(3) @tile{kernel}, i32 %lane");
        effect!(text, "store float {x}, ptr addrspace(3) {own}");
        effect!(text, "call void @llvm.amdgcn.s.barrier()");
        let first = value!(text, "load float, ptr addrspace(3) @tile{kernel}");
        let result = value!(text, "call float @square(float {first})");
        text.end(result);
    }
}
