//! `!dbg`: the locations, scopes and files of a source program. They are read only if debug information is asked for.
//!
//! A reference to a node that is missing, is of the wrong kind or contains itself gives no location, as it does in IR
//! that was cut down by hand. Chains of scopes and of inlined calls may be of any length, so they are walked in loops.

use hashbrown::{HashMap, HashSet};
use wavelift_ir::Loc;
use wavelift_ir::debug::{Position, Routine, RoutineId, SourceFile};

use super::cursor::{Mark, unescape};
use super::{Reader, Result};

/// A path is copied for each place that is reported. No system opens a longer one.
const MAX_PATH_BYTES: usize = 32 << 10;

/// What each node has given, by where it starts.
#[derive(Default)]
pub(super) struct Sources {
    /// What an instruction of the current function has until its `!dbg` is read; none if the function has no `!dbg`.
    pub unknown: Option<Position>,
    /// The routines that are some function's own. As in LLVM, none may be that of two.
    attached: HashSet<RoutineId>,
    locations: HashMap<usize, Option<Position>>,
    calls: HashMap<usize, Loc>,
    scopes: HashMap<usize, Option<(RoutineId, SourceFile)>>,
    files: HashMap<usize, Option<SourceFile>>,
}

/// The fields that matter of a node such as `!DILocation(...)`.
#[derive(Default)]
struct Node<'t> {
    kind: &'t str,
    name: &'t str,
    linkage_name: &'t str,
    directory: &'t str,
    line: u32,
    column: u32,
    file: Option<Mark>,
    scope: Option<Mark>,
    inlined_at: Option<Mark>,
}

fn text(escaped: &str) -> String {
    String::from_utf8_lossy(&unescape(escaped)).into_owned()
}

impl<'t> Reader<'t> {
    /// Reads the `!dbg` of the function at `loc`, and gives the function's new place.
    pub(super) fn function_source(&mut self, loc: Loc) -> Result<Loc> {
        let node = self.attached_node()?;
        let scope = self.scope(node)?.filter(|&(routine, _)| self.sources.attached.insert(routine));
        let Some((routine, file)) = scope else { return Ok(loc) };
        let debug = &mut self.module.places.debug;
        let line = debug.routines[routine].line;
        Ok(debug.add(debug.input(loc), Position { routine, file, line, column: 0, inlined_at: Loc::default() }))
    }

    /// Reads the `!dbg` of the current instruction.
    pub(super) fn instruction_source(&mut self) -> Result<()> {
        if let Some(node) = self.attached_node()?
            && let Some(position) = self.location(node)?
        {
            self.module.places.debug.set(self.loc, position);
        }
        Ok(())
    }

    fn attached_node(&mut self) -> Result<Option<Mark>> {
        let mark = self.cursor.mark();
        if self.at_reference() { self.reference() } else { self.skip_metadata().map(|()| Some(mark)) }
    }

    fn reference(&mut self) -> Result<Option<Mark>> {
        self.cursor.advance(1);
        self.cursor.number().map(|number| self.numbered_node(number))
    }

