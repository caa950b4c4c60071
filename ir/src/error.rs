//! Why an input was refused.

use std::fmt;

use crate::{Loc, Place, Places};

/// Whose problem an error is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The text cannot be read.
    Syntax,
    /// The IR or an option breaks a rule.
    Invalid,
    /// It is valid, but wavelift or the target cannot do it.
    Unsupported,
    /// It is past a limit of wavelift or of the target.
    Limit,
    /// A bug in wavelift.
    Internal,
}

/// Why an input was refused, and where. `Display` gives the place, the function, the message and the line of text.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

/// Boxed, so that results stay small.
#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    loc: Loc,
    place: Option<Place>,
    function: Option<String>,
    excerpt: Option<String>,
}

/// For the compiler's own crates. The `wavelift` crate exports this type, but does not promise these.
#[doc(hidden)]
impl Error {
    pub fn new(kind: ErrorKind, loc: Loc, message: impl Into<String>) -> Error {
        Error(Box::new(Details { kind, message: message.into(), loc, place: None, function: None, excerpt: None }))
    }

    pub fn unsupported(loc: Loc, message: impl Into<String>) -> Error {
        Error::new(ErrorKind::Unsupported, loc, message)
    }

    /// Adds an exact place, and the line of text there.
    pub fn at(mut self, place: Place, line: &str) -> Error {
        self.0.place = Some(place);
        self.0.excerpt = Some(line.to_owned());
        self
    }

    pub fn in_function(mut self, name: &str) -> Error {
        self.0.function.get_or_insert_with(|| name.to_owned());
        self
    }

    /// Looks up the place, unless it is known already.
    pub fn located(mut self, places: &Places) -> Error {
        self.0.place = self.0.place.take().or_else(|| places.find(self.0.loc));
        self
    }
}

impl Error {
    /// Whose problem it is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// What is wrong, without the place. The words may change from one release to the next.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The function in which it was found, if any.
    pub fn function(&self) -> Option<&str> {
        self.0.function.as_deref()
    }

    /// Where in the input it was found, if that is known.
    pub fn place(&self) -> Option<&Place> {
        self.0.place.as_ref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { message, place, function, excerpt, .. } = &*self.0;
        if let Some(place) = place {
            write!(f, "{place}: ")?;
        }
        if let Some(function) = function {
            write!(f, "in function {function:?}: ")?;
        }
        f.write_str(message)?;
        excerpt.as_ref().map_or(Ok(()), |line| write!(f, "\n  {}", line.trim()))
    }
}

impl std::error::Error for Error {}
