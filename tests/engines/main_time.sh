# shellcheck shell=sh
# main_time.sh PROGRAM: an Othello engine over GTP that reads a clock as Edax does. Where the clock has
# overtime, it takes the main time for each move, whatever time_left says.
exec 3>&1
think=0
while IFS= read -r line; do
  case $line in
    'time_settings '*' 0') think=0 ;;
    'time_settings '*) think=${line#* } && think=${think%% *} ;;
    genmove*) sleep "$think" ;;
    list_commands) printf '= play\ngenmove\ntime_settings\ntime_left\n\n' >&3 && continue ;;
  esac
  echo "$line"
done | "$1" gtp --game othello --nodes 10 --hash 1
