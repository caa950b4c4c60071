//! `-g`, and the source lines in `explain`, `disasm` and faults.

use serde_json::json;

use crate::support::{Folder, launch};

/// `scale.cl` calls `save`, which we inline, and that has had `third` from a header inlined already.
const SCALE: &str = r#"define amdgpu_kernel void @scale(ptr addrspace(1) %out, i32 %n) !dbg !3 {
  %x = uitofp i32 %n to float, !dbg !7
  call void @save(ptr addrspace(1) %out, float %x), !dbg !8
  %next = getelementptr float, ptr addrspace(1) %out, i64 16
  call void @save(ptr addrspace(1) %next, float %x), !dbg !9
  ret void, !dbg !DILocation(line: 24, scope: !3)
}
define internal void @save(ptr addrspace(1) %p, float %x) !dbg !4 {
  %y = fdiv float %x, 3.0, !dbg !10
  store volatile float %y, ptr addrspace(1) %p, !dbg !12
  ret void
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!13}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "scale.cl", directory: "/src")
!2 = !DIFile(filename: "/include/third.h", directory: "/src")
!3 = distinct !DISubprogram(name: "scale", file: !1, line: 20, type: !14, spFlags: DISPFlagDefinition, unit: !0)
!4 = distinct !DISubprogram(name: "save", file: !1, line: 10, type: !14, spFlags: DISPFlagDefinition, unit: !0)
!5 = distinct !DISubprogram(name: "third", file: !2, line: 1, type: !14, spFlags: DISPFlagDefinition, unit: !0)
!6 = distinct !DILexicalBlock(scope: !3, file: !1, line: 21, column: 1)
!7 = !DILocation(line: 21, column: 7, scope: !6)
!8 = !DILocation(line: 22, column: 3, scope: !6)
!9 = !DILocation(line: 23, column: 3, scope: !6)
!10 = !DILocation(line: 2, column: 12, scope: !5, inlinedAt: !11)
!11 = distinct !DILocation(line: 11, column: 9, scope: !4)
!12 = !DILocation(line: 12, column: 6, scope: !4)
!13 = !{i32 2, !"Debug Info Version", i32 3}
!14 = !DISubroutineType(types: !{})
"#;

/// The second store is outside the buffer.
const SECOND_STORE: &str = "\n  at /src/scale.cl:12:6 in save\n  inlined at /src/scale.cl:23:3 in scale\n";

fn folder(text: &str) -> Folder {
    Folder::with(&[("scale.ll", text), ("launch.json", &launch("scale", json!({"buffer": {"f32": [0]}})))])
}

/// The comment in force at each instruction whose text starts with `mnemonic`.
fn sources<'a>(listing: &'a str, mnemonic: &str) -> Vec<&'a str> {
    let mut source = "";
    let lines = listing.lines().filter_map(|line| {
        source = line.strip_prefix("// ").unwrap_or(source);
        line.trim_start().starts_with(mnemonic).then_some(source)
    });
    lines.collect()
}

#[test]
fn no_instruction_changes() {
    let folder = folder(SCALE);
    let examples = ["histogram.wl", "hypotenuse.ll", "interval.wl", "saxpy.ll"];
    for input in examples.map(|name| folder.take(format!("examples/{name}"))).into_iter().chain(["scale.ll".into()]) {
        for target in ["gfx942", "gfx1100"] {
            let [plain, described] = ["", "-g"].map(|flag| {
                folder.ok(&format!("wavelift compile {input} --target {target} {flag} -o k.hsaco"));
                folder.ok("wavelift disasm k.hsaco")
            });
            let code = |listing: &str| String::from_iter(listing.lines().filter(|line| !line.starts_with("//")));
            assert!(plain != described && code(&plain) == code(&described), "{input} on {target}");
        }
    }
}

#[test]
fn disasm_and_explain_give_source_lines() {
    let folder = folder(SCALE);
    for emit in ["hsaco", "obj"] {
        folder.ok(&format!("wavelift compile scale.ll --target gfx942 -g --emit {emit} -o k"));
        let listing = folder.ok("wavelift disasm k");
        assert_eq!(sources(&listing, "v_cvt_f32_u32"), ["/src/scale.cl:21:7"]);
        assert_eq!(
            sources(&listing, "v_div_fixup"),
            ["/include/third.h:2:12, inlined at /src/scale.cl:11:9, inlined at /src/scale.cl:22:3"]
        );
        let stores = [22, 23].map(|line| format!("/src/scale.cl:12:6, inlined at /src/scale.cl:{line}:3"));
        assert_eq!(sources(&listing, "global_store"), stores);
        assert_eq!(sources(&listing, "s_endpgm"), ["/src/scale.cl:24"]);
    }
    assert!(folder.ok("wavelift explain scale.ll --target gfx942").contains("\n  /include/third.h:2:12: f32 division"));
}

#[test]
fn a_fault_gives_its_line_and_the_calls_that_lead_to_it() {
    let folder = folder(SCALE);
    folder.refused("wavelift run scale.ll --target gfx1100 --launch launch.json", SECOND_STORE);
    folder.ok("wavelift compile scale.ll --target gfx90a -g -o k.hsaco");
    folder.refused("wavelift run k.hsaco --launch launch.json", SECOND_STORE);
}

