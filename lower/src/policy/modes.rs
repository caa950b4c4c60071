//! From the IR's modes to the hardware's, and the choices that follow from a mode alone.

use wavelift_ir::{Denormal, Flags, FpMode, Rounding, TypeMode};
use wavelift_isa::{Features, Op};

use super::{Case, Verdict};

pub(crate) fn uses_positive_zero(mode: FpMode) -> bool {
    [mode.f32.input, mode.f32.output, mode.f16_f64.input, mode.f16_f64.output].contains(&Denormal::PositiveZero)
}

/// The mode that the hardware is put in for `mode`.
///
/// Under `positive-zero` it flushes inputs, which is enough where no sign can show. It keeps results, because software
/// could not tell a flushed negative denormal from a true -0.
pub(crate) fn hardware_mode(mode: FpMode) -> FpMode {
    let convert = |mode: TypeMode| TypeMode {
        input: if mode.input == Denormal::PositiveZero { Denormal::PreserveSign } else { mode.input },
        output: if mode.output == Denormal::PositiveZero { Denormal::Ieee } else { mode.output },
        ..mode
    };
    FpMode { f32: convert(mode.f32), f16_f64: convert(mode.f16_f64) }
}

impl Case<'_> {
    /// Whether software must turn a denormal input or result into +0. Only a canonicalize `must_flush` its result.
    pub fn positive_zero(&self, sign_can_show: bool, must_flush: bool) -> Verdict<bool> {
        if must_flush {
            Verdict::new(true, "flush in software", "a denormal is not canonical").unless("`preserve-sign`")
        } else if self.has(Flags::NSZ) {
            Verdict::new(false, "nothing added", "`nsz` leaves a zero's sign free")
        } else if sign_can_show {
            Verdict::new(true, "flush in software", "the hardware keeps the sign of what it flushes")
                .unless("`nsz`, or `preserve-sign`")
        } else {
            Verdict::new(false, "nothing added", "no flushed value's sign can show")
        }
    }

    /// Whether a canonicalize stays, given what is known of its operand.
    pub fn canonicalize(&self, is_quiet: bool, is_flushed: bool) -> Verdict<bool> {
        let mode = self.own_mode();
        if !is_quiet && !self.has(Flags::NNAN) {
            Verdict::new(true, "kept", "the operand may be a signalling NaN").unless("an operand from arithmetic")
        } else if !is_flushed && (mode.input, mode.output) != (Denormal::Ieee, Denormal::Ieee) {
            Verdict::new(true, "kept", "the operand may be a denormal that the mode flushes")
                .unless("an operand from arithmetic that flushes")
        } else {
            Verdict::new(false, "dropped", "the operand is canonical already")
        }
    }

    /// Whether a min or max must first quiet its operands. `ieee_bit` is the one in MODE.
    pub fn quiets_operands(&self, ieee_bit: bool, are_quiet: bool) -> Verdict<bool> {
        let bare = |reason| Verdict::new(false, "bare instruction", reason);
        if !ieee_bit || !self.target.supports(Features::IEEE_MODE) {
            bare("the instruction lets a number beat a signalling NaN")
        } else if self.has(Flags::NNAN) {
            bare("`nnan`")
        } else if are_quiet {
            bare("neither operand can be a signalling NaN")
        } else {
            Verdict::new(true, "canonicalize first", "a signalling NaN would beat a number").unless("`nnan`")
        }
    }

    /// Whether the target's instruction can round an f32 to bf16.
    pub fn native_bfloat_rounding(&self) -> Verdict<bool> {
        let software = |reason| Verdict::new(false, "rounded in software", reason);
        let keeps = self.mode.f32.input == Denormal::Ieee && self.mode.f32.output == Denormal::Ieee;
        if !self.target.has(Op::VCvtPkBf16F32) {
            software("the target has no conversion to bf16")
        } else if self.mode.f16_f64.rounding != Rounding::Nearest {
            software("v_cvt_pk_bf16_f32 only rounds to nearest").unless("rounding to nearest")
        } else if !keeps {
            software("v_cvt_pk_bf16_f32 would flush by the f32 mode").unless("`ieee` f32 denormals")
        } else {
            Verdict::new(true, "v_cvt_pk_bf16_f32", "the mode is the instruction's")
        }
    }
}
