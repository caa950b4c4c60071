//! What real kernels have now and then: the launch's state, tables, hints, and code that never runs.

use wavelift_ir::interp::Architecture;
use wavelift_ir::{
    AddrSpace, Axis, BinaryOp, Block, Edge, InlineAsm, IntCond, Intrinsic, Memory, Op, Ordering, Scope, Symbol, Type,
    Value,
};

use super::memory::FLAT;
use super::{INPUT_BYTES, TABLE_BYTES, Writer, pick};
use Intrinsic::*;

const CONSTANT: Type = Type::ptr(AddrSpace::Constant);
pub const AXES: [Axis; 3] = [Axis::X, Axis::Y, Axis::Z];

impl Writer<'_> {
    pub fn extra(&mut self) {
        match self.rng.u8(..10) {
            0..4 => {
                let value = self.launch_fact();
                self.pool.push(value);
            }
            4..6 => self.read_table(),
            6..8 => self.hint(),
            _ => self.cold_code(),
        }
    }

    fn field(&mut self, intrinsic: Intrinsic, ty: Type, offset: u32) -> Value {
        self.guard(|w| {
            let start = w.b.intrinsic(intrinsic, CONSTANT, &[]);
            let place = w.b.ptr_add_imm(start, offset.into());
            w.b.load(ty, place, Memory::aligned(ty.bytes().into()))
        })
    }

    fn launch_fact(&mut self) -> Value {
        let axis = self.rng.u32(..3);
        match self.rng.u8(..12) {
            0 => self.field(DispatchPtr, Type::I16, 4 + 2 * axis),
            1 => self.field(DispatchPtr, Type::I32, 12 + 4 * axis),
            2 => self.field(ImplicitArgPtr, Type::I32, 4 * axis),
            3 => self.field(ImplicitArgPtr, Type::I16, 12 + 2 * axis),
            4 if self.kernel.is_some() => self.field(KernargSegmentPtr, Type::I32, 24),
            5 if self.recipe.architecture == Architecture::Rdna4 => self.b.intrinsic(WaveId, Type::I32, &[]),
            5 | 6 => self.b.intrinsic(pick(self.rng, &[WavefrontSize, GetRounding]), Type::I32, &[]),
            7 | 8 => {
                let row = self.row(FLAT);
                self.b.intrinsic(pick(self.rng, &[IsShared, IsPrivate]), Type::I1, &[row])
            }
            9 => self.b.intrinsic(WorkgroupId(AXES[axis as usize]), Type::I32, &[]),
            _ => {
                let id = self.b.intrinsic(WorkitemId(AXES[axis as usize]), Type::I32, &[]);
                self.mark_divergent(id);
                id
            }
        }
    }

    /// Reads the table, or an argument that was passed by reference.
    fn read_table(&mut self) {
        let Some((table, space)) = self.recipe.table else { return };
        let table = self.b.func.create(Op::Address(Symbol::Global(table)), Type::ptr(space), &[]);
        let table = self.find(|ty| ty == CONSTANT).filter(|_| self.rng.bool()).unwrap_or(table);
        let ty = self.stored_type();
        let align = ty.bytes().next_power_of_two();
        let index = self.below(Type::I32, TABLE_BYTES / align);
        let place = self.guard(|w| {
            let offset = w.b.binary_imm(BinaryOp::Mul, index, align.into());
            w.advance(table, offset)
        });
        let value = self.b.load(ty, place, Memory::aligned(align.into()));
        self.pool.push(value);
    }

    /// Something that changes no result.
    fn hint(&mut self) {
        let (intrinsic, args) = match self.rng.u8(..8) {
            0 => (WaveBarrier, vec![]),
            1 => (SchedBarrier, vec![self.b.i32(0)]),
            2 => (SetPrio, vec![self.b.int(Type::I16, self.rng.i128(0..4))]),
            3 => (Sleep, vec![self.b.i32(1)]),
            4 if self.recipe.architecture != Architecture::Rdna4 => (Waitcnt, vec![self.b.i32(0)]),
            _ => {
                use {Ordering::*, Scope::*};
                let ordering = pick(self.rng, &[Acquire, Release, AcqRel, SeqCst]);
                let scope = pick(self.rng, &[Thread, Wave, Workgroup, Agent, System]);
                self.b.push(Op::Fence(Memory { ordering, scope, ..Memory::default() }), Type::VOID, &[]);
                return;
            }
        };
        self.b.intrinsic(intrinsic, Type::VOID, &args);
    }

    /// Goes on behind a branch on the `i32` `value` that no lane takes. Gives the block that the lanes go to.
    pub fn enter_cold_path(&mut self, value: Value) -> Block {
        let (cold, after) = (self.b.func.add_block(), self.b.func.add_block());
        let is_taken = self.guard(|w| {
            let place = w.b.ptr_add_imm(w.input, (INPUT_BYTES - 8).into());
            let zero = w.b.load(Type::I32, place, Memory::aligned(4));
            w.b.icmp(IntCond::Ult, value, zero)
        });
        self.b.branch(is_taken, Edge::new(cold, &[]), Edge::new(after, &[]));
        self.b.block = cold;
        after
    }

    /// What the interpreter cannot run or has no value for. It must compile, and leave the code around it alone.
    fn cold_code(&mut self) {
        let value = self.variable(Type::I32);
        let after = self.enter_cold_path(value);
        // Of a register that holds the wave's floating-point exceptions.
        let register = self.b.i32(1 | 12 << 6);
        let result = match self.rng.u8(..12) {
            0..3 => {
                self.b.intrinsic(pick(self.rng, &[Trap, Trap, Endpgm]), Type::VOID, &[]);
                self.b.block = after;
                return;
            }
            3 => self.b.intrinsic(DebugTrap, Type::VOID, &[]),
            4 => self.b.intrinsic(GetReg, Type::I32, &[register]),
            5 => self.b.intrinsic(SetReg, Type::VOID, &[register, register]),
            6 => self.b.intrinsic(pick(self.rng, &[CycleCounter, DispatchId]), Type::I64, &[]),
            7 if self.kernel.is_some() => self.b.intrinsic(GroupStaticSize, Type::I32, &[]),
            7 | 8 => self.field(QueuePtr, Type::I32, 0),
            _ => self.inline_assembly(value, register),
        };
        if self.ty(result) != Type::VOID {
            self.store_result(result);
        }
        self.b.jump(after, &[]);
        self.b.block = after;
    }

    fn inline_assembly(&mut self, value: Value, constant: Value) -> Value {
        let (text, constraints, args) = match self.rng.u8(..4) {
            0 => ("v_xor_b32 $0, $1, $2", "=v,s,v", vec![constant, value]),
            1 => ("v_not_b32 $0, $0\nv_lshlrev_b32 $0, 3, $0", "=v,0,~{memory}", vec![value]),
            2 => ("s_mov_b32 $0, $1", "=s,i", vec![constant]),
            _ => ("v_mov_b32 $0, ${1}", "=&v,n,~{vcc}", vec![constant]),
        };
        let asms = &mut self.b.func.inline_asms;
        asms.push(InlineAsm { text: text.into(), constraints: constraints.into(), results: vec![Type::I32] });
        let op = Op::InlineAsm(asms.len() as u32 - 1);
        self.b.push(op, Type::I32, &args)
    }
}
