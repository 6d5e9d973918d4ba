"""From a grid to keyed matches, through an executor, to stored games."""
