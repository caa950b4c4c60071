//! Modules, global variables, and what functions say of themselves.

use cranelift_entity::{PrimaryMap, entity_impl};

use crate::{AddrSpace, Function, Loc, Places, Type};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FuncId(u32);
entity_impl!(FuncId, "fn");

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GlobalId(u32);
entity_impl!(GlobalId, "global");

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    Function(FuncId),
    Global(GlobalId),
}

#[derive(Clone, Debug, Default)]
pub struct Module {
    /// The triple or target ID that the input names, if it names a processor.
    pub target: Option<String>,
    /// The features that the input asks for, as in `+wavefrontsize64,+cumode`.
    pub features: String,
    pub code_object_version: Option<u32>,
    pub functions: PrimaryMap<FuncId, Function>,
    pub globals: PrimaryMap<GlobalId, Global>,
    pub places: Places,
}

#[derive(Clone, Debug)]
pub struct Global {
    pub name: String,
    pub space: AddrSpace,
    pub size: u64,
    pub align: u32,
    pub constant: bool,
    /// Visible outside the code object.
    pub exported: bool,
    /// False for a declaration. In LDS, a declaration of size 0 stands for the dynamic part.
    pub defined: bool,
    /// The first bytes; the rest are zero, or in LDS undefined.
    pub bytes: Vec<u8>,
    /// 64-bit addresses within it: where, of which symbol, plus what.
    pub pointers: Vec<(u64, Symbol, i64)>,
    pub loc: Loc,
}

#[derive(Clone, Debug)]
pub struct Param {
    pub ty: Type,
    pub name: Option<String>,
    /// For a pointer, the alignment of what it points to.
    pub align: u32,
    pub noalias: bool,
    pub readonly: bool,
    pub writeonly: bool,
    /// In a kernel, asks that the argument arrive in SGPRs.
    pub inreg: bool,
    /// In a kernel: the argument is this many bytes, and the parameter points to them in constant memory.
    pub byref: Option<u32>,
}

impl Param {
    pub fn new(ty: Type) -> Param {
        Param { ty, name: None, align: 1, noalias: false, readonly: false, writeonly: false, inreg: false, byref: None }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Inlining {
    #[default]
    Auto,
    Always,
    Never,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attributes {
    pub kernel: bool,
    /// Visible outside the code object.
    pub exported: bool,
    pub inlining: Inlining,
    /// The most work-items in a workgroup.
    pub max_workgroup_size: u32,
    pub required_workgroup_size: Option<[u32; 3]>,
    /// The grid is a whole number of workgroups.
    pub uniform_workgroups: bool,
    /// The fewest waves that must fit on a SIMD, which limits registers.
    pub min_waves: u32,
    pub max_vgprs: Option<u32>,
    /// The IEEE and DX10_CLAMP bits of MODE.
    pub ieee: bool,
    pub dx10_clamp: bool,
}

impl Default for Attributes {
    fn default() -> Attributes {
        Attributes {
            kernel: false,
            exported: false,
            inlining: Inlining::Auto,
            max_workgroup_size: 1024,
            required_workgroup_size: None,
            uniform_workgroups: false,
            min_waves: 1,
            max_vgprs: None,
            ieee: true,
            dx10_clamp: true,
        }
    }
}
