//! DWARF 5 for a module: a line table, and an entry for each function and each inlined call.
//!
//! As AMDGPUUsage asks, addresses have 8 bytes, the line table steps by 4, and its `isa` register stays 0. Strings stand
//! where they are used, and ranges count from their function, so a linker has few relocations to apply.

use std::collections::HashMap;

use gimli::write::{
    Address, AttributeValue, DwarfUnit, EndianVec, FileId, LineProgram, LineString, Range, RangeList, RelocateWriter,
    RelocationTarget, Sections, UnitEntryId,
};
use gimli::{Encoding, LineEncoding, LittleEndian, SectionId};
use wavelift_ir::Loc;
use wavelift_ir::debug::{DebugInfo, Position, RoutineId, SourceFile};
use wavelift_isa::machine::{Function, Module, SymbolId};

use super::Section;
use super::image::{Contents, Relocation, RelocationKind};
use crate::Encoded;

const ENCODING: Encoding = Encoding { format: gimli::Format::Dwarf32, version: 5, address_size: 8 };
const SECTION_IDS: [SectionId; Section::DEBUG.len()] =
    [SectionId::DebugAbbrev, SectionId::DebugInfo, SectionId::DebugRngLists, SectionId::DebugLine];

pub(super) struct Dwarf<'a> {
    pub info: &'a DebugInfo,
    /// In the order of [`Section::DEBUG`].
    pub sections: [Contents; Section::DEBUG.len()],
    /// The symbol that stands for the start of the first section. Those of the others follow.
    pub first_symbol: SymbolId,
    /// The line table's files, by their numbers.
    pub files: Vec<String>,
    pub file_numbers: HashMap<SourceFile, usize>,
}

/// A copy of a routine that has replaced a call.
struct Instance {
    entry: UnitEntryId,
    parent: Option<usize>,
    /// Offsets in the function.
    ranges: Vec<std::ops::Range<u64>>,
}

struct Builder<'a> {
    info: &'a DebugInfo,
    dwarf: DwarfUnit,
    file_ids: Vec<FileId>,
    file_numbers: HashMap<SourceFile, usize>,
    path_numbers: HashMap<FileId, usize>,
    /// The entry that the inlined copies of a routine refer to.
    abstract_entries: HashMap<RoutineId, UnitEntryId>,
    /// Those of the current function, and which belongs to each call.
    instances: Vec<Instance>,
    instance_numbers: HashMap<(Loc, RoutineId), usize>,
}

/// A string of DWARF's ends at its first NUL.
fn without_nul(text: &str) -> Vec<u8> {
    text.replace('\0', "\u{fffd}").into_bytes()
}

fn path(info: &DebugInfo, file: SourceFile) -> Vec<u8> {
    without_nul(Some(info.paths[file].as_str()).filter(|path| !path.is_empty()).unwrap_or("<unknown>"))
}

fn start_of(symbol: usize) -> Address {
    Address::Symbol { symbol, addend: 0 }
}

/// None if no function has a place.
pub(super) fn describe<'a>(
    module: &Module,
    code: &[Encoded],
    info: &'a DebugInfo,
    first_symbol: SymbolId,
) -> Option<Dwarf<'a>> {
    let start = |function: &Function| info.position(Loc(function.debug_loc?));
    let first_file = module.functions.iter().find_map(start)?.file;
    let name = path(info, first_file);
    let mut dwarf = DwarfUnit::new(ENCODING);
    let steps = LineEncoding { minimum_instruction_length: 4, ..LineEncoding::default() };
    // Paths stay as the input gives them, so that the output does not depend on where it was made.
    let (folder, file) = (LineString::String(Vec::new()), LineString::String(name.clone()));
    dwarf.unit.line_program = LineProgram::new(ENCODING, steps, folder, None, file, None);
    let mut builder = Builder {
        info,
        dwarf,
        file_ids: Vec::new(),
        file_numbers: HashMap::new(),
        path_numbers: HashMap::new(),
        abstract_entries: HashMap::new(),
        instances: Vec::new(),
        instance_numbers: HashMap::new(),
    };
    builder.file(first_file);
    let mut ranges = Vec::new();
    for (symbol, (function, code)) in module.functions.iter().zip(code).enumerate() {
        let Some(start) = start(function) else { continue };
        builder.add_entries(symbol, function, start, code);
        builder.add_lines(symbol, function, code);
        ranges.push(Range::StartLength { begin: start_of(symbol), length: code.size() });
    }
    let unit = &mut builder.dwarf.unit;
    let ranges = unit.ranges.add(RangeList(ranges));
    let root = unit.get_mut(unit.root());
    root.set(gimli::DW_AT_producer, AttributeValue::String(concat!("wavelift ", env!("CARGO_PKG_VERSION")).into()));
    root.set(gimli::DW_AT_name, AttributeValue::String(name));
    root.set(gimli::DW_AT_low_pc, AttributeValue::Address(Address::Constant(0)));
    root.set(gimli::DW_AT_ranges, AttributeValue::RangeListRef(ranges));
    Some(builder.finish(first_symbol))
}

