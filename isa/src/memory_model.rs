//! What each generation's caches need for an access to be atomic, volatile or ordered.

use crate::{Cache, Generation, InstructionSet, Op, Target};

/// Cache maintenance instructions, each with its cache bits.
pub type CacheOps = &'static [(Op, Cache)];

/// Each array is for workgroup, agent and system scope. The first entries hold only where
/// [`Target::has_workgroup_cache_scope`].
#[derive(Debug)]
pub struct MemoryModel {
    pub atomic_load: [Cache; 3],
    pub atomic_store: [Cache; 3],
    pub read_modify_write: [Cache; 3],
    /// Before a release's wait.
    pub write_back: [CacheOps; 3],
    /// After an acquire's wait.
    pub invalidate: [CacheOps; 3],
    /// For a load and for a store, as is the next.
    pub volatile: [Cache; 2],
    pub nontemporal: [Cache; 2],
    /// Whether the vector accesses of one compute unit's waves take effect in the order of their issue.
    pub in_order_within_unit: bool,
}

const NONE: Cache = Cache::empty();
const GLC: Cache = Cache::GLC;
const GLC_SLC: Cache = GLC.union(Cache::SLC);
const GLC_DLC: Cache = GLC.union(Cache::DLC);
const SC0_SC1: Cache = GLC.union(Cache::SC1);
const SCOPES: [Cache; 3] = [Cache::SCOPE_SE, Cache::SCOPE_DEV, Cache::SCOPE_SYS];
const BOTH_LEVELS: CacheOps = &[(Op::BufferGl1Inv, NONE), (Op::BufferGl0Inv, NONE)];

const CDNA2: MemoryModel = MemoryModel {
    atomic_load: [NONE, GLC, GLC],
    atomic_store: [NONE; 3],
    read_modify_write: [NONE; 3],
    write_back: [&[], &[], &[(Op::BufferWbl2, NONE)]],
    invalidate: [&[], &[(Op::BufferWbinvl1Vol, NONE)], &[(Op::BufferInvl2, NONE), (Op::BufferWbinvl1Vol, NONE)]],
    volatile: [GLC, NONE],
    nontemporal: [GLC_SLC; 2],
    in_order_within_unit: true,
};

const CDNA3: MemoryModel = MemoryModel {
    atomic_load: [GLC, Cache::SC1, SC0_SC1],
    atomic_store: [GLC, Cache::SC1, SC0_SC1],
    read_modify_write: [NONE, NONE, Cache::SC1],
    write_back: [&[], &[(Op::BufferWbl2, Cache::SC1)], &[(Op::BufferWbl2, SC0_SC1)]],
    invalidate: [&[], &[(Op::BufferInv, Cache::SC1)], &[(Op::BufferInv, SC0_SC1)]],
    volatile: [SC0_SC1; 2],
    nontemporal: [Cache::SLC; 2],
    in_order_within_unit: true,
};

const RDNA2: MemoryModel = MemoryModel {
    atomic_load: [GLC, GLC_DLC, GLC_DLC],
    atomic_store: [NONE; 3],
    read_modify_write: [NONE; 3],
    write_back: [&[]; 3],
    invalidate: [&[(Op::BufferGl0Inv, NONE)], BOTH_LEVELS, BOTH_LEVELS],
    volatile: [GLC_DLC, NONE],
    nontemporal: [Cache::SLC, GLC_SLC],
    in_order_within_unit: false,
};

const RDNA3: MemoryModel = MemoryModel {
    atomic_load: [GLC; 3],
    volatile: [GLC_DLC, Cache::DLC],
    nontemporal: [Cache::SLC.union(Cache::DLC), GLC_SLC.union(Cache::DLC)],
    ..RDNA2
};

const RDNA4: MemoryModel = MemoryModel {
    atomic_load: SCOPES,
    atomic_store: SCOPES,
    read_modify_write: SCOPES,
    write_back: [&[], &[], &[(Op::GlobalWb, Cache::SCOPE_SYS)]],
    invalidate: [&[(Op::GlobalInv, SCOPES[0])], &[(Op::GlobalInv, SCOPES[1])], &[(Op::GlobalInv, SCOPES[2])]],
    volatile: [Cache::SCOPE_SYS; 2],
    nontemporal: [GLC; 2],
    in_order_within_unit: false,
};

impl Target {
    pub fn memory_model(&self) -> &'static MemoryModel {
        match self.generation {
            Generation::Cdna if self.instruction_set == InstructionSet::Gfx90a => &CDNA2,
            Generation::Cdna => &CDNA3,
            Generation::Rdna2 => &RDNA2,
            Generation::Rdna3 => &RDNA3,
            Generation::Rdna4 => &RDNA4,
        }
    }

    /// Whether workgroup scope differs from a wave's for the caches. In RDNA's CU mode a workgroup shares them all.
    pub fn has_workgroup_cache_scope(&self) -> bool {
        !self.uses_half_of_wgp()
    }

    /// The cache bits that the last operand of an LLVM buffer intrinsic stands for.
    pub fn cache_policy(&self, operand: u32) -> Cache {
        let (known, scope) = match self.instruction_set {
            InstructionSet::Gfx90a | InstructionSet::Gfx942 | InstructionSet::Gfx950 => (GLC_SLC | Cache::SC1, 0),
            InstructionSet::Gfx1200 => (GLC_SLC | Cache::DLC, operand >> 3 & 3),
            _ => (GLC_SLC | Cache::DLC, 0),
        };
        Cache::from_bits_truncate(operand as u16) & known | Cache::from_bits_truncate((scope as u16) << 5)
    }
}
