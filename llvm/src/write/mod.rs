//! The writer: variables, signatures and control flow.
//!
//! Values are named `%v1`, and the steps towards one `%v1.0`. Intrinsics are neither declared nor given type suffixes,
//! which LLVM works out for itself.

mod instruction;
mod modes;
mod syntax;

use std::fmt::{self, Write};

use hashbrown::{HashMap, HashSet};
use wavelift_ir::analysis::Cfg;
use wavelift_ir::{AddrSpace, Block, Error, Exit, Function, Global, Inlining, Loc, Module, Op, Symbol, Type, Value};

use self::modes::{Survey, Switched};
use self::syntax::{List, Operand, Quoted, Results, Ty};
use crate::names;

/// `write!` to a `String`, which cannot fail.
macro_rules! put {
    ($out:expr, $($format:tt)*) => {
        _ = write!($out, $($format)*)
    };
}
use put;

pub(crate) fn write(module: &Module) -> Result<String, Error> {
    let mut out = String::from("target triple = \"amdgcn-amd-amdhsa\"\n");
    for global in module.globals.values() {
        check_name(&global.name, global.loc)?;
        write_global(&mut out, module, global)?;
    }
    let (mut cfg, survey) = (Cfg::default(), &Survey::new(module));
    let names = module.functions.values().map(|func| &func.name).chain(module.globals.values().map(|it| &it.name));
    let mut taken: HashSet<String> = names.cloned().collect();
    for (id, func) in &module.functions {
        check_name(&func.name, func.loc)?;
        write_signature(&mut out, func, &func.name, func.attributes.exported);
        if func.is_declaration() {
            out.push('\n');
            continue;
        }
        let (is_strict, mut inlining) = (survey.is_strict(func), func.attributes.inlining);
        if survey.needs_wrapper(func) {
            let mut inner = func.name.clone();
            while !taken.insert(inner.clone()) {
                inner += ".body";
            }
            out.push_str(" noinline");
            modes::write_wrapper(&mut out, module, id, &inner, is_strict);
            write_signature(&mut out, func, &inner, false);
            inlining = Inlining::Never;
        }
        out.push_str(if is_strict { " strictfp" } else { "" });
        write_attributes(&mut out, module, func, inlining);
        cfg.compute(func);
        let (out, cfg, result_types) = (&mut out, &cfg, HashMap::new());
        let mut writer = Writer { out, module, func, cfg, survey, is_strict, switched: None, result_types, steps: 0 };
        writer.body().map_err(|error| error.in_function(&func.name))?;
    }
    if let Some(version) = module.code_object_version {
        let version = version.saturating_mul(100);
        put!(out, "\n!llvm.module.flags = !{{!0}}\n!0 = !{{i32 1, !\"amdhsa_code_object_version\", i32 {version}}}\n");
    }
    Ok(out)
}

fn inexpressible(loc: Loc, what: impl fmt::Display) -> Error {
    Error::unsupported(loc, format!("LLVM 22's IR cannot express {what}"))
}

fn check_name(name: &str, loc: Loc) -> Result<(), Error> {
    if name.is_empty() || name.starts_with("llvm.") || name.starts_with('\u{1}') {
        return Err(inexpressible(loc, format_args!("a symbol named {name:?}")));
    }
    Ok(())
}

fn write_global(out: &mut String, module: &Module, global: &Global) -> Result<(), Error> {
    let linkage = match (global.defined, global.exported) {
        (false, _) => "external",
        (true, true) => "protected",
        (true, false) => "internal",
    };
    let kind = if global.constant { "constant" } else { "global" };
    put!(out, "\n@{} = {linkage} addrspace({}) {kind} ", Quoted(global.name.as_bytes()), global.space as u8);
    if !global.defined || global.space == AddrSpace::Local {
        put!(out, "[{} x i8]{}", global.size, if global.defined { " poison" } else { "" });
    } else {
        let fields = fields(module, global)?;
        let types = List(fields.iter().map(|(ty, _)| ty));
        let values = List(fields.iter().map(|(ty, value)| format!("{ty} {value}")));
        put!(out, "<{{ {types} }}> <{{ {values} }}>");
    }
    put!(out, ", align {}\n", global.align);
    Ok(())
}

