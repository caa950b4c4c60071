//! wavelift in a build: after clang, in the place of `llc`, and before a linker or the HIP runtime.

use std::process::Stdio;

use serde_json::json;

use crate::support::{Folder, expecting, output, repository};

#[test]
fn llcs_spellings_mean_our_flags() {
    let folder = Folder::of_put(expecting(7));
    let ours =
        folder.ok("wavelift compile put.ll --target gfx1100 --features +wavefrontsize64,+cumode --emit asm -o -");
    assert!(ours.contains(".amdhsa_wavefront_size32 0") && ours.contains(".amdhsa_workgroup_processor_mode 0"));
    for flags in [
        "-mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -mattr=+wavefrontsize64,+cumode -O2 -filetype=asm",
        "--mtriple amdgcn--amdhsa -mcpu gfx1100 -mattr -wavefrontsize32 --mattr=+cumode -O=3 --filetype asm",
        "-march=amdgcn -mtriple=amdgpu11.00-amd-amdhsa -mattr=+wavefrontsize64,+cumode -fp-contract=fast -filetype=asm",
    ] {
        assert_eq!(folder.ok(&format!("wavelift compile put.ll {flags} -o -")), ours, "{flags}");
    }
    folder.refused("wavelift compile put.ll -mtriple=x86_64-linux-gnu -mcpu=gfx942 -o x", "expected amdgcn-amd-amdhsa");
    folder.refused("wavelift compile put.ll -mtriple=amdgpu9.42-amd-amdhsa -mcpu=gfx950 -o x", "is for gfx942");
    assert_eq!(folder.run("wavelift compile put.ll -mcpu=gfx942 -O9 -o x").0, 2);
}

#[test]
fn a_wrong_target_gets_the_nearest_right_one() {
    let folder = Folder::of_put(expecting(7));
    for (flag, nearest) in [("--target gfx924", "gfx942"), ("-mcpu=gfx90A0", "gfx90a"), ("--target 1100", "gfx1100")] {
        folder.refused(&format!("wavelift compile put.ll {flag} -o x"), &format!("nearest supported one is {nearest}"));
    }
}

