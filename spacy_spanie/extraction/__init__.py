"""Running a trained pipeline on documents: the extractor, batches and Ray."""
