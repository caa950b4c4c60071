//! The IR's floating-point modes as bits of the MODE register.

use wavelift_ir::{Denormal, FpMode, Rounding};
use wavelift_isa::ModeNeed;

/// What an instruction in `mode` needs of the MODE bits `fields`.
pub(crate) fn mode_need(mode: FpMode, fields: u8) -> ModeNeed {
    let (mut value, mut dynamic) = (0, 0);
    for (shift, mode) in [(0, mode.f32), (2, mode.f16_f64)] {
        match mode.rounding {
            Rounding::Dynamic => dynamic |= 3 << shift,
            rounding => value |= (rounding as u8) << shift,
        }
        for (bit, denormal) in [(0x10, mode.input), (0x20, mode.output)] {
            match denormal {
                Denormal::Ieee => value |= bit << shift,
                Denormal::Dynamic => dynamic |= bit << shift,
                Denormal::PreserveSign | Denormal::PositiveZero => {}
            }
        }
    }
    ModeNeed { fixed: fields & !dynamic, value: value & fields, dynamic: dynamic & fields }
}
