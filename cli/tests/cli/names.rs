//! A name stays a name in every output, whatever it holds.

use serde_json::{Value, json};

use crate::support::{Folder, PUT, expecting, launch};

const NAMES: [&str; 5] =
    ["a\"b\\", "x\n\ts_trap 2\r\n.end_amdgpu_metadata\n", "ядро 核 \u{fffd}", "v0", "; // /* #: {- \u{1b}[1m\u{2028}"];

/// `put.ll`, in which the kernel, a parameter and the source file all have this name.
fn folder(name: &str) -> Folder {
    let escaped = String::from_iter(name.bytes().map(|byte| format!("\\{byte:02X}")));
    let text = PUT.replace("@put", &format!("@\"{escaped}\"")).replace("%out", &format!("%\"{escaped}\""));
    let text = text.replace(") {", ") !dbg !0 {").replace("\n  ret", ", !dbg !2\n  ret")
        + &format!(
            "\n!0 = distinct !DISubprogram(name: \"{escaped}\", file: !1, line: 1)
            !1 = !DIFile(filename: \"{escaped}\", directory: \"\")
            !2 = !DILocation(line: 2, scope: !0)"
        );
    let short = launch(name, json!({"buffer": {"i8": [0]}}));
    Folder::with(&[("put.ll", &text), ("launch.json", &launch(name, expecting(7))), ("short.json", &short)])
}

#[test]
fn in_code_objects_ir_json_and_messages() {
    for name in NAMES {
        let folder = folder(name);
        let json = |line: &str| serde_json::from_str::<Value>(&folder.ok(line)).unwrap();
        for (emit, file) in [("ir", "k.wl"), ("llvm", "k.ll"), ("hsaco", "k.hsaco")] {
            folder.ok(&format!("wavelift compile put.ll --target gfx1100 -g --emit {emit} -o {file}"));
            assert_eq!(
                json(&format!("wavelift run {file} --target gfx1100 --launch launch.json --json"))["kernel"],
                name
            );
        }
        assert_eq!(json("wavelift explain put.ll --target gfx1100 --json")["functions"][0]["name"], name);

        let plain = self::folder("plain");
        plain.ok("wavelift compile put.ll --target gfx1100 -g -o k.hsaco");
        for line in [
            "wavelift compile put.ll --target gfx1100 --report -o x",
            "wavelift explain put.ll --target gfx1100",
            "wavelift disasm k.hsaco",
            "wavelift run k.hsaco --launch launch.json",
            "wavelift run k.hsaco --launch short.json",
            "wavelift run put.ll --launch short.json --interpret",
        ] {
            let controls = |folder: &Folder| {
                let (status, output, errors) = folder.run(line);
                (status, String::from_iter((output + &errors).chars().filter(|character| character.is_control())))
            };
            assert_eq!(controls(&folder), controls(&plain), "{line} with {name:?}");
        }
    }
}

#[test]
#[ignore = "needs LLVM 22"]
fn in_what_llvm_reads() {
    for name in NAMES {
        let folder = folder(name);
        folder.ok("wavelift compile put.ll --target gfx942 --emit llvm -o k.ll");
        folder.ok("llvm-as-22 k.ll -o k.bc");
        for file in folder.compile_three_ways("put.ll -g", "gfx942") {
            folder.ok(&format!("wavelift run {file} --launch launch.json"));
            folder.ok(&format!("llvm-dwarfdump-22 --verify {file}"));
            folder.refused(
                &format!("wavelift run {file} --launch short.json"),
                &format!(":2 in {}", name.escape_debug()),
            );
        }
        folder.write("listing.s", folder.ok("wavelift disasm ours.hsaco"));
        folder.ok("llvm-mc-22 -triple=amdgcn-amd-amdhsa -mcpu=gfx942 -filetype=obj listing.s -o listing.o");
    }
}
