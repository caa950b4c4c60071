//! The emulator has no caches, so cache bits, cache maintenance and the waits of an ordering are compared with LLVM's.
//!
//! Each case stands between accesses that nothing else waits for. wavelift may order more than LLVM does, never less.

use std::collections::BTreeSet;
use std::process::Command;

use wavelift::{Compiler, Emit, Module, Options, Target};

const MACHINES: [(&str, &str); 7] = [
    ("gfx90a", "+cumode"),
    ("gfx942", "+cumode"),
    ("gfx1030", "-cumode"),
    ("gfx1100", "-cumode"),
    ("gfx1100", "+cumode,+wavefrontsize64"),
    ("gfx1201", "-cumode"),
    ("gfx1201", "+cumode"),
];
const VOLATILE: i32 = i32::MIN;

fn cases(processor: &str) -> Vec<String> {
    let mut cases = Vec::new();
    for pointer in ["ptr %flat", "ptr addrspace(1) %global", "ptr addrspace(3) %lds", "ptr addrspace(7) %fat"] {
        cases.push(format!("load volatile i32, {pointer}"));
        cases.push(format!("store volatile i32 %id, {pointer}"));
        for scope in ["", "syncscope(\"agent\")", "syncscope(\"workgroup\")"] {
            cases.push(format!("load atomic i32, {pointer} {scope} seq_cst, align 4"));
            cases.push(format!("store atomic i32 %id, {pointer} {scope} release, align 4"));
            cases.push(format!("atomicrmw add {pointer}, i32 %id {scope} acq_rel, !noalias.addrspace !0"));
        }
    }
    for scope in ["", "agent", "workgroup"] {
        cases.extend(["acquire", "release"].map(|ordering| format!("fence syncscope(\"{scope}\") {ordering}")));
    }
    if ["gfx90a", "gfx942", "gfx1030"].contains(&processor) {
        let to = "ptr addrspace(3) %l, i32 4";
        cases.push(format!(
            "call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %global, {to}, i32 0, i32 {VOLATILE})"
        ));
        cases.push(format!(
            "call void @llvm.amdgcn.raw.ptr.buffer.load.lds(ptr addrspace(8) %b, {to}, i32 %id, i32 0, i32 0, i32 {VOLATILE})"
        ));
    }
    cases
}

fn kernel((number, case): (usize, &String)) -> String {
    format!(
        "define amdgpu_kernel void @k{number}(ptr addrspace(1) %g, ptr addrspace(3) %l, ptr addrspace(8) %b, i64 %x, ptr addrspace(1) %other) {{
          %id = call i32 @llvm.amdgcn.workitem.id.x()
          %generic = inttoptr i64 %x to ptr
          %buffer = addrspacecast ptr addrspace(8) %b to ptr addrspace(7)
          %flat = getelementptr i32, ptr %generic, i32 %id
          %global = getelementptr i32, ptr addrspace(1) %g, i32 %id
          %lds = getelementptr i32, ptr addrspace(3) %l, i32 %id
          %fat = getelementptr i32, ptr addrspace(7) %buffer, i32 %id
          %before = getelementptr i64, ptr addrspace(1) %other, i32 %id
          %after = getelementptr i8, ptr addrspace(1) %before, i32 2
          %lds_before = getelementptr i64, ptr addrspace(3) %l, i32 %id
          store i16 1, ptr addrspace(1) %before
          store i16 1, ptr addrspace(3) %lds_before
          call void @llvm.amdgcn.sched.barrier(i32 0)
          {case}
          call void @llvm.amdgcn.sched.barrier(i32 0)
          store i8 1, ptr addrspace(1) %after
          ret void
        }}\n"
    )
}

/// A memory instruction as it issues.
#[derive(Debug)]
struct Step<'a> {
    op: &'a str,
    bits: BTreeSet<&'a str>,
    in_flight: BTreeSet<&'a str>,
}

