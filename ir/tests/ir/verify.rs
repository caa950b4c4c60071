use wavelift_ir::{Function, Op, Rounding, verify};

use crate::read;

fn kernel(body: &str) -> String {
    format!("kernel @k(%p: p1, %c: p4, %n: i32, %x: f32, %b: i1) {{\n{body}\nreturn\n}}\nfunction @f(%a: i64) -> i32")
}

#[test]
fn ill_formed_instructions_are_refused_with_their_place() {
    for (body, message) in [
        ("%a: i32 = add %n, %x", "`add` needs i32 as operand 2, not f32"),
        ("%a: f32 = add %x, %x", "`add` works on integers, not f32"),
        ("%a: f32 = fma %x, %x", "`fma` takes 3 operands, not 2"),
        ("%a: i32 = icmp.eq %n, 0", "`icmp.eq` gives i1, not i32"),
        ("%a: i64 = trunc %n", "`trunc` cannot turn i32 into i64"),
        ("%a: p1 = ptr_add %p, %n", "`ptr_add` needs i64 as operand 2, not i32"),
        ("%a: i32 = extract %n, 0", "`extract` takes a vector, not i32"),
        ("load %p", "`load` must give a value"),
        ("store %c, %n", "`store` cannot write to constant memory"),
        ("store %n, %n", "`store` needs an address as operand 1, not i32"),
        ("%a: i32 = atomic.add %p, 1", "`atomic.add` needs an ordering"),
        ("%a: i32 = atomic.fadd %p, 1 [relaxed]", "`atomic.fadd` cannot work on i32"),
        ("%a: i32 = call @f(%n)", "`call` of \"f\" needs i64 as operand 1, not i32"),
        ("call @k(%p, %c, %n, %x, %b)", "`call` cannot call the kernel \"k\""),
        ("%a: i32 = result.1 %n", "`result.1` names a result that `parameter` does not have"),
        ("%a: i32 = ds_swizzle %n, %n", "`ds_swizzle` needs an integer constant as operand 2"),
        ("%a: i32 = update_dpp %n, %n, 0x100, 15, 15, false", "`update_dpp` has the unknown control 0x100"),
        ("%a: f64 = hw.exp2 1.0", "`hw.exp2` gives f16 or f32, not f64"),
        ("%a: i32 = add %a, 1", "`add` uses a result of `add` that does not dominate it"),
        ("branch %n, a, a\na:", "the terminator branches on i32, not i1"),
        ("jump a(%x)\na(%v: i32):", "the terminator passes (f32) to a block that takes (i32)"),
        ("switch %n, 1: a, 1: a, default: a\na:", "the terminator has two cases for 1"),
        ("return %n\na:", "the terminator returns (i32), but the function gives ()"),
        ("a: jump a\nb:", "no edge may lead to the entry block"),
    ] {
        assert_eq!(read(&kernel(body)).unwrap_err().to_string(), format!("test.wl:2: in function \"k\": {message}"));
    }
}

#[test]
fn a_definition_must_dominate_its_reachable_uses() {
    let body = |first: &str| kernel(&format!("{first}\nleft:\n%a: i32 = add %n, 1\njump join\njoin:\nstore %p, %a"));
    assert!(read(&body("jump left")).is_ok());
    assert!(read(&body("return")).is_ok());
    assert!(read(&body("branch %b, left, join")).unwrap_err().message().contains("does not dominate"));
    assert!(read(&body("jump join")).unwrap_err().message().contains("does not dominate"));
}

#[test]
fn mistakes_that_text_cannot_make_are_refused() {
    let broken = |damage: fn(&mut Function)| {
        let mut module = read(&kernel("%a: i32 = add %n, 1\nstore %p, %a")).unwrap();
        damage(module.functions.values_mut().next().unwrap());
        verify(&module).unwrap_err().message().to_owned()
    };
    assert!(broken(|func| _ = func.blocks[Function::ENTRY].insts.remove(0)).contains("stands in no block"));
    assert!(broken(|func| func.blocks[Function::ENTRY].insts.extend_from_within(..)).contains("out of place"));
    assert!(broken(|func| func.params.clear()).contains("parameters are not the function's"));
    let give_mode = |func: &mut Function| {
        let add = func.values.values_mut().find(|inst| matches!(inst.op, Op::Binary(_))).unwrap();
        add.mode.f32.rounding = Rounding::Up;
    };
    assert_eq!(broken(give_mode), "`add` takes no floating-point mode");
}
