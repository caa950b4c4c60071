//! Sums of products whose factors lie side by side in two dwords.

use cranelift_entity::EntityRef;
use smallvec::SmallVec;
use wavelift_ir::{BinaryOp, CastOp, Flags, FloatOp, Intrinsic, Op, Type, Value};
use wavelift_isa::Op as Opcode;

use super::Sweep;
use super::fuse::ProductSum;
use crate::policy::Case;

/// One dword of a value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Dword {
    source: Value,
    index: u32,
}

/// A byte or a half of a dword.
#[derive(Clone, Copy)]
struct Lane {
    dword: Dword,
    offset: u32,
    bits: u32,
    signed: bool,
}

/// The product of two lanes at the same place.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct LaneProduct {
    /// In order, each with whether it is signed.
    factors: [(Dword, bool); 2],
    bits: u32,
    offset: u32,
}

impl LaneProduct {
    fn new(a: Lane, b: Lane) -> Option<LaneProduct> {
        let [x, y] = [(a.dword, a.signed), (b.dword, b.signed)];
        let product = LaneProduct { factors: [x.min(y), x.max(y)], bits: a.bits, offset: a.offset };
        ((a.offset, a.bits) == (b.offset, b.bits)).then_some(product)
    }
}

impl Sweep<'_> {
    /// Where the `bits` bits of `value` from `offset` up come from.
    fn lane(&self, mut value: Value, mut offset: u32, bits: u32, signed: bool) -> Option<Lane> {
        let func = &*self.b.func;
        for _ in 0..6 {
            let (ty, args) = (func.ty(value), func.args(value));
            let amount = || func.as_constant(args[1]).filter(|&amount| amount < 1 << 16).map(|amount| amount as u32);
            offset += match func.op(value) {
                Op::Cast(CastOp::Bitcast | CastOp::Trunc) => 0,
                Op::Cast(CastOp::ZExt | CastOp::SExt) if offset + bits <= func.ty(args[0]).bits() => 0,
                Op::Binary(BinaryOp::LShr | BinaryOp::AShr) => match amount() {
                    Some(amount) if amount + offset + bits <= ty.bits() => amount,
                    _ => break,
                },
                Op::Extract => match amount() {
                    Some(index) => index * ty.bits(),
                    None => break,
                },
                _ => break,
            };
            value = args[0];
        }
        let (ty, dword) = (func.ty(value), Dword { source: value, index: offset / 32 });
        let is_whole = ty.bits().is_multiple_of(32) && ty.addr_space().is_none() && offset + bits <= ty.bits();
        (is_whole && offset.is_multiple_of(bits)).then_some(Lane { dword, offset: offset % 32, bits, signed })
    }

    fn dword(&mut self, ty: Type, Dword { source, index }: Dword) -> Value {
        let dwords = self.b.bitcast(Type::I32.with_lanes((self.ty(source).bits() / 32) as u16), source);
        let dword = self.b.extract(dwords, index as u16);
        self.b.bitcast(ty, dword)
    }

    /// The product of two widened halves in `sum`, if that is what it adds.
    fn half_product(&self, sum: &ProductSum) -> Option<LaneProduct> {
        let func = &*self.b.func;
        let [a, b] = sum.factors.map(|factor| {
            let is_widened = func.op(factor) == Op::Cast(CastOp::FpExt) && func.values[factor].mode == self.b.mode;
            let half = if is_widened { func.args(factor)[0] } else { factor };
            if func.ty(half) == Type::F16 { self.lane(half, 0, 16, false) } else { None }
        });
        let is_plain = sum.product.same_mode && !sum.product.is_negated && !sum.negates_addend;
        LaneProduct::new(a?, b?).filter(|_| is_plain)
    }

    /// The dwords, the addend and the shared flags of `p + (q + c)` or `(p + q) + c`, and the inner sum.
    fn match_dot2(&self, value: Value) -> Option<(LaneProduct, Value, Flags, Value)> {
        let func = &*self.b.func;
        let pairs_with = |first: LaneProduct, sum: &ProductSum| {
            self.half_product(sum)
                .is_some_and(|second| second.factors == first.factors && second.offset != first.offset)
        };
        let is_part = |inner: Value| {
            let usage = self.usage(inner);
            usage.uses == 1 && !usage.is_dot && func.values[inner].mode == self.b.mode
        };
        for outer in self.product_sums(value).iter().flatten() {
            let Some(product) = self.half_product(outer).filter(|_| is_part(outer.addend)) else { continue };
            if let Some(inner) = self.product_sums(outer.addend).iter().flatten().find(|sum| pairs_with(product, sum)) {
                return Some((product, inner.addend, outer.flags & inner.flags, outer.addend));
            }
        }
        let (Op::Float(FloatOp::Add), &[a, b]) = (func.op(value), func.args(value)) else { return None };
        [(a, b), (b, a)].into_iter().filter(|&(pair, _)| is_part(pair)).find_map(|(pair, addend)| {
            let [Some(first), Some(second)] = self.product_sums(pair) else { return None };
            let product = self.half_product(&first).filter(|&product| pairs_with(product, &second))?;
            Some((product, addend, self.flags & first.flags & second.flags, pair))
        })
    }

    pub(super) fn float_dot(&mut self, value: Value) -> Option<Value> {
        if self.ty(value) != Type::F32 {
            return None;
        }
        let (product, addend, flags, inner) = self.match_dot2(value)?;
        let verdict = Case { flags, ..self.case(Type::F32) }.dot2(self.options.contract);
        if !self.decide("dot product", Type::F32, verdict) {
            return None;
        }
        self.absorb(inner);
        self.state.usage[value.index()].is_dot = true;
        let [a, b] = product.factors.map(|(dword, _)| self.dword(Type::F16.with_lanes(2), dword));
        let clamp = self.constant(Type::I1, 0);
        let mode = crate::policy::hardware_mode(self.b.mode);
        Some(self.in_mode(mode, |s| s.b.intrinsic(Intrinsic::FDot2, Type::F32, &[a, b, addend, clamp])))
    }

    /// `value` as an extended byte or half.
    fn integer_lane(&self, value: Value) -> Option<Lane> {
        let func = &*self.b.func;
        let args = func.args(value);
        let constant = |index: usize| func.as_constant(args[index]);
        let (source, offset, bits, signed) = match func.op(value) {
            Op::Cast(op @ (CastOp::ZExt | CastOp::SExt)) => (args[0], 0, func.ty(args[0]).bits(), op == CastOp::SExt),
            Op::Binary(BinaryOp::And) if matches!(constant(1)?, 0xff | 0xffff) => {
                (args[0], 0, constant(1)?.count_ones(), false)
            }
            Op::Binary(op @ (BinaryOp::LShr | BinaryOp::AShr)) if matches!(constant(1)?, 16 | 24) => {
                let (right, signed) = (constant(1)? as u32, op == BinaryOp::AShr);
                let inner = func.args(args[0]);
                let left =
                    (func.op(args[0]) == Op::Binary(BinaryOp::Shl)).then(|| func.as_constant(inner[1])).flatten();
                match left.filter(|&left| left <= right.into()) {
                    Some(left) => (inner[0], right - left as u32, 32 - right, signed),
                    None => (args[0], right, 32 - right, signed),
                }
            }
            _ => return None,
        };
        if matches!(bits, 8 | 16) { self.lane(source, offset, bits, signed) } else { None }
    }

    pub(super) fn lane_product(&self, value: Value) -> Option<LaneProduct> {
        if self.b.func.op(value) != Op::Binary(BinaryOp::Mul) || self.ty(value) != Type::I32 {
            return None;
        }
        let [a, b] = self.args(value);
        LaneProduct::new(self.integer_lane(a)?, self.integer_lane(b)?)
    }

    fn dot_intrinsic(&self, product: LaneProduct) -> Option<Intrinsic> {
        let (intrinsic, opcode) = match (product.bits, product.factors.map(|(_, signed)| signed)) {
            (8, [false, false]) => (Intrinsic::UDot4, Opcode::VDot4U32U8),
            (8, [true, true]) if self.target.has(Opcode::VDot4I32I8) => (Intrinsic::SDot4, Opcode::VDot4I32I8),
            (8, _) => (Intrinsic::SUDot4, Opcode::VDot4I32Iu8),
            (_, [false, false]) => (Intrinsic::UDot2, Opcode::VDot2U32U16),
            (_, [true, true]) => (Intrinsic::SDot2, Opcode::VDot2I32I16),
            _ => return None,
        };
        self.target.has(opcode).then_some(intrinsic)
    }

    /// Regroups the whole tree of adds that ends in `root`. Sums wrap, so any order is exact.
    pub(super) fn integer_dot(&mut self, root: Value) -> Option<Value> {
        let is_inner = |s: &Self, value: Value| {
            let usage = s.usage(value);
            s.b.func.op(value) == Op::Binary(BinaryOp::Add) && usage.uses == 1 && !usage.leaves_sum
        };
        if is_inner(self, root) {
            return None;
        }
        let mut terms = SmallVec::<[(Option<LaneProduct>, Value); 8]>::new();
        let mut pending = SmallVec::<[Value; 8]>::from_slice(self.b.func.args(root));
        while let Some(term) = pending.pop() {
            if is_inner(self, term) {
                pending.extend_from_slice(self.b.func.args(term));
            } else {
                terms.push((self.lane_product(term), term));
            }
        }
        terms.sort_unstable();
        let (mut dots, mut others) = (SmallVec::<[_; 4]>::new(), SmallVec::<[Value; 8]>::new());
        let mut rest = &terms[..];
        while let [(first, term), ..] = *rest {
            let dot = first.and_then(|first| {
                let lanes = rest.get(..(32 / first.bits) as usize)?;
                let expected = (0..).map(|lane| Some(LaneProduct { offset: lane * first.bits, ..first }));
                lanes.iter().zip(expected).all(|(term, expected)| term.0 == expected).then_some(())?;
                Some((self.dot_intrinsic(first)?, first))
            });
            match dot {
                Some(dot) => dots.push(dot),
                None => others.push(term),
            }
            rest = &rest[dot.map_or(1, |(_, product)| (32 / product.bits) as usize)..];
        }
        if dots.is_empty() {
            return None;
        }
        let start = others.into_iter().reduce(|sum, term| self.add(sum, term));
        let start = start.unwrap_or_else(|| self.constant(Type::I32, 0));
        Some(dots.into_iter().fold(start, |sum, (intrinsic, product)| self.add_dot(intrinsic, product, sum)))
    }

    fn add_dot(&mut self, intrinsic: Intrinsic, product: LaneProduct, sum: Value) -> Value {
        let ty = if product.bits == 8 { Type::I32 } else { Type::I16.with_lanes(2) };
        let [a, b] = product.factors.map(|(dword, _)| self.dword(ty, dword));
        let [a_signed, b_signed] = product.factors.map(|(_, signed)| self.constant(Type::I1, i128::from(signed)));
        let clamp = self.constant(Type::I1, 0);
        match intrinsic {
            Intrinsic::SUDot4 => self.b.intrinsic(intrinsic, Type::I32, &[a_signed, a, b_signed, b, sum, clamp]),
            _ => self.b.intrinsic(intrinsic, Type::I32, &[a, b, sum, clamp]),
        }
    }
}
