//! LLVM's tools as the judge of encodings, text and processor rows.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::process::Command;

use wavelift_isa::*;

use crate::samples::{bytes, halves, samples, targets, text};

/// Runs `tool` for `target` on `input`, and returns its output and its messages.
fn run(tool: &str, target: &Target, arguments: &[&str], input: &str) -> (String, String) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, input).unwrap();
    let triple = if tool.starts_with("llvm-mc-") { "-triple" } else { "-mtriple" };
    let output = Command::new(tool)
        .args([format!("{triple}=amdgcn-amd-amdhsa"), format!("-mcpu={}", target.name)])
        .arg(format!("-mattr=+wavefrontsize{}", target.wave_size))
        .args(arguments)
        .arg(file.path())
        .output()
        .unwrap_or_else(|error| panic!("cannot run {tool}: {error}"));
    (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
}

/// Stands between the instructions of a batch, so that one which fails does not shift the rest.
const SEPARATOR: (&str, &str) = ("s_nop 0x5a5a", "[0x5a,0x5a,0x80,0xbf]");

/// The bytes that each line assembles to: none if it is refused.
fn assemble(target: &Target, lines: &[String]) -> Vec<Vec<u8>> {
    let input: String = lines.iter().flat_map(|line| [line, "\n", SEPARATOR.0, "\n"]).collect();
    let (output, _) = run("llvm-mc-22", target, &["-show-encoding"], &input);
    let mut results = vec![Vec::new()];
    for line in output.lines().map(str::trim) {
        let last = results.last_mut().unwrap();
        if line.starts_with(SEPARATOR.0) {
            results.push(Vec::new());
        } else if let Some((_, list)) = line.split_once("encoding: [") {
            last.extend(list.trim_end_matches(']').split(',').map(|byte| u8::from_str_radix(&byte[2..], 16).unwrap()));
        } else if let Some(word) = line.strip_prefix(".long") {
            last.extend(word.trim().parse::<u32>().unwrap().to_le_bytes());
        }
    }
    assert_eq!(results.len(), lines.len() + 1);
    results
}

/// The text of each instruction: empty if it is refused.
fn disassemble(target: &Target, codes: &[Vec<u8>]) -> Vec<String> {
    let input: String = codes.iter().map(|code| format!("{code:?}\n{}\n", SEPARATOR.1)).collect();
    let true16 = if target.supports(Features::TRUE16) { "-mattr=+real-true16" } else { "-mattr=" };
    let (output, _) = run("llvm-mc-22", target, &["-disassemble", true16], &input);
    let texts: Vec<_> = output.split(SEPARATOR.0).map(|text| text.replace(".text", "").trim().to_string()).collect();
    assert_eq!(texts.len(), codes.len() + 1);
    texts
}

/// Disagreements, with one example for each opcode.
#[derive(Default)]
struct Failures(BTreeMap<Op, String>);

impl Failures {
    fn add(&mut self, op: Op, example: String) {
        self.0.entry(op).or_insert(example);
    }

    fn assert_none(self) {
        let report = self.0.values().fold(String::new(), |report, example| report + example + "\n");
        assert!(report.is_empty(), "LLVM disagrees on {} opcodes:\n{report}", self.0.len());
    }
}

#[test]
#[ignore = "needs LLVM 22"]
fn llvm_assembles_our_text_to_our_bytes() {
    let mut failures = Failures::default();
    for target in targets() {
        let samples = samples(&target, || target.wave_size == 32 || target.generation == Generation::Cdna);
        let lines: Vec<_> = samples.iter().map(|sample| text(&target, sample)).collect();
        for ((sample, line), theirs) in samples.iter().zip(&lines).zip(assemble(&target, &lines)) {
            let ours = bytes(&target, sample);
            if ours != theirs {
                failures.add(sample[0].op, format!("{target}/{}: {line}: {ours:02x?} {theirs:02x?}", target.wave_size));
            }
        }
    }
    failures.assert_none();
}

#[test]
#[ignore = "needs LLVM 22"]
fn we_parse_llvms_text_for_our_bytes() {
    let mut rng = fastrand::Rng::with_seed(4);
    let mut failures = Failures::default();
    for target in targets() {
        let codes: Vec<_> = samples(&target, || rng.u8(..8) == 0).iter().map(|sample| bytes(&target, sample)).collect();
        for (code, line) in codes.iter().zip(disassemble(&target, &codes)) {
            let ours = halves(decode(&target, code).unwrap());
            let parsed = parse(&target, &line, &mut |_, _, _| None);
            if parsed.as_ref().map(|insts| bytes(&target, insts)).as_ref() != Ok(code)
                && !is_spelled_otherwise(&target, &ours)
            {
                failures.add(ours[0].op, format!("{target}: {}: {line}: {:?}", text(&target, &ours), parsed.err()));
            }
        }
    }
    failures.assert_none();
}

