//! WMMA and MFMA.

use wavelift_ir::{self as ir, MatrixFamily, MatrixOp, Value};
use wavelift_isa::{Element, Inst, Kind, Latency, MfmaControl, Op, Operand};

use super::words::word_count;
use super::{Result, Selector};

fn element(element: ir::Element, family: MatrixFamily) -> Element {
    match element {
        ir::Element::I4 => Element::Iu4,
        ir::Element::I8 if family == MatrixFamily::Wmma => Element::Iu8,
        ir::Element::I8 => Element::I8,
        ir::Element::I32 => Element::I32,
        ir::Element::Fp8 => Element::Fp8,
        ir::Element::Bf8 => Element::Bf8,
        ir::Element::F16 => Element::F16,
        ir::Element::BF16 => Element::Bf16,
        ir::Element::Xf32 => Element::Xf32,
        ir::Element::F32 => Element::F32,
        ir::Element::F64 => Element::F64,
    }
}

fn takes(has: Element, wanted: Element) -> bool {
    has == wanted || has == Element::Selected && matches!(wanted, Element::Fp8 | Element::Bf8)
}

impl Selector<'_> {
    /// Prefers an opcode that fits the operands, and gives one that the target lacks only so that the error names it.
    fn matrix_opcode(&mut self, value: Value, shape: MatrixOp) -> Result<Op> {
        let widths = [0, 1, 2].map(|index| word_count(self.func.ty(self.args(value)[index])));
        let elements = [shape.a, shape.b, shape.accumulator].map(|kind| element(kind, shape.family));
        let has_shape = |op: &Op| {
            matches!(op.kind(), Kind::Matrix(matrix) if [matrix.size, matrix.size, matrix.k] == [shape.m, shape.n, shape.k]
                && [matrix.a, matrix.b, matrix.result].into_iter().zip(elements).all(|(has, wanted)| takes(has, wanted)))
                && (op.info().latency == Latency::Matrix) == (shape.family == MatrixFamily::Mfma)
        };
        let fits = |op: &Op| (0..3).all(|index| usize::from(self.target.src_type(*op, index).dwords) == widths[index]);
        let candidates = || self.last_matrix_op.iter().chain(Op::ALL.iter()).copied().filter(has_shape);
        let found = candidates().find(|op| self.target.has(*op) && fits(op));
        let op = found.or_else(|| candidates().find(|&op| !self.target.has(op))).ok_or_else(|| {
            let (MatrixOp { family, m, n, k, a, .. }, target) = (shape, self.target);
            self.unsupported(format!(
                "{} in wave{} has no {m}x{n}x{k} {family:?} of {a:?} whose operands take {widths:?} registers",
                target.name, target.wave_size
            ))
        })?;
        self.last_matrix_op = Some(op);
        Ok(op)
    }

    pub(super) fn matrix(&mut self, value: Value, shape: MatrixOp) -> Result {
        let op = self.matrix_opcode(value, shape)?;
        let args = self.args(value);
        let srcs = [0, 1, 2].map(|index| {
            let words = self.words(args[index]);
            let is_zero = index == 2 && words.iter().all(|word| word.constant() == Some(0));
            if is_zero { Operand::ZERO } else { self.registers(&words, true) }
        });
        let (def, words) = self.new_registers(word_count(self.func.ty(value)), true);
        let mut inst = Inst::new(op, &[def], &srcs);
        let [first, second, third] =
            [3, 4, 5].map(|index| if index < args.len() { self.immediate(value, index) as u8 } else { 0 });
        match (shape.family, shape.accumulator) {
            // These fields name the formats instead.
            _ if matches!(op.kind(), Kind::Matrix(matrix) if matrix.a == Element::Selected) => {
                if [first, second, third] != [0; 3] {
                    return Err(self.unsupported("an MFMA of this depth cannot broadcast"));
                }
                let [cbsz, blgp] = [shape.a, shape.b].map(|format| u8::from(format == ir::Element::Bf8));
                inst.mods.control = MfmaControl { cbsz, abid: 0, blgp }.pack();
            }
            (MatrixFamily::Mfma, _) => {
                inst.mods.control = MfmaControl { cbsz: first & 7, abid: second & 15, blgp: third & 7 }.pack()
            }
            (MatrixFamily::Wmma, ir::Element::I32) => {
                (inst.mods.neg, inst.mods.clamp) = (first | second << 1, third != 0)
            }
            (MatrixFamily::Wmma, _) => inst.mods.op_sel = first << 2,
        }
        if shape.family == MatrixFamily::Wmma {
            inst.mods.op_sel_hi = 0b111;
        }
        self.push(inst);
        self.require_encoding(&inst);
        self.set_mode(value);
        self.define_words(value, &words);
        Ok(())
    }
}
