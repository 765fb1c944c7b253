# shellcheck shell=bash
# Matches against two GTP engines, and job arrays on a Slurm of one node.
apt_install gnugo grhino jq slurmctld slurmd slurm-client
if has_data "arena: the table of match statistics"; then
  cmp "$DATA/match-statistics.tsv" tests/data/match-statistics.tsv
fi

finishes_cleanly() {
  "$ANYPLY" match --engine nodes=500 "$@" --rounds 1 --json |
    jq -e '.games == 2 and all(.engines[]; .faults == {})'
}
finishes_cleanly --game othello --engine proto=gtp cmd=gtp-rhino 'args=-l 1 -b 0'
finishes_cleanly --game go:size=9 --engine proto=gtp cmd=gnugo st=1 timemargin=20000 \
  'args=--mode gtp --level 0 --chinese-rules --capture-all-dead --positional-superko'

# GNU Go as it comes leaves dead stones on the board. Its own count of each game names the winner.
gnugo=(proto=gtp cmd=gnugo 'args=--mode gtp --level 1 --chinese-rules --positional-superko --never-resign --seed 1')
"$ANYPLY" match --game go:size=9 --engine "${gnugo[@]}" --engine "${gnugo[@]}" --rounds 2 --out "$SCRATCH/go.jsonl"
jq -se 'any(.termination == "dead stones")' "$SCRATCH/go.jsonl"
jq -r 'select(.number) | [.result, .moves[]] | join(" ")' "$SCRATCH/go.jsonl" | while read -r result moves; do
  count=$({
    printf 'boardsize 9\nkomi 7.5\n'
    xargs printf 'play black %s\nplay white %s\n' <<<"$moves"
    echo final_score
  } | gnugo --mode gtp --chinese-rules | grep -o '[BW]+')
  [[ $count$result == B+1-0 || $count$result == W+0-1 ]]
done
finishes_cleanly --game go:size=9,handicap=4,komi=0.5 --engine "${gnugo[@]}" --log "$SCRATCH/handicap.log"
grep -q '< set_free_handicap c7 g7 c3 g3' "$SCRATCH/handicap.log"

cluster=$SCRATCH/slurm
mkdir -p "$cluster"
export SLURM_CONF=$cluster/slurm.conf
cat >"$SLURM_CONF" <<END
ClusterName=check
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmctldPort=26817
SlurmdPort=26818
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
AuthType=auth/none
CredType=cred/none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MaxArraySize=4
SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
StateSaveLocation=$cluster/state
SlurmdSpoolDir=$cluster/spool
SlurmctldPidFile=$cluster/slurmctld.pid
SlurmdPidFile=$cluster/slurmd.pid
NodeName=$(hostname -s) NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=ALL Default=YES
END
/usr/sbin/slurmctld -D >"$cluster/daemons.log" 2>&1 &
daemons=($!)
/usr/sbin/slurmd -D >>"$cluster/daemons.log" 2>&1 &
daemons+=($!)
trap 'kill "${daemons[@]}"; wait' EXIT

await() {
  for _ in {1..200}; do
    "$@" && return
    sleep 0.2
  done
  cat "$cluster/daemons.log" "$cluster"/match/*.log
  return 1
}
node_is_idle() { [[ $(sinfo -h -o %t 2>/dev/null) == idle ]]; }
queue_is_empty() { [[ -z $(squeue -h) ]]; }
games() { jq -cS 'select(.number) | del(.notes[].ms, .date)' "$@" | sort; }

# shellcheck disable=SC2016 # The name shows that no shell reads the arguments.
match=(--engine 'name=a $(b) "c"' nodes=2000 --engine nodes=500 --each option.Hash=1 --rounds 20)
await node_is_idle
scripts/slurm-match 4 "$cluster/match" --time=5 --array=1-4%2 -- "${match[@]}"
await queue_is_empty
"$ANYPLY" match "${match[@]}" --out "$cluster/whole.jsonl" 2>/dev/null | diff - "$cluster/match/report.txt"
diff <(games "$cluster/whole.jsonl") <(games "$cluster"/match/shard-*.jsonl)
cat "$cluster/match/report.txt"

selfplay=(selfplay --game 'go:size=4' --games 12 --nodes 4)
scripts/slurm-match 2 "$cluster/data" --time=5 -- "${selfplay[@]}"
await queue_is_empty
"$ANYPLY" "${selfplay[@]}" --shard 2/2 --out "$cluster/second.games"
cmp "$cluster/second.games" "$cluster/data/shard-2.games"
"$ANYPLY" train --game go --data "$cluster"/data/shard-*.games --minutes 0.01 --rounds 0 --json \
  --out "$cluster/network" | jq -e '.games == 12'
