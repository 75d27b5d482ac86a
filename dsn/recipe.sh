#!/bin/sh
# Rebuilds and scores the shipped network in the folder given.
set -eu
mkdir -p "$1"
cd "$1"

trussopt dsn generate -o all.jsonl --problems 3950 --steel 250 --seed 1
grep -v "in steel" all.jsonl > stress.jsonl
grep "in steel" all.jsonl > steel.jsonl

trussopt dsn train stress.jsonl -o first.onnx --epochs 5
# Steel problems are costly and so few; each counts three times.
trussopt dsn train all.jsonl steel.jsonl steel.jsonl -o network.onnx --start first.onnx --epochs 8 --seed 1

trussopt dsn generate -o unseen.jsonl --problems 100 --seed 2
trussopt dsn evaluate unseen.jsonl --model network.onnx
trussopt dsn evaluate stress.jsonl --folds 3 --epochs 1 --epoch-steps 38400 --checkpoints folds
