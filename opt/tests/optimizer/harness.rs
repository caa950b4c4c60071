//! Runs the optimizer and the interpreter.

use wavelift_ir::interp::{self, Architecture, Argument, Finished, Launch, Options};
use wavelift_ir::{BinaryOp, CastOp, Error, Function, Module, Op, Scalar, Type, Value, verify};
use wavelift_opt::{Limits, Optimizer};

pub const LANES: u32 = 8;

/// Optimizes and cleans up, and checks that the result verifies and is legal.
pub fn optimize(optimizer: &mut Optimizer, module: &Module, limits: &Limits) -> Module {
    let mut module = module.clone();
    optimizer.inline(&mut module).unwrap();
    module.functions.values_mut().for_each(|func| optimizer.run(func, &module.globals, limits, &mut |_| {}));
    wavelift_opt::drop_unused(&mut module);
    verify(&module).unwrap_or_else(|error| panic!("{error}\n{module}"));
    for func in module.functions.values_mut().filter(|func| !func.is_declaration()) {
        optimizer.clean_up(func, limits);
        for &value in func.blocks.values().flat_map(|block| &block.insts) {
            assert!(is_legal(func, value), "{:?} of {} is left in\n{func}", func.op(value), func.ty(value));
        }
    }
    verify(&module).unwrap_or_else(|error| panic!("{error}\n{module}"));
    module
}

fn is_legal(func: &Function, value: Value) -> bool {
    let (ty, args) = (func.ty(value), func.args(value));
    let is_native = |ty: Type| ty == Type::I32 || ty == Type::I64;
    let exists = !matches!(ty.scalar, Scalar::Int(bits) if !matches!(bits, 8 | 16 | 32 | 64)) || ty == Type::I1;
    let is_whole = |ty: Type| matches!(ty.bits(), 8 | 16) || ty.bits().is_multiple_of(32);
    exists
        && match func.op(value) {
            Op::Binary(BinaryOp::And | BinaryOp::Or | BinaryOp::Xor) => is_native(ty) || ty == Type::I1,
            Op::Binary(_) | Op::Unary(_) | Op::FunnelLeft | Op::FunnelRight => is_native(ty),
            Op::ICmp(_) | Op::Overflow(_) => is_native(func.ty(args[0])) || func.ty(args[0]).addr_space().is_some(),
            Op::Float(_) => ty.lanes <= 2,
            Op::Cast(CastOp::UiToFp | CastOp::SiToFp) => is_native(func.ty(args[0])),
            Op::Cast(op) => op == CastOp::Bitcast || !ty.is_vector(),
            Op::Load(_) => is_whole(ty),
            Op::Store(_) => is_whole(func.ty(args[1])),
            _ => true,
        }
}

/// Runs the kernel `@test` on two small workgroups.
pub fn interpret(module: &Module, buffers: &[Vec<u8>]) -> Result<Finished, Error> {
    let args: Vec<_> = buffers.iter().map(|bytes| Argument::Buffer(bytes)).collect();
    let launch = Launch { kernel: "test", grid: [2, 1, 1], block: [LANES, 1, 1], dynamic_lds: 0, args: &args };
    interp::run(module, &launch, &Options::new(Architecture::Rdna3, 32))
}

/// The first byte that `before` defines and `after` does not match.
pub fn first_difference(before: &Finished, after: &Finished) -> Option<(usize, usize)> {
    let bytes =
        before.buffers.iter().enumerate().flat_map(|(buffer, bytes)| (0..bytes.len()).map(move |at| (buffer, at)));
    let is_poison = |run: &Finished, buffer: usize, at| run.poison[buffer].binary_search(&at).is_ok();
    bytes.into_iter().find(|&(buffer, at)| {
        (before.buffers[buffer][at] != after.buffers[buffer][at] || is_poison(after, buffer, at))
            && !is_poison(before, buffer, at)
    })
}

/// Bytes that make small, extreme and ordinary numbers about equally often.
pub fn random_bytes(rng: &mut fastrand::Rng, count: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    while bytes.len() < count {
        let (fill, length) = (rng.u8(..4), rng.usize(1..=8));
        bytes.extend((0..length).map(|_| [0, 0xff, rng.u8(..), rng.u8(..) & 0x83][usize::from(fill)]));
    }
    bytes.truncate(count);
    bytes
}

/// What the optimizer makes of a module, as text.
pub struct Optimized(String);

impl Optimized {
    /// Optimizes a kernel `@test(%out, %in)` with this body, and checks its meaning on random input.
    pub fn kernel(attributes: &str, body: &str) -> Optimized {
        let head = format!("kernel @test(%out: p1 [align=16, noalias], %in: p1 [align=16, noalias]) [{attributes}]");
        Optimized::checked(&format!("{head} {{\n%id: i32 = workitem_id.x\n{body}\n}}"))
    }

    /// Likewise, for a whole module whose kernel `@test` takes two buffers.
    pub fn checked(text: &str) -> Optimized {
        let module = parse(text);
        let optimized = optimize(&mut Optimizer::default(), &module, &Limits { wave_size: 32, ..Limits::default() });
        let mut rng = fastrand::Rng::with_seed(1);
        let buffers = [(); 2].map(|()| random_bytes(&mut rng, 4096));
        let [before, after] = [&module, &optimized].map(|module| interpret(module, &buffers).unwrap());
        assert_eq!(first_difference(&before, &after), None, "{optimized}");
        Optimized(optimized.to_string())
    }

    /// For a module that cannot be run, or whose lanes race.
    pub fn unchecked(text: &str) -> Optimized {
        Optimized(optimize(&mut Optimizer::default(), &parse(text), &Limits::default()).to_string())
    }

    #[track_caller]
    pub fn has(&self, count: usize, part: &str) -> &Optimized {
        assert_eq!(self.0.matches(part).count(), count, "occurrences of {part:?} in\n{}", self.0);
        self
    }

    #[track_caller]
    pub fn has_in_order(&self, parts: &[&str]) -> &Optimized {
        let rest = parts.iter().try_fold(&self.0[..], |rest, part| Some(rest.split_once(part)?.1));
        assert!(rest.is_some(), "{parts:?} are not in that order in\n{}", self.0);
        self
    }
}

fn parse(text: &str) -> Module {
    let module = wavelift_ir::text::parse(&format!("wavelift 1\n{text}\n"), "test.wl", Default::default());
    let module = module.unwrap_or_else(|error| panic!("{error}"));
    verify(&module).unwrap_or_else(|error| panic!("{error}"));
    module
}
