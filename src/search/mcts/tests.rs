use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use super::evaluator::Leaf;
use super::*;
use crate::game::{Outcome, Side};
use crate::search::Signals;

/// A move takes one to three matches, and whoever takes the last one wins.
#[derive(Clone)]
struct Nim {
    matches: u16,
    mover: Side,
}

impl Rules for Nim {
    type Undo = ();

    fn side_to_move(&self) -> Side {
        self.mover
    }

    fn for_each_move(&self, visit: impl FnMut(Move)) {
        (1..=self.matches.min(3)).map(Move).for_each(visit);
    }

    fn make(&mut self, mv: Move) {
        self.matches -= mv.0;
        self.mover = self.mover.other();
    }

    fn undo(&mut self, mv: Move, (): ()) {
        self.matches += mv.0;
        self.mover = self.mover.other();
    }

    fn outcome(&self) -> Option<Outcome> {
        (self.matches == 0).then_some(Outcome::Win(self.mover.other()))
    }

    fn key(&self) -> u64 {
        self.matches.into()
    }
}

/// Knows each position's value, and notes its largest batch.
#[derive(Default)]
struct Oracle(AtomicUsize);

impl Evaluator<Nim> for Oracle {
    type Scratch = ();

    const VISITS_AS_LEAF: u32 = 0;

    fn scratch(&self, _seed: u64) {}

    fn visits_for_depth(&self, _job: &Job<'_>) -> u64 {
        501
    }

    fn longest_round(&self, _game: &Nim) -> u64 {
        100
    }

    fn batch_size(&self) -> usize {
        8
    }

    fn evaluate_batch(
        &self,
        leaves: &mut [Leaf<Nim>],
        (): &mut (),
        budget: Budget<'_>,
    ) -> Option<()> {
        self.0.fetch_max(leaves.len(), Relaxed);
        (!budget.is_interrupted()).then_some(())?;
        for leaf in leaves {
            leaf.value = self.evaluate(&mut leaf.game, &mut (), Some(&mut leaf.priors), budget);
        }
        Some(())
    }

    fn evaluate(
        &self,
        game: &mut Nim,
        (): &mut (),
        priors: Option<&mut Vec<(Move, f32)>>,
        _budget: Budget<'_>,
    ) -> Value {
        if let Some(priors) = priors {
            game.for_each_move(|mv| priors.push((mv, 1.0 / 3.0)));
        }
        Value::of_sign(
            if game.matches.is_multiple_of(4) {
                -1
            } else {
                1
            },
            0.0,
        )
    }

    fn evaluate_root(&self, _game: &Nim, job: &Job<'_>) -> (Value, Vec<(Move, f32)>) {
        let priors = job.moves.iter().map(|&mv| (mv, 1.0 / 3.0));
        (Value::of_sign(0, 0.0), priors.collect())
    }
}

#[test]
fn a_batch_that_is_given_up_leaves_no_visit_behind() {
    let game = Nim {
        matches: 42,
        mover: Side::First,
    };
    let mut search = MonteCarlo::new(Puct { large_gain: 1.0 }, Oracle::default(), 1 << 20).unwrap();
    let signals = Signals::default();
    let nodes = AtomicU64::new(0);
    let moves = game.legal_moves();
    // The stop comes with the second leaf of the second batch.
    let pulse = || {
        if nodes.load(Relaxed) == 10 {
            signals.stop();
        }
    };
    let budget = Budget::new(&signals, &nodes)
        .with_nodes(100)
        .with_pulse(&pulse);
    search.search(&game, &Job::plain(&moves, budget));
    let findings = search.findings().unwrap();
    assert_eq!(findings.visits, 1 + 8);
    assert_eq!(
        findings
            .tallies
            .iter()
            .map(|tally| tally.visits)
            .sum::<u32>(),
        8
    );
}

#[test]
fn leaves_are_evaluated_in_batches_and_every_visit_gets_its_value() {
    let game = Nim {
        matches: 42,
        mover: Side::First,
    };
    let mut search = MonteCarlo::new(Puct { large_gain: 1.0 }, Oracle::default(), 1 << 20).unwrap();
    let signals = Signals::default();
    let nodes = AtomicU64::new(0);
    let moves = game.legal_moves();
    let job = Job {
        depth: Some(1),
        ..Job::plain(&moves, Budget::new(&signals, &nodes))
    };
    let best = search.search(&game, &job).remove(0);
    assert_eq!(best.moves[0], Move(2));
    assert!(
        matches!(best.score, Score::Chances(chances) if chances > 0.55),
        "{:?}",
        best.score
    );
    assert_eq!(search.evaluator.0.load(Relaxed), 8);
    let tallies = search.findings().unwrap().tallies;
    assert_eq!(tallies.iter().map(|tally| tally.visits).sum::<u32>(), 501);
}
