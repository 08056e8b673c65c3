"""Kneser-Ney language models, static and live."""
