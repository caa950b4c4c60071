//! Each pass, seen through what the emitter makes of a few lines of assembly.

mod branches;
mod files;
mod hazards;
mod hints;
mod pairs;
mod shrink;
mod support;
mod waits;
