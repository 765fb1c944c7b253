//! What a review keeps of a move, and its form as words in a record.

use std::collections::HashMap;

use serde::de::value::{Error, StrDeserializer};
use serde::{Deserialize, Serialize};

use super::{Mark, Unit};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Judgement {
    /// The index of the side that made the move.
    pub side: usize,
    pub unit: Unit,
    pub loss: f64,
    pub mark: Option<Mark>,
    /// Whether the loss and the score are proven.
    pub is_exact: bool,
    /// The first player's winning chances after the move, from 0 to 1.
    pub chances: f64,
    /// The first player's lead after the move, in points or discs.
    pub lead: Option<f64>,
    /// The best move and its line. It is empty if the move loses nothing.
    pub better: Vec<String>,
}

fn named<'a, T: Deserialize<'a>>(name: &'a str) -> Option<T> {
    T::deserialize(StrDeserializer::<Error>::new(name)).ok()
}

impl Judgement {
    pub fn is_fault(&self) -> bool {
        self.mark.is_some_and(Mark::is_fault)
    }

    /// Words such as `side=0 unit=points loss=7.5`. No move's name has a space or a comma.
    pub(super) fn to_words(&self) -> String {
        let fields = [
            ("side", Some(self.side.to_string())),
            ("unit", Some(self.unit.name().to_owned())),
            ("loss", Some(self.loss.to_string())),
            ("mark", self.mark.map(|mark| mark.name().to_owned())),
            ("exact", self.is_exact.then(|| "1".to_owned())),
            ("chances", Some(self.chances.to_string())),
            ("lead", self.lead.map(|lead| lead.to_string())),
            (
                "better",
                (!self.better.is_empty()).then(|| self.better.join(",")),
            ),
        ];
        let word = |(name, value): (&str, Option<String>)| Some(format!("{name}={}", value?));
        Vec::from_iter(fields.into_iter().filter_map(word)).join(" ")
    }

    /// `None` if a field is missing or out of its range.
    pub(super) fn from_words(text: &str) -> Option<Self> {
        let words = text.split_whitespace();
        let fields: HashMap<_, _> = words.filter_map(|word| word.split_once('=')).collect();
        let number =
            |name| (fields.get(name)?.parse().ok()).filter(|value: &f64| value.is_finite());
        let better = fields.get("better").into_iter();
        Some(Self {
            side: fields.get("side")?.parse().ok().filter(|&side| side < 2)?,
            unit: named(fields.get("unit")?)?,
            loss: number("loss").filter(|&loss| loss >= 0.0)?,
            mark: match fields.get("mark") {
                Some(name) => Some(named(name)?),
                None => None,
            },
            is_exact: fields.contains_key("exact"),
            chances: number("chances").filter(|chances| (0.0..=1.0).contains(chances))?,
            lead: number("lead"),
            better: Vec::from_iter(better.flat_map(|line| line.split(',')).map(str::to_owned)),
        })
    }
}
