//! A game from outside the crate: the little that it must say, and the rest made from that.

use std::fmt::Display;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use anyhow::{Context, Result, anyhow};

use crate::engine::{Abilities, Engine, GameEngine, Players};
use crate::game::{Heuristics, Move, Notation, Outcome, Rules, Side, Term, View};
use crate::games::Entry;
use crate::scene::{Colour, Editing, Ending, Party, Scene, Scenery, Shape, Viewpoint};
use crate::search::{PlainAlphaBeta, Player};

/// A position of a game for two players who move in turn.
///
/// `Default` is the start, and `Display` the board as text. `Hash` must cover all that decides how
/// the game can go on, the side to move included. The search copies a position to try a move, so
/// keep it small.
///
/// A move is a number of your choice; small ones are ordered best. A side that cannot move needs a
/// pass, which is a move like any other.
pub trait Game: Clone + Default + Display + Hash + Send + Sync + 'static {
    /// What `--game` calls it: small letters, digits, `-` and `_`.
    const NAME: &'static str;

    /// Whose turn it is. Every move must give the turn to the other side, or the search panics.
    fn side_to_move(&self) -> Side;

    /// The legal moves of an unfinished game, likeliest first. With none the search panics.
    fn moves(&self) -> Vec<u16>;

    /// Plays one of `moves`.
    fn play(&mut self, mv: u16);

    /// The result, once the game is over.
    fn outcome(&self) -> Option<Outcome>;

    /// The name of one of `moves`: one word without commas, read in either case.
    fn move_name(&self, mv: u16) -> String;

    /// The position on one line. In lists of positions, a `/` is what tells it from moves.
    fn fen(&self) -> String;

    /// The position that `fen` describes, or what is wrong with it.
    fn from_fen(fen: &str) -> Result<Self, String>;

    /// How good an unfinished position is for the side to move. A lead of 100 should mean about
    /// 73% winning chances.
    fn evaluate(&self) -> i32 {
        0
    }
}

pub fn entry<G: Game>() -> Entry {
    Entry {
        name: G::NAME,
        summary: "the game that this program adds",
        players: 2,
        parameters: &[],
        presets: const { &[(G::NAME, G::NAME)] },
        examples: const { &[G::NAME] },
        bench_depth: TEXTBOOK_DEPTH,
        open: |_| Ok(engine::<G>()),
    }
}

pub fn engine<G: Game>() -> Box<dyn Engine> {
    GameEngine::boxed(Added::at(G::default()))
}

const TEXTBOOK_DEPTH: u32 = 4;
/// Keeps an evaluation clear of the scores that mean a result.
const MOST: i32 = 10_000;

#[derive(Clone)]
struct Added<G> {
    position: G,
    earlier: Vec<G>,
}

impl<G: Game> Added<G> {
    fn at(position: G) -> Self {
        let earlier = Vec::new();
        Self { position, earlier }
    }

    fn value(&self) -> i32 {
        self.position.evaluate().clamp(-MOST, MOST)
    }
}

impl<G: Game> Rules for Added<G> {
    type Undo = ();

    fn side_to_move(&self) -> Side {
        self.position.side_to_move()
    }

    fn for_each_move(&self, visit: impl FnMut(Move)) {
        let moves = self.position.moves();
        assert!(
            !moves.is_empty(),
            "{} has no move and no outcome in {}",
            G::NAME,
            self.fen()
        );
        moves.into_iter().map(Move).for_each(visit);
    }

    fn make(&mut self, mv: Move) {
        let mover = self.side_to_move();
        self.earlier.push(self.position.clone());
        self.position.play(mv.0);
        assert!(
            self.side_to_move() != mover,
            "a move in {} kept the turn",
            G::NAME
        );
    }

    fn undo(&mut self, _mv: Move, (): ()) {
        if let Some(before) = self.earlier.pop() {
            self.position = before;
        }
    }

    fn outcome(&self) -> Option<Outcome> {
        self.position.outcome()
    }

    fn key(&self) -> u64 {
        BuildHasherDefault::<DefaultHasher>::new().hash_one(&self.position)
    }
}

impl<G: Game> Heuristics for Added<G> {
    const SCORE_SCALE: f64 = 100.0;

    fn evaluate(&mut self) -> i32 {
        self.value()
    }

    fn terms(&mut self) -> Vec<Term> {
        vec![Term {
            name: "evaluation",
            value: self.value(),
            detail: String::new(),
        }]
    }

    fn hinted_moves(&mut self, _depth: i32, mut visit: impl FnMut(Move, i32)) {
        let mut hint = 0;
        self.for_each_move(|mv| {
            visit(mv, hint);
            hint -= 10;
        });
    }
}

impl<G: Game> Notation for Added<G> {
    fn move_name(&self, mv: Move) -> String {
        self.position.move_name(mv.0)
    }

    fn parse_move(&self, text: &str) -> Result<Move> {
        let is_named = |&mv: &Move| self.move_name(mv).eq_ignore_ascii_case(text);
        (self.legal_moves().into_iter().find(is_named)).context("it is no legal move")
    }

    fn fen(&self) -> String {
        self.position.fen()
    }

    fn with_fen(&self, fen: &str) -> Result<Self> {
        G::from_fen(fen)
            .map(Self::at)
            .map_err(|reason| anyhow!(reason))
    }
}

impl<G: Game> View for Added<G> {
    fn side_names(&self) -> [&'static str; 2] {
        ["First", "Second"]
    }

    fn diagram(&self) -> String {
        self.position.to_string().trim_end().to_owned()
    }
}

impl<G: Game> Editing for Added<G> {}

impl<G: Game> Scenery for Added<G> {
    /// The diagram, letter by letter. With no targets, every move gets a button.
    fn scene(&self, _played: &[Move], _viewpoint: &Viewpoint) -> Result<Scene> {
        let spot = |column: usize, row: usize| [0.6 * column as f32, row as f32];
        let diagram = self.diagram();
        let names = self.side_names();
        let last_column = diagram
            .lines()
            .flat_map(|line| line.chars().enumerate())
            .map(|(column, _)| column)
            .max();
        let last_row = diagram.lines().count().saturating_sub(1);
        let mut scene = Scene::spanning([0.0; 2], spot(last_column.unwrap_or(0), last_row), 1.0);
        scene.lay_board("wood", 0.3);
        for (row, line) in diagram.lines().enumerate() {
            let letters = line
                .chars()
                .enumerate()
                .filter(|(_, letter)| !letter.is_whitespace());
            letters.for_each(|(column, letter)| {
                scene.add(Shape::text("label", spot(column, row), letter, 0.8))
            });
        }
        let party = |(name, colour)| {
            Party::new(
                name,
                colour,
                Shape::disc(colour, [0.0; 2], 0.42),
                Vec::new(),
            )
        };
        scene.sides = names
            .into_iter()
            .zip([Colour::Black, Colour::White])
            .map(party)
            .collect();
        scene.result = self
            .outcome()
            .map(|outcome| Ending::new(outcome, names, ""));
        Ok(scene)
    }
}

impl<G> Abilities for Added<G> {}

impl<G: Game> Players for Added<G> {
    fn classic(&self, _bytes: usize) -> Result<Box<dyn Player<Self>>> {
        Ok(Box::new(PlainAlphaBeta::new(TEXTBOOK_DEPTH, Self::value)))
    }
}
