//! Addresses and memory accesses.

use wavelift_ir::{
    AddrSpace, AtomicOp, BinaryOp, Builder, CastOp, Flags, Function, IntCond, MemFlags, Memory, Op, Ordering, Scope,
    Type, Value,
};

use super::cursor::shorten;
use super::types::Ty;
use super::{Reader, Result, Values};
use crate::names;

impl Reader<'_> {
    /// `getelementptr`: one addition for each variable index, and one for each run of constant ones.
    pub(super) fn element_pointer(&mut self) -> Result<Value> {
        let flags = self.flags;
        let mut ty = self.value_type()?;
        let mut pointer = self.next_typed_value()?;
        let offset_type = match self.func.ty(pointer).addr_space() {
            Some(AddrSpace::BufferResource) => return Err(self.unsupported("`getelementptr` on a buffer resource")),
            Some(space) => space.offset_type(),
            None => return Err(self.invalid("`getelementptr` needs a pointer")),
        };
        let (mut pending, mut outermost) = (0u128, true);
        while self.cursor.eat_operand_comma() {
            self.cursor.eat_word("inrange");
            let index = self.typed_value()?;
            let (index_type, lanes) = (self.func.ty(index), self.func.ty(pointer).lanes);
            let fits = index_type.is_int() && (index_type.lanes == lanes || index_type.lanes.min(lanes) == 1);
            self.require(fits, "an index must be an integer, or one for each lane")?;
            if index_type.lanes > lanes {
                pointer = self.splat(pointer, index_type.lanes);
            }
            let constant = self.uniform_constant(index).map(|bits| index_type.sign_extend(bits) as u128);
            let element = if std::mem::take(&mut outermost) { Some(ty) } else { self.types.element(ty) };
            let Some(element) = element else {
                let field = constant.and_then(|position| self.types.member(ty, position.try_into().ok()?));
                let field = field.ok_or_else(|| self.invalid("an index does not name a field of the structure"))?;
                (ty, pending) = (field.ty, pending.wrapping_add(field.offset.into()));
                continue;
            };
            ty = element;
            let stride = self.types.layout(ty).size;
            match constant {
                Some(count) => pending = pending.wrapping_add(count.wrapping_mul(stride.into())),
                None if stride == 0 => {}
                None => {
                    pointer = self.add_constant(pointer, offset_type, std::mem::take(&mut pending));
                    self.flags = flags & (Flags::NUW | Flags::NSW);
                    let mut bytes = self.scale(index, offset_type.with_lanes(index_type.lanes), stride);
                    self.flags = flags;
                    if index_type.lanes < lanes {
                        bytes = self.splat(bytes, lanes);
                    }
                    pointer = self.build().ptr_add(pointer, bytes);
                }
            }
        }
        Ok(self.add_constant(pointer, offset_type, pending))
    }

    /// The bits of a constant that is the same in every lane.
    fn uniform_constant(&self, value: Value) -> Option<u128> {
        match (self.func.op(value), self.func.args(value)) {
            (Op::BuildVector, [first, rest @ ..]) if rest.iter().all(|lane| lane == first) => {
                self.func.as_constant(*first)
            }
            _ => self.func.as_constant(value),
        }
    }

    fn add_constant(&mut self, pointer: Value, offset_type: Type, bytes: u128) -> Value {
        if bytes & offset_type.element_mask() == 0 {
            return pointer;
        }
        let bytes = self.splat_bits(offset_type.with_lanes(self.func.ty(pointer).lanes), bytes);
        self.build().ptr_add(pointer, bytes)
    }

    fn scale(&mut self, index: Value, ty: Type, stride: u64) -> Value {
        let extends = self.func.ty(index).bits() < ty.bits();
        let mut build = self.build();
        if extends {
            build.flags = Flags::empty();
        }
        let index = build.resize(ty, index, true);
        let (op, operand) = match stride {
            1 => return index,
            _ if stride.is_power_of_two() && stride < 1 << 31 => (BinaryOp::Shl, stride.ilog2().into()),
            _ => (BinaryOp::Mul, stride),
        };
        let operand = self.splat_bits(ty, operand.into());
        self.build().binary(op, index, operand)
    }

    pub(super) fn stack_bytes(&mut self, bytes: u128) -> Result<Value> {
        if bytes >= 1 << 31 {
            return Err(self.limit("a stack object is 2 GiB or more"));
        }
        Ok(self.func.constant(Type::I32, bytes))
    }

    pub(super) fn alloca(&mut self) -> Result<Value> {
        self.value_attributes()?;
        let ty = self.value_type()?;
        let layout = self.types.layout(ty);
        let (mut count, mut align, mut space) = (None, self.types.preferred_align(ty), AddrSpace::Flat);
        while self.cursor.eat_operand_comma() {
            match self.cursor.peek_word() {
                "align" => align = self.cursor.expect_word("align").and_then(|()| self.alignment())?,
                "addrspace" => space = self.address_space()?,
                _ => count = Some(self.typed_value()?),
            }
        }
        self.require(matches!(space, AddrSpace::Flat | AddrSpace::Private), "an alloca is in address space 5")?;
        let count = count.unwrap_or_else(|| self.func.constant(Type::I32, 1));
        let count_type = self.func.ty(count);
        self.require(count_type.is_int() && !count_type.is_vector(), "an alloca's count must be an integer")?;
        let bytes = match self.func.as_constant(count) {
            Some(count) => self.stack_bytes(count.saturating_mul(layout.size.into()))?,
            None => {
                let count = self.build().resize(Type::I32, count, false);
                self.scale(count, Type::I32, layout.size)
            }
        };
        // A masked access may have split LLVM's entry block, whose objects of fixed size belong in our first.
        let is_fixed = self.body.label == Function::ENTRY && self.func.as_constant(bytes).is_some();
        let block = if is_fixed { Function::ENTRY } else { self.block };
        let op = Op::Alloca { align_log2: align.ilog2() as u8 };
        let slot = Builder { block, ..self.build() }.push(op, Type::ptr(AddrSpace::Private), &[bytes]);
        Ok(self.build().cast(CastOp::AddrSpace, Type::ptr(space), slot))
    }

    pub(super) fn check_pointer(&self, pointer: Value) -> Result<()> {
        let ty = self.func.ty(pointer);
        self.require(ty.addr_space().is_some() && !ty.is_vector(), "an access to memory needs a pointer")
    }

    #[inline]
    fn pointer(&mut self) -> Result<Value> {
        let pointer = self.typed_value()?;
        self.check_pointer(pointer).map(|()| pointer)
    }

    #[inline]
    fn volatility(&mut self) -> Memory {
        let flags = if self.cursor.eat_word("volatile") { MemFlags::VOLATILE } else { MemFlags::empty() };
        Memory { flags, ..Memory::default() }
    }

    fn scope_and_ordering(&mut self, memory: &mut Memory) -> Result<()> {
        if self.cursor.eat_word("syncscope") {
            self.cursor.expect(b'(')?;
            let (at, name) = (self.cursor.at(), self.cursor.string()?);
            // A `one-as` scope orders less, so the full one serves.
            memory.scope = match name.strip_suffix("one-as").map_or(name, |name| name.trim_end_matches('-')) {
                "cluster" => Scope::Agent,
                scope => names::lookup(names::SCOPES, scope)
                    .ok_or_else(|| self.cursor.unsupported_at(at, format_args!("the scope {:?}", shorten(name))))?,
            };
            self.cursor.expect(b')')?;
        }
        memory.ordering = self.ordering()?;
        Ok(())
    }

    fn ordering(&mut self) -> Result<Ordering> {
        let ordering = self.cursor.eat_known(|word| names::lookup(names::ORDERINGS, word));
        ordering.ok_or_else(|| self.cursor.expected("an ordering, such as `monotonic`"))
    }

    /// The end of an access: its ordering if it is atomic, and its alignment.
    #[inline]
    fn finish_access(&mut self, mut memory: Memory, atomic: bool, natural: u64) -> Result<Memory> {
        if atomic {
            self.scope_and_ordering(&mut memory)?;
        }
        let mut align = natural;
        if self.cursor.eat_operand_comma() {
            self.cursor.expect_word("align")?;
            align = self.alignment()?;
        }
        Ok(Memory { align_log2: align.ilog2() as u8, ..memory })
    }

    pub(super) fn load(&mut self, results: &mut Values) -> Result<()> {
        let (atomic, memory) = (self.cursor.eat_word("atomic"), self.volatility());
        let ty = self.value_type()?;
        self.cursor.expect(b',')?;
        let pointer = self.pointer()?;
        let memory = self.finish_access(memory, atomic, self.types.layout(ty).align)?;
        match ty {
            Ty::Simple(ty) => results.push(self.build().load(ty, pointer, memory)),
            Ty::Aggregate(_) => *results = self.load_members(ty, pointer, memory)?,
        }
        Ok(())
    }

    fn member_pointer(&mut self, pointer: Value, offset: u64) -> Value {
        let mut build = self.build();
        build.flags = Flags::INBOUNDS | Flags::NSW | Flags::NUW;
        build.ptr_add_imm(pointer, offset as i64)
    }

    pub(super) fn load_members(&mut self, ty: Ty, pointer: Value, memory: Memory) -> Result<Values> {
        self.require(memory.ordering == Ordering::NotAtomic, "an aggregate cannot be loaded atomically")?;
        let leaves = self.leaves(ty)?;
        let load = |&(ty, offset)| {
            let pointer = self.member_pointer(pointer, offset);
            self.build().load(ty, pointer, memory.at_offset(offset))
        };
        Ok(leaves.iter().map(load).collect())
    }

    pub(super) fn store(&mut self) -> Result<()> {
        let (atomic, memory) = (self.cursor.eat_word("atomic"), self.volatility());
        let (ty, values) = self.typed_values()?;
        self.cursor.expect(b',')?;
        let pointer = self.pointer()?;
        let memory = self.finish_access(memory, atomic, self.types.layout(ty).align)?;
        if let Ty::Simple(_) = ty {
            self.build().store(pointer, values[0], memory);
            return Ok(());
        }
        self.require(!atomic, "an aggregate cannot be stored atomically")?;
        for (&(_, offset), value) in self.leaves(ty)?.iter().zip(values) {
            let pointer = self.member_pointer(pointer, offset);
            self.build().store(pointer, value, memory.at_offset(offset));
        }
        Ok(())
    }

    pub(super) fn fence(&mut self) -> Result<()> {
        let mut memory = Memory::default();
        self.scope_and_ordering(&mut memory)?;
        self.require(memory.ordering > Ordering::Relaxed, "a fence must acquire or release")?;
        self.build().push(Op::Fence(memory), Type::VOID, &[]);
        Ok(())
    }

    pub(super) fn atomic_rmw(&mut self) -> Result<Value> {
        let memory = self.volatility();
        let op = self.cursor.eat_known(|word| names::lookup(names::ATOMICS, word));
        let op = op.ok_or_else(|| self.cursor.expected("an atomic operation"))?;
        let (pointer, value) = (self.pointer()?, self.next_typed_value()?);
        let memory = self.finish_access(memory, true, self.func.ty(value).bytes().next_power_of_two().into())?;
        self.atomic(op, pointer, value, memory)
    }

    pub(super) fn atomic(&mut self, op: AtomicOp, pointer: Value, value: Value, mut memory: Memory) -> Result<Value> {
        let ty = self.func.ty(value);
        let on_floats = op.is_float();
        if op != AtomicOp::Xchg && !if on_floats { ty.is_float() } else { ty.is_int() && !ty.is_vector() } {
            return Err(self.invalid(format!("this atomic operation does not take {ty}")));
        }
        if on_floats {
            memory.flags |= self.body.extras.atomic_flags;
        }
        Ok(self.build().push(Op::Atomic(op, memory), ty, &[pointer, value]))
    }

    pub(super) fn compare_exchange(&mut self) -> Result<[Value; 2]> {
        self.cursor.eat_word("weak");
        let mut memory = self.volatility();
        let (pointer, expected, new) = (self.pointer()?, self.next_typed_value()?, self.next_typed_value()?);
        let ty = self.func.ty(new);
        let fits = self.func.ty(expected) == ty && !ty.is_float() && !ty.is_vector();
        self.require(fits, "`cmpxchg` takes two integers or pointers of one type")?;
        self.scope_and_ordering(&mut memory)?;
        // One ordering must serve for both success and failure.
        memory.ordering = match (memory.ordering, self.ordering()?) {
            (Ordering::Release, Ordering::Acquire) => Ordering::AcqRel,
            (success, failure) => success.max(failure),
        };
        let memory = self.finish_access(memory, false, ty.bytes().next_power_of_two().into())?;
        let mut build = self.build();
        let old = build.push(Op::CmpXchg(memory), ty, &[pointer, expected, new]);
        Ok([old, build.icmp(IntCond::Eq, old, expected)])
    }
}
