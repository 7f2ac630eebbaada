#!/bin/sh
# Rebuilds this folder's files from their sources. Needs Debian's hfst and cg3.
set -eu
cd "$(dirname "$0")"
export LC_ALL=C.UTF-8
python3 make_treebank.py
hfst-lexc -q analyser.lexc | hfst-invert | hfst-fst2fst -w -o analyser.hfstol
forms() { grep -h '^[0-9]' "$@" | cut -f2 | tr 'A-Z' 'a-z'; }
forms train.conllu test.conllu | sort -u | hfst-lookup -q analyser.hfstol | cut -f1,2 | grep . > readings.tsv
forms test.conllu | hfst-lookup -q analyser.hfstol | cut -f1,2 | cg-conv --in-fst | vislcg3 --trace -g grammar.cg3 > test.cg
