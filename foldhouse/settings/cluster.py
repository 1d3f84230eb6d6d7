"""The [cluster] section."""

from foldhouse.settings.section import Section


class ClusterSettings(Section):
    address: str = ""  # of a Dask scheduler; empty for local processes
