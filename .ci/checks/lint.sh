# shellcheck shell=bash
# The linters and type checkers of the languages other than Rust.
apt_install shellcheck
mapfile -t shell < <(git grep -lE '^(#!/usr/bin/env bash|# shellcheck shell=)')
shellcheck "${shell[@]}"

pip_install ruff mypy
mapfile -t python < <(git ls-files '*.py')
ruff check --no-cache --select E,F,W,B,I,UP --line-length 100 "${python[@]}"
ruff format --no-cache --check --line-length 100 "${python[@]}"
mypy --strict --ignore-missing-imports --cache-dir "$SCRATCH/mypy" scripts/*.py

npm_install oxlint
mapfile -t javascript < <(git ls-files '*.js' '*.cjs' '*.mjs' '*.ts')
"$NODE_PATH/.bin/oxlint" --deny-warnings "${javascript[@]}"
# The linter goes by a file's ending.
cp scripts/build-web "$SCRATCH/build-web.cjs"
"$NODE_PATH/.bin/oxlint" --deny-warnings "$SCRATCH/build-web.cjs"
