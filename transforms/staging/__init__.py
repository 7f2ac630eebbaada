"""The work that a run keeps between its steps, and what it is named for."""
