//! Reading launch files, and comparing buffers with their expectations.

use std::path::Path;

use wavelift_emu::{Argument, LaunchFile, LaunchFileError};

fn parse_in(folder: &Path, args: &str) -> Result<LaunchFile, LaunchFileError> {
    LaunchFile::parse(&format!(r#"{{"kernel": "k", "grid": [2], "block": [4, 3], "args": [{args}]}}"#), folder)
}

fn parse(args: &str) -> Result<LaunchFile, LaunchFileError> {
    parse_in(Path::new(""), args)
}

fn npy(dtype: &str, order: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '{dtype}', 'fortran_order': {order}, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\0", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data].concat()
}

#[test]
fn values_become_little_endian_bytes() {
    for (json, bytes) in [
        (r#"{"i8": -1}"#, &[255][..]),
        (r#"{"i16": 65535}"#, &[255, 255]),
        (r#"{"u64": 18446744073709551615}"#, &[255; 8]),
        (r#"{"f16": 1.5}"#, &[0, 0x3e]),
        (r#"{"bf16": "-inf"}"#, &[0x80, 0xff]),
        (r#"{"f32": "0x00000001"}"#, &[1, 0, 0, 0]),
        (r#"{"f32": -0.0}"#, &[0, 0, 0, 0x80]),
        (r#"{"f64": 0.1}"#, &0.1f64.to_le_bytes()),
        (r#"{"null": true}"#, &[0; 8]),
        (r#"{"bytes": "0aFf"}"#, &[10, 255]),
    ] {
        assert_eq!(parse(json).unwrap().launch.args, [Argument::Value(bytes.to_vec())], "{json}");
    }
    let launch = parse(r#"{"buffer": {"zeros": 3, "type": "i16"}}, {"buffer": {"u8": [1, 2]}}"#).unwrap().launch;
    assert_eq!(launch.args, [Argument::Buffer(vec![0; 6]), Argument::Buffer(vec![1, 2])]);
    assert_eq!((launch.grid, launch.block, launch.dynamic_lds), ([2, 1, 1], [4, 3, 1], 0));
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let text = "\u{feff}{\r\n\"version\": 1, \"kernel\": \"k\", \"grid\": [2], \"block\": [4, 3],\r\n\"args\": []}\r\n";
    assert_eq!(LaunchFile::parse(text, Path::new("")).unwrap().launch, parse("").unwrap().launch);
}

#[test]
fn a_mismatch_names_the_buffer_the_index_and_both_values() {
    let file = parse(r#"{"i32": 1}, {"buffer": {"zeros": 3, "type": "f32"}, "expect": {"f32": [1, 2, 0]}}"#).unwrap();
    let check = |values: [f32; 3]| file.check(&[values.map(f32::to_le_bytes).concat()]);
    assert_eq!(check([1.0, 2.0, 0.0]), []);
    let message = "args[1]: element 1 is 2.5 (0x40200000), wanted 2.0 (0x40000000); 2 of 3 elements differ";
    assert_eq!(check([1.0, 2.5, -0.0])[0].to_string(), message);
    assert_eq!(file.check(&[])[0].found, "missing");
}

#[test]
fn a_tolerance_lets_a_nan_match_only_a_nan_and_an_infinity_itself() {
    let accepts = |wanted: &str, found: f32| {
        let arg = format!(r#"{{"buffer": {{"f32": [0]}}, "expect": {{"f32": [{wanted}]}}, "rtol": 0.1, "atol": 1}}"#);
        parse(&arg).unwrap().check(&[found.to_le_bytes().to_vec()]).is_empty()
    };
    assert!(accepts("100", 111.0) && accepts("100", 89.0) && !accepts("100", 111.5) && !accepts("100", f32::NAN));
    assert!(accepts(r#""nan""#, -f32::NAN) && !accepts(r#""nan""#, 0.0));
    assert!(
        accepts(r#""inf""#, f32::INFINITY) && !accepts(r#""inf""#, f32::MAX) && !accepts(r#""inf""#, -f32::INFINITY)
    );
}

#[test]
fn arrays_come_from_npy_files() {
    let folder = tempfile::tempdir().unwrap();
    let read = |content: Vec<u8>| {
        std::fs::write(folder.path().join("a.npy"), content).unwrap();
        parse_in(folder.path(), r#"{"buffer": "a.npy", "expect": "a.npy", "dtype": "bf16", "rtol": 0.01}"#)
    };
    let file = read(npy("<u2", "False", "(1, 2)", &[0x80, 0x3f, 0, 0x40])).unwrap();
    assert_eq!(file.check(&[vec![0x81, 0x3f, 0, 0x40]]), []);
    assert!(
        file.check(&[vec![0x82, 0x3f, 0, 0x40]])[0].to_string().starts_with("args[0] (a.npy): element 0 is 1.015625")
    );
    for (content, problem) in [
        (npy("<u2", "False", "(3,)", &[0; 4]), "truncated"),
        (npy("<u2", "False", "(99999999999,)", &[]), "exceed the limit"),
        (npy(">u2", "False", "(2,)", &[0; 4]), "little-endian"),
        (npy("<u2", "True", "(2, 2)", &[0; 8]), "C order"),
        (npy("<c8", "False", "(1,)", &[0; 8]), "not supported"),
        (npy("<f4", "False", "(1,)", &[0; 4]), "not a type of the elements' size"),
        (b"1,2,3".to_vec(), "a.npy"),
    ] {
        let error = read(content).unwrap_err().to_string();
        assert!(error.contains(problem), "{error}");
    }
}

#[test]
fn mistakes_are_named() {
    for (args, problem) in [
        (r#"{"i8": 256}"#, "args[0]: 256 is not an integer that fits this type"),
        (r#"{"i32": 1}, {"i32": 1.5}"#, "args[1]: 1.5 is not an integer"),
        (r#"{"int": 1}"#, r#"unknown key "int""#),
        (r#"{"i32": 1, "f32": 1}"#, "exactly one of"),
        (r#"{"bytes": "abc"}"#, "Odd number of digits"),
        (r#"{"buffer": "missing.npy"}"#, "missing.npy: No such file"),
        (r#"{"buffer": {"f32": [1, "x"]}}"#, r#"f32[1]: "x" is not a number"#),
        (r#"{"buffer": {"f32": [1]}, "expected": {"f32": [1]}}"#, "unknown field `expected`"),
        (r#"{"buffer": {"f32": [1]}, "expect": {"f32": [1, 2]}}"#, r#""buffer" has 4 bytes and "expect" has 8"#),
        (r#"{"buffer": {"f32": [1]}, "rtol": 1}"#, r#"need an "expect""#),
        (r#"{"buffer": {"zeros": 99999999999, "type": "f32"}}"#, "exceed the limit"),
        ("{},", "line 1 column"),
        (&"[".repeat(100_000), "line 1 column"),
    ] {
        let error = parse(args).unwrap_err().to_string();
        assert!(error.contains(problem), "{error}");
    }
    let error = |text| LaunchFile::parse(text, Path::new("")).unwrap_err().to_string();
    assert!(error(r#"{"version": 2, "kernel": "k", "grid": [1], "block": [1], "args": []}"#).contains("version 2"));
    assert!(error(r#"{"kernel": "k", "grid": [0], "block": [1], "args": []}"#).starts_with(r#""grid" must"#));
}
