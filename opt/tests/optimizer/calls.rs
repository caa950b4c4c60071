//! Inlining, linking, and dropping what is unused.

use wavelift_ir::{Module, text, verify};

use crate::harness::Optimized;

/// A kernel that reads `%x`, a float of its own, and stores `%r`.
fn module(body: &str, rest: &str) -> String {
    format!(
        "kernel @test(%out: p1, %in: p1) {{
           %id: i32 = workitem_id.x
           %wide: i64 = zext %id
           %offset: i64 = shl %wide, 2
           %from: p1 = ptr_add %in, %offset
           %x: f32 = load %from [align=4]
           {body}
           %to: p1 = ptr_add %out, %offset
           store %to, %r [align=4]
           return
         }}
         {rest}"
    )
}

#[test]
fn several_results_and_several_returns() {
    let callee = "function @order(%a: f32, %b: f32) -> f32, f32 {
        %less: i1 = fcmp.olt %a, %b
        branch %less, block1, block2
      block1:
        return %a, %b
      block2:
        return %b, %a
      }
      function @outer(%a: f32) -> f32, f32 {
        %low: f32 = call @order(%a, 1.0)
        %high: f32 = result.1 %low
        return %high, %low
      }";
    let body = "%a: f32 = call @outer(%x)\n%b: f32 = result.1 %a\n%r: f32 = copysign %a, %b";
    Optimized::checked(&module(body, callee)).has(0, "call").has(0, "function");
}

#[test]
fn a_copy_keeps_its_own_mode_and_inherits_what_is_dynamic() {
    let callee = "function @f(%a: f32) -> f32 [denormal=preserve-sign, round=dynamic] {
        %b: f32 = fadd %a, 0.3
        return %b
      }";
    Optimized::checked(&module("%r: f32 = call @f(%x) [round=up]", callee)).has_in_order(&[
        "fadd",
        "denormal=preserve-sign",
        "round=up",
    ]);
}

#[test]
fn a_callee_that_sets_the_rounding_is_inlined_only_at_a_dynamic_call() {
    let callee = "function @f(%a: f32) -> f32 [round=dynamic] {
        %b: f32 = fadd %a, 0.3
        set_rounding 3
        %c: f32 = fadd %b, 0.7
        return %c
      }";
    Optimized::checked(&module("%r: f32 = call @f(%x) [round=up]", callee)).has(1, "call");
    Optimized::checked(&module("%r: f32 = call @f(%x) [round=dynamic]", callee)).has(0, "call");
}

#[test]
fn recursion_and_never_inline_stay_calls() {
    let rest = "function @kept(%a: f32) -> f32 [never_inline] {
        return %a
      }
      function @even(%n: i32) -> i32 {
        %done: i1 = icmp.eq %n, 0
        branch %done, block1, block2
      block1:
        return 1
      block2:
        %odd: i32 = call @step(%n)
        return %odd
      }
      function @step(%n: i32) -> i32 {
        %less: i32 = sub %n, 1
        %even: i32 = call @even(%less)
        %flipped: i32 = xor %even, 1
        return %flipped
      }";
    let body = "%a: f32 = call @kept(%x)\n%r: i32 = call @even(%id)";
    Optimized::checked(&module(body, rest)).has(1, "call @kept").has(2, "call @even").has(0, "@step");
}

#[test]
fn exponential_growth_is_cut_off() {
    let mut rest = String::from("function @f0(%a: f32) -> f32 {\nreturn %a\n}\n");
    for level in 1..=40 {
        let below = level - 1;
        rest += &format!(
            "function @f{level}(%a: f32) -> f32 {{
               %b: f32 = call @f{below}(%a)
               %c: f32 = call @f{below}(%b)
               return %c
             }}\n"
        );
    }
    Optimized::unchecked(&module("%r: f32 = call @f40(%x)", &rest)).has_in_order(&["call @f"]);
}

#[test]
fn only_what_is_reached_is_kept() {
    let rest = "global @unused: p3 [size=4, align=4]
      global @table: p1 [size=8, align=8, exported] = \"\", @through_table [at=0]
      function @through_table() {\nreturn\n}
      function @dead() {\ncall @missing()\nreturn\n}
      function @missing()";
    let optimized = Optimized::checked(&module("%r: f32 = fneg %x", rest));
    optimized.has(2, "@through_table").has(0, "@unused").has(0, "@dead").has(0, "@missing");
}

fn parse(name: &str, text: &str) -> Module {
    text::parse(&format!("wavelift 1\n{text}\n"), name, Default::default()).unwrap()
}

#[test]
fn linking_binds_declarations_both_ways_and_keeps_private_names_apart() {
    let own = "function @scale(%a: f32) -> f32
      function @helper(%a: f32) -> f32 {\n%b: f32 = fadd %a, 2.0\nreturn %b\n}
      function @hook(%a: f32) -> f32 [exported] {\n%b: f32 = call @helper(%a)\nreturn %b\n}";
    let library = "function @hook(%a: f32) -> f32
      function @helper(%a: f32) -> f32 {\n%b: f32 = fmul %a, 3.0\nreturn %b\n}
      function @scale(%a: f32) -> f32 [exported] {\n%b: f32 = call @helper(%a)\n%c: f32 = call @hook(%b)\nreturn %c\n}
      function @spare() [exported] {\nreturn\n}";
    let mut linked = parse("main.wl", &module("%r: f32 = call @scale(%x)", own));
    wavelift_opt::link(&mut linked, parse("library.wl", library));
    verify(&linked).unwrap();
    let scale = linked.functions.values().find(|func| func.name == "scale").unwrap();
    assert_eq!(linked.places.find(scale.loc).unwrap().to_string(), "library.wl:7");
    let text = linked.to_string().replacen("wavelift 1", "", 1);
    Optimized::checked(&text).has_in_order(&["fmul", "3.0", "fadd", "2.0"]).has(0, "call").has(0, "@spare");
}

#[test]
fn a_definition_that_does_not_match_its_declaration_fails_to_verify() {
    let mut linked = parse("main.wl", &module("%r: f32 = call @f(%x)", "function @f(%a: f32) -> f32"));
    wavelift_opt::link(&mut linked, parse("library.wl", "function @f(%a: i64) -> f32 {\nreturn 1.0\n}"));
    assert!(verify(&linked).unwrap_err().message().contains("needs i64"));
}
