//! The verifier. Later passes rely on what it checks, and may panic on IR that it refuses:
//!
//! - every type is well formed, and every operation has the operands and the result that it needs;
//! - every edge leads to a block other than the entry, with a value of the right type for each parameter;
//! - every value stands in one block at most, and no alias is left;
//! - in reachable blocks, a definition dominates its uses. Unreachable blocks are checked for all but this.

mod instruction;
mod signature;

use cranelift_entity::EntityRef;
use hashbrown::HashSet;

pub(crate) use self::signature::{Slot, signature};
use crate::analysis::{Cfg, Dominators, Reached};
use crate::{
    AddrSpace, Block, Error, ErrorKind, Exit, Function, Global, Loc, Module, Op, Scalar, Symbol, Terminator, Type,
    Value,
};

/// The most work-items that any target allows in a workgroup.
const MAX_WORKGROUP_SIZE: u32 = 1024;

/// Checks that a module is well formed.
pub fn verify(module: &Module) -> Result<(), Error> {
    verify_unlocated(module).map_err(|error| error.located(&module.places))
}

fn verify_unlocated(module: &Module) -> Result<(), Error> {
    let mut names = HashSet::with_capacity(module.globals.len() + module.functions.len());
    let globals = module.globals.values().map(|global| (&global.name, global.loc));
    for (name, loc) in globals.chain(module.functions.values().map(|func| (&func.name, func.loc))) {
        if !names.insert(name) {
            return Err(invalid(loc, format!("{name:?} is defined twice")));
        }
        if name.contains('\0') {
            return Err(invalid(loc, format!("the name {name:?} holds a zero byte")));
        }
    }
    for global in module.globals.values() {
        check_global(module, global)
            .map_err(|problem| invalid(global.loc, format!("the global {:?} {problem}", global.name)))?;
    }
    let mut verifier = Verifier::default();
    module.functions.values().try_for_each(|func| verifier.run(module, func).map_err(|e| e.in_function(&func.name)))?;
    check_refusals(module)
}

fn check_refusals(module: &Module) -> Result<(), Error> {
    if module.functions.values().all(|func| func.refusal.is_none()) {
        return Ok(());
    }
    let mut functions = module.functions.values().zip(Reached::compute(module).functions);
    functions.find_map(|(func, reached)| func.refusal.clone().filter(|_| reached)).map_or(Ok(()), Err)
}

fn invalid(loc: Loc, message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Invalid, loc, message)
}

fn space_of(module: &Module, symbol: Symbol) -> Option<AddrSpace> {
    match symbol {
        Symbol::Function(id) => module.functions.get(id).map(|_| AddrSpace::Flat),
        Symbol::Global(id) => module.globals.get(id).map(|global| global.space),
    }
}

fn check_global(module: &Module, global: &Global) -> Result<(), &'static str> {
    let outside = |&(offset, ..): &(u64, Symbol, i64)| offset.checked_add(8).is_none_or(|end| end > global.size);
    Err(if global.space.pointer_bits() != 64 && global.space != AddrSpace::Local {
        "must be in global, constant or local memory"
    } else if !global.align.is_power_of_two() {
        "has an alignment that is not a power of two"
    } else if global.bytes.len() as u64 > global.size || global.pointers.iter().any(outside) {
        "has contents past its size"
    } else if global.pointers.iter().any(|&(_, symbol, _)| space_of(module, symbol).is_none()) {
        "holds the address of no symbol"
    } else {
        return Ok(());
    })
}

/// Whether values can have this type.
fn is_value_type(ty: Type) -> bool {
    ty.lanes > 0 && !matches!(ty.scalar, Scalar::Void | Scalar::Int(0 | 129..))
}

fn check_signature(func: &Function) -> Result<(), String> {
    let attributes = &func.attributes;
    let types = func.params.iter().map(|param| &param.ty).chain(&func.results);
    if let Some(ty) = types.into_iter().find(|&&ty| !is_value_type(ty)) {
        return Err(format!("a parameter or a result cannot be {ty}"));
    }
    for (number, param) in (1..).zip(&func.params) {
        if !param.align.is_power_of_two() {
            return Err(format!("the alignment of parameter {number} is not a power of two"));
        }
        if param.byref.is_some() && (param.ty.addr_space().is_none() || param.ty.is_vector()) {
            return Err(format!("parameter {number} is `byref`, but not a pointer"));
        }
    }
    if attributes.kernel && !func.results.is_empty() {
        return Err("a kernel cannot return a value".into());
    }
    let required = attributes.required_workgroup_size.map(|size| size.into_iter().fold(1, u32::saturating_mul));
    match required
        .into_iter()
        .chain([attributes.max_workgroup_size])
        .find(|size| !(1..=MAX_WORKGROUP_SIZE).contains(size))
    {
        Some(size) => Err(format!("a workgroup has 1 to {MAX_WORKGROUP_SIZE} work-items, not {size}")),
        None => Ok(()),
    }
}

/// Where a value is defined. Parameters are at position 1, instructions follow, and 0 is nowhere.
#[derive(Clone, Copy, Default)]
struct Definition {
    block: Block,
    position: u32,
}

#[derive(Default)]
struct Verifier {
    cfg: Cfg,
    dominators: Dominators,
    definitions: Vec<Definition>,
    cases: Vec<u128>,
}

