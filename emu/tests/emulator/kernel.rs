//! Builds a code object from assembly text.

use object::write::elf::{FileHeader, ProgramHeader, Rel, SectionHeader, Sym, Writer};
use object::{Endianness, elf};
use serde_json::{Value, json};
use wavelift_emu::{Argument, Error, Fault, FaultKind, Launch, Outcome, Settings, run};
use wavelift_isa::{Features, Target, encode, parse};

pub const TARGETS: [&str; 6] = ["gfx90a", "gfx942", "gfx950", "gfx1030", "gfx1100", "gfx1201"];

/// Longer than any hazard, on any target.
pub const SETTLE: &str = "s_nop 15\n s_nop 15\n v_nop\n v_nop\n v_nop\n v_nop\n v_nop\n v_nop";

/// The address of the descriptor. The code follows at [`CODE`], and then 16 writable bytes.
const DESCRIPTOR: usize = 0x200;
pub const CODE: usize = 0x300;

/// A kernel named `k`. By default its one argument is a buffer, and `s[0:1]` points at its arguments.
#[derive(Clone)]
pub struct Kernel {
    pub target: Target,
    pub text: String,
    pub vgprs: u32,
    pub sgprs: u32,
    pub lds: u32,
    pub scratch: u32,
    /// Bits 7:0 of MODE, with IEEE as bit 9.
    pub mode: u32,
    pub rsrc2: u32,
    pub properties: u32,
    pub args: Value,
    /// The type of a relocation that puts the code's address in the writable bytes.
    pub relocation: Option<u32>,
}

impl Kernel {
    /// `target` may end in ` wave64`.
    pub fn bare(target: &str, text: &str) -> Kernel {
        let mut parsed: Target = target.trim_end_matches(" wave64").parse().unwrap();
        parsed.wave_size = if target.ends_with(" wave64") { 64 } else { parsed.wave_size };
        Kernel {
            target: parsed,
            text: format!("{text}\n s_endpgm"),
            vgprs: 64,
            sgprs: 48,
            lds: 0,
            scratch: 0,
            mode: 0x2f0,
            rsrc2: 2 << 1,
            properties: 1 << 3,
            args: json!([{".offset": 0, ".size": 8, ".value_kind": "global_buffer"}]),
            relocation: None,
        }
    }

    /// `text` starts with the buffer's address in `s[2:3]`, the work-item's number in `v0` and four times that in `v1`.
    pub fn new(target: &str, text: &str) -> Kernel {
        Kernel::bare(target, &format!("s_load_b64 s[2:3], s[0:1], 0\n v_lshlrev_b32 v1, 2, v0\n s_waitcnt 0\n{text}"))
    }

    pub fn code(&self) -> Vec<u8> {
        let mut code = Vec::new();
        for line in self.text.lines() {
            let insts =
                parse(&self.target, line, &mut |_, _, _| None).unwrap_or_else(|error| panic!("{line}: {error}"));
            encode(&self.target, &insts, &mut code).unwrap();
        }
        code
    }

    fn descriptor(&self) -> Vec<u8> {
        let target = &self.target;
        let mut words = [0; 16];
        (words[0], words[1], words[4]) = (self.lds, self.scratch, (CODE - DESCRIPTOR) as u32);
        // With AGPRs, there are as many of them as of VGPRs.
        let files = 1 + u32::from(target.supports(Features::AGPRS));
        words[11] = (files - 1) * (self.vgprs / 4 - 1);
        let counts = (files * self.vgprs / target.vgpr_granule() - 1) | (self.sgprs / 8 - 1) << 6;
        words[12] = counts | (self.mode & 255) << 12 | 1 << 21 | (self.mode >> 9) << 23;
        words[13] = self.rsrc2 | u32::from(self.scratch > 0);
        words[14] = self.properties | u32::from(target.wave_size == 32) << 10;
        words.map(u32::to_le_bytes).concat()
    }

