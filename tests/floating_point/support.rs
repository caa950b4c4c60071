//! Wraps a few lines of LLVM IR in a kernel, compiles it and runs it.

use wavelift::{Compiled, Compiler, Contract, Emit, Module, Options};
use wavelift_emu::{Approximation, Argument, Launch, Settings};

pub const TARGETS: [&str; 6] = ["gfx1100", "gfx90a", "gfx942", "gfx950", "gfx1030", "gfx1201"];
pub const FLUSH: &str = r#""denormal-fp-math"="preserve-sign""#;
pub const FLUSH_F32: &str = r#""denormal-fp-math-f32"="preserve-sign""#;
pub const DYNAMIC: &str = r#""denormal-fp-math"="dynamic" "wavelift-round"="dynamic""#;

const BLOCK: usize = 64;

/// How many operands each cell of a sweep gets: `WAVELIFT_SWEEP`, or else `quick`.
pub fn sweep_size(quick: usize) -> usize {
    std::env::var("WAVELIFT_SWEEP").map_or(quick, |size| size.parse().expect("WAVELIFT_SWEEP is a number"))
}

/// The emulator with its approximations at their worst, in the way that `turn` picks.
pub fn at_worst(turn: usize) -> Settings {
    let approximation = [Approximation::Highest, Approximation::Lowest, Approximation::Seeded(turn as u64)][turn % 3];
    Settings { approximation, other_reading: turn % 2 == 1, ..Settings::default() }
}

/// A kernel in which each work-item computes `%r` from its own `%a`, `%b` and so on.
#[derive(Clone, Default)]
pub struct Kernel {
    result: String,
    inputs: Vec<String>,
    body: String,
    attributes: String,
    definitions: String,
    contract: Contract,
}

impl Kernel {
    /// In `body`, `T` stands for the type of the first input and `;` ends a line. `!1` is 1 ulp and `!2` is 2.5.
    pub fn new(result: &str, inputs: &[&str], body: &str) -> Kernel {
        let body = body.replace('T', inputs[0]).replace(';', "\n");
        Kernel {
            result: result.into(),
            inputs: inputs.iter().map(|&ty| ty.into()).collect(),
            body,
            ..Kernel::default()
        }
    }

    /// With `count` inputs of the result's type.
    pub fn of(ty: &str, count: usize, body: &str) -> Kernel {
        Kernel::new(ty, &vec![ty; count], body)
    }

    pub fn attributes(&self, attributes: &str) -> Kernel {
        Kernel { attributes: attributes.into(), ..self.clone() }
    }

    pub fn beside(&self, definitions: &str) -> Kernel {
        Kernel { definitions: format!("{}\n{}", self.definitions, definitions.replace(';', "\n")), ..self.clone() }
    }

    pub fn contract(&self, contract: Contract) -> Kernel {
        Kernel { contract, ..self.clone() }
    }

    fn named_inputs(&self) -> impl Iterator<Item = (&String, char)> {
        self.inputs.iter().zip('a'..)
    }

    /// Moves the body into a function that anyone may call, so that nothing is known of the mode it finds.
    pub fn called(&self, attributes: &str) -> Kernel {
        let Kernel { result, body, .. } = self;
        let params = self.named_inputs().map(|(ty, name)| format!("{ty} %{name}")).collect::<Vec<_>>().join(", ");
        let callee =
            format!("define {result} @callee({params}) noinline {attributes} {{\nentry:\n{body}\nret {result} %r\n}}");
        Kernel { body: format!("%r = call {result} @callee({params})"), ..self.beside(&callee) }
    }

