//! Writes an image as a shared object or as a relocatable object.
//!
//! A shared object has three segments, as a linker would make them: the headers, the note, the dynamic tables and the
//! constants; the code; `.dynamic` and the variables. The ROCm loader applies no PC-relative relocation, so those are
//! resolved here, and it finds kernels in `.symtab` or in `.dynsym`, so they are in both.

use object::write::StringId;
use object::write::elf::{FileHeader, ProgramHeader, Rel, SectionHeader, SectionIndex, Sym, Writer};
use object::{Endianness, elf};

use super::Section;
use super::image::{Contents, Image, RelocationKind, Symbol};

const PAGE: u64 = 0x1000;
const NOTE_OWNER: &[u8] = b"AMDGPU\0";
const ELFOSABI_AMDGPU_HSA: u8 = 64;
const NT_AMDGPU_METADATA: u32 = 32;
const R_AMDGPU_RELATIVE64: u32 = 13;
const RELOCATION_SIZE: u64 = 24;
const SYMBOL_SIZE: u64 = 24;
const DYNAMIC_ENTRY_SIZE: u64 = 16;

#[derive(Clone, Copy)]
pub(super) struct Header {
    pub flags: u32,
    pub code_object_version: u32,
    pub is_shared: bool,
}

/// Where something lies in the file and in memory.
#[derive(Clone, Copy, Default)]
struct Place {
    offset: u64,
    address: u64,
}

/// What is settled about one section before the first byte is written. An empty one has no index.
#[derive(Clone, Copy, Default)]
struct SectionPlan {
    index: Option<SectionIndex>,
    name: Option<StringId>,
    place: Place,
    /// In a relocatable object, the name and file offset of its relocations.
    relocations: Option<(StringId, usize)>,
}

/// The tables that only a shared object has. All but `.dynamic` have their offset as their address.
#[derive(Default)]
struct DynamicPlan {
    names: Vec<StringId>,
    symbols_index: Option<SectionIndex>,
    symbols: u64,
    hash: u64,
    strings: u64,
    relocations: u64,
    relocations_name: Option<StringId>,
    entries: Vec<(u32, u64)>,
    place: Place,
}

struct File<'a> {
    writer: Writer<'a>,
    header: Header,
    /// Symbol numbers in the order of `.symtab`, where the local ones come first.
    order: Vec<usize>,
    locals: usize,
    symbols: &'a [Symbol<'a>],
    names: Vec<StringId>,
    contents: [Contents; Section::COUNT],
    sections: [SectionPlan; Section::COUNT],
    note: Vec<u8>,
    note_plan: SectionPlan,
    dynamic: DynamicPlan,
}

pub(super) fn write(image: Image, metadata: &[u8], header: Header) -> Vec<u8> {
    let mut bytes = Vec::new();
    let symbols = &image.symbols[..];
    let mut order: Vec<usize> = (0..symbols.len()).collect();
    // Only a linker needs the symbols of debug sections.
    order.retain(|&symbol| !header.is_shared || symbols[symbol].section.is_none_or(Section::is_loaded));
    order.sort_by_key(|&symbol| symbols[symbol].exported);
    let mut file = File {
        writer: Writer::new(Endianness::Little, true, &mut bytes),
        header,
        locals: order.partition_point(|&symbol| !symbols[symbol].exported),
        order,
        symbols,
        names: Vec::new(),
        contents: image.sections,
        sections: Default::default(),
        note: note(metadata),
        note_plan: SectionPlan::default(),
        dynamic: DynamicPlan::default(),
    };
    file.number_sections_and_symbols();
    file.place_everything();
    if header.is_shared {
        file.resolve_relocations();
    }
    file.write_contents();
    file.write_section_headers();
    bytes
}

