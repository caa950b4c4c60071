//! Lowers wavelift's IR to AMDGPU machine IR.

mod call_modes;
mod expand;
mod mode_switch;
mod policy;

pub use call_modes::CallModes;
pub use expand::Expander;
pub use policy::{Contract, Decision, FpOptions};
