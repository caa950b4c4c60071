//! The header is committed, so that users need no cbindgen.

use std::path::Path;

#[test]
fn the_header_is_current() -> Result<(), Box<dyn std::error::Error>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(folder.join("cbindgen.toml"))?;
    let mut generated = Vec::new();
    cbindgen::Builder::new().with_config(config).with_src(folder.join("src/lib.rs")).generate()?.write(&mut generated);

    let header = folder.join("include/wavelift.h");
    if std::env::var_os("UPDATE_HEADER").is_some() {
        std::fs::write(&header, &generated)?;
    }
    let committed = std::fs::read_to_string(header)?.replace("\r\n", "\n");
    assert!(committed.as_bytes() == generated, "run `UPDATE_HEADER=1 cargo test -p wavelift-capi`");
    Ok(())
}
