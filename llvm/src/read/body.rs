//! A function's blocks: labels, phis and terminators.

use hashbrown::HashMap;
use smallvec::SmallVec;
use wavelift_ir::debug::Position;
use wavelift_ir::{
    AddrSpace, Block, CastOp, Edge, ErrorKind, Exit, Flags, Function, Loc, MemFlags, Memory, Op, Rounding, Symbol,
    Terminator, Type, Value,
};

use super::attributes::Extras;
use super::cursor::Name;
use super::instruction::Opcode;
use super::locals::Locals;
use super::signature::{Definition, Formal};
use super::types::Ty;
use super::{Reader, Result, Values, limits};

/// One entry of a phi.
struct Incoming {
    from: Block,
    to: Block,
    param: usize,
    value: Value,
}

/// What is known of the function being read.
#[derive(Default)]
pub(super) struct Body<'t> {
    pub locals: Locals<'t>,
    pub addresses: HashMap<Symbol, Value>,
    pub extras: Extras,
    /// An instruction other than a phi uses a value before its definition.
    pub uses_stand_ins: bool,
    pub sets_rounding: bool,
    /// The block that LLVM's current block starts with; a masked access goes on in others.
    pub label: Block,
    incoming: Vec<Incoming>,
    /// For each of LLVM's blocks: our first and last, and where its terminator is written.
    exits: Vec<(Block, Block, usize)>,
}

impl<'t> Reader<'t> {
    pub(super) fn begin_function(&mut self, func: Function, text_bytes: usize) {
        self.func = func;
        self.func.values.reserve(text_bytes / 32);
        self.block = self.func.add_block();
        (self.loc, self.flags, self.mode) = (self.func.loc, Flags::empty(), self.func.mode);
        let start = self.module.places.debug.position(self.loc);
        self.sources.unknown = start.map(|&start| Position { line: 0, ..start });
        let body = &mut self.body;
        body.locals.reset(text_bytes);
        body.addresses = HashMap::new();
        body.incoming.clear();
        body.exits.clear();
        (body.uses_stand_ins, body.sets_rounding) = (false, false);
    }

    pub(super) fn read_body(&mut self, definition: &Definition<'t>) -> Result<()> {
        let Err(error) = self.read_body_in_its_mode(definition) else { return Ok(()) };
        if self.module.functions[definition.id].attributes.kernel || !self.may_set_aside(&error) {
            return Err(error);
        }
        self.module.functions[definition.id].refusal = Some(error);
        self.values_made += self.func.values.len();
        Ok(())
    }

    fn read_body_in_its_mode(&mut self, definition: &Definition<'t>) -> Result<()> {
        let (id, extras) = (definition.id, definition.extras);
        self.read_blocks(definition)?;
        let mut mode = self.func.mode;
        if self.body.sets_rounding {
            let groups = [(&mut mode.f32, extras.names_f32_rounding), (&mut mode.f16_f64, extras.names_other_rounding)];
            groups.into_iter().filter(|group| !group.1).for_each(|(mode, _)| mode.rounding = Rounding::Dynamic);
        }
        // The instructions before the first `llvm.set.rounding` were given the wrong mode.
        if mode != self.func.mode {
            self.module.functions[id].mode = mode;
            self.read_blocks(definition)?;
        }
        self.module.functions[id] = std::mem::take(&mut self.func);
        self.charge(self.module.functions[id].values.len())
    }

    fn read_blocks(&mut self, definition: &Definition<'t>) -> Result<()> {
        self.begin_function(self.module.functions[definition.id].clone(), definition.text_bytes);
        self.body.extras = definition.extras;
        let mut params = self.func.blocks[Function::ENTRY].params.clone().into_iter();
        for formal in &definition.formals {
            self.start = formal.at;
            let values = self.receive(formal, &mut params)?;
            let name = self.body.locals.name_or_next(formal.name);
            self.define(name, &values)?;
        }
        self.cursor.seek(definition.body);
        self.cursor.expect(b'{')?;
        self.read_block(Some(Function::ENTRY))?;
        while self.cursor.peek() != b'}' && !self.cursor.is_word("uselistorder") {
            self.read_block(None)?;
        }
        self.check_all_defined()?;
        self.connect_phis()?;
        if self.body.uses_stand_ins {
            self.func.resolve_aliases();
        }
        Ok(())
    }