#[test]
fn several_targets_give_a_bundle_that_runs() {
    let folder = Folder::of_put(expecting(7));
    folder.ok("wavelift compile put.ll --target gfx942:xnack-,gfx942:xnack+ --target gfx1100 -o all");
    assert_eq!(folder.ok("wavelift disasm all --target gfx1100"), folder.ok("wavelift disasm put.hsaco"));
    folder.ok("wavelift run all --target gfx942:xnack+ --launch launch.json");
    folder.refused("wavelift disasm all --target gfx942", r#"["gfx942:xnack-", "gfx942:xnack+", "gfx1100"]"#);
    folder.write("cut", &folder.read("all")[..5000]);
    folder.refused("wavelift disasm cut", "cut short");
    for targets in ["gfx1100,gfx1100", "gfx942,gfx942:xnack-"] {
        folder.refused(&format!("wavelift compile put.ll --target {targets} -o x"), "cannot share a bundle");
    }
    assert_eq!(folder.run("wavelift compile put.ll --target gfx942,gfx1100 --emit asm -o x").0, 2);
    assert_eq!(folder.run("wavelift explain put.ll --target gfx942 --target gfx1100").0, 2);
}

#[test]
fn completions_offer_commands_flags_and_targets() {
    let folder = Folder::with(&[]);
    for shell in ["bash", "zsh", "fish"] {
        let script = folder.ok(&format!("wavelift completions {shell}"));
        assert!(["explain", "fp-contract", "gfx1201"].iter().all(|word| script.contains(word)), "{shell}");
    }
}

#[test]
#[ignore = "needs LLVM 22"]
fn clang_offload_bundler_lists_and_unpacks_a_bundle() {
    let folder = Folder::of_put(expecting(7));
    folder.ok("wavelift compile put.ll --target gfx942:xnack-,gfx1100 -o all");
    let ids = ["hipv4-amdgcn-amd-amdhsa--gfx1100", "hipv4-amdgcn-amd-amdhsa--gfx942:xnack-"];
    let list = folder.ok("clang-offload-bundler-22 --type=o --list --input=all");
    assert!(list.lines().count() == 3 && ids.iter().all(|id| list.lines().any(|line| line == *id)), "{list}");
    folder.ok(&format!("clang-offload-bundler-22 --type=o --unbundle --input=all --targets={} --output=one", ids[0]));
    assert_eq!(folder.read("one"), folder.read("put.hsaco"));

    let entries = format!("--targets=host-x86_64-unknown-linux-gnu-,{} --input=/dev/null --input=one", ids[0]);
    folder.ok(&format!("clang-offload-bundler-22 --type=o {entries} --output=theirs"));
    folder.ok("wavelift run theirs --launch launch.json");
}

fn clang(source: &str, processor: &str) -> String {
    let language = match source.ends_with(".hip") {
        true => format!("-x hip --offload-device-only -nogpuinc --offload-arch={processor}"),
        false => format!("-cl-std=CL2.0 --target=amdgcn-amd-amdhsa -mcpu={processor}"),
    };
    format!("clang-22 {language} -S -emit-llvm {source}")
}

#[test]
#[ignore = "needs LLVM 22"]
fn objects_and_assembly_link_to_the_same_code() {
    let folder = Folder::with(&[]);
    folder.take("tests/clang/prelude.h");
    for (name, processor) in [("virtual_calls", "gfx942"), ("device_global", "gfx1100"), ("templates", "gfx1201")] {
        let [source, launch] = ["hip", "json"].map(|end| folder.take(format!("tests/clang/{name}.{end}")));
        folder.ok(&format!("{} -nogpulib -O1 -g -o k.ll", clang(&source, processor)));
        for file in folder.compile_three_ways("k.ll -g", processor) {
            folder.ok(&format!("wavelift run {file} --launch {launch}"));
            folder.ok(&format!("llvm-dwarfdump-22 --verify {file}"));
        }
        let [object, assembled] = ["obj.o", "asm.o"].map(|file| {
            let dump = folder.ok(&format!("llvm-objdump-22 -s -j .text -j .rodata {file}"));
            dump.split("Contents of").skip(1).map(String::from).collect::<std::collections::BTreeSet<_>>()
        });
        assert!(object.len() == 2 && object == assembled, "{name}");
    }
}

#[test]
#[ignore = "needs LLVM 22, and AMD's device library in HIP_DEVICE_LIB_PATH"]
fn clang_pipes_in_kernels_that_call_the_device_library() {
    let library = std::env::var("HIP_DEVICE_LIB_PATH").expect("HIP_DEVICE_LIB_PATH must be the folder of ocml.bc");
    let x = Vec::from_iter((0..128).map(|i| f64::from(i - 60) * 0.0625));
    let sines = Vec::from_iter(x.iter().enumerate().map(|(i, x)| (x * [1048576.0, 1.0][i % 2]).sin()));
    let powers = Vec::from_iter(x.iter().zip(x.iter().rev()).map(|(x, y)| (x.abs() + 0.5).powf(*y)));
    let wide = Vec::from_iter(x.iter().map(|x| x.sin() * 2.5f64.powf(*x)));
    let result = |ty: &str, values: Vec<f64>, rtol: f64| {
        let zeros = json!({"zeros": x.len(), "type": ty});
        json!({"buffer": zeros, "expect": {ty: values}, "rtol": rtol})
    };
    let args = [result("f32", sines, 5e-7), result("f32", powers, 5e-7), result("f64", wide, 2e-15)];
    let args = [&args[..], &[json!({"buffer": {"f32": x}})]].concat();
    let launch = json!({"version": 1, "kernel": "library_calls", "grid": [2], "block": [64], "args": args});
    let folder = Folder::with(&[("launch.json", &launch.to_string())]);
    for (source, processor, level) in [
        ("library_calls.cl", "gfx1100", "-O2"),
        ("library_calls.cl", "gfx942", "-O0"),
        ("library_calls.hip", "gfx942", "-O2"),
        ("library_calls.hip", "gfx1201", "-O2"),
    ] {
        folder.take(repository().join("cli/tests/cli").join(source));
        let mut clang = folder.command(&format!("{} {level} -g -o -", clang(source, processor)));
        let mut clang = clang.arg(format!("--rocm-device-lib-path={library}")).stdout(Stdio::piped()).spawn().unwrap();
        output(folder.command("wavelift compile - -g -o k.hsaco").stdin(clang.stdout.take().unwrap()));
        assert!(clang.wait().unwrap().success());
        assert!(folder.ok("wavelift run k.hsaco --launch launch.json").contains("3 buffers checked"));
        folder.ok("llvm-dwarfdump-22 --verify k.hsaco");
    }

    // The manual's way with `--link`.
    folder.ok(&format!("{} -nogpulib -O2 -o k.ll", clang("library_calls.cl", "gfx1100")));
    let parts = "opencl ocml ockl oclc_isa_version_1100 oclc_wavefrontsize64_off oclc_abi_version_600 \
        oclc_daz_opt_off oclc_finite_only_off oclc_unsafe_math_off oclc_correctly_rounded_sqrt_on";
    let links = String::from_iter(parts.split(' ').map(|part| {
        output(folder.command(&format!("llvm-dis-22 -o {part}.ll")).arg(format!("{library}/{part}.bc")));
        format!(" --link {part}.ll")
    }));
    assert!(folder.ok(&format!("wavelift run k.ll{links} --launch launch.json")).contains("3 buffers checked"));
}
