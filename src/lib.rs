//! A standalone AMDGPU machine-code backend: SSA IR in, a code object that ROCm can load out.
//!
//! A [`Module`] is [parsed](Module::parse) from text or made with the [builder](build). A [`Compiler`] turns it into
//! bytes for a [`Target`], and says what each kernel needs.
//!
//! ```
//! use wavelift::{Compiler, Module, Options, Target};
//!
//! let text = "define amdgpu_kernel void @one(ptr addrspace(1) %out) {
//!     store float 1.0, ptr addrspace(1) %out
//!     ret void
//! }";
//! let module = Module::parse(text, "one.ll")?;
//! let target: Target = "gfx1100".parse()?;
//! let compiled = Compiler::default().compile(module, &target, &Options::default())?;
//! assert!(compiled.bytes.starts_with(b"\x7fELF"));
//! assert_eq!((compiled.kernels[0].name.as_str(), compiled.kernels[0].scratch), ("one", 0));
//! # Ok::<(), wavelift::Error>(())
//! ```
//!
//! Nothing is global: threads share a `Target` and `Options`, and each keeps a `Compiler` of its own.
//!
//! Semantic versioning covers what this documentation shows. The `wavelift-*` crates that this one is made of change
//! freely, and so does the code that is generated.

#![deny(missing_docs)]

pub mod build;
mod error;
#[doc(hidden)]
pub mod internal;
mod mirror;
mod mode;
mod module;
mod options;
mod pipeline;
mod report;
mod target;

pub use mode::{Denormal, Floats, FpMode, Rounding};
pub use module::{Module, ParseOptions};
pub use options::{Contract, Emit, Options};
pub use pipeline::Compiler;
pub use report::{Compiled, Decision, FunctionReport, Resources};
pub use target::Target;
pub use wavelift_ir::{Error, ErrorKind, Place};
