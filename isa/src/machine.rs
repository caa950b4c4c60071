//! Machine IR: what `lower` builds, `regalloc` rewrites and `emit` encodes.
//!
//! Before allocation it is SSA over 32-bit virtual registers, which may be mixed with the special physical ones (VCC,
//! exec, M0, null, the trap temporaries and apertures). A function has two control-flow graphs over the same blocks:
//!
//! - the **wave** graph is where the program counter goes. SGPRs, waits, hazards and MODE follow it;
//! - the **lane** graph is where one work-item goes. VGPRs follow it. Blocks that only move masks are not part of it.
//!
//! Blocks are in layout order: only back edges lead to an earlier block, and the blocks of a loop are adjacent.
//! Critical edges are not split, because a block on a divergent edge would cost exec changes.

use smallvec::SmallVec;

use crate::{Inst, ModeNeed, Operand, Reg, VReg};

/// A block's position in [`Function::blocks`].
pub type BlockId = u32;
/// A symbol's number: the module's functions, then its data.
pub type SymbolId = u32;

/// The first of the two SGPRs in which a call leaves its return address.
pub const RETURN_ADDRESS: Reg = Reg::sgpr(30);
/// The stack pointer is a multiple of this many bytes.
pub const STACK_ALIGN: u32 = 16;
/// The most that [`KernelInputs::user_sgprs`] may be.
pub const MAX_USER_SGPRS: u32 = 16;

#[derive(Clone, Debug, Default)]
pub struct Edges {
    pub preds: SmallVec<[BlockId; 2]>,
    pub succs: SmallVec<[BlockId; 2]>,
}

/// Joins one input for each predecessor: in the lane graph for a VGPR, in the wave graph for an SGPR.
#[derive(Clone, Debug)]
pub struct Phi {
    pub def: VReg,
    /// In the order of `preds`: a virtual register of the same file, a 32-bit constant, or none if undefined.
    pub inputs: SmallVec<[Operand; 2]>,
}

/// A block of the lane graph has one [`crate::Op::LanesBegin`] and, later, one [`crate::Op::LanesEnd`].
///
/// Every wave successor is named by a branch at the very end: `s_branch`, with at most one conditional branch before
/// it. `emit` drops those that fall through. A block with no successor ends in `s_endpgm` or [`crate::Op::Return`].
#[derive(Clone, Debug, Default)]
pub struct Block {
    pub phis: Vec<Phi>,
    pub insts: Vec<Inst>,
    pub wave: Edges,
    pub lane: Edges,
    pub loop_depth: u32,
    /// Whether lanes that entered the function may be parked elsewhere while it runs.
    pub divergent: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Function {
    pub name: String,
    /// How it is launched; none for a function that is called.
    pub kernel: Option<Kernel>,
    pub blocks: Vec<Block>,
    pub vreg_count: u32,
    /// The elements of every [`Operand::Tuple`].
    pub tuples: Vec<VReg>,
    /// The declared mode: MODE holds it on entry to a kernel, where all of it is fixed.
    pub mode: ModeNeed,
    pub frame: Frame,
    pub calls: Calls,
    /// The most registers that launch bounds and attributes allow, AGPRs counted with the VGPRs.
    pub max_vgprs: u32,
    /// The function's own place, if the `loc` of each instruction is to be written as debug information.
    pub debug_loc: Option<u32>,
    /// Filled in by the allocator.
    pub usage: Usage,
}

/// A function's share of scratch memory, for each lane.
#[derive(Clone, Copy, Debug, Default)]
pub struct Frame {
    /// Bytes of stack objects. A kernel's start at scratch address 0.
    pub objects: u32,
    pub align: u32,
    /// Whether it moves the stack pointer by amounts known only at run time.
    pub dynamic: bool,
    /// The objects, spills and saved registers together. Filled in by the allocator.
    pub size: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Calls {
    pub direct: Vec<SymbolId>,
    pub indirect: bool,
    /// Whether a function pointer may lead to this function.
    pub address_taken: bool,
    /// How many SGPRs and VGPRs, from the first, any call may overwrite. The same throughout a module.
    pub volatile: [u32; 2],
}

/// The registers that one function uses, its callees left out: one more than the highest of each file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    pub sgprs: u32,
    pub vgprs: u32,
    pub agprs: u32,
    pub spilled_sgprs: u32,
    pub spilled_vgprs: u32,
}

/// What the descriptor and the metadata say of a kernel, registers and scratch aside.
#[derive(Clone, Debug, Default)]
pub struct Kernel {
    /// The explicit arguments, then the hidden ones that it reads.
    pub args: Vec<KernelArg>,
    pub kernarg_size: u32,
    pub kernarg_align: u32,
    pub lds_size: u32,
    pub max_workgroup_size: u32,
    pub required_workgroup_size: Option<[u32; 3]>,
    pub uniform_workgroups: bool,
    pub inputs: KernelInputs,
    pub ieee: bool,
    pub dx10_clamp: bool,
}

/// The registers that the hardware sets up, in their order.
#[derive(Clone, Copy, Debug, Default)]
pub struct KernelInputs {
    pub dispatch_ptr: bool,
    pub queue_ptr: bool,
    pub kernarg_ptr: bool,
    pub dispatch_id: bool,
    /// Where scratch is not architected: the flat scratch pair here, and the wave's offset after the workgroup ids.
    /// The allocator sets up the scratch base from them, and turns this on if it has to.
    pub flat_scratch_init: bool,
    /// Dwords of arguments, from the first, that arrive in SGPRs.
    pub preloaded_dwords: u32,
    /// All user SGPRs, padding included. The workgroup ids follow them.
    pub user_sgprs: u32,
    pub workgroup_id: [bool; 3],
    /// 1 to 3.
    pub workitem_dims: u32,
}

impl KernelInputs {
    /// The SGPRs taken by the pairs that come before that of `flat_scratch_init`.
    pub fn pointer_sgprs(&self) -> u16 {
        2 * [self.dispatch_ptr, self.queue_ptr, self.kernarg_ptr, self.dispatch_id].map(u16::from).iter().sum::<u16>()
    }

