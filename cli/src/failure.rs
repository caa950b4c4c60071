//! Why a command exits with status 1.

use std::fmt::{self, Display};
use std::io;
use std::path::Path;

/// A message for standard error.
#[derive(Debug)]
pub struct Failure(pub String);

impl Failure {
    /// Blames a file.
    pub fn in_file(path: &Path, problem: impl Display) -> Failure {
        Failure(format!("{}: {problem}", path.display()))
    }
}

impl Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl From<wavelift::Error> for Failure {
    fn from(error: wavelift::Error) -> Failure {
        Failure(error.to_string())
    }
}

/// For errors on standard output, such as a closed pipe. Any other file is named with [`Failure::in_file`].
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Failure {
        Failure(format!("cannot write the output: {error}"))
    }
}
