"""Benchmarks. Every figure is a ratio to a peer that ran beside it."""
