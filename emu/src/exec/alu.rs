//! Running a lane-wise instruction: gather its sources, apply the modifiers, compute, and merge the result.

use wavelift_isa::{Data, Features, Form, Inst, Mods, Operand, Sdwa, Unused};

use super::Context;
use crate::float::{Env, Format, Mode, Rounding, clamp_to_unit};
use crate::program::Step;
use crate::semantics::alu::{Alu, Compute, Denormals, Shape};
use crate::semantics::packing::Inputs;
use crate::semantics::types::Type;
use crate::wave::{Lanes, lanes_of};

type Sources = [Lanes<u64>; 3];

/// A source's type and how MODE has it read.
struct Reader(Type, Env);

impl Reader {
    #[inline]
    fn value(&self, bits: u64) -> f64 {
        match self.0 {
            Type::Float(_) => self.1.read(bits),
            integer => integer.integer(bits) as i64 as f64,
        }
    }
}

impl Context<'_, '_> {
    pub(super) fn alu(&mut self, step: &Step, alu: &Alu) {
        let (inst, mods) = (&step.inst, &step.inst.mods);
        let is_scalar = step.unit == wavelift_isa::Unit::Salu || alu.result != Type::Mask && !inst.defs[0].is_vector();
        let mut active = if is_scalar { 1 } else { self.wave.exec() };
        let mut sources: Sources = [[0; 64]; 3];
        let count = if alu.accumulates { 3 } else { inst.srcs.iter().filter(|&&it| it != Operand::None).count() };
        let width = 64 - active.leading_zeros() as usize;
        for (index, values) in sources.iter_mut().enumerate().take(count) {
            let lanes = if step.is_dpp() { self.wave.size } else { width };
            self.gather(inst, alu, index, &mut values[..lanes]);
        }
        if step.is_dpp() {
            active = self.shuffle_dpp(mods, &mut sources[0]);
        }
        let sdwa = (mods.form == Form::Sdwa).then(|| Sdwa::unpack(mods.control));
        if let Some(sdwa) = sdwa {
            for (index, values) in sources.iter_mut().enumerate().take(count.min(2)) {
                let (place, bits) = sdwa.srcs[index].place();
                let part = if sdwa.sign_extend[index] { Type::Signed(bits) } else { Type::Unsigned(bits) };
                values[..width].iter_mut().for_each(|value| *value = u64::from(part.integer(*value >> place) as u32));
            }
        }

        let mut results = [0; 64];
        let mask = match alu.shape {
            Shape::Packed => self.evaluate_packed(inst, alu, &sources, active, &mut results),
            Shape::Single | Shape::Mixed { .. } => {
                for (index, values) in sources.iter_mut().enumerate().take(count) {
                    self.modify(mods, alu, index, &mut values[..width]);
                }
                self.evaluate(inst, alu, &sources, active, &mut results)
            }
        };

        if alu.result == Type::Mask && is_scalar {
            self.wave.set_scc(mask != 0);
        } else if alu.result == Type::Mask {
            self.wave.set_scalar(inst.defs[0], mask);
            if alu.writes_exec {
                self.wave.set_exec(mask);
            }
        } else if is_scalar {
            self.wave.set_scalar(inst.defs[0], results[0]);
        } else {
            self.scatter(inst, alu, sdwa, active, &results);
            self.wave.set_scalar(inst.defs[1], mask);
        }
    }

    fn gather(&self, inst: &Inst, alu: &Alu, index: usize, values: &mut [u64]) {
        let operand = if index == 2 && alu.accumulates { inst.defs[0] } else { inst.srcs[index] };
        match self.wave.vectors(operand) {
            [only] => values.iter_mut().zip(only).for_each(|(value, &word)| *value = word.into()),
            [low, high, ..] => {
                for (lane, value) in values.iter_mut().enumerate() {
                    *value = u64::from(low[lane]) | u64::from(high[lane]) << 32;
                }
            }
            [] if alu.sources[index] == Type::Mask => {
                let mask = self.wave.scalar(operand);
                values.iter_mut().enumerate().for_each(|(lane, value)| *value = mask >> lane & 1);
            }
            [] => {
                let data = match alu.shape {
                    Shape::Mixed { .. } if inst.mods.op_sel_hi >> index & 1 != 0 => Data::F16,
                    Shape::Mixed { .. } => Data::F32,
                    _ => inst.op.info().srcs[index].data,
                };
                values.fill(operand.value(data).unwrap_or_else(|| self.wave.scalar(operand)));
            }
        }
    }

