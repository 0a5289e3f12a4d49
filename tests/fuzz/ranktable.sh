#!/usr/bin/env bash
# Builds the rank-table fuzz target with clang under ASan and UBSan, and runs it.
# usage: ./dev exec tests/fuzz/ranktable.sh [SECONDS [FOLDER OF MORE SEEDS...]]
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
seconds=${1:-600}
shift || true
work=$root/build/fuzz
mkdir -p "$work/corpus"
cd "$root"

# One translation unit, so that nlohmann/json is instrumented once.
printf '#include "%s"\n' core/ranktable/*.cpp core/support/{files,json_file,rank_set,text}.cpp \
  tests/fuzz/ranktable.cpp >"$work/all.cpp"
# fmt and nlohmann/json lie beside the compiler that ./dev uses.
headers=$(dirname "$(command -v "${CXX:-c++}")")/../include
"${CLANGXX:-clang++}" -std=c++20 -O1 -gline-tables-only -DFMT_HEADER_ONLY -D_GLIBCXX_ASSERTIONS \
  -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -I. -isystem "$headers" \
  "$work/all.cpp" -o "$work/ranktable"

# The dictionary is every short word that the readers quote.
grep -ohE '"[A-Za-z0-9_.]{2,24}"' core/ranktable/{read_*,recognise,check}.cpp | sort -u >"$work/words"
exec "$work/ranktable" -max_total_time="$seconds" -max_len=6000 -dict="$work/words" \
  -artifact_prefix="$work/" "$work/corpus" ranktables "$@"
