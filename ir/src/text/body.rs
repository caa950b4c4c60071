//! Reads a function's blocks. A name may be used before it is defined, and a literal may take its type from such a
//! name, so operands are only noted at first, and filled in once the whole module is read.

use std::borrow::Cow;

use hashbrown::HashMap;

use super::attributes::{ModeChanges, parse_type};
use super::lexer::{Lexer, Position, Token};
use super::{MAX_OPERANDS, literal, names};
use crate::{
    AddrSpace, Block, Edge, Error, ErrorKind, Exit, FpMode, FuncId, Function, InlineAsm, Intrinsic, Module, Op,
    Rounding, Symbol, Terminator, Type, Value,
};

pub(super) type Symbols<'a> = HashMap<Cow<'a, str>, Symbol>;
pub(super) type Mnemonics = HashMap<&'static str, Op>;

enum Written<'a> {
    Local(Cow<'a, str>),
    Symbol(Cow<'a, str>),
    Literal(&'a str),
}

struct Operand<'a> {
    written: Written<'a>,
    ty: Option<Type>,
    at: Position,
}

struct Instruction<'a> {
    value: Value,
    operands: Vec<Operand<'a>>,
    callee: Option<(Cow<'a, str>, Position)>,
    mode: ModeChanges,
    aligned: bool,
}

struct WrittenEdge<'a> {
    label: &'a str,
    at: Position,
    args: Vec<Operand<'a>>,
}

struct Ending<'a> {
    block: Block,
    keyword: &'a str,
    at: Position,
    operands: Vec<Operand<'a>>,
    cases: Vec<Operand<'a>>,
    edges: Vec<WrittenEdge<'a>>,
}

#[derive(Default)]
pub(super) struct Body<'a> {
    locals: HashMap<Cow<'a, str>, Value>,
    labels: HashMap<&'a str, Block>,
    instructions: Vec<Instruction<'a>>,
    endings: Vec<Ending<'a>>,
}

impl<'a> Lexer<'a> {
    fn operand(&mut self) -> Result<Operand<'a>, Error> {
        let ty = if let Token::Word(word) = self.token { parse_type(word) } else { None };
        if ty.is_some() {
            self.advance()?;
        }
        let at = self.position;
        let written = match self.token {
            Token::Local(name) => Written::Local(self.take_name(name)?),
            Token::Symbol(name) => Written::Symbol(self.take_name(name)?),
            _ => Written::Literal(self.word("an operand", Some)?),
        };
        Ok(Operand { written, ty, at })
    }

    fn push_operand(&mut self, operands: &mut Vec<Operand<'a>>) -> Result<(), Error> {
        if operands.len() == MAX_OPERANDS {
            return Err(self.error_at(ErrorKind::Limit, self.position, format!("more than {MAX_OPERANDS} operands")));
        }
        operands.push(self.operand()?);
        Ok(())
    }

    /// Those up to the attributes or the end of the statement.
    fn operands(&mut self, operands: &mut Vec<Operand<'a>>) -> Result<(), Error> {
        let mut more = !self.at_end_of_statement() && !self.at(b'[');
        while more {
            self.push_operand(operands)?;
            more = self.eat_punctuation(b',')?;
        }
        Ok(())
    }

    fn arguments(&mut self, operands: &mut Vec<Operand<'a>>) -> Result<(), Error> {
        self.expect(b'(')?;
        self.list(b')', |lexer| lexer.push_operand(operands))
    }

    fn edge(&mut self) -> Result<WrittenEdge<'a>, Error> {
        let at = self.position;
        let mut edge = WrittenEdge { label: self.word("a label", Some)?, at, args: Vec::new() };
        if self.at(b'(') {
            self.arguments(&mut edge.args)?;
        }
        Ok(edge)
    }

    /// `%name: type`.
    pub fn definition(&mut self) -> Result<(Cow<'a, str>, Position, Type), Error> {
        let (Token::Local(name), at) = (self.token, self.position) else { return Err(self.expected("a `%name`")) };
        let name = self.take_name(name)?;
        if !self.eat_punctuation(b':')? {
            return Err(self.expected("`:` and a type"));
        }
        Ok((name, at, self.ty()?))
    }
}

