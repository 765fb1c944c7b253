# shellcheck shell=bash
# The FFO endgame problems: the best score of the quicker ones, and every move's score in the first set.
problems=$DATA/othello
solve() { "$ANYPLY" solve --game othello "$@"; }

solve --check "$problems/fforum-1-19.obf" >/dev/null
head -n 14 "$problems/fforum-20-39.obf" | solve --check --threads 2 >/dev/null
head -n 3 "$problems/fforum-40-59.obf" | solve --check >/dev/null

move_scores() { grep -noiE '[a-h][1-8]:[-+]?[0-9]+' | tr -d + | tr '[:upper:]' '[:lower:]' | sort; }
diff <(solve --all-moves "$problems/fforum-1-19.obf" | move_scores) <(move_scores <"$problems/fforum-1-19.obf")
