//! Turns allocated AMDGPU machine IR into a code object.
