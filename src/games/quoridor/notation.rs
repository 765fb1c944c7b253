//! Moves and positions as text, with error messages that explain why one is illegal.

use anyhow::{Context, Result, anyhow, bail, ensure};
use nom::branch::alt;
use nom::character::complete::{char, one_of, satisfy, space0, u16 as count, u32 as number};
use nom::combinator::{all_consuming, opt};
use nom::multi::many0;
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

use super::board::{Squares, Wall, Walls};
use super::position::{Action, Pawns, Position};
use super::rules::Quoridor;
use crate::game::{Move, Notation, Rules, Side, file_letter, without_move_number};
use crate::io::input::quoted;

const DRAWN_GAME: &str = "1/2-1/2";
/// What a pasted game holds besides moves and their numbers.
const FILLERS: [&str; 6] = ["1-0", "0-1", DRAWN_GAME, "*", "...", "…"];

pub fn side_name(side: Side) -> &'static str {
    ["White", "Black"][side.index()]
}

pub fn square_name<W: Squares>(square: u32) -> String {
    format!(
        "{}{}",
        file_letter(square % W::STRIDE),
        square / W::STRIDE + 1
    )
}

fn wall_name<W: Squares>(wall: Wall) -> String {
    square_name::<W>(wall.slot) + if wall.vertical { "v" } else { "h" }
}

/// A file from 0 and a rank from 1, which need not be on the board.
type Coordinates = (u32, u32);

fn coordinates(input: &str) -> IResult<&str, Coordinates> {
    let file = satisfy(|letter| letter.is_ascii_lowercase());
    (file.map(|letter| letter as u32 - 'a' as u32), number).parse(input)
}

/// A field of a fen: any number of `item`, or `-` for none.
fn list<'a, T>(
    field: &'a str,
    item: impl Parser<&'a str, Output = T, Error = nom::error::Error<&'a str>>,
) -> Option<Vec<T>> {
    let items = many0(delimited(space0, item, space0));
    let parsed = all_consuming(preceded(opt(char('-')), items)).parse(field);
    parsed
        .ok()
        .map(|(_, items)| items)
        .filter(|items: &Vec<T>| items.is_empty() || !field.starts_with('-'))
}

fn pair<T>(items: Option<Vec<T>>) -> Option<[T; 2]> {
    items?.try_into().ok()
}

impl<W: Squares> Quoridor<W> {
    /// The bit of a square within the rectangle `area`, which starts at a1.
    fn locate(area: W, (file, rank): Coordinates, what: &str) -> Result<u32> {
        let inside = file < W::STRIDE && (1..=W::STRIDE).contains(&rank);
        let square = inside.then(|| (rank - 1) * W::STRIDE + file);
        square.filter(|&square| area.has(square)).with_context(|| {
            let last = square_name::<W>(area.indices().last().unwrap_or(0));
            let name = file_letter(file);
            format!("{name}{rank} is off the board; {what} run from a1 to {last}")
        })
    }

    fn ranks(&self) -> u32 {
        self.board.squares.indices().last().unwrap_or(0) / W::STRIDE + 1
    }

    /// The name of a step or a wall, with the ranks counted from the other side.
    pub fn mirrored_name(&self, name: &str) -> Option<String> {
        let name = name.to_ascii_lowercase();
        let (direction, (file, rank)) = coordinates(&name).ok()?;
        let rank = (self.ranks() + u32::from(direction.is_empty())).checked_sub(rank)?;
        Some(format!("{}{rank}{direction}", file_letter(file)))
    }

    /// The wall at `place`, if it fits among `walls`.
    fn fitting_wall(&self, walls: &Walls<W>, place: Coordinates, vertical: bool) -> Result<Wall> {
        let slot = Self::locate(self.board.slots, place, "walls")?;
        let wall = Wall { slot, vertical };
        let name = wall_name::<W>;
        let clashes = |other: &Wall| {
            let alone = self.board.without_walls().with(*other);
            !self.board.free_slots(&alone).has(wall)
        };
        match walls.placed.iter().find(clashes) {
            None => Ok(wall),
            Some(other) if other.vertical == vertical => {
                bail!("{} overlaps the wall {}", name(wall), name(other))
            }
            Some(other) => bail!("{} crosses the wall {}", name(wall), name(other)),
        }
    }

