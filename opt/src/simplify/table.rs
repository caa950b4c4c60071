//! Finds an earlier instruction that computes the same thing.

use std::hash::{Hash, Hasher};

use cranelift_entity::EntityRef;
use cranelift_entity::packed_option::PackedOption;
use wavelift_ir::{BinaryOp, FloatOp, Function, IntCond, Op, Value};

pub(super) fn commutes(op: Op) -> bool {
    use BinaryOp::*;
    matches!(op, Op::Binary(Add | Mul | UMulHigh | SMulHigh | And | Or | Xor))
        || matches!(op, Op::Binary(SMin | SMax | UMin | UMax | UAddSat | SAddSat))
        || matches!(op, Op::ICmp(IntCond::Eq | IntCond::Ne) | Op::Float(FloatOp::Add | FloatOp::Mul))
}

#[derive(Default)]
struct Mixer(u64);

impl Hasher for Mixer {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    fn write_u64(&mut self, word: u64) {
        self.0 = (self.0.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }

    fn write_usize(&mut self, word: usize) {
        self.write_u64(word as u64);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

fn hash(func: &Function, value: Value) -> u32 {
    let mut mixer = Mixer::default();
    let op = func.op(value);
    op.hash(&mut mixer);
    match *func.args(value) {
        [a, b] if commutes(op) => [a.min(b), a.max(b)].iter().for_each(|arg| mixer.write_usize(arg.index())),
        ref args => args.iter().for_each(|arg| mixer.write_usize(arg.index())),
    }
    (mixer.finish() >> 32) as u32
}

fn same(func: &Function, a: Value, b: Value) -> bool {
    let (first, second) = (&func.values[a], &func.values[b]);
    (first.op, first.ty, first.mode) == (second.op, second.ty, second.mode)
        && match (func.args(a), func.args(b)) {
            (&[p, q], &[r, s]) => (p, q) == (r, s) || (p, q) == (s, r) && commutes(first.op),
            (a, b) => a == b,
        }
}

/// Open addressing, at most half full.
#[derive(Default)]
pub(super) struct Table {
    slots: Vec<(u32, PackedOption<Value>)>,
    count: usize,
}

impl Table {
    pub fn reset(&mut self, expected: usize) {
        self.slots.clear();
        self.slots.resize((expected * 2).next_power_of_two().max(64), Default::default());
        self.count = 0;
    }

    /// The entry for instructions like `value`. A new entry holds `value` itself.
    #[inline]
    pub fn entry(&mut self, func: &Function, value: Value) -> &mut PackedOption<Value> {
        if self.count * 2 >= self.slots.len() {
            self.grow();
        }
        let hash = hash(func, value);
        let index = self.probe(hash, |other| same(func, other, value));
        if self.slots[index].1.is_none() {
            self.slots[index] = (hash, value.into());
            self.count += 1;
        }
        &mut self.slots[index].1
    }

    #[inline]
    fn probe(&self, hash: u32, matches: impl Fn(Value) -> bool) -> usize {
        let mask = self.slots.len() - 1;
        let mut index = hash as usize & mask;
        while self.slots[index].1.expand().is_some_and(|other| self.slots[index].0 != hash || !matches(other)) {
            index = (index + 1) & mask;
        }
        index
    }

    #[cold]
    fn grow(&mut self) {
        let larger = vec![Default::default(); self.slots.len() * 2];
        for slot in std::mem::replace(&mut self.slots, larger).into_iter().filter(|slot| slot.1.is_some()) {
            let index = self.probe(slot.0, |_| false);
            self.slots[index] = slot;
        }
    }
}
