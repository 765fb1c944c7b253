# shellcheck shell=bash
# The starter bot, a league of Python bots that grows, and its page in Chromium.
apt_install chromium fonts-dejavu-core jq python3
npm_install playwright-core@1.64.1 typescript@7.1.2
pip_install mypy
mypy --strict --cache-dir "$SCRATCH/mypy" docs/examples/bot.py
"$NODE_PATH/.bin/tsc" --project src/arena/reporting/page

# The rules test asks for many refusals, and a backtrace for each would take most of its time.
export RUST_BACKTRACE=0
student=$PWD/tests/engines/student.py
"$ANYPLY" check docs/examples/bot.py --proto ugi --strict --timeout 10000
for game in quoridor othello go:size=5; do
  "$ANYPLY" match --game "$game" --engine cmd=docs/examples/bot.py --engine option.Strategy=random \
    --each st=0.02 timemargin=20000 --rounds 1 --json | jq -e '.games == 2 and all(.engines[]; .faults == {})'
done
fails_with() {
  local output
  ! output=$("$ANYPLY" check "${@:2}" 2>&1) && grep -- "$1" <<<"$output"
}
fails_with 'would seal off' "python3 $student sealer" --game quoridor --only rules --timeout 5000
fails_with 'flush=True' "python3 $student unflushed" --proto uci --timeout 400

league=(match --game connect4 --each nodes=200 --event 'Class of <2027>' --concurrency 2
  --out "$SCRATCH/league.jsonl" --html "$SCRATCH/league.html" --engine name=Ada cmd=docs/examples/bot.py)
for entry in Grace:searcher '<i>Linus</i>:first' Barbara:broken Ken:crash Mallory:cheat; do
  league+=(--engine "name=${entry%:*}" cmd=python3 "args=$student ${entry#*:}")
done
"$ANYPLY" "${league[@]}" --rounds 1 2>/dev/null
cp "$SCRATCH/league.jsonl" "$SCRATCH/before.jsonl"
"$ANYPLY" "${league[@]}" --engine name=Edsger cmd=python3 "args=$student searcher" --rounds 2 2>/dev/null
cmp -n "$(wc -c <"$SCRATCH/before.jsonl")" "$SCRATCH"/{before,league}.jsonl
"$ANYPLY" match --game othello --engine name=new nodes=400 --engine name=old nodes=100 --each option.Hash=1 \
  --sprt elo0=0 elo1=50 --out "$SCRATCH/test.jsonl" --html "$SCRATCH/test.html" 2>/dev/null
node --test-reporter=spec tests/browser/report.cjs
