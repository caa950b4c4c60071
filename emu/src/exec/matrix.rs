//! WMMA and MFMA: which lane and register hold which element, and the sums. Both ignore exec.

use wavelift_isa::{Element, Generation, Inst, Matrix, MfmaControl};

use super::Context;
use crate::float::dot::{Factor, Model};
use crate::float::{Env, Format, Rounding};
use crate::semantics::packing::byte_formats;
use crate::semantics::types::Type;
use crate::wave::Lanes;

fn element_bits(element: Element) -> usize {
    match element {
        Element::F64 => 64,
        Element::F32 | Element::Xf32 | Element::I32 => 32,
        Element::F16 | Element::Bf16 => 16,
        Element::Fp8 | Element::Bf8 | Element::I8 | Element::Iu8 | Element::Selected => 8,
        Element::Iu4 => 4,
    }
}

/// Element number `item` of one lane's registers.
fn extract(registers: &[Lanes<u32>], lane: usize, item: usize, bits: usize) -> u64 {
    let word = |index: usize| registers.get(item * bits / 32 + index).map_or(0, |register| u64::from(register[lane]));
    (word(0) | word(1) << 32) >> (item * bits % 32) & u64::MAX >> (64 - bits)
}

/// The layout of one instruction's operands. RDNA 3 has a copy of A and B in every 16 lanes, and each row of the
/// result is computed from the copy beside it; those copies take the place of an MFMA's blocks.
struct Layout {
    generation: Generation,
    lanes: usize,
    size: usize,
    k: usize,
    blocks: usize,
    is_double: bool,
    result_bits: usize,
}

impl Layout {
    /// The lane and item of element `k` in row `index` of A, or column `index` of B.
    fn factor(&self, block: usize, index: usize, k: usize, bits: usize) -> (usize, usize) {
        match self.generation {
            Generation::Cdna => {
                // Each group of lanes takes a run of consecutive elements, of 128 bits at most if they are bytes.
                let groups = 64 / (self.size * self.blocks);
                let run = if bits == 8 { (self.k / groups).min(16) } else { self.k / groups };
                (index + self.size * (block + self.blocks * (k / run % groups)), k % run + k / (run * groups) * run)
            }
            Generation::Rdna4 => {
                let per_lane = (self.k * 16 / self.lanes).max(32 / bits);
                let (run, groups) = (per_lane.min(64 / bits), self.k / per_lane);
                // Narrow elements are dealt out to 32 lanes as in a wave of 32, and then halved.
                let group = if groups == 4 && bits < 16 { [0, 2, 1, 3][k / run] } else { k / run % groups };
                (index + 16 * group, k % run + k / (run * groups) * run)
            }
            _ => (index + 16 * block, k),
        }
    }

    /// The lane and item of an element of C or of the result, if `block` computes it.
    fn result(&self, block: usize, row: usize, column: usize, op_sel: u8) -> Option<(usize, usize)> {
        Some(match self.generation {
            Generation::Cdna if self.is_double && self.size == 4 => (column + 4 * block + 16 * row, 0),
            Generation::Cdna if self.size == 4 => (column + 4 * block, row),
            Generation::Cdna => {
                let (height, groups) = (if self.is_double { 1 } else { 4 }, 64 / self.size);
                let item = row % height + height * (row / (height * groups)) + block * self.size / groups;
                (column + self.size * (row / height % groups), item)
            }
            Generation::Rdna4 if self.lanes == 32 => (column + 16 * (row / 8), row % 8),
            Generation::Rdna4 => (column + 16 * (row / 8) + 32 * (row / 4 % 2), row % 4),
            _ if row % self.blocks != block => return None,
            _ if self.result_bits == 16 => {
                (column + 16 * block, 2 * (row / self.blocks) + usize::from(op_sel >> 2 & 1))
            }
            _ => (column + 16 * block, row / self.blocks),
        })
    }
}

