//! The `.wl` text form. `Display` on a [`Module`](crate::Module) or a [`Function`](crate::Function) writes it; with
//! `{:#}`, values and blocks keep their numbers in the function instead of being numbered in order.

mod literal;
mod names;
mod print;

/// The version of the format that is written, and the newest that is read.
pub const VERSION: u32 = 1;
