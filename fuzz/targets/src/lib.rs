//! What the libFuzzer targets share.

use wavelift::{Compiler, Emit, ErrorKind, Module, Options};

/// Takes a module that was read through the rest of the compiler. It may be refused, but never with an internal error.
///
/// `choice` picks the target and the kind of output.
pub fn compile(module: Module, choice: usize) {
    const OUTPUTS: [Emit; 5] = [Emit::CodeObject, Emit::Object, Emit::Assembly, Emit::Ir, Emit::Llvm];
    let targets = wavelift_fuzz::targets();
    let mut options = Options::default();
    options.emit = OUTPUTS[choice % OUTPUTS.len()];
    let target = targets[choice / OUTPUTS.len() % targets.len()];
    if let Err(error) = Compiler::default().compile(module, &target, &options) {
        assert_ne!(error.kind(), ErrorKind::Internal, "{target}: {error}");
    }
}
