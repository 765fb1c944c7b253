//! A game's entry as JSON, for scripts and for the browser's picker.

use serde_json::{Value, json};

use super::Entry;
use crate::game::{Kind, Parameter};

fn parameter(parameter: &Parameter) -> Value {
    let mut described = match parameter.kind {
        Kind::Integer(min, max) => json!({ "kind": "integer", "min": min, "max": max }),
        Kind::Number(min, max) => json!({ "kind": "number", "min": min, "max": max }),
        Kind::Size(min, max) => json!({ "kind": "size", "min": min, "max": max }),
        Kind::Choice(choices) => json!({ "kind": "choice", "choices": choices }),
        Kind::Flag => json!({ "kind": "flag" }),
        Kind::Text => json!({ "kind": "text" }),
        Kind::File => json!({ "kind": "file" }),
    };
    described["name"] = json!(parameter.name);
    described["default"] = json!(Some(parameter.default).filter(|value| !value.is_empty()));
    described["values"] = json!(parameter.kind.describe());
    described["help"] = json!(parameter.help);
    described
}

impl Entry {
    pub fn json(&self) -> Value {
        let presets =
            (self.presets.iter()).map(|(title, spec)| json!({ "title": title, "spec": spec }));
        json!({
            "name": self.name,
            "summary": self.summary,
            "players": self.players,
            "parameters": Value::from_iter(self.parameters.iter().map(parameter)),
            "examples": self.examples,
            "presets": Value::from_iter(presets),
        })
    }
}
