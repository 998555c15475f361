from loader import (
    shift as moved,  # Nothing here names CuPy's classes.
)
