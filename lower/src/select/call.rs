//! Calls, and a callee's entry and return.
//!
//! The SGPRs carry the launch state, each part in a fixed place. `v0` has the packed work-item id, and the arguments
//! follow it; results start at `v0`. Words that do not fit go through a buffer in the caller's frame, whose address
//! takes the last register.

use wavelift_ir::{self as ir, Function, Symbol, Type, Value};
use wavelift_isa::{Access, Inst, ModeNeed, Op, Space};

use super::pointer::argument_alias_set;
use super::words::word_count;
use super::{Content, Result, Selector, Src, Word, Words};
use crate::abi::Inputs;
use crate::modes::mode_need;

/// The most words of arguments, and of results, that travel in registers.
const IN_REGISTERS: usize = 62;

/// What each SGPR holds.
const LAUNCH_STATE: [(Inputs, usize); 8] = [
    (Inputs::DISPATCH_PTR, 2),
    (Inputs::QUEUE_PTR, 2),
    (Inputs::HIDDEN_ARGUMENTS, 2),
    (Inputs::DISPATCH_ID, 2),
    (Inputs::WORKGROUP_X, 1),
    (Inputs::WORKGROUP_Y, 1),
    (Inputs::WORKGROUP_Z, 1),
    (Inputs::DYNAMIC_LDS, 1),
];

const WORKITEM_IDS: Inputs = Inputs::WORKITEM_X.union(Inputs::WORKITEM_Y).union(Inputs::WORKITEM_Z);

fn total_words(types: impl IntoIterator<Item = Type>) -> usize {
    types.into_iter().map(word_count).sum()
}

