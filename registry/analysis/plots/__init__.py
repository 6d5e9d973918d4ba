"""Functions that return matplotlib figures. None uses pyplot, and none leaves a change in `rcParams`."""
