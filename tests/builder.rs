//! Kernels made with the public builder, run in the emulator; and the errors that its misuse gives.

use wavelift::build::{
    Access, AddressSpace, AtomicOp, Axis, FastMath, FloatCondition, FunctionBuilder, Inlining, IntCondition,
    ModuleBuilder, Ordering, Param, Promise, Scope, Signature, Type, Value,
};
use wavelift::{Compiler, Error, ErrorKind, Floats, FpMode, Module, Options, Rounding, Target};
use wavelift_emu::{Argument, Launch, Settings};

const POINTER: Type = Type::pointer(AddressSpace::Global);

fn kernel() -> Signature {
    Signature::kernel("k").param(Param::new(POINTER).name("data").noalias().align(16)).workgroup_size([64, 1, 1])
}

/// Runs two workgroups on `words`, on each kind of target, and gives the words that all agree on.
fn run(module: ModuleBuilder, words: &[u32]) -> Vec<u32> {
    let module = module.finish().unwrap();
    let reread = Module::parse(module.to_string(), "built.wl").unwrap();
    let mut compiler = Compiler::default();
    let [rdna, cdna] = [(module, "gfx1100"), (reread, "gfx942")].map(|(module, target)| {
        let code = compiler.compile(module, &target.parse().unwrap(), &Options::default()).unwrap().bytes;
        let args = vec![Argument::Buffer(words.iter().flat_map(|word| word.to_le_bytes()).collect())];
        let launch = Launch { kernel: "k".into(), grid: [2, 1, 1], block: [64, 1, 1], dynamic_lds: 256, args };
        let outcome = wavelift_emu::run(&code, &launch, &Settings::default()).unwrap();
        Vec::from_iter(outcome.buffers[0].as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes)))
    });
    assert_eq!(rdna, cdna);
    rdna
}

/// A pointer to this work-item's word.
fn own_word(b: &mut FunctionBuilder) -> Value {
    let (data, group, size, id) = (b.param(0), b.workgroup_id(Axis::X), b.i32(64), b.workitem_id(Axis::X));
    let first = b.mul(group, size);
    let index = b.add(first, id);
    b.promise(index, Promise::NoUnsignedWrap);
    b.element(data, Type::I32, index)
}

/// Replaces each of 128 words by what `body` makes of it.
fn map(mut module: ModuleBuilder, words: &[u32], body: impl FnOnce(&mut FunctionBuilder, Value) -> Value) -> Vec<u32> {
    let kernel = module.declare(kernel());
    let mut b = module.define(kernel);
    let word = own_word(&mut b);
    let before = b.load_with(Type::I32, word, Access::default().nontemporal());
    let after = body(&mut b, before);
    b.store(word, after);
    b.ret(&[]);
    run(module, words)
}

fn counting() -> Vec<u32> {
    (0..128).collect()
}

#[test]
fn a_reduction_through_lds_and_an_atomic() {
    let mut module = ModuleBuilder::new("");
    let (tile, kernel) = (module.lds("tile", 256, 4), module.declare(kernel()));
    let mut b = module.define(kernel);
    let [step, add, next, last, publish, end] = [&[Type::I32][..], &[], &[], &[], &[], &[]].map(|types| b.block(types));
    let (word, tile, id) = (own_word(&mut b), b.address(tile), b.workitem_id(Axis::X));
    let (zero, one, half, total) = (b.i32(0), b.i32(1), b.i32(32), b.i32(128));
    let (mine, value) = (b.element(tile, Type::I32, id), b.load(Type::I32, word));
    b.store(mine, value);
    b.jump(step, &[half]);

    b.enter(step);
    let stride = b.block_param(step, 0);
    b.sync_workgroup();
    let is_active = b.icmp(IntCondition::Ult, id, stride);
    b.branch(is_active, add, &[], next, &[]);

    b.enter(add);
    let other = b.element(mine, Type::I32, stride);
    let (x, y) = (b.load(Type::I32, mine), b.load(Type::I32, other));
    let sum = b.add(x, y);
    b.store(mine, sum);
    b.jump(next, &[]);

    b.enter(next);
    let stride = b.lshr(stride, one);
    let goes_on = b.icmp(IntCondition::Ne, stride, zero);
    b.branch(goes_on, step, &[stride], last, &[]);

    b.enter(last);
    b.switch(id, &[(0, publish)], end);

    b.enter(publish);
    let (data, sum) = (b.param(0), b.load(Type::I32, tile));
    let total = b.element(data, Type::I32, total);
    b.atomic(AtomicOp::Add, total, sum, Access::atomic(Ordering::Relaxed, Scope::Agent).device_memory());
    b.jump(end, &[]);

    b.enter(end);
    b.ret(&[]);
    assert_eq!(run(module, &Vec::from_iter(0..=128))[128], 128 * 129 / 2);
}

