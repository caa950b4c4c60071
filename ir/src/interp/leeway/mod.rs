//! Values for which the IR allows several results.
//!
//! Such a value is *open*: a number that stands for a set of bits. It travels as poison does, through registers and
//! memory, and whatever does not know of open values takes it for poison. So a set is never too small, only missing.
//!
//! An operation on open values gives the union of its results for all their members. Where they are too many, a
//! monotonic operation looks only at the ends of each range, and any other gives poison.
//!
//! Contraction is a matter of two instructions, which calls, block parameters or memory may part until the optimizer
//! brings them together. So it is the value that remembers its [`Origin`], and not the code that is searched for it.

mod allowed;
mod bounds;

use smallvec::SmallVec;

pub use self::allowed::Allowed;
use self::bounds::{Bound, bound};
pub(super) use self::bounds::{DOT_ERROR, aligned_size, min_normal};
use crate::eval::{Arithmetic, Format, Operation, Outcome};
use crate::{CastOp, Denormal, Flags, FloatOp, FpMode, Intrinsic, Op, Type};

/// Later open values are poison, which bounds the memory that they take.
const MAX_OPEN_VALUES: usize = 1 << 21;
/// How many members of an operand are tried, and how many ranges a result keeps apart.
const MAX_MEMBERS: usize = 8;
const PERMISSIONS: Flags =
    Flags::NSZ.union(Flags::ARCP).union(Flags::CONTRACT).union(Flags::AFN).union(Flags::REASSOC).union(Flags::ULP_1);

/// Names an open value. It is never 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Open(pub u32);

impl Open {
    pub const POISON: Open = Open(1);
    const FIRST: usize = 2;
}

pub(super) type Content<T = u64> = Result<T, Open>;

/// The operation that gave a value, if a flag lets its user merge with it.
#[derive(Clone, Copy)]
struct Origin {
    op: FloatOp,
    ty: Type,
    flags: Flags,
    mode: FpMode,
    operands: [Content; 2],
    is_negated: bool,
}

#[derive(Default)]
pub(super) struct Leeway {
    values: Vec<(Allowed, Option<Origin>)>,
}

/// Whether the IR allows nothing but `bits` as the result of an operation on exact values.
#[inline]
pub(super) fn is_settled(operation: &Operation<'_>, bits: u128) -> bool {
    let Operation { op, ty, flags, mode, .. } = *operation;
    if flags.intersects(PERMISSIONS) || op == Op::Float(FloatOp::MulAdd) {
        return ty.is_vector();
    }
    if !ty.is_float() || ty.is_vector() || !op.has_mode() {
        return true;
    }
    match bits as u64 & !Format::of(ty).sign_bit() {
        0 => mode.of(ty).output == Denormal::Ieee && !matches!(op, Op::Float(FloatOp::Min | FloatOp::Max)),
        magnitude => magnitude <= Format::of(ty).infinity(),
    }
}

impl Leeway {
    pub fn allowed(&self, open: Open) -> Option<&Allowed> {
        Some(&self.values[(open.0 as usize).checked_sub(Open::FIRST)?].0)
    }

    fn set(&self, content: Content) -> Option<Allowed> {
        content.map_or_else(|open| self.allowed(open).cloned(), |bits| Some(Allowed::only(bits)))
    }

    fn origin(&self, content: Content) -> Option<Origin> {
        self.values[(content.err()?.0 as usize).checked_sub(Open::FIRST)?].1
    }

    fn keep(&mut self, allowed: Allowed, origin: Option<Origin>) -> Content {
        if allowed.is_single() && origin.is_none() {
            return Ok(allowed.example());
        }
        if self.values.len() == MAX_OPEN_VALUES {
            return Err(Open::POISON);
        }
        self.values.push((allowed, origin));
        Err(Open((self.values.len() - 1 + Open::FIRST) as u32))
    }

