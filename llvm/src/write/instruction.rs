//! Each operation as LLVM's instructions.

use std::fmt::{Display, Write};

use wavelift_ir::{
    BinaryOp, CastOp, Element, Error, Flags, FloatOp, Intrinsic, MatrixFamily, MatrixOp, MemFlags, Memory, Op,
    Ordering, Scope, Symbol, Type, UnaryOp, Value,
};

use super::syntax::{List, Quoted, Results, Ty};
use super::{Writer, inexpressible, modes, put, symbol_name};
use crate::names::{self, word};

const WRAPPING: Flags = Flags::NUW.union(Flags::NSW);

/// The flags that LLVM allows on the operation.
fn allowed_flags(op: Op, ty: Type) -> Flags {
    use BinaryOp::*;
    match op {
        Op::Binary(Add | Sub | Mul | Shl) | Op::Cast(CastOp::Trunc) => WRAPPING,
        Op::Binary(UDiv | SDiv | LShr | AShr) => Flags::EXACT,
        Op::Binary(Or) => Flags::DISJOINT,
        Op::Cast(CastOp::ZExt | CastOp::UiToFp) => Flags::NNEG,
        Op::FCmp(_) | Op::Cast(CastOp::FpTrunc | CastOp::FpExt) => names::FAST,
        Op::Float(_) | Op::Select | Op::Intrinsic(_) if ty.is_float() => names::FAST,
        _ => Flags::empty(),
    }
}

fn intrinsic_name(intrinsic: Intrinsic) -> Option<String> {
    use Intrinsic::*;
    Some(match intrinsic {
        AsyncMark | WaitAsyncMark | BufferLoadLds(true) | GlobalLoadLds(true) => return None,
        BufferAtomic(op) => format!("amdgcn.raw.ptr.buffer.atomic.{}", word(names::BUFFER_ATOMICS, op)?),
        WaveReduce(op) => format!("amdgcn.wave.reduce.{}", word(names::WAVE_REDUCTIONS, op)?),
        _ => format!("amdgcn.{}", names::AMDGCN.iter().find(|row| row.1 == intrinsic)?.0),
    })
}

/// `input_bits` is the width of the first operand.
fn matrix_name(op: MatrixOp, input_bits: u32) -> Option<String> {
    let MatrixOp { family, m, n, k, a, b, accumulator } = op;
    let name = |element| word(names::MATRIX_ELEMENTS, element);
    let inputs = match (family, a) {
        (_, Element::Fp8 | Element::Bf8) if input_bits > 64 => return None,
        (_, Element::Fp8 | Element::Bf8) => format!(".{}.{}", name(a)?, name(b)?),
        _ if a != b => return None,
        (MatrixFamily::Wmma, Element::I8) => ".iu8".into(),
        // The products that came with gfx908 and gfx90a have no dot in their names.
        (MatrixFamily::Mfma, _) if a != Element::Xf32 && u32::from(m) * u32::from(k) <= 256 => {
            format!("{}{}", name(a)?, if a == Element::BF16 && input_bits == 64 { ".1k" } else { "" })
        }
        _ => format!(".{}", name(a)?),
    };
    let family = if family == MatrixFamily::Wmma { "wmma" } else { "mfma" };
    Some(format!("amdgcn.{family}.{}.{m}x{n}x{k}{inputs}", name(accumulator)?))
}

