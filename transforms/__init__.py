"""The stages: plain functions over batches, one folder a stage."""
