"""Clients of outside services. They return rows and never touch the warehouse."""

# How meta.loads names them.
YAHOO, FRED, MASSIVE, SEC = "Yahoo", "FRED", "Massive", "SEC"
FRENCH = "French's data library"
