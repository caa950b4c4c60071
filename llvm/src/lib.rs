//! LLVM IR text to and from wavelift's IR.
