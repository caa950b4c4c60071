//! Callees, and direct, indirect and recursive calls.

use std::collections::HashSet;

use wavelift_ir::{AddrSpace, BinaryOp, Edge, IntCond, Memory, Op, Symbol, Type, Value};

use super::memory::FLAT;
use super::recipe::{Callee, CalleeKind, Dialect};
use super::{Writer, pick};

impl Writer<'_> {
    /// Writes the last of `own`'s functions.
    pub fn callee(mut self, own: &Callee) -> HashSet<Value> {
        let params = self.params();
        (self.hash, self.input, self.own_floats, self.pool) = (params[0], params[1], params[2], params[3..].to_vec());
        params.iter().for_each(|&param| self.mark_divergent(param));
        (self.converged, self.has_everyone) = (own.kind == CalleeKind::Convergent, own.kind == CalleeKind::Convergent);
        if self.recipe.spaces.contains(&AddrSpace::Private) && self.rng.bool() {
            self.add_stack_row(false);
        }
        if let Some(lds) = self.lds_rows().filter(|_| self.chance(30)) {
            let id = self.work_item();
            let row = self.row_of(lds, id);
            self.pool.push(row);
        }
        if own.kind == CalleeKind::Recursive {
            self.statement();
            self.recurse(own, params[3 + self.recipe.spaces.len()]);
        }
        self.body()
    }

    fn recurse(&mut self, own: &Callee, depth: Value) {
        let (deeper, after, scope) = (self.b.func.add_block(), self.b.func.add_block(), self.pool.len());
        let (hash, goes_deeper) = (self.b.func.add_param(after, Type::I32), self.b.icmp_imm(IntCond::Sgt, depth, 0));
        self.b.branch(goes_deeper, Edge::new(deeper, &[]), Edge::new(after, &[self.hash]));
        self.b.block = deeper;
        let depth = self.b.binary_imm(BinaryOp::Sub, depth, 1);
        self.call_with_depth(own, depth);
        self.observe_unused(scope);
        self.b.jump(after, &[self.hash]);
        self.pool.truncate(scope);
        (self.b.block, self.hash) = (after, hash);
    }

    pub fn call(&mut self) {
        let callee = &self.recipe.callees[self.rng.usize(..self.recipe.callees.len())];
        if callee.kind != CalleeKind::Convergent || self.is_everyone_here() {
            let depth = if callee.kind == CalleeKind::Recursive { self.below(Type::I32, 3) } else { self.hash };
            self.call_with_depth(callee, depth);
        }
    }

    /// Only a recursive function takes the `depth`.
    fn call_with_depth(&mut self, callee: &Callee, depth: Value) {
        let mut args = vec![self.hash, self.input, self.own_floats];
        args.extend(self.recipe.spaces.iter().map(|&space| self.row(Type::ptr(space))));
        let is_recursive = callee.kind == CalleeKind::Recursive;
        args.extend(is_recursive.then_some(depth));
        for &ty in &callee.params[usize::from(is_recursive)..] {
            args.push(if self.chance(20) { self.constant(ty) } else { self.variable(ty) });
        }
        let mut op = Op::Call(pick(self.rng, &callee.ids));
        if callee.ids.len() == 2 && self.rng.bool() {
            args.insert(0, self.function_pointer(callee));
            op = Op::CallIndirect;
        }
        let odds = if self.recipe.dialect == Dialect::Plain { 0 } else { 15 };
        self.hash = self.in_some_mode(op, Type::I32, &args, odds);
        for (number, &ty) in (1..).zip(&callee.results) {
            let result = self.b.push(Op::Result(number), ty, &[self.hash]);
            self.pool.push(result);
        }
    }

    fn function_pointer(&mut self, callee: &Callee) -> Value {
        let condition = self.condition();
        let Some(table) = callee.table else {
            let [a, b] =
                [0, 1].map(|index| self.b.func.create(Op::Address(Symbol::Function(callee.ids[index])), FLAT, &[]));
            return self.b.select(condition, a, b);
        };
        let table = self.b.func.create(Op::Address(Symbol::Global(table)), Type::ptr(AddrSpace::Constant), &[]);
        self.guard(|w| {
            let [first, second] = [0, 8].map(|offset| w.b.i32(offset));
            let offset = w.b.select(condition, first, second);
            let place = w.advance(table, offset);
            w.b.load(FLAT, place, Memory::aligned(8))
        })
    }
}
