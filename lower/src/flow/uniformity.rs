//! Which values may differ between the lanes that run an instruction.
//!
//! This half follows data. [`super::Routes`] adds what control flow causes: parameters of blocks where lanes meet, and
//! uses of a value after a loop that lanes leave at different times.

use cranelift_entity::EntityRef;
use wavelift_ir::{AddrSpace, Axis, BinaryOp, Function, Intrinsic, Op, Value};

use super::{Layout, Position};

/// A value that depends on another, and the block in which it reads it.
#[derive(Clone, Copy, Default)]
struct Use {
    pub user: Value,
    at: u32,
}

impl Use {
    pub fn at(self) -> Position {
        self.at as Position
    }
}

#[derive(Default)]
pub(crate) struct Uniformity {
    divergent: Vec<bool>,
    /// The values made by [`super::escapes`].
    first_escape: usize,
    use_start: Vec<u32>,
    uses: Vec<Use>,
    defined_at: Vec<u32>,
    work: Vec<Value>,
    wave_size: u32,
}

/// Stands for a branch or a return among the users of a value.
const TERMINATOR: u32 = u32::MAX - 1;

impl Uniformity {
    pub fn is_divergent(&self, value: Value) -> bool {
        self.divergent[value.index()]
    }

    /// Whether `value` is a copy that must give each lane a register of its own, to outlive a divergent loop.
    pub fn is_escape(&self, value: Value) -> bool {
        value.index() >= self.first_escape
    }

    pub fn has_one_use(&self, value: Value) -> bool {
        !self.is_escape(value) && self.uses(value).len() == 1
    }

    /// The instructions and parameters that use `value`, which is no escape.
    pub fn users(&self, value: Value) -> impl Iterator<Item = Value> {
        self.uses(value).iter().map(|found| found.user).filter(|user| user.as_u32() != TERMINATOR)
    }

    pub fn only_user(&self, value: Value) -> Option<Value> {
        self.has_one_use(value).then(|| self.users(value).next()).flatten()
    }

    pub fn is_used(&self, value: Value) -> bool {
        self.is_escape(value) || !self.uses(value).is_empty()
    }

    fn uses(&self, value: Value) -> &[Use] {
        &self.uses[self.use_start[value.index()] as usize..self.use_start[value.index() + 1] as usize]
    }

    /// Constants count as defined in the entry block.
    pub fn defined_at(&self, value: Value) -> Position {
        self.defined_at[value.index()] as Position
    }

    /// Takes in the copies that were added after the analysis.
    pub(super) fn add_escapes(&mut self, func: &Function) {
        self.divergent.resize(func.values.len(), true);
        self.defined_at.resize(func.values.len(), 0);
    }

    pub(super) fn seed(&mut self, func: &Function, layout: &Layout, wave_size: u32) {
        self.wave_size = wave_size;
        self.first_escape = func.values.len();
        self.divergent.clear();
        self.divergent.resize(func.values.len(), false);
        self.defined_at.clear();
        self.defined_at.resize(func.values.len(), 0);
        self.list_uses(func, layout);
        for (at, node) in layout.nodes.iter().enumerate() {
            let data = &func.blocks[node.block];
            for &value in data.params.iter().chain(&data.insts) {
                self.defined_at[value.index()] = at as u32;
                if is_source(func, value) || (at == 0 && !func.attributes.kernel && func.op(value) == Op::Param) {
                    self.mark(func, value);
                }
            }
        }
    }

    fn list_uses(&mut self, func: &Function, layout: &Layout) {
        self.use_start.clear();
        self.use_start.resize(func.values.len() + 2, 0);
        for_each_use(func, layout, |value, _| self.use_start[value.index() + 2] += 1);
        for index in 2..self.use_start.len() {
            self.use_start[index] += self.use_start[index - 1];
        }
        self.uses.clear();
        self.uses.resize(self.use_start[func.values.len() + 1] as usize, Use::default());
        for_each_use(func, layout, |value, found| {
            let next = &mut self.use_start[value.index() + 1];
            self.uses[*next as usize] = found;
            *next += 1;
        });
    }

