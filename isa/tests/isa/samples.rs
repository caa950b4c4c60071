//! Legal instructions of every opcode, in every form, with each operand and modifier varied in turn.

use wavelift_isa::*;

/// One instruction, or a VOPD pair.
pub type Sample = Vec<Inst>;

/// A processor of each instruction set, and each generation's other wave size.
pub fn targets() -> Vec<Target> {
    let ids = ["gfx90a", "gfx942", "gfx950", "gfx1030", "gfx1100", "gfx1150", "gfx1201"];
    let wave64 = ["gfx1030", "gfx1100", "gfx1201"].map(|id| format!("{id}:+wavefrontsize64"));
    ids.into_iter().chain(wave64.iter().map(String::as_str)).map(|id| id.parse().unwrap()).collect()
}

pub fn bytes(target: &Target, insts: &[Inst]) -> Vec<u8> {
    let mut bytes = Vec::new();
    encode(target, insts, &mut bytes).unwrap();
    bytes
}

pub fn text(target: &Target, insts: &[Inst]) -> String {
    Text::new(target, &insts[0]).with_second(insts.get(1)).to_string()
}

pub fn halves(decoded: Decoded) -> Sample {
    [Some(decoded.inst), decoded.second].into_iter().flatten().collect()
}

fn operand(target: &Target, ty: Type, number: u16) -> Operand {
    match ty.class {
        Class::Absent => Operand::None,
        _ if ty.data == Data::Mask => target.vcc(),
        Class::Literal => Operand::Literal(0x1234),
        Class::Sgpr | Class::Scalar => Operand::reg(Reg::sgpr(number), ty.dwords),
        Class::Agpr => Operand::reg(Reg::agpr(number), ty.dwords),
        _ => Operand::reg(Reg::vgpr(number), ty.dwords),
    }
}

fn at(inst: &mut Inst, place: Place) -> &mut Operand {
    match place {
        Place::Def(i) => &mut inst.defs[i],
        Place::Src(i) => &mut inst.srcs[i],
    }
}

/// Adjusts the operands whose presence or width depends on the rest of the instruction.
fn repair(target: &Target, mut inst: Inst) -> Result<Inst, InstError> {
    for _ in 0..4 {
        match verify(target, &inst).map_err(|error| error.problem) {
            Ok(()) => break,
            Err(Problem::Extra(place)) => *at(&mut inst, place) = Operand::None,
            Err(Problem::Missing(place)) => *at(&mut inst, place) = Operand::reg(Reg::vgpr(100), 1),
            Err(Problem::Width { place, expected, .. }) => {
                if let Operand::Reg { len, .. } = at(&mut inst, place) {
                    *len = expected;
                }
            }
            Err(Problem::NotTied(Place::Def(0), _)) => {
                if let (Operand::Reg { first, .. }, Operand::Reg { first: data, .. }) =
                    (&mut inst.defs[0], inst.srcs[1])
                {
                    *first = data;
                }
            }
            Err(Problem::NotTied(def, src)) => *at(&mut inst, def) = *at(&mut inst, src),
            Err(Problem::Class(place @ Place::Src(0), "this register")) => {
                let reg = if inst.op.info().encoding == Encoding::Sopk { Reg::NULL } else { Reg::M0 };
                *at(&mut inst, place) = Operand::reg(reg, 1);
            }
            Err(Problem::Addresses) => inst.srcs[2] = Operand::None,
            Err(Problem::ConstantBus { .. }) => inst.srcs[1] = Operand::Inline(130),
            Err(_) => break,
        }
    }
    verify(target, &inst).map(|()| inst)
}

fn plain(target: &Target, op: Op, form: Form, shift: u16) -> Inst {
    let defs = [0, 1].map(|i| operand(target, target.def_type(op, i), 32 + shift));
    let srcs = [0, 1, 2, 3].map(|i| operand(target, target.src_type(op, i), [4, 16, 64, 24][i] + shift));
    let mut inst = Inst::new(op, &defs, &srcs);
    inst.mods.form = form;
    inst.mods.op_sel_hi = target.modifiers(op, form).op_sel_hi;
    inst.mods.control = match form {
        Form::Dpp16 | Form::FullDpp16 => Dpp16::new(Dpp16::ROW_SHARE + 1).pack(),
        Form::Dpp8 | Form::FullDpp8 => Dpp8 { selects: 0o01234567, fetch_inactive: false }.pack(),
        _ => 0,
    };
    repair(target, inst).unwrap_or_else(|error| panic!("{target} {form:?}: {error}"))
}

