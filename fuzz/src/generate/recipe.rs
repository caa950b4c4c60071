//! What one program is made of. Each leaves much out, so that the rest meets more often.

use std::cell::Cell;

use fastrand::Rng;
use wavelift::Target;
use wavelift_ir::interp::Architecture;
use wavelift_ir::{AddrSpace, AtomicOp, Denormal, FpMode, FuncId, GlobalId, Rounding, Type, TypeMode};

use super::{SHARED_WORDS, pick};

/// How freely modes are mixed. LLVM IR can express all but the last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Dialect {
    /// One denormal mode, which callees may take as `dynamic`. Only a narrowing may round otherwise than to nearest.
    Plain,
    /// Each function has its own denormal mode, and each instruction its own rounding.
    Rounding,
    /// Also `positive-zero`, an instruction's own denormal mode, and operations that LLVM lacks or only estimates.
    Whole,
}

pub struct Recipe {
    pub architecture: Architecture,
    pub wave_size: u32,
    pub block: [u32; 3],
    pub grid: [u32; 3],
    pub dialect: Dialect,
    /// In hundredths: how many statements are control flow, use only uniform values, and store a float's result.
    pub flow: u8,
    pub uniform: u8,
    pub results: u8,
    pub expression_depth: u32,
    /// Rows are reached only at constant offsets, so that those on the stack can become values.
    pub plain_places: bool,
    pub odd_integers: bool,
    pub vectors: bool,
    pub floats: bool,
    /// The type that most floats have.
    pub main_float: Type,
    pub modes: bool,
    /// Whether `positive-zero` may occur, or else `dynamic` denormals. A function cannot inherit the former.
    pub positive_zero: bool,
    pub atomics: bool,
    pub lanes: bool,
    pub buffers: bool,
    pub matrices: bool,
    /// The launch's state, tables, hints and code that never runs.
    pub extras: bool,
    /// Where each work-item has a row.
    pub spaces: Vec<AddrSpace>,
    /// The one operation that may touch each shared word.
    pub shared: [(AtomicOp, Type); SHARED_WORDS],
    pub kernel_mode: FpMode,
    pub callees: Vec<Callee>,
    /// The variable, and where in it the rows start.
    pub lds_rows: Option<(GlobalId, u32)>,
    /// LDS that loads go straight to.
    pub staging: Option<GlobalId>,
    /// Constant bytes.
    pub table: Option<(GlobalId, AddrSpace)>,
    /// Where the next result goes in each work-item's results.
    pub next_result: Cell<u32>,
}

