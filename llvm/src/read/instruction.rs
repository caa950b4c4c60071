//! Opcodes, and the instructions that compute: arithmetic, comparisons and casts.

use wavelift_ir::{BinaryOp, CastOp, Flags, FloatCond, FloatOp, Op, Type, Value};

use super::{Reader, Result, Values};
use crate::names;

#[derive(Clone, Copy)]
pub(super) enum Opcode {
    Binary(BinaryOp),
    Float(FloatOp),
    Cast(CastOp),
    PtrToInt,
    IntToPtr,
    ICmp,
    FCmp,
    GetElementPtr,
    ExtractElement,
    InsertElement,
    ShuffleVector,
    Select,
    Freeze,
    ExtractValue,
    InsertValue,
    Phi,
    /// `tail` and its like.
    CallPrefix,
    Call,
    Alloca,
    Load,
    Store,
    Fence,
    AtomicRmw,
    CmpXchg,
    Ret,
    Br,
    Switch,
    Unreachable,
    Refused(&'static str),
}

impl Opcode {
    #[inline]
    pub fn from_word(word: &str) -> Option<Opcode> {
        Some(match word {
            "getelementptr" => Opcode::GetElementPtr,
            "extractelement" => Opcode::ExtractElement,
            "insertelement" => Opcode::InsertElement,
            "load" => Opcode::Load,
            "store" => Opcode::Store,
            "tail" | "notail" | "musttail" => Opcode::CallPrefix,
            "call" => Opcode::Call,
            "br" => Opcode::Br,
            "phi" => Opcode::Phi,
            "icmp" => Opcode::ICmp,
            "fcmp" => Opcode::FCmp,
            "select" => Opcode::Select,
            "shufflevector" => Opcode::ShuffleVector,
            "ptrtoint" | "ptrtoaddr" => Opcode::PtrToInt,
            "inttoptr" => Opcode::IntToPtr,
            "freeze" => Opcode::Freeze,
            "extractvalue" => Opcode::ExtractValue,
            "insertvalue" => Opcode::InsertValue,
            "alloca" => Opcode::Alloca,
            "fence" => Opcode::Fence,
            "atomicrmw" => Opcode::AtomicRmw,
            "cmpxchg" => Opcode::CmpXchg,
            "ret" => Opcode::Ret,
            "switch" => Opcode::Switch,
            "unreachable" => Opcode::Unreachable,
            _ => return Opcode::from_tables(word),
        })
    }

    #[inline]
    fn from_tables(word: &str) -> Option<Opcode> {
        let binary = names::binary(word).map(Opcode::Binary);
        let found = binary.or_else(|| names::float(word).map(Opcode::Float));
        found.or_else(|| names::cast(word).map(Opcode::Cast)).or_else(|| {
            Some(Opcode::Refused(match word {
                "invoke" => "exception handling (`invoke`)",
                "landingpad" | "resume" => "exception handling (`landingpad` and `resume`)",
                "catchswitch" | "catchpad" | "catchret" | "cleanuppad" | "cleanupret" => "exception handling",
                "indirectbr" => "`indirectbr`",
                "callbr" => "`callbr`",
                "va_arg" => "`va_arg`",
                _ => return None,
            }))
        })
    }

