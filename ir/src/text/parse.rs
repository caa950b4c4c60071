//! Reads a module: its header, globals and function signatures.

use std::borrow::Cow;

use super::attributes::parse_type;
use super::body::{Body, Mnemonics, Resolver, Symbols};
use super::lexer::{Lexer, Position, Token, unescape};
use super::{MAX_DATA_BYTES, MAX_GLOBAL_BYTES, MAX_OPERANDS, MAX_TEXT_BYTES, VERSION, literal, names};
use crate::{Error, ErrorKind, FpMode, FuncId, Function, Global, GlobalId, Loc, Module, Param, Symbol, Type};

/// Reads `.wl` text. `default` gives the fields of the floating-point mode that a function does not name. The module
/// has yet to be [verified](crate::verify).
pub fn parse(text: &str, file_name: &str, default: FpMode) -> Result<Module, Error> {
    if text.len() > MAX_TEXT_BYTES {
        let message = format!("{file_name} is longer than {} MiB", MAX_TEXT_BYTES >> 20);
        return Err(Error::new(ErrorKind::Limit, Loc::default(), message));
    }
    let mut parser = Parser {
        lexer: Lexer::new(text, file_name),
        default,
        mnemonics: names::OPS.iter().copied().collect(),
        module: Module::default(),
        symbols: Symbols::new(),
        bodies: Vec::new(),
        pointers: Vec::new(),
        data_bytes: 0,
    };
    parser.read_items()?;
    parser.module.places.files.push((file_name.to_owned(), parser.lexer.position.loc().0));
    parser.resolve()
}

/// An address in a global's contents.
struct Pointer<'a> {
    owner: GlobalId,
    offset: u64,
    name: Cow<'a, str>,
    addend: i64,
    at: Position,
}

struct Parser<'a> {
    lexer: Lexer<'a>,
    default: FpMode,
    mnemonics: Mnemonics,
    module: Module,
    symbols: Symbols<'a>,
    bodies: Vec<(FuncId, Body<'a>)>,
    pointers: Vec<Pointer<'a>>,
    /// In the globals that have been read.
    data_bytes: usize,
}

impl<'a> Parser<'a> {
    fn read_items(&mut self) -> Result<(), Error> {
        self.lexer.advance()?;
        if self.lexer.eat(Token::Word("wavelift"))? {
            let at = self.lexer.position;
            let version: u32 = self.lexer.number()?;
            if !(1..=VERSION).contains(&version) {
                let message = format!("this is version {version} of the format, and wavelift reads version {VERSION}");
                return Err(self.lexer.error_at(ErrorKind::Unsupported, at, message));
            }
            self.lexer.end_statement()?;
        }
        while self.lexer.token != Token::EndOfFile {
            let keywords = ["kernel", "function", "global", "target", "features", "code_object_version"];
            match self
                .lexer
                .word("`kernel`, `function` or `global`", |word| keywords.contains(&word).then_some(word))?
            {
                "target" => self.module.target = Some(self.lexer.string()?),
                "features" => self.module.features = self.lexer.string()?,
                "code_object_version" => self.module.code_object_version = Some(self.lexer.number()?),
                "global" => self.read_global()?,
                keyword => self.read_function(keyword == "kernel")?,
            }
            self.lexer.end_statement()?;
        }
        Ok(())
    }

    fn declare(&mut self, symbol: Symbol) -> Result<(String, Loc), Error> {
        let (Token::Symbol(name), at) = (self.lexer.token, self.lexer.position) else {
            return Err(self.lexer.expected("an `@name`"));
        };
        let name = self.lexer.take_name(name)?;
        match self.symbols.insert(name.clone(), symbol) {
            Some(_) => Err(self.lexer.error_at(ErrorKind::Invalid, at, "this name is defined twice")),
            None => Ok((name.into_owned(), at.loc())),
        }
    }

    fn read_global(&mut self) -> Result<(), Error> {
        let (id, at) = (self.module.globals.next_key(), self.lexer.position);
        let (name, loc) = self.declare(Symbol::Global(id))?;
        self.lexer.expect(b':')?;
        let space =
            self.lexer.word("a pointer type", |word| parse_type(word).filter(|ty| !ty.is_vector())?.addr_space())?;
        let (mut size, mut align, mut constant, mut exported, mut defined) = (None, 16, false, false, true);
        self.lexer.attributes(&"global", |lexer, key| {
            match key {
                "size" => size = Some(lexer.assigned()?),
                "align" => align = lexer.alignment()? as u32,
                "constant" => constant = true,
                "exported" => exported = true,
                "external" => defined = false,
                _ => return Ok(false),
            }
            Ok(true)
        })?;
        let bytes = if self.lexer.eat_punctuation(b'=')? { self.read_contents(id)? } else { Vec::new() };
        let size = size.unwrap_or(bytes.len() as u64);
        if size > MAX_GLOBAL_BYTES {
            let message = format!("a global has at most {MAX_GLOBAL_BYTES} bytes");
            return Err(self.lexer.error_at(ErrorKind::Limit, at, message));
        }
        let pointers = Vec::new();
        self.module.globals.push(Global {
            name,
            space,
            size,
            align,
            constant,
            exported,
            defined,
            bytes,
            pointers,
            loc,
        });
        Ok(())
    }

