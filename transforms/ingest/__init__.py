"""Files, as users hold them, to records: `splits` plans the work and `reading` does it."""
