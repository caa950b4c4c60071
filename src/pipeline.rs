//! The passes, in order.

mod crew;
mod stopwatch;

use std::fmt;

use wavelift_emit::{Emitter, Encoded, Format};
use wavelift_ir::{Error, ErrorKind, FuncId, Function, Module};
use wavelift_isa::{Op, Target, machine};
use wavelift_lower::{CallModes, Decision, Expander, FpOptions, Linkage, Lowerer};
use wavelift_opt::{Limits, Optimizer};
use wavelift_regalloc::Allocator;

use self::stopwatch::Stopwatch;
use crate::error::unplaced;
use crate::report::Record;
use crate::{Compiled, Emit, Options};

const DEFAULT_CODE_OBJECT_VERSION: u32 = 6;

/// Compiles modules. Keeping one between compiles saves allocating its buffers again.
#[derive(Default)]
pub struct Compiler {
    /// One for each thread.
    workers: Vec<Worker>,
    is_single_use: bool,
}

/// The passes that see one function at a time, with their buffers.
#[derive(Default)]
struct Worker {
    optimizer: Optimizer,
    expander: Expander,
    lowerer: Lowerer,
    allocator: Allocator,
    emitter: Emitter,
    stopwatch: Stopwatch,
    /// No pass will run a second time, so each leaves its memory to the next. A fresh page costs far more than the
    /// work that is done in it.
    frees_buffers: bool,
}

/// One compile.
struct Job<'a> {
    target: &'a Target,
    options: &'a Options,
    workers: &'a mut [Worker],
    is_single_use: bool,
    result: Record,
}

/// What became of one function.
struct Lowered {
    code: machine::Function,
    encoded: Encoded,
    decisions: Vec<Decision>,
    mode_switches: u32,
}

impl Compiler {
    /// Verifies, optimizes and compiles a module, with the [features that it asks for](crate::Target).
    ///
    /// The same input gives the same bytes, whatever was compiled before and however many threads share the work.
    pub fn compile(
        &mut self,
        module: crate::Module,
        target: &crate::Target,
        options: &Options,
    ) -> Result<Compiled, Error> {
        let target = target.adapted_to(&module)?;
        let mut module = module.0;
        let is_single_use = self.is_single_use;
        let workers = self.workers_for(&module, options);
        let mut job = Job { target: &target.isa, options, workers, is_single_use, result: Record::default() };
        let bytes = job.run(&mut module).map_err(|error| error.located(&module.places))?;
        let pass_times = Stopwatch::sum(job.workers.iter().map(|worker| &worker.stopwatch));
        Ok(job.result.finish(bytes, pass_times))
    }

    pub(crate) fn lowerers(&self) -> impl Iterator<Item = &Lowerer> {
        self.workers.iter().map(|worker| &worker.lowerer)
    }

    /// Like [`Compiler::compile`] on a new compiler, but keeps no buffers, and so takes less memory and less time.
    pub fn compile_once(module: crate::Module, target: &crate::Target, options: &Options) -> Result<Compiled, Error> {
        Compiler { is_single_use: true, ..Compiler::default() }.compile(module, target, options)
    }

    fn workers_for(&mut self, module: &Module, options: &Options) -> &mut [Worker] {
        let count = module.functions.values().filter(|func| func.is_root()).take(options.threads).count().max(1);
        self.workers.resize_with(count.max(self.workers.len()), Worker::default);
        let workers = &mut self.workers[..count];
        workers.iter_mut().for_each(|worker| worker.stopwatch = Stopwatch::new(options.time_passes));
        workers
    }
}

impl fmt::Debug for Compiler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Compiler").finish_non_exhaustive()
    }
}

