//! Vectors. Moving whole words is free; bytes and halves are gathered with `v_perm_b32`.

use smallvec::SmallVec;
use wavelift_ir::{self as ir, BinaryOp, CastOp, Value};
use wavelift_isa::Op;

use super::words::word_count;
use super::{Rules, Selector, Src, Word, Words};

/// One byte of a word, by its number.
type Byte = (Word, u32);

/// The selector of `v_perm_b32` that gives a zero byte.
const PERM_ZERO: u32 = 0x0c;

impl Selector<'_> {
    pub(super) fn bitcast(&mut self, value: Value) {
        let source = self.args(value)[0];
        let words = self.words(source);
        self.define_as(value, &words, self.slot(source).content);
    }

    /// The word in which a value of 8 or 16 bits was first found, and at which bit.
    pub(super) fn origin(&mut self, mut value: Value) -> (Word, u32) {
        while self.func.op(value) == ir::Op::Cast(CastOp::Bitcast) {
            value = self.args(value)[0];
        }
        let bits = self.func.ty(value).bits();
        let place = match (self.func.op(value), self.args(value)) {
            (ir::Op::Extract, &[vector, lane]) => self.constant(lane).map(|lane| (vector, lane * u64::from(bits))),
            (ir::Op::Cast(CastOp::Trunc), &[wide]) => match (self.func.op(wide), self.args(wide)) {
                (ir::Op::Binary(BinaryOp::LShr | BinaryOp::AShr), &[whole, by]) => {
                    self.constant(by).filter(|&by| by % u64::from(bits) == 0).map(|by| (whole, by))
                }
                _ => None,
            },
            _ => None,
        };
        match place {
            Some((whole, bit)) => (self.word_of(whole, bit as usize / 32), bit as u32 % 32),
            None => (self.word_of(value, 0), 0),
        }
    }

    fn bytes_of(&mut self, value: Value) -> impl Iterator<Item = Byte> + use<> {
        let (word, offset) = self.origin(value);
        (0..self.func.ty(value).bytes()).map(move |byte| (word, offset / 8 + byte))
    }

    pub(super) fn build_vector(&mut self, value: Value) {
        let (elements, bits) = (self.args(value), self.func.ty(value).element_bits());
        let mut words = Words::new();
        for group in elements.chunks((32 / bits).max(1) as usize) {
            if bits >= 32 {
                words.extend(self.words(group[0]));
                continue;
            }
            if let (16, &[low, high]) = (bits, group)
                && let Some(word) = (self.loaded_pair(low, high))
                    .or_else(|| self.float_pair(low, high))
                    .or_else(|| self.integer_pair(low, high))
            {
                words.push(word);
                continue;
            }
            let mut bytes = [(Word::Undef, 0); 4];
            let found: SmallVec<[Byte; 4]> = group.iter().flat_map(|&element| self.bytes_of(element)).collect();
            bytes[..found.len()].copy_from_slice(&found);
            words.push(self.gather(bytes));
        }
        self.define_words(value, &words);
    }

    /// The word made of these bytes.
    fn gather(&mut self, mut bytes: [Byte; 4]) -> Word {
        let constant_at =
            |(index, &(word, byte)): (usize, &Byte)| Some((word.constant()? >> (8 * byte) & 0xff) << (8 * index));
        let constant: u32 = bytes.iter().enumerate().filter_map(constant_at).sum();
        let mut sources: SmallVec<[Word; 4]> = SmallVec::new();
        for (index, byte) in bytes.iter_mut().enumerate() {
            if let Word::Const(_) = byte.0 {
                *byte = (Word::Const(constant), index as u32);
            }
            if !matches!(byte.0, Word::Undef | Word::Const(0)) && !sources.contains(&byte.0) {
                sources.push(byte.0);
            }
        }
        let stays = |only: Word| (0..).zip(bytes).all(|(index, byte)| byte.0 == Word::Undef || byte == (only, index));
        match sources[..] {
            [] if stays(Word::Undef) => Word::Undef,
            [] => Word::ZERO,
            [only] if stays(only) => only,
            _ if !sources.iter().any(|word| word.is_vector()) => self.gather_scalar(bytes),
            [first] => self.permute(bytes, first, Word::ZERO),
            [first, second] => self.permute(bytes, first, second),
            [first, second, ..] => {
                let merged = self.permute(bytes, first, second);
                for (index, byte) in bytes.iter_mut().enumerate().filter(|(_, byte)| [first, second].contains(&byte.0))
                {
                    *byte = (merged, index as u32);
                }
                self.gather(bytes)
            }
        }
    }

    /// Takes the bytes that come from `low` and `high`, and leaves the others zero.
    fn permute(&mut self, bytes: [Byte; 4], low: Word, high: Word) -> Word {
        let selector = |&(word, byte): &Byte| match word {
            _ if word == low => byte,
            _ if word == high => byte + 4,
            _ => PERM_ZERO,
        };
        self.note(Rules::BYTE_PERMUTE);
        let selectors = bytes.iter().rev().fold(0, |all, byte| all << 8 | selector(byte));
        self.alu(Op::VPermB32, &[high.into(), low.into(), Src::imm(selectors)]).word()
    }

    fn gather_scalar(&mut self, bytes: [Byte; 4]) -> Word {
        let halves = [&bytes[..2], &bytes[2..]].map(|half| {
            let [low, high] =
                [half[0], half[1]].map(|(word, byte)| self.shift32(BinaryOp::LShr, word.into(), Src::imm(8 * byte)));
            if half[1] == (half[0].0, half[0].1 + 1) {
                return low;
            }
            let low = self.bit_field(low, 0, 8, false);
            let high = self.shift32(BinaryOp::Shl, high, Src::imm(8));
            self.bitwise32(BinaryOp::Or, low, high)
        });
        self.alu(Op::SPackLlB32B16, &halves).word()
    }

    pub(super) fn extract(&mut self, value: Value) {
        let (vector, index) = (self.args(value)[0], self.args(value)[1]);
        let (bits, count) = (self.func.ty(value).bits(), word_count(self.func.ty(value)));
        let words: Words = match self.constant(index).map(|lane| lane as usize) {
            Some(lane) if bits >= 32 => (0..count).map(|word| self.word_of(vector, lane * count + word)).collect(),
            Some(_) => {
                let (word, offset) = self.origin(value);
                Words::from_elem(self.shift32(BinaryOp::LShr, word.into(), Src::imm(offset)).word(), 1)
            }
            None => self.extract_anywhere(vector, index, bits),
        };
        self.define_words(value, &words);
    }

    pub(super) fn insert(&mut self, value: Value) {
        let &[vector, element, index] = self.args(value) else { return };
        let bits = self.func.ty(element).bits();
        let (mut words, new) = (self.words(vector), self.words(element));
        match self.constant(index).map(|lane| lane as usize) {
            Some(lane) if lane >= usize::from(self.func.ty(vector).lanes) => {}
            Some(lane) if bits >= 32 => words[lane * new.len()..][..new.len()].copy_from_slice(&new),
            Some(lane) => {
                let first = lane * bits as usize / 8;
                let mut bytes = [0, 1, 2, 3].map(|byte| (words[first / 4], byte));
                bytes[first % 4..].iter_mut().zip(self.bytes_of(element)).for_each(|(place, byte)| *place = byte);
                words[first / 4] = self.gather(bytes);
            }
            None => self.insert_anywhere(&mut words, &new, index, bits),
        }
        self.define_words(value, &words);
    }
}
