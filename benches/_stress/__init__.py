"""The sections of `stress.py`. Each yields the faults that it finds."""