impl Verifier {
    fn run(&mut self, module: &Module, func: &Function) -> Result<(), Error> {
        check_signature(func).map_err(|problem| invalid(func.loc, problem))?;
        if func.is_declaration() {
            return Ok(());
        }
        self.place_values(func)?;
        let entry = func.blocks[Function::ENTRY].params.iter().map(|&param| func.ty(param));
        if !entry.eq(func.params.iter().map(|param| param.ty)) {
            return Err(invalid(func.loc, "the entry block's parameters are not the function's"));
        }
        self.cfg.compute(func);
        self.dominators.compute(func, &self.cfg);
        for (block, data) in func.blocks.iter() {
            for (position, &value) in (2..).zip(&data.insts) {
                let user = Definition { block, position };
                let inst = &func.values[value];
                (func.args(value).iter().try_for_each(|&arg| self.check_use(module, func, arg, user)))
                    .and_then(|()| instruction::check(module, func, value))
                    .map_err(|problem| invalid(inst.loc, format!("`{}` {problem}", inst.op)))?;
            }
            let (terminator, user) = (&data.terminator, Definition { block, position: u32::MAX });
            (terminator.uses().try_for_each(|value| self.check_use(module, func, value, user)))
                .and_then(|()| self.check_terminator(func, terminator))
                .map_err(|problem| invalid(terminator.loc, format!("the terminator {problem}")))?;
        }
        Ok(())
    }

    /// Notes where each value stands, and checks what the graph analyses rely on.
    fn place_values(&mut self, func: &Function) -> Result<(), Error> {
        self.definitions.clear();
        self.definitions.resize(func.values.len(), Definition::default());
        for (block, data) in func.blocks.iter() {
            let params = data.params.iter().map(|param| (1, param));
            for (position, &value) in params.chain((2..).zip(&data.insts)) {
                let inst =
                    func.values.get(value).ok_or_else(|| invalid(func.loc, format!("{value} does not exist")))?;
                if !is_value_type(inst.ty) && (inst.ty != Type::VOID || position == 1) {
                    return Err(invalid(inst.loc, format!("a value cannot be {}", inst.ty)));
                }
                let earlier = std::mem::replace(&mut self.definitions[value.index()], Definition { block, position });
                if earlier.position != 0 || (position == 1) != matches!(inst.op, Op::Param) {
                    return Err(invalid(inst.loc, format!("`{}` ({value}) is out of place in {block}", inst.op)));
                }
            }
            for edge in &data.terminator.edges {
                if edge.to == Function::ENTRY {
                    return Err(invalid(data.terminator.loc, "no edge may lead to the entry block"));
                }
                if !func.blocks.is_valid(edge.to) {
                    return Err(invalid(data.terminator.loc, format!("{} does not exist", edge.to)));
                }
            }
        }
        Ok(())
    }

    fn check_use(&self, module: &Module, func: &Function, value: Value, user: Definition) -> Result<(), String> {
        let inst = func.values.get(value).ok_or_else(|| format!("uses {value}, which does not exist"))?;
        let ty = inst.ty;
        let well_typed = match inst.op {
            Op::Const(_) => !ty.is_vector(),
            Op::Address(symbol) => match (space_of(module, symbol), ty.addr_space()) {
                (Some(own), Some(space)) => {
                    !ty.is_vector() && (own == space || own.pointer_bits() == 64 && ty.bits() == 64)
                }
                _ => false,
            },
            _ => true,
        };
        if !well_typed || !is_value_type(ty) {
            return Err(format!("cannot use `{}` of type {ty}", inst.op));
        }
        if inst.op.is_constant() {
            return Ok(());
        }
        let Definition { block, position } = self.definitions[value.index()];
        if position == 0 {
            return Err(format!("uses `{}` ({value}), which stands in no block", inst.op));
        }
        let dominates = || match block == user.block {
            true => position < user.position,
            false => self.cfg.is_reachable(block) && self.dominators.dominates(block, user.block),
        };
        if self.cfg.is_reachable(user.block) && !dominates() {
            return Err(format!("uses a result of `{}` that does not dominate it", inst.op));
        }
        Ok(())
    }

    fn check_terminator(&mut self, func: &Function, terminator: &Terminator) -> Result<(), String> {
        let list =
            |types: &mut dyn Iterator<Item = Type>| types.map(|ty| ty.to_string()).collect::<Vec<_>>().join(", ");
        let type_of = |&value: &Value| func.ty(value);
        let edges = match &terminator.exit {
            Exit::Unreachable => 0,
            Exit::Return(values) if values.iter().map(type_of).eq(func.results.iter().copied()) => 0,
            Exit::Return(values) => {
                let (found, wanted) = (list(&mut values.iter().map(type_of)), list(&mut func.results.iter().copied()));
                return Err(format!("returns ({found}), but the function gives ({wanted})"));
            }
            Exit::Jump => 1,
            Exit::Branch(condition) if func.ty(*condition) == Type::I1 => 2,
            Exit::Branch(condition) => return Err(format!("branches on {}, not i1", func.ty(*condition))),
            Exit::Switch(value, cases) => {
                let ty = func.ty(*value);
                if !ty.is_int() || ty.is_vector() {
                    return Err(format!("switches on {ty}, not an integer"));
                }
                self.cases.clone_from(cases);
                self.cases.sort_unstable();
                if let Some(pair) = self.cases.windows(2).find(|pair| pair[0] == pair[1]) {
                    return Err(format!("has two cases for {}", ty.sign_extend(pair[0])));
                }
                if self.cases.last().is_some_and(|&case| case > ty.element_mask()) {
                    return Err(format!("has a case that does not fit {ty}"));
                }
                cases.len() + 1
            }
        };
        if terminator.edges.len() != edges {
            return Err(format!("has {} edges, not {edges}", terminator.edges.len()));
        }
        for edge in &terminator.edges {
            let (mut found, mut wanted) =
                (edge.args.iter().map(type_of), func.blocks[edge.to].params.iter().map(type_of));
            if !found.clone().eq(wanted.clone()) {
                return Err(format!("passes ({}) to a block that takes ({})", list(&mut found), list(&mut wanted)));
            }
        }
        Ok(())
    }
}
