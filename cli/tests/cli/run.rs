//! `run` and `disasm`.

use serde_json::{Value, json};

use crate::support::{Folder, PUT, expecting};

#[test]
fn a_passing_run_reports_its_counts() {
    let (status, output, _) = Folder::of_put(expecting(7)).run("wavelift run put.hsaco --launch launch.json --json");
    let report: Value = serde_json::from_str(&output).unwrap();
    assert_eq!((status, &report["passed"]), (0, &json!(true)));
    assert!(report["instructions"].as_u64() > Some(2) && report["cycles"].as_u64() > report["instructions"].as_u64());
}

#[test]
fn a_mismatch_or_a_fault_fails_the_run() {
    let (status, output, errors) =
        Folder::of_put(expecting(8)).run("wavelift run put.hsaco --launch launch.json --json");
    assert_eq!((status, &serde_json::from_str::<Value>(&output).unwrap()["passed"]), (1, &json!(false)));
    assert_eq!(errors, "error: kernel put, args[0]: element 0 is 7, wanted 8; 1 of 1 elements differ\n");
    let (status, _, errors) =
        Folder::of_put(json!({"buffer": {"i16": [0]}})).run("wavelift run put.hsaco --launch launch.json");
    assert!(status == 1 && errors.contains("`global_store_b32 ") && errors.contains("outside args[0]"), "{errors}");
}

#[test]
fn bad_input_names_its_file_and_wrong_usage_exits_with_2() {
    let folder = Folder::of_put(json!({"i8": 0}));
    folder.write("cut.hsaco", &folder.read("put.hsaco")[..200]);
    for (line, wanted, start) in [
        ("run put.hsaco --launch launch.json", 1, "error: launch.json: the launch does not fit the kernel: args[0]"),
        ("run cut.hsaco --launch launch.json", 1, "error: cut.hsaco: not a loadable AMDGPU code object"),
        ("run put.hsaco --launch put.ll", 1, "error: put.ll: expected value at line 1"),
        ("disasm missing", 1, "error: missing: "),
        ("run put.hsaco", 2, "error: the following required arguments"),
    ] {
        let (status, output, errors) = folder.run(&format!("wavelift {line}"));
        assert!(status == wanted && output.is_empty() && errors.starts_with(start), "{line}: {errors}");
    }
}

#[test]
fn a_flag_that_would_have_no_effect_is_refused() {
    let folder = Folder::of_put(expecting(7));
    for (arguments, problem) in [
        ("put.hsaco --round up", "--round takes IR, and this is a code object"),
        ("put.hsaco --features +wavefrontsize64", "--features takes IR"),
        ("put.hsaco --target gfx942", "it is compiled for gfx1100, and --target is gfx942"),
        ("put.ll --interpret --fp-contract fast", "--fp-contract must be on"),
    ] {
        folder.refused(&format!("wavelift run {arguments} --launch launch.json"), problem);
    }
    folder.refused("wavelift reduce . --link put.ll -o smaller", "--link takes IR, and this is a finding");
}

#[test]
fn source_is_known_by_its_content() {
    let folder = Folder::of_put(expecting(7));
    folder.write("put.llir", format!("target triple = \"amdgpu9.42-amd-amdhsa\"\n{PUT}"));
    folder.ok("wavelift run put.llir --launch launch.json");
}

#[test]
fn disasm_lists_the_kernel() {
    let folder = Folder::of_put(expecting(7));
    let (status, output, _) = folder.run("wavelift disasm put.hsaco");
    assert!(status == 0 && output.contains("\nput:\n") && output.contains("\ts_endpgm"), "{output}");
}

#[test]
fn source_is_compiled_or_interpreted() {
    let (right, wrong) = (Folder::of_put(expecting(7)), Folder::of_put(expecting(8)));
    for how in ["--target gfx942", "--interpret"] {
        let line = format!("wavelift run put.ll --launch launch.json {how}");
        let (status, output, _) = right.run(&line);
        assert!(status == 0 && output.starts_with("put: passed, 1 buffer checked"), "{how}: {output}");
        let (status, _, errors) = wrong.run(&line);
        assert!(status == 1 && errors.contains("element 0 is 7, wanted 8"), "{how}: {errors}");
    }
    let (status, _, errors) = right.run("wavelift run put.hsaco --launch launch.json --interpret");
    assert!(status == 1 && errors.contains("--interpret takes IR"), "{errors}");
    let short = Folder::of_put(json!({"buffer": {"i16": [0]}}));
    let (status, _, errors) = short.run("wavelift run put.ll --launch launch.json --interpret");
    assert!(status == 1 && errors.starts_with("error: put.ll:2: ") && errors.contains("out of bounds"), "{errors}");
}
