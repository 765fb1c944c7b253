# shellcheck shell=sh
# gtp.sh COMMANDS DELAY MOVE...: a GTP engine that lists COMMANDS, and plays the MOVEs in each game.
known=$1
delay=$2
shift 2
script=$*
while read -r command _; do
  reply=
  case $command in
    list_commands) reply=$(echo "play,genmove,$known" | tr , '\n') ;;
    clear_board) left="$script resign" ;;
    genmove) sleep "$delay" && reply=${left%% *} && left=${left#* } ;;
  esac
  printf '= %s\r\n\r\n' "$reply"
done
