//! SGF, read and written. The tree lies in one list, so nesting needs no recursion.

mod go;
mod read;

use std::fmt;

pub use go::{Points, Step, recorded_game, stones_of, usual_game};

/// Values are kept as they are written, escapes included, so that nothing changes on the way out.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Property {
    name: String,
    values: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Node {
    properties: Vec<Property>,
    pub parent: Option<usize>,
    /// The first is the main line.
    pub children: Vec<usize>,
}

impl Node {
    pub fn has(&self, name: &str) -> bool {
        self.properties.iter().any(|property| property.name == name)
    }

    /// The values of a property, as text.
    pub fn values(&self, name: &str) -> impl Iterator<Item = String> {
        let named = self
            .properties
            .iter()
            .filter(move |known| known.name == name);
        named.flat_map(|property| property.values.iter().map(|value| unescaped(value)))
    }

    /// The first value, unless it is blank.
    pub fn value(&self, name: &str) -> Option<String> {
        let value = self.values(name).next()?;
        Some(value.trim().to_owned()).filter(|value| !value.is_empty())
    }

    /// Replaces a property; with no values it is removed.
    pub fn set<T: AsRef<str>>(&mut self, name: &str, texts: impl IntoIterator<Item = T>) {
        let escaped = |text: T| text.as_ref().replace('\\', "\\\\").replace(']', "\\]");
        let values: Vec<String> = texts.into_iter().map(escaped).collect();
        let place = self.properties.iter().position(|known| known.name == name);
        self.properties.retain(|known| known.name != name);
        if !values.is_empty() {
            let name = name.to_owned();
            self.properties.insert(
                place.unwrap_or(self.properties.len()),
                Property { name, values },
            );
        }
    }
}

/// A backslash makes the next letter plain, and hides a line break.
fn unescaped(value: &str) -> String {
    let (mut text, mut letters) = (String::new(), value.chars());
    while let Some(letter) = letters.next() {
        match letter {
            '\\' => text.extend(letters.next().filter(|&next| next != '\n')),
            _ => text.push(letter),
        }
    }
    text
}

/// The games of one file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Collection {
    pub nodes: Vec<Node>,
    /// The root of each game.
    pub games: Vec<usize>,
}

impl Collection {
    /// Adds `node` as the last child of `parent`, or as a new game, and gives its number.
    pub fn add(&mut self, parent: Option<usize>, node: Node) -> usize {
        let number = self.nodes.len();
        self.nodes.push(Node { parent, ..node });
        match parent {
            Some(parent) => self.nodes[parent].children.push(number),
            None => self.games.push(number),
        }
        number
    }

    /// Takes back the last `add`.
    pub fn remove_last(&mut self) {
        match self.nodes.pop().and_then(|node| node.parent) {
            Some(parent) => self.nodes[parent].children.pop(),
            None => self.games.pop(),
        };
    }

    /// `node` and the first children from there on.
    pub fn main_line(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&at| self.nodes[at].children.first().copied())
    }

    /// The nodes from the root down to `node`.
    pub fn path_to(&self, node: usize) -> Vec<usize> {
        let mut path: Vec<usize> =
            std::iter::successors(Some(node), |&at| self.nodes[at].parent).collect();
        path.reverse();
        path
    }
}

impl fmt::Display for Collection {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        enum Part {
            Tree(usize),
            Node(usize),
            Close,
        }
        let mut parts: Vec<Part> = self
            .games
            .iter()
            .rev()
            .map(|&root| Part::Tree(root))
            .collect();
        while let Some(part) = parts.pop() {
            match part {
                Part::Tree(first) => {
                    out.write_str("(")?;
                    parts.extend([Part::Close, Part::Node(first)]);
                }
                Part::Close => out.write_str(")\n")?,
                Part::Node(number) => {
                    let node = &self.nodes[number];
                    out.write_str(";")?;
                    for Property { name, values } in &node.properties {
                        write!(out, "{name}[{}]", values.join("]["))?;
                    }
                    match node.children[..] {
                        [] => continue,
                        [only] => parts.push(Part::Node(only)),
                        _ => parts.extend(node.children.iter().rev().map(|&at| Part::Tree(at))),
                    }
                    out.write_str("\n")?;
                }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn read(text: &str) -> Collection {
        Collection::read(text.as_bytes()).unwrap()
    }

    #[test]
    fn variations_and_collections_are_written_as_they_were_read() {
        let collection = read(
            "Subject: (two games)\n( ;SiZe [9] (;B[aa];W[](;C[a\\]b\\\\])(;N[:\\:]))\n(;AB[aa] [bb]))-- (;)bye",
        );
        let text = collection.to_string();
        assert_eq!(
            text.replace('\n', ""),
            "(;SZ[9]CA[UTF-8](;B[aa];W[](;C[a\\]b\\\\])(;N[:\\:]))(;AB[aa][bb]))(;CA[UTF-8])"
        );
        assert_eq!(read(&text), collection);
        assert_eq!(collection.nodes[3].value("C").unwrap(), "a]b\\");
    }

    #[test]
    fn deep_nesting_needs_no_stack() {
        const DEPTH: usize = 100_000;
        let collection = read(&("(;C[]".repeat(DEPTH) + &"(;))".repeat(DEPTH)));
        assert_eq!(collection.main_line(0).count(), DEPTH + 1);
        assert_eq!(read(&collection.to_string()), collection);
    }

    #[test]
    fn legacy_encodings_are_decoded_before_parsing() {
        // In Shift JIS the second byte of the last letter is a backslash.
        let comment = "これは白の勝ちです。黒の手は不可能";
        for charset in ["CA[Shift_JIS]", "", "CA[UTF-8]"] {
            let text = format!("(;C[{comment}]{charset};B[aa])");
            let collection = Collection::read(&encoding_rs::SHIFT_JIS.encode(&text).0).unwrap();
            assert_eq!(
                collection.nodes[0].value("C").unwrap(),
                comment,
                "{charset}"
            );
        }
        let utf16: Vec<u8> = "\u{feff}(;C[é])"
            .encode_utf16()
            .flat_map(u16::to_be_bytes)
            .collect();
        assert_eq!(Collection::read(&utf16).unwrap(), read("(;C[é])"));
    }

    #[test]
    fn a_broken_file_is_reported_with_its_line() {
        for (text, cause) in [
            ("hello", "no SGF game"),
            ("(;B[aa]\n;W[bb", "line 2"),
            ("(;B[aa]\n\n;W[bb]", "ends before"),
            ("(;B[aa]\n\n!)", "line 3"),
        ] {
            let error = Collection::read(text.as_bytes()).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_text_survives_as_a_value(text in "[\\]\\[\\\\:;() a\né]*") {
            let (mut collection, mut node) = (Collection::default(), Node::default());
            node.set("C", [&text]);
            collection.add(None, node);
            prop_assert_eq!(read(&collection.to_string()).nodes[0].values("C").next(), Some(text));
        }

        #[test]
        fn whatever_is_read_can_be_written_and_read_again(text in "\\(;([();]|B\\[a?\\]|[\\]\\[\\\\ ])*\\)") {
            if let Ok(collection) = Collection::read(text.as_bytes()) {
                let written = collection.to_string();
                prop_assert_eq!(read(&written).to_string(), written);
            }
        }
    }
}
