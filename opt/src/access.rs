//! What memory an instruction touches.

/// The bit of a buffer intrinsic's last argument that makes it volatile.
pub(crate) const VOLATILE_BUFFER: u128 = 1 << 31;
