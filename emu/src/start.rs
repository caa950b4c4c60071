//! What the runtime and the command processor set up before a wave's first instruction.

use wavelift_isa::{Features, Reg, Target};

use crate::launch::{Argument, Launch};
use crate::load::{Descriptor, Kernel};
use crate::memory::{GlobalMemory, PRIVATE_APERTURE, SCRATCH_BACKING, SHARED_APERTURE, Scratch};
use crate::wave::Wave;
use crate::{Error, Settings, garbage};

/// Firmware that preloads arguments skips the prologue that would load them.
const PRELOAD_PROLOGUE: usize = 256;

/// All that the waves of one dispatch start with.
pub struct Start {
    target: Target,
    descriptor: Descriptor,
    entry: usize,
    block: [u32; 3],
    user_sgprs: Vec<u32>,
    scratch_size: u32,
    pub lds_size: u32,
}

fn unfit<T>(problem: String) -> Result<T, Error> {
    Err(Error::Launch(problem))
}

impl Start {
    /// Checks the launch, and allocates its buffers, its arguments and its dispatch packet.
    pub fn new(
        target: &Target,
        kernel: &Kernel,
        launch: &Launch,
        settings: &Settings,
        memory: &mut GlobalMemory,
    ) -> Result<Start, Error> {
        check_shape(target, kernel, launch)?;
        let descriptor = kernel.descriptor;
        let stack = if descriptor.has_dynamic_stack() { settings.dynamic_stack } else { 0 };
        let scratch_size = descriptor.scratch_size.saturating_add(stack).min(target.max_scratch()).next_multiple_of(4);
        let lds_size = descriptor.lds_size + launch.dynamic_lds;

        let queue = memory.allocate("the queue".into(), queue(), false);
        let arguments = kernarg_segment(kernel, launch, queue, memory)?;
        let preloaded: Vec<u32> = (descriptor.preloaded_dwords())
            .map(|dword| std::array::from_fn(|i| arguments.get(4 * dword + i).copied().unwrap_or(0xff)))
            .map(u32::from_le_bytes)
            .collect();
        let kernarg = memory.allocate("the kernel arguments".into(), arguments, false);
        let packet = dispatch_packet(launch, scratch_size, lds_size, kernarg);
        let packet = memory.allocate("the dispatch packet".into(), packet, false);

        let values = [
            scratch_resource(target),
            packet.into(),
            queue.into(),
            kernarg.into(),
            0,
            SCRATCH_BACKING.into(),
            scratch_size.into(),
        ];
        let user_sgprs = (descriptor.user_sgprs())
            .flat_map(|(group, width)| (0..width).map(move |dword| (values[group] >> (32 * dword)) as u32));
        Ok(Start {
            target: *target,
            descriptor,
            entry: kernel.entry + if preloaded.is_empty() { 0 } else { PRELOAD_PROLOGUE },
            block: launch.block,
            user_sgprs: user_sgprs.chain(preloaded).collect(),
            scratch_size: if descriptor.enables_scratch() { scratch_size } else { 0 },
            lds_size,
        })
    }

    pub fn waves_per_workgroup(&self) -> u32 {
        self.block.iter().product::<u32>().div_ceil(self.target.wave_size)
    }

