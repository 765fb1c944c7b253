//! Go's rule sets in the words of KGS and KataGo.

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use crate::engine::Scoring;
use crate::game::{Settings, Spec};
use crate::games;
use crate::io::input::quoted;
use crate::record::sgf::with_rule_set;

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

/// `spec` under the rules that `text` gives, by a name or as KataGo's JSON.
pub(super) fn with_rules(spec: &Spec, text: &str) -> Result<Spec> {
    if !text.starts_with('{') {
        return with_rule_set(spec, text).with_context(|| {
            format!(
                "unknown rules {}; expected chinese, japanese, aga, new_zealand or tromp-taylor",
                quoted(text)
            )
        });
    }
    let (mut rules, given) = (
        kata_rules(spec)?,
        serde_json::from_str::<Value>(text).context("syntax error")?,
    );
    for (key, value) in given.as_object().into_iter().flatten() {
        *rules
            .get_mut(key)
            .with_context(|| format!("unknown rule {}", quoted(key)))? = value.clone();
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
        // The nearest that there is to a simple ko.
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
