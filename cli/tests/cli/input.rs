//! Files as editors and shells save them, and the versions of their formats.

use crate::support::{Folder, PUT, expecting};

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
}

#[test]
fn ir_gives_the_same_bytes_and_lines_however_it_is_saved() {
    let folder = Folder::with(&[]);
    for name in ["examples/saxpy.ll", "examples/histogram.wl"].map(|path| folder.take(path)) {
        let text = format!("; 注释, комментарий\n{}", String::from_utf8(folder.read(&name)).unwrap().replace('\r', ""));
        // Without its ending, the name does not say which form of IR it is.
        let compile = |content: &[u8]| {
            folder.write("input", content);
            folder.ok("wavelift compile input --target gfx1100 -g -o k.hsaco");
            folder.read("k.hsaco")
        };
        let (clean, windows) = (compile(text.as_bytes()), text.replace('\n', "\r\n"));
        for (how, content) in [
            ("CRLF and a byte-order mark", format!("\u{feff}{windows}").into_bytes()),
            ("CR", text.replace('\n', "\r").into_bytes()),
            ("tabs", text.replace(", ", ",\t").replace("\n  ", " \t\n\t").into_bytes()),
            ("no last line end", text.trim_end().into()),
            ("UTF-16LE", utf16(&windows, u16::to_le_bytes)),
            ("UTF-16BE", utf16(&text, u16::to_be_bytes)),
            ("Latin-1", [b"; caf\xe9 ", text.as_bytes()].concat()),
        ] {
            assert!(compile(&content) == clean, "{name} with {how}");
        }
    }
}

#[test]
fn what_cannot_be_read_says_why() {
    let folder = Folder::of_put(expecting(7));
    for (name, content, problem) in [
        ("k.ll", &b""[..], "k.ll: it is empty"),
        ("k.ll", b"\x7fELF\x02\x01", "k.ll: IR is needed, and this is a code object"),
        ("k.ll", b"BC\xc0\xde\x35\x14", "is LLVM bitcode"),
        ("k.ll", b"define amdgpu_kernel void @\"caf\xe9\"() { ret void }", "not UTF-8"),
        ("k.wl", b"kernel @\"caf\xe9\"() {\nreturn\n}", "not UTF-8"),
        ("k.wl", b"wavelift 2\nnews @k", "this is version 2 of the format, and wavelift reads version 1"),
    ] {
        folder.write(name, content);
        folder.refused(&format!("wavelift compile {name} --target gfx1100 -o x"), problem);
    }
    folder.refused("wavelift compile - --target gfx1100 -o x", "<stdin>: it is empty");
    for (content, problem) in [
        (br#"{"kernels": [], "version": 2}"#.to_vec(), "a version 2 launch file, and only version 1"),
        (br#"{"args": [{"f32": -Infinity}]}"#.to_vec(), r#"write "nan" or "inf""#),
        (br#"{"args": [{"f32": NaN}]}"#.to_vec(), r#"write "nan" or "inf""#),
        (utf16("{}", u16::to_le_bytes), "not UTF-8"),
    ] {
        folder.write("launch.json", content);
        folder.refused("wavelift run put.hsaco --launch launch.json", problem);
    }
}

#[test]
fn written_ir_states_its_version() {
    let folder = Folder::with(&[("put.ll", PUT)]);
    assert!(folder.ok("wavelift compile put.ll --target gfx1100 --emit ir -o -").starts_with("wavelift 1\n"));
}

#[test]
fn optimized_ir_keeps_its_target() {
    let text = PUT.replace("store i32 %value", "%lanes = call i32 @llvm.amdgcn.wavefrontsize()\nstore i32 %lanes");
    let folder = Folder::with(&[("put.ll", &text)]);
    for target in ["gfx1100", "gfx1100 --features +wavefrontsize64,+cumode", "gfx942:xnack-"] {
        folder.ok(&format!("wavelift compile put.ll --target {target} --emit ir -o put.wl"));
        let direct = folder.ok(&format!("wavelift compile put.ll --target {target} --emit asm -o -"));
        assert_eq!(folder.ok("wavelift compile put.wl --emit asm -o -"), direct, "{target}");
    }
}