    /// How many workgroup ids it asks for.
    pub fn workgroup_ids(&self) -> u32 {
        self.workgroup_id.map(u32::from).iter().sum()
    }
}

#[derive(Clone, Debug, Default)]
pub struct KernelArg {
    pub name: Option<String>,
    pub offset: u32,
    pub size: u32,
    /// The metadata's `.value_kind`.
    pub kind: &'static str,
    /// The metadata's `.address_space`, for a pointer.
    pub address_space: Option<&'static str>,
    /// The metadata's `.actual_access`, for a pointer.
    pub actual_access: Option<&'static str>,
    /// The metadata's `.pointee_align`, for a dynamic LDS pointer.
    pub pointee_align: Option<u32>,
}

/// A variable or a constant in global memory.
#[derive(Clone, Debug, Default)]
pub struct Data {
    pub name: String,
    pub exported: bool,
    pub writable: bool,
    /// Only named here: the linker or the loader gives it its value.
    pub external: bool,
    pub align: u32,
    pub size: u64,
    /// The first bytes; the rest are zero.
    pub bytes: Vec<u8>,
    /// 64-bit addresses that the loader fills in: where, of which symbol, plus what.
    pub pointers: Vec<(u64, SymbolId, i64)>,
}

#[derive(Clone, Debug, Default)]
pub struct Module {
    pub functions: Vec<Function>,
    pub data: Vec<Data>,
    /// 5 or 6.
    pub code_object_version: u32,
}

impl Function {
    pub fn new_vreg(&mut self, is_vector: bool) -> VReg {
        self.vreg_count += 1;
        VReg::new(self.vreg_count as usize - 1, is_vector)
    }

    /// The operand that names `elements` as consecutive registers.
    pub fn tuple(&mut self, elements: &[VReg], is_vector: bool) -> Operand {
        match *elements {
            [] => Operand::None,
            [only] if only != VReg::UNDEF => Operand::Virt(only),
            _ => {
                let start = self.tuples.len() as u32;
                self.tuples.extend_from_slice(elements);
                Operand::Tuple { start, len: elements.len() as u8, is_vector }
            }
        }
    }
}

/// The virtual registers that `operand` names, given its function's tuple pool. Some may be [`VReg::UNDEF`].
#[inline]
pub fn vregs<'a>(operand: &'a Operand, tuples: &'a [VReg]) -> &'a [VReg] {
    match operand {
        Operand::Virt(reg) => std::slice::from_ref(reg),
        Operand::Tuple { start, len, .. } => &tuples[*start as usize..][..usize::from(*len)],
        _ => &[],
    }
}
