//! wavelift's SSA IR: types, floating-point modes, verifier, text form and interpreter.
