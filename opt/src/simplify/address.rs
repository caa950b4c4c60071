//! Gives every pointer the shape of an addressing mode: `(base + offset) + constant`.
//!
//! An offset is read as a sum of scaled terms, looking through extensions wherever a promise not to wrap allows.
//! The constant goes outermost, where accesses can share the rest. In a 64-bit space the offset is computed in 32 bits
//! if its range is known to fit; failing that, its uniform terms join the base, so that the others may yet fit.
//! Terms are added from the outermost loop inwards, so that each partial sum can leave the loops it does not vary in.
//! A part with no constant and only one kind of term is left whole, so that its other users still share it.

use smallvec::SmallVec;
use wavelift_ir::BinaryOp::*;
use wavelift_ir::{AddrSpace, CastOp, Flags, Op, Type, Value};

use super::Sweep;

/// How many instructions of one offset are looked into.
const MAX_STEPS: u32 = 24;

/// How a 32-bit term becomes part of a 64-bit sum.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Extend {
    /// It has the sum's width already.
    None,
    Zero,
    Sign,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Term {
    /// How many of the loops around here it varies in.
    level: u32,
    is_divergent: bool,
    value: Value,
    extend: Extend,
    scale: i64,
}

type Terms = SmallVec<[Term; 8]>;

#[derive(Default)]
struct Sum {
    terms: Terms,
    constant: i64,
    parts_uniform: bool,
    steps: u32,
}

impl Sum {
    /// Sorts the terms and joins those of one value.
    fn tidy(&mut self) {
        self.terms.sort_unstable();
        self.terms.dedup_by(|next, kept| {
            let is_same = (next.value, next.extend) == (kept.value, kept.extend);
            kept.scale = kept.scale.wrapping_add(if is_same { next.scale } else { 0 });
            is_same
        });
        self.terms.retain(|term| term.scale != 0);
    }
}

