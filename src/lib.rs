//! A standalone AMDGPU machine-code backend: SSA IR in, a code object that ROCm can load out.
//!
//! ```
//! use wavelift::{Compiler, Options, Target, ir::FpMode};
//!
//! let text = "define amdgpu_kernel void @one(ptr addrspace(1) %out) {
//!     store float 1.0, ptr addrspace(1) %out
//!     ret void
//! }";
//! let module = wavelift::read(text.as_bytes(), "one.ll", FpMode::default())?;
//! let target: Target = "gfx1100".parse()?;
//! let compiled = Compiler::default().compile(module, &target, &Options::default())?;
//! assert!(compiled.bytes.starts_with(b"\x7fELF"));
//! # Ok::<(), wavelift::Error>(())
//! ```

mod input;
mod options;
mod pipeline;
mod report;
mod support;
mod target;

pub use input::{link, read};
pub use options::{Emit, Options, Stress};
pub use pipeline::Compiler;
pub use report::{Compiled, Explanation};
#[doc(hidden)]
pub use support::support_table;
pub use target::Target;
pub use wavelift_emit::Resources;
pub use wavelift_ir::{self as ir, Error, ErrorKind};
pub use wavelift_lower::{Contract, Decision};
