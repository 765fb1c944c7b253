# shellcheck shell=bash
# Random commands on a stack as small as Windows gives, and the portable code on a CPU without AVX2.
apt_install procps qemu-user
(ulimit -s 1024 && scripts/soak.py "$ANYPLY")

[[ $(uname -m) == x86_64 ]] || exit 0
# Go's bench would take minutes when emulated, and its count says nothing of the network.
games=$("$ANYPLY" games --json | python3 -c 'import json, sys; print(*(game["name"] for game in json.load(sys.stdin)))')
searches() {
  for game in $games; do
    [[ $game == go ]] || "$@" bench --game "$game" | awk 'END { print $1, $2 }'
  done
  "$@" --game go:size=7 <<<'go nodes 30' | grep -v '^info depth'
}
native=$(searches "$ANYPLY")
[[ $native == *nodes*visits* && $(searches qemu-x86_64 -cpu Nehalem "$ANYPLY") == "$native" ]]
has_data "soak: solved positions without AVX2" || exit 0
head -n 100 "$DATA/connect4/Test_L2_R1" | qemu-x86_64 -cpu Nehalem "$ANYPLY" solve --check >/dev/null
head -n 5 "$DATA/othello/fforum-1-19.obf" | qemu-x86_64 -cpu Nehalem "$ANYPLY" solve --game othello --check >/dev/null
