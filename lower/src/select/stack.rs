//! Stack objects, and the stack pointer where it moves at run time.

use wavelift_ir::{self as ir, BinaryOp, Value};
use wavelift_isa::machine::STACK_ALIGN;
use wavelift_isa::{Inst, Op};

use super::boolean::MaskOp;
use super::pointer::stack_alias_set;
use super::{Content, Result, Selector, Src};

impl Selector<'_> {
    /// Reserves a place in the frame. The allocator refuses a frame that is too large, so its size may saturate.
    pub(super) fn stack_object(&mut self, size: u64, align: u32) -> Src {
        let frame = &mut self.out.frame;
        let limit = u64::from(u32::MAX / 4);
        let offset = u64::from(frame.objects).next_multiple_of(align.into()).min(limit);
        (frame.objects, frame.align) = ((offset + size).min(limit) as u32, frame.align.max(align));
        if self.func.attributes.kernel {
            return Src::imm(offset as u32);
        }
        let (def, words) = self.new_registers(1, false);
        self.push(Inst::new(Op::FrameAddress, &[def], &[]).with_imm(offset as i32));
        Src::of(&words)
    }

    pub(super) fn alloca(&mut self, value: Value, align: u32) -> Result {
        let size = self.args(value)[0];
        let address = match self.constant(size).filter(|_| self.at == 0) {
            Some(bytes) => self.stack_object(bytes, align.max(4)),
            None => {
                // The stack pointer is the wave's, so every lane takes as much as the one that wants most.
                let most = self.src(size);
                let most = if self.is_uniform(size) { self.in_sgprs(most) } else { self.wave_maximum(most) };
                let padded = self.add32(most, Src::imm(STACK_ALIGN - 1));
                let bytes = self.bitwise32(BinaryOp::And, padded, Src::imm(!(STACK_ALIGN - 1)));
                self.move_stack_pointer(bytes, align)
            }
        };
        self.define(value, address);
        self.slot_mut(value).alias_set = stack_alias_set(value);
        Ok(())
    }

    /// Gives the address of the bytes taken.
    fn move_stack_pointer(&mut self, bytes: Src, align: u32) -> Src {
        let (bytes, (def, words)) = (self.sgprs(bytes), self.new_registers(1, false));
        self.push(Inst::new(Op::StackAlloc, &[def], &[bytes]).with_imm(align as i32));
        self.out.frame.dynamic = true;
        Src::of(&words)
    }

    pub(super) fn save_stack(&mut self, value: Value) {
        let (top, lanes) = (self.move_stack_pointer(Src::ZERO, 1), self.read_special(self.target.exec()));
        self.define(value, top);
        self.define_result(value, 1, &lanes.words(), Content::Mask);
    }

    /// Frees the stack only if every lane that saved it is here: one that waits elsewhere may still need its objects.
    pub(super) fn restore_stack(&mut self, value: Value) {
        let saved = self.args(value)[0];
        if self.func.op(saved) != ir::Op::Intrinsic(ir::Intrinsic::StackSave) {
            return;
        }
        let lanes = Src::of(self.slot_words(self.buffers.later_results[&(saved, 1)]));
        let (saved, top) = (self.src(saved), self.move_stack_pointer(Src::ZERO, 1));
        let back = self.alu(Op::SSubI32, &[saved, top]);
        self.mask_op(MaskOp::Xor, lanes, Src::Fixed(self.target.exec()));
        let bytes = self.glued(|s| s.alu(Op::SCselectB32, &[Src::ZERO, back]));
        self.move_stack_pointer(bytes, 1);
    }

    /// Finds the largest size bit by bit. No stack is as large as the first bit left out.
    fn wave_maximum(&mut self, sizes: Src) -> Src {
        (0..self.target.max_scratch().ilog2() + 2).rev().fold(Src::ZERO, |most, bit| {
            let larger = self.bitwise32(BinaryOp::Or, most, Src::imm(1 << bit));
            let reached = self.alu(Op::VCmpLeU32, &[larger, sizes]);
            self.mask_op(MaskOp::And, reached, Src::Fixed(self.target.exec()));
            self.glued(|s| s.alu(Op::SCselectB32, &[larger, most]))
        })
    }
}
