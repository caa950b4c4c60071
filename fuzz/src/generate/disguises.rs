//! Has an access move the same bytes as another type, or through a cast that changes nothing.

use wavelift_ir::{CastOp, Op, Type, Value};

use super::{Writer, pick};

impl Writer<'_> {
    /// `access` is a load or a store of the current block, through a pointer or a buffer resource.
    pub fn disguise_access(&mut self, access: Value) {
        let (inst, mut args) = (self.b.func.values[access], self.b.func.args(access).to_vec());
        let takes_pointer = matches!(inst.op, Op::Load(_) | Op::Store(_));
        let (operand, cast, ty) = if takes_pointer && self.chance(30) {
            (0, CastOp::AddrSpace, self.ty(args[0]))
        } else if inst.ty == Type::VOID {
            let data = usize::from(takes_pointer);
            let Some(other) = self.other_shape(self.ty(args[data])) else { return };
            (data, CastOp::Bitcast, other)
        } else {
            let Some(other) = self.other_shape(inst.ty) else { return };
            let load = self.b.func.create(inst.op, other, &args);
            self.place_beside(access, load, false);
            self.b.func.values[access].op = Op::Cast(CastOp::Bitcast);
            return self.b.func.set_args(access, &[load]);
        };
        args[operand] = self.b.func.create(Op::Cast(cast), ty, &[args[operand]]);
        self.place_beside(access, args[operand], false);
        self.b.func.set_args(access, &args);
    }

    /// For integers, a type of as many bits, whose elements need not be whole bytes.
    fn other_shape(&mut self, ty: Type) -> Option<Type> {
        if !ty.is_int() || ty.bits() > 128 {
            return None;
        }
        let shapes = [1, 2, 3, 4, 8, 16].into_iter().filter(|&lanes| ty.bits().is_multiple_of(lanes));
        let shapes: Vec<Type> = shapes.map(|lanes| Type::int(ty.bits() / lanes).with_lanes(lanes as u16)).collect();
        Some(pick(self.rng, &shapes)).filter(|&other| other != ty)
    }
}
