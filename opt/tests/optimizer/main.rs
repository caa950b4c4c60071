//! The optimizer from the outside: what it leaves of small programs, and that no program changes its meaning.

mod generator;
mod harness;
mod properties;
