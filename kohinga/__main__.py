import sys

from kohinga.cli import main

sys.exit(main())
