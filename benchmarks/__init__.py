"""Reference models, and the speed and accuracy benchmarks."""
