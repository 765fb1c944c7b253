# shellcheck shell=bash
# Two clients of KataGo, KaTrain and KataGoAnal, each review a game through `anyply analysis`.
apt_install python3
pip_install kivy==2.3.1 pysgf==1.0.0 'chardet<6' katagoanal==0.4.0
# KaTrain's other dependencies serve its window and its sounds.
pip_install --no-deps katrain==1.20.0
python3 scripts/check-analysis.py "$ANYPLY"