    /// What else an instruction that gives `bits` may give: any NaN for a NaN, and a zero if `output` flushes.
    pub fn instead_of(&mut self, ty: Type, bits: u64, output: Denormal) -> Content {
        let (mut allowed, format) = (Allowed::only(bits), Format::of(ty));
        if allowed.has_nan(format) {
            allowed.add_nans(format, false);
        }
        allowed.add(format.flush(bits, output));
        self.keep(allowed, None)
    }

    /// Any float that is at most `error` from `center`.
    pub fn near(&mut self, ty: Type, center: f64, error: f64) -> Content {
        let mut allowed = Allowed::only(Arithmetic::new(ty, FpMode::default()).write(center));
        allowed.add_near(ty, center, error);
        self.keep(allowed, None)
    }

    /// What a scalar operation may give in any of `modes`.
    pub fn evaluate(&mut self, operation: &Operation<'_>, modes: &[FpMode], args: &[Content]) -> Content {
        let sets: SmallVec<[Allowed; 3]> =
            args.iter().map(|&arg| self.set(arg)).collect::<Option<_>>().ok_or(Open::POISON)?;
        let mut allowed = Allowed::default();
        for &mode in modes {
            allowed.add_all(&self.results(&Operation { mode, ..*operation }, args, &sets).ok_or(Open::POISON)?);
        }
        let origin = self.origin_of_result(operation, args, &sets, &allowed);
        self.keep(allowed, origin)
    }

    /// An operation that only moves, negates or widens a value may be optimized away, so it hands the origin on.
    fn origin_of_result(
        &self,
        operation: &Operation<'_>,
        args: &[Content],
        sets: &[Allowed],
        result: &Allowed,
    ) -> Option<Origin> {
        let Operation { op, ty, arg_types, flags, mode, .. } = *operation;
        let handed_on = args.iter().zip(sets).zip(arg_types).find_map(|((&arg, set), &arg_type)| {
            let origin =
                self.origin(arg).filter(|_| arg_type.bits() <= ty.bits() && arg_type.is_float() == ty.is_float())?;
            // A fused product is never narrow, so the widening has no denormal to flush.
            if op == Op::Cast(CastOp::FpExt) {
                return Some(origin);
            }
            if !ty.is_float() {
                return (set == result).then_some(origin);
            }
            let (before, after) = (Format::of(arg_type).widen(set.example()), Format::of(ty).widen(result.example()));
            let is_negated = origin.is_negated != (before.is_sign_negative() != after.is_sign_negative());
            (before.abs() == after.abs()).then_some(Origin { is_negated, ..origin })
        });
        let Op::Float(op) = op else { return handed_on };
        let contracts = flags.contains(Flags::CONTRACT) && matches!(op, FloatOp::Mul | FloatOp::Div | FloatOp::Sqrt);
        let own = Origin { op, ty, flags, mode, operands: [args[0], args[args.len() - 1]], is_negated: false };
        handed_on.or((contracts || flags.contains(Flags::REASSOC)).then_some(own))
    }

