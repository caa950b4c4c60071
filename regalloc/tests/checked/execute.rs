//! Runs a function symbolically, before or after allocation, along a given path.
//!
//! Each result of an original instruction is a new symbol, the same one in both runs. What each such instruction reads
//! is logged, so the allocation kept the dataflow if the logs agree wherever the first is defined. Everything that the
//! allocator adds is really executed, on four lanes.

use std::collections::HashMap;

use wavelift_isa::machine::{self, Function};
use wavelift_isa::{Data, Errata, Features, Flags, Inst, Op, Operand, Reg, RegFile, Space, Target, VReg};

pub const ALL_LANES: u8 = 0xf;
/// The `alias_set` that marks the instructions which the allocator must keep.
pub const ORIGINAL: u16 = 1;
const CALLER_STACK: u32 = 0x1230;

type Symbol = Option<u32>;
/// Lane moves can name 64 lanes, although only four run.
type Lanes = [Symbol; 64];

struct Machine<'a> {
    function: &'a Function,
    target: &'a Target,
    /// Virtual registers, or physical ones.
    registers: Vec<Lanes>,
    memory: HashMap<(u32, usize), Symbol>,
    scc: bool,
    next_symbol: u32,
    log: Vec<Symbol>,
}

fn lanes(mask: u32) -> impl Iterator<Item = usize> + Clone {
    (0..4).filter(move |lane| mask >> lane & 1 == 1)
}

pub fn execute(function: &Function, entry: &Inst, trace: &[(u32, u8)], calls: &[Inst], target: &Target) -> Vec<Symbol> {
    let registers = vec![[None; 64]; Reg::COUNT + function.vreg_count as usize];
    let mut machine =
        Machine { function, target, registers, memory: HashMap::new(), scc: false, next_symbol: 1 << 20, log: vec![] };
    let is_allocated = function.blocks[0].insts[0].op != Op::Entry;
    if is_allocated {
        (0..Reg::COUNT).for_each(|index| machine.registers[index] = [Some(0xdead_0000 + index as u32); 64]);
        machine.registers[32] = [Some(CALLER_STACK); 64];
    }
    machine.set_exec(ALL_LANES.into());
    let pin = |operand: Operand, first| if is_allocated { Operand::reg(first, operand.width() as u8) } else { operand };
    machine.define(pin(entry.defs[0], Reg::sgpr(0)), false);
    machine.define(pin(entry.defs[1], Reg::vgpr(0)), false);
    let at_entry = machine.registers.clone();
    let mut came_from = [0; 5];
    for &(id, mask) in trace {
        let block = &function.blocks[id as usize];
        machine.join(id, mask, &came_from);
        let mut block_calls = calls.iter().filter(|call| call.loc == id);
        for inst in &block.insts {
            match inst.op {
                // Outside its marks, a block runs with lanes that are not its own.
                Op::SNop => machine.set_exec(if inst.mods.imm == 1 { mask } else { !mask }.into()),
                Op::Call | Op::SSwappcB64 => {
                    let call = block_calls.next().unwrap();
                    let arguments = [pin(call.srcs[1], Reg::sgpr(0)), pin(call.srcs[2], Reg::vgpr(0))];
                    machine.call(inst.srcs[0], arguments, pin(call.defs[0], Reg::vgpr(0)), is_allocated);
                }
                Op::Return => machine.observe(inst.srcs[0]),
                Op::SSetpcB64 => {
                    machine.observe(Operand::reg(Reg::vgpr(0), 5));
                    let kept = (4..target.addressable_sgprs as usize).chain(256 + 5..Reg::COUNT);
                    for index in kept.chain([Reg::EXEC.0.into()]) {
                        assert_eq!(
                            machine.registers[index][..4],
                            at_entry[index][..4],
                            "register {index} is not restored"
                        );
                    }
                }
                _ if inst.alias_set == ORIGINAL => machine.original(inst),
                _ => machine.added(inst),
            }
        }
        lanes(u32::from(mask)).chain([4]).for_each(|lane| came_from[lane] = id);
    }
    machine.log
}

