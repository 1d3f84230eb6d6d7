"""Reading and writing what surrounds the metrics views: analyses, verdicts, scored files and exports."""