    fn note(&self) -> Vec<u8> {
        let end = |arg: &Value| arg[".offset"].as_u64().unwrap() + arg[".size"].as_u64().unwrap();
        let metadata = json!({"amdhsa.kernels": [{
            ".name": "k",
            ".symbol": "k.kd",
            ".args": self.args,
            ".kernarg_segment_size": self.args.as_array().unwrap().iter().map(end).max(),
            ".group_segment_fixed_size": self.lds,
            ".private_segment_fixed_size": self.scratch,
            ".wavefront_size": self.target.wave_size,
            ".max_flat_workgroup_size": 256,
        }]});
        let packed = rmp_serde::to_vec(&metadata).unwrap();
        let mut note =
            [&[7, packed.len() as u32, 32].map(u32::to_le_bytes).concat()[..], b"AMDGPU\0\0", &packed].concat();
        note.resize(note.len().next_multiple_of(4), 0);
        note
    }

    pub fn file(&self) -> Vec<u8> {
        let (code, note, mut file) = (self.code(), self.note(), Vec::new());
        let mut out = Writer::new(Endianness::Little, true, &mut file);
        out.reserve_file_header();
        out.reserve_program_headers(3);
        out.reserve_until(CODE);
        out.reserve(code.len(), 4);
        let (data, note_at) = (out.reserve(16, 4), out.reserve(note.len(), 4));
        let (text_name, rela_name) = (out.add_section_name(b".text"), out.add_section_name(b".rela.dyn"));
        let (text, _) = (out.reserve_section_index(), out.reserve_section_index());
        let symtab = out.reserve_symtab_section_index();
        out.reserve_strtab_section_index();
        out.reserve_shstrtab_section_index();
        let symbols = [(&b"k"[..], elf::STT_FUNC, CODE), (b"k.kd", elf::STT_OBJECT, DESCRIPTOR)];
        let symbols =
            symbols.map(|(name, kind, at)| (out.add_string(name), kind, at, out.reserve_symbol_index(Some(text))));
        let relocations = usize::from(self.relocation.is_some());
        let rela_at = out.reserve_relocations(relocations, true);
        out.reserve_symtab();
        out.reserve_strtab();
        out.reserve_shstrtab();
        out.reserve_section_headers();

        let target = &self.target;
        let e_flags = u32::from(target.elf_machine) | (target.xnack as u32) << 8 | (target.sramecc as u32) << 10;
        let (e_type, e_machine) = (elf::ET_DYN, elf::EM_AMDGPU);
        out.write_file_header(&FileHeader { os_abi: 64, abi_version: 4, e_type, e_machine, e_entry: 0, e_flags })
            .unwrap();
        let segments =
            [(elf::PT_LOAD, 5, 0, data), (elf::PT_LOAD, 6, data, 16), (elf::PT_NOTE, 4, note_at, note.len())];
        for (p_type, p_flags, at, size) in segments {
            let (p_offset, p_vaddr, p_paddr, p_filesz, p_memsz) = (at as u64, at as u64, 0, size as u64, size as u64);
            out.write_program_header(&ProgramHeader {
                p_type,
                p_flags,
                p_offset,
                p_vaddr,
                p_paddr,
                p_filesz,
                p_memsz,
                p_align: 4,
            });
        }
        for (at, bytes) in [(DESCRIPTOR, self.descriptor()), (CODE, code.clone()), (note_at, note)] {
            out.pad_until(at);
            out.write(&bytes);
        }
        out.write_align_relocation();
        if let Some(r_type) = self.relocation {
            let (r_sym, r_addend) = if r_type == 13 { (0, CODE as i64) } else { (symbols[0].3.0, 0) };
            out.write_relocation(true, &Rel { r_offset: data as u64, r_sym, r_type, r_addend });
        }
        out.write_null_symbol();
        for (name, kind, at, _) in symbols {
            let (name, section, st_info) = (Some(name), Some(text), elf::STB_GLOBAL << 4 | kind);
            out.write_symbol(&Sym {
                name,
                section,
                st_info,
                st_other: 0,
                st_shndx: 0,
                st_value: at as u64,
                st_size: 0,
            });
        }
        out.write_strtab();
        out.write_shstrtab();
        out.write_null_section_header();
        out.write_section_header(&SectionHeader {
            name: Some(text_name),
            sh_type: elf::SHT_PROGBITS,
            sh_flags: (elf::SHF_ALLOC | elf::SHF_EXECINSTR).into(),
            sh_addr: CODE as u64,
            sh_offset: CODE as u64,
            sh_size: code.len() as u64,
            sh_link: 0,
            sh_info: 0,
            sh_addralign: 256,
            sh_entsize: 0,
        });
        out.write_relocation_section_header(rela_name, Default::default(), symtab, rela_at, relocations, true);
        out.write_symtab_section_header(1);
        out.write_strtab_section_header();
        out.write_shstrtab_section_header();
        file
    }

