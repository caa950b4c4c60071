//! The reader.
//!
//! LLVM IR may use a thing before defining it, so a first pass ([`outline`]) notes where each top-level entity starts
//! and jumps over its brackets. Signatures, variables and bodies are then read once, straight into wavelift's IR. Named
//! types, declarations, attribute groups and metadata are read only if something refers to them.
//!
//! Only types and constants recurse, and [`limits::NESTING`] bounds both.

mod attributes;
mod body;
mod call;
mod constant;
mod cursor;
mod debug;
mod expand;
mod globals;
mod instruction;
mod intrinsic;
mod limits;
mod locals;
mod memory;
mod metadata;
mod number;
mod outline;
mod signature;
mod types;
mod vector;

use smallvec::SmallVec;
use wavelift_ir::{Block, Builder, Error, ErrorKind, Flags, FpMode, Function, Loc, Module, Value};

use self::cursor::{Cursor, Mark};
use crate::Options;

type Result<T, E = Error> = std::result::Result<T, E>;

/// The members of an aggregate in order, or one value.
type Values = SmallVec<[Value; 4]>;

struct Reader<'t> {
    cursor: Cursor<'t>,
    default_mode: FpMode,
    module: Module,
    outline: outline::Outline<'t>,
    types: types::Types,
    cache: metadata::Cache<'t>,
    debug_info: bool,
    sources: debug::Sources,
    /// How deep the type or constant being read is nested.
    depth: u32,
    /// What has been made so far, against [`limits::VALUES`] and [`limits::DATA_BYTES`].
    values_made: usize,
    data_made: u64,
    refusals: usize,

    func: Function,
    body: body::Body<'t>,
    /// Where instructions go, and what they are given.
    block: Block,
    loc: Loc,
    flags: Flags,
    mode: FpMode,
    /// Where the instruction or entity being read starts.
    start: usize,
}

pub(crate) fn read(text: &str, file: &str, options: &Options) -> Result<Module> {
    // The magic numbers of bitcode and of its wrapper, once they have been decoded as text.
    if text.starts_with("BC\u{FFFD}") || text.starts_with("\u{FFFD}\u{FFFD}\x17\x0B") {
        let message = format!("{file} is LLVM bitcode; get text with `llvm-dis`, or with `clang -S -emit-llvm`");
        return Err(Error::unsupported(Loc::default(), message));
    }
    let mut reader = Reader {
        cursor: Cursor::new(text.strip_prefix('\u{FEFF}').unwrap_or(text), file),
        default_mode: options.default_mode,
        module: Module::default(),
        outline: Default::default(),
        types: Default::default(),
        cache: Default::default(),
        debug_info: options.debug_info,
        sources: Default::default(),
        depth: 0,
        values_made: 0,
        data_made: 0,
        refusals: 0,
        func: Function::default(),
        body: Default::default(),
        block: Function::ENTRY,
        loc: Loc::default(),
        flags: Flags::empty(),
        mode: options.default_mode,
        start: 0,
    };
    reader.read_outline()?;
    reader.module.places.files.push((file.to_owned(), reader.cursor.mark().line));
    reader.read_module_flags()?;
    reader.read_definitions()?;
    Ok(reader.module)
}

impl Reader<'_> {
    #[inline]
    fn build(&mut self) -> Builder<'_> {
        Builder { func: &mut self.func, block: self.block, loc: self.loc, flags: self.flags, mode: self.mode }
    }

    /// Reads something elsewhere in the text, and comes back.
    fn visit<T>(&mut self, mark: Mark, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (back, start) = (self.cursor.mark(), std::mem::replace(&mut self.start, mark.at));
        self.cursor.seek(mark);
        let result = self.nested(read)?;
        self.cursor.seek(back);
        self.start = start;
        Ok(result)
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= limits::NESTING {
            return Err(self.too_deep());
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    /// A library has many functions, and one that is unsupported matters only to its users.
    fn may_set_aside(&mut self, error: &Error) -> bool {
        self.refusals += 1;
        error.kind() == ErrorKind::Unsupported && self.refusals <= limits::REFUSALS
    }

    fn too_deep(&self) -> Error {
        self.limit(format!("a type or constant contains itself, or is nested more than {} deep", limits::NESTING))
    }

    /// Counts `more` values towards the limit, since a short text can stand for many.
    #[inline]
    fn charge(&mut self, more: usize) -> Result<()> {
        self.values_made += more;
        if self.values_made + self.func.values.len() > limits::VALUES {
            return Err(self.limit(format!("the module has more than {} values", limits::VALUES)));
        }
        Ok(())
    }

    #[cold]
    fn invalid(&self, message: impl Into<String>) -> Error {
        self.cursor.error_at(self.start, ErrorKind::Invalid, message.into())
    }

    #[cold]
    fn limit(&self, message: impl Into<String>) -> Error {
        self.cursor.error_at(self.start, ErrorKind::Limit, message.into())
    }

    #[cold]
    fn unsupported(&self, what: impl std::fmt::Display) -> Error {
        self.cursor.unsupported_at(self.start, what)
    }

    #[inline]
    fn require(&self, holds: bool, rule: &str) -> Result<()> {
        if holds { Ok(()) } else { Err(self.invalid(rule)) }
    }
}
