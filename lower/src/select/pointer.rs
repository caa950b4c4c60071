//! Making pointers: symbols, offsets and changes of address space.

use cranelift_entity::EntityRef;
use wavelift_ir::{self as ir, AddrSpace, BinaryOp, Flags, Symbol, Value};
use wavelift_isa::{Inst, Op, Operand, Reg};

use super::{Result, Selector, Src};

/// Whatever a function's arguments and the variables in global memory may share.
const SHARED_ALIAS_SET: u16 = 1;
/// Arguments, stack objects and LDS variables each number their alias sets in a range of this size.
const ALIAS_SETS: usize = 0x4000;

fn alias_set(range: usize, number: usize) -> u16 {
    if number < ALIAS_SETS { ((range + 1) * ALIAS_SETS + number) as u16 } else { 0 }
}

pub(super) fn argument_alias_set(index: usize, noalias: bool) -> u16 {
    if noalias { alias_set(0, index) } else { SHARED_ALIAS_SET }
}

pub(super) fn stack_alias_set(alloca: Value) -> u16 {
    alias_set(1, alloca.index())
}

impl Selector<'_> {
    pub(super) fn alias_set_of(&self, pointer: Value) -> u16 {
        match self.func.op(pointer) {
            // A callee's arguments may point into LDS variables.
            ir::Op::Address(Symbol::Global(id))
                if self.func.attributes.kernel && self.lds.addresses.contains_key(&id) =>
            {
                alias_set(2, id.index())
            }
            ir::Op::Address(_) => SHARED_ALIAS_SET,
            _ => self.slot(pointer).alias_set,
        }
    }

    pub(super) fn symbol_address(&mut self, symbol: Symbol) -> Src {
        if let Some(number) = self.linkage.symbol(symbol) {
            let (def, words) = self.new_registers(2, false);
            self.push(Inst::new(Op::SymbolAddress, &[def], &[Operand::Literal(number)]));
            return Src::of(&words);
        }
        match symbol {
            Symbol::Global(id) if self.lds.addresses.contains_key(&id) => Src::imm(self.lds.addresses[&id]),
            _ => self.inputs.dynamic_lds,
        }
    }

    pub(super) fn relocated_constant(&mut self, value: Value) {
        let (def, words) = self.new_registers(1, false);
        if let ir::Op::Address(symbol) = self.func.op(self.args(value)[0]) {
            let number = self.linkage.symbol(symbol).map_or(Operand::None, Operand::Literal);
            self.push(Inst::new(Op::SymbolValue, &[def], &[number]));
        }
        self.define_words(value, &words);
    }

    pub(super) fn pointer_add(&mut self, value: Value) -> Result {
        let &[base, offset] = self.args(value) else { return Err(self.cannot_select(value)) };
        match self.func.ty(value).bits() {
            32 => self.binary32(value, BinaryOp::Add)?,
            64 => {
                let sum = self.sum64(base, offset);
                self.define(value, sum);
            }
            _ => return Err(self.cannot_select(value)),
        }
        self.slot_mut(value).alias_set = self.alias_set_of(base);
        Ok(())
    }

    /// The high half of the flat addresses that lead to `space`.
    pub(super) fn aperture(&mut self, space: AddrSpace) -> Src {
        let base = if space == AddrSpace::Local { Reg::SHARED_BASE } else { Reg::PRIVATE_BASE };
        self.alu(Op::SMovB64, &[Src::Fixed(Operand::reg(base, 2))]).high()
    }

    /// Whether `pointer` is into an object, and so not null.
    fn is_object(&self, mut pointer: Value) -> bool {
        while self.func.op(pointer) == ir::Op::PtrAdd && self.func.values[pointer].flags.contains(Flags::INBOUNDS) {
            pointer = self.args(pointer)[0];
        }
        matches!(self.func.op(pointer), ir::Op::Alloca { .. } | ir::Op::Address(_))
    }

    pub(super) fn address_space_cast(&mut self, value: Value) -> Result {
        let source = self.args(value)[0];
        let (from, to) = (self.func.ty(source), self.func.ty(value));
        let src = self.src(source);
        let result = match (from.addr_space(), to.addr_space()) {
            _ if from == to || from.bits() == 64 && to.bits() == 64 => src,
            (Some(space @ (AddrSpace::Local | AddrSpace::Private)), Some(AddrSpace::Flat)) => {
                let flat = Src::pair(src, self.aperture(space));
                if self.is_object(source) {
                    flat
                } else {
                    self.unless_null(Op::VCmpNeU32, src, Src::imm(u32::MAX), flat, Src::ZERO)
                }
            }
            (Some(AddrSpace::Flat), Some(AddrSpace::Local | AddrSpace::Private)) => {
                self.unless_null(Op::VCmpNeU64, src, Src::imm64(0), src.low(), Src::imm(u32::MAX))
            }
            _ => return Err(self.unsupported(format!("a pointer of type {from} cannot be cast to {to}"))),
        };
        self.define(value, result);
        self.slot_mut(value).alias_set = self.alias_set_of(source);
        Ok(())
    }

    /// `converted`, or where `pointer` is `null`, `null_word` in each of its words.
    fn unless_null(&mut self, differs: Op, pointer: Src, null: Src, converted: Src, null_word: Src) -> Src {
        let is_valid = self.alu(differs, &[null, pointer]);
        let mut words = converted.words();
        words
            .iter_mut()
            .for_each(|word| *word = self.alu(Op::VCndmaskB32, &[null_word, (*word).into(), is_valid]).word());
        Src::of(&words)
    }
}