#[test]
fn a_variable_in_a_stack_slot() {
    let sums = map(ModuleBuilder::new(""), &counting(), |b, n| {
        let (repeat, done, zero, one) = (b.block(&[Type::I32]), b.block(&[]), b.i32(0), b.i32(1));
        let sum = b.stack_slot(Type::I32, 1);
        b.store(sum, zero);
        b.jump(repeat, &[zero]);
        b.enter(repeat);
        let late = b.stack_slot(Type::I32, 1);
        let (i, before) = (b.block_param(repeat, 0), b.load(Type::I32, sum));
        let (after, next, goes_on) = (b.add(before, i), b.add(i, one), b.icmp(IntCondition::Ult, i, n));
        b.store(sum, after);
        b.store(late, after);
        b.branch(goes_on, repeat, &[next], done, &[]);
        b.enter(done);
        b.load(Type::I32, late)
    });
    assert_eq!(sums, Vec::from_iter((0..128).map(|n| n * (n + 1) / 2)));
}

#[test]
fn calls_with_two_results_and_each_kind_of_variable() {
    let mut module = ModuleBuilder::new("");
    let signature = Signature::function("divide").param(Type::I32).result(Type::I32).result(Type::I32);
    let divide = module.declare(signature.inlining(Inlining::Never));
    let (table, bias) = (module.constant("table", &[5, 7, 11], 1), module.variable("bias", &[100, 0, 0, 0], 4));
    let spare = module.dynamic_lds("spare", 4);
    let mut b = module.define(divide);
    let (n, three) = (b.param(0), b.i32(3));
    let results = [b.udiv(n, three), b.urem(n, three)];
    b.ret(&results);

    let found = map(module, &counting(), |b, n| {
        let [quotient, remainder] = b.call(divide, &[n])[..] else { panic!("two results") };
        let (table, bias, spare, id) = (b.address(table), b.address(bias), b.address(spare), b.workitem_id(Axis::X));
        let (entry, mine) = (b.element(table, Type::I8, remainder), b.element(spare, Type::I32, id));
        let (factor, bias) = (b.load(Type::I8, entry), b.load(Type::I32, bias));
        let factor = b.zext(Type::I32, factor);
        let product = b.mul(quotient, factor);
        b.store(mine, bias);
        let bias = b.cmpxchg(mine, bias, product, Access::atomic(Ordering::AcqRel, Scope::Workgroup));
        let product = b.load_with(Type::I32, mine, Access::default().volatile());
        b.add(product, bias)
    });
    assert_eq!(found, Vec::from_iter((0..128).map(|n| n / 3 * [5, 7, 11][n as usize % 3] + 100)));
}

#[test]
fn modes_and_flags_hold_for_the_next_instructions() {
    let gaps = map(ModuleBuilder::new(""), &[1f32.to_bits(); 128], |b, bits| {
        let (x, three) = (b.bitcast(Type::F32, bits), b.f32(3.0));
        let [low, high] = [Rounding::Down, Rounding::Up].map(|rounding| {
            b.set_mode(FpMode::default().with_rounding(Floats::F32, rounding));
            let third = b.fdiv(x, three);
            b.bitcast(Type::I32, third)
        });
        b.sub(high, low)
    });
    assert_eq!(gaps, [1; 128]);

    let x = 1.0 + f32::EPSILON * 1024.0;
    for (flags, wanted) in [(FastMath::default(), x * x - 1.0), (FastMath::CONTRACT, x.mul_add(x, -1.0))] {
        let found = map(ModuleBuilder::new(""), &[x.to_bits(); 128], |b, bits| {
            b.set_fast_math(flags | FastMath::NO_NANS);
            let (x, one) = (b.bitcast(Type::F32, bits), b.f32(1.0));
            let square = b.fmul(x, x);
            b.fsub(square, one)
        });
        assert_eq!(found[0], wanted.to_bits(), "{flags:?}");
    }
}

