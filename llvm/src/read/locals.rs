//! The names of a function's values and blocks.
//!
//! A value that is used before its definition gets a stand-in of the type that the use names, which the definition
//! turns into an alias.

use hashbrown::HashMap;
use wavelift_ir::{Block, Error, ErrorKind, Type, Value};

use super::cursor::Name;
use super::types::Ty;
use super::{Reader, Result, Values};

#[derive(Clone, Copy, Default)]
enum Local {
    #[default]
    Unknown,
    One(Value),
    /// Where an aggregate's members start in the pool, and how many it has.
    Many(u32, u32),
    Block(Block),
}

#[derive(Clone, Copy, Default)]
struct Slot {
    local: Local,
    defined: bool,
}

#[derive(Default)]
pub(super) struct Locals<'t> {
    numbered: Vec<Slot>,
    /// A number from this one up is hashed, so that a large one costs no more than a small one.
    dense_limit: usize,
    named: HashMap<Name<'t>, Slot>,
    pool: Vec<Value>,
    /// The number of the next value or block that has no name.
    next_number: u32,
    /// Each name that was used before its definition, and where.
    early_uses: Vec<(Name<'t>, usize)>,
}

impl<'t> Locals<'t> {
    pub fn reset(&mut self, text_bytes: usize) {
        self.numbered.clear();
        self.named.clear();
        self.named.shrink_to(text_bytes);
        self.pool.clear();
        self.early_uses.clear();
        (self.dense_limit, self.next_number) = (text_bytes, 0);
    }

    pub fn is_empty(&self) -> bool {
        self.numbered.is_empty() && self.named.is_empty()
    }

    /// The name that is written, or else the next number.
    #[inline]
    pub fn name_or_next(&mut self, name: Option<Name<'t>>) -> Name<'t> {
        let name = name.unwrap_or(Name::Number(self.next_number));
        if let Name::Number(number) = name {
            self.next_number = number.wrapping_add(1);
        }
        name
    }

    #[inline(always)]
    fn slot(&mut self, name: Name<'t>) -> &mut Slot {
        match name {
            Name::Number(number) if (number as usize) < self.numbered.len() => &mut self.numbered[number as usize],
            _ => self.other_slot(name),
        }
    }

    fn other_slot(&mut self, name: Name<'t>) -> &mut Slot {
        match name {
            Name::Number(number) if (number as usize) < self.dense_limit => {
                self.numbered.resize(self.dense_limit.min(number as usize + 64), Slot::default());
                &mut self.numbered[number as usize]
            }
            _ => {
                // Names come about once a line if they come at all, and growing the table by steps is slow.
                if self.named.is_empty() {
                    self.named.reserve(self.dense_limit / 64);
                }
                self.named.entry(name).or_default()
            }
        }
    }

    fn pack(&mut self, values: &[Value]) -> Local {
        if let [value] = *values {
            return Local::One(value);
        }
        self.pool.extend_from_slice(values);
        Local::Many((self.pool.len() - values.len()) as u32, values.len() as u32)
    }

    fn unpack(&self, local: Local) -> Option<Values> {
        match local {
            Local::One(value) => Some(Values::from_slice(&[value])),
            Local::Many(start, count) => Some(self.pool[start as usize..][..count as usize].into()),
            Local::Unknown | Local::Block(_) => None,
        }
    }

    fn note_early_use(&mut self, name: Name<'t>, local: Local, at: usize) {
        self.slot(name).local = local;
        self.early_uses.push((name, at));
    }
}

impl<'t> Reader<'t> {
    #[inline]
    pub(super) fn local(&mut self, ty: Type) -> Result<Value> {
        let at = self.cursor.at();
        let name = self.cursor.name(b'%')?;
        let slot = *self.body.locals.slot(name);
        self.body.uses_stand_ins |= !slot.defined;
        match slot.local {
            Local::One(value) if self.func.ty(value) == ty => Ok(value),
            Local::Unknown => {
                let value = self.func.undef(ty);
                self.body.locals.note_early_use(name, Local::One(value), at);
                Ok(value)
            }
            local => Err(self.misused(name, local, &ty.to_string(), at)),
        }
    }

