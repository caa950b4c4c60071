//! What a compile gives back.

use std::ffi::{CString, c_char};
use std::ptr;

use wavelift::Compiled;

use crate::c_string;

/// The result of a compile.
pub struct Output {
    bytes: Vec<u8>,
    kernels: Vec<Kernel>,
    /// What each kernel's `name` points into.
    _names: Vec<CString>,
}

/// What a kernel takes from the hardware. Only the library makes these, and later versions may add fields at the end.
#[repr(C)]
pub struct Kernel {
    /// The name to launch it by.
    pub name: *const c_char,
    /// Scalar registers, with those that the hardware adds for VCC and its kin.
    pub sgprs: u32,
    /// Vector registers, without the AGPRs.
    pub vgprs: u32,
    /// Accumulation registers, which only CDNA has.
    pub agprs: u32,
    /// Scalar values that found no register.
    pub spilled_sgprs: u32,
    /// Vector values that found no register.
    pub spilled_vgprs: u32,
    /// Bytes of scratch for each work-item.
    pub scratch: u32,
    /// Bytes of LDS for each workgroup, without the dynamic part.
    pub lds: u32,
    /// The waves that fit on a SIMD.
    pub occupancy: u32,
    /// Bytes of the kernel's own code.
    pub code_size: u32,
    /// The kernel's own instructions.
    pub instructions: u32,
    /// Those of them that change the floating-point mode.
    pub mode_switches: u32,
    /// Whether recursion, a function pointer or a dynamic `alloca` may need more than `scratch`.
    pub uses_dynamic_stack: bool,
}

impl Output {
    pub(crate) fn new(compiled: Compiled) -> Output {
        let names = Vec::from_iter(compiled.kernels.iter().map(|kernel| c_string(&kernel.name)));
        let kernels = compiled.kernels.iter().zip(&names).map(|(kernel, name)| Kernel {
            name: name.as_ptr(),
            sgprs: kernel.sgprs,
            vgprs: kernel.vgprs,
            agprs: kernel.agprs,
            spilled_sgprs: kernel.spilled_sgprs,
            spilled_vgprs: kernel.spilled_vgprs,
            scratch: kernel.scratch,
            lds: kernel.lds,
            occupancy: kernel.occupancy,
            code_size: kernel.code_size,
            instructions: kernel.instructions,
            mode_switches: kernel.mode_switches,
            uses_dynamic_stack: kernel.uses_dynamic_stack,
        });
        Output { kernels: kernels.collect(), bytes: compiled.bytes, _names: names }
    }
}

/// The code object, or whatever else the option "emit" asked for. Text does not end with a zero byte.
#[unsafe(no_mangle)]
pub extern "C" fn wavelift_output_data(output: Option<&Output>) -> *const u8 {
    output.map_or(ptr::null(), |output| output.bytes.as_ptr())
}

/// The bytes at `wavelift_output_data`.
#[unsafe(no_mangle)]
pub extern "C" fn wavelift_output_size(output: Option<&Output>) -> usize {
    output.map_or(0, |output| output.bytes.len())
}

/// The kernel with this index, counted from 0, or NULL past the last.
#[unsafe(no_mangle)]
pub extern "C" fn wavelift_output_kernel(output: Option<&Output>, index: usize) -> Option<&Kernel> {
    output?.kernels.get(index)
}

/// Frees an output, with its data and its kernels. NULL is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn wavelift_output_free(output: Option<Box<Output>>) {
    drop(output);
}
