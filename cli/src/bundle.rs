//! clang's offload bundle: code objects for several targets in one file, from which HIP picks the one for its GPU.
//!
//! After the magic comes the number of entries, and for each its offset, its size, the length of its ID and that ID.
//! Every number has 64 bits and is little-endian.

use wavelift::Target;

const MAGIC: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";
const COMPRESSED_MAGIC: &[u8] = b"CCOB";
/// The format wants one entry for the host. As in what `hipcc --genco` writes, it is empty.
const HOST_ID: &str = "host-x86_64-unknown-linux-gnu-";
const DEVICE_ID_START: &str = "hipv4-amdgcn-amd-amdhsa--";
const ALIGN: usize = 4096;

/// Refuses two targets that one GPU could both match.
pub fn check(targets: &[Target]) -> Result<(), String> {
    let settings = |target: &Target| target.to_string().replace(['+', '-'], "");
    for (index, one) in targets.iter().enumerate() {
        for other in targets[..index].iter().filter(|other| other.processor() == one.processor()) {
            if one.to_string() == other.to_string() || settings(one) != settings(other) {
                return Err(format!("{other} and {one} cannot share a bundle, since one GPU could match both"));
            }
        }
    }
    Ok(())
}

pub fn write(objects: &[(Target, Vec<u8>)]) -> Vec<u8> {
    let devices = objects.iter().map(|(target, bytes)| (format!("{DEVICE_ID_START}{target}"), &bytes[..]));
    let entries = Vec::from_iter([(HOST_ID.to_owned(), &[][..])].into_iter().chain(devices));
    let mut header = [MAGIC, &(entries.len() as u64).to_le_bytes()].concat();
    let mut file = vec![0; header.len() + entries.iter().map(|(id, _)| 3 * 8 + id.len()).sum::<usize>()];
    for (id, bytes) in entries {
        file.resize(file.len().next_multiple_of(ALIGN), 0);
        header.extend([file.len(), bytes.len(), id.len()].into_iter().flat_map(|number| (number as u64).to_le_bytes()));
        header.extend(id.bytes());
        file.extend_from_slice(bytes);
    }
    file[..header.len()].copy_from_slice(&header);
    file
}

/// Whether it is a code object or a bundle of them, rather than text.
pub fn is_compiled(file: &[u8]) -> bool {
    file.starts_with(b"\x7fELF") || is_bundle(file)
}

fn is_bundle(file: &[u8]) -> bool {
    file.starts_with(MAGIC) || file.starts_with(COMPRESSED_MAGIC)
}

/// The code object for `wanted`, which a bundle of one does not need. Any other file is given back as it is.
pub fn pick<'a>(file: &'a [u8], wanted: Option<&str>) -> Result<&'a [u8], String> {
    if !is_bundle(file) {
        return Ok(file);
    }
    let entries = read(file).ok_or("the bundle is cut short or compressed; clang-offload-bundler can unpack it")?;
    let wanted = wanted.map(str::parse::<Target>).transpose().map_err(|error| error.to_string())?;
    let wanted = wanted.map(|target| target.to_string());
    let fits = |id: &str| wanted.as_deref().is_none_or(|wanted| id == wanted || id.split(':').next() == Some(wanted));
    match Vec::from_iter(entries.iter().filter(|(id, _)| fits(id)))[..] {
        [&(_, bytes)] => Ok(bytes),
        _ => Err(format!("choose one of {:?} with --target", Vec::from_iter(entries.iter().map(|(id, _)| id)))),
    }
}

/// Each AMDGPU entry's target ID and bytes.
fn read(file: &[u8]) -> Option<Vec<(&str, &[u8])>> {
    let number = |rest: &mut &[u8]| usize::try_from(u64::from_le_bytes(rest.split_off(..8)?.try_into().ok()?)).ok();
    let (mut rest, mut entries) = (file.strip_prefix(MAGIC)?, Vec::new());
    for _ in 0..number(&mut rest)? {
        let (offset, size, length) = (number(&mut rest)?, number(&mut rest)?, number(&mut rest)?);
        let (id, bytes) = (str::from_utf8(rest.split_off(..length)?).ok()?, file.get(offset..)?.get(..size)?);
        entries.extend(id.split_once("-amdhsa-").map(|(_, target)| (target.trim_start_matches('-'), bytes)));
    }
    Some(entries)
}