    pub fn run_with(&self, items: u32, buffer: &[u32], settings: &Settings) -> Result<Outcome, Error> {
        run(&self.file(), &launch(items, buffer), settings)
    }

    /// What one workgroup of `items` work-items leaves in the buffer.
    #[track_caller]
    pub fn run(&self, items: u32, buffer: &[u32]) -> Vec<u32> {
        match self.run_with(items, buffer, &Settings::default()) {
            Ok(outcome) => words(&outcome.buffers[0]),
            Err(error) => panic!("{}: {error}", self.target.name),
        }
    }

    /// The fault of a wave of 32 work-items on a buffer of 32 dwords, which must be of this kind.
    #[track_caller]
    pub fn fault(&self, kind: FaultKind) -> Fault {
        match self.run_with(32, &[0; 32], &Settings { step_limit: 1000, ..Settings::default() }) {
            Err(Error::Fault(fault)) if fault.kind == kind => *fault,
            other => panic!("expected {kind:?} on {} from\n{}\nand got {other:?}", self.target.name, self.text),
        }
    }

    /// Checks that the line marked `// cure` is needed, and enough. Returns the fault without it.
    #[track_caller]
    pub fn needs_cure(&self, kind: FaultKind) -> Fault {
        self.run(32, &[0; 32]);
        let lines: Vec<_> = self.text.lines().filter(|line| !line.ends_with("// cure")).collect();
        Kernel { text: lines.join("\n"), ..self.clone() }.fault(kind)
    }
}

pub fn launch(items: u32, buffer: &[u32]) -> Launch {
    let args = vec![Argument::Buffer(buffer.iter().flat_map(|word| word.to_le_bytes()).collect())];
    Launch { kernel: "k".into(), grid: [1; 3], block: [items, 1, 1], dynamic_lds: 0, args }
}

pub fn words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}

/// Runs `text` in one lane with `inputs` from `v2` up, and returns `v[10:11]`, which start as 0xdeadbeef and 0.
#[track_caller]
pub fn evaluate_with(target: &str, mode: u32, settings: &Settings, text: &str, inputs: &[u32]) -> u64 {
    let moves: String =
        inputs.iter().zip(2..).map(|(value, vgpr)| format!("v_mov_b32 v{vgpr}, {value:#x}\n")).collect();
    let text = format!(
        "{moves} v_mov_b32 v10, 0xdeadbeef\n v_mov_b32 v11, 0\n {SETTLE}\n {text}\n {SETTLE}
        global_store_b64 v1, v[10:11], s[2:3]"
    );
    match (Kernel { mode, ..Kernel::new(target, &text) }).run_with(1, &[0; 2], settings) {
        Ok(outcome) => u64::from_le_bytes(outcome.buffers[0][..].try_into().unwrap()),
        Err(error) => panic!("{target}: {error}"),
    }
}

#[track_caller]
pub fn evaluate(target: &str, mode: u32, text: &str, inputs: &[u32]) -> u64 {
    evaluate_with(target, mode, &Settings::default(), text, inputs)
}
