//! Adds a library to a module.

use cranelift_entity::{EntityRef, PrimaryMap};
use hashbrown::{HashMap, HashSet};
use wavelift_ir::{AddrSpace, Function, Global, Loc, Module};

use crate::symbols::Renumbering;

/// What linking needs of a function or a variable.
trait Linked {
    fn name(&self) -> &String;
    fn rename(&mut self, name: String);
    fn is_defined(&self) -> bool;
    fn is_exported(&self) -> bool;
    /// Keeps it only if something uses it.
    fn hide(&mut self);
}

impl Linked for Function {
    fn name(&self) -> &String {
        &self.name
    }

    fn rename(&mut self, name: String) {
        self.name = name;
    }

    fn is_defined(&self) -> bool {
        !self.is_declaration() || self.refusal.is_some()
    }

    fn is_exported(&self) -> bool {
        self.attributes.exported || self.attributes.kernel
    }

    fn hide(&mut self) {
        self.attributes.exported &= self.attributes.kernel || !self.is_defined();
    }
}

impl Linked for Global {
    fn name(&self) -> &String {
        &self.name
    }

    fn rename(&mut self, name: String) {
        self.name = name;
    }

    fn is_defined(&self) -> bool {
        self.defined
    }

    fn is_exported(&self) -> bool {
        self.exported
    }

    fn hide(&mut self) {
        // The host may look up a variable that it can write.
        self.exported &= !self.defined || !self.constant && self.space != AddrSpace::Local;
    }
}

/// Gives each side's declarations the other side's definitions, by name.
///
/// Where both export a definition, the module's wins; where only one does, each keeps its own. The library's functions
/// and constants are no longer exported, so those that the module does not need are dropped later. A declaration need
/// not match its definition: verify the module afterwards.
pub fn link(module: &mut Module, library: Module) {
    let functions = module.functions.values().chain(library.functions.values()).map(Linked::name);
    let globals = module.globals.values().chain(library.globals.values()).map(Linked::name);
    let mut names = Names { taken: functions.chain(globals).cloned().collect(), next: 0 };
    let function_names = module.functions.values().map(|func| func.name.clone()).collect();
    let global_names = module.globals.values().map(|global| global.name.clone()).collect();
    let (functions, new_functions) = merge(&mut module.functions, library.functions, &global_names, &mut names);
    let (globals, new_globals) = merge(&mut module.globals, library.globals, &function_names, &mut names);
    let renumbering = Renumbering { functions, globals };

    let renumber = module.places.append(library.places);
    let shift = |loc: &mut Loc| *loc = renumber(*loc);
    for id in new_functions {
        let func = &mut module.functions[id];
        renumbering.apply_to_function(func);
        shift(&mut func.loc);
        func.locs_mut().for_each(shift);
    }
    for id in new_globals {
        renumbering.apply_to_global(&mut module.globals[id]);
        shift(&mut module.globals[id].loc);
    }
}

struct Names {
    taken: HashSet<String>,
    next: u32,
}

impl Names {
    fn fresh(&mut self, stem: &str) -> String {
        loop {
            self.next += 1;
            let name = format!("{stem}.{}", self.next);
            if self.taken.insert(name.clone()) {
                return name;
            }
        }
    }
}

/// Gives the new number of each item of the library, and the numbers of those that were taken over.
fn merge<K: EntityRef, T: Linked>(
    own: &mut PrimaryMap<K, T>,
    library: PrimaryMap<K, T>,
    of_other_kind: &HashSet<String>,
    names: &mut Names,
) -> (Vec<Option<K>>, Vec<K>) {
    let by_name: HashMap<String, K> = own.iter().map(|(id, item)| (item.name().clone(), id)).collect();
    let (mut numbers, mut taken) = (Vec::new(), Vec::new());
    for (_, mut item) in library {
        let (namesake, exported) = (by_name.get(item.name()).copied(), item.is_exported());
        item.hide();
        let id = match namesake {
            Some(id) if !item.is_defined() || own[id].is_defined() && own[id].is_exported() && exported => {
                numbers.push(Some(id));
                continue;
            }
            Some(id) if !own[id].is_defined() => {
                own[id] = item;
                id
            }
            None if !of_other_kind.contains(item.name()) => own.push(item),
            _ => {
                // An exported name must stay as it is.
                match namesake {
                    Some(id) if item.is_exported() => own[id].rename(names.fresh(item.name())),
                    _ => item.rename(names.fresh(item.name())),
                }
                own.push(item)
            }
        };
        numbers.push(Some(id));
        taken.push(id);
    }
    (numbers, taken)
}
