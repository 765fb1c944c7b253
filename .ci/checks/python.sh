# shellcheck shell=bash
# The wheel, installed outside the repository: its tests, its examples, and its types.
pip_install maturin mypy open_spiel pytest
# With this profile the wheel reuses the tests' build of the library.
maturin build --locked --profile dev --out "$SCRATCH/wheels"
pip_install --force-reinstall "$SCRATCH"/wheels/anyply-*.whl
repository=$PWD
cd "$SCRATCH" || exit
pytest -q -p no:cacheprovider "$repository/tests/python"
python3 -m mypy.stubtest anyply._anyply
mypy --strict --ignore-missing-imports "$repository"/{src/api/python/anyply,scripts/compare-open-spiel.py} \
  "$repository"/docs/examples/{open_spiel_bot,label_positions}.py
