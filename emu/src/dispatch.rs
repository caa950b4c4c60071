//! Running a grid: one workgroup after another, whose waves take turns.

use wavelift_isa::Target;

use crate::check::operands::Limits;
use crate::check::waits::Waits;
use crate::check::{Hazards, Next};
use crate::cycles::Clock;
use crate::endless::Watch;
use crate::error::{Checked, Error, Fault, FaultKind, Violation};
use crate::exec::{Context, Reach};
use crate::launch::Launch;
use crate::load::{CodeObject, DebugSections};
use crate::memory::{GlobalMemory, Lds, Stretch};
use crate::program::Program;
use crate::start::Start;
use crate::wave::{Status, Wave};
use crate::{Executed, Outcome, Settings};

/// The most instructions in a turn, so that a wave which polls memory lets the others move.
const TURN: u64 = 4096;

/// A wave, and all that is tracked beside its registers.
struct Runner {
    wave: Wave,
    /// The offset of the instruction that it last began.
    offset: usize,
    waits: Waits,
    hazards: Hazards,
    clock: Clock,
}

struct Dispatch<'a> {
    kernel: &'a str,
    settings: &'a Settings,
    image_address: u64,
    debug: &'a DebugSections,
    program: Program<'a>,
    memory: GlobalMemory<'a>,
    start: Start,
    steps_left: u64,
    instructions: u64,
    cycles: u64,
    /// Whether the wave whose turn it is adds to `trace`.
    is_traced: bool,
    /// Where each instruction that the first wave ran is, and the cycle in which it was issued.
    trace: Vec<(usize, u64)>,
}

impl CodeObject {
    /// Runs one launch to its end, or to the first thing that the hardware would not forgive.
    pub fn run(&self, launch: &Launch, settings: &Settings) -> Result<Outcome, Error> {
        let Some(kernel) = self.kernels.iter().find(|kernel| kernel.metadata.name == launch.kernel) else {
            let names: Vec<_> = self.kernel_names().collect();
            return Err(Error::Launch(format!("there is no kernel {:?}; the file has {names:?}", launch.kernel)));
        };
        let target = Target { wave_size: kernel.descriptor.wave_size(), ..self.target };
        let mut memory = GlobalMemory::new(&self.image, &self.segments);
        let mut dispatch = Dispatch {
            kernel: &launch.kernel,
            settings,
            image_address: self.address(),
            debug: &self.debug,
            program: Program::new(self, target, Limits::new(&target, &kernel.descriptor)),
            start: Start::new(&target, kernel, launch, settings, &mut memory)?,
            memory,
            steps_left: settings.step_limit,
            instructions: 0,
            cycles: 0,
            is_traced: false,
            trace: Vec::new(),
        };
        for z in 0..launch.grid[2] {
            for y in 0..launch.grid[1] {
                for x in 0..launch.grid[0] {
                    dispatch.run_workgroup([x, y, z])?;
                }
            }
        }
        let executed = |&(offset, cycle): &(usize, u64)| Executed {
            address: dispatch.program.file_address(offset),
            text: dispatch.program.text(offset),
            cycle,
        };
        let steps = dispatch.program.steps.iter().flat_map(|step| [Some(step), step.partner.as_deref()]);
        Ok(Outcome {
            opcodes: steps.flatten().map(|step| step.op()).collect(),
            trace: dispatch.trace.iter().map(executed).collect(),
            buffers: dispatch.memory.into_buffers(),
            instructions: dispatch.instructions,
            cycles: dispatch.cycles,
        })
    }
}

