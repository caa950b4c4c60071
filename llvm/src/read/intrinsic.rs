//! Finds an intrinsic by its name, and checks a call of it.
//!
//! The types at the end of a name are ignored, since some producers get them wrong. The call's own types count.

use wavelift_ir::{
    AddrSpace, AtomicOp, BinaryOp, CastOp, Denormal, Element, Error, Flags, FloatOp, Intrinsic, MatrixFamily, MatrixOp,
    Op, Overflow, Scalar, Type, UnaryOp,
};

use super::call::Site;
use super::cursor::shorten;
use super::expand::Expansion;

use super::{Reader, Result, Values};
use crate::names::{self, lookup};

#[derive(Clone, Copy)]
pub(super) enum Known {
    /// A hint or a promise that we have no use for.
    Skipped,
    /// One operation, and its signature as in [`names::GENERIC`].
    Direct(Op, &'static str),
    /// Likewise, but it takes its buffer resource as four `i32`s.
    OldBuffer(Op, &'static str),
    Cast(CastOp),
    /// A cast that neither reads nor writes an f16 denormal as zero.
    KeepingCast(CastOp),
    Expanded(Expansion, &'static str),
    /// Takes the name of a symbol, as metadata.
    RelocConstant,
    /// An MFMA of this size and depth whose formats and scales are arguments.
    ScaledMatrix(u8, u8),
}

impl Known {
    pub fn find(name: &str) -> Option<Known> {
        let mut name = name.strip_prefix("llvm.")?;
        if let Some(op) = matrix(name) {
            return Some(Known::Direct(Op::Matrix(op), matrix_signature(op)));
        }
        for _ in 0..8 {
            if let Some(known) = Known::exactly(name) {
                return Some(known);
            }
            name = name.rsplit_once('.').filter(|(_, last)| is_type_suffix(last))?.0;
        }
        None
    }

    fn exactly(name: &str) -> Option<Known> {
        if let Some(name) = name.strip_prefix("amdgcn.") {
            return Known::amdgcn(name);
        }
        if let Some(name) = name.strip_prefix("experimental.constrained.") {
            return match (names::float(name), names::cast(name)) {
                (Some(op), _) => Some(Known::Direct(Op::Float(op), "F:FF")),
                (_, Some(op)) if op.is_float_conversion() => Some(Known::Cast(op)),
                _ if matches!(name, "fcmp" | "fcmps") => Some(Known::Expanded(Expansion::Compare, "*:FF")),
                _ => Known::generic(name),
            };
        }
        Known::generic(name)
    }

    fn generic(name: &str) -> Option<Known> {
        use Expansion::*;
        if let Some(&(_, op, signature)) = names::GENERIC.iter().find(|row| row.0 == name) {
            return Some(Known::Direct(op, signature));
        }
        if let Some(name) = name.strip_prefix("vector.reduce.") {
            return reduction(name);
        }
        if let Some(op) = name.strip_suffix(".with.overflow").and_then(|name| lookup(names::OVERFLOWS, name)) {
            let arithmetic = match op {
                Overflow::UAdd | Overflow::SAdd => BinaryOp::Add,
                Overflow::USub | Overflow::SSub => BinaryOp::Sub,
                Overflow::UMul | Overflow::SMul => BinaryOp::Mul,
            };
            return Some(Known::Expanded(WithOverflow(arithmetic, op), "I*:II"));
        }
        let (expansion, signature) = match name {
            "assume"
            | "donothing"
            | "sideeffect"
            | "fake.use"
            | "prefetch"
            | "pseudoprobe"
            | "var.annotation"
            | "lifetime.start"
            | "lifetime.end"
            | "invariant.start"
            | "invariant.end"
            | "codeview.annotation"
            | "dbg.value"
            | "dbg.declare"
            | "dbg.assign"
            | "dbg.label"
            | "dbg.addr"
            | "experimental.noalias.scope.decl"
            | "experimental.convergence.entry"
            | "experimental.convergence.anchor"
            | "experimental.convergence.loop" => {
                return Some(Known::Skipped);
            }
            "fptoui.sat" => return Some(Known::Cast(CastOp::FpToUiSat)),
            "fptosi.sat" => return Some(Known::Cast(CastOp::FpToSiSat)),
            "fptrunc.round" => return Some(Known::Cast(CastOp::FpTrunc)),
            "wavelift.fpext.keep" => return Some(Known::KeepingCast(CastOp::FpExt)),
            "wavelift.fptrunc.keep" => return Some(Known::KeepingCast(CastOp::FpTrunc)),
            "expect" => (FirstArgument, "T:TT"),
            "expect.with.probability" => (FirstArgument, "T:TTd"),
            "ssa.copy" | "launder.invariant.group" | "strip.invariant.group" => (FirstArgument, "T:T"),
            "annotation" => (FirstArgument, "T:Tppi"),
            "ptr.annotation" => (FirstArgument, "T:Tppip"),
            "read_register" => (ActiveLanes, "m:"),
            "is.constant" => (IsConstant, "b:*"),
            "objectsize" => (ObjectSize, "n:p#b#b#b"),
            "abs" => (Promising(UnaryOp::Abs, Flags::NSW), "I:I#b"),
            "ctlz" => (Promising(UnaryOp::LeadingZeros, Flags::NNEG), "I:I#b"),
            "cttz" => (Promising(UnaryOp::TrailingZeros, Flags::NNEG), "I:I#b"),
            "scmp" => (ThreeWay { signed: true }, "*:II"),
            "ucmp" => (ThreeWay { signed: false }, "*:II"),
            "sshl.sat" => (SaturatingShift { signed: true }, "I:II"),
            "ushl.sat" => (SaturatingShift { signed: false }, "I:II"),
            "ptrmask" => (PointerMask, "T:T*"),
            "is.fpclass" => (Class, "*:F#i"),
            "ldexp" => (Ldexp, "F:F*"),
            "frexp" => (Frexp, "F*:F"),
            "sincos" => (SinCos, "FF:F"),
            "powi" => (IntegerPower, "F:Fn"),
            "lround" | "llround" => (ToInteger(FloatOp::Round), "I:F"),
            "lrint" | "llrint" => (ToInteger(FloatOp::Rint), "I:F"),
            "convert.to.fp16" => (HalfBits, "s:F"),
            "convert.from.fp16" => (HalfBits, "F:s"),
            "memcpy" | "memcpy.inline" => (Block(Op::MemCopy), ":ppn#b"),
            "memmove" => (Block(Op::MemMove), ":ppn#b"),
            "memset" | "memset.inline" => (Block(Op::MemSet), ":pcn#b"),
            "masked.load" | "masked.gather" => (MaskedLoad, ""),
            "masked.store" | "masked.scatter" => (MaskedStore, ""),
            "vector.extract" => (Subvector, "*:*#l"),
            "vector.insert" => (InsertSubvector, "T:T*#l"),
            "vector.reverse" | "experimental.vector.reverse" => (Reverse, "T:T"),
            "stepvector" | "experimental.stepvector" => (Steps, "I:"),
            _ => return None,
        };
        Some(Known::Expanded(expansion, signature))
    }

    fn amdgcn(name: &str) -> Option<Known> {
        use Expansion::*;
        let direct = |intrinsic, signature| Known::Direct(Op::Intrinsic(intrinsic), signature);
        if let Some(&(_, intrinsic, signature)) = names::AMDGCN.iter().find(|row| row.0 == name) {
            return Some(direct(intrinsic, signature));
        }
        if let Some(name) = name.strip_prefix("raw.ptr.buffer.atomic.") {
            return Some(direct(Intrinsic::BufferAtomic(lookup(names::BUFFER_ATOMICS, name)?), "T:T8ii#i"));
        }
        if let Some(name) = name.strip_prefix("raw.buffer.") {
            let Known::Direct(op, signature) = Known::amdgcn(&format!("raw.ptr.buffer.{name}"))? else { return None };
            return Some(Known::OldBuffer(op, signature));
        }
        if let Some(name) = name.strip_prefix("wave.reduce.") {
            return Some(direct(Intrinsic::WaveReduce(lookup(names::WAVE_REDUCTIONS, name)?), "I:I#i"));
        }
        let (expansion, signature) = match name {
            "sched.group.barrier"
            | "iglp.opt"
            | "s.nop"
            | "s.incperflevel"
            | "s.decperflevel"
            | "s.prefetch.data"
            | "unreachable" => return Some(Known::Skipped),
            "reloc.constant" => return Some(Known::RelocConstant),
            "mfma.scale.f32.16x16x128.f8f6f4" => return Some(Known::ScaledMatrix(16, 128)),
            "mfma.scale.f32.32x32x64.f8f6f4" => return Some(Known::ScaledMatrix(32, 64)),
            "alignbit" => return Some(Known::Direct(Op::FunnelRight, "i:iii")),
            "sffbh" => (LeadingSigns, "i:i"),
            "mulhi.u24" => (MulHigh24 { signed: false }, "i:ii"),
            "mulhi.i24" => (MulHigh24 { signed: true }, "i:ii"),
            "fdiv.fast" => (FastDivide, "f:ff"),
            "class" => (Class, "b:Fi"),
            "ldexp" => (Ldexp, "F:Fi"),
            "icmp" | "fcmp" => (WaveCompare, "m:TT#i"),
            "mov.dpp" => (MoveDpp, "T:T#i#i#i#b"),
            "addrspacecast.nonnull" => return Some(Known::Cast(CastOp::AddrSpace)),
            "atomic.inc" => (OldAtomic(AtomicOp::UIncWrap), "I:pI#i#i#b"),
            "atomic.dec" => (OldAtomic(AtomicOp::UDecWrap), "I:pI#i#i#b"),
            "ds.fadd" => (OldAtomic(AtomicOp::FAdd), "F:pF#i#i#b"),
            "ds.fmin" => (OldAtomic(AtomicOp::FMin), "F:pF#i#i#b"),
            "ds.fmax" => (OldAtomic(AtomicOp::FMax), "F:pF#i#i#b"),
            "global.atomic.fadd" | "flat.atomic.fadd" => (OldAtomic(AtomicOp::FAdd), "F:pF"),
            "global.atomic.fmin" | "flat.atomic.fmin" => (OldAtomic(AtomicOp::FMin), "F:pF"),
            "global.atomic.fmax" | "flat.atomic.fmax" => (OldAtomic(AtomicOp::FMax), "F:pF"),
            _ => return None,
        };
        Some(Known::Expanded(expansion, signature))
    }
}

/// Such as `i32`, `v4f16`, `p1`, `p0i8`, or `float` as tinygrad writes it.
fn is_type_suffix(word: &str) -> bool {
    let numbered =
        |prefix| word.strip_prefix(prefix).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    ["i", "f", "bf", "p", "v"].into_iter().any(numbered) || matches!(word, "half" | "bfloat" | "float" | "double")
}

fn reduction(name: &str) -> Option<Known> {
    let (op, signature) = match name {
        "fadd" => (Op::Float(FloatOp::Add), "F:F*"),
        "fmul" => (Op::Float(FloatOp::Mul), "F:F*"),
        "fmin" => (Op::Float(FloatOp::Min), "F:*"),
        "fmax" => (Op::Float(FloatOp::Max), "F:*"),
        "fminimum" => (Op::Float(FloatOp::Minimum), "F:*"),
        "fmaximum" => (Op::Float(FloatOp::Maximum), "F:*"),
        "add" | "mul" | "and" | "or" | "xor" => (Op::Binary(names::binary(name)?), "I:*"),
        "smin" | "smax" | "umin" | "umax" => (names::GENERIC.iter().find(|row| row.0 == name)?.1, "I:*"),
        _ => return None,
    };
    Some(Known::Expanded(Expansion::Reduce(op), signature))
}

/// Reads names such as `amdgcn.mfma.f32.16x16x16bf16.1k` and `amdgcn.wmma.f32.16x16x16.fp8.bf8`.
fn matrix(name: &str) -> Option<MatrixOp> {
    let mut parts = name.strip_prefix("amdgcn.")?.split('.').peekable();
    let family = lookup(&[("wmma", MatrixFamily::Wmma), ("mfma", MatrixFamily::Mfma)], parts.next()?)?;
    let accumulator = lookup(names::MATRIX_ELEMENTS, parts.next()?)?;
    let mut shape = parts.next()?.splitn(3, 'x');
    let (m, n, last) = (shape.next()?.parse().ok()?, shape.next()?.parse().ok()?, shape.next()?);
    let (k, joined) = last.split_at(last.find(|c: char| !c.is_ascii_digit()).unwrap_or(last.len()));
    let a = lookup(names::MATRIX_ELEMENTS, if joined.is_empty() { parts.next()? } else { joined })?;
    let b = if matches!(a, Element::Fp8 | Element::Bf8) { lookup(names::MATRIX_ELEMENTS, parts.next()?)? } else { a };
    // The width of the operands tells these from the first bf16 products, some of which have the same shapes.
    parts.next_if_eq(&"1k");
    parts.all(is_type_suffix).then_some(MatrixOp { family, m, n, k: k.parse().ok()?, a, b, accumulator })
}

fn matrix_signature(op: MatrixOp) -> &'static str {
    match (op.family, op.accumulator) {
        (MatrixFamily::Mfma, _) => "T:**T#i#i#i",
        (MatrixFamily::Wmma, Element::I32) => "T:#b*#b*T#b",
        (MatrixFamily::Wmma, Element::F16 | Element::BF16) => "T:**T#b",
        (MatrixFamily::Wmma, _) => "T:**T",
    }
}

fn fits(letter: u8, ty: Type, shared: &mut Option<Type>) -> bool {
    match letter {
        b'b' => ty == Type::I1,
        b'c' => ty == Type::I8,
        b's' => ty == Type::I16,
        b'i' => ty == Type::I32,
        b'l' => ty == Type::I64,
        b'f' => ty == Type::F32,
        b'd' => ty == Type::F64,
        b'H' => ty == Type::F16.with_lanes(2),
        b'S' => ty.lanes == 2 && ty.element_bits() == 16,
        b'W' => ty == Type::F32.with_lanes(2),
        b'n' => ty.is_int() && !ty.is_vector(),
        b'm' => ty == Type::I32 || ty == Type::I64,
        b'p' => ty.addr_space().is_some() && !ty.is_vector(),
        b'0'..=b'8' => ty.addr_space().is_some_and(|space| space as u8 == letter - b'0') && !ty.is_vector(),
        b'I' if !ty.is_int() => false,
        b'F' if !ty.is_float() => false,
        b'T' => *shared.get_or_insert(ty) == ty,
        // `I` and `F` may stand in one signature, for two types of as many lanes.
        b'I' | b'F' => {
            let first = *shared.get_or_insert(ty);
            first == ty || first.is_int() != ty.is_int() && first.lanes == ty.lanes
        }
        _ => true,
    }
}

impl<'t> Reader<'t> {
    pub(super) fn intrinsic(&mut self, known: Known, site: &mut Site<'t>, results: &mut Values) -> Result<()> {
        if !matches!(known, Known::Expanded(Expansion::ActiveLanes, _) | Known::RelocConstant) {
            self.take_rounding(site)?;
        }
        match known {
            Known::Skipped => {}
            Known::ScaledMatrix(size, k) => self.unscaled_matrix(size, k, site, results)?,
            Known::RelocConstant => {
                self.check_call(site.words.len() == 1, site)?;
                self.check_signature("i:", site)?;
                site.args.push(self.external_symbol(site.words[0])?);
                self.push_call(Op::Intrinsic(Intrinsic::RelocConstant), site, results);
            }
            Known::Direct(op, signature) => self.direct(op, signature, site, results)?,
            Known::OldBuffer(op, signature) => {
                let letters = signature.bytes().skip_while(|&letter| letter != b':').skip(1);
                let resource = letters.take_while(|&letter| letter != b'8').count();
                if let Some(arg) = site.args.get_mut(resource).filter(|arg| self.func.ty(**arg).bits() == 128) {
                    *arg = self.build().bitcast(Type::ptr(AddrSpace::BufferResource), *arg);
                }
                self.direct(op, signature, site, results)?;
            }
            Known::Cast(op) | Known::KeepingCast(op) => {
                self.check_signature("*:*", site)?;
                let (from, to) = (self.func.ty(site.args[0]), site.results[0]);
                self.check_call(op.is_valid(from, to), site)?;
                if let Known::KeepingCast(_) = known {
                    let half = if op == CastOp::FpExt { from } else { to };
                    self.check_call(half.scalar == Scalar::F16, site)?;
                    (self.mode.f16_f64.input, self.mode.f16_f64.output) = (Denormal::Ieee, Denormal::Ieee);
                }
                results.push(self.build().cast(op, to, site.args[0]));
            }
            Known::Expanded(expansion, signature) => {
                if !signature.is_empty() {
                    self.check_signature(signature, site)?;
                }
                self.expand(expansion, site, results)?;
            }
        }
        Ok(())
    }

    fn direct(&mut self, op: Op, signature: &str, site: &mut Site, results: &mut Values) -> Result<()> {
        self.check_signature(signature, site)?;
        self.body.sets_rounding |= op == Op::Intrinsic(Intrinsic::SetRounding);
        if let Op::Matrix(MatrixOp { family: MatrixFamily::Wmma, accumulator: Element::I32, .. }) = op
            && let [a_signed, a, b_signed, b, c, clamp] = site.args[..]
        {
            site.args.copy_from_slice(&[a, b, c, a_signed, b_signed, clamp]);
        }
        self.push_call(op, site, results);
        Ok(())
    }

    /// `(a, b, c, a's format, b's format, selector, a's scale, selector, b's scale)`. As in LLVM, two scales that are
    /// the constant 0 ask for no scaling.
    fn unscaled_matrix(&mut self, size: u8, k: u8, site: &mut Site, results: &mut Values) -> Result<()> {
        self.check_signature("T:**T#i#i#ii#ii", site)?;
        let [a, b, a_scale, b_scale] = [3, 4, 6, 8].map(|index| self.func.as_constant(site.args[index]));
        let (Some(a @ ..2), Some(b @ ..2), Some(0), Some(0)) = (a, b, a_scale, b_scale) else {
            return Err(self.unsupported("a matrix product with scales, or of floats narrower than 8 bits,"));
        };
        let [a, b] = [a, b].map(|format| if format == 0 { Element::Fp8 } else { Element::Bf8 });
        let zero = site.args[6];
        site.args.truncate(3);
        site.args.extend([zero; 3]);
        let op = MatrixOp { family: MatrixFamily::Mfma, m: size, n: size, k, a, b, accumulator: Element::F32 };
        self.push_call(Op::Matrix(op), site, results);
        Ok(())
    }

    /// Gives the instruction the rounding that a metadata argument names.
    fn take_rounding(&mut self, site: &Site) -> Result<()> {
        for word in site.words.iter().filter(|word| word.starts_with("round.")) {
            let Some(rounding) = lookup(names::ROUNDING_ARGUMENTS, word) else {
                let choices = names::list(names::ROUNDING_ARGUMENTS);
                return Err(self.unsupported(format_args!("{:?}, which is none of {choices},", shorten(word))));
            };
            (self.mode.f32.rounding, self.mode.f16_f64.rounding) = (rounding, rounding);
        }
        let understood = |word: &&str| {
            word.starts_with("round.") || word.starts_with("fpexcept.") || names::FLOAT_CONDS.contains(word)
        };
        match site.words.iter().find(|word| !understood(word)) {
            Some(word) => Err(self.invalid(format!("the argument {:?} is unknown", shorten(word)))),
            None => Ok(()),
        }
    }

    fn check_signature(&self, signature: &str, site: &Site) -> Result<()> {
        let (mut letters, mut shared) = (signature.bytes(), None);
        let results_fit =
            site.results.iter().all(|&ty| letters.next().is_some_and(|l| l != b':' && fits(l, ty, &mut shared)));
        self.check_call(results_fit && letters.next() == Some(b':'), site)?;
        for (position, &arg) in site.args.iter().enumerate() {
            let mut letter = letters.next();
            if letter == Some(b'#') {
                if self.func.as_constant(arg).is_none() {
                    return Err(self.invalid(format!(
                        "argument {} of @{} must be a constant",
                        position + 1,
                        site.name
                    )));
                }
                letter = letters.next();
            }
            self.check_call(letter.is_some_and(|letter| fits(letter, self.func.ty(arg), &mut shared)), site)?;
        }
        self.check_call(letters.next().is_none(), site)
    }

    #[inline]
    pub(super) fn check_call(&self, holds: bool, site: &Site) -> Result<()> {
        if holds { Ok(()) } else { Err(self.wrong_types(site)) }
    }

    #[cold]
    pub(super) fn wrong_types(&self, site: &Site) -> Error {
        let list = |types: &mut dyn Iterator<Item = Type>| {
            types.take(16).map(|ty| ty.to_string()).collect::<Vec<_>>().join(", ")
        };
        let args = list(&mut site.args.iter().map(|&arg| self.func.ty(arg)));
        let results = list(&mut site.results.iter().copied());
        self.unsupported(format_args!("@{} with the signature ({args}) -> ({results})", shorten(site.name)))
    }
}
