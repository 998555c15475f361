"""Programs that pass a Python number which their kernel cannot read."""
