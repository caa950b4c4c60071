//! Loading a code object as the ROCm runtime does: segments, dynamic relocations, metadata and kernel descriptors.

mod descriptor;
mod lines;
mod metadata;

use std::ops::Range;
use std::sync::Arc;

pub(crate) use descriptor::Descriptor;
pub use lines::SourceLine;
pub(crate) use lines::{DebugSections, Lines, section_start};
pub(crate) use metadata::KernelMetadata;
use object::elf::{self, FileHeader64};
use object::read::elf::{FileHeader, ProgramHeader, SectionHeader, SectionTable, Sym};
use object::{LittleEndian as LE, SymbolIndex};
use wavelift_isa::Target;

use crate::Error;
use crate::memory::allocation_address;

pub(crate) type Header = FileHeader64<LE>;

/// The most memory that a code object's segments may span.
const MAX_IMAGE: u64 = 1 << 28;
const ELFOSABI_AMDGPU_HSA: u8 = 64;
const NT_AMDGPU_METADATA: u32 = 32;

// The types of relocation.
const ABS32_LO: u32 = 1;
const ABS32_HI: u32 = 2;
const ABS64: u32 = 3;
const ABS32: u32 = 6;
const RELATIVE64: u32 = 13;

#[derive(Clone, Debug)]
pub(crate) struct Segment {
    /// Its bytes in the image.
    pub range: Range<usize>,
    pub is_writable: bool,
    pub is_executable: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Kernel {
    pub metadata: KernelMetadata,
    pub descriptor: Descriptor,
    /// Where it starts in the image.
    pub entry: usize,
}

/// A code object, loaded and relocated. It can run any number of launches; each starts with fresh global variables.
#[derive(Clone, Debug)]
pub struct CodeObject {
    pub(crate) target: Target,
    pub(crate) image: Vec<u8>,
    /// The address that the file gives to the image's first byte.
    pub(crate) file_address: u64,
    pub(crate) segments: Vec<Segment>,
    pub(crate) kernels: Vec<Kernel>,
    pub(crate) debug: Arc<DebugSections>,
}

fn bad<T>(problem: impl Into<String>) -> Result<T, Error> {
    Err(Error::CodeObject(problem.into()))
}

/// The header and target of an AMDGPU ELF file, linked or not.
pub(crate) fn read_header(file: &[u8]) -> Result<(&Header, Target), Error> {
    if !file.starts_with(&elf::ELFMAG) {
        return bad("it is not an ELF file");
    }
    let header = Header::parse(file)?;
    if !header.is_little_endian() || header.e_machine(LE) != elf::EM_AMDGPU {
        return bad("the ELF file is for another machine");
    }
    if header.e_ident.os_abi != ELFOSABI_AMDGPU_HSA || !(2..=4).contains(&header.e_ident.abi_version) {
        return bad("only HSA code objects of versions 4, 5 and 6 are supported");
    }
    Ok((header, Target::from_elf_flags(header.e_flags(LE)).or_else(|error| bad(error.to_string()))?))
}

impl CodeObject {
    pub fn load(file: &[u8]) -> Result<CodeObject, Error> {
        let (header, target) = read_header(file)?;
        if header.e_type(LE) != elf::ET_DYN {
            return bad("it is not a shared object; link it with `ld.lld -shared`");
        }
        let sections = header.sections(LE, file)?;
        let debug = Arc::new(DebugSections::read(header, &sections, file));
        let mut object =
            CodeObject { target, image: Vec::new(), file_address: 0, segments: Vec::new(), kernels: Vec::new(), debug };
        object.map_segments(header, file)?;
        object.relocate(&sections, file)?;
        let symbols = sections.symbols(LE, file, elf::SHT_SYMTAB)?;
        let mut globals = std::collections::HashMap::new();
        for symbol in symbols.iter().filter(|symbol| symbol.st_bind() != elf::STB_LOCAL) {
            globals.insert(symbols.symbol_name(LE, symbol)?, symbol.st_value(LE));
        }
        for metadata in read_metadata(header, file)? {
            let Some(&address) = globals.get(metadata.symbol.as_bytes()) else {
                return bad(format!(".symtab has no global symbol {}", metadata.symbol.escape_debug()));
            };
            object.add_kernel(metadata, address)?;
        }
        Ok(object)
    }

    /// The processor and settings that the ELF header names.
    pub fn target(&self) -> Target {
        self.target
    }

    pub fn kernel_names(&self) -> impl Iterator<Item = &str> {
        self.kernels.iter().map(|kernel| kernel.metadata.name.as_str())
    }

    /// Where the image lies while a kernel runs.
    pub(crate) fn address(&self) -> u64 {
        allocation_address(0, self.image.len())
    }

    /// The bytes from `offset` to the end of its segment, if that is executable.
    pub(crate) fn code_at(&self, offset: usize) -> Option<&[u8]> {
        let segment = self.segments.iter().find(|segment| segment.is_executable && segment.range.contains(&offset))?;
        Some(&self.image[offset..segment.range.end])
    }