    /// Applies `op_sel`, `abs` and `neg` to a source.
    fn modify(&self, mods: &Mods, alu: &Alu, index: usize, values: &mut [u64]) {
        if matches!(alu.compute, Compute::Packing(_)) {
            return;
        }
        let bit = |mask: u8| u64::from(mask >> index & 1);
        let is_old = index == 2 && alu.accumulates;
        let half = 16 * if is_old { u64::from(mods.op_sel >> 3 & 1) } else { bit(mods.op_sel) };
        let bits = alu.sources[index].bits();
        if matches!(alu.shape, Shape::Mixed { .. }) && bit(mods.op_sel_hi) != 0 {
            let governing = if self.settings.other_reading { Format::F32 } else { Format::F16 };
            let env = Env { format: Format::F16, ..self.env(governing) };
            values
                .iter_mut()
                .for_each(|value| *value = Format::F32.narrow(env.read(*value >> half), Rounding::Nearest));
        } else if bits == 16 && half != 0 {
            values.iter_mut().for_each(|value| *value >>= 16);
        }
        let (cleared, flipped) = (bit(mods.abs) << (bits - 1), bit(mods.neg) << (bits - 1));
        if cleared | flipped != 0 {
            values.iter_mut().for_each(|value| *value = *value & !cleared ^ flipped);
        }
    }

    fn evaluate_packed(&self, inst: &Inst, alu: &Alu, sources: &Sources, active: u64, results: &mut Lanes<u64>) -> u64 {
        let (mods, bits) = (&inst.mods, alu.result.bits());
        // `v_pk_fmac_f16` has no field for the selection.
        let high_select = if alu.accumulates { 0b111 } else { mods.op_sel_hi };
        for (place, select, negate) in [(0, mods.op_sel, mods.neg), (bits, high_select, mods.abs)] {
            let (mut halves, mut computed) = ([[0; 64]; 3], [0; 64]);
            for (index, (halves, values)) in halves.iter_mut().zip(sources).enumerate() {
                let (shift, sign) =
                    (bits * u32::from(select >> index & 1), u64::from(negate >> index & 1) << (bits - 1));
                lanes_of(active).for_each(|lane| halves[lane] = values[lane] >> shift ^ sign);
            }
            self.evaluate(inst, alu, &halves, active, &mut computed);
            lanes_of(active).for_each(|lane| results[lane] |= computed[lane] << place);
        }
        0
    }

    fn readers(&self, alu: &Alu) -> [Reader; 3] {
        std::array::from_fn(|index| {
            let source = alu.sources[index];
            let mut env = self.env(if let Type::Float(format) = source { format } else { Format::F32 });
            match alu.denormals {
                Denormals::ByMode => {}
                Denormals::Flushed => env.keeps_inputs = false,
                Denormals::KeptIn(mask) => env.keeps_inputs |= mask >> index & 1 != 0,
            }
            Reader(source, env)
        })
    }

    /// How the result is rounded.
    fn result_env(&self, alu: &Alu) -> Env {
        let mut env = match (alu.result, alu.sources[0]) {
            (Type::Float(format), _) | (_, Type::Float(format)) => self.env(format),
            _ => self.env(Format::F32),
        };
        env.keeps_results &= alu.denormals != Denormals::Flushed;
        if !self.settings.other_reading {
            if alu.is_transcendental {
                env.rounding = Rounding::Nearest;
            } else if alu.sources[0] == Type::Float(Format::F64) {
                env.rounding = self.env(Format::F64).rounding;
            }
        }
        env
    }