impl<'a> Builder<'a> {
    fn file(&mut self, file: SourceFile) -> FileId {
        let number = *self.file_numbers.entry(file).or_insert_with(|| {
            let lines = &mut self.dwarf.unit.line_program;
            let id = lines.add_file(LineString::String(path(self.info, file)), lines.default_directory(), None);
            *self.path_numbers.entry(id).or_insert_with(|| {
                self.file_ids.push(id);
                self.file_ids.len() - 1
            })
        });
        self.file_ids[number]
    }

    fn add_lines(&mut self, symbol: usize, function: &Function, code: &Encoded) {
        self.dwarf.unit.line_program.begin_sequence(Some(start_of(symbol)));
        for line in lines(self.info, function, code) {
            let file = self.file(line.position.file);
            let row = self.dwarf.unit.line_program.row();
            (row.address_offset, row.prologue_end) = (line.offset.into(), line.ends_prologue);
            (row.file, row.line, row.column) = (file, line.position.line.into(), line.position.column.into());
            self.dwarf.unit.line_program.generate_row();
        }
        self.dwarf.unit.line_program.end_sequence(code.size());
    }

    fn add_subprogram(&mut self, routine: RoutineId) -> UnitEntryId {
        let routine = &self.info.routines[routine];
        let (file, unit) = (self.file(routine.file), &mut self.dwarf.unit);
        let id = unit.add(unit.root(), gimli::DW_TAG_subprogram);
        let entry = unit.get_mut(id);
        entry.set(gimli::DW_AT_name, AttributeValue::String(without_nul(&routine.name)));
        if let Some(symbol) = &routine.symbol {
            entry.set(gimli::DW_AT_linkage_name, AttributeValue::String(without_nul(symbol)));
        }
        entry.set(gimli::DW_AT_decl_file, AttributeValue::FileIndex(Some(file)));
        entry.set(gimli::DW_AT_decl_line, AttributeValue::Udata(routine.line.into()));
        id
    }

    fn add_entries(&mut self, symbol: usize, function: &Function, start: &Position, code: &Encoded) {
        let subprogram = self.add_subprogram(start.routine);
        let entry = self.dwarf.unit.get_mut(subprogram);
        entry.set(gimli::DW_AT_low_pc, AttributeValue::Address(start_of(symbol)));
        entry.set(gimli::DW_AT_high_pc, AttributeValue::Udata(code.size()));
        if function.kernel.is_some() {
            entry.set(gimli::DW_AT_external, AttributeValue::FlagPresent);
        }
        let ends = code.rows.iter().skip(1).map(|row| u64::from(row.offset)).chain([code.size()]);
        for (row, end) in code.rows.iter().zip(ends) {
            let mut next = self.info.position(Loc(row.loc)).and_then(|position| self.instance(position, subprogram));
            while let Some(instance) = next.map(|number| &mut self.instances[number]) {
                match instance.ranges.last_mut() {
                    Some(last) if last.end == u64::from(row.offset) => last.end = end,
                    _ => instance.ranges.push(row.offset.into()..end),
                }
                next = instance.parent;
            }
        }
        self.instance_numbers = HashMap::new();
        for Instance { entry, ranges, .. } in self.instances.drain(..) {
            let pairs = ranges.iter().map(|range| Range::OffsetPair { begin: range.start, end: range.end });
            let list = [Range::BaseAddress { address: start_of(symbol) }].into_iter().chain(pairs).collect();
            let list = self.dwarf.unit.ranges.add(RangeList(list));
            self.dwarf.unit.get_mut(entry).set(gimli::DW_AT_ranges, AttributeValue::RangeListRef(list));
        }
    }

