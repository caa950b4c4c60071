//! Floating-point modes, through compiled code in the emulator.

mod bounds;
mod decisions;
mod format;
mod integers;
mod operands;
mod support;
mod sweep;
mod switches;
