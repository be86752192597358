#!/usr/bin/env bash
# The static checks behind `npm run check`. All of them run, so that one pass shows every fault.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
failed=()

check() {
  echo "== $1"
  "${@:2}" || failed+=("$1")
}

check "lint and format" biome check --error-on-warnings
check "types of the Worker" tsc -p .
check "types of the CLI" tsc -p cli
check "types of the dashboard" tsc -p dashboard
check "import direction" depcruise --config scripts/import-rules.js workers src cli dashboard scripts bench
check "unused code" knip --no-progress
check "migrations" node scripts/check-migrations.ts
check "references" node scripts/docs.ts --check
check "build" node scripts/build.ts
check "deployment" wrangler deploy --dry-run --outdir "$scratch"

if ((${#failed[@]})); then
  printf 'Failed: %s\n' "${failed[@]}" >&2
  exit 1
fi
