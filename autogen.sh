#!/bin/sh
# Generates the configure script and the Makefile template.
set -e
cd "$(dirname "$0")"
autoreconf --install
