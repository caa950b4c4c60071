//! Known bits and ranges of every scalar integer and pointer of up to 64 bits.
//!
//! One sweep in reverse postorder. A value that comes round a loop is unknown, unless it is a counter.
//! A fact holds wherever its value is defined, but may lean on promises such as `nsw`, so says nothing of poison.

use cranelift_entity::EntityRef;

use super::bits::low_mask;
use super::{Bits, Cfg, Pred};
use crate::{BinaryOp, Block, CastOp, Exit, Flags, Function, IntCond, Intrinsic, Op, Type, UnaryOp, Value};

/// No lane's stack reaches past these bits.
const STACK_BITS: u64 = (1 << 30) - 1;

#[derive(Clone, Debug, Default)]
pub struct KnownBits {
    bits: Vec<Bits>,
}

fn width_of(ty: Type) -> u32 {
    ty.bits().clamp(1, 64)
}

#[inline]
fn is_tracked(ty: Type) -> bool {
    !ty.is_vector() && !ty.is_float() && ty != Type::VOID && ty.bits() <= 64
}

impl KnownBits {
    pub fn compute(&mut self, func: &Function, cfg: &Cfg) {
        self.reset(func);
        for &block in cfg.order() {
            self.update_params(func, cfg, block);
            for &value in &func.blocks[block].insts {
                self.update(func, value);
            }
        }
    }

    /// Forgets all but the constants.
    pub fn reset(&mut self, func: &Function) {
        self.bits.clear();
        self.catch_up(func);
    }

    /// Takes in the values made since the last call. The methods that have no `func` answer only for those taken in.
    #[inline]
    pub fn catch_up(&mut self, func: &Function) {
        self.bits.extend((self.bits.len()..func.values.len()).map(|index| KnownBits::initial(func, Value::new(index))));
    }

    #[inline]
    fn initial(func: &Function, value: Value) -> Bits {
        let ty = func.ty(value);
        match func.as_constant(value) {
            Some(bits) if ty.bits() <= 64 => Bits::constant(width_of(ty), bits as u64),
            _ => Bits::unknown(width_of(ty)),
        }
    }

    /// Answers for any value, even a constant made after `compute`.
    #[inline]
    pub fn get(&self, func: &Function, value: Value) -> Bits {
        self.bits.get(value.index()).copied().unwrap_or_else(|| KnownBits::initial(func, value))
    }

    /// Counted from the top of the value's own width.
    pub fn leading_zeros(&self, value: Value) -> u32 {
        self.bits.get(value.index()).map_or(0, |bits| bits.leading_zeros())
    }

    /// How many high bits equal the sign, counting the sign.
    pub fn sign_bits(&self, value: Value) -> u32 {
        self.bits.get(value.index()).map_or(1, |bits| bits.sign_bits())
    }

    /// Works out an instruction from what is known of its arguments.
    #[inline]
    pub fn update(&mut self, func: &Function, value: Value) {
        if is_tracked(func.ty(value)) {
            let bits = self.derive(func, value);
            self.set(func, value, bits);
        }
    }

    /// Adds what the caller knows of a value.
    pub fn learn(&mut self, func: &Function, value: Value, bits: Bits) {
        self.set(func, value, self.get(func, value).both(bits));
    }

    /// Keeps only what holds for both values, once `kept` stands for `merged` too.
    #[inline]
    pub fn merge(&mut self, func: &Function, kept: Value, merged: Value) {
        if is_tracked(func.ty(kept)) {
            self.set(func, kept, self.get(func, kept).either(self.get(func, merged)));
        }
    }

    fn set(&mut self, func: &Function, value: Value, mut bits: Bits) {
        let promised = u32::from(func.values[value].leading_zeros);
        if promised > 0 {
            bits = bits.both(Bits::with_masks(bits.width, !bits.mask().unbounded_shr(promised), 0));
        }
        self.catch_up(func);
        self.bits[value.index()] = bits;
    }