impl Dispatch<'_> {
    fn run_workgroup(&mut self, workgroup: [u32; 3]) -> Result<(), Error> {
        let count = self.start.waves_per_workgroup();
        let mut lds = Lds::new(self.start.lds_size as usize);
        let mut runners: Vec<Runner> = (0..count)
            .map(|index| Runner {
                wave: self.start.wave(workgroup, index),
                offset: 0,
                waits: Waits::new(),
                hazards: Hazards::new(&self.program.target),
                clock: Clock::new(),
            })
            .collect();
        let mut watch = Watch::default();
        let first = self.memory.stretch.phase.saturating_add(32);
        let (mut stretch, mut completed) = (Stretch { workgroup: first, phase: first, wave: first }, 0);
        // As on the hardware, a barrier does not wait for waves that have ended.
        let is_live = |runner: &&Runner| runner.wave.status != Status::Ended;
        while let Some(arrivals) = runners.iter().filter(is_live).map(|runner| runner.wave.arrivals).min() {
            if arrivals > completed {
                (completed, stretch.phase) = (arrivals, stretch.phase.saturating_add(32));
            }
            let (mut blocked, mut has_moved) = (0, false);
            for (runner, index) in runners.iter_mut().zip(0..) {
                match runner.wave.status {
                    Status::Ended => continue,
                    Status::AtBarrier if runner.wave.barrier_waits > completed => blocked = index,
                    Status::AtBarrier | Status::Running => {
                        has_moved = true;
                        self.is_traced = self.settings.trace && index == 0 && workgroup == [0; 3];
                        self.memory.stretch = Stretch { wave: stretch.phase.saturating_add(index), ..stretch };
                        self.take_turn(runner, &mut lds, &mut watch)
                            .map_err(|it| self.fault(*it, runner, workgroup, index))?;
                    }
                }
            }
            if !has_moved {
                let message = "every wave waits at a barrier that not all have signalled".into();
                let violation = Violation { kind: FaultKind::Deadlock, message };
                return Err(self.fault(violation, &runners[blocked as usize], workgroup, blocked));
            }
            if watch.repeats(runners.iter().map(|runner| &runner.wave)) {
                let running = runners.iter().position(|runner| runner.wave.status == Status::Running).unwrap_or(0);
                let message = "this loop never ends: it comes back to the same state".into();
                let violation = Violation { kind: FaultKind::StepLimit, message };
                return Err(self.fault(violation, &runners[running], workgroup, running as u32));
            }
        }
        self.instructions += runners.iter().map(|runner| runner.clock.instructions).sum::<u64>();
        self.cycles += runners.iter().map(|runner| runner.clock.now).sum::<u64>();
        Ok(())
    }

    fn take_turn(&mut self, runner: &mut Runner, lds: &mut Lds, watch: &mut Watch) -> Checked {
        let Runner { wave, offset, waits, hazards, clock } = runner;
        wave.status = Status::Running;
        let mut context = Context {
            target: self.program.target,
            settings: self.settings,
            image_address: self.image_address,
            wave,
            memory: &mut self.memory,
            lds,
            reach: Reach::default(),
            now: 0,
        };
        for _ in 0..TURN {
            *offset = context.wave.pc;
            if self.steps_left == 0 {
                return FaultKind::StepLimit.raise(format!("no end after {} steps", self.settings.step_limit));
            }
            self.steps_left -= 1;
            let index = self.program.fetch(*offset)?;
            let written = &self.program.steps[index];
            let indexed = self.program.indexed(written, context.wave)?;
            let next = Next { program: &self.program, step: indexed.as_deref().unwrap_or(written), index };
            watch.see(next.step.op());
            waits.check(next)?;
            hazards.advance(next)?;
            context.now = clock.issue(next.step);
            if self.is_traced {
                self.trace.push((*offset, context.now));
            }
            context.wave.pc += written.size;
            context.execute(next.step)?;
            clock.stall_until(waits.advance(next, &mut context.reach, context.lds, context.now));
            if context.wave.status != Status::Running {
                break;
            }
        }
        if context.wave.status == Status::Ended {
            waits.drain(context.lds);
        }
        Ok(())
    }

    fn fault(&self, violation: Violation, runner: &Runner, workgroup: [u32; 3], wave: u32) -> Error {
        let pc = self.program.file_address(runner.offset);
        Error::Fault(Box::new(Fault {
            kind: violation.kind,
            message: violation.message,
            kernel: self.kernel.into(),
            pc,
            instruction: self.program.text(runner.offset),
            source: self.debug.lines().map_or_else(Vec::new, |lines| lines.at(pc)),
            workgroup,
            wave,
        }))
    }
}