    fn node(&mut self, mark: Mark) -> Result<Node<'t>> {
        self.visit(mark, |this| {
            this.cursor.expect(b'!')?;
            let mut node = Node { kind: this.cursor.word(), ..Node::default() };
            if this.cursor.eat(b'(') {
                while !this.cursor.eat(b')') {
                    this.field(&mut node)?;
                }
            }
            Ok(node)
        })
    }

    fn field(&mut self, node: &mut Node<'t>) -> Result<()> {
        let key = self.cursor.word();
        self.cursor.expect(b':')?;
        match key {
            "line" => node.line = self.cursor.number()?.try_into().unwrap_or(0),
            "column" => node.column = self.cursor.number()?.try_into().unwrap_or(0),
            "name" | "filename" => node.name = self.cursor.string()?,
            "linkageName" => node.linkage_name = self.cursor.string()?,
            "directory" => node.directory = self.cursor.string()?,
            "file" if self.at_reference() => node.file = self.reference()?,
            "scope" if self.at_reference() => node.scope = self.reference()?,
            "inlinedAt" if self.at_reference() => node.inlined_at = self.reference()?,
            _ => {}
        }
        while !self.cursor.eat(b',') && self.cursor.peek() != b')' {
            self.cursor.skip_token()?;
        }
        Ok(())
    }

    fn location(&mut self, mark: Mark) -> Result<Option<Position>> {
        let (mut chain, mut next) = (Vec::new(), Some(mark));
        while let Some(mark) = next.filter(|mark| !self.sources.locations.contains_key(&mark.at)) {
            self.sources.locations.insert(mark.at, None);
            let node = self.node(mark)?;
            next = node.inlined_at;
            chain.push((mark, node));
        }
        for (mark, node) in chain.into_iter().rev().filter(|(_, node)| node.kind == "DILocation") {
            let inlined_at = node.inlined_at.map_or(Some(Loc::default()), |call| self.call_site(call));
            if let (Some((routine, file)), Some(inlined_at)) = (self.scope(node.scope)?, inlined_at) {
                let position = Position { routine, file, line: node.line, column: node.column, inlined_at };
                self.sources.locations.insert(mark.at, Some(position));
            }
        }
        Ok(self.sources.locations[&mark.at])
    }

    /// The one `Loc` of a location that has been read, which tells this inlined call from every other.
    fn call_site(&mut self, mark: Mark) -> Option<Loc> {
        let position = self.sources.locations[&mark.at]?;
        let debug = &mut self.module.places.debug;
        Some(*self.sources.calls.entry(mark.at).or_insert_with(|| debug.add(Loc(mark.line), position)))
    }

    /// The routine that a scope is part of, and the file that its lines are in.
    fn scope(&mut self, mut next: Option<Mark>) -> Result<Option<(RoutineId, SourceFile)>> {
        let mut chain = Vec::new();
        while let Some(mark) = next.filter(|mark| !self.sources.scopes.contains_key(&mark.at)) {
            self.sources.scopes.insert(mark.at, None);
            let node = self.node(mark)?;
            next = node.scope.filter(|_| matches!(node.kind, "DILexicalBlock" | "DILexicalBlockFile"));
            chain.push((mark, node));
        }
        let mut scope = next.and_then(|mark| self.sources.scopes[&mark.at]);
        for (mark, node) in chain.into_iter().rev() {
            let file = self.source_file(node.file)?;
            scope = match node.kind {
                "DISubprogram" => file.map(|file| (self.add_routine(&node, file), file)),
                _ => scope.map(|(routine, outer_file)| (routine, file.unwrap_or(outer_file))),
            };
            self.sources.scopes.insert(mark.at, scope);
        }
        Ok(scope)
    }

    fn add_routine(&mut self, node: &Node, file: SourceFile) -> RoutineId {
        let name = if node.name.is_empty() { node.linkage_name } else { node.name };
        let symbol = Some(node.linkage_name).filter(|&symbol| !symbol.is_empty() && symbol != name).map(text);
        self.module.places.debug.routines.push(Routine { name: text(name), symbol, file, line: node.line })
    }

    fn source_file(&mut self, mark: Option<Mark>) -> Result<Option<SourceFile>> {
        let Some(mark) = mark else { return Ok(None) };
        if let Some(&file) = self.sources.files.get(&mark.at) {
            return Ok(file);
        }
        let node = self.node(mark)?;
        let (directory, name) = (text(node.directory), text(node.name));
        // The IR may come from another system than this one.
        let is_absolute = matches!(name.as_bytes(), [b'/' | b'\\', ..] | [_, b':', b'/' | b'\\', ..]);
        let path = match is_absolute || directory.is_empty() {
            true => name,
            false => format!("{}/{name}", directory.trim_end_matches(['/', '\\'])),
        };
        let file =
            (node.kind == "DIFile" && path.len() <= MAX_PATH_BYTES).then(|| self.module.places.debug.paths.push(path));
        self.sources.files.insert(mark.at, file);
        Ok(file)
    }
}
