//! Loads that only some lanes make (see `flow/guarded_loads.rs`).

use wavelift_ir::{Memory, Value};
use wavelift_isa::{Access, Op, Operand, Space};

use super::memory::pieces;
use super::{Content, Result, Rules, Selector, Src, Word, Words};

impl Selector<'_> {
    pub(super) fn guarded_load(&mut self, value: Value, memory: Memory, guard: Value, fallback: Value) -> Result {
        self.note(Rules::GUARDED_LOAD);
        let (pointer, fallback) = (self.args(value)[0], self.words(fallback));
        let masks = [self.mask(guard), self.exec_copy()];
        let (part, content) = self.wanted_extension(value);
        let mut words = Words::new();
        for piece in pieces(Space::Global, self.func.ty(value).bytes(), memory) {
            let op = Op::load(Space::Global, piece.bytes, part).ok_or_else(|| self.cannot_select(value))?;
            let address = self.address(Space::Global, pointer, piece.offset());
            let [lanes, exec] = masks.map(|mask| self.sgprs(mask));
            let old = match &fallback[piece.words()] {
                words if words.iter().all(|&word| word == Word::Undef) => Operand::None,
                &[Word::Const(bits)] => Operand::constant32(bits),
                words => self.registers(words, true),
            };
            let (def, loaded) = self.new_registers(piece.words().len(), true);
            let inst = self.access(op, Space::Global, address, def, &[]);
            (inst.srcs[1], inst.srcs[3], inst.old, inst.access) = (lanes, exec, old, Access::GUARDED);
            self.describe_access(pointer, memory);
            words.extend(loaded);
        }
        // Zero is extended in either way.
        self.define_as(value, &words, if fallback[..] == [Word::ZERO] { content } else { Content::Bits });
        Ok(())
    }

    fn exec_copy(&mut self) -> Src {
        let copy = self.buffers.exec_copy.unwrap_or_else(|| self.read_special(self.target.exec()));
        *self.buffers.exec_copy.insert(copy)
    }
}
