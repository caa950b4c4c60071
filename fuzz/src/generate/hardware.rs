//! Intrinsics that stand for one arithmetic instruction, and matrix products.

use wavelift_ir::interp::Architecture::*;
use wavelift_ir::{Element, Intrinsic, MatrixFamily, MatrixOp, Op, Type, Value};

use super::recipe::Dialect;
use super::{Writer, pick};
use Intrinsic::*;

const HALVES: Type = Type::F16.with_lanes(2);
const SHORTS: Type = Type::I16.with_lanes(2);

/// A shape, with the types of its factors and of its accumulators in one lane.
type Product = ([u8; 2], [Element; 2], Type, Type);

impl Writer<'_> {
    fn flag(&mut self) -> Value {
        self.b.int(Type::I1, self.rng.bool().into())
    }

    pub fn integer_instruction(&mut self) -> Value {
        let has_mixed_dots = matches!(self.recipe.architecture, Rdna3 | Rdna4);
        let choices = [Perm, AlignByte, SadU8, Ubfe, Sbfe, MulU24, MulI24, UDot4, SDot4, UDot8, SDot8, UDot2, SDot2];
        let intrinsic = match pick(self.rng, &choices) {
            UDot2 | SDot2 if has_mixed_dots => SUDot4,
            other => other,
        };
        let [a, b, c] = self.operands(Type::I32);
        let args = match intrinsic {
            MulU24 | MulI24 if self.chance(30) => {
                let wide = self.b.intrinsic(intrinsic, Type::I64, &[a, b]);
                let halves = self.b.bitcast(Type::I32.with_lanes(2), wide);
                return self.b.extract(halves, 1);
            }
            MulU24 | MulI24 => vec![a, b],
            Ubfe | Sbfe => vec![a, self.below(Type::I32, 32), self.below(Type::I32, 32)],
            AlignByte => vec![a, b, self.below(Type::I32, 4)],
            UDot2 | SDot2 => vec![self.b.bitcast(SHORTS, a), self.b.bitcast(SHORTS, b), c, self.flag()],
            UDot4 | SDot4 | UDot8 | SDot8 => vec![a, b, c, self.flag()],
            SUDot4 => vec![self.flag(), a, self.flag(), b, c, self.flag()],
            _ => vec![a, b, c],
        };
        self.b.intrinsic(intrinsic, Type::I32, &args)
    }

    /// Its result may be inexact.
    pub fn float_instruction(&mut self) -> Value {
        let architecture = self.recipe.architecture;
        let (any, narrow) =
            (pick(self.rng, &[Type::F16, Type::F32, Type::F64]), pick(self.rng, &[Type::F16, Type::F32]));
        let wide = pick(self.rng, &[Type::F32, Type::F64]);
        let (intrinsic, ty, sources) = match self.rng.u8(..16) {
            0..3 => (pick(self.rng, &[Rcp, Rsq, Sqrt, Fract, FrexpMant]), any, vec![any]),
            3 | 4 => (pick(self.rng, &[Exp2, Log2, Sin, Cos]), narrow, vec![narrow]),
            5 => (FrexpExp, if any == Type::F16 { Type::I16 } else { Type::I32 }, vec![any]),
            6 => (TrigPreop, Type::F64, vec![Type::F64]),
            7 if architecture == Cdna2 => (Mad, narrow, vec![narrow; 3]),
            8 => (DivScale, wide, vec![wide; 2]),
            9 if self.rng.bool() => (DivFmas, wide, vec![wide; 3]),
            9 => (DivFixup, any, vec![any; 3]),
            10 if matches!(architecture, Rdna3 | Rdna4 | Cdna4) && self.rng.bool() => {
                (FDot2Bf16, Type::F32, vec![Type::BF16.with_lanes(2), Type::BF16.with_lanes(2), Type::F32])
            }
            10 => (FDot2, Type::F32, vec![HALVES, HALVES, Type::F32]),
            11 => (CvtPkRtz, HALVES, vec![Type::F32; 2]),
            12..15 if matches!(architecture, Cdna3 | Cdna4 | Rdna4) => return self.eight_bit_conversion(),
            _ => (FMed3, narrow, vec![narrow; 3]),
        };
        let mut args: Vec<Value> = sources.into_iter().map(|ty| self.float_leaf(ty)).collect();
        match intrinsic {
            TrigPreop => args.push(self.below(Type::I32, 4)),
            DivScale | FDot2 | FDot2Bf16 => args.push(self.flag()),
            DivFmas => args.push(self.operand(Type::I1)),
            _ => {}
        }
        self.instruction(intrinsic, ty, &args)
    }

    /// An instruction has no `positive-zero`.
    fn instruction(&mut self, intrinsic: Intrinsic, ty: Type, args: &[Value]) -> Value {
        let value = self.b.intrinsic(intrinsic, ty, args);
        if self.recipe.positive_zero {
            self.b.func.values[value].mode = Default::default();
        }
        value
    }

    fn eight_bit_conversion(&mut self) -> Value {
        let (is_bf8, packed, half) = (self.rng.bool(), self.operand(Type::I32), self.flag());
        let (element, ty) =
            pick(self.rng, &[(Element::F32, Type::F32), (Element::F16, Type::F16), (Element::BF16, Type::BF16)]);
        let (intrinsic, ty, args) = match self.rng.u8(..if self.recipe.architecture == Cdna4 { 6 } else { 3 }) {
            0 => (CvtF32Fp8(is_bf8), Type::F32, vec![packed, self.b.i32(self.rng.i32(0..4))]),
            1 => (CvtPkF32Fp8(is_bf8), Type::F32.with_lanes(2), vec![packed, half]),
            2 => (CvtPkFp8F32(is_bf8), Type::I32, vec![self.number(Type::F32), self.number(Type::F32), packed, half]),
            3 | 4 => (ScaledFromFp8(is_bf8, element), ty.with_lanes(2), vec![packed, self.scale(), half]),
            _ => {
                let mut args = vec![self.b.bitcast(SHORTS, packed)];
                match element {
                    Element::F32 => args.extend([self.number(ty), self.number(ty)]),
                    _ => args.push(self.number(ty.with_lanes(2))),
                }
                args.extend([self.scale(), half]);
                (ScaledToFp8(is_bf8, element), SHORTS, args)
            }
        };
        self.instruction(intrinsic, ty, &args)
    }

    /// Not a NaN, whose sign an 8-bit result would show.
    fn number(&mut self, ty: Type) -> Value {
        let value = self.read_float(ty);
        self.unless_in_class(value, super::floats::NAN)
    }

    fn scale(&mut self) -> Value {
        self.b.f32(pick(self.rng, &[1.0, 0.25, 8.0]))
    }

    fn products(&self) -> Vec<Product> {
        use Element::*;
        let vector = Type::with_lanes;
        let (halves, shorts, words, singles) = (Type::F16, Type::I16, Type::I32, Type::F32);
        let sums = (256 / self.recipe.wave_size) as u16;
        let mut products = Vec::new();
        match self.recipe.architecture {
            Rdna2 => {}
            Rdna3 => products.extend([
                ([16, 16], [F16, F32], vector(halves, 16), vector(singles, sums)),
                ([16, 16], [BF16, F32], vector(shorts, 16), vector(singles, sums)),
                ([16, 16], [I8, I32], vector(words, 4), vector(words, sums)),
            ]),
            Rdna4 => products.extend([
                ([16, 16], [F16, F32], vector(halves, sums), vector(singles, sums)),
                ([16, 16], [F16, F16], vector(halves, sums), vector(halves, sums)),
                ([16, 16], [I8, I32], vector(words, sums / 4), vector(words, sums)),
            ]),
            Cdna2 | Cdna3 | Cdna4 => products.extend([
                ([16, 16], [F16, F32], vector(halves, 4), vector(singles, 4)),
                ([32, 8], [BF16, F32], vector(shorts, 4), vector(singles, 16)),
                ([4, 4], [F16, F32], vector(halves, 4), vector(singles, 4)),
                ([32, 1], [F32, F32], singles, vector(singles, 32)),
                ([16, 4], [F32, F32], singles, vector(singles, 4)),
                ([16, 4], [F64, F64], Type::F64, vector(Type::F64, 4)),
                ([4, 4], [F64, F64], Type::F64, Type::F64),
                ([4, 4], [I8, I32], words, vector(words, 4)),
            ]),
        }
        if matches!(self.recipe.architecture, Cdna3 | Cdna4) {
            products.push(([16, 32], [I8, I32], Type::I64, vector(words, 4)));
        }
        products
    }

    /// One or two products in a chain. Every lane of the wave must get here.
    pub fn matrix_product(&mut self) {
        let products = self.products();
        let ([size, k], [element, accumulator], factors, sums) = pick(self.rng, &products);
        let family = if self.recipe.is_cdna() { MatrixFamily::Mfma } else { MatrixFamily::Wmma };
        let op = Op::Matrix(MatrixOp { family, m: size, n: size, k, a: element, b: element, accumulator });
        self.only_uniform = false;
        let mut sum = if self.chance(30) { self.splat(sums, 0) } else { self.read_floats_as(sums, sums.element()) };
        for _ in 0..self.rng.u8(1..3) {
            let source = if element == Element::BF16 { Type::BF16 } else { factors.element() };
            let mut args = vec![self.read_floats_as(factors, source), self.read_floats_as(factors, source), sum];
            match (family, accumulator) {
                (MatrixFamily::Mfma, _) => {
                    let is_plain = accumulator == Element::F64 || self.recipe.dialect == Dialect::Plain;
                    let pattern = if is_plain { 0 } else { self.rng.i32(0..8) };
                    args.extend([0, 0, pattern].map(|field| self.b.i32(field)));
                }
                (_, Element::I32) => args.extend([self.flag(), self.flag(), self.flag()]),
                (_, Element::F16) => args.push(self.b.int(Type::I1, 0)),
                _ => {}
            }
            sum = self.b.push(op, sums, &args);
            self.b.func.values[sum].mode = if self.recipe.positive_zero { Default::default() } else { self.b.mode };
            if accumulator == Element::I32 {
                self.pool.push(sum);
            } else {
                let element = self.b.extract(sum, self.rng.u16(..sums.lanes));
                self.store_result(element);
            }
        }
    }
}
