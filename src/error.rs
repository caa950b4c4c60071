//! Errors that have no place in the input.

use wavelift_ir::Loc;

use crate::{Error, ErrorKind};

pub(crate) fn unplaced(kind: ErrorKind, message: impl ToString) -> Error {
    Error::new(kind, Loc::default(), message.to_string())
}

/// An option or a target breaks a rule.
pub(crate) fn invalid(message: impl ToString) -> Error {
    unplaced(ErrorKind::Invalid, message)
}
