//! WMMA and MFMA: which lane holds which element, and the products.
//!
//! Products of f32 and f64 are accumulated by one FMA each. Narrower floats are summed in `f64` and rounded once. The
//! hardware cuts terms short in ways of its own, so its sums may differ in the last places.

use super::fp8::Fp8;
use super::instruction::{Step, dot_mode};
use super::leeway::{DOT_ERROR, Open, aligned_size, min_normal};
use super::registers::Bytes;
use super::{Architecture, Checked, Fault};
use crate::eval::{Arithmetic, Format};
use crate::{Element, ErrorKind, FpMode, MatrixFamily, MatrixOp, Type};

fn bits_of(element: Element) -> usize {
    match element {
        Element::I4 => 4,
        Element::I8 | Element::Fp8 | Element::Bf8 => 8,
        Element::F16 | Element::BF16 => 16,
        Element::I32 | Element::Xf32 | Element::F32 => 32,
        Element::F64 => 64,
    }
}

fn float_type(element: Element) -> Type {
    match element {
        Element::F16 => Type::F16,
        Element::BF16 => Type::BF16,
        Element::F64 => Type::F64,
        _ => Type::F32,
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Family {
    Mfma,
    /// Every 16 lanes hold all of the inputs, and each accumulator has a dword to itself.
    Wmma3,
    Wmma4,
}

struct Layout {
    family: Family,
    /// Rows, which are as many as columns.
    size: usize,
    is_f64: bool,
    /// Independent products that one instruction makes.
    blocks: usize,
    /// Elements in each lane.
    inputs: usize,
    outputs: usize,
    wave_size: usize,
    /// Bits from one accumulator to the next.
    stride: usize,
}

impl Layout {
    fn new(op: MatrixOp, architecture: Architecture, wave_size: usize, [a, b, c]: [usize; 3]) -> Option<Layout> {
        let family = match (op.family, architecture) {
            (MatrixFamily::Mfma, _) if architecture.is_cdna() => Family::Mfma,
            (MatrixFamily::Wmma, Architecture::Rdna3) => Family::Wmma3,
            (MatrixFamily::Wmma, Architecture::Rdna4) => Family::Wmma4,
            _ => return None,
        };
        let (size, depth, width) = (usize::from(op.m), usize::from(op.k), bits_of(op.accumulator));
        let stride = if family == Family::Wmma3 { width.max(32) } else { width };
        let (inputs, outputs) = (a / bits_of(op.a), c / stride);
        let blocks = outputs * wave_size / (size * size);
        let fits = match family {
            Family::Mfma => matches!(size, 4 | 16 | 32) && inputs * wave_size == size * depth * blocks,
            Family::Wmma3 => size == 16 && blocks == 1 && inputs == depth,
            Family::Wmma4 => size == 16 && blocks == 1 && inputs == (size * depth / wave_size).max(32 / bits_of(op.a)),
        };
        let is_f64 = op.accumulator == Element::F64;
        let whole = outputs * wave_size == blocks * size * size && inputs > 0 && b == inputs * bits_of(op.b);
        let grouped = family != Family::Mfma || size * blocks <= wave_size && (is_f64 || outputs.is_multiple_of(4));
        (fits && whole && grouped).then_some(Layout {
            family,
            size,
            is_f64,
            blocks,
            inputs,
            outputs,
            wave_size,
            stride,
        })
    }

    /// The block and the row of an accumulator. Its column is the lane's number modulo the size.
    fn output(&self, lane: usize, item: usize) -> (usize, usize) {
        let (group, groups) = (lane / self.size, self.wave_size / self.size);
        // Rows count on through the blocks.
        let row = match self.family {
            Family::Wmma3 => item * groups + group,
            Family::Wmma4 => item + group % 2 * 8 + group / 2 * 4,
            Family::Mfma if self.is_f64 && self.size == 4 => group % 4 * 4 + group / 4,
            Family::Mfma if self.is_f64 => item * groups + group,
            Family::Mfma => (item / 4 * groups + group) * 4 + item % 4,
        };
        (row / self.size, row % self.size)
    }

    /// The lane and the item of element `k` of a row of A or a column of B, as `reader` sees it.
    fn input(&self, reader: usize, block: usize, index: usize, k: usize) -> (usize, usize) {
        match self.family {
            Family::Wmma3 => (reader / 16 * 16 + index, k),
            _ => (index + self.size * (block + self.blocks * (k / self.inputs)), k % self.inputs),
        }
    }
}

/// The lane whose B stands in for that of `lane` under MFMA's `blgp`.
fn b_source(pattern: usize, lane: usize) -> usize {
    match pattern & 7 {
        0 => lane,
        1 => lane % 32,
        2 => lane % 32 + 32,
        3 => (lane + 16) % 64,
        group => lane % 16 + 16 * (group - 4),
    }
}

impl Step<'_> {
    pub fn matrix(&mut self, op: MatrixOp) -> Checked {
        let (architecture, wave_size) = (self.program.options.architecture, self.program.wave_size());
        let sizes = [0, 1, 2].map(|index| self.arg(index).ty.bits() as usize);
        let Some(layout) = Layout::new(op, architecture, wave_size, sizes) else {
            let message = format!("with these types does not exist on {architecture:?} in waves of {wave_size}");
            return Err(Fault::new(ErrorKind::Unsupported, message));
        };
        self.require_whole_wave()?;
        self.state.charge((layout.outputs * usize::from(op.k) / 4) as u64, self.program.options)?;
        let controls: Vec<_> = (3..self.func.args(self.value).len()).map(|index| self.immediate(index)).collect();
        let (mut signed, mut clamp, mut high_half, mut negated) = ([true; 2], false, false, 0);
        let (mut shared_blocks, mut shared_block, mut b_pattern) = (0, 0, 0);
        match (op.family, &controls[..]) {
            (MatrixFamily::Wmma, &[a, b, saturate]) => (signed, clamp) = ([a != 0, b != 0], saturate != 0),
            (MatrixFamily::Wmma, &[opsel]) => high_half = opsel != 0 && layout.family == Family::Wmma3,
            (_, &[.., blgp]) if layout.is_f64 => negated = if architecture == Architecture::Cdna2 { 0 } else { blgp },
            (_, &[cbsz, abid, blgp]) => {
                (shared_blocks, shared_block, b_pattern) = (((1 << cbsz.min(4)) - 1) & (layout.blocks - 1), abid, blgp)
            }
            _ => {}
        }
        let mode = match op.a {
            Element::F16 | Element::BF16 => dot_mode(architecture, op.a == Element::BF16),
            _ => FpMode::default(),
        };
        let number = |operand: usize, element: Element, bits: u64| {
            let value = match element {
                Element::I4 | Element::I8 | Element::I32 if signed.get(operand) == Some(&false) => bits as f64,
                Element::I4 | Element::I8 | Element::I32 => {
                    Type::int(bits_of(element) as u32).sign_extend(bits.into()) as f64
                }
                Element::Fp8 | Element::Bf8 => Fp8::new(element == Element::Bf8, architecture).widen(bits as u8),
                Element::Xf32 => f32::from_bits(bits as u32 & !0x1fff).into(),
                _ => Arithmetic::new(float_type(element), mode).read(bits),
            };
            if negated >> operand & 1 == 0 { value } else { -value }
        };
        let mut bytes = Bytes::default();
        let [a, b] = [(0, op.a), (1, op.b)].map(|(operand, element)| {
            let (mut numbers, width) = (Vec::new(), bits_of(element));
            for lane in 0..wave_size {
                self.registers.pack(self.arg(operand), lane, &mut bytes);
                numbers.extend(
                    (0..layout.inputs)
                        .map(|item| Some(number(operand, element, bytes.field(item * width, width).ok()?))),
                );
            }
            numbers
        });
        let (width, math) = (bits_of(op.accumulator), Arithmetic::new(float_type(op.accumulator), mode));
        let is_bounded = self.program.options.leeway && op.accumulator != Element::I32;
        let (factor_format, sum_type) = (Format::of(float_type(op.a)), float_type(op.accumulator));
        // Each step may cut its terms short, round, and flush.
        let step_error = DOT_ERROR * 2f64.powi(23 - math.format.fraction_bits() as i32);
        for lane in 0..wave_size {
            self.registers.pack(self.arg(2), lane, &mut bytes);
            for item in 0..layout.outputs {
                let (start, (block, row)) =
                    (item * layout.stride + if high_half { 16 } else { 0 }, layout.output(lane, item));
                let accumulate = |(sum, size): (f64, f64), k: usize| {
                    let (a_lane, a_item) =
                        layout.input(lane, block & !shared_blocks | shared_block & shared_blocks, row, k);
                    let (b_lane, b_item) = layout.input(lane, block, lane % layout.size, k);
                    let (a, b) =
                        (a[a_lane * layout.inputs + a_item]?, b[b_source(b_pattern, b_lane) * layout.inputs + b_item]?);
                    let sum = match op.a {
                        Element::F32 => (a as f32).mul_add(b as f32, sum as f32).into(),
                        Element::F64 => a.mul_add(b, sum),
                        _ => a * b + sum,
                    };
                    Some((sum, if is_bounded { size + aligned_size(factor_format, a, b) } else { 0.0 }))
                };
                let first = bytes.field(start, width).ok().map(|bits| number(2, op.accumulator, bits));
                let result = match first.and_then(|first| (0..op.k.into()).try_fold((first, first.abs()), accumulate)) {
                    Some((sum, _)) if op.accumulator == Element::I32 => {
                        Ok(if clamp { sum as i32 as u64 } else { sum as i64 as u64 })
                    }
                    Some((sum, _)) if !is_bounded => Ok(math.write(sum)),
                    Some((sum, size)) if size < math.format.widen(math.format.infinity() - 1) / 2.0 => {
                        let error = f64::from(op.k) * (size * step_error + min_normal(math.format));
                        self.state.leeway.near(sum_type, sum, error)
                    }
                    _ => Err(Open::POISON),
                };
                bytes.set_field(start, width, result);
            }
            self.registers.unpack(self.out, lane, &bytes);
        }
        Ok(())
    }
}
