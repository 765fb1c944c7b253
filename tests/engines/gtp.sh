# shellcheck shell=sh
# gtp.sh COMMANDS DELAY MOVE...: a GTP engine that lists COMMANDS, and plays the MOVEs in each game.
# It takes the stones in $DEAD for dead, and captures them with the moves in $CLEANUP.
known=$1
delay=$2
shift 2
script=$*
while read -r command _; do
  reply=
  case $command in
    list_commands) reply=$(echo "play,genmove,$known" | tr , '\n') ;;
    kata-list_time_settings) reply='none fischer' ;;
    clear_board) left="$script resign" captures="${CLEANUP:-pass} pass" dead=${DEAD-} ;;
    genmove) sleep "$delay" && reply=${left%% *} && left=${left#* } ;;
    kgs-genmove_cleanup) reply=${captures%% *} captures=${captures#* } dead= ;;
    final_status_list) reply=$dead ;;
  esac
  printf '= %s\r\n\r\n' "$reply"
done
