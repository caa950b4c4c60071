//! Assembly as people write it, and the dump of machine IR.

use wavelift_isa::machine::{Block, Edges, Function, Phi};
use wavelift_isa::*;

use crate::samples::{bytes, text};

fn read(target: &Target, line: &str) -> Parsed {
    parse(target, line, &mut |_, _, _| None).unwrap_or_else(|error| panic!("{line}: {error}"))
}

#[test]
fn loose_spellings_mean_the_same() {
    for (id, loose, exact) in [
        ("gfx1100", "\u{feff}\tV_ADD_F32  v0 ,1.5e0,v1 ; a comment\r", "v_add_f32_e32 v0, 0x3fc00000, v1"),
        ("gfx1100", "v_add_f32 v0, neg(abs(v1)), s[2] // a comment", "v_add_f32_e64 v0, -|v1|, s2"),
        ("gfx1100", "s_load_dwordx2 s[0:1], s[2:3], 8", "s_load_b64 s[0:1], s[2:3], 0x8"),
        ("gfx1100", "s_waitcnt vmcnt(0) & lgkmcnt(1)", "s_waitcnt vmcnt(0) lgkmcnt(1)"),
        ("gfx1100", "s_movk_i32 s0, 0xffff", "s_movk_i32 s0, -1"),
        ("gfx1100", "s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)", "s_sendmsg 3"),
        ("gfx1100", "s_getreg_b32 s0, hwreg(HW_REG_MODE)", "s_getreg_b32 s0, hwreg(HW_REG_MODE, 0, 32)"),
        ("gfx1100", "s_delay_alu 0x91", "s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)"),
        ("gfx1201", "s_waitcnt_depctr 0xff9e", "s_wait_alu depctr_sa_sdst(0)"),
        ("gfx942", "v_mul_f16 v0, 0.1, v1", "v_mul_f16_e32 v0, 0x2e66, v1"),
        ("gfx942", "ds_swizzle_b32 v0, v1 offset:swizzle(SWAP,16)", "ds_swizzle_b32 v0, v1 offset:16415"),
        (
            "gfx942",
            "v_mov_b32 v0, v1 row_shr:1 bound_ctrl:0",
            "v_mov_b32_dpp v0, v1 row_shr:1 row_mask:0xf bank_mask:0xf bound_ctrl:1",
        ),
    ] {
        let target = id.parse().unwrap();
        assert_eq!(text(&target, &read(&target, loose)), exact);
    }
    assert!(read(&"gfx942".parse().unwrap(), "  ; nothing").is_empty());
}

#[test]
fn operands_keep_their_places_across_generations() {
    let [old, new] = ["gfx1030", "gfx1100"].map(|id| id.parse::<Target>().unwrap());
    assert_eq!(read(&old, "ds_cmpst_rtn_b32 v0, v1, v3, v2"), read(&new, "ds_cmpstore_rtn_b32 v0, v1, v2, v3"));
    let to_m0 = read(&new, "s_mov_b32 m0, 0");
    assert_eq!([bytes(&old, &to_m0)[2], bytes(&new, &to_m0)[2]], [0xfc, 0xfd]);
    let halves = read(&new, "v_add_f16 v1.h, v2.h, v3.l");
    assert_eq!((halves[0].mods.op_sel, bytes(&new, &halves)), (0b1001, vec![0x82, 0x07, 0x02, 0x65]));
}

#[test]
fn placeholders_become_the_callers_operands() {
    let target = "gfx942".parse().unwrap();
    let operands = [Operand::Virt(VReg::new(7, true)), Operand::Virt(VReg::new(8, false)), Operand::Inline(130)];
    let mut places = Vec::new();
    let mut resolve = |number: usize, place, _| {
        places.push(place);
        operands.get(number).copied()
    };
    let inst = parse(&target, "v_add_f32 $0, -${1}, $2", &mut resolve).unwrap()[0];
    assert_eq!(Text::new(&target, &inst).to_string(), "v_add_f32_e64 %v7, -%s8, 2");
    let error = parse(&target, "s_mov_b32 $3, 0", &mut resolve).unwrap_err();
    assert_eq!(error.to_string(), "column 12: $3 cannot be used as result 0");
    assert_eq!(places, [Place::Def(0), Place::Src(0), Place::Src(1), Place::Def(0)]);
}

#[test]
fn a_dump_shows_both_graphs() {
    let mut function = Function { name: "sum".into(), ..Function::default() };
    let [a, b] = [function.new_vreg(true), function.new_vreg(true)];
    let edges = Edges { preds: [0].into_iter().collect(), succs: [0].into_iter().collect() };
    let address = function.tuple(&[a, VReg::UNDEF], true);
    function.blocks.push(Block {
        phis: vec![Phi { def: a, inputs: [Operand::Virt(b)].into_iter().collect() }],
        insts: vec![
            Inst::new(Op::Copy, &[Operand::Virt(b)], &[Operand::Literal(0x100)]),
            Inst::new(Op::GlobalStoreB32, &[], &[address, Operand::Virt(b)]).with_imm(4),
            Inst::new(Op::SBranch, &[], &[]),
        ],
        wave: edges.clone(),
        lane: edges,
        loop_depth: 1,
        divergent: false,
    });
    let expected = "function \"sum\"
b0:  wave from b0  wave to b0  lane from b0  lane to b0  depth 1
    phi %v0 <- %v1 from b0
    copy %v1 <- 0x100
    global_store_b32 [%v0, undef], %v1, off offset:4
    s_branch b0
";
    assert_eq!(function.display(&"gfx1100".parse().unwrap()).to_string(), expected);
}
