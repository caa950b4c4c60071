//! Calls of functions, intrinsics and inline assembly.

use smallvec::SmallVec;
use wavelift_ir::{AddrSpace, InlineAsm, Intrinsic, Op, Symbol, Type, Value};

use super::cursor::Name;
use super::instruction::Opcode;
use super::intrinsic::Known;
use super::outline::Entity;
use super::types::Ty;
use super::{Reader, Result, Values};

/// A call as it is written.
#[derive(Default)]
pub(super) struct Site<'t> {
    /// The name of an intrinsic.
    pub name: &'t str,
    pub results: SmallVec<[Type; 2]>,
    pub args: SmallVec<[Value; 8]>,
    /// The arguments that are metadata strings.
    pub words: SmallVec<[&'t str; 2]>,
    /// The alignment that each of the first arguments claims.
    pub aligns: [Option<u64>; 2],
}

impl<'t> Reader<'t> {
    /// Says whether the call has a result.
    pub(super) fn call(&mut self, results: &mut Values) -> Result<bool> {
        self.operation_flags();
        let to_kernel = self.calling_convention()?;
        self.require(!to_kernel, "a kernel cannot be called")?;
        let promised = self.value_attributes()?;
        let callee_space = self.address_space()?;
        let ty = self.ty()?;
        let mut site = Site::default();
        match ty {
            Ty::Simple(Type::VOID) => {}
            Ty::Simple(ty) => site.results.push(ty),
            Ty::Aggregate(_) => site.results.extend(self.leaves(ty)?.iter().map(|&(ty, _)| ty)),
        }
        let first = self.func.values.next_key();
        match self.intrinsic_name(&mut site)? {
            Some(Known::Skipped) => {
                self.cursor.skip_group()?;
                results.extend(site.results.iter().map(|&ty| self.func.undef(ty)));
            }
            Some(known) => {
                self.arguments(&mut site)?;
                self.intrinsic(known, &mut site, results)?;
            }
            None if self.cursor.eat_word("asm") => self.inline_asm(&mut site, results)?,
            None => self.function_call(callee_space, &mut site, results)?,
        }
        if let [result] = results[..]
            && promised.leading_zeros > 0
            && result >= first
            && let inst = &mut self.func.values[result]
            && inst.ty.is_int()
            && !inst.ty.is_vector()
            && !inst.op.is_constant()
            // MLIR promises less than 32 for this count, which is 32 in the upper half of a wave of 64.
            && inst.op != Op::Intrinsic(Intrinsic::MbcntLo)
        {
            inst.leading_zeros = promised.leading_zeros.min(inst.ty.bits() as u8);
        }
        self.skip_call_attributes()?;
        Ok(!matches!(ty, Ty::Simple(Type::VOID)))
    }

    /// Takes the callee's name if it is an intrinsic's.
    fn intrinsic_name(&mut self, site: &mut Site<'t>) -> Result<Option<Known>> {
        let mark = self.cursor.mark();
        if self.cursor.peek() == b'@'
            && let name @ Name::Text(text) = self.cursor.name(b'@')?
            && text.starts_with("llvm.")
        {
            site.name = text;
            if let Some(&Entity::Intrinsic(known)) = self.outline.entities.get(&name) {
                return Ok(Some(known));
            }
            let known = Known::find(text).ok_or_else(|| {
                let kind = if text.starts_with("llvm.amdgcn.image.") { "image intrinsic" } else { "intrinsic" };
                self.cursor.unsupported_at(mark.at, format_args!("the {kind} @{name}"))
            })?;
            self.outline.entities.insert(name, Entity::Intrinsic(known));
            return Ok(Some(known));
        }
        self.cursor.seek(mark);
        Ok(None)
    }

