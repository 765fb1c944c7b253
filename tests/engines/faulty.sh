# shellcheck shell=sh
# faulty.sh FAULT PROGRAM: a sound engine behind a filter that gives it one fault.
fault=$1
shift
exec 3>&1

commands() {
  while IFS= read -r line; do
    case $fault:$line in
      illegal:go*) echo 'bestmove z9' >&3 ;;
      hang:go*) echo "info string child $(sleep 600 >/dev/null 2>&1 3>&- & echo $!)" >&3 ;;
      slow:go*) sleep 1 && echo "$line" ;;
      crash:go* | fragile:nosuchcommand) echo 'out of cheese' >&2 && return ;;
      flood:go*) yes 'info string more' >&3 ;;
      endless:go*) tr -c x x </dev/zero >&3 ;;
      twice:go*) printf '%s\n%s\n' "$line" "$line" ;;
      hasty:'go infinite' | hasty:'go ponder'*) echo 'go depth 1' ;;
      zero:'go movetime 0') echo 'go infinite' ;;
      forgetful:'position startpos moves'*) ;;
      busy:go*) echo "$line" && searching=yes ;;
      busy:isready) [ "${searching-}" ] || echo "$line" ;;
      deaf:stop | mute:uci | mute:ugi | ugi:uci | stubborn:quit) ;;
      *) echo "$line" ;;
    esac
  done
}

replies() {
  case $fault in
    options) sed -u 's/^\(option name Hash .* min\) 1 /\1 999 /' ;;
    variants) sed -u -e '/^option name Game /d' -e '/^option name Seed /d' -e 's/ var othello//' ;;
    ponder) sed -u 's/^bestmove .*/& ponder a/' ;;
    *) cat ;;
  esac
}

commands | "$@" | replies
[ "$fault" != lingering ] || sleep 600