    pub fn text(&self) -> String {
        let Kernel { result, body, attributes, definitions, .. } = self;
        let params: String = self.named_inputs().map(|(_, name)| format!(", ptr addrspace(1) %{name}.all")).collect();
        let place = |name| format!("%{name}.at = getelementptr i64, ptr addrspace(1) %{name}.all, i32 %item\n");
        let load = |(ty, name)| format!("{}%{name} = load {ty}, ptr addrspace(1) %{name}.at\n", place(name));
        let (loads, result_place) = (self.named_inputs().map(load).collect::<String>(), place('r'));
        format!(
            "define amdgpu_kernel void @kernel(ptr addrspace(1) %r.all{params}) {attributes} {{
            entry:
            %lane = call i32 @llvm.amdgcn.workitem.id.x()
            %group = call i32 @llvm.amdgcn.workgroup.id.x()
            %first = mul i32 %group, {BLOCK}
            %item = add i32 %first, %lane
            {loads}{result_place}{body}
            store {result} %r, ptr addrspace(1) %r.at
            ret void
            }}
            {definitions}
            !0 = !{{}}
            !1 = !{{float 1.0}}
            !2 = !{{float 2.5}}"
        )
    }

    pub fn try_compile(&self, target: &str, emit: Emit) -> Result<Compiled, wavelift::Error> {
        let mut options = Options::default();
        (options.emit, options.contract, options.explain) = (emit, self.contract, true);
        let module = Module::parse(self.text(), "kernel.ll")?;
        Compiler::default().compile(module, &target.parse()?, &options)
    }

    pub fn compile(&self, target: &str, emit: Emit) -> Compiled {
        self.try_compile(target, emit).unwrap_or_else(|error| panic!("{target}: {error}\n{}", self.text()))
    }

    pub fn assembly(&self, target: &str) -> String {
        String::from_utf8(self.compile(target, Emit::Assembly).bytes).expect("assembly is text")
    }

    /// How often `text` occurs in the assembly. An instruction counts the same when it is half of a dual one.
    pub fn count(&self, target: &str, text: &str) -> usize {
        self.assembly(target).replace("v_dual_", "v_").replace("_num_", "_").matches(text).count()
    }

    #[track_caller]
    pub fn expect(&self, target: &str, text: &str, count: usize) -> &Kernel {
        assert_eq!(
            self.count(target, text),
            count,
            "`{text}` on {target} in\n{}\n{}",
            self.text(),
            self.assembly(target)
        );
        self
    }

    /// The result for each row of inputs.
    pub fn run<const N: usize>(&self, target: &str, settings: &Settings, rows: &[[u64; N]]) -> Vec<u64> {
        let size = rows.len().next_multiple_of(BLOCK);
        let column = |index: usize| {
            Argument::Buffer(rows.iter().cycle().take(size).flat_map(|row| row[index].to_le_bytes()).collect())
        };
        let args =
            [Argument::Buffer(vec![0; 8 * size])].into_iter().chain((0..self.inputs.len()).map(column)).collect();
        let grid = [(size / BLOCK) as u32, 1, 1];
        let launch = Launch { kernel: "kernel".into(), grid, block: [BLOCK as u32, 1, 1], dynamic_lds: 0, args };
        let outcome = wavelift_emu::run(&self.compile(target, Emit::CodeObject).bytes, &launch, settings)
            .unwrap_or_else(|error| panic!("{target}: {error}\n{}\n{}", self.text(), self.assembly(target)));
        outcome.buffers[0].as_chunks().0.iter().take(rows.len()).map(|&bytes| u64::from_le_bytes(bytes)).collect()
    }

    /// Checks one result, under each of the emulator's extremes.
    #[track_caller]
    pub fn gives<const N: usize>(&self, target: &str, inputs: [u64; N], expected: u64) -> &Kernel {
        for turn in 0..2 {
            let found = self.run(target, &at_worst(turn), &[inputs])[0];
            assert!(
                found == expected,
                "{target}: {inputs:#x?} gave {found:#x}, not {expected:#x}, in\n{}",
                self.text()
            );
        }
        self
    }
}

pub fn single(value: f32) -> u64 {
    value.to_bits().into()
}
