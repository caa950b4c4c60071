//! The wait states after an MFMA. It reads its C and writes its result over several passes of the matrix unit.

use wavelift_isa::{Element, Errata, Features, Op, Target};

use crate::slot::{Kind, Slot};

/// After an f64 MFMA, before a VALU's f64 FMA.
const DOUBLE_TO_FMA: u8 = 2;

/// The part of the matrix unit that an MFMA runs in.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Pipe {
    /// Elements narrower than 32 bits, and f32 as well where that has no pipe of its own.
    Dense,
    Single,
    Double,
}

/// The wait states that each kind of dependence on one MFMA needs.
struct Distances {
    /// Until a VALU, or an MFMA as A or B, reads the result.
    read: u8,
    /// Until a memory instruction reads it.
    stored: u8,
    overwritten: u8,
    /// Until its C is overwritten.
    addend_overwritten: u8,
}

fn pipe(mfma: &Slot, target: &Target) -> Pipe {
    match mfma.inst.op.kind() {
        wavelift_isa::Kind::Matrix(matrix) if matrix.a == Element::F64 => Pipe::Double,
        wavelift_isa::Kind::Matrix(matrix) if matrix.a == Element::F32 && has_single_pipe(target) => Pipe::Single,
        _ => Pipe::Dense,
    }
}

fn has_single_pipe(target: &Target) -> bool {
    target.supports(Features::F32_MATRIX_PIPE)
}

fn is_late(target: &Target) -> bool {
    target.has_erratum(Errata::LATE_MATRIX_RESULTS)
}

fn passes(mfma: &Slot, target: &Target) -> u8 {
    target.latency(mfma.inst.op) as u8
}

fn is_small_double(mfma: &Slot) -> bool {
    mfma.inst.op == Op::VMfmaF644x4x44bF64
}

fn distances(mfma: &Slot, target: &Target) -> Distances {
    let passes = passes(mfma, target);
    let alike = |all, addend_overwritten| Distances { read: all, stored: all, overwritten: all, addend_overwritten };
    match pipe(mfma, target) {
        Pipe::Dense => alike(passes + 3 + u8::from(is_late(target) && passes > 2), passes - 1),
        Pipe::Single => alike(passes + 2, 0),
        Pipe::Double if is_small_double(mfma) => Distances { stored: 9, ..alike(6, 0) },
        Pipe::Double => Distances { read: if is_late(target) { 19 } else { 11 }, stored: 18, ..alike(11, 0) },
    }
}

pub(super) fn reach(mfma: &Slot, target: &Target) -> u8 {
    let distances = distances(mfma, target);
    distances.read.max(distances.stored)
}

/// Between `mfma` and a later vector instruction.
pub(super) fn wait_states(mfma: &Slot, then: &Slot, target: &Target) -> u8 {
    let result = mfma.vector_results()[0];
    if then.is(Kind::MATRIX) {
        let [a, b, c] = then.vector_sources();
        return if result.overlaps(a) || result.overlaps(b) {
            distances(mfma, target).read
        } else if result.overlaps(c) {
            until_added_to(mfma, then, result == c, target)
        } else {
            0
        };
    }
    let (reads, overwrites) = (then.reads_vector_result_of(mfma), then.writes_vector(result));
    let overwrites_addend = then.writes_vector(mfma.vector_sources()[2]);
    let unrelated = match then.inst.op {
        Op::VFmaF64 | Op::VFmacF64 if pipe(mfma, target) == Pipe::Double => DOUBLE_TO_FMA,
        _ if then.is(Kind::MEMORY) && target.has_erratum(Errata::F64_MATRIX_HIDES_VALU) => {
            u8::from(pipe(mfma, target) == Pipe::Double)
        }
        _ => 0,
    };
    if !(reads || overwrites || overwrites_addend) {
        return unrelated;
    }
    let distances = distances(mfma, target);
    let read = if then.is(Kind::MEMORY) { distances.stored } else { distances.read };
    [(reads, read), (overwrites, distances.overwritten), (overwrites_addend, distances.addend_overwritten)]
        .into_iter()
        .filter(|&(applies, _)| applies)
        .fold(unrelated, |most, (_, wait_states)| most.max(wait_states))
}

/// Until another MFMA takes the result as its C, either exactly or in part.
fn until_added_to(first: &Slot, then: &Slot, exactly: bool, target: &Target) -> u8 {
    let passes = passes(first, target);
    let forwarded = match exactly {
        true if is_small_double(first) && is_small_double(then) => 4,
        true if passes == 2 && has_single_pipe(target) => 2,
        _ => 0,
    };
    forwarded.max(match (pipe(first, target), pipe(then, target)) {
        // A sum is known to be forwarded in time only along a chain of one opcode.
        _ if exactly && first.inst.op == then.inst.op => 0,
        (Pipe::Double | Pipe::Single, Pipe::Dense) => 0,
        (Pipe::Double, _) if is_small_double(first) => 4,
        (Pipe::Double, _) if is_late(target) => 17,
        (Pipe::Double, _) => 9,
        (Pipe::Single, _) => passes,
        (Pipe::Dense, then) if !has_single_pipe(target) => passes + u8::from(then == Pipe::Double),
        (Pipe::Dense, _) => passes + 1 + u8::from(is_late(target)),
    })
}
