//! Setting options and compiling.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use wavelift::internal::Recipe;

use crate::{Error, Output};

/// Options, libraries, and buffers that are kept from one compile to the next.
#[derive(Default)]
pub struct Compiler {
    recipe: Recipe,
    context: wavelift::Compiler,
}

/// Makes a compiler with the default options. It is never NULL.
#[unsafe(no_mangle)]
pub extern "C" fn wavelift_compiler_new() -> Box<Compiler> {
    Box::default()
}

/// Frees a compiler. NULL is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn wavelift_compiler_free(compiler: Option<Box<Compiler>>) {
    drop(compiler);
}

/// Sets an option for later compiles. After an error it is as it was. The options are the command line's flags:
///
/// - "target": such as "gfx1100" or "gfx942:xnack-". By default, what the input names.
/// - "features": such as "+wavefrontsize64,+cumode".
/// - "emit": "hsaco" (the default), "obj", "asm", "ir" or "llvm".
/// - "fp-contract": "off", "on" (the default) or "fast".
/// - "denormal-fp-math", "denormal-fp-math-f32": "ieee" (the default), "preserve-sign", "positive-zero" or
///   "dynamic"; or two of those, for results and for inputs, with a comma between.
/// - "round", "round-f32": "nearest" (the default), "up", "down", "zero" or "dynamic".
/// - "debug-info": "false" (the default) or "true".
/// - "threads": the most threads that share the kernels of a module; by default "1". The output does not depend on it.
///
/// # Safety
///
/// `option` and `value` must be strings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavelift_compiler_set(
    compiler: Option<&mut Compiler>,
    option: *const c_char,
    value: *const c_char,
) -> Option<Box<Error>> {
    attempt(compiler, |compiler| {
        // SAFETY: the caller promises that they are strings.
        let (option, value) = unsafe { (string(option, "option")?, string(value, "value")?) };
        Ok(compiler.recipe.set(option, value)?)
    })
}

/// Adds a library, as IR text, from which later compiles take the functions that they call. The text is copied, and
/// any error in it comes from those compiles.
///
/// # Safety
///
/// `name` must be a string, and `text` must point to `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavelift_compiler_link(
    compiler: Option<&mut Compiler>,
    name: *const c_char,
    text: *const c_char,
    size: usize,
) -> Option<Box<Error>> {
    attempt(compiler, |compiler| {
        // SAFETY: the caller promises both.
        let (name, text) = unsafe { (string(name, "name")?, bytes(text, size)?) };
        compiler.recipe.link(name, text.to_vec());
        Ok(())
    })
}

/// Compiles LLVM IR text, or wavelift's own. `name` stands for the text in errors; no file is opened.
///
/// Sets `*output` to an output that the caller must free, or on an error to NULL. The same text and options give the
/// same bytes, whatever was compiled before.
///
/// # Safety
///
/// `name` must be a string, `text` must point to `size` bytes, and `output` must be writable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavelift_compile(
    compiler: Option<&mut Compiler>,
    name: *const c_char,
    text: *const c_char,
    size: usize,
    output: Option<&mut MaybeUninit<Option<Box<Output>>>>,
) -> Option<Box<Error>> {
    let output = output.map(|output| output.write(None));
    attempt(compiler, |compiler| {
        let output = output.ok_or_else(|| Error::misuse("`output` is NULL"))?;
        // SAFETY: the caller promises both.
        let (name, text) = unsafe { (string(name, "name")?, bytes(text, size)?) };
        // This also keeps a panic from reaching C.
        let compiled = compiler.recipe.compile(&mut compiler.context, name, text)?;
        *output = Some(Box::new(Output::new(compiled)));
        Ok(())
    })
}

fn attempt(
    compiler: Option<&mut Compiler>,
    job: impl FnOnce(&mut Compiler) -> Result<(), Box<Error>>,
) -> Option<Box<Error>> {
    compiler.ok_or_else(|| Error::misuse("`compiler` is NULL")).and_then(job).err()
}

/// `pointer` must be NULL, or a string that outlives the result.
unsafe fn string<'a>(pointer: *const c_char, parameter: &str) -> Result<&'a str, Box<Error>> {
    if pointer.is_null() {
        return Err(Error::misuse(&format!("`{parameter}` is NULL")));
    }
    // SAFETY: it is not NULL, so it is a string.
    unsafe { CStr::from_ptr(pointer) }.to_str().map_err(|_| Error::misuse(&format!("`{parameter}` is not UTF-8")))
}

/// `text` must be NULL, or point to `size` bytes that outlive the result.
unsafe fn bytes<'a>(text: *const c_char, size: usize) -> Result<&'a [u8], Box<Error>> {
    if text.is_null() {
        return Err(Error::misuse("`text` is NULL"));
    }
    if isize::try_from(size).is_err() {
        return Err(Error::misuse("`size` is more than memory can hold"));
    }
    // SAFETY: it is not NULL, so it points to that many bytes.
    Ok(unsafe { std::slice::from_raw_parts(text.cast(), size) })
}
