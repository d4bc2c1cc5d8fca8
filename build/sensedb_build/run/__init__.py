"""What surrounds the stages of a build: its output, checkpoints, cluster, progress and report."""