impl Sweep<'_> {
    pub(super) fn pointer_rules(&mut self, pointer: Value, offset: Value, flags: Flags) -> Option<Value> {
        let (inner, constant) = self.split_constant(pointer);
        if let Some(more) = self.constant(offset) {
            let flags = flags & self.flags(pointer) & Flags::INBOUNDS;
            return (more == 0 || inner != pointer).then(|| self.advance_by(inner, constant.wrapping_add(more), flags));
        }
        // A flat access finds its memory by the base alone, which so must stay within its object.
        if !self.makes_addresses() || self.func.ty(pointer).addr_space() == Some(AddrSpace::Flat) {
            return None;
        }
        let is_wide = self.func.ty(offset) == Type::I64;
        let (base, earlier) = self.split_offset(inner, is_wide);
        let read = |this: &mut Self, parts_uniform| {
            let mut sum = Sum { constant, parts_uniform, ..Sum::default() };
            earlier.into_iter().chain([offset]).for_each(|part| this.collect(&mut sum, part, Extend::None, 1));
            sum.tidy();
            sum
        };
        let mut sum = read(self, false);
        let pointer = if !is_wide && self.is_fixed_object(base) {
            self.add_terms(base, &sum.terms)
        } else if !is_wide || self.note(base).is_divergent {
            self.add_in_groups(base, &sum.terms)
        } else if let Some(bias) = self.bias_to_fit(&sum.terms) {
            self.add_narrow(base, &sum.terms, bias, &mut sum.constant)
        } else {
            let parted = read(self, true);
            // What varies in a loop is cheaper to add to the offset than to the base.
            let split = [true, false].into_iter().find_map(|takes_varying| {
                let is_near = |term: &Term| term.is_divergent || takes_varying && term.level > 0;
                let (near, far): (Terms, Terms) = parted.terms.iter().copied().partition(is_near);
                Some((self.bias_to_fit(&near)?, near, far))
            });
            match split {
                Some((bias, near, far)) => {
                    let base = self.add_in_groups(base, &far);
                    sum.constant = parted.constant;
                    self.add_narrow(base, &near, bias, &mut sum.constant)
                }
                None => self.add_in_groups(base, &sum.terms),
            }
        };
        Some(self.advance_by(pointer, sum.constant, Flags::empty()))
    }

    /// Brings out the constant in the argument `index` of a buffer access.
    pub(super) fn buffer_offset(&mut self, access: Value, index: usize) {
        if !self.makes_addresses() {
            return;
        }
        let mut sum = Sum::default();
        self.collect(&mut sum, self.arg(access, index), Extend::None, 1);
        sum.tidy();
        if let Some(varying) = self.total(Type::I32, &sum.terms) {
            self.func.args_mut(access)[index] = self.binary_imm(Add, varying, sum.constant);
        }
    }

    fn split_constant(&self, pointer: Value) -> (Value, i64) {
        match (self.func.op(pointer), self.func.args(pointer)) {
            (Op::PtrAdd, &[inner, offset]) => self.constant(offset).map_or((pointer, 0), |constant| (inner, constant)),
            _ => (pointer, 0),
        }
    }

    /// Its address is a constant by the time of selection.
    fn is_fixed_object(&self, pointer: Value) -> bool {
        matches!(self.func.op(pointer), Op::Address(_) | Op::Alloca { .. })
    }

    /// The base of a pointer and its offset, if more can join that offset.
    fn split_offset(&self, pointer: Value, is_wide: bool) -> (Value, Option<Value>) {
        let (Op::PtrAdd, &[base, offset]) = (self.func.op(pointer), self.func.args(pointer)) else {
            return (pointer, None);
        };
        let is_open = match is_wide {
            true => !self.note(base).is_divergent && self.as_cast(offset, CastOp::ZExt).is_some(),
            false => self.is_fixed_object(base),
        };
        if is_open { (base, Some(offset)) } else { (pointer, None) }
    }

    fn push_term(&self, sum: &mut Sum, value: Value, extend: Extend, scale: i64) {
        let note = self.note(value);
        let level = self.graph.loops.depth(note.block).min(self.graph.loops.depth(self.block));
        let extend = if extend == Extend::Sign && self.bits(value).is_non_negative() { Extend::Zero } else { extend };
        sum.terms.push(Term { level, is_divergent: note.is_divergent, value, extend, scale });
    }

    /// Adds `value`, extended and scaled, to the sum.
    fn collect(&mut self, sum: &mut Sum, value: Value, extend: Extend, scale: i64) {
        if let Some(constant) = self.constant(value) {
            let constant = if extend == Extend::Zero { i64::from(constant as u32) } else { constant };
            sum.constant = sum.constant.wrapping_add(constant.wrapping_mul(scale));
            return;
        }
        sum.steps += 1;
        let (first, constant) = (sum.terms.len(), sum.constant);
        if sum.steps > MAX_STEPS || self.look_into(sum, value, extend, scale).is_none() {
            return self.push_term(sum, value, extend, scale);
        }
        let kind = |term: &Term| (term.level, term.is_divergent && sum.parts_uniform);
        if let [one, others @ ..] = &sum.terms[first..]
            && !others.is_empty()
            && sum.constant == constant
            && others.iter().all(|other| kind(other) == kind(one))
            && self.as_multiple(value).is_none()
            && !matches!(self.func.op(value), Op::Cast(_))
        {
            sum.terms.truncate(first);
            self.push_term(sum, value, extend, scale);
        }
    }

    /// Adds the parts of `value` to the sum, or nothing if it has none.
    fn look_into(&mut self, sum: &mut Sum, value: Value, extend: Extend, scale: i64) -> Option<()> {
        // The extension that passes through an operation with these promises.
        let through = |flags: Flags| match extend {
            Extend::None => Some(extend),
            Extend::Zero if flags.contains(Flags::NUW) => Some(extend),
            _ if !flags.contains(Flags::NSW) => None,
            _ => (extend == Extend::Sign || self.bits(value).is_non_negative()).then_some(Extend::Sign),
        };
        if let Some((a, b, flags)) = self.as_sum(value) {
            let extend = through(flags)?;
            self.collect(sum, a, extend, scale);
            self.collect(sum, b, extend, scale);
        } else if let Some((a, b)) = self.as_binary(value, Sub) {
            let extend = through(self.flags(value))?;
            self.collect(sum, a, extend, scale);
            self.collect(sum, b, extend, scale.wrapping_neg());
        } else if let Some((a, factor)) = self.as_multiple(value) {
            let extend = through(self.flags(value)).filter(|&extend| factor > 0 || extend != Extend::Zero)?;
            self.collect(sum, a, extend, scale.wrapping_mul(factor));
        } else if let (Op::Cast(op @ (CastOp::ZExt | CastOp::SExt)), &[a]) =
            (self.func.op(value), self.func.args(value))
            && self.func.ty(a) == Type::I32
        {
            let is_signed =
                op == CastOp::SExt || self.flags(value).contains(Flags::NNEG) && self.flags(a).contains(Flags::NSW);
            self.collect(sum, a, if is_signed { Extend::Sign } else { Extend::Zero }, scale);
        } else {
            let (rest, constant) = self.split_bits(value, 0)?;
            let constant = self.int(self.func.ty(value), constant);
            self.collect(sum, rest, extend, scale);
            self.collect(sum, constant, extend, scale);
        }
        Some(())
    }

    /// Sees logic and shifts as a simpler value and a positive constant, which have no bit in common.
    fn split_bits(&mut self, value: Value, depth: u32) -> Option<(Value, i64)> {
        let (Op::Binary(op @ (Or | Xor | And | LShr)), &[a, b]) = (self.func.op(value), self.func.args(value)) else {
            return None;
        };
        let operand = self.constant(b).filter(|&operand| operand >= 0 && depth < 3)?;
        if let Or | Xor = op {
            let is_disjoint = op == Or && self.flags(value).contains(Flags::DISJOINT);
            let free = if is_disjoint { operand } else { operand & self.bits(a).zeros as i64 };
            return (free != 0).then(|| (self.binary_imm(op, a, operand ^ free), free));
        }
        if op == LShr && operand >= self.func.ty(a).bits().into() {
            return None;
        }
        let (rest, constant) = self.split_bits(a, depth + 1)?;
        Some((self.binary(op, rest, b), if op == And { constant & operand } else { constant >> operand }))
    }

    fn range(&self, terms: &[Term]) -> (i128, i128) {
        terms.iter().fold((0, 0), |(min, max), term| {
            let bits = self.bits(term.value);
            let ends: [i128; 2] = match term.extend {
                Extend::Zero => [bits.unsigned_min().into(), bits.unsigned_max().into()],
                _ => [bits.min.into(), bits.max.into()],
            };
            let [a, b] = ends.map(|end| end * i128::from(term.scale));
            (min.saturating_add(a.min(b)), max.saturating_add(a.max(b)))
        })
    }

    /// What must be added to the terms to make them an unsigned 32-bit number, if that can be done.
    fn bias_to_fit(&self, terms: &[Term]) -> Option<i64> {
        let (min, max) = self.range(terms);
        let bias = min.min(0).saturating_neg();
        (bias < 1 << 30 && max.saturating_add(bias) <= u32::MAX.into()).then_some(bias as i64)
    }

    /// The terms, added up in the type `ty`.
    fn total(&mut self, ty: Type, terms: &[Term]) -> Option<Value> {
        // Without an instruction that shifts and adds, one shift serves all the terms.
        let shared = terms.iter().map(|term| term.scale.trailing_zeros()).min()?;
        let shared = if ty == Type::I64 && terms.len() > 1 { shared } else { 0 };
        let mut total = None;
        for term in terms.iter().map(|term| Term { scale: term.scale >> shared, ..*term }) {
            let cast = match term.extend {
                _ if ty == Type::I32 => CastOp::Trunc,
                Extend::Sign => CastOp::SExt,
                _ => CastOp::ZExt,
            };
            let subtracts = term.scale < 0 && total.is_some();
            let mut part = self.cast(cast, ty, term.value);
            match if subtracts { term.scale.wrapping_neg() } else { term.scale } {
                1 => {}
                scale if scale > 0 && scale.count_ones() == 1 && scale.ilog2() < ty.bits() => {
                    part = self.binary_imm(Shl, part, scale.ilog2().into());
                }
                scale => part = self.binary_imm(Mul, part, scale),
            }
            total = Some(total.map_or(part, |total| self.binary(if subtracts { Sub } else { Add }, total, part)));
        }
        if shared == 0 { total } else { total.map(|total| self.binary_imm(Shl, total, shared.into())) }
    }

    fn add_narrow(&mut self, base: Value, terms: &[Term], bias: i64, constant: &mut i64) -> Value {
        let Some(mut offset) = self.total(Type::I32, terms) else { return base };
        if bias != 0 {
            offset = self.binary_imm(Add, offset, bias);
            *constant = constant.wrapping_sub(bias);
        }
        let offset = self.cast(CastOp::ZExt, Type::I64, offset);
        self.advance(base, offset, Flags::empty())
    }

    fn add_terms(&mut self, base: Value, terms: &[Term]) -> Value {
        let ty = Type::int(self.func.ty(base).bits());
        if ty == Type::I64 && self.bias_to_fit(terms) == Some(0) {
            return self.add_narrow(base, terms, 0, &mut 0);
        }
        self.total(ty, terms).map_or(base, |offset| self.advance(base, offset, Flags::empty()))
    }

    fn add_in_groups(&mut self, base: Value, terms: &[Term]) -> Value {
        let groups = terms.chunk_by(|a, b| (a.level, a.is_divergent) == (b.level, b.is_divergent));
        groups.fold(base, |pointer, group| self.add_terms(pointer, group))
    }

    fn advance(&mut self, pointer: Value, offset: Value, flags: Flags) -> Value {
        let value = self.create(Op::PtrAdd, self.func.ty(pointer), &[pointer, offset], flags);
        self.state.known.update(self.func, value);
        self.number(value)
    }

    fn advance_by(&mut self, pointer: Value, bytes: i64, flags: Flags) -> Value {
        let offset = self.int(Type::int(self.func.ty(pointer).bits()), bytes);
        if self.constant(offset) == Some(0) { pointer } else { self.advance(pointer, offset, flags) }
    }
}