    /// Whether it may stand in a constant, in some version of LLVM.
    pub fn is_expression(self) -> bool {
        use Opcode::*;
        matches!(self, Binary(_) | Float(_) | Cast(_) | PtrToInt | IntToPtr | ICmp | FCmp | GetElementPtr)
            || matches!(self, ExtractElement | InsertElement | ShuffleVector | Select)
    }
}

/// Unlike ours, LLVM's `bitcast` makes and unmakes no pointers.
fn is_valid_cast(op: CastOp, from: Type, to: Type) -> bool {
    op.is_valid(from, to) && (op != CastOp::Bitcast || from.addr_space() == to.addr_space())
}

impl Reader<'_> {
    /// Reads what follows the opcode. Says whether the instruction has a result, which may be an empty aggregate.
    #[inline]
    pub(super) fn instruction(&mut self, opcode: Opcode, results: &mut Values) -> Result<bool> {
        match opcode {
            Opcode::Load => self.load(results)?,
            Opcode::Store => return self.store().map(|()| false),
            Opcode::Fence => return self.fence().map(|()| false),
            Opcode::CallPrefix => return self.cursor.expect_word("call").and_then(|()| self.call(results)),
            Opcode::Call => return self.call(results),
            Opcode::Ret | Opcode::Br | Opcode::Switch | Opcode::Unreachable => {
                return self.terminator(opcode).map(|()| false);
            }
            Opcode::Phi => self.phi(results)?,
            Opcode::Select => {
                self.operation_flags();
                self.select(results)?;
            }
            Opcode::Freeze => {
                for value in self.typed_values()?.1 {
                    let ty = self.func.ty(value);
                    results.push(self.build().push(Op::Freeze, ty, &[value]));
                }
            }
            Opcode::ExtractValue => *results = self.extract_value()?,
            Opcode::InsertValue => *results = self.insert_value()?,
            Opcode::Alloca => results.push(self.alloca()?),
            Opcode::AtomicRmw => results.push(self.atomic_rmw()?),
            Opcode::CmpXchg => results.extend(self.compare_exchange()?),
            Opcode::Refused(what) => return Err(self.unsupported(what)),
            _ => results.push(self.expression(opcode, false)?),
        }
        Ok(true)
    }

    /// Reads `nuw`, `fast` and so on into `self.flags`.
    #[inline]
    pub(super) fn operation_flags(&mut self) {
        while matches!(
            (self.cursor.peek(), self.cursor.peek_at(1)),
            (b'n' | b'e' | b'a' | b'c' | b'r' | b's', _) | (b'i', b'n') | (b'd', b'i') | (b'f', b'a')
        ) {
            if let [b'n', b's' | b'u', b'w', b' ', ..] = self.cursor.rest() {
                self.flags |= if self.cursor.peek_at(1) == b's' { Flags::NSW } else { Flags::NUW };
                self.cursor.advance(3);
                continue;
            }
            let word = self.cursor.peek_word();
            self.flags |= match word {
                "inbounds" => Flags::INBOUNDS | Flags::NSW,
                "nusw" => Flags::NSW,
                "fast" => names::FAST,
                "samesign" => Flags::empty(),
                _ => match names::flag(word) {
                    Some(flag) => flag,
                    None => return,
                },
            };
            self.cursor.advance(word.len());
        }
    }

    /// As a constant, an expression has brackets, and a type before each operand.
    pub(super) fn expression(&mut self, opcode: Opcode, constant: bool) -> Result<Value> {
        self.operation_flags();
        let compare = match opcode {
            Opcode::ICmp => Some(self.cursor.eat_known(names::int_cond).map(Op::ICmp)),
            Opcode::FCmp => Some(self.cursor.eat_known(float_cond).map(Op::FCmp)),
            _ => None,
        };
        let compare = compare.map(|op| op.ok_or_else(|| self.cursor.expected("a predicate"))).transpose()?;
        if constant {
            if self.cursor.eat_word("inrange") {
                self.cursor.skip_group()?;
            }
            self.cursor.expect(b'(')?;
        }
        let value = match (opcode, compare) {
            (_, Some(op)) => self.two_operands(op, constant)?,
            (Opcode::Binary(op), _) => self.two_operands(Op::Binary(op), constant)?,
            (Opcode::Float(FloatOp::Neg), _) => {
                let value = self.typed_value()?;
                self.require(self.func.ty(value).is_float(), "`fneg` needs a float")?;
                self.build().float(FloatOp::Neg, &[value])
            }
            (Opcode::Float(op), _) => self.two_operands(Op::Float(op), constant)?,
            (Opcode::GetElementPtr, _) => self.element_pointer()?,
            (Opcode::ExtractElement, _) => self.extract_element()?,
            (Opcode::InsertElement, _) => self.insert_element()?,
            (Opcode::ShuffleVector, _) => self.shuffle()?,
            (Opcode::Select, _) => {
                let mut results = Values::new();
                self.select(&mut results)?;
                self.require(results.len() == 1, "a constant `select` cannot give an aggregate")?;
                results[0]
            }
            _ => self.conversion(opcode)?,
        };
        if constant {
            self.cursor.expect(b')')?;
        }
        Ok(value)
    }

