from kohinga.cli import run

run()
