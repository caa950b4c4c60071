//! Intrinsics that act on the wave as a whole: barriers, traps, clocks and hardware registers.

use wavelift_ir::{BinaryOp, Intrinsic, Value};
use wavelift_isa::{Access, Counters, Errata, Features, HardwareRegister, Inst, Marks, Op, Operand, Reg};

use super::{Result, Selector, Src};

/// The barrier of the whole workgroup, where barriers have numbers.
const WORKGROUP_BARRIER: i32 = -1;
const TRAP_ABORT: i32 = 2;
const TRAP_DEBUG: i32 = 3;
const MESSAGE_INTERRUPT: i32 = 1;
const MESSAGE_GET_DOORBELL: i32 = 128;

impl Selector<'_> {
    fn control_op(&mut self, op: Op, imm: i32) -> &mut Inst {
        self.push(Inst::new(op, &[], &[]).with_imm(imm))
    }

    pub(super) fn wave_control(&mut self, value: Value, intrinsic: Intrinsic) {
        let imm = self.args(value).first().map_or(0, |_| self.immediate(value, 0) as i32);
        match intrinsic {
            Intrinsic::Barrier | Intrinsic::BarrierSignal | Intrinsic::BarrierWait if self.workgroup_is_one_wave() => {
                self.wait(Counters::empty());
            }
            Intrinsic::Barrier if self.target.has(Op::SBarrierSignal) => {
                self.signal_barrier(WORKGROUP_BARRIER);
                self.control_op(Op::SBarrierWait, WORKGROUP_BARRIER);
            }
            Intrinsic::Barrier => _ = self.control_op(Op::SBarrier, 0),
            Intrinsic::BarrierSignal => self.signal_barrier(imm),
            Intrinsic::BarrierWait => _ = self.control_op(Op::SBarrierWait, imm as i16 as i32),
            Intrinsic::SetPrio => _ = self.control_op(Op::SSetprio, imm & 0xffff),
            Intrinsic::Sleep => _ = self.control_op(Op::SSleep, imm & 0xffff),
            Intrinsic::Waitcnt => _ = self.control_op(Op::SWaitcnt, imm & 0xffff),
            Intrinsic::AsyncMark => self.control_op(Op::Wait, 0).mods.control = Marks::Set.pack(),
            Intrinsic::WaitAsyncMark => self.control_op(Op::Wait, 0).mods.control = Marks::Await(imm as u16).pack(),
            Intrinsic::Trap => self.trap(),
            Intrinsic::DebugTrap => _ = self.control_op(Op::STrap, TRAP_DEBUG),
            Intrinsic::Endpgm => _ = self.control_op(Op::SEndpgm, 0),
            Intrinsic::SetRounding => self.set_rounding(value),
            _ => self.wait(Counters::empty()),
        }
    }

    fn signal_barrier(&mut self, barrier: i32) {
        let inst = *self.push(Inst::new(Op::SBarrierSignal, &[], &[Operand::constant32(barrier as u32)]));
        self.require_encoding(&inst);
    }

    /// Where the trap may do nothing, the wave goes on to tell the queue's owner itself, and halts.
    fn trap(&mut self) {
        self.control_op(Op::STrap, TRAP_ABORT);
        if !self.target.has_erratum(Errata::TRAP_IS_NOP) {
            return;
        }
        let (def, doorbell) = self.new_registers(1, false);
        self.control_op(Op::SSendmsgRtnB32, MESSAGE_GET_DOORBELL).defs[0] = def;
        let queue = self.bit_field(doorbell[0].into(), 0, 10, false);
        let abort = self.bitwise32(BinaryOp::Or, queue, Src::imm(1 << 10));
        self.write_special(Operand::reg(Reg::M0, 1), abort);
        self.control_op(Op::SSendmsg, MESSAGE_INTERRUPT).glued = true;
        self.control_op(Op::SSethalt, 5);
    }

    /// `(register)` reads a hardware register, and `(register, bits)` writes one.
    pub(super) fn hardware_register(&mut self, value: Value) -> Result {
        let register = HardwareRegister::unpack(self.immediate(value, 0) as i32 & 0xffff);
        if register.id == HardwareRegister::MODE && register.offset < 8 {
            return Err(self.unsupported(
                "the rounding and denormal fields of MODE cannot be accessed directly; use a function's mode or llvm.set.rounding",
            ));
        }
        let inst = match *self.args(value) {
            [_, bits] => {
                let bits = self.src(bits);
                Inst::new(Op::SSetregB32, &[], &[self.sgprs(bits)])
            }
            _ => {
                let (def, words) = self.new_registers(1, false);
                self.define_words(value, &words);
                Inst::new(Op::SGetregB32, &[def], &[])
            }
        };
        self.wait(Counters::empty());
        self.push(inst.with_imm(register.pack()));
        self.wait(Counters::empty());
        Ok(())
    }

    pub(super) fn cycle_counter(&mut self) -> Src {
        if self.target.has(Op::SMemtime) {
            let (def, words) = self.new_registers(2, false);
            self.push(Inst { access: Access::ORDERED, ..Inst::new(Op::SMemtime, &[def], &[]) });
            return Src::of(&words);
        }
        if !self.target.supports(Features::WIDE_CYCLE_COUNTER) {
            return Src::pair(self.read_cycles(HardwareRegister::SHADER_CYCLES), Src::ZERO);
        }
        // If the high half changes meanwhile, the low half was zero at some time in between.
        let (low, high) = (HardwareRegister::SHADER_CYCLES, HardwareRegister::SHADER_CYCLES + 1);
        let [before, low, after] = [high, low, high].map(|id| self.read_cycles(id));
        self.alu(Op::SCmpEqU32, &[before, after]);
        Src::pair(self.glued(|s| s.alu(Op::SCselectB32, &[low, Src::ZERO])), after)
    }

    fn read_cycles(&mut self, id: u8) -> Src {
        let ((def, words), register) = (self.new_registers(1, false), HardwareRegister { id, offset: 0, size: 32 });
        self.push(Inst { access: Access::ORDERED, ..Inst::new(Op::SGetregB32, &[def], &[]).with_imm(register.pack()) });
        words[0].into()
    }
}
