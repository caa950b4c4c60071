use super::*;
use crate::{BinaryOp, Function, Intrinsic};

fn everywhere(input: Denormal, output: Denormal, rounding: Rounding) -> FpMode {
    let mode = TypeMode { input, output, rounding };
    FpMode { f32: mode, f16_f64: mode }
}

fn rounding(rounding: Rounding) -> FpMode {
    everywhere(Denormal::Ieee, Denormal::Ieee, rounding)
}

fn folded(op: Op, ty: Type, from: Type, mode: FpMode, args: &[u128]) -> Option<u128> {
    let mut func = Function::default();
    let value = func.create(op, ty, &[]);
    func.values[value].mode = mode;
    fold(&func.values[value], &[from; 4][..args.len()], args)
}

fn float(op: FloatOp, ty: Type, mode: FpMode, args: &[u128]) -> Option<u128> {
    folded(Op::Float(op), ty, ty, mode, args)
}

/// Often denormal, huge or close to 1, with few or many bits set.
fn random_float(rng: &mut fastrand::Rng, format: Format) -> u64 {
    let top = 2 * format.bias() + 1;
    let exponent =
        [rng.i32(0..3), top - rng.i32(0..3), format.bias() + rng.i32(-3..3), rng.i32(0..top)][rng.usize(..4)];
    let fraction = [rng.u64(..), rng.u64(..) << rng.u32(..64), u64::MAX, rng.u64(..4)][rng.usize(..4)];
    let sign = if rng.bool() { format.sign_bit() } else { 0 };
    sign | (exponent as u64) << format.fraction_bits() | fraction & ((1 << format.fraction_bits()) - 1)
}

#[test]
fn directed_results_enclose_the_nearest() {
    let mut rng = fastrand::Rng::with_seed(1);
    for ty in [Type::F16, Type::BF16, Type::F32, Type::F64] {
        let format = Format::of(ty);
        for op in [FloatOp::Add, FloatOp::Sub, FloatOp::Mul, FloatOp::Div, FloatOp::Fma, FloatOp::Sqrt] {
            for _ in 0..2000 {
                let args: [u128; 3] = std::array::from_fn(|_| random_float(&mut rng, format).into());
                let [nearest, up, down, zero] = [Rounding::Nearest, Rounding::Up, Rounding::Down, Rounding::Zero]
                    .map(|direction| float(op, ty, rounding(direction), &args).unwrap() as u64);
                let context = format!("{op:?} {ty} {args:x?}");
                let magnitude = |bits: u64| bits & !format.sign_bit();
                assert!(nearest == up || nearest == down, "{context}");
                assert!(magnitude(up).abs_diff(magnitude(down)) <= 1, "{context}");
                assert!(up == down || format.widen(down) <= format.widen(up), "{context}");
                assert_eq!(magnitude(zero), magnitude(up).min(magnitude(down)), "{context}");
            }
        }
    }
}

#[test]
fn software_fma_agrees_with_the_host() {
    let mut rng = fastrand::Rng::with_seed(2);
    for ty in [Type::F32, Type::F64] {
        let math = Arithmetic::new(ty, FpMode::default());
        for _ in 0..10_000 {
            let [a, b, c] = std::array::from_fn(|_| random_float(&mut rng, math.format));
            assert_eq!(math.fma_scaled(math.read(a), math.read(b), math.read(c), 0), math.fma(a, b, c));
        }
    }
}

#[test]
fn a_directed_root_is_on_its_side() {
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..2000 {
        let x = rng.f64() * 1000.0;
        let root = |direction| float(FloatOp::Sqrt, Type::F64, rounding(direction), &[x.to_bits().into()]).unwrap();
        let [up, down] = [Rounding::Up, Rounding::Down].map(|direction| f64::from_bits(root(direction) as u64));
        assert!(up.mul_add(up, -x) >= 0.0 && down.mul_add(down, -x) <= 0.0, "{x}");
    }
    assert_eq!(float(FloatOp::Sqrt, Type::F32, rounding(Rounding::Up), &[0x4110_0000]), Some(0x4040_0000));
}

#[test]
fn denormals_follow_the_mode() {
    use Denormal::*;
    let times_one = |input, output| {
        float(FloatOp::Mul, Type::F32, everywhere(input, output, Rounding::Nearest), &[0x8000_0001, 0x3f80_0000])
    };
    assert_eq!(times_one(Ieee, Ieee), Some(0x8000_0001));
    assert_eq!(times_one(PreserveSign, Ieee), Some(0x8000_0000));
    assert_eq!(times_one(Ieee, PreserveSign), Some(0x8000_0000));
    assert_eq!(times_one(PositiveZero, Ieee), Some(0));
    assert_eq!(times_one(Ieee, PositiveZero), Some(0));
    assert_eq!(times_one(Dynamic, Ieee), None);
    let positive = everywhere(PositiveZero, PositiveZero, Rounding::Nearest);
    assert_eq!(float(FloatOp::Sub, Type::F32, positive, &[0x8000_0000, 1]), Some(0x8000_0000));
    assert_eq!(float(FloatOp::Neg, Type::F32, positive, &[1]), Some(0x8000_0001));
}

