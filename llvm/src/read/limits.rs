//! Bounds on the input, which keep the reader's time, memory and stack in proportion to it.

/// Of types, constants and aliases.
pub(super) const NESTING: u32 = 64;
pub(super) const LANES: u64 = 1024;
/// In an aggregate that is used as a value, and in a list of arguments.
pub(super) const MEMBERS: u64 = 4096;
/// In a module, once aggregates and shuffles are split.
pub(super) const VALUES: usize = 1 << 22;
pub(super) const TYPE_BYTES: u64 = 1 << 48;
/// Of all initializers, each up to its last byte that is not zero.
pub(super) const DATA_BYTES: u64 = 64 << 20;
/// Functions that are set aside as unsupported. Finding the place of each takes a pass over its line.
pub(super) const REFUSALS: usize = 1000;
/// Enough to write any `double` exactly.
pub(super) const LITERAL_CHARS: usize = 1100;
