//! Makes a [`Module`](crate::Module) without writing text.
//!
//! The IR is SSA, and blocks take parameters in place of phis. An operation means what its LLVM namesake does. The
//! manual's page on the IR lists them all.
//!
//! No method here returns a `Result` or panics. The first mistake is kept, and [`ModuleBuilder::finish`] returns it.
//!
//! ```
//! use wavelift::build::{AddressSpace, Axis, IntCondition, ModuleBuilder, Signature, Type};
//! use wavelift::{Compiler, Options};
//!
//! // if (id < n) data[id] *= factor;
//! let mut module = ModuleBuilder::new("scale");
//! let pointer = Type::pointer(AddressSpace::Global);
//! let kernel = module.declare(Signature::kernel("scale").param(pointer).param(Type::F32).param(Type::I32));
//!
//! let mut b = module.define(kernel);
//! let (data, factor, n) = (b.param(0), b.param(1), b.param(2));
//! let (update, end) = (b.block(&[]), b.block(&[]));
//! let id = b.workitem_id(Axis::X);
//! let inside = b.icmp(IntCondition::Ult, id, n);
//! b.branch(inside, update, &[], end, &[]);
//!
//! b.enter(update);
//! let element = b.element(data, Type::F32, id);
//! let x = b.load(Type::F32, element);
//! let y = b.fmul(x, factor);
//! b.store(element, y);
//! b.jump(end, &[]);
//!
//! b.enter(end);
//! b.ret(&[]);
//!
//! let compiled = Compiler::default().compile(module.finish()?, &"gfx1201".parse()?, &Options::default())?;
//! assert_eq!(compiled.kernels[0].name, "scale");
//! # Ok::<(), wavelift::Error>(())
//! ```

mod arithmetic;
mod control;
mod function;
mod memory;
mod module;
mod signature;
mod types;

pub use arithmetic::{FastMath, FloatCondition, IntCondition, Promise};
pub use function::{Axis, Block, FunctionBuilder, Value};
pub use memory::{Access, AtomicOp, Ordering, Scope};
pub use module::{Function, Global, ModuleBuilder};
pub use signature::{Inlining, Param, Signature};
pub use types::{AddressSpace, Type};
