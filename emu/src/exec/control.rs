//! Branches, barriers, hardware registers, and the instructions that only the checks and the cycle model notice.

use wavelift_isa::{Features, Generation, HardwareRegister, Inst, Op, Operand, Reg};

use super::{Context, Handler};
use crate::error::{Checked, FaultKind};
use crate::memory::{PRIVATE_APERTURE, SHARED_APERTURE};
use crate::wave::Status;

pub fn handler(op: Op) -> Option<Handler> {
    use Op::*;
    Some(match op {
        SBranch => |cx, inst| cx.branch(inst, true),
        SCbranchScc0 => |cx, inst| cx.branch(inst, !cx.wave.scc()),
        SCbranchScc1 => |cx, inst| cx.branch(inst, cx.wave.scc()),
        SCbranchVccz => |cx, inst| cx.branch(inst, cx.wave.vcc() == 0),
        SCbranchVccnz => |cx, inst| cx.branch(inst, cx.wave.vcc() != 0),
        SCbranchExecz => |cx, inst| cx.branch(inst, cx.wave.exec() == 0),
        SCbranchExecnz => |cx, inst| cx.branch(inst, cx.wave.exec() != 0),
        SGetpcB64 => |cx, inst| cx.link(inst),
        SCallB64 => |cx, inst| cx.link(inst).and(cx.branch(inst, true)),
        SSetpcB64 | SSwappcB64 => |cx, inst| cx.jump(inst),
        SEndpgm => |cx, _| {
            cx.wave.status = Status::Ended;
            Ok(())
        },
        STrap => |_, inst| match inst.mods.imm {
            // A breakpoint does nothing without a debugger.
            3 => Ok(()),
            number => FaultKind::Trap.raise(format!("the kernel raised trap {number}")),
        },
        SSethalt | SSendmsghalt => |_, _| FaultKind::Trap.raise("the wave halts"),
        SCodeEnd => |_, _| FaultKind::Instruction.raise("control has run past the end of the code"),

        SBarrier => |cx, _| cx.barrier(true, true),
        SBarrierSignal => |cx, inst| workgroup_barrier(cx.word(inst.srcs[0], 0)).and(cx.barrier(true, false)),
        SBarrierWait => |cx, inst| workgroup_barrier(inst.mods.imm as i16 as u32).and(cx.barrier(false, true)),

        SRoundMode => |cx, inst| {
            cx.set_register(HardwareRegister { id: HardwareRegister::MODE, offset: 0, size: 4 }, inst.mods.imm as u32)
        },
        SDenormMode => |cx, inst| {
            cx.set_register(HardwareRegister { id: HardwareRegister::MODE, offset: 4, size: 4 }, inst.mods.imm as u32)
        },
        SSetregB32 | SSetregImm32B32 => {
            |cx, inst| cx.set_register(HardwareRegister::unpack(inst.mods.imm), cx.word(inst.srcs[0], 0))
        }
        SGetregB32 => |cx, inst| {
            let field = HardwareRegister::unpack(inst.mods.imm);
            cx.result(inst, ((cx.hardware_register(field.id)? & mask(field)) >> field.offset).into())
        },
        SMemtime | SMemrealtime => |cx, inst| cx.result(inst, cx.now),
        SSendmsgRtnB32 | SSendmsgRtnB64 => |cx, inst| match inst.mods.imm {
            GET_DOORBELL => cx.result(inst, 0),
            GET_REALTIME => cx.result(inst, cx.now),
            message => FaultKind::Instruction.raise(format!("the emulator does not answer message {message}")),
        },
        SSendmsg => |cx, inst| match inst.mods.imm {
            DEALLOC_VGPRS if cx.target.supports(Features::DEALLOC_VGPRS) => Ok(()),
            _ => FaultKind::Trap.raise("the kernel sends a message to the host, which the emulator lacks"),
        },

        SSetGprIdxOn => |cx, inst| cx.index_registers(Some(cx.word(inst.srcs[0], 0)), Some(inst.mods.imm as u32)),
        SSetGprIdxIdx => |cx, inst| cx.index_registers(Some(cx.word(inst.srcs[0], 0)), None),
        SSetGprIdxMode => |cx, inst| cx.index_registers(None, Some(inst.mods.imm as u32)),
        SSetGprIdxOff => |cx, _| {
            cx.wave.indexed_operands = 0;
            Ok(())
        },

        // Waits, hints, and control of the caches that the emulator lacks.
        SNop
        | VNop
        | DsNop
        | SSleep
        | SSleepVar
        | SWakeup
        | SSetprio
        | SClause
        | SDelayAlu
        | SVersion
        | SSetInstPrefetchDistance
        | SIncperflevel
        | SDecperflevel
        | STtracedata
        | STtracedataImm
        | SWaitcnt
        | SWaitcntVscnt
        | SWaitcntVmcnt
        | SWaitcntExpcnt
        | SWaitcntLgkmcnt
        | SWaitcntDepctr
        | SWaitIdle
        | SWaitLoadcnt
        | SWaitStorecnt
        | SWaitSamplecnt
        | SWaitBvhcnt
        | SWaitExpcnt
        | SWaitDscnt
        | SWaitKmcnt
        | SWaitLoadcntDscnt
        | SWaitStorecntDscnt
        | SIcacheInv
        | SGl1Inv
        | SDcacheWb
        | SDcacheWbVol
        | GlobalInv
        | GlobalWb
        | GlobalWbinv
        | BufferGl0Inv
        | BufferGl1Inv
        | BufferWbl2
        | BufferInv
        | BufferInvl2
        | BufferWbinvl1
        | BufferWbinvl1Vol => |_, _| Ok(()),
        SDcacheInv | SDcacheInvVol => |cx, _| {
            cx.memory.invalidate_scalar_cache();
            Ok(())
        },
        _ => return None,
    })
}

