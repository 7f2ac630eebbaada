"""What the Flex Template's launcher runs. Options that are not in metadata.json go to Beam."""

import argparse
import sys
import tempfile
from pathlib import Path

from boot import load_mongo_uri

from kohinga import cli
from transforms.ingest.files import open_file


def main() -> int:
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("--source", required=True)
    parser.add_argument("--out", required=True)
    options, beam_options = parser.parse_known_args()
    load_mongo_uri()
    with tempfile.TemporaryDirectory() as folder:
        source = options.source
        if "://" in source and source.lower().endswith(".toml"):
            with open_file(source) as recipe:
                (source := Path(folder, "recipe.toml")).write_bytes(recipe.read())
        return cli.main(["build", str(source), "--out", options.out, "--", *beam_options])


if __name__ == "__main__":
    sys.exit(main())
