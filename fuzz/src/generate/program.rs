//! The module around the code: its globals, the functions' signatures, and the launch.

use std::collections::{HashMap, HashSet};

use fastrand::Rng;
use wavelift::Target;
use wavelift_emu::{Argument, Launch};
use wavelift_ir::{AddrSpace, Function, Global, Inlining, Module, Param, Symbol, Type, Value};

use super::floats::{FLOAT_TYPES, edge_float, moderate_float};
use super::recipe::{Callee, CalleeKind, Recipe};
use super::values::edge_integer;
use super::{FLOAT_INPUT_BYTES, GLOBAL, GLOBAL_ROW, INPUT_BYTES, LDS_ROW, SHARED_WORDS, TABLE_BYTES, Writer, pick};

const KERNEL: &str = "main";

pub struct Program {
    pub module: Module,
    pub launch: Launch,
    pub guards: HashMap<String, HashSet<Value>>,
}

fn variable(name: impl Into<String>, space: AddrSpace, size: u32) -> Global {
    Global {
        name: name.into(),
        space,
        size: size.into(),
        align: 16,
        constant: space != AddrSpace::Local,
        exported: false,
        defined: true,
        bytes: Vec::new(),
        pointers: Vec::new(),
        loc: Default::default(),
    }
}

fn random_bytes(rng: &mut Rng, recipe: &Recipe, count: u32) -> Vec<u8> {
    (0..count.div_ceil(8)).flat_map(|_| recipe.input_word(rng).to_le_bytes()).take(count as usize).collect()
}

/// Any data, a word of zeros, and then floats of each type.
fn input(rng: &mut Rng, recipe: &Recipe) -> Vec<u8> {
    let mut bytes = random_bytes(rng, recipe, INPUT_BYTES - 8);
    bytes.resize(INPUT_BYTES as usize, 0);
    let moderate = if recipe.matrices { 100 } else { pick(rng, &[10, 50, 90]) };
    for ty in FLOAT_TYPES.into_iter().filter(|_| recipe.floats) {
        for _ in 0..FLOAT_INPUT_BYTES / ty.bytes() {
            let bits = if rng.u8(..100) < moderate { moderate_float(rng, ty) } else { edge_float(rng, ty) };
            bytes.extend(&bits.to_le_bytes()[..ty.bytes() as usize]);
        }
    }
    bytes
}

impl Program {
    pub fn random(rng: &mut Rng, target: &Target) -> Program {
        let mut recipe = Recipe::random(rng, target);
        let launch =
            Launch { kernel: KERNEL.into(), grid: recipe.grid, block: recipe.block, dynamic_lds: 0, args: Vec::new() };
        let mut program = Program { module: Module::default(), launch, guards: HashMap::new() };
        program.add_globals(rng, &mut recipe);
        for _ in 0..pick(rng, &[0, 0, 0, 0, 0, 0, 1, 1, 2]) {
            program.add_callee(rng, &mut recipe);
        }
        program.add_kernel(rng, &recipe);
        program
    }

    fn add_globals(&mut self, rng: &mut Rng, recipe: &mut Recipe) {
        let globals = &mut self.module.globals;
        if recipe.spaces.contains(&AddrSpace::Local) {
            let start = pick(rng, &[0, 0, 0, 0, 1008, 4096]);
            let mut rows = variable("rows", AddrSpace::Local, start + recipe.work_items() * LDS_ROW);
            if rng.u8(..6) == 0 {
                (self.launch.dynamic_lds, rows.size, rows.defined) = (rows.size as u32, 0, false);
            }
            recipe.lds_rows = Some((globals.push(rows), start));
        }
        if recipe.buffers && recipe.is_cdna() {
            let size = 16 * (recipe.work_items().next_multiple_of(recipe.wave_size) + 1);
            recipe.staging = Some(globals.push(variable("staging", AddrSpace::Local, size)));
        }
        if recipe.extras {
            let space = pick(rng, &[AddrSpace::Constant, AddrSpace::Global]);
            let given = pick(rng, &[TABLE_BYTES, TABLE_BYTES, 20]);
            let bytes = random_bytes(rng, recipe, given);
            let constant = space == AddrSpace::Constant || rng.bool();
            recipe.table =
                Some((globals.push(Global { bytes, constant, ..variable("table", space, TABLE_BYTES) }), space));
        }
    }

