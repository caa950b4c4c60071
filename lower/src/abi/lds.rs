//! Gives LDS variables their addresses.

use cranelift_entity::EntityRef;
use hashbrown::HashMap;
use wavelift_ir::{Global, GlobalId, Module};

/// Where the LDS variables that a function can name are.
#[derive(Clone, Debug, Default)]
pub(crate) struct LdsLayout {
    pub addresses: HashMap<GlobalId, u32>,
    /// The dynamic part starts here.
    pub size: u32,
}

pub(super) fn is_dynamic_lds(global: &Global) -> bool {
    global.size == 0
}

impl LdsLayout {
    /// Adds the variables that have no address yet, the most aligned first so as to leave no gaps.
    pub(super) fn place(&mut self, module: &Module, variables: &mut Vec<GlobalId>) {
        let key = |&id: &GlobalId| {
            (is_dynamic_lds(&module.globals[id]), std::cmp::Reverse(module.globals[id].align), id.index())
        };
        variables.sort_unstable_by_key(key);
        variables.dedup();
        for &id in variables.iter() {
            let global = &module.globals[id];
            if self.addresses.contains_key(&id) {
                continue;
            }
            self.size = self.size.checked_next_multiple_of(global.align.max(1)).unwrap_or(u32::MAX);
            if !is_dynamic_lds(global) {
                self.addresses.insert(id, self.size);
                self.size = self.size.saturating_add(u32::try_from(global.size).unwrap_or(u32::MAX));
            }
        }
    }
}
