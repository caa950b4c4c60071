//! Square roots and their reciprocals.
//!
//! The exact forms start from a root that is an ulp off at most, and then read only the signs of remainders.
//! Small operands are scaled so far that no remainder is a denormal. So they run in any mode, with no switch.

use wavelift_ir::{CastOp, FloatCond, FloatOp, Intrinsic, Rounding, Type, Value};

use super::Sweep;
use super::build::{LE, NE, class, power_of_two};
use crate::policy::Root;

impl Sweep<'_> {
    pub(super) fn square_root(&mut self, x: Value) -> Value {
        let ty = self.ty(x);
        let form = self.decide("square root", ty, self.case(ty).square_root(self.may_be_denormal(x)));
        let (threshold, scale) = match (form, ty) {
            (Root::Bare, _) => return self.hardware(Intrinsic::Sqrt, &[x]),
            (_, Type::F16) => return self.root_of_half(x),
            (_, Type::F64) => (-767, 256),
            (Root::Scaled, _) => (-126, 32),
            _ => (-32, 96),
        };
        let is_small = self.fcmp(FloatCond::LT, x, power_of_two(threshold));
        let x = self.scale_if(x, is_small, scale);
        let mut root = if ty == Type::F64 { self.refined_root(x) } else { self.hardware(Intrinsic::Sqrt, &[x]) };
        if form == Root::Exact {
            root = self.round_root(x, root);
        }
        self.scale_if(root, is_small, -scale / 2)
    }

    /// An exact root of a half is also exact in f32, and no other is near enough to a half, or to a tie between two,
    /// to be rounded onto it.
    fn root_of_half(&mut self, x: Value) -> Value {
        let wide = self.b.cast(CastOp::FpExt, Type::F32, x);
        let estimate = self.hardware(Intrinsic::Sqrt, &[wide]);
        let root = self.nearest_root(wide, estimate);
        self.b.cast(CastOp::FpTrunc, Type::F16, root)
    }

    /// The root of an f64 that is not small, rounded from about 90 bits.
    fn refined_root(&mut self, x: Value) -> Value {
        let estimate = self.hardware(Intrinsic::Rsq, &[x]);
        let (root, half_inverse) = (self.fmul(x, estimate), self.fmul(estimate, 0.5));
        let error = self.residual(0.5, half_inverse, root);
        let (root, half_inverse) = (self.fma(root, error, root), self.fma(half_inverse, error, half_inverse));
        let remainder = self.residual(x, root, root);
        let root = self.fma(remainder, half_inverse, root);
        let is_own_root = self.is_class(x, class::ZERO | class::POSITIVE_INFINITY);
        self.select(is_own_root, x, root)
    }

    /// Whichever of `root` and its neighbours is nearest to the true root.
    fn nearest_root(&mut self, x: Value, root: Value) -> Value {
        let (ty, bits) = (self.ty(x), self.bits(root));
        // No `x` lies between the product of two neighbours and the square of their midpoint.
        let mut nearest = root;
        for (step, is_nearer) in [(-1, LE), (1, FloatCond::GT)] {
            let neighbour = self.add(bits, step);
            let neighbour = self.b.bitcast(ty, neighbour);
            let remainder = self.residual(x, neighbour, root);
            let is_nearer = self.fcmp(is_nearer, remainder, 0.0);
            nearest = self.select(is_nearer, neighbour, nearest);
        }
        nearest
    }

    fn round_root(&mut self, x: Value, root: Value) -> Value {
        let (ty, nearest) = (self.ty(x), self.nearest_root(x, root));
        if self.b.mode.of(ty).rounding == Rounding::Nearest {
            return nearest;
        }
        // A nudge of far less than an ulp toward the true root lets the FMA round as the mode says.
        let remainder = self.residual(x, nearest, nearest);
        let nudged = self.fma(remainder, power_of_two(if ty == Type::F32 { -100 } else { -600 }), nearest);
        let is_inexact = self.fcmp(NE, remainder, 0.0);
        self.select(is_inexact, nudged, nearest)
    }

    pub(super) fn reciprocal_root(&mut self, x: Value, form: Root) -> Value {
        if form == Root::Scaled {
            let is_denormal = self.fcmp(FloatCond::LT, x, power_of_two(-126));
            let scaled = self.scale_if(x, is_denormal, 24);
            let inverse = self.hardware(Intrinsic::Rsq, &[scaled]);
            return self.scale_if(inverse, is_denormal, 12);
        }
        let estimate = self.hardware(Intrinsic::Rsq, &[x]);
        if form == Root::Bare {
            return estimate;
        }
        // One step of third order: y + y e (1/2 + 3/8 e), where e = 1 - x y^2.
        let root = self.fmul(x, estimate);
        let error = self.residual(1.0, root, estimate);
        let (step, weight) = (self.fmul(estimate, error), self.fma(error, 0.375, 0.5));
        let refined = self.fma(step, weight, estimate);
        let magnitude = self.float(FloatOp::Abs, estimate);
        let is_final = self.is_class(magnitude, class::ZERO | class::INFINITY);
        self.select(is_final, estimate, refined)
    }
}