    fn add_callee(&mut self, rng: &mut Rng, recipe: &mut Recipe) {
        use CalleeKind::*;
        let counts = [pick(rng, &[0, 1, 1, 2, 2, 4, 8, 36]), pick(rng, &[0, 0, 1, 2, 5])];
        let [mut params, results] = counts.map(|count| (0..count).map(|_| recipe.data_type(rng)).collect::<Vec<_>>());
        let kind = pick(rng, &[Plain, Plain, Plain, Plain, Recursive, Convergent]);
        if kind == Recursive {
            params.insert(0, Type::I32);
        }
        let mut callee = Callee { ids: Vec::new(), params, results, kind, table: None };
        for _ in 0..if kind == Convergent { 1 } else { pick(rng, &[1, 1, 2]) } {
            let rows = recipe.spaces.iter().map(|&space| Type::ptr(space));
            let params = [Type::I32, GLOBAL, GLOBAL].into_iter().chain(rows).chain(callee.params.iter().copied());
            let results = [Type::I32].into_iter().chain(callee.results.iter().copied()).collect();
            let name = format!("f{}", self.module.functions.len());
            let mut func = Function::new(name, params.map(Param::new).collect(), results, recipe.callee_mode(rng));
            func.attributes.inlining = pick(rng, &[Inlining::Never, Inlining::Never, Inlining::Auto, Inlining::Always]);
            if kind == Recursive && func.attributes.inlining == Inlining::Always {
                func.attributes.inlining = Inlining::Auto;
            }
            func.attributes.exported = rng.u8(..6) == 0 && recipe.lds_rows.is_none();
            callee.ids.push(self.module.functions.next_key());
            let statements = rng.u32(1..6);
            self.guards.insert(func.name.clone(), Writer::new(&mut func, rng, recipe, statements).callee(&callee));
            self.module.functions.push(func);
        }
        if callee.ids.len() == 2 && rng.u8(..3) == 0 {
            let pointers =
                callee.ids.iter().zip([0, 8]).map(|(&id, offset)| (offset, Symbol::Function(id), 0)).collect();
            let table = variable(format!("functions{}", recipe.callees.len()), AddrSpace::Constant, 16);
            callee.table = Some(self.module.globals.push(Global { pointers, ..table }));
        }
        recipe.callees.push(callee);
    }

    fn add_kernel(&mut self, rng: &mut Rng, recipe: &Recipe) {
        let rows = vec![0; (recipe.work_items() * recipe.grid.iter().product::<u32>() * GLOBAL_ROW) as usize];
        let mut args = Vec::from([rows, vec![0; 8 * SHARED_WORDS], input(rng, recipe)].map(Argument::Buffer));
        let mut params = vec![Param { noalias: rng.bool(), align: 16, ..Param::new(GLOBAL) }; args.len()];
        params[2].readonly = rng.bool();
        for ty in [Type::I32, pick(rng, &[Type::I8, Type::I16, Type::I32]), Type::I64] {
            params.push(Param::new(ty));
            args.push(Argument::Value(edge_integer(rng, ty).to_le_bytes()[..ty.bytes() as usize].to_vec()));
        }
        for _ in 0..if recipe.extras { pick(rng, &[0, 2, 12]) } else { 0 } {
            let ty = Some(recipe.data_type(rng)).filter(|ty| ty.element_bits() >= 8 && ty.bits().is_power_of_two());
            let by_reference =
                Param { byref: Some(TABLE_BYTES), align: 16, ..Param::new(Type::ptr(AddrSpace::Constant)) };
            params.push(ty.map_or(by_reference, Param::new));
            args.push(Argument::Value(random_bytes(rng, recipe, ty.map_or(TABLE_BYTES, Type::bytes))));
        }
        let preloaded = if rng.u8(..10) == 0 { rng.usize(..=6) } else { 0 };
        params[..preloaded].iter_mut().for_each(|param| param.inreg = true);
        self.launch.args = args;

        let mut func = Function::new(KERNEL, params, Vec::new(), recipe.kernel_mode);
        let attributes = &mut func.attributes;
        (attributes.kernel, attributes.exported, attributes.uniform_workgroups) = (true, true, rng.bool());
        attributes.max_workgroup_size = pick(rng, &[recipe.work_items(), 256, 1024]);
        attributes.required_workgroup_size = (rng.u8(..5) == 0).then_some(recipe.block);
        let is_small = recipe.callees.is_empty() && !recipe.vectors && !recipe.matrices;
        attributes.max_vgprs = (is_small && rng.bool()).then_some(32);
        if recipe.callees.is_empty() && recipe.modes {
            (attributes.ieee, attributes.dx10_clamp) = (rng.u8(..3) != 0, rng.u8(..6) != 0);
        }
        let statements = match rng.u16(..1000) {
            0..2 => 400,
            2..20 => 100,
            _ => pick(rng, &[2, 3, 4, 5, 6, 8, 10, 12, 16, 30]),
        };
        self.guards.insert(KERNEL.into(), Writer::new(&mut func, rng, recipe, statements).kernel());
        self.module.functions.push(func);
    }
}
