//! How a scene is to be drawn.

use std::str::FromStr;

use anyhow::{Error, Result, anyhow, bail};
use nom::character::complete::{char, i16 as degrees};
use nom::combinator::all_consuming;
use nom::sequence::separated_pair;
use nom::{IResult, Parser};

use crate::io::input::quoted;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Viewpoint {
    /// From the other side of the table.
    pub flip: bool,
    /// For a board in space, the degrees round the upright axis and towards the viewer.
    pub angles: Option<[i16; 2]>,
    pub layers: Vec<String>,
    pub tour: Option<String>,
    /// The pieces that the players have marked as dead in a finished game.
    pub marked: Vec<String>,
    /// Whether they have had their say, even if they marked none.
    pub is_marked: bool,
    /// Whether the game marks those that it takes for dead.
    pub guess: bool,
}

impl Viewpoint {
    pub fn shows(&self, layer: &str) -> bool {
        self.layers.iter().any(|shown| shown == layer)
    }

    pub fn read_angles(text: &str) -> Result<[i16; 2]> {
        let parsed: IResult<&str, _> =
            all_consuming(separated_pair(degrees, char(','), degrees)).parse(text);
        let malformed = |_| anyhow!("expected two angles such as 30,20, not {}", quoted(text));
        Ok(parsed.map_err(malformed)?.1.into())
    }
}

/// The words after the protocol's `scene`.
impl FromStr for Viewpoint {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut viewpoint = Self::default();
        for word in text.split_whitespace() {
            let (key, value) = word.split_once('=').unwrap_or((word, ""));
            let items = value.split(',').filter(|item| !item.is_empty());
            match (key.to_ascii_lowercase().as_str(), value) {
                ("flip", "") => viewpoint.flip = true,
                ("guess", "") => viewpoint.guess = true,
                ("angles", _) => viewpoint.angles = Some(Self::read_angles(value)?),
                ("show", _) => viewpoint.layers.extend(items.map(str::to_lowercase)),
                ("tour", _) => viewpoint.tour = Some(value.to_lowercase()),
                ("marked", _) => {
                    viewpoint.marked.extend(items.map(str::to_owned));
                    viewpoint.is_marked = true;
                }
                _ => bail!(
                    "scene cannot take {}; expected flip, angles=A,B, show=LAYERS, tour=NAME, \
                     marked=POINTS or guess",
                    quoted(word)
                ),
            }
        }
        Ok(viewpoint)
    }
}
