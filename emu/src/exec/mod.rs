//! Carrying out one instruction on one wave. Every effect, those on memory too, happens at once: that the code would
//! also be right with the hardware's delays is for the checks to show.

pub mod across;
mod address;
mod alu;
pub mod control;
mod matrix;
pub mod memory;
mod scalar;

use wavelift_isa::{Inst, InstructionSet, Target};

use crate::Settings;
use crate::error::Checked;
use crate::float::dot::Model;
use crate::float::{Env, Format};
use crate::memory::{GlobalMemory, Lds};
use crate::program::Step;
use crate::semantics::Action;
use crate::wave::Wave;

pub type Handler = fn(&mut Context, &Inst) -> Checked;

/// What the wait counters must know of the memory that the latest access reached.
#[derive(Default)]
pub struct Reach {
    pub scratch: bool,
    /// The LDS dwords that a direct load fills.
    pub filled: Vec<u32>,
}

/// All that an instruction can touch.
pub struct Context<'a, 'b> {
    pub target: Target,
    pub settings: &'a Settings,
    /// The address of the image's first byte.
    pub image_address: u64,
    /// Its `pc` already points past the instruction.
    pub wave: &'a mut Wave,
    pub memory: &'a mut GlobalMemory<'b>,
    pub lds: &'a mut Lds,
    pub reach: Reach,
    /// The cycle model's time.
    pub now: u64,
}

impl Context<'_, '_> {
    #[inline]
    pub fn execute(&mut self, step: &Step) -> Checked {
        let Some(partner) = &step.partner else { return self.execute_one(step) };
        // Both halves of a pair read before either writes.
        let result = step.inst.defs[0];
        let before = self.wave.vectors(result)[0];
        self.execute_one(step)?;
        let after = std::mem::replace(&mut self.wave.vectors_mut(result)[0], before);
        self.execute_one(partner)?;
        self.wave.vectors_mut(result)[0] = after;
        Ok(())
    }

    #[inline]
    fn execute_one(&mut self, step: &Step) -> Checked {
        match &step.action {
            Action::Alu(alu) => self.alu(step, alu),
            Action::Scalar(scalar) => self.scalar(&step.inst, scalar),
            Action::Matrix(matrix) => self.matrix(&step.inst, matrix),
            Action::Other(handler) => return handler(self, &step.inst),
        }
        Ok(())
    }

    /// How this target's dot products sum, or its matrix instructions.
    fn sum_model(&self, is_matrix: bool) -> Model {
        match self.target.instruction_set {
            _ if self.settings.exact_sums => Model::Exact,
            InstructionSet::Gfx90a => Model::Flushing,
            InstructionSet::Gfx942 if is_matrix => Model::Cdna3,
            InstructionSet::Gfx942 | InstructionSet::Gfx950 | InstructionSet::Gfx1030 => Model::Exact,
            InstructionSet::Gfx1100 | InstructionSet::Gfx1150 => Model::Rdna3,
            InstructionSet::Gfx1200 => Model::Rdna4,
        }
    }

    fn env(&self, format: Format) -> Env {
        self.wave.mode.env(format, self.settings.approximation)
    }
}
