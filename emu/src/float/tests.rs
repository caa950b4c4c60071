//! Arithmetic through `f64` against `rustc_apfloat`, in every rounding mode.

use rustc_apfloat::ieee::{BFloat, Double, Half, Single};
use rustc_apfloat::{Float, FloatConvert};

use super::*;

fn env(format: Format, rounding: Rounding) -> Env {
    Env { rounding, ..Mode(0xf0).env(format, Approximation::Nearest) }
}

/// Bits that crowd around zeros, denormals, one, overflow, and short significands.
fn operand(random: &mut fastrand::Rng, format: Format) -> u64 {
    let (bias, width) = (format.bias() as u64, format.fraction_bits() as u32);
    let field = [0, 1, bias / 2, bias, bias + 1, 2 * bias, 2 * bias + 1, random.u64(..2 * bias)][random.usize(..8)];
    let all = (1 << width) - 1;
    let fraction = [0, 1, all, random.u64(..) << random.u32(..width), random.u64(..)][random.usize(..5)] & all;
    random.u64(..) & format.sign() | field << width | fraction
}

fn assert_same<F: Float>(format: Format, found: u64, wanted: F, what: impl std::fmt::Debug) {
    let both_nan = wanted.is_nan() && format.widen(found).is_nan();
    assert!(both_nan || u128::from(found) == wanted.to_bits(), "{what:x?}: {found:#x}, wanted {:#x}", wanted.to_bits());
}

fn sweep<F: Float>(format: Format)
where
    Double: FloatConvert<F>,
{
    let mut random = fastrand::Rng::with_seed(7);
    for rounding in Rounding::ALL.into_iter().cycle().take(20_000) {
        let (env, round) = (env(format, rounding), rounding.apfloat());
        let bits = [(); 3].map(|()| operand(&mut random, format));
        let ([a, b, c], [x, y, z]) = (bits.map(|it| env.read(it)), bits.map(|it| F::from_bits(it.into())));
        assert_same(format, env.write(env.add(a, b)), x.add_r(y, round).value, ("add", rounding, bits));
        assert_same(format, env.write(env.mul(a, b)), x.mul_r(y, round).value, ("mul", rounding, bits));
        assert_same(format, env.write(env.fma(a, b, c)), x.mul_add_r(y, z, round).value, ("fma", rounding, bits));
        let wide = f64::from_bits(a.to_bits() ^ random.u64(..) >> random.u32(12..64));
        assert_same(format, env.write(wide), soft(wide).convert_r(round, &mut false).value, ("narrow", rounding, wide));
    }
}

#[test]
fn narrow_formats_round_as_if_once() {
    sweep::<Half>(Format::F16);
    sweep::<BFloat>(Format::BF16);
    sweep::<Single>(Format::F32);
}

#[test]
fn every_eight_bit_float_survives_widening() {
    let formats = [Format::FP8, Format::BF8, Format::FP8_FNUZ, Format::BF8_FNUZ];
    assert_eq!(formats.map(|format| format.widen(format.largest())), [448.0, 57344.0, 240.0, 57344.0]);
    for format in formats {
        for bits in (0..256).filter(|&bits| !format.widen(bits).is_nan()) {
            assert_eq!(format.narrow(format.widen(bits), Rounding::Nearest), bits);
        }
    }
}

/// The sequence that LLVM emits for a correctly rounded division.
fn divide(env: &Env, a: f64, b: f64) -> f64 {
    let fma = |a, b, c| env.round(env.fma(a, b, c));
    let (denominator, (numerator, scaled)) = (env.round(env.div_scale(b, b, a).0), env.div_scale(a, b, a));
    let numerator = env.round(numerator);
    let refine = |r| fma(fma(-denominator, r, 1.0), r, r);
    let mut reciprocal = refine(env.round(env.rcp(denominator)));
    if env.is_double() {
        reciprocal = refine(reciprocal);
    }
    let mut quotient = env.round(env.mul(numerator, reciprocal));
    if !env.is_double() {
        quotient = fma(fma(-denominator, quotient, numerator), reciprocal, quotient);
    }
    let quotient = env.round(env.div_fmas(fma(-denominator, quotient, numerator), reciprocal, quotient, scaled));
    env.round(env.div_fixup(quotient, b, a))
}

#[test]
fn the_division_sequence_is_correctly_rounded_over_the_whole_range() {
    let mut random = fastrand::Rng::with_seed(3);
    for format in [Format::F32, Format::F64].into_iter().cycle().take(40_000) {
        let env = env(format, Rounding::Nearest);
        let [a, b] = [(); 2].map(|()| env.read(operand(&mut random, format)));
        let (found, wanted) = (divide(&env, a, b), env.round(a / b));
        assert!(found.to_bits() == wanted.to_bits() || found.is_nan() && wanted.is_nan(), "{a:e} / {b:e}: {found:e}");
    }
}