/// Functions of one signature. They take the hash, the input, the work-item's floats and its rows, and give the hash,
/// before these types.
pub struct Callee {
    pub ids: Vec<FuncId>,
    pub params: Vec<Type>,
    pub results: Vec<Type>,
    pub kind: CalleeKind,
    /// Holds the addresses of `ids`.
    pub table: Option<GlobalId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CalleeKind {
    Plain,
    /// The first of `params` says how much deeper it may call itself.
    Recursive,
    /// Only called by all work-items together, so it may act on the whole wave.
    Convergent,
}

impl Recipe {
    pub fn random(rng: &mut Rng, target: &Target) -> Recipe {
        use AtomicOp::*;
        let (architecture, wave_size) =
            (wavelift::internal::interpreter_options(target).architecture, target.wave_size());
        let others = [AddrSpace::Local, AddrSpace::Private].into_iter().filter(|_| rng.u8(..3) == 0);
        let spaces = [AddrSpace::Global].into_iter().chain(others).collect();
        let matrices = architecture != Architecture::Rdna2 && rng.u8(..50) == 0;
        let floats = matrices || rng.u8(..5) < 2;
        let (block, grid) = match rng.u8(..20) {
            _ if matrices => ([wave_size, 1, 1], [1; 3]),
            0 => (pick(rng, &[[3, 2, 1], [2, 2, 3], [1, 5, 1]]), pick(rng, &[[1, 1, 1], [1, 2, 1], [1, 1, 2]])),
            1 => ([5, 1, 1], pick(rng, &[[2, 1, 1], [3, 1, 1], [2, 2, 1]])),
            2 | 3 => ([wave_size + 3, 1, 1], [1; 3]),
            4 => ([pick(rng, &[35, wave_size]), 1, 1], [1; 3]),
            _ => ([pick(rng, &[5, 7, 7, 13]), 1, 1], [1; 3]),
        };
        let mut recipe = Recipe {
            architecture,
            wave_size,
            block,
            grid,
            dialect: pick(rng, &[Dialect::Plain, Dialect::Plain, Dialect::Rounding, Dialect::Whole]),
            flow: pick(rng, &[0, 15, 30, 45]),
            uniform: pick(rng, &[10, 40, 60, 90]),
            results: if floats { pick(rng, &[10, 30, 70]) } else { 0 },
            expression_depth: pick(rng, &[0, 1, 1, 2, 3]),
            plain_places: rng.u8(..3) == 0,
            odd_integers: rng.u8(..4) == 0,
            vectors: rng.u8(..3) == 0,
            floats,
            main_float: pick(rng, &[Type::F32, Type::F32, Type::F32, Type::F16, Type::F64, Type::BF16]),
            modes: floats && rng.u8(..4) != 0,
            positive_zero: rng.bool(),
            atomics: rng.u8(..3) == 0,
            lanes: rng.u8(..3) == 0,
            buffers: rng.u8(..8) == 0,
            matrices,
            extras: rng.u8(..5) == 0,
            spaces,
            shared: [Type::I32, Type::I64, Type::I32, Type::I16]
                .map(|ty| (pick(rng, &[Add, Sub, Or, Xor, SMax, SMin, UMax]), ty)),
            kernel_mode: FpMode::default(),
            callees: Vec::new(),
            lds_rows: None,
            staging: None,
            table: None,
            next_result: Cell::new(0),
        };
        recipe.positive_zero &= recipe.dialect == Dialect::Whole;
        recipe.kernel_mode = recipe.any_mode(rng);
        recipe
    }

    pub fn work_items(&self) -> u32 {
        self.block.iter().product()
    }

    pub fn transposes(&self) -> bool {
        self.architecture == Architecture::Cdna4 && self.lds_rows.is_some() && self.work_items() == self.wave_size
    }

    pub fn is_cdna(&self) -> bool {
        matches!(self.architecture, Architecture::Cdna2 | Architecture::Cdna3 | Architecture::Cdna4)
    }

    fn any_mode(&self, rng: &mut Rng) -> FpMode {
        use {Denormal::*, Rounding::*};
        if !self.modes {
            return FpMode::default();
        }
        let mut group = || {
            let rare = if self.positive_zero { PositiveZero } else { Denormal::Dynamic };
            let both = pick(rng, &[Ieee, Ieee, PreserveSign, PreserveSign, PreserveSign, rare]);
            let [input, output] = [(); 2].map(|()| if rng.u8(..8) == 0 { Ieee } else { both });
            let rounding =
                pick(rng, &[Rounding::Dynamic, Rounding::Dynamic, Nearest, Nearest, Nearest, Up, Down, Zero]);
            TypeMode { input, output, rounding: if self.dialect == Dialect::Plain { Nearest } else { rounding } }
        };
        let mut mode = FpMode { f32: group(), f16_f64: group() };
        match rng.u8(..4) {
            0 => mode.f16_f64 = mode.f32,
            1 | 2 => mode.f16_f64.rounding = mode.f32.rounding,
            _ => {}
        }
        mode
    }

    pub fn callee_mode(&self, rng: &mut Rng) -> FpMode {
        let mut mode = if self.dialect == Dialect::Plain { self.kernel_mode } else { self.any_mode(rng) };
        if self.modes && !self.positive_zero && rng.bool() {
            for group in [&mut mode.f32, &mut mode.f16_f64] {
                (group.input, group.output) = (Denormal::Dynamic, Denormal::Dynamic);
            }
        }
        mode
    }

    /// Another mode that an instruction may have in a function of mode `usual`.
    pub fn instruction_mode(&self, rng: &mut Rng, mut usual: FpMode) -> FpMode {
        let other = self.any_mode(rng);
        (usual.f32.rounding, usual.f16_f64.rounding) = (other.f32.rounding, other.f16_f64.rounding);
        if self.dialect == Dialect::Whole { other } else { usual }
    }
}
