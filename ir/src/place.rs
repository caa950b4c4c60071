//! Where instructions come from.

use std::fmt;

/// A line of input, counted from 1 through all the files of a module. 0 is nowhere.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Loc(pub u32);

/// A place as a user would name it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Place {
    /// The name under which the input was read, or a source file that its debug information names.
    pub file: String,
    /// Counted from 1.
    pub line: u32,
    /// Counted from 1, or 0 if unknown.
    pub column: u32,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)?;
        if self.column > 0 { write!(f, ":{}", self.column) } else { Ok(()) }
    }
}

/// Turns a [`Loc`] into a [`Place`].
#[derive(Clone, Debug, Default)]
pub struct Places {
    /// Each input's name and its number of lines.
    pub files: Vec<(String, u32)>,
}

impl Places {
    pub fn find(&self, loc: Loc) -> Option<Place> {
        let mut line = loc.0;
        for (file, lines) in &self.files {
            if (1..=*lines).contains(&line) {
                return Some(Place { file: file.clone(), line, column: 0 });
            }
            line = line.checked_sub(*lines)?;
        }
        None
    }
}
