//! A kernel's first instructions: the registers that the launch sets up, and the arguments.

use wavelift_ir::{AddrSpace, BinaryOp, Error, ErrorKind, Function, Type, Value};
use wavelift_isa::machine::{Kernel, KernelArg, KernelInputs, MAX_USER_SGPRS};
use wavelift_isa::{Access, Errata, Features, Inst, Op, Operand, Reg, VReg};

use super::address::Address;
use super::words::word_count;
use super::{Content, Result, Selector, Src, Word, Words};
use crate::abi::{Arguments, Inputs, max_vgprs};

/// Far above the 4 KiB that HIP allows, and within the reach of a scalar load's offset.
const MAX_KERNARG_SIZE: u32 = 1 << 19;
/// Arguments this many dwords apart are still loaded together.
const MAX_LOAD_GAP: usize = 2;
const ID_BITS: u32 = 10;

/// The launch state, as far as the function needs it.
#[derive(Clone, Default)]
pub(super) struct InputRegisters {
    pub dispatch_ptr: Src,
    pub queue_ptr: Src,
    pub dispatch_id: Src,
    pub kernarg_ptr: Src,
    /// A pointer and an offset from it.
    pub hidden_arguments: (Src, i64),
    pub workgroup_id: [Src; 3],
    pub workitem_id: [Src; 3],
    /// Ten bits for each axis.
    pub packed_workitem_id: Src,
    pub dynamic_lds: Src,
}

