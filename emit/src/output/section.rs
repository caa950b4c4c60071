//! The sections of a file, and which of them holds a variable.

use wavelift_isa::machine::Data;

/// The sections that are loaded, in the order of their addresses, and then those that are not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Section {
    Rodata,
    Text,
    Data,
    Bss,
    DebugAbbrev,
    DebugInfo,
    DebugRanges,
    DebugLine,
}

impl Section {
    pub const LOADED: [Section; 4] = [Section::Rodata, Section::Text, Section::Data, Section::Bss];
    pub const DEBUG: [Section; 4] =
        [Section::DebugAbbrev, Section::DebugInfo, Section::DebugRanges, Section::DebugLine];
    pub const COUNT: usize = Section::LOADED.len() + Section::DEBUG.len();

    pub fn all() -> impl Iterator<Item = Section> {
        Section::LOADED.into_iter().chain(Section::DEBUG)
    }

    pub fn is_loaded(self) -> bool {
        (self as usize) < Section::LOADED.len()
    }

    pub fn of(data: &Data) -> Section {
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

    pub fn name(self) -> &'static str {
        &self.relocations_name()[".rela".len()..]
    }

    pub fn relocations_name(self) -> &'static str {
        match self {
            Section::Rodata => ".rela.rodata",
            Section::Text => ".rela.text",
            Section::Data => ".rela.data",
            Section::Bss => ".rela.bss",
            Section::DebugAbbrev => ".rela.debug_abbrev",
            Section::DebugInfo => ".rela.debug_info",
            Section::DebugRanges => ".rela.debug_rnglists",
            Section::DebugLine => ".rela.debug_line",
        }
    }
}
