//! Random kernels that are valid, end, and have no races.
//!
//! - Every loop and every recursion counts, so every kernel ends.
//! - A work-item writes only its own *row* in each address space, and shared words only with atomics that commute.
//! - The values that later code may use are exact: operands are masked or chosen so that nothing is poison, and a float
//!   whose bits are open is replaced. They are folded into a running hash, which is stored at each return.
//! - Any other value goes straight to the work-item's *results* in global memory (see `results.rs`).

mod arrays;
mod asides;
mod buffers;
mod calls;
mod disguises;
mod extras;
mod floats;
mod flow;
mod gathers;
mod hardware;
mod integers;
mod lanes;
mod memory;
mod objects;
mod program;
mod recipe;
mod results;
mod twins;
mod values;

use std::collections::HashSet;

use fastrand::Rng;
use wavelift_ir::{AddrSpace, Axis, BinaryOp, Builder, Function, Intrinsic, Type, Value};

use self::extras::AXES;
pub use self::program::Program;
use self::recipe::Recipe;

/// The bytes of a row that random accesses touch. In global memory the hash and the results come after them.
const ROW_DATA: u32 = 64;
const LDS_ROW: u32 = 80;
const RESULTS: u32 = 80;
const RESULT_BYTES: u32 = 128;
const GLOBAL_ROW: u32 = RESULTS + RESULT_BYTES;
/// The input has this much of any data, which ends in 8 zeros, and then so much of each float type.
const INPUT_BYTES: u32 = 512;
const FLOAT_INPUT_BYTES: u32 = 320;
const TABLE_BYTES: u32 = 64;
/// The 8-byte words that all work-items update.
const SHARED_WORDS: usize = 4;
const GLOBAL: Type = Type::ptr(AddrSpace::Global);

fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())]
}

/// Writes one function.
struct Writer<'a> {
    b: Builder<'a>,
    rng: &'a mut Rng,
    /// Takes the place of `rng` while an aside is written (see `asides.rs`).
    aside_rng: Rng,
    recipe: &'a Recipe,
    /// The values that dominate the current place. Each pointer in it is the start of one of the work-item's rows,
    /// or points to an argument in constant memory.
    pool: Vec<Value>,
    hash: Value,
    input: Value,
    /// The input, from a place that differs among every 16 lanes.
    own_floats: Value,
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
    /// All work-items enter the function together.
    has_everyone: bool,
}

#[derive(Clone, Copy)]
struct KernelValues {
    id: Value,
    /// Those of the workgroup.
    rows: Value,
    row: Value,
    shared: Value,
}

impl<'a> Writer<'a> {
    fn new(func: &'a mut Function, rng: &'a mut Rng, recipe: &'a Recipe, statements: u32) -> Writer<'a> {
        let entry = func.add_block();
        Writer {
            b: Builder::new(func, entry),
            aside_rng: rng.clone().fork(),
            rng,
            recipe,
            pool: Vec::new(),
            hash: Value::default(),
            input: Value::default(),
            own_floats: Value::default(),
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
            has_everyone: false,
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
        for _ in 0..pick(self.rng, &[0, 0, 0, 3, 3, 20]).min(self.pool.len()) {
            let value = pick(self.rng, &self.pool);
            self.observe(value);
        }
        self.leave();
        self.guards
    }

    /// The place among `sizes` of the work-item or the workgroup whose coordinates `intrinsic` gives.
    fn linear(&mut self, sizes: [u32; 3], intrinsic: fn(Axis) -> Intrinsic) -> Value {
        self.guard(|w| {
            let mut linear = w.b.intrinsic(intrinsic(AXES[0]), Type::I32, &[]);
            for axis in (1..3).filter(|&axis| sizes[axis] > 1) {
                let id = w.b.intrinsic(intrinsic(AXES[axis]), Type::I32, &[]);
                let scaled = w.b.binary_imm(BinaryOp::Mul, id, sizes[..axis].iter().product::<u32>().into());
                linear = w.b.binary(BinaryOp::Add, linear, scaled);
            }
            linear
        })
    }

    fn work_item(&mut self) -> Value {
        let id = self.linear(self.recipe.block, Intrinsic::WorkitemId);
        self.mark_divergent(id);
        id
    }

    fn kernel(mut self) -> HashSet<Value> {
        let (params, id) = (self.params(), self.work_item());
        let mut rows = params[0];
        if self.recipe.grid != [1; 3] {
            let group = self.linear(self.recipe.grid, Intrinsic::WorkgroupId);
            let first = self.guard(|w| w.b.binary_imm(BinaryOp::Mul, group, w.recipe.work_items().into()));
            rows = self.row_of(rows, first);
            self.pool.push(group);
        }
        let row = self.row_of(rows, id);
        self.kernel = Some(KernelValues { id, rows, row, shared: params[1] });
        (self.hash, self.input, self.own_floats) = (self.b.i32(0), params[2], params[2]);
        (self.converged, self.has_everyone) = (true, true);
        if self.recipe.floats {
            self.own_floats = self.guard(|w| {
                let lane = w.b.binary_imm(BinaryOp::And, id, 15);
                let offset = w.b.binary_imm(BinaryOp::Shl, lane, 3);
                w.advance(w.input, offset)
            });
        }
        self.pool.extend(params[3..].iter().chain(&[id, row]));
        if let Some(lds) = self.lds_rows() {
            let row = self.row_of(lds, id);
            self.add_row(row);
        }
        if self.recipe.spaces.contains(&AddrSpace::Private) {
            (0..self.rng.u8(1..3)).for_each(|_| self.add_stack_row(false));
        }
        if self.chance(30) {
            // With a required workgroup size, this is the same in a whole wave if the shift is large enough.
            let group = self.b.binary_imm(BinaryOp::LShr, id, self.rng.i128(4..7));
            self.pool.push(group);
        }
        for ty in [Type::I32, Type::I64] {
            let offset = self.b.binary_imm(BinaryOp::Mul, id, ty.bytes().into());
            let value = self.read_input(ty, offset);
            self.pool.push(value);
        }
        self.body()
    }
}
