//! Errors.

use std::ffi::{CString, c_char};
use std::ptr;

use crate::c_string;

/// Whose problem an error is. Later versions may add kinds.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum ErrorKind {
    /// The text cannot be read.
    Syntax = 1,
    /// The IR, an option or an argument breaks a rule.
    Invalid = 2,
    /// It is valid, but wavelift or the target cannot do it.
    Unsupported = 3,
    /// It is past a limit of wavelift or of the target.
    Limit = 4,
    /// A bug in wavelift. The compiler can still be used.
    Internal = 5,
}

/// Why a call failed. Only the library makes these, and later versions may add fields at the end.
#[repr(C)]
pub struct Error {
    /// Whose problem it is.
    pub kind: ErrorKind,
    /// All that is known, for a person to read: the place, the function, the message and the line of text.
    pub text: *const c_char,
    /// What is wrong, without the place.
    pub message: *const c_char,
    /// The name of the input in which it was found, or NULL if it has no place.
    pub file: *const c_char,
    /// Counted from 1, or 0 if unknown.
    pub line: u32,
    /// Counted from 1, or 0 if unknown.
    pub column: u32,
}

impl Error {
    /// The caller broke a rule of the header.
    pub(crate) fn misuse(message: &str) -> Box<Error> {
        Error::new(ErrorKind::Invalid, message, message, None)
    }

    fn new(kind: ErrorKind, text: &str, message: &str, place: Option<&wavelift::Place>) -> Box<Error> {
        let own = |text: &str| c_string(text).into_raw().cast_const();
        let (file, line, column) = place.map_or((ptr::null(), 0, 0), |at| (own(&at.file), at.line, at.column));
        Box::new(Error { kind, text: own(text), message: own(message), file, line, column })
    }
}

impl From<wavelift::Error> for Box<Error> {
    fn from(error: wavelift::Error) -> Box<Error> {
        let kind = match error.kind() {
            wavelift::ErrorKind::Syntax => ErrorKind::Syntax,
            wavelift::ErrorKind::Invalid => ErrorKind::Invalid,
            wavelift::ErrorKind::Unsupported => ErrorKind::Unsupported,
            wavelift::ErrorKind::Limit => ErrorKind::Limit,
            _ => ErrorKind::Internal,
        };
        Error::new(kind, &error.to_string(), error.message(), error.place())
    }
}

impl Drop for Error {
    fn drop(&mut self) {
        for text in [self.text, self.message, self.file].into_iter().filter(|text| !text.is_null()) {
            // SAFETY: `new` got each from `CString::into_raw`, and C only reads them.
            drop(unsafe { CString::from_raw(text.cast_mut()) });
        }
    }
}

/// Frees an error and its strings. NULL is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn wavelift_error_free(error: Option<Box<Error>>) {
    drop(error);
}
