//! Sets a dispatch up as the runtime would, and runs its workgroups.

use cranelift_entity::{EntityRef, SecondaryMap};

use super::leeway::Leeway;
use super::memory::Space;
use super::plan::Plan;
use super::registers::{Bytes, Registers};
use super::wave::Wave;
use super::{Argument, Checked, Fault, Finished, Garbage, Launch, Options};
use crate::{AddrSpace, Error, ErrorKind, FuncId, Function, GlobalId, Module, Op, Symbol};

/// The high halves of flat addresses in LDS and in scratch.
pub(super) const LOCAL_APERTURE: u64 = 1 << 16;
pub(super) const PRIVATE_APERTURE: u64 = 2 << 16;

const FUNCTIONS_BASE: u64 = 0x10_0000_0000;
const FUNCTION_STRIDE: u64 = 256;
const GLOBAL_BASE: u64 = 0x7000_0000_0000;
const GLOBAL_GAP: u64 = 1 << 20;
const GLOBAL_ALIGN: u64 = 256;
const LOCAL_GAP: u64 = 256;
const HIDDEN_ARGUMENT_BYTES: usize = 256;

const MAX_GLOBAL_BYTES: u64 = 256 << 20;
/// The most that any target has.
const MAX_LOCAL_BYTES: u64 = 160 << 10;

/// What does not change while a kernel runs.
pub(super) struct Program<'a> {
    pub module: &'a Module,
    pub launch: &'a Launch<'a>,
    pub options: &'a Options,
    pub kernel: FuncId,
    /// For the functions that the kernel can reach.
    pub plans: Vec<Option<Plan>>,
    addresses: SecondaryMap<GlobalId, u64>,
    /// Where each of the kernel's parameters is, and after them the hidden ones.
    pub argument_addresses: Vec<u64>,
    pub packet: u64,
    pub queue: u64,
    pub dynamic_lds_start: u64,
}

/// What waves share.
pub(super) struct State {
    pub global: Space,
    pub local: Space,
    pub group: [u32; 3],
    pub garbage: Garbage,
    pub steps: u64,
    /// For each function, registers that no call is using. Their constants are in place.
    pub spare_registers: Vec<Vec<Registers>>,
    pub register_bytes: usize,
    /// Holds an edge's arguments on their way to the parameters.
    pub in_transit: Registers,
    pub bytes: Bytes,
    pub leeway: Leeway,
}

impl State {
    pub fn charge(&mut self, steps: u64, options: &Options) -> Checked {
        self.steps = self.steps.saturating_add(steps);
        if self.steps > options.max_steps {
            return Err(Fault::new(ErrorKind::Limit, format!("is past the limit of {} steps", options.max_steps)));
        }
        Ok(())
    }
}

impl Program<'_> {
    pub fn address(&self, symbol: Symbol) -> u64 {
        match symbol {
            Symbol::Function(id) => FUNCTIONS_BASE + FUNCTION_STRIDE * id.index() as u64,
            Symbol::Global(id) => self.addresses[id],
        }
    }

    pub fn function_at(&self, address: u64) -> Option<FuncId> {
        let offset = address.checked_sub(FUNCTIONS_BASE).filter(|offset| offset.is_multiple_of(FUNCTION_STRIDE))?;
        let index = (offset / FUNCTION_STRIDE) as usize;
        (index < self.plans.len()).then(|| FuncId::new(index))
    }

    /// The ids within its workgroup of a wave's lane.
    pub fn work_item(&self, wave: usize, lane: usize) -> [u32; 3] {
        let (item, [x, y, _]) = ((wave * self.wave_size() + lane) as u32, self.launch.block);
        [item % x, item / x % y, item / x / y]
    }

    pub fn wave_size(&self) -> usize {
        self.options.wave_size as usize
    }
}

