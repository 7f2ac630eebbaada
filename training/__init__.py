"""Scripts that rebuild the bundled models from a data folder: `python -m training.NAME DATA`."""
