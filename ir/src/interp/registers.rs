//! The values of one call, for all lanes. A row holds 64 bits of one element in each lane.

use super::lanes_of;
use crate::Type;

/// What poison looks like when it is read anyway.
const POISON_BITS: u64 = 0xdead_beef_dead_beef;

/// Where a value, or one of its elements, lives.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub row: usize,
    pub ty: Type,
}

impl Slot {
    #[inline]
    fn element_rows(self) -> usize {
        self.ty.element_bits().div_ceil(64) as usize
    }

    #[inline]
    pub fn rows(self) -> usize {
        self.element_rows() * usize::from(self.ty.lanes)
    }

    /// A scalar stands for each of its elements.
    #[inline]
    pub fn element(self, index: usize) -> Slot {
        if self.ty.is_vector() {
            Slot { row: self.row + index * self.element_rows(), ty: self.ty.element() }
        } else {
            self
        }
    }

    /// Each row, with the position and the number of its bits in the packed value.
    fn fields(self) -> impl Iterator<Item = (usize, usize, usize)> {
        let (width, rows) = (self.ty.element_bits() as usize, self.element_rows());
        (0..self.rows()).map(move |index| {
            let (element, skipped) = if rows == 1 { (index, 0) } else { (index / rows, index % rows * 64) };
            (self.row + index, element * width + skipped, (width - skipped).min(64))
        })
    }
}

/// A value as it lies in memory, with whether each byte is poison.
#[derive(Default)]
pub(super) struct Bytes {
    pub data: Vec<u8>,
    pub poison: Vec<bool>,
}

impl Bytes {
    pub fn reset(&mut self, size: usize) {
        self.data.clear();
        self.data.resize(size, 0);
        self.poison.clear();
        self.poison.resize(size, false);
    }

    /// Up to 64 bits.
    pub fn field(&self, start: usize, width: usize) -> Option<u64> {
        let range = start / 8..(start + width).div_ceil(8);
        let bits = self.data[range.clone()].iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte));
        (!self.poison[range].contains(&true)).then_some((bits >> (start % 8)) as u64 & u64::MAX >> (64 - width))
    }

    pub fn set_field(&mut self, start: usize, width: usize, bits: Option<u64>) {
        let mask = u128::from(u64::MAX >> (64 - width)) << (start % 8);
        let shifted = u128::from(bits.unwrap_or(POISON_BITS)) << (start % 8) & mask;
        for (index, byte) in (start / 8..(start + width).div_ceil(8)).enumerate() {
            let kept = !(mask >> (8 * index)) as u8;
            self.data[byte] = self.data[byte] & kept | (shifted >> (8 * index)) as u8;
            self.poison[byte] = bits.is_none() || kept != 0 && self.poison[byte];
        }
    }
}

pub(super) struct Registers {
    wave_size: usize,
    words: Vec<u64>,
    /// For each row, the lanes in which it is poison.
    poison: Vec<u64>,
}

impl Registers {
    pub fn new(rows: usize, wave_size: usize) -> Registers {
        Registers { wave_size, words: vec![0; rows * wave_size], poison: vec![0; rows] }
    }

    /// Makes room for at least this many rows.
    pub fn grow(&mut self, rows: usize) {
        if rows > self.poison.len() {
            *self = Registers::new(rows, self.wave_size);
        }
    }

    #[inline]
    pub fn word(&self, row: usize, lane: usize) -> Option<u64> {
        (self.poison[row] >> lane & 1 == 0).then(|| self.words[row * self.wave_size + lane])
    }

    #[inline]
    pub fn set_word(&mut self, row: usize, lane: usize, word: Option<u64>) {
        self.words[row * self.wave_size + lane] = word.unwrap_or(0);
        self.poison[row] = self.poison[row] & !(1 << lane) | u64::from(word.is_none()) << lane;
    }

    /// A value of up to 128 bits, packed if it is a vector.
    #[inline]
    pub fn get(&self, slot: Slot, lane: usize) -> Option<u128> {
        if slot.rows() == 1 {
            return self.word(slot.row, lane).map(u128::from);
        }
        slot.fields().map(|(row, start, _)| Some(u128::from(self.word(row, lane)?).unbounded_shl(start as u32))).sum()
    }

    /// Cuts `bits` to the value's width.
    #[inline]
    pub fn set(&mut self, slot: Slot, lane: usize, bits: Option<u128>) {
        let field = |start: usize, width: usize| {
            bits.map(|bits| bits.unbounded_shr(start as u32) as u64 & u64::MAX >> (64 - width))
        };
        if slot.rows() == 1 {
            return self.set_word(slot.row, lane, field(0, slot.ty.element_bits() as usize));
        }
        slot.fields().for_each(|(row, start, width)| self.set_word(row, lane, field(start, width)));
    }

    /// The resource and the offset of a buffer pointer.
    pub fn fat_pointer(&self, slot: Slot, lane: usize) -> Option<(u128, u32)> {
        let low = self.get(slot, lane)?;
        Some((low >> 32 | u128::from(self.word(slot.row + 2, lane)?) << 96, low as u32))
    }

    pub fn set_fat_pointer(&mut self, slot: Slot, lane: usize, pointer: Option<(u128, u32)>) {
        self.set(slot, lane, pointer.map(|(resource, offset)| resource << 32 | u128::from(offset)));
        self.set_word(slot.row + 2, lane, pointer.map(|(resource, _)| (resource >> 96) as u64));
    }

    /// Replaces the value's poison with what `garbage` gives.
    pub fn freeze(&mut self, slot: Slot, lane: usize, mut garbage: impl FnMut() -> u64) {
        for (row, _, width) in slot.fields() {
            self.set_word(row, lane, self.word(row, lane).or_else(|| Some(garbage() >> (64 - width))));
        }
    }

    #[inline]
    pub fn copy(&mut self, to: Slot, to_lane: usize, from: Slot, from_lane: usize) {
        for index in 0..to.rows() {
            self.set_word(to.row + index, to_lane, self.word(from.row + index, from_lane));
        }
    }

    pub fn copy_from(&mut self, to: Slot, source: &Registers, from: Slot, lanes: u64) {
        for index in 0..to.rows() {
            lanes_of(lanes).for_each(|lane| self.set_word(to.row + index, lane, source.word(from.row + index, lane)));
        }
    }

    pub fn pack(&self, slot: Slot, lane: usize, bytes: &mut Bytes) {
        bytes.reset(slot.ty.bytes() as usize);
        slot.fields().for_each(|(row, start, width)| bytes.set_field(start, width, self.word(row, lane)));
    }

    pub fn unpack(&mut self, slot: Slot, lane: usize, bytes: &Bytes) {
        slot.fields().for_each(|(row, start, width)| self.set_word(row, lane, bytes.field(start, width)));
    }
}
