//! Instructions that take vectors and aggregates apart and put them together.

use std::ops::Range;

use smallvec::SmallVec;
use wavelift_ir::{Op, Type, Value};

use super::types::Ty;
use super::{Reader, Result, Values};

impl Reader<'_> {
    pub(super) fn splat(&mut self, element: Value, lanes: u16) -> Value {
        self.build().build_vector(&SmallVec::<[Value; 16]>::from_elem(element, lanes.into()))
    }

    /// A constant with these bits in each lane.
    #[inline]
    pub(super) fn splat_bits(&mut self, ty: Type, bits: u128) -> Value {
        let element = self.func.constant(ty.element(), bits);
        if ty.is_vector() { self.splat(element, ty.lanes) } else { element }
    }

    /// One lane, without an instruction if the vector was just built.
    pub(super) fn lane(&mut self, vector: Value, lane: u16) -> Value {
        match self.func.op(vector) {
            Op::BuildVector => self.func.args(vector)[usize::from(lane)],
            _ => self.build().extract(vector, lane),
        }
    }

    pub(super) fn lanes(&mut self, vector: Value) -> Values {
        (0..self.func.ty(vector).lanes).map(|lane| self.lane(vector, lane)).collect()
    }

    /// The index as an `i32`, or nothing if it is a constant past the end.
    fn lane_index(&mut self, vector: Type) -> Result<Option<Value>> {
        let index = self.next_typed_value()?;
        let ty = self.func.ty(index);
        self.require(ty.is_int() && !ty.is_vector(), "an index must be an integer")?;
        Ok(match self.func.as_constant(index) {
            Some(lane) if lane >= vector.lanes.into() => None,
            Some(_) if ty == Type::I32 => Some(index),
            Some(lane) => Some(self.func.constant(Type::I32, lane)),
            None => Some(self.build().resize(Type::I32, index, false)),
        })
    }

    pub(super) fn extract_element(&mut self) -> Result<Value> {
        let vector = self.typed_value()?;
        let ty = self.func.ty(vector);
        Ok(match self.lane_index(ty)? {
            None => self.func.undef(ty.element()),
            Some(_) if !ty.is_vector() => vector,
            Some(index) => self.build().push(Op::Extract, ty.element(), &[vector, index]),
        })
    }

    pub(super) fn insert_element(&mut self) -> Result<Value> {
        let (vector, element) = (self.typed_value()?, self.next_typed_value()?);
        let ty = self.func.ty(vector);
        self.require(self.func.ty(element) == ty.element(), "the element does not have the type of the vector")?;
        Ok(match self.lane_index(ty)? {
            None => self.func.undef(ty),
            Some(_) if !ty.is_vector() => element,
            Some(index) => self.build().push(Op::Insert, ty, &[vector, element, index]),
        })
    }

    pub(super) fn shuffle(&mut self) -> Result<Value> {
        let sources = [self.typed_value()?, self.next_typed_value()?];
        let ty = self.func.ty(sources[0]);
        self.require(self.func.ty(sources[1]) == ty, "a shuffle takes two vectors of one type")?;
        let before = self.func.blocks[self.block].insts.len();
        self.cursor.expect(b',')?;
        let mask_type = self.simple_type()?;
        let rule = "a shuffle's mask must be a constant vector of i32 that names lanes of its sources";
        self.require(mask_type.element() == Type::I32 && self.cursor.peek() != b'%', rule)?;
        let mask = self.value(mask_type)?;
        let mut lanes = match self.func.op(mask) {
            Op::BuildVector => Values::from_slice(self.func.args(mask)),
            _ => Values::from_elem(mask, mask_type.lanes.into()),
        };
        self.func.blocks[self.block].insts.truncate(before);
        let mut previous = None;
        for lane in &mut lanes {
            let index = self.func.as_constant(*lane);
            self.require(index.map_or(self.func.op(*lane) == Op::Undef, |index| index < (2 * ty.lanes).into()), rule)?;
            *lane = match (index, previous) {
                (_, Some((same, value))) if same == index => value,
                (Some(index), _) => self.lane(sources[usize::from(index as u16 / ty.lanes)], index as u16 % ty.lanes),
                (None, _) => self.func.undef(ty.element()),
            };
            previous = Some((index, *lane));
        }
        Ok(self.build().build_vector(&lanes))
    }

    /// Reads a list of indices, and gives the values of the aggregate that they select.
    fn member_range(&mut self, mut ty: Ty) -> Result<Range<usize>> {
        let mut first = 0;
        self.cursor.expect(b',')?;
        loop {
            let position = self.cursor.number()?;
            let member = self.types.member(ty, position);
            let member = member.ok_or_else(|| self.invalid(format!("the aggregate has no member {position}")))?;
            (ty, first) = (member.ty, first + member.first_leaf as usize);
            if !self.cursor.eat_operand_comma() {
                return Ok(first..first + self.types.layout(ty).leaves as usize);
            }
        }
    }

    pub(super) fn extract_value(&mut self) -> Result<Values> {
        let (ty, values) = self.typed_values()?;
        Ok(values[self.member_range(ty)?].into())
    }

    pub(super) fn insert_value(&mut self) -> Result<Values> {
        let (ty, mut values) = self.typed_values()?;
        self.cursor.expect(b',')?;
        let member = self.typed_values()?.1;
        let place = &mut values[self.member_range(ty)?];
        let ty = |&value| self.func.ty(value);
        self.require(place.iter().map(ty).eq(member.iter().map(ty)), "the value does not have the member's type")?;
        place.copy_from_slice(&member);
        Ok(values)
    }
}
