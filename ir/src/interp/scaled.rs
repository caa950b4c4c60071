//! The conversions of pairs of 8-bit floats that also apply a scale.

use super::fp8::Fp8;
use super::instruction::Step;
use crate::eval::Arithmetic;
use crate::{Denormal, Rounding, Type};

/// Only the exponent field of a scale counts.
fn power_of_two(scale: u128) -> f64 {
    match (scale >> 23) as u8 {
        u8::MAX => f64::NAN,
        exponent => 2f64.powi(i32::from(exponent) - 127),
    }
}

impl Step<'_> {
    /// They round to nearest whatever the mode, and bf16 follows the mode of f32.
    fn scaled_arithmetic(&self, ty: Type) -> Arithmetic {
        let mut mode = self.mode;
        if ty == Type::BF16 {
            mode.f16_f64 = mode.f32;
        }
        mode.of_mut(ty).rounding = Rounding::Nearest;
        Arithmetic::new(ty, mode)
    }

    /// `(bytes, scale, high half)`.
    pub fn scaled_from_fp8(&mut self, is_bf8: bool) {
        let ty = self.out.ty.element();
        let (format, math) = (Fp8::new(is_bf8, self.program.options.architecture), self.scaled_arithmetic(ty));
        // Whether these flush is not documented. `loosen_result` adds the zero.
        let math = if self.program.options.leeway { math.denormals(math.mode.input, Denormal::Ieee) } else { math };
        self.mode.of_mut(ty).output = self.scaled_arithmetic(ty).mode.output;
        self.produce(|step, lane| {
            let (bytes, scale) =
                (step.get(0, lane)? >> (16 * (step.immediate(2) & 1)), power_of_two(step.get(1, lane)?));
            let widened = |shift: u32| u128::from(math.write(format.widen((bytes >> shift) as u8) * scale));
            Some(widened(0) | widened(8) << ty.bits())
        });
    }

    /// `(old, values, scale, high half)`, where the values are a pair or two f32.
    pub fn scaled_to_fp8(&mut self, is_bf8: bool) {
        let source = self.arg(1).ty;
        let format = Fp8::new(is_bf8, self.program.options.architecture);
        let math = self.scaled_arithmetic(source.element());
        let scale_at = if source.is_vector() { 2 } else { 3 };
        self.produce(|step, lane| {
            let first = step.get(1, lane)?;
            let values = if source.is_vector() { [first & 0xffff, first >> 16] } else { [first, step.get(2, lane)?] };
            // Whether these flush their inputs is not documented.
            let is_flushed = |&bits: &u128| math.format.flush(bits as u64, math.mode.input) != bits as u64;
            if step.program.options.leeway && values.iter().any(is_flushed) {
                return None;
            }
            let scale = power_of_two(step.get(scale_at, lane)?);
            let [low, high] = values.map(|bits| u128::from(format.narrow(math.read(bits as u64) / scale)));
            let shift = 16 * (step.immediate(scale_at + 1) & 1);
            Some(step.get(0, lane)? & !(0xffff << shift) | (low | high << 8) << shift)
        });
    }
}
