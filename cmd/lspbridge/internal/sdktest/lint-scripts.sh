#!/bin/sh
# Lints the SDK client scripts and type-checks them against the pinned SDKs. The
# tools are installed into the cache on first use; this needs python3 and npm.
set -eu

scripts=$(cd "$(dirname "$0")/scripts" && pwd)
python_tools="ruff==0.17.8 mypy==2.5.0 $(cat "$scripts/python-sdk.txt")"
node_tools="eslint@9.39.1 @eslint/js@9.39.1 typescript@5.9.3 @types/node@20.19.25 $(cat "$scripts/typescript-sdk.txt")"

cache=${XDG_CACHE_HOME:-$HOME/.cache}/lspbridge
tools=$cache/test-tools/linters-$(echo "$python_tools $node_tools" | cksum | cut -d' ' -f1)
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
venv/bin/mypy --strict "$scripts"

# Node finds packages above the importing file, so check a copy beside them.
copy=$(mktemp -d "$PWD/copy.XXXXXX")
trap 'rm -rf "$copy"' EXIT
cp "$scripts"/*.mjs "$copy"
cd "$copy"
../node_modules/.bin/eslint --max-warnings 0 .
../node_modules/.bin/tsc --noEmit --allowJs --checkJs --strict --skipLibCheck --target es2022 --module node16 client.mjs
