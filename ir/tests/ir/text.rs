use wavelift_ir::{Denormal, ErrorKind, FpMode, Rounding, text};

use crate::read;

const CANONICAL: &str = include_str!("canonical.wl");

#[test]
fn printed_text_reads_back_the_same() {
    assert_eq!(read(CANONICAL).unwrap().to_string(), CANONICAL);
}

#[test]
fn line_ends_marks_and_comments_change_nothing() {
    for line_end in ["\r\n", "\r", "\t; примечание \"\n\n"] {
        let text = format!("\u{feff}{}", CANONICAL.replace('\n', line_end).replace(", %", " ,\t\u{a0}%"));
        assert_eq!(read(&text).unwrap().to_string(), CANONICAL);
    }
}

#[test]
fn short_forms_mean_the_long_ones() {
    let short = "global @g: p1 = i16 1, -2, f16 0.1, @g
                 kernel @k(%p: p1)
                 {
                 start:
                   jump größe
                 end: store %p, %\"x y\"
                   return
                 größe:
                   %\"x y\": i32x2 = load %p
                   jump end }";
    let printed = read(short).unwrap().to_string();
    assert!(printed.contains(r#"[size=14, align=16] = "\01\00\fe\ff\66\2e\00\00\00\00\00\00\00\00", @g [at=6]"#));
    assert!(printed.contains("store %p, %1 [align=8]"), "{printed}");
}

#[test]
fn the_default_mode_fills_what_a_function_leaves_out() {
    let mut default = FpMode::default();
    (default.f32.input, default.f32.rounding) = (Denormal::PreserveSign, Rounding::Up);
    let source = "function @a() [f32.round=down, round=zero]\nfunction @b() {\nset_rounding 0\nreturn\n}";
    let module = text::parse(source, "test.wl", default).unwrap();
    let modes: Vec<_> = module.functions.values().map(|func| func.mode).collect();
    assert_eq!((modes[0].f32.input, modes[0].f32.rounding), (Denormal::PreserveSign, Rounding::Down));
    assert_eq!(modes[0].f16_f64.rounding, Rounding::Zero);
    assert_eq!(modes[1].f32.rounding, Rounding::Dynamic);
}

#[test]
fn errors_give_the_place_and_the_text() {
    let error = |line: &str| read(&format!("kernel @k(%é: i32) {{\n{line}\nreturn\n}}")).unwrap_err().to_string();
    assert_eq!(error("%a: i8 = add %é, 300"), "test.wl:2:18: `300` is not a value of i8\n  %a: i8 = add %é, 300");
    for (line, message) in [
        ("%a = add 1, 2", "2:4: expected `:` and a type, not `=`"),
        ("%a: i32 = plus 1, 2", "2:11: expected an operation, not `plus`"),
        ("%a: i32 = add %b, 2", "2:15: no value has this name"),
        ("%é: i32 = add 1, 2", "2:1: this name is defined twice"),
        ("%a: i32 = add 1, 2 [round=up]", "2:21: `add` has no attribute `round`"),
        ("%a: f32 = fadd 1, 2 [round=odd]", "2:28: expected one of nearest, up, down, zero, dynamic, not `odd`"),
        ("%a: f16 = fneg 1e9", "2:16: `1e9` is not a value of f16"),
        ("%a: i32x2000 = freeze undef", "2:5: expected a type"),
        ("call @\"f()", "2:6: this string does not end on its line"),
        ("jump nowhere\nnext:", "2:6: no block has this label"),
    ] {
        assert!(error(line).starts_with(&format!("test.wl:{message}")), "{}", error(line));
    }
    assert_eq!(read("wavelift 2").unwrap_err().kind(), ErrorKind::Unsupported);
    let wide = format!("kernel @k() {{\nbarrier {}1\nreturn\n}}", "1, ".repeat(70_000));
    assert_eq!(read(&wide).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn damaged_text_is_refused_or_round_trips() {
    let mut rng = fastrand::Rng::with_seed(1);
    let pieces: Vec<&str> = CANONICAL.split_inclusive([' ', '\n', '(', ')', ',', '=', '.']).collect();
    let mut accepted = 0;
    for _ in 0..4000 {
        let mut damaged = pieces.clone();
        damaged[rng.usize(..pieces.len())] = if rng.bool() { pieces[rng.usize(..pieces.len())] } else { "" };
        if let Ok(module) = read(&damaged.concat()) {
            let printed = module.to_string();
            assert_eq!(read(&printed).unwrap().to_string(), printed);
            accepted += 1;
        }
    }
    assert!((100..2000).contains(&accepted), "{accepted}");
}
