# shellcheck shell=sh
# hill.sh PROGRAM: an engine that is at its best with Width 70 and Height 20. The further off they
# are, the more of its games it plays at random.
width=40 height=50 seed=0
while IFS= read -r line; do
  case $line in
    'setoption name Width value '*) width=${line##* } ;;
    'setoption name Height value '*) height=${line##* } ;;
    'setoption name Seed value '*) seed=${line##* } && echo "$line" ;;
    ucinewgame)
      across=$((width - 70)) down=$((height - 20)) strategy=alphabeta
      [ $((seed % 70)) -ge $((${across#-} + ${down#-})) ] || strategy=random
      printf 'setoption name Strategy value %s\nucinewgame\n' "$strategy"
      ;;
    *) echo "$line" ;;
  esac
done | "$@" | sed -u -e '/^uciok/i option name Width type spin default 40 min 0 max 100' \
  -e '/^uciok/i option name Height type spin default 50 min 0 max 100'
