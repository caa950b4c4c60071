//! Debug information: where in a source program each instruction comes from, and through which inlined calls.
//!
//! Passes know nothing of it. They hand on each instruction's [`Loc`], which here stands for an [`Origin`], so asking
//! for debug information cannot change the code. Only the inliner makes new origins.

use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};
use hashbrown::HashMap;

use crate::{Function, Loc, Module};

/// Code that is inlined more deeply than this counts as part of the call at this depth.
pub const MAX_INLINE_DEPTH: u32 = 256;
/// Once there are this many origins, inlined code counts as part of its call.
const MAX_ORIGINS: usize = 1 << 23;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct SourceFile(u32);
entity_impl!(SourceFile, "file");

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RoutineId(u32);
entity_impl!(RoutineId, "routine");

/// A function of the source program.
#[derive(Clone, Debug)]
pub struct Routine {
    pub name: String,
    /// Its name for the linker, if that is another.
    pub symbol: Option<String>,
    pub file: SourceFile,
    pub line: u32,
}

/// A point in a routine. A line or a column of 0 is unknown.
#[derive(Clone, Copy, Debug)]
pub struct Position {
    pub routine: RoutineId,
    pub file: SourceFile,
    pub line: u32,
    pub column: u32,
    /// The call that this copy of the routine has replaced, or nowhere.
    pub inlined_at: Loc,
}

#[derive(Clone, Copy, Debug)]
struct Origin {
    /// The line of IR text, which is what errors name.
    input: Loc,
    position: Position,
    /// How many inlined calls lead to it.
    depth: u32,
}

#[derive(Clone, Debug, Default)]
pub struct DebugInfo {
    pub paths: PrimaryMap<SourceFile, String>,
    pub routines: PrimaryMap<RoutineId, Routine>,
    origins: Vec<Origin>,
}

impl DebugInfo {
    pub fn position(&self, loc: Loc) -> Option<&Position> {
        self.origin(loc).map(|origin| &origin.position)
    }

    /// The line of IR text behind `loc`.
    pub fn input(&self, loc: Loc) -> Loc {
        self.origin(loc).map_or(loc, |origin| origin.input)
    }

    fn origin(&self, loc: Loc) -> Option<&Origin> {
        self.origins.get(loc.origin_index()?)
    }

    /// A new `Loc` for something on the line `input` of IR text.
    pub fn add(&mut self, input: Loc, position: Position) -> Loc {
        self.origins.push(self.new_origin(input, position));
        Loc::of_origin(self.origins.len() - 1)
    }

    /// Corrects the position that `loc` was added with. Nothing may be inlined at it yet.
    pub fn set(&mut self, loc: Loc, position: Position) {
        if let Some(index) = loc.origin_index() {
            self.origins[index] = self.new_origin(self.origins[index].input, position);
        }
    }

    fn new_origin(&self, input: Loc, position: Position) -> Origin {
        match self.origin(position.inlined_at) {
            Some(call) if call.depth == MAX_INLINE_DEPTH => Origin { input, ..*call },
            call => Origin { input, position, depth: call.map_or(0, |call| call.depth + 1) },
        }
    }

    /// The `Loc` for a copy of what is at `loc`, inlined at `call`. `copies` holds the earlier answers for that call.
    pub fn inline(&mut self, loc: Loc, call: Loc, copies: &mut HashMap<Loc, Loc>) -> Loc {
        let Some(&Origin { input, position, .. }) = self.origin(loc) else { return loc };
        if let Some(&copy) = copies.get(&loc) {
            return copy;
        }
        if self.origins.len() >= MAX_ORIGINS {
            return call;
        }
        // The recursion is no deeper than `MAX_INLINE_DEPTH`.
        let is_inlined = position.inlined_at.is_origin();
        let inlined_at = if is_inlined { self.inline(position.inlined_at, call, copies) } else { call };
        let copy = self.add(input, Position { inlined_at, ..position });
        copies.insert(loc, copy);
        copy
    }

    pub(crate) fn origin_count(&self) -> usize {
        self.origins.len()
    }

    /// Takes over the tables of another module, whose locs become what `renumber` says.
    pub(crate) fn append(&mut self, other: DebugInfo, renumber: impl Fn(Loc) -> Loc) {
        let (paths, routines) = (self.paths.len(), self.routines.len());
        let file = |file: SourceFile| SourceFile::new(paths + file.index());
        for (_, path) in other.paths {
            self.paths.push(path);
        }
        for (_, routine) in other.routines {
            self.routines.push(Routine { file: file(routine.file), ..routine });
        }
        self.origins.extend(other.origins.into_iter().map(|Origin { input, position, depth }| {
            let routine = RoutineId::new(routines + position.routine.index());
            let inlined_at = renumber(position.inlined_at);
            let position = Position { routine, file: file(position.file), inlined_at, ..position };
            Origin { input: renumber(input), position, depth }
        }));
    }
}

impl Module {
    /// Gives debug information to each function that has none, with the IR text itself as its source.
    pub fn describe_by_own_lines(&mut self) {
        let places = &mut self.places;
        // The last stands for functions that come from no text.
        let names = places.files.iter().map(|(name, _)| name.clone()).chain([String::new()]);
        let files: Vec<SourceFile> = names.map(|name| places.debug.paths.push(name)).collect();
        let lacks_origin = |func: &&mut Function| !func.is_declaration() && !func.loc.is_origin();
        for func in self.functions.values_mut().filter(lacks_origin) {
            let (file, line) = places.file_and_line(func.loc).unwrap_or((files.len() - 1, 0));
            let routine = Routine { name: func.name.clone(), symbol: None, file: files[file], line };
            let routine = places.debug.routines.push(routine);
            let start = Position { routine, file: files[file], line, column: 0, inlined_at: Loc::default() };
            let mut last = (func.loc, places.debug.add(func.loc, start));
            func.loc = last.1;
            for loc in func.locs_mut() {
                if *loc == last.0 {
                    *loc = last.1;
                } else if let Some((file, line)) = places.file_and_line(*loc).filter(|_| !loc.is_origin()) {
                    last = (*loc, places.debug.add(*loc, Position { file: files[file], line, ..start }));
                    *loc = last.1;
                }
            }
        }
    }
}

impl Function {
    /// The place of each value and terminator.
    pub fn locs_mut(&mut self) -> impl Iterator<Item = &mut Loc> {
        let terminators = self.blocks.values_mut().map(|block| &mut block.terminator.loc);
        self.values.values_mut().map(|inst| &mut inst.loc).chain(terminators)
    }
}
