//! The class `anyply.Engine`. The comments on its methods are their docstrings.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, TryLockError};

use anyply::{Limits, Stop};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyMapping, PyString};

use crate::convert::{self, BusyError, exception};
use crate::interrupt::interruptibly;
use crate::names::Names;

/// By the name in small letters.
type Options = BTreeMap<String, String>;

/// A game, a position in it, and the search.
///
/// Specs, positions, moves and options are written as in the text protocol. A call that fails
/// changes nothing.
#[pyclass(frozen, module = "anyply")]
pub struct Engine {
    spec: Arc<str>,
    names: Names,
    state: Mutex<State>,
    /// That of the latest search.
    stop: Mutex<Option<Stop>>,
}

#[derive(Clone)]
struct State {
    engine: anyply::Engine,
    /// The options that were set, for pickling.
    options: Options,
}

impl Engine {
    fn holding(spec: Arc<str>, names: Names, state: State) -> Self {
        Self {
            spec,
            names,
            state: Mutex::new(state),
            stop: Mutex::new(None),
        }
    }

    /// This never waits, since the holder may need the interpreter's lock to finish.
    fn state(&self) -> PyResult<MutexGuard<'_, State>> {
        self.state.try_lock().or_else(|error| match error {
            // The panic has been raised. Searches work on copies, so the position is whole.
            TryLockError::Poisoned(poisoned) => Ok(poisoned.into_inner()),
            TryLockError::WouldBlock => Err(BusyError::new_err(
                "the engine is in use; give each thread its own copy()",
            )),
        })
    }

    fn latest_stop(&self) -> MutexGuard<'_, Option<Stop>> {
        self.stop.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs a search that Ctrl-C or `stop` can end.
    fn think<T: Send>(
        &self,
        py: Python<'_>,
        limits: Limits,
        search: impl FnOnce(&mut anyply::Engine, Limits) -> Result<T, anyply::Error> + Send,
    ) -> PyResult<T> {
        let engine = &mut self.state()?.engine;
        let stop = Stop::default();
        *self.latest_stop() = Some(stop.clone());
        interruptibly(py, &stop, || search(engine, limits.with_stop(&stop)))?.map_err(exception)
    }
}

#[pymethods]
impl Engine {
    #[new]
    #[pyo3(signature = (spec, position = None, options = None))]
    fn new(
        py: Python<'_>,
        spec: &str,
        position: Option<&str>,
        options: Option<&Bound<'_, PyMapping>>,
    ) -> PyResult<Self> {
        let engine = (py.detach(|| anyply::Engine::open(spec))).map_err(exception)?;
        let names = Names::of(&engine);
        let state = State {
            engine,
            options: Options::new(),
        };
        let opened = Self::holding(spec.into(), names, state);
        if let Some(options) = options {
            for item in options.items()? {
                let (name, value): (String, Bound<'_, PyAny>) = item.extract()?;
                opened.set_option(py, &name, &value)?;
            }
        }
        if let Some(position) = position {
            opened.set_position(position)?;
        }
        Ok(opened)
    }

    /// Sets an option of the protocol, such as Hash, Threads, Skill Level or EvalFile.
    fn set_option(&self, py: Python<'_>, name: &str, value: &Bound<'_, PyAny>) -> PyResult<()> {
        let value = convert::option_text(name, value)?;
        let State { engine, options } = &mut *self.state()?;
        // A network can take seconds to load.
        (py.detach(|| engine.set_option(name, &value))).map_err(exception)?;
        options.insert(name.to_ascii_lowercase(), value);
        Ok(())
    }

    /// Sets up "startpos", a list of moves, a fen, or what follows "position" in the protocol.
    fn set_position(&self, position: &str) -> PyResult<()> {
        (self.state()?.engine.set_position(position)).map_err(exception)
    }

    /// Plays one move.
    #[pyo3(signature = (r#move, /))]
    fn play(&self, r#move: &Bound<'_, PyString>) -> PyResult<()> {
        let engine = &mut self.state()?.engine;
        match self.names.legal_action(engine, r#move) {
            Some(action) => engine.play_action(action),
            None => engine.play(r#move.to_str()?),
        }
        .map_err(exception)
    }

    /// Takes back the last move.
    fn undo(&self) -> PyResult<()> {
        self.state()?.engine.undo().map_err(exception)
    }

    /// The legal moves; none in a finished game.
    fn legal_moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        self.names.legal_moves(py, &mut self.state()?.engine)
    }

    /// The spec that the engine was opened with.
    #[getter]
    fn spec(&self) -> &str {
        &self.spec
    }

    /// The position on one line.
    #[getter]
    fn fen(&self) -> PyResult<String> {
        Ok(self.state()?.engine.fen())
    }

    /// The moves played since the start or the fen, forced passes included.
    #[getter]
    fn history(&self) -> PyResult<Vec<String>> {
        Ok(self.state()?.engine.history())
    }

    /// "first" or "second".
    #[getter]
    fn side_to_move(&self) -> PyResult<&'static str> {
        Ok(convert::side(self.state()?.engine.side_to_move()))
    }

