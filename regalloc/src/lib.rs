//! Register allocation for AMDGPU machine IR, around regalloc2.
//!
//! SGPRs are allocated first, on the wave graph, and then VGPRs, on the lane graph. For each file:
//!
//! | module | step |
//! | --- | --- |
//! | `view`, `liveness` | find the values, what their operands demand, and where they are live |
//! | `coalesce` | merge values, tuples and phis into *webs*, which keep their registers for life |
//! | `place`, `ion` | give each web the lowest free registers, and ask regalloc2 only if that misses the goal |
//! | `spill` | if they do not fit, evict some and start again from `coalesce` |
//!
//! The function itself changes only at the end, in `rewrite`. No block is added.

mod assign;
mod busy;
mod coalesce;
mod frame;
mod ion;
mod layout;
mod liveness;
mod moves;
mod place;
mod pressure;
mod rewrite;
mod rules;
mod spill;
mod view;
mod webs;

use wavelift_isa::machine::{Function, Usage};
use wavelift_isa::{Op, Target};

use crate::assign::{Assigner, Assignment, Budget};
use crate::busy::RegSet;
use crate::coalesce::Problem;
use crate::frame::{Frame, LINKAGE_SGPRS, SCALAR_TEMPORARIES, ScalarFrame};
use crate::layout::Layout;
use crate::liveness::Liveness;
use crate::moves::Mover;
use crate::rewrite::Rewriter;
use crate::view::{Scanner, View};

