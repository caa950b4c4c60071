//! Puts encoded functions, data, descriptors and metadata together in a file.

mod assembly;
mod descriptor;
mod elf;
mod image;
mod metadata;
mod resources;

use wavelift_isa::machine::{Data, Module, SymbolId};
use wavelift_isa::{Features, Target};

pub use resources::Resources;

use crate::{Encoded, Error};
use image::Image;

/// The alignment of a kernel's entry point.
const KERNEL_ALIGN: u64 = 256;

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

/// Writes the file, given what [`crate::Emitter::function`] made of each of the module's functions.
pub fn link(module: &Module, code: &[Encoded], target: &Target, format: Format) -> Result<Output, Error> {
    check_names(module)?;
    let kernels = resources::of_kernels(module, code, target)?;
    let metadata = metadata::describe(module, &kernels, target);
    let bytes = match format {
        Format::Assembly => assembly::write(module, code, &kernels, &metadata, target).into_bytes(),
        Format::CodeObject | Format::Object => {
            let image = Image::new(module, code, &kernels, target)?;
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
    for (name, exported) in functions.chain(module.data.iter().map(|data| (&data.name, data.exported))) {
        let is_kernel = |stem| module.functions.iter().any(|other| other.kernel.is_some() && other.name == stem);
        let reason = if name.contains('\0') {
            "ELF names cannot hold a NUL character"
        } else if exported && name.is_empty() {
            "the loader finds kernels and variables by name"
        } else if name.strip_suffix(".kd").is_some_and(is_kernel) {
            "a kernel's descriptor has that name"
        } else {
            continue;
        };
        return Err(Error::Name { name: name.clone(), reason });
    }
    Ok(())
}

/// The sections that are loaded, in the order of their addresses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Section {
    Rodata,
    Text,
    Data,
    Bss,
}

impl Section {
    const ALL: [Section; 4] = [Section::Rodata, Section::Text, Section::Data, Section::Bss];

    fn of(data: &Data) -> Section {
        if !data.pointers.is_empty() {
            // The loader writes the pointers.
            Section::Data
        } else if data.bytes.iter().all(|&byte| byte == 0) {
            Section::Bss
        } else if data.writable {
            Section::Data
        } else {
            Section::Rodata
        }
    }

    fn name(self) -> &'static str {
        match self {
            Section::Rodata => ".rodata",
            Section::Text => ".text",
            Section::Data => ".data",
            Section::Bss => ".bss",
        }
    }
}

/// `s_nop 0`, the same word on every target.
pub(crate) const NOP_WORD: u32 = 0xbf80_0000;

/// What follows the last function, for the prefetcher to read: `s_code_end` where it exists.
fn end_word(target: &Target) -> u32 {
    if target.supports(Features::WAVE32) { 0xbf9f_0000 } else { NOP_WORD }
}

fn data_symbol(module: &Module, index: usize) -> SymbolId {
    (module.functions.len() + index) as SymbolId
}
