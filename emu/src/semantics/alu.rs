//! Instructions that compute each lane's result from that lane's sources. Scalar floating point is among them.

use super::packing::{self, PackingFn};
use super::types::{Name, Type};
use crate::float::{Env, Format, frexp, quiet};

/// Computes without overflow; the last parameter is the width of the sources. Clamping and carries follow from how the
/// value compares with the range of the result's type.
pub type IntegerFn = fn(i128, i128, i128, u32) -> i128;
/// Computes under the result's mode. Integer sources are converted exactly; an integer result is cut and saturated.
pub type FloatFn = fn(&Env, f64, f64, f64) -> f64;

#[derive(Clone, Copy)]
pub enum Compute {
    Integer(IntegerFn),
    Float(FloatFn),
    Packing(PackingFn),
    /// True for the outcomes in this mask: less 1, equal 2, greater 4, unordered 8.
    Compare(u8),
    Class,
    DivScale,
    DivFmas,
}

/// How registers map to the operation's values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Single,
    /// Two operations on the halves of each operand.
    Packed,
    /// An f32 FMA whose sources may be f16. If the result is f16, `high` tells which half it takes.
    Mixed {
        high: bool,
    },
}

/// Where an instruction departs from the denormal mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Denormals {
    ByMode,
    Flushed,
    /// The sources in this mask are never flushed.
    KeptIn(u8),
}

#[derive(Clone, Copy)]
pub struct Alu {
    pub compute: Compute,
    pub result: Type,
    pub sources: [Type; 3],
    pub shape: Shape,
    pub denormals: Denormals,
    /// The third source is the result's old value.
    pub accumulates: bool,
    /// Whether a 16-bit result takes the whole register.
    pub clears_high_half: bool,
    pub is_transcendental: bool,
    /// It is a `v_cmpx`.
    pub writes_exec: bool,
}

impl Alu {
    pub(super) fn new(compute: Compute, result: Type, sources: [Type; 3]) -> Alu {
        Alu {
            compute,
            result,
            sources,
            shape: Shape::Single,
            denormals: Denormals::ByMode,
            accumulates: false,
            clears_high_half: false,
            is_transcendental: false,
            writes_exec: false,
        }
    }

    /// The instruction whose mnemonic is `v_` or `s_` and then `text`.
    pub fn named(text: &str) -> Option<Alu> {
        if let Some(alu) = packing::named(text).or_else(|| irregular(text)) {
            return Some(alu);
        }
        if let Some(single) = text.strip_prefix("pk_") {
            return Some(Alu { shape: Shape::Packed, ..Alu::named(single)? });
        }
        let name = Name::parse(text)?;
        if let Some((kind @ ("cmp" | "cmpx"), condition)) = name.stem.split_once('_') {
            return Some(Alu { writes_exec: kind == "cmpx", ..compare(condition, name.source)? });
        }
        match (name.result, name.source) {
            (Type::Float(_), _) | (_, Type::Float(_)) => float(name),
            _ => integer(name),
        }
    }
}

fn irregular(text: &str) -> Option<Alu> {
    const F32: Type = Type::Float(Format::F32);
    let mixed = |result, high| Alu {
        shape: Shape::Mixed { high },
        ..Alu::new(Compute::Float(|env, a, b, c| env.fma(a, b, c)), Type::Float(result), [F32; 3])
    };
    let from_byte = |function| Alu::new(Compute::Float(function), F32, [Type::U32; 3]);
    Some(match text {
        "fma_mix_f32" => mixed(Format::F32, false),
        "fma_mixlo_f16" => mixed(Format::F16, false),
        "fma_mixhi_f16" => mixed(Format::F16, true),
        "cvt_f32_ubyte0" => from_byte(|_, a, _, _| (a as u32 & 255).into()),
        "cvt_f32_ubyte1" => from_byte(|_, a, _, _| (a as u32 >> 8 & 255).into()),
        "cvt_f32_ubyte2" => from_byte(|_, a, _, _| (a as u32 >> 16 & 255).into()),
        "cvt_f32_ubyte3" => from_byte(|_, a, _, _| (a as u32 >> 24).into()),
        // `Program::indexed` has already applied M0.
        "movrels_b32" | "movreld_b32" | "movrelsd_b32" => Alu::named("mov_b32")?,
        "accvgpr_read_b32" | "accvgpr_write_b32" | "accvgpr_mov_b32" => Alu::named("mov_b32")?,
        "mad_legacy_f16" | "mad_legacy_u16" | "mad_legacy_i16" | "fma_legacy_f16" | "div_fixup_legacy_f16" => {
            Alu { clears_high_half: true, ..Alu::named(&text.replace("_legacy", ""))? }
        }
        _ => return None,
    })
}