impl Machine<'_> {
    fn exec(&self) -> u32 {
        self.registers[usize::from(Reg::EXEC.0)][0].unwrap()
    }

    fn set_exec(&mut self, mask: u32) {
        self.registers[usize::from(Reg::EXEC.0)] = [Some(mask); 64];
    }

    /// The index in `registers` of each register of `operand`.
    fn places(&self, operand: Operand) -> Vec<Option<usize>> {
        let Operand::Reg { first, len } = operand else {
            let regs = machine::vregs(&operand, &self.function.tuples).iter();
            return regs.map(|&reg| (reg != VReg::UNDEF).then(|| Reg::COUNT + reg.index())).collect();
        };
        (0..len).map(|index| Some(usize::from(first.0) + usize::from(index))).collect()
    }

    fn read(&self, operand: Operand, dword: usize, lane: usize) -> Symbol {
        if operand.is_constant() {
            return operand.value(Data::U32).map(|value| value as u32);
        }
        self.registers[(*self.places(operand).get(dword)?)?][lane]
    }

    fn write(&mut self, operand: Operand, value: impl Fn(&Self, usize, usize) -> Symbol) {
        let mut writes = Vec::new();
        for (dword, place) in self.places(operand).into_iter().enumerate() {
            let lanes: Vec<_> = if operand.is_vector() { lanes(self.exec()).collect() } else { (0..4).collect() };
            let source = |lane| if operand.is_vector() { lane } else { 0 };
            writes.extend(lanes.into_iter().map(|lane| (place, lane, value(self, dword, source(lane)))));
        }
        for (place, lane, value) in writes {
            place.into_iter().for_each(|place| self.registers[place][lane] = value);
        }
    }

    fn observe(&mut self, operand: Operand) {
        for dword in 0..operand.width() {
            let lanes = lanes(if operand.is_vector() { self.exec() } else { 1 });
            let symbols: Vec<_> = lanes.map(|lane| self.read(operand, dword, lane)).collect();
            self.log.extend(symbols);
        }
    }

    fn define(&mut self, operand: Operand, ignores_exec: bool) {
        if let (Operand::Reg { .. }, true) = (operand, ignores_exec) {
            self.places(operand).into_iter().flatten().for_each(|place| self.registers[place] = [None; 64]);
        }
        let first = self.next_symbol;
        self.next_symbol += 4 * operand.width() as u32;
        self.write(operand, |_, dword, lane| Some(first + 4 * dword as u32 + lane as u32));
    }

    fn join(&mut self, id: u32, mask: u8, came_from: &[u32; 5]) {
        let block = &self.function.blocks[id as usize];
        let mut writes = Vec::new();
        for phi in &block.phis {
            let (edges, mask) = if phi.def.is_vector() { (&block.lane, mask) } else { (&block.wave, ALL_LANES) };
            for lane in lanes(mask.into()) {
                let from = came_from[if phi.def.is_vector() { lane } else { 4 }];
                let edge = edges.preds.iter().position(|&pred| pred == from).unwrap();
                writes.push((Reg::COUNT + phi.def.index(), lane, self.read(phi.inputs[edge], 0, lane)));
            }
        }
        writes.into_iter().for_each(|(place, lane, value)| self.registers[place][lane] = value);
    }

    fn call(&mut self, callee: Operand, arguments: [Operand; 2], results: Operand, is_allocated: bool) {
        [callee, arguments[0], arguments[1]].into_iter().for_each(|operand| self.observe(operand));
        if is_allocated {
            for operand in [arguments[0], arguments[1], Operand::reg(Reg::sgpr(30), 2), self.target.vcc()] {
                self.write(operand, |_, _, _| None);
            }
            let stack = self.registers[32][0].unwrap();
            assert_eq!(stack % 16, 0);
            self.memory.retain(|&(address, _), _| address < stack);
        }
        self.define(results, false);
        self.scc = false;
    }

    fn original(&mut self, inst: &Inst) {
        if matches!(inst.defs[0], Operand::Reg { .. }) {
            self.check_rules(inst);
        }
        inst.srcs.iter().chain([&inst.old]).for_each(|&operand| self.observe(operand));
        // A prologue may change SCC.
        self.log.push(Some(u32::from(self.scc && self.next_symbol > (1 << 20) + 28)));
        self.define(inst.defs[0], inst.op.is(Flags::IGNORES_EXEC | Flags::MATRIX));
        self.define(inst.defs[1], false);
        self.scc = self.next_symbol.is_multiple_of(3);
    }

    fn check_rules(&self, inst: &Inst) {
        let def = inst.defs[0];
        let overlaps = |src: Operand| self.places(src).iter().any(|place| self.places(def).contains(place));
        assert!(inst.old == Operand::None || inst.old == def, "not tied: {inst:?}");
        assert!(inst.op != Op::VPermlane16SwapB32 || inst.srcs[0] == inst.defs[1], "not tied: {inst:?}");
        if inst.op.is(Flags::MATRIX) {
            let [a, b, c, _] = inst.srcs;
            assert!(!overlaps(a) && !overlaps(b) && (c == def || !overlaps(c)), "overlap: {inst:?}");
            assert_eq!(self.places(c)[0].unwrap() / 256, self.places(def)[0].unwrap() / 256, "{inst:?}");
        } else if self.target.is_early_clobber(inst.op) {
            assert!(!inst.srcs.into_iter().any(overlaps), "overlap: {inst:?}");
        }
        if inst.op == Op::VLshlrevB64 && self.target.has_erratum(Errata::SHIFT64_HIGH_REGISTER) {
            assert_ne!(self.places(inst.srcs[0])[0].unwrap() % 8, 7);
        }
    }

    fn added(&mut self, inst: &Inst) {
        let (def, [a, b, base, _]) = (inst.defs[0], inst.srcs);
        let scalar = |operand| self.read(operand, 0, 0).unwrap();
        let address = || {
            assert!(self.target.offset_range(Space::Scratch).contains(&inst.mods.imm));
            assert!(base != Operand::None || self.target.supports(Features::SCRATCH_ST));
            let address = if base == Operand::None { 0 } else { scalar(base) } + inst.mods.imm as u32;
            let frame = if self.function.kernel.is_some() { self.function.frame.objects } else { CALLER_STACK };
            let end = self.function.frame.size + if self.function.kernel.is_some() { 0 } else { CALLER_STACK };
            assert!(address >= frame && address + 4 * def.width().max(b.width()) as u32 <= end, "outside the frame");
            address
        };
        match inst.op {
            Op::Entry | Op::LanesBegin | Op::LanesEnd | Op::SEndpgm | Op::SSetregB32 => {}
            Op::Copy | Op::SMovB32 | Op::SMovB64 | Op::VMovB32 | Op::VMovB64 => {
                self.write(def, |this, dword, lane| this.read(a, dword, lane));
            }
            Op::VAccvgprMovB32 | Op::VAccvgprReadB32 | Op::VAccvgprWriteB32 => {
                assert!(!matches!(a, Operand::Literal(_)));
                self.write(def, |this, _, lane| this.read(a, 0, lane));
            }
            Op::VSwapB32 => {
                let before: Vec<_> = (0..4).map(|lane| self.read(def, 0, lane)).collect();
                self.write(def, |this, _, lane| this.read(a, 0, lane));
                self.write(a, |_, _, lane| before[lane]);
            }
            Op::VWritelaneB32 => {
                let (place, lane) = (self.places(def)[0].unwrap(), scalar(b) as usize);
                self.registers[place][lane] = self.read(a, 0, 0);
            }
            Op::VReadlaneB32 => {
                let value = self.read(a, 0, scalar(b) as usize);
                self.write(def, |_, _, _| value);
            }
            Op::SAddU32 | Op::SAddcU32 => {
                let sum = u64::from(scalar(a)) + u64::from(scalar(b)) + u64::from(inst.op == Op::SAddcU32 && self.scc);
                self.scc = sum >> 32 != 0;
                self.write(def, |_, _, _| Some(sum as u32));
            }
            Op::SBitcmp1B32 => self.scc = scalar(a) >> scalar(b) & 1 == 1,
            Op::SBitset0B32 => {
                let value = scalar(def) & !(1 << scalar(a));
                self.write(def, |_, _, _| Some(value));
            }
            op if op.is(Flags::LOAD) => {
                let address = address();
                self.write(def, |this, dword, lane| *this.memory.get(&(address + 4 * dword as u32, lane))?);
            }
            op if op.is(Flags::STORE) => {
                let address = address();
                for (dword, lane) in (0..b.width()).flat_map(|dword| (0..4).map(move |lane| (dword, lane))) {
                    if self.exec() >> lane & 1 == 1 {
                        self.memory.insert((address + 4 * dword as u32, lane), self.read(b, dword, lane));
                    }
                }
            }
            op => panic!("the allocator added {op:?}"),
        }
    }
}

