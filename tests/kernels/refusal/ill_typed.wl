; ERROR: ill_typed.wl:4: in function "k": `add` needs i32 as operand 2, not f32

kernel @k(%a: i32, %b: f32) {
  %sum: i32 = add %a, %b
  return
}