#[test]
fn a_function_without_dbg_gets_its_own_lines() {
    let (kernel, rest) = SCALE.split_once("define internal").unwrap();
    let metadata = &rest[rest.find("!llvm.dbg.cu").unwrap()..];
    let folder = folder(&format!("{kernel}declare void @save(ptr addrspace(1), float)\n{metadata}"));
    folder.write("save.wl", "function @save(%p: p1, %x: f32) [exported] {\n  store %p, %x\n  return\n}");
    let line = "wavelift run scale.ll --target gfx1100 --launch launch.json --link";
    folder.refused(&format!("{line} save.wl"), "at save.wl:2 in save\n  inlined at /src/scale.cl:23:3 in scale\n");
    folder.write("save.ll", format!("define{rest}"));
    folder.refused(&format!("{line} save.ll"), SECOND_STORE);
}

#[test]
fn damaged_metadata_gives_fewer_lines_and_errors_keep_those_of_the_ir() {
    let run = "wavelift run scale.ll --target gfx1100 --launch launch.json";
    for (from, to, place) in [
        ("!llvm.dbg.cu", "/*", "at scale.ll:10 in save\n  inlined at scale.ll:5 in scale"),
        ("column: 6, scope: !4", "column: 6, scope: !4, inlinedAt: !12", "at /src/scale.cl in save"),
        ("DILexicalBlock(scope: !3", "DILexicalBlock(scope: !6", "12:6 in save\n  inlined at /src/scale.cl in scale"),
        ("%x) !dbg !4", "%x) !dbg !3", "at scale.ll:10 in save\n  inlined at /src/scale.cl:23:3 in scale"),
        ("!dbg !12", "!dbg !1", "at /src/scale.cl in save"),
        ("store volatile float %y,", "store volatile float %z,", "scale.ll:10:24: %z is not defined"),
        (
            "%y = fdiv float %x, 3.0",
            "%y = call float @llvm.amdgcn.fmad.ftz(float %x, float %x, float %x)",
            "scale.ll:9: ",
        ),
    ] {
        folder(&SCALE.replace(from, to)).refused(run, place);
    }
}

#[test]
fn endless_inlining_is_cut_off_at_a_depth() {
    let callee = |level: u32| format!("function @f{level}(%p: p1) {{\ncall @f{}(%p)\nreturn\n}}\n", level + 1);
    let text = String::from_iter((0..3000).map(callee))
        + "function @f3000(%p: p1) {\nstore %p, %p\nreturn\n}\n"
        + "kernel @scale(%p: p1, %n: i32) {\ncall @f0(%p)\nreturn\n}";
    let folder = folder(SCALE);
    folder.write("deep.wl", text);
    let errors =
        folder.refused("wavelift run deep.wl --target gfx1100 --launch launch.json", "at deep.wl:1022 in f255");
    assert_eq!(errors.matches("inlined at").count(), 256);
}

#[test]
fn damaged_dwarf_does_not_stop_a_listing() {
    let folder = folder(SCALE);
    folder.ok("wavelift compile scale.ll --target gfx942 -g -o k.hsaco");
    let file = folder.read("k.hsaco");
    let producer = file.windows(9).position(|bytes| bytes == b"wavelift ").unwrap();
    for at in (producer - 100..producer + 300).step_by(7) {
        folder.write("bad.hsaco", [&file[..at], &[0xff; 2], &file[at + 2..]].concat());
        assert!(folder.ok("wavelift disasm bad.hsaco").contains("s_endpgm"));
    }
}

#[test]
#[ignore = "needs LLVM 22"]
fn llvm_reads_the_same_lines_in_every_kind_of_output() {
    let folder = folder(SCALE);
    for file in folder.compile_three_ways("scale.ll -g", "gfx1100") {
        assert!(folder.ok(&format!("llvm-dwarfdump-22 --verify {file}")).ends_with("No errors.\n"));
        let listing = folder.ok(&format!("llvm-objdump-22 -d -l {file}")).replace("\n; ", "\n// ");
        assert_eq!(sources(&listing, "v_div_fixup"), ["/include/third.h:2"], "{file}");
        assert_eq!(sources(&listing, "global_store"), ["/src/scale.cl:12"; 2], "{file}");
        let store = listing.lines().rfind(|line| line.contains("global_store")).unwrap();
        let address = store.split_once("// ").unwrap().1.split_once(':').unwrap().0;
        let frames = folder.ok(&format!("llvm-symbolizer-22 --obj={file} 0x{address}"));
        assert_eq!(frames.trim(), "save\n/src/scale.cl:12:6\nscale\n/src/scale.cl:23:3", "{file}");
    }
}

#[test]
#[ignore = "needs LLVM 22"]
fn a_fault_in_llvms_code_gives_its_line() {
    let folder = folder(SCALE);
    folder.ok("opt-22 -passes=inline -S scale.ll -o inlined.ll");
    folder.ok("llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -filetype=obj inlined.ll -o k.o");
    assert_eq!(sources(&folder.ok("wavelift disasm k.o"), "v_cvt_f32_u32"), ["/src/scale.cl:21:7"]);
    folder.ok("ld.lld-22 -shared k.o -o k.hsaco");
    folder.refused("wavelift run k.hsaco --launch launch.json", SECOND_STORE);
}