    fn legal_wall(&self, place: Coordinates, vertical: bool) -> Result<Action> {
        let mover = self.side_to_move();
        ensure!(
            self.position.has_walls(mover),
            "{} has no walls left",
            side_name(mover)
        );
        let wall = self.fitting_wall(&self.position.walls, place, vertical)?;
        match self.position.sealed_by(&self.board, wall) {
            Some(side) => bail!("it would seal off {}'s pawn", side_name(side)),
            None => Ok(Action::Place(wall)),
        }
    }

    fn legal_step(&self, place: Coordinates) -> Result<Action> {
        let square = Self::locate(self.board.squares, place, "squares")?;
        if self.position.destinations(&self.board).has(square) {
            return Ok(Action::Step(square));
        }
        let mover = self.side_to_move();
        let (own, other) = (self.position.pawn(mover), self.position.pawn(mover.other()));
        let open = self.board.without_walls();
        let beside = |one: u32, another: u32| open.neighbours(W::bit(one)).has(another);
        let from = square_name::<W>(own);
        let mirror = (place.0, self.ranks() + 1 - place.1);
        let is_mirrored = self.board.goal(mover.other()).has(own)
            && !open.neighbours(W::bit(own)).has(square)
            && Self::locate(self.position.destinations(&self.board), mirror, "squares").is_ok();
        ensure!(
            !is_mirrored || square == own,
            "it is more than a step from {from}; the ranks may be mirrored, as OpenSpiel counts them from the other side"
        );
        ensure!(square != own, "the pawn is already on {from}");
        ensure!(square != other, "the other pawn stands there");
        ensure!(
            !beside(own, square),
            "the step from {from} is blocked by a wall"
        );
        ensure!(
            beside(own, other) && beside(other, square),
            "it is more than a step from {from}"
        );
        ensure!(self.board.jumps, "pawns do not jump in this game");
        let around = self.position.walls.neighbours(W::bit(other));
        ensure!(
            around.has(own) && around.has(square),
            "the jump from {from} is blocked by a wall"
        );
        bail!("a jump goes sideways only with a wall or the edge behind the other pawn")
    }

    fn read_walls(&self, fields: [&str; 2]) -> Result<Walls<W>> {
        let mut walls = self.board.without_walls();
        for (field, vertical) in fields.into_iter().zip([false, true]) {
            let places = list(field, coordinates).with_context(|| {
                format!("expected walls such as c3 e3, or -, not {}", quoted(field))
            })?;
            for place in places {
                walls = walls.with(self.fitting_wall(&walls, place, vertical)?);
            }
        }
        Ok(walls)
    }

    fn read_pawns(&self, squares: &str, mover: &str) -> Result<Pawns> {
        let [white, black] = pair(list(squares, coordinates))
            .with_context(|| format!("expected two pawns such as e1 e9, not {}", quoted(squares)))?
            .map(|place| Self::locate(self.board.squares, place, "squares"));
        Ok(Pawns {
            squares: [white? as u8, black? as u8],
            mover: match mover {
                "1" | "w" => Side::First,
                "2" | "b" => Side::Second,
                _ => bail!("expected 1 or 2 to move, not {}", quoted(mover)),
            },
        })
    }

    fn check_possible(&self, position: &Position<W>) -> Result<()> {
        let board = &self.board;
        let mover = position.pawns.mover;
        ensure!(
            position.pawn(mover) != position.pawn(mover.other()),
            "both pawns are on {}",
            square_name::<W>(position.pawn(mover))
        );
        ensure!(
            !position.has_arrived(board, mover),
            "{} is to move, but has already won",
            side_name(mover)
        );
        let each = u32::from(board.walls_each);
        let placed = position.walls.placed.count();
        let [white, black] = position.in_hand.map(u32::from);
        ensure!(
            white.max(black) <= each && placed + white + black <= 2 * each,
            "too many walls: {placed} placed and {white} and {black} in hand, but each side has {each}"
        );
        for side in Side::BOTH {
            let path = position
                .walls
                .distance(position.pawn(side), board.goal(side));
            ensure!(path.is_some(), "{}'s pawn is sealed off", side_name(side));
        }
        Ok(())
    }
}