impl Writer<'_> {
    /// Writes an instruction that leads up to `value`, and gives its name.
    pub(super) fn step(&mut self, value: Value, text: impl Display) -> String {
        let name = format!("%{value}.{}", self.steps);
        self.steps += 1;
        put!(self.out, "  {name} = ");
        self.write_text(&text.to_string());
        self.out.push('\n');
        name
    }

    /// In a `strictfp` function, every call must say so too.
    fn write_text(&mut self, text: &str) {
        self.out.push_str(text);
        if self.is_strict && text.starts_with("call") {
            self.out.push_str(" strictfp");
        }
    }

    pub(super) fn operands(&self, args: &[Value]) -> String {
        List(args.iter().map(|&arg| self.typed(arg))).to_string()
    }

    pub(super) fn flags(&self, value: Value) -> String {
        let inst = &self.func.values[value];
        let flags = inst.flags & allowed_flags(inst.op, inst.ty);
        names::FLAGS.iter().filter(|(_, flag)| flags.contains(*flag)).flat_map(|(word, _)| [" ", word]).collect()
    }

    pub(super) fn instruction(&mut self, value: Value) -> Result<(), Error> {
        self.steps = 0;
        self.enter_mode(value)?;
        let inst = &self.func.values[value];
        let text = self.constrained(value).or_else(|| self.text(value));
        let text = text.ok_or_else(|| inexpressible(inst.loc, format_args!("this `{}`", inst.op)))?;
        self.out.push_str("  ");
        if inst.ty != Type::VOID {
            put!(self.out, "%{value} = ");
        }
        self.write_text(&text);
        if let Some((ulps, _)) = names::ACCURACIES.iter().rfind(|(_, flag)| inst.flags.contains(*flag))
            && matches!(inst.op, Op::Float(FloatOp::Div | FloatOp::Sqrt))
        {
            put!(self.out, ", !fpmath !{{float {ulps:.1}}}");
        }
        if inst.leading_zeros > 0 && inst.ty.is_int() && matches!(inst.op, Op::Load(_)) {
            let (ty, end) = (Ty(inst.ty.element()), 1u128 << (inst.ty.element_bits() - u32::from(inst.leading_zeros)));
            put!(self.out, ", !range !{{{ty} 0, {ty} {end}}}");
        }
        self.out.push('\n');
        Ok(())
    }

    /// Writes any steps, and gives the last instruction.
    fn text(&mut self, value: Value) -> Option<String> {
        let (inst, args) = (self.func.values[value], self.func.args(value));
        let (ty, flags) = (Ty(inst.ty), self.flags(value));
        let pair = |this: &Self| format!("{}, {}", this.typed(args[0]), this.operand(args[1]));
        let call = |this: &Self, name: &str, more: &str| {
            format!("call{flags} {ty} @llvm.{name}({}{more})", this.operands(args))
        };
        let promise = |flag| if inst.flags.contains(flag) { ", i1 true" } else { ", i1 false" };
        if let Some(row) = names::GENERIC.iter().find(|row| row.1 == inst.op) {
            return Some(call(self, row.0, ""));
        }
        Some(match inst.op {
            Op::Const(_) | Op::Undef | Op::Address(_) | Op::Param | Op::Alias => return None,
            Op::Unary(UnaryOp::Abs) => call(self, "abs", promise(Flags::NSW)),
            Op::Unary(UnaryOp::LeadingZeros) => call(self, "ctlz", promise(Flags::NNEG)),
            Op::Unary(_) => call(self, "cttz", promise(Flags::NNEG)),
            Op::Binary(BinaryOp::UMulHigh) => self.multiply_high(value, "zext"),
            Op::Binary(BinaryOp::SMulHigh) => self.multiply_high(value, "sext"),
            Op::Binary(op) => format!("{}{flags} {}", word(names::BINARY, op)?, pair(self)),
            Op::Overflow(op) => {
                let callee = format!("@llvm.{}.with.overflow", word(names::OVERFLOWS, op)?);
                self.member_of_call(value, &[self.func.ty(args[0]), inst.ty], 1, &callee, args)
            }
            Op::FunnelLeft | Op::FunnelRight => return None,
            Op::ICmp(cond) => format!("icmp {} {}", word(names::INT_CONDS, cond)?, pair(self)),
            Op::FCmp(cond) => format!("fcmp{flags} {} {}", names::FLOAT_CONDS[usize::from(cond.bits())], pair(self)),
            Op::FClass(mask) => call(self, "is.fpclass", &format!(", i32 {mask}")),
            Op::Float(FloatOp::Neg) => format!("fneg{flags} {}", self.typed(args[0])),
            Op::Float(FloatOp::Ldexp) => call(self, "ldexp", ""),
            Op::Float(op @ (FloatOp::FrexpMantissa | FloatOp::FrexpExponent)) => self.frexp(value, op),
            Op::Float(op) => format!("{}{flags} {}", word(names::FLOAT, op)?, pair(self)),
            Op::Cast(CastOp::Bitcast) => self.bitcast(value),
            Op::Cast(CastOp::AddrSpace) if self.func.ty(args[0]) == inst.ty => self.bitcast(value),
            Op::Cast(CastOp::FpToUiSat) => call(self, "fptoui.sat", ""),
            Op::Cast(CastOp::FpToSiSat) => call(self, "fptosi.sat", ""),
            Op::Cast(op) => match modes::requested_rounding(self.func, value) {
                Some(rounding) => call(
                    self,
                    "fptrunc.round",
                    &format!(", metadata !\"{}\"", word(names::ROUNDING_ARGUMENTS, rounding)?),
                ),
                None => format!("{}{flags} {} to {ty}", word(names::CASTS, op)?, self.typed(args[0])),
            },
            Op::Select => format!("select{flags} {}", self.operands(args)),
            Op::Freeze => format!("freeze {}", self.operands(args)),
            Op::BuildVector => self.build_vector(value),
            Op::Extract => format!("extractelement {}", self.operands(args)),
            Op::Insert => format!("insertelement {}", self.operands(args)),
            Op::PtrAdd => {
                let signed = [(Flags::INBOUNDS, " inbounds"), (Flags::NSW, " nusw")];
                let signed = signed.iter().find(|(flag, _)| inst.flags.contains(*flag)).map_or("", |(_, word)| word);
                let unsigned = if inst.flags.contains(Flags::NUW) { " nuw" } else { "" };
                format!("getelementptr{signed}{unsigned} i8, {}", self.operands(args))
            }
            Op::Alloca { align_log2 } => {
                let size = self.func.as_constant(self.func.resolve(args[0]));
                let object =
                    size.map_or_else(|| format!("i8, {}", self.typed(args[0])), |size| format!("[{size} x i8]"));
                format!("alloca {object}, align {}, addrspace(5)", 1u64 << align_log2)
            }
            Op::Load(memory) | Op::Store(memory) | Op::Atomic(_, memory) | Op::CmpXchg(memory) | Op::Fence(memory) => {
                self.access(value, memory)?
            }
            Op::MemCopy(memory) => self.block_operation("memcpy", args, memory),
            Op::MemMove(memory) => self.block_operation("memmove", args, memory),
            Op::MemSet(memory) => self.block_operation("memset", args, memory),
            Op::Result(number) => {
                format!("extractvalue {} %{}.all, {number}", Results(&self.results(args[0])?), args[0])
            }
            Op::Intrinsic(Intrinsic::MakeBufferRsrc) if self.func.ty(args[2]) == Type::I32 => {
                let size = self.step(value, format!("zext {} to i64", self.typed(args[2])));
                let (first, last) = (self.operands(&args[..2]), self.typed(args[3]));
                format!("call {ty} @llvm.amdgcn.make.buffer.rsrc({first}, i64 {size}, {last})")
            }
            Op::Call(_) | Op::CallIndirect | Op::InlineAsm(_) | Op::Intrinsic(_) | Op::Matrix(_) => self.call(value)?,
        })
    }

    fn results(&self, call: Value) -> Option<Vec<Type>> {
        let ty = self.func.ty(call);
        Some(match self.func.op(call) {
            Op::Call(callee) => self.module.functions[callee].results.clone(),
            Op::InlineAsm(index) => self.func.inline_asms[index as usize].results.clone(),
            Op::Intrinsic(Intrinsic::Permlane16Swap | Intrinsic::Permlane32Swap) => vec![ty, ty],
            Op::Intrinsic(Intrinsic::DivScale) => vec![ty, Type::I1],
            _ => match self.result_types.get(&call) {
                Some(types) if types.contains(&Type::VOID) => return None,
                Some(types) => types.clone(),
                None => vec![ty],
            },
        })
    }

    fn call(&mut self, value: Value) -> Option<String> {
        let reordered;
        let (mut args, results) = (self.func.args(value), self.results(value)?);
        let callee = match self.func.op(value) {
            Op::Call(callee) => format!("@{}", symbol_name(self.module, Symbol::Function(callee))),
            Op::Intrinsic(intrinsic) => format!("@llvm.{}", intrinsic_name(intrinsic)?),
            Op::Matrix(op) => {
                if let (MatrixFamily::Wmma, &[a, b, c, a_signed, b_signed, clamp]) = (op.family, args) {
                    reordered = [a_signed, a, b_signed, b, c, clamp];
                    args = &reordered;
                }
                format!("@llvm.{}", matrix_name(op, self.func.ty(self.func.args(value)[0]).bits())?)
            }
            Op::InlineAsm(index) => {
                let asm = &self.func.inline_asms[index as usize];
                format!("asm sideeffect {}, {}", Quoted(asm.text.as_bytes()), Quoted(asm.constraints.as_bytes()))
            }
            _ => {
                let pointer = *args.split_off_first()?;
                match self.func.ty(pointer).addr_space()? as u8 {
                    0 => self.operand(pointer).to_string(),
                    _ => self.step(value, format!("addrspacecast {} to ptr", self.typed(pointer))),
                }
            }
        };
        Some(match results.len() {
            0 | 1 => format!("call{} {} {callee}({})", self.flags(value), Results(&results), self.operands(args)),
            _ => self.member_of_call(value, &results, 0, &callee, args),
        })
    }

    /// Names all the results `%value.all`.
    fn member_of_call(&mut self, value: Value, results: &[Type], member: u32, callee: &str, args: &[Value]) -> String {
        put!(self.out, "  %{value}.all = ");
        self.write_text(&format!("call {} {callee}({})", Results(results), self.operands(args)));
        self.out.push('\n');
        format!("extractvalue {} %{value}.all, {member}", Results(results))
    }

    fn frexp(&mut self, value: Value, op: FloatOp) -> String {
        const FINITE: u32 = 0x1f8;
        let args = self.func.args(value);
        let float = self.func.ty(args[0]);
        let (exponent, truth) = (Type::I32.with_lanes(float.lanes), Ty(Type::I1.with_lanes(float.lanes)));
        let member =
            self.member_of_call(value, &[float, exponent], (op == FloatOp::FrexpExponent).into(), "@llvm.frexp", args);
        if op == FloatOp::FrexpMantissa {
            return member;
        }
        let member = self.step(value, member);
        let finite = self.step(value, format!("call {truth} @llvm.is.fpclass({}, i32 {FINITE})", self.typed(args[0])));
        format!("select {truth} {finite}, {0} {member}, {0} zeroinitializer", Ty(exponent))
    }

    fn multiply_high(&mut self, value: Value, extend: &str) -> String {
        let ty = self.func.ty(value);
        let (bits, element) = (ty.element_bits(), format!("i{}", 2 * ty.element_bits()));
        let (wide, amount) = match ty.lanes {
            1 => (element, bits.to_string()),
            lanes => (format!("<{lanes} x {element}>"), format!("splat ({element} {bits})")),
        };
        let [a, b] = [0, 1]
            .map(|index| self.step(value, format!("{extend} {} to {wide}", self.typed(self.func.args(value)[index]))));
        let product = self.step(value, format!("mul {wide} {a}, {b}"));
        let high = self.step(value, format!("lshr {wide} {product}, {amount}"));
        format!("trunc {wide} {high} to {}", Ty(ty))
    }

    /// LLVM's `bitcast` takes no pointers.
    fn bitcast(&mut self, value: Value) -> String {
        let source = self.func.args(value)[0];
        let (from, to) = (self.func.ty(source), self.func.ty(value));
        let integers = |ty: Type| match ty.lanes {
            1 => format!("i{}", ty.bits()),
            lanes => format!("<{lanes} x i{}>", ty.element_bits()),
        };
        let mut bits = self.typed(source).to_string();
        if from.addr_space().is_some() && from != to {
            bits = format!("{} {}", integers(from), self.step(value, format!("ptrtoint {bits} to {}", integers(from))));
        }
        if to.addr_space().is_none() || from == to {
            return format!("bitcast {bits} to {}", Ty(to));
        }
        let bits = self.step(value, format!("bitcast {bits} to {}", integers(to)));
        format!("inttoptr {} {bits} to {}", integers(to), Ty(to))
    }

    fn build_vector(&mut self, value: Value) -> String {
        let (ty, mut text) = (Ty(self.func.ty(value)), String::new());
        for (lane, &element) in self.func.args(value).iter().enumerate() {
            let before = if lane == 0 { "poison".into() } else { self.step(value, text) };
            text = format!("insertelement {ty} {before}, {}, i32 {lane}", self.typed(element));
        }
        text
    }

    fn block_operation(&self, name: &str, args: &[Value], memory: Memory) -> String {
        let aligned = |&arg: &Value| match self.func.ty(arg) {
            ty if ty.is_int() => self.typed(arg).to_string(),
            ty => format!("{} align {} {}", Ty(ty), memory.align(), self.operand(arg)),
        };
        format!("call void @llvm.{name}({}, i1 {})", List(args.iter().map(aligned)), !memory.is_plain())
    }

    fn access(&mut self, value: Value, memory: Memory) -> Option<String> {
        let (op, ty, args) = (self.func.op(value), self.func.ty(value), self.func.args(value));
        let volatile = if memory.flags.contains(MemFlags::VOLATILE) { " volatile" } else { "" };
        let (atomic, mut end) = match word(names::ORDERINGS, memory.ordering) {
            None => ("", String::new()),
            Some(ordering) if memory.scope == Scope::System => (" atomic", format!(" {ordering}")),
            Some(ordering) => (" atomic", format!(" syncscope(\"{}\") {ordering}", word(names::SCOPES, memory.scope)?)),
        };
        if let Op::CmpXchg(_) = op {
            let on_failure = match memory.ordering {
                Ordering::Release => Ordering::Relaxed,
                Ordering::AcqRel => Ordering::Acquire,
                ordering => ordering,
            };
            put!(end, " {}", word(names::ORDERINGS, on_failure)?);
        }
        if !args.is_empty() {
            put!(end, ", align {}", memory.align());
        }
        write_promises(&mut end, memory.flags);
        Some(match op {
            Op::Load(_) => format!("load{atomic}{volatile} {}, {}{end}", Ty(ty), self.operands(args)),
            Op::Store(_) => format!("store{atomic}{volatile} {}{end}", self.operands(&[args[1], args[0]])),
            Op::Atomic(op, _) => {
                format!("atomicrmw{volatile} {} {}{end}", word(names::ATOMICS, op)?, self.operands(args))
            }
            Op::CmpXchg(_) => {
                let both = self.step(value, format!("cmpxchg{volatile} {}{end}", self.operands(args)));
                format!("extractvalue {} {both}, 0", Results(&[ty, Type::I1]))
            }
            _ => format!("fence{end}"),
        })
    }
}

fn write_promises(out: &mut String, flags: MemFlags) {
    for &(name, flag) in names::MEMORY_PROMISES.iter().filter(|(_, flag)| flags.contains(*flag)) {
        put!(out, ", !{name} !{{{}}}", if flag == MemFlags::NONTEMPORAL { "i32 1" } else { "" });
    }
    let others = [
        (MemFlags::NOT_PRIVATE, ", !noalias.addrspace !{i32 5, i32 6}"),
        (MemFlags::ORDERS_ONLY_LOCAL, ", !mmra !{!\"amdgpu-synchronize-as\", !\"local\"}"),
        (MemFlags::ORDERS_ONLY_GLOBAL, ", !mmra !{!\"amdgpu-synchronize-as\", !\"global\"}"),
    ];
    out.extend(others.into_iter().filter(|(flag, _)| flags.contains(*flag)).map(|(_, text)| text));
}
