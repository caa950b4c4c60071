//! Operands. A constant that is not a scalar or an address becomes instructions where it is used.

use wavelift_ir::{AddrSpace, CastOp, ErrorKind, Flags, Op, Symbol, Type, Value};

use super::instruction::Opcode;
use super::outline::{Entity, is_intrinsic};
use super::types::{Member, Ty};
use super::{Reader, Result, Values};

impl Reader<'_> {
    #[inline]
    pub(super) fn typed_value(&mut self) -> Result<Value> {
        let ty = self.simple_type()?;
        self.value(ty)
    }

    /// A comma and a typed value.
    #[inline]
    pub(super) fn next_typed_value(&mut self) -> Result<Value> {
        self.cursor.expect(b',')?;
        self.typed_value()
    }

    pub(super) fn typed_values(&mut self) -> Result<(Ty, Values)> {
        let ty = self.value_type()?;
        Ok((ty, self.values(ty)?))
    }

    #[inline]
    pub(super) fn value(&mut self, ty: Type) -> Result<Value> {
        if self.cursor.peek() == b'%' { self.local(ty) } else { self.constant(ty) }
    }

    fn constant(&mut self, ty: Type) -> Result<Value> {
        if self.at_literal() {
            let bits = self.literal(ty)?;
            return Ok(self.func.constant(ty, bits));
        }
        if self.cursor.eat_word("poison") || self.cursor.eat_word("undef") {
            return Ok(self.func.undef(ty));
        }
        // The flags of the instruction do not reach into its operands.
        let (start, flags) = (self.cursor.at(), std::mem::take(&mut self.flags));
        let value = self.nested(|this| this.compound_constant(ty))?;
        self.flags = flags;
        self.charge(ty.lanes.into())?;
        if self.func.ty(value) != ty {
            let message = format!("this constant is {}, not {ty}", self.func.ty(value));
            return Err(self.cursor.error_at(start, ErrorKind::Invalid, message));
        }
        Ok(value)
    }

    fn compound_constant(&mut self, ty: Type) -> Result<Value> {
        let mark = self.cursor.mark();
        match self.cursor.word() {
            "" if self.cursor.peek() == b'@' => self.address(ty),
            "" if self.cursor.peek() == b'<' => {
                let mut lanes = Values::new();
                for separator in std::iter::once(b'<').chain((1..ty.lanes).map(|_| b',')) {
                    self.cursor.expect(separator)?;
                    lanes.push(self.element(ty)?);
                }
                self.cursor.expect(b'>')?;
                Ok(self.build().build_vector(&lanes))
            }
            "zeroinitializer" => Ok(self.splat_bits(ty, 0)),
            "null" if ty.addr_space().is_some() => Ok(self.func.constant(ty.element(), 0)),
            "splat" => {
                self.cursor.expect(b'(')?;
                let element = self.element(ty)?;
                self.cursor.expect(b')')?;
                Ok(self.splat(element, ty.lanes))
            }
            "dso_local_equivalent" | "no_cfi" => self.address(ty),
            word @ ("blockaddress" | "ptrauth") => Err(self.cursor.unsupported_at(mark.at, format_args!("`{word}`"))),
            word => match Opcode::from_word(word).filter(|opcode| opcode.is_expression()) {
                Some(opcode) => self.expression(opcode, true),
                None => {
                    self.cursor.seek(mark);
                    Err(self.cursor.expected(format_args!("a value of type {ty}")))
                }
            },
        }
    }

    fn element(&mut self, vector: Type) -> Result<Value> {
        let ty = self.simple_type()?;
        self.require(ty == vector.element(), "an element does not have the type of its vector")?;
        self.constant(ty)
    }

    /// `@name`, as a pointer of the type `ty`.
    fn address(&mut self, ty: Type) -> Result<Value> {
        let at = self.cursor.at();
        let name = self.cursor.name(b'@')?;
        let symbol = match self.outline.entities.get(&name).copied() {
            Some(Entity::Symbol(symbol)) => symbol,
            Some(Entity::Function(mark)) => Symbol::Function(self.declare_function(name, mark)?),
            Some(Entity::Alias(mark)) => return self.visit(mark, |this| this.aliasee(ty)),
            _ if is_intrinsic(name) => {
                return Err(self.cursor.unsupported_at(at, format_args!("taking @{name}'s address")));
            }
            _ => return Err(self.cursor.error_at(at, ErrorKind::Invalid, format!("@{name} is not defined"))),
        };
        let space = if let Symbol::Global(id) = symbol { self.module.globals[id].space } else { AddrSpace::Flat };
        let address = self.body.addresses.entry(symbol);
        let address = *address.or_insert_with(|| self.func.create(Op::Address(symbol), Type::ptr(space), &[]));
        // A variable that names no address space is global.
        if space == AddrSpace::Global && ty == Type::ptr(AddrSpace::Flat) {
            return Ok(self.build().cast(CastOp::AddrSpace, ty, address));
        }
        Ok(address)
    }

    fn aliasee(&mut self, ty: Type) -> Result<Value> {
        if Opcode::from_word(self.cursor.peek_word()).is_none() {
            self.simple_type()?;
        }
        self.constant(ty)
    }

    pub(super) fn values(&mut self, ty: Ty) -> Result<Values> {
        if let Ty::Simple(ty) = ty {
            return Ok(Values::from_slice(&[self.value(ty)?]));
        }
        if self.cursor.peek() == b'%' {
            return self.local_aggregate(ty);
        }
        let (leaves, flags) = (self.leaves(ty)?, std::mem::replace(&mut self.flags, Flags::empty()));
        let mut values = Values::new();
        if self.cursor.eat_word("poison") || self.cursor.eat_word("undef") || self.cursor.eat_word("none") {
            values.extend(leaves.iter().map(|&(ty, _)| self.func.undef(ty)));
        } else if self.cursor.eat_word("zeroinitializer") {
            self.charge(leaves.iter().map(|&(ty, _)| usize::from(ty.lanes)).sum())?;
            values.extend(leaves.iter().map(|&(ty, _)| self.splat_bits(ty, 0)));
        } else if self.cursor.peek() == b'c' {
            values.extend(self.byte_string(ty)?.into_iter().map(|byte| self.func.constant(Type::I8, byte.into())));
        } else {
            self.members(ty, |this, member| this.values(member.ty).map(|member| values.extend(member)))?;
        }
        self.flags = flags;
        Ok(values)
    }

    /// `c"..."`.
    pub(super) fn byte_string(&mut self, ty: Ty) -> Result<Vec<u8>> {
        self.cursor.expect(b'c')?;
        let text = self.cursor.string()?;
        let bytes = self.bytes(text)?;
        let of_bytes = matches!(self.types.element(ty), Some(Ty::Simple(Type::I8)));
        self.require(of_bytes && self.types.count(ty) == bytes.len() as u64, "the string does not fit its type")?;
        Ok(bytes)
    }

    /// Reads the brackets, commas and types of a constant aggregate; `read` reads each member's value.
    pub(super) fn members(&mut self, ty: Ty, mut read: impl FnMut(&mut Self, Member) -> Result<()>) -> Result<()> {
        let (open, close) = if self.types.element(ty).is_some() { (b'[', b']') } else { (b'{', b'}') };
        let packed = open == b'{' && self.cursor.eat(b'<');
        self.cursor.expect(open)?;
        let mut position = 0;
        while let Some(member) = self.types.member(ty, position) {
            if position > 0 {
                self.cursor.expect(b',')?;
            }
            let fits = match (self.value_type()?, member.ty) {
                (Ty::Simple(written), Ty::Simple(wanted)) => written == wanted,
                (written, wanted) => self.types.layout(written).size == self.types.layout(wanted).size,
            };
            self.require(fits, "a member does not have the type that its aggregate gives it")?;
            self.nested(|this| read(this, member))?;
            position += 1;
        }
        self.cursor.expect(close)?;
        if packed { self.cursor.expect(b'>') } else { Ok(()) }
    }
}
