//! How types, strings and operands are spelled.

use std::fmt::{self, Display, Formatter};

use wavelift_ir::{AddrSpace, Function, Module, Op, Scalar, Symbol, Type, Value};

use super::symbol_name;

#[derive(Clone, Copy)]
pub(super) struct Ty(pub Type);

impl Display for Ty {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.0.scalar {
            _ if self.0.is_vector() => write!(f, "<{} x {}>", self.0.lanes, Ty(self.0.element())),
            Scalar::Void => f.write_str("void"),
            Scalar::Int(bits) => write!(f, "i{bits}"),
            Scalar::F16 => f.write_str("half"),
            Scalar::BF16 => f.write_str("bfloat"),
            Scalar::F32 => f.write_str("float"),
            Scalar::F64 => f.write_str("double"),
            Scalar::Ptr(AddrSpace::Flat) => f.write_str("ptr"),
            Scalar::Ptr(space) => write!(f, "ptr addrspace({})", space as u8),
        }
    }
}

/// The type of a call with these results.
#[derive(Clone, Copy)]
pub(super) struct Results<'a>(pub &'a [Type]);

impl Display for Results<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match *self.0 {
            [] => f.write_str("void"),
            [ty] => Ty(ty).fmt(f),
            _ => write!(f, "{{ {} }}", List(self.0.iter().copied().map(Ty))),
        }
    }
}

/// With commas between.
pub(super) struct List<I>(pub I);

impl<I: Iterator<Item: Display> + Clone> Display for List<I> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0
            .clone()
            .enumerate()
            .try_for_each(|(index, item)| write!(f, "{}{item}", if index > 0 { ", " } else { "" }))
    }
}

pub(super) struct Quoted<'a>(pub &'a [u8]);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("\"")?;
        for &byte in self.0 {
            match byte {
                b' '..=b'~' if byte != b'"' && byte != b'\\' => char::from(byte).fmt(f)?,
                _ => write!(f, "\\{byte:02X}")?,
            }
        }
        f.write_str("\"")
    }
}

pub(super) fn address(module: &Module, symbol: Symbol, ty: Type) -> String {
    let own = Type::ptr(if let Symbol::Global(id) = symbol { module.globals[id].space } else { AddrSpace::Flat });
    let name = symbol_name(module, symbol);
    if own == ty { format!("@{name}") } else { format!("addrspacecast ({} @{name} to {})", Ty(own), Ty(ty)) }
}

#[derive(Clone, Copy)]
pub(super) struct Operand<'a> {
    pub module: &'a Module,
    pub func: &'a Function,
    pub value: Value,
    pub typed: bool,
}

impl Display for Operand<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let ty = self.func.ty(self.value);
        if self.typed {
            write!(f, "{} ", Ty(ty))?;
        }
        let Some(bits) = self.func.as_constant(self.value) else {
            return match self.func.op(self.value) {
                Op::Undef => f.write_str("undef"),
                Op::Address(symbol) => f.write_str(&address(self.module, symbol, ty)),
                _ => write!(f, "%{}", self.value),
            };
        };
        match ty.scalar {
            Scalar::Int(1) => (bits == 1).fmt(f),
            Scalar::Int(_) | Scalar::Void => ty.sign_extend(bits).fmt(f),
            Scalar::F16 => write!(f, "0xH{bits:04X}"),
            Scalar::BF16 => write!(f, "0xR{bits:04X}"),
            Scalar::F32 => write!(f, "0x{:016X}", widen(bits as u32)),
            Scalar::F64 => write!(f, "0x{bits:016X}"),
            Scalar::Ptr(_) if bits == 0 => f.write_str("null"),
            Scalar::Ptr(_) => write!(f, "inttoptr (i{} {bits} to {})", ty.bits(), Ty(ty)),
        }
    }
}

/// LLVM writes a float as the double of the same value. A conversion would make a NaN quiet.
fn widen(bits: u32) -> u64 {
    match f32::from_bits(bits) {
        value if value.is_nan() => u64::from(bits >> 31) << 63 | 0x7ff << 52 | u64::from(bits & 0x7f_ffff) << 29,
        value => f64::from(value).to_bits(),
    }
}
