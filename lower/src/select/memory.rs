//! Loads and stores.

use wavelift_ir::{self as ir, AddrSpace, CastOp, Flags, Intrinsic, MemFlags, Memory, Value};
use wavelift_isa::{Access, Counters, Inst, Op, Operand, Part, Space};

use super::address::Address;
use super::{Content, Result, Rules, Selector, Src, Word, Words};

/// The scalar cache does not see vector stores, so a store could overtake a scalar load of the same memory.
#[derive(Default)]
pub(super) struct ScalarLoads {
    /// The alias sets of scalar loads from memory that is written later, and whether the block has waited since.
    exposed: Vec<u16>,
    waited: bool,
    /// Whether the function may have any such load, once that has been asked.
    occur: Option<bool>,
}

impl ScalarLoads {
    pub fn enter_block(&mut self) {
        self.waited = false;
    }
}

/// The widest vector access, in words.
const MAX_WORDS: usize = 4;

/// Whether a load is 1 or 2 bytes and so how it extends them, or else a number of words.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    pub first_word: usize,
    pub bytes: u32,
}

impl Piece {
    pub fn words(self) -> std::ops::Range<usize> {
        self.first_word..self.first_word + self.bytes.div_ceil(4) as usize
    }

    pub fn offset(self) -> u32 {
        4 * self.first_word as u32
    }
}

/// Splits an access into those that single instructions can make.
pub(super) fn pieces(space: Space, bytes: u32, memory: Memory) -> impl Iterator<Item = Piece> {
    let mut done = 0;
    std::iter::from_fn(move || {
        let most = (bytes - done).min(4 * MAX_WORDS as u32);
        // LDS takes any alignment, but is slow unless a wide access is aligned to its size.
        let bytes = match memory.at_offset(done.into()).align() {
            align @ (4 | 8) if space == Space::Lds => most.min(align as u32),
            _ => most,
        };
        let piece = Piece { first_word: done as usize / 4, bytes };
        done += bytes;
        (bytes > 0).then_some(piece)
    })
}

