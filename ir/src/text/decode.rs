//! Bytes as an editor or a shell saves them, to text. Both forms of IR are read through it.

use std::borrow::Cow;

use crate::{Error, ErrorKind, Loc};

const MAX_BYTES: usize = 128 << 20;

/// Reads UTF-8, or UTF-16 after its byte-order mark. Anything malformed becomes U+FFFD: that is harmless in a comment,
/// and the parsers refuse it anywhere else.
pub fn decode<'t>(bytes: &'t [u8], file_name: &str) -> Result<Cow<'t, str>, Error> {
    if bytes.len() > MAX_BYTES {
        let message = format!("{file_name} is larger than the limit of {} MiB", MAX_BYTES >> 20);
        return Err(Error::new(ErrorKind::Limit, Loc::default(), message));
    }
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let units = bytes.as_chunks().0.iter().copied().map(unit);
        char::decode_utf16(units).map(|character| character.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
    };
    let text = match bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes) {
        [0xff, 0xfe, rest @ ..] => Cow::Owned(utf16(rest, u16::from_le_bytes)),
        [0xfe, 0xff, rest @ ..] => Cow::Owned(utf16(rest, u16::from_be_bytes)),
        // The strict check is the faster.
        bytes => str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed),
    };
    Ok(if !text.contains('\n') && text.contains('\r') { text.replace('\r', "\n").into() } else { text })
}
