//! Lowers wavelift's IR to AMDGPU machine IR.