impl Selector<'_> {
    pub(super) fn space_of(&self, pointer: Value) -> Result<Space> {
        match self.func.ty(pointer).addr_space() {
            Some(AddrSpace::Global | AddrSpace::Constant) => Ok(Space::Global),
            Some(AddrSpace::Flat) => Ok(Space::Flat),
            Some(AddrSpace::Local) => Ok(Space::Lds),
            Some(AddrSpace::Private) => Ok(Space::Scratch),
            _ => Err(self.unsupported(format!("memory cannot be accessed through a {}", self.func.ty(pointer)))),
        }
    }

    /// Emits a flat, global, scratch or LDS instruction.
    pub(super) fn access(
        &mut self,
        op: Op,
        space: Space,
        address: Address,
        def: Operand,
        data: &[&[Word]],
    ) -> &mut Inst {
        let mut srcs = [self.vgprs(address.vector), Operand::None, Operand::None];
        for (src, words) in srcs[1..].iter_mut().zip(data) {
            *src = self.registers(words, true);
        }
        // Scratch instructions need scratch to be set up, even in a kernel that has no object of its own.
        if space == Space::Scratch && self.func.attributes.kernel {
            self.out.frame.objects = self.out.frame.objects.max(4);
        }
        if space != Space::Lds {
            srcs[2] = self.sgprs(address.scalar);
        }
        self.push(Inst::new(op, &[def], &srcs).with_imm(address.offset))
    }

    /// How a load of 1 or 2 bytes should extend them.
    pub(super) fn wanted_extension(&self, value: Value) -> (Part, Content) {
        let user = self.flow.uniformity.only_user(value).map(|user| self.func.op(user));
        match self.func.ty(value).bytes() {
            4.. => (Part::Whole, Content::Bits),
            _ if user == Some(ir::Op::Cast(CastOp::SExt)) => (Part::Signed, Content::SignExtended),
            _ => (Part::Whole, Content::ZeroExtended),
        }
    }

    pub(super) fn load(&mut self, value: Value, memory: Memory) -> Result {
        let pointer = self.args(value)[0];
        let space = self.space_of(pointer)?;
        let is_constant = self.func.ty(pointer).addr_space() == Some(AddrSpace::Constant);
        let memory = Memory {
            flags: memory.flags | if is_constant { MemFlags::INVARIANT } else { MemFlags::empty() },
            ..memory
        };
        if let &[_, guard, fallback] = self.args(value) {
            return self.guarded_load(value, memory, guard, fallback);
        }
        let is_unwritten = memory.flags.intersects(MemFlags::INVARIANT | MemFlags::NO_CLOBBER) && memory.is_plain();
        if space == Space::Global
            && is_unwritten
            && self.is_uniform(pointer)
            && self.load_through_scalar_cache(value, memory)
        {
            return Ok(());
        }
        let (part, content) = self.wanted_extension(value);
        let mut words = Words::new();
        self.before_access(space, memory, false);
        for piece in pieces(space, self.func.ty(value).bytes(), memory) {
            let op = Op::load(space, piece.bytes, part).ok_or_else(|| self.cannot_select(value))?;
            let address = self.address(space, pointer, piece.offset());
            let (def, loaded) = self.new_registers(piece.words().len(), true);
            self.access(op, space, address, def, &[]);
            self.describe_access(pointer, memory);
            self.remember_half_load(value);
            self.pair_lds_access();
            words.extend(loaded);
        }
        self.after_access(space, memory, true);
        self.define_as(value, &words, content);
        Ok(())
    }

    /// Tells whether the scalar cache, which reads only what is aligned, and mostly only words, could serve the load.
    fn load_through_scalar_cache(&mut self, value: Value, memory: Memory) -> bool {
        let (pointer, bytes) = (self.args(value)[0], self.func.ty(value).bytes());
        let (base, offset) = self.split_constant64(pointer, Flags::empty());
        let from_aligned = match self.func.op(base) {
            ir::Op::Intrinsic(Intrinsic::DispatchPtr) => Some(0),
            _ => self.within_arguments(base).map(|(_, start)| start),
        };
        let (part, content) = self.wanted_extension(value);
        let narrow = Op::load(Space::Scalar, bytes, part).filter(|&op| bytes < 4 && self.target.has(op));
        let (skew, narrow) = match from_aligned {
            _ if memory.align() >= 4 => (0, None),
            Some(start) if offset >= 0 => ((start + offset) as u32 % 4, None),
            _ if narrow.is_some() && memory.align() >= bytes.into() => (0, narrow),
            _ => return false,
        };
        let unit = if narrow.is_some() { i64::from(bytes) } else { 4 };
        // The hardware may drop the low bits of the base and of the offset apart.
        if skew > 0 && skew + bytes > 4 || from_aligned.is_none() && offset % unit != 0 {
            return false;
        }
        self.note(Rules::SCALAR_LOAD);
        let is_invariant = memory.flags.contains(MemFlags::INVARIANT);
        let (access, alias_set) =
            (if is_invariant { Access::INVARIANT } else { Access::empty() }, self.alias_set_of(pointer));
        let (mut words, count) = (Words::new(), bytes.div_ceil(4) as usize);
        while words.len() < count {
            let left = count - words.len();
            let size = if left == 3 && self.target.has(Op::SLoadB96) { 3 } else { 1 << left.min(16).ilog2() };
            let mut address = self.address(Space::Scalar, pointer, 4 * words.len() as u32);
            address.offset -= skew as i32;
            words.extend(self.scalar_load(address, size, access, alias_set));
        }
        if let Some(op) = narrow {
            self.last().op = op;
        }
        if !is_invariant {
            let loads = &mut self.scalar_loads;
            loads.exposed.extend((!loads.exposed.contains(&alias_set)).then_some(alias_set));
            loads.waited = false;
        }
        if bytes < 4 && narrow.is_none() {
            words[0] = self.bit_field(words[0].into(), 8 * skew, 8 * bytes, part == Part::Signed).word();
        }
        self.define_as(value, &words, content);
        true
    }

    pub(super) fn scalar_load(&mut self, address: Address, count: usize, access: Access, alias_set: u16) -> Words {
        let op = Op::load(Space::Scalar, 4 * count as u32, Part::Whole).expect("the count is that of some scalar load");
        let srcs = [self.sgprs(address.scalar), self.sgprs(address.vector)];
        let (def, words) = self.new_registers(count, false);
        self.push(Inst { access, alias_set, ..Inst::new(op, &[def], &srcs).with_imm(address.offset) });
        words
    }

    /// Lets the scalar loads that a write to `alias_set` could disturb finish first.
    pub(super) fn protect_scalar_loads(&mut self, alias_set: u16) {
        let loads = &mut self.scalar_loads;
        if !loads.waited && loads.exposed.iter().any(|&set| set == alias_set || set == 0 || alias_set == 0) {
            loads.waited = true;
            self.wait(Counters::SCALAR_LOAD);
        }
    }

    /// Lets them finish before a release, after which another wave may write. In a loop, the load may come later.
    pub(super) fn release_scalar_loads(&mut self) {
        let may_be_exposed = |(value, inst): (Value, &ir::Inst)| {
            let ir::Op::Load(Memory { flags, .. }) = inst.op else { return false };
            flags.contains(MemFlags::NO_CLOBBER)
                && !flags.contains(MemFlags::INVARIANT)
                && !self.flow.uniformity.is_divergent(value)
        };
        if !self.open_loops.is_empty()
            && *self.scalar_loads.occur.get_or_insert_with(|| self.func.values.iter().any(may_be_exposed))
        {
            self.wait(Counters::SCALAR_LOAD);
        } else {
            self.protect_scalar_loads(0);
        }
    }

    /// The registers to store, and the part of them. A high half needs no shift.
    pub(super) fn stored_words(&mut self, value: Value) -> (Words, Part) {
        match (self.func.ty(value).bytes() < 4).then(|| self.origin(value)) {
            Some((word, 16)) if word.is_vector() => (Words::from_elem(word, 1), Part::High),
            _ => (self.words(value), Part::Whole),
        }
    }

    pub(super) fn store(&mut self, value: Value, memory: Memory) -> Result {
        let (pointer, data) = (self.args(value)[0], self.args(value)[1]);
        let space = self.space_of(pointer)?;
        let (words, part) = self.stored_words(data);
        if matches!(space, Space::Global | Space::Flat) {
            self.protect_scalar_loads(self.alias_set_of(pointer));
        }
        self.before_access(space, memory, true);
        for piece in pieces(space, self.func.ty(data).bytes(), memory) {
            let op = Op::store(space, piece.bytes, part).ok_or_else(|| self.cannot_select(value))?;
            let address = self.address(space, pointer, piece.offset());
            self.access(op, space, address, Operand::None, &[&words[piece.words()]]);
            self.describe_access(pointer, memory);
            self.pair_lds_access();
        }
        self.after_access(space, memory, false);
        Ok(())
    }

    /// `(global pointer, LDS pointer, bytes, offset, cache policy)`.
    pub(super) fn load_global_to_lds(&mut self, value: Value) -> Result {
        let (args, bytes) = (self.args(value), self.immediate(value, 2));
        let op = self.load_to_lds_opcode(Space::Global, bytes)?;
        // The offset field would move the LDS address too.
        let address = match self.address(Space::Global, args[0], 0) {
            address @ Address { offset: 0, .. } => address,
            _ => Address { vector: self.src(args[0]), scalar: Src::None, offset: 0 },
        };
        let srcs = [self.vgprs(address.vector), Operand::None, self.sgprs(address.scalar)];
        self.load_to_lds(value, Inst::new(op, &[], &srcs), Space::Global)
    }

    pub(super) fn load_to_lds_opcode(&self, space: Space, bytes: u32) -> Result<Op> {
        Op::load_to_lds(space, bytes, Part::Whole)
            .ok_or_else(|| self.unsupported(format!("no load to LDS moves {bytes} bytes")))
    }

    /// Completes and emits `inst` from an intrinsic that ends in an offset and a cache policy.
    pub(super) fn load_to_lds(&mut self, value: Value, mut inst: Inst, space: Space) -> Result {
        let count = self.args(value).len();
        inst.mods.imm = self.immediate(value, count - 2) as i32;
        self.apply_cache_policy(&mut inst, self.args(value)[count - 1]);
        if !self.target.offset_range(space).contains(&inst.mods.imm) {
            return Err(self.unsupported(format!("the offset {} does not fit a load to LDS", inst.mods.imm)));
        }
        let is_asynchronous = matches!(
            self.func.op(value),
            ir::Op::Intrinsic(Intrinsic::BufferLoadLds(true) | Intrinsic::GlobalLoadLds(true))
        );
        inst.access.set(Access::ASYNCHRONOUS, is_asynchronous);
        let destination = self.src(self.args(value)[1]);
        self.write_special(Operand::reg(wavelift_isa::Reg::M0, 1), destination);
        self.push(Inst { glued: true, ..inst });
        self.wait_if_volatile(value, Counters::VECTOR_LOAD);
        Ok(())
    }
}
