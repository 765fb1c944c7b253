# shellcheck shell=bash
# KataGo's networks give the same outputs in anyply as in KataGo. conda-forge's package holds both
# the program and networks of versions 8 and 15.
if ! command -v micromamba >/dev/null; then
  echo "katago: the comparison with KataGo (micromamba is missing)" >>"$SCRATCH/left-out"
  exit
fi
micromamba create -q -y -p "$SCRATCH/katago" -c conda-forge 'katago=1.16.4=cpu*'
compare() { python3 scripts/check-katago.py outputs "$ANYPLY" "$SCRATCH/katago/bin/katago" "$@"; }
small=$SCRATCH/katago/etc/conda/test-files/katago/0/cpp/tests/models
compare "$small"/g170-b6c96-*.txt.gz 1000
compare "$SCRATCH"/katago/var/katago/weights/kata1-b28c512nbt-*.bin.gz 30
