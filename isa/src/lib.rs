//! AMDGPU targets, opcode table, machine IR, encoder, decoder and assembly text.

mod inst;
pub mod machine;
mod op;
mod operand;
mod target;

pub use inst::{Access, Cache, Counters, Form, Inst, ModeNeed, Mods};
pub use op::Op;
pub use operand::{Operand, Reg, RegFile, VReg};
pub use target::{Errata, Features, Generation, InstructionSet, Processor, Setting, Space, Target, TargetError};
