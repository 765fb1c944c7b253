//! `anyply check`: tests a UCI or UGI engine in the situations that GUIs, runners and scripts create.

mod probe;
mod rules;
mod settings;
mod situations;

use anyhow::Result;
use serde_json::{Value, json};

use crate::driver::supervisor::Supervisor;
use crate::io::output::{printable, say};
use probe::{Finding, Subject};
pub use settings::{Audience, Checker};
use situations::{SITUATIONS, Situation};

pub fn situation_names() -> impl Iterator<Item = &'static str> {
    SITUATIONS.iter().map(|situation| situation.name)
}

impl Checker {
    /// Prints a verdict on each situation, and says whether the engine passed.
    pub fn run(&self, log: Option<&std::path::Path>) -> Result<bool> {
        let supervisor = Supervisor::new(log)?;
        let subject = Subject::meet(self, &supervisor);
        let subject = supervisor.check_log().and(subject)?;
        let is_wanted = |situation: &&Situation| {
            (self.only.is_empty() || self.only.iter().any(|name| name == situation.name))
                && self
                    .audience
                    .is_none_or(|audience| audience == situation.audience())
        };
        let mut rows = Vec::new();
        for situation in SITUATIONS.iter().filter(is_wanted) {
            let finding = subject
                .start()
                .and_then(|mut probe| (situation.test)(&mut probe));
            supervisor.check_log()?;
            let (verdict, detail) = match finding {
                Ok(()) => ("ok", String::new()),
                Err(Finding::Untested(reason)) => ("skip", reason),
                Err(Finding::Quirk(detail)) if !self.strict => ("warn", detail),
                Err(Finding::Quirk(detail) | Finding::Defect(detail)) => ("fail", detail),
            };
            if !self.json {
                say(&describe(situation, verdict, &detail));
            }
            rows.push((situation, verdict, detail));
        }
        let count = |verdict| rows.iter().filter(|row| row.1 == verdict).count();
        let row = |(situation, verdict, detail): &(&Situation, &str, String)| {
            json!({
                "name": situation.name,
                "expected": situation.expected,
                "needed_by": situation.audience(),
                "verdict": verdict,
                "detail": detail,
                "consequence": (*verdict == "fail").then_some(situation.consequence),
            })
        };
        let [ok, warned, failed, skipped] = ["ok", "warn", "fail", "skip"].map(count);
        say(&if self.json {
            let situations = Value::from_iter(rows.iter().map(row));
            json!({ "protocol": subject.dialect.hello, "passed": failed == 0, "situations": situations })
                .to_string()
        } else {
            let summary = [
                (Audience::Match, "a match"),
                (Audience::Gui, "a GUI, beyond that"),
            ]
            .map(|(audience, whom)| {
                let tried = Vec::from_iter(rows.iter().filter(|row| row.0.audience() == audience));
                let named = |verdict| {
                    Vec::from_iter(
                        tried
                            .iter()
                            .filter(|row| row.1 == verdict)
                            .map(|row| row.0.name),
                    )
                    .join(", ")
                };
                match (named("fail"), named("skip")) {
                    _ if tried.is_empty() => String::new(),
                    (failed, _) if !failed.is_empty() => format!("For {whom}: fails {failed}\n"),
                    (_, skipped) if !skipped.is_empty() => {
                        format!("For {whom}: passes, with {skipped} skipped\n")
                    }
                    _ => format!("For {whom}: passes\n"),
                }
            });
            summary.concat()
                + &format!("{ok} ok, {warned} warnings, {failed} failed, {skipped} skipped")
        });
        Ok(failed == 0)
    }
}

fn describe(situation: &Situation, verdict: &str, detail: &str) -> String {
    let head = format!("{verdict:<5}{:<18}", situation.name);
    let detail = printable(detail).replace('\n', &format!("\n{:23}", ""));
    match verdict {
        "ok" => format!("{head}{}", situation.expected),
        "fail" => format!("{head}{detail}\n{:23}so {}", "", situation.consequence),
        _ => format!("{head}{detail}"),
    }
}
