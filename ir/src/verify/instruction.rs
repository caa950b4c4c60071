//! The types that each operation takes and gives.

use super::signature::{Slot, signature};
use crate::{
    AddrSpace, AtomicOp, CastOp, Element, FloatOp, FpMode, Function, Intrinsic, MatrixFamily, MatrixOp, Memory, Module,
    Op, Ordering, Scalar, Type, UnaryOp, Value,
};

/// What is wrong, as the rest of a sentence that begins with the operation's name.
type Verdict = Result<(), String>;

macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err(format!($($message)+));
        }
    };
}

const MAX_ALIGN_LOG2: u8 = 32;

/// Checks one instruction whose operands exist and have well-formed types.
pub(super) fn check(module: &Module, func: &Function, value: Value) -> Verdict {
    let inst = &func.values[value];
    require!(inst.op.has_mode() || inst.mode == FpMode::default(), "takes no floating-point mode");
    require!(
        inst.leading_zeros == 0 || !inst.ty.is_float() && u32::from(inst.leading_zeros) <= inst.ty.element_bits(),
        "promises {} leading zeros in {}",
        inst.leading_zeros,
        inst.ty
    );
    Instruction { module, func, ty: inst.ty, args: func.args(value) }.check(inst.op)
}

struct Instruction<'a> {
    module: &'a Module,
    func: &'a Function,
    ty: Type,
    args: &'a [Value],
}

