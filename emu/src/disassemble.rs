//! The executable sections of an ELF file as assembly text.

use std::collections::{BTreeMap, HashSet};

use object::read::elf::{FileHeader, SectionHeader, SectionTable, Sym};
use object::{LittleEndian as LE, elf};
use wavelift_isa::{Decoded, Features, Immediate, Target, Text, decode, encode};

use crate::Error;
use crate::load::{DebugSections, Descriptor, Header, Lines, SourceLine, read_header, section_start};

/// Longer runs of one word are padding, and shown on one line.
const LONGEST_REPEAT: usize = 8;

/// Lists the code of a code object or a relocatable object, as text that `llvm-mc` assembles to the same bytes.
///
/// The first line gives the assembler's options. Words that are no instruction are listed as data. If the file has
/// debug information, a comment gives the source line wherever it changes.
pub fn disassemble(file: &[u8]) -> Result<String, Error> {
    let (header, mut target) = read_header(file)?;
    let sections = header.sections(LE, file)?;
    let symbols = sections.symbols(LE, file, elf::SHT_SYMTAB)?;
    if target.supports(Features::WAVE32) {
        target.wave_size = first_descriptor(&sections, file).map_or(32, |descriptor| descriptor.wave_size());
    }
    let (name, lanes) = (target.name, target.wave_size);
    let mut out = format!("// llvm-mc -triple=amdgcn-amd-amdhsa -mcpu={name} -mattr=+wavefrontsize{lanes}\n");
    let mut taken = HashSet::new();
    let debug = DebugSections::read(header, &sections, file);
    let lines = debug.lines();
    for (index, section) in sections.enumerate().filter(|(_, it)| it.sh_flags(LE) & u64::from(elf::SHF_EXECINSTR) != 0)
    {
        let mut names = BTreeMap::new();
        for symbol in symbols.iter().filter(|symbol| usize::from(symbol.st_shndx(LE)) == index.0) {
            let (name, offset) =
                (symbols.symbol_name(LE, symbol)?, symbol.st_value(LE).wrapping_sub(section.sh_addr(LE)));
            if symbol.st_type() == elf::STT_FUNC && offset.is_multiple_of(4) && taken.insert(symbol_text(name)) {
                names.insert(offset as usize, symbol_text(name));
            }
        }
        out += &match sections.section_name(LE, section)? {
            b".text" => "\t.text\n".into(),
            name => format!("\t.section {}, \"ax\"\n", symbol_text(name)),
        };
        let code = Code {
            target,
            bytes: section.data(LE, file)?,
            address: section.sh_addr(LE),
            section: index.0,
            names,
            lines: lines.as_ref(),
            debug_address: section_start(header, index, section),
        };
        code.list(&mut out);
    }
    Ok(out)
}

fn first_descriptor(sections: &SectionTable<Header>, file: &[u8]) -> Option<Descriptor> {
    let symbols = sections.symbols(LE, file, elf::SHT_SYMTAB).ok()?;
    let symbol = symbols.iter().find(|symbol| symbols.symbol_name(LE, symbol).is_ok_and(|it| it.ends_with(b".kd")))?;
    let section = sections.section(object::SectionIndex(symbol.st_shndx(LE).into())).ok()?;
    let offset = symbol.st_value(LE).checked_sub(section.sh_addr(LE))? as usize;
    Some(Descriptor::parse(section.data(LE, file).ok()?.get(offset..)?.get(..Descriptor::SIZE)?))
}

/// A name, quoted unless it is a plain identifier.
fn symbol_text(name: &[u8]) -> String {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let text = String::from_utf8_lossy(name);
    if name.iter().all(is_plain) && name.first().is_some_and(|first| !first.is_ascii_digit()) {
        return text.into();
    }
    format!("{text:?}")
}

pub(crate) fn instruction_text<'a>(target: &'a Target, decoded: &'a Decoded) -> Text<'a> {
    Text::new(target, &decoded.inst).with_second(decoded.second.as_ref())
}

pub(crate) fn data_text(bytes: &[u8]) -> String {
    let (directive, items): (_, Vec<String>) = match bytes.as_chunks() {
        (words, []) => (".long", words.iter().map(|&word| format!("{:#010x}", u32::from_le_bytes(word))).collect()),
        _ => (".byte", bytes.iter().map(|byte| format!("{byte:#04x}")).collect()),
    };
    format!("{directive} {}", items.join(", "))
}

