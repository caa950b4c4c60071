//! Register allocation for AMDGPU machine IR, around regalloc2.
