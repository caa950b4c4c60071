//! A standalone AMDGPU machine-code backend.
