//! Rule sets and komi, as records and controllers spell them.

use crate::game::Spec;
use crate::io::input::quoted;
use crate::record::{GameTree, Record};

use super::points::{GAME, Points};
use super::with_rules;

/// Our own root property. Its absence marks the files of anyply 0.1.0.
pub(super) const VERSION: &str = "XV";
const FIRST_RELEASE: &str = "anyply:0.1.0";

type Parameters = &'static [(&'static str, &'static str)];

/// Each rule set's names, without spaces and dashes, and its parameters.
const RULE_SETS: [(&str, Parameters); 6] = [
    (
        "chinese china cn chinesekgs chineseogs 中国 中国规则 中國",
        &[("rules", "chinese")],
    ),
    (
        "japanese japan jp jpn korean korea 日本 日本规则",
        &[("rules", "japanese")],
    ),
    ("aga bga french", &[("rules", "aga")]),
    (
        "nz newzealand",
        &[("suicide", "true"), ("superko", "situational")],
    ),
    ("tromptaylor", &[("suicide", "true")]),
    ("area", &[]),
];

/// A rule set's name as it is looked up.
pub(super) fn plain_name(name: &str) -> String {
    name.to_lowercase().replace([' ', '-', '_'], "")
}

/// `spec` under the rule set of that name, if it is one that we have.
pub(super) fn with_rule_set(spec: &Spec, name: &str) -> Option<Spec> {
    let name = plain_name(name);
    let name = name.trim_end_matches("rules");
    let (_, parameters) = RULE_SETS
        .iter()
        .find(|(names, _)| names.split(' ').any(|known| known == name))?;
    let bare = spec.without("rules").without("suicide").without("superko");
    Some(
        parameters
            .iter()
            .fold(bare, |spec, (key, value)| spec.with(key, value)),
    )
}

pub(super) fn rule_set_name(spec: &Spec) -> &'static str {
    match spec
        .get("rules")
        .unwrap_or_default()
        .to_ascii_lowercase()
        .as_str()
    {
        "chinese" => "Chinese",
        "japanese" => "Japanese",
        "aga" => "AGA",
        _ => "Tromp-Taylor",
    }
}

pub(super) fn is_by(tree: &GameTree, program: &str) -> bool {
    tree.root().values("AP").any(|name| name.trim() == program)
}

pub(super) fn is_ours(tree: &GameTree) -> bool {
    tree.root().has(VERSION) || is_by(tree, FIRST_RELEASE)
}

/// `spec` under the record's `RU`.
pub(super) fn with_recorded_rules(spec: Spec, tree: &GameTree, notes: &mut Vec<String>) -> Spec {
    let Some(name) = tree.info("RU") else {
        return spec;
    };
    let has_version = tree.root().has(VERSION);
    // The first release counted by area, and called that Chinese.
    if !has_version && is_by(tree, FIRST_RELEASE) && name == "Chinese" {
        return spec.without("rules");
    }
    match with_rules(&spec, &name).ok() {
        // Our own records name only the counting here, and the other rules in their spec.
        Some(named) if has_version || tree.root().has(GAME) => named
            .get("rules")
            .map_or_else(|| spec.without("rules"), |rules| spec.with("rules", rules)),
        Some(named) => named,
        None => {
            let used = spec.get("rules").unwrap_or("area");
            notes.push(format!(
                "The rule set {} is unknown here, so the game is counted as rules={used}.",
                quoted(&name)
            ));
            spec
        }
    }
}

/// The spec as `XG` holds it, if `SZ`, `KM` and `RU` do not say it all.
pub(super) fn special_game(spec: &Spec, points: Points) -> Option<String> {
    let spec = spec.without("komi").without("rules");
    let is_plain = points != Points::Named && spec.keys().all(|key| key == "size");
    (!is_plain).then(|| spec.to_string())
}

impl Record {
    /// Changes the komi or the rules of an SGF record, and only the properties that say them.
    pub fn set_game(&mut self, spec: Spec) {
        if let Some(komi) = spec
            .get("komi")
            .filter(|&komi| Some(komi) != self.spec.get("komi"))
        {
            self.tree.set_info("KM", komi);
        }
        if ["rules", "suicide", "superko"]
            .iter()
            .any(|key| spec.get(key) != self.spec.get(key))
        {
            // In a file with our version the komi is read as it stands.
            if let Some(komi) = spec.get("komi") {
                self.tree.set_info("KM", komi);
            }
            self.tree.set_info("RU", rule_set_name(&spec));
            self.tree.nodes[0].set(VERSION, ["2"]);
            self.tree.nodes[0].set(GAME, special_game(&spec, self.points));
        }
        self.spec = spec;
    }
}
