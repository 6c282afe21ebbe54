"""Running a job: threads and clusters, checkpoints, and progress."""