    /// `None` is poison.
    fn results(&self, operation: &Operation<'_>, args: &[Content], sets: &[Allowed]) -> Option<Allowed> {
        use FloatOp::*;
        let Operation { op: Op::Float(op), ty, flags, .. } = *operation else { return apply(operation, sets) };
        let merges =
            |index: usize, flag| self.origin(args[index]).filter(|origin| (origin.flags & flags).contains(flag));
        if (0..args.len()).any(|index| merges(index, Flags::REASSOC).is_some()) {
            return None;
        }
        let step = |op, flags, sets: &[Allowed]| apply(&Operation { op: Op::Float(op), flags, ..*operation }, sets);
        let mut results;
        match op {
            MulAdd => {
                results = step(Add, flags, &[step(Mul, flags, &sets[..2])?, sets[2].clone()])?;
                results.add_all(&fused(operation, flags, sets)?);
            }
            Add | Sub => {
                results = apply(operation, sets)?;
                for index in 0..2 {
                    match merges(index, Flags::CONTRACT) {
                        Some(origin) if origin.ty == ty && origin.mode.of(ty) != operation.mode.of(ty) => {}
                        // It may become a product with a reciprocal, and be fused.
                        Some(Origin { op: Div, .. }) => return None,
                        Some(product @ Origin { op: Mul, .. }) if product.ty.bits() <= ty.bits() => {
                            let negates = [op == Sub && index == 1, op == Sub && index == 0];
                            results.add_all(&self.contracted(operation, product, &sets[1 - index], negates)?);
                        }
                        _ => {}
                    }
                }
            }
            Div => {
                let of_root = merges(1, Flags::CONTRACT).is_some_and(|origin| origin.op == Sqrt);
                let flags = if of_root { flags | Flags::ULP_1 | Flags::ULP_2 } else { flags };
                if !flags.contains(Flags::ARCP) {
                    return step(Div, flags, sets);
                }
                let (one, flags) =
                    (Allowed::only(Arithmetic::new(ty, FpMode::default()).write(1.0)), flags | Flags::ULP_1);
                results = step(Div, flags, sets)?;
                results.add_all(&step(Mul, flags, &[sets[0].clone(), step(Div, flags, &[one, sets[1].clone()])?])?);
            }
            _ => return apply(operation, sets),
        }
        Some(results)
    }

    /// The sum of a product that is not rounded and `addend`, either of which the sum `negates`.
    fn contracted(
        &self,
        sum: &Operation<'_>,
        product: Origin,
        addend: &Allowed,
        negates: [bool; 2],
    ) -> Option<Allowed> {
        let plain = Operation { flags: Flags::empty(), ..*sum };
        let widening = Operation { op: Op::Cast(CastOp::FpExt), arg_types: &[product.ty], mode: product.mode, ..plain };
        let factor = |index: usize| match self.set(product.operands[index])? {
            factor if product.ty == sum.ty => Some(factor),
            factor => apply(&widening, &[factor]),
        };
        let mut sets = [factor(0)?, factor(1)?, addend.clone()];
        for (index, negates) in [(0, negates[0] != product.is_negated), (2, negates[1])] {
            if negates {
                sets[index] = apply(&Operation { op: Op::Float(FloatOp::Neg), ..plain }, &sets[index..=index])?;
            }
        }
        fused(sum, sum.flags & (product.flags | Flags::NSZ), &sets)
    }
}

/// The FMA that stands for a multiply and an add.
fn fused(sum: &Operation<'_>, mut flags: Flags, sets: &[Allowed]) -> Option<Allowed> {
    // It may be computed in a wider type. Flushing to +0 does not commute with the negations that fusing moves.
    flags.set(Flags::AFN, flags.contains(Flags::AFN) || sum.ty == Type::BF16);
    flags.set(Flags::NSZ, flags.contains(Flags::NSZ) || sum.mode.of(sum.ty).input == Denormal::PositiveZero);
    apply(&Operation { op: Op::Float(FloatOp::Fma), arg_types: &[sum.ty; 3], flags, ..*sum }, sets)
}

/// Whether, for operands of fixed signs, the results are greatest and least at the ends of their ranges.
fn is_monotonic(op: Op) -> bool {
    use FloatOp::*;
    match op {
        Op::Float(op) => !matches!(op, Rem | FrexpMantissa | FrexpExponent | Sin | Cos | Pow),
        _ => matches!(op, Op::Cast(CastOp::FpExt | CastOp::FpTrunc) | Op::Freeze),
    }
}

