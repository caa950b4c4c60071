use std::path::Path;
use std::process::Command;

use object::read::elf::ElfFile64;
use object::{Endianness, Object, ObjectSection, ObjectSymbol, RelocationFlags};
use wavelift_emit::{Error, Format};
use wavelift_isa::machine::{Data, Function, KernelArg, Module};
use wavelift_isa::{Features, Op, Operand, Target};

use crate::support::*;

const ODD_NAME: &str = "größe \"1\" \\ ; // #\n.end_amdgpu_metadata";
const CALL: &str = "s_swappc_b64 s[30:31], s[4:5]";
const RETURN: &str = "s_setpc_b64 s[30:31]";

fn parse(file: &[u8]) -> ElfFile64<'_, Endianness> {
    ElfFile64::parse(file).unwrap()
}

/// A symbol's address and bytes.
pub fn symbol<'a>(file: &'a [u8], name: &str) -> (u64, &'a [u8]) {
    let file = parse(file);
    let symbol = file.symbol_by_name(name).unwrap_or_else(|| panic!("there is no {name}"));
    let section = file.section_by_index(symbol.section_index().unwrap()).unwrap();
    (symbol.address(), section.data_range(symbol.address(), symbol.size()).unwrap().unwrap_or_default())
}

fn word(bytes: &[u8], offset: usize) -> u32 {
    u32::from_le_bytes(bytes[offset..][..4].try_into().unwrap())
}

/// Three kernels, a function and one variable for each section.
fn sample(target: &Target) -> Module {
    let helper = function(target, "v0", &format!("address 4+1 | {RETURN}"));
    let mut first = kernel(target, "first", &format!("address 0+0 | {CALL} | 1: | s_sleep 1 | s_cbranch_scc1 1"));
    first.calls.direct.push(0);
    first.frame.size = 20;
    first.mode.value = 0b1100_1001;
    let mut second = kernel(target, ODD_NAME, "address 6+8 | global_load_b32 v0, v0, s[4:5]");
    let launch = second.kernel.as_mut().unwrap();
    let pointer = KernelArg { size: 8, kind: "global_buffer", address_space: Some("global"), ..KernelArg::default() };
    launch.args = vec![KernelArg { name: Some("true".into()), ..pointer }];
    (launch.kernarg_size, launch.lds_size, launch.required_workgroup_size) = (28, 512, Some([64, 2, 2]));
    if target.supports(Features::KERNARG_PRELOAD) {
        launch.inputs.preloaded_dwords = 7;
    }
    let mut third = Function { name: "größe\n;".into(), ..second.clone() };
    third.usage.agprs = if target.supports(Features::AGPRS) { 17 } else { 0 };
    third.frame.dynamic = true;
    let data = |name: &str, size| Data { name: name.into(), size, align: 8, ..Data::default() };
    let data = vec![
        Data { bytes: vec![1, 2, 3], ..data("table", 5) },
        Data { exported: true, bytes: vec![9], pointers: vec![(8, 4, 2)], ..data("pointers", 24) },
        Data { writable: true, ..data(".Lzeros", 1 << 20) },
    ];
    Module { data, ..module(vec![helper, first, second, third]) }
}

#[test]
fn descriptors_lead_to_their_kernels() {
    for target in TARGETS.map(target) {
        let file = emit(&target, &sample(&target), Format::CodeObject).unwrap().bytes;
        for name in ["first", ODD_NAME] {
            let (entry, (address, descriptor)) = (symbol(&file, name).0, symbol(&file, &format!("{name}.kd")));
            assert_eq!((address + u64::from(word(descriptor, 16)), entry % 256, address % 64), (entry, 0, 0));
            assert!(parse(&file).dynamic_symbols().any(|symbol| symbol.address() == address));
        }
        let (address, descriptor) = symbol(&file, "first.kd");
        assert_eq!(address, parse(&file).section_by_name(".rodata").unwrap().address());
        assert_eq!((word(descriptor, 4), word(descriptor, 48) >> 12 & 0xff), (20, 0b1100_1001));
    }
}

