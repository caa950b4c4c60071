//! Copies instructions within a function.

use cranelift_entity::EntityRef;
use cranelift_entity::packed_option::PackedOption;
use smallvec::SmallVec;
use wavelift_ir::{Block, Function, Terminator, Value};

/// What each original value has become. A value that has not been copied stands for itself.
#[derive(Default)]
pub(crate) struct Copies {
    copies: Vec<PackedOption<Value>>,
    originals: Vec<Value>,
}

impl Copies {
    pub fn clear(&mut self) {
        for original in self.originals.drain(..) {
            self.copies[original.index()] = None.into();
        }
    }

    pub fn set(&mut self, original: Value, copy: Value) {
        if original.index() >= self.copies.len() {
            self.copies.resize((original.index() + 1).next_power_of_two(), None.into());
        }
        if std::mem::replace(&mut self.copies[original.index()], copy.into()).is_none() {
            self.originals.push(original);
        }
    }

    #[inline]
    pub fn get(&self, func: &Function, value: Value) -> Value {
        let value = func.resolve(value);
        self.copies.get(value.index()).and_then(|copy| copy.expand()).unwrap_or(value)
    }

    /// Appends a copy of each instruction to `to`.
    pub fn append(&mut self, func: &mut Function, insts: &[Value], to: Block) {
        for &original in insts {
            let args: SmallVec<[Value; 8]> = func.args(original).iter().map(|&arg| self.get(func, arg)).collect();
            let copy = func.create_like(func.values[original], &args);
            func.blocks[to].insts.push(copy);
            self.set(original, copy);
        }
    }

    pub fn terminator(&self, func: &Function, original: &Terminator) -> Terminator {
        let mut copy = original.clone();
        copy.uses_mut().for_each(|value| *value = self.get(func, *value));
        copy
    }
}
