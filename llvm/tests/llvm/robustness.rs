use wavelift_ir::verify;

use crate::{SAMPLE, read};

#[test]
fn the_way_a_file_is_saved_changes_nothing() {
    let clean = read(SAMPLE).to_string();
    let with_debug_info = SAMPLE
        .replace("  br label %loop\n", "    #dbg_value(i32 %id, !8, !DIExpression(), !8)\n  br label %loop, !dbg !8\n")
        + "!8 = distinct !DILocation(line: 1,\n  name: \")\", scope: !0)";
    for text in [
        format!("\u{feff}{SAMPLE}"),
        SAMPLE.replace('\n', "\r\n"),
        SAMPLE.replace('\n', " ; ça \" }\n\n"),
        SAMPLE.replace(",\x20", " /* } \" */ ,\t"),
        SAMPLE.replace(" = ", "="),
        SAMPLE.replace("%sum", "%\"сумма\"").replace("[ %more", "[ %\"more\""),
        with_debug_info,
    ] {
        assert_eq!(read(&text).to_string(), clean);
    }
    let latin1 = [b"; caf\xe9\n", SAMPLE.as_bytes()].concat();
    assert_eq!(read(&wavelift_ir::text::decode(&latin1, "test.ll").unwrap()).to_string(), clean);
}

#[test]
fn no_mutation_panics() {
    let tokens: Vec<&str> = SAMPLE.split_inclusive([' ', '\n', ',', '(', ')', '<', '>']).collect();
    let odd =
        ["é", "\0", "\"", "/*", "-1 ", "0 ", "4294967296 ", "99999999999999999999999 ", "void ", "i1 ", "{} ", "%"];
    let (mut rng, mut accepted) = (fastrand::Rng::with_seed(7), 0);
    for _ in 0..3000 {
        let mut mutant = tokens.clone();
        for _ in 0..rng.usize(1..3) {
            let (at, other) = (rng.usize(..mutant.len()), tokens[rng.usize(..tokens.len())]);
            match rng.u8(..16) {
                0 => mutant.truncate(at + 1),
                1..4 => mutant[at] = "",
                4..7 => mutant.insert(at, other),
                7..11 => mutant[at] = odd[rng.usize(..odd.len())],
                _ => mutant[at] = other,
            }
        }
        let module = wavelift_llvm::parse(&mutant.concat(), "test.ll", &Default::default());
        if let Some(module) = module.ok().filter(|module| verify(module).is_ok()) {
            accepted += usize::from(wavelift_llvm::write(&module).is_ok());
        }
    }
    assert!(accepted > 50, "only {accepted} mutants got past the reader");
}
