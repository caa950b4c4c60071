//! `wavelift._native`. It takes and gives plain values; the Python modules beside it make them pleasant.

use pyo3::prelude::*;

pyo3::import_exception!(wavelift._errors, CompileError);
pyo3::import_exception!(wavelift._errors, EmulatorError);

#[pymodule]
mod _native {
    use std::cell::RefCell;

    use pyo3::prelude::*;
    use pyo3::pybacked::PyBackedBytes;
    use pyo3::types::PyDict;
    use wavelift::internal::Recipe;
    use wavelift::{Compiler, Resources, Target};
    use wavelift_emu::{Argument, Launch, Settings};

    use super::{CompileError, EmulatorError};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    thread_local! {
        static COMPILER: RefCell<Compiler> = RefCell::default();
    }

    fn compile_error(error: wavelift::Error) -> PyErr {
        let kind = format!("{:?}", error.kind()).to_lowercase();
        let place = error.place().map(|place| (place.file.clone(), place.line, place.column));
        CompileError::new_err((error.to_string(), kind, error.message().to_owned(), place))
    }

    fn emulator_error(error: wavelift_emu::Error) -> PyErr {
        EmulatorError::new_err(error.to_string())
    }

    fn fields<'py>(py: Python<'py>, kernel: &Resources) -> PyResult<Bound<'py, PyDict>> {
        let fields = PyDict::new(py);
        fields.set_item("name", &kernel.name)?;
        fields.set_item("uses_dynamic_stack", kernel.uses_dynamic_stack)?;
        for (name, count) in [
            ("sgprs", kernel.sgprs),
            ("vgprs", kernel.vgprs),
            ("agprs", kernel.agprs),
            ("spilled_sgprs", kernel.spilled_sgprs),
            ("spilled_vgprs", kernel.spilled_vgprs),
            ("scratch", kernel.scratch),
            ("lds", kernel.lds),
            ("occupancy", kernel.occupancy),
            ("code_size", kernel.code_size),
            ("instructions", kernel.instructions),
            ("mode_switches", kernel.mode_switches),
        ] {
            fields.set_item(name, count)?;
        }
        Ok(fields)
    }

    #[pyfunction]
    fn compile<'py>(
        py: Python<'py>,
        name: &str,
        text: &[u8],
        options: Vec<(String, String)>,
        libraries: Vec<(String, PyBackedBytes)>,
    ) -> PyResult<(Vec<u8>, Vec<Bound<'py, PyDict>>)> {
        let compiled = py.detach(|| {
            let mut recipe = Recipe::default();
            options.iter().try_for_each(|(option, value)| recipe.set(option, value))?;
            libraries.iter().for_each(|(name, text)| recipe.link(name, text.to_vec()));
            COMPILER.with_borrow_mut(|compiler| recipe.compile(compiler, name, text))
        });
        let compiled = compiled.map_err(compile_error)?;
        Ok((compiled.bytes, compiled.kernels.iter().map(|kernel| fields(py, kernel)).collect::<PyResult<_>>()?))
    }

    #[pyfunction]
    fn targets() -> Vec<&'static str> {
        Target::all().map(|target| target.processor()).collect()
    }

    #[pyfunction]
    fn disassemble(py: Python<'_>, code: &[u8]) -> PyResult<String> {
        py.detach(|| wavelift_emu::disassemble(code)).map_err(emulator_error)
    }

    /// The kernel's name, the grid, a workgroup's size and the bytes of dynamic LDS.
    type Shape = (String, [u32; 3], [u32; 3], u32);

    /// Each argument is its bytes, and whether the kernel gets a pointer to them. Gives the final content of those,
    /// the instructions and the cycles.
    #[pyfunction]
    fn run(
        py: Python<'_>,
        code: &[u8],
        shape: Shape,
        args: Vec<(PyBackedBytes, bool)>,
        step_limit: Option<u64>,
    ) -> PyResult<(Vec<Vec<u8>>, u64, u64)> {
        let outcome = py.detach(|| {
            let (kernel, grid, block, dynamic_lds) = shape;
            let args = args.iter().map(|(bytes, is_buffer)| match is_buffer {
                true => Argument::Buffer(bytes.to_vec()),
                false => Argument::Value(bytes.to_vec()),
            });
            let defaults = Settings::default();
            let settings = Settings { step_limit: step_limit.unwrap_or(defaults.step_limit), ..defaults };
            wavelift_emu::run(code, &Launch { kernel, grid, block, dynamic_lds, args: args.collect() }, &settings)
        });
        outcome.map(|outcome| (outcome.buffers, outcome.instructions, outcome.cycles)).map_err(emulator_error)
    }
}
