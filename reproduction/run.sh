#!/bin/sh
# Every run behind docs/results.md, or those that are named. They share results/work. Each keeps
# its scores in reproduction/scores/NAME, and its report in results/reproduction/NAME.html.
set -eu
cd "$(dirname "$0")/.."

for name in ${*:-paper-probes shared-probes leak-free layers stsb japanese}; do
    case $name in
    stsb | japanese) preset=configs/$name.yaml ;;
    layers) preset= ;;
    *) preset=configs/paper.yaml ;;
    esac
    snakemake --cores "${CORES:-all}" --configfile $preset "reproduction/$name.yaml"
    mkdir -p results/reproduction "reproduction/scores/$name"
    cp results/report.html "results/reproduction/$name.html"
    for table in surface surface_counts similarity; do
        if [ "$(wc -l <"results/tables/$table.csv")" -gt 1 ]; then
            cp "results/tables/$table.csv" "reproduction/scores/$name"
        fi
    done
done