impl Context<'_, '_> {
    pub(super) fn matrix(&mut self, inst: &Inst, matrix: &Matrix) {
        let (generation, lanes) = (self.target.generation, self.wave.size);
        let layout = Layout {
            generation,
            lanes,
            size: matrix.size.into(),
            k: matrix.k.into(),
            blocks: if generation == Generation::Rdna3 { lanes / 16 } else { matrix.blocks.into() },
            is_double: matrix.a == Element::F64,
            result_bits: element_bits(matrix.result),
        };
        let model = self.sum_model(true);
        let [a, b] =
            [(0, matrix.a), (1, matrix.b)].map(|(source, element)| self.factors(inst, &layout, model, source, element));
        let addends = self.wave.vectors(inst.srcs[2]).to_vec();
        let constant = inst.srcs[2].value(inst.op.info().srcs[2].data).unwrap_or(0);
        let (bits, format) = (layout.result_bits, self.element_format(matrix.result));
        let sign_if = |mask: u8| if format.is_some() { u64::from(mask >> 2 & 1) << (bits - 1) } else { 0 };
        let (cleared, flipped) = (sign_if(inst.mods.abs), sign_if(inst.mods.neg | self.double_negation(inst, &layout)));
        let Layout { size, k, blocks, .. } = layout;
        for (block, row, column) in (0..blocks * size * size).map(|n| (n / size / size, n / size % size, n % size)) {
            let Some((lane, item)) = layout.result(block, row, column, inst.mods.op_sel) else { continue };
            let addend = if addends.is_empty() { constant } else { extract(&addends, lane, item, bits) };
            let addend = addend & !cleared ^ flipped;
            let (a, b) = (&a[(block * size + row) * k..][..k], &b[(block * size + column) * k..][..k]);
            let sum = match (format, matrix.a) {
                (None, _) => {
                    let products: f64 = a.iter().zip(b).map(|(a, b)| a.value * b.value).sum();
                    let sum = Type::Signed(32).integer(addend) + i128::from(products as i64);
                    u64::from(if inst.mods.clamp { Type::Signed(32).saturate(sum) } else { sum } as u32)
                }
                (Some(format), Element::F32 | Element::F64) => {
                    let env = self.matrix_env(format);
                    a.iter().zip(b).fold(addend, |sum, (a, b)| env.write(env.fma(a.value, b.value, env.read(sum))))
                }
                (Some(format), factor) => model.accumulate(a, b, element_bits(factor) as u32, format, addend),
            };
            let (first, shift) = (item * bits / 32, item * bits % 32);
            let kept = if bits == 16 { 0xffff_0000 >> shift } else { 0 };
            for (register, word) in
                self.wave.vectors_mut(inst.defs[0])[first..][..bits.div_ceil(32)].iter_mut().zip([sum, sum >> 32])
            {
                register[lane] = register[lane] & kept | (word as u32) << shift;
            }
        }
    }

    /// How the f32 and f64 forms, which are chains of FMAs, round.
    fn matrix_env(&self, format: Format) -> Env {
        Env { rounding: Rounding::Nearest, keeps_inputs: true, keeps_results: true, ..self.env(format) }
    }

    /// Which sources an f64 MFMA negates.
    fn double_negation(&self, inst: &Inst, layout: &Layout) -> u8 {
        if layout.is_double { MfmaControl::unpack(inst.mods.control).blgp } else { 0 }
    }

    fn element_format(&self, element: Element) -> Option<Format> {
        match element {
            Element::F64 => Some(Format::F64),
            Element::F32 | Element::Xf32 => Some(Format::F32),
            Element::F16 => Some(Format::F16),
            Element::Bf16 => Some(Format::BF16),
            Element::Fp8 => Some(byte_formats(&self.target)[0]),
            Element::Bf8 => Some(byte_formats(&self.target)[1]),
            _ => None,
        }
    }

    /// The rows of A or the columns of B, block after block.
    fn factors(&self, inst: &Inst, layout: &Layout, model: Model, source: usize, element: Element) -> Vec<Factor> {
        let format = match element {
            Element::Selected => {
                let MfmaControl { cbsz, blgp, .. } = MfmaControl::unpack(inst.mods.control);
                let formats = [Format::FP8, Format::BF8, Format::FP6, Format::BF6, Format::FP4];
                Some(formats[usize::from([cbsz, blgp][source]).min(4)])
            }
            _ => self.element_format(element),
        };
        let bits = format.map_or(element_bits(element), |format| format.bits() as usize);
        let registers = self.wave.vectors(inst.srcs[source]);
        let is_plain = layout.generation != Generation::Cdna || layout.is_double || element == Element::Selected;
        let control = if is_plain { MfmaControl::default() } else { MfmaControl::unpack(inst.mods.control) };
        let negations = [inst.mods.neg, if bits == 16 { inst.mods.abs } else { inst.mods.neg }];
        let negations = negations.map(|mask| (mask | self.double_negation(inst, layout)) >> source & 1);
        let factor = |n: usize| {
            let (mut block, index, k) = (n / layout.k / layout.size, n / layout.k % layout.size, n % layout.k);
            if source == 0 {
                let group = (1 << control.cbsz).min(layout.blocks);
                block = block / group * group + usize::from(control.abid) % group;
            }
            let (lane, item) = layout.factor(block, index, k, bits);
            let lane = match usize::from(control.blgp) * source {
                0 => lane,
                half @ (1 | 2) => lane % 32 + 32 * (half - 1),
                3 => (lane + 16) % 64,
                quarter => lane % 16 + 16 * (quarter - 4),
            };
            let raw = extract(registers, lane, item, bits);
            let Some(format) = format else {
                let is_signed = element == Element::I8 || negations[0] != 0;
                let kind = if is_signed { Type::Signed(bits as u32) } else { Type::Unsigned(bits as u32) };
                return Factor::new(Format::F64, (kind.integer(raw) as f64).to_bits());
            };
            let raw = raw ^ u64::from(negations[item % 2]) << (bits - 1);
            match element {
                Element::F32 | Element::F64 => Factor::new(format, raw),
                Element::Xf32 => model.factor(format, raw & !0x1fff),
                _ => model.factor(format, raw),
            }
        };
        (0..layout.blocks * layout.size * layout.k).map(factor).collect()
    }
}
