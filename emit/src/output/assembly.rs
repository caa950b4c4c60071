//! Writes a module as text that `llvm-mc` assembles to the same code, descriptors and metadata.

use std::fmt::{self, Write};

use wavelift_isa::machine::{Data, Module, SymbolId};
use wavelift_isa::{Decoded, Immediate, Target, Text};

use super::descriptor::{self, Descriptor};
use super::dwarf::{self, Dwarf};
use super::image::RelocationKind;
use super::metadata::Value;
use super::{KERNEL_ALIGN, NOP_WORD, Resources, Section, data_symbol, end_word};
use crate::Encoded;
use crate::slot::Distance;

const BYTES_IN_A_LINE: usize = 16;

/// Makes up the assembler's temporary labels. Operands use them in place of names, which may look like registers.
struct Labels {
    /// No name in the module starts with it.
    prefix: String,
}

impl Labels {
    fn new(module: &Module) -> Labels {
        let names = module.functions.iter().map(|function| &function.name).chain(module.data.iter().map(|d| &d.name));
        let underscores = |rest: &str| rest.bytes().take_while(|&byte| byte == b'_').count() + 1;
        let needed = names.filter_map(|name| name.strip_prefix(".L")).map(underscores).max().unwrap_or(0);
        Labels { prefix: format!(".L{}", "_".repeat(needed)) }
    }

    fn symbol(&self, symbol: SymbolId) -> impl fmt::Display {
        fmt::from_fn(move |out| write!(out, "{}symbol{symbol}", self.prefix))
    }

    fn block(&self, function: SymbolId, label: usize) -> impl fmt::Display {
        fmt::from_fn(move |out| write!(out, "{}BB{function}_{label}", self.prefix))
    }
}

/// A symbol's name, in quotes unless it is an identifier.
fn spelled(name: &str) -> impl fmt::Display {
    fmt::from_fn(move |out| {
        let is_plain = |character: char| character.is_ascii_alphanumeric() || character == '_';
        if name.starts_with(|first: char| !first.is_ascii_digit()) && name.chars().all(is_plain) {
            return out.write_str(name);
        }
        // The assembler knows no other escapes in a name, and takes every other character as it stands.
        write!(out, "\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\""))
    })
}

/// A string for a directive.
fn quoted(text: &str) -> impl fmt::Display {
    fmt::from_fn(move |out| {
        out.write_char('"')?;
        for character in text.chars() {
            match character {
                '"' | '\\' | ..' ' => write!(out, "\\{:03o}", u32::from(character))?,
                _ => out.write_char(character)?,
            }
        }
        out.write_char('"')
    })
}

struct Writer<'a> {
    out: String,
    module: &'a Module,
    dwarf: Option<&'a Dwarf<'a>>,
    labels: Labels,
}

pub(super) fn write(
    module: &Module,
    code: &[Encoded],
    kernels: &[Resources],
    meta: &Value,
    dwarf: Option<&Dwarf>,
    target: &Target,
) -> String {
    let mut writer = Writer { out: String::new(), module, dwarf, labels: Labels::new(module) };
    writer.module(code, kernels, meta, target).expect("writing to a string cannot fail");
    writer.out
}

