use crate::support::check_perft;

#[test]
fn perft_matches_the_reference() {
    check_perft(&["hexreversi", "othello"]);
}
