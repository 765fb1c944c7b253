//! Go's rule sets in KataGo's words, which records and GTP both use.

use anyhow::{Context, Result, bail, ensure};
use nom::branch::alt;
use nom::bytes::complete::{tag, take_while1};
use nom::combinator::{all_consuming, value};
use nom::multi::many1;
use nom::{IResult, Parser};
use serde_json::{Value, json};

use super::rules::{plain_name, with_rule_set};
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
    let word = |key: &str| word_of(&rules[key]);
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

/// As `with_rules`, but a button, a tax or a bonus that no rule set here has is left out, with a note.
pub fn nearest_rules(spec: &Spec, text: &str) -> Result<(Spec, Option<String>)> {
    let mut rules = match plain_name(text).as_str() {
        "stonescoring" | "ancientarea" => json!({ "scoring": "AREA", "tax": "ALL" }),
        "ancientterritory" => json!({ "scoring": "TERRITORY", "tax": "ALL" }),
        "agabutton" => json!({
            "scoring": "AREA", "ko": "SITUATIONAL", "whiteHandicapBonus": "N-1", "hasButton": true,
        }),
        _ if text.starts_with('{') => serde_json::from_str(text).context("syntax error")?,
        _ => match from_short_spelling(text) {
            Some(rules) => rules,
            None => return Ok((with_rules(spec, text)?, None)),
        },
    };
    let usual = kata_rules(spec)?;
    let is_territory = word_of(rules.get("scoring").unwrap_or(&usual["scoring"])) == "TERRITORY";
    let foreign: &[(&str, &str)] = match is_territory {
        true => &[
            ("tax", "NONE"),
            ("whiteHandicapBonus", "N"),
            ("whiteHandicapBonus", "N-1"),
        ],
        false => &[("tax", "SEKI")],
    };
    let mut left_out = Vec::new();
    for &(key, word) in [("hasButton", "TRUE"), ("tax", "ALL")]
        .iter()
        .chain(foreign)
    {
        if rules
            .get(key)
            .is_some_and(|setting| word_of(setting) == word)
        {
            rules.as_object_mut().map(|rules| rules.remove(key));
            left_out.push(format!("{key} {word}"));
        }
    }
    let spec = with_rules(spec, &rules.to_string())?;
    let note = (!left_out.is_empty()).then(|| {
        let used = spec.get("rules").unwrap_or("area");
        format!(
            "no rule set here has {}, so the game is counted as rules={used}",
            left_out.join(" or ")
        )
    });
    Ok((spec, note))
}

/// A rule's setting, whether it is written as a string, a number or a flag.
fn word_of(setting: &Value) -> String {
    setting.to_string().replace('"', "").to_ascii_uppercase()
}
