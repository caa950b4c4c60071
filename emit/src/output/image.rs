//! The sections, symbols and relocations of a module, before any of them has an address.

use std::borrow::Cow;

use wavelift_isa::Target;
use wavelift_isa::machine::{Module, SymbolId};

use super::descriptor::{self, Descriptor};
use super::dwarf::Dwarf;
use super::{KERNEL_ALIGN, NOP_WORD, Resources, Section, end_word};
use crate::Encoded;
use crate::slot::Distance;

#[derive(Default)]
pub(super) struct Contents {
    /// Empty for the zeroed section.
    pub bytes: Vec<u8>,
    pub size: u64,
    pub align: u64,
    pub relocations: Vec<Relocation>,
}

pub(super) struct Symbol<'a> {
    pub name: Cow<'a, str>,
    /// None if another file, or the loader, defines it.
    pub section: Option<Section>,
    pub offset: u64,
    pub size: u64,
    pub exported: bool,
}

/// A field that depends on a symbol's address.
#[derive(Clone, Copy)]
pub(super) struct Relocation {
    pub offset: u64,
    pub kind: RelocationKind,
    pub symbol: SymbolId,
    pub addend: i64,
}

/// The numbers are those of `R_AMDGPU_ABS32_LO`, `ABS64`, `REL64`, `ABS32`, `REL32_LO` and `REL32_HI`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum RelocationKind {
    AddressLow = 1,
    Address = 3,
    Distance = 5,
    Offset = 6,
    DistanceLow = 10,
    DistanceHigh = 11,
}

pub(super) struct Image<'a> {
    /// By [`Section`].
    pub sections: [Contents; Section::COUNT],
    /// The module's own symbols by their numbers, then the descriptors, then the start of each debug section.
    pub symbols: Vec<Symbol<'a>>,
}

impl<'a> Image<'a> {
    pub fn new(
        module: &'a Module,
        code: &[Encoded],
        kernels: &[Resources],
        dwarf: Option<Dwarf>,
        target: &Target,
    ) -> Self {
        let mut image = Image { sections: Default::default(), symbols: Vec::new() };
        image.add_functions(module, code, target);
        // Descriptors precede the constants: tinygrad's loader takes the start of `.rodata` for one.
        let descriptors: Vec<_> = kernels.iter().map(|kernel| image.add_descriptor(module, kernel, target)).collect();
        image.add_data(module);
        image.symbols.extend(descriptors);
        for (section, contents) in Section::DEBUG.into_iter().zip(dwarf.into_iter().flat_map(|dwarf| dwarf.sections)) {
            image.sections[section as usize] = contents;
            image.symbols.push(Symbol { name: "".into(), section: Some(section), offset: 0, size: 0, exported: false });
        }
        image
    }

    fn add_functions(&mut self, module: &'a Module, code: &[Encoded], target: &Target) {
        let text = &mut self.sections[Section::Text as usize];
        let code_size: u64 = code.iter().map(|code| code.size() + KERNEL_ALIGN).sum();
        text.bytes.reserve(code_size as usize + target.code_padding as usize);
        for (function, code) in module.functions.iter().zip(code) {
            let exported = function.kernel.is_some();
            if exported {
                text.fill_to(text.size.next_multiple_of(KERNEL_ALIGN), NOP_WORD);
            }
            let (offset, size) = (text.size, code.size());
            text.bytes.extend_from_slice(&code.bytes);
            text.size += size;
            text.relocations.extend(code.references.iter().map(|reference| Relocation {
                offset: offset + reference.offset as u64,
                kind: match reference.half {
                    Distance::Absolute => RelocationKind::AddressLow,
                    Distance::HighToSymbol => RelocationKind::DistanceHigh,
                    _ => RelocationKind::DistanceLow,
                },
                symbol: reference.symbol,
                addend: reference.addend,
            }));
            self.symbols.push(Symbol {
                name: (&function.name).into(),
                section: Some(Section::Text),
                offset,
                size,
                exported,
            });
        }
        let end = text.size.next_multiple_of(target.code_line.into()) + u64::from(target.code_padding);
        text.fill_to(end, end_word(target));
        text.align = KERNEL_ALIGN;
    }

    fn add_descriptor(&mut self, module: &Module, kernel: &Resources, target: &Target) -> Symbol<'a> {
        let rodata = &mut self.sections[Section::Rodata as usize];
        let offset = rodata.size;
        rodata.bytes.extend(Descriptor::new(module, kernel, target).bytes());
        rodata.size += descriptor::SIZE;
        rodata.align = descriptor::SIZE;
        rodata.relocations.push(Relocation {
            offset: offset + descriptor::ENTRY_OFFSET,
            kind: RelocationKind::Distance,
            symbol: kernel.function,
            addend: descriptor::ENTRY_OFFSET as i64,
        });
        let name = format!("{}.kd", kernel.name).into();
        Symbol { name, section: Some(Section::Rodata), offset, size: descriptor::SIZE, exported: true }
    }

    fn add_data(&mut self, module: &'a Module) {
        for data in &module.data {
            if data.external {
                self.symbols.push(Symbol {
                    name: (&data.name).into(),
                    section: None,
                    offset: 0,
                    size: 0,
                    exported: true,
                });
                continue;
            }
            let section = Section::of(data);
            let contents = &mut self.sections[section as usize];
            let align = u64::from(data.align.max(1));
            let offset = contents.size.next_multiple_of(align);
            contents.align = contents.align.max(align);
            contents.size = offset + data.size;
            if section != Section::Bss {
                contents.bytes.resize(offset as usize, 0);
                contents.bytes.extend_from_slice(&data.bytes);
                contents.bytes.resize(contents.size as usize, 0);
            }
            contents.relocations.extend(data.pointers.iter().map(|&(at, symbol, addend)| Relocation {
                offset: offset + at,
                kind: RelocationKind::Address,
                symbol,
                addend,
            }));
            let (size, exported) = (data.size, data.exported);
            self.symbols.push(Symbol { name: (&data.name).into(), section: Some(section), offset, size, exported });
        }
    }
}

impl Contents {
    fn fill_to(&mut self, size: u64, word: u32) {
        self.bytes.extend((self.size..size).step_by(4).flat_map(|_| word.to_le_bytes()));
        self.size = size;
    }
}