/// The type and value of each run of bytes, run of zeros and address.
fn fields(module: &Module, global: &Global) -> Result<Vec<(String, String)>, Error> {
    let mut pointers: Vec<_> =
        global.pointers.iter().map(|&(at, symbol, addend)| (at, Some((symbol, addend)))).collect();
    pointers.sort_by_key(|&(at, _)| at);
    let (mut fields, mut done) = (Vec::new(), 0);
    for (at, pointer) in pointers.into_iter().chain([(global.size, None)]) {
        if at < done {
            return Err(inexpressible(global.loc, format_args!("addresses that overlap in {:?}", global.name)));
        }
        let bytes = global.bytes.get(done as usize..global.bytes.len().min(at as usize)).unwrap_or(&[]);
        if !bytes.is_empty() {
            fields.push((format!("[{} x i8]", bytes.len()), format!("c{}", Quoted(bytes))));
        }
        if let zeros @ 1.. = at - done - bytes.len() as u64 {
            fields.push((format!("[{zeros} x i8]"), "zeroinitializer".into()));
        }
        if let Some((symbol, addend)) = pointer {
            let flat = Type::ptr(AddrSpace::Flat);
            let address = syntax::address(module, symbol, flat);
            fields.push(("ptr".into(), format!("getelementptr (i8, ptr {address}, i64 {addend})")));
            done = at + 8;
        }
    }
    Ok(fields)
}

fn write_signature(out: &mut String, func: &Function, name: &str, exported: bool) {
    let said = &func.attributes;
    let start = match func.is_declaration() {
        true => "declare",
        false if exported || said.kernel => "define protected",
        false => "define internal",
    };
    let convention = if said.kernel { " amdgpu_kernel" } else { "" };
    put!(out, "\n{start}{convention} {} @{}(", Results(&func.results), Quoted(name.as_bytes()));
    for (index, param) in func.params.iter().enumerate() {
        put!(out, "{}{}", if index > 0 { ", " } else { "" }, Ty(param.ty));
        if param.ty.addr_space().is_some() && !param.ty.is_vector() {
            let promises = [(param.noalias, " noalias"), (param.readonly, " readonly")];
            let promises = promises.into_iter().chain([(param.writeonly && !param.readonly, " writeonly")]);
            out.extend(promises.filter(|&(holds, _)| holds).map(|(_, word)| word));
            if let Some(bytes) = param.byref {
                put!(out, " byref([{bytes} x i8])");
            }
            if param.align > 1 {
                put!(out, " align {}", param.align);
            }
        }
        if param.inreg && said.kernel && param.byref.is_none() {
            out.push_str(" inreg");
        }
        if let Some(entry) = func.blocks.get(Function::ENTRY) {
            put!(out, " %{}", entry.params[index]);
        }
    }
    out.push_str(") convergent nounwind");
}

fn write_attributes(out: &mut String, module: &Module, func: &Function, inlining: Inlining) {
    let said = &func.attributes;
    out.push_str(match inlining {
        Inlining::Auto => "",
        Inlining::Always => " alwaysinline",
        Inlining::Never => " noinline",
    });
    let mut attribute = |key: &str, value: &dyn fmt::Display| {
        put!(out, " \"{key}\"={}", Quoted(value.to_string().as_bytes()));
    };
    for (key, mode) in [("denormal-fp-math", func.mode.f16_f64), ("denormal-fp-math-f32", func.mode.f32)] {
        let [output, input] = [mode.output, mode.input].map(|half| names::word(names::DENORMALS, half).unwrap_or(""));
        attribute(key, &format_args!("{output},{input}"));
    }
    let most = said.required_workgroup_size.map_or(said.max_workgroup_size, |size| size.iter().product());
    let least = if said.required_workgroup_size.is_some() { most } else { 1 };
    attribute("amdgpu-flat-work-group-size", &format_args!("{least},{most}"));
    attribute("uniform-work-group-size", &said.uniform_workgroups);
    if said.min_waves > 1 {
        attribute("amdgpu-waves-per-eu", &said.min_waves);
    }
    if let Some(count) = said.max_vgprs {
        attribute("amdgpu-num-vgpr", &count);
    }
    for (key, _) in [("amdgpu-ieee", said.ieee), ("amdgpu-dx10-clamp", said.dx10_clamp)].iter().filter(|bit| !bit.1) {
        attribute(key, &false);
    }
    if let Some(processor) = module.target.as_deref().and_then(processor) {
        attribute("target-cpu", &processor);
    }
    if !module.features.is_empty() {
        attribute("target-features", &module.features);
    }
    if let Some([x, y, z]) = said.required_workgroup_size {
        put!(out, " !reqd_work_group_size !{{i32 {x}, i32 {y}, i32 {z}}}");
    }
}

/// `gfx942`, from a target ID or from a triple such as `amdgpu9.42-amd-amdhsa`.
fn processor(target: &str) -> Option<String> {
    match target.find("gfx") {
        Some(start) => target[start..].split(':').next().map(str::to_owned),
        None => Some(format!("gfx{}", target.strip_prefix("amdgpu")?.split('-').next()?.replace('.', ""))),
    }
}

struct Writer<'a> {
    out: &'a mut String,
    module: &'a Module,
    func: &'a Function,
    cfg: &'a Cfg,
    survey: &'a Survey,
    is_strict: bool,
    switched: Option<Switched>,
    /// The results of each indirect call that has several, as far as they are used.
    result_types: HashMap<Value, Vec<Type>>,
    /// How many steps the current instruction has taken.
    steps: u32,
}

