//! One node of a game's tree of variations.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MoveNode {
    pub parent: usize,
    #[serde(rename = "move")]
    pub name: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub comment: String,
}

impl MoveNode {
    pub fn after(parent: usize, name: &str) -> Self {
        Self {
            parent,
            name: name.to_owned(),
            comment: String::new(),
        }
    }

    /// Adds to the comment.
    pub fn remark(&mut self, text: &str) {
        let text = text.trim();
        if !self.comment.is_empty() && !text.is_empty() {
            self.comment.push(' ');
        }
        self.comment += text;
    }
}
