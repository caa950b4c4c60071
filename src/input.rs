//! Reading and joining modules.

use wavelift_ir::{Error, ErrorKind, FpMode, Loc, Module};

/// Reads IR text: wavelift's own if `name` ends in `.wl` or the text starts with its version line, and otherwise
/// LLVM's. A function takes from `default_mode` whatever it does not say of its own mode.
pub fn read(bytes: &[u8], name: &str, default_mode: FpMode) -> Result<Module, Error> {
    let start = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start();
    if !name.ends_with(".wl") && !start.starts_with(b"wavelift") {
        return wavelift_llvm::parse_bytes(bytes, name, &wavelift_llvm::Options { default_mode });
    }
    let not_text = |error| Error::new(ErrorKind::Syntax, Loc::default(), format!("{name} is not UTF-8 text: {error}"));
    wavelift_ir::text::parse(str::from_utf8(bytes).map_err(not_text)?, name, default_mode)
}

/// Gives `module` the definitions from `library` that it calls or names.
pub fn link(module: &mut Module, library: Module) {
    wavelift_opt::link(module, library);
}
