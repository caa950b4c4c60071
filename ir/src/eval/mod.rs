//! What each scalar operation means, bit for bit. The constant folder and the interpreter both ask here.
//!
//! Values are bits, zero-extended. Where the IR leaves a choice, one is always made the same way: a NaN result is the
//! positive quiet NaN, a result that may be flushed is, and a multiply-add that may be fused is.

mod float;
mod hardware;
mod integer;
#[cfg(test)]
mod tests;

pub(crate) use self::float::{Arithmetic, Format};
pub(crate) use self::hardware::div_scale;
pub(crate) use self::integer::compare;
use crate::{AtomicOp, CastOp, Denormal, Flags, FloatCond, FloatOp, FpMode, Inst, Op, Rounding, Type, TypeMode};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Exact(u128),
    /// One of the results within the operation's error bound, or of those that targets differ on.
    Approximate(u128),
    /// Also the result of a division by zero, which does not trap.
    Poison,
}

/// A scalar operation, with all that its meaning depends on.
#[derive(Clone, Copy, Debug)]
pub struct Operation<'a> {
    pub op: Op,
    pub ty: Type,
    pub arg_types: &'a [Type],
    pub flags: Flags,
    /// A field that is dynamic is read as a kernel would read it.
    pub mode: FpMode,
    /// Which way the hardware's approximate instructions err; with `Nearest`, as little as they can.
    pub bias: Rounding,
}

/// The value of one scalar operation on constants, in the instruction's mode. `None` where it is not certain: it
/// depends on a dynamic mode or on the target, is approximate, or is undefined.
pub fn fold(inst: &Inst, arg_types: &[Type], args: &[u128]) -> Option<u128> {
    if inst.ty.is_vector() || inst.ty.bits() > 128 || arg_types.iter().any(|ty| ty.is_vector()) {
        return None;
    }
    // Any value will do for one that a broken promise makes poison, so the flags can be left out.
    let operation = Operation {
        op: inst.op,
        ty: inst.ty,
        arg_types,
        flags: Flags::empty(),
        mode: inst.mode,
        bias: Rounding::Nearest,
    };
    let Outcome::Exact(bits) = operation.evaluate(args)? else { return None };
    let groups = [inst.mode.f32, inst.mode.f16_f64];
    let denormals = |dynamic: bool| {
        &[Denormal::Ieee, Denormal::PreserveSign, Denormal::PositiveZero][..if dynamic { 3 } else { 1 }]
    };
    let rounds_dynamically = groups.iter().any(|mode| mode.rounding == Rounding::Dynamic);
    let roundings = [Rounding::Nearest, Rounding::Up, Rounding::Down, Rounding::Zero];
    // An operation reads each field from one group only, so the groups need not vary apart.
    for &input in denormals(groups.iter().any(|mode| mode.input == Denormal::Dynamic)) {
        for &output in denormals(groups.iter().any(|mode| mode.output == Denormal::Dynamic)) {
            for &rounding in &roundings[..if rounds_dynamically { 4 } else { 1 }] {
                let caller = TypeMode { input, output, rounding };
                let mode = inst.mode.inherit(FpMode { f32: caller, f16_f64: caller });
                if mode != inst.mode && (Operation { mode, ..operation }).evaluate(args) != Some(Outcome::Exact(bits)) {
                    return None;
                }
            }
        }
    }
    Some(bits)
}

/// What an atomic operation leaves in one element of memory, before it is cut to the element's width.
pub(crate) fn atomic(op: AtomicOp, ty: Type, mode: FpMode, old: u128, operand: u128) -> u128 {
    use AtomicOp::*;
    let (math, a, b) = (Arithmetic::new(ty, mode), old as u64, operand as u64);
    match op {
        Xchg => operand,
        Add => old.wrapping_add(operand),
        Sub => old.wrapping_sub(operand),
        And => old & operand,
        Nand => !(old & operand),
        Or => old | operand,
        Xor => old ^ operand,
        SMax => ty.sign_extend(old).max(ty.sign_extend(operand)) as u128,
        SMin => ty.sign_extend(old).min(ty.sign_extend(operand)) as u128,
        UMax => old.max(operand),
        UMin => old.min(operand),
        UIncWrap if old >= operand => 0,
        UIncWrap => old + 1,
        UDecWrap if old == 0 || old > operand => operand,
        UDecWrap => old - 1,
        USubCond => old.checked_sub(operand).unwrap_or(old),
        USubSat => old.saturating_sub(operand),
        FAdd => math.add(a, b).into(),
        FSub => math.sub(a, b).into(),
        FMax | FMin => math.extremum(op == FMax, false, a, b).into(),
        FMaximum | FMinimum => math.extremum(op == FMaximum, true, a, b).into(),
    }
}