/// The outcomes for which a comparison holds; see [`Compute::Compare`].
pub fn condition_mask(condition: &str) -> Option<u8> {
    const CONDITIONS: [&str; 16] =
        ["f", "lt", "eq", "le", "gt", "lg", "ge", "o", "u", "nge", "nlg", "ngt", "nle", "neq", "nlt", "t"];
    let condition = if condition == "ne" { "lg" } else { condition };
    CONDITIONS.iter().position(|&each| each == condition).map(|mask| mask as u8)
}

fn compare(condition: &str, source: Type) -> Option<Alu> {
    if condition == "class" {
        return Some(Alu::new(Compute::Class, Type::Mask, [source, Type::Unsigned(source.bits().min(32)), source]));
    }
    Some(Alu::new(Compute::Compare(condition_mask(condition)?), Type::Mask, [source; 3]))
}

fn float(Name { stem, result, source }: Name) -> Option<Alu> {
    let mut alu = Alu::new(Compute::DivScale, result, [source; 3]);
    alu.accumulates = matches!(stem, "fmac" | "mac" | "fmac_dx9_zero");
    alu.is_transcendental = matches!(stem, "rcp" | "rcp_iflag" | "rsq" | "sqrt" | "exp" | "log" | "sin" | "cos");
    alu.denormals = match stem {
        "mad" | "mac" | "madak" | "madmk" => Denormals::Flushed,
        "sin" | "cos" => Denormals::ByMode,
        _ if alu.is_transcendental && result.bits() == 32 => Denormals::Flushed,
        "div_fmas" => Denormals::KeptIn(0b111),
        "div_fixup" => Denormals::KeptIn(0b001),
        _ => Denormals::ByMode,
    };
    match stem {
        "ldexp" => alu.sources[1] = Type::Signed(source.bits().min(32)),
        "trig_preop" => alu.sources[1] = Type::U32,
        _ => {}
    }
    alu.compute = match stem {
        "div_scale" => Compute::DivScale,
        "div_fmas" => Compute::DivFmas,
        _ => Compute::Float(float_function(stem)?),
    };
    Some(alu)
}

