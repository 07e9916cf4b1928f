"""Compares Catalpa with PostgreSQL, and with itself, on tables and queries that are generated from a seed."""
