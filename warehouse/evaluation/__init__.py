"""Reading and writing what surrounds the metrics views: analyses, verdicts, scored files and exports."""

from foldhouse.warehouse.queries import Queries

SQL = Queries.beside(__file__)
