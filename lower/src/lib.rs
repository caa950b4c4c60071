//! Lowers wavelift's IR to AMDGPU machine IR.

mod expand;
mod policy;

pub use expand::Expander;
pub use policy::{Contract, Decision, FpOptions};
