"""The searches behind the multiclass dimensions and the values of the other protocols."""