#[test]
fn every_float_condition() {
    use FloatCondition::*;
    let inputs = Vec::from_iter([0.0, 1.0, 2.0, f32::NAN].map(f32::to_bits).into_iter().cycle().take(128));
    let conditions = [Oeq, Ogt, Oge, Olt, Ole, One, Ord, Uno, Ueq, Ugt, Uge, Ult, Ule, Une];
    let masks = map(ModuleBuilder::new(""), &inputs, |b, bits| {
        let (x, one) = (b.bitcast(Type::F32, bits), b.f32(1.0));
        let truths = conditions.map(|condition| b.fcmp(condition, x, one));
        let truths = b.vector(&truths);
        let mask = b.bitcast(Type::int(14), truths);
        b.zext(Type::I32, mask)
    });
    let holding = |mask: u32| Vec::from_iter((0..14).filter(|bit| mask >> bit & 1 == 1).map(|bit| conditions[bit]));
    assert_eq!(holding(masks[0]), [Olt, Ole, One, Ord, Ult, Ule, Une]);
    assert_eq!(holding(masks[1]), [Oeq, Oge, Ole, Ord, Ueq, Uge, Ule]);
    assert_eq!(holding(masks[2]), [Ogt, Oge, One, Ord, Ugt, Uge, Une]);
    assert_eq!(holding(masks[3]), [Uno, Ueq, Ugt, Uge, Ult, Ule, Une]);
}

#[test]
fn vectors_and_intrinsics() {
    let found = map(ModuleBuilder::new(""), &counting(), |b, n| {
        // Exchanges neighbouring lanes.
        let (pattern, one) = (b.i32(0x041f), b.i32(1));
        let neighbour = b.op("ds_swizzle", Type::I32, &[n, pattern]);
        let (tens, blank) = (b.constant(Type::I32.vector(2), 10), b.undef(Type::I32.vector(2)));
        let pair = b.insert(blank, neighbour, one);
        let pair = b.mul(pair, tens);
        b.extract(pair, one)
    });
    assert_eq!(found, Vec::from_iter((0..128).map(|n| (n ^ 1) * 10)));
}

fn mistake(body: impl FnOnce(&mut FunctionBuilder)) -> Error {
    let mut module = ModuleBuilder::new("source");
    let kernel = module.declare(kernel());
    let mut b = module.define(kernel);
    b.set_line(3);
    body(&mut b);
    b.ret(&[]);
    module.finish().unwrap_err()
}

