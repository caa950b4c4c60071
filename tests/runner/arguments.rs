//! The arguments on a `RUN` line: how their contents are made, and how results are compared.

use wavelift_emu::Argument;
use wavelift_ir::interp::Finished;

use crate::Verdict;

#[derive(Clone, Copy)]
pub struct Element {
    pub bytes: usize,
    /// Zero for an integer.
    fraction_bits: u32,
}

impl Element {
    pub fn named(name: &str) -> Verdict<Element> {
        let (bytes, fraction_bits) = match name {
            "i8" | "i16" | "i32" | "i64" | "i128" => (name[1..].parse::<usize>()? / 8, 0),
            "f16" => (2, 10),
            "bf16" => (2, 7),
            "f32" => (4, 23),
            "f64" => (8, 52),
            _ => return Err(format!("`{name}` is not a type of element").into()),
        };
        Ok(Element { bytes, fraction_bits })
    }

    fn sign(self) -> u128 {
        1 << (8 * self.bytes - 1)
    }

    fn infinity(self) -> u128 {
        self.sign() - (1 << self.fraction_bits)
    }

    fn one(self) -> u128 {
        self.infinity() >> 1 & self.infinity()
    }

    /// A whole number that the type holds exactly.
    fn whole(self, number: i128) -> u128 {
        let size = number.unsigned_abs();
        if self.fraction_bits == 0 || number == 0 {
            return number as u128 & (self.sign() | (self.sign() - 1));
        }
        let significand = size << self.fraction_bits >> size.ilog2();
        let bits =
            self.one() + (u128::from(size.ilog2()) << self.fraction_bits) + significand - (1 << self.fraction_bits);
        if number < 0 { self.sign() | bits } else { bits }
    }

    /// A whole number, or bits in hexadecimal.
    pub fn parse(self, word: &str) -> Verdict<u128> {
        let bits = match word.strip_prefix("0x") {
            Some(digits) => u128::from_str_radix(digits, 16),
            None => word.parse().map(|number| self.whole(number)),
        };
        Ok(bits.map_err(|_| format!("`{word}` is not a whole number"))?)
    }

    /// Any value, and often one at which an operation changes its behaviour. A NaN is quiet.
    fn edge(self, rng: &mut fastrand::Rng) -> u128 {
        let width = 8 * self.bytes as u32;
        let any = rng.u128(..) >> (128 - width);
        if self.fraction_bits == 0 {
            let near = |base: u128, rng: &mut fastrand::Rng| base.wrapping_add_signed(rng.i128(-1..=1));
            return match rng.u32(..8) {
                0 => near(0, rng),
                1 => near(self.sign(), rng),
                2 => near(1 << rng.u32(..width), rng),
                3 => any >> rng.u32(..width),
                4 => !(any >> rng.u32(..width)),
                _ => any,
            };
        }
        let (unit, fraction) = (1 << self.fraction_bits, any & ((1 << self.fraction_bits) - 1));
        let magnitude = match rng.u32(..10) {
            0 => [0, self.infinity(), self.infinity() | unit >> 1, self.infinity() - 1, 1, unit][rng.usize(..6)],
            1 => fraction + unit * rng.u128(..3),
            2 => self.whole(2 * rng.i128(0..8) + 1) - unit * rng.u128(..2),
            3..6 => any % self.infinity(),
            _ => self.moderate(rng),
        };
        any & self.sign() | magnitude
    }

    /// A float from 1/8 up to 8.
    fn moderate(self, rng: &mut fastrand::Rng) -> u128 {
        self.one() - (3 << self.fraction_bits) + rng.u128(..6 << self.fraction_bits)
    }

    fn fill(self, pattern: &str, count: usize, rng: &mut fastrand::Rng) -> Verdict<Vec<u8>> {
        let values: Vec<u128> = match (pattern, pattern.split_once("..")) {
            ("edges", _) => (0..count).map(|_| self.edge(rng)).collect(),
            ("moderate", _) => (0..count).map(|_| self.moderate(rng)).collect(),
            ("iota", _) => (0..count).map(|index| self.whole(index as i128)).collect(),
            (_, Some((start, end))) => {
                let range = start.parse::<i128>()?..end.parse()?;
                (0..count).map(|_| self.whole(rng.i128(range.clone()))).collect()
            }
            _ => pattern.split(',').map(|word| self.parse(word)).collect::<Verdict<_>>()?,
        };
        Ok(values.iter().cycle().take(count).flat_map(|bits| bits.to_le_bytes().into_iter().take(self.bytes)).collect())
    }

    pub fn values(self, bytes: &[u8]) -> impl Iterator<Item = u128> {
        bytes.chunks(self.bytes).map(|chunk| chunk.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte)))
    }

    fn is_nan(self, bits: u128) -> bool {
        self.fraction_bits > 0 && bits & !self.sign() > self.infinity()
    }
}

/// How a buffer's content is compared with the interpreter's.
#[derive(Clone, Copy)]
pub struct Buffer {
    pub element: Element,
    ulps: u128,
}

/// Reads `i32=5`, or a buffer such as `f32[4*64]`, `f32[64]=edges` or `f32[64]~2`.
pub fn parse(word: &str, rng: &mut fastrand::Rng) -> Verdict<(Argument, Option<Buffer>)> {
    let (word, ulps) = word.split_once('~').unwrap_or((word, "0"));
    let (shape, pattern) = word.split_once('=').unwrap_or((word, "0"));
    let (name, count) = shape.strip_suffix(']').and_then(|shape| shape.split_once('[')).unzip();
    let element = Element::named(name.unwrap_or(shape))?;
    Ok(match count {
        Some(count) => {
            let count = count.split('*').map(str::parse::<usize>).product::<Result<usize, _>>()?;
            (Argument::Buffer(element.fill(pattern, count, rng)?), Some(Buffer { element, ulps: ulps.parse()? }))
        }
        None => (Argument::Value(element.fill(pattern, pattern.split(',').count(), rng)?), None),
    })
}

/// Elements that the interpreter left as poison may hold anything.
pub fn compare(buffers: &[Buffer], found: &[Vec<u8>], wanted: &Finished) -> Verdict {
    for (number, &Buffer { element, ulps }) in buffers.iter().enumerate() {
        let is_poison = |index: usize| {
            let poison = &wanted.poison[number];
            let next = poison.partition_point(|&offset| offset < index * element.bytes);
            poison.get(next).is_some_and(|offset| offset / element.bytes == index)
        };
        let agree = |a: u128, b: u128| match element.is_nan(a) || element.is_nan(b) {
            true => element.is_nan(a) && element.is_nan(b),
            false => a.abs_diff(b) <= ulps,
        };
        let pairs = element.values(&found[number]).zip(element.values(&wanted.buffers[number])).enumerate();
        let mut wrong = pairs.filter(|&(index, (found, wanted))| !agree(found, wanted) && !is_poison(index));
        if let Some((index, (found, wanted))) = wrong.next() {
            let others: Vec<_> = wrong.map(|(index, _)| index).collect();
            let (count, next) = (others.len(), &others[..others.len().min(6)]);
            return Err(
                format!("buffer {number}[{index}] is {found:#x}, not {wanted:#x}; {count} more: {next:?}").into()
            );
        }
    }
    Ok(())
}