/// Whether LLVM's disassembler drops some of its bits, or spells them with names that the parser does not know.
fn is_spelled_otherwise(target: &Target, insts: &[Inst]) -> bool {
    let Inst { op, mods, srcs, .. } = insts[0];
    let is_odd_immediate = op.unit() == Unit::Salu && mods.imm != 0 || op == Op::DsSwizzleB32 && mods.imm >= 0xc000;
    let has_own_names = matches!(op, Op::SVersion | Op::SSetGprIdxOn | Op::SSetGprIdxMode);
    let shows_constant_code = op.is(Flags::READS_OLD) && mods.control != 0 && srcs[1].is_constant();
    let line = text(target, insts);
    is_odd_immediate
        || has_own_names
        || shows_constant_code
        || line.contains("lit(")
        || line.contains("align") && line.starts_with(".long")
}

#[test]
#[ignore = "needs LLVM 22"]
fn latencies_are_those_of_llvms_model() {
    let mut failures = Failures::default();
    for target in targets() {
        let mut samples = samples(&target, || false);
        // The model has nothing to say of jumps, waits and messages, and the tool crashes on buffer accesses.
        let is_modeled = |Inst { op, mods, .. }: &Inst| {
            mods.form == Form::Full && !op.is(Flags::BRANCH | Flags::SIDE_EFFECTS) && op.space() != Some(Space::Buffer)
        };
        samples.retain(|sample| is_modeled(&sample[0]) && !text(&target, sample).starts_with(".long"));
        let input = samples.iter().fold(String::new(), |input, sample| input + &text(&target, sample) + "\n");
        let (output, errors) = run("llvm-mca-22", &target, &["-instruction-tables", "-resource-pressure=0"], &input);
        let rows: Vec<_> = output.lines().skip_while(|line| !line.ends_with("Instructions:")).skip(1).collect();
        assert!(rows.len() >= samples.len(), "{errors}");
        for (sample, row) in samples.iter().zip(rows) {
            let (op, theirs) = (sample[0].op, row.split_whitespace().nth(1).unwrap());
            // The tool adds the four slots by which an MFMA reads early, and takes selectable formats to be narrow.
            let ours = match (target.matrix_passes(op), op.kind()) {
                (Some(passes), Kind::Matrix(Matrix { a: Element::Selected, .. })) => passes / 2 + 4,
                (Some(_), _) => target.latency(op) + 4,
                (None, _) => target.latency(op),
            };
            if ours.to_string() != theirs {
                failures.add(op, format!("{target}: {op:?} takes {ours}, not {theirs}"));
            }
        }
    }
    failures.assert_none();
}

/// The number after each `label` in `text`.
fn numbers_after<'a>(text: &'a str, label: &'a str) -> impl Iterator<Item = u32> + 'a {
    text.split(label).skip(1).map(|rest| rest.split_whitespace().next().unwrap().parse().unwrap())
}

#[test]
#[ignore = "needs LLVM 22"]
fn occupancy_is_what_llvm_reports() {
    let cases = [(8, 0, 64), (41, 0, 64), (65, 0, 256), (97, 0, 64), (130, 0, 128), (256, 0, 64)];
    let cases = [&cases[..], &[(8, 40960, 256), (8, 20480, 128), (8, 10240, 64), (8, 0, 1024), (8, 0, 320)]].concat();
    let mut module = String::new();
    for (i, (vgprs, lds, size)) in cases.iter().enumerate() {
        let touch = if *lds > 0 { format!("store volatile i8 0, ptr addrspace(3) @lds{i}") } else { String::new() };
        writeln!(module, "@lds{i} = addrspace(3) global [{lds} x i8] poison").unwrap();
        writeln!(module, "define amdgpu_kernel void @k{i}() \"amdgpu-flat-work-group-size\"=\"{size},{size}\" {{")
            .unwrap();
        writeln!(module, "call void asm sideeffect \"\", \"~{{v{}}}\"()\n{touch}\nret void }}", vgprs - 1).unwrap();
    }
    let wave64 = Target::all().map(|target| target.with_feature("+wavefrontsize64").unwrap());
    for target in Target::all().chain(wave64) {
        let (output, errors) = run("llc-22", &target, &["-o", "-"], &module);
        let ours: Vec<_> = cases.iter().map(|&(vgprs, lds, size)| target.occupancy(vgprs, 16, lds, size)).collect();
        let theirs: Vec<_> = numbers_after(&output, "; Occupancy:").collect();
        assert_eq!(ours, theirs, "{target} in wave{}: {errors}", target.wave_size);
    }
}

