//! What registers, LDS and scratch hold before anything is written: the same noise on every run.

/// The finalizer of SplitMix64.
pub fn mix(seed: u64) -> u64 {
    let mut bits = seed.wrapping_add(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

/// The dword at `position`. It is a huge float or a NaN in both halves, so that no tolerance hides its use.
#[inline]
pub fn word(position: usize) -> u32 {
    (position as u32).wrapping_add(0x51ed).wrapping_mul(0x9e37_79b1) | 0x7c00_7c00
}

#[inline]
pub fn byte(position: usize) -> u8 {
    word(position / 4).to_le_bytes()[position % 4]
}
