//! Small objects on the stack, made before and inside a loop whose parameters point to them.

use wavelift_ir::{AddrSpace, BinaryOp, Edge, IntCond, Memory, Op, Type, Value};

use super::{Writer, pick};

const PRIVATE: Type = Type::ptr(AddrSpace::Private);

impl Writer<'_> {
    fn new_object(&mut self, word: Value) -> Value {
        let size = self.b.i32(4);
        let object = self.b.push(Op::Alloca { align_log2: 2 }, PRIVATE, &[size]);
        self.b.store(object, word, Memory::aligned(4));
        object
    }

    /// Makes, reads, writes and chooses among objects at random, and stores a hash of what it read as a result.
    pub fn objects_in_loop(&mut self) {
        let (word, last) = (self.variable(Type::I32), self.below(Type::I32, 4));
        let mut objects: Vec<Value> = (0..self.rng.u8(1..3)).map(|_| self.new_object(word)).collect();
        let (header, after, carried) = (self.b.func.add_block(), self.b.func.add_block(), objects.len());
        let zero = self.b.i32(0);
        self.b.jump(header, &[&[zero, word], &objects[..]].concat());
        self.b.block = header;
        let [counter, mut hash] = [Type::I32; 2].map(|ty| self.b.func.add_param(header, ty));
        objects.extend((0..carried).map(|_| self.b.func.add_param(header, PRIVATE)));
        let next = self.b.binary_imm(BinaryOp::Add, counter, 1);
        for _ in 0..self.rng.u8(3..7) {
            let (object, word) = (pick(self.rng, &objects), pick(self.rng, &[next, hash]));
            match self.rng.u8(..8) {
                0..2 => objects.push(self.new_object(word)),
                2 => {
                    let (condition, other) = (self.b.icmp(IntCond::Eq, counter, zero), pick(self.rng, &objects));
                    objects.push(self.b.select(condition, object, other));
                }
                3 => self.b.store(object, word, Memory::aligned(4)),
                _ => {
                    let read = self.b.load(Type::I32, object, Memory::aligned(4));
                    let scaled = self.b.binary_imm(BinaryOp::Mul, hash, 33);
                    hash = self.b.binary(BinaryOp::Add, scaled, read);
                }
            }
        }
        let mut args = vec![next, hash];
        args.extend((0..carried).map(|_| pick(self.rng, &objects[carried..])));
        let goes_on = self.b.icmp(IntCond::Ult, counter, last);
        self.b.branch(goes_on, Edge::new(header, &args), Edge::new(after, &[]));
        self.b.block = after;
        self.store_result(hash);
    }
}
