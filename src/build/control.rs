//! Terminators and calls.

use wavelift_ir::{self as ir, Exit, Op};

use super::{Block, Function, FunctionBuilder, Value};

/// # Control flow
///
/// Any graph will do, reducible or not. Work-items may part at a branch; wavelift finds where they do and masks them.
impl FunctionBuilder<'_> {
    /// Ends the current block by going to another, with a value for each of its parameters.
    pub fn jump(&mut self, to: Block, args: &[Value]) {
        let edge = self.edge(to, args);
        self.end(Exit::Jump, [edge]);
    }

    /// Ends the current block by going to `yes` if the `I1` is true, and otherwise to `no`.
    pub fn branch(&mut self, condition: Value, yes: Block, yes_args: &[Value], no: Block, no_args: &[Value]) {
        let (condition, edges) = (self.value_id(condition), [self.edge(yes, yes_args), self.edge(no, no_args)]);
        self.end(Exit::Branch(condition), edges);
    }

    /// Ends the current block by going to the block of the case that equals the integer, or else to `default`. These
    /// blocks take no parameters.
    pub fn switch(&mut self, value: Value, cases: &[(i128, Block)], default: Block) {
        let numbers = cases.iter().map(|&(case, _)| case as u128 & value.ty.element_mask()).collect();
        let blocks = cases.iter().map(|&(_, block)| block).chain([default]);
        let edges = Vec::from_iter(blocks.map(|block| self.edge(block, &[])));
        let value = self.value_id(value);
        self.end(Exit::Switch(value, numbers), edges);
    }

    /// Ends the current block by returning these results.
    pub fn ret(&mut self, results: &[Value]) {
        let results = results.iter().map(|&result| self.value_id(result)).collect();
        self.end(Exit::Return(results), []);
    }

    /// Ends the current block with a promise that no work-item gets here.
    pub fn unreachable(&mut self) {
        self.end(Exit::Unreachable, []);
    }

    /// Calls a function, and gives its results. The callee computes in its own floating-point mode.
    pub fn call(&mut self, callee: Function, args: &[Value]) -> Vec<Value> {
        if callee.owner != self.module.owner {
            return vec![self.invalid("the function to call belongs to another module")];
        }
        let types = self.module.module.functions[callee.id].results.clone();
        let call = self.push(Op::Call(callee.id), types.first().copied().unwrap_or(ir::Type::VOID), args);
        let result = |(index, ty)| if index == 0 { call } else { self.push(Op::Result(index), ty, &[call]) };
        (0..=u16::MAX).zip(types).map(result).collect()
    }

    fn edge(&mut self, to: Block, args: &[Value]) -> ir::Edge {
        ir::Edge { to: self.block_id(to), args: args.iter().map(|&arg| self.value_id(arg)).collect() }
    }
}