pub const DEALLOC_VGPRS: i32 = 3;
const GET_DOORBELL: i32 = 128;
const GET_REALTIME: i32 = 131;
const SHADER_CYCLES_HI: u8 = 30;

fn mask(field: HardwareRegister) -> u32 {
    u32::MAX >> (32 - field.size) << field.offset
}

fn workgroup_barrier(id: u32) -> Checked {
    if id == u32::MAX { Ok(()) } else { FaultKind::Instruction.raise("only the workgroup's barrier, -1, exists") }
}

impl Context<'_, '_> {
    fn result(&mut self, inst: &Inst, value: u64) -> Checked {
        self.wave.set_scalar(inst.defs[0], value);
        Ok(())
    }

    fn branch(&mut self, inst: &Inst, is_taken: bool) -> Checked {
        if is_taken {
            self.wave.pc = self.wave.pc.wrapping_add_signed(4 * isize::from(inst.mods.imm as i16));
        }
        Ok(())
    }

    fn link(&mut self, inst: &Inst) -> Checked {
        self.result(inst, self.image_address + self.wave.pc as u64)
    }

    fn jump(&mut self, inst: &Inst) -> Checked {
        let address = self.wave.scalar(inst.srcs[0]);
        self.link(inst)?;
        self.wave.pc = address.wrapping_sub(self.image_address) as usize;
        if !address.is_multiple_of(4) || !self.memory.is_code(self.wave.pc) {
            return FaultKind::Instruction.raise(format!("the address {address:#x} is not that of an instruction"));
        }
        Ok(())
    }

    fn barrier(&mut self, arrives: bool, waits: bool) -> Checked {
        self.wave.arrivals += u64::from(arrives);
        if waits {
            self.wave.barrier_waits += 1;
            self.wave.status = Status::AtBarrier;
        }
        Ok(())
    }

    fn hardware_register(&self, id: u8) -> Checked<u32> {
        let has_scratch_base = self.target.supports(Features::WAVE32);
        Ok(match id {
            HardwareRegister::MODE => self.wave.mode.0,
            HardwareRegister::SH_MEM_BASES => (SHARED_APERTURE >> 48 << 16 | PRIVATE_APERTURE >> 48) as u32,
            HardwareRegister::FLAT_SCRATCH_LO if has_scratch_base => self.wave.scratch_base() as u32,
            HardwareRegister::FLAT_SCRATCH_HI if has_scratch_base => (self.wave.scratch_base() >> 32) as u32,
            HardwareRegister::SHADER_CYCLES => self.now as u32,
            SHADER_CYCLES_HI if self.target.generation == Generation::Rdna4 => (self.now >> 32) as u32,
            _ => return FaultKind::Instruction.raise(format!("the emulator has no hardware register {id}")),
        })
    }

    fn set_register(&mut self, field: HardwareRegister, value: u32) -> Checked {
        let merged = self.hardware_register(field.id)? & !mask(field) | value << field.offset & mask(field);
        let base = self.wave.scratch_base();
        match field.id {
            HardwareRegister::MODE => self.wave.mode.0 = merged,
            HardwareRegister::FLAT_SCRATCH_LO => self.wave.set_scratch_base(base >> 32 << 32 | u64::from(merged)),
            HardwareRegister::FLAT_SCRATCH_HI => self.wave.set_scratch_base(base << 32 >> 32 | u64::from(merged) << 32),
            id => return FaultKind::Instruction.raise(format!("hardware register {id} is read-only")),
        }
        Ok(())
    }

    /// Sets the index and the operands that it applies to, both of which live in M0. Setting both turns indexing on.
    fn index_registers(&mut self, index: Option<u32>, operands: Option<u32>) -> Checked {
        let m0 = self.wave.m0();
        let is_on = self.wave.indexed_operands != 0 || index.and(operands).is_some();
        let (index, operands) = (index.unwrap_or(m0) & 255, operands.unwrap_or(m0 >> 12) & 15);
        self.wave.set_scalar(Operand::reg(Reg::M0, 1), (m0 & !0xf0ff | operands << 12 | index).into());
        self.wave.indexed_operands = if is_on { operands as u8 } else { 0 };
        Ok(())
    }
}
