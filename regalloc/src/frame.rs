//! The stack frame, and the calling convention.
//!
//! Scratch addresses count bytes of one lane, and the stack grows upward from the 16-aligned pointer in `s32`. A
//! kernel's frame starts at 0 with its objects. A called function's holds the VGPRs that it saves, then its spills,
//! then its objects; if it moves `s32`, it keeps the start of its frame in `s33`. The return address is in `s[30:31]`.
//!
//! A callee may overwrite SCC, VCC, M0, the module's volatile registers and those that carry its arguments and
//! results, but no lane that is off. It saves every other register that it writes, VGPRs in all their lanes, so a
//! caller needs to know nothing of it.

use wavelift_isa::machine::{Function, KernelInputs, MAX_USER_SGPRS, RETURN_ADDRESS, STACK_ALIGN};
use wavelift_isa::{Features, HardwareRegister, Inst, Op, Operand, Reg, Target};

use crate::assign::{Assignment, SPILL_TEMPORARIES};
use crate::moves::{Location, Mover, one, scalar};
use crate::view::Linkage;

const STACK_POINTER: Reg = Reg::sgpr(32);
const FRAME_POINTER: Reg = Reg::sgpr(33);
/// The SGPRs that calls need.
pub(crate) const LINKAGE_SGPRS: std::ops::Range<u32> = 30..34;
/// SGPRs for breaking cycles of moves and for addresses, which no budget includes.
pub(crate) const SCALAR_TEMPORARIES: u32 = 2;

/// The part of the frame that is known once the SGPRs are allocated.
#[derive(Clone, Copy)]
pub(crate) struct ScalarFrame {
    pub is_kernel: bool,
    pub linkage: Linkage,
    /// Whether it uses [`LINKAGE_SGPRS`].
    pub is_linked: bool,
    moves_stack: bool,
    sgprs: u32,
    /// An even SGPR. The two after the temporaries hold exec while a slot in scratch is accessed.
    pub temporaries: Reg,
    /// The lanes that hold saved SGPRs. Those of spilled ones follow.
    pub saved_lanes: u32,
    /// The slots that are lanes. Later ones are in scratch, and pass through the last of the VGPRs.
    pub lane_slots: u32,
    pub lane_vgprs: u32,
    scratch_slots: u32,
}

impl ScalarFrame {
    pub fn is_linked(function: &Function, linkage: Linkage) -> bool {
        function.kernel.is_none() || linkage.calls || function.frame.dynamic
    }

    /// Spilled SGPRs get at most about a quarter of the `vgprs` that the function may have.
    pub fn new(function: &Function, target: &Target, linkage: Linkage, sgprs: &Assignment, vgprs: u32) -> ScalarFrame {
        let is_kernel = function.kernel.is_some();
        let is_linked = Self::is_linked(function, linkage);
        let temporary_count = SCALAR_TEMPORARIES + if sgprs.has_temporaries { SPILL_TEMPORARIES } else { 0 };
        let mut temporaries = sgprs.registers.next_multiple_of(2);
        if is_linked && temporaries + temporary_count > LINKAGE_SGPRS.start {
            temporaries = temporaries.max(LINKAGE_SGPRS.end);
        }
        let mut frame = ScalarFrame {
            is_kernel,
            linkage,
            is_linked,
            moves_stack: linkage.calls || function.frame.dynamic,
            sgprs: sgprs.registers,
            temporaries: Reg::sgpr(temporaries as u16),
            saved_lanes: 0,
            lane_slots: sgprs.slots.min(vgprs / 4 * target.wave_size),
            lane_vgprs: 0,
            scratch_slots: 0,
        };
        frame.saved_lanes = frame.saved_sgprs(temporary_count).count() as u32;
        frame.scratch_slots = sgprs.slots - frame.lane_slots;
        frame.lane_vgprs =
            (frame.saved_lanes + frame.lane_slots).div_ceil(target.wave_size) + u32::from(frame.scratch_slots > 0);
        frame
    }

    fn saved_sgprs(&self, temporaries: u32) -> impl Iterator<Item = Reg> + use<> {
        let is_callee = !self.is_kernel;
        let allocated = (self.linkage.clobberable[0]..self.sgprs).filter(|index| !LINKAGE_SGPRS.contains(index));
        let return_address = self.linkage.calls.then_some([RETURN_ADDRESS, RETURN_ADDRESS.offset(1)]);
        let (first, unsaved) = (self.temporaries, self.linkage.clobberable[0]);
        (allocated.map(|index| Reg::sgpr(index as u16)))
            .chain(return_address.into_iter().flatten())
            .chain(self.moves_stack.then_some(FRAME_POINTER))
            .chain(
                (0..temporaries as u16)
                    .map(move |index| first.offset(index))
                    .filter(move |reg| u32::from(reg.0) >= unsaved),
            )
            .filter(move |_| is_callee)
    }
}

