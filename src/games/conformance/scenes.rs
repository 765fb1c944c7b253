//! What every game's scenes must hold, so that a front end that knows no rules can play it.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{examples, in_random_play, open};
use crate::game::Outcome;
use crate::games;
use crate::scene::svg;
use crate::scene::{Figure, Scene, Shape, Viewpoint};

fn presets() -> impl Iterator<Item = &'static str> {
    games::all().flat_map(|entry| entry.presets.iter().map(|preset| preset.1))
}

/// Every example through a game, and every preset for a few moves.
fn in_scenes(check: impl Fn(&str, &mut dyn crate::engine::Engine, &Scene)) {
    let examples = examples(1).map(|spec| (spec, 3));
    for (spec, stride) in examples.chain(presets().map(|spec| (spec, 70))) {
        in_random_play(spec, 1, stride, |engine| {
            for flip in [false, true] {
                let viewpoint = Viewpoint {
                    flip,
                    ..Viewpoint::default()
                };
                let scene = engine.scene(&viewpoint).unwrap();
                check(spec, engine.as_mut(), &scene);
            }
        });
    }
}

#[test]
fn the_legal_targets_and_the_buttons_are_exactly_the_legal_moves() {
    in_scenes(|spec, engine, scene| {
        let (legal, illegal): (Vec<_>, Vec<_>) = scene.targets.iter().partition(|at| at.legal);
        let offered = legal
            .iter()
            .map(|target| &target.name)
            .chain(&scene.buttons);
        let moves = engine.legal_moves();
        assert_eq!(
            BTreeSet::from_iter(offered),
            BTreeSet::from_iter(&moves),
            "{spec}"
        );
        assert!(scene.buttons.iter().all(|name| name == "pass"), "{spec}");
        assert!(
            legal.iter().all(|target| !target.preview.is_empty()),
            "{spec}"
        );
        for target in illegal {
            assert!(engine.play(&target.name).is_err(), "{spec} {}", target.name);
        }
    });
}

#[test]
fn a_scene_agrees_with_the_rules_is_styled_and_stays_within_its_bounds() {
    in_scenes(|spec, engine, scene| {
        let winner = engine.outcome().map(|outcome| match outcome {
            Outcome::Win(side) => Some(side.index()),
            Outcome::Draw => None,
        });
        assert_eq!(
            scene.result.as_ref().map(|ending| ending.winner),
            winner,
            "{spec}"
        );
        let players = games::find(&spec.parse().unwrap()).unwrap().players;
        assert_eq!(scene.sides.len(), usize::from(players), "{spec}");
        assert!(!scene.rules.is_empty(), "{spec}");

        assert_styled(scene.shapes.iter());
        let [left, top, width, height] = scene.bounds;
        let targets = scene.targets.iter().filter(|target| target.legal);
        let placed =
            (scene.shapes.iter()).filter(|shape| !matches!(shape.figure, Figure::Path { .. }));
        for [x, y] in targets
            .map(|target| target.at)
            .chain(placed.map(|shape| shape.at))
        {
            let is_inside = (left..left + width).contains(&x) && (top..top + height).contains(&y);
            assert!(is_inside, "{spec}: {x}, {y} is outside {:?}", scene.bounds);
        }

        let pieces = scene
            .shapes
            .iter()
            .filter_map(|shape| shape.identity.as_ref());
        let ids = Vec::from_iter(pieces.map(|identity| &identity.id));
        assert_eq!(BTreeSet::from_iter(&ids).len(), ids.len(), "{spec}");
    });
}

fn assert_styled<'a>(shapes: impl Iterator<Item = &'a Shape>) {
    let mut open = Vec::from_iter(shapes);
    let mut used = BTreeSet::new();
    while let Some(shape) = open.pop() {
        match &shape.figure {
            Figure::Group { parts } => open.extend(parts),
            _ => used.extend([&shape.class]),
        }
    }
    let words = svg::STYLES.split([' ', ',', '\n']);
    let selectors = Vec::from_iter(words.filter_map(|word| word.strip_prefix('.')));
    for class in used {
        let fits = |selector: &&str| {
            selector
                .split('.')
                .all(|name| class.split(' ').any(|part| part == name))
        };
        assert!(
            selectors.iter().any(fits),
            "board.css has no rule for '{class}'"
        );
    }
}

#[test]
fn every_layer_and_tour_changes_the_scene_and_is_styled() {
    for spec in games::all().map(|entry| entry.presets[0].1) {
        let mut engine = open(spec);
        for _ in 0..3 {
            let moves = engine.legal_moves();
            moves
                .get(moves.len() / 2)
                .map(|name| engine.play(name).unwrap());
        }
        let look = |words: String| {
            let scene = engine.scene(&words.parse().unwrap()).unwrap();
            let previews = scene.targets.iter().flat_map(|target| &target.preview);
            assert_styled(scene.shapes.iter().chain(previews));
            scene
        };
        let json = |scene: &Scene| -> Value { serde_json::to_value(scene).unwrap() };
        let plain = look(String::new());
        let layers = plain
            .layers
            .iter()
            .map(|layer| format!("show={}", layer.name));
        for words in layers.chain(plain.tours.iter().map(|tour| format!("tour={}", tour.name))) {
            assert!(json(&look(words.clone())) != json(&plain), "{spec} {words}");
        }
    }
}