impl<'a> Body<'a> {
    pub fn define(&mut self, lexer: &Lexer<'a>, name: Cow<'a, str>, at: Position, value: Value) -> Result<(), Error> {
        match self.locals.insert(name, value) {
            Some(_) => Err(lexer.error_at(ErrorKind::Invalid, at, "this name is defined twice")),
            None => Ok(()),
        }
    }

    /// Reads from after `{` to after `}`. The entry block exists already.
    pub fn read(&mut self, lexer: &mut Lexer<'a>, mnemonics: &Mnemonics, func: &mut Function) -> Result<(), Error> {
        lexer.eat(Token::EndOfLine)?;
        let mut block = Function::ENTRY;
        if let (Token::Word(label), Token::Punctuation(b':')) = (lexer.token, lexer.peek()?) {
            self.labels.insert(label, block);
            lexer.advance()?;
            lexer.advance()?;
        }
        loop {
            lexer.eat(Token::EndOfLine)?;
            while !matches!(lexer.token, Token::Word("jump" | "branch" | "switch" | "return" | "unreachable")) {
                self.read_instruction(lexer, mnemonics, func, block)?;
                lexer.end_statement()?;
            }
            self.read_ending(lexer, block)?;
            lexer.end_statement()?;
            if lexer.eat_punctuation(b'}')? {
                return Ok(());
            }
            block = func.add_block();
            self.read_label(lexer, func, block)?;
        }
    }

    fn read_label(&mut self, lexer: &mut Lexer<'a>, func: &mut Function, block: Block) -> Result<(), Error> {
        let at = lexer.position;
        if self.labels.insert(lexer.word("a label or `}`", Some)?, block).is_some() {
            return Err(lexer.error_at(ErrorKind::Invalid, at, "this label is defined twice"));
        }
        if lexer.eat_punctuation(b'(')? {
            lexer.list(b')', |lexer| {
                let (name, at, ty) = lexer.definition()?;
                let param = func.add_param(block, ty);
                func.values[param].loc = at.loc();
                self.define(lexer, name, at, param)
            })?;
        }
        lexer.expect(b':')
    }

    fn read_instruction(
        &mut self,
        lexer: &mut Lexer<'a>,
        mnemonics: &Mnemonics,
        func: &mut Function,
        block: Block,
    ) -> Result<(), Error> {
        let value = func.create(Op::Undef, Type::VOID, &[]);
        func.blocks[block].insts.push(value);
        let inst = &mut func.values[value];
        inst.loc = lexer.position.loc();
        if matches!(lexer.token, Token::Local(_)) {
            let (name, at, ty) = lexer.definition()?;
            self.define(lexer, name, at, value)?;
            inst.ty = ty;
            lexer.expect(b'=')?;
        }
        let what = if inst.ty == Type::VOID { "an operation, or the block's terminator" } else { "an operation" };
        inst.op = lexer.word(what, |word| mnemonics.get(word).copied().or_else(|| names::composed_op(word)))?;
        let (mut operands, mut callee) = (Vec::new(), None);
        match inst.op {
            Op::Call(_) => {
                let (Token::Symbol(name), at) = (lexer.token, lexer.position) else {
                    return Err(lexer.expected("the `@name` of a function"));
                };
                callee = Some((lexer.take_name(name)?, at));
                lexer.arguments(&mut operands)?;
            }
            Op::CallIndirect => {
                lexer.push_operand(&mut operands)?;
                lexer.arguments(&mut operands)?;
            }
            Op::InlineAsm(_) => {
                let text = lexer.string()?;
                lexer.expect(b',')?;
                let constraints = lexer.string()?;
                lexer.arguments(&mut operands)?;
                inst.op = Op::InlineAsm(func.inline_asms.len() as u32);
                func.inline_asms.push(InlineAsm { text, constraints, results: lexer.results()? });
            }
            _ => lexer.operands(&mut operands)?,
        }
        let (mode, aligned) = lexer.instruction_attributes(inst)?;
        self.instructions.push(Instruction { value, operands, callee, mode, aligned });
        Ok(())
    }