impl Instruction<'_> {
    fn check(&self, op: Op) -> Verdict {
        let ty = self.ty;
        let truth = Type::I1.with_lanes(ty.lanes);
        match op {
            Op::Const(_) | Op::Undef | Op::Address(_) | Op::Param | Op::Alias => Err("cannot stand in a block".into()),
            Op::Unary(op) => {
                require!(
                    op != UnaryOp::ByteSwap || ty.element_bits().is_multiple_of(16),
                    "cannot swap the bytes of {ty}"
                );
                self.on_integers(&[ty])
            }
            Op::Binary(_) => self.on_integers(&[ty, ty]),
            Op::FunnelLeft | Op::FunnelRight => self.on_integers(&[ty, ty, ty]),
            Op::Overflow(_) | Op::ICmp(_) | Op::FCmp(_) => {
                let [a, _] = self.types()?;
                let fits = match op {
                    Op::FCmp(_) => a.is_float(),
                    Op::ICmp(_) => !a.is_float(),
                    _ => a.is_int(),
                };
                require!(fits, "cannot take {a}");
                self.is(Type::I1.with_lanes(a.lanes), &[a, a])
            }
            Op::FClass(mask) => {
                let [a] = self.types()?;
                require!(a.is_float(), "cannot take {a}");
                require!(mask < 1 << 10, "has a mask of more than 10 bits");
                self.gives(Type::I1.with_lanes(a.lanes))
            }
            Op::Float(op) => self.float(op),
            Op::Cast(op) => self.cast(op),
            Op::Select => {
                let [condition, ..] = self.types::<3>()?;
                self.takes(&[if condition == truth { truth } else { Type::I1 }, ty, ty])
            }
            Op::Freeze => self.takes(&[ty]),
            Op::BuildVector => {
                require!(ty.is_vector(), "must give a vector, not {ty}");
                self.count(ty.lanes.into())?;
                (0..self.args.len()).try_for_each(|index| self.operand_is(index, ty.element()))
            }
            Op::Extract => {
                let [vector, _] = self.types()?;
                require!(vector.is_vector(), "takes a vector, not {vector}");
                self.is(vector.element(), &[vector, Type::I32])
            }
            Op::Insert => {
                require!(ty.is_vector(), "must give a vector, not {ty}");
                self.takes(&[ty, ty.element(), Type::I32])
            }
            Op::PtrAdd => match ty.addr_space() {
                Some(space) if space != AddrSpace::BufferResource => {
                    self.takes(&[ty, space.offset_type().with_lanes(ty.lanes)])
                }
                _ => Err(format!("cannot give {ty}")),
            },
            Op::Alloca { align_log2 } => {
                require!(align_log2 < MAX_ALIGN_LOG2, "is aligned to more than 2 GiB");
                self.is(Type::ptr(AddrSpace::Private), &[Type::I32])
            }
            Op::Load(memory) => {
                let [_] = self.types()?;
                require!(ty != Type::VOID, "must give a value");
                require!(!matches!(memory.ordering, Ordering::Release | Ordering::AcqRel), "cannot release");
                self.access(memory, ty, false)
            }
            Op::Store(memory) => {
                let [_, stored] = self.types()?;
                require!(!matches!(memory.ordering, Ordering::Acquire | Ordering::AcqRel), "cannot acquire");
                self.gives(Type::VOID)?;
                self.access(memory, stored, true)
            }
            Op::Atomic(op, memory) => {
                let [pointer, _] = self.types()?;
                let fits = if op.is_float() { ty.is_float() } else { ty.is_int() && !ty.is_vector() };
                require!(fits || op == AtomicOp::Xchg, "cannot work on {ty}");
                self.read_modify_write(memory, &[pointer, ty])
            }
            Op::CmpXchg(memory) => {
                let [pointer, _, _] = self.types()?;
                require!(!ty.is_float() && !ty.is_vector(), "cannot work on {ty}");
                self.read_modify_write(memory, &[pointer, ty, ty])
            }
            Op::Fence(memory) => {
                require!(memory.ordering > Ordering::Relaxed, "must acquire or release");
                self.is(Type::VOID, &[])
            }
            Op::MemCopy(memory) | Op::MemMove(memory) | Op::MemSet(memory) => {
                let [to, from, bytes] = self.types()?;
                let fat = [to, from].contains(&Type::ptr(AddrSpace::BufferFat));
                require!(!(fat && matches!(op, Op::MemMove(_))), "cannot tell whether buffer pointers overlap");
                require!(bytes.is_int() && !bytes.is_vector(), "takes an integer size, not {bytes}");
                require!(memory.ordering == Ordering::NotAtomic, "cannot be atomic");
                if matches!(op, Op::MemSet(_)) { self.operand_is(1, Type::I8) } else { self.pointer(1, false) }?;
                self.gives(Type::VOID)?;
                self.access(memory, Type::I8, true)
            }
            Op::Call(callee) => {
                let callee = self.module.functions.get(callee).ok_or("names no function")?;
                require!(!callee.attributes.kernel, "cannot call the kernel {:?}", callee.name);
                let check = || {
                    self.count(callee.params.len())?;
                    callee.params.iter().enumerate().try_for_each(|(index, param)| self.operand_is(index, param.ty))?;
                    self.gives(callee.results.first().copied().unwrap_or(Type::VOID))
                };
                check().map_err(|problem| format!("of {:?} {problem}", callee.name))
            }
            Op::CallIndirect => {
                require!(!self.args.is_empty(), "needs a pointer to call");
                let pointer = self.func.ty(self.args[0]);
                require!(pointer.addr_space().is_some() && pointer.lanes == 1, "cannot call {pointer}");
                require!(pointer.bits() == 64, "cannot call {pointer}");
                Ok(())
            }
            Op::Result(index) => self.result(index.into()),
            Op::Intrinsic(intrinsic) => self.intrinsic(intrinsic),
            Op::Matrix(op) => self.matrix(op),
            Op::InlineAsm(index) => {
                let asm = self.func.inline_asms.get(index as usize).ok_or("has no text")?;
                self.gives(asm.results.first().copied().unwrap_or(Type::VOID))
            }
        }
    }

    fn count(&self, wanted: usize) -> Verdict {
        let plural = if wanted == 1 { "" } else { "s" };
        require!(self.args.len() == wanted, "takes {wanted} operand{plural}, not {}", self.args.len());
        Ok(())
    }

    fn types<const N: usize>(&self) -> Result<[Type; N], String> {
        self.count(N)?;
        Ok(std::array::from_fn(|index| self.func.ty(self.args[index])))
    }

    fn operand_is(&self, index: usize, wanted: Type) -> Verdict {
        let found = self.func.ty(self.args[index]);
        require!(found == wanted, "needs {wanted} as operand {}, not {found}", index + 1);
        Ok(())
    }

    fn takes(&self, wanted: &[Type]) -> Verdict {
        self.count(wanted.len())?;
        wanted.iter().enumerate().try_for_each(|(index, &ty)| self.operand_is(index, ty))
    }

    fn gives(&self, wanted: Type) -> Verdict {
        require!(self.ty == wanted, "gives {wanted}, not {}", self.ty);
        Ok(())
    }

    fn is(&self, result: Type, operands: &[Type]) -> Verdict {
        self.takes(operands)?;
        self.gives(result)
    }

    fn on_integers(&self, operands: &[Type]) -> Verdict {
        require!(self.ty.is_int(), "works on integers, not {}", self.ty);
        self.takes(operands)
    }

    fn float(&self, op: FloatOp) -> Verdict {
        use FloatOp::*;
        let ty = self.ty;
        let exponent = Type::I32.with_lanes(ty.lanes);
        if op == FrexpExponent {
            let [a] = self.types()?;
            require!(a.is_float(), "works on floats, not {a}");
            return self.gives(Type::I32.with_lanes(a.lanes));
        }
        require!(ty.is_float(), "works on floats, not {ty}");
        match op {
            Ldexp => self.takes(&[ty, exponent]),
            Fma | MulAdd => self.takes(&[ty, ty, ty]),
            CopySign | Add | Sub | Mul | Div | Rem | Min | Max | Minimum | Maximum | Pow => self.takes(&[ty, ty]),
            _ => self.takes(&[ty]),
        }
    }

    fn cast(&self, op: CastOp) -> Verdict {
        let ([from], to) = (self.types()?, self.ty);
        require!(op.is_valid(from, to), "cannot turn {from} into {to}");
        Ok(())
    }

    fn pointer(&self, index: usize, writes: bool) -> Verdict {
        let ty = self.func.ty(self.args[index]);
        let fits = !ty.is_vector() && ty.addr_space().is_some_and(|space| space != AddrSpace::BufferResource);
        require!(fits, "needs an address as operand {}, not {ty}", index + 1);
        require!(!writes || ty.addr_space() != Some(AddrSpace::Constant), "cannot write to constant memory");
        Ok(())
    }

    fn access(&self, memory: Memory, ty: Type, writes: bool) -> Verdict {
        require!(memory.align_log2 <= MAX_ALIGN_LOG2, "is aligned to more than 4 GiB");
        if memory.ordering != Ordering::NotAtomic {
            require!(matches!(ty.bits(), 8 | 16 | 32 | 64), "cannot be atomic on {ty}");
            require!(memory.align() >= ty.bytes().into(), "is atomic, and so needs an alignment of {}", ty.bytes());
        }
        self.pointer(0, writes)
    }

    fn read_modify_write(&self, memory: Memory, operands: &[Type]) -> Verdict {
        require!(memory.ordering != Ordering::NotAtomic, "needs an ordering");
        self.takes(operands)?;
        self.access(memory, self.ty, true)
    }

    fn result(&self, index: usize) -> Verdict {
        self.count(1)?;
        let source = self.func.op(self.args[0]);
        let found = match source {
            Op::Call(callee) => self.module.functions.get(callee).and_then(|callee| callee.results.get(index)).copied(),
            Op::InlineAsm(asm) => {
                self.func.inline_asms.get(asm as usize).and_then(|asm| asm.results.get(index)).copied()
            }
            Op::CallIndirect => Some(self.ty).filter(|&ty| ty != Type::VOID),
            Op::Intrinsic(intrinsic) if index == 1 => signature(intrinsic).second_result,
            _ => None,
        };
        self.gives(found.filter(|_| index > 0).ok_or_else(|| format!("names a result that `{source}` does not have"))?)
    }

    fn fills(&self, slot: Slot, ty: Type) -> Result<(), String> {
        let wanted = match slot {
            Slot::Is(wanted) => wanted,
            Slot::LikeResult => self.ty,
            Slot::LikeFirst => self.func.ty(self.args[0]),
            Slot::OneOf(types) if types.contains(&ty) => ty,
            Slot::OneOf(types) => return Err(types.iter().map(Type::to_string).collect::<Vec<_>>().join(" or ")),
            Slot::Any | Slot::Immediate if ty == Type::VOID => return Err("a value".into()),
            Slot::Any | Slot::Immediate => ty,
        };
        if ty == wanted { Ok(()) } else { Err(wanted.to_string()) }
    }

    fn immediate(&self, index: usize) -> Result<u128, String> {
        let arg = self.args[index];
        let bits = self.func.as_constant(arg).filter(|_| self.func.ty(arg).is_int());
        bits.ok_or_else(|| format!("needs an integer constant as operand {}", index + 1))
    }

    fn intrinsic(&self, intrinsic: Intrinsic) -> Verdict {
        use Intrinsic::*;
        let (signature, ty) = (signature(intrinsic), self.ty);
        self.count(signature.operands.len())?;
        self.fills(signature.result, ty).map_err(|wanted| format!("gives {wanted}, not {ty}"))?;
        for (index, &slot) in signature.operands.iter().enumerate() {
            let found = self.func.ty(self.args[index]);
            self.fills(slot, found)
                .map_err(|wanted| format!("needs {wanted} as operand {}, not {found}", index + 1))?;
            if matches!(slot, Slot::Immediate) {
                self.immediate(index)?;
            }
        }
        let at_most = |index: usize, most: u128| {
            let found = self.immediate(index)?;
            require!(found <= most, "needs at most {most} as operand {}, not {found}", index + 1);
            Ok(())
        };
        match intrinsic {
            UpdateDpp => {
                let control = self.immediate(2)?;
                let known = matches!(control, 0..=0xff | 0x101..=0x10f | 0x111..=0x11f | 0x121..=0x12f)
                    || matches!(control, 0x130 | 0x134 | 0x138 | 0x13c | 0x140..=0x143 | 0x150..=0x16f);
                require!(known, "has the unknown control {control:#x}");
                at_most(3, 15).and(at_most(4, 15))
            }
            MovDpp8 => at_most(1, 0xff_ffff),
            DsSwizzle => at_most(1, 0xffff),
            CvtF32Fp8(_) => at_most(1, 3),
            BufferLoadLds(_) | GlobalLoadLds(_) => {
                let size = self.immediate(2)?;
                require!(matches!(size, 1 | 2 | 4 | 12 | 16), "moves 1, 2, 4, 12 or 16 bytes, not {size}");
                Ok(())
            }
            DsReadTransposed(bits) => {
                require!(matches!((bits, ty.bits()), (4 | 8 | 16, 64) | (6, 96)), "cannot give {ty}");
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// How many elements a lane holds depends on the target, and is checked where that is known.
    fn matrix(&self, op: MatrixOp) -> Verdict {
        self.count(match (op.family, op.accumulator) {
            (MatrixFamily::Mfma, _) | (MatrixFamily::Wmma, Element::I32) => 6,
            (MatrixFamily::Wmma, Element::F16 | Element::BF16) => 4,
            (MatrixFamily::Wmma, _) => 3,
        })?;
        let sizes = [op.m, op.n, op.k].iter().all(|size| size.is_power_of_two());
        require!(sizes && op.m == op.n, "has no such shape");
        for index in 0..3 {
            let ty = self.func.ty(self.args[index]);
            let fits = ty.bits().is_multiple_of(32) && !matches!(ty.scalar, Scalar::Ptr(_) | Scalar::Int(1));
            require!(fits, "cannot take {ty} as operand {}", index + 1);
        }
        self.operand_is(2, self.ty)?;
        (3..self.args.len()).try_for_each(|index| self.immediate(index).map(drop))
    }
}
