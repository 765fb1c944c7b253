//! The fields of a request, which are taken one by one so that a fault can name its field.

use std::fmt::Display;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

/// An error or a warning about one field.
#[derive(Debug)]
pub struct Remark {
    pub field: String,
    pub text: String,
}

impl Remark {
    pub fn new(field: &str, text: impl Display) -> Self {
        Self {
            field: field.to_owned(),
            text: format!("{text:#}"),
        }
    }
}

pub type Checked<T> = Result<T, Remark>;

/// Puts the blame for an error on a field.
pub trait Blame<T> {
    fn blame(self, field: &str) -> Checked<T>;
}

impl<T, E: Display> Blame<T> for Result<T, E> {
    fn blame(self, field: &str) -> Checked<T> {
        self.map_err(|error| Remark::new(field, error))
    }
}

/// The fields that have not been taken yet.
pub struct Fields(pub Map<String, Value>);

impl Fields {
    /// A null counts as no value.
    pub fn optional<T: DeserializeOwned>(&mut self, field: &str) -> Checked<Option<T>> {
        serde_json::from_value(self.0.remove(field).unwrap_or_default()).blame(field)
    }

    pub fn required<T: DeserializeOwned>(&mut self, field: &str) -> Checked<T> {
        self.optional(field)?
            .ok_or("this field is required")
            .blame(field)
    }

    pub fn or_default<T: DeserializeOwned + Default>(&mut self, field: &str) -> Checked<T> {
        Ok(self.optional(field)?.unwrap_or_default())
    }
}
