//! The way into every float expansion, `positive-zero`, and the operations with short expansions.

use smallvec::SmallVec;
use wavelift_ir::{CastOp, Denormal, Error, Flags, FloatCond, FloatOp, Intrinsic, Op, Rounding, Type, Value};
use wavelift_isa::Op as Opcode;

use super::Sweep;
use super::build::{GE, class, power_of_two};
use super::facts::{can_give_denormal, ignores_zero_sign};
use crate::policy::{hardware_mode, uses_positive_zero};

impl Sweep<'_> {
    pub(super) fn float_instruction(&mut self, value: Value) -> Result<Option<Value>, Error> {
        let (op, ty) = (self.b.func.op(value), self.ty(value));
        if let Some(fused) = self.fuse(value)? {
            return Ok(Some(fused));
        }
        let args: SmallVec<[Value; 3]> = self.b.func.args(value).into();
        if op == Op::Float(FloatOp::Canonicalize) {
            let verdict = self.case(ty).canonicalize(self.is_quiet(args[0]), !self.may_be_denormal(args[0]));
            if !self.decide("canonicalize", ty, verdict) {
                return Ok(Some(args[0]));
            }
        }
        if is_native(op, self.ty(args[0]), ty) && !uses_positive_zero(self.b.mode) {
            return Ok(None);
        }
        self.operation(op, ty, &args, self.usage(value).denormal_shows).map(Some)
    }

    /// Any operation with a mode, in any mode. `denormal_shows` is false if every user would flush the result anyway.
    pub(super) fn operation(&mut self, op: Op, ty: Type, args: &[Value], denormal_shows: bool) -> Result<Value, Error> {
        let mode = self.b.mode;
        if !uses_positive_zero(mode) {
            return self.in_hardware_mode(op, ty, args);
        }
        let source = self.ty(args[0]);
        let reads = source.is_float() && mode.of(source).input == Denormal::PositiveZero;
        let writes = ty.is_float() && mode.of(ty).output == Denormal::PositiveZero;
        let input_shows = |s: &Self, arg: Value| {
            reads && s.ty(arg).is_float() && !ignores_zero_sign(op) && s.may_be_negative(arg) && s.may_be_denormal(arg)
        };
        let result_shows = writes && denormal_shows && can_give_denormal(op, source, mode.of(source).input);
        let shows = result_shows || args.iter().any(|&arg| input_shows(self, arg));
        let verdict = self.case(ty).positive_zero(shows, result_shows && op == Op::Float(FloatOp::Canonicalize));
        let flushes = (reads || writes) && self.decide("positive-zero", source, verdict);
        let mut inputs = SmallVec::<[Value; 3]>::new();
        for &arg in args {
            let flush = flushes && input_shows(self, arg);
            inputs.push(if flush { self.zero_if_class(arg, class::NEGATIVE_DENORMAL) } else { arg });
        }
        let result = self.in_mode(hardware_mode(mode), |s| s.in_hardware_mode(op, ty, &inputs))?;
        Ok(if flushes && result_shows { self.zero_if_class(result, class::DENORMAL) } else { result })
    }

    fn zero_if_class(&mut self, value: Value, mask: u16) -> Value {
        let mut lanes = SmallVec::<[Value; 2]>::new();
        for lane in 0..self.ty(value).lanes {
            let lane = self.b.extract(value, lane);
            let tested = if self.ty(lane) == Type::BF16 { self.bfloat_bits_as_f32(lane) } else { lane };
            let is_denormal = self.is_class(tested, mask);
            lanes.push(self.select(is_denormal, 0, lane));
        }
        self.b.build_vector(&lanes)
    }

    /// Like [`Sweep::operation`], in a mode that the hardware has.
    pub(super) fn in_hardware_mode(&mut self, op: Op, ty: Type, args: &[Value]) -> Result<Value, Error> {
        let source = self.ty(args[0]);
        match op {
            _ if is_native(op, source, ty) => Ok(self.native(op, ty, args)),
            Op::Cast(op) => Ok(self.convert(op, ty, args[0])),
            _ if source == Type::BF16 => self.bfloat(op, ty, args),
            Op::Float(op) => self.expand_float(op, args),
            _ => Ok(self.native(op, ty, args)),
        }
    }

    /// The instruction itself, with the flags of the operation being expanded.
    pub(super) fn native(&mut self, op: Op, ty: Type, args: &[Value]) -> Value {
        let value = self.b.push(op, ty, args);
        self.b.func.values[value].flags = self.flags;
        value
    }

    fn expand_float(&mut self, op: FloatOp, args: &[Value]) -> Result<Value, Error> {
        let (a, ty) = (args[0], self.ty(args[0]));
        Ok(match op {
            FloatOp::Div => self.divide(a, args[1]),
            FloatOp::Rem => self.remainder(a, args[1]),
            FloatOp::Sqrt => self.square_root(a),
            FloatOp::Min | FloatOp::Max => self.min_max(op, [a, args[1]]),
            FloatOp::Minimum | FloatOp::Maximum => self.minimum_maximum(op, [a, args[1]]),
            FloatOp::Round => self.round_half_away(a),
            FloatOp::Rint => self.rint(a),
            FloatOp::Ldexp => {
                // The f16 instruction reads 16 bits of the exponent.
                let capped = self.smin(args[1], 64);
                let exponent = self.smax(capped, -64);
                self.ldexp(a, exponent)
            }
            FloatOp::FrexpMantissa => self.hardware(Intrinsic::FrexpMant, &[a]),
            FloatOp::FrexpExponent => {
                let wide = if ty == Type::F16 { self.b.cast(CastOp::FpExt, Type::F32, a) } else { a };
                self.b.intrinsic(Intrinsic::FrexpExp, Type::I32, &[wide])
            }
            _ => self.elementary(op, args)?,
        })
    }

    fn min_max(&mut self, op: FloatOp, args: [Value; 2]) -> Value {
        let ty = self.ty(args[0]);
        let quiet = args.map(|arg| self.is_quiet(arg));
        let verdict = self.case(ty).quiets_operands(self.b.func.attributes.ieee, quiet == [true; 2]);
        let quiets = self.decide("min or max", ty, verdict);
        let args =
            [0, 1].map(|i| if quiets && !quiet[i] { self.float(FloatOp::Canonicalize, args[i]) } else { args[i] });
        self.native(Op::Float(op), ty, &args)
    }

    fn minimum_maximum(&mut self, op: FloatOp, args: [Value; 2]) -> Value {
        let ty = self.ty(args[0]);
        let opcode = match ty {
            Type::F16 => Opcode::VMinimumF16,
            Type::F32 => Opcode::VMinimum3F32,
            _ => Opcode::VMinimumF64,
        };
        if self.target.has(opcode) {
            return self.native(Op::Float(op), ty, &args);
        }
        // The plain instructions order -0 below +0 already.
        let number = self.b.float(if op == FloatOp::Minimum { FloatOp::Min } else { FloatOp::Max }, &args);
        if self.flags.contains(Flags::NNAN) {
            return number;
        }
        let has_nan = self.fcmp(FloatCond::UNORDERED, args[0], args[1]);
        self.select(has_nan, quiet_nan(ty), number)
    }

    fn round_half_away(&mut self, a: Value) -> Value {
        let whole = self.float(FloatOp::Trunc, a);
        let fraction = self.fsub(a, whole);
        let distance = self.float(FloatOp::Abs, fraction);
        let goes_on = self.fcmp(GE, distance, 0.5);
        let step = self.choose(self.ty(a), goes_on, 1.0, 0.0);
        let step = self.copysign(step, a);
        self.fadd(whole, step)
    }

    pub(super) fn rint(&mut self, a: Value) -> Value {
        let ty = self.ty(a);
        let op = match self.b.mode.of(ty).rounding {
            Rounding::Nearest => FloatOp::RoundEven,
            Rounding::Up => FloatOp::Ceil,
            Rounding::Down => FloatOp::Floor,
            Rounding::Zero => FloatOp::Trunc,
            Rounding::Dynamic => {
                // Adding a number whose ulp is 1 rounds the fraction away, in whatever mode holds.
                let limit = self.like(a, power_of_two(ty.fraction_bits() as i32));
                let magnitude = self.float(FloatOp::Abs, a);
                let has_fraction = self.fcmp(FloatCond::LT, magnitude, limit);
                let zero = self.like(a, 0.0);
                let bias = self.select(has_fraction, limit, zero);
                let bias = self.copysign(bias, a);
                let sum = self.fadd(a, bias);
                let whole = self.fsub(sum, bias);
                return self.copysign(whole, a);
            }
        };
        self.float(op, a)
    }
}

pub(super) const fn quiet_nan(ty: Type) -> i128 {
    (ty.infinity() | 1 << (ty.fraction_bits() - 1)) as i128
}

/// Whether every target has an instruction for `op` from `source` to `result`.
fn is_native(op: Op, source: Type, result: Type) -> bool {
    use FloatOp::{Add, Canonicalize, Ceil, Floor, Fma, Ldexp, Mul, RoundEven, Sub, Trunc};
    match op {
        _ if source == Type::BF16 => false,
        Op::Float(Add | Sub | Mul | Fma | Canonicalize | Floor | Ceil | Trunc | RoundEven) | Op::FCmp(_) => true,
        Op::Float(Ldexp) => source != Type::F16,
        Op::Cast(_) => matches!(
            (source, result),
            (Type::I32, Type::F32 | Type::F64)
                | (Type::F32 | Type::F64, Type::I32)
                | (Type::F16, Type::F32)
                | (Type::F32, Type::F16 | Type::F64)
        ),
        _ => false,
    }
}
