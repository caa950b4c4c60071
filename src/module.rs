//! Reading and joining modules.

use std::fmt;

use wavelift_ir as ir;

use crate::{Error, FpMode};

/// Kernels, with the functions and variables that they use. It comes from [`Module::parse`] or from a
/// [`ModuleBuilder`](crate::build::ModuleBuilder).
///
/// A compile consumes it, so clone it to compile for several targets. `Display` writes it in wavelift's text form.
#[derive(Clone)]
pub struct Module(pub(crate) ir::Module);

/// How to read a module. Start from the default and set fields.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ParseOptions {
    /// A function takes from this whatever it does not say of its own mode.
    pub mode: FpMode,
    /// Keep the source lines that LLVM's `!dbg` gives, for [`Options::debug_info`](crate::Options::debug_info) and for
    /// the places of decisions. They are otherwise skipped, which is faster.
    pub debug_info: bool,
}

impl Module {
    /// Reads IR text: wavelift's own if `name` ends in `.wl` or the text starts with its version line, and otherwise
    /// LLVM's. `name` stands for the text in errors and other places; no file is opened.
    ///
    /// ```
    /// use wavelift::{ErrorKind, Module};
    ///
    /// let error = Module::parse("wavelift 1\nkernel @k() {\n  leap\n}", "k.wl").unwrap_err();
    /// assert_eq!(error.kind(), ErrorKind::Syntax);
    /// assert_eq!(error.place().map(|place| (place.file.as_str(), place.line)), Some(("k.wl", 3)));
    /// ```
    pub fn parse(text: impl AsRef<[u8]>, name: &str) -> Result<Module, Error> {
        Module::parse_with(text, name, &ParseOptions::default())
    }

    /// Like [`Module::parse`], with options.
    ///
    /// ```
    /// use wavelift::{Floats, Module, ParseOptions, Rounding};
    ///
    /// let mut options = ParseOptions::default();
    /// options.mode = options.mode.with_rounding(Floats::All, Rounding::Up);
    /// let module = Module::parse_with("define amdgpu_kernel void @k() { ret void }", "k.ll", &options)?;
    /// assert!(module.to_string().contains("round=up"));
    /// # Ok::<(), wavelift::Error>(())
    /// ```
    pub fn parse_with(text: impl AsRef<[u8]>, name: &str, options: &ParseOptions) -> Result<Module, Error> {
        read(text.as_ref(), name, options).map(Module)
    }

    /// Takes from `library` the definitions that this module calls or names, and the library's kernels.
    ///
    /// Where both export a definition, this module's stays. A declaration that does not match its definition is
    /// found by [`Module::verify`] or by the compile.
    pub fn link(&mut self, library: Module) {
        wavelift_opt::link(&mut self.0, library.0);
    }

    /// Checks types and dominance, as every compile does first.
    pub fn verify(&self) -> Result<(), Error> {
        ir::verify(&self.0)
    }
}

fn read(bytes: &[u8], name: &str, options: &ParseOptions) -> Result<ir::Module, Error> {
    let (text, default_mode) = (ir::text::decode(bytes, name)?, options.mode.0);
    let first_line = text.lines().map(str::trim_start).find(|line| !line.is_empty() && !line.starts_with(';'));
    if name.ends_with(".wl") || first_line.is_some_and(|line| line.starts_with("wavelift")) {
        return ir::text::parse(&text, name, default_mode);
    }
    wavelift_llvm::parse(&text, name, &wavelift_llvm::Options { default_mode, debug_info: options.debug_info })
}

impl fmt::Display for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0)
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = Vec::from_iter(self.0.functions.values().map(|func| &func.name));
        f.debug_struct("Module").field("functions", &names).finish_non_exhaustive()
    }
}
