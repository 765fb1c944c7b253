# shellcheck shell=bash
# The manual: every link leads somewhere, and every flag that it names exists.
apt_install python3
python3 scripts/check-docs.py "$ANYPLY"