    fn map_segments(&mut self, header: &Header, file: &[u8]) -> Result<(), Error> {
        let mut contents = Vec::new();
        for segment in header.program_headers(LE, file)?.iter().filter(|segment| segment.p_type(LE) == elf::PT_LOAD) {
            if self.segments.is_empty() {
                self.file_address = segment.p_vaddr(LE);
            }
            let data = segment.data(LE, file).or_else(|()| bad("a segment ends after the file; is it truncated?"))?;
            let start = segment.p_vaddr(LE).wrapping_sub(self.file_address);
            let end = start.saturating_add(segment.p_memsz(LE));
            if end > MAX_IMAGE {
                return bad(format!("the segments span more than the limit of {MAX_IMAGE} bytes"));
            }
            let range = start as usize..end as usize;
            if range.start < self.segments.last().map_or(0, |last| last.range.end) || range.len() < data.len() {
                return bad("the segments overlap or do not ascend");
            }
            contents.push((range.start, data));
            let has = |flag| segment.p_flags(LE) & flag != 0;
            self.segments.push(Segment { range, is_writable: has(elf::PF_W), is_executable: has(elf::PF_X) });
        }
        self.image = vec![0; self.segments.last().map_or(0, |last| last.range.end)];
        for (start, data) in contents {
            self.image[start..][..data.len()].copy_from_slice(data);
        }
        Ok(())
    }

    fn bytes_at(&mut self, address: u64, size: usize) -> Option<&mut [u8]> {
        let start = usize::try_from(address.checked_sub(self.file_address)?).ok()?;
        self.image.get_mut(start..)?.get_mut(..size)
    }

    fn relocate(&mut self, sections: &SectionTable<Header>, file: &[u8]) -> Result<(), Error> {
        let slide = self.address().wrapping_sub(self.file_address);
        // Relocations that name a section are the linker's, and already applied.
        for section in sections.iter().filter(|section| section.sh_info(LE) == 0) {
            let Some((relocations, link)) = section.rela(LE, file)? else { continue };
            for relocation in relocations {
                let (kind, place) = (relocation.r_type(LE, false), relocation.r_offset.get(LE));
                let mut value = slide.wrapping_add_signed(relocation.r_addend.get(LE));
                if kind != RELATIVE64 {
                    let symbols = sections.symbol_table_by_index(LE, file, link)?;
                    let symbol = symbols.symbol(SymbolIndex(relocation.r_sym(LE, false) as usize))?;
                    if symbol.is_undefined(LE) {
                        let name = String::from_utf8_lossy(symbols.symbol_name(LE, symbol)?);
                        return bad(format!("the symbol {} is undefined", name.escape_debug()));
                    }
                    value = value.wrapping_add(symbol.st_value(LE));
                }
                let (value, size) = match kind {
                    ABS32_LO | ABS32 => (value, 4),
                    ABS32_HI => (value >> 32, 4),
                    ABS64 | RELATIVE64 => (value, 8),
                    _ => return bad(format!("the loader does not apply the relocation of type {kind} at {place:#x}")),
                };
                let Some(bytes) = self.bytes_at(place, size) else {
                    return bad(format!("the relocation at {place:#x} is outside the segments"));
                };
                bytes.copy_from_slice(&value.to_le_bytes()[..size]);
            }
        }
        Ok(())
    }

    fn add_kernel(&mut self, metadata: KernelMetadata, address: u64) -> Result<(), Error> {
        let name = metadata.name.escape_debug();
        let Some(bytes) = self.bytes_at(address, Descriptor::SIZE).filter(|_| address.is_multiple_of(64)) else {
            return bad(format!("the descriptor of {name} is misaligned or outside the segments"));
        };
        let descriptor = Descriptor::parse(bytes);
        let entry = (address - self.file_address).wrapping_add_signed(descriptor.entry_offset) as usize;
        if !entry.is_multiple_of(256) || self.code_at(entry).is_none() {
            return bad(format!("the entry of {name} is misaligned or outside the executable segments"));
        }
        descriptor.check(&self.target, &metadata).or_else(|problem| bad(format!("kernel {name}: {problem}")))?;
        self.kernels.push(Kernel { metadata, descriptor, entry });
        Ok(())
    }
}

fn read_metadata(header: &Header, file: &[u8]) -> Result<Vec<KernelMetadata>, Error> {
    for segment in header.program_headers(LE, file)? {
        for note in segment.notes(LE, file)?.into_iter().flatten() {
            let note = note?;
            if note.name() == b"AMDGPU" && note.n_type(LE) == NT_AMDGPU_METADATA {
                return metadata::parse(note.desc()).or_else(|error| bad(format!("its metadata is wrong: {error}")));
            }
        }
    }
    bad("it has no metadata note")
}
