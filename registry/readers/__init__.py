"""Files and Python objects, read as classes and sequences."""
