//! Declaring functions and variables, and keeping the first mistake.

use std::fmt;
use std::sync::atomic::{AtomicU32, Ordering};

use wavelift_ir::text::{MAX_GLOBAL_BYTES, MAX_LANES, MAX_OPERANDS};
use wavelift_ir::{self as ir, AddrSpace};

use super::{FunctionBuilder, Signature};
use crate::error::{invalid, unplaced};
use crate::{Error, ErrorKind, Module};

/// Says which builder made a handle, so that one from another is refused rather than misread.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Owner(u32);

impl Owner {
    pub fn new() -> Owner {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        Owner(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// A function or a kernel that a [`ModuleBuilder`] has declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Function {
    pub(super) owner: Owner,
    pub(super) id: ir::FuncId,
}

/// A variable of a [`ModuleBuilder`]. [`FunctionBuilder::address`] gives a pointer to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Global {
    pub(super) owner: Owner,
    pub(super) id: ir::GlobalId,
}

/// Makes a [`Module`]: declare functions and variables, define the functions, and finish.
pub struct ModuleBuilder {
    pub(super) module: ir::Module,
    pub(super) owner: Owner,
    pub(super) mistake: Option<Error>,
    /// For each function that has a body, whether each of its blocks has a terminator.
    pub(super) ended: Vec<(ir::FuncId, Vec<bool>)>,
}

impl ModuleBuilder {
    /// An empty module. `source` names the file whose lines [`FunctionBuilder::set_line`] counts.
    pub fn new(source: &str) -> ModuleBuilder {
        let mut module = ir::Module::default();
        module.places.files.push((source.to_owned(), 0));
        ModuleBuilder { module, owner: Owner::new(), mistake: None, ended: Vec::new() }
    }

    /// Adds a function or a kernel. It can be called from now on, and defined at any time.
    pub fn declare(&mut self, signature: Signature) -> Function {
        let func = signature.0;
        let mut types = func.params.iter().map(|param| param.ty).chain(func.results.iter().copied());
        if func.params.len().max(func.results.len()) > MAX_OPERANDS {
            self.refuse(
                ErrorKind::Limit,
                format!("{:?} has more than {MAX_OPERANDS} parameters or results", func.name),
            );
        } else if types.any(|ty| ty.lanes > MAX_LANES) {
            self.refuse(ErrorKind::Limit, format!("{:?} has a vector of more than {MAX_LANES} elements", func.name));
        }
        Function { owner: self.owner, id: self.module.functions.push(func) }
    }

    /// Starts the body of a function, at its entry block. A function has one body.
    pub fn define(&mut self, mut function: Function) -> FunctionBuilder<'_> {
        let problem = if function.owner != self.owner {
            Some("the function to define belongs to another module".to_owned())
        } else {
            let func = &self.module.functions[function.id];
            (!func.is_declaration()).then(|| format!("{:?} is defined twice", func.name))
        };
        if let Some(problem) = problem {
            self.refuse(ErrorKind::Invalid, problem);
            // The caller still needs something to build in.
            function = self.declare(Signature::function(""));
        }
        FunctionBuilder::new(self, function.id)
    }

    /// Adds LDS, of which each workgroup gets its own. It starts undefined.
    pub fn lds(&mut self, name: &str, bytes: u32, align: u32) -> Global {
        self.add(blank(name, AddrSpace::Local, bytes.into(), align))
    }

    /// Names the LDS whose size is given at launch.
    pub fn dynamic_lds(&mut self, name: &str, align: u32) -> Global {
        self.add(ir::Global { defined: false, ..blank(name, AddrSpace::Local, 0, align) })
    }

    /// Adds read-only data, in [constant](super::AddressSpace::Constant) memory.
    pub fn constant(&mut self, name: &str, contents: &[u8], align: u32) -> Global {
        let global = blank(name, AddrSpace::Constant, contents.len() as u64, align);
        self.add(ir::Global { constant: true, bytes: contents.to_vec(), ..global })
    }

    /// Adds a variable in [global](super::AddressSpace::Global) memory, which the host can look up by its name.
    pub fn variable(&mut self, name: &str, contents: &[u8], align: u32) -> Global {
        let global = blank(name, AddrSpace::Global, contents.len() as u64, align);
        self.add(ir::Global { exported: true, bytes: contents.to_vec(), ..global })
    }

    /// Gives the module, verified, or else the first mistake that was made in building it.
    ///
    /// ```
    /// use wavelift::ErrorKind;
    /// use wavelift::build::{ModuleBuilder, Signature};
    ///
    /// let mut module = ModuleBuilder::new("program.txt");
    /// let kernel = module.declare(Signature::kernel("k"));
    /// let mut b = module.define(kernel);
    /// let (one, half) = (b.i32(1), b.f32(0.5));
    /// b.set_line(7);
    /// b.fadd(half, one);
    /// b.ret(&[]);
    ///
    /// let error = module.finish().unwrap_err();
    /// assert_eq!(error.kind(), ErrorKind::Invalid);
    /// assert_eq!(error.to_string(), r#"program.txt:7: in function "k": `fadd` needs f32 as operand 2, not i32"#);
    /// ```
    pub fn finish(self) -> Result<Module, Error> {
        if let Some(mistake) = self.mistake {
            return Err(mistake.located(&self.module.places));
        }
        for (id, ended) in &self.ended {
            if let Some(open) = ended.iter().position(|ended| !ended) {
                let func = &self.module.functions[*id];
                let loc = func.blocks[ir::Block::from_u32(open as u32)].terminator.loc;
                let error = Error::new(ErrorKind::Invalid, loc, format!("block {open} has no terminator"));
                return Err(error.in_function(&func.name).located(&self.module.places));
            }
        }
        if let Some(kernel) =
            self.module.functions.values().find(|func| func.attributes.kernel && func.is_declaration())
        {
            return Err(invalid(format!("the kernel {:?} is never defined", kernel.name)));
        }
        let module = Module(self.module);
        module.verify().map(|()| module)
    }

    fn add(&mut self, global: ir::Global) -> Global {
        if global.size > MAX_GLOBAL_BYTES {
            self.refuse(ErrorKind::Limit, format!("{:?} has more than {MAX_GLOBAL_BYTES} bytes", global.name));
        }
        Global { owner: self.owner, id: self.module.globals.push(global) }
    }

    fn refuse(&mut self, kind: ErrorKind, message: String) {
        self.mistake.get_or_insert_with(|| unplaced(kind, message));
    }
}

fn blank(name: &str, space: AddrSpace, size: u64, align: u32) -> ir::Global {
    let (name, (bytes, pointers, loc)) = (name.to_owned(), Default::default());
    ir::Global { name, space, size, align, constant: false, exported: false, defined: true, bytes, pointers, loc }
}

impl fmt::Debug for ModuleBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ModuleBuilder").field("mistake", &self.mistake).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kernel_needs_a_body() {
        let mut module = ModuleBuilder::new("");
        module.declare(Signature::kernel("k"));
        assert_eq!(module.finish().unwrap_err().message(), r#"the kernel "k" is never defined"#);
    }
}
