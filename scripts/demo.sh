#!/usr/bin/env bash
# Mines the sample reviews into opinions.csv.
source "$(dirname "$0")/setup.sh"
spacy-opinion mine corpus/sample_reviews.csv -o opinions.csv
head -n 12 opinions.csv
