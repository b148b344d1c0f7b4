"""Running a trained pipeline: export, extraction, batches and serving."""
