//! wavelift as a C library. `include/wavelift.h` is generated from this crate, and opens with the rules that it keeps.
//!
//! The ABI can grow without breaking: options are set by name, and C allocates none of the structs.

mod compiler;
mod error;
mod output;

use std::ffi::{CString, c_char};

pub use compiler::*;
pub use error::*;
pub use output::*;

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn wavelift_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// A message may quote a zero byte from the input.
fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\\00")).unwrap_or_default()
}
