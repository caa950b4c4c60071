//! Where each IR value is.

use cranelift_entity::EntityRef;
use smallvec::SmallVec;
use wavelift_ir::{Op, Type, Value};
use wavelift_isa::{Operand, VReg};

use super::Selector;

/// 32 bits of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Word {
    Reg(VReg),
    Const(u32),
    Undef,
}

pub(super) type Words = SmallVec<[Word; 8]>;

impl Word {
    pub const ZERO: Word = Word::Const(0);
    pub const ONES: Word = Word::Const(u32::MAX);

    pub fn is_vector(self) -> bool {
        matches!(self, Word::Reg(reg) if reg.is_vector())
    }

    /// An undefined word may as well be zero.
    pub fn constant(self) -> Option<u32> {
        match self {
            Word::Reg(_) => None,
            Word::Const(bits) => Some(bits),
            Word::Undef => Some(0),
        }
    }
}

/// A source or a result of an instruction, before it is fitted to the opcode.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Src {
    #[default]
    None,
    One(Word),
    Two(Word, Word),
    /// Taken as it is.
    Fixed(Operand),
}

impl Src {
    pub const ZERO: Src = Src::One(Word::ZERO);

    pub fn imm(bits: u32) -> Src {
        Src::One(Word::Const(bits))
    }

    pub fn imm64(bits: u64) -> Src {
        Src::Two(Word::Const(bits as u32), Word::Const((bits >> 32) as u32))
    }

    pub fn of(words: &[Word]) -> Src {
        match *words {
            [] => Src::None,
            [only] => Src::One(only),
            [low, high, ..] => Src::Two(low, high),
        }
    }

    /// The low words of both.
    pub fn pair(low: Src, high: Src) -> Src {
        Src::Two(low.word(), high.word())
    }

    /// The first word.
    pub fn word(self) -> Word {
        match self {
            Src::One(word) | Src::Two(word, _) => word,
            Src::None | Src::Fixed(_) => Word::Undef,
        }
    }

    pub fn low(self) -> Src {
        Src::One(self.word())
    }

    pub fn high(self) -> Src {
        Src::One(if let Src::Two(_, high) = self { high } else { Word::Undef })
    }

    pub fn words(self) -> SmallVec<[Word; 2]> {
        match self {
            Src::One(word) => SmallVec::from_buf_and_len([word; 2], 1),
            Src::Two(low, high) => SmallVec::from_buf([low, high]),
            Src::None | Src::Fixed(_) => SmallVec::new(),
        }
    }

    pub fn is_vector(self) -> bool {
        match self {
            Src::None => false,
            Src::One(word) => word.is_vector(),
            Src::Two(low, high) => low.is_vector() || high.is_vector(),
            Src::Fixed(operand) => operand.is_vector(),
        }
    }

    pub fn constant(self) -> Option<u64> {
        match self {
            Src::One(word) => word.constant().map(u64::from),
            Src::Two(low, high) => Some(u64::from(low.constant()?) | u64::from(high.constant()?) << 32),
            Src::None | Src::Fixed(_) => None,
        }
    }
}

impl From<Word> for Src {
    fn from(word: Word) -> Src {
        Src::One(word)
    }
}

/// How a value's words are to be read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Content {
    /// Its bits, from the lowest; any further bits of the last word are garbage. An `i1` is 0 or 1.
    #[default]
    Bits,
    ZeroExtended,
    SignExtended,
    /// An `i1` as a bit for each lane. The bits of lanes that are off are garbage.
    Mask,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Slot {
    start: u32,
    len: u16,
    /// For a pointer, the [`wavelift_isa::Inst::alias_set`] of what it points into.
    pub alias_set: u16,
    pub content: Content,
    /// Its float instruction also does the work of one of its operands.
    pub is_folded: bool,
}

pub(super) fn word_count(ty: Type) -> usize {
    ty.bits().div_ceil(32) as usize
}