#[test]
fn addresses_are_resolved_or_left_to_the_loader() {
    for target in TARGETS.map(target) {
        let file = emit(&target, &sample(&target), Format::CodeObject).unwrap().bytes;
        let (table, (mut address, mut code)) = (symbol(&file, "table"), symbol(&file, "v0"));
        let mut computed = 0_u64;
        while let Ok(decoded) = wavelift_isa::decode(&target, code) {
            (address, code) = (address + u64::from(decoded.size), &code[decoded.size as usize..]);
            match (decoded.inst.op, decoded.inst.srcs[1]) {
                (Op::SGetpcB64, _) => computed = address,
                (Op::SAddU32, Operand::Literal(low)) => computed += u64::from(low),
                (Op::SAddcU32, Operand::Literal(high)) => computed = computed.wrapping_add(u64::from(high) << 32),
                _ => {}
            }
        }
        assert_eq!((computed, table.1), (table.0 + 1, &[1, 2, 3, 0, 0][..]));
        let parsed = parse(&file);
        let relocations = parsed.dynamic_relocations().unwrap().map(|(at, entry)| (at, entry.flags(), entry.addend()));
        let relative64 = RelocationFlags::Elf { r_type: 13 };
        assert_eq!(
            relocations.collect::<Vec<_>>(),
            [(symbol(&file, "pointers").0 + 8, relative64, table.0 as i64 + 2)]
        );
        assert!(file.len() < 8000, "zeros take no room in the file");
    }
}

#[test]
fn old_firmware_gets_the_preloaded_arguments_too() {
    let target = target("gfx942");
    let mut function = kernel(&target, "k", "");
    function.kernel.as_mut().unwrap().inputs.preloaded_dwords = 7;
    let listing = listing(&target, function);
    let expected =
        ["s_load_dwordx2 s[2:3], s[0:1], 0x0", "s_load_dwordx4 s[4:7], s[0:1], 0x8", "s_load_dword s8, s[0:1], 0x18"];
    assert_eq!(listing[..3], expected);
    assert_eq!(listing[3..5], ["s_waitcnt lgkmcnt(0)", "s_branch L0"]);
    assert_eq!(listing[61..], ["L0:", "s_endpgm"]);
}

/// The VGPRs, scratch and dynamic stack of a kernel, given what it and three functions call.
fn call_tree(calls: [&[u32]; 4], change: impl Fn(&mut [Function])) -> (u32, u32, bool) {
    let target = target("gfx1100");
    let mut functions = vec![kernel(&target, "k", "")];
    functions.extend(["a", "b", "c"].map(|name| function(&target, name, RETURN)));
    for (index, function) in functions.iter_mut().enumerate() {
        function.calls.direct = calls[index].into();
        (function.usage.vgprs, function.frame.size) = (10 * index as u32 + 10, 4 << (2 * index));
    }
    change(&mut functions);
    let kernel = emit(&target, &module(functions), Format::CodeObject).unwrap().kernels.remove(0);
    (kernel.vgprs, kernel.scratch, kernel.uses_dynamic_stack)
}

#[test]
fn resources_cover_the_call_tree() {
    assert_eq!(call_tree([&[], &[2], &[1], &[]], |_| {}), (10, 4, false));
    assert_eq!(call_tree([&[1, 2], &[], &[], &[]], |_| {}), (30, 4 + 64, false));
    assert_eq!(call_tree([&[1, 2], &[2], &[], &[]], |_| {}), (30, 4 + 16 + 64, false));
    assert_eq!(call_tree([&[1], &[2], &[1, 3], &[]], |_| {}), (40, 4 + 16 + 64 + 256, true));
    assert_eq!(call_tree([&[1], &[], &[], &[]], |functions| functions[1].frame.dynamic = true), (20, 4 + 16, true));
    let through_pointer =
        |functions: &mut [Function]| (functions[0].calls.indirect, functions[2].calls.address_taken) = (true, true);
    assert_eq!(call_tree([&[], &[], &[], &[]], through_pointer), (30, 4 + 64, true));
}

