//! Rules that take vectors apart and put them together.

use smallvec::SmallVec;
use wavelift_ir::{CastOp, Op, Type, Value};

use super::Sweep;

/// How many inserts are searched for a lane.
const MAX_CHAIN: usize = 64;

impl Sweep<'_> {
    fn lane_index(&self, vector: Value, index: Value) -> Option<usize> {
        self.func.as_constant(index).filter(|&lane| lane < self.func.ty(vector).lanes.into()).map(|lane| lane as usize)
    }

    fn as_lane(&self, value: Value) -> Option<(Value, usize)> {
        let (Op::Extract, &[vector, index]) = (self.func.op(value), self.func.args(value)) else { return None };
        Some((vector, self.lane_index(vector, index)?))
    }

    fn as_insert(&self, value: Value) -> Option<(Value, Value, usize)> {
        let (Op::Insert, &[vector, element, index]) = (self.func.op(value), self.func.args(value)) else { return None };
        Some((vector, element, self.lane_index(vector, index)?))
    }

    fn extract(&mut self, vector: Value, lane: usize) -> Value {
        let index = self.int(Type::I32, lane as i64);
        self.emit(Op::Extract, self.func.ty(vector).element(), &[vector, index])
    }

    pub(super) fn extract_rules(&mut self, vector: Value, index: Value) -> Option<Value> {
        let (ty, lane) = (self.func.ty(vector), self.lane_index(vector, index)?);
        let mut source = vector;
        for _ in 0..MAX_CHAIN {
            match self.as_insert(source) {
                Some((_, element, at)) if at == lane => return Some(element),
                Some((before, ..)) => source = before,
                None => break,
            }
        }
        match (self.func.op(source), self.func.args(source)) {
            (Op::Undef, _) => return Some(self.func.undef(ty.element())),
            (Op::BuildVector, lanes) => return Some(lanes[lane]),
            (Op::Cast(CastOp::Bitcast), &[inner]) if self.is_whole(inner) => {
                if let Some(element) = self.extract_through_bitcast(ty, inner, lane) {
                    return Some(element);
                }
            }
            _ => {}
        }
        (source != vector).then(|| self.extract(source, lane))
    }

    /// A lane of `inner`, seen as a vector of type `ty`.
    fn extract_through_bitcast(&mut self, ty: Type, inner: Value, lane: usize) -> Option<Value> {
        let (element, inner_ty) = (ty.element(), self.func.ty(inner));
        if let Some(bits) = self.func.as_constant(inner) {
            return Some(self.func.constant(element, bits >> (lane as u32 * element.bits())));
        }
        if self.func.op(inner) != Op::BuildVector {
            return None;
        }
        if inner_ty.lanes < ty.lanes {
            let share = ty.lanes / inner_ty.lanes;
            let part = self.cast(CastOp::Bitcast, ty.with_lanes(share), self.arg(inner, lane / usize::from(share)));
            return Some(self.extract(part, lane % usize::from(share)));
        }
        let share = usize::from(inner_ty.lanes / ty.lanes);
        let part = match SmallVec::<[Value; 8]>::from_slice(&self.func.args(inner)[lane * share..][..share])[..] {
            [only] => only,
            ref lanes => self.emit(Op::BuildVector, inner_ty.with_lanes(share as u16), lanes),
        };
        Some(self.cast(CastOp::Bitcast, element, part))
    }

    /// Turns a chain of inserts into one vector when it reaches the last lane.
    pub(super) fn insert_rules(&mut self, vector: Value, element: Value, index: Value) -> Option<Value> {
        let (ty, lane) = (self.func.ty(vector), self.lane_index(vector, index)?);
        if self.as_lane(element) == Some((vector, lane)) {
            return Some(vector);
        }
        let count = usize::from(ty.lanes);
        if count > MAX_CHAIN || count > 4 && lane != count - 1 {
            return None;
        }
        let mut lanes = SmallVec::<[Option<Value>; 16]>::from_elem(None, count);
        lanes[lane] = Some(element);
        let mut source = vector;
        for _ in 0..MAX_CHAIN {
            let Some((before, element, at)) = self.as_insert(source) else { break };
            lanes[at].get_or_insert(element);
            source = before;
        }
        if lanes.contains(&None) && !matches!(self.func.op(source), Op::Undef | Op::BuildVector) {
            return None;
        }
        let lanes: SmallVec<[Value; 16]> =
            (0..count).map(|lane| lanes[lane].unwrap_or_else(|| self.extract(source, lane))).collect();
        Some(self.emit(Op::BuildVector, ty, &lanes))
    }

    /// Recognizes a vector that is put back together as it was.
    pub(super) fn build_rules(&mut self, value: Value) -> Option<Value> {
        let (ty, lanes) = (self.func.ty(value), self.func.args(value));
        let (source, _) = self.as_lane(lanes[0]).filter(|&(source, _)| self.func.ty(source) == ty)?;
        let is_in_place = |(lane, &element): (usize, &Value)| {
            self.as_lane(element) == Some((source, lane)) || self.func.op(element) == Op::Undef
        };
        let has_gaps = lanes.iter().any(|&element| self.func.op(element) == Op::Undef);
        // Poison must not take the place of `undef`.
        lanes.iter().enumerate().all(is_in_place).then(|| if has_gaps { self.freeze(source) } else { source })
    }
}
