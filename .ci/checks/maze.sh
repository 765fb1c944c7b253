# shellcheck shell=bash
# The published mazes, the largest size, the drawings as other programs see them, and the race.
apt_install time libxml2-utils

if has_data "maze: the Moving AI and micromouse mazes"; then
  "$ANYPLY" maze scen "$DATA/maze/arena.map.scen" | grep '^160 of 160 '
  "$ANYPLY" maze scen "$DATA/maze/maze512-32-9.map.scen" | grep '^8010 of 8010 '
  "$ANYPLY" maze route "$DATA/maze/example1.num" | grep -x 'length 84'
  "$ANYPLY" maze route "$DATA/maze/example2.num" | grep -x 'length 26'
  cmp "$DATA/maze/lab.txt" src/games/maze/lab.txt
  "$ANYPLY" maze route --svg "$DATA/maze/example1.num" | xmllint --noout -
fi

# `script` gives the robots a terminal.
script -qec "stty cols 60 rows 8; '$ANYPLY' maze explore --robot remembering,flood-fill --delay 1" \
  "$SCRATCH/screen" </dev/null >/dev/null
grep -q '@.*@' "$SCRATCH/screen"
grep 'shortest route of 23 steps' "$SCRATCH/screen"

# A small stack shows that nothing recurses.
"$ANYPLY" maze generate --size 10001 >"$SCRATCH/large"
(ulimit -s 256 && /usr/bin/time -f %M -o "$SCRATCH/peak" "$ANYPLY" maze route "$SCRATCH/large") | grep '^length'
rm "$SCRATCH/large"
echo "peak memory: $(<"$SCRATCH/peak") KiB"
(($(<"$SCRATCH/peak") * 1024 < 8 * 10001 * 10001))

# A fifth of the benchmark, by nodes so that the machine's load cannot decide it.
scripts/race-mazes.py --anyply "$ANYPLY" --mazes 10 --limit nodes=5000 --at-least 80
