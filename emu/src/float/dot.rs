//! The arithmetic of dot products and matrix instructions, which is not that of a chain of FMAs.
//!
//! The hardware cuts each term to a common grid, adds the integers and rounds once. Where the cut lies and which way it
//! goes differs by processor. None of these models reads MODE.

use super::{Format, Rounding, exponent_of, power_of_two};

/// One factor of a product.
#[derive(Clone, Copy, Debug, Default)]
pub struct Factor {
    pub value: f64,
    /// The encoded exponent, unbiased: a denormal has that of the smallest normal value.
    exponent: i32,
}

impl Factor {
    pub fn new(format: Format, bits: u64) -> Factor {
        let value = format.widen(bits);
        Factor { value, exponent: exponent_of(value).max(1 - format.bias()) }
    }
}

/// How a processor sums products.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Model {
    /// gfx90a: denormal factors, accumulators and results are zero. Its rounding is unknown, and taken as exact.
    Flushing,
    /// Where nothing is known: exact, and rounded once a step.
    Exact,
    /// The matrix unit of gfx942.
    Cdna3,
    Rdna3,
    Rdna4,
}

/// Below every exponent of a product, and still that of an `f64`.
const NO_EXPONENT: i32 = -500;

impl Model {
    /// Reads a factor.
    pub fn factor(self, format: Format, bits: u64) -> Factor {
        let flushes = self == Model::Flushing || self == Model::Rdna3 && format == Format::BF16;
        Factor::new(format, if flushes { format.flush(bits) } else { bits })
    }

    /// Adds the products of `a` and `b`, whose factors had `factor_bits` bits, to the bits `sum` of format `result`.
    pub fn accumulate(self, a: &[Factor], b: &[Factor], factor_bits: u32, result: Format, mut sum: u64) -> u64 {
        let is_byte = factor_bits == 8;
        let step = match self {
            Model::Rdna3 => 2,
            Model::Flushing | Model::Exact | Model::Rdna4 => 4 << usize::from(is_byte),
            Model::Cdna3 => (128 / factor_bits) as usize,
        };
        let flushes = self == Model::Flushing || self == Model::Rdna3 && result != Format::F16;
        for (a, b) in a.chunks(step).zip(b.chunks(step)) {
            let addend = result.widen(if flushes { result.flush(sum) } else { sum });
            let plain = a.iter().zip(b).fold(addend, |sum, (a, b)| sum + a.value * b.value);
            let floor = 1 - result.bias();
            let total = match self {
                _ if !plain.is_finite() => plain,
                Model::Flushing | Model::Exact => plain,
                Model::Cdna3 => cdna3(a, b, addend, is_byte),
                Model::Rdna3 => rdna3(a, b, addend, if result == Format::F16 { floor } else { NO_EXPONENT }),
                Model::Rdna4 => rdna4(a, b, addend, floor, if is_byte { 4 } else { 2 }),
            };
            sum = self.finish(total, result, flushes);
        }
        sum
    }

    fn finish(self, total: f64, result: Format, flushes: bool) -> u64 {
        let wide = if result == Format::BF16 { Format::F32 } else { result };
        let mut bits = wide.narrow(total, Rounding::Nearest);
        // RDNA 3 rounds to full precision before it looks at the exponent.
        if flushes && f64::from((total * power_of_two(64)) as f32).abs() < wide.min_normal() * power_of_two(64) {
            bits &= wide.sign();
        }
        if matches!(self, Model::Rdna3 | Model::Rdna4) && bits == wide.sign() {
            bits = 0;
        }
        bits >> (wide.bits() - result.bits())
    }
}

/// The largest encoded exponent among the non-zero products.
fn top_exponent<'a>(pairs: impl Iterator<Item = (&'a Factor, &'a Factor)>) -> i32 {
    pairs.filter(|(a, b)| a.value * b.value != 0.0).map(|(a, b)| a.exponent + b.exponent).fold(NO_EXPONENT, i32::max)
}

/// `value` cut toward zero to a multiple of 2^`grid`. It must be below 2^(`grid` + 63).
fn truncate(value: f64, grid: i32) -> f64 {
    (value * power_of_two(-grid)) as i64 as f64 * power_of_two(grid)
}

fn floor(value: f64, grid: i32) -> f64 {
    let cut = truncate(value, grid);
    if cut > value { cut - power_of_two(grid) } else { cut }
}

fn rdna3(a: &[Factor], b: &[Factor], addend: f64, lowest_exponent: i32) -> f64 {
    let terms = [addend, a[0].value * b[0].value, a[1].value * b[1].value];
    if terms == [0.0; 3] {
        return 0.0;
    }
    let leading = terms.into_iter().map(exponent_of).fold(lowest_exponent, i32::max);
    let grid = (top_exponent(a.iter().zip(b)) - 24).max(leading - 26);
    // A term of the other sign than the addend's is complemented and not negated, which leaves it a unit too large.
    let excess = |term: f64| if term.signum() == addend.signum() { 0.0 } else { power_of_two(grid).copysign(term) };
    terms.into_iter().map(|term| truncate(term, grid) + excess(term)).sum()
}

fn rdna4(a: &[Factor], b: &[Factor], addend: f64, lowest_exponent: i32, group: usize) -> f64 {
    let grid = (top_exponent(a.iter().zip(b)) - 24).max(exponent_of(addend).max(lowest_exponent) - 26);
    let vanishes = grid > lowest_exponent && truncate(addend, grid) == 0.0;
    let groups = a.chunks(group).zip(b.chunks(group)).map(|(a, b)| {
        let own_grid = top_exponent(a.iter().zip(b)) - 24;
        floor(a.iter().zip(b).map(|(a, b)| floor(a.value * b.value, own_grid)).sum(), grid)
    });
    groups.sum::<f64>() + if vanishes { 0.0 } else { floor(addend, grid) }
}

fn cdna3(a: &[Factor], b: &[Factor], addend: f64, is_byte: bool) -> f64 {
    let top = top_exponent(a.iter().zip(b));
    // Bytes are summed as two interleaved groups.
    let groups = 1 + usize::from(is_byte);
    let products = (0..groups).map(|first| {
        let pairs = || a.iter().zip(b).skip(first).step_by(groups);
        let own_grid = top_exponent(pairs()) - 24;
        floor(pairs().map(|(a, b)| truncate(a.value * b.value, own_grid)).sum(), top - 24)
    });
    let addend_exponent = exponent_of(addend).max(-126);
    let overall = top.max(addend_exponent);
    let kept = if is_byte && addend_exponent < overall - 25 { 0.0 } else { floor(addend, overall - 24) };
    let total = floor(products.sum(), overall - 32) + kept;
    floor(total, exponent_of(total).max(-126) - 31)
}
