//! Puts encoded functions, data, descriptors and metadata together in a file.

mod assembly;
mod descriptor;
mod dwarf;
mod elf;
mod image;
mod metadata;
mod resources;
mod section;

use std::cell::LazyCell;
use std::collections::HashSet;

use wavelift_ir::debug::DebugInfo;
use wavelift_isa::machine::{Module, SymbolId};
use wavelift_isa::{Op, Target};

pub use resources::Resources;

use crate::{Encoded, Error};
use image::Image;
use section::Section;

/// The alignment of a kernel's entry point.
const KERNEL_ALIGN: u64 = 256;
/// The most data that is written out, and the most zeros that the loader is asked for.
const MAX_FILE_DATA: u64 = 64 << 20;
const MAX_ZEROED_DATA: u64 = 1 << 40;

/// The kind of file to write.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// A shared object that ROCm loads.
    #[default]
    CodeObject,
    /// A relocatable object, for a linker.
    Object,
    /// Text for `llvm-mc`.
    Assembly,
}

/// A finished file.
#[derive(Clone, Debug)]
pub struct Output {
    pub bytes: Vec<u8>,
    /// In the module's order.
    pub kernels: Vec<Resources>,
}

/// Writes the file, given what [`crate::Emitter::function`] made of each of the module's functions. Those with a
/// `debug_loc` are described in DWARF, with the places that `debug` gives.
pub fn link(
    module: &Module,
    code: &[Encoded],
    debug: &DebugInfo,
    target: &Target,
    format: Format,
) -> Result<Output, Error> {
    check_names(module)?;
    check_data(module)?;
    let kernels = resources::of_kernels(module, code, target)?;
    let metadata = metadata::describe(module, &kernels, target);
    let dwarf = dwarf::describe(module, code, debug, data_symbol(module, module.data.len() + kernels.len()));
    let bytes = match format {
        Format::Assembly => assembly::write(module, code, &kernels, &metadata, dwarf.as_ref(), target).into_bytes(),
        Format::CodeObject | Format::Object => {
            let image = Image::new(module, code, &kernels, dwarf, target);
            let header = elf::Header {
                flags: target.elf_flags(),
                code_object_version: module.code_object_version,
                is_shared: format == Format::CodeObject,
            };
            elf::write(image, &metadata.to_message_pack(), header)
        }
    };
    Ok(Output { bytes, kernels })
}

fn check_names(module: &Module) -> Result<(), Error> {
    let functions = module.functions.iter().map(|function| (&function.name, function.kernel.is_some()));
    let kernels = LazyCell::new(|| HashSet::<&str>::from_iter(functions.clone().filter(|it| it.1).map(|it| &**it.0)));
    for (name, exported) in functions.clone().chain(module.data.iter().map(|data| (&data.name, data.exported))) {
        let reason = if name.contains('\0') {
            "ELF names cannot hold a NUL character"
        } else if exported && name.is_empty() {
            "the loader finds kernels and variables by name"
        } else if name.strip_suffix(".kd").is_some_and(|stem| kernels.contains(stem)) {
            "a kernel's descriptor has that name"
        } else {
            continue;
        };
        return Err(Error::Name { name: name.clone(), reason });
    }
    Ok(())
}

/// Counts each variable with all the padding that its alignment could take.
fn check_data(module: &Module) -> Result<(), Error> {
    let (mut in_file, mut zeroed) = (0u64, 0u64);
    for data in module.data.iter().filter(|data| !data.external) {
        let is_zeroed = Section::of(data) == Section::Bss;
        let (total, limit) = if is_zeroed { (&mut zeroed, MAX_ZEROED_DATA) } else { (&mut in_file, MAX_FILE_DATA) };
        *total = total.saturating_add(data.size).saturating_add(data.align.saturating_sub(1).into());
        if *total > limit {
            return Err(Error::DataTooLarge { name: data.name.clone(), limit });
        }
    }
    Ok(())
}

/// `s_nop 0`, the same word on every target.
pub(crate) const NOP_WORD: u32 = 0xbf80_0000;

/// What follows the last function, for the prefetcher to read: `s_code_end` where it exists.
fn end_word(target: &Target) -> u32 {
    if target.has(Op::SCodeEnd) { 0xbf9f_0000 } else { NOP_WORD }
}

fn data_symbol(module: &Module, index: usize) -> SymbolId {
    (module.functions.len() + index) as SymbolId
}
