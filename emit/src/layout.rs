//! Encodes a function and fills in the distances within it.

use wavelift_isa::machine::{Function, KernelInputs, SymbolId};
use wavelift_isa::{Form, Inst, InstError, Op, Operand, Part, Reg, Space, Target, WaitCounts};

use crate::code::{self, Code};
use crate::prefix::{self, AluWait, Prefix};
use crate::scalars::Scalars;
use crate::slot::{Distance, Kind, Slot};
use crate::{Error, branches};

/// Firmware that has preloaded a kernel's arguments enters it this many bytes in.
const PRELOADED_ENTRY: usize = 256;
/// Once one branch is out of range, those beyond this many words are replaced with it: the code is about to grow.
const SAFE_DISTANCE: i64 = 30_000;

/// A function's machine code.
#[derive(Clone, Debug, Default)]
pub struct Encoded {
    pub(crate) bytes: Vec<u8>,
    /// In ascending order.
    pub(crate) references: Vec<Reference>,
    pub(crate) instructions: u32,
    /// In ascending order, and empty unless debug information is asked for.
    pub(crate) rows: Vec<Row>,
}

/// The code from `offset` to the next row comes from `loc`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Row {
    pub offset: u32,
    pub loc: u32,
}

/// A literal that is half of the distance from itself, or from address 0, to a symbol plus the addend.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reference {
    pub offset: usize,
    pub half: Distance,
    pub symbol: SymbolId,
    pub addend: i64,
}

impl Encoded {
    pub(crate) fn size(&self) -> u64 {
        self.bytes.len() as u64
    }
}

/// A field that waits for the offset of a label.
struct Jump {
    slot: usize,
    /// Where the field is, and where its distance is counted from.
    field: usize,
    origin: usize,
}

struct Encoder<'a> {
    target: &'a Target,
    out: Encoded,
    /// The first instruction that had no encoding.
    error: Option<InstError>,
}

/// Returns nothing if some branch cannot reach its label. `code` then has a long jump in its place, and no prefixes.
pub(crate) fn encode(code: &mut Code, function: &Function, target: &Target) -> Result<Option<Encoded>, Error> {
    let mut encoder = Encoder { target, out: Encoded::default(), error: None };
    encoder.out.bytes.reserve(8 * code.slots.len() + PRELOADED_ENTRY);
    encoder.out.rows.extend(function.debug_loc.map(|loc| Row { offset: 0, loc }));
    match &function.kernel {
        None => prefix::for_each_entry_wait(target, |wait| encoder.push(&[wait])),
        Some(kernel) if kernel.inputs.preloaded_dwords > 0 => encoder.load_preloaded_arguments(&kernel.inputs),
        Some(_) => {}
    }
    let (labels, jumps) = encoder.push_slots(&code.slots);
    if let Some(error) = encoder.error {
        return Err(Error::Internal { function: function.name.clone(), message: error.to_string() });
    }

    let distance = |jump: &Jump| labels[code.slots[jump.slot].label()] as i64 - jump.origin as i64;
    let is_long = |jump: &Jump| code.slots[jump.slot].inst.op == Op::SSetpcB64;
    for jump in &jumps {
        let field = &mut encoder.out.bytes[jump.field..];
        if is_long(jump) {
            field[..4].copy_from_slice(&(distance(jump) as i32).to_le_bytes());
        } else if let Ok(words) = i16::try_from(distance(jump) / 4) {
            field[..2].copy_from_slice(&words.to_le_bytes());
        } else {
            let far = jumps.iter().filter(|jump| !is_long(jump) && distance(jump).abs() / 4 > SAFE_DISTANCE);
            let far: Vec<usize> = far.map(|jump| jump.slot).collect();
            lengthen(code, &far, target);
            return Ok(None);
        }
    }
    Ok(Some(encoder.out))
}

