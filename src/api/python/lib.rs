//! The native part of the Python package `anyply`. Its types are declared in `anyply/_anyply.pyi`.

mod command;
mod convert;
mod engine;
mod interrupt;
mod names;

#[cfg(panic = "abort")]
compile_error!("a panic would end the interpreter; build with --profile python");

#[pyo3::pymodule]
mod _anyply {
    #[pymodule_export]
    use crate::{command::run, engine::Engine};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
