# shellcheck shell=bash
# Pascal Pons's solved positions, the empty boards, and a client written elsewhere.
if has_data "connect4: Pascal Pons's solved positions"; then
  for set in L3_R1 L2_R1 L2_R2 L1_R1; do
    "$ANYPLY" solve --no-book --check "$DATA/connect4/Test_$set" >/dev/null
  done
  head -n 300 "$DATA/connect4/Test_L1_R2" | "$ANYPLY" solve --no-book --check >/dev/null
  head -n 30 "$DATA/connect4/Test_L1_R3" | "$ANYPLY" solve --no-book --check --threads 2 >/dev/null
  cat "$DATA"/connect4/Test_L1_R? | awk 'length($1) <= 8' | "$ANYPLY" solve --check >/dev/null
fi
scripts/check-solved '^connect4'

npm_install node-uci
moves=$(timeout 60 node .ci/checks/node-uci.cjs)
echo "node-uci played: $moves"
[[ $(printf 'position startpos moves %s\nquery gameover\n' "$moves" | "$ANYPLY") == "response true" ]]