impl Selector<'_> {
    pub(super) fn enter_callee(&mut self, inputs: Inputs) {
        let (mut sgprs, mut vgprs) = (Vec::new(), Vec::new());
        let state = LAUNCH_STATE.map(|(input, words)| {
            Src::of(&self.take_input(&mut sgprs, if inputs.contains(input) { words } else { 0 }, false))
        });
        let [dispatch_ptr, queue_ptr, hidden_arguments, dispatch_id, x, y, z, dynamic_lds] = state;
        let ids = self.take_input(&mut vgprs, inputs.intersects(WORKITEM_IDS).into(), true);
        self.inputs = super::entry::InputRegisters {
            dispatch_ptr,
            queue_ptr,
            dispatch_id,
            // As in LLVM, only a kernel has one.
            kernarg_ptr: Src::imm64(0),
            hidden_arguments: (hidden_arguments, 0),
            workgroup_id: [x, y, z],
            workitem_id: [Src::None; 3],
            packed_workitem_id: Src::of(&ids),
            dynamic_lds,
        };
        let count = total_words(self.func.params.iter().map(|param| param.ty));
        let mut words = self.take_input(&mut vgprs, count.min(IN_REGISTERS), true);
        let overflows = count.max(total_words(self.func.results.iter().copied())) > IN_REGISTERS;
        self.overflow_buffer = Src::of(&self.take_input(&mut vgprs, overflows.into(), true));
        self.define_entry(&sgprs, &vgprs);
        self.unpack_workitem_ids(3 * ids.len());
        self.load_overflow(self.overflow_buffer, &mut words, count);
        let mut rest = &words[..];
        for (index, &param) in self.func.blocks[Function::ENTRY].params.iter().enumerate() {
            let (own, others) = rest.split_at(word_count(self.func.ty(param)));
            self.define_words(param, own);
            if self.func.ty(param).addr_space().is_some() {
                self.slot_mut(param).alias_set = argument_alias_set(index, self.func.params[index].noalias);
            }
            rest = others;
        }
    }

    fn load_overflow(&mut self, buffer: Src, words: &mut Words, count: usize) {
        while words.len() < count {
            let address = self.scratch_address(buffer, 4 * (words.len() - IN_REGISTERS) as i64);
            let (def, loaded) = self.new_registers(1, true);
            self.access(Op::ScratchLoadB32, Space::Scratch, address, def, &[]);
            words.extend(loaded);
        }
    }

    /// The words of `values` that go in registers. The others are stored to `buffer`.
    fn pass(&mut self, values: &[Value], buffer: Src) -> Words {
        let mut words: Words = values.iter().flat_map(|&value| self.data_words(value)).collect();
        for (index, &word) in words.iter().skip(IN_REGISTERS).enumerate() {
            let address = self.scratch_address(buffer, 4 * index as i64);
            self.access(Op::ScratchStoreB32, Space::Scratch, address, Default::default(), &[&[word]]);
        }
        words.truncate(IN_REGISTERS);
        words
    }

    pub(super) fn call(&mut self, value: Value) -> Result {
        let (callee, args) = match self.func.op(value) {
            ir::Op::Call(id) => {
                self.out.calls.direct.extend(self.linkage.symbol(Symbol::Function(id)));
                (self.symbol_address(Symbol::Function(id)), self.args(value))
            }
            _ => {
                self.out.calls.indirect = true;
                (self.src(self.args(value)[0]), &self.args(value)[1..])
            }
        };
        let results = self.result_types(value)?;
        // A call through a pointer need not name the last results, but the callee writes them all the same.
        let unnamed = if self.func.op(value) == ir::Op::CallIndirect { self.linkage.indirect_result_words } else { 0 };
        let result_words = total_words(results.iter().copied()).max(unnamed);
        let buffer = match total_words(args.iter().map(|&arg| self.func.ty(arg))).max(result_words) {
            ..=IN_REGISTERS => Src::None,
            words => self.stack_object(4 * (words - IN_REGISTERS) as u64, 4),
        };
        let inputs = self.linkage.callee_inputs;
        let mut vgprs = Words::new();
        vgprs.extend(inputs.intersects(WORKITEM_IDS).then_some(self.inputs.packed_workitem_id.word()));
        vgprs.extend(self.pass(args, buffer));
        vgprs.extend(buffer.words());
        let sgprs = self.launch_state(inputs);
        let srcs = [self.sgprs(callee), self.registers(&sgprs, false), self.registers(&vgprs, true)];
        let (def, mut words) = self.new_registers(result_words.min(IN_REGISTERS), true);
        let mode = mode_need(self.func.values[value].mode, u8::MAX);
        let sets_rounding = self.linkage.modes.sets_rounding(self.func.op(value));
        self.push(
            Inst { mode, access: Access::ORDERED, ..Inst::new(Op::Call, &[def], &srcs) }.with_imm(sets_rounding.into()),
        );
        self.load_overflow(buffer, &mut words, result_words);
        let mut rest = &words[..];
        for (number, &ty) in (0..).zip(&results) {
            let (own, others) = rest.split_at(word_count(ty));
            self.define_result(value, number, own, Content::Bits);
            rest = others;
        }
        Ok(())
    }

    fn result_types(&self, call: Value) -> Result<Vec<Type>> {
        if let ir::Op::Call(id) = self.func.op(call) {
            return Ok(self.linkage.results[id].clone());
        }
        let mut types = vec![self.func.ty(call)];
        for user in self.flow.uniformity.users(call) {
            if let ir::Op::Result(number) = self.func.op(user) {
                types.resize(types.len().max(usize::from(number) + 1), Type::VOID);
                types[usize::from(number)] = self.func.ty(user);
            }
        }
        if types.len() > 1 && types.contains(&Type::VOID) {
            return Err(
                self.unsupported("a call through a pointer must name every result before the last that it names")
            );
        }
        Ok(types)
    }

    fn launch_state(&mut self, inputs: Inputs) -> Words {
        let own = self.inputs.clone();
        let hidden_arguments = self.hidden_arguments();
        let [x, y, z] = own.workgroup_id;
        let state = [own.dispatch_ptr, own.queue_ptr, hidden_arguments, own.dispatch_id, x, y, z, own.dynamic_lds];
        let passed = LAUNCH_STATE.iter().zip(state).filter(|((input, _), _)| inputs.contains(*input));
        passed.flat_map(|(_, src)| src.words()).collect()
    }

    pub(super) fn hidden_arguments(&mut self) -> Src {
        match self.inputs.hidden_arguments {
            (base, offset) if offset == 0 || base == Src::None => base,
            (base, offset) => self.add64(base, Src::imm64(offset as u64)),
        }
    }

    pub(super) fn leave(&mut self, results: &[Value]) {
        let last = if self.func.attributes.kernel {
            Inst::new(Op::SEndpgm, &[], &[])
        } else {
            let words: Words = self.pass(results, self.overflow_buffer);
            let words: Words = words.iter().map(|&word| if word == Word::Undef { Word::ZERO } else { word }).collect();
            let mode = ModeNeed { dynamic: u8::MAX, ..ModeNeed::default() };
            Inst { mode, ..Inst::new(Op::Return, &[], &[self.registers(&words, true)]) }
        };
        self.push(Inst::new(Op::LanesEnd, &[], &[]));
        self.push(last);
    }
}
