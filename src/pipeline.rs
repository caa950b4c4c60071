//! The passes, in order.

use wavelift_emit::{Emitter, Format};
use wavelift_ir::{Error, ErrorKind, Loc, Module};
use wavelift_isa::{Op, Target, machine};
use wavelift_lower::{CallModes, Expander, FpOptions, Linkage, Lowerer};
use wavelift_opt::{Limits, Optimizer};
use wavelift_regalloc::Allocator;

use crate::report::{Record, Stopwatch};
use crate::{Compiled, Emit, Options};

const DEFAULT_CODE_OBJECT_VERSION: u32 = 6;

/// Compiles modules. Keeping one between compiles saves allocating its buffers again.
#[derive(Default)]
pub struct Compiler {
    optimizer: Optimizer,
    expander: Expander,
    lowerer: Lowerer,
    allocator: Allocator,
    emitter: Emitter,
}

/// One compile.
struct Job<'a> {
    target: &'a Target,
    options: &'a Options,
    stopwatch: Stopwatch,
    result: Record,
}

impl Compiler {
    /// The same input gives the same bytes, whatever was compiled before.
    pub fn compile(
        &mut self,
        module: crate::Module,
        target: &crate::Target,
        options: &Options,
    ) -> Result<Compiled, Error> {
        let mut module = module.0;
        let stopwatch = Stopwatch::new(options.time_passes);
        let mut job = Job { target: &target.0, options, stopwatch, result: Record::default() };
        let bytes = self.run(&mut module, &mut job).map_err(|error| error.located(&module.places))?;
        Ok(job.result.finish(bytes, job.stopwatch.times))
    }

    fn run(&mut self, module: &mut Module, job: &mut Job) -> Result<Vec<u8>, Error> {
        wavelift_ir::verify(module)?;
        job.stopwatch.lap("verify");
        let format = match job.options.emit {
            Emit::Llvm => return wavelift_llvm::write(module).map(String::into_bytes),
            Emit::Ir => None,
            Emit::CodeObject => Some(Format::CodeObject),
            Emit::Object => Some(Format::Object),
            Emit::Assembly => Some(Format::Assembly),
        };
        if job.options.debug_info {
            module.describe_by_own_lines();
        }
        let modes = self.optimize(module, job)?;
        let Some(format) = format else { return Ok(module.to_string().into_bytes()) };
        let machine = self.lower(module, modes, job)?;
        let output = self
            .emitter
            .emit(&machine, &module.places.debug, job.target, format, &mut |pass| job.stopwatch.lap(pass))
            .map_err(|error| {
                let kind = match error {
                    wavelift_emit::Error::Internal { .. } => ErrorKind::Internal,
                    wavelift_emit::Error::Name { .. } => ErrorKind::Invalid,
                    _ => ErrorKind::Limit,
                };
                Error::new(kind, Loc::default(), error.to_string())
            })?;
        job.result.kernels = output.kernels;
        Ok(output.bytes)
    }

    fn optimize(&mut self, module: &mut Module, job: &mut Job) -> Result<CallModes, Error> {
        let Job { target, options, stopwatch, result } = job;
        let limits =
            Limits { wave_size: target.wave_size, packed_f32: target.has(Op::VPkAddF32), skip: options.stress.skip };
        self.optimizer.run(module, &limits, &mut |pass| stopwatch.lap(pass))?;
        let modes = CallModes::resolve(module)?;
        let mut decisions = Vec::new();
        for func in module.functions.values_mut().filter(|func| !func.is_declaration()) {
            let fp_options = FpOptions { contract: options.contract.inner() };
            let expanded = self.expander.run(func, target, &fp_options, options.explain.then_some(&mut decisions));
            expanded.map_err(|error| error.in_function(&func.name))?;
            result.explain(&func.name, &module.places, std::mem::take(&mut decisions));
            stopwatch.lap("expand");
            self.optimizer.clean_up(func, &limits);
            stopwatch.lap("clean up");
        }
        Ok(modes)
    }

    fn lower(&mut self, module: &mut Module, modes: CallModes, job: &mut Job) -> Result<machine::Module, Error> {
        let Job { target, options, stopwatch, result } = job;
        let code_object_version = module.code_object_version.unwrap_or(DEFAULT_CODE_OBJECT_VERSION);
        if !matches!(code_object_version, 5 | 6) {
            let message = format!("code object version {code_object_version} is not supported; 5 and 6 are");
            return Err(Error::unsupported(Loc::default(), message));
        }
        let linkage = Linkage::new(module, modes, target)?;
        stopwatch.lap("link");
        let mut functions = Vec::new();
        for (id, func) in module.functions.iter_mut().filter(|(_, func)| !func.is_declaration()) {
            self.lowerer.plan(func, target);
            stopwatch.lap("plan control flow");
            self.lowerer.record_decisions(options.explain);
            let mut code =
                self.lowerer.select(id, func, &linkage, target).map_err(|error| error.in_function(&func.name))?;
            result.explain(&func.name, &module.places, self.lowerer.record_decisions(false));
            stopwatch.lap("select");
            if let Some(seed) = options.stress.shuffle {
                self.lowerer.shuffle(&mut code, target, seed);
            } else if !options.stress.keep_order {
                self.lowerer.schedule(&mut code, target);
            }
            stopwatch.lap("schedule");
            let switches = self.lowerer.switch_modes(&mut code, target);
            result.mode_switches.push((func.name.clone(), switches));
            stopwatch.lap("switch modes");
            self.allocator
                .run_until(&mut code, target, &options.stress.registers, &mut |code, vgprs| {
                    options.stress.keep_order || !self.lowerer.tighten(code, target, vgprs)
                })
                .map_err(|error| {
                    let is_bug = matches!(error, wavelift_regalloc::Error::Malformed { .. });
                    Error::new(if is_bug { ErrorKind::Internal } else { ErrorKind::Limit }, func.loc, error.to_string())
                })?;
            stopwatch.lap("allocate registers");
            code.debug_loc = options.debug_info.then_some(func.loc.0);
            functions.push(code);
        }
        Ok(machine::Module { functions, data: linkage.data, code_object_version })
    }
}
