//! The optimizer from the outside: what it leaves of small programs, and that no program changes its meaning.

mod arithmetic;
mod calls;
mod flow;
mod generator;
mod harness;
mod legalize;
mod memory;
mod properties;
mod stack;
