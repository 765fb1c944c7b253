# shellcheck shell=bash
# Go against outside references: GNU Go's captures and scores, other programs' records, Sabaki's GTP client.
apt_install gnugo python3
python3 scripts/check-go.py captures "$ANYPLY" "gnugo --mode gtp"
pip_install sgfmill==1.1.1
python3 scripts/check-records.py scores "$ANYPLY" gnugo 8
if has_data "go: other programs' SGF records, and the endings of real games"; then
  python3 scripts/check-go.py endings "$ANYPLY" "$DATA/go-endings" 14
  python3 scripts/check-go.py sgf "$ANYPLY" "$DATA/sgf"
  python3 scripts/check-records.py gtp "$ANYPLY" "$DATA/sgf"
  "$ANYPLY" analyze "$DATA/sgf" --nodes 2 --out "$SCRATCH/reviews" >/dev/null
  python3 scripts/check-records.py reviews "$DATA/sgf" "$SCRATCH/reviews"
fi

npm_install @sabaki/gtp
node scripts/check-sabaki.cjs "$ANYPLY"