impl Operation<'_> {
    /// `None` for an operation whose result is not a function of its operands' bits alone. The small vectors that some
    /// intrinsics take and give are packed.
    #[inline]
    pub fn evaluate(&self, args: &[u128]) -> Option<Outcome> {
        let (ty, flags) = (self.ty, self.flags);
        let or_poison = |bits: Option<u128>| bits.map_or(Outcome::Poison, Outcome::Exact);
        let outcome = match self.op {
            Op::Unary(op) => or_poison(integer::unary(op, ty, flags, args[0])),
            Op::Binary(op) => or_poison(integer::binary(op, ty, flags, args[0], args[1])),
            Op::Overflow(op) => Outcome::Exact(integer::overflows(op, self.arg_types[0], args[0], args[1]).into()),
            Op::FunnelLeft | Op::FunnelRight => {
                Outcome::Exact(integer::funnel(self.op == Op::FunnelLeft, ty, args[0], args[1], args[2]))
            }
            Op::ICmp(cond) => Outcome::Exact(integer::compare(cond, self.arg_types[0], args[0], args[1]).into()),
            Op::PtrAdd if ty.bits() <= 64 => Outcome::Exact(args[0].wrapping_add(args[1]) & ty.element_mask()),
            Op::Select => Outcome::Exact(if args[0] != 0 { args[1] } else { args[2] }),
            Op::Freeze => Outcome::Exact(args[0]),
            Op::Float(op) => self.float(op, args),
            Op::FCmp(cond) => Outcome::Exact(cond.intersects(self.float_order(args[0] as u64, args[1] as u64)).into()),
            Op::FClass(mask) => {
                Outcome::Exact((Format::of(self.arg_types[0]).class(args[0] as u64) & mask != 0).into())
            }
            Op::Cast(op) => self.cast(op, args[0])?,
            Op::Intrinsic(intrinsic) => hardware::evaluate(self, intrinsic, args)?,
            _ => return None,
        };
        let broken = flags.intersects(Flags::NNAN | Flags::NINF) && self.breaks_float_promise(args, outcome);
        Some(if broken { Outcome::Poison } else { outcome })
    }

    fn breaks_float_promise(&self, args: &[u128], outcome: Outcome) -> bool {
        let breaks = |ty: Type, bits: u128| {
            ty.is_float() && !ty.is_vector() && {
                let value = Format::of(ty).widen(bits as u64);
                value.is_nan() && self.flags.contains(Flags::NNAN)
                    || value.is_infinite() && self.flags.contains(Flags::NINF)
            }
        };
        let in_result = matches!(outcome, Outcome::Exact(bits) | Outcome::Approximate(bits) if breaks(self.ty, bits));
        in_result || self.op != Op::Select && self.arg_types.iter().zip(args).any(|(&ty, &bits)| breaks(ty, bits))
    }

    fn arithmetic(&self, ty: Type) -> Arithmetic {
        Arithmetic::new(ty, self.mode)
    }

    fn float_order(&self, a: u64, b: u64) -> FloatCond {
        let source = self.arithmetic(self.arg_types[0]);
        match source.read(a).partial_cmp(&source.read(b)) {
            Some(std::cmp::Ordering::Less) => FloatCond::LT,
            Some(std::cmp::Ordering::Equal) => FloatCond::EQ,
            Some(std::cmp::Ordering::Greater) => FloatCond::GT,
            None => FloatCond::UNORDERED,
        }
    }

    fn float(&self, op: FloatOp, args: &[u128]) -> Outcome {
        let math = self.arithmetic(self.arg_types[0]);
        let [a, b, c] = std::array::from_fn(|index| args.get(index).map_or(0, |&bits| bits as u64));
        let sign = math.format.sign_bit();
        let exact = |function: fn(f64) -> f64| math.write(function(math.read(a)));
        let approximate = |value: f64| Outcome::Approximate(math.rounding(Rounding::Nearest).write(value).into());
        let bits = match op {
            FloatOp::Neg => a ^ sign,
            FloatOp::Abs => a & !sign,
            FloatOp::CopySign => a & !sign | b & sign,
            FloatOp::Canonicalize => exact(|x| x),
            FloatOp::Add => math.add(a, b),
            FloatOp::Sub => math.sub(a, b),
            FloatOp::Mul => math.mul(a, b),
            FloatOp::Div => math.div(a, b),
            FloatOp::Rem => math.write(math.read(a) % math.read(b)),
            FloatOp::Fma | FloatOp::MulAdd => math.fma(a, b, c),
            FloatOp::Sqrt => math.sqrt(a),
            FloatOp::Min | FloatOp::Max => math.extremum(op == FloatOp::Max, false, a, b),
            FloatOp::Minimum | FloatOp::Maximum => math.extremum(op == FloatOp::Maximum, true, a, b),
            FloatOp::Floor => exact(f64::floor),
            FloatOp::Ceil => exact(f64::ceil),
            FloatOp::Trunc => exact(f64::trunc),
            FloatOp::RoundEven => exact(f64::round_ties_even),
            FloatOp::Round => exact(f64::round),
            FloatOp::Rint => exact(match math.mode.rounding {
                Rounding::Nearest | Rounding::Dynamic => f64::round_ties_even,
                Rounding::Up => f64::ceil,
                Rounding::Down => f64::floor,
                Rounding::Zero => f64::trunc,
            }),
            FloatOp::Ldexp => math.write_scaled(math.read(a), b as i32),
            FloatOp::FrexpMantissa => math.frexp(a).0,
            FloatOp::FrexpExponent => (math.frexp(a).1 as u32).into(),
            FloatOp::Exp => return approximate(math.read(a).exp()),
            FloatOp::Exp2 => return approximate(math.read(a).exp2()),
            FloatOp::Exp10 => return approximate(10f64.powf(math.read(a))),
            FloatOp::Log => return approximate(math.read(a).ln()),
            FloatOp::Log2 => return approximate(math.read(a).log2()),
            FloatOp::Log10 => return approximate(math.read(a).log10()),
            FloatOp::Sin => return approximate(math.read(a).sin()),
            FloatOp::Cos => return approximate(math.read(a).cos()),
            FloatOp::Pow => return approximate(math.read(a).powf(math.read(b))),
        };
        Outcome::Exact(bits.into())
    }

    fn cast(&self, op: CastOp, a: u128) -> Option<Outcome> {
        let (from, to, flags) = (self.arg_types[0], self.ty, self.flags);
        let signed = from.sign_extend(a);
        let bits = match op {
            CastOp::ZExt | CastOp::UiToFp if flags.contains(Flags::NNEG) && signed < 0 => None,
            CastOp::Trunc => Some(a & to.element_mask()).filter(|&bits| {
                !(flags.contains(Flags::NUW) && bits != a
                    || flags.contains(Flags::NSW) && to.sign_extend(bits) != signed)
            }),
            CastOp::ZExt | CastOp::Bitcast => Some(a),
            CastOp::SExt => Some(signed as u128 & to.element_mask()),
            CastOp::AddrSpace if from == to || from.bits() == 64 && to.bits() == 64 => Some(a),
            CastOp::AddrSpace => return None,
            CastOp::FpTrunc | CastOp::FpExt => {
                Some(self.arithmetic(to).write(self.arithmetic(from).read(a as u64)).into())
            }
            CastOp::UiToFp => Some(self.arithmetic(to).write_integer(false, a).into()),
            CastOp::SiToFp => Some(self.arithmetic(to).write_integer(signed < 0, signed.unsigned_abs()).into()),
            CastOp::FpToUi | CastOp::FpToUiSat => {
                let value = self.arithmetic(from).read(a as u64).trunc();
                let fits = value >= 0.0 && value < float::power_of_two(to.bits() as i32);
                (fits || op == CastOp::FpToUiSat).then(|| (value as u128).min(to.element_mask()))
            }
            CastOp::FpToSi | CastOp::FpToSiSat => {
                let value = self.arithmetic(from).read(a as u64).trunc();
                let (limit, most) = (float::power_of_two(to.bits() as i32 - 1), (to.element_mask() >> 1) as i128);
                let fits = value >= -limit && value < limit;
                (fits || op == CastOp::FpToSiSat)
                    .then(|| (value as i128).clamp(!most, most) as u128 & to.element_mask())
            }
        };
        Some(bits.map_or(Outcome::Poison, Outcome::Exact))
    }
}
