# Sourced by the other scripts: makes .venv if need be, installs the project and activates it.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

if [ ! -x .venv/bin/python ]; then
  "${PYTHON:-python3}" -m venv .venv
fi
source .venv/bin/activate
if ! cmp -s setup.cfg .venv/installed-setup.cfg; then
  echo "Installing spacy_opinion into .venv ..." >&2
  python -m pip install --quiet --editable ".[test]"
  cp setup.cfg .venv/installed-setup.cfg
fi
