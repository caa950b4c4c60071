//! Wavelift's IR text is read and compiled, or refused. What is valid can be printed and read again.
#![no_main]

use wavelift::Module;

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let read = |text: &[u8]| Module::parse(text, "input.wl").and_then(|module| module.verify().map(|()| module));
    match read(text) {
        Ok(module) => {
            let printed = module.to_string();
            read(printed.as_bytes()).unwrap_or_else(|error| panic!("{error}\n{printed}"));
            wavelift_fuzz_targets::compile(module, text.len());
        }
        Err(error) => assert!(!error.to_string().is_empty()),
    }
});