#[test]
fn each_mistake_in_a_body_is_an_error_with_its_place() {
    let mut other = ModuleBuilder::new("");
    let (function, global) = (other.declare(Signature::function("f")), other.lds("tile", 4, 4));
    let mut b = other.define(function);
    let (value, block) = (b.i32(1), b.block(&[Type::I32]));

    let check = |kind, words: &str, body: &dyn Fn(&mut FunctionBuilder)| {
        let error = mistake(body);
        assert!(error.message().contains(words), "{error}");
        let place = error.place().map(ToString::to_string);
        assert_eq!((error.kind(), error.function(), place.as_deref()), (kind, Some("k"), Some("source:3")), "{error}");
    };
    let invalid = |words, body: &dyn Fn(&mut FunctionBuilder)| check(ErrorKind::Invalid, words, body);
    invalid("value belongs to another function", &|b| _ = b.abs(value));
    invalid("block belongs to another function", &|b| b.enter(block));
    invalid("belongs to another module", &|b| _ = b.call(function, &[]));
    invalid("belongs to another module", &|b| _ = b.address(global));
    invalid("no parameter at index 1", &|b| _ = b.param(1));
    invalid("block 1 has no terminator", &|b| _ = b.block(&[]));
    invalid("block 0 has its terminator", &|b| b.unreachable());
    invalid("no operation \"leap\"", &|b| _ = b.op("leap", Type::I32, &[]));
    invalid("cannot be made by its name", &|b| _ = b.op("call", Type::VOID, &[]));
    invalid("takes 1 operand", &|b| _ = b.op("ballot", Type::I32, &[]));
    invalid("needs an element", &|b| _ = b.vector(&[]));
    invalid("does not fit", &|b| _ = b.stack_slot(Type::I64, u32::MAX));
    invalid("cannot be i200", &|b| _ = b.op("wave_id", Type::int(200), &[]));
    invalid("cannot promise Exact", &|b| {
        let data = b.param(0);
        b.promise(data, Promise::Exact);
    });
    invalid("not a power of two", &|b| {
        let data = b.param(0);
        b.load_with(Type::I32, data, Access::default().align(0));
    });
    invalid("does not dominate", &|b| {
        let (side, join, id) = (b.block(&[]), b.block(&[]), b.workitem_id(Axis::X));
        b.switch(id, &[(-1, side)], join);
        b.enter(side);
        let inner = b.abs(id);
        b.jump(join, &[]);
        b.enter(join);
        b.abs(inner);
    });
    check(ErrorKind::Limit, "more than 1024 elements", &|b| _ = b.constant(Type::I8.vector(u16::MAX), 0));
    check(ErrorKind::Limit, "past the last", &|b| b.set_line(u32::MAX));
    check(ErrorKind::Limit, "more than 65535 operands", &|b| {
        let one = b.i32(1);
        b.op("add", Type::I32, &vec![one; 70_000]);
    });
}

#[test]
fn a_function_has_one_body() {
    let mut module = ModuleBuilder::new("");
    let kernel = module.declare(kernel());
    module.define(kernel).ret(&[]);
    module.define(kernel).ret(&[]);
    assert_eq!(module.finish().unwrap_err().message(), "\"k\" is defined twice");
}

/// Whatever the calls, there is an error or code, and never a panic.
#[test]
fn random_calls() {
    let scalars = [Type::VOID, Type::int(0), Type::I1, Type::I8, Type::I32, Type::I64, Type::F16, Type::F32, POINTER];
    let names = ["add", "fmul", "zext", "bitcast", "select", "load", "store", "result.1", "alloca", "ballot", "memset"];
    let (mut compiler, target, mut compiled) = (Compiler::default(), "gfx1201".parse().unwrap(), 0);
    for seed in 0..3000 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut module = ModuleBuilder::new("");
        let kernel = module.declare(kernel());
        let mut b = module.define(kernel);
        let mut values = vec![b.param(0), b.workitem_id(Axis::X)];
        for _ in 0..random.u8(1..4) {
            let ty = scalars[random.usize(..scalars.len())].vector([1, 1, 1, 1, 0, 3][random.usize(..6)]);
            let operands = [(); 3].map(|()| values[random.usize(..values.len())]);
            values.push(match random.u8(..7) {
                0 => b.constant(ty, random.i128(..)),
                1 => b.undef(ty),
                2 => b.element(operands[0], ty, operands[1]),
                3 => b.stack_slot(ty, [0, 1, 1 << 20, 1 << 29][random.usize(..4)]),
                4 => b.load(ty, operands[0]),
                _ => b.op(names[random.usize(..names.len())], ty, &operands[..random.usize(..4)]),
            });
        }
        b.store_with(values[0], values[values.len() - 1], Access::default().volatile());
        b.ret(&[]);
        match module.finish().and_then(|module| compiler.compile(module, &target, &Options::default())) {
            Ok(_) => compiled += 1,
            Err(error) => assert_ne!(error.kind(), ErrorKind::Internal, "seed {seed}: {error}"),
        }
    }
    assert!(compiled > 300, "only {compiled} compiled");
}

#[test]
fn threads_can_share_or_take_the_public_types() {
    fn shared<T: Send + Sync + std::fmt::Debug>() {}
    fn taken<T: Send>() {}
    shared::<(Target, Options, Module, Error, wavelift::Compiled, ModuleBuilder)>();
    taken::<Compiler>();
}
