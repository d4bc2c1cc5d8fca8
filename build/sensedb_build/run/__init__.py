"""What the stages run on: kernels, threads, Dask, checkpoints, progress and the output file."""
