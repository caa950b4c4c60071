use wavelift_ir::Inlining;

use crate::{SAMPLE, kernel, read};

#[test]
fn the_promises_of_the_sample_are_kept() {
    let module = read(SAMPLE);
    assert_eq!((module.target.as_deref(), module.code_object_version), (Some("gfx1100"), Some(5)));
    let text = module.to_string();
    for promise in [
        "leading_zeros=24",
        "workitem_id.x [leading_zeros=22]",
        "invariant",
        "nontemporal",
        "ulp=2.5",
        "orders_only_local",
        "workgroup_size=1x1x1",
        "[align=16, noalias]",
        "[nuw, nsw, inbounds]",
    ] {
        assert!(text.contains(promise), "no {promise} in\n{text}");
    }
}

#[test]
fn a_promise_does_not_reach_back_to_an_operand() {
    let body = "%a = load i32, ptr addrspace(1) %out
        %r = call range(i32 0, 2) i32 @llvm.expect(i32 %a, i32 0), !range !{i32 0, i32 2}
        %wraps = load i32, ptr addrspace(1) %out, !range !{i32 -1, i32 2}";
    let text = read(&kernel("", "i32", body)).to_string();
    assert!(!text.contains("leading_zeros"), "{text}");
}

#[test]
fn function_attributes() {
    let said = |attributes| {
        let module = read(&format!("define amdgpu_kernel void @f() {attributes} {{ ret void }}"));
        (module.functions.values().next().unwrap().attributes.clone(), module.features)
    };
    assert_eq!(said("noinline").0.inlining, Inlining::Never);
    assert_eq!(said("optnone noinline").0.inlining, Inlining::Auto);
    let (bounds, _) =
        said(r#""amdgpu-flat-work-group-size"="1,256" "amdgpu-waves-per-eu"="4,8" "uniform-work-group-size""#);
    assert_eq!((bounds.max_workgroup_size, bounds.min_waves, bounds.uniform_workgroups), (256, 4, true));
    assert_eq!(said(r#""target-features"="+dpp,+wavefrontsize64,-xnack""#).1, "+wavefrontsize64,-xnack");
    assert_eq!(read("target triple = \"amdgpu9.42-amd-amdhsa\"").target.as_deref(), Some("amdgpu9.42-amd-amdhsa"));
}
