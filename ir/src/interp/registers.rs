//! The values of one call, for all lanes. A row holds 64 bits of one element in each lane.

use super::lanes_of;
use super::leeway::{Content, Open};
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

/// What is known of a byte: 0 if it is exact, and otherwise which open value it is part of, and which part.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Mark(u32);

impl Mark {
    pub const EXACT: Mark = Mark(0);
    pub const POISON: Mark = Mark::new(Open::POISON, 1, 0);

    const fn new(open: Open, size: usize, index: usize) -> Mark {
        Mark(open.0 << 6 | ((size - 1) << 3 | index) as u32)
    }

    /// The open value that `marks` start with, if all of it is there, and its size.
    pub fn whole_value(marks: &[Mark]) -> Option<(Open, usize)> {
        let (open, size) = (Open(marks[0].0 >> 6), (marks[0].0 >> 3 & 7) as usize + 1);
        let is_whole = open.0 != 0 && (0..size).all(|index| marks.get(index) == Some(&Mark::new(open, size, index)));
        is_whole.then_some((open, size))
    }
}

/// A value as it lies in memory.
#[derive(Default)]
pub(super) struct Bytes {
    pub data: Vec<u8>,
    /// For each byte; empty while all are exact.
    pub marks: Vec<Mark>,
}

impl Bytes {
    #[inline]
    pub fn reset(&mut self, size: usize) {
        self.data.clear();
        self.data.resize(size, 0);
        self.marks.clear();
    }

    pub fn all_marks(&mut self) -> &mut [Mark] {
        self.marks.resize(self.data.len(), Mark::EXACT);
        &mut self.marks
    }

    /// Up to 64 bits.
    #[inline]
    pub fn field(&self, start: usize, width: usize) -> Content {
        let range = start / 8..(start + width).div_ceil(8);
        if let Some(marks) = self.marks.get(range.clone()).filter(|marks| marks.iter().any(|&mark| mark != Mark::EXACT))
        {
            let whole = Mark::whole_value(marks).filter(|&(_, size)| 8 * size == width && size == marks.len());
            return Err(whole.map_or(Open::POISON, |(open, _)| open));
        }
        let bits = self.data[range].iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte));
        Ok((bits >> (start % 8)) as u64 & u64::MAX >> (64 - width))
    }

    #[inline]
    pub fn set_field(&mut self, start: usize, width: usize, content: Content) {
        let (range, is_bytes) = (start / 8..(start + width).div_ceil(8), (start | width).is_multiple_of(8));
        let mask = u128::from(u64::MAX >> (64 - width)) << (start % 8);
        let shifted = u128::from(content.unwrap_or(POISON_BITS)) << (start % 8) & mask;
        let kept = (!mask).to_le_bytes();
        for ((byte, kept), new) in self.data[range.clone()].iter_mut().zip(kept).zip(shifted.to_le_bytes()) {
            *byte = *byte & kept | new;
        }
        if content.is_ok() && self.marks.is_empty() {
            return;
        }
        for (index, mark) in self.all_marks()[range].iter_mut().enumerate() {
            *mark = match content {
                Ok(_) if kept[index] == 0 || *mark == Mark::EXACT => Mark::EXACT,
                Err(open) if is_bytes => Mark::new(open, width / 8, index),
                _ => Mark::POISON,
            };
        }
    }
}

pub(super) struct Registers {
    wave_size: usize,
    words: Vec<u64>,
    /// For each row, the lanes in which it is poison or open. There the word is the [`Open`].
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
    pub fn content(&self, row: usize, lane: usize) -> Content {
        let word = self.words[row * self.wave_size + lane];
        if self.poison[row] >> lane & 1 == 0 { Ok(word) } else { Err(Open(word as u32)) }
    }

    #[inline]
    pub fn set_content(&mut self, row: usize, lane: usize, content: Content) {
        self.words[row * self.wave_size + lane] = content.unwrap_or_else(|open| open.0.into());
        self.poison[row] = self.poison[row] & !(1 << lane) | u64::from(content.is_err()) << lane;
    }

    #[inline]
    pub fn word(&self, row: usize, lane: usize) -> Option<u64> {
        self.content(row, lane).ok()
    }

    #[inline]
    pub fn set_word(&mut self, row: usize, lane: usize, word: Option<u64>) {
        self.set_content(row, lane, word.ok_or(Open::POISON));
    }

    /// A value of up to 64 bits, which is open only if it is a scalar.
    pub fn small(&self, slot: Slot, lane: usize) -> Content {
        match slot.rows() {
            1 => self.content(slot.row, lane),
            _ => self.get(slot, lane).and_then(|bits| bits.try_into().ok()).ok_or(Open::POISON),
        }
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
            self.set_content(to.row + index, to_lane, self.content(from.row + index, from_lane));
        }
    }

    pub fn copy_from(&mut self, to: Slot, source: &Registers, from: Slot, lanes: u64) {
        for index in 0..to.rows() {
            let (to, from) = (to.row + index, from.row + index);
            for lane in lanes_of(lanes) {
                self.words[to * self.wave_size + lane] = source.words[from * self.wave_size + lane];
            }
            self.poison[to] = self.poison[to] & !lanes | source.poison[from] & lanes;
        }
    }

    pub fn pack(&self, slot: Slot, lane: usize, bytes: &mut Bytes) {
        bytes.reset(slot.ty.bytes() as usize);
        slot.fields().for_each(|(row, start, width)| bytes.set_field(start, width, self.content(row, lane)));
    }

    pub fn unpack(&mut self, slot: Slot, lane: usize, bytes: &Bytes) {
        slot.fields().for_each(|(row, start, width)| self.set_content(row, lane, bytes.field(start, width)));
    }
}