    /// Makes the value that LLVM's parameter stands for out of ours.
    fn receive(&mut self, formal: &Formal, params: &mut impl Iterator<Item = Value>) -> Result<Values> {
        let (said, kernel) = (formal.attributes, self.func.attributes.kernel);
        let count = if kernel { 1 } else { self.types.layout(formal.ty).leaves };
        let mut values: Values = params.take(count as usize).collect();
        match (formal.ty, said.byval) {
            (Ty::Aggregate(_), _) if kernel => {
                let aligned = Memory::aligned(self.types.layout(formal.ty).align);
                return self.load_members(formal.ty, values[0], Memory { flags: MemFlags::INVARIANT, ..aligned });
            }
            (Ty::Aggregate(_), _) => {}
            (Ty::Simple(ty), None) if said.byref.is_none() => {
                if ty.is_int() && !ty.is_vector() {
                    self.func.values[values[0]].leading_zeros = said.leading_zeros.min(ty.bits() as u8);
                }
            }
            (Ty::Simple(ty), byval) => {
                self.require(ty.addr_space().is_some() && !ty.is_vector(), "`byval` and `byref` need a pointer")?;
                if let Some(pointee) = byval {
                    values[0] = self.copy_to_stack(pointee, values[0], said.align)?;
                }
                values[0] = self.build().cast(CastOp::AddrSpace, ty, values[0]);
            }
        }
        Ok(values)
    }

    fn copy_to_stack(&mut self, ty: Ty, source: Value, align: Option<u64>) -> Result<Value> {
        let layout = self.types.layout(ty);
        let memory = Memory::aligned(align.unwrap_or(layout.align));
        let size = self.stack_bytes(layout.size.into())?;
        let mut build = self.build();
        let copy = build.push(Op::Alloca { align_log2: memory.align_log2 }, Type::ptr(AddrSpace::Private), &[size]);
        build.push(Op::MemCopy(memory), Type::VOID, &[copy, source, size]);
        Ok(copy)
    }

