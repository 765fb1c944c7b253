# shellcheck shell=bash
# The browser's board: the types of its modules, and games played in Chromium and Firefox.
apt_install chromium firefox-esr fonts-dejavu-core libxml2-utils
npm_install playwright-core@1.64.1 puppeteer-core@24.43.1 typescript@7.1.2
"$NODE_PATH/.bin/tsc" --project src/gui/page
if has_data "gui: other programs' SGF records"; then
  export RECORDS=$DATA/sgf RECORD_COPIES=$SCRATCH/record-copies
  mkdir -p "$RECORD_COPIES"
fi
export REVIEWS=$SCRATCH/page-reviews
mkdir -p "$REVIEWS"
node --test-reporter=spec tests/browser/main.cjs
pip_install sgfmill==1.1.1
python3 scripts/check-records.py reviews "$DATA/sgf" "$REVIEWS"
if [[ -v RECORDS ]]; then
  python3 scripts/check-records.py kept "$RECORDS" "$RECORD_COPIES"
fi

"$ANYPLY" games --json | node -p 'JSON.parse(fs.readFileSync(0)).flatMap((game) => game.examples).join("\n")' |
  while read -r game; do
    "$ANYPLY" render --game "$game" | xmllint --noout -
  done