    /// Strings, addresses and numbers. A number has the type that was named last.
    fn read_contents(&mut self, owner: GlobalId) -> Result<Vec<u8>, Error> {
        let (lexer, mut bytes, mut ty) = (&mut self.lexer, Vec::new(), None::<Type>);
        loop {
            let at = lexer.position;
            match lexer.token {
                Token::Quoted(written) => {
                    bytes.extend(unescape(written));
                    lexer.advance()?;
                }
                Token::Symbol(name) => {
                    let (name, mut offset, mut addend) = (lexer.take_name(name)?, None, 0);
                    lexer.attributes(&"address", |lexer, key| {
                        match key {
                            "at" => offset = Some(lexer.assigned()?),
                            "plus" => addend = lexer.assigned()?,
                            _ => return Ok(false),
                        }
                        Ok(true)
                    })?;
                    self.pointers.push(Pointer {
                        owner,
                        offset: offset.unwrap_or(bytes.len() as u64),
                        name,
                        addend,
                        at,
                    });
                    bytes.extend(if offset.is_none() { &[0; 8][..] } else { &[] });
                }
                token => {
                    if ty.is_none() || matches!(token, Token::Word(word) if parse_type(word).is_some()) {
                        ty = Some(lexer.ty()?);
                    }
                    let (ty, word) = (ty.unwrap_or(Type::I32), lexer.word("a number", Some)?);
                    let bits =
                        literal::read(word, ty).map_err(|problem| lexer.error_at(ErrorKind::Invalid, at, problem))?;
                    bytes.extend(bits.to_le_bytes().into_iter().chain(std::iter::repeat(0)).take(ty.bytes() as usize));
                }
            }
            if self.data_bytes + bytes.len() > MAX_DATA_BYTES {
                let message = format!("the contents of globals exceed {} MiB", MAX_DATA_BYTES >> 20);
                return Err(lexer.error_at(ErrorKind::Limit, at, message));
            }
            if !lexer.eat_punctuation(b',')? {
                self.data_bytes += bytes.len();
                return Ok(bytes);
            }
        }
    }

    fn read_function(&mut self, kernel: bool) -> Result<(), Error> {
        let id = self.module.functions.next_key();
        let mut func = Function::default();
        (func.name, func.loc) = self.declare(Symbol::Function(id))?;
        func.attributes.kernel = kernel;
        let mut names = Vec::new();
        self.lexer.expect(b'(')?;
        self.lexer.list(b')', |lexer| {
            let (name, at, ty) = lexer.definition()?;
            if names.len() == MAX_OPERANDS {
                return Err(lexer.error_at(ErrorKind::Limit, at, format!("more than {MAX_OPERANDS} parameters")));
            }
            let is_number = name.bytes().all(|byte| byte.is_ascii_digit());
            let mut param = Param { name: (!is_number).then(|| name.to_string()), ..Param::new(ty) };
            lexer.param_attributes(&mut param)?;
            func.params.push(param);
            names.push((name, at));
            Ok(())
        })?;
        func.results = self.lexer.results()?;
        let mode = self.lexer.function_attributes(&mut func.attributes)?;
        let mut body = Body::default();
        if self.lexer.token == Token::EndOfLine && self.lexer.peek()? == Token::Punctuation(b'{') {
            self.lexer.advance()?;
        }
        if self.lexer.eat_punctuation(b'{')? {
            let entry = func.add_block();
            for ((name, at), &param) in names.into_iter().zip(&func.blocks[entry].params) {
                body.define(&self.lexer, name, at, param)?;
            }
            body.read(&mut self.lexer, &self.mnemonics, &mut func)?;
        }
        body.set_modes(&mut func, mode, self.default);
        self.module.functions.push(func);
        self.bodies.push((id, body));
        Ok(())
    }

    fn resolve(self) -> Result<Module, Error> {
        let Parser { lexer, symbols, mut module, bodies, pointers, .. } = self;
        for Pointer { owner, offset, name, addend, at } in pointers {
            let symbol =
                symbols.get(&name).ok_or_else(|| lexer.error_at(ErrorKind::Invalid, at, "no symbol has this name"))?;
            module.globals[owner].pointers.push((offset, *symbol, addend));
        }
        for (id, body) in bodies {
            Resolver { lexer: &lexer, symbols: &symbols, module: &mut module, id, body: &body }.run()?;
        }
        Ok(module)
    }
}
