#!/usr/bin/env bash
# Runs the tests. Those that need en_core_web_sm or torch are skipped where they are missing.
source "$(dirname "$0")/setup.sh"
python -m pytest "$@"
