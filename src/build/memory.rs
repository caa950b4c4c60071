//! Addresses, loads, stores and atomics.

use wavelift_ir::{self as ir, Intrinsic, MemFlags, Memory, Op};

use super::{FunctionBuilder, Global, Promise, Type, Value};
use crate::mirror::mirror;

mirror! {
    /// How an atomic access orders others, as in C++.
    Ordering for ir::Ordering {
        /// It orders none.
        Relaxed,
        /// Later accesses stay after it.
        Acquire,
        /// Earlier accesses stay before it.
        Release,
        /// Both.
        AcqRel,
        /// Both, and all such accesses have one order.
        SeqCst,
    }
}

mirror! {
    /// Who must see an atomic access in order. A narrower scope is cheaper.
    Scope for ir::Scope {
        /// The wave.
        Wave,
        /// The workgroup.
        Workgroup,
        /// The GPU.
        Agent,
        /// The host and every GPU.
        System,
    }
}

mirror! {
    /// What an atomic does to memory.
    AtomicOp for ir::AtomicOp {
        /// Replaces it.
        Xchg,
        /// Adds an integer.
        Add,
        /// Subtracts an integer.
        Sub,
        /// `&`.
        And,
        /// `|`.
        Or,
        /// `^`.
        Xor,
        /// Keeps the greater, signed.
        SMax,
        /// Keeps the lesser, signed.
        SMin,
        /// Keeps the greater, unsigned.
        UMax,
        /// Keeps the lesser, unsigned.
        UMin,
        /// Adds a float.
        FAdd,
        /// Keeps the greater float.
        FMax,
        /// Keeps the lesser float.
        FMin,
    }
}

/// How memory is accessed. The default is a plain access, aligned to the largest power of two that divides its size,
/// up to 16.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Access {
    align: Option<u32>,
    memory: Memory,
}

impl Access {
    /// An atomic access.
    pub fn atomic(ordering: Ordering, scope: Scope) -> Access {
        Access { align: None, memory: Memory { ordering: ordering.inner(), scope: scope.inner(), ..Memory::default() } }
    }

    /// The address is a multiple of this power of two.
    pub fn align(self, bytes: u32) -> Access {
        Access { align: Some(bytes), ..self }
    }

    /// It must happen, exactly as written.
    pub fn volatile(self) -> Access {
        self.with(MemFlags::VOLATILE)
    }

    /// The data is not worth caching.
    pub fn nontemporal(self) -> Access {
        self.with(MemFlags::NONTEMPORAL)
    }

    /// Nothing writes this memory while the kernel runs.
    pub fn invariant(self) -> Access {
        self.with(MemFlags::INVARIANT)
    }

    /// The memory is this GPU's own and coarse-grained, as from `hipMalloc`. More atomics are then one instruction.
    pub fn device_memory(self) -> Access {
        self.with(MemFlags::NO_FINE_GRAINED | MemFlags::NO_REMOTE)
    }

    fn with(mut self, flags: MemFlags) -> Access {
        self.memory.flags |= flags;
        self
    }
}

