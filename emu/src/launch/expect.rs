//! Comparing a buffer with what it should hold.

use std::fmt;

use serde::Serialize;

use super::array::{Array, Element};

#[derive(Clone, Copy, Debug)]
pub(super) struct Tolerance {
    pub relative: f64,
    pub absolute: f64,
}

#[derive(Clone, Debug)]
pub(super) struct Expectation {
    /// Position among the arguments.
    pub argument: usize,
    /// Position among the buffers.
    pub buffer: usize,
    pub file: Option<String>,
    pub wanted: Array,
    /// Without one, the bits must be equal.
    pub tolerance: Option<Tolerance>,
}

/// A buffer that does not hold what was expected, and its first wrong element.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Mismatch {
    /// The buffer's position among the arguments, from 0.
    pub argument: usize,
    /// The file that the buffer's first content came from.
    pub file: Option<String>,
    pub index: usize,
    pub found: String,
    pub wanted: String,
    /// How many elements are wrong.
    pub wrong: usize,
    pub elements: usize,
}

impl fmt::Display for Mismatch {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Mismatch { argument, file, index, found, wanted, wrong, elements } = self;
        write!(out, "args[{argument}]")?;
        if let Some(file) = file {
            write!(out, " ({file})")?;
        }
        write!(out, ": element {index} is {found}, wanted {wanted}; {wrong} of {elements} elements differ")
    }
}

impl Expectation {
    pub fn check(&self, buffer: &[u8]) -> Option<Mismatch> {
        let element = self.wanted.element;
        let elements = self.wanted.bytes.len() / element.size();
        let bits = |bytes: &[u8], index: usize| {
            let bytes = bytes.get(index * element.size()..(index + 1) * element.size())?;
            Some(bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte)))
        };
        let mut wrong = (0..elements).filter(|&index| {
            let pair = bits(buffer, index).zip(bits(&self.wanted.bytes, index));
            !pair.is_some_and(|(found, wanted)| self.accepts(found, wanted))
        });
        let index = wrong.next()?;
        let show = |bytes| bits(bytes, index).map_or("missing".into(), |bits| element.show(bits));
        Some(Mismatch {
            argument: self.argument,
            file: self.file.clone(),
            index,
            found: show(buffer),
            wanted: show(&self.wanted.bytes),
            wrong: 1 + wrong.count(),
            elements,
        })
    }

    fn accepts(&self, found_bits: u64, wanted_bits: u64) -> bool {
        let Some(tolerance) = self.tolerance else { return found_bits == wanted_bits };
        let element = self.wanted.element;
        let (found, wanted) = (element.number(found_bits), element.number(wanted_bits));
        if !found.is_finite() || !wanted.is_finite() {
            return found == wanted || found.is_nan() && wanted.is_nan();
        }
        let distance = match element {
            Element::Integer { .. } => (element.integer(found_bits) - element.integer(wanted_bits)) as f64,
            Element::Float(_) => found - wanted,
        };
        distance.abs() <= tolerance.absolute + tolerance.relative * wanted.abs()
    }
}