/// Fewer registers than the target has, to make spills common in tests.
///
/// A limit gives way where a single instruction needs more.
#[derive(Clone, Copy, Debug, Default)]
pub struct Limits {
    pub sgprs: Option<u32>,
    pub vgprs: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("in `{function}`, one instruction needs more than the {limit} {file} that the function may have")]
    TooFewRegisters { function: String, file: &'static str, limit: u32 },
    #[error("`{function}` needs {bytes} bytes of scratch memory for each work-item, but {target} allows {limit}")]
    TooMuchScratch { function: String, bytes: u32, limit: u32, target: &'static str },
    #[error("internal error: a block of `{function}` has no place for the copies of its phis")]
    Malformed { function: String },
}

/// Stands for no value, node or block.
const NONE: u32 = u32::MAX;
/// The VGPRs that an instruction can name. Any more that a wave has are AGPRs.
const ADDRESSABLE_VGPRS: u32 = 256;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum File {
    #[default]
    Scalar,
    Vector,
}

fn refill<T: Clone>(buffer: &mut Vec<T>, len: usize, value: T) {
    buffer.clear();
    buffer.resize(len, value);
}

/// Allocates registers, and keeps its buffers from one function to the next.
#[derive(Default)]
pub struct Allocator {
    layout: Layout,
    views: [View; 2],
    value_of: Vec<u32>,
    liveness: Liveness,
    assigner: Assigner,
    assignments: [Assignment; 2],
    move_buffers: moves::Buffers,
    rewrite_buffers: rewrite::Buffers,
}

impl Allocator {
    /// Gives `function` physical registers, and fills in its usage and the size of its frame.
    ///
    /// Phis go, and so do [`Op::Entry`], [`Op::Copy`], [`Op::LanesBegin`], [`Op::LanesEnd`], [`Op::FrameAddress`],
    /// [`Op::StackAlloc`], [`Op::Call`] and [`Op::Return`].
    pub fn run(&mut self, function: &mut Function, target: &Target, limits: &Limits) -> Result<(), Error> {
        self.run_until(function, target, limits, &mut |_, _| true)
    }

    /// Like [`Allocator::run`], but first tells `accepts` how many VGPRs that takes, spilled ones included. If it
    /// declines, it has changed the function, and allocation starts again.
    pub fn run_until(
        &mut self,
        function: &mut Function,
        target: &Target,
        limits: &Limits,
        accepts: &mut dyn FnMut(&mut Function, u32) -> bool,
    ) -> Result<(), Error> {
        loop {
            let frame = self.assign_files(function, target, limits)?;
            let vgprs = &self.assignments[1];
            if accepts(function, vgprs.registers + vgprs.spilled + frame.scalar.lane_vgprs) {
                return self.rewrite(function, target, frame);
            }
        }
    }

    fn assign_files(&mut self, function: &Function, target: &Target, limits: &Limits) -> Result<Frame, Error> {
        self.layout.compute(&function.blocks);
        let linkage = Scanner::run(function, target, &self.layout, &mut self.views, &mut self.value_of);

        let hard_limit = target.addressable_sgprs - SCALAR_TEMPORARIES;
        let is_linked = ScalarFrame::is_linked(function, linkage);
        let budget = Budget {
            registers: limits.sgprs.map_or(hard_limit, |limit| hard_limit.min(limit & !1)),
            hard_limit,
            agprs: 0,
            reserved: RegSet::of(if is_linked { LINKAGE_SGPRS } else { 0..0 }),
            extra: 0,
            unsaved: 0,
        };
        self.assign(File::Scalar, function, target, budget)?;

        let total = function.max_vgprs.min(target.max_vgprs);
        let vgprs = total.min(ADDRESSABLE_VGPRS);
        let wanted = limits.vgprs.map_or(vgprs, |limit| limit.min(vgprs));
        let scalar_frame = ScalarFrame::new(function, target, linkage, &self.assignments[0], wanted);
        let budget = Budget {
            registers: wanted.saturating_sub(scalar_frame.lane_vgprs),
            hard_limit: vgprs.saturating_sub(scalar_frame.lane_vgprs),
            agprs: (total - vgprs).min(wanted),
            reserved: RegSet::default(),
            extra: scalar_frame.lane_vgprs,
            unsaved: if function.kernel.is_some() { 0 } else { linkage.clobberable[File::Vector as usize] },
        };
        self.assign(File::Vector, function, target, budget)?;

        let frame = Frame::new(function, scalar_frame, &self.assignments[1]);
        if frame.size > target.max_scratch() {
            let (function, limit) = (function.name.clone(), target.max_scratch());
            return Err(Error::TooMuchScratch { function, bytes: frame.size, limit, target: target.name });
        }
        Ok(frame)
    }

    fn assign(&mut self, file: File, function: &Function, target: &Target, budget: Budget) -> Result<(), Error> {
        let view = &mut self.views[file as usize];
        self.liveness.compute(view, &function.blocks, &self.layout);
        let problem = Problem { blocks: &function.blocks, layout: &self.layout, view, liveness: &self.liveness };
        if self.assigner.run(problem, target, budget, &mut self.assignments[file as usize]) {
            return Ok(());
        }
        let file = if file == File::Scalar { "SGPRs" } else { "VGPRs" };
        Err(Error::TooFewRegisters { function: function.name.clone(), file, limit: budget.hard_limit })
    }

    fn rewrite(&mut self, function: &mut Function, target: &Target, frame: Frame) -> Result<(), Error> {
        let slots = self.assignments[0].slots.max(self.assignments[1].slots);
        let mut mover = Mover::new(target, frame, slots, &mut self.move_buffers);
        let mut rewriter = Rewriter::new(&self.views, &mut self.assignments, &mut mover, &mut self.rewrite_buffers);
        rewriter.run(function, &self.layout);
        if !rewriter.is_finished() {
            return Err(Error::Malformed { function: function.name.clone() });
        }

        // Only now is it known which temporaries a callee has to save.
        let mut input_sgprs = 0;
        mover.buffers.out.clear();
        mover.loc = function.blocks[0].insts.first().map_or(0, |inst| inst.loc);
        if let Some(kernel) = &mut function.kernel {
            input_sgprs = mover.kernel_prologue(&mut kernel.inputs);
        } else {
            mover.prologue();
        }
        function.blocks[0].insts.splice(0..0, mover.buffers.out.drain(..));
        for block in &mut function.blocks {
            if let Some(last) = block.insts.pop_if(|inst| inst.op == Op::SSetpcB64) {
                mover.loc = last.loc;
                mover.epilogue();
                block.insts.extend(mover.buffers.out.drain(..).chain([last]));
            }
        }

        let [sgprs, vgprs] = &self.assignments;
        function.frame.size = frame.size;
        function.usage = Usage {
            sgprs: mover.sgprs_used().max(input_sgprs),
            vgprs: mover.vgprs_used(),
            agprs: vgprs.agprs,
            spilled_sgprs: sgprs.spilled,
            spilled_vgprs: vgprs.spilled,
        };
        Ok(())
    }
}
