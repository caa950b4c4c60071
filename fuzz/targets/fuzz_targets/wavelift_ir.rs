//! Wavelift's IR text is read and compiled, or refused. What is valid can be printed and read again.
#![no_main]

use wavelift::ir::verify;

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let read = |text: &[u8]| wavelift::read(text, "input.wl", Default::default());
    match read(text).and_then(|module| verify(&module).map(|()| module)) {
        Ok(module) => {
            let printed = module.to_string();
            let again = read(printed.as_bytes()).and_then(|again| verify(&again));
            again.unwrap_or_else(|error| panic!("{error}\n{printed}"));
            wavelift_fuzz_targets::compile(module, text.len());
        }
        Err(error) => assert!(!error.to_string().is_empty()),
    }
});