    #[inline]
    fn two_operands(&mut self, op: Op, both_typed: bool) -> Result<Value> {
        let ty = self.simple_type()?;
        let a = self.value(ty)?;
        self.cursor.expect(b',')?;
        if both_typed {
            self.simple_type()?;
        }
        let b = self.value(ty)?;
        let (fits, result) = match op {
            Op::Binary(_) => (ty.is_int(), ty),
            Op::ICmp(_) => (!ty.is_float(), Type::I1.with_lanes(ty.lanes)),
            Op::FCmp(_) => (ty.is_float(), Type::I1.with_lanes(ty.lanes)),
            _ => (ty.is_float(), ty),
        };
        if !fits {
            return Err(self.invalid(format!("this operation does not take {ty}")));
        }
        Ok(self.build().push(op, result, &[a, b]))
    }

    fn conversion(&mut self, opcode: Opcode) -> Result<Value> {
        let value = self.typed_value()?;
        self.cursor.expect_word("to")?;
        let (from, to) = (self.func.ty(value), self.simple_type()?);
        let (pointer, integer) = if let Opcode::PtrToInt = opcode { (from, to) } else { (to, from) };
        match opcode {
            Opcode::Cast(op) if is_valid_cast(op, from, to) => Ok(self.build().cast(op, to, value)),
            Opcode::PtrToInt | Opcode::IntToPtr
                if pointer.addr_space().is_some() && integer.is_int() && from.lanes == to.lanes =>
            {
                self.reinterpret_pointer(value, to)
            }
            _ => Err(self.invalid(format!("this cast cannot turn {from} into {to}"))),
        }
    }

    /// `ptrtoint` or `inttoptr`.
    pub(super) fn reinterpret_pointer(&mut self, value: Value, to: Type) -> Result<Value> {
        let from = self.func.ty(value);
        let pointer = if from.is_int() { to } else { from };
        if pointer.element_bits() > 128 {
            return Err(self.unsupported("a cast between an integer and a fat buffer pointer (address space 7)"));
        }
        if let Some(bits) = self.func.as_constant(value) {
            return Ok(self.func.constant(to, bits));
        }
        let (mut build, integer) = (self.build(), Type::int(pointer.element_bits()).with_lanes(pointer.lanes));
        Ok(if from.is_int() {
            let resized = build.resize(integer, value, false);
            build.bitcast(to, resized)
        } else {
            let bits = build.bitcast(integer, value);
            build.resize(to, bits, false)
        })
    }

    fn select(&mut self, results: &mut Values) -> Result<()> {
        let condition = self.typed_value()?;
        self.cursor.expect(b',')?;
        let if_true = self.typed_values()?.1;
        self.cursor.expect(b',')?;
        let if_false = self.typed_values()?.1;
        let rule = "`select` takes an i1, or one for each lane, and two values of one type";
        self.require(if_true.len() == if_false.len(), rule)?;
        for (&a, &b) in if_true.iter().zip(&if_false) {
            let (chooser, ty) = (self.func.ty(condition), self.func.ty(a));
            self.require(
                ty == self.func.ty(b) && [1, ty.lanes].map(|n| Type::I1.with_lanes(n)).contains(&chooser),
                rule,
            )?;
            results.push(self.build().select(condition, a, b));
        }
        Ok(())
    }
}

pub(super) fn float_cond(word: &str) -> Option<FloatCond> {
    names::FLOAT_CONDS.iter().position(|&name| name == word).map(|bits| FloatCond::from_bits_retain(bits as u8))
}
