"""The help of the settings that several studies share, for the command line and for Prefect's forms."""

HELP = {
    "tickers": "The tickers to study. [default: all loaded]",
    "models": "The models to train.",
    "signals": "Rank by this feature, or by each of a set.",
    "try_features": "Run with and without a feature, a set or TABLE.COLUMN, and test the difference.",
    "start": "Use no bar before this day.",
    "end": "Use no bar after this day.",
    "test_start": "Score the forecasts made from this day on, and train on all before it.",
    "horizons": "How many trading days ahead to forecast. [default: 1]",
    "seed": "The random seed. [default: 42]",
    "preset": "How thorough to be; quick is a first look. [default: standard]",
    "jobs": "Worker processes. [default: one for each core]",
    "device": "Where networks train.",
}
