//! The kernarg segment: where each argument is, and what the metadata says of it.

use wavelift_ir::{AddrSpace, Function, Param};
use wavelift_isa::machine::KernelArg;

use super::{Inputs, services};

pub(super) const HIDDEN_SIZE: u32 = 256;

/// Offsets, sizes and names of the hidden arguments that describe the grid.
const GRID: [(u32, u32, &str); 13] = [
    (0, 4, "hidden_block_count_x"),
    (4, 4, "hidden_block_count_y"),
    (8, 4, "hidden_block_count_z"),
    (12, 2, "hidden_group_size_x"),
    (14, 2, "hidden_group_size_y"),
    (16, 2, "hidden_group_size_z"),
    (18, 2, "hidden_remainder_x"),
    (20, 2, "hidden_remainder_y"),
    (22, 2, "hidden_remainder_z"),
    (40, 8, "hidden_global_offset_x"),
    (48, 8, "hidden_global_offset_y"),
    (56, 8, "hidden_global_offset_z"),
    (64, 2, "hidden_grid_dims"),
];

pub(crate) struct Arguments {
    /// One for each parameter, then the hidden ones.
    pub list: Vec<KernelArg>,
    pub hidden_offset: u32,
    pub size: u32,
    pub align: u32,
}

impl Arguments {
    /// Offsets saturate, so that a segment too large to address shows as one of `u32::MAX` bytes.
    pub fn lay_out(func: &Function, inputs: Inputs) -> Arguments {
        let align_up = |offset: u32, align: u32| offset.checked_next_multiple_of(align).unwrap_or(u32::MAX);
        let (mut end, mut segment_align) = (0, 4);
        let mut list = Vec::with_capacity(func.params.len());
        for param in &func.params {
            let (size, align) = size_and_align(param);
            let offset = align_up(end, align);
            (end, segment_align) = (offset.saturating_add(size), segment_align.max(align));
            list.push(describe(param, offset, size));
        }
        let hidden_offset = align_up(end, 8);
        if inputs.contains(Inputs::HIDDEN_ARGUMENTS) {
            list.extend(GRID.into_iter().chain(services::listed(inputs)).map(|(offset, size, kind)| KernelArg {
                offset: hidden_offset.saturating_add(offset),
                size,
                kind,
                ..KernelArg::default()
            }));
            (end, segment_align) = (hidden_offset.saturating_add(HIDDEN_SIZE), segment_align.max(8));
        }
        Arguments { list, hidden_offset, size: align_up(end, 4), align: segment_align }
    }
}

fn size_and_align(param: &Param) -> (u32, u32) {
    if let Some(size) = param.byref {
        return (size, param.align.max(1));
    }
    let bytes = param.ty.bytes().next_power_of_two();
    // No integer is aligned to more than an i64 is.
    (bytes, if param.ty.is_int() && !param.ty.is_vector() { bytes.min(8) } else { bytes })
}

fn describe(param: &Param, offset: u32, size: u32) -> KernelArg {
    let plain = KernelArg { name: param.name.clone(), offset, size, kind: "by_value", ..KernelArg::default() };
    let buffer = |space| KernelArg {
        kind: "global_buffer",
        address_space: space,
        actual_access: match param {
            Param { noalias: true, readonly: true, .. } => Some("read_only"),
            Param { noalias: true, writeonly: true, .. } => Some("write_only"),
            _ => None,
        },
        ..plain.clone()
    };
    match param.ty.addr_space().filter(|_| param.byref.is_none() && !param.ty.is_vector()) {
        Some(AddrSpace::Global) => buffer(Some("global")),
        Some(AddrSpace::Constant) => buffer(Some("constant")),
        Some(AddrSpace::Flat) => buffer(Some("generic")),
        Some(AddrSpace::Local) => KernelArg {
            kind: "dynamic_shared_pointer",
            address_space: Some("local"),
            pointee_align: Some(param.align),
            ..plain
        },
        _ => plain,
    }
}