    /// Fills `results` for the `active` lanes, and returns the mask of a comparison or a carry.
    fn evaluate(&self, inst: &Inst, alu: &Alu, sources: &Sources, active: u64, results: &mut Lanes<u64>) -> u64 {
        let ([a, b, c], [first, second, third]) = (sources, alu.sources);
        let mut mask = 0;
        match alu.compute {
            Compute::Integer(function) => {
                let (bits, result_bits, all_ones) =
                    (first.bits().max(second.bits()), alu.result.bits(), alu.result.all_ones());
                for lane in lanes_of(active) {
                    let exact = function(first.integer(a[lane]), second.integer(b[lane]), third.integer(c[lane]), bits);
                    results[lane] = if inst.mods.clamp { alu.result.saturate(exact) } else { exact } as u64 & all_ones;
                    mask |= ((exact >> result_bits) as u64 & 1) << lane;
                }
            }
            Compute::Packing(function) => {
                let (target, mods, mode, model) = (&self.target, &inst.mods, self.wave.mode, self.sum_model(false));
                for lane in lanes_of(active) {
                    let (sources, old) = ([a[lane], b[lane], c[lane]], self.wave.lane(inst.defs[0], lane));
                    results[lane] =
                        function(&Inputs { target, mods, mode, model, lane, sources, old }) & alu.result.all_ones();
                }
            }
            Compute::Compare(outcomes) => {
                let env = self.result_env(alu);
                for lane in lanes_of(active) {
                    let order = match first {
                        Type::Float(_) => env.read(a[lane]).partial_cmp(&env.read(b[lane])),
                        _ => Some(first.integer(a[lane]).cmp(&first.integer(b[lane]))),
                    };
                    mask |= u64::from(outcomes >> order.map_or(3, |order| order as i8 + 1) & 1) << lane;
                }
            }
            Compute::Class => {
                let env = self.result_env(alu);
                lanes_of(active).for_each(|lane| mask |= (b[lane] >> env.class(env.format.widen(a[lane])) & 1) << lane);
            }
            Compute::Float(function) => {
                let (env, single) = (self.result_env(alu), self.env(Format::F32));
                if matches!(alu.shape, Shape::Mixed { .. }) && alu.result.bits() == 16 && !self.settings.other_reading {
                    self.evaluate_floats(inst, alu, sources, active, results, |_, a, b, c| {
                        single.round(function(&single, a, b, c))
                    });
                } else {
                    self.evaluate_floats(inst, alu, sources, active, results, |_, a, b, c| function(&env, a, b, c));
                }
            }
            Compute::DivScale => {
                let env = self.result_env(alu);
                self.evaluate_floats(inst, alu, sources, active, results, |lane, a, b, c| {
                    let (value, is_scaled) = env.div_scale(a, b, c);
                    mask |= u64::from(is_scaled) << lane;
                    value
                });
            }
            Compute::DivFmas => {
                let (env, vcc) = (self.result_env(alu), self.wave.vcc());
                self.evaluate_floats(inst, alu, sources, active, results, |lane, a, b, c| {
                    env.div_fmas(a, b, c, vcc >> lane & 1 != 0)
                });
            }
        }
        mask
    }

    fn evaluate_floats(
        &self,
        inst: &Inst,
        alu: &Alu,
        [a, b, c]: &Sources,
        active: u64,
        results: &mut Lanes<u64>,
        mut function: impl FnMut(usize, f64, f64, f64) -> f64,
    ) {
        let ([first, second, third], env) = (self.readers(alu), self.result_env(alu));
        let has_mode_bits = self.target.supports(Features::IEEE_MODE);
        let scales = inst.mods.omod != 0 && !(has_mode_bits && (env.ieee || self.env(env.format).keeps_results));
        let nan_is_zero = !has_mode_bits || self.wave.mode.0 & Mode::DX10_CLAMP != 0;
        for lane in lanes_of(active) {
            let mut value = function(lane, first.value(a[lane]), second.value(b[lane]), third.value(c[lane]));
            if !matches!(alu.result, Type::Float(_)) {
                results[lane] = alu.result.saturate((value as i64).into()) as u64 & alu.result.all_ones();
                continue;
            }
            if scales {
                let flushing = Env { keeps_results: false, ..env };
                let factor = [1.0, 2.0, 4.0, 0.5][usize::from(inst.mods.omod & 3)];
                value = flushing.round(env.mul(flushing.round(value) + 0.0, factor));
            }
            results[lane] = env.write(if inst.mods.clamp { clamp_to_unit(value, nan_is_zero) } else { value });
        }
    }

    fn scatter(&mut self, inst: &Inst, alu: &Alu, sdwa: Option<Sdwa>, active: u64, results: &Lanes<u64>) {
        let is_half = alu.result.bits() == 16 && alu.shape != Shape::Packed && !alu.clears_high_half;
        let (place, bits, unused) = match (sdwa, alu.shape) {
            (Some(sdwa), _) => (sdwa.dst.place().0, sdwa.dst.place().1, sdwa.unused),
            (_, Shape::Mixed { high }) if is_half => (16 * u32::from(high), 16, Unused::Preserve),
            _ if is_half => (16 * u32::from(inst.mods.op_sel >> 3 & 1), 16, Unused::Preserve),
            _ => (0, 32, Unused::Pad),
        };
        let part = if unused == Unused::SignExtend { Type::Signed(bits) } else { Type::Unsigned(bits) };
        let kept = if unused == Unused::Preserve { !((part.all_ones() as u32) << place) } else { 0 };
        for (register, shift) in self.wave.vectors_mut(inst.defs[0]).iter_mut().zip([0, 32]) {
            for lane in lanes_of(active) {
                register[lane] = register[lane] & kept | (part.integer(results[lane] >> shift) as u32) << place;
            }
        }
    }
}
