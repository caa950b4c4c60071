//! LLVM's types, and their layout on AMDGPU.

use smallvec::SmallVec;
use wavelift_ir::{AddrSpace, ErrorKind, Type};

use super::outline::Lazy;
use super::{Reader, Result, limits};

#[derive(Clone, Copy, Debug)]
pub(super) enum Ty {
    Simple(Type),
    /// By its place in [`Types`].
    Aggregate(u32),
}

#[derive(Clone, Copy)]
pub(super) struct Layout {
    /// From one element of an array to the next.
    pub size: u64,
    pub align: u64,
    /// How many of our values it splits into.
    pub leaves: u64,
    depth: u32,
}

/// A field or an element.
#[derive(Clone, Copy)]
pub(super) struct Member {
    pub ty: Ty,
    pub offset: u64,
    pub first_leaf: u64,
}

#[derive(Clone, Copy)]
enum Shape {
    Array(Ty),
    /// Where its fields start.
    Struct(usize),
}

struct Aggregate {
    shape: Shape,
    count: u64,
    layout: Layout,
}

/// Each type and offset that an aggregate splits into.
pub(super) type Leaves = SmallVec<[(Type, u64); 4]>;

#[derive(Default)]
pub(super) struct Types {
    aggregates: Vec<Aggregate>,
    fields: Vec<Member>,
}

impl Types {
    #[inline]
    pub fn layout(&self, ty: Ty) -> Layout {
        match ty {
            Ty::Aggregate(index) => self.aggregates[index as usize].layout,
            Ty::Simple(ty) => {
                let bytes = u64::from(ty.bytes());
                let natural = bytes.next_power_of_two();
                let align = if ty.is_int() && !ty.is_vector() { natural.min(8) } else { natural };
                Layout { size: bytes.next_multiple_of(align), align, leaves: u64::from(ty != Type::VOID), depth: 0 }
            }
        }
    }

    /// What LLVM takes an `alloca` or a variable to have if it names no alignment.
    pub fn preferred_align(&self, mut ty: Ty) -> u64 {
        while let Ty::Aggregate(_) = ty {
            let Some(element) = self.element(ty) else { return self.layout(ty).align.max(8) };
            ty = element;
        }
        self.layout(ty).align
    }

    /// The element of an array or vector.
    pub fn element(&self, ty: Ty) -> Option<Ty> {
        match ty {
            Ty::Simple(ty) => Some(Ty::Simple(ty.element())),
            Ty::Aggregate(index) => match self.aggregates[index as usize].shape {
                Shape::Array(element) => Some(element),
                Shape::Struct(_) => None,
            },
        }
    }

    /// How many members an aggregate has.
    pub fn count(&self, ty: Ty) -> u64 {
        if let Ty::Aggregate(index) = ty { self.aggregates[index as usize].count } else { 0 }
    }

    pub fn member(&self, ty: Ty, position: u64) -> Option<Member> {
        let Ty::Aggregate(index) = ty else { return None };
        let Aggregate { shape, count, .. } = self.aggregates[index as usize];
        (position < count).then(|| match shape {
            Shape::Struct(first) => self.fields[first + position as usize],
            Shape::Array(ty) => {
                let Layout { size, leaves, .. } = self.layout(ty);
                Member { ty, offset: position * size, first_leaf: position * leaves }
            }
        })
    }

    /// Gives the number of steps taken, which empty members can make large.
    fn collect(&self, ty: Ty, offset: u64, leaves: &mut Leaves) -> usize {
        match ty {
            _ if self.layout(ty).leaves == 0 => {}
            Ty::Simple(ty) => leaves.push((ty, offset)),
            Ty::Aggregate(_) => {
                let members = (0..).map_while(|position| self.member(ty, position));
                return members.map(|member| self.collect(member.ty, offset + member.offset, leaves)).sum();
            }
        }
        1
    }
}

/// A short cut for the commonest types as LLVM prints them. Gives the length of the text too.
#[inline]
fn common_type(text: &[u8]) -> Option<(Type, usize)> {
    let pointer = |space| Some((Type::ptr(space), 16));
    match text {
        [b'i', b'3', b'2', b' ' | b',' | b'>', ..] => Some((Type::I32, 3)),
        [b'i', b'6', b'4', b' ' | b',', ..] => Some((Type::I64, 3)),
        [b'i', b'8', b' ' | b',', ..] => Some((Type::I8, 2)),
        [b'i', b'1', b' ', ..] => Some((Type::I1, 2)),
        [b'f', b'l', b'o', b'a', b't', b' ' | b',' | b'>' | b'*', ..] => Some((Type::F32, 5)),
        [b'h', b'a', b'l', b'f', b' ' | b',' | b'>' | b'*', ..] => Some((Type::F16, 4)),
        _ => match text.strip_prefix(b"ptr addrspace(")? {
            [b'1', b')', ..] => pointer(AddrSpace::Global),
            [b'3', b')', ..] => pointer(AddrSpace::Local),
            [b'5', b')', ..] => pointer(AddrSpace::Private),
            _ => None,
        },
    }
}

