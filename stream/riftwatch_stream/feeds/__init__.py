"""Live feeds. Each reads from its own kind of source and hands batches to a `Session`."""