    /// Wave number `index` of `workgroup`.
    pub fn wave(&self, workgroup: [u32; 3], index: u32) -> Wave {
        let Start { target, descriptor, .. } = self;
        // Never 0, so that a prologue which forgets to add it goes wrong.
        let scratch_offset = (index + 1) * (self.scratch_size * target.wave_size + 1).next_multiple_of(1024);
        let scratch = Scratch::new(SCRATCH_BACKING + u64::from(scratch_offset), self.scratch_size as usize);
        let mut wave = Wave::new(target, descriptor.vgprs_and_agprs(target), descriptor.mode(target), scratch);
        wave.pc = self.entry;

        wave.sgprs[..self.user_sgprs.len()].copy_from_slice(&self.user_sgprs);
        let enabled = |axis: usize| descriptor.enables_workgroup_id(axis).then_some(workgroup[axis]);
        let mut system = Vec::new();
        if target.supports(Features::WORKGROUP_IDS_IN_TTMP) {
            let ttmp = |number| usize::from(Reg::ttmp(number).0);
            wave.sgprs[ttmp(8)] = index << 25;
            wave.sgprs[ttmp(9)] = workgroup[0];
            if enabled(1).or(enabled(2)).is_some() {
                wave.sgprs[ttmp(7)] = workgroup[1] | enabled(2).unwrap_or(0) << 16;
            }
        } else {
            system.extend((0..3).filter_map(enabled));
        }
        if descriptor.enables_workgroup_info() {
            system.push(u32::from(index == 0) << 31 | index << 20 | self.waves_per_workgroup());
        }
        if target.supports(Features::ARCHITECTED_SCRATCH) {
            wave.set_scratch_base(wave.scratch.address);
        } else if descriptor.enables_scratch() {
            system.push(scratch_offset);
        }
        wave.sgprs[descriptor.user_sgpr_count()..][..system.len()].copy_from_slice(&system);

        let [width, height, depth] = self.block;
        let first = index * target.wave_size;
        let items = first..(first + target.wave_size).min(width * height * depth);
        wave.set_exec(u64::MAX >> (64 - items.len()));
        for (lane, item) in items.enumerate() {
            let ids = &[item % width, item / width % height, item / width / height][..descriptor.workitem_axes()];
            if target.supports(Features::PACKED_WORKITEM_IDS) {
                wave.vgprs[0][lane] = ids.iter().rev().fold(0, |packed, id| packed << 10 | id);
            } else {
                ids.iter().zip(&mut wave.vgprs).for_each(|(&id, register)| register[lane] = id);
            }
        }
        wave
    }
}

fn check_shape(target: &Target, kernel: &Kernel, launch: &Launch) -> Result<(), Error> {
    let (Launch { grid, block, .. }, name) = (launch, launch.kernel.escape_debug());
    let items = block.iter().fold(1u32, |items, &size| items.saturating_mul(size));
    let most = kernel.metadata.max_workgroup_size.min(1024);
    let lds = u64::from(kernel.descriptor.lds_size) + u64::from(launch.dynamic_lds);
    if items == 0 || grid.contains(&0) {
        return unfit("the grid or the block is empty".into());
    }
    if items > most {
        return unfit(format!("the block {block:?} is larger than the {most} work-items that {name} allows"));
    }
    if let Some(required) = kernel.metadata.required_block.filter(|required| required != block) {
        return unfit(format!("the block is {block:?}, and {name} requires {required:?}"));
    }
    if (0..3).any(|axis| grid[axis].checked_mul(block[axis]).is_none()) || grid[1].max(grid[2]) > 65536 {
        return unfit(format!("the grid {grid:?} exceeds 2^32 work-items in x, or 65536 workgroups in y or z"));
    }
    if lds > target.lds_size.into() {
        return unfit(format!("{lds} bytes of LDS exceed the {} of {}", target.lds_size, target.name));
    }
    launch.check_grid().or_else(unfit)
}

fn dimensions(launch: &Launch) -> u16 {
    1 + (0..3).rposition(|axis| launch.grid[axis] * launch.block[axis] > 1).unwrap_or(0) as u16
}