#[test]
fn only_certain_results_fold() {
    let dynamic = everywhere(Denormal::Dynamic, Denormal::Dynamic, Rounding::Dynamic);
    let [one, two, three] = [1f32, 2.0, 3.0].map(|value| u128::from(value.to_bits()));
    assert_eq!(float(FloatOp::Add, Type::F32, dynamic, &[one, two]), Some(three));
    assert_eq!(float(FloatOp::Div, Type::F32, dynamic, &[one, three]), None);
    assert_eq!(float(FloatOp::Sub, Type::F32, dynamic, &[one, one]), None);
    assert_eq!(float(FloatOp::Exp, Type::F32, FpMode::default(), &[one]), None);
    assert_eq!(folded(Op::Binary(BinaryOp::UDiv), Type::I32, Type::I32, FpMode::default(), &[1, 0]), None);
}

#[test]
fn conversions_round_once_and_saturate() {
    let cast = |op, from, to, direction, bits| folded(Op::Cast(op), to, from, rounding(direction), &[bits]);
    let above_a_tie = (1.0 + 2f64.powi(-11) + 2f64.powi(-40)).to_bits().into();
    assert_eq!(cast(CastOp::FpTrunc, Type::F64, Type::F16, Rounding::Nearest, above_a_tie), Some(0x3c01));
    assert_eq!(cast(CastOp::FpTrunc, Type::F32, Type::F16, Rounding::Zero, 0x7f00_0000), Some(0x7bff));
    assert_eq!(cast(CastOp::SiToFp, Type::I64, Type::F32, Rounding::Up, (1 << 63) + 1), Some(0xdeff_ffff));
    assert_eq!(cast(CastOp::SiToFp, Type::I32, Type::F32, Rounding::Down, 0), Some(0));
    assert_eq!(cast(CastOp::FpToSi, Type::F32, Type::I8, Rounding::Nearest, 0x4300_0000), None);
    assert_eq!(cast(CastOp::FpToSiSat, Type::F32, Type::I8, Rounding::Nearest, 0x4300_0000), Some(127));
    assert_eq!(cast(CastOp::FpToUi, Type::F32, Type::I8, Rounding::Nearest, 0xbf00_0000), Some(0));
}

#[test]
fn wide_products_have_their_high_halves() {
    let binary = |op, ty, a, b| folded(Op::Binary(op), ty, ty, FpMode::default(), &[a, b]);
    assert_eq!(binary(BinaryOp::UMulHigh, Type::I128, u128::MAX, u128::MAX), Some(u128::MAX - 1));
    assert_eq!(binary(BinaryOp::SMulHigh, Type::I128, u128::MAX, 2), Some(u128::MAX));
    assert_eq!(binary(BinaryOp::SMulHigh, Type::I8, 0x80, 0x80), Some(0x40));
}

/// The sequence that the division instructions are made for gives the correctly rounded quotient.
#[test]
fn the_division_instructions_divide() {
    let mut rng = fastrand::Rng::with_seed(4);
    let math = Arithmetic::new(Type::F32, FpMode::default());
    for _ in 0..20_000 {
        let bias = [Rounding::Nearest, Rounding::Up, Rounding::Down][rng.usize(..3)];
        let run = |intrinsic, args: &[u64]| {
            let (op, flags, mode) = (Op::Intrinsic(intrinsic), Flags::empty(), FpMode::default());
            let args: Vec<u128> = args.iter().map(|&bits| bits.into()).collect();
            match (Operation { op, ty: Type::F32, arg_types: &[Type::F32; 4], flags, mode, bias }).evaluate(&args) {
                Some(Outcome::Exact(bits) | Outcome::Approximate(bits)) => bits as u64,
                other => panic!("{other:?}"),
            }
        };
        let [a, b] = std::array::from_fn(|_| random_float(&mut rng, Format::F32));
        let ((top, rescale), (bottom, _)) =
            (hardware::div_scale(math, a, b, true), hardware::div_scale(math, a, b, false));
        let remainder = |of: u64, quotient: u64| math.fma(bottom ^ 1 << 31, quotient, of);
        let rough = run(Intrinsic::Rcp, &[bottom]);
        let reciprocal = math.fma(remainder(math.write(1.0), rough), rough, rough);
        let rough = math.mul(top, reciprocal);
        let close = math.fma(remainder(top, rough), reciprocal, rough);
        let quotient = run(Intrinsic::DivFmas, &[remainder(top, close), reciprocal, close, rescale.into()]);
        assert_eq!(run(Intrinsic::DivFixup, &[quotient, b, a]), math.div(a, b), "{a:#x} / {b:#x}, {bias:?}");
    }
}