pub(super) fn run(module: &Module, launch: &Launch<'_>, options: &Options) -> Result<Finished, Error> {
    let is_wanted = |func: &Function| func.attributes.kernel && !func.is_declaration() && func.name == launch.kernel;
    let Some((kernel, func)) = module.functions.iter().find(|(_, func)| is_wanted(func)) else {
        return Err(Error::new(
            ErrorKind::Invalid,
            Default::default(),
            format!("no kernel is named {:?}", launch.kernel),
        ));
    };
    let mut program = Program {
        module,
        launch,
        options,
        kernel,
        plans: module.functions.keys().map(|_| None).collect(),
        addresses: SecondaryMap::new(),
        argument_addresses: Vec::new(),
        packet: 0,
        queue: 0,
        dynamic_lds_start: 0,
    };
    let mut state = State {
        global: Space::new("global memory", GLOBAL_BASE, GLOBAL_GAP),
        local: Space::new("LDS", 0, LOCAL_GAP),
        group: [0; 3],
        garbage: Garbage(options.seed),
        steps: 0,
        spare_registers: module.functions.keys().map(|_| Vec::new()).collect(),
        register_bytes: 0,
        in_transit: Registers::new(0, options.wave_size as usize),
        bytes: Bytes::default(),
        leeway: Leeway::default(),
    };
    let buffers = check_shape(func, launch, options)
        .and_then(|()| program.place_symbols(&mut state))
        .and_then(|()| program.place_arguments(&mut state))
        .map_err(|fault| Error::new(fault.kind, func.loc, fault.message).in_function(&func.name))?;
    for z in 0..launch.grid[2] {
        for y in 0..launch.grid[1] {
            for x in 0..launch.grid[0] {
                state.group = [x, y, z];
                run_workgroup(&program, &mut state)?;
            }
        }
    }
    let objects = state.global.objects.drain(buffers);
    let ((inexact, poison), buffers) = objects.map(|mut object| (object.settle(&state.leeway), object.data)).unzip();
    Ok(Finished { buffers, poison, inexact, steps: state.steps })
}

fn run_workgroup(program: &Program<'_>, state: &mut State) -> Result<(), Error> {
    for object in &mut state.local.objects {
        object.data = state.garbage.bytes(object.data.len());
        object.marks.clear();
        state.steps += object.data.len() as u64 / 256;
    }
    let items = program.launch.block.iter().product::<u32>() as usize;
    let mut waves: Vec<_> =
        (0..items.div_ceil(program.wave_size())).map(|index| Wave::new(program, index, items)).collect();
    // The wave that has signalled least can always go on.
    while let Some(arrived) = waves.iter().filter(|wave| !wave.has_ended).map(|wave| wave.signals).min() {
        for wave in waves.iter_mut().filter(|wave| !wave.has_ended && wave.awaits <= arrived) {
            wave.run(program, state)?;
        }
    }
    Ok(())
}

fn refuse<T>(message: String) -> Checked<T> {
    Err(Fault::new(ErrorKind::Invalid, message))
}

fn check_shape(kernel: &Function, launch: &Launch<'_>, options: &Options) -> Checked {
    let (Launch { grid, block, .. }, attributes) = (launch, &kernel.attributes);
    if options.wave_size != 64 && (options.wave_size != 32 || options.architecture.is_cdna()) {
        return refuse(format!("{:?} has no waves of {} lanes", options.architecture, options.wave_size));
    }
    let most = attributes.max_workgroup_size;
    if !(1..=most).contains(&block.iter().copied().fold(1, u32::saturating_mul)) {
        return refuse(format!("a workgroup must have 1 to {most} work-items, and the block is {block:?}"));
    }
    if let Some(required) = attributes.required_workgroup_size.filter(|required| required != block) {
        return refuse(format!("the kernel requires a block of {required:?}, not {block:?}"));
    }
    if (0..3).any(|axis| grid[axis].checked_mul(block[axis]).is_none_or(|items| items == 0)) {
        return refuse(format!("the grid {grid:?} must have 1 to {} work-items along each axis", u32::MAX));
    }
    if launch.args.len() != kernel.params.len() {
        return refuse(format!("the kernel takes {} arguments, not {}", kernel.params.len(), launch.args.len()));
    }
    Ok(())
}