    fn read_ending(&mut self, lexer: &mut Lexer<'a>, block: Block) -> Result<(), Error> {
        let at = lexer.position;
        let keyword = lexer.word("a terminator", Some)?;
        let (mut operands, mut cases, mut edges) = Default::default();
        let edge = |lexer: &mut Lexer<'a>, edges: &mut Vec<_>| lexer.edge().map(|edge| edges.push(edge));
        match keyword {
            "return" => lexer.operands(&mut operands)?,
            "jump" => edge(lexer, &mut edges)?,
            "branch" => {
                lexer.push_operand(&mut operands)?;
                for _ in 0..2 {
                    lexer.expect(b',')?;
                    edge(lexer, &mut edges)?;
                }
            }
            "switch" => {
                lexer.push_operand(&mut operands)?;
                let mut is_default = false;
                while !is_default {
                    if !lexer.eat_punctuation(b',')? {
                        return Err(lexer.expected("`,` and a case or `default`"));
                    }
                    is_default = lexer.eat(Token::Word("default"))?;
                    if !is_default {
                        lexer.push_operand(&mut cases)?;
                    }
                    lexer.expect(b':')?;
                    edge(lexer, &mut edges)?;
                }
            }
            _ => {}
        }
        self.endings.push(Ending { block, keyword, at, operands, cases, edges });
        Ok(())
    }

    /// Gives the function and its instructions their modes. `named` is what the function says of its own.
    pub fn set_modes(&self, func: &mut Function, named: ModeChanges, mut default: FpMode) {
        if self.instructions.iter().any(|inst| func.op(inst.value) == Op::Intrinsic(Intrinsic::SetRounding)) {
            (default.f32.rounding, default.f16_f64.rounding) = (Rounding::Dynamic, Rounding::Dynamic);
        }
        func.mode = named.applied_to(default);
        for instruction in &self.instructions {
            if func.op(instruction.value).has_mode() {
                func.values[instruction.value].mode = instruction.mode.applied_to(func.mode);
            }
        }
    }
}

/// Fills in the operands of one function, when every name is known.
pub(super) struct Resolver<'r, 'a> {
    pub lexer: &'r Lexer<'a>,
    pub symbols: &'r Symbols<'a>,
    pub module: &'r mut Module,
    pub id: FuncId,
    pub body: &'r Body<'a>,
}

impl Resolver<'_, '_> {
    pub fn run(&mut self) -> Result<(), Error> {
        self.body.instructions.iter().try_for_each(|instruction| self.instruction(instruction))?;
        self.body.endings.iter().try_for_each(|ending| self.ending(ending))
    }

    fn func(&mut self) -> &mut Function {
        &mut self.module.functions[self.id]
    }

    fn invalid(&self, at: Position, message: impl Into<String>) -> Error {
        self.lexer.error_at(ErrorKind::Invalid, at, message)
    }

    fn instruction(&mut self, instruction: &Instruction<'_>) -> Result<(), Error> {
        let Instruction { value, ref operands, .. } = *instruction;
        if let Some((name, at)) = &instruction.callee {
            let Some(&Symbol::Function(callee)) = self.symbols.get(name) else {
                return Err(self.invalid(*at, "no function has this name"));
            };
            self.func().values[value].op = Op::Call(callee);
        }
        let mut args = Vec::with_capacity(operands.len());
        for (index, operand) in operands.iter().enumerate() {
            let func = &self.module.functions[self.id];
            let written = |index: usize| match operands.get(index)? {
                Operand { written: Written::Local(name), .. } => Some(func.ty(*self.body.locals.get(name)?)),
                _ => None,
            };
            args.push(self.operand(operand, literal::implied_type(Some(self.module), func, value, index, written))?);
        }
        let func = self.func();
        func.set_args(value, &args);
        if !instruction.aligned {
            let stored = args.get(1).map(|&arg| func.ty(arg));
            let inst = &mut func.values[value];
            let natural = |ty: Type| ty.bytes().trailing_zeros().min(4) as u8;
            match (&mut inst.op, stored) {
                (Op::Alloca { align_log2 }, _) => *align_log2 = 4,
                (Op::Load(memory) | Op::Atomic(_, memory) | Op::CmpXchg(memory), _) => {
                    memory.align_log2 = natural(inst.ty)
                }
                (Op::Store(memory), Some(ty)) => memory.align_log2 = natural(ty),
                _ => {}
            }
        }
        Ok(())
    }

