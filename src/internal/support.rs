//! The table of what each target supports, made from the opcode table.

use wavelift_isa::{Features, Op, Target};

type Cell = fn(&Target) -> String;

fn mark(supported: bool) -> String {
    if supported { "yes" } else { "" }.to_owned()
}

const PROPERTIES: [(&str, Cell); 7] = [
    ("wave sizes, default first", |target| if target.supports(Features::WAVE32) { "32, 64" } else { "64" }.to_owned()),
    ("LDS of a workgroup, KiB", |target| (target.lds_size / 1024).to_string()),
    ("vector registers of a lane", |target| target.max_vgprs.to_string()),
    ("`xnack`, `sramecc`", |target| mark(target.supports(Features::XNACK_SRAMECC))),
    ("argument preloading (`inreg`)", |target| mark(target.supports(Features::KERNARG_PRELOAD))),
    ("`wave.id`", |target| mark(target.supports(Features::WORKGROUP_IDS_IN_TTMP))),
    ("DPP8", |target| mark(target.supports(Features::DPP8))),
];

/// Each family of operations, and an opcode that stands for it.
const FAMILIES: [(&str, Op); 30] = [
    ("WMMA: f16, bf16, int8, int4", Op::VWmmaF3216x16x16F16),
    ("WMMA: fp8", Op::VWmmaF3216x16x16Fp8Fp8),
    ("MFMA: f16, bf16, f32, f64, int8", Op::VMfmaF3216x16x16F16),
    ("MFMA: xf32", Op::VMfmaF3216x16x8Xf32),
    ("MFMA: fp8", Op::VMfmaF3216x16x32Fp8Fp8),
    ("MFMA: f16 and bf16 at twice the depth", Op::VMfmaF3216x16x32F16),
    ("fp8 conversions", Op::VCvtPkFp8F32),
    ("scaled conversions of fp8 pairs", Op::VCvtScalef32PkFp8F32),
    ("`fdot2`", Op::VDot2F32F16),
    ("`fdot2.f32.bf16`", Op::VDot2F32Bf16),
    ("`udot2`, `sdot2`", Op::VDot2U32U16),
    ("`udot4`, `sdot4`, `udot8`, `sdot8`", Op::VDot4U32U8),
    ("`sudot4`", Op::VDot4I32Iu8),
    ("`fmad.ftz.f32`", Op::VMadF32),
    ("packed f32 arithmetic", Op::VPkFmaF32),
    ("`permlane16`, `permlanex16`", Op::VPermlane16B32),
    ("`permlane64`", Op::VPermlane64B32),
    ("`permlane16.swap`, `permlane32.swap`", Op::VPermlane16SwapB32),
    ("loads to LDS: 1, 2, 4 bytes", Op::GlobalLoadLdsDword),
    ("loads to LDS: 12, 16 bytes", Op::GlobalLoadLdsDwordx4),
    ("transposed LDS reads", Op::DsReadB64TrB16),
    ("split barriers", Op::SBarrierSignal),
    ("native global f32 atomic add", Op::GlobalAtomicAddF32),
    ("native global f64 atomic add", Op::GlobalAtomicAddF64),
    ("native global packed f16 atomic add", Op::GlobalAtomicPkAddF16),
    ("native global packed bf16 atomic add", Op::GlobalAtomicPkAddBf16),
    ("native global f32 atomic min, max", Op::GlobalAtomicMinF32),
    ("native global f64 atomic min, max", Op::GlobalAtomicMinF64),
    ("native LDS f64 atomic add", Op::DsAddF64),
    ("native LDS packed f16 atomic add", Op::DsPkAddF16),
];

/// A Markdown table of what differs between processors. Those that do not differ share a column.
pub fn support_table() -> String {
    let mut columns: Vec<(Vec<&str>, Vec<String>)> = Vec::new();
    for target in Target::all() {
        let properties = PROPERTIES.iter().map(|(_, cell)| cell(&target));
        let cells: Vec<String> = properties.chain(FAMILIES.iter().map(|&(_, op)| mark(target.has(op)))).collect();
        match columns.iter_mut().find(|(_, others)| *others == cells) {
            Some((names, _)) => names.push(target.processor.name),
            None => columns.push((vec![target.processor.name], cells)),
        }
    }
    let line = |title: &str, cells: Vec<String>| format!("| {title} | {} |\n", cells.join(" | "));
    let mut table = line("feature", columns.iter().map(|(names, _)| names.join(", ")).collect());
    table += &line("---", vec!["---".to_owned(); columns.len()]);
    let titles = PROPERTIES.iter().map(|(title, _)| title).chain(FAMILIES.iter().map(|(title, _)| title));
    for (row, title) in titles.enumerate() {
        table += &line(title, columns.iter().map(|(_, cells)| cells[row].clone()).collect());
    }
    table
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_manual_has_the_current_table() {
        let manual = include_str!("../../docs/targets.md").replace("\r\n", "\n");
        assert!(manual.contains(&super::support_table()), "paste in the output of `wavelift targets --support`");
    }
}
