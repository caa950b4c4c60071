//! What stands before a function's body, and the order in which definitions are read.

use wavelift_ir::{AddrSpace, FuncId, Function, Loc, Param, Symbol, Type};

use super::attributes::{Extras, ValueAttributes};
use super::cursor::{Mark, Name, unescape};
use super::outline::Entity;
use super::types::Ty;
use super::{Reader, Result, limits};

/// A parameter as LLVM has it, which may be several of ours.
pub(super) struct Formal<'t> {
    pub ty: Ty,
    pub name: Option<Name<'t>>,
    pub attributes: ValueAttributes,
    pub at: usize,
}

/// A function whose body is still to be read.
pub(super) struct Definition<'t> {
    pub id: FuncId,
    pub formals: Vec<Formal<'t>>,
    pub extras: Extras,
    pub body: Mark,
    pub text_bytes: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Linkage {
    pub exported: bool,
    /// Says that a variable is defined elsewhere.
    pub external: bool,
    /// Need not be kept if nothing uses it.
    pub discardable: bool,
}

impl<'t> Reader<'t> {
    pub(super) fn read_definitions(&mut self) -> Result<()> {
        let initializers = self.variable_headers()?;
        let mut definitions = Vec::new();
        for (name, mark, text_bytes) in std::mem::take(&mut self.outline.functions) {
            self.cursor.seek(mark);
            self.start = mark.at;
            let linkage = self.linkage();
            let optional = (linkage.discardable || !linkage.exported) && !self.cursor.peek_word().ends_with("_kernel");
            self.cursor.seek(mark);
            let (mut func, formals) = match self.signature() {
                // Whatever refers to it reads the signature again, and is refused.
                Err(error) if optional && self.may_set_aside(&error) => continue,
                signature => signature?,
            };
            let extras = self.function_attributes(&mut func)?;
            let id = self.add_function(name, func);
            definitions.push(Definition { id, formals, extras, body: self.cursor.mark(), text_bytes });
        }
        initializers.into_iter().try_for_each(|initializer| self.read_initializer(initializer))?;
        definitions.iter().try_for_each(|definition| self.read_body(definition))
    }

    pub(super) fn declare_function(&mut self, name: Name<'t>, mark: Mark) -> Result<FuncId> {
        let (func, _) = self.visit(mark, Self::signature)?;
        Ok(self.add_function(name, func))
    }

    fn add_function(&mut self, name: Name<'t>, func: Function) -> FuncId {
        let id = self.module.functions.push(func);
        self.outline.entities.insert(name, Entity::Symbol(Symbol::Function(id)));
        id
    }

    pub(super) fn symbol_name(&self, name: Name) -> Result<String> {
        match name {
            Name::Number(number) => Ok(format!("__unnamed_{number}")),
            // A leading \01 tells LLVM not to mangle the name.
            Name::Text(text) => match self.text(text.strip_prefix("\\01").unwrap_or(text))? {
                name if name.is_empty() || name.contains('\0') => Err(self.invalid("a name is empty or has a NUL")),
                name => Ok(name),
            },
        }
    }

    pub(super) fn text(&self, escaped: &str) -> Result<String> {
        String::from_utf8(self.bytes(escaped)?).map_err(|_| self.unsupported("a name that is not UTF-8"))
    }

    pub(super) fn bytes(&self, escaped: &str) -> Result<Vec<u8>> {
        self.require(!escaped.contains('\u{FFFD}'), "write bytes that are not UTF-8 as escapes, such as \\FF")?;
        Ok(unescape(escaped))
    }

    pub(super) fn linkage(&mut self) -> Linkage {
        let mut linkage = Linkage { exported: true, external: false, discardable: false };
        loop {
            let word = self.cursor.peek_word();
            match word {
                "private" | "internal" | "hidden" | "available_externally" => linkage.exported = false,
                "external" | "extern_weak" => linkage.external = true,
                "linkonce" | "linkonce_odr" => linkage.discardable = true,
                "weak" | "weak_odr" | "common" | "appending" | "default" | "protected" | "dso_local"
                | "dso_preemptable" | "dllimport" | "dllexport" | "unnamed_addr" | "local_unnamed_addr" => {}
                _ => return linkage,
            }
            self.cursor.advance(word.len());
        }
    }

