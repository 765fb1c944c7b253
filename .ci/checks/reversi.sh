# shellcheck shell=bash
# The FFO endgame problems: the best score of 1 to 44, and every move's score in 1 to 19.
has_data "reversi: the FFO endgame problems" || exit 0
problems=$DATA/othello
solve() { "$ANYPLY" solve --game othello "$@"; }

solve --check "$problems/fforum-1-19.obf" >/dev/null
solve --check --threads 2 "$problems/fforum-20-39.obf" >/dev/null
head -n 5 "$problems/fforum-40-59.obf" | solve --check >/dev/null

move_scores() { grep -noiE '[a-h][1-8]:[-+]?[0-9]+' | tr -d + | tr '[:upper:]' '[:lower:]' | sort; }
diff <(solve --all-moves "$problems/fforum-1-19.obf" | move_scores) <(move_scores <"$problems/fforum-1-19.obf")
