#!/bin/sh
# Generates the configure script.
cd "$(dirname "$0")" && exec autoreconf --install