    pub(super) fn local_aggregate(&mut self, ty: Ty) -> Result<Values> {
        let at = self.cursor.at();
        let (name, leaves) = (self.cursor.name(b'%')?, self.leaves(ty)?);
        let types = leaves.iter().map(|&(ty, _)| ty);
        let Slot { local, defined } = *self.body.locals.slot(name);
        self.body.uses_stand_ins |= !defined;
        if let Local::Unknown = local {
            let values: Values = types.map(|ty| self.func.undef(ty)).collect();
            let local = self.body.locals.pack(&values);
            self.body.locals.note_early_use(name, local, at);
            return Ok(values);
        }
        let fits = |values: &Values| values.iter().map(|&value| self.func.ty(value)).eq(types);
        self.body.locals.unpack(local).filter(fits).ok_or_else(|| self.misused(name, local, "this aggregate", at))
    }

    /// `%name`, as a block.
    pub(super) fn block_reference(&mut self) -> Result<Block> {
        let at = self.cursor.at();
        let name = self.cursor.name(b'%')?;
        match self.body.locals.slot(name).local {
            Local::Block(block) => Ok(block),
            Local::Unknown => {
                let block = self.func.add_block();
                self.body.locals.note_early_use(name, Local::Block(block), at);
                Ok(block)
            }
            local => Err(self.misused(name, local, "a block", at)),
        }
    }

    #[inline]
    pub(super) fn define(&mut self, name: Name<'t>, values: &[Value]) -> Result<()> {
        let local = if let [value] = *values { Local::One(value) } else { self.body.locals.pack(values) };
        let before = std::mem::replace(self.body.locals.slot(name), Slot { local, defined: true });
        if let Local::Unknown = before.local { Ok(()) } else { self.replace_stand_ins(name, before, values) }
    }

    fn replace_stand_ins(&mut self, name: Name, before: Slot, values: &[Value]) -> Result<()> {
        let ty = |&value| self.func.ty(value);
        match self.body.locals.unpack(before.local) {
            Some(stand_ins) if !before.defined && stand_ins.iter().map(ty).eq(values.iter().map(ty)) => {
                stand_ins.iter().zip(values).for_each(|(&old, &new)| self.func.replace(old, new));
                Ok(())
            }
            _ => Err(self.clash(name, before)),
        }
    }

    /// The block with this label. `fresh` is used if nothing has referred to it yet.
    pub(super) fn define_block(&mut self, name: Name<'t>, fresh: Option<Block>) -> Result<Block> {
        let block = match *self.body.locals.slot(name) {
            Slot { local: Local::Unknown, .. } => fresh.unwrap_or_else(|| self.func.add_block()),
            Slot { local: Local::Block(block), defined: false } => block,
            before => return Err(self.clash(name, before)),
        };
        *self.body.locals.slot(name) = Slot { local: Local::Block(block), defined: true };
        Ok(block)
    }

    pub(super) fn check_all_defined(&mut self) -> Result<()> {
        while let Some((name, at)) = self.body.locals.early_uses.pop() {
            if !self.body.locals.slot(name).defined {
                return Err(self.cursor.error_at(at, ErrorKind::Invalid, format!("%{name} is not defined")));
            }
        }
        Ok(())
    }

    fn describe(&self, local: Local) -> String {
        match local {
            Local::One(value) => self.func.ty(value).to_string(),
            Local::Block(_) => "a block".into(),
            _ => "an aggregate".into(),
        }
    }

    #[cold]
    fn misused(&self, name: Name, local: Local, wanted: &str, at: usize) -> Error {
        self.cursor.error_at(at, ErrorKind::Invalid, format!("%{name} is {}, not {wanted}", self.describe(local)))
    }

    #[cold]
    fn clash(&self, name: Name, before: Slot) -> Error {
        self.invalid(match before.defined {
            true => format!("%{name} is defined twice"),
            false => format!("%{name} was used earlier as {}, which it is not", self.describe(before.local)),
        })
    }
}
