"""What the trainable stages share: their input files, scores, plots and sheets to correct."""
