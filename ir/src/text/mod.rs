//! The `.wl` text form, which `docs/ir.md` describes. [`parse`] reads it, and `Display` on a [`Module`](crate::Module)
//! or a [`Function`](crate::Function) writes it. With `{:#}`, values keep their numbers in the function instead of
//! being numbered in order.

mod attributes;
mod body;
mod decode;
mod lexer;
mod literal;
mod names;
mod parse;
mod print;

pub use decode::decode;
pub use names::op_named;
pub use parse::parse;

/// The version of the format that is written, and the newest that is read.
const VERSION: u32 = 1;

const MAX_TEXT_BYTES: usize = 64 << 20;
pub const MAX_GLOBAL_BYTES: u64 = 1 << 30;
/// Of the contents of all globals.
const MAX_DATA_BYTES: usize = 64 << 20;
pub const MAX_LANES: u16 = 1024;
/// Also the most parameters of a function, and the most cases of a switch.
pub const MAX_OPERANDS: usize = u16::MAX as usize;
const MAX_LITERAL_LENGTH: usize = 200;
