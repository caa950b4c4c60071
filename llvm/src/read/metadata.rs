//! The metadata that makes promises. A node is read when first referred to; most never are.

use std::rc::Rc;

use hashbrown::HashMap;
use wavelift_ir::{ErrorKind, MemFlags, Op, Type, Value};

use super::attributes::Attribute;
use super::cursor::Mark;
use super::{Reader, Result};
use crate::names;

/// A longer node is no promise that we use.
const MOST_ITEMS: usize = 8;

#[derive(Clone, Copy)]
pub(super) enum Item<'t> {
    Number(Type, u128),
    Text(&'t str),
    Node(Mark),
    Other,
}

/// What has been read already, by where it starts.
#[derive(Default)]
pub(super) struct Cache<'t> {
    nodes: HashMap<usize, Rc<[Item<'t>]>>,
    pub attribute_groups: HashMap<usize, Rc<[Attribute<'t>]>>,
}

/// The high bits that are zero in every number from `low` up to but not including `high`.
pub(super) fn range_leading_zeros(ty: Type, low: u128, high: u128) -> u8 {
    if low < high && ty.is_int() { ((high - 1).leading_zeros() - (128 - ty.element_bits())) as u8 } else { 0 }
}

impl<'t> Reader<'t> {
    /// Steps over `!1`, `!"text"`, `!{...}` or `!DIThing(...)`.
    #[inline]
    pub(super) fn skip_metadata(&mut self) -> Result<()> {
        self.cursor.expect(b'!')?;
        match self.cursor.peek() {
            b'0'..=b'9' => self.cursor.number().map(drop),
            b'"' => self.cursor.string().map(drop),
            _ => {
                self.cursor.word();
                self.cursor.skip_group()
            }
        }
    }

    /// Steps over a node or a reference to one, and gives where the node is.
    fn node_mark(&mut self) -> Result<Mark> {
        let mark = self.cursor.mark();
        if !self.at_reference() {
            return self.skip_metadata().map(|()| mark);
        }
        self.cursor.advance(1);
        let number = self.cursor.number()?;
        let undefined = || self.cursor.error_at(mark.at, ErrorKind::Invalid, format!("!{number} is not defined"));
        self.numbered_node(number).ok_or_else(undefined)
    }

    /// Whether something like `!1` is next.
    pub(super) fn at_reference(&self) -> bool {
        self.cursor.peek() == b'!' && self.cursor.peek_at(1).is_ascii_digit()
    }

    pub(super) fn numbered_node(&self, number: u64) -> Option<Mark> {
        let nodes = &self.outline.metadata;
        nodes.binary_search_by_key(&number, |&(number, _)| number).ok().map(|index| nodes[index].1)
    }

    fn item(&mut self) -> Result<Item<'t>> {
        if self.cursor.peek() == b'!' && self.cursor.peek_at(1) == b'"' {
            self.cursor.advance(1);
            return self.cursor.string().map(Item::Text);
        }
        if self.cursor.peek() == b'!' {
            return self.node_mark().map(Item::Node);
        }
        if self.cursor.peek() == b'i' || self.cursor.is_word("float") {
            let ty = self.simple_type()?;
            if self.at_literal() {
                return Ok(Item::Number(ty, self.literal(ty)?));
            }
        }
        while !matches!(self.cursor.peek(), b',' | b'}') {
            self.cursor.skip_token()?;
        }
        Ok(Item::Other)
    }

    /// The items of a tuple. Any other node has none.
    fn items(&mut self, mark: Mark) -> Result<Rc<[Item<'t>]>> {
        if let Some(items) = self.cache.nodes.get(&mark.at) {
            return Ok(items.clone());
        }
        let items: Rc<[Item]> = self.visit(mark, |this| {
            let mut items = Vec::new();
            if this.cursor.eat(b'!') && this.cursor.eat(b'{') {
                while !this.cursor.eat(b'}') {
                    if !items.is_empty() {
                        this.cursor.expect(b',')?;
                    }
                    items.push(this.item()?);
                }
            }
            Ok(items.into())
        })?;
        self.cache.nodes.insert(mark.at, items.clone());
        Ok(items)
    }

    pub(super) fn short_node(&mut self) -> Result<Rc<[Item<'t>]>> {
        let mark = self.node_mark()?;
        self.items(mark).map(|items| if items.len() > MOST_ITEMS { Rc::default() } else { items })
    }

    /// A string, alone or as the one item of a tuple.
    pub(super) fn metadata_word(&mut self) -> Result<&'t str> {
        let item = self.item()?;
        let items = if let Item::Node(mark) = item { self.items(mark)? } else { [item].into() };
        if let [Item::Text(word)] = *items { Ok(word) } else { Err(self.unsupported("this metadata as an argument")) }
    }

    pub(super) fn read_module_flags(&mut self) -> Result<()> {
        let Some(mark) = self.outline.module_flags else { return Ok(()) };
        for &flag in self.items(mark)?.iter() {
            if let Item::Node(mark) = flag
                && let [_, Item::Text(key), Item::Number(_, version)] = *self.items(mark)?
                && matches!(key, "amdhsa_code_object_version" | "amdgpu_code_object_version")
            {
                self.module.code_object_version = Some(version as u32 / 100);
            }
        }
        Ok(())
    }

    /// Reads what is attached to an instruction, which made the values from `first` on and gave `result`.
    pub(super) fn attachments(&mut self, first: Value, result: Option<Value>) -> Result<()> {
        let result = result.filter(|&value| value >= first && !self.func.op(value).is_constant());
        let mut memory = MemFlags::empty();
        while self.cursor.eat(b',') {
            self.cursor.expect(b'!')?;
            if self.cursor.eat_word("dbg") {
                if self.loc.is_origin() { self.instruction_source() } else { self.skip_metadata() }?;
                continue;
            }
            match (self.cursor.word(), result) {
                ("range", Some(result)) => self.attach_range(result)?,
                ("fpmath", Some(result)) => self.attach_accuracy(result)?,
                ("mmra", _) => memory |= self.ordered_spaces()?,
                ("noalias.addrspace", _) => memory.set(MemFlags::NOT_PRIVATE, self.excludes_private()?),
                (kind, _) => {
                    memory |= names::lookup(names::MEMORY_PROMISES, kind).unwrap_or_default();
                    self.skip_metadata()?;
                }
            }
        }
        if !memory.is_empty() {
            self.attach_memory_flags(first, memory);
        }
        Ok(())
    }

    fn attach_range(&mut self, result: Value) -> Result<()> {
        let ty = self.func.ty(result);
        let zeros = |pair: &[Item]| match *pair {
            [Item::Number(a, low), Item::Number(b, high)] if a == ty && b == ty => range_leading_zeros(ty, low, high),
            _ => 0,
        };
        let zeros = self.short_node()?.chunks(2).map(zeros).min().unwrap_or(0);
        let known = &mut self.func.values[result].leading_zeros;
        *known = zeros.max(*known);
        Ok(())
    }

    fn attach_accuracy(&mut self, result: Value) -> Result<()> {
        if let [Item::Number(Type::F32, bits)] = *self.short_node()? {
            for (ulps, flag) in names::ACCURACIES {
                self.func.values[result].flags.set(flag, f32::from_bits(bits as u32) >= ulps);
            }
        }
        Ok(())
    }

    fn excludes_private(&mut self) -> Result<bool> {
        let covers = |pair: &[Item]| matches!(*pair, [Item::Number(_, ..=5), Item::Number(_, 6..)]);
        Ok(self.short_node()?.chunks(2).any(covers))
    }

    /// `!mmra` is one tag or a tuple of them.
    fn ordered_spaces(&mut self) -> Result<MemFlags> {
        let space = |tag: &[Item]| match *tag {
            [Item::Text("amdgpu-synchronize-as" | "amdgpu-as"), Item::Text("local")] => MemFlags::ORDERS_ONLY_LOCAL,
            [Item::Text("amdgpu-synchronize-as" | "amdgpu-as"), Item::Text("global")] => MemFlags::ORDERS_ONLY_GLOBAL,
            _ => MemFlags::empty(),
        };
        let items = self.short_node()?;
        let mut spaces = space(&items);
        for &item in items.iter() {
            if let Item::Node(mark) = item {
                spaces |= space(&self.items(mark)?);
            }
        }
        Ok(if spaces.bits().count_ones() == 1 { spaces } else { MemFlags::empty() })
    }

    fn attach_memory_flags(&mut self, first: Value, flags: MemFlags) {
        let spaces = MemFlags::ORDERS_ONLY_LOCAL | MemFlags::ORDERS_ONLY_GLOBAL;
        let of_loads = MemFlags::INVARIANT | MemFlags::NO_CLOBBER;
        for inst in self.func.values.values_mut().skip(first.as_u32() as usize) {
            match &mut inst.op {
                Op::Fence(memory) => memory.flags |= flags & spaces,
                Op::Load(memory) => memory.flags |= flags - spaces,
                Op::Store(memory) | Op::Atomic(_, memory) | Op::CmpXchg(memory) => {
                    memory.flags |= flags - spaces - of_loads;
                }
                _ => {}
            }
        }
    }
}