fn float_function(stem: &str) -> Option<FloatFn> {
    Some(match stem {
        "add" => |env, a, b, _| env.add(a, b),
        "sub" => |env, a, b, _| env.add(a, -b),
        "subrev" => |env, a, b, _| env.add(b, -a),
        "mul" => |env, a, b, _| env.mul(a, b),
        "fma" | "fmac" | "fmaak" | "fmamk" => |env, a, b, c| env.fma(a, b, c),
        "mad" | "mac" | "madak" | "madmk" => |env, a, b, c| env.add(env.round(a * b), c),
        "mul_dx9_zero" => |env, a, b, _| if a == 0.0 || b == 0.0 { 0.0 } else { env.mul(a, b) },
        "fma_dx9_zero" | "fmac_dx9_zero" => {
            |env, a, b, c| if a == 0.0 || b == 0.0 { env.add(0.0, c) } else { env.fma(a, b, c) }
        }
        "div_fixup" => Env::div_fixup,

        "min" => |env, a, b, _| env.min(a, b),
        "max" => |env, a, b, _| env.max(a, b),
        "min3" => |env, a, b, c| env.min(quiet(env.min(a, b)), c),
        "max3" => |env, a, b, c| env.max(quiet(env.max(a, b)), c),
        "minmax" => |env, a, b, c| env.max(quiet(env.min(a, b)), c),
        "maxmin" => |env, a, b, c| env.min(quiet(env.max(a, b)), c),
        "med3" => Env::median,
        "minimum" => |env, a, b, _| minimum(env, a, b),
        "maximum" => |env, a, b, _| maximum(env, a, b),
        "minimum3" => |env, a, b, c| minimum(env, minimum(env, a, b), c),
        "maximum3" => |env, a, b, c| maximum(env, maximum(env, a, b), c),
        "minimummaximum" => |env, a, b, c| maximum(env, minimum(env, a, b), c),
        "maximumminimum" => |env, a, b, c| minimum(env, maximum(env, a, b), c),

        "cvt" => |_, a, _, _| a,
        "cvt_off" => |_, a, _, _| a / 16.0,
        "cvt_nearest" => |_, a, _, _| (a + 0.5).floor(),
        "floor" | "cvt_floor" => |_, a, _, _| a.floor(),
        "ceil" => |_, a, _, _| a.ceil(),
        "trunc" => |_, a, _, _| a.trunc(),
        "rndne" => |_, a, _, _| a.round_ties_even(),
        "fract" => fract,
        "ldexp" => |env, a, b, _| env.ldexp(a, b as i32),
        "frexp_mant" => |_, a, _, _| frexp(a).0,
        "frexp_exp" => |_, a, _, _| frexp(a).1.into(),

        "rcp" | "rcp_iflag" => |env, a, _, _| env.rcp(a),
        "rsq" => |env, a, _, _| env.approximate(1.0 / a.sqrt()),
        "sqrt" => |env, a, _, _| env.approximate(a.sqrt()),
        "exp" => |env, a, _, _| env.approximate(a.exp2()),
        "log" => |env, a, _, _| env.approximate(a.log2()),
        "sin" => |env, a, _, _| env.sin(a),
        "cos" => |env, a, _, _| env.cos(a),
        "trig_preop" => |env, a, b, _| env.trig_preop(a, b as u32),
        _ => return None,
    })
}

fn minimum(env: &Env, a: f64, b: f64) -> f64 {
    if a.is_nan() || b.is_nan() { a + b } else { env.min(a, b) }
}

fn maximum(env: &Env, a: f64, b: f64) -> f64 {
    if a.is_nan() || b.is_nan() { a + b } else { env.max(a, b) }
}

fn fract(env: &Env, value: f64, _: f64, _: f64) -> f64 {
    let below_one = 1.0 - crate::float::power_of_two(-1 - env.format.fraction_bits());
    let fraction = env.add(value, -value.floor());
    if fraction > below_one { below_one } else { fraction }
}

fn integer(Name { stem, result, source }: Name) -> Option<Alu> {
    let amount = Type::Unsigned(source.bits().min(32));
    let sources = match stem {
        "lshlrev" | "lshrrev" | "ashrrev" => [amount, source, source],
        "lshl_add" => [source, amount, source],
        "mad" | "sad" => [source, source, result],
        "cndmask" | "add_co_ci" | "sub_co_ci" | "subrev_co_ci" => [source, source, Type::Mask],
        _ => [source; 3],
    };
    Some(Alu::new(Compute::Integer(integer_function(stem)?), result, sources))
}

/// The low bits of `amount` that a shift of a value of `bits` bits looks at.
#[inline]
fn shift(amount: i128, bits: u32) -> u32 {
    amount as u32 & (bits - 1)
}

/// `width` bits of `value` from bit `offset` up, extended by the sign if `signed`.
pub fn bit_field(value: i128, offset: u32, width: u32, signed: bool) -> i128 {
    let field = value >> offset & ((1 << width) - 1);
    if signed && width > 0 && field >> (width - 1) != 0 { field - (1 << width) } else { field }
}