impl Selector<'_> {
    pub(super) fn slot(&self, value: Value) -> Slot {
        self.buffers.slots[value.index()]
    }

    pub(super) fn slot_mut(&mut self, value: Value) -> &mut Slot {
        &mut self.buffers.slots[value.index()]
    }

    pub(super) fn slot_words(&self, slot: Slot) -> &[Word] {
        &self.buffers.words[slot.start as usize..][..usize::from(slot.len)]
    }

    pub(super) fn words(&mut self, value: Value) -> Words {
        let count = word_count(self.func.ty(value));
        match self.func.op(value) {
            Op::Const(_) => {
                let bits = self.func.as_constant(value).unwrap_or_default();
                (0..count).map(|index| Word::Const(bits.unbounded_shr(32 * index as u32) as u32)).collect()
            }
            Op::Undef => Words::from_elem(Word::Undef, count),
            Op::Address(symbol) => Words::from_slice(&self.symbol_address(symbol).words()),
            _ => Words::from_slice(self.slot_words(self.slot(value))),
        }
    }

    /// A value of at most 64 bits.
    pub(super) fn src(&mut self, value: Value) -> Src {
        match self.slot(value) {
            Slot { len: 0, .. } => Src::of(&self.words(value)),
            slot => Src::of(self.slot_words(slot)),
        }
    }

    pub(super) fn srcs<const N: usize>(&mut self, values: &[Value]) -> [Src; N] {
        std::array::from_fn(|index| self.src(values[index]))
    }

    /// One word of a value of any width.
    pub(super) fn word_of(&mut self, value: Value, index: usize) -> Word {
        match self.slot(value) {
            Slot { len: 0, .. } => self.words(value).get(index).copied(),
            slot => self.slot_words(slot).get(index).copied(),
        }
        .unwrap_or(Word::Undef)
    }

    pub(super) fn new_slot(&mut self, words: &[Word], content: Content) -> Slot {
        let start = self.buffers.words.len() as u32;
        self.buffers.words.extend_from_slice(words);
        Slot { start, len: words.len() as u16, content, ..Slot::default() }
    }

    pub(super) fn define_as(&mut self, value: Value, words: &[Word], content: Content) {
        *self.slot_mut(value) = self.new_slot(words, content);
    }

    pub(super) fn define_words(&mut self, value: Value, words: &[Word]) {
        self.define_as(value, words, Content::Bits);
    }

    pub(super) fn define(&mut self, value: Value, src: Src) {
        self.define_words(value, &src.words());
    }

    pub(super) fn define_mask(&mut self, value: Value, mask: Src) {
        self.define_as(value, &mask.words(), Content::Mask);
    }

    /// Defines the result numbered `number`, 0 being the value itself.
    pub(super) fn define_result(&mut self, value: Value, number: u16, words: &[Word], content: Content) {
        let slot = self.new_slot(words, content);
        if number == 0 {
            *self.slot_mut(value) = slot;
        } else {
            self.buffers.later_results.insert((value, number), slot);
        }
    }

    /// Pins what is undefined, so that every use sees the same bits.
    pub(super) fn freeze(&mut self, value: Value) {
        let source = self.args(value)[0];
        let words: Words = self.words(source).iter().map(|&word| word.constant().map_or(word, Word::Const)).collect();
        self.define_as(value, &words, self.slot(source).content);
        self.slot_mut(value).alias_set = self.slot(source).alias_set;
    }

    /// Gives each lane its own copy of a value, and of its instruction's later results.
    pub(super) fn escape(&mut self, value: Value) {
        let source = self.args(value)[0];
        for number in 0.. {
            let later = self.buffers.later_results.get(&(source, number)).copied();
            let Some(slot) = (number == 0).then(|| self.slot(source)).or(later) else { break };
            let words = Words::from_slice(self.slot_words(slot));
            let copies = match slot.content {
                Content::Mask => Words::from_elem(self.mask_to_bit(Src::of(&words)), 1),
                _ => words
                    .iter()
                    .map(|&word| if word.constant().is_some() { word } else { self.own_vgpr(word) })
                    .collect(),
            };
            self.define_result(value, number, &copies, Content::Bits);
        }
    }
}