    /// Whether the calling convention, if there is one, is a kernel's.
    pub(super) fn calling_convention(&mut self) -> Result<bool> {
        let (start, word) = (self.cursor.at(), self.cursor.peek_word());
        match word {
            "amdgpu_kernel" | "spir_kernel" | "ccc" | "fastcc" | "coldcc" | "spir_func" => {}
            _ if word.starts_with("amdgpu_") => {
                return Err(self
                    .cursor
                    .unsupported_at(start, format_args!("the graphics calling convention `{word}`")));
            }
            _ if word.ends_with("cc") || word.starts_with("cc") || word.starts_with("ptx_") => {
                return Err(self.cursor.unsupported_at(start, format_args!("the calling convention `{word}`")));
            }
            _ => return Ok(false),
        }
        self.cursor.advance(word.len());
        Ok(word.ends_with("_kernel"))
    }

    /// Reads from after `define` or `declare` to the end of the parameters.
    fn signature(&mut self) -> Result<(Function, Vec<Formal<'t>>)> {
        let loc = Loc(self.cursor.mark().line);
        while self.cursor.eat(b'!') {
            self.cursor.word();
            self.skip_metadata()?;
        }
        let linkage = self.linkage();
        let kernel = self.calling_convention()?;
        self.value_attributes()?;
        let result = self.ty()?;
        let results: Vec<Type> = self.leaves(result)?.iter().map(|&(ty, _)| ty).collect();
        self.require(!kernel || results.is_empty(), "a kernel returns nothing")?;
        let name = self.cursor.name(b'@')?;
        let mut func = Function::new(self.symbol_name(name)?, Vec::new(), results, self.default_mode);
        func.loc = loc;
        func.attributes.kernel = kernel;
        func.attributes.exported = kernel || linkage.exported && !linkage.discardable;
        let mut formals = Vec::new();
        self.cursor.expect(b'(')?;
        while !self.cursor.eat(b')') {
            if !formals.is_empty() {
                self.cursor.expect(b',')?;
            }
            let at = self.cursor.at();
            if self.cursor.is_word("...") {
                return Err(self.cursor.unsupported_at(at, "a function with a variable number of arguments"));
            }
            let (ty, attributes) = (self.value_type()?, self.value_attributes()?);
            let name = (self.cursor.peek() == b'%').then(|| self.cursor.name(b'%')).transpose()?;
            let formal = Formal { ty, name, attributes, at };
            self.add_params(&formal, &mut func)?;
            formals.push(formal);
        }
        Ok((func, formals))
    }

    fn add_params(&mut self, formal: &Formal, func: &mut Function) -> Result<()> {
        let (said, kernel) = (formal.attributes, func.attributes.kernel);
        let name = match formal.name {
            Some(Name::Text(name)) => Some(self.text(name)?),
            _ => None,
        };
        let constant_pointer = Type::ptr(AddrSpace::Constant);
        let in_segment = match (formal.ty, said.byref) {
            (Ty::Aggregate(_), _) if kernel => Some(formal.ty),
            (Ty::Simple(_), byref) if kernel => byref,
            _ => None,
        };
        self.require(!kernel || said.byval.is_none(), "a kernel cannot take an argument `byval`; use `byref`")?;
        if let Some(ty) = in_segment {
            let layout = self.types.layout(ty);
            let size = u32::try_from(layout.size).map_err(|_| self.limit("a kernel argument is 4 GiB or more"))?;
            let align = said.align.unwrap_or(layout.align) as u32;
            func.params.push(Param { name, align, byref: Some(size), readonly: true, ..Param::new(constant_pointer) });
        } else if let Ty::Simple(ty) = formal.ty {
            let ValueAttributes { noalias, readonly, writeonly, inreg, .. } = said;
            let param = Param { name, noalias, readonly, writeonly, inreg, ..Param::new(ty) };
            // What is said of a `byval` parameter is about the copy.
            let plain = Param { align: said.align.unwrap_or(1) as u32, ..param };
            func.params.push(if said.byval.is_some() { Param::new(ty) } else { plain });
        } else {
            func.params.extend(self.leaves(formal.ty)?.iter().map(|&(ty, _)| Param::new(ty)));
        }
        if func.params.len() as u64 > limits::MEMBERS {
            return Err(self.limit(format!("a function has more than {} parameters", limits::MEMBERS)));
        }
        Ok(())
    }
}