impl<W: Squares> Notation for Quoridor<W> {
    fn move_name(&self, mv: Move) -> String {
        match mv.into() {
            Action::Step(square) => square_name::<W>(square),
            Action::Place(wall) => wall_name::<W>(wall),
            Action::Pass => "pass".to_owned(),
        }
    }

    fn has_fixed_names(&self) -> bool {
        true
    }

    fn parse_move(&self, text: &str) -> Result<Move> {
        let text = text.to_ascii_lowercase();
        if text == "pass" {
            let pass = self.implied_pass();
            return pass.context("passing is legal only with no other move");
        }
        // Some sites write a wall's direction first, as in `he3`.
        let prefixed =
            (one_of("hv"), coordinates).map(|(direction, place)| (place, Some(direction)));
        let (_, (place, direction)) =
            all_consuming(alt((prefixed, (coordinates, opt(one_of("hv"))))))
                .parse(&text)
                .map_err(|_| {
                    anyhow!("expected a square such as b2, or a wall such as b2h or b2v")
                })?;
        let action = match direction {
            Some(direction) => self.legal_wall(place, direction == 'v'),
            None => self.legal_step(place),
        };
        action.map(Move::from)
    }

    fn split_moves<'a>(&self, word: &'a str) -> Vec<&'a str> {
        let names = word.split(';').filter(|word| !FILLERS.contains(word));
        let names = names.filter_map(without_move_number);
        names.map(without_comment_marks).collect()
    }

    fn implied_pass(&self) -> Option<Move> {
        let stuck = self.outcome().is_none()
            && !self.position.destinations(&self.board).any()
            && !self.position.legal_walls(&self.board).any();
        stuck.then(|| Action::Pass.into())
    }

    fn fen(&self) -> String {
        let position = &self.position;
        let slots = |slots: W| match slots.indices().map(square_name::<W>).collect::<String>() {
            names if names.is_empty() => "-".to_owned(),
            names => names,
        };
        format!(
            "{} / {} / {} {} / {} {} / {}",
            slots(position.walls.placed.horizontal),
            slots(position.walls.placed.vertical),
            square_name::<W>(position.pawn(Side::First)),
            square_name::<W>(position.pawn(Side::Second)),
            position.in_hand[0],
            position.in_hand[1],
            self.side_to_move().index() + 1
        )
    }

    fn with_fen(&self, fen: &str) -> Result<Self> {
        let fen = fen.to_ascii_lowercase();
        let fields: Vec<&str> = fen.split('/').map(str::trim).collect();
        let [horizontal, vertical, pawns, in_hand, mover] = fields[..] else {
            bail!(
                "expected horizontal walls / vertical walls / pawns / walls in hand / side to move"
            );
        };
        let position = Position::new(
            self.read_walls([horizontal, vertical])?,
            self.read_pawns(pawns, mover)?,
            pair(list(in_hand, count)).with_context(|| {
                format!(
                    "expected two counts of walls in hand, not {}",
                    quoted(in_hand)
                )
            })?,
        );
        self.check_possible(&position)?;
        let mut game = Self::new(self.board, position);
        game.evaluator.clone_from(&self.evaluator);
        Ok(game)
    }

    fn looks_like_fen(&self, text: &str) -> bool {
        text.trim_end_matches(DRAWN_GAME).contains('/')
    }
}

/// Strips annotations: `e3h!?` becomes `e3h`.
fn without_comment_marks(word: &str) -> &str {
    match word.trim_end_matches(['!', '?']) {
        "" => word,
        name => name,
    }
}
