#!/bin/sh
# Lints and type-checks the oracle's Python and JavaScript. The linters are
# installed into the cache on first use; this needs python3 and npm.
set -eu

python_tools="ruff==0.17.8 mypy==2.5.0"
node_tools="eslint@9.39.1 @eslint/js@9.39.1 typescript@5.9.3 @types/node@20.19.25"

scripts=$(cd "$(dirname "$0")/internal/oracle/scripts" && pwd)
cache=${LSPBRIDGE_CACHE_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/lspbridge}
tools=$cache/bench-linters/$(echo "$python_tools $node_tools" | cksum | cut -d' ' -f1)
mkdir -p "$tools"
cd "$tools"

if [ ! -e installed ]; then
	python3 -m venv venv
	# shellcheck disable=SC2086 # each list is several arguments
	venv/bin/python -m pip install --quiet $python_tools
	# shellcheck disable=SC2086
	npm install --prefix . --silent --ignore-scripts --no-audit --no-fund $node_tools
	touch installed
fi

venv/bin/ruff check --no-cache "$scripts"
venv/bin/ruff format --no-cache --diff "$scripts"
venv/bin/mypy --strict --python-version 3.10 "$scripts"

# Node finds packages above the importing file, so check a copy beside them.
copy=$(mktemp -d "$PWD/copy.XXXXXX")
trap 'rm -rf "$copy"' EXIT
cp "$scripts"/*.cjs "$scripts"/eslint.config.mjs "$copy"
cd "$copy"
../node_modules/.bin/eslint --max-warnings 0 .
../node_modules/.bin/tsc --noEmit --allowJs --checkJs --strict --skipLibCheck --target es2022 --module node16 ./*.cjs
