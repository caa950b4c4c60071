//! Global variables and aliases. An initializer becomes bytes, and a list of the addresses among them.

use wavelift_ir::{AddrSpace, CastOp, Function, Global, GlobalId, Loc, Op, Symbol, Type, Value};

use super::cursor::{Mark, Name};
use super::outline::{Entity, is_intrinsic};
use super::types::Ty;
use super::{Reader, Result, limits};

/// An initializer that is still to be read.
pub(super) struct Initializer {
    id: GlobalId,
    ty: Ty,
    mark: Mark,
    end: usize,
}

impl<'t> Reader<'t> {
    pub(super) fn variable_headers(&mut self) -> Result<Vec<Initializer>> {
        let mut initializers = Vec::new();
        for (name, mark, end) in std::mem::take(&mut self.outline.variables) {
            self.cursor.seek(mark);
            self.start = mark.at;
            if matches!(name, Name::Text("llvm.global_ctors" | "llvm.global_dtors")) {
                return Err(self.unsupported(format_args!("@{name}")));
            }
            if !is_intrinsic(name) {
                initializers.extend(self.variable_header(name, end)?);
            }
        }
        Ok(initializers)
    }

    fn variable_header(&mut self, name: Name<'t>, end: usize) -> Result<Option<Initializer>> {
        let loc = Loc(self.cursor.mark().line);
        let linkage = self.linkage();
        let space = match self.address_space()? {
            AddrSpace::Flat => AddrSpace::Global,
            space @ (AddrSpace::Global | AddrSpace::Constant | AddrSpace::Local) => space,
            space => return Err(self.unsupported(format_args!("a variable in address space {}", space as u8))),
        };
        let set_by_host = self.cursor.eat_word("externally_initialized");
        let constant = match self.cursor.peek_word() {
            "global" | "constant" => self.cursor.word() == "constant",
            "alias" => {
                self.cursor.word();
                while !self.cursor.eat(b',') {
                    self.cursor.skip_token()?;
                }
                self.outline.entities.insert(name, Entity::Alias(self.cursor.mark()));
                return Ok(None);
            }
            word @ ("thread_local" | "ifunc") => return Err(self.unsupported(format_args!("`{word}`"))),
            _ => return Err(self.cursor.expected("`global` or `constant`")),
        };
        let ty = self.value_type()?;
        let layout = self.types.layout(ty);
        // LLVM's optimizer raises the alignment of accesses to this, without writing it on the variable.
        let align = match linkage.external {
            true => layout.align,
            false => self.types.preferred_align(ty).max(if layout.size > 16 { 16 } else { 1 }),
        };
        let id = self.module.globals.push(Global {
            name: self.symbol_name(name)?,
            space,
            size: layout.size,
            align: align as u32,
            constant: constant && !set_by_host,
            exported: linkage.exported && space != AddrSpace::Local,
            // Nothing else can define LDS of a known size.
            defined: !linkage.external || space == AddrSpace::Local && layout.size > 0,
            bytes: Vec::new(),
            pointers: Vec::new(),
            loc,
        });
        self.outline.entities.insert(name, Entity::Symbol(Symbol::Global(id)));
        if linkage.external {
            return self.variable_options(id, end).map(|()| None);
        }
        Ok(Some(Initializer { id, ty, mark: self.cursor.mark(), end }))
    }

    /// The address of the variable with this name, which is declared here if the module does not have it.
    pub(super) fn external_symbol(&mut self, text: &'t str) -> Result<Value> {
        let name = Name::Text(text);
        let id = match self.outline.entities.get(&name) {
            Some(&Entity::Symbol(Symbol::Global(id))) => id,
            Some(_) => return Err(self.invalid(format!("@{name} is no variable"))),
            None => self.module.globals.push(Global {
                name: self.symbol_name(name)?,
                space: AddrSpace::Global,
                size: 4,
                align: 4,
                constant: true,
                exported: true,
                defined: false,
                bytes: Vec::new(),
                pointers: Vec::new(),
                loc: Loc(self.cursor.mark().line),
            }),
        };
        self.outline.entities.insert(name, Entity::Symbol(Symbol::Global(id)));
        Ok(self.func.create(Op::Address(Symbol::Global(id)), Type::ptr(self.module.globals[id].space), &[]))
    }

    fn variable_options(&mut self, id: GlobalId, end: usize) -> Result<()> {
        while self.cursor.eat(b',') {
            if self.cursor.eat_word("align") {
                self.module.globals[id].align = self.alignment()? as u32;
            } else if self.cursor.eat(b'!') {
                if self.cursor.word() == "absolute_symbol" {
                    return Err(self.unsupported("a variable at a fixed address (!absolute_symbol)"));
                }
                self.skip_metadata()?;
            } else {
                self.cursor.word();
                if matches!(self.cursor.peek(), b'"' | b'(') {
                    self.cursor.skip_token()?;
                }
            }
        }
        // Attributes may follow, and none of them matters.
        let finished = self.cursor.at() >= end || matches!(self.cursor.peek(), b'#' | b'"');
        if finished || self.cursor.is_word("uselistorder") { Ok(()) } else { Err(self.cursor.expected("`,`")) }
    }

