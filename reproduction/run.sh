#!/bin/sh
# Every run behind docs/results.md, or those that are named. They share results/work, and each
# keeps its tables and report in results/reproduction/NAME.
set -eu
cd "$(dirname "$0")/.."

for name in ${*:-paper-probes shared-probes leak-free layers stsb japanese longer all-pairs}; do
    case $name in
    stsb | japanese) preset=configs/$name.yaml ;;
    layers) preset= ;;
    *) preset=configs/paper.yaml ;;
    esac
    snakemake --cores "${CORES:-all}" --configfile $preset "reproduction/$name.yaml"
    mkdir -p "results/reproduction/$name"
    cp -R results/tables results/figures results/run.json results/report.html "results/reproduction/$name"
done
