//! Arguments from Python, and results and errors for it.

use std::path::PathBuf;
use std::time::Duration;

use anyply::{Analysis, ErrorKind, Limit, Limits, Outcome, Score, Side};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::import_exception;
use pyo3::prelude::*;

import_exception!(anyply.errors, Error);
import_exception!(anyply.errors, SpecError);
import_exception!(anyply.errors, OptionError);
import_exception!(anyply.errors, PositionError);
import_exception!(anyply.errors, MoveError);
import_exception!(anyply.errors, ResourceError);
import_exception!(anyply.errors, BusyError);

pub fn exception(error: anyply::Error) -> PyErr {
    let message = error.to_string();
    match error.kind() {
        ErrorKind::Spec => SpecError::new_err(message),
        ErrorKind::Option => OptionError::new_err(message),
        ErrorKind::Position => PositionError::new_err(message),
        ErrorKind::Move => MoveError::new_err(message),
        ErrorKind::Resources => ResourceError::new_err(message),
        _ => Error::new_err(message),
    }
}

/// The argument `name`, which must be at least 1 if it is given.
pub fn count(name: &str, value: Option<i64>) -> PyResult<Option<usize>> {
    match value {
        Some(value @ ..=0) => Err(PyValueError::new_err(format!(
            "{name} cannot be {value}; expected at least 1"
        ))),
        _ => Ok(value.map(|value| usize::try_from(value).unwrap_or(usize::MAX))),
    }
}

pub fn limits(
    nodes: Option<i64>,
    movetime: Option<i64>,
    depth: Option<i64>,
    multipv: Option<i64>,
) -> PyResult<Limits> {
    let each = [
        count("nodes", nodes)?.map(|nodes| Limit::Nodes(nodes as u64)),
        count("movetime", movetime)?.map(|ms| Limit::Time(Duration::from_millis(ms as u64))),
        count("depth", depth)?.map(|plies| Limit::Depth(plies.try_into().unwrap_or(u32::MAX))),
    ];
    let limits = (each.into_iter().flatten()).fold(Limits::default(), Limits::with);
    Ok(match count("multipv", multipv)? {
        Some(lines) => limits.with_lines(lines),
        None => limits,
    })
}

/// The value of the option `name` as the protocol writes it.
pub fn option_text(name: &str, value: &Bound<'_, PyAny>) -> PyResult<String> {
    if let Ok(flag) = value.extract::<bool>() {
        Ok(flag.to_string())
    } else if let Ok(number) = value.extract::<i128>() {
        Ok(number.to_string())
    } else if let Ok(path) = value.extract::<PathBuf>() {
        (path.into_os_string().into_string())
            .map_err(|_| OptionError::new_err(format!("the value of {name} is not UTF-8")))
    } else {
        Err(PyTypeError::new_err(format!(
            "{name} cannot be {value:?}; expected a str, an int, a bool or a path"
        )))
    }
}

pub fn side(side: Side) -> &'static str {
    match side {
        Side::First => "first",
        Side::Second => "second",
    }
}

pub fn outcome(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Win(winner) => side(winner),
        Outcome::Draw => "draw",
    }
}

/// The number, and whether it is proven.
fn score(score: Option<Score>) -> (Option<f64>, bool) {
    match score {
        Some(Score::Estimate(value)) => (Some(value.into()), false),
        // Adding zero turns −0 into 0.
        Some(Score::Solved(value)) => (Some(value + 0.0), true),
        _ => (None, false),
    }
}

/// An `anyply.Analysis`.
pub fn analysis(py: Python<'_>, analysis: Analysis) -> PyResult<Bound<'_, PyAny>> {
    let results = py.import("anyply.results")?;
    let variations = analysis.variations.into_iter().map(|variation| {
        let (score, is_proven) = score(Some(variation.score));
        results.call_method1("Variation", (variation.line, score, is_proven))
    });
    let variations = variations.collect::<PyResult<Vec<_>>>()?;
    let (score, is_proven) = score(analysis.score);
    let fields = (analysis.line, score, is_proven, analysis.nodes, variations);
    results.call_method1("Analysis", fields)
}
