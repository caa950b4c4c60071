//! What is added after a statement, with choices from a random stream of its own. The rest of the program is written
//! as it would be without, but for the places of its results: an aside adds nothing to the pool or the hash.

use wavelift_ir::{Intrinsic, Op, Value};

use super::Writer;

impl Writer<'_> {
    /// The statement made the values from number `first` on.
    pub fn asides(&mut self, first: usize) {
        let insts = self.b.func.blocks[self.b.block].insts.iter().copied();
        let written: Vec<Value> = insts.filter(|value| value.as_u32() as usize >= first).collect();
        for &value in &written {
            let odds = match self.b.func.op(value) {
                Op::Intrinsic(Intrinsic::BufferLoad | Intrinsic::BufferStore) => 25,
                Op::Load(memory) | Op::Store(memory) if memory.is_plain() => 1,
                _ => continue,
            };
            if self.aside_rng.u8(..100) < odds {
                self.aside(|w| w.disguise_access(value));
            }
        }
        match self.aside_rng.u16(..1000) {
            0..25 => self.aside(|w| w.twin_of_any(&written)),
            25..50 => self.aside(Self::new_twins),
            50..52 if self.flow_depth < 2 => self.aside(Self::objects_in_loop),
            52..64 => self.aside(Self::guarded_loads),
            64..70 => self.aside(Self::gathered_halves),
            _ => {}
        }
    }

    fn aside(&mut self, write: impl FnOnce(&mut Self)) {
        self.note_new_values();
        let (mut used, only_uniform) = (self.used.clone(), self.only_uniform);
        std::mem::swap(self.rng, &mut self.aside_rng);
        self.choose_uniformity();
        write(self);
        std::mem::swap(self.rng, &mut self.aside_rng);
        self.note_new_values();
        used.resize(self.used.len(), false);
        (self.used, self.only_uniform) = (used, only_uniform);
    }

    /// Puts `new` in the current block, just before or just after `old`.
    pub fn place_beside(&mut self, old: Value, new: Value, is_after: bool) {
        let insts = &mut self.b.func.blocks[self.b.block].insts;
        let index = insts.iter().rposition(|&value| value == old).expect("it is in the current block");
        insts.insert(index + usize::from(is_after), new);
    }
}
