//! Random kernels that have exactly one right result.
//!
//! - Every loop counts, so every kernel ends.
//! - A work-item writes only its own *row* in each address space, and shared words only with atomics that commute.
//! - Operands are masked or chosen so that nothing is poison, and a float whose bits are open is replaced before use.
//! - Values are folded into a running hash, which is stored at each return.

mod floats;
mod flow;
mod integers;
mod lanes;
mod memory;
mod values;

use std::collections::{HashMap, HashSet};

use fastrand::Rng;
use wavelift_emu::{Argument, Launch};
use wavelift_ir::{
    AddrSpace, AtomicOp, Axis, BinaryOp, Builder, FuncId, Function, Global, Inlining, Intrinsic, Module, Op, Param,
    Symbol, Type, Value,
};

const KERNEL: &str = "main";
/// The bytes of a row that random accesses touch. In global memory the hash comes after them.
const ROW_DATA: u32 = 64;
const ROW_STRIDE: u32 = 80;
const INPUT_BYTES: u32 = 512;
/// The 8-byte words that all work-items update.
const SHARED_WORDS: usize = 4;
const GLOBAL: Type = Type::ptr(AddrSpace::Global);

pub struct Program {
    pub module: Module,
    pub launch: Launch,
    pub guards: HashMap<String, HashSet<Value>>,
}

/// What one program is made of. Each leaves much out, so that the rest meets more often.
struct Recipe {
    wave_size: u32,
    work_items: u32,
    /// In hundredths: how many statements are control flow, and how many use only uniform values.
    flow: u8,
    uniform: u8,
    expression_depth: u32,
    /// Rows are reached only at constant offsets, so that those on the stack can become values.
    plain_places: bool,
    odd_integers: bool,
    vectors: bool,
    floats: bool,
    modes: bool,
    atomics: bool,
    lanes: bool,
    /// Where each work-item has a row.
    spaces: Vec<AddrSpace>,
    /// The one operation that may touch each shared word.
    shared: [(AtomicOp, Type); SHARED_WORDS],
    callees: Vec<Callee>,
}

/// Functions of one signature. They take the hash, the input and the rows, and give the hash, before these types.
struct Callee {
    ids: Vec<FuncId>,
    params: Vec<Type>,
    results: Vec<Type>,
}

fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())]
}

impl Recipe {
    fn random(rng: &mut Rng, wave_size: u32) -> Recipe {
        use AtomicOp::*;
        let others = [AddrSpace::Local, AddrSpace::Private].into_iter().filter(|_| rng.u8(..3) == 0);
        Recipe {
            spaces: [AddrSpace::Global].into_iter().chain(others).collect(),
            wave_size,
            work_items: pick(rng, &[7, 7, 13, 13, 35, wave_size + 3]),
            flow: pick(rng, &[0, 15, 30, 45]),
            uniform: pick(rng, &[10, 40, 60, 90]),
            expression_depth: pick(rng, &[0, 1, 1, 2, 3]),
            plain_places: rng.u8(..3) == 0,
            odd_integers: rng.u8(..4) == 0,
            vectors: rng.u8(..3) == 0,
            floats: rng.u8(..3) == 0,
            modes: rng.bool(),
            atomics: rng.u8(..3) == 0,
            lanes: rng.u8(..3) == 0,
            shared: [Type::I32, Type::I64, Type::I32, Type::I16]
                .map(|ty| (pick(rng, &[Add, Sub, Or, Xor, SMax, SMin, UMax]), ty)),
            callees: Vec::new(),
        }
    }
}

/// Writes one function.
struct Writer<'a> {
    b: Builder<'a>,
    rng: &'a mut Rng,
    recipe: &'a Recipe,
    /// The values that dominate the current place. Each pointer in it is the start of one of the work-item's rows.
    pool: Vec<Value>,
    hash: Value,
    input: Value,
    /// What only a kernel has.
    kernel: Option<KernelValues>,
    /// By value. A block parameter that is given only uniform values counts as uniform, though it may not be.
    divergent: Vec<bool>,
    used: Vec<bool>,
    guards: HashSet<Value>,
    statements_left: u32,
    /// How many control-flow constructs, and how many unfinished expressions, enclose the current place.
    flow_depth: u32,
    expression_depth: u32,
    only_uniform: bool,
    /// There is no doubt about which lanes run the current place together.
    converged: bool,
    has_returned: bool,
}

#[derive(Clone, Copy)]
struct KernelValues {
    id: Value,
    rows: Value,
    row: Value,
    shared: Value,
    lds: Option<Value>,
}

