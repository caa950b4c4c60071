//! `run` and `disasm` as a user calls them.

use std::path::Path;
use std::process::{Command, Output};

use serde_json::{Value, json};
use tempfile::TempDir;

const KERNEL: &str = "define amdgpu_kernel void @put(ptr addrspace(1) %out, i32 %value) {
  store i32 %value, ptr addrspace(1) %out
  ret void
}";

fn command(folder: &Path, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_wavelift"));
    command.current_dir(folder).args(line.split(' '));
    command
}

/// The exit status, the output and the errors.
fn wavelift(folder: &TempDir, line: &str) -> (i32, String, String) {
    let Output { status, stdout, stderr } = command(folder.path(), line).output().unwrap();
    (status.code().unwrap(), String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap())
}

/// A folder with `put.hsaco`, and a `launch.json` that stores 7 to `buffer`.
fn folder(buffer: Value) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let launch = json!({"kernel": "put", "grid": [1], "block": [1], "args": [buffer, {"i32": 7}]});
    std::fs::write(folder.path().join("launch.json"), launch.to_string()).unwrap();
    std::fs::write(folder.path().join("put.ll"), KERNEL).unwrap();
    assert_eq!(wavelift(&folder, "compile put.ll --target gfx1100 -o put.hsaco"), (0, String::new(), String::new()));
    folder
}

fn expecting(value: i32) -> TempDir {
    folder(json!({"buffer": {"i32": [0]}, "expect": {"i32": [value]}}))
}

#[test]
fn a_passing_run_reports_its_counts() {
    let (status, output, _) = wavelift(&expecting(7), "run put.hsaco --launch launch.json --json");
    let report: Value = serde_json::from_str(&output).unwrap();
    assert_eq!((status, &report["passed"]), (0, &json!(true)));
    assert!(report["instructions"].as_u64() > Some(2) && report["cycles"].as_u64() > report["instructions"].as_u64());
}

#[test]
fn a_mismatch_or_a_fault_fails_the_run() {
    let (status, output, errors) = wavelift(&expecting(8), "run put.hsaco --launch launch.json --json");
    assert_eq!((status, &serde_json::from_str::<Value>(&output).unwrap()["passed"]), (1, &json!(false)));
    assert_eq!(errors, "error: kernel put, args[0]: element 0 is 7, wanted 8; 1 of 1 elements differ\n");
    let (status, _, errors) = wavelift(&folder(json!({"buffer": {"i16": [0]}})), "run put.hsaco --launch launch.json");
    assert!(status == 1 && errors.contains("`global_store_b32 ") && errors.contains("outside args[0]"), "{errors}");
}

#[test]
fn bad_input_names_its_file_and_wrong_usage_exits_with_2() {
    let folder = folder(json!({"i8": 0}));
    std::fs::write(folder.path().join("cut.hsaco"), &std::fs::read(folder.path().join("put.hsaco")).unwrap()[..200])
        .unwrap();
    for (line, wanted, start) in [
        ("run put.hsaco --launch launch.json", 1, "error: launch.json: the launch does not fit the kernel: args[0]"),
        ("run cut.hsaco --launch launch.json", 1, "error: cut.hsaco: not a loadable AMDGPU code object"),
        ("run put.hsaco --launch put.ll", 1, "error: put.ll: expected value at line 1"),
        ("disasm missing", 1, "error: missing: "),
        ("run put.hsaco", 2, "error: the following required arguments"),
    ] {
        let (status, output, errors) = wavelift(&folder, line);
        assert!(status == wanted && output.is_empty() && errors.starts_with(start), "{line}: {errors}");
    }
}

#[test]
fn disasm_lists_the_kernel_and_a_closed_pipe_is_a_plain_error() {
    let folder = expecting(7);
    let (status, output, _) = wavelift(&folder, "disasm put.hsaco");
    assert!(status == 0 && output.contains("\nput:\n") && output.contains("\ts_endpgm"), "{output}");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let closed = command(folder.path(), "disasm put.hsaco").stdout(writer).output().unwrap();
    assert_eq!(closed.status.code(), Some(1));
    assert!(closed.stderr.starts_with(b"error: cannot write the output"));
}

#[test]
fn source_is_compiled_or_interpreted() {
    let (right, wrong) = (expecting(7), expecting(8));
    for how in ["--target gfx942", "--interpret"] {
        let line = format!("run put.ll --launch launch.json {how}");
        let (status, output, _) = wavelift(&right, &line);
        assert!(status == 0 && output.starts_with("put: passed, 1 buffer checked"), "{how}: {output}");
        let (status, _, errors) = wavelift(&wrong, &line);
        assert!(status == 1 && errors.contains("element 0 is 7, wanted 8"), "{how}: {errors}");
    }
    let (status, _, errors) = wavelift(&right, "run put.hsaco --launch launch.json --interpret");
    assert!(status == 1 && errors.contains("--interpret takes IR"), "{errors}");
    let short = folder(json!({"buffer": {"i16": [0]}}));
    let (status, _, errors) = wavelift(&short, "run put.ll --launch launch.json --interpret");
    assert!(status == 1 && errors.starts_with("error: put.ll:2: ") && errors.contains("out of bounds"), "{errors}");
}