    fn derive(&self, func: &Function, value: Value) -> Bits {
        let inst = &func.values[value];
        let (args, width) = (func.args(value), inst.ty.bits());
        let arg = |index: usize| self.get(func, args[index]);
        let any = Bits::unknown(width);
        match inst.op {
            Op::Binary(op) => Bits::binary(op, inst.flags, arg(0), arg(1)),
            Op::PtrAdd => Bits::binary(BinaryOp::Add, Flags::empty(), arg(0), arg(1)),
            Op::Unary(UnaryOp::CountOnes | UnaryOp::LeadingZeros | UnaryOp::TrailingZeros) => {
                Bits::at_most(width, width.into())
            }
            Op::Unary(UnaryOp::Abs) => Bits::at_most(width, arg(0).min.unsigned_abs().max(arg(0).max.unsigned_abs())),
            Op::ICmp(cond) if is_tracked(func.ty(args[0])) => {
                Bits::compare(cond, arg(0), arg(1)).map_or(any, |outcome| Bits::constant(1, outcome.into()))
            }
            Op::Cast(op) if is_tracked(func.ty(args[0])) => match op {
                CastOp::Trunc => arg(0).truncated(width),
                CastOp::ZExt if inst.flags.contains(Flags::NNEG) => {
                    arg(0).within(0, i64::MAX.into(), true).tightened().zero_extended(width)
                }
                CastOp::ZExt => arg(0).zero_extended(width),
                CastOp::SExt => arg(0).sign_extended(width),
                CastOp::Bitcast => arg(0),
                _ => any,
            },
            Op::Select => arg(1).either(arg(2)),
            Op::Alloca { align_log2 } => Bits::with_masks(width, !STACK_BITS | ((1 << align_log2) - 1), 0),
            Op::Intrinsic(intrinsic) => self.derive_intrinsic(func, intrinsic, args, width),
            _ => any,
        }
    }

    fn derive_intrinsic(&self, func: &Function, intrinsic: Intrinsic, args: &[Value], width: u32) -> Bits {
        let arg = |index: usize| self.get(func, args[index]);
        match intrinsic {
            Intrinsic::WorkitemId(axis) => {
                Bits::at_most(width, func.workgroup_extent(axis as usize).saturating_sub(1).into())
            }
            // A dispatch counts its work-items in 32 bits.
            Intrinsic::WorkgroupId(axis) => {
                let size = func.attributes.required_workgroup_size.map_or(1, |size| size[axis as usize]);
                Bits::at_most(width, (u32::MAX / size.max(1)).into())
            }
            Intrinsic::WaveId => Bits::at_most(width, 31),
            Intrinsic::MbcntLo | Intrinsic::MbcntHi => {
                // No lane has 32 lanes of the high half below it.
                let most = if intrinsic == Intrinsic::MbcntLo { 32 } else { 31 };
                Bits::binary(BinaryOp::Add, Flags::empty(), Bits::at_most(width, most), arg(1))
            }
            Intrinsic::Ubfe => match arg(2).as_constant() {
                Some(count) if count < 32 => Bits::at_most(width, (1 << count) - 1),
                _ => Bits::unknown(width),
            },
            Intrinsic::ReadFirstLane => arg(0),
            _ => Bits::unknown(width),
        }
    }

    /// Works out the parameters of `block`, once the blocks that lead forward to it are done.
    pub fn update_params(&mut self, func: &Function, cfg: &Cfg, block: Block) {
        for (index, &param) in func.blocks[block].params.iter().enumerate() {
            let ty = func.ty(param);
            if !is_tracked(ty) {
                continue;
            }
            let any = Bits::unknown(ty.bits());
            let incoming = |pred: &Pred| func.resolve(func.blocks[pred.block].terminator.edges[pred.edge].args[index]);
            let preds = cfg.preds(block);
            let (forward, back) =
                preds.split_at(preds.partition_point(|p| cfg.position(p.block) < cfg.position(block)));
            let start = forward.iter().map(|pred| self.get(func, incoming(pred))).reduce(Bits::either).unwrap_or(any);
            let bits = match back {
                [] if block == Function::ENTRY && ty.addr_space().is_some() => {
                    Bits::with_masks(any.width, u64::from(func.params[index].align.max(1)) - 1, 0)
                }
                [] => start,
                [latch] => self.counter(func, *latch, (param, incoming(latch)), start).unwrap_or(any),
                _ => any,
            };
            self.set(func, param, bits);
        }
    }

