//! Where instructions come from.

use std::fmt;

use crate::debug::DebugInfo;

/// A line of input, counted from 1 through all the files of a module. 0 is nowhere.
///
/// With its top bit set, it is instead an entry of the module's [`DebugInfo`], which knows the line of input too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Loc(pub u32);

impl Loc {
    const FIRST_ORIGIN: u32 = 1 << 31;

    /// Whether it has debug information.
    pub fn is_origin(self) -> bool {
        self.0 >= Loc::FIRST_ORIGIN
    }

    pub(crate) fn of_origin(index: usize) -> Loc {
        Loc(Loc::FIRST_ORIGIN | index as u32)
    }

    pub(crate) fn origin_index(self) -> Option<usize> {
        self.0.checked_sub(Loc::FIRST_ORIGIN).map(|index| index as usize)
    }
}

/// A place as a user would name it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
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
        write!(f, "{}:{}", self.file.replace(char::is_control, "\u{fffd}"), self.line)?;
        if self.column > 0 { write!(f, ":{}", self.column) } else { Ok(()) }
    }
}

/// Turns a [`Loc`] into a [`Place`].
#[derive(Clone, Debug, Default)]
pub struct Places {
    /// Each input's name and its number of lines.
    pub files: Vec<(String, u32)>,
    pub debug: DebugInfo,
}

impl Places {
    /// The line of IR text.
    pub fn find(&self, loc: Loc) -> Option<Place> {
        self.file_and_line(loc).map(|(file, line)| Place { file: self.files[file].0.clone(), line, column: 0 })
    }

    /// The line of the source program, or else that of the IR text.
    pub fn find_source(&self, loc: Loc) -> Option<Place> {
        let Some(position) = self.debug.position(loc).filter(|position| position.line > 0) else {
            return self.find(loc);
        };
        Some(Place { file: self.debug.paths[position.file].clone(), line: position.line, column: position.column })
    }

    pub(crate) fn file_and_line(&self, loc: Loc) -> Option<(usize, u32)> {
        let mut line = self.debug.input(loc).0;
        for (file, &(_, lines)) in self.files.iter().enumerate() {
            if (1..=lines).contains(&line) {
                return Some((file, line));
            }
            line = line.checked_sub(lines)?;
        }
        None
    }

    /// Takes over the places of another module, and gives what each of its locs has become.
    pub fn append(&mut self, other: Places) -> impl Fn(Loc) -> Loc + use<> {
        let lines = self.files.iter().fold(0u32, |sum, &(_, lines)| sum.saturating_add(lines));
        let origins = self.debug.origin_count();
        let renumber = move |loc: Loc| match (loc.origin_index(), loc.0.checked_add(lines).map(Loc)) {
            (Some(index), _) => Loc::of_origin(origins + index),
            (None, Some(moved)) if loc.0 > 0 && !moved.is_origin() => moved,
            (None, _) => Loc::default(),
        };
        self.files.extend(other.files);
        self.debug.append(other.debug, renumber);
        renumber
    }
}