/// Where everything is that allocation added to a function.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub scalar: ScalarFrame,
    vgprs: u32,
    agprs: u32,
    pub first_lane_vgpr: Reg,
    pub vector_temporaries: Reg,
    /// The SGPR that holds the start of the frame; none in a kernel.
    pub base: Option<Reg>,
    /// Offsets from the start of the frame.
    pub vector_slots: u32,
    pub scalar_slots: u32,
    objects: u32,
    object_align: u32,
    pub size: u32,
}

impl Frame {
    pub fn new(function: &Function, scalar: ScalarFrame, vgprs: &Assignment) -> Frame {
        let first_lane_vgpr = Reg::vgpr(vgprs.registers as u16);
        let own = function.frame;
        let (base, first_slot) = if scalar.is_kernel {
            (None, own.objects)
        } else {
            let temporaries = if vgprs.has_temporaries { SPILL_TEMPORARIES } else { 0 };
            let saved = vgprs.registers - scalar.linkage.clobberable[1] + scalar.lane_vgprs + temporaries + vgprs.agprs;
            (Some(if scalar.moves_stack { FRAME_POINTER } else { STACK_POINTER }), 4 * saved)
        };
        let round = |bytes: u32, to: u32| bytes.checked_next_multiple_of(to).unwrap_or(u32::MAX);
        let vector_slots = round(first_slot, if vgprs.slots > 0 { STACK_ALIGN } else { 4 });
        let scalar_slots = vector_slots.saturating_add(4 * vgprs.slots);
        let mut size = scalar_slots.saturating_add(4 * scalar.scratch_slots);
        let mut objects = 0;
        if !scalar.is_kernel {
            objects = round(size, STACK_ALIGN);
            size = objects.saturating_add(own.objects).saturating_add(own.align.saturating_sub(STACK_ALIGN));
        }
        Frame {
            scalar,
            vgprs: vgprs.registers,
            agprs: vgprs.agprs,
            first_lane_vgpr,
            vector_temporaries: first_lane_vgpr.offset(scalar.lane_vgprs as u16),
            base,
            vector_slots,
            scalar_slots,
            objects,
            object_align: own.align,
            size: if scalar.is_linked { round(size, STACK_ALIGN) } else { size },
        }
    }
}

fn constant(value: u32) -> Operand {
    Operand::constant32(value)
}

