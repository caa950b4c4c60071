//! Passes over wavelift's IR.