fn note(metadata: &[u8]) -> Vec<u8> {
    let sizes_and_type = [NOTE_OWNER.len() as u32, metadata.len() as u32, NT_AMDGPU_METADATA];
    let mut note: Vec<u8> = sizes_and_type.into_iter().flat_map(u32::to_le_bytes).collect();
    for part in [NOTE_OWNER, metadata] {
        note.extend_from_slice(part);
        note.resize(note.len().next_multiple_of(4), 0);
    }
    note
}

impl File<'_> {
    fn exported(&self) -> &[usize] {
        &self.order[self.locals..]
    }

    /// How many addresses the loader must fill in.
    fn pointer_count(&self) -> usize {
        let in_code = self.contents[Section::Text as usize].relocations.iter();
        self.contents[Section::Data as usize].relocations.len()
            + in_code.filter(|relocation| relocation.kind == RelocationKind::AddressLow).count()
    }

    fn address_of(&self, symbol: usize) -> u64 {
        let symbol = &self.symbols[symbol];
        symbol.section.map_or(0, |section| self.sections[section as usize].place.address + symbol.offset)
    }

    fn number_sections_and_symbols(&mut self) {
        let has_pointers = self.pointer_count() > 0;
        let writer = &mut self.writer;
        writer.reserve_null_section_index();
        self.note_plan.name = Some(writer.add_section_name(b".note"));
        writer.reserve_section_index();
        if self.header.is_shared {
            self.dynamic.symbols_index = Some(writer.reserve_dynsym_section_index());
            writer.reserve_hash_section_index();
            writer.reserve_dynstr_section_index();
            if has_pointers {
                self.dynamic.relocations_name = Some(writer.add_section_name(b".rela.dyn"));
                writer.reserve_section_index();
            }
        }
        for section in Section::all() {
            if section == Section::Data && self.header.is_shared {
                writer.reserve_dynamic_section_index();
            }
            let (contents, plan) = (&self.contents[section as usize], &mut self.sections[section as usize]);
            if contents.align > 0 {
                plan.name = Some(writer.add_section_name(section.name().as_bytes()));
                plan.index = Some(writer.reserve_section_index());
            }
            if !self.header.is_shared && !contents.relocations.is_empty() {
                let name = section.relocations_name();
                plan.relocations = Some((writer.add_section_name(name.as_bytes()), 0));
                writer.reserve_section_index();
            }
        }
        writer.reserve_symtab_section_index();
        writer.reserve_strtab_section_index();
        writer.reserve_shstrtab_section_index();

        writer.reserve_null_symbol_index();
        writer.require_strtab();
        if self.header.is_shared {
            writer.reserve_null_dynamic_symbol_index();
            writer.require_dynstr();
        }
        for symbol in self.order.iter().map(|&symbol| &self.symbols[symbol]) {
            writer.reserve_symbol_index(symbol.section.and_then(|section| self.sections[section as usize].index));
            self.names.push(writer.add_string(symbol.name.as_bytes()));
            if symbol.exported && self.header.is_shared {
                writer.reserve_dynamic_symbol_index();
                self.dynamic.names.push(writer.add_dynamic_string(symbol.name.as_bytes()));
            }
        }
    }

    fn place_everything(&mut self) {
        self.writer.reserve_file_header();
        if self.header.is_shared {
            self.writer.reserve_program_headers(self.segments().len() as u32);
        }
        let offset = self.writer.reserve(self.note.len(), 4) as u64;
        self.note_plan.place = Place { offset, address: if self.header.is_shared { offset } else { 0 } };
        if self.header.is_shared {
            self.place_dynamic_tables();
        }
        // Each segment's addresses exceed its offsets by enough that no page belongs to two of them.
        let step = self.contents.iter().map(|contents| contents.align).fold(PAGE, u64::max);
        for section in Section::all() {
            if section == Section::Data && self.header.is_shared {
                let offset = self.writer.reserve_dynamic(self.dynamic.entries.len()) as u64;
                self.dynamic.place = Place { offset, address: offset + 2 * step };
            }
            let contents = &self.contents[section as usize];
            let align = contents.align.max(1);
            let file_align = if section == Section::Bss { 1 } else { align };
            let offset = self.writer.reserve(contents.bytes.len(), file_align as usize) as u64;
            let address = (offset + (section as u64).min(2) * step).next_multiple_of(align);
            let address = if self.header.is_shared && section.is_loaded() { address } else { 0 };
            self.sections[section as usize].place = Place { offset, address };
        }
        for (plan, contents) in self.sections.iter_mut().zip(&self.contents) {
            if let Some((_, offset)) = &mut plan.relocations {
                *offset = self.writer.reserve_relocations(contents.relocations.len(), true);
            }
        }
        self.writer.reserve_symtab();
        self.writer.reserve_strtab();
        self.writer.reserve_shstrtab();
        self.writer.reserve_section_headers();
    }

    fn place_dynamic_tables(&mut self) {
        let (chains, pointers) = (self.exported().len() as u32 + 1, self.pointer_count());
        let (writer, dynamic) = (&mut self.writer, &mut self.dynamic);
        dynamic.symbols = writer.reserve_dynsym() as u64;
        dynamic.hash = writer.reserve_hash(chains, chains) as u64;
        dynamic.strings = writer.reserve_dynstr() as u64;
        dynamic.entries = vec![
            (elf::DT_SYMTAB, dynamic.symbols),
            (elf::DT_SYMENT, SYMBOL_SIZE),
            (elf::DT_STRTAB, dynamic.strings),
            (elf::DT_STRSZ, writer.dynstr_len() as u64),
            (elf::DT_HASH, dynamic.hash),
        ];
        if pointers > 0 {
            dynamic.relocations = writer.reserve_relocations(pointers, true) as u64;
            dynamic.entries.extend([
                (elf::DT_RELA, dynamic.relocations),
                (elf::DT_RELASZ, pointers as u64 * RELOCATION_SIZE),
                (elf::DT_RELAENT, RELOCATION_SIZE),
            ]);
        }
        dynamic.entries.push((elf::DT_NULL, 0));
    }

    /// Leaves only those that depend on where the file is loaded.
    fn resolve_relocations(&mut self) {
        for section in Section::all().filter(|&section| section != Section::Data).map(|section| section as usize) {
            for relocation in std::mem::take(&mut self.contents[section].relocations) {
                let here = self.sections[section].place.address + relocation.offset;
                let there = self.address_of(relocation.symbol as usize).wrapping_add_signed(relocation.addend);
                let (distance, address) = (there.wrapping_sub(here).to_le_bytes(), there.to_le_bytes());
                let field = match relocation.kind {
                    RelocationKind::DistanceLow => &distance[..4],
                    RelocationKind::DistanceHigh => &distance[4..],
                    RelocationKind::Distance => &distance[..],
                    RelocationKind::AddressLow => {
                        self.contents[section].relocations.push(relocation);
                        continue;
                    }
                    // Data that holds addresses is writable, so these are in debug sections.
                    RelocationKind::Address => &address[..],
                    RelocationKind::Offset => &address[..4],
                };
                self.contents[section].bytes[relocation.offset as usize..][..field.len()].copy_from_slice(field);
            }
        }
    }

    fn segments(&self) -> [ProgramHeader; 5] {
        let place = |section: Section| self.sections[section as usize].place;
        let size = |section: Section| self.contents[section as usize].size;
        let segment = |p_type, p_flags, start: Place, p_filesz, p_memsz, p_align| {
            let (p_offset, p_vaddr) = (start.offset, start.address);
            ProgramHeader { p_type, p_flags, p_offset, p_vaddr, p_paddr: p_vaddr, p_filesz, p_memsz, p_align }
        };
        let constants = place(Section::Rodata).offset + size(Section::Rodata);
        let code = size(Section::Text);
        let dynamic = self.dynamic.place;
        let table = self.dynamic.entries.len() as u64 * DYNAMIC_ENTRY_SIZE;
        let variables = place(Section::Bss).offset - dynamic.offset;
        let with_zeros = place(Section::Bss).address + size(Section::Bss) - dynamic.address;
        let note = self.note.len() as u64;
        [
            segment(elf::PT_LOAD, elf::PF_R, Place::default(), constants, constants, PAGE),
            segment(elf::PT_LOAD, elf::PF_R | elf::PF_X, place(Section::Text), code, code, PAGE),
            segment(elf::PT_LOAD, elf::PF_R | elf::PF_W, dynamic, variables, with_zeros, PAGE),
            segment(elf::PT_DYNAMIC, elf::PF_R | elf::PF_W, dynamic, table, table, 8),
            segment(elf::PT_NOTE, elf::PF_R, self.note_plan.place, note, note, 4),
        ]
    }

    fn symbol(&self, number: usize, name: StringId) -> Sym {
        let symbol = &self.symbols[number];
        let binding = if symbol.exported { elf::STB_GLOBAL } else { elf::STB_LOCAL };
        let kind = match symbol.section {
            None => elf::STT_NOTYPE,
            Some(Section::Text) => elf::STT_FUNC,
            Some(section) if section.is_loaded() => elf::STT_OBJECT,
            Some(_) => elf::STT_SECTION,
        };
        Sym {
            name: Some(name),
            section: symbol.section.and_then(|section| self.sections[section as usize].index),
            st_info: binding << 4 | kind,
            // Code reaches its symbols by their distance, so no other file may replace them.
            st_other: if symbol.exported && symbol.section.is_some() { elf::STV_PROTECTED } else { elf::STV_DEFAULT },
            st_shndx: 0,
            st_value: self.address_of(number),
            st_size: symbol.size,
        }
    }

    fn write_contents(&mut self) {
        let header = FileHeader {
            os_abi: ELFOSABI_AMDGPU_HSA,
            abi_version: if self.header.code_object_version == 5 { 3 } else { 4 },
            e_type: if self.header.is_shared { elf::ET_DYN } else { elf::ET_REL },
            e_machine: elf::EM_AMDGPU,
            e_entry: 0,
            e_flags: self.header.flags,
        };
        self.writer.write_file_header(&header).expect("a vector can grow");
        if self.header.is_shared {
            self.writer.write_align_program_headers();
            self.segments().iter().for_each(|segment| self.writer.write_program_header(segment));
        }
        self.writer.pad_until(self.note_plan.place.offset as usize);
        self.writer.write(&self.note);
        if self.header.is_shared {
            self.write_dynamic_tables();
        }
        for section in Section::all() {
            if section == Section::Data && self.header.is_shared {
                self.writer.write_align_dynamic();
                self.dynamic.entries.iter().for_each(|&(tag, value)| self.writer.write_dynamic(tag, value));
            }
            self.writer.pad_until(self.sections[section as usize].place.offset as usize);
            self.writer.write(&self.contents[section as usize].bytes);
        }
        if !self.header.is_shared {
            self.write_static_relocations();
        }
        self.writer.write_null_symbol();
        for (&number, &name) in self.order.iter().zip(&self.names) {
            self.writer.write_symbol(&self.symbol(number, name));
        }
        self.writer.write_strtab();
        self.writer.write_shstrtab();
    }

    fn write_dynamic_tables(&mut self) {
        let exported = &self.order[self.locals..];
        self.writer.write_null_dynamic_symbol();
        for (&number, &name) in exported.iter().zip(&self.dynamic.names) {
            self.writer.write_dynamic_symbol(&self.symbol(number, name));
        }
        let chains = exported.len() as u32 + 1;
        self.writer.write_hash(chains, chains, |index| {
            Some(elf::hash(self.symbols[exported[index.checked_sub(1)? as usize]].name.as_bytes()))
        });
        self.writer.write_dynstr();
        for pointer in &self.contents[Section::Data as usize].relocations {
            let r_offset = self.sections[Section::Data as usize].place.address + pointer.offset;
            let r_addend = self.address_of(pointer.symbol as usize).wrapping_add_signed(pointer.addend) as i64;
            self.writer.write_align_relocation();
            self.writer.write_relocation(true, &Rel { r_offset, r_sym: 0, r_type: R_AMDGPU_RELATIVE64, r_addend });
        }
        for constant in &self.contents[Section::Text as usize].relocations {
            let r_offset = self.sections[Section::Text as usize].place.address + constant.offset;
            let r_sym = 1 + exported.partition_point(|&number| number < constant.symbol as usize) as u32;
            self.writer.write_align_relocation();
            self.writer.write_relocation(true, &Rel { r_offset, r_sym, r_type: constant.kind as u32, r_addend: 0 });
        }
    }

    fn write_static_relocations(&mut self) {
        let mut table_index = vec![0; self.order.len()];
        for (index, &number) in (1..).zip(&self.order) {
            table_index[number] = index;
        }
        for relocation in self.contents.iter().flat_map(|contents| &contents.relocations) {
            let rel = Rel {
                r_offset: relocation.offset,
                r_sym: table_index[relocation.symbol as usize],
                r_type: relocation.kind as u32,
                r_addend: relocation.addend,
            };
            self.writer.write_align_relocation();
            self.writer.write_relocation(true, &rel);
        }
    }

    fn write_section_headers(&mut self) {
        let loaded = |name, sh_type, flags: u32, place: Place, sh_size, sh_addralign| SectionHeader {
            name,
            sh_type,
            sh_flags: (elf::SHF_ALLOC | flags).into(),
            sh_addr: place.address,
            sh_offset: place.offset,
            sh_size,
            sh_link: 0,
            sh_info: 0,
            sh_addralign,
            sh_entsize: 0,
        };
        let pointers_size = self.pointer_count() as u64 * RELOCATION_SIZE;
        let (writer, dynamic, note) = (&mut self.writer, &self.dynamic, self.note_plan);
        writer.write_null_section_header();
        writer.write_section_header(&loaded(note.name, elf::SHT_NOTE, 0, note.place, self.note.len() as u64, 4));
        if let Some(symbols_index) = dynamic.symbols_index {
            writer.write_dynsym_section_header(dynamic.symbols, 1);
            writer.write_hash_section_header(dynamic.hash);
            writer.write_dynstr_section_header(dynamic.strings);
            if dynamic.relocations_name.is_some() {
                let place = Place { offset: dynamic.relocations, address: dynamic.relocations };
                let header = loaded(dynamic.relocations_name, elf::SHT_RELA, 0, place, pointers_size, 8);
                let sh_link = symbols_index.0;
                writer.write_section_header(&SectionHeader { sh_link, sh_entsize: RELOCATION_SIZE, ..header });
            }
        }
        for section in Section::all() {
            if section == Section::Data && self.header.is_shared {
                writer.write_dynamic_section_header(dynamic.place.address);
            }
            let (contents, plan) = (&self.contents[section as usize], self.sections[section as usize]);
            let Some(index) = plan.index else { continue };
            let (kind, flags) = match section {
                Section::Text => (elf::SHT_PROGBITS, elf::SHF_EXECINSTR),
                Section::Data => (elf::SHT_PROGBITS, elf::SHF_WRITE),
                Section::Bss => (elf::SHT_NOBITS, elf::SHF_WRITE),
                _ => (elf::SHT_PROGBITS, 0),
            };
            let header = loaded(plan.name, kind, flags, plan.place, contents.size, contents.align);
            let sh_flags = if section.is_loaded() { header.sh_flags } else { 0 };
            writer.write_section_header(&SectionHeader { sh_flags, ..header });
            if let Some((name, offset)) = plan.relocations {
                let symbols = writer.symtab_index();
                writer.write_relocation_section_header(name, index, symbols, offset, contents.relocations.len(), true);
            }
        }
        writer.write_symtab_section_header(self.locals as u32 + 1);
        writer.write_strtab_section_header();
        writer.write_shstrtab_section_header();
    }
}
