//! wavelift's SSA IR: types, floating-point modes, verifier, text form and interpreter.

pub mod analysis;
mod builder;
pub mod debug;
mod error;
pub mod eval;
mod fp_mode;
mod function;
pub mod interp;
mod intrinsic;
mod memory;
mod module;
mod op;
mod place;
pub mod text;
mod types;
mod verify;

pub use builder::Builder;
pub use error::{Error, ErrorKind};
pub use fp_mode::{Denormal, FpMode, Rounding, TypeMode};
pub use function::{Block, BlockData, Edge, Exit, Function, InlineAsm, Inst, Terminator, Value};
pub use intrinsic::{Axis, Effect, Element, Intrinsic, MatrixFamily, MatrixOp, Reduction};
pub use memory::{AtomicOp, MemFlags, Memory, Ordering, Scope};
pub use module::{Attributes, FuncId, Global, GlobalId, Inlining, Module, Param, Symbol};
pub use op::{BinaryOp, CastOp, Flags, FloatCond, FloatOp, IntCond, Op, Overflow, UnaryOp};
pub use place::{Loc, Place, Places};
pub use types::{AddrSpace, Scalar, Type};
pub use verify::verify;