    fn ending(&mut self, ending: &Ending<'_>) -> Result<(), Error> {
        let mut operands = Vec::new();
        for (index, operand) in ending.operands.iter().enumerate() {
            let implied = self.func().results.get(index).copied().filter(|_| ending.keyword == "return");
            operands.push(self.operand(operand, implied)?);
        }
        let exit = match ending.keyword {
            "return" => Exit::Return(operands),
            "jump" => Exit::Jump,
            "branch" => Exit::Branch(operands[0]),
            "switch" => {
                let ty = self.func().ty(operands[0]);
                let cases = ending.cases.iter().map(|case| match case.written {
                    Written::Literal(word) => literal::read(word, ty).map_err(|problem| self.invalid(case.at, problem)),
                    _ => Err(self.invalid(case.at, "a case must be a constant")),
                });
                Exit::Switch(operands[0], cases.collect::<Result<_, _>>()?)
            }
            _ => Exit::Unreachable,
        };
        let edges = ending.edges.iter().map(|edge| self.edge(edge)).collect::<Result<_, _>>()?;
        self.func().blocks[ending.block].terminator = Terminator { exit, edges, loc: ending.at.loc() };
        Ok(())
    }

    fn edge(&mut self, edge: &WrittenEdge<'_>) -> Result<Edge, Error> {
        let to = *self.body.labels.get(edge.label).ok_or_else(|| self.invalid(edge.at, "no block has this label"))?;
        let args = edge.args.iter().enumerate().map(|(index, arg)| {
            let func = self.func();
            let implied = func.blocks[to].params.get(index).map(|&param| func.ty(param));
            self.operand(arg, implied)
        });
        Ok(Edge { to, args: args.collect::<Result<_, _>>()? })
    }

    fn operand(&mut self, operand: &Operand<'_>, implied: Option<Type>) -> Result<Value, Error> {
        let at = operand.at;
        match &operand.written {
            Written::Local(name) => {
                let value = *self.body.locals.get(name).ok_or_else(|| self.invalid(at, "no value has this name"))?;
                match (operand.ty, self.func().ty(value)) {
                    (Some(ty), own) if ty != own => Err(self.invalid(at, format!("this value is {own}, not {ty}"))),
                    _ => Ok(value),
                }
            }
            Written::Symbol(name) => {
                let symbol = *self.symbols.get(name).ok_or_else(|| self.invalid(at, "no symbol has this name"))?;
                let space = match symbol {
                    Symbol::Function(_) => AddrSpace::Flat,
                    Symbol::Global(id) => self.module.globals[id].space,
                };
                Ok(self.func().create(Op::Address(symbol), operand.ty.unwrap_or(Type::ptr(space)), &[]))
            }
            Written::Literal("undef") => {
                let ty =
                    operand.ty.or(implied).ok_or_else(|| self.invalid(at, "`undef` needs a type before it here"))?;
                Ok(self.func().undef(ty))
            }
            Written::Literal(word) => {
                let ty = operand.ty.or(implied).unwrap_or_else(|| literal::default_type(word));
                let bits = literal::read(word, ty).map_err(|problem| self.invalid(at, problem))?;
                Ok(self.func().constant(ty, bits))
            }
        }
    }
}
