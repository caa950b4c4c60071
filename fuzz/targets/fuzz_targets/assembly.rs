//! A line of assembly is refused, or gives instructions that encode, and decode again.
#![no_main]

use wavelift_isa::{Target, Text, decode, encode, parse};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let count = Target::all().count();
    let target = Target::all().nth(text.len() % count).unwrap();
    for line in text.lines() {
        match parse(&target, line, &mut |_, _, _| None) {
            Ok(insts) if insts.is_empty() => {}
            Ok(insts) => {
                let mut bytes = Vec::new();
                encode(&target, &insts, &mut bytes).unwrap_or_else(|error| panic!("{target}: {line}: {error}"));
                let decoded = decode(&target, &bytes).unwrap_or_else(|error| panic!("{target}: {line}: {error}"));
                assert_eq!(decoded.size as usize, bytes.len(), "{target}: {line}");
                assert!(!Text::new(&target, &decoded.inst).with_second(decoded.second.as_ref()).to_string().is_empty());
            }
            Err(error) => assert!(error.column <= line.chars().count() + 1, "{target}: {line}: {error}"),
        }
    }
});
