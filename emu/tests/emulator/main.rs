//! The emulator on small kernels, assembled here so that no compiler takes part.

mod alu;
mod faults;
mod files;
mod floats;
mod hazards;
mod kernel;
mod lanes;
mod launch_files;
mod memory;
mod start;