/// One executable section.
struct Code<'a> {
    target: Target,
    bytes: &'a [u8],
    address: u64,
    section: usize,
    /// The functions, by offset.
    names: BTreeMap<usize, String>,
    lines: Option<&'a Lines<'a>>,
    /// Where the debug information has the section.
    debug_address: u64,
}

impl Code<'_> {
    /// Each instruction or stray word: its offset, its bytes, and what it decodes to.
    fn pieces(&self) -> Vec<(usize, &[u8], Option<Decoded>)> {
        let (mut pieces, mut offset) = (Vec::new(), 0);
        while offset < self.bytes.len() {
            let end = self.names.range(offset + 1..).next().map_or(usize::MAX, |(&next, _)| next).min(self.bytes.len());
            let decoded = decode(&self.target, &self.bytes[offset..end]).ok();
            let size = decoded.map_or(4.min(end - offset), |decoded| decoded.size as usize);
            pieces.push((offset, &self.bytes[offset..offset + size], decoded));
            offset += size;
        }
        pieces
    }

    fn list(&self, out: &mut String) {
        let pieces = self.pieces();
        let destination = |offset: usize, decoded: &Decoded| {
            let to = (offset + 4).wrapping_add_signed(4 * isize::from(decoded.inst.mods.imm as i16));
            let is_branch = decoded.inst.op.info().immediate == Immediate::Branch;
            (is_branch && pieces.binary_search_by_key(&to, |piece| piece.0).is_ok()).then_some(to)
        };
        let labelled: HashSet<usize> =
            pieces.iter().filter_map(|piece| destination(piece.0, piece.2.as_ref()?)).collect();
        let address = |offset: usize| self.address.wrapping_add(offset as u64);
        let label = |offset| format!(".L{}_{:x}", self.section, address(offset));
        let is_marked = |offset| labelled.contains(&offset) || self.names.contains_key(&offset);
        let mut source = Vec::new();
        for run in pieces.chunk_by(|a, b| a.1 == b.1 && a.1.len() == 4 && !is_marked(b.0)) {
            let (first, bytes, decoded) = run[0];
            if let Some(name) = self.names.get(&first) {
                *out += &format!("\n{name}:\n");
            }
            if labelled.contains(&first) {
                *out += &format!("{}:\n", label(first));
            }
            self.note_source(first, &mut source, out);
            let meaning = decoded.map_or(String::new(), |it| format!(": {}", instruction_text(&self.target, &it)));
            let mut line =
                |text: &str, offset, note: &str| *out += &format!("\t{text:<63} // {:x}{note}\n", address(offset));
            if run.len() > LONGEST_REPEAT {
                line(&data_text(bytes).replace(".long", &format!(".fill {}, 4,", run.len())), first, &meaning);
                continue;
            }
            for &(offset, ..) in run {
                match decoded.as_ref().filter(|decoded| self.is_canonical(decoded, bytes)) {
                    None => line(&data_text(bytes), offset, &meaning),
                    Some(decoded) => {
                        let (text, to) =
                            (instruction_text(&self.target, decoded), destination(offset, decoded).map(label));
                        line(&to.as_ref().map_or(text, |to| text.with_label(to)).to_string(), offset, "");
                    }
                }
            }
        }
    }

    /// Says where the code at `offset` comes from, unless that is `last` or unknown.
    fn note_source(&self, offset: usize, last: &mut Vec<SourceLine>, out: &mut String) {
        let source = self.lines.map_or_else(Vec::new, |lines| lines.at(self.debug_address.wrapping_add(offset as u64)));
        if !source.is_empty() && source != *last {
            *out += &format!("// {}\n", Vec::from_iter(source.iter().map(SourceLine::to_string)).join(", inlined at "));
        }
        *last = source;
    }

    /// Whether the text gives these bytes back. It does not if they have bits set that mean nothing.
    fn is_canonical(&self, decoded: &Decoded, bytes: &[u8]) -> bool {
        let (insts, mut encoded): (Vec<_>, _) =
            ([decoded.inst].into_iter().chain(decoded.second).collect(), Vec::new());
        encode(&self.target, &insts, &mut encoded).is_ok() && encoded == bytes
    }
}