impl Job<'_> {
    fn run(&mut self, module: &mut Module) -> Result<Vec<u8>, Error> {
        wavelift_ir::verify(module)?;
        self.lap("verify");
        let format = match self.options.emit {
            Emit::Llvm => return wavelift_llvm::write(module).map(String::into_bytes),
            Emit::Ir => None,
            Emit::CodeObject => Some(Format::CodeObject),
            Emit::Object => Some(Format::Object),
            Emit::Assembly => Some(Format::Assembly),
        };
        if self.options.debug_info {
            module.describe_by_own_lines();
        }
        let modes = self.optimize(module)?;
        let Some(format) = format else { return Ok(print_optimized(module, self.target)) };
        let (machine, encoded) = self.lower(module, modes)?;
        let output =
            wavelift_emit::link(&machine, &encoded, &module.places.debug, self.target, format).map_err(emit_error)?;
        self.lap("write the file");
        self.result.kernels = output.kernels;
        Ok(output.bytes)
    }

    fn optimize(&mut self, module: &mut Module) -> Result<CallModes, Error> {
        let (target, options) = (self.target, self.options);
        let limits =
            Limits { wave_size: target.wave_size, packed_f32: target.has(Op::VPkAddF32), skip: options.stress.skip };
        self.workers[0].optimizer.inline(module)?;
        self.lap("inline");
        self.each(module.functions.values_mut(), |Worker { optimizer, stopwatch, .. }, func| {
            optimizer.run(func, &module.globals, &limits, &mut |pass| stopwatch.lap(pass));
            Ok(())
        })?;
        wavelift_opt::drop_unused(module);
        let modes = CallModes::resolve(module)?;
        self.workers[0].frees_buffers = self.is_single_use && definitions(module).count() == 1;
        self.lap("link");
        let decisions =
            self.each(definitions(module), |worker, (_, func)| worker.expand(func, target, &limits, options))?;
        for (func, decisions) in module.functions.values().filter(|func| !func.is_declaration()).zip(decisions) {
            self.result.explain(&func.name, &module.places, decisions);
        }
        Ok(modes)
    }

    fn lower(&mut self, module: &mut Module, modes: CallModes) -> Result<(machine::Module, Vec<Encoded>), Error> {
        let (target, options) = (self.target, self.options);
        let code_object_version = module.code_object_version.unwrap_or(DEFAULT_CODE_OBJECT_VERSION);
        if !matches!(code_object_version, 5 | 6) {
            let message = format!("code object version {code_object_version} is not supported; 5 and 6 are");
            return Err(unplaced(ErrorKind::Unsupported, message));
        }
        let linkage = Linkage::new(module, modes, target)?;
        self.lap("link");
        let lowered =
            self.each(definitions(module), |worker, (id, func)| worker.lower(id, func, &linkage, target, options))?;
        let gather = |Lowered { code, encoded, decisions, mode_switches }| {
            self.result.explain(&code.name, &module.places, decisions);
            self.result.mode_switches.push((code.name.clone(), mode_switches));
            (code, encoded)
        };
        let (functions, encoded) = lowered.into_iter().map(gather).unzip();
        Ok((machine::Module { functions, data: linkage.data, code_object_version }, encoded))
    }

    /// Does `work` for each function, on all the job's threads. No pass is charged for waiting.
    fn each<Item: Send, Done: Send>(
        &mut self,
        functions: impl Iterator<Item = Item> + Send,
        work: impl Fn(&mut Worker, Item) -> Result<Done, Error> + Sync,
    ) -> Result<Vec<Done>, Error> {
        let results = crew::share(self.workers, functions, |worker, func| {
            worker.stopwatch.restart();
            work(worker, func)
        });
        self.workers[0].stopwatch.restart();
        results
    }

    fn lap(&mut self, pass: &'static str) {
        self.workers[0].stopwatch.lap(pass);
    }
}

impl Worker {
    fn expand(
        &mut self,
        func: &mut Function,
        target: &Target,
        limits: &Limits,
        options: &Options,
    ) -> Result<Vec<Decision>, Error> {
        let (fp_options, mut decisions) = (FpOptions { contract: options.contract.inner() }, Vec::new());
        let expanded = self.expander.run(func, target, &fp_options, options.explain.then_some(&mut decisions));
        expanded.map_err(|error| error.in_function(&func.name))?;
        self.stopwatch.lap("expand");
        self.optimizer.clean_up(func, limits);
        if self.frees_buffers {
            (self.optimizer, self.expander) = Default::default();
        }
        self.stopwatch.lap("clean up");
        Ok(decisions)
    }

    fn lower(
        &mut self,
        id: FuncId,
        func: &mut Function,
        linkage: &Linkage,
        target: &Target,
        options: &Options,
    ) -> Result<Lowered, Error> {
        let Worker { lowerer, allocator, emitter, stopwatch, frees_buffers, .. } = self;
        lowerer.plan(func, target);
        stopwatch.lap("plan control flow");
        lowerer.record_decisions(options.explain);
        let mut code = lowerer.select(id, func, linkage, target).map_err(|error| error.in_function(&func.name))?;
        let decisions = lowerer.record_decisions(false);
        (func.values, func.blocks) = Default::default();
        if *frees_buffers {
            lowerer.free_selection();
        }
        stopwatch.lap("select");
        if let Some(seed) = options.stress.shuffle {
            lowerer.shuffle(&mut code, target, seed);
        } else if !options.stress.keep_order {
            lowerer.schedule(&mut code, target);
        }
        stopwatch.lap("schedule");
        let mode_switches = lowerer.switch_modes(&mut code, target);
        stopwatch.lap("switch modes");
        let mut is_final = |code: &mut _, vgprs| options.stress.keep_order || !lowerer.tighten(code, target, vgprs);
        allocator.run_until(&mut code, target, &options.stress.registers, &mut is_final).map_err(|error| {
            let is_bug = matches!(error, wavelift_regalloc::Error::Malformed { .. });
            Error::new(if is_bug { ErrorKind::Internal } else { ErrorKind::Limit }, func.loc, error.to_string())
        })?;
        if *frees_buffers {
            (*lowerer, *allocator) = Default::default();
        }
        stopwatch.lap("allocate registers");
        code.debug_loc = options.debug_info.then_some(func.loc.0);
        let encoded = emitter.function(&code, target, &mut |pass| stopwatch.lap(pass)).map_err(emit_error)?;
        code.blocks = Vec::new();
        Ok(Lowered { code, encoded, decisions, mode_switches })
    }
}

/// The passes have folded in the wave size and chosen the processor's operations, so the text says what it is for.
fn print_optimized(module: &mut Module, target: &Target) -> Vec<u8> {
    module.target = Some(target.to_string());
    module.features = format!("+wavefrontsize{}{}", target.wave_size, if target.cu_mode { ",+cumode" } else { "" });
    module.to_string().into_bytes()
}

fn definitions(module: &mut Module) -> impl Iterator<Item = (FuncId, &mut Function)> {
    module.functions.iter_mut().filter(|(_, func)| !func.is_declaration())
}

fn emit_error(error: wavelift_emit::Error) -> Error {
    let kind = match error {
        wavelift_emit::Error::Internal { .. } => ErrorKind::Internal,
        wavelift_emit::Error::Name { .. } => ErrorKind::Invalid,
        _ => ErrorKind::Limit,
    };
    unplaced(kind, error)
}
