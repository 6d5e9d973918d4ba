"""The schema, its views and its connections: the only package that knows SQLAlchemy."""