impl<'a> Writer<'a> {
    fn new(func: &'a mut Function, rng: &'a mut Rng, recipe: &'a Recipe, statements: u32) -> Writer<'a> {
        let entry = func.add_block();
        Writer {
            b: Builder::new(func, entry),
            rng,
            recipe,
            pool: Vec::new(),
            hash: Value::default(),
            input: Value::default(),
            kernel: None,
            divergent: Vec::new(),
            used: Vec::new(),
            guards: HashSet::new(),
            statements_left: statements,
            flow_depth: 0,
            expression_depth: 0,
            only_uniform: false,
            converged: false,
            has_returned: false,
        }
    }

    fn params(&self) -> Vec<Value> {
        self.b.func.blocks[Function::ENTRY].params.clone()
    }

    fn body(mut self) -> HashSet<Value> {
        while self.statements_left > 0 {
            self.statement();
        }
        self.observe_unused(0);
        // Values that live to the end raise the pressure on registers.
        for _ in 0..pick(self.rng, &[0, 0, 3, 20]).min(self.pool.len()) {
            let value = pick(self.rng, &self.pool);
            self.observe(value);
        }
        self.leave();
        self.guards
    }

    fn callee(mut self) -> HashSet<Value> {
        let params = self.params();
        (self.hash, self.input, self.pool) = (params[0], params[1], params[2..].to_vec());
        params.iter().for_each(|&param| self.mark_divergent(param));
        if self.recipe.spaces.contains(&AddrSpace::Private) && self.rng.bool() {
            self.add_stack_row(false);
        }
        self.body()
    }

    fn kernel(mut self, lds: Option<Symbol>) -> HashSet<Value> {
        let params = self.params();
        let id = self.guard(|w| w.b.intrinsic(Intrinsic::WorkitemId(Axis::X), Type::I32, &[]));
        self.mark_divergent(id);
        let lds = lds.map(|symbol| self.b.func.create(Op::Address(symbol), Type::ptr(AddrSpace::Local), &[]));
        let row = self.row_of(params[0], id);
        self.kernel = Some(KernelValues { id, rows: params[0], row, shared: params[1], lds });
        (self.hash, self.input, self.pool, self.converged) = (self.b.i32(0), params[2], params[3..].to_vec(), true);
        self.pool.extend([id, row]);
        if let Some(lds) = lds {
            let row = self.row_of(lds, id);
            self.add_row(row);
        }
        if self.recipe.spaces.contains(&AddrSpace::Private) {
            (0..self.rng.u8(1..3)).for_each(|_| self.add_stack_row(false));
        }
        // With a required workgroup size, this is the same in a whole wave if the shift is large enough.
        let group = self.b.binary_imm(BinaryOp::LShr, id, self.rng.i128(4..7));
        self.pool.push(group);
        for ty in [Type::I32, Type::I64] {
            let offset = self.b.binary_imm(BinaryOp::Mul, id, ty.bytes().into());
            let value = self.read_input(ty, offset);
            self.pool.push(value);
        }
        self.body()
    }
}

fn add_callee(module: &mut Module, guards: &mut HashMap<String, HashSet<Value>>, rng: &mut Rng, recipe: &mut Recipe) {
    let counts = [pick(rng, &[0, 1, 2, 4, 8, 36]), pick(rng, &[0, 0, 1, 2, 5])];
    let [params, results] = counts.map(|count| (0..count).map(|_| recipe.data_type(rng)).collect::<Vec<_>>());
    let mut ids = Vec::new();
    for _ in 0..rng.u8(1..=2) {
        let rows = recipe.spaces.iter().map(|&space| Type::ptr(space));
        let all_params = [Type::I32, GLOBAL].into_iter().chain(rows).chain(params.iter().copied()).map(Param::new);
        let all_results = [Type::I32].into_iter().chain(results.iter().copied()).collect();
        let name = format!("f{}", module.functions.len());
        let mut func = Function::new(name, all_params.collect(), all_results, recipe.mode(rng, true));
        func.attributes.inlining = pick(rng, &[Inlining::Never, Inlining::Never, Inlining::Auto]);
        let statements = rng.u32(1..8);
        guards.insert(func.name.clone(), Writer::new(&mut func, rng, recipe, statements).callee());
        ids.push(module.functions.push(func));
    }
    recipe.callees.push(Callee { ids, params, results });
}

pub fn program(rng: &mut Rng, wave_size: u32) -> Program {
    let (mut module, mut guards, mut recipe) = (Module::default(), HashMap::new(), Recipe::random(rng, wave_size));
    for _ in 0..pick(rng, &[0, 0, 0, 0, 1, 2]) {
        add_callee(&mut module, &mut guards, rng, &mut recipe);
    }
    let rows_bytes = recipe.work_items * ROW_STRIDE;
    let lds = recipe.spaces.contains(&AddrSpace::Local).then(|| {
        Symbol::Global(module.globals.push(Global {
            name: "rows".into(),
            space: AddrSpace::Local,
            size: rows_bytes.into(),
            align: 16,
            constant: false,
            exported: false,
            defined: true,
            bytes: Vec::new(),
            pointers: Vec::new(),
            loc: Default::default(),
        }))
    });

    let input = (0..INPUT_BYTES / 8).flat_map(|_| recipe.input_word(rng).to_le_bytes()).collect();
    let mut args = Vec::from([vec![0; rows_bytes as usize], vec![0; 8 * SHARED_WORDS], input].map(Argument::Buffer));
    let mut params = vec![Param { noalias: rng.bool(), align: 16, ..Param::new(GLOBAL) }; args.len()];
    for ty in [Type::I32, pick(rng, &[Type::I8, Type::I16, Type::I32]), Type::I64] {
        params.push(Param::new(ty));
        args.push(Argument::Value(values::edge_integer(rng, ty).to_le_bytes()[..ty.bytes() as usize].to_vec()));
    }
    let mut func = Function::new(KERNEL, params, Vec::new(), recipe.mode(rng, true));
    (func.attributes.kernel, func.attributes.exported) = (true, true);
    func.attributes.max_workgroup_size = pick(rng, &[recipe.work_items, 256, 1024]);
    func.attributes.required_workgroup_size = (rng.u8(..5) == 0).then_some([recipe.work_items, 1, 1]);
    func.attributes.max_vgprs = (recipe.callees.is_empty() && !recipe.vectors && rng.bool()).then_some(32);
    let statements = pick(rng, &[6, 12, 20, 36, 60]);
    guards.insert(KERNEL.into(), Writer::new(&mut func, rng, &recipe, statements).kernel(lds));
    module.functions.push(func);
    let launch = Launch { kernel: KERNEL.into(), grid: [1; 3], block: [recipe.work_items, 1, 1], dynamic_lds: 0, args };
    Program { module, launch, guards }
}