fn put(bytes: &mut [u8], offset: usize, size: usize, value: impl Into<u64>) {
    bytes[offset..offset + size].copy_from_slice(&value.into().to_le_bytes()[..size]);
}

impl Program<'_> {
    /// Plans the functions that the kernel can reach, and gives the globals that it can.
    fn reach(&mut self) -> Vec<GlobalId> {
        let (module, mut work) = (self.module, vec![Symbol::Function(self.kernel)]);
        let mut reached = vec![false; module.globals.len()];
        while let Some(symbol) = work.pop() {
            match symbol {
                Symbol::Global(id) if !std::mem::replace(&mut reached[id.index()], true) => {
                    work.extend(module.globals[id].pointers.iter().map(|&(_, symbol, _)| symbol));
                }
                Symbol::Function(id) if self.plans[id.index()].is_none() && !module.functions[id].is_declaration() => {
                    let func = &module.functions[id];
                    let plan = self.plans[id.index()].insert(Plan::new(func));
                    let values = func.blocks.values().flat_map(|block| &block.insts).chain(&plan.constants);
                    work.extend(values.filter_map(|&value| match func.op(value) {
                        Op::Call(callee) => Some(Symbol::Function(callee)),
                        Op::Address(symbol) => Some(symbol),
                        _ => None,
                    }));
                }
                _ => {}
            }
        }
        module.globals.keys().filter(|id| reached[id.index()]).collect()
    }

    fn place_symbols(&mut self, state: &mut State) -> Checked {
        let globals = &self.module.globals;
        let (local, others): (Vec<_>, Vec<_>) =
            self.reach().into_iter().partition(|&id| globals[id].space == AddrSpace::Local);
        let dynamic_lds = u64::from(self.launch.dynamic_lds);
        for (ids, extra, most, name) in
            [(&local, dynamic_lds, MAX_LOCAL_BYTES, "LDS"), (&others, 0, MAX_GLOBAL_BYTES, "globals")]
        {
            let size = ids.iter().map(|&id| globals[id].size).fold(extra, u64::saturating_add);
            if size > most {
                return Err(Fault::new(
                    ErrorKind::Limit,
                    format!("{size} bytes of {name} are past the limit of {most}"),
                ));
            }
        }
        let (dynamic, fixed): (Vec<_>, Vec<_>) = local.into_iter().partition(|&id| globals[id].size == 0);
        for id in fixed {
            self.addresses[id] =
                state.local.allocate(vec![0; globals[id].size as usize], globals[id].align.into(), true);
        }
        let align = dynamic.iter().map(|&id| globals[id].align).fold(1, u32::max);
        self.dynamic_lds_start = state.local.append(vec![0; dynamic_lds as usize], align.into());
        dynamic.into_iter().for_each(|id| self.addresses[id] = self.dynamic_lds_start);
        for &id in &others {
            let global = &globals[id];
            if !global.defined {
                return refuse(format!("the global {:?} is used, but not defined", global.name));
            }
            let mut data = global.bytes.clone();
            data.resize(global.size as usize, 0);
            self.addresses[id] = state.global.allocate(data, GLOBAL_ALIGN.max(global.align.into()), !global.constant);
        }
        for (object, id) in state.global.objects.iter_mut().zip(others) {
            for &(offset, symbol, addend) in &globals[id].pointers {
                put(&mut object.data, offset as usize, 8, self.address(symbol).wrapping_add_signed(addend));
            }
        }
        Ok(())
    }

    /// Gives the positions of the buffers among the objects in global memory.
    fn place_arguments(&mut self, state: &mut State) -> Checked<std::ops::Range<usize>> {
        let (first_buffer, mut segment) = (state.global.objects.len(), Vec::new());
        let mut segment_align = GLOBAL_ALIGN;
        for (index, (param, &arg)) in self.module.functions[self.kernel].params.iter().zip(self.launch.args).enumerate()
        {
            let own = param.ty.bytes();
            let (size, align) =
                param.byref.map_or((own.next_power_of_two(), own.next_power_of_two()), |size| (size, param.align));
            let is_pointer = param.byref.is_none() && param.ty.addr_space().is_some() && own == 8;
            let address;
            let bytes = match arg {
                Argument::Buffer(bytes) if is_pointer => {
                    address =
                        state.global.allocate(bytes.to_vec(), GLOBAL_ALIGN.max(param.align.into()), true).to_le_bytes();
                    &address
                }
                Argument::Buffer(_) => {
                    return refuse(format!("args[{index}] is a buffer, but the kernel takes {size} bytes there"));
                }
                Argument::Value(bytes)
                    if [size, param.byref.unwrap_or(own)].map(|size| size as usize).contains(&bytes.len()) =>
                {
                    bytes
                }
                Argument::Value(bytes) => {
                    return refuse(format!(
                        "args[{index}] has {} bytes, but the kernel takes {size} there",
                        bytes.len()
                    ));
                }
            };
            let offset = segment.len().next_multiple_of(align as usize);
            if offset as u64 > MAX_GLOBAL_BYTES {
                return Err(Fault::new(
                    ErrorKind::Limit,
                    format!("the arguments take more than {MAX_GLOBAL_BYTES} bytes"),
                ));
            }
            segment.resize(offset + size as usize, 0);
            segment[offset..offset + bytes.len()].copy_from_slice(bytes);
            segment_align = segment_align.max(align.into());
            self.argument_addresses.push(offset as u64);
        }
        let buffers = first_buffer..state.global.objects.len();
        let mut queue = vec![0; 256];
        put(&mut queue, 0x40, 4, LOCAL_APERTURE);
        put(&mut queue, 0x44, 4, PRIVATE_APERTURE);
        self.queue = state.global.allocate(queue, GLOBAL_ALIGN, false);
        segment.resize(segment.len().next_multiple_of(8), 0);
        self.argument_addresses.push(segment.len() as u64);
        segment.extend(self.hidden_arguments());
        let start = state.global.allocate(segment, segment_align, false);
        self.argument_addresses.iter_mut().for_each(|address| *address += start);
        self.packet = state.global.allocate(self.dispatch_packet(start), GLOBAL_ALIGN, false);
        Ok(buffers)
    }

    fn dimensions(&self) -> u32 {
        (1..3).rfind(|&axis| self.launch.grid[axis] * self.launch.block[axis] > 1).unwrap_or(0) as u32 + 1
    }

    fn hidden_arguments(&self) -> [u8; HIDDEN_ARGUMENT_BYTES] {
        let mut hidden = [0; HIDDEN_ARGUMENT_BYTES];
        // Before version 5 there are only offsets and pointers to services, all of which are zero here.
        if self.module.code_object_version.is_none_or(|version| version >= 5) {
            for axis in 0..3 {
                put(&mut hidden, 4 * axis, 4, self.launch.grid[axis]);
                put(&mut hidden, 12 + 2 * axis, 2, self.launch.block[axis]);
            }
            put(&mut hidden, 64, 2, self.dimensions());
            put(&mut hidden, 120, 4, self.launch.dynamic_lds);
            put(&mut hidden, 192, 4, PRIVATE_APERTURE);
            put(&mut hidden, 196, 4, LOCAL_APERTURE);
            put(&mut hidden, 200, 8, self.queue);
        }
        hidden
    }

    fn dispatch_packet(&self, arguments: u64) -> Vec<u8> {
        const KERNEL_DISPATCH: u32 = 2;
        let mut packet = vec![0; 64];
        put(&mut packet, 0, 2, KERNEL_DISPATCH);
        put(&mut packet, 2, 2, self.dimensions());
        for axis in 0..3 {
            put(&mut packet, 4 + 2 * axis, 2, self.launch.block[axis]);
            put(&mut packet, 12 + 4 * axis, 4, self.launch.grid[axis] * self.launch.block[axis]);
        }
        put(&mut packet, 28, 4, self.dynamic_lds_start + u64::from(self.launch.dynamic_lds));
        put(&mut packet, 40, 8, arguments);
        packet
    }
}
