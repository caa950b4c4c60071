//! The source lines of a code object's instructions, from its DWARF.
//!
//! Debug information is an aid, and the loader never looks at it: what is damaged or compressed gives no lines.

use std::borrow::Cow;
use std::fmt;

use gimli::{DwarfSections, EndianSlice, LittleEndian};
use object::read::elf::{FileHeader, SectionHeader, SectionTable, Sym};
use object::{LittleEndian as LE, SectionIndex, SymbolIndex, elf};

use super::{ABS32, ABS64, Header};

/// addr2line recurses over inlined calls.
const MAX_NESTING: isize = 512;

/// A point in the source program. A line or a column of 0 is unknown.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct SourceLine {
    pub file: String,
    pub line: u32,
    pub column: u32,
    /// The function as the source names it, or its symbol.
    pub function: Option<String>,
}

impl fmt::Display for SourceLine {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", self.file.replace(char::is_control, "\u{fffd}"))?;
        [self.line, self.column]
            .iter()
            .take_while(|&&number| number > 0)
            .try_for_each(|number| write!(out, ":{number}"))
    }
}

/// The debug sections of a file, relocated.
#[derive(Debug)]
pub(crate) struct DebugSections(DwarfSections<Vec<u8>>);

/// Where the DWARF has a section's first byte. In a relocatable object all start at 0, so they are set apart.
pub(crate) fn section_start(header: &Header, index: SectionIndex, section: &elf::SectionHeader64<LE>) -> u64 {
    let is_code = section.sh_flags(LE) & u64::from(elf::SHF_EXECINSTR) != 0;
    if is_code && header.e_type(LE) == elf::ET_REL { (index.0 as u64) << 32 } else { section.sh_addr(LE) }
}

impl DebugSections {
    pub fn read(header: &Header, sections: &SectionTable<Header>, file: &[u8]) -> DebugSections {
        let read = |id: gimli::SectionId| Ok::<_, ()>(relocated(header, sections, file, id.name()).unwrap_or_default());
        DebugSections(DwarfSections::load(read).unwrap_or_default())
    }

    pub fn lines(&self) -> Option<Lines<'_>> {
        let dwarf = self.0.borrow(|bytes| EndianSlice::new(bytes, LittleEndian));
        let mut headers = dwarf.units();
        while let Some(header) = headers.next().ok()? {
            let abbreviations = dwarf.abbreviations(&header).ok()?;
            let mut entries = header.entries(&abbreviations);
            while let Some(entry) = entries.next_dfs().ok()? {
                if entry.depth() > MAX_NESTING {
                    return None;
                }
            }
        }
        addr2line::Context::from_dwarf(dwarf).ok().map(Lines)
    }
}

fn relocated(header: &Header, sections: &SectionTable<Header>, file: &[u8], name: &str) -> Option<Vec<u8>> {
    let (index, section) = sections.section_by_name(LE, name.as_bytes())?;
    if section.sh_flags(LE) & u64::from(elf::SHF_COMPRESSED) != 0 {
        return None;
    }
    let mut bytes = section.data(LE, file).ok()?.to_vec();
    let table = sections.iter().find(|table| table.sh_type(LE) == elf::SHT_RELA && table.info_link(LE) == index);
    let Some(table) = table.filter(|_| header.e_type(LE) == elf::ET_REL) else { return Some(bytes) };
    let (relocations, link) = table.rela(LE, file).ok()??;
    let symbols = sections.symbol_table_by_index(LE, file, link).ok()?;
    for relocation in relocations {
        let size = match relocation.r_type(LE, false) {
            ABS32 => 4,
            ABS64 => 8,
            _ => continue,
        };
        let symbol = symbols.symbol(SymbolIndex(relocation.r_sym(LE, false) as usize)).ok()?;
        let home = SectionIndex(symbol.st_shndx(LE).into());
        let start = sections.section(home).map_or(0, |section| section_start(header, home, section));
        let value = start.wrapping_add(symbol.st_value(LE)).wrapping_add_signed(relocation.r_addend.get(LE));
        let field = bytes.get_mut(relocation.r_offset.get(LE) as usize..)?.get_mut(..size)?;
        field.copy_from_slice(&value.to_le_bytes()[..size]);
    }
    Some(bytes)
}

pub(crate) struct Lines<'a>(addr2line::Context<EndianSlice<'a, LittleEndian>>);

impl Lines<'_> {
    /// The line of the instruction at `address`, and then that of each inlined call that leads to it.
    pub fn at(&self, address: u64) -> Vec<SourceLine> {
        let mut lines = Vec::new();
        // addr2line looks up a range that ends one byte further on.
        if address == u64::MAX {
            return lines;
        }
        let Ok(mut frames) = self.0.find_frames(address).skip_all_loads() else { return lines };
        while let Ok(Some(frame)) = frames.next() {
            let Some(addr2line::Location { file: Some(file), line, column }) = frame.location else { continue };
            let function = frame.function.and_then(|function| function.raw_name().ok().map(Cow::into_owned));
            lines.push(SourceLine {
                file: file.into(),
                line: line.unwrap_or(0),
                column: column.unwrap_or(0),
                function,
            });
        }
        lines
    }
}
