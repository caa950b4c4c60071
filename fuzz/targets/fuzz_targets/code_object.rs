//! Any file is disassembled, loaded and run, or refused.
#![no_main]

use wavelift_emu::{Argument, CodeObject, Error, Launch, Settings, disassemble};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    _ = disassemble(file);
    let Ok(object) = CodeObject::load(file) else { return };
    let Some(kernel) = object.kernel_names().next() else { return };
    let settings = Settings { step_limit: 2000, ..Settings::default() };
    let mut launch = Launch { kernel: kernel.into(), grid: [1; 3], block: [3, 1, 1], dynamic_lds: 0, args: Vec::new() };
    // This fits a kernel that takes a few pointers.
    while launch.args.len() < 6 && matches!(object.run(&launch, &settings), Err(Error::Launch(_))) {
        launch.args.push(Argument::Buffer(vec![1; 1024]));
    }
});
