//! AMDGPU targets, opcode table, machine IR, encoder, decoder and assembly text.

mod codec;
mod constant;
mod controls;
mod inst;
mod kind;
pub mod machine;
mod memory_model;
mod op;
mod operand;
mod shape;
mod table;
mod target;
mod text;
mod types;

pub use codec::{DecodeError, Decoded, InstError, Place, Problem, decode, encode, encoded_size, verify, verify_pair};
pub use controls::{
    DepCtr, Dpp8, Dpp16, HardwareRegister, MfmaControl, PairedCounts, Sdwa, Select, Unused, WaitCounts,
};
pub use inst::{Access, Cache, Counters, Form, Inst, Marks, ModeNeed, Mods};
pub use kind::{Atomic, Comparer, Condition, Element, Kind, Matrix, Part};
pub use memory_model::{CacheOps, MemoryModel};
pub use op::{Encoding, Flags, Immediate, Latency, OpInfo, Unit};
pub use operand::{Operand, Reg, RegFile, VReg};
pub use shape::{Modifiers, RESULT_HALF};
pub use table::Op;
pub use target::{Errata, Features, Generation, InstructionSet, Processor, Setting, Space, Target, TargetError};
pub use text::{ParseError, Parsed, Text, parse};
pub use types::{Class, Data, Type};
