"""One module a dimension: its definition, search, witness checker and explanation."""
