//! Instruction selection.
//!
//! One forward sweep selects every IR instruction, and every value becomes a list of 32-bit [`Word`]s. A rule that
//! folds an operand's definition just reads that definition's own operands; what this leaves unused is swept away at
//! the end. An operation runs on the scalar unit exactly when all its inputs are in SGPRs or constant.

mod address;
mod atomic;
mod boolean;
mod buffer;
mod call;
mod control;
mod cross_lane;
mod dead_code;
mod dpp;
mod entry;
mod float;
mod float_folds;
mod float_sources;
mod fp8;
mod guarded_load;
mod halves;
mod indexing;
mod inline_asm;
mod int32;
mod int64;
mod intrinsic;
mod lds_pairs;
mod matrix;
mod memory;
mod operands;
mod ordering;
mod packing;
mod pointer;
mod resize;
mod rounding;
mod rules;
mod stack;
mod wave_control;
mod words;

use std::cell::Cell;

use cranelift_entity::EntityRef;
use hashbrown::HashMap;
use wavelift_ir::analysis::KnownBits;
use wavelift_ir::{self as ir, CastOp, Error, Loc, Type, Value};
use wavelift_isa::machine::{self, BlockId};
use wavelift_isa::{Inst, Target, VReg};

pub use self::rules::Rules;
use self::words::{Content, Slot, Src, Word, Words};
use crate::abi::{LdsLayout, Linkage};
use crate::flow::{Flow, Position};
use crate::modes::mode_need;

type Result<T = ()> = std::result::Result<T, Error>;

/// What selection keeps from one function to the next.
#[derive(Default)]
pub(crate) struct Buffers {
    slots: Vec<Slot>,
    words: Vec<Word>,
    /// The results after the first.
    later_results: HashMap<(Value, u16), Slot>,
    /// Copies made of a word, or of a constant, in the other register file.
    copies: HashMap<(Word, bool), operands::Copy>,
    /// Addresses made by adding what an offset field could not hold, in this block.
    far_bases: HashMap<(Src, i64), Src>,
    /// The SGPRs that hold f64 constants, in this block.
    doubles: HashMap<u64, Src>,
    dpp_moves: Vec<dpp::DppMove>,
    /// The 16-bit loads of this block that have one user: their results, ascending, and their places.
    half_loads: Vec<(VReg, usize)>,
    /// A copy of exec, once a guarded load of this block has needed one.
    exec_copy: Option<Src>,
    live: Vec<bool>,
    /// The rules that have fired in the functions so far.
    pub fired: Rules,
    /// The floating-point decisions so far, if anyone wants them.
    pub decisions: Option<Vec<crate::Decision>>,
}

pub(crate) struct Selector<'a> {
    func: &'a ir::Function,
    target: &'a Target,
    flow: &'a Flow,
    bits: &'a KnownBits,
    linkage: &'a Linkage,
    lds: &'a LdsLayout,
    buffers: &'a mut Buffers,
    out: machine::Function,
    /// The instructions of the block being built.
    insts: Vec<Inst>,
    block: BlockId,
    at: Position,
    loc: Loc,
    /// The loops around the current block, outermost first.
    open_loops: Vec<operands::OpenLoop>,
    control: control::State,
    inputs: entry::InputRegisters,
    /// Each `byref` parameter, in order, and where its bytes are among the arguments.
    byref_offsets: Vec<(Value, u32)>,
    /// In a callee, the address of the arguments and results that do not fit in registers.
    overflow_buffer: Src,
    scalar_loads: memory::ScalarLoads,
    last_matrix_op: Option<wavelift_isa::Op>,
    /// The first error met by a helper that cannot return one.
    error: Option<Error>,
    fired: Cell<Rules>,
}

pub(crate) struct Job<'a> {
    pub id: ir::FuncId,
    pub func: &'a ir::Function,
    pub target: &'a Target,
    pub flow: &'a Flow,
    pub bits: &'a KnownBits,
    pub linkage: &'a Linkage,
}

pub(crate) fn select(job: Job, buffers: &mut Buffers) -> Result<machine::Function> {
    let Job { id, func, target, flow, bits, linkage } = job;
    buffers.slots.clear();
    buffers.slots.resize(func.values.len(), Slot::default());
    buffers.words.clear();
    buffers.later_results.clear();
    buffers.copies.clear();
    let mut selector = Selector {
        func,
        target,
        flow,
        bits,
        linkage,
        lds: linkage.lds(id, func.attributes.kernel),
        buffers,
        out: machine::Function { name: func.name.clone(), ..machine::Function::default() },
        insts: Vec::new(),
        block: 0,
        at: 0,
        loc: func.loc,
        open_loops: Vec::new(),
        control: control::State::default(),
        inputs: entry::InputRegisters::default(),
        scalar_loads: memory::ScalarLoads::default(),
        byref_offsets: Vec::new(),
        overflow_buffer: Src::None,
        last_matrix_op: None,
        error: None,
        fired: Cell::default(),
    };
    selector.out.calls.address_taken = linkage.address_taken[id];
    selector.out.calls.volatile = linkage.volatile;
    selector.out.mode = mode_need(linkage.modes.on_entry(id, func), u8::MAX);
    selector.create_blocks();
    for (at, node) in flow.layout.nodes.iter().enumerate() {
        selector.begin_block(at);
        if at == 0 {
            selector.enter(linkage.inputs[id])?;
        }
        for &value in &func.blocks[node.block].insts {
            selector.loc = func.values[value].loc;
            selector.select(value)?;
        }
        selector.end_block();
    }
    if let Some(error) = selector.error {
        return Err(error);
    }
    selector.buffers.fired |= selector.fired.get();
    dead_code::sweep(&mut selector.out, &mut selector.buffers.live);
    Ok(selector.out)
}

