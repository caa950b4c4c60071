//! The 64 bytes that tell the hardware how to launch a kernel.
//!
//! One list of fields gives both the bytes and the `.amdhsa_` directives, so the two cannot disagree.

use std::ops::Range;

use wavelift_isa::machine::Module;
use wavelift_isa::{Features, Target};

use super::resources::{self, Resources};

pub(super) const SIZE: u64 = 64;
/// Where it holds the distance from itself to the kernel's first instruction.
pub(super) const ENTRY_OFFSET: u64 = 16;

// The descriptor's 32-bit words.
const LDS: usize = 0;
const SCRATCH: usize = 1;
const KERNARG: usize = 2;
const RSRC3: usize = 11;
const RSRC1: usize = 12;
const RSRC2: usize = 13;
const PROPERTIES: usize = 14;

/// The unit of the count of instruction bytes to prefetch.
const PREFETCH_LINE: u32 = 128;

#[derive(Default)]
pub(super) struct Descriptor {
    words: [u32; 16],
    /// Each directive's name, less `.amdhsa_`, and its argument.
    pub directives: Vec<(&'static str, u32)>,
}

impl Descriptor {
    pub fn new(module: &Module, resources: &Resources, target: &Target) -> Descriptor {
        let (function, kernel) = resources.kernel(module);
        let inputs = &kernel.inputs;
        let architected_scratch = target.supports(Features::ARCHITECTED_SCRATCH);
        let mut this = Descriptor { directives: Vec::with_capacity(40), ..Descriptor::default() };

        this.field("group_segment_fixed_size", LDS, 0..32, resources.lds);
        this.field("private_segment_fixed_size", SCRATCH, 0..32, resources.scratch);
        this.field("kernarg_size", KERNARG, 0..32, kernel.kernarg_size);

        this.field("user_sgpr_count", RSRC2, 1..6, inputs.user_sgprs);
        this.flag("user_sgpr_dispatch_ptr", PROPERTIES, 1, inputs.dispatch_ptr);
        this.flag("user_sgpr_queue_ptr", PROPERTIES, 2, inputs.queue_ptr);
        this.flag("user_sgpr_kernarg_segment_ptr", PROPERTIES, 3, inputs.kernarg_ptr);
        this.flag("user_sgpr_dispatch_id", PROPERTIES, 4, inputs.dispatch_id);
        if !architected_scratch {
            this.flag("user_sgpr_flat_scratch_init", PROPERTIES, 5, inputs.flat_scratch_init);
            this.directives.push(("reserve_flat_scratch", inputs.flat_scratch_init.into()));
        }
        if target.supports(Features::KERNARG_PRELOAD) {
            this.field("user_sgpr_kernarg_preload_length", PROPERTIES, 16..23, inputs.preloaded_dwords);
        }
        this.flag("uses_dynamic_stack", PROPERTIES, 11, resources.uses_dynamic_stack);
        let enable_scratch =
            if architected_scratch { "enable_private_segment" } else { "system_sgpr_private_segment_wavefront_offset" };
        this.flag(enable_scratch, RSRC2, 0, resources.scratch > 0 || resources.uses_dynamic_stack);
        this.flag("system_sgpr_workgroup_id_x", RSRC2, 7, inputs.workgroup_id[0]);
        this.flag("system_sgpr_workgroup_id_y", RSRC2, 8, inputs.workgroup_id[1]);
        this.flag("system_sgpr_workgroup_id_z", RSRC2, 9, inputs.workgroup_id[2]);
        this.field("system_vgpr_workitem_id", RSRC2, 11..13, inputs.workitem_dims.saturating_sub(1));

        let vgprs = target.total_vgprs(resources.vgprs, resources.agprs);
        this.directives.push(("next_free_vgpr", vgprs));
        this.put(RSRC1, 0..6, vgprs.div_ceil(target.vgpr_granule()) - 1);
        this.directives.push(("next_free_sgpr", resources.sgprs - resources::extra_sgprs(kernel, target)));
        if target.supports(Features::COUNTED_SGPRS) {
            this.put(RSRC1, 6..10, resources.sgprs.div_ceil(8) - 1);
        }
        if target.supports(Features::AGPRS) {
            this.directives.push(("accum_offset", resources.vgprs.next_multiple_of(4)));
            this.put(RSRC3, 0..6, resources.vgprs.div_ceil(4) - 1);
        }

        let mode = u32::from(function.mode.value);
        this.field("float_round_mode_32", RSRC1, 12..14, mode & 3);
        this.field("float_round_mode_16_64", RSRC1, 14..16, mode >> 2 & 3);
        this.field("float_denorm_mode_32", RSRC1, 16..18, mode >> 4 & 3);
        this.field("float_denorm_mode_16_64", RSRC1, 18..20, mode >> 6);
        if target.supports(Features::IEEE_MODE) {
            this.flag("dx10_clamp", RSRC1, 21, kernel.dx10_clamp);
            this.flag("ieee_mode", RSRC1, 23, kernel.ieee);
        }

        if target.supports(Features::WAVE32) {
            this.flag("wavefront_size32", PROPERTIES, 10, target.wave_size == 32);
            this.flag("workgroup_processor_mode", RSRC1, 29, !target.cu_mode);
            this.flag("memory_ordered", RSRC1, 30, true);
            this.flag("forward_progress", RSRC1, 31, true);
        }
        if target.prefetch_bits > 0 {
            let lines = resources.code_size.div_ceil(PREFETCH_LINE).min((1 << target.prefetch_bits) - 1);
            this.field("inst_pref_size", RSRC3, 4..4 + target.prefetch_bits, lines);
        }
        this
    }

    /// The descriptor, with an entry offset of zero.
    pub fn bytes(&self) -> impl Iterator<Item = u8> {
        self.words.into_iter().flat_map(u32::to_le_bytes)
    }

    fn field(&mut self, directive: &'static str, word: usize, bits: Range<u32>, value: u32) {
        self.directives.push((directive, value));
        self.put(word, bits, value);
    }

    fn flag(&mut self, directive: &'static str, word: usize, bit: u32, value: bool) {
        self.field(directive, word, bit..bit + 1, value.into());
    }

    fn put(&mut self, word: usize, bits: Range<u32>, value: u32) {
        assert!(u64::from(value) >> bits.len() == 0, "{value} does not fit bits {bits:?} of descriptor word {word}");
        self.words[word] |= value << bits.start;
    }
}
