"""The steps behind build.py. None of this ships to the browser or in the wheel."""