/// Checks that every operand is physical, aligned, of a file that its opcode takes, and within the reported usage.
pub fn check_operands(function: &Function, target: &Target) {
    let usage = function.usage;
    assert!(usage.sgprs <= target.addressable_sgprs && usage.vgprs <= 256 && usage.agprs <= 256, "{usage:?}");
    assert!(target.total_vgprs(usage.vgprs, usage.agprs) <= function.max_vgprs, "{usage:?}");
    for inst in function.blocks.iter().flat_map(|block| &block.insts) {
        assert!(!inst.op.is_pseudo(), "{inst:?}");
        for operand in inst.defs.iter().chain(&inst.srcs) {
            assert!(!matches!(operand, Operand::Virt(_) | Operand::Tuple { .. }), "{inst:?}");
            let &Operand::Reg { first, len } = operand else { continue };
            let vector_align = 1 + u16::from(len > 1 && target.supports(Features::ALIGNED_VGPRS));
            let (count, align) = match first.file() {
                RegFile::Sgpr if u32::from(first.0) >= target.addressable_sgprs => continue,
                RegFile::Sgpr => (usage.sgprs, u16::from(len.next_power_of_two().min(4))),
                RegFile::Vgpr => (usage.vgprs, vector_align),
                RegFile::Agpr => (usage.agprs, vector_align),
            };
            assert!(u32::from(first.index()) + u32::from(len) <= count, "{usage:?} {inst:?}");
            assert_eq!(first.index() % align, 0, "{inst:?}");
            let moves_agprs = matches!(inst.op, Op::VAccvgprMovB32 | Op::VAccvgprReadB32 | Op::VAccvgprWriteB32);
            let takes_agprs = moves_agprs || inst.op.is(Flags::MATRIX | Flags::LOAD | Flags::STORE);
            assert!(first.file() != RegFile::Agpr || takes_agprs, "{inst:?}");
        }
    }
}