fn controls(target: &Target, inst: &Inst) -> Vec<u32> {
    let (op, word) = (inst.op, Sdwa::default());
    match inst.mods.form {
        Form::Dpp16 | Form::FullDpp16 if op == Op::VAddF32 => {
            (0..0x200).map(|pattern| Dpp16::new(pattern).pack()).collect()
        }
        Form::Dpp16 | Form::FullDpp16 => {
            let dpp = Dpp16 { row_mask: 5, bank_mask: 3, ..Dpp16::new(0x1b) };
            vec![Dpp16 { bound_ctrl: true, ..dpp }.pack(), Dpp16 { fetch_inactive: true, ..dpp }.pack()]
        }
        Form::Dpp8 | Form::FullDpp8 => vec![inst.mods.control | 1],
        Form::Sdwa => [
            Sdwa { dst: Select::Word1, unused: Unused::Preserve, ..word },
            Sdwa { dst: Select::Byte2, unused: Unused::SignExtend, ..word },
            Sdwa { srcs: [Select::Byte1, Select::Dword], ..word },
            Sdwa { srcs: [Select::Dword, Select::Word0], ..word },
            Sdwa { sign_extend: [true, false], ..word },
            Sdwa { sign_extend: [false, true], ..word },
        ]
        .map(Sdwa::pack)
        .into(),
        _ if target.matrix_passes(op).is_some() => {
            [(2, 0, 0), (0, 3, 0), (0, 0, 4)].map(|(cbsz, abid, blgp)| MfmaControl { cbsz, abid, blgp }.pack()).into()
        }
        _ => vec![1],
    }
}

/// `base` with one thing changed. Many of these are illegal.
fn variants(target: &Target, base: Inst) -> Vec<Inst> {
    let mut variants = Vec::new();
    let mut vary = |change: &dyn Fn(&mut Inst)| {
        variants.push(base);
        change(variants.last_mut().unwrap());
    };
    for place in [Place::Def(0), Place::Def(1), Place::Src(0), Place::Src(1), Place::Src(2), Place::Src(3)] {
        let len = at(&mut { base }, place).width() as u8;
        let registers =
            [Reg::sgpr(80), Reg::vgpr(200), Reg::agpr(8), Reg::M0, Reg::ttmp(8)].map(|reg| Operand::reg(reg, len));
        let constants = [Operand::Inline(195), Operand::Inline(248), Operand::Literal(0x4321), Operand::Literal(1)];
        for operand in registers.into_iter().chain(constants).chain([Operand::None]).filter(|_| len > 0) {
            vary(&|inst| *at(inst, place) = operand);
        }
    }
    for bit in [1, 2, 4, 8] {
        vary(&|inst| inst.mods.neg = bit);
        vary(&|inst| inst.mods.abs = bit);
        vary(&|inst| inst.mods.op_sel = bit);
        vary(&|inst| inst.mods.op_sel_hi &= !bit);
    }
    vary(&|inst| inst.mods.clamp = true);
    vary(&|inst| inst.mods.omod = 3);
    for control in controls(target, &base) {
        vary(&|inst| inst.mods.control = control);
    }
    for bits in [1, 2, 3, 4, 7, 16, 32, 96, 99, 256, 512, 768] {
        vary(&|inst| inst.mods.cache = Cache::from_bits_retain(bits));
    }
    let offsets = base.op.space().map(|space| target.offset_range(space)).unwrap_or(-0x8000..=0xffff);
    for imm in [*offsets.start(), *offsets.end(), 5, 0x91, 0xc07f, 0xff9e] {
        vary(&|inst| inst.mods.imm = imm);
    }
    variants.retain(|variant| *variant != base);
    variants
}

/// Every opcode in every form, and the legal variants that `keep` picks.
pub fn samples(target: &Target, mut keep: impl FnMut() -> bool) -> Vec<Sample> {
    let forms = [Form::Full, Form::Short, Form::Dpp16, Form::Dpp8, Form::FullDpp16, Form::FullDpp8, Form::Sdwa];
    let with_form = |form| Op::ALL.iter().copied().filter(move |&op| target.has_form(op, form));
    let mut samples = Vec::new();
    for form in forms {
        for op in with_form(form) {
            let base = plain(target, op, form, 0);
            samples.push(vec![base]);
            let legal =
                variants(target, base).into_iter().filter(|_| keep()).filter_map(|inst| repair(target, inst).ok());
            samples.extend(legal.filter(|inst| *inst != base).map(|inst| vec![inst]));
        }
    }
    for x in with_form(Form::DualX).map(|op| plain(target, op, Form::DualX, 0)) {
        for y in with_form(Form::DualY).map(|op| plain(target, op, Form::DualY, 1)) {
            let pairs = variants(target, y).into_iter().filter(|_| keep()).chain([y]).map(|y| vec![x, y]);
            samples.extend(pairs.filter(|pair| verify_pair(target, &pair[0], &pair[1]).is_ok()));
        }
    }
    samples
}
