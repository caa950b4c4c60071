//! The integer expansions, which lean on float instructions or on loops, in any mode.

use fastrand::Rng;

use crate::operands::pattern;
use crate::support::{FLUSH, Kernel, TARGETS, at_worst, sweep_size};

const MODES: [&str; 4] = [
    "",
    r#""wavelift-round"="up""#,
    r#""wavelift-round"="down""#,
    r#""wavelift-round"="zero" "denormal-fp-math"="preserve-sign""#,
];

fn extend(value: u64, bits: u32, signed: bool) -> i128 {
    let value = i128::from(value) & ((1 << bits) - 1);
    value - (i128::from(signed && value >> (bits - 1) == 1) << bits)
}

/// Runs `kernel` on the rows for which `reference` has an answer.
fn check(
    kernel: &Kernel,
    width: u32,
    rng: &mut Rng,
    mut row: impl FnMut(&mut Rng) -> [u64; 3],
    reference: impl Fn([u64; 3]) -> Option<i128>,
) {
    let rows: Vec<[u64; 3]> = (0..sweep_size(512)).map(|_| row(rng)).filter(|&row| reference(row).is_some()).collect();
    let first = rng.usize(..6);
    for (turn, mode) in MODES.into_iter().enumerate() {
        let (target, kernel) = (TARGETS[(first + turn) % 6], kernel.attributes(mode));
        for (&row, found) in rows.iter().zip(kernel.run(target, &at_worst(rng.usize(..60)), &rows)) {
            let expected = reference(row).map(|value| extend(value as u64, width, false) as u64);
            assert_eq!(Some(found), expected, "{target}: {row:x?} in\n{}", kernel.text());
        }
    }
}

#[test]
fn division_at_every_known_width() {
    let mut rng = Rng::with_seed(8);
    let widths = [
        (32, 20, 32),
        (32, 21, 21),
        (32, 24, 24),
        (32, 25, 25),
        (32, 32, 32),
        (64, 31, 31),
        (64, 32, 32),
        (64, 64, 64),
    ];
    for ((width, x_bits, y_bits), op) in
        widths.into_iter().flat_map(|case| ["udiv", "urem", "sdiv", "srem"].map(|op| (case, op)))
    {
        let signed = op.starts_with('s');
        let narrow = |name, from, bits: u32| {
            let (unused, back) = (width - bits, if signed { "ashr" } else { "lshr" });
            format!("%{name}.top = shl T %{from}, {unused}; %{name} = {back} T %{name}.top, {unused}")
        };
        let body = format!("{}; {}; %r = {op} T %x, %y", narrow('x', 'a', x_bits), narrow('y', 'b', y_bits));
        let row = |rng: &mut Rng| {
            let (x, y) = (pattern(rng, x_bits), pattern(rng, y_bits) >> rng.u32(0..y_bits));
            let near_multiple = (x - x % y.max(1)).wrapping_sub(rng.u64(0..2));
            [
                [x, near_multiple, x >> (x_bits / 2)][rng.usize(..3)],
                if rng.u8(..4) == 0 { y.wrapping_neg() } else { y },
                0,
            ]
        };
        check(&Kernel::of(&format!("i{width}"), 2, &body), width, &mut rng, row, |[x, y, _]| {
            let (x, y) = (extend(x, x_bits, signed), extend(y, y_bits, signed));
            let quotient = x.checked_div(y).filter(|&quotient| !signed || quotient != 1 << (width - 1))?;
            Some(if op.ends_with("div") { quotient } else { x % y })
        });
    }
}

#[test]
fn a_quotient_and_its_remainder_share_their_work_and_need_no_switch() {
    for (ty, reciprocals) in [("i32", 1), ("i64", 2)] {
        let kernel = Kernel::of(ty, 2, "%q = sdiv T %a, %b; %m = srem T %a, %b; %r = xor T %q, %m").attributes(FLUSH);
        kernel.expect("gfx1100", "v_rcp", reciprocals).expect("gfx1100", "s_denorm_mode", 0);
    }
}