fn kernarg_segment(kernel: &Kernel, launch: &Launch, queue: u64, memory: &mut GlobalMemory) -> Result<Vec<u8>, Error> {
    let (metadata, name) = (&kernel.metadata, launch.kernel.escape_debug());
    let (hidden, explicit): (Vec<_>, Vec<_>) =
        metadata.parameters.iter().partition(|it| it.kind.starts_with("hidden_"));
    if explicit.len() != launch.args.len() {
        return unfit(format!("{name} takes {} arguments, and the launch has {}", explicit.len(), launch.args.len()));
    }
    // The segment is readable to the next multiple of 16 bytes. Only what the metadata lists is filled.
    let mut segment: Vec<u8> = (0..metadata.kernarg_size.next_multiple_of(16) as usize).map(garbage::byte).collect();
    for (index, (parameter, argument)) in explicit.into_iter().zip(&launch.args).enumerate() {
        let (size, kind) = (parameter.size as usize, &parameter.kind);
        let (what, bytes) = match argument {
            Argument::Value(bytes) if kind == "global_buffer" && bytes.len() != 8 => {
                return unfit(format!("args[{index}] is a value, and {name} takes a pointer there"));
            }
            Argument::Value(bytes) => (format!("has {} bytes", bytes.len()), bytes.clone()),
            Argument::Buffer(content) => {
                let address = memory.allocate(format!("args[{index}]"), content.clone(), true);
                ("is a buffer".into(), address.to_le_bytes().to_vec())
            }
        };
        if bytes.len() != size {
            return unfit(format!("args[{index}] {what}, and {name} takes {size} bytes ({kind}) there"));
        }
        segment[parameter.offset as usize..][..size].copy_from_slice(&bytes);
    }
    for parameter in hidden.into_iter().filter(|parameter| parameter.kind != "hidden_none") {
        let value = hidden_argument(&parameter.kind, launch, queue).to_le_bytes().into_iter();
        let place = &mut segment[parameter.offset as usize..][..parameter.size as usize];
        place.iter_mut().zip(value).for_each(|(place, byte)| *place = byte);
    }
    Ok(segment)
}

/// Offsets and remainders are 0, and the pointers to the runtime's services (printf, hostcall, heap) are null.
fn hidden_argument(kind: &str, launch: &Launch, queue: u64) -> u64 {
    let axis = ["_x", "_y", "_z"].iter().position(|suffix| kind.ends_with(suffix)).unwrap_or(0);
    match kind {
        _ if kind.starts_with("hidden_block_count_") => launch.grid[axis].into(),
        _ if kind.starts_with("hidden_group_size_") => launch.block[axis].into(),
        "hidden_grid_dims" => dimensions(launch).into(),
        "hidden_dynamic_lds_size" => launch.dynamic_lds.into(),
        "hidden_private_base" => PRIVATE_APERTURE >> 32,
        "hidden_shared_base" => SHARED_APERTURE >> 32,
        "hidden_queue_ptr" => queue,
        _ => 0,
    }
}

/// An `amd_queue_t`, of which kernels read only the apertures.
fn queue() -> Vec<u8> {
    let mut bytes = vec![0; 256];
    bytes[0x40..0x44].copy_from_slice(&SHARED_APERTURE.to_le_bytes()[4..]);
    bytes[0x44..0x48].copy_from_slice(&PRIVATE_APERTURE.to_le_bytes()[4..]);
    bytes
}

/// An `hsa_kernel_dispatch_packet_t`.
fn dispatch_packet(launch: &Launch, scratch_size: u32, lds_size: u32, kernarg: u64) -> Vec<u8> {
    const KERNEL_DISPATCH: u16 = 2;
    let [x, y, z] = launch.block.map(|size| size as u16);
    let mut bytes: Vec<u8> = [KERNEL_DISPATCH, dimensions(launch), x, y, z, 0].map(u16::to_le_bytes).concat();
    bytes.extend((0..3).flat_map(|axis| (launch.grid[axis] * launch.block[axis]).to_le_bytes()));
    bytes.extend([scratch_size, lds_size].map(u32::to_le_bytes).concat());
    bytes.extend([0, kernarg, 0, 0].map(u64::to_le_bytes).concat());
    bytes
}

/// The buffer resource for scratch: swizzled, unbounded, and indexed by lane.
fn scratch_resource(target: &Target) -> u128 {
    let index_stride = u128::from(target.wave_size.ilog2() - 3);
    u128::from(SCRATCH_BACKING) | 1 << 63 | u128::from(u32::MAX) << 64 | index_stride << 117 | 1 << 119
}
