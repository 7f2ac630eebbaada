"""The entry that Beam's --setup_file wants. The metadata is in pyproject.toml."""

from setuptools import setup

setup()
