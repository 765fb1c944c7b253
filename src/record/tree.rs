//! A game as its file has it: nodes with properties, known or not. PGN's tags are properties of
//! the root. The tree lies in one list, so nesting needs no recursion.

/// Values keep SGF's escapes, so that they are written back unchanged.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Property {
    pub name: String,
    pub values: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Node {
    pub(super) properties: Vec<Property>,
    pub parent: Option<usize>,
    /// The first is the main line.
    pub children: Vec<usize>,
    /// The node's line number in PGN-style text; otherwise 0.
    pub line: usize,
    /// Whether the file has this move inside the previous node, from which the reader split it.
    pub(super) is_joined: bool,
}

fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace(']', "\\]")
}

/// A backslash escapes the next character, and removes a line break after it.
pub(super) fn unescaped(value: &str) -> String {
    let mut text = String::new();
    let mut letters = value.chars();
    while let Some(letter) = letters.next() {
        match letter {
            '\\' => text.extend(letters.next().filter(|&next| next != '\n')),
            _ => text.push(letter),
        }
    }
    text
}

impl Property {
    fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }
}

impl Node {
    /// Where a property stands among the others.
    pub(super) fn place_of(&self, name: &str) -> Option<usize> {
        self.properties.iter().position(|known| known.is(name))
    }

    pub fn has(&self, name: &str) -> bool {
        self.place_of(name).is_some()
    }

    /// The values of a property, as text.
    pub fn values(&self, name: &str) -> impl Iterator<Item = String> {
        let named = self.properties.iter().filter(move |known| known.is(name));
        named.flat_map(|property| property.values.iter().map(|value| unescaped(value)))
    }

    /// The first value, unless it is blank.
    pub fn value(&self, name: &str) -> Option<String> {
        let value = self.values(name).next()?;
        Some(value.trim().to_owned()).filter(|value| !value.is_empty())
    }

    /// Adds a property after the others.
    pub fn push(&mut self, name: &str, text: &str) {
        self.properties.push(Property {
            name: name.to_owned(),
            values: vec![escaped(text)],
        });
    }

    /// Removes each property of this name whose text is unwanted.
    pub(super) fn remove_if(&mut self, name: &str, is_unwanted: impl Fn(&str) -> bool) {
        (self.properties)
            .retain(|known| !known.is(name) || !is_unwanted(&unescaped(&known.values.concat())));
    }

    /// Adds a line to a property's text. What is there keeps its escapes and soft line breaks.
    pub(super) fn append_line(&mut self, name: &str, line: &str) {
        let known = self.properties.iter_mut().rfind(|known| known.is(name));
        match known.and_then(|property| property.values.last_mut()) {
            Some(value) => value.extend(["\n", &escaped(line)]),
            None => self.push(name, line),
        }
    }

    /// Undoes `append_line` for the last line that is unwanted.
    pub(super) fn remove_line(&mut self, name: &str, is_unwanted: impl Fn(&str) -> bool) {
        self.remove_if(name, &is_unwanted);
        let known = self.properties.iter_mut().rfind(|known| known.is(name));
        if let Some(value) = known.and_then(|property| property.values.last_mut()) {
            let mut lines = Vec::from_iter(value.split('\n'));
            if let Some(place) = lines.iter().rposition(|line| is_unwanted(&unescaped(line))) {
                lines.remove(place);
                *value = lines.join("\n");
            }
        }
    }

    /// Replaces a property; with no values it is removed.
    pub fn set<T: AsRef<str>>(&mut self, name: &str, texts: impl IntoIterator<Item = T>) {
        let values = Vec::from_iter(texts.into_iter().map(|text| escaped(text.as_ref())));
        let place = self.place_of(name).unwrap_or(self.properties.len());
        self.properties.retain(|known| !known.is(name));
        if !values.is_empty() {
            let name = name.to_owned();
            self.properties.insert(place, Property { name, values });
        }
    }
}

/// Node 0 is the root, and has no move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameTree {
    pub nodes: Vec<Node>,
}

impl GameTree {
    pub fn new(root: Node) -> Self {
        Self { nodes: vec![root] }
    }

    pub fn root(&self) -> &Node {
        &self.nodes[0]
    }

    /// Adds `node` as the last child of `parent`, and gives its number.
    pub fn add(&mut self, parent: usize, node: Node) -> usize {
        let number = self.nodes.len();
        self.nodes.push(Node {
            parent: Some(parent),
            ..node
        });
        self.nodes[parent].children.push(number);
        number
    }

    /// Takes back the last `add`.
    pub fn remove_last(&mut self) {
        if let Some(parent) = self.nodes.pop().and_then(|node| node.parent) {
            self.nodes[parent].children.pop();
        }
    }

    /// `node` and the first children from there on.
    pub fn line_from(&self, node: usize) -> impl Iterator<Item = usize> + Clone {
        std::iter::successors(Some(node), |&at| self.nodes[at].children.first().copied())
    }

    pub fn main_line(&self) -> impl Iterator<Item = &Node> + Clone {
        self.line_from(0).map(|at| &self.nodes[at])
    }

    /// The nodes from the root down to `node`.
    pub fn path_to(&self, node: usize) -> Vec<usize> {
        let mut path: Vec<usize> =
            std::iter::successors(Some(node), |&at| self.nodes[at].parent).collect();
        path.reverse();
        path
    }

    /// A property of the whole game. SGF lets it stand in any node of the line.
    pub fn info(&self, name: &str) -> Option<String> {
        self.main_line().find_map(|node| node.value(name))
    }

    /// Replaces a property of the whole game where it stands, or adds it to the root.
    pub fn set_info(&mut self, name: &str, text: &str) {
        let holder = self.line_from(0).find(|&at| self.nodes[at].has(name));
        self.nodes[holder.unwrap_or(0)].set(name, [text]);
    }
}
