//! Vectors indexed at run time, which stay in registers.
//!
//! A uniform index into a long vector takes a relative move. Anything else takes selects, which are right in every
//! lane without a loop or a change of exec.

use std::ops::RangeInclusive;

use wavelift_ir::{BinaryOp, Value};
use wavelift_isa::{Inst, Op, Operand};

use super::{Rules, Selector, Src, Word, Words};

/// Selects are as cheap for fewer words, and more are too many to keep in consecutive registers.
const RELATIVE_WORDS: RangeInclusive<usize> = 9..=32;

fn moves_relatively(words: &[Word], group: Src) -> bool {
    RELATIVE_WORDS.contains(&words.len()) && !group.is_vector()
}

impl Selector<'_> {
    pub(super) fn extract_anywhere(&mut self, vector: Value, index: Value, bits: u32) -> Words {
        let (group, offset) = self.split_index(index, bits);
        let (all, size) = (self.words(vector), bits.div_ceil(32) as usize);
        let mut words = Words::new();
        if moves_relatively(&all, group) {
            for part in 0..size {
                let number = self.register_number(group, all.len(), part, bits);
                words.push(self.indexed_read(&all, number));
            }
        } else {
            words = self.pick_group(&all, size, group);
        }
        words[0] = self.shift32(BinaryOp::LShr, words[0].into(), offset).word();
        words
    }

    /// The number of word `part` of a group. An index out of range gives poison, but must reach no other register.
    fn register_number(&mut self, group: Src, words: usize, part: usize, bits: u32) -> Operand {
        let size = bits.div_ceil(32);
        let group = self.alu(Op::SMinU32, &[group, Src::imm(words as u32 / size - 1)]);
        let first = self.shift32(BinaryOp::Shl, group, Src::imm(size.ilog2()));
        let number = self.add32(first, Src::imm(part as u32));
        self.sgprs(number)
    }

    fn indexed_read(&mut self, words: &[Word], number: Operand) -> Word {
        let (array, (def, read)) = (self.registers(words, true), self.new_registers(1, true));
        self.note(Rules::INDEXED_READ);
        self.push(Inst::new(Op::IndexedRead, &[def], &[array, number]));
        read[0]
    }

    /// The number of the word, or group of words, that holds an element, and the element's first bit in it.
    fn split_index(&mut self, index: Value, bits: u32) -> (Src, Src) {
        let src = self.src(index);
        let src = if self.is_uniform(index) { self.in_sgprs(src) } else { src };
        if bits >= 32 {
            return (src, Src::ZERO);
        }
        // The shift that takes the offset reads only its low five bits.
        (
            self.shift32(BinaryOp::LShr, src, Src::imm((32 / bits).ilog2())),
            self.shift32(BinaryOp::Shl, src, Src::imm(bits.ilog2())),
        )
    }

    /// Halves the candidates once for each bit of `group`.
    fn pick_group(&mut self, words: &[Word], size: usize, group: Src) -> Words {
        let mut words = Words::from_slice(words);
        let mut bit = 1;
        while words.len() > size {
            let tested = self.bitwise32(BinaryOp::And, group, Src::imm(bit));
            let is_odd = self.alu(Op::VCmpNeU32, &[Src::ZERO, tested]);
            let pairs =
                words.chunks(2 * size).flat_map(|pair| (0..size).map(move |word| (pair[word], pair.get(size + word))));
            words = pairs.map(|(even, odd)| odd.map_or(even, |&odd| self.blend(even, odd, is_odd))).collect();
            bit <<= 1;
        }
        words
    }

    fn blend(&mut self, if_clear: Word, if_set: Word, mask: Src) -> Word {
        if if_clear == if_set {
            if_set
        } else {
            self.alu(Op::VCndmaskB32, &[if_clear.into(), if_set.into(), mask]).word()
        }
    }

    pub(super) fn insert_anywhere(&mut self, words: &mut [Word], new: &[Word], index: Value, bits: u32) {
        let (group, offset) = self.split_index(index, bits);
        let field = (bits < 32)
            .then(|| [Src::imm((1 << bits) - 1), new[0].into()].map(|src| self.shift32(BinaryOp::Shl, src, offset)));
        if moves_relatively(words, group) {
            for (part, &new) in new.iter().enumerate() {
                let number = self.register_number(group, words.len(), part, bits);
                let new = field.map_or(new, |[mask, moved]| {
                    let old = self.indexed_read(words, number);
                    self.alu(Op::VBfiB32, &[mask, moved, old.into()]).word()
                });
                let (old, srcs) = (self.registers(words, true), [self.vgprs(new.into()), number]);
                let (def, written) = self.new_registers(words.len(), true);
                self.push(Inst { old, ..Inst::new(Op::IndexedWrite, &[def], &srcs) });
                words.copy_from_slice(&written);
            }
            return;
        }
        for (number, words) in (0..).zip(words.chunks_mut(new.len())) {
            let is_here = self.alu(Op::VCmpEqU32, &[Src::imm(number), group]);
            for (word, &new) in words.iter_mut().zip(new) {
                let new =
                    field.map_or(new, |[mask, moved]| self.alu(Op::VBfiB32, &[mask, moved, (*word).into()]).word());
                *word = self.blend(*word, new, is_here);
            }
        }
    }
}
