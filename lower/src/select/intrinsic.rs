//! Sends each intrinsic to its rule, and selects those that are a register or one integer instruction.

use wavelift_ir::{AddrSpace, Intrinsic, Type, Value};
use wavelift_isa::{Mods, Op};

use super::{Result, Selector, Src};

impl Selector<'_> {
    pub(super) fn intrinsic(&mut self, value: Value, intrinsic: Intrinsic) -> Result {
        use Intrinsic::*;
        match intrinsic {
            Barrier | BarrierSignal | BarrierWait | WaveBarrier | SchedBarrier | SetPrio | Sleep | Waitcnt | Trap
            | DebugTrap | Endpgm | AsyncMark | WaitAsyncMark | SetRounding => self.wave_control(value, intrinsic),
            GetReg | SetReg => self.hardware_register(value)?,
            StackSave => self.save_stack(value),
            StackRestore => self.restore_stack(value),
            RelocConstant => self.relocated_constant(value),
            Ballot => self.ballot(value),
            InverseBallot => self.inverse_ballot(value),
            ReadFirstLane | ReadLane | WriteLane | UpdateDpp | MovDpp8 | Permlane16 | PermlaneX16 | Permlane64 => {
                self.move_across_lanes(value, intrinsic)?;
            }
            Permlane16Swap => self.swap_rows(value, Op::VPermlane16SwapB32),
            Permlane32Swap => self.swap_rows(value, Op::VPermlane32SwapB32),
            DsSwizzle | DsPermute | DsBpermute => self.crossbar(value, intrinsic),
            DsReadTransposed(bits) => self.load_transposed(value, bits)?,
            MakeBufferRsrc => self.make_resource(value),
            BufferLoad => self.buffer_load(value)?,
            BufferStore => self.buffer_store(value)?,
            BufferAtomic(op) => self.buffer_atomic(value, Some(op))?,
            BufferCmpSwap => self.buffer_atomic(value, None)?,
            BufferLoadLds(_) => self.load_buffer_to_lds(value)?,
            GlobalLoadLds(_) => self.load_global_to_lds(value)?,
            IsShared | IsPrivate => {
                let aperture = self.aperture(if intrinsic == IsShared { AddrSpace::Local } else { AddrSpace::Private });
                let pointer = self.src(self.args(value)[0]);
                let mask = self.alu(Op::VCmpEqU32, &[aperture, pointer.high()]);
                self.define_mask(value, mask);
            }
            _ => match self.plain_intrinsic(value, intrinsic)? {
                Some(result) => self.define(value, result),
                None => self.float_intrinsic(value, intrinsic)?,
            },
        }
        Ok(())
    }

    fn plain_intrinsic(&mut self, value: Value, intrinsic: Intrinsic) -> Result<Option<Src>> {
        use Intrinsic::*;
        let args = self.args(value);
        Ok(Some(match intrinsic {
            WorkitemId(axis) => self.inputs.workitem_id[axis as usize],
            WorkgroupId(axis) => self.inputs.workgroup_id[axis as usize],
            WaveId => self.wave_id()?,
            WavefrontSize => Src::imm(self.target.wave_size),
            DispatchPtr => self.inputs.dispatch_ptr,
            DispatchId => self.inputs.dispatch_id,
            QueuePtr => self.inputs.queue_ptr,
            KernargSegmentPtr => self.inputs.kernarg_ptr,
            ImplicitArgPtr => self.hidden_arguments(),
            GroupStaticSize => self.inputs.dynamic_lds,
            CycleCounter => self.cycle_counter(),
            GetRounding => self.get_rounding(value),
            MbcntLo => self.alu_on(Op::VMbcntLoU32B32, [args[0], args[1]]),
            MbcntHi if self.target.wave_size == 32 => self.src(args[1]),
            MbcntHi => self.alu_on(Op::VMbcntHiU32B32, [args[0], args[1]]),
            Perm => self.alu_on(Op::VPermB32, [args[0], args[1], args[2]]),
            AlignByte => self.alu_on(Op::VAlignbyteB32, [args[0], args[1], args[2]]),
            SadU8 => self.alu_on(Op::VSadU8, [args[0], args[1], args[2]]),
            Ubfe | Sbfe if self.func.ty(value) == Type::I32 => {
                self.alu_on(if intrinsic == Ubfe { Op::VBfeU32 } else { Op::VBfeI32 }, [args[0], args[1], args[2]])
            }
            MulU24 | MulI24 => {
                let ops = if intrinsic == MulU24 {
                    [Op::VMulU32U24, Op::VMulHiU32U24]
                } else {
                    [Op::VMulI32I24, Op::VMulHiI32I24]
                };
                let [low, high] = ops.map(|op| self.alu_on(op, [args[0], args[1]]));
                if self.func.ty(value) == Type::I32 { low } else { Src::pair(low, high) }
            }
            UDot2 => self.integer_dot(args, Op::VDot2U32U16, 0),
            SDot2 => self.integer_dot(args, Op::VDot2I32I16, 0),
            UDot4 => self.integer_dot(args, Op::VDot4U32U8, 0),
            UDot8 => self.integer_dot(args, Op::VDot8U32U4, 0),
            SDot4 if self.target.has(Op::VDot4I32I8) => self.integer_dot(args, Op::VDot4I32I8, 0),
            SDot8 if self.target.has(Op::VDot8I32I4) => self.integer_dot(args, Op::VDot8I32I4, 0),
            SDot4 => self.integer_dot(args, Op::VDot4I32Iu8, 0b11),
            SDot8 => self.integer_dot(args, Op::VDot8I32Iu4, 0b11),
            SUDot4 => {
                let signs = (self.immediate(value, 0) | self.immediate(value, 2) << 1) as u8;
                self.integer_dot(&[args[1], args[3], args[4], args[5]], Op::VDot4I32Iu8, signs)
            }
            _ => return Ok(self.fp8_conversion(value, intrinsic)),
        }))
    }

    /// `(a, b, accumulator, clamp)`. The bits of `signs` make `a` and `b` signed, where the opcode lets them.
    fn integer_dot(&mut self, args: &[Value], op: Op, signs: u8) -> Src {
        let mods = Mods { neg: signs, op_sel_hi: 0b111, clamp: self.constant(args[3]) == Some(1), ..Mods::default() };
        let srcs: [Src; 3] = self.srcs(args);
        self.alu_with(op, &srcs, mods)[0]
    }
}