    /// Makes `value` divergent, and all that depends on it.
    pub(super) fn mark(&mut self, func: &Function, value: Value) {
        self.work.push(value);
        while let Some(value) = self.work.pop() {
            if std::mem::replace(&mut self.divergent[value.index()], true) {
                continue;
            }
            for index in self.use_start[value.index()]..self.use_start[value.index() + 1] {
                let user = self.uses[index as usize].user;
                if self.inherits(func, user) {
                    self.work.push(user);
                }
            }
        }
    }

    /// Makes divergent what reads `value` after `latch`.
    pub(super) fn mark_uses_after(&mut self, func: &Function, value: Value, latch: Position) {
        for index in self.use_start[value.index()]..self.use_start[value.index() + 1] {
            let found = self.uses[index as usize];
            if found.at() > latch && found.user.as_u32() != TERMINATOR && !is_broadcast(func.op(found.user)) {
                self.mark(func, found.user);
            }
        }
    }

    /// Whether a divergent argument is news to `user`.
    fn inherits(&self, func: &Function, user: Value) -> bool {
        user.as_u32() != TERMINATOR
            && !self.divergent[user.index()]
            && !is_broadcast(func.op(user))
            && !self.picks_wave(func, user)
    }

    /// Whether `value` drops the bits of the work-item id that tell the lanes of a wave apart.
    fn picks_wave(&self, func: &Function, value: Value) -> bool {
        let (Op::Binary(op), &[id, operand]) = (func.op(value), func.args(value)) else { return false };
        let (Op::Intrinsic(Intrinsic::WorkitemId(Axis::X)), Some(operand)) = (func.op(id), func.as_constant(operand))
        else {
            return false;
        };
        let whole_rows =
            func.attributes.required_workgroup_size.is_some_and(|[x, y, z]| y * z == 1 || x % self.wave_size == 0);
        whole_rows
            && match op {
                BinaryOp::LShr | BinaryOp::AShr => (u128::from(self.wave_size.ilog2())..32).contains(&operand),
                BinaryOp::And => operand % u128::from(self.wave_size) == 0,
                _ => false,
            }
    }
}

fn for_each_use(func: &Function, layout: &Layout, mut visit: impl FnMut(Value, Use)) {
    for (at, node) in layout.nodes.iter().enumerate() {
        let (data, at) = (&func.blocks[node.block], at as u32);
        for &user in &data.insts {
            func.args(user).iter().for_each(|&arg| visit(arg, Use { user, at }));
        }
        for &operand in data.terminator.operands() {
            visit(operand, Use { user: Value::from_u32(TERMINATOR), at });
        }
        for edge in &data.terminator.edges {
            edge.args.iter().zip(&func.blocks[edge.to].params).for_each(|(&arg, &user)| visit(arg, Use { user, at }));
        }
    }
}

/// Whether the result is the same in all lanes whatever the arguments.
fn is_broadcast(op: Op) -> bool {
    use Intrinsic::*;
    matches!(op, Op::Intrinsic(Ballot | ReadFirstLane | ReadLane | WaveReduce(_)))
}

/// Whether the result may differ between lanes even if no argument does.
fn is_source(func: &Function, value: Value) -> bool {
    use Intrinsic::*;
    match func.op(value) {
        Op::Load(_) => matches!(func.ty(func.args(value)[0]).addr_space(), Some(AddrSpace::Private | AddrSpace::Flat)),
        Op::Atomic(..) | Op::CmpXchg(_) | Op::Call(_) | Op::CallIndirect | Op::Matrix(_) => true,
        Op::InlineAsm(index) => func.inline_asms[index as usize]
            .constraints
            .split(',')
            .any(|text| text.starts_with('=') && !text.contains('s')),
        Op::Intrinsic(intrinsic) => {
            matches!(intrinsic, WorkitemId(_) | MbcntLo | MbcntHi | InverseBallot | WriteLane | UpdateDpp | MovDpp8)
                || matches!(intrinsic, Permlane16 | PermlaneX16 | Permlane64 | Permlane16Swap | Permlane32Swap)
                || matches!(intrinsic, DsSwizzle | DsPermute | DsBpermute | DsReadTransposed(_))
                || matches!(intrinsic, BufferLoad | BufferAtomic(_) | BufferCmpSwap)
        }
        _ => false,
    }
}
