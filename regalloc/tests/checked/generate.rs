//! Random machine functions, each with one way for a wave to run through it.
//!
//! The instructions compute nothing: an opcode only selects the allocator's rules, and operands have any width.

use fastrand::Rng;
use wavelift_isa::machine::{Block, Function, Kernel, Phi};
use wavelift_isa::{Inst, Op, Operand, Target, VReg};

use crate::execute::{ALL_LANES, ORIGINAL};

#[derive(Clone, Copy)]
pub struct Shape {
    pub statements: u32,
    /// How many values of each file are kept to choose operands from.
    pub pool: usize,
    pub max_width: usize,
    pub depth: u32,
    pub calls: bool,
    pub is_kernel: bool,
    pub objects: u32,
}

enum Region {
    Block(u32),
    If { divergent: bool, then: Vec<Region>, flow: Option<u32>, otherwise: Vec<Region> },
    Loop { divergent: bool, body: Vec<Region> },
}

/// The scalar and the vector values in reach.
type Pools = [Vec<VReg>; 2];

struct Generator<'a> {
    rng: Rng,
    shape: Shape,
    target: &'a Target,
    function: Function,
    pools: Pools,
    divergent: bool,
    loop_depth: u32,
}

/// A function, and the blocks that a wave visits with the lanes that are on in each.
pub fn generate(seed: u64, shape: Shape, target: &Target) -> (Function, Vec<(u32, u8)>) {
    let kernel = shape.is_kernel.then(|| {
        let mut kernel = Kernel::default();
        (kernel.inputs.user_sgprs, kernel.inputs.flat_scratch_init) = (4, true);
        kernel
    });
    let mut function = Function { kernel, max_vgprs: target.max_vgprs, ..Function::default() };
    function.frame.objects = shape.objects;
    function.blocks.push(Block::default());
    let rng = Rng::with_seed(seed);
    let mut this = Generator { rng, shape, target, function, pools: Pools::default(), divergent: false, loop_depth: 0 };
    let defs = [this.def(false, 4), this.def(true, 3)];
    this.push(Inst::new(Op::Entry, &defs, &[]));
    let mut regions = vec![Region::Block(0)];
    while this.pools.iter().any(|pool| pool.len() < shape.pool) {
        let is_vector = this.pools[1].len() < shape.pool;
        let def = this.def(is_vector, 1);
        this.original(Op::VAddF32, &[def], &[]);
    }
    this.body(shape.depth, &mut regions);
    for reg in this.pools.concat() {
        this.original(Op::VAddF32, &[], &[Operand::Virt(reg)]);
    }
    let last = match shape.is_kernel {
        true => Inst::new(Op::SEndpgm, &[], &[]),
        false => Inst::new(Op::Return, &[], &[this.source(true, 5)]),
    };
    this.push(last);
    let mut trace = Vec::new();
    walk(&regions, ALL_LANES, &mut this.rng, &mut trace);
    (this.function, trace)
}

fn walk(regions: &[Region], lanes: u8, rng: &mut Rng, trace: &mut Vec<(u32, u8)>) {
    let choose =
        |rng: &mut Rng, divergent: bool, lanes: u8| if divergent { lanes & rng.u8(..) } else { lanes * rng.u8(..2) };
    for region in regions.iter().filter(|_| lanes != 0) {
        match region {
            Region::Block(block) => trace.push((*block, lanes)),
            Region::If { divergent, then, flow, otherwise } => {
                let taken = choose(rng, *divergent, lanes);
                walk(then, taken, rng, trace);
                trace.extend(flow.map(|block| (block, 0)));
                walk(otherwise, lanes & !taken, rng, trace);
            }
            Region::Loop { divergent, body } => {
                let mut looping = lanes;
                while looping != 0 {
                    walk(body, looping, rng, trace);
                    looping = choose(rng, *divergent, looping);
                }
            }
        }
    }
}

