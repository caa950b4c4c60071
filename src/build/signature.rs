//! What a function says of itself.

use wavelift_ir as ir;

use super::Type;
use crate::FpMode;
use crate::mirror::mirror;

mirror! {
    /// Whether a function's body is copied into its callers.
    Inlining for ir::Inlining {
        /// As wavelift sees fit.
        Auto,
        /// Wherever it can be.
        Always,
        /// It is always called.
        Never,
    }
}

/// A parameter, with what its callers promise. A plain [`Type`] converts to one that promises nothing.
#[derive(Clone, Debug)]
#[must_use]
pub struct Param(ir::Param);

impl Param {
    /// A parameter that promises nothing.
    pub fn new(ty: Type) -> Param {
        Param(ir::Param::new(ty.0))
    }

    /// Gives it a name in the code object's metadata.
    pub fn name(self, name: &str) -> Param {
        Param(ir::Param { name: Some(name.to_owned()), ..self.0 })
    }

    /// The pointer is a multiple of this power of two.
    pub fn align(self, bytes: u32) -> Param {
        Param(ir::Param { align: bytes, ..self.0 })
    }

    /// Memory that is reached through this pointer, and written, is reached through no other: C's `restrict`.
    pub fn noalias(self) -> Param {
        Param(ir::Param { noalias: true, ..self.0 })
    }

    /// Nothing is written through this pointer.
    pub fn readonly(self) -> Param {
        Param(ir::Param { readonly: true, ..self.0 })
    }

    /// Asks that a kernel's argument arrive in registers, on targets that can do so.
    pub fn preload(self) -> Param {
        Param(ir::Param { inreg: true, ..self.0 })
    }
}

impl From<Type> for Param {
    fn from(ty: Type) -> Param {
        Param::new(ty)
    }
}

/// A function's name, parameters, results, floating-point mode and launch bounds.
#[derive(Clone, Debug)]
#[must_use]
pub struct Signature(pub(super) ir::Function);

impl Signature {
    /// An entry point, which the host launches. It has no results.
    pub fn kernel(name: &str) -> Signature {
        let mut signature = Signature::function(name).exported();
        signature.0.attributes.kernel = true;
        signature
    }

    /// A function that others call. If it is never defined, it must come from [`Module::link`](crate::Module::link).
    pub fn function(name: &str) -> Signature {
        Signature(ir::Function::new(name, Vec::new(), Vec::new(), ir::FpMode::default()))
    }

    /// Appends a parameter.
    pub fn param(mut self, param: impl Into<Param>) -> Signature {
        self.0.params.push(param.into().0);
        self
    }

    /// Appends a result.
    pub fn result(mut self, ty: Type) -> Signature {
        self.0.results.push(ty.0);
        self
    }

    /// Sets the mode of its instructions. [`set_mode`](super::FunctionBuilder::set_mode) overrides it for some.
    pub fn mode(mut self, mode: FpMode) -> Signature {
        self.0.mode = mode.0;
        self
    }

    /// Keeps it though nothing calls it, and lets a module that links this one do so.
    pub fn exported(mut self) -> Signature {
        self.0.attributes.exported = true;
        self
    }

    /// Sets whether it is inlined.
    pub fn inlining(mut self, inlining: Inlining) -> Signature {
        self.0.attributes.inlining = inlining.inner();
        self
    }

    /// No launch has more work-items in a workgroup. Without this the bound is 1,024, which leaves each few registers.
    pub fn max_workgroup_size(mut self, work_items: u32) -> Signature {
        self.0.attributes.max_workgroup_size = work_items;
        self
    }

    /// Every workgroup has exactly this size.
    pub fn workgroup_size(mut self, size: [u32; 3]) -> Signature {
        self.0.attributes.required_workgroup_size = Some(size);
        self.0.attributes.uniform_workgroups = true;
        self.max_workgroup_size(size.into_iter().fold(1, u32::saturating_mul))
    }

    /// Uses so few registers that this many waves fit on a SIMD, or as many as it can hold.
    pub fn min_waves(mut self, waves: u32) -> Signature {
        self.0.attributes.min_waves = waves.max(1);
        self
    }
}