    fn arguments(&mut self, site: &mut Site<'t>) -> Result<()> {
        self.cursor.expect(b'(')?;
        let mut position = 0;
        while !self.cursor.eat(b')') {
            if position > 0 {
                self.cursor.expect(b',')?;
            }
            if self.cursor.eat_word("metadata") {
                site.words.push(self.metadata_word()?);
            } else {
                let (ty, said) = (self.value_type()?, self.value_attributes()?);
                if let Some(align) = site.aligns.get_mut(position) {
                    *align = said.align;
                }
                match ty {
                    Ty::Simple(ty) => site.args.push(self.value(ty)?),
                    Ty::Aggregate(_) => site.args.extend(self.values(ty)?),
                }
                self.check_argument_count(site.args.len())?;
            }
            position += 1;
        }
        Ok(())
    }

    /// Nothing marks where a call's attributes end: they are the words on its last line that are no opcodes.
    fn skip_call_attributes(&mut self) -> Result<()> {
        loop {
            match self.cursor.peek() {
                b'#' if self.cursor.peek_at(1).is_ascii_digit() => self.cursor.skip_token()?,
                b'[' => return self.skip_bundles(),
                b'"' | b'a'..=b'z'
                    if !self.cursor.starts_line() && Opcode::from_word(self.cursor.peek_word()).is_none() =>
                {
                    self.function_attribute()?;
                }
                _ => return Ok(()),
            }
        }
    }

    fn skip_bundles(&mut self) -> Result<()> {
        self.cursor.advance(1);
        while !self.cursor.eat(b']') {
            self.cursor.eat(b',');
            let at = self.cursor.at();
            if matches!(self.cursor.string()?, "deopt" | "funclet" | "gc-live" | "gc-transition" | "preallocated")
                || self.cursor.since(at).starts_with("\"fp.")
            {
                let bundle = self.cursor.since(at).trim_end();
                return Err(self.cursor.unsupported_at(at, format_args!("the operand bundle {bundle}")));
            }
            self.cursor.skip_group()?;
        }
        Ok(())
    }

    /// Appends an operation with all the results that the site has.
    pub(super) fn push_call(&mut self, op: Op, site: &Site, results: &mut Values) {
        let mut build = self.build();
        let first = build.push(op, site.results.first().copied().unwrap_or(Type::VOID), &site.args);
        build.flags = Default::default();
        for (number, &ty) in site.results.iter().enumerate() {
            results.push(if number == 0 { first } else { build.push(Op::Result(number as u16), ty, &[first]) });
        }
    }

    fn function_call(&mut self, space: AddrSpace, site: &mut Site<'t>, results: &mut Values) -> Result<()> {
        let callee = self.value(Type::ptr(space))?;
        self.arguments(site)?;
        self.require(site.words.is_empty(), "only an intrinsic takes metadata")?;
        let Op::Address(Symbol::Function(id)) = self.func.op(callee) else {
            site.args.insert(0, callee);
            self.push_call(Op::CallIndirect, site, results);
            return Ok(());
        };
        let callee = &self.module.functions[id];
        self.require(!callee.attributes.kernel, "a kernel cannot be called")?;
        let args = site.args.iter().map(|&arg| self.func.ty(arg));
        if callee.results[..] != site.results[..] || !args.eq(callee.params.iter().map(|param| param.ty)) {
            return Err(self.unsupported(format_args!("a call that does not match the signature of {:?}", callee.name)));
        }
        self.push_call(Op::Call(id), site, results);
        Ok(())
    }

    fn inline_asm(&mut self, site: &mut Site<'t>, results: &mut Values) -> Result<()> {
        while matches!(self.cursor.peek_word(), "sideeffect" | "alignstack" | "inteldialect" | "unwind") {
            self.cursor.word();
        }
        let text = self.cursor.string()?;
        self.cursor.expect(b',')?;
        let constraints = self.cursor.string()?;
        self.arguments(site)?;
        let asm =
            InlineAsm { text: self.text(text)?, constraints: self.text(constraints)?, results: site.results.to_vec() };
        self.func.inline_asms.push(asm);
        self.push_call(Op::InlineAsm(self.func.inline_asms.len() as u32 - 1), site, results);
        Ok(())
    }
}
