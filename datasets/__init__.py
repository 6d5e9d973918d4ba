"""The bundled collection: a manifest, small files and their credits."""
