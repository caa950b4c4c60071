//! The first pass: where each top-level entity starts.

use hashbrown::HashMap;
use wavelift_ir::{ErrorKind, Symbol};

use super::cursor::{Mark, Name, shorten};
use super::intrinsic::Known;
use super::types::Ty;
use super::{Reader, Result};

/// Something that is read when first needed.
#[derive(Clone, Copy)]
pub(super) enum Lazy<T> {
    At(Mark),
    Read(T),
}

/// What an `@name` stands for.
#[derive(Clone, Copy)]
pub(super) enum Entity {
    /// After `define` or `declare`, not read yet.
    Function(Mark),
    /// Not read yet.
    Variable,
    /// At the constant that it stands for.
    Alias(Mark),
    Symbol(Symbol),
    Intrinsic(Known),
}

#[derive(Default)]
pub(super) struct Outline<'t> {
    pub types: HashMap<Name<'t>, Lazy<Ty>>,
    pub entities: HashMap<Name<'t>, Entity>,
    /// Each defined function, and how long its text is.
    pub functions: Vec<(Name<'t>, Mark, usize)>,
    /// Each variable, and where its text ends.
    pub variables: Vec<(Name<'t>, Mark, usize)>,
    pub attribute_groups: HashMap<u64, Mark>,
    /// Sorted by number.
    pub metadata: Vec<(u64, Mark)>,
    pub module_flags: Option<Mark>,
}

impl<'t> Reader<'t> {
    pub(super) fn read_outline(&mut self) -> Result<()> {
        while !self.cursor.at_end() {
            self.start = self.cursor.at();
            match self.cursor.peek() {
                b'!' => self.outline_metadata()?,
                b'%' => {
                    let name = self.cursor.name(b'%')?;
                    self.cursor.expect(b'=')?;
                    self.cursor.expect_word("type")?;
                    if self.outline.types.insert(name, Lazy::At(self.cursor.mark())).is_some() {
                        return Err(self.invalid(format!("the type %{name} is defined twice")));
                    }
                    self.skip_entity()?;
                }
                b'@' => {
                    let name = self.cursor.name(b'@')?;
                    self.cursor.expect(b'=')?;
                    self.add_entity(name, Entity::Variable)?;
                    let mark = self.cursor.mark();
                    self.skip_entity()?;
                    self.outline.variables.push((name, mark, self.cursor.at()));
                }
                // A comdat, or an entry of a ThinLTO summary.
                b'$' | b'^' => {
                    self.cursor.advance(1);
                    self.skip_entity()?;
                }
                _ => self.outline_keyword()?,
            }
        }
        self.outline.metadata.sort_unstable_by_key(|&(number, _)| number);
        Ok(())
    }

    fn outline_keyword(&mut self) -> Result<()> {
        let mark = self.cursor.mark();
        match self.cursor.word() {
            "define" => self.outline_function(true),
            "declare" => self.outline_function(false),
            "attributes" => {
                self.cursor.expect(b'#')?;
                let number = self.cursor.number()?;
                self.cursor.expect(b'=')?;
                if self.outline.attribute_groups.insert(number, self.cursor.mark()).is_some() {
                    return Err(self.invalid(format!("the attribute group #{number} is defined twice")));
                }
                self.cursor.skip_group()
            }
            "target" if self.cursor.eat_word("triple") => {
                self.cursor.expect(b'=')?;
                let triple = self.cursor.string()?;
                self.set_triple(triple)
            }
            "target" => self.cursor.expect_word("datalayout").and_then(|()| self.skip_assigned_string()),
            "source_filename" => self.skip_assigned_string(),
            "uselistorder" | "uselistorder_bb" => self.skip_entity(),
            "module" => Err(self.unsupported("module-level assembly")),
            _ => {
                self.cursor.seek(mark);
                Err(self.cursor.expected("a function, variable, type or metadata"))
            }
        }
    }

    fn skip_assigned_string(&mut self) -> Result<()> {
        self.cursor.expect(b'=')?;
        self.cursor.string().map(drop)
    }

    fn set_triple(&mut self, triple: &str) -> Result<()> {
        let mut parts = triple.split('-');
        let (arch, os) = (parts.next().unwrap_or(""), parts.nth(1).unwrap_or(""));
        let is_amdgpu = arch == "amdgcn" || arch.starts_with("amdgpu");
        if !(triple.is_empty() || is_amdgpu && matches!(os, "" | "unknown" | "amdhsa")) {
            let message = format!("the target triple is {:?}; wavelift takes amdgcn-amd-amdhsa", shorten(triple));
            return Err(self.cursor.error_at(self.start, ErrorKind::Unsupported, message));
        }
        if arch.contains('.') {
            self.module.target = Some(triple.to_owned());
        }
        Ok(())
    }

    fn add_entity(&mut self, name: Name<'t>, entity: Entity) -> Result<()> {
        match self.outline.entities.insert(name, entity) {
            None => Ok(()),
            Some(_) => Err(self.invalid(format!("@{name} is defined twice"))),
        }
    }

    fn outline_function(&mut self, defined: bool) -> Result<()> {
        let mark = self.cursor.mark();
        while self.cursor.peek() != b'@' {
            self.cursor.skip_token().map_err(|_| self.cursor.expected("the function's name"))?;
        }
        let name = self.cursor.name(b'@')?;
        self.cursor.skip_group()?;
        if !defined {
            // A call says all that matters of an intrinsic.
            if !is_intrinsic(name) {
                self.add_entity(name, Entity::Function(mark))?;
            }
            return self.skip_entity();
        }
        self.require(!is_intrinsic(name), "an intrinsic cannot be defined")?;
        while self.cursor.peek() != b'{' {
            if self.cursor.eat_word("prefix") || self.cursor.eat_word("prologue") {
                return Err(self.unsupported("prefix or prologue data"));
            }
            // Attached metadata may have braces of its own.
            if self.cursor.peek() == b'!' && self.cursor.peek_at(1) == b'{' {
                self.cursor.advance(1);
            }
            self.cursor.skip_token().map_err(|_| self.cursor.expected("the function's body"))?;
        }
        self.cursor.skip_group()?;
        self.outline.functions.push((name, mark, self.cursor.at() - mark.at));
        self.add_entity(name, Entity::Function(mark))
    }

    fn outline_metadata(&mut self) -> Result<()> {
        self.cursor.advance(1);
        let name = self.cursor.bare_name()?;
        self.cursor.expect(b'=')?;
        self.cursor.eat_word("distinct");
        match name {
            Name::Number(number) => self.outline.metadata.push((number.into(), self.cursor.mark())),
            Name::Text("llvm.module.flags") => self.outline.module_flags = Some(self.cursor.mark()),
            Name::Text("llvm.printf.fmts") => return Err(self.unsupported("buffered printf (!llvm.printf.fmts)")),
            Name::Text(_) => {}
        }
        self.skip_metadata()
    }

    /// Steps to the start of the next entity.
    fn skip_entity(&mut self) -> Result<()> {
        while !self.cursor.at_end() {
            let mark = self.cursor.mark();
            let first = self.cursor.peek();
            let starts_next = match first {
                b'^' => true,
                b'%' | b'@' | b'!' | b'$' => {
                    self.cursor.skip_token()?;
                    if first == b'$' && self.cursor.peek() == b'"' {
                        self.cursor.string()?;
                    }
                    if first == b'@' && self.cursor.peek() == b'(' {
                        let message = "expected `define` or `declare` before this function".into();
                        return Err(self.cursor.error_at(mark.at, ErrorKind::Syntax, message));
                    }
                    self.cursor.peek() == b'='
                }
                _ => {
                    let word = self.cursor.peek_word();
                    self.cursor.skip_token()?;
                    matches!(word, "define" | "declare" | "attributes" | "source_filename" | "module")
                        || word == "target" && self.cursor.peek() != b'('
                }
            };
            if starts_next {
                self.cursor.seek(mark);
                break;
            }
        }
        Ok(())
    }
}

pub(super) fn is_intrinsic(name: Name) -> bool {
    matches!(name, Name::Text(text) if text.starts_with("llvm."))
}
