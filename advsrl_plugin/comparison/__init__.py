"""Comparing configs over seeds and domains, and reporting on that."""
