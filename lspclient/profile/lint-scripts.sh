#!/bin/sh
# Lints the tsserver plugin and type-checks it against its pinned packages. The
# tools are installed into the cache on first use; this needs npm.
set -eu

plugin=$(cd "$(dirname "$0")/tsplugin" && pwd)
node_tools="eslint@9.39.1 @eslint/js@9.39.1 typescript@5.9.3 @types/node@20.19.25 $(cat "$plugin/packages.txt")"

cache=${XDG_CACHE_HOME:-$HOME/.cache}/lspbridge
tools=$cache/test-tools/linters-$(echo "$node_tools" | cksum | cut -d' ' -f1)
mkdir -p "$tools"
cd "$tools"

if [ ! -e installed ]; then
	# shellcheck disable=SC2086 # the list is several arguments
	npm install --prefix . --silent --ignore-scripts --no-audit --no-fund $node_tools
	touch installed
fi

# Node finds packages above the importing file, so check a copy beside them.
copy=$(mktemp -d "$PWD/copy.XXXXXX")
trap 'rm -rf "$copy"' EXIT
cp "$plugin"/*.cjs "$plugin"/eslint.config.mjs "$copy"
cd "$copy"
../node_modules/.bin/eslint --max-warnings 0 .
../node_modules/.bin/tsc --noEmit --allowJs --checkJs --strict --skipLibCheck --target es2022 --module node16 ./*.cjs
