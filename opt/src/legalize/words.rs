//! Values as their bits, in 32-bit words from the lowest.

use smallvec::SmallVec;
use wavelift_ir::{BinaryOp, Op, Type, Value};

use super::{Piece, Pieces, Sweep, carrier, is_split, part_types};

pub(super) type Words = SmallVec<[Value; 8]>;

pub(super) fn words_type(bits: u32) -> Type {
    Type::I32.with_lanes(bits.div_ceil(32) as u16)
}

/// The type of each part of a lane, and how many of its bits count.
fn fields(element: Type) -> impl Iterator<Item = (Type, u32)> {
    let (low, high) = part_types(element);
    let low_bits = low.bits().min(element.bits());
    [(low, low_bits)].into_iter().chain(high.map(|high| (high, element.bits() - low_bits)))
}

impl Sweep<'_> {
    /// The words of a legal value of whole words, or of a narrow scalar.
    pub(super) fn plain_words(&mut self, value: Value) -> Words {
        let bits = self.ty(value).bits();
        if bits < 32 {
            let int = self.b.bitcast(Type::int(bits), value);
            return [self.b.resize(Type::I32, int, false)].into_iter().collect();
        }
        let vector = self.b.bitcast(words_type(bits), value);
        self.lanes(vector).iter().map(|piece| piece.low).collect()
    }

    /// The inverse of [`Sweep::plain_words`].
    pub(super) fn plain_value(&mut self, ty: Type, words: &[Value]) -> Value {
        let mut value = self.b.build_vector(words);
        if ty.bits() < 32 {
            value = self.b.resize(Type::int(ty.bits()), value, false);
        }
        self.b.bitcast(ty, value)
    }

    /// The bits past the end of the value are zero.
    pub(super) fn words_of(&mut self, value: Value) -> Words {
        let ty = self.ty(value);
        if !is_split(ty) && ty.bits().is_multiple_of(32) {
            return self.plain_words(value);
        }
        let (mut words, mut position) = (Words::new(), 0);
        for piece in self.lanes(value) {
            for (part, (part_ty, bits)) in [piece.low, piece.high].into_iter().zip(fields(ty.element())) {
                // Poison in one lane must not spoil another that shares its word.
                let part = if ty.is_vector() { self.b.push(Op::Freeze, part_ty, &[part]) } else { part };
                for (word, done) in self.plain_words(part).into_iter().zip((0..bits).step_by(32)) {
                    self.append_field(&mut words, position + done, word, (bits - done).min(32));
                }
                position += bits;
            }
        }
        words
    }

    fn append_field(&mut self, words: &mut Words, position: u32, mut field: Value, bits: u32) {
        if bits < 32 {
            field = self.b.binary_imm(BinaryOp::And, field, (1 << bits) - 1);
        }
        let shift = position % 32;
        let Some(last) = words.last_mut().filter(|_| shift > 0) else { return words.push(field) };
        let placed = self.b.binary_imm(BinaryOp::Shl, field, shift.into());
        *last = self.b.binary(BinaryOp::Or, *last, placed);
        if shift + bits > 32 {
            words.push(self.b.binary_imm(BinaryOp::LShr, field, (32 - shift).into()));
        }
    }

    /// A word that begins with the field.
    fn read_field(&mut self, words: &[Value], position: u32, bits: u32) -> Value {
        let (index, shift) = (position as usize / 32, position % 32);
        if shift == 0 {
            return words[index];
        }
        let low = self.b.binary_imm(BinaryOp::LShr, words[index], shift.into());
        if shift + bits <= 32 {
            return low;
        }
        let high = self.b.binary_imm(BinaryOp::Shl, words[index + 1], (32 - shift).into());
        self.b.binary(BinaryOp::Or, low, high)
    }

    pub(super) fn pieces_from_words(&mut self, ty: Type, words: &[Value]) -> Pieces {
        let mut position = 0;
        let mut part = |(part_ty, bits): (Type, u32)| {
            let field = |done| match bits.checked_sub(done) {
                Some(left @ 1..) => self.read_field(words, position + done, left.min(32)),
                _ => self.b.i32(0),
            };
            let part: Words = (0..part_ty.bits()).step_by(32).map(field).collect();
            position += bits;
            self.plain_value(part_ty, &part)
        };
        let lane = |_| {
            let parts: SmallVec<[Value; 2]> = fields(ty.element()).map(&mut part).collect();
            Piece { low: parts[0], high: parts[parts.len() - 1] }
        };
        (0..ty.lanes).map(lane).collect()
    }

    pub(super) fn define_from_words(&mut self, value: Value, words: &[Value]) {
        let ty = self.ty(value);
        if !is_split(ty) && ty.bits().is_multiple_of(32) {
            let whole = self.plain_value(ty, words);
            return self.b.func.replace(value, whole);
        }
        let pieces = self.pieces_from_words(ty, words);
        self.define(value, &pieces);
    }

    /// The value in its [`carrier`].
    pub(super) fn pack(&mut self, value: Value) -> Value {
        if !is_split(self.ty(value)) {
            return value;
        }
        let words = self.words_of(value);
        self.b.build_vector(&words)
    }

    pub(super) fn unpack(&mut self, ty: Type, packed: Value) -> Pieces {
        let words = self.plain_words(packed);
        self.pieces_from_words(ty, &words)
    }

    /// The pieces of a value that keeps its split type.
    pub(super) fn take_apart(&mut self, value: Value) -> Pieces {
        let ty = self.ty(value);
        if ty.bits().is_multiple_of(32) {
            let packed = self.b.bitcast(carrier(ty), value);
            return self.unpack(ty, packed);
        }
        let padded = Type::int(ty.element_bits().next_multiple_of(32));
        let lane = |lane| {
            let element = self.b.extract(value, lane);
            let element = self.b.resize(padded, element, false);
            let packed = self.b.bitcast(words_type(padded.bits()), element);
            self.unpack(ty.element(), packed)[0]
        };
        (0..ty.lanes).map(lane).collect()
    }
}
