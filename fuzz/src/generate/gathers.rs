//! Loads that the compiler may move, merge or put under a mask. All that they give is stored as a result.

use wavelift_ir::{BinaryOp, CastOp, Edge, FloatOp, Memory, Op, Type, Value};

use super::{Writer, pick};

impl Writer<'_> {
    /// Runs `arm` under a condition. It gives pairs: a value for the lanes that ran it, and one for the others.
    fn under_condition(&mut self, arm: impl FnOnce(&mut Self) -> Vec<(Value, Value)>) -> Vec<Value> {
        let (condition, before) = (self.condition(), self.b.block);
        let (inside, after) = (self.b.func.add_block(), self.b.func.add_block());
        self.b.block = inside;
        let (taken, skipped): (Vec<_>, Vec<_>) = arm(self).into_iter().unzip();
        self.b.jump(after, &taken);
        self.b.block = before;
        let mut edges = [Edge::new(inside, &[]), Edge::new(after, &skipped)];
        edges.rotate_left(self.rng.usize(..2));
        let [first, second] = edges;
        self.b.branch(condition, first, second);
        self.b.block = after;
        taken.iter().map(|&value| self.b.func.add_param(after, self.ty(value))).collect()
    }

    /// `condition ? *pointer : other` a few times in a row, of whole values or of their elements.
    pub fn guarded_loads(&mut self) {
        let mut results = Vec::new();
        for _ in 0..self.rng.u8(1..4) {
            let (ty, index) = (self.stored_type(), self.variable(Type::I32));
            let by_element = ty.is_vector() && self.rng.bool();
            let part = if by_element { ty.element() } else { ty };
            let earlier = results.iter().copied().find(|&result| self.ty(result) == part);
            let others = [self.splat(part, 0), self.constant(part), earlier.unwrap_or_else(|| self.variable(part))];
            results.extend(self.under_condition(|w| {
                let loaded = w.read_input(ty, index);
                let pair = |_| {
                    let lane = w.rng.u16(..ty.lanes);
                    let value = if by_element { w.b.extract(loaded, lane) } else { loaded };
                    let changed = match part.is_float() {
                        _ if w.chance(80) => value,
                        true => w.b.float(FloatOp::Add, &[value, others[2]]),
                        false => w.b.binary(BinaryOp::Xor, value, others[2]),
                    };
                    (changed, pick(w.rng, &others))
                };
                (0..ty.lanes.min(3)).map(pair).collect()
            }));
        }
        for mut result in results {
            if [Type::I8, Type::I16].contains(&self.ty(result)) {
                result = self.b.cast(pick(self.rng, &[CastOp::SExt, CastOp::ZExt]), Type::I32, result);
            }
            self.store_result(result);
        }
    }

    /// Two halves from apart in memory make a word, perhaps only in a later branch.
    pub fn gathered_halves(&mut self) {
        let ty = self.row_type();
        let places = [(); 2].map(|()| self.place(ty, 2));
        let mut halves = places.map(|place| self.b.load(Type::I16, place, Memory::aligned(2)));
        halves.rotate_left(self.rng.usize(..2));
        if self.rng.bool() {
            let (overwrites, other) = (self.rng.bool(), self.variable(Type::I16));
            self.under_condition(|w| {
                if overwrites {
                    w.b.store(places[0], other, Memory::aligned(2))
                } else {
                    w.store_result(other)
                }
                Vec::new()
            });
        }
        let store = |w: &mut Self| {
            let word = w.b.push(Op::BuildVector, Type::I16.with_lanes(2), &halves);
            w.store_result(word);
            Vec::new()
        };
        if self.rng.bool() {
            self.under_condition(store);
        } else {
            store(self);
        }
    }
}
