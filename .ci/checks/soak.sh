# shellcheck shell=bash
# Random commands on a stack as small as Windows gives, and the portable code on a CPU without AVX2.
apt_install procps qemu-user
(ulimit -s 1024 && scripts/soak.py "$ANYPLY")

[[ $(uname -m) == x86_64 ]] || exit 0
nodes() { "$@" bench --json | python3 -c 'import json, sys; print(json.load(sys.stdin)["nodes"])'; }
native=$(nodes "$ANYPLY")
[[ $(nodes qemu-x86_64 -cpu Nehalem "$ANYPLY") == "$native" ]]
has_data "soak: solved positions without AVX2" || exit 0
head -n 100 "$DATA/connect4/Test_L2_R1" | qemu-x86_64 -cpu Nehalem "$ANYPLY" solve --check >/dev/null
head -n 5 "$DATA/othello/fforum-1-19.obf" | qemu-x86_64 -cpu Nehalem "$ANYPLY" solve --game othello --check >/dev/null