    pub(super) fn read_initializer(&mut self, Initializer { id, ty, mark, end }: Initializer) -> Result<()> {
        self.cursor.seek(mark);
        self.start = mark.at;
        if self.module.globals[id].space == AddrSpace::Local && !matches!(self.cursor.peek_word(), "undef" | "poison") {
            return Err(self.unsupported("an initial value in LDS (address space 3)"));
        }
        self.initialize(id, ty, 0)?;
        self.variable_options(id, end)
    }

    fn initialize(&mut self, id: GlobalId, ty: Ty, offset: u64) -> Result<()> {
        if self.cursor.eat_known(|word| matches!(word, "zeroinitializer" | "undef" | "poison").then_some(())).is_some()
        {
            return Ok(());
        }
        match ty {
            Ty::Simple(ty) if self.at_literal() => {
                let bits = self.literal(ty)?;
                self.write(id, offset, &bits.to_le_bytes()[..ty.bytes() as usize])
            }
            Ty::Simple(ty) => self.initialize_computed(id, ty, offset),
            Ty::Aggregate(_) if self.cursor.peek() == b'c' => {
                let bytes = self.byte_string(ty)?;
                self.write(id, offset, &bytes)
            }
            Ty::Aggregate(_) => self.members(ty, |this, member| this.initialize(id, member.ty, offset + member.offset)),
        }
    }

    /// Reads a vector or an expression as if into a function, and works out what that computes.
    fn initialize_computed(&mut self, id: GlobalId, ty: Type, offset: u64) -> Result<()> {
        self.begin_function(Function::default(), 0);
        let value = self.value(ty)?;
        self.require(self.body.locals.is_empty(), "an initializer cannot refer to a local value")?;
        let lanes = if self.func.op(value) == Op::BuildVector { self.func.args(value).to_vec() } else { vec![value] };
        let mut bytes = vec![0; ty.bytes() as usize];
        for (lane, value) in lanes.into_iter().enumerate() {
            let width = self.func.ty(value).bits() as usize;
            match self.evaluate(value) {
                Some((None, bits)) => {
                    for bit in (0..width.min(128)).filter(|bit| bits >> bit & 1 == 1).map(|bit| lane * width + bit) {
                        bytes[bit / 8] |= 1 << (bit % 8);
                    }
                }
                Some((Some(symbol), addend)) if width == 64 => {
                    self.module.globals[id].pointers.push((offset + 8 * lane as u64, symbol, addend as i64));
                }
                _ => return Err(self.unsupported("an initializer that is neither a number nor a 64-bit address")),
            }
        }
        self.charge(self.func.values.len())?;
        self.write(id, offset, &bytes)
    }

    /// A number, or a symbol's address plus a number.
    fn evaluate(&self, mut value: Value) -> Option<(Option<Symbol>, u128)> {
        let (func, mut sum) = (&self.func, 0u128);
        let bits = func.ty(value).bits();
        loop {
            let args = func.args(value);
            match func.op(value) {
                _ if func.ty(value).bits() != bits => return None,
                Op::Undef => return Some((None, 0)),
                Op::Const(_) => return Some((None, sum.wrapping_add(func.as_constant(value)?))),
                Op::Address(symbol) => return Some((Some(symbol), sum)),
                Op::PtrAdd => sum = sum.wrapping_add(func.as_constant(args[1])?),
                Op::Cast(CastOp::AddrSpace)
                    if func.as_constant(args[0]) == Some(0) && func.ty(args[0]).bits() == 64 =>
                {
                    return Some((None, sum.wrapping_add(func.ty(value).addr_space()?.null().into())));
                }
                Op::Cast(CastOp::Bitcast | CastOp::AddrSpace) => {}
                _ => return None,
            }
            value = args[0];
        }
    }

    fn write(&mut self, id: GlobalId, offset: u64, bytes: &[u8]) -> Result<()> {
        if bytes.iter().all(|&byte| byte == 0) {
            return Ok(());
        }
        // Members come in order, so this always appends.
        self.data_made += offset + bytes.len() as u64 - self.module.globals[id].bytes.len() as u64;
        if self.data_made > limits::DATA_BYTES {
            return Err(self.limit(format!("the initializers exceed {} MiB", limits::DATA_BYTES >> 20)));
        }
        let data = &mut self.module.globals[id].bytes;
        data.resize(offset as usize, 0);
        data.extend_from_slice(bytes);
        Ok(())
    }
}
