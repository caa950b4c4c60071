//! The crate's tests, in one binary.

mod llvm;
mod round_trip;
mod rules;
mod samples;
mod table;
mod target;
mod text;