/// The operations that the scalar and the vector unit share, and those of the vector unit.
pub fn integer_function(stem: &str) -> Option<IntegerFn> {
    Some(match stem {
        "mov" | "cvt" => |a, _, _, _| a,
        "cndmask" => |a, b, c, _| if c != 0 { b } else { a },

        "add" | "add_nc" | "add_co" => |a, b, _, _| a + b,
        "sub" | "sub_nc" | "sub_co" => |a, b, _, _| a - b,
        "subrev" | "subrev_nc" | "subrev_co" => |a, b, _, _| b - a,
        "add3" | "add_co_ci" => |a, b, c, _| a + b + c,
        "sub_co_ci" => |a, b, c, _| a - b - c,
        "subrev_co_ci" => |a, b, c, _| b - a - c,
        "mul" | "mul_lo" => |a, b, _, _| a.wrapping_mul(b),
        "mul_hi" => |a, b, _, _| (a * b) >> 32,
        "mad" => |a, b, c, _| a * b + c,
        "sad" => |a, b, c, _| (a - b).abs() + c,
        "xad" => |a, b, c, _| (a ^ b) + c,

        "min" => |a, b, _, _| a.min(b),
        "max" => |a, b, _, _| a.max(b),
        "min3" => |a, b, c, _| a.min(b).min(c),
        "max3" => |a, b, c, _| a.max(b).max(c),
        "minmax" => |a, b, c, _| a.min(b).max(c),
        "maxmin" => |a, b, c, _| a.max(b).min(c),
        "med3" => |a, b, c, _| a.min(b).max(a.max(b).min(c)),

        "not" => |a, _, _, _| !a,
        "and" => |a, b, _, _| a & b,
        "or" => |a, b, _, _| a | b,
        "xor" => |a, b, _, _| a ^ b,
        "nand" => |a, b, _, _| !(a & b),
        "nor" => |a, b, _, _| !(a | b),
        "xnor" => |a, b, _, _| !(a ^ b),
        "and_not0" => |a, b, _, _| !a & b,
        "and_not1" => |a, b, _, _| a & !b,
        "or_not0" => |a, b, _, _| !a | b,
        "or_not1" => |a, b, _, _| a | !b,
        "or3" => |a, b, c, _| a | b | c,
        "xor3" => |a, b, c, _| a ^ b ^ c,
        "and_or" => |a, b, c, _| a & b | c,
        "bfi" => |a, b, c, _| a & b | !a & c,

        "lshl" => |a, b, _, bits| a << shift(b, bits),
        "lshr" | "ashr" => |a, b, _, bits| a >> shift(b, bits),
        "lshlrev" => |a, b, _, bits| b << shift(a, bits),
        "lshrrev" | "ashrrev" => |a, b, _, bits| b >> shift(a, bits),
        // The 64-bit form shifts by at most 4, and takes larger amounts as 0.
        "lshl_add" => |a, b, c, bits| match (bits, shift(b, 8)) {
            (64, 5..) => a + c,
            (64, amount) => (a << amount) + c,
            _ => (a << shift(b, 32)) + c,
        },
        "add_lshl" => |a, b, c, _| (a + b) << shift(c, 32),
        "lshl_or" => |a, b, c, _| a << shift(b, 32) | c,
        "alignbit" => |a, b, c, _| (a << 32 | b) >> shift(c, 32),
        "alignbyte" => |a, b, c, _| (a << 32 | b) >> (8 * shift(c, 4)),
        "bfm" => |a, b, _, bits| ((1 << shift(a, bits)) - 1) << shift(b, bits),
        "bfrev" | "brev" => |a, _, _, bits| ((a as u64).reverse_bits() >> (64 - bits)).into(),
        "bcnt" => |a, b, _, _| i128::from(a.count_ones()) + b,
        "clz" => |a, _, _, bits| if a == 0 { -1 } else { (a.leading_zeros() + bits - 128).into() },
        "ctz" => |a, _, _, _| if a == 0 { -1 } else { a.trailing_zeros().into() },
        "cls" => |a, _, _, bits| if a == 0 || a == -1 { -1 } else { (a.max(!a).leading_zeros() + bits - 128).into() },
        _ => return None,
    })
}