/// The members of operand `index` that are tried, and whether numbers between them were left out.
fn members(operation: &Operation<'_>, index: usize, set: &Allowed) -> Option<(SmallVec<[u64; MAX_MEMBERS]>, bool)> {
    let ty = operation.arg_types[index];
    let math = (ty.is_float() && !ty.is_vector()).then(|| Arithmetic::new(ty, operation.mode));
    let (mut members, mut has_gaps) = (SmallVec::<[u64; MAX_MEMBERS]>::new(), false);
    for &(low, high) in &set.ranges {
        let is_nan = math.is_some_and(|math| math.format.widen(low).is_nan());
        if !is_nan && high - low < (MAX_MEMBERS / set.ranges.len()).max(2) as u64 {
            members.extend(low..=high);
            continue;
        }
        has_gaps |= !is_nan;
        if has_gaps && (math?.mode.input == Denormal::PositiveZero || !is_monotonic(operation.op)) {
            return None;
        }
        members.extend([low, high]);
    }
    if let Some(math) = math
        && operation.flags.contains(Flags::NSZ)
        && members.iter().any(|&bits| math.read(bits) == 0.0)
    {
        members.extend([0, math.format.sign_bit()]);
    }
    Some((members, has_gaps))
}

/// All that one operation may give for any members of `sets`.
fn apply(operation: &Operation<'_>, sets: &[Allowed]) -> Option<Allowed> {
    let Operation { op, ty, mode, .. } = *operation;
    let operands: SmallVec<[_; 3]> =
        sets.iter().enumerate().map(|(index, set)| members(operation, index, set)).collect::<Option<_>>()?;
    let mut unflushed = *operation;
    if ty.is_float() && !matches!(op, Op::Intrinsic(_) | Op::Float(FloatOp::Canonicalize)) {
        unflushed.mode.of_mut(ty).output = Denormal::Ieee;
    }
    let (mut results, mut args) = (Allowed::default(), SmallVec::<[u128; 6]>::new());
    for mut choice in 0..operands.iter().map(|(members, _)| members.len()).product() {
        args.clear();
        for (members, _) in &operands {
            args.push(members[choice % members.len()].into());
            choice /= members.len();
        }
        let (Outcome::Exact(bits) | Outcome::Approximate(bits)) = unflushed.evaluate(&args)? else { return None };
        results.add(bits as u64);
        match if ty.is_float() { bound(operation, &args, bits as u64) } else { Bound::Exact } {
            Bound::Exact => {}
            Bound::Within { center, error } => results.add_near(ty, center, error),
            Bound::None => return None,
        }
        if let Op::Float(FloatOp::Min | FloatOp::Max) = op
            && let [a, b] = [0, 1].map(|index| Arithmetic::new(ty, mode).read(args[index] as u64))
            && a == b
            && a.to_bits() != b.to_bits()
        {
            results.add_zeros(Format::of(ty));
        }
    }
    if !ty.is_float() {
        return (results.ranges.len() <= MAX_MEMBERS).then_some(results);
    }
    let format = Format::of(ty);
    if results.ranges.len() > MAX_MEMBERS || operands.iter().any(|&(_, has_gaps)| has_gaps) {
        results.fill_gaps(format);
    }
    if results.has_nan(format) && (op.has_mode() || !sets.iter().all(Allowed::is_single)) {
        results.add_nans(format, op == Op::Float(FloatOp::Canonicalize));
    }
    loosen(operation, results)
}

/// Adds the zeros that flushing and `nsz` allow. Poison if `ninf` may be broken.
fn loosen(operation: &Operation<'_>, mut results: Allowed) -> Option<Allowed> {
    let Operation { op, ty, flags, mode, .. } = *operation;
    let format = Format::of(ty);
    let output = match op {
        Op::Intrinsic(Intrinsic::Rcp | Intrinsic::Rsq | Intrinsic::Sqrt | Intrinsic::Exp2) if ty == Type::F32 => {
            Denormal::PreserveSign
        }
        _ if op.has_mode() => mode.of(ty).output,
        _ => Denormal::Ieee,
    };
    for sign in [0, format.sign_bit()] {
        if output != Denormal::Ieee && results.meets(sign, 1, (1 << format.fraction_bits()) - 1) {
            results.add(format.flush(sign | 1, output));
        }
    }
    if flags.contains(Flags::NSZ) && results.has_magnitude(format, 0, 0) {
        results.add_zeros(format);
    }
    let may_be_infinite = results.has_magnitude(format, format.infinity(), format.infinity());
    (!(may_be_infinite && flags.contains(Flags::NINF))).then_some(results)
}