impl Selector<'_> {
    pub(super) fn enter(&mut self, inputs: Inputs) -> Result {
        let attributes = &self.func.attributes;
        self.out.max_vgprs = max_vgprs(attributes, self.target);
        if attributes.kernel {
            return self.enter_kernel(inputs);
        }
        self.enter_callee(inputs);
        Ok(())
    }

    /// Puts the instruction that defines the initial registers first.
    pub(super) fn define_entry(&mut self, sgprs: &[VReg], vgprs: &[VReg]) {
        let defs = [self.out.tuple(sgprs, false), self.out.tuple(vgprs, true)];
        self.insts.insert(0, Inst { loc: self.loc.0, ..Inst::new(Op::Entry, &defs, &[]) });
    }

    /// Appends `count` new registers to `regs`.
    pub(super) fn take_input(&mut self, regs: &mut Vec<VReg>, count: usize, is_vector: bool) -> Words {
        let start = regs.len();
        regs.extend((0..count).map(|_| self.new_vreg(is_vector)));
        regs[start..].iter().map(|&reg| Word::Reg(reg)).collect()
    }

    fn enter_kernel(&mut self, needs: Inputs) -> Result {
        let arguments = Arguments::lay_out(self.func, needs);
        if arguments.size > MAX_KERNARG_SIZE {
            return Err(Error::new(
                ErrorKind::Limit,
                self.loc,
                format!("its arguments take more than {MAX_KERNARG_SIZE} bytes"),
            ));
        }
        let mut inputs = KernelInputs {
            dispatch_ptr: needs.contains(Inputs::DISPATCH_PTR),
            queue_ptr: needs.contains(Inputs::QUEUE_PTR),
            kernarg_ptr: arguments.size > 0 || needs.contains(Inputs::KERNARG_PTR),
            dispatch_id: needs.contains(Inputs::DISPATCH_ID),
            workgroup_id: std::array::from_fn(|axis| axis == 0 || needs.contains(Inputs::workgroup(axis))),
            ..KernelInputs::default()
        };
        let mut sgprs = Vec::new();
        [self.inputs.dispatch_ptr, self.inputs.queue_ptr, self.inputs.kernarg_ptr, self.inputs.dispatch_id] =
            [inputs.dispatch_ptr, inputs.queue_ptr, inputs.kernarg_ptr, inputs.dispatch_id]
                .map(|enabled| Src::of(&self.take_input(&mut sgprs, 2 * usize::from(enabled), false)));
        self.inputs.hidden_arguments = (self.inputs.kernarg_ptr, arguments.hidden_offset.into());
        self.inputs.dynamic_lds = Src::imm(self.lds.size);

        let count = self.preloadable_dwords(&arguments.list, sgprs.len());
        let preloaded = self.take_input(&mut sgprs, count, false);
        inputs.preloaded_dwords = count as u32;
        self.take_workgroup_ids(&mut inputs, &mut sgprs);
        let vgprs = self.take_workitem_ids(&mut inputs, needs);
        self.define_entry(&sgprs, &vgprs);
        self.load_arguments(&arguments, &preloaded);

        let attributes = &self.func.attributes;
        self.out.kernel = Some(Kernel {
            args: arguments.list,
            kernarg_size: arguments.size,
            kernarg_align: arguments.align,
            lds_size: self.lds.size,
            max_workgroup_size: attributes.max_workgroup_size,
            required_workgroup_size: attributes.required_workgroup_size,
            uniform_workgroups: attributes.uniform_workgroups,
            inputs,
            ieee: attributes.ieee,
            dx10_clamp: attributes.dx10_clamp,
        });
        Ok(())
    }

    /// The dwords of the leading `inreg` arguments that fit in the user SGPRs.
    fn preloadable_dwords(&self, arguments: &[KernelArg], taken: usize) -> usize {
        if !self.target.supports(Features::KERNARG_PRELOAD) {
            return 0;
        }
        let for_scratch_base = if self.target.supports(Features::ARCHITECTED_SCRATCH) { 0 } else { 2 };
        let wanted =
            self.func.params.iter().zip(arguments).take_while(|(param, _)| param.inreg && param.byref.is_none());
        let ends = wanted.map(|(_, argument)| (argument.offset + argument.size).div_ceil(4) as usize);
        ends.take_while(|end| taken + for_scratch_base + end <= MAX_USER_SGPRS as usize).last().unwrap_or(0)
    }

    fn take_workgroup_ids(&mut self, inputs: &mut KernelInputs, sgprs: &mut Vec<VReg>) {
        if self.target.has_erratum(Errata::USER_SGPR_INIT16) && self.target.wave_size == 32 {
            let padded = MAX_USER_SGPRS - inputs.workgroup_ids();
            sgprs.resize(sgprs.len().max(padded as usize), VReg::UNDEF);
        }
        inputs.user_sgprs = sgprs.len() as u32;
        self.inputs.workgroup_id = if self.target.supports(Features::WORKGROUP_IDS_IN_TTMP) {
            let [x, yz] = [9, 7].map(|number| self.read_special(Operand::reg(Reg::ttmp(number), 1)));
            [x, self.bit_field(yz, 0, 16, false), self.bit_field(yz, 16, 16, false)]
        } else {
            inputs.workgroup_id.map(|enabled| Src::of(&self.take_input(sgprs, enabled.into(), false)))
        };
    }

    fn take_workitem_ids(&mut self, inputs: &mut KernelInputs, needs: Inputs) -> Vec<VReg> {
        let varies = |axis: &usize| needs.contains(Inputs::workitem(*axis)) && self.func.workgroup_extent(*axis) > 1;
        let dims = (0..3).rfind(varies).map_or(1, |axis| axis + 1);
        inputs.workitem_dims = dims as u32;
        let mut vgprs = Vec::new();
        let is_packed = self.target.supports(Features::PACKED_WORKITEM_IDS);
        let ids = self.take_input(&mut vgprs, if is_packed { 1 } else { dims }, true);
        let mut packed = Src::from(ids[0]);
        self.inputs.workitem_id = [packed, Src::ZERO, Src::ZERO];
        for (axis, &id) in ids.iter().enumerate().skip(1) {
            self.inputs.workitem_id[axis] = id.into();
            packed = self.alu(Op::VLshlOrB32, &[id.into(), Src::imm(ID_BITS * axis as u32), packed]);
        }
        self.inputs.packed_workitem_id = packed;
        if is_packed && dims > 1 {
            self.unpack_workitem_ids(dims);
        }
        vgprs
    }

    pub(super) fn unpack_workitem_ids(&mut self, dims: usize) {
        for axis in 0..dims {
            self.inputs.workitem_id[axis] =
                self.bit_field(self.inputs.packed_workitem_id, ID_BITS * axis as u32, ID_BITS, false);
        }
    }

    fn load_arguments(&mut self, arguments: &Arguments, preloaded: &[Word]) {
        let params = &self.func.blocks[Function::ENTRY].params;
        let dwords_of = |index: usize| {
            let offset = arguments.list[index].offset as usize;
            offset / 4..(offset + self.func.params[index].ty.bytes() as usize).div_ceil(4)
        };
        let is_loaded =
            |&index: &usize| self.func.params[index].byref.is_none() && self.flow.uniformity.is_used(params[index]);
        let wanted: Vec<usize> = (0..params.len()).filter(is_loaded).flat_map(dwords_of).collect();
        // The segment can be read up to the next multiple of 16 bytes.
        let mut dwords = vec![Word::Undef; arguments.size.next_multiple_of(16) as usize / 4];
        dwords[..preloaded.len()].copy_from_slice(preloaded);
        let mut rest = &wanted[wanted.partition_point(|&dword| dword < preloaded.len())..];
        while let [first, ..] = *rest {
            let run = rest
                .windows(2)
                .take_while(|pair| pair[1] - pair[0] <= MAX_LOAD_GAP + 1 && pair[1] - first < 16)
                .count();
            let span = rest[run] - first + 1;
            // Rounds up only if that wastes little, since the unused registers are taken too.
            let fits = |count: usize| first + count <= dwords.len() && count - span <= count / 4;
            let count = Some(span.next_power_of_two()).filter(|&count| fits(count)).unwrap_or(1 << span.ilog2());
            let address = Address::scalar(self.inputs.kernarg_ptr, 4 * first as i32);
            let loaded = self.scalar_load(address, count, Access::INVARIANT, 0);
            dwords[first..first + count].copy_from_slice(&loaded);
            rest = &rest[rest.partition_point(|&dword| dword < first + count)..];
        }
        for (index, (&param, argument)) in params.iter().zip(&arguments.list).enumerate() {
            self.define_argument(index, param, argument.offset, &dwords);
        }
    }

    fn define_argument(&mut self, index: usize, param: Value, offset: u32, dwords: &[Word]) {
        let (ty, declared) = (self.func.ty(param), &self.func.params[index]);
        if !self.flow.uniformity.is_used(param) {
            return;
        }
        let (first, shift) = (offset as usize / 4, 8 * (offset % 4));
        if declared.byref.is_some() {
            let address = self.add64(self.inputs.kernarg_ptr, Src::imm64(offset.into()));
            self.define(param, address);
            self.byref_offsets.push((param, offset));
        } else if ty == Type::I1 {
            let bit = self.bit_field(dwords[first].into(), shift, 1, false);
            let mask = self.alu(Op::VCmpNeU32, &[Src::ZERO, bit]);
            self.define_mask(param, mask);
        } else if ty.bits() < 32 {
            let moved = self.shift32(BinaryOp::LShr, dwords[first].into(), Src::imm(shift));
            self.define_as(param, &[moved.word()], Content::Bits);
        } else {
            self.define_words(param, &dwords[first..first + word_count(ty)]);
        }
        if matches!(ty.addr_space(), Some(AddrSpace::Flat | AddrSpace::Global | AddrSpace::Constant)) {
            self.slot_mut(param).alias_set = super::pointer::argument_alias_set(index, declared.noalias);
        }
    }
}
