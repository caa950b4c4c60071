//! `fuzz` and `reduce`.

use serde_json::{Value, json};

use crate::support::{Folder, ended, expecting, launch, output};

/// `DIVIDE` is the one line that matters.
const PADDED: &str = "define amdgpu_kernel void @put(ptr addrspace(1) %out, i32 %value) #0 {
  %a = mul i32 %value, 3
  %b = xor i32 %a, %value
  %x = sitofp i32 %b to double
  %y = fadd double %x, 1.0
  %z = DIVIDE
  %c = fptosi double %z to i32
  %d = add i32 %c, %a
  store i32 %d, ptr addrspace(1) %out
  ret void
}
attributes #0 = { ATTRIBUTES }";

fn padded(line: &str, attributes: &str) -> Folder {
    let kernel = PADDED.replace("DIVIDE", line).replace("ATTRIBUTES", attributes);
    Folder::with(&[("put.ll", &kernel), ("launch.json", &launch("put", expecting(0)))])
}

fn summary(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn without_llvm_it_says_so_and_compares_two_ways() {
    let folder = Folder::with(&[]);
    let (status, output, errors) = ended(folder.command("wavelift fuzz --seeds 0..4 --json").env("PATH", ""));
    let summary = summary(&output);
    assert!(status == 0 && errors.contains("LLVM was not found"), "{errors}");
    for (key, wanted) in [("programs", 4), ("compared", 4), ("compared_with_llvm", 0), ("wavelift_wrong", 0)] {
        assert_eq!(summary[key], wanted, "{key}");
    }
    assert!(summary["unreached_opcodes"].as_array().unwrap().contains(&json!("v_cubeid_f32")));
    folder.refused("wavelift fuzz --llc ./missing", "./missing");
}

#[test]
fn a_kernel_that_is_refused_reduces_to_the_line_at_fault() {
    let folder = padded("call double @llvm.sin.f64(double %y)", "nounwind");
    folder.ok("wavelift reduce put.ll --launch launch.json --target gfx942 -o first");
    let kernel = String::from_utf8(folder.read("first/kernel.wl")).unwrap();
    assert!(kernel.contains("sin ") && !kernel.contains("xor") && !kernel.contains("fadd"), "{kernel}");
    folder.ok("wavelift reduce first -o second");
    #[cfg(target_os = "linux")]
    {
        let (status, _, errors) = folder.run_limited("-f 0", "wavelift reduce first -o first");
        assert!(status == 1 && errors.starts_with("error: first: File too large"), "{errors}");
        assert_eq!(folder.read("first/kernel.wl"), folder.read("second/kernel.wl"));
    }
    assert_eq!(folder.read("second/finding.json"), folder.read("first/finding.json"));
}

#[test]
fn a_kernel_that_works_is_not_reduced() {
    let folder = padded("fdiv double %y, 3.0", "nounwind");
    folder.refused("wavelift reduce put.ll --launch launch.json --target gfx942 -o out", "agrees with the interpreter");
    folder.refused("wavelift reduce put.ll --target gfx942 -o out", "--launch");
}

/// A folder with an `llc` that runs `script` in place of compiling.
#[cfg(unix)]
fn with_broken_llvm(script: &str) -> Folder {
    let llc = format!("#!/bin/sh\n[ \"$1\" = --version ] && echo LLVM version 22.0.0 amdgcn && exit\n{script}\n");
    let folder = Folder::with(&[("script", &llc)]);
    // A file that this process has had open for writing cannot always be run at once.
    ["llc", "ld.lld"].into_iter().for_each(|name| _ = folder.ok(&format!("install script {name}")));
    folder
}

#[test]
#[cfg(unix)]
fn a_crash_of_llvm_is_a_finding_and_no_failure() {
    let folder = with_broken_llvm("echo 'LLVM ERROR: out of order' >&2; exit 1");
    let summary = summary(&folder.ok("wavelift fuzz --seeds 0..12 --target gfx1100 --llc ./llc --save 1 --json"));
    let group = &summary["findings"][0];
    assert!(summary["llvm_wrong"].as_u64() > Some(1) && summary["llvm_wrong"] == group["count"], "{summary}");
    assert_eq!((&group["symptom"], &summary["wavelift_wrong"]), (&json!("out of order"), &json!(0)));
    let saved = group["examples"][0]["folder"].as_str().unwrap();
    assert!(folder.run(&format!("sh {saved}/command")).2.contains("out of order"));
}

#[test]
#[cfg(unix)]
fn an_interrupt_ends_the_run_with_its_summary() {
    let folder = with_broken_llvm("kill -INT $PPID; exec sleep 60");
    let summary =
        summary(&output(&mut folder.command("wavelift fuzz --time 600 -j 1 --target gfx1100 --llc ./llc --json")));
    assert!(summary["interrupted"] == true && summary["compared"].as_u64() > Some(0), "{summary}");
    assert_eq!(summary["llvm_wrong"], 0);
}

#[test]
#[ignore = "needs LLVM 22"]
fn llvm_agrees_on_most_programs() {
    let summary = summary(&Folder::with(&[]).ok("wavelift fuzz --seeds 0..60 --save 0 --json"));
    let count = |key: &str| summary[key].as_u64().unwrap();
    assert!(count("compared_with_llvm") > 10 && count("compared_with_llvm") > 2 * count("llvm_wrong"), "{summary}");
}

#[test]
#[ignore = "needs LLVM 22"]
fn a_kernel_that_llvm_fails_on_is_reduced() {
    let folder = padded("fdiv double %y, 3.0", "\"wavelift-round\"=\"up\"");
    folder.ok("wavelift reduce put.ll --launch launch.json --target gfx942 --llc llc-22 -o out");
    assert!(!String::from_utf8(folder.read("out/kernel.ll")).unwrap().contains("xor"));
    assert!(folder.run("sh out/command").2.contains("LLVM ERROR"));
}
