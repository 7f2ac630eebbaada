"""Where a corpus lies: folders, object stores, snapshots and MongoDB addresses."""