impl<'a> Selector<'a> {
    fn select(&mut self, value: Value) -> Result {
        use ir::Op;
        let (ty, args) = (self.func.ty(value), self.args(value));
        match self.func.op(value) {
            Op::Binary(op) if ty == Type::I1 => self.boolean_binary(value, op)?,
            Op::Binary(op) if ty == Type::I32 => self.binary32(value, op)?,
            Op::Binary(op) if ty == Type::I64 => self.binary64(value, op)?,
            Op::Unary(op) if ty == Type::I32 => self.unary32(value, op),
            Op::FunnelLeft | Op::FunnelRight if ty == Type::I32 => self.funnel32(value),
            Op::Overflow(kind) => self.carry(value, kind)?,
            Op::ICmp(_) | Op::FCmp(_) | Op::FClass(_) => {
                let mask = self.compare(value, false)?;
                self.define_mask(value, mask);
            }
            Op::Float(op) => self.float(value, op)?,
            Op::Cast(op) if op.is_float_conversion() => self.float_conversion(value)?,
            Op::Cast(CastOp::AddrSpace) => self.address_space_cast(value)?,
            Op::Cast(CastOp::Bitcast) => self.bitcast(value),
            Op::Cast(CastOp::Trunc) => self.truncate(value),
            Op::Cast(op) => self.extend(value, op == CastOp::SExt),
            Op::Select => self.choose(value),
            Op::Freeze if self.flow.uniformity.is_escape(value) => self.escape(value),
            Op::Freeze => self.freeze(value),
            Op::BuildVector => self.build_vector(value),
            Op::Extract => self.extract(value),
            Op::Insert => self.insert(value),
            Op::PtrAdd => self.pointer_add(value)?,
            Op::Alloca { align_log2 } => self.alloca(value, 1 << align_log2)?,
            Op::Load(memory) => self.load(value, memory)?,
            Op::Store(memory) => self.store(value, memory)?,
            Op::Atomic(op, memory) => self.atomic(value, Some(op), memory)?,
            Op::CmpXchg(memory) => self.atomic(value, None, memory)?,
            Op::Fence(memory) => self.fence(memory),
            Op::Call(_) | Op::CallIndirect => self.call(value)?,
            Op::Result(number) => self.buffers.slots[value.index()] = self.buffers.later_results[&(args[0], number)],
            Op::Intrinsic(intrinsic) => self.intrinsic(value, intrinsic)?,
            Op::InlineAsm(index) => self.inline_asm(value, &self.func.inline_asms[index as usize])?,
            Op::Matrix(op) => self.matrix(value, op)?,
            _ => return Err(self.cannot_select(value)),
        }
        Ok(())
    }

    fn args(&self, value: Value) -> &'a [Value] {
        self.func.args(value)
    }

    /// The bits of an IR constant.
    fn constant(&self, value: Value) -> Option<u64> {
        self.func.as_constant(value).map(|bits| bits as u64)
    }

    /// An argument that the verifier has found to be constant.
    fn immediate(&self, value: Value, index: usize) -> u32 {
        self.constant(self.args(value)[index]).unwrap_or_default() as u32
    }

    fn is_uniform(&self, value: Value) -> bool {
        !self.flow.uniformity.is_divergent(value)
    }

    /// Whether folding `value` into the current instruction makes it unnecessary, and repeats no work in a loop.
    fn can_fold(&self, value: Value) -> bool {
        self.flow.uniformity.has_one_use(value) && self.flow.uniformity.defined_at(value) == self.at
    }

    fn unsupported(&self, message: impl Into<String>) -> Error {
        Error::unsupported(self.loc, message)
    }

    fn cannot_select(&self, value: Value) -> Error {
        let (op, ty) = (self.func.op(value), self.func.ty(value));
        self.unsupported(format!("{} has no instruction for {op:?} of type {ty}", self.target.name))
    }

    fn new_vreg(&mut self, is_vector: bool) -> VReg {
        self.out.new_vreg(is_vector)
    }
}
