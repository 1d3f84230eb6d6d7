"""Clients of outside services. They return rows and never touch the warehouse."""