    /// What is known of a parameter that begins as `start` and comes round as `next`, if that is itself plus a step.
    fn counter(&self, func: &Function, latch: Pred, pair: (Value, Value), start: Bits) -> Option<Bits> {
        let (param, next) = pair;
        let op = func.op(next);
        if !matches!(op, Op::Binary(BinaryOp::Add | BinaryOp::LShr | BinaryOp::Shl) | Op::PtrAdd) {
            return None;
        }
        let step = match [0, 1].map(|index| func.resolve(func.args(next)[index])) {
            [first, step] if first == param => self.get(func, step),
            [step, second] if second == param && op == Op::Binary(BinaryOp::Add) => self.get(func, step),
            _ => return None,
        };

        match op {
            Op::Binary(BinaryOp::LShr) => return Some(Bits::at_most(start.width, start.unsigned_max())),
            Op::Binary(BinaryOp::Shl) => {
                return Some(Bits::with_masks(start.width, low_mask(start.trailing_zeros()), 0));
            }
            _ => {}
        }
        let fixed = low_mask(step.trailing_zeros());
        let mut bits = Bits::with_masks(start.width, start.zeros & fixed, start.ones & fixed);
        if op == Op::PtrAdd {
            return Some(bits);
        }
        let nsw = func.values[next].flags.contains(Flags::NSW);
        if nsw && step.min >= 0 {
            bits = bits.within(start.min.into(), i64::MAX.into(), true);
        } else if nsw && step.max <= 0 {
            bits = bits.within(i64::MIN.into(), start.max.into(), true);
        }
        if let Some((min, max)) = self.counted_range(func, latch, pair, start, step) {
            bits = bits.within(min, max, false);
        }
        Some(bits.tightened())
    }

    /// The range of a counter that only comes round after taking `edge`.
    fn counted_range(
        &self,
        func: &Function,
        edge: Pred,
        (param, next): (Value, Value),
        start: Bits,
        step: Bits,
    ) -> Option<(i128, i128)> {
        let Exit::Branch(test) = func.blocks[edge.block].terminator.exit else { return None };
        let test = func.resolve(test);
        let Op::ICmp(cond) = func.op(test) else { return None };
        let cond = if edge.edge == 0 { cond } else { cond.inverse() };
        let (cond, tested, bound) = match [0, 1].map(|index| func.resolve(func.args(test)[index])) {
            [a, b] if a == param || a == next => (cond, a, b),
            [a, b] if b == param || b == next => (cond.swapped(), b, a),
            _ => return None,
        };
        let bound = self.get(func, bound);
        let [first_min, first_max, step_min, step_max, bound_min, bound_max] =
            [start.min, start.max, step.min, step.max, bound.min, bound.max].map(i128::from);
        let is_late = i128::from(tested == next);
        // The furthest tested value that lets the loop go on.
        let last = match cond {
            IntCond::Ne if step_min == step_max && step_min != 0 && bound_min == bound_max => {
                let distance = |first: i128| bound_min - first - is_late * step_min;
                let lands = step_min.abs() == 1 || first_min == first_max && distance(first_min) % step_min == 0;
                let ahead = [first_min, first_max].iter().all(|&first| distance(first) * step_min.signum() >= 0);
                (lands && ahead).then_some(bound_min - step_min)?
            }
            IntCond::Slt if step_min >= 0 => bound_max - 1,
            IntCond::Sle if step_min >= 0 => bound_max,
            IntCond::Ult if step_min >= 0 && first_min >= 0 && bound_min >= 0 => bound_max - 1,
            IntCond::Ule if step_min >= 0 && first_min >= 0 && bound_min >= 0 => bound_max,
            IntCond::Sgt if step_max < 0 => bound_min + 1,
            IntCond::Sge if step_max < 0 => bound_min,
            _ => return None,
        };
        let (min, max) = match step_min >= 0 {
            true => (first_min, first_max.max(last + (1 - is_late) * step_max)),
            false => (first_min.min(last + (1 - is_late) * step_min), first_max),
        };
        // The step from any value in the range must not wrap either.
        let nsw = func.values[next].flags.contains(Flags::NSW);
        (nsw || start.holds(min + step_min.min(0), max + step_max.max(0))).then_some((min, max))
    }
}
