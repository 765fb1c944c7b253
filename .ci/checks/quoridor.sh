# shellcheck shell=bash
# Quoridor's legal moves against OpenSpiel's.
pip_install open_spiel
python scripts/quoridor-open-spiel.py "$ANYPLY"