/// The cache bits that a modifier sets or includes.
fn bits_of(word: &str) -> &'static [&'static str] {
    match word {
        "glc" | "sc0" => &["glc"],
        "dlc" => &["dlc"],
        "sc1" => &["sc1"],
        "scope:SCOPE_SE" => &["se"],
        "scope:SCOPE_DEV" => &["se", "dev"],
        "scope:SCOPE_SYS" => &["se", "dev", "sys"],
        _ => &[],
    }
}

fn steps<'a>(assembly: &'a str, number: usize, is_cdna: bool) -> Vec<Step<'a>> {
    let (_, code) = assembly.split_once(&format!("\nk{number}:")).unwrap();
    let (mut steps, mut in_flight) = (Vec::new(), Vec::<(&str, &str)>::new());
    for line in code.lines().map(str::trim).take_while(|line| *line != "s_endpgm") {
        let op = line.split(' ').next().unwrap();
        let drains = |old: &str, new: &str| {
            line.contains(old) || op.contains(new) && line.rsplit([' ', 'x']).next() == Some("0")
        };
        if op.starts_with("s_wait") {
            in_flight.retain(|&(_, counter)| match counter {
                "load" => !drains("vmcnt(0)", "loadcnt"),
                "store" => !drains("vscnt", "storecnt"),
                _ => !drains("lgkmcnt(0)", "dscnt"),
            });
        }
        let Some((space @ ("global" | "flat" | "buffer" | "ds"), _)) = op.split_once('_') else { continue };
        let bits = line.split(' ').flat_map(bits_of).copied().collect();
        steps.push(Step { op, bits, in_flight: in_flight.iter().map(|&(op, _)| op).collect() });
        if space != "ds" && !op.contains("inv") {
            in_flight.push((op, if is_cdna || op.contains("load") { "load" } else { "store" }));
        }
        in_flight.extend(matches!(space, "ds" | "flat").then_some((op, "lds")));
    }
    // The two stores before the case may come in either order.
    steps.split_off(2)
}

#[test]
#[ignore = "needs LLVM 22"]
fn orders_at_least_what_llvm_does() {
    let mut weaker = Vec::new();
    for (processor, features) in MACHINES {
        let cases = cases(processor);
        let text = cases.iter().enumerate().map(kernel).collect::<String>() + "!0 = !{i32 5, i32 6}";
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, &text).unwrap();
        let mut llc = Command::new("llc-22");
        llc.args(["-mtriple=amdgcn-amd-amdhsa", "-amdgpu-atomic-optimizer-strategy=None", "-o", "-"]);
        llc.args([format!("-mcpu={processor}"), format!("-mattr={features}")]).arg(file.path());
        let output = llc.output().expect("llc-22 must be on the PATH");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

        let target = processor.parse::<Target>().unwrap().with_features(features).unwrap();
        let mut options = Options::default();
        options.emit = Emit::Assembly;
        let compiled = Compiler::default().compile(Module::parse(&text, "cases.ll").unwrap(), &target, &options);
        let listings = [output.stdout, compiled.unwrap().bytes].map(|bytes| String::from_utf8(bytes).unwrap());
        for (number, case) in cases.iter().enumerate() {
            let [llvm, ours] = listings.each_ref().map(|text| steps(text, number, processor.starts_with("gfx9")));
            assert!(!llvm.is_empty(), "{case}");
            let mut rest = ours.iter();
            let is_matched = |theirs: &Step| {
                let ours = rest.find(|step| step.op == theirs.op);
                ours.is_some_and(|ours| {
                    ours.bits.is_superset(&theirs.bits) && ours.in_flight.is_subset(&theirs.in_flight)
                })
            };
            if !llvm.iter().all(is_matched) {
                weaker.push(format!("{processor} {features}: {case}\n  LLVM {llvm:?}\n  ours {ours:?}"));
            }
        }
    }
    assert!(weaker.is_empty(), "{}", weaker.join("\n"));
}
