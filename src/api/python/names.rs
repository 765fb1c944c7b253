//! The names of moves as Python strings. Making them at each step would cost more than the rules.

use std::sync::{Arc, OnceLock};

use anyply::Engine;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};

/// Enough for every board but the largest graphs, whose names are then made anew each time.
const KEPT_ACTIONS: usize = 1024;

/// The names seen so far, by action. The copies of an engine share them.
#[derive(Clone)]
pub struct Names(Arc<[OnceLock<Py<PyString>>]>);

impl Names {
    pub fn of(engine: &Engine) -> Self {
        let count = if engine.has_fixed_names() {
            KEPT_ACTIONS
        } else {
            0
        };
        Self((0..count).map(|_| OnceLock::new()).collect())
    }

    fn get(&self, action: u16) -> Option<&Py<PyString>> {
        self.0.get(usize::from(action))?.get()
    }

    pub fn legal_moves<'py>(
        &self,
        py: Python<'py>,
        engine: &mut Engine,
    ) -> PyResult<Bound<'py, PyList>> {
        let actions = engine.legal_actions();
        if actions.iter().all(|&action| self.get(action).is_some()) {
            return PyList::new(py, actions.iter().map(|&action| self.get(action)));
        }
        let names = engine.legal_moves();
        let names = names
            .iter()
            .zip(engine.legal_actions())
            .map(|(name, &action)| {
                let name = PyString::new(py, name).unbind();
                match self.0.get(usize::from(action)) {
                    Some(slot) => slot.get_or_init(|| name).clone_ref(py),
                    None => name,
                }
            });
        PyList::new(py, names)
    }

    /// The legal action whose name is this very object, which then needs no parsing.
    pub fn legal_action(&self, engine: &mut Engine, name: &Bound<'_, PyString>) -> Option<u16> {
        let is_named = |&action: &u16| self.get(action).is_some_and(|known| known.is(name));
        engine.legal_actions().iter().copied().find(is_named)
    }
}