impl Reader<'_> {
    pub(super) fn leaves(&mut self, ty: Ty) -> Result<Leaves> {
        if self.types.layout(ty).leaves > limits::MEMBERS {
            return Err(self.limit(format!("an aggregate value has more than {} members", limits::MEMBERS)));
        }
        let mut leaves = Leaves::new();
        let steps = self.types.collect(ty, 0, &mut leaves);
        self.charge(steps - 1)?;
        Ok(leaves)
    }

    /// A scalar or vector type.
    #[inline]
    pub(super) fn simple_type(&mut self) -> Result<Type> {
        let start = self.cursor.at();
        match self.ty()? {
            Ty::Simple(ty) if ty != Type::VOID => Ok(ty),
            _ => Err(self.cursor.error_at(start, ErrorKind::Invalid, "expected a scalar or vector type".into())),
        }
    }

    /// A type that values can have.
    #[inline]
    pub(super) fn value_type(&mut self) -> Result<Ty> {
        let start = self.cursor.at();
        match self.ty()? {
            Ty::Simple(Type::VOID) => {
                Err(self.cursor.error_at(start, ErrorKind::Invalid, "`void` has no values".into()))
            }
            ty => Ok(ty),
        }
    }

    /// For a function type, gives that of its result.
    #[inline]
    pub(super) fn ty(&mut self) -> Result<Ty> {
        let ty = match common_type(self.cursor.rest()) {
            Some((ty, length)) => {
                self.cursor.advance(length);
                Ty::Simple(ty)
            }
            None => self.base_type()?,
        };
        if self.at_type_suffix() { self.type_suffixes(ty) } else { Ok(ty) }
    }

    #[inline]
    fn at_type_suffix(&self) -> bool {
        match self.cursor.peek() {
            b'*' | b'(' => true,
            b'a' => self.cursor.is_word("addrspace"),
            _ => false,
        }
    }

    #[inline(never)]
    fn type_suffixes(&mut self, mut ty: Ty) -> Result<Ty> {
        while self.at_type_suffix() {
            if self.cursor.peek() == b'(' {
                let start = self.cursor.at();
                self.cursor.skip_group()?;
                if self.cursor.since(start).contains("...") && !self.at_type_suffix() {
                    return Err(self.unsupported("a call with a variable number of arguments"));
                }
            } else {
                ty = Ty::Simple(Type::ptr(self.address_space()?));
                self.cursor.expect(b'*')?;
            }
        }
        Ok(ty)
    }

    /// An optional `addrspace(n)`.
    pub(super) fn address_space(&mut self) -> Result<AddrSpace> {
        let start = self.cursor.at();
        if !self.cursor.eat_word("addrspace") {
            return Ok(AddrSpace::Flat);
        }
        self.cursor.expect(b'(')?;
        let number = match self.cursor.peek() {
            b'"' => match self.cursor.string()? {
                "A" => 5,
                "G" => 1,
                "P" => 0,
                _ => return Err(self.cursor.unsupported_at(start, "this named address space")),
            },
            _ => self.cursor.number()?,
        };
        self.cursor.expect(b')')?;
        Ok(match number {
            0 => AddrSpace::Flat,
            1 => AddrSpace::Global,
            3 => AddrSpace::Local,
            4 => AddrSpace::Constant,
            5 => AddrSpace::Private,
            7 => AddrSpace::BufferFat,
            8 => AddrSpace::BufferResource,
            _ => return Err(self.cursor.unsupported_at(start, format_args!("address space {number}"))),
        })
    }

    #[inline(never)]
    fn base_type(&mut self) -> Result<Ty> {
        let mark = self.cursor.mark();
        let ty = match self.cursor.word() {
            "ptr" => Type::ptr(self.address_space()?),
            "half" => Type::F16,
            "bfloat" => Type::BF16,
            "float" => Type::F32,
            "double" => Type::F64,
            "void" => Type::VOID,
            "token" => return self.structure(&[], false),
            "" => return self.nested(Self::compound_type),
            word @ ("fp128" | "x86_fp80" | "ppc_fp128" | "x86_amx" | "x86_mmx" | "target" | "label" | "opaque") => {
                return Err(self.cursor.unsupported_at(mark.at, format_args!("the type `{word}`")));
            }
            word => match word.strip_prefix('i').and_then(|bits| bits.parse().ok()) {
                Some(bits @ 1..=128) => Type::int(bits),
                Some(bits @ 129..) => {
                    let message = format!("i{bits} is wider than the limit of 128 bits");
                    return Err(self.cursor.error_at(mark.at, ErrorKind::Limit, message));
                }
                _ => {
                    self.cursor.seek(mark);
                    return Err(self.cursor.expected("a type"));
                }
            },
        };
        Ok(Ty::Simple(ty))
    }

    fn compound_type(&mut self) -> Result<Ty> {
        match self.cursor.peek() {
            b'%' => self.named_type(),
            b'{' => self.struct_type(false),
            b'[' => self.array_type(),
            b'<' => {
                self.cursor.advance(1);
                let ty = if self.cursor.peek() == b'{' { self.struct_type(true) } else { self.vector_type() }?;
                self.cursor.expect(b'>')?;
                Ok(ty)
            }
            _ => Err(self.cursor.expected("a type")),
        }
    }

    fn named_type(&mut self) -> Result<Ty> {
        let start = self.cursor.at();
        let name = self.cursor.name(b'%')?;
        match self.outline.types.get(&name).copied() {
            None => Err(self.cursor.error_at(start, ErrorKind::Invalid, format!("%{name} is not a type"))),
            Some(Lazy::Read(ty)) => Ok(ty),
            // What a typed pointer points to does not matter, and may be the structure that holds it.
            Some(Lazy::At(_)) if matches!(self.cursor.peek(), b'*' | b'a') && self.at_type_suffix() => {
                Ok(Ty::Simple(Type::I8))
            }
            Some(Lazy::At(mark)) => {
                let ty = self.visit(mark, Self::value_type)?;
                self.outline.types.insert(name, Lazy::Read(ty));
                Ok(ty)
            }
        }
    }

    fn count_and_x(&mut self) -> Result<u64> {
        if self.cursor.is_word("vscale") {
            return Err(self.cursor.unsupported_at(self.cursor.at(), "a scalable vector"));
        }
        let count = self.cursor.number()?;
        self.cursor.expect(b'x')?;
        Ok(count)
    }

    fn vector_type(&mut self) -> Result<Ty> {
        let lanes = self.count_and_x()?;
        let element = self.simple_type()?;
        if lanes > limits::LANES {
            return Err(self.limit(format!("a vector has {lanes} elements; the limit is {}", limits::LANES)));
        }
        self.require(lanes > 0 && !element.is_vector(), "a vector must have one or more scalars")?;
        Ok(Ty::Simple(element.with_lanes(lanes as u16)))
    }

    fn array_type(&mut self) -> Result<Ty> {
        self.cursor.advance(1);
        let count = self.count_and_x()?;
        let element = self.value_type()?;
        self.cursor.expect(b']')?;
        let Layout { size, align, leaves, depth } = self.types.layout(element);
        let layout = Layout { size: size.saturating_mul(count), align, leaves: leaves.saturating_mul(count), depth };
        self.aggregate(Shape::Array(element), count, layout)
    }

    fn struct_type(&mut self, packed: bool) -> Result<Ty> {
        self.cursor.advance(1);
        let mut fields = SmallVec::<[Ty; 8]>::new();
        while !self.cursor.eat(b'}') {
            if !fields.is_empty() {
                self.cursor.expect(b',')?;
            }
            fields.push(self.value_type()?);
        }
        self.structure(&fields, packed)
    }

    fn structure(&mut self, fields: &[Ty], packed: bool) -> Result<Ty> {
        let first = self.types.fields.len();
        let mut whole = Layout { size: 0, align: 1, leaves: 0, depth: 0 };
        for &ty in fields {
            let field = self.types.layout(ty);
            let align = if packed { 1 } else { field.align };
            let offset = whole.size.next_multiple_of(align);
            self.types.fields.push(Member { ty, offset, first_leaf: whole.leaves });
            whole = Layout {
                size: (offset + field.size).min(2 * limits::TYPE_BYTES),
                align: whole.align.max(align),
                leaves: whole.leaves.saturating_add(field.leaves),
                depth: whole.depth.max(field.depth),
            };
        }
        whole.size = whole.size.next_multiple_of(whole.align);
        self.aggregate(Shape::Struct(first), fields.len() as u64, whole)
    }

    fn aggregate(&mut self, shape: Shape, count: u64, mut layout: Layout) -> Result<Ty> {
        layout.depth += 1;
        if layout.depth > limits::NESTING {
            return Err(self.too_deep());
        }
        if layout.size > limits::TYPE_BYTES {
            return Err(self.limit(format!("a type is larger than 2^{} bytes", limits::TYPE_BYTES.ilog2())));
        }
        self.types.aggregates.push(Aggregate { shape, count, layout });
        Ok(Ty::Aggregate(self.types.aggregates.len() as u32 - 1))
    }
}