/// # Memory
impl FunctionBuilder<'_> {
    /// A pointer to a variable, in its own address space.
    pub fn address(&mut self, global: Global) -> Value {
        if global.owner != self.module.owner {
            return self.invalid("the variable belongs to another module");
        }
        let ty = ir::Type::ptr(self.module.module.globals[global.id].space);
        let address = self.func().create(Op::Address(ir::Symbol::Global(global.id)), ty, &[]);
        self.handle(address)
    }

    /// A private pointer to `count` elements that last until the function returns, usable in every block.
    ///
    /// A slot that is only loaded and stored becomes registers. So a front end can keep its mutable variables in
    /// slots, and leave block parameters to wavelift.
    pub fn stack_slot(&mut self, element: Type, count: u32) -> Value {
        let Some(bytes) = element.bytes().checked_mul(count) else {
            return self.invalid(format!("a slot of {count} {element} does not fit the address space"));
        };
        let (align_log2, bytes) = (self.memory(element.0, Access::default()).align_log2, self.i32(bytes as i32));
        self.push_to(ir::Function::ENTRY, Op::Alloca { align_log2 }, ir::Type::ptr(ir::AddrSpace::Private), &[bytes])
    }

    /// The pointer plus a number of bytes: an `I64` if the pointer has 64 bits, and otherwise an `I32`.
    pub fn ptr_add(&mut self, pointer: Value, bytes: Value) -> Value {
        self.push(Op::PtrAdd, pointer.ty, &[pointer, bytes])
    }

    /// `&array[index]`, for elements of type `element` and an unsigned index of any width. It promises that the result
    /// is within the allocation, or just past its end.
    pub fn element(&mut self, array: Value, element: Type, index: Value) -> Value {
        let Some(space) = array.ty.addr_space() else {
            return self.invalid(format!("an array needs a pointer, not {}", array.ty));
        };
        let offset_type = Type(space.offset_type());
        let index = match index.ty.bits().cmp(&offset_type.0.bits()) {
            std::cmp::Ordering::Less => self.zext(offset_type, index),
            std::cmp::Ordering::Equal => index,
            std::cmp::Ordering::Greater => self.trunc(offset_type, index),
        };
        let size = self.constant(offset_type, element.bytes().into());
        let offset = self.mul(index, size);
        let pointer = self.ptr_add(array, offset);
        self.promise(offset, Promise::NoUnsignedWrap);
        self.promise(pointer, Promise::NoUnsignedWrap);
        self.promise(pointer, Promise::InBounds);
        pointer
    }

    /// Loads with the default [`Access`].
    pub fn load(&mut self, ty: Type, pointer: Value) -> Value {
        self.load_with(ty, pointer, Access::default())
    }

    /// Loads.
    pub fn load_with(&mut self, ty: Type, pointer: Value, access: Access) -> Value {
        let memory = self.memory(ty.0, access);
        self.push(Op::Load(memory), ty.0, &[pointer])
    }

    /// Stores with the default [`Access`].
    pub fn store(&mut self, pointer: Value, value: Value) {
        self.store_with(pointer, value, Access::default());
    }

    /// Stores.
    pub fn store_with(&mut self, pointer: Value, value: Value, access: Access) {
        let memory = self.memory(value.ty, access);
        self.push(Op::Store(memory), ir::Type::VOID, &[pointer, value]);
    }

    /// Changes memory in one step, and gives what it held. The access must be [atomic](Access::atomic).
    pub fn atomic(&mut self, op: AtomicOp, pointer: Value, value: Value, access: Access) -> Value {
        let memory = self.memory(value.ty, access);
        self.push(Op::Atomic(op.inner(), memory), value.ty, &[pointer, value])
    }

    /// Stores `new` if memory holds `expected`, and gives what it held. The access must be [atomic](Access::atomic).
    pub fn cmpxchg(&mut self, pointer: Value, expected: Value, new: Value, access: Access) -> Value {
        let memory = self.memory(new.ty, access);
        self.push(Op::CmpXchg(memory), new.ty, &[pointer, expected, new])
    }

    /// Orders the accesses around it.
    pub fn fence(&mut self, ordering: Ordering, scope: Scope) {
        self.push(Op::Fence(Access::atomic(ordering, scope).memory), ir::Type::VOID, &[]);
    }

    /// Waits for the whole workgroup, and makes its earlier writes visible to it: HIP's `__syncthreads`.
    pub fn sync_workgroup(&mut self) {
        self.fence(Ordering::Release, Scope::Workgroup);
        self.push(Op::Intrinsic(Intrinsic::Barrier), ir::Type::VOID, &[]);
        self.fence(Ordering::Acquire, Scope::Workgroup);
    }

    fn memory(&mut self, ty: ir::Type, access: Access) -> Memory {
        let align = access.align.unwrap_or(1 << ty.bytes().trailing_zeros().min(4));
        if !align.is_power_of_two() {
            self.invalid(format!("the alignment {align} is not a power of two"));
        }
        Memory { align_log2: align.trailing_zeros() as u8, ..access.memory }
    }
}
