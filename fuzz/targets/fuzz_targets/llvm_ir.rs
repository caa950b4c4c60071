//! LLVM IR text is read and compiled, or refused.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    match wavelift::Module::parse(text, "input.ll") {
        Ok(module) => wavelift_fuzz_targets::compile(module, text.len()),
        Err(error) => assert!(!error.to_string().is_empty()),
    }
});
