//! Buffer resources and the accesses through them.

use wavelift_ir::{AtomicOp, BinaryOp, Memory, Value};
use wavelift_isa::{Access, Cache, Counters, Features, Flags, Inst, Kind, Op, Operand, Reg, Space};

use super::memory::pieces;
use super::words::word_count;
use super::{Result, Selector, Src, Word, Words};

const VOLATILE_POLICY: u32 = 1 << 31;

impl Selector<'_> {
    /// `(pointer, stride, size, flags)`.
    pub(super) fn make_resource(&mut self, value: Value) {
        let args = self.args(value);
        let [pointer, stride, size, flags] = self.srcs(args);
        let high = self.bit_field(pointer.high(), 0, 16, false);
        let stride = self.shift32(BinaryOp::Shl, stride, Src::imm(16));
        let high = self.bitwise32(BinaryOp::Or, high, stride);
        let mut words = [pointer, high, size, flags];
        if self.is_uniform(value) {
            words = words.map(|word| self.in_sgprs(word.low()));
        }
        // Constant words get their registers here, once, rather than at each access.
        let words = words
            .map(|word| if word.is_vector() { word.word() } else { Word::Reg(self.own_register(word.word(), false)) });
        self.define_words(value, &words);
    }

    /// The instruction for `operands`, which are a resource, a vector offset and a scalar offset.
    fn buffer_access(&mut self, op: Op, [resource, vector, scalar]: [Value; 3], extra: Option<u32>) -> Inst {
        let (base, offset) = match extra {
            Some(extra) => {
                let (base, offset) = self.split_constant32(vector, false);
                self.fit_offset(base, offset + i64::from(extra), self.target.offset_range(Space::Buffer))
            }
            None => (self.src(vector), 0),
        };
        let (resource, scalar) = (self.words(resource), self.src(scalar));
        let scalar = match scalar.constant().and_then(|bits| self.target.constant(op, 3, bits)) {
            Some(constant) => constant,
            None if scalar == Src::ZERO && self.target.supports(Features::NULL_REGISTER) => Operand::reg(Reg::NULL, 1),
            None => self.sgprs(scalar),
        };
        let address = if base == Src::ZERO { Operand::None } else { self.vgprs(base) };
        let mut inst =
            Inst::new(op, &[], &[address, Operand::None, self.registers(&resource, false), scalar]).with_imm(offset);
        inst.mods.cache.set(Cache::OFFEN, base != Src::ZERO);
        inst
    }

    /// For an intrinsic that ends in a resource, two offsets and a cache policy.
    fn buffer_piece(&mut self, value: Value, op: Op, offset: u32) -> Inst {
        let args = self.args(value);
        let [resource, vector, scalar, policy] = std::array::from_fn(|index| args[args.len() - 4 + index]);
        let mut inst = self.buffer_access(op, [resource, vector, scalar], Some(offset));
        self.apply_cache_policy(&mut inst, policy);
        inst
    }

    fn policy_bits(&self, policy: Value) -> u32 {
        self.constant(policy).unwrap_or_default() as u32
    }

    pub(super) fn apply_cache_policy(&self, inst: &mut Inst, policy: Value) {
        let policy = self.policy_bits(policy);
        inst.mods.cache |= self.target.cache_policy(policy);
        if policy & VOLATILE_POLICY != 0 {
            inst.access |= Access::ORDERED;
            // As in LLVM, it changes no cache bit of an atomic.
            if !inst.op.is(Flags::ATOMIC) {
                let stores = matches!(inst.op.kind(), Kind::Store { .. });
                inst.mods.cache |= self.target.memory_model().volatile[usize::from(stores)];
            }
        }
    }

    /// For an intrinsic that ends in a cache policy. Volatile accesses complete one by one.
    pub(super) fn wait_if_volatile(&mut self, value: Value, counters: Counters) {
        if self.args(value).last().is_some_and(|&policy| self.policy_bits(policy) & VOLATILE_POLICY != 0) {
            self.wait(counters);
        }
    }

    fn odd_size(&self, data: Value) -> wavelift_ir::Error {
        self.unsupported(format!(
            "a buffer intrinsic moves 1, 2 or a multiple of 4 bytes, not a {}",
            self.func.ty(data)
        ))
    }

    pub(super) fn buffer_load(&mut self, value: Value) -> Result {
        let (part, content) = self.wanted_extension(value);
        let mut words = Words::new();
        for piece in pieces(Space::Buffer, self.func.ty(value).bytes(), Memory::default()) {
            let op = Op::load(Space::Buffer, piece.bytes, part).ok_or_else(|| self.odd_size(value))?;
            let inst = self.buffer_piece(value, op, piece.offset());
            let (def, loaded) = self.new_registers(piece.words().len(), true);
            self.push(inst).defs[0] = def;
            words.extend(loaded);
        }
        self.wait_if_volatile(value, Counters::VECTOR_LOAD);
        self.define_as(value, &words, content);
        Ok(())
    }

    pub(super) fn buffer_store(&mut self, value: Value) -> Result {
        let data = self.args(value)[0];
        let (words, part) = self.stored_words(data);
        self.protect_scalar_loads(0);
        for piece in pieces(Space::Buffer, self.func.ty(data).bytes(), Memory::default()) {
            let op = Op::store(Space::Buffer, piece.bytes, part).ok_or_else(|| self.odd_size(data))?;
            let mut inst = self.buffer_piece(value, op, piece.offset());
            inst.srcs[1] = self.registers(&words[piece.words()], true);
            self.push(inst);
        }
        self.wait_if_volatile(value, Counters::VECTOR_STORE);
        Ok(())
    }

    /// The old value comes back in the registers of the data.
    pub(super) fn buffer_atomic(&mut self, value: Value, op: Option<AtomicOp>) -> Result {
        let args = self.args(value);
        let (opcode, returns) = self.choose_atomic(value, Space::Buffer, op)?;
        let data: Words = args[..args.len() - 4].iter().flat_map(|&arg| self.words(arg)).collect();
        self.protect_scalar_loads(0);
        let mut inst = self.buffer_piece(value, opcode, 0);
        inst.mods.cache.set(Cache::GLC, returns);
        inst.srcs[1] = self.registers(&data, true);
        let mut encoded = inst;
        if returns {
            let (def, old) = self.new_registers(data.len(), true);
            // The result overwrites the data, so the allocator must give both the same registers.
            (inst.defs[0], inst.old) = (def, std::mem::take(&mut inst.srcs[1]));
            let old = &old[..word_count(self.func.ty(value))];
            encoded.defs[0] = self.registers(old, true);
            self.define_words(value, old);
        }
        self.push(Inst { access: Access::ORDERED, ..inst });
        self.require_encoding(&encoded);
        self.set_mode(value);
        Ok(())
    }

    /// `(resource, LDS pointer, bytes, vector offset, scalar offset, offset, cache policy)`.
    pub(super) fn load_buffer_to_lds(&mut self, value: Value) -> Result {
        let args = self.args(value);
        let op = self.load_to_lds_opcode(Space::Buffer, self.immediate(value, 2))?;
        let inst = self.buffer_access(op, [args[0], args[3], args[4]], None);
        self.load_to_lds(value, inst, Space::Buffer)
    }
}