    /// The winner, "first" or "second", or "draw"; None until the game is over.
    #[getter]
    fn outcome(&self) -> PyResult<Option<&'static str>> {
        Ok(self.state()?.engine.outcome().map(convert::outcome))
    }

    /// Searches until the first of the limits is reached. movetime is in milliseconds, and multipv
    /// is the number of best moves to give a score for.
    #[pyo3(signature = (*, nodes = None, movetime = None, depth = None, multipv = None))]
    fn search<'py>(
        &self,
        py: Python<'py>,
        nodes: Option<i64>,
        movetime: Option<i64>,
        depth: Option<i64>,
        multipv: Option<i64>,
    ) -> PyResult<Bound<'py, PyAny>> {
        if nodes.or(movetime).or(depth).is_none() {
            return Err(PyValueError::new_err(
                "search needs nodes, movetime or depth",
            ));
        }
        let limits = convert::limits(nodes, movetime, depth, multipv)?;
        convert::analysis(py, self.think(py, limits, anyply::Engine::search)?)
    }

    /// Finds the exact score. If a limit comes first, the result is a guess, and is not proven.
    #[pyo3(signature = (*, nodes = None, movetime = None, multipv = None))]
    fn solve<'py>(
        &self,
        py: Python<'py>,
        nodes: Option<i64>,
        movetime: Option<i64>,
        multipv: Option<i64>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let limits = convert::limits(nodes, movetime, None, multipv)?;
        convert::analysis(py, self.think(py, limits, anyply::Engine::solve)?)
    }

    /// Solves each of the positions, by default on all cores, and gives the results in their order.
    /// The limits hold for each position. The engine's own position stays as it is.
    #[pyo3(signature = (positions, *, nodes = None, movetime = None, multipv = None, threads = None))]
    fn solve_all<'py>(
        &self,
        positions: &Bound<'py, PyAny>,
        nodes: Option<i64>,
        movetime: Option<i64>,
        multipv: Option<i64>,
        threads: Option<i64>,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        // Each letter of a string would be taken for a position.
        if positions.is_instance_of::<PyString>() {
            return Err(PyTypeError::new_err(
                "solve_all takes a list of positions, not one str",
            ));
        }
        let py = positions.py();
        let limits = convert::limits(nodes, movetime, None, multipv)?;
        let threads = convert::count("threads", threads)?;
        let positions = positions.try_iter()?.map(|position| position?.extract());
        let positions: Vec<String> = positions.collect::<PyResult<_>>()?;
        let results = self.think(py, limits, |engine, limits| {
            engine.solve_all(&positions, limits, threads)
        })?;
        (results
            .into_iter()
            .map(|result| convert::analysis(py, result)))
        .collect()
    }

    /// Makes the search that another thread is running return what it has found so far.
    fn stop(&self) {
        if let Some(stop) = &*self.latest_stop() {
            stop.stop();
        }
    }

    /// An engine with the same position, moves and options, and with empty tables.
    fn copy(&self) -> PyResult<Self> {
        let state = self.state()?.clone();
        Ok(Self::holding(self.spec.clone(), self.names.clone(), state))
    }

    /// The position as an SVG document.
    fn svg(&self) -> PyResult<String> {
        self.state()?.engine.svg().map_err(exception)
    }

    fn _repr_svg_(&self) -> PyResult<String> {
        self.svg()
    }

    fn __copy__(&self) -> PyResult<Self> {
        self.copy()
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__(&self, _memo: &Bound<'_, PyAny>) -> PyResult<Self> {
        self.copy()
    }

    /// Pickle opens the engine anew. It gets the moves too, as repetition and undo depend on them.
    fn __getnewargs__(&self) -> PyResult<(&str, String, Options)> {
        let State {
            mut engine,
            options,
        } = self.state()?.clone();
        let moves = engine.history().join(" ");
        while engine.undo().is_ok() {}
        let position = format!("fen {} moves {moves}", engine.fen());
        Ok((&self.spec, position, options))
    }

    fn __str__(&self) -> PyResult<String> {
        Ok(self.state()?.engine.to_string())
    }

    fn __repr__(&self) -> String {
        let fen = self.fen().unwrap_or_else(|_| "in use".to_owned());
        format!("<anyply.Engine {} ({fen})>", self.spec)
    }
}
