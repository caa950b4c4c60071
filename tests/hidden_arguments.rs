//! The runtime fills in only the hidden arguments that a kernel's metadata lists.

use wavelift::{Compiler, Module, Options, Target};

fn lists_hostcall_buffer(body: &str) -> bool {
    let text = format!(
        "kernel @k(%out: p1) {{
            %hidden: p4 = implicit_arg_ptr
            %near: p4 = ptr_add %hidden, 8
            {body}
            return
        }}"
    );
    let (module, target) = (Module::parse(text, "test.wl").unwrap(), "gfx1100".parse::<Target>().unwrap());
    let code = Compiler::default().compile(module, &target, &Options::default()).unwrap().bytes;
    let name = b"hidden_hostcall_buffer";
    code.windows(name.len()).any(|window| window == name)
}

#[test]
fn services_are_listed_if_a_pointer_may_reach_them() {
    assert!(!lists_hostcall_buffer("%count: i32 = load %near\nstore %out, %count"));
    assert!(lists_hostcall_buffer("%far: p4 = ptr_add %near, 72\n%buffer: i64 = load %far\nstore %out, %buffer"));
    assert!(lists_hostcall_buffer("store %out, %near"));
}
