//! Instructions that have no encoding: a later pass expands or drops each of them.

family! { pseudo_rows $
    /// First instruction of a function. `defs[0]` are the SGPRs from `s0` up and `defs[1]` the VGPRs from `v0`
    /// up as the hardware or the caller set them; an element that nothing reads may be [`crate::VReg::UNDEF`].
    Entry "entry" Pseudo [] () () Salu {SIDE_EFFECTS};
    /// Copies `srcs[0]` to `defs[0]`: equally wide registers, or a 32-bit constant. Never VGPR to SGPR.
    Copy "copy" Pseudo [] () () Salu;
    /// Exec holds exactly the block's lanes from here on. Only scalar instructions precede it.
    LanesBegin "lanes_begin" Pseudo [] () () Salu {SIDE_EFFECTS};
    /// Exec may change from here on. Only scalar instructions follow it.
    LanesEnd "lanes_end" Pseudo [] () () Salu {SIDE_EFFECTS};
    /// Waits until the accesses in `mods.imm` (the bits of [`crate::Counters`]) have completed.
    Wait "wait" Pseudo [] () () Salu {SIDE_EFFECTS};
    /// Sets the SGPR pair `defs[0]` to the address of symbol number `srcs[0]` (a literal) plus `mods.imm`.
    /// Clobbers SCC.
    SymbolAddress "symbol_address" Pseudo [] () () Salu {WRITES_SCC};
    /// Sets the SGPR `defs[0]` to the low half of the value of symbol number `srcs[0]` (a literal).
    SymbolValue "symbol_value" Pseudo [] () () Salu;
    /// Sets the SGPR `defs[0]` to the scratch address of byte `mods.imm` of the function's own stack objects.
    /// Clobbers SCC.
    FrameAddress "frame_address" Pseudo [] () () Salu {WRITES_SCC};
    /// Takes `srcs[0]` bytes (uniform, a multiple of 16) from the stack until the function returns, and sets the SGPR
    /// `defs[0]` to their address, a multiple of `mods.imm`. Clobbers SCC.
    StackAlloc "stack_alloc" Pseudo [] () () Salu {SIDE_EFFECTS WRITES_SCC};
    /// Sets the VGPR `defs[0]` to the one among the VGPRs `srcs[0]` whose number is in the SGPR `srcs[1]`.
    IndexedRead "indexed_read" Pseudo [] () () Valu {READS_EXEC WRITES_M0};
    /// Sets the one among the VGPRs `defs[0]` whose number is in the SGPR `srcs[1]` to the VGPR `srcs[0]`. The others
    /// keep [`crate::Inst::old`].
    IndexedWrite "indexed_write" Pseudo [] () () Valu {READS_EXEC READS_OLD WRITES_M0};
    /// Calls the address in the SGPR pair `srcs[0]`, with `srcs[1]` in the SGPRs from `s0` up and `srcs[2]` in the
    /// VGPRs from `v0` up. `defs[0]` are the results, from `v0` up. Clobbers SCC, VCC and M0; keeps exec, and every
    /// other register in the lanes that are off. Arguments and results are as wide as the callee's, read or not.
    /// `mods.imm` is 1 if the callee may change what `dynamic` rounding means.
    Call "call" Pseudo [] () () Branch {SIDE_EFFECTS LOAD STORE READS_EXEC WRITES_SCC WRITES_VCC WRITES_M0};
    /// Returns the VGPRs `srcs[0]` to the caller, from `v0` up.
    Return "return" Pseudo [] () () Branch {BRANCH READS_EXEC};
    /// Makes the rounding fields in the low four bits of `srcs[0]` what `dynamic` rounding means.
    SetRounding "set_rounding" Pseudo [] () () Salu {SIDE_EFFECTS};
    /// Reads into `defs[0]` the rounding fields that `dynamic` stands for.
    GetRounding "get_rounding" Pseudo [] () () Salu {SIDE_EFFECTS};
    /// No instruction is scheduled across it.
    ScheduleBarrier "schedule_barrier" Pseudo [] () () Salu {SIDE_EFFECTS};
}
