//! Opcodes.

/// An opcode, named after its gfx1100 mnemonic where it has one. Pseudo instructions come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u16)]
pub enum Op {
    /// First instruction of a function. `defs[0]` are the SGPRs from `s0` up and `defs[1]` the VGPRs from `v0`
    /// up as the hardware or the caller set them; an element that nothing reads may be [`crate::VReg::UNDEF`].
    Entry,
    /// Copies `srcs[0]` to `defs[0]`: equally wide registers, or a 32-bit constant. Never VGPR to SGPR.
    Copy,
    /// Exec holds exactly the block's lanes from here on. Only scalar instructions precede it.
    LanesBegin,
    /// Exec may change from here on. Only scalar instructions follow it.
    LanesEnd,
    /// Waits until the accesses in `mods.imm` (the bits of [`crate::Counters`]) have completed.
    Wait,
    /// Sets the SGPR pair `defs[0]` to the address of symbol number `srcs[0]` (a literal) plus `mods.imm`.
    /// Clobbers SCC.
    SymbolAddress,
    /// Sets the SGPR `defs[0]` to the scratch address of byte `mods.imm` of the function's own stack objects.
    /// Clobbers SCC.
    FrameAddress,
    /// Calls the address in the SGPR pair `srcs[0]`, with `srcs[1]` in the SGPRs from `s0` up and `srcs[2]` in the
    /// VGPRs from `v0` up. `defs[0]` are the results, from `v0` up. Clobbers SCC, VCC and M0; keeps exec, and every
    /// other register in the lanes that are off.
    Call,
    /// Returns the VGPRs `srcs[0]` to the caller, from `v0` up.
    Return,
    /// Makes the rounding fields in the low four bits of `srcs[0]` what `dynamic` rounding means.
    SetRounding,
    /// Reads into `defs[0]` the rounding fields that `dynamic` stands for.
    GetRounding,
    /// No instruction is scheduled across it.
    ScheduleBarrier,
}
