mod interp;
mod leeway;
mod text;
mod verify;

use wavelift_ir::{Error, FpMode, Module};

fn read(text: &str) -> Result<Module, Error> {
    let module = wavelift_ir::text::parse(text, "test.wl", FpMode::default())?;
    wavelift_ir::verify(&module)?;
    Ok(module)
}