impl Writer<'_> {
    fn module(&mut self, code: &[Encoded], kernels: &[Resources], metadata: &Value, target: &Target) -> fmt::Result {
        let version = if self.module.code_object_version == 5 { 5 } else { 6 };
        writeln!(self.out, "\t.amdgcn_target \"{}\"", target.full_id())?;
        writeln!(self.out, "\t.amdhsa_code_object_version {version}")?;
        for (number, path) in self.dwarf.iter().flat_map(|dwarf| dwarf.files.iter().enumerate()) {
            writeln!(self.out, "\t.file {number} {}", quoted(path))?;
        }
        writeln!(self.out, "\n\t.text")?;
        for (symbol, (function, code)) in (0..).zip(self.module.functions.iter().zip(code)) {
            if function.kernel.is_some() {
                writeln!(self.out, "\t.p2alignl {}, {NOP_WORD:#x}", KERNEL_ALIGN.ilog2())?;
            }
            self.define(symbol, &function.name, "function", function.kernel.is_some(), code.size())?;
            self.instructions(symbol, code, target)?;
        }
        writeln!(self.out, "\t.p2alignl {}, {:#x}", target.code_line.ilog2(), end_word(target))?;
        writeln!(self.out, "\t.fill {}, 4, {:#x}", target.code_padding / 4, end_word(target))?;

        for (index, kernel) in kernels.iter().enumerate() {
            self.descriptor(data_symbol(self.module, self.module.data.len() + index), kernel, target)?;
        }
        for (index, data) in self.module.data.iter().enumerate().filter(|(_, data)| !data.external) {
            self.data(data_symbol(self.module, index), data)?;
        }
        if let Some(dwarf) = self.dwarf {
            self.debug_sections(dwarf)?;
        }
        writeln!(self.out, "\n\t.amdgpu_metadata\n---")?;
        metadata.write_yaml(&mut self.out, 0)?;
        writeln!(self.out, "\n...\n\t.end_amdgpu_metadata")
    }

    /// The listing comes from the bytes, so it says what the other formats hold.
    fn instructions(&mut self, function: SymbolId, code: &Encoded, target: &Target) -> fmt::Result {
        let instructions = || {
            let mut offset = 0;
            std::iter::from_fn(move || {
                let rest = Some(&code.bytes[offset..]).filter(|rest| !rest.is_empty())?;
                let decoded = wavelift_isa::decode(target, rest).expect("what was encoded decodes");
                offset += decoded.size as usize;
                Some((decoded, offset))
            })
        };
        let destination = |(decoded, end): &(Decoded, usize)| {
            let is_branch = decoded.inst.op.info().immediate == Immediate::Branch;
            is_branch.then(|| end.wrapping_add_signed(4 * decoded.inst.mods.imm as isize))
        };
        let mut labels: Vec<usize> = instructions().filter_map(|placed| destination(&placed)).collect();
        labels.sort_unstable();
        labels.dedup();
        let mut references = code.references.iter().peekable();
        let (dwarf, source) = (self.dwarf, &self.module.functions[function as usize]);
        let mut lines = dwarf.iter().flat_map(|dwarf| dwarf::lines(dwarf.info, source, code)).peekable();
        for placed @ (decoded, end) in instructions() {
            if let Ok(label) = labels.binary_search(&(end - decoded.size as usize)) {
                writeln!(self.out, "{}:", self.labels.block(function, label))?;
            }
            if let (Some(dwarf), Some(line)) = (dwarf, lines.next_if(|line| (line.offset as usize) < end)) {
                let (position, flag) = (line.position, if line.ends_prologue { " prologue_end" } else { "" });
                let file = dwarf.file_numbers[&position.file];
                writeln!(self.out, "\t.loc {file} {} {}{flag}", position.line, position.column)?;
            }
            let text = Text::new(target, &decoded.inst).with_second(decoded.second.as_ref()).to_string();
            let before_last_operand = text.rsplit_once(' ').map_or("", |(before, _)| before);
            if let Some(label) = destination(&placed).and_then(|offset| labels.binary_search(&offset).ok()) {
                writeln!(self.out, "\t{before_last_operand} {}", self.labels.block(function, label))?;
            } else if let Some(reference) = references.next_if(|reference| reference.offset < end) {
                let kind = match reference.half {
                    Distance::Absolute => "abs32@lo",
                    Distance::HighToSymbol => "rel32@hi",
                    _ => "rel32@lo",
                };
                let data = (reference.symbol as usize).checked_sub(self.module.functions.len());
                let symbol = match data.map(|index| &self.module.data[index]).filter(|data| data.external) {
                    Some(data) => spelled(&data.name).to_string(),
                    None => self.labels.symbol(reference.symbol).to_string(),
                };
                writeln!(self.out, "\t{before_last_operand} {symbol}@{kind}{:+}", reference.addend)?;
            } else {
                writeln!(self.out, "\t{text}")?;
            }
        }
        writeln!(self.out)
    }

    fn descriptor(&mut self, symbol: SymbolId, kernel: &Resources, target: &Target) -> fmt::Result {
        let descriptor = Descriptor::new(self.module, kernel, target);
        writeln!(self.out, "\n\t.section .rodata\n\t.p2align {}", descriptor::SIZE.ilog2())?;
        // LLVM 22's `.amdhsa_kernel` leaves the escapes in its name, so such a kernel's descriptor is spelled as data.
        if kernel.name.contains(['"', '\\']) {
            let (bytes, entry): (Vec<u8>, _) = (descriptor.bytes().collect(), descriptor::ENTRY_OFFSET);
            self.define(symbol, &format!("{}.kd", kernel.name), "object", true, descriptor::SIZE)?;
            self.bytes(&bytes, 0, entry)?;
            writeln!(self.out, "\t.quad {}@rel64+{entry}", self.labels.symbol(kernel.function))?;
            return self.bytes(&bytes, entry + 8, descriptor::SIZE);
        }
        writeln!(self.out, "\t.amdhsa_kernel {}", spelled(&kernel.name))?;
        for (directive, value) in descriptor.directives {
            writeln!(self.out, "\t\t.amdhsa_{directive} {value}")?;
        }
        writeln!(self.out, "\t.end_amdhsa_kernel")
    }

    fn define(&mut self, symbol: SymbolId, name: &str, kind: &str, exported: bool, size: u64) -> fmt::Result {
        if !name.is_empty() {
            let name = spelled(name);
            if exported {
                writeln!(self.out, "\t.globl {name}\n\t.protected {name}")?;
            }
            writeln!(self.out, "\t.type {name},@{kind}\n\t.size {name}, {size}\n{name}:")?;
        }
        writeln!(self.out, "{}:", self.labels.symbol(symbol))
    }

    fn data(&mut self, symbol: SymbolId, data: &Data) -> fmt::Result {
        let section = Section::of(data);
        writeln!(self.out, "\n\t.section {}\n\t.p2align {}", section.name(), data.align.max(1).ilog2())?;
        self.define(symbol, &data.name, "object", data.exported, data.size)?;
        let bytes = if section == Section::Bss { &[] } else { &data.bytes[..] };
        let mut pointers = data.pointers.clone();
        pointers.sort_unstable();
        let mut done = 0;
        for (offset, symbol, addend) in pointers {
            self.bytes(bytes, done, offset)?;
            writeln!(self.out, "\t.quad {}{addend:+}", self.labels.symbol(symbol))?;
            done = offset + 8;
        }
        self.bytes(bytes, done, data.size)
    }

    fn debug_sections(&mut self, dwarf: &Dwarf) -> fmt::Result {
        for (symbol, (section, contents)) in (dwarf.first_symbol..).zip(Section::DEBUG.iter().zip(&dwarf.sections)) {
            writeln!(self.out, "\n\t.section {},\"\",@progbits\n{}:", section.name(), self.labels.symbol(symbol))?;
            // The assembler makes the line table, from `.file` and `.loc`.
            if *section == Section::DebugLine {
                continue;
            }
            let mut relocations = contents.relocations.clone();
            relocations.sort_unstable_by_key(|relocation| relocation.offset);
            let mut done = 0;
            for relocation in relocations {
                let (directive, size) =
                    if relocation.kind == RelocationKind::Offset { ("long", 4) } else { ("quad", 8) };
                self.bytes(&contents.bytes, done, relocation.offset)?;
                writeln!(self.out, "\t.{directive} {}{:+}", self.labels.symbol(relocation.symbol), relocation.addend)?;
                done = relocation.offset + size;
            }
            self.bytes(&contents.bytes, done, contents.size)?;
        }
        Ok(())
    }

    /// Writes bytes `start..end` of data that is zero after `bytes`.
    fn bytes(&mut self, bytes: &[u8], start: u64, end: u64) -> fmt::Result {
        let clamp = |offset: u64| offset.min(bytes.len() as u64) as usize;
        let given = &bytes[clamp(start)..clamp(end)];
        for line in given.chunks(BYTES_IN_A_LINE) {
            for (index, byte) in line.iter().enumerate() {
                write!(self.out, "{}{byte:#04x}", if index == 0 { "\t.byte " } else { ", " })?;
            }
            self.out.push('\n');
        }
        match end - start - given.len() as u64 {
            0 => Ok(()),
            zeros => writeln!(self.out, "\t.zero {zeros}"),
        }
    }
}
