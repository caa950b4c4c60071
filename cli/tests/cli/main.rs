//! The command line as a user calls it.

mod debug_info;
mod explain;
mod fuzz;
mod input;
mod limits;
mod names;
mod offline;
mod output;
mod run;
mod support;
