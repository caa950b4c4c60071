//! `explain`.

use serde_json::{Value, json};

use crate::support::Folder;

const KERNEL: &str = "define amdgpu_kernel void @ratios(ptr addrspace(1) %p) {
  %v = load <2 x float>, ptr addrspace(1) %p
  %q = fdiv <2 x float> <float 3.0, float 5.0>, %v
  store <2 x float> %q, ptr addrspace(1) %p
  ret void
}";

fn explain(flags: &str) -> String {
    let line = format!("wavelift explain ratios.ll --target gfx942 --denormal-fp-math preserve-sign {flags}");
    Folder::with(&[("ratios.ll", KERNEL)]).ok(&line)
}

#[test]
fn text_gives_the_place_the_cost_the_reason_and_the_way_out() {
    let expected = [
        "function \"ratios\" on gfx942: 2 mode switches",
        "  ratios.ll:3: f32 division (2 times): full division, 11 instructions and 2 switches: \
         no `afn` and no `!fpmath`",
        "    cheaper with `afn`, or `!fpmath` of 2.5 ulp",
    ];
    assert_eq!(Vec::from_iter(explain("").lines()), expected);
}

#[test]
fn json_says_the_same() {
    let decision = json!({
        "file": "ratios.ll", "line": 3, "column": null, "topic": "division", "type": "f32", "copies": 2,
        "choice": "full division", "instructions": 11, "switches": 2,
        "reason": "no `afn` and no `!fpmath`", "unlock": "`afn`, or `!fpmath` of 2.5 ulp",
    });
    let function = json!({"name": "ratios", "switches": 2, "decisions": [decision]});
    let report: Value = serde_json::from_str(&explain("--json")).unwrap();
    assert_eq!(report, json!({"target": "gfx942", "functions": [function]}));
}