impl<'a> Writer<'a> {
    fn operand(&self, value: Value) -> Operand<'a> {
        Operand { module: self.module, func: self.func, value: self.func.resolve(value), typed: false }
    }

    fn typed(&self, value: Value) -> Operand<'a> {
        Operand { typed: true, ..self.operand(value) }
    }

    fn body(&mut self) -> Result<(), Error> {
        let func = self.func;
        let insts =
            |&block: &Block| func.blocks[block].insts.iter().copied().filter(|&inst| func.op(inst) != Op::Alias);
        for value in self.cfg.order().iter().flat_map(insts) {
            if let (Op::Result(number), &[call]) = (func.op(value), func.args(value))
                && func.op(call) == Op::CallIndirect
            {
                let types = self.result_types.entry(call).or_insert_with(|| vec![func.ty(call)]);
                types.resize(types.len().max(usize::from(number) + 1), Type::VOID);
                types[usize::from(number)] = func.ty(value);
            }
        }
        self.out.push_str(" {\n");
        for block in self.cfg.order() {
            put!(self.out, "{block}:\n");
            if *block != Function::ENTRY {
                self.phis(*block);
            }
            for value in insts(block) {
                self.instruction(value)?;
            }
            self.restore_rounding();
            self.terminator(*block);
        }
        self.out.push_str("}\n");
        Ok(())
    }

    /// A phi has one value for each predecessor, so an edge gets a block of its own if another may join it.
    fn has_own_block(&self, from: Block, index: usize) -> bool {
        let edges = &self.func.blocks[from].terminator.edges;
        !edges[index].args.is_empty() && (edges.len() > 2 || edges.len() == 2 && edges[0].to == edges[1].to)
    }

    fn phis(&mut self, block: Block) {
        for (index, param) in self.func.blocks[block].params.iter().enumerate() {
            put!(self.out, "  %{param} = phi {}", Ty(self.func.ty(*param)));
            for (count, pred) in self.cfg.preds(block).iter().enumerate() {
                let arg = self.operand(self.func.blocks[pred.block].terminator.edges[pred.edge].args[index]);
                put!(self.out, "{} [ {arg}, %{}", if count > 0 { "," } else { "" }, pred.block);
                if self.has_own_block(pred.block, pred.edge) {
                    put!(self.out, ".{}", pred.edge);
                }
                self.out.push_str(" ]");
            }
            self.out.push('\n');
        }
    }

    fn terminator(&mut self, block: Block) {
        let terminator = &self.func.blocks[block].terminator;
        let label = |(index, edge): (usize, &wavelift_ir::Edge)| match self.has_own_block(block, index) {
            true => format!("label %{block}.{index}"),
            false => format!("label %{}", edge.to),
        };
        let labels: Vec<String> = terminator.edges.iter().enumerate().map(label).collect();
        match &terminator.exit {
            Exit::Unreachable => self.out.push_str("  unreachable\n"),
            Exit::Return(values) => self.ret(block, values),
            Exit::Jump => put!(self.out, "  br {}\n", labels[0]),
            Exit::Branch(condition) => {
                put!(self.out, "  br {}, {}, {}\n", self.typed(*condition), labels[0], labels[1])
            }
            Exit::Switch(value, cases) => {
                let ty = self.func.ty(*value);
                put!(self.out, "  switch {}, {} [\n", self.typed(*value), labels[cases.len()]);
                for (&case, label) in cases.iter().zip(&labels) {
                    put!(self.out, "    {} {}, {label}\n", Ty(ty), ty.sign_extend(case));
                }
                self.out.push_str("  ]\n");
            }
        }
        for (index, edge) in terminator.edges.iter().enumerate() {
            if self.has_own_block(block, index) {
                put!(self.out, "{block}.{index}:\n  br label %{}\n", edge.to);
            }
        }
    }

    fn ret(&mut self, block: Block, values: &[Value]) {
        let ty = Results(&self.func.results);
        match *values {
            [] => self.out.push_str("  ret void\n"),
            [value] => put!(self.out, "  ret {}\n", self.typed(value)),
            _ => {
                let mut whole = String::from("poison");
                for (index, &value) in values.iter().enumerate() {
                    let name = format!("%{block}.result{index}");
                    put!(self.out, "  {name} = insertvalue {ty} {whole}, {}, {index}\n", self.typed(value));
                    whole = name;
                }
                put!(self.out, "  ret {ty} {whole}\n");
            }
        }
    }
}

fn symbol_name(module: &Module, symbol: Symbol) -> Quoted<'_> {
    Quoted(match symbol {
        Symbol::Function(id) => module.functions[id].name.as_bytes(),
        Symbol::Global(id) => module.globals[id].name.as_bytes(),
    })
}
