//! What has no encoding is refused, with the reason.

use wavelift_isa::*;

#[test]
fn an_illegal_instruction_is_explained() {
    for (id, line, reason) in [
        ("gfx1100", "v_mad_f32 v0, v1, v2, v3", "an instruction that wavelift supports on gfx1100"),
        ("gfx1100", "ds_cmpst_b32 v0, v1, v2", "an instruction that wavelift supports"),
        ("gfx942", "v_fma_f32 v0, s1, s2, v3", "it reads 2 SGPRs and literals, and may read 1"),
        ("gfx942", "v_cndmask_b32_e32 v0, s1, v2, vcc", "may read 1"),
        ("gfx942", "v_div_fmas_f32 v0, s1, v2, v3", "may read 1"),
        ("gfx1100", "v_lshlrev_b64 v[0:1], s1, s[2:3]", "may read 1"),
        ("gfx942", "v_fma_f32 v0, 0x1234, v2, v3", "source 0 cannot be a literal"),
        ("gfx1100", "v_fma_f32 v0, 0x1234, 0x1235, v3", "two different literals"),
        ("gfx942", "v_add_f64 v[1:2], v[2:3], v[4:5]", "result 0 is misaligned"),
        ("gfx1100", "s_load_b128 s[2:5], s[0:1], 0", "result 0 is misaligned"),
        ("gfx1100", "v_add_f64 v0, v[2:3], v[4:5]", "result 0 takes 2 registers, not 1"),
        ("gfx1100", "v_add_f16_e32 v128.l, v1.l, v2.l", "result 0 names a register that does not exist"),
        ("gfx942", "s_mov_b32 s102, 0", "expected an operand"),
        ("gfx942", "s_mov_b32 null, 0", "does not exist"),
        ("gfx1100", "v_cmp_lt_f32_e32 s0, v1, v2", "result 0 must be VCC"),
        ("gfx1100", "v_add_nc_u32_e64 v0, -v1, v2", "cannot have this neg"),
        ("gfx1030", "global_load_dword v0, v[0:1], off offset:2048", "2048 is outside -2048 to 2047"),
        ("gfx1100", "flat_load_b32 v0, v[0:1] offset:-1", "-1 is outside 0 to 4095"),
        ("gfx90a", "scratch_load_dword v0, v1, s2", "combination of addresses"),
        ("gfx1100", "global_atomic_add_u32 v0, v[0:1], v2, off", "it takes no result 0"),
        ("gfx942", "ds_add_rtn_u32 a0, v1, v2", "it mixes VGPRs and AGPRs"),
        ("gfx1100", "v_mov_b32_dpp v0, v1 wave_shl:1", "cannot have this control"),
        ("gfx1100", "v_mov_b32_dpp v0, v1", "controls are missing"),
        ("gfx1100", "v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v2, v2", "one result is even and the other odd"),
        ("gfx1100", "v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v3, v5", "different banks"),
        ("gfx1100", "v_add_f64 v[0:1], 0.1, v[2:3]", "a constant that fits"),
        ("gfx1100", "v_mov_b32 v0, 0x100000000", "a constant that fits"),
        ("gfx1100", "s_mov_b64 s[0:1], -17", "a constant that fits"),
        ("gfx942", "s_waitcnt lgkmcnt(16)", "an integer from 0 to 15"),
    ] {
        let error = parse(&id.parse().unwrap(), line, &mut |_, _, _| None).unwrap_err().to_string();
        assert!(error.contains(reason), "{line}: {error}");
    }
}

#[test]
fn the_encoder_refuses_what_earlier_passes_left_undone() {
    let target = "gfx1100".parse().unwrap();
    let virtual_move = Inst::new(Op::VMovB32, &[Operand::Virt(VReg::new(0, true))], &[Operand::ZERO]);
    assert_eq!(verify(&target, &virtual_move), Ok(()));
    let mut half = Inst::new(Op::VMovB32, &[Operand::reg(Reg::vgpr(0), 1)], &[Operand::ZERO]);
    half.mods.form = Form::DualX;
    for (inst, problem) in [
        (virtual_move, Problem::Virtual),
        (half, Problem::Pair("X comes first, then Y")),
        (Inst::new(Op::Copy, &[], &[]), Problem::Unsupported("gfx1100")),
        (
            Inst::new(Op::SBranch, &[], &[]).with_imm(0x8000),
            Problem::Immediate { value: 0x8000, min: -0x8000, max: 0x7fff },
        ),
    ] {
        let mut out = Vec::new();
        assert_eq!(encode(&target, &[inst], &mut out).map_err(|error| error.problem), Err(problem));
        assert!(out.is_empty());
    }
}
