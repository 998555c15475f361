"""Before-and-after tests of the fixes, run by lit."""
