//! A game's declared parameters, from which its help and the checks on a spec come.

use anyhow::{Result, anyhow, ensure};
use nom::character::complete::{one_of, u32 as number};
use nom::combinator::{all_consuming, opt};
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::Spec;
use crate::io::input::quoted;

#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub name: &'static str,
    pub kind: Kind,
    /// Empty where there is none, or it depends on other parameters.
    pub default: &'static str,
    pub help: &'static str,
}

/// The values that a parameter takes. Ranges include both ends.
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Integer(u64, u64),
    Number(f64, f64),
    /// `N` or `WIDTHxHEIGHT`.
    Size(u32, u32),
    Choice(&'static [&'static str]),
    Flag,
    Text,
    /// A path, in a parameter named `file`. A spec may give the contents as `data` instead.
    File,
}

impl Kind {
    /// What is accepted, in words.
    pub fn describe(self) -> String {
        match self {
            Self::Integer(min, max) => format!("a whole number from {min} to {max}"),
            Self::Number(min, max) => format!("a number from {min} to {max}"),
            Self::Size(min, max) => format!("N or WIDTHxHEIGHT, each from {min} to {max}"),
            Self::Choice(choices) => format!("one of {}", choices.join(", ")),
            Self::Flag => "true or false".to_owned(),
            Self::Text => "text".to_owned(),
            Self::File => "a path, or the file's text in base64url as data=".to_owned(),
        }
    }

    fn accepts(self, value: &str) -> bool {
        let is = |word: &&str| word.eq_ignore_ascii_case(value);
        match self {
            Self::Integer(min, max) => value.parse().is_ok_and(|n: u64| (min..=max).contains(&n)),
            Self::Number(min, max) => value.parse().is_ok_and(|n: f64| (min..=max).contains(&n)),
            Self::Size(min, max) => size(value).is_ok_and(|(_, (width, height))| {
                min <= width.min(height) && width.max(height) <= max
            }),
            Self::Choice(choices) => choices.iter().any(is),
            Self::Flag => ["true", "false"].iter().any(is),
            Self::Text | Self::File => true,
        }
    }

    /// Refuses a `value` of the wrong kind for the parameter or option called `name`.
    pub fn check(self, name: &str, value: &str) -> Result<()> {
        ensure!(
            self.accepts(value),
            "{name} cannot be {}; expected {}",
            quoted(value),
            self.describe()
        );
        Ok(())
    }
}

fn size(input: &str) -> IResult<&str, (u32, u32)> {
    all_consuming((number, opt(preceded(one_of("xX"), number))))
        .map(|(width, height)| (width, height.unwrap_or(width)))
        .parse(input)
}

/// A width and a height of at least `least`, as a spec gives them.
pub fn read_size(text: &str, least: u32) -> Result<(u32, u32)> {
    Kind::Size(least, u32::MAX).check("size", text)?;
    Ok(size(text).unwrap_or_default().1)
}

/// A spec that has been checked against the declared parameters. A parameter that is neither given
/// nor has a default reads as zero or empty.
pub struct Settings<'a> {
    spec: &'a Spec,
    declared: &'static [Parameter],
}

impl<'a> Settings<'a> {
    pub fn new(spec: &'a Spec, declared: &'static [Parameter]) -> Result<Self> {
        for key in spec.keys() {
            let name = if key == "data" { "file" } else { key };
            let parameter = declared
                .iter()
                .find(|known| known.name == name)
                .ok_or_else(|| {
                    let names: Vec<&str> = declared.iter().map(|known| known.name).collect();
                    anyhow!(
                        "{} has no parameter {}; it has {}",
                        spec.name(),
                        quoted(key),
                        names.join(", ")
                    )
                })?;
            parameter
                .kind
                .check(key, spec.get(key).unwrap_or_default())?;
        }
        Ok(Self { spec, declared })
    }

    pub fn is_given(&self, name: &str) -> bool {
        self.spec.get(name).is_some()
    }

    pub fn text(&self, name: &str) -> &'a str {
        let parameter = self.declared.iter().find(|known| known.name == name);
        assert!(parameter.is_some(), "{name} is not declared");
        self.spec
            .get(name)
            .or(parameter.map(|known| known.default))
            .unwrap_or_default()
    }

    pub fn integer(&self, name: &str) -> u64 {
        self.text(name).parse().unwrap_or_default()
    }

    pub fn number(&self, name: &str) -> f64 {
        self.text(name).parse().unwrap_or_default()
    }

    /// Width and height.
    pub fn size(&self, name: &str) -> (u32, u32) {
        size(self.text(name))
            .map(|(_, size)| size)
            .unwrap_or_default()
    }

    /// The choice, in lower case.
    pub fn choice(&self, name: &str) -> String {
        self.text(name).to_ascii_lowercase()
    }

    pub fn flag(&self, name: &str) -> bool {
        self.text(name).eq_ignore_ascii_case("true")
    }

    pub fn file_text(&self) -> Result<Option<String>> {
        self.spec.file_text()
    }
}