impl Generator<'_> {
    fn current(&self) -> u32 {
        self.function.blocks.len() as u32 - 1
    }

    fn push(&mut self, inst: Inst) {
        self.function.blocks.last_mut().unwrap().insts.push(inst);
    }

    fn original(&mut self, op: Op, defs: &[Operand], srcs: &[Operand]) -> &mut Inst {
        self.push(Inst { alias_set: ORIGINAL, ..Inst::new(op, defs, srcs) });
        self.function.blocks.last_mut().unwrap().insts.last_mut().unwrap()
    }

    fn remember(&mut self, reg: VReg) {
        let pool = &mut self.pools[usize::from(reg.is_vector())];
        if pool.len() < self.shape.pool {
            pool.push(reg);
        } else if self.rng.u8(..8) > 0 {
            pool[self.rng.usize(..self.shape.pool)] = reg;
        }
    }

    fn def(&mut self, is_vector: bool, width: usize) -> Operand {
        let regs: Vec<_> = (0..width)
            .map(|_| if self.rng.u8(..16) == 0 { VReg::UNDEF } else { self.function.new_vreg(is_vector) })
            .collect();
        regs.iter().filter(|&&reg| reg != VReg::UNDEF).for_each(|&reg| self.remember(reg));
        self.function.tuple(&regs, is_vector)
    }

    /// Half of the tuples are runs of the pool, so that the same ones recur and can stay in place.
    fn source(&mut self, is_vector: bool, width: usize) -> Operand {
        let pool = &self.pools[usize::from(is_vector)];
        let run = self.rng.bool().then(|| self.rng.usize(..pool.len()) / width * width);
        let regs: Vec<_> = (0..width)
            .map(|index| match run {
                Some(start) => pool[(start + index) % pool.len()],
                None if self.rng.u8(..16) == 0 => VReg::UNDEF,
                None => pool[self.rng.usize(..pool.len())],
            })
            .collect();
        self.function.tuple(&regs, is_vector)
    }

    fn width(&mut self) -> usize {
        [1, 1, 1, 2, 2, 3, 4, 4, 8, 16][self.rng.usize(..10)].min(self.shape.max_width)
    }

    fn constant(&mut self) -> Operand {
        Operand::constant32([0, 0, 1, u32::MAX, 1000, 0x1234_5678][self.rng.usize(..6)])
    }

    fn statement(&mut self) {
        let (is_vector, width, other_width) = (self.rng.u8(..3) > 0, self.width(), self.width());
        match self.rng.u8(..14) {
            0 => {
                let from_vector = is_vector && self.rng.bool();
                let src = self.source(from_vector, width);
                let def = self.def(is_vector, width);
                self.push(Inst::new(Op::Copy, &[def], &[src]));
            }
            1 => {
                let (src, def) = (self.constant(), self.def(is_vector, 1));
                self.push(Inst::new(Op::Copy, &[def], &[src]));
            }
            2 => {
                let (old, src) = (self.source(is_vector, width), self.source(is_vector, 1));
                let def = self.def(is_vector, width);
                self.original(Op::VFmacF32, &[def], &[src]).old = old;
            }
            3 | 4 => {
                let ops = [Op::VFmaF32, Op::VMadU64U32, Op::VLshlrevB64, Op::VMfmaF3216x16x16F16];
                let op = ops[self.rng.usize(..if self.divergent { 3 } else { 4 })];
                let srcs = [self.source(true, 1), self.source(true, other_width), self.source(true, width)];
                let def = self.def(true, width);
                self.original(op, &[def], &srcs);
            }
            5 => {
                let (old, src) = (self.source(true, 1), self.source(false, 1));
                let def = self.def(true, 1);
                self.original(Op::VWritelaneB32, &[def], &[src]).old = old;
            }
            6 => {
                let srcs = [self.source(true, 1), self.source(true, width)];
                self.original(Op::GlobalStoreB128, &[], &srcs);
            }
            7 | 8 => {
                let src = self.source(is_vector, 2);
                let def = self.def(is_vector, width);
                self.original(if is_vector { Op::GlobalLoadB128 } else { Op::SLoadB128 }, &[def], &[src]);
            }
            9 if self.shape.calls => {
                let srcs = [self.source(false, 2), self.source(false, other_width), self.source(true, width + 1)];
                let def = self.def(true, other_width);
                self.push(Inst::new(Op::Call, &[def], &srcs));
            }
            10 if self.target.has(Op::VPermlane16SwapB32) => {
                let (old, src) = (self.source(true, 1), self.source(true, 1));
                let defs = [self.def(true, 1), self.def(true, 1)];
                self.original(Op::VPermlane16SwapB32, &defs, &[src]).old = old;
            }
            _ => {
                let srcs = [self.source(is_vector, 1), self.source(false, other_width.min(2))];
                let defs = [self.def(is_vector, 1), self.def(false, usize::from(width == 2))];
                self.original(Op::VAddF32, &defs, &srcs);
            }
        }
    }

    fn body(&mut self, depth: u32, regions: &mut Vec<Region>) {
        for _ in 0..self.rng.u32(..=self.shape.statements) {
            if depth == 0 || self.rng.u32(..self.shape.statements) > 2 {
                self.statement();
                continue;
            }
            let (outer, divergent) = (self.divergent, self.rng.bool());
            self.divergent |= divergent;
            let (region, after) =
                if self.rng.bool() { self.branch(depth - 1, divergent) } else { self.repeat(depth - 1, divergent) };
            self.divergent = outer;
            self.function.blocks[after as usize].divergent = outer;
            regions.extend([region, Region::Block(after)]);
        }
    }

    /// Ends the current block and starts one of the lane graph, with the marks at which `execute` changes exec.
    fn start_block(&mut self) -> u32 {
        self.start_flow_block();
        self.push(Inst::new(Op::SNop, &[], &[]).with_imm(1));
        self.push(Inst::new(Op::LanesBegin, &[], &[]));
        self.current()
    }

    fn start_flow_block(&mut self) -> u32 {
        if self.function.blocks.last().is_some_and(|block| !block.insts.is_empty()) {
            self.push(Inst::new(Op::LanesEnd, &[], &[]));
            self.push(Inst::new(Op::SNop, &[], &[]));
        }
        self.original(Op::SCbranchScc1, &[], &[]);
        self.function.blocks.push(Block { loop_depth: self.loop_depth, divergent: self.divergent, ..Block::default() });
        self.current()
    }

    fn connect(&mut self, from: u32, to: u32, [wave, lane]: [bool; 2]) {
        let blocks = &mut self.function.blocks;
        if wave {
            blocks[from as usize].wave.succs.push(to);
            blocks[to as usize].wave.preds.push(from);
        }
        if lane {
            blocks[from as usize].lane.succs.push(to);
            blocks[to as usize].lane.preds.push(from);
        }
    }

    fn input(&mut self, pool: &[VReg], index: usize) -> Operand {
        match self.rng.u8(..16) {
            0 => Operand::None,
            1 => self.constant(),
            2..5 => Operand::Virt(pool[self.rng.usize(..pool.len())]),
            _ => Operand::Virt(pool[index]),
        }
    }

    fn branch(&mut self, depth: u32, divergent: bool) -> (Region, u32) {
        let (head, before) = (self.current(), self.pools.clone());
        let mut then = vec![Region::Block(self.start_block())];
        self.connect(head, self.current(), [true, true]);
        self.body(depth, &mut then);
        let (then_end, after_then) = (self.current(), std::mem::replace(&mut self.pools, before.clone()));
        let (mut otherwise, mut else_end, mut flow) = (Vec::new(), head, None);
        if self.rng.bool() {
            flow = divergent.then(|| self.start_flow_block());
            otherwise.push(Region::Block(self.start_block()));
            self.connect(head, self.current(), [!divergent, true]);
            if let Some(flow) = flow {
                for (from, to) in [(head, flow), (then_end, flow), (flow, flow + 1)] {
                    self.connect(from, to, [true, false]);
                }
            }
            self.body(depth, &mut otherwise);
            else_end = self.current();
        }
        let join = self.start_block();
        self.connect(flow.unwrap_or(then_end), join, [true, false]);
        self.connect(then_end, join, [false, true]);
        self.connect(else_end, join, [true, true]);
        let after_else = std::mem::replace(&mut self.pools, before);
        for file in usize::from(flow.is_some())..2 {
            for index in (0..self.shape.pool).filter(|&index| after_then[file][index] != after_else[file][index]) {
                let inputs = [&after_then, &after_else].map(|pools| self.input(&pools[file], index));
                let def = self.function.new_vreg(file == 1);
                self.function.blocks[join as usize].phis.push(Phi { def, inputs: inputs.into() });
                self.pools[file][index] = def;
            }
        }
        (Region::If { divergent, then, flow, otherwise }, join)
    }

    fn repeat(&mut self, depth: u32, divergent: bool) -> (Region, u32) {
        let (preheader, before) = (self.current(), self.pools.clone());
        self.loop_depth += 1;
        let header = self.start_block();
        self.connect(preheader, header, [true, true]);
        let mut carried = Vec::new();
        for (file, index) in (0..2).flat_map(|file| (0..before[file].len()).map(move |index| (file, index))) {
            if self.rng.bool() {
                self.pools[file][index] = self.function.new_vreg(file == 1);
                carried.push((file, index, self.pools[file][index]));
            }
        }
        let mut body = vec![Region::Block(header)];
        self.body(depth, &mut body);
        let (latch, after) = (self.current(), self.pools.clone());
        self.connect(latch, header, [true, true]);
        for (file, index, def) in carried {
            let inputs = [&before, &after].map(|pools| self.input(&pools[file], index));
            self.function.blocks[header as usize].phis.push(Phi { def, inputs: inputs.into() });
        }
        self.loop_depth -= 1;
        let exit = self.start_block();
        self.connect(latch, exit, [true, true]);
        (Region::Loop { divergent, body }, exit)
    }
}