impl Mover<'_> {
    fn scalar_op(&mut self, op: Op, def: Reg, a: Operand, b: Operand) {
        self.push(Inst::new(op, &[one(def)], &[a, b]));
    }

    /// Sets `def` to the first multiple of `align` at or after `base + offset`.
    fn align_up(&mut self, def: Reg, base: Reg, offset: u32, align: u32) {
        self.scalar_op(Op::SAddU32, def, one(base), constant(offset + align - 1));
        self.scalar_op(Op::SAndB32, def, one(def), constant(align.wrapping_neg()));
    }

    pub fn frame_address(&mut self, def: Reg, offset: u32) {
        let Frame { base, objects, object_align, .. } = self.frame;
        match base {
            None => self.push(Inst::new(Op::SMovB32, &[one(def)], &[constant(offset)])),
            Some(base) if object_align > STACK_ALIGN => {
                self.align_up(def, base, objects, object_align);
                self.scalar_op(Op::SAddU32, def, one(def), constant(offset));
            }
            Some(base) => self.scalar_op(Op::SAddU32, def, one(base), constant(objects.wrapping_add(offset))),
        }
    }

    pub fn stack_alloc(&mut self, def: Reg, bytes: Operand, align: u32) {
        if align > STACK_ALIGN {
            self.align_up(STACK_POINTER, STACK_POINTER, 0, align);
        }
        // In this order, `def` may be the register that holds `bytes`.
        self.scalar_op(Op::SAddU32, STACK_POINTER, one(STACK_POINTER), bytes);
        self.scalar_op(Op::SSubU32, def, one(STACK_POINTER), bytes);
    }

    /// Returns how many SGPRs it names.
    pub fn kernel_prologue(&mut self, inputs: &mut KernelInputs) -> u32 {
        let mut sgprs = 0;
        let needs_scratch = self.frame.size > 0 || self.frame.scalar.moves_stack;
        if needs_scratch && !self.target.supports(Features::ARCHITECTED_SCRATCH) {
            sgprs = self.set_up_scratch(inputs);
        }
        if self.frame.scalar.moves_stack {
            self.push(Inst::new(Op::SMovB32, &[one(STACK_POINTER)], &[constant(self.frame.size)]));
        }
        sgprs
    }

    fn set_up_scratch(&mut self, inputs: &mut KernelInputs) -> u32 {
        let init = Reg::sgpr(inputs.pointer_sgprs());
        let was_asked_for = std::mem::replace(&mut inputs.flat_scratch_init, true);
        if !was_asked_for {
            inputs.user_sgprs += 2;
        }
        assert!(inputs.user_sgprs <= MAX_USER_SGPRS, "preloaded arguments must leave room for the scratch base");
        let wave_offset = Reg::sgpr((inputs.user_sgprs + inputs.workgroup_ids()) as u16);
        let by_setreg = self.target.supports(Features::SCRATCH_BASE_BY_SETREG);
        let sum = if by_setreg { Reg::VCC } else { Reg::FLAT_SCRATCH };
        self.scalar_op(Op::SAddU32, sum, one(init), one(wave_offset));
        self.scalar_op(Op::SAddcU32, sum.offset(1), one(init.offset(1)), constant(0));
        if by_setreg {
            for (id, half) in
                [(HardwareRegister::FLAT_SCRATCH_LO, sum), (HardwareRegister::FLAT_SCRATCH_HI, sum.offset(1))]
            {
                let register = HardwareRegister { id, offset: 0, size: 32 };
                self.push(Inst::new(Op::SSetregB32, &[], &[one(half)]).with_imm(register.pack()));
            }
        }
        if !was_asked_for {
            // The later inputs arrive two registers above where the code expects them.
            for index in init.0..wave_offset.0 - 2 {
                self.push(Inst::new(Op::SMovB32, &[one(Reg(index))], &[one(Reg(index + 2))]));
            }
        }
        u32::from(wave_offset.0) + 1
    }

    pub fn prologue(&mut self) {
        self.transfer_saved_vgprs(true);
        for (register, lane) in self.saved_sgprs() {
            self.write_lane(lane, one(register));
        }
        if self.frame.scalar.moves_stack {
            self.push(Inst::new(Op::SMovB32, &[one(FRAME_POINTER)], &[one(STACK_POINTER)]));
            self.scalar_op(Op::SAddU32, STACK_POINTER, one(STACK_POINTER), constant(self.frame.size));
        }
    }

    pub fn epilogue(&mut self) {
        if self.frame.scalar.moves_stack {
            self.push(Inst::new(Op::SMovB32, &[one(STACK_POINTER)], &[one(FRAME_POINTER)]));
        }
        for (register, lane) in self.saved_sgprs() {
            self.read_lane(register, lane);
        }
        self.transfer_saved_vgprs(false);
    }

    fn saved_sgprs(&self) -> impl Iterator<Item = (Reg, u32)> + use<> {
        self.frame.scalar.saved_sgprs(self.scalar_temporaries_used).zip(0..)
    }

    /// One more than the highest VGPR that the function uses.
    pub fn vgprs_used(&self) -> u32 {
        let has_lanes = self.saved_sgprs().next().is_some() || self.frame.scalar.lane_slots > 0;
        let frame = &self.frame;
        match self.vector_temporaries_used {
            0 if !has_lanes && frame.scalar.scratch_slots == 0 => frame.vgprs,
            temporaries => frame.vgprs + frame.scalar.lane_vgprs + temporaries,
        }
    }

    /// One more than the highest SGPR that the function uses.
    pub fn sgprs_used(&self) -> u32 {
        let frame = &self.frame.scalar;
        let temporaries = match self.scalar_temporaries_used {
            0 => 0,
            count => u32::from(frame.temporaries.0) + count,
        };
        frame.sgprs.max(temporaries).max(if frame.is_linked { LINKAGE_SGPRS.end } else { 0 })
    }

    /// Saves or restores, in all lanes, the VGPRs and AGPRs that belong to the caller.
    fn transfer_saved_vgprs(&mut self, is_saving: bool) {
        let vgprs = (self.frame.scalar.linkage.clobberable[1]..self.vgprs_used()).map(|index| Reg::vgpr(index as u16));
        let agprs = (0..self.frame.agprs).map(|index| Reg::agpr(index as u16));
        let moves = vgprs.chain(agprs).zip(0..).map(|(register, index)| match is_saving {
            true => (Location::Saved(4 * index), Location::Register(register)),
            false => (Location::Register(register), Location::Saved(4 * index)),
        });
        let moves: Vec<_> = moves.collect();
        if moves.is_empty() {
            return;
        }
        let (exec, vcc) = (self.target.exec(), self.target.vcc());
        self.push(scalar(vcc, exec));
        self.push(scalar(exec, constant(u32::MAX)));
        self.sequence(&moves);
        self.push(scalar(exec, vcc));
    }

    /// The scalar address and the offset of a saved register, which lie at the stack pointer that the caller left.
    pub fn saved_address(offset: u32) -> (Operand, i32) {
        (one(STACK_POINTER), offset as i32)
    }
}