#[test]
#[ignore = "needs LLVM 22"]
fn elf_flags_are_llvms() {
    for target in Target::all() {
        let object = tempfile::NamedTempFile::new().unwrap();
        run("llvm-mc-22", &target, &["-filetype=obj", "-o", object.path().to_str().unwrap()], "");
        assert_eq!(std::fs::read(&object).unwrap()[48..52], target.elf_flags().to_le_bytes(), "{target}");
    }
}

/// Code whose compiled form depends on each feature in [`rows_have_llvms_features_and_errata`].
const PROBE: &str = r#"
define amdgpu_kernel void @ids(ptr addrspace(1) %out, float %a, float %b) {
  %item = call i32 @llvm.amdgcn.workitem.id.y()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %id = add i32 %item, %group
  store volatile i32 %id, ptr addrspace(1) %out
  %sum = fadd float %a, %b
  store volatile float %sum, ptr addrspace(1) %out
  call void @llvm.trap()
  unreachable
}
define float @trans(float %x) {
  %r = call float @llvm.amdgcn.rcp.f32(float %x)
  %s = fadd float %r, %x
  ret float %s
}
define i64 @mad(i32 %a, i32 %b, i64 %c) {
  %x = zext i32 %a to i64
  %y = zext i32 %b to i64
  %product = mul i64 %x, %y
  %sum = add i64 %product, %c
  ret i64 %sum
}
define i8 @scratch(ptr addrspace(5) %p) {
  %q = getelementptr i8, ptr addrspace(5) %p, i32 -1
  %v = load volatile i8, ptr addrspace(5) %q
  ret i8 %v
}
"#;

#[test]
#[ignore = "needs LLVM 22"]
fn rows_have_llvms_features_and_errata() {
    let claims = |target: &Target| {
        [
            ("user-sgpr-init16-bug", target.has_erratum(Errata::USER_SGPR_INIT16)),
            ("valu-trans-use-hazard", target.has_erratum(Errata::TRANS_USE)),
            ("mad-intra-fwd-bug", target.has_erratum(Errata::MAD64_OVERLAP)),
            ("priv-enabled-trap2-nop-bug", target.has_erratum(Errata::TRAP_IS_NOP)),
            ("negative-scratch-offset-bug", target.has_erratum(Errata::NEGATIVE_SCRATCH_OFFSET)),
            ("negative-unaligned-scratch-offset-bug", target.has_erratum(Errata::NEGATIVE_UNALIGNED_SCRATCH_OFFSET)),
            ("packed-tid", target.supports(Features::PACKED_WORKITEM_IDS)),
            ("architected-flat-scratch", target.supports(Features::ARCHITECTED_SCRATCH)),
            ("architected-sgprs", target.supports(Features::WORKGROUP_IDS_IN_TTMP)),
        ]
    };
    let compile = |target: &Target, claims: &[(&str, bool)]| {
        let features = claims.iter().map(|(name, has)| format!(",{}{name}", if *has { '+' } else { '-' }));
        let features = format!("-mattr=+enable-flat-scratch{}", features.collect::<String>());
        run("llc-22", target, &[&features, "-o", "-"], PROBE).0
    };
    // LLVM cannot list a processor's features, but stating them as they already are changes nothing.
    for target in Target::all() {
        let default = compile(&target, &[]);
        assert!(default.contains("s_endpgm") || default.contains("s_trap"), "{target}");
        if compile(&target, &claims(&target)) != default {
            let wrong: Vec<_> =
                claims(&target).into_iter().filter(|&claim| compile(&target, &[claim]) != default).collect();
            panic!("{target}: {wrong:?}");
        }
    }
    let witnesses = ["gfx1100", "gfx1201", "gfx1030"].map(|name| name.parse::<Target>().unwrap());
    for i in 0..claims(&witnesses[0]).len() {
        let shows = |target: &Target| {
            let (name, has) = claims(target)[i];
            compile(target, &[(name, !has)]) != compile(target, &[])
        };
        assert!(witnesses.iter().any(shows), "the probe does not depend on {}", claims(&witnesses[0])[i].0);
    }
}
