"""The pipelines, their runners, and publishing a snapshot."""
