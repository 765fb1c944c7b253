//! Go's rule sets in KataGo's words, which records and GTP both use.

use anyhow::{Context, Result, bail, ensure};
use nom::branch::alt;
use nom::bytes::complete::{tag, take_while1};
use nom::combinator::{all_consuming, value};
use nom::multi::many1;
use nom::{IResult, Parser};
use serde_json::{Value, json};

use super::rules::with_rule_set;
use crate::engine::Scoring;
use crate::game::{Settings, Spec};
use crate::games;
use crate::io::input::quoted;

/// The rules of a game of Go as KataGo's JSON.
pub fn kata_rules(spec: &Spec) -> Result<Value> {
    let settings = Settings::new(spec, games::find(spec)?.parameters)?;
    let scoring = Scoring::named(&settings.choice("rules")).unwrap_or(Scoring::Area);
    let is_situational = match settings.is_given("superko") {
        true => settings.choice("superko") == "situational",
        false => matches!(scoring, Scoring::Aga | Scoring::Japanese),
    };
    let (counted, tax, bonus) = match scoring {
        Scoring::Area => ("AREA", "NONE", "0"),
        Scoring::Chinese => ("AREA", "NONE", "N"),
        Scoring::Aga => ("AREA", "NONE", "N-1"),
        Scoring::Japanese => ("TERRITORY", "SEKI", "0"),
    };
    Ok(json!({
        "ko": if is_situational { "SITUATIONAL" } else { "POSITIONAL" },
        "scoring": counted,
        "tax": tax,
        "suicide": settings.flag("suicide"),
        "hasButton": false,
        "whiteHandicapBonus": bonus,
        "friendlyPassOk": false,
    }))
}

/// KataGo's short spelling, such as `koSIMPLEscoreTERRITORYtaxSEKIsui0`, as its JSON.
fn from_short_spelling(text: &str) -> Option<Value> {
    let key = alt((
        value("ko", tag("ko")),
        value("scoring", alt((tag("scoring"), tag("score")))),
        value("tax", tag("tax")),
        value("suicide", tag("sui")),
        value("hasButton", tag("button")),
        value("whiteHandicapBonus", tag("whb")),
        value("friendlyPassOk", tag("fpok")),
    ));
    let setting = take_while1(|letter: char| !letter.is_lowercase());
    let parsed: IResult<&str, Vec<(&str, &str)>> = all_consuming(many1((key, setting))).parse(text);
    let entry = |(key, setting): (&str, &str)| {
        let setting = match setting.trim() {
            flag @ ("0" | "1") if key != "whiteHandicapBonus" => json!(flag == "1"),
            word => json!(word),
        };
        (key.to_owned(), setting)
    };
    let mut rules = json!({ "whiteHandicapBonus": "0" });
    rules
        .as_object_mut()?
        .extend(parsed.ok()?.1.into_iter().map(entry));
    Some(rules)
}

/// `spec` under the rules that `text` gives: by a name, or as KataGo's JSON or its short spelling.
pub fn with_rules(spec: &Spec, text: &str) -> Result<Spec> {
    if let Some(named) = with_rule_set(spec, text) {
        return Ok(named);
    }
    let given = match text.starts_with('{') {
        true => serde_json::from_str(text).context("syntax error")?,
        false => from_short_spelling(text).with_context(|| {
            format!(
                "unknown rules {}; expected chinese, japanese, aga, new_zealand or tromp-taylor",
                quoted(text)
            )
        })?,
    };
    let mut rules = kata_rules(spec)?;
    for (key, setting) in given.as_object().into_iter().flatten() {
        *rules
            .get_mut(key)
            .with_context(|| format!("unknown rule {}", quoted(key)))? = setting.clone();
    }
    let word = |key: &str| rules[key].to_string().replace('"', "").to_ascii_uppercase();
    ensure!(word("hasButton") == "FALSE", "there is no button here");
    let tax = if given.get("tax").is_some() {
        word("tax")
    } else {
        String::new()
    };
    let scoring = match (&*word("scoring"), &*tax, &*word("whiteHandicapBonus")) {
        ("AREA", "NONE" | "", "0") => Scoring::Area,
        ("AREA", "NONE" | "", "N") => Scoring::Chinese,
        ("AREA", "NONE" | "", "N-1") => Scoring::Aga,
        ("TERRITORY", "SEKI" | "", _) => Scoring::Japanese,
        _ => bail!(
            "expected AREA scoring with no tax and a bonus of 0, N or N-1, or TERRITORY with the tax SEKI"
        ),
    };
    let superko = match &*word("ko") {
        "POSITIONAL" => "positional",
        // There is no simple ko here, and situational superko is the nearest to it.
        "SITUATIONAL" | "SIMPLE" => "situational",
        other => bail!("unknown ko rule {}", quoted(other)),
    };
    // Only what departs from the rule set is spelled out, so that a record of the game stays plain.
    let mut spec = with_rule_set(spec, scoring.name()).context("unknown rules")?;
    let usual = kata_rules(&spec)?;
    if usual["ko"] != superko.to_uppercase() {
        spec = spec.with("superko", superko);
    }
    if word("suicide") != "FALSE" {
        spec = spec.with("suicide", &word("suicide").to_lowercase());
    }
    Ok(spec)
}
