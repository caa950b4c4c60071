//! Reading and writing whole files.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use crate::failure::Failure;

/// More than the library takes as text, and than the emulator loads.
const MAX_INPUT_BYTES: u64 = 256 << 20;

/// What messages call an input.
pub fn input_name(path: &Path) -> String {
    if path == "-" { "<stdin>".into() } else { path.display().to_string() }
}

/// The content of a file, or of standard input if `path` is `-`.
pub fn read_input(path: &Path) -> Result<Vec<u8>, Failure> {
    let read = match path == "-" {
        true => read_limited(io::stdin(), 0),
        false => File::open(path).and_then(|file| read_limited(&file, file.metadata()?.len())),
    };
    read.map_err(|error| Failure(format!("{}: {error}", input_name(path))))
}

/// `size` is 0 for a pipe or a device, which may have no end.
fn read_limited(input: impl Read, size: u64) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::other(format!("it is larger than the limit of {} MiB", MAX_INPUT_BYTES >> 20));
    if size > MAX_INPUT_BYTES {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(size as usize);
    input.take(MAX_INPUT_BYTES + 1).read_to_end(&mut bytes)?;
    match bytes.len() as u64 {
        // As when the compiler before us in a pipeline has failed.
        0 => Err(io::Error::other("it is empty")),
        1..=MAX_INPUT_BYTES => Ok(bytes),
        _ => Err(too_large()),
    }
}

/// Writes beside the file and then renames, so that the file is never seen in part.
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Renaming would put a plain file in the place of a device, a pipe or a link.
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let existing = path.symlink_metadata().ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        return std::fs::write(path, bytes);
    }
    let folder = path.parent().unwrap_or(Path::new(""));
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    file.as_file_mut().write_all(bytes)?;
    existing.map_or(Ok(()), |existing| file.as_file().set_permissions(existing.permissions()))?;
    file.persist(path).map(drop).map_err(|error| error.error)
}
