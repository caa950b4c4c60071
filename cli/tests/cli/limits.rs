//! Past each limit in `docs/limits.md` comes a refusal, within 1 GB of address space.

#![cfg(target_os = "linux")]

use serde_json::json;

use crate::support::{Folder, expecting};

const OUT: &str = "ptr addrspace(1) %out";

#[track_caller]
fn refused(folder: &Folder, line: &str, problem: &str) {
    let (status, _, errors) = folder.run_limited("-v 1000000", line);
    assert!(status == 1 && errors.contains(problem), "{line}: wanted {problem:?}, got {status}: {errors}");
}

fn kernel(body: &str) -> String {
    format!("define amdgpu_kernel void @put({OUT}, i32 %n) {{\n{body}\nret void\n}}\n")
}

/// Applies `operation` to a value of this type again and again.
fn chain(ty: &str, operation: &str, length: u32) -> String {
    let steps = String::from_iter((0..length).map(|i| format!("%v{} = {operation} {ty} %v{i}, %v0\n", i + 1)));
    kernel(&format!("%v0 = load {ty}, {OUT}\n{steps}store {ty} %v{length}, {OUT}"))
}

#[test]
fn of_ir() {
    let folder = Folder::with(&[]);
    let nested = format!("{}i8{}", "[1 x ".repeat(100_000), "]".repeat(100_000));
    let stack = "%a = alloca [1000000000 x i8], addrspace(5)\nstore volatile i8 1, ptr addrspace(5) %a";
    let lds = "@g = addrspace(3) global [70000 x i8] undef\n".to_owned();
    for (text, problem) in [
        (kernel(&format!("%a = load {nested}, {OUT}")), "nested more than 64 deep"),
        (chain("<100000000 x i32>", "mul", 1), "the limit is 1024"),
        (kernel(&format!("store [100000000 x i32] zeroinitializer, {OUT}")), "more than 4096 members"),
        (kernel(&format!("store [4096 x <1024 x i128>] zeroinitializer, {OUT}")), "more than 4194304 values"),
        (chain("<1024 x i128>", "mul", 5000), "would expand to about"),
        (chain("<1024 x i128>", "sdiv", 100), "would expand to about"),
        (kernel(stack), "1000000000 bytes of scratch"),
        (lds + &kernel("store volatile i8 1, ptr addrspace(3) @g"), "70000 bytes of LDS"),
        ("@g = global {[999999999 x i8], i8} {[999999999 x i8] zeroinitializer, i8 1}".into(), "exceed 64 MiB"),
        ("@g = global {i8, [999999999 x i8]} {i8 1, [999999999 x i8] zeroinitializer}".into(), "past the limit"),
        ("@g = global i8 1, align 2147483648".into(), "past the limit"),
    ] {
        folder.write("input", text);
        refused(&folder, "wavelift compile input --target gfx1100 -o x", problem);
    }
}

#[test]
fn of_files() {
    let folder = Folder::of_put(expecting(7));
    std::fs::File::create(folder.path("huge")).unwrap().set_len(2 << 30).unwrap();
    for file in ["huge", "/dev/zero"] {
        refused(&folder, &format!("wavelift compile {file} --target gfx1100 -o x"), "limit of 256 MiB");
        refused(&folder, &format!("wavelift run put.hsaco --launch {file}"), "limit of 16 MiB");
    }
    std::fs::File::create(folder.path("long")).unwrap().set_len(129 << 20).unwrap();
    refused(&folder, "wavelift explain long --target gfx1100", "limit of 128 MiB");
}

#[test]
fn of_launches() {
    let folder = Folder::of_put(expecting(7));
    folder.write("long.npy", b"\x93NUMPY\x02\x00\xff\xff\xff\xff{");
    folder.write("deep.npy", [&b"\x93NUMPY\x01\x00\x00\x40"[..], &[b'('; 0x4000]].concat());
    let zeros = json!({"buffer": {"zeros": 200_000_000, "type": "u8"}});
    for (key, value, problem) in [
        ("grid", json!([4_000_000, 65535, 65535]), "limit of 4194304 waves"),
        ("block", json!([1025]), "1024"),
        ("dynamic_lds", json!(u32::MAX), "bytes of LDS"),
        ("args", json!(vec![zeros; 100]), "args[1]: the arrays exceed the limit of 256 MiB"),
        ("args", json!([{"buffer": "long.npy"}]), "longer than 64 KiB"),
        ("args", json!([{"buffer": "deep.npy"}]), "structured arrays"),
    ] {
        let mut launch: serde_json::Value = serde_json::from_slice(&folder.read("launch.json")).unwrap();
        launch[key] = value;
        folder.write("past.json", launch.to_string());
        for how in ["put.hsaco", "put.ll --interpret"] {
            refused(&folder, &format!("wavelift run {how} --launch past.json"), problem);
        }
    }
    folder.write("spin.ll", kernel("br label %spin\nspin:\nbr label %spin\nend:"));
    for how in ["--target gfx1100", "--interpret"] {
        refused(&folder, &format!("wavelift run spin.ll {how} --launch launch.json --step-limit 1000"), "1000 steps");
    }
}

#[test]
fn what_only_looks_huge_compiles() {
    let text = "@zeros = addrspace(1) global [100000000000 x i8] zeroinitializer\n".to_owned()
        + &kernel(&format!("call void @llvm.memcpy({OUT}, ptr addrspace(1) @zeros, i64 100000000000, i1 false)"));
    let folder = Folder::with(&[("k.ll", &text)]);
    assert_eq!(folder.run_limited("-v 1000000", "wavelift compile k.ll --target gfx1100 -o k.hsaco").0, 0);
    assert!(folder.read("k.hsaco").len() < 8192);
}

#[test]
fn a_loop_that_changes_nothing_is_stopped_early() {
    let folder = Folder::of_put(expecting(0));
    let spin =
        |body: &str| kernel(&format!("br label %spin\nspin:\n{body}\nbr i1 %again, label %spin, label %end\nend:"));
    folder.write("wait.ll", spin(&format!("%flag = load volatile i32, {OUT}\n%again = icmp ne i32 %flag, %n")));
    refused(&folder, "wavelift run wait.ll --target gfx1100 --launch launch.json", "this loop never ends");

    // These run for as long, and end.
    let in_memory = format!("%old = atomicrmw uinc_wrap {OUT}, i32 50000 monotonic\n%again = icmp ne i32 %old, 50000");
    let by_clock = "%now = call i64 @llvm.readcyclecounter()\n%again = icmp ult i64 %now, 2000000";
    for body in [&in_memory, by_clock] {
        folder.write("slow.ll", spin(body));
        folder.ok("wavelift run slow.ll --target gfx942 --launch launch.json");
    }
}
