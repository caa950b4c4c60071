//! Assembly text, in the syntax of LLVM's assembler.

mod dump;
mod lexer;
mod names;
mod parse;
mod print;
mod symbolic;

pub use lexer::ParseError;
pub use parse::{Parsed, parse};
pub use print::Text;