    /// The inlined copy that a position is in, if any. The recursion is no deeper than `MAX_INLINE_DEPTH`.
    fn instance(&mut self, position: &Position, subprogram: UnitEntryId) -> Option<usize> {
        let (call, key) = (self.info.position(position.inlined_at)?, (position.inlined_at, position.routine));
        if let Some(&number) = self.instance_numbers.get(&key) {
            return Some(number);
        }
        let (parent, origin, file) =
            (self.instance(call, subprogram), self.abstract_entry(position.routine), self.file(call.file));
        let around = parent.map_or(subprogram, |parent| self.instances[parent].entry);
        let id = self.dwarf.unit.add(around, gimli::DW_TAG_inlined_subroutine);
        let entry = self.dwarf.unit.get_mut(id);
        entry.set(gimli::DW_AT_abstract_origin, AttributeValue::UnitRef(origin));
        entry.set(gimli::DW_AT_call_file, AttributeValue::FileIndex(Some(file)));
        entry.set(gimli::DW_AT_call_line, AttributeValue::Udata(call.line.into()));
        if call.column > 0 {
            entry.set(gimli::DW_AT_call_column, AttributeValue::Udata(call.column.into()));
        }
        self.instance_numbers.insert(key, self.instances.len());
        self.instances.push(Instance { entry: id, parent, ranges: Vec::new() });
        Some(self.instances.len() - 1)
    }

    fn abstract_entry(&mut self, routine: RoutineId) -> UnitEntryId {
        if let Some(&entry) = self.abstract_entries.get(&routine) {
            return entry;
        }
        let entry = self.add_subprogram(routine);
        self.dwarf.unit.get_mut(entry).set(gimli::DW_AT_inline, AttributeValue::Inline(gimli::DW_INL_inlined));
        self.abstract_entries.insert(routine, entry);
        entry
    }

    fn finish(mut self, first_symbol: SymbolId) -> Dwarf<'a> {
        let mut written = Sections::new(SectionWriter { bytes: EndianVec::new(LittleEndian), relocations: Vec::new() });
        self.dwarf.write(&mut written).expect("the entries are well formed, and far below 4 GiB");
        let sections = SECTION_IDS.map(|id| {
            let section = written.get_mut(id).expect("gimli writes these sections");
            let relocations = section.relocations.iter().map(|relocation| convert(relocation, first_symbol)).collect();
            let bytes = section.bytes.take();
            Contents { size: bytes.len() as u64, bytes, align: 1, relocations }
        });
        let DwarfUnit { unit, strings, line_strings } = &self.dwarf;
        let names = unit.line_program.files().map(|(_, name, _)| name.get(strings, line_strings));
        let files = names.map(|name| String::from_utf8_lossy(name).into_owned()).collect();
        Dwarf { info: self.info, sections, first_symbol, files, file_numbers: self.file_numbers }
    }
}

/// A row of the line table.
pub(super) struct Line<'a> {
    pub offset: u32,
    pub position: &'a Position,
    /// It is the first that is more than the function's own line.
    pub ends_prologue: bool,
}

/// A row wherever the file, the line or the column changes.
pub(super) fn lines<'a>(info: &'a DebugInfo, function: &Function, code: &Encoded) -> impl Iterator<Item = Line<'a>> {
    let (mut last, mut in_prologue) = (None, true);
    code.rows.iter().filter_map(move |row| {
        let position = info.position(Loc(row.loc))?;
        let place = (position.file, position.line, position.column);
        let ends_prologue = in_prologue && Some(row.loc) != function.debug_loc && position.line > 0;
        in_prologue &= !ends_prologue;
        let is_new = last.replace(place) != Some(place);
        (is_new || ends_prologue).then_some(Line { offset: row.offset, position, ends_prologue })
    })
}

#[derive(Clone)]
struct SectionWriter {
    bytes: EndianVec<LittleEndian>,
    relocations: Vec<gimli::write::Relocation>,
}

impl RelocateWriter for SectionWriter {
    type Writer = EndianVec<LittleEndian>;

    fn writer(&self) -> &Self::Writer {
        &self.bytes
    }

    fn writer_mut(&mut self) -> &mut Self::Writer {
        &mut self.bytes
    }

    fn relocate(&mut self, relocation: gimli::write::Relocation) {
        self.relocations.push(relocation);
    }
}

fn convert(relocation: &gimli::write::Relocation, first_symbol: SymbolId) -> Relocation {
    let (kind, symbol) = match relocation.target {
        RelocationTarget::Symbol(function) => (RelocationKind::Address, function as SymbolId),
        RelocationTarget::Section(id) => {
            let index = SECTION_IDS.iter().position(|&known| known == id).expect("no other section is referred to");
            (RelocationKind::Offset, first_symbol + index as SymbolId)
        }
    };
    Relocation { offset: relocation.offset as u64, kind, symbol, addend: relocation.addend }
}
