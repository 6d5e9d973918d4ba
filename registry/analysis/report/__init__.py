"""The report: one HTML file that needs no network. `page.py` fills the templates that lie beside it."""
