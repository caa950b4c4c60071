//! Moves between lanes, and matrix instructions.

use crate::kernel::{Kernel, SETTLE};

/// What `text` leaves in each lane's `v2`, which starts as 99.
#[track_caller]
fn lanes(target: &str, text: &str) -> Vec<u32> {
    let text =
        format!("v_mov_b32 v2, 0x63\n {SETTLE}\n {text}\n s_waitcnt 0\n {SETTLE}\n global_store_b32 v1, v2, s[2:3]");
    let kernel = Kernel::new(target, &text);
    kernel.run(kernel.target.wave_size, &vec![0; kernel.target.wave_size as usize])
}

#[test]
fn lanes_read_the_documented_sources() {
    type Source = fn(u32) -> u32;
    let cases: [(&str, &str, Source); 14] = [
        ("gfx1100", "v_mov_b32_dpp v2, v0 quad_perm:[1,0,3,2]", |lane| lane ^ 1),
        ("gfx1100", "v_mov_b32_dpp v2, v0 row_shr:2", |lane| if lane % 16 < 2 { 99 } else { lane - 2 }),
        ("gfx1100", "v_mov_b32_dpp v2, v0 row_shl:1 bound_ctrl:1", |lane| if lane % 16 == 15 { 0 } else { lane + 1 }),
        ("gfx1100", "v_mov_b32_dpp v2, v0 row_xmask:8 bank_mask:0x1", |lane| if lane % 16 < 4 { lane ^ 8 } else { 99 }),
        ("gfx1100", "v_mov_b32_dpp v2, v0 dpp8:[7,6,5,4,3,2,1,0]", |lane| lane ^ 7),
        ("gfx942", "v_mov_b32_dpp v2, v0 row_bcast:15 row_mask:0xa", |lane| {
            if lane & 16 == 0 { 99 } else { lane / 16 * 16 - 1 }
        }),
        ("gfx942", "v_mov_b32_dpp v2, v0 wave_ror:1", |lane| (lane + 63) % 64),
        ("gfx1100", "v_permlanex16_b32 v2, v0, 0, -1", |lane| (lane & 16 ^ 16) + lane % 16 / 8 * 15),
        ("gfx1100 wave64", "v_permlane64_b32 v2, v0", |lane| lane ^ 32),
        ("gfx950", "v_permlane32_swap_b32 v2, v0", |lane| if lane < 32 { 99 } else { lane - 32 }),
        ("gfx942", "ds_swizzle_b32 v2, v0 offset:0x401f", |lane| lane ^ 16),
        ("gfx942", "ds_bpermute_b32 v2, v1, v0 offset:4", |lane| (lane + 1) % 64),
        ("gfx1100 wave64", "ds_permute_b32 v2, v1, v0 offset:4", |lane| lane & 32 | ((lane + 31) % 32)),
        ("gfx942", "v_mbcnt_lo_u32_b32 v2, -1, 0\n v_mbcnt_hi_u32_b32 v2, -1, v2", |lane| lane),
    ];
    for (target, text, source) in cases {
        let found = lanes(target, text);
        assert_eq!(found, (0..found.len() as u32).map(source).collect::<Vec<_>>(), "{text}");
    }
}

#[test]
fn lane_accesses_ignore_exec() {
    let text = "s_mov_b32 exec_lo, 0\n v_readlane_b32 s4, v0, 37\n v_writelane_b32 v2, s4, 1\n s_mov_b32 exec_lo, -1";
    assert_eq!(lanes("gfx1100", text)[..3], [99, 5, 99]);
}

#[test]
fn an_mfma_reads_the_formats_that_it_selects() {
    // A is all 1.5 as fp4, and B all 2 as bf8.
    let mut text: String = (0..4).map(|i| format!("v_mov_b32 v{}, 0x33333333\n", 4 + i)).collect();
    text.extend((0..8).map(|i| format!("v_mov_b32 v{}, 0x40404040\n", 8 + i)));
    let multiply = "v_mfma_f32_16x16x128_f8f6f4 v[2:5], v[4:7], v[8:15], 1.0 cbsz:4 blgp:1";
    assert_eq!(lanes("gfx950", &format!("{text} {SETTLE}\n {multiply}")), [385f32.to_bits(); 64]);
}

/// Every element of A's row `i` is `i` and all of B is 1, so each element of the result tells its row.
#[test]
fn matrix_results_lie_in_the_documented_lanes() {
    type Row = fn(u32) -> u32;
    let cases: [(&str, &str, u32, u32, Row); 7] = [
        ("gfx1100", "v_wmma_i32_16x16x16_iu8 v[16:23], v[4:7], v[8:11], 0", 16, 16, |lane| 6 + lane / 16),
        ("gfx1100 wave64", "v_wmma_i32_16x16x16_iu8 v[16:19], v[4:7], v[8:11], 0", 16, 16, |lane| 12 + lane / 16),
        ("gfx1201", "v_wmma_i32_16x16x16_iu8 v[16:23], v[4:5], v[8:9], 0", 16, 16, |lane| 3 + lane / 16 * 8),
        ("gfx942", "v_mfma_i32_16x16x32_i8 v[16:19], v[4:5], v[8:9], 0", 16, 32, |lane| 3 + lane / 16 * 4),
        ("gfx942", "v_mfma_i32_32x32x16_i8 v[12:27], v[4:5], v[8:9], 0", 32, 16, |lane| 11 + lane / 32 * 4),
        ("gfx942", "v_mfma_i32_4x4x4_16b_i8 v[16:19], v4, v8, 0", 64, 4, |lane| lane | 3),
        ("gfx942", "v_mfma_i32_16x16x4_4b_i8 v[12:27], v4, v8, 0", 64, 4, |lane| 16 + 3 + lane / 16 * 4),
    ];
    for (target, multiply, rows, k, row) in cases {
        let mut text = format!("v_mov_b32 v12, 0x01010101\n v_and_b32 v3, {}, v0\n", rows - 1);
        text.extend((0..4).map(|i| format!("v_mul_lo_u32 v{}, v3, v12\n v_mov_b32 v{}, v12\n", 4 + i, 8 + i)));
        let found = lanes(target, &format!("{text} {SETTLE}\n {multiply}\n {SETTLE}\n v_mov_b32 v2, v19"));
        assert_eq!(found, (0..found.len() as u32).map(|lane| k * row(lane)).collect::<Vec<_>>(), "{multiply}");
    }
}