impl Encoder<'_> {
    /// Appends one instruction, or the two halves of one.
    #[inline]
    fn push(&mut self, halves: &[Inst]) {
        self.out.instructions += 1;
        if let Err(error) = wavelift_isa::encode(self.target, halves, &mut self.out.bytes) {
            self.error.get_or_insert(error);
        }
    }

    /// An instruction that comes from nowhere goes with the one before it, and a wait with the one that needs it.
    fn start_row(&mut self, loc: u32) {
        let (offset, rows) = (self.out.bytes.len() as u32, &mut self.out.rows);
        if loc != 0 && rows.last().is_some_and(|last| last.loc != loc) {
            rows.pop_if(|last| last.offset == offset);
            rows.push(Row { offset, loc });
        }
    }

    /// Returns the offset of each label, and the fields that depend on them.
    fn push_slots(&mut self, slots: &[Slot]) -> (Vec<usize>, Vec<Jump>) {
        let (mut labels, mut jumps) = (Vec::new(), Vec::new());
        // The end of the last `s_getpc_b64`, and the literal of the long jump that it may belong to.
        let (mut program_counter, mut long_field) = (0, 0);
        for (at, slot) in slots.iter().enumerate() {
            let inst = &slot.inst;
            if !self.out.rows.is_empty() && !slot.is(Kind::FENCE | Kind::SECOND_HALF) {
                self.start_row(inst.loc);
            }
            if !slot.prefix.is_empty() {
                slot.prefix.for_each(inst, self.target, |before| self.push(&[before]));
            }
            let start = self.out.bytes.len();
            if slot.is(Kind::LABEL) {
                labels.push(start);
            } else if slot.is(Kind::BRANCH) {
                self.push(&[inst.with_imm(0)]);
                let (field, origin) =
                    if inst.op == Op::SSetpcB64 { (long_field, program_counter) } else { (start, start + 4) };
                jumps.push(Jump { slot: at, field, origin });
            } else if slot.distance == Distance::Absolute {
                let symbol = inst.mods.imm as SymbolId;
                self.out.references.push(Reference { offset: start + 4, half: slot.distance, symbol, addend: 0 });
                self.push(&[Inst::new(inst.op, &inst.defs, &[Operand::Literal(0)])]);
            } else if slot.distance != Distance::None {
                let offset = start + 4;
                if let (Operand::Literal(symbol), false) = (inst.srcs[1], slot.distance == Distance::LowToLabel) {
                    let addend = i64::from(inst.mods.imm) + (offset - program_counter) as i64;
                    self.out.references.push(Reference { offset, half: slot.distance, symbol, addend });
                }
                long_field = offset;
                self.push(&[Inst::new(inst.op, &inst.defs, &[inst.srcs[0], Operand::Literal(0)])]);
            } else if slot.kind.contains(Kind::INDEXED | Kind::VALU) {
                let first_of =
                    |operand| if let Operand::Reg { first, .. } = operand { Operand::reg(first, 1) } else { operand };
                self.push(&[Inst {
                    defs: inst.defs.map(first_of),
                    srcs: inst.srcs.map(first_of),
                    old: Operand::None,
                    ..*inst
                }]);
            } else if inst.mods.form == Form::DualX {
                self.push(&[*inst, slots[at + 1].inst]);
            } else if !slot.is(Kind::FENCE | Kind::SECOND_HALF) {
                self.push(std::slice::from_ref(inst));
                if inst.op == Op::SGetpcB64 {
                    program_counter = self.out.bytes.len();
                }
            }
            if slot.await_own_write {
                self.push(&[AluWait::SCALAR_RESULTS.instruction()]);
            }
        }
        (labels, jumps)
    }

    /// Older firmware enters at the kernel's start with nothing preloaded, so that is done here.
    fn load_preloaded_arguments(&mut self, inputs: &KernelInputs) {
        let pointer = 2 * (u16::from(inputs.dispatch_ptr) + u16::from(inputs.queue_ptr));
        let first = inputs.pointer_sgprs() + 2 * u16::from(inputs.flat_scratch_init);
        let (mut done, count) = (0, inputs.preloaded_dwords as u16);
        while done < count {
            let fits = |dwords: &u16| done + dwords <= count && (first + done).is_multiple_of(4.min(*dwords));
            let dwords = [8, 4, 2].into_iter().find(fits).unwrap_or(1);
            let load = Op::load(Space::Scalar, 4 * u32::from(dwords), Part::Whole).expect("each target has that size");
            let (result, base) =
                (Operand::reg(Reg::sgpr(first + done), dwords as u8), Operand::reg(Reg::sgpr(pointer), 2));
            self.push(&[Inst::new(load, &[result], &[base]).with_imm(4 * i32::from(done))]);
            done += dwords;
        }
        let loads_done = WaitCounts { lgkm: 0, ..WaitCounts::NONE }.pack(self.target);
        self.push(&[Inst::new(Op::SWaitcnt, &[], &[]).with_imm(loads_done)]);
        let padding = (PRELOADED_ENTRY - self.out.bytes.len()) / 4 - 1;
        self.push(&[Inst::new(Op::SBranch, &[], &[]).with_imm(padding as i32)]);
        self.out.bytes.extend(crate::output::NOP_WORD.to_le_bytes().repeat(padding));
    }
}

/// Replaces the branches in the slots `far` with jumps through VCC, which like SCC is free on every edge.
fn lengthen(code: &mut Code, far: &[usize], target: &Target) {
    let mut far = far.iter().peekable();
    for (at, mut slot) in std::mem::take(&mut code.slots).into_iter().enumerate() {
        slot.prefix = Prefix::EMPTY;
        if far.next_if_eq(&&at).is_none() {
            code.slots.push(slot);
            continue;
        }
        let (label, skip) = (slot.label(), code.labels.len());
        let opposite = branches::opposite(slot.inst.op);
        if let Some(opposite) = opposite {
            code.slots.push(Slot::new(&Inst { op: opposite, ..slot.inst }.with_imm(skip as i32), target));
        }
        let high = Operand::constant32(if code.labels[label] as usize > at { 0 } else { u32::MAX });
        let halves = [(Operand::Literal(0), Distance::LowToLabel), (high, Distance::None)];
        code.slots.extend(code::pc_relative(Reg::VCC, halves, target));
        let mut jump = Slot::new(&Inst::new(Op::SSetpcB64, &[], &[Operand::reg(Reg::VCC, 2)]), target);
        (jump.kind, jump.scalar_reads) = ((jump.kind - Kind::RETURN) | Kind::BRANCH, Scalars::VCC);
        jump.set_label(label);
        code.slots.push(jump);
        if opposite.is_some() {
            code.labels.push(0);
            code.slots.push(Slot::new_label(skip));
        }
    }
    code.compact();
}