#[test]
fn wide_operations() {
    type Case = (&'static str, fn(u64, u64, u64) -> u64);
    let cases: [Case; 14] = [
        ("abs.i64(T %a, i1 false)", |a, _, _| (a as i64).unsigned_abs()),
        ("ctpop.i64(T %a)", |a, _, _| a.count_ones().into()),
        ("ctlz.i64(T %a, i1 false)", |a, _, _| a.leading_zeros().into()),
        ("cttz.i64(T %a, i1 false)", |a, _, _| a.trailing_zeros().into()),
        ("bswap.i64(T %a)", |a, _, _| a.swap_bytes()),
        ("bitreverse.i64(T %a)", |a, _, _| a.reverse_bits()),
        ("smin.i64(T %a, T %b)", |a, b, _| (a as i64).min(b as i64) as u64),
        ("umax.i64(T %a, T %b)", |a, b, _| a.max(b)),
        ("uadd.sat.i64(T %a, T %b)", |a, b, _| a.saturating_add(b)),
        ("usub.sat.i64(T %a, T %b)", |a, b, _| a.saturating_sub(b)),
        ("sadd.sat.i64(T %a, T %b)", |a, b, _| (a as i64).saturating_add(b as i64) as u64),
        ("ssub.sat.i64(T %a, T %b)", |a, b, _| (a as i64).saturating_sub(b as i64) as u64),
        ("fshl.i64(T %a, T %b, T %c)", |a, b, c| ((u128::from(a) << 64 | u128::from(b)) << (c % 64) >> 64) as u64),
        ("fshr.i64(T %a, T %b, T %c)", |a, b, c| ((u128::from(a) << 64 | u128::from(b)) >> (c % 64)) as u64),
    ];
    let mut rng = Rng::with_seed(9);
    for (call, reference) in cases {
        let kernel = Kernel::of("i64", 3, &format!("%r = call T @llvm.{call}"));
        check(
            &kernel,
            64,
            &mut rng,
            |rng| [(); 3].map(|()| pattern(rng, 64)),
            |[a, b, c]| Some(reference(a, b, c).into()),
        );
    }
}

#[test]
fn overflow_tests() {
    let mut rng = Rng::with_seed(10);
    for (width, op) in [32, 64].into_iter().flat_map(|width| ["sadd", "ssub", "smul", "umul"].map(|op| (width, op))) {
        let call = format!("%p = call {{T, i1}} @llvm.{op}.with.overflow.T(T %a, T %b)");
        let kernel = Kernel::of(
            &format!("i{width}"),
            2,
            &format!("{call}; %o = extractvalue {{T, i1}} %p, 1; %r = zext i1 %o to T"),
        );
        check(
            &kernel,
            width,
            &mut rng,
            |rng| [(); 3].map(|()| pattern(rng, width)),
            |row| {
                let [a, b, _] = row.map(|value| extend(value, width, op != "umul"));
                let exact = if op == "sadd" {
                    Some(a + b)
                } else if op == "ssub" {
                    Some(a - b)
                } else {
                    a.checked_mul(b)
                };
                Some(exact.is_none_or(|exact| exact != extend(exact as u64, width, op != "umul")).into())
            },
        );
    }
}

#[test]
fn atomics_of_every_width_in_every_space() {
    type Case = (&'static str, bool, fn(i128, i128) -> i128);
    let cases: [Case; 8] = [
        ("xchg", false, |_, b| b),
        ("add", false, |a, b| a + b),
        ("nand", false, |a, b| !(a & b)),
        ("min", true, i128::min),
        ("umax", false, i128::max),
        ("uinc_wrap", false, |a, b| if a >= b { 0 } else { a + 1 }),
        ("udec_wrap", false, |a, b| if a == 0 || a > b { b } else { a - 1 }),
        ("usub_cond", false, |a, b| if a >= b { a - b } else { a }),
    ];
    // Neighbouring work-items share a dword of LDS, so the loops really contend.
    let spaces = [
        ("ptr addrspace(1)", "%p = getelementptr i8, ptr addrspace(1) %c.at, i32 0"),
        ("ptr addrspace(3)", "%p = getelementptr T, ptr addrspace(3) @shared, i32 %lane"),
        (
            "ptr",
            "%own = alloca T, addrspace(5); %x = addrspacecast ptr addrspace(5) %own to ptr;
            %odd = trunc i32 %lane to i1;
            %y = addrspacecast ptr addrspace(1) %c.at to ptr; %p = select i1 %odd, ptr %x, ptr %y",
        ),
    ];
    let mut rng = Rng::with_seed(11);
    for (turn, (op, signed, reference)) in cases.into_iter().enumerate() {
        for (index, width) in [8, 16, 32, 64].into_iter().enumerate() {
            let (pointer, place) = spaces[(turn + index) % 3];
            let body = format!(
                "{place}; store T %a, {pointer} %p; %old = atomicrmw {op} {pointer} %p, T %b monotonic;
                %new = load T, {pointer} %p; %thrice = mul T %old, 3; %r = add T %thrice, %new"
            );
            let kernel =
                Kernel::of(&format!("i{width}"), 3, &body).beside("@shared = addrspace(3) global [64 x i64] poison");
            check(
                &kernel,
                width,
                &mut rng,
                |rng| [(); 3].map(|()| pattern(rng, width)),
                |row| {
                    let [a, b, _] = row.map(|value| extend(value, width, signed));
                    Some(3 * a + reference(a, b))
                },
            );
        }
    }
}

#[test]
fn dot_products_fold_and_stay_exact() {
    let mut rng = Rng::with_seed(12);
    for (lanes, extensions) in
        [(4, ["zext", "zext"]), (4, ["sext", "sext"]), (4, ["zext", "sext"]), (2, ["sext", "sext"])]
    {
        let (bits, mut body) = (32 / lanes, String::from("%s0 = add i32 %c, 0"));
        for lane in 0..lanes {
            for (name, extension) in ['a', 'b'].into_iter().zip(extensions) {
                body += &format!("; %{name}{lane} = extractelement T %{name}, i32 {lane}");
                body += &format!("; %w{name}{lane} = {extension} i{bits} %{name}{lane} to i32");
            }
            body += &format!("; %p{lane} = mul i32 %wa{lane}, %wb{lane}; %s{} = add i32 %p{lane}, %s{lane}", lane + 1);
        }
        let vector = format!("<{lanes} x i{bits}>");
        let kernel = Kernel::new("i32", &[&vector, &vector, "i32"], &format!("{body}; %r = add i32 %s{lanes}, 0"));
        for target in TARGETS {
            let is_recent = matches!(target, "gfx1100" | "gfx1201");
            let folds = if lanes == 2 { !is_recent } else { is_recent || extensions[0] == extensions[1] };
            kernel.expect(target, "v_dot", folds.into());
        }
        check(
            &kernel,
            32,
            &mut rng,
            |rng| [(); 3].map(|()| pattern(rng, 32)),
            |row| {
                let factor =
                    |index: usize, lane| extend(row[index] >> (lane * bits), bits, extensions[index] == "sext");
                Some((0..lanes).map(|lane| factor(0, lane) * factor(1, lane)).sum::<i128>() + i128::from(row[2]))
            },
        );
    }
}
