//! When a modifier or a mixed-precision operand may stand for an operation of its own.

use wavelift_ir::{Denormal, Flags, Rounding};
use wavelift_isa::Features;

use super::{Case, Verdict};

impl Case<'_> {
    /// Whether a min and a max with constants turn NaN into the lower one, as `med3` and `clamp` do, or meet no NaN.
    /// The case's flags are those of the first of the two.
    pub fn nan_gives_low_bound(&self, min_is_last: bool) -> bool {
        min_is_last || self.has(Flags::NNAN)
    }

    /// Whether bounding by 0 and 1 becomes the clamp modifier. `dx10_clamp` is the bit in MODE.
    pub fn clamp(&self, min_is_last: bool, dx10_clamp: bool) -> Verdict<bool> {
        let no = |reason| Verdict::apart(false, "min and max", reason);
        if self.has(Flags::NNAN) {
            Verdict::new(true, "clamp modifier", "`nnan`")
        } else if !min_is_last {
            no("NaN must give 1, and clamp gives 0").unless("`nnan`, or the max before the min")
        } else if !dx10_clamp && self.target.supports(Features::IEEE_MODE) {
            no("without `amdgpu-dx10-clamp`, clamp lets NaN through").unless("`nnan`")
        } else {
            Verdict::new(true, "clamp modifier", "it turns NaN into 0, as the max does")
        }
    }

    /// Whether the clamp may go on the instruction that gives its operand. That skips one reading of an input.
    pub fn clamps_in_producer(&self) -> bool {
        self.own_mode().input == Denormal::Ieee || self.flushes()
    }

    /// Whether a multiply by 2, 4 or 1/2 becomes a modifier of the instruction before. `ieee_bit` is the one in MODE.
    pub fn omod(&self, ieee_bit: bool) -> Verdict<bool> {
        let no = |reason| Verdict::new(false, "multiply", reason);
        let has_ieee_bit = self.target.supports(Features::IEEE_MODE);
        let unlock = if has_ieee_bit {
            "`preserve-sign`, `nsz` and `\"amdgpu-ieee\"=\"false\"`"
        } else {
            "`preserve-sign` and `nsz`"
        };
        if self.own_mode().output != Denormal::PreserveSign {
            no("omod flushes denormals").unless(unlock)
        } else if !self.has(Flags::NSZ) {
            no("omod turns -0 into +0").unless(unlock)
        } else if ieee_bit && has_ieee_bit {
            no("the IEEE bit of MODE disables omod").unless(unlock)
        } else if self.own_mode().rounding != Rounding::Nearest {
            no("omod is not known to round as the mode says").unless("rounding to nearest")
        } else {
            Verdict::new(true, "omod", "the mode flushes, and `nsz` leaves a zero's sign free")
        }
    }

    /// Whether `v_fma_mix_f32` reads an f16 operand in place of a conversion.
    pub fn mixed_precision(&self) -> Verdict<bool> {
        let input = self.mode.f32.input;
        if input == self.mode.f16_f64.input && input != Denormal::Dynamic {
            Verdict::new(true, "v_fma_mix", "f16 and f32 read denormals alike")
        } else {
            Verdict::apart(false, "conversion first", "it is not known which denormal field governs v_fma_mix's halves")
                .unless("one denormal input mode for f16 and f32")
        }
    }
}
