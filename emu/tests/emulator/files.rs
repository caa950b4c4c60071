//! Loading and listing code objects, damaged ones too.

use std::collections::HashSet;
use std::process::Command;

use object::{Object, ObjectSection};
use wavelift_emu::{CodeObject, Error, Settings, disassemble, run};

use crate::kernel::{CODE, Kernel, TARGETS, launch};

fn looping(target: &str) -> Kernel {
    let text = "s_mov_b32 s4, 3\n s_sub_u32 s4, s4, 1\n s_cmp_lg_u32 s4, 0\n s_cbranch_scc1 -3
        v_add_f32 v2, 0x12345678, v0\n ds_store_b32 v1, v2\n global_store_b32 v1, v2, s[2:3]\n";
    Kernel { lds: 128, ..Kernel::new(target, &(text.to_owned() + &"s_nop 0\n".repeat(20))) }
}

#[test]
fn every_truncation_is_refused() {
    let file = looping("gfx1100").file();
    assert_eq!(CodeObject::load(&file).unwrap().kernel_names().collect::<Vec<_>>(), ["k"]);
    for length in 0..file.len() {
        assert!(matches!(CodeObject::load(&file[..length]), Err(Error::CodeObject(_))), "{length}");
        assert!(disassemble(&file[..length]).is_err());
    }
}

#[test]
fn damage_gives_an_error_or_a_result_and_never_a_panic() {
    let (mut random, settings) = (fastrand::Rng::with_seed(1), Settings { step_limit: 200, ..Settings::default() });
    let (mut refused, mut faulted) = (0, 0);
    for target in TARGETS {
        let intact = looping(target).file();
        for _ in 0..100 {
            let mut file = intact.clone();
            for _ in 0..4 {
                file[random.usize(..intact.len())] ^= 1 << random.u32(..8);
            }
            match run(&file, &launch(32, &[0; 32]), &settings) {
                Err(Error::Fault(_)) => faulted += 1,
                Err(_) => refused += 1,
                Ok(_) => {}
            }
            refused += usize::from(disassemble(&file).is_err());
        }
    }
    assert!(refused > 30 && faulted > 5, "{refused} {faulted}");
}

#[test]
fn any_instruction_runs_or_faults_and_never_panics() {
    let (mut random, settings) = (fastrand::Rng::with_seed(2), Settings { step_limit: 8, ..Settings::default() });
    for target in TARGETS.into_iter().chain(["gfx1100 wave64", "gfx1201 wave64"]) {
        let kernel = Kernel { vgprs: 256, sgprs: 112, lds: 128, ..Kernel::bare(target, &"s_endpgm\n".repeat(4)) };
        let (intact, mut tried, mut ended) = (kernel.file(), HashSet::new(), 0);
        for _ in 0..20_000 {
            // The opcode is in the first word, and most fields that it does not use must be 0.
            let kept = (0..random.u8(..4)).fold(u128::MAX, |bits, _| bits & random.u128(..)) | 0xffff_0000;
            let bytes = (random.u128(..) & kept).to_le_bytes();
            let decoded = wavelift_isa::decode(&kernel.target, &bytes).ok();
            let Some(decoded) = decoded.filter(|it| tried.insert(it.inst.op as usize)) else { continue };
            let (mut file, size) = (intact.clone(), decoded.size as usize);
            file[CODE..][..size].copy_from_slice(&bytes[..size]);
            disassemble(&file).unwrap();
            match run(&file, &launch(64, &[0; 32]), &settings) {
                Ok(_) => ended += 1,
                Err(error) => assert!(matches!(error, Error::Fault(_)), "{target}: {error}"),
            }
        }
        assert!(ended > 200, "{target}: {ended} of {}", tried.len());
    }
}

#[test]
fn relocations_are_applied_as_the_runtime_applies_them() {
    // The writable bytes follow the code, which is 48 bytes long.
    let text = "s_getpc_b64 s[4:5]\n s_load_b64 s[2:3], s[0:1], 0\n s_load_b64 s[6:7], s[4:5], 44\n s_waitcnt 0
        s_sub_u32 s4, s4, s6\n v_mov_b32 v1, s4\n global_store_b32 v0, v1, s[2:3]\n s_nop 0";
    let kernel = |relocation| Kernel { relocation: Some(relocation), ..Kernel::bare("gfx1100", text) };
    assert_eq!(kernel(3).code().len(), 48);
    for applied in [1, 3, 13] {
        assert_eq!(kernel(applied).run(1, &[0]), [4]);
    }
    let error = CodeObject::load(&kernel(10).file()).unwrap_err().to_string();
    assert!(error.contains("does not apply the relocation of type 10"), "{error}");
}

#[test]
fn a_listing_has_names_labels_and_folded_padding() {
    let text = disassemble(&looping("gfx1100").file()).unwrap();
    let lines: Vec<_> = text.lines().map(|line| line.split("//").next().unwrap().trim()).collect();
    for line in ["k:", ".L1_314:", "s_cbranch_scc1 .L1_314", ".fill 20, 4, 0xbf800000"] {
        assert!(lines.contains(&line), "no {line} in\n{text}");
    }
}

#[test]
#[ignore = "needs LLVM 22"]
fn a_listing_assembles_to_the_same_bytes() {
    let folder = tempfile::tempdir().unwrap();
    let (source, object) = (folder.path().join("k.s"), folder.path().join("k.o"));
    for kernel in TARGETS.into_iter().chain(["gfx1100 wave64"]).map(looping) {
        let text = disassemble(&kernel.file()).unwrap();
        std::fs::write(&source, &text).unwrap();
        let options = text.lines().next().unwrap().split(' ').skip(2);
        let status =
            Command::new("llvm-mc-22").args(options).args(["-filetype=obj", "-o"]).args([&object, &source]).status();
        assert!(status.unwrap().success());
        let bytes = std::fs::read(&object).unwrap();
        let file = object::read::elf::ElfFile64::<object::LittleEndian>::parse(&*bytes).unwrap();
        assert_eq!(file.section_by_name(".text").unwrap().data().unwrap(), kernel.code());
    }
}

#[test]
fn code_at_the_last_address_is_listed() {
    let mut file = looping("gfx1100").file();
    let parsed = object::read::elf::ElfFile64::<object::LittleEndian>::parse(&file[..]).unwrap();
    let text = parsed.sections().find(|section| section.kind() == object::SectionKind::Text).unwrap();
    let header = parsed.elf_header().e_shoff.get(object::LittleEndian) as usize + 64 * text.index().0;
    file[header + 16..][..8].fill(0xff);
    assert!(disassemble(&file).unwrap().contains("// ffffffffffffffff"));
}