#[test]
fn refuses_what_no_file_can_hold() {
    let target = target("gfx1100");
    let refusal = |change: &dyn Fn(&mut Module)| {
        let mut module = sample(&target);
        change(&mut module);
        emit(&target, &module, Format::CodeObject).unwrap_err()
    };
    assert_eq!(
        refusal(&|module| module.functions[1].kernel.as_mut().unwrap().lds_size = 65537).to_string(),
        "kernel \"first\" needs 65537 bytes of LDS, but gfx1100 allows 65536"
    );
    assert!(matches!(refusal(&|module| module.functions[0].frame.size = u32::MAX), Error::Limit { .. }));
    assert!(matches!(refusal(&|module| module.data[0].size = u64::MAX), Error::DataTooLarge { .. }));
    assert!(matches!(refusal(&|module| module.data[0].name = "first.kd".into()), Error::Name { .. }));
    assert!(matches!(refusal(&|module| module.functions[1].name = "a\0b".into()), Error::Name { .. }));
    assert!(matches!(refusal(&|module| module.functions[0].blocks[0].insts[0].op = Op::Copy), Error::Internal { .. }));
}

#[test]
fn a_module_may_be_empty() {
    let file = emit(&target("gfx1100"), &module(Vec::new()), Format::CodeObject).unwrap().bytes;
    assert_eq!(parse(&file).symbols().count(), 0);
}

fn run(folder: &Path, tool: &str, arguments: &[&str]) {
    let output = Command::new(tool).current_dir(folder).args(arguments).output().unwrap();
    assert!(output.status.success(), "{tool}: {}", String::from_utf8_lossy(&output.stderr));
}

#[test]
#[ignore = "needs LLVM 22"]
fn llvm_assembles_and_links_to_the_same_contents() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    let variants = ["gfx90a:sramecc+:xnack-", "gfx1100 wave64", "gfx1201 wave64", "gfx1151"];
    for (target, version) in TARGETS.into_iter().chain(variants).map(target).zip([5, 6].into_iter().cycle()) {
        let module = Module { code_object_version: version, ..sample(&target) };
        let object = emit(&target, &module, Format::Object).unwrap().bytes;
        std::fs::write(path("ours.o"), &object).unwrap();
        std::fs::write(path("ours.s"), emit(&target, &module, Format::Assembly).unwrap().bytes).unwrap();
        let id = target.to_string();
        let settings = id
            .split(':')
            .skip(1)
            .map(|setting| format!(",{}{}", &setting[setting.len() - 1..], &setting[..setting.len() - 1]));
        let features = format!("-mattr=+wavefrontsize{}{}", target.wave_size, settings.collect::<String>());
        let processor = format!("-mcpu={}", target.name);
        let arguments =
            ["-triple=amdgcn-amd-amdhsa", &processor, &features, "-filetype=obj", "ours.s", "-o", "theirs.o"];
        run(folder.path(), "llvm-mc-22", &arguments);
        let [ours, theirs] = ["ours.o", "theirs.o"].map(|object| {
            run(folder.path(), "ld.lld-22", &["-shared", object, "-o", "linked"]);
            std::fs::read(path("linked")).unwrap()
        });
        assert_eq!((&ours[..20], &ours[48..52]), (&theirs[..20], &theirs[48..52]), "{id}");
        for section in [".note", ".rodata", ".text", ".data", ".rela.dyn"] {
            let [ours, theirs] =
                [&ours, &theirs].map(|file| parse(file).section_by_name(section).unwrap().data().unwrap());
            assert_eq!(ours, theirs, "{section} on {id}");
        }
        assert_eq!(symbol(&ours, ODD_NAME), symbol(&theirs, ODD_NAME));
    }
}