    fn label(&mut self) -> Option<Name<'t>> {
        let mark = self.cursor.mark();
        let named = self.cursor.peek() == b'"' || !self.cursor.peek_word().is_empty();
        let label = if named { self.cursor.bare_name().ok().filter(|_| self.cursor.eat(b':')) } else { None };
        if label.is_none() {
            self.cursor.seek(mark);
        }
        label
    }

    fn read_block(&mut self, entry: Option<Block>) -> Result<()> {
        self.start = self.cursor.at();
        let label = self.label();
        let name = self.body.locals.name_or_next(label);
        self.block = self.define_block(name, entry)?;
        self.body.label = self.block;
        while !self.read_instruction()? {}
        self.body.exits.push((self.body.label, self.block, self.start));
        Ok(())
    }

    /// Says whether it ended the block.
    fn read_instruction(&mut self) -> Result<bool> {
        // A debug record, such as `#dbg_value(...)`.
        while self.cursor.eat(b'#') {
            self.cursor.word();
            self.cursor.skip_group()?;
        }
        let mark = self.cursor.mark();
        (self.start, self.loc, self.flags, self.mode) = (mark.at, Loc(mark.line), Flags::empty(), self.func.mode);
        if let Some(unknown) = self.sources.unknown {
            self.loc = self.module.places.debug.add(self.loc, unknown);
        }
        let mut name = None;
        if self.cursor.peek() == b'%' {
            name = Some(self.cursor.name(b'%')?);
            self.cursor.expect(b'=')?;
        }
        let Some(opcode) = self.cursor.eat_known(Opcode::from_word) else {
            return Err(self.cursor.expected("an instruction"));
        };
        let first = self.func.values.next_key();
        let mut results = Values::new();
        let has_result = self.instruction(opcode, &mut results)?;
        if self.cursor.peek() == b',' {
            self.attachments(first, if let [result] = results[..] { Some(result) } else { None })?;
        }
        if has_result {
            let name = self.body.locals.name_or_next(name);
            self.define(name, &results)?;
        } else {
            self.require(name.is_none(), "this instruction has no result to name")?;
        }
        self.charge(0)?;
        Ok(matches!(opcode, Opcode::Ret | Opcode::Br | Opcode::Switch | Opcode::Unreachable))
    }

    pub(super) fn phi(&mut self, results: &mut Values) -> Result<()> {
        self.operation_flags();
        let (ty, to) = (self.value_type()?, self.block);
        self.require(to != Function::ENTRY, "the entry block cannot have a phi")?;
        let first_param = self.func.blocks[to].params.len();
        for (ty, _) in self.leaves(ty)? {
            let param = self.func.add_param(to, ty);
            self.func.values[param].loc = self.loc;
            results.push(param);
        }
        self.flags = Flags::empty();
        while self.cursor.eat(b'[') {
            let (before, used_stand_ins) = (self.func.blocks[to].insts.len(), self.body.uses_stand_ins);
            let values = self.values(ty)?;
            self.cursor.expect(b',')?;
            let from = self.block_reference()?;
            self.cursor.expect(b']')?;
            // A constant that takes instructions is made in the block that it comes from.
            let made = self.func.blocks[to].insts.split_off(before);
            self.body.uses_stand_ins &= used_stand_ins || !made.is_empty();
            self.func.blocks[from].insts.extend(made);
            let entries = (first_param..).zip(values).map(|(param, value)| Incoming { from, to, param, value });
            self.body.incoming.extend(entries);
            if !self.cursor.eat_operand_comma() {
                break;
            }
        }
        Ok(())
    }

    /// Gives each edge its arguments.
    fn connect_phis(&mut self) -> Result<()> {
        let mut incoming = std::mem::take(&mut self.body.incoming);
        incoming.sort_by_key(|entry| (entry.from, entry.to, entry.param));
        incoming.dedup_by_key(|entry| (entry.from, entry.to, entry.param));
        for index in 0..self.body.exits.len() {
            let (from, last, at) = self.body.exits[index];
            for edge in 0..self.func.blocks[last].terminator.edges.len() {
                let to = self.func.blocks[last].terminator.edges[edge].to;
                let count = self.func.blocks[to].params.len();
                if count == 0 {
                    continue;
                }
                let start = incoming.partition_point(|entry| (entry.from, entry.to) < (from, to));
                let entries = incoming[start..].iter().take_while(|entry| (entry.from, entry.to) == (from, to));
                let args: Values = entries.map(|entry| self.func.resolve(entry.value)).collect();
                if args.len() != count {
                    let missing =
                        (0..).zip(&incoming[start..][..args.len()]).take_while(|(n, e)| e.param == *n).count();
                    let phi = self.func.values[self.func.blocks[to].params[missing]].loc;
                    let line = self.module.places.debug.input(phi).0;
                    let message = format!("the phi on line {line} has no value for this branch");
                    return Err(self.cursor.error_at(at, ErrorKind::Invalid, message));
                }
                self.func.blocks[last].terminator.edges[edge].args = args;
                self.charge(count)?;
            }
        }
        self.body.incoming = incoming;
        Ok(())
    }

    fn edge(&mut self) -> Result<Edge> {
        self.cursor.expect_word("label")?;
        let to = self.block_reference()?;
        self.require(to != Function::ENTRY, "nothing may branch to the entry block")?;
        Ok(Edge::new(to, &[]))
    }

    pub(super) fn terminator(&mut self, opcode: Opcode) -> Result<()> {
        let mut edges = SmallVec::new();
        let exit = match opcode {
            Opcode::Ret => {
                let values = if self.cursor.eat_word("void") { Values::new() } else { self.typed_values()?.1 };
                let types = values.iter().map(|&value| self.func.ty(value));
                self.require(types.eq(self.func.results.iter().copied()), "this is not what the function returns")?;
                Exit::Return(values.into_vec())
            }
            Opcode::Br if self.cursor.is_word("label") => {
                edges.push(self.edge()?);
                Exit::Jump
            }
            Opcode::Br => {
                let condition = self.typed_value()?;
                self.require(self.func.ty(condition) == Type::I1, "a branch needs an i1")?;
                for _ in 0..2 {
                    self.cursor.expect(b',')?;
                    edges.push(self.edge()?);
                }
                Exit::Branch(condition)
            }
            Opcode::Switch => self.switch_cases(&mut edges)?,
            _ => Exit::Unreachable,
        };
        self.func.blocks[self.block].terminator = Terminator { exit, edges, loc: self.loc };
        Ok(())
    }

    fn switch_cases(&mut self, edges: &mut SmallVec<[Edge; 2]>) -> Result<Exit> {
        let value = self.typed_value()?;
        let ty = self.func.ty(value);
        self.require(ty.is_int() && !ty.is_vector(), "a switch needs an integer")?;
        self.cursor.expect(b',')?;
        let default = self.edge()?;
        self.cursor.expect(b'[')?;
        let mut cases = Vec::new();
        while !self.cursor.eat(b']') {
            let case_type = self.simple_type()?;
            self.require(case_type == ty, "a case must have the type of the value")?;
            cases.push(self.literal(ty)?);
            self.cursor.expect(b',')?;
            edges.push(self.edge()?);
        }
        edges.push(default);
        let mut sorted = cases.clone();
        sorted.sort_unstable();
        self.require(sorted.windows(2).all(|pair| pair[0] != pair[1]), "a switch has the same case twice")?;
        Ok(Exit::Switch(value, cases))
    }

    pub(super) fn check_argument_count(&self, count: usize) -> Result<()> {
        if count as u64 > limits::MEMBERS {
            return Err(self.limit(format!("a call has more than {} arguments", limits::MEMBERS)));
        }
        Ok(())
    }
}
