# shellcheck shell=bash
# Go against outside references: GNU Go's captures, other programs' records, Sabaki's GTP client.
apt_install gnugo python3
python3 scripts/check-go.py captures "$ANYPLY" "gnugo --mode gtp"
if has_data "go: other programs' SGF records"; then
  python3 scripts/check-go.py sgf "$ANYPLY" "$DATA/sgf"
fi

npm_install @sabaki/gtp
node scripts/check-sabaki.cjs "$ANYPLY"
