//! With XNACK, adjacent memory instructions of one kind are replayed together after a page fault.
//!
//! So in a run of two or more, none may write a register that any of them reads, and no store may follow a load.

use crate::code::Code;
use crate::scalars::Scalars;
use crate::slot::{Kind, Slot, Span};

/// The registers that a run reads and writes.
#[derive(Default)]
struct Run {
    scalar_reads: Scalars,
    scalar_writes: Scalars,
    vector_reads: VectorSet,
    vector_writes: VectorSet,
    has_results: bool,
    overlaps: bool,
}

#[derive(Default)]
struct VectorSet([u64; Span::REGISTERS / 64]);

impl VectorSet {
    fn insert(&mut self, span: Span) {
        span.range().for_each(|register| self.0[register / 64] |= 1 << (register % 64));
    }

    fn intersects(&self, other: &VectorSet) -> bool {
        self.0.iter().zip(other.0).fold(0, |common, (one, other)| common | one & other) != 0
    }
}

impl Run {
    fn add(&mut self, slot: &Slot) {
        self.scalar_reads |= slot.scalar_reads;
        self.scalar_writes |= slot.scalar_writes;
        slot.vector_reads().into_iter().for_each(|span| self.vector_reads.insert(span));
        self.vector_writes.insert(slot.vector_results()[0]);
        self.has_results |= slot.inst.defs[0].width() > 0;
        self.overlaps =
            self.scalar_reads.intersects(self.scalar_writes) || self.vector_reads.intersects(&self.vector_writes);
    }
}

pub(super) fn break_runs(code: &mut Code) {
    let mut run = Run::default();
    let mut run_kind = Kind::empty();
    for slot in &mut code.slots {
        if !slot.prefix.is_empty() {
            run_kind = Kind::empty();
        }
        if slot.is(Kind::LABEL | Kind::FENCE) {
            continue;
        }
        let kind = slot.kind & (Kind::SMEM | Kind::VMEM);
        if kind.is_empty() {
            run_kind = kind;
            continue;
        }
        if std::mem::replace(&mut run_kind, kind) != kind {
            run = Run::default();
        }
        let follows_load = run.has_results;
        run.add(slot);
        if follows_load && (run.overlaps || slot.is(Kind::STORE | Kind::TO_LDS | Kind::CACHE_CONTROL)) {
            slot.prefix.nops = 1;
            run = Run::default();
            run.add(slot);
        }
    }
}
