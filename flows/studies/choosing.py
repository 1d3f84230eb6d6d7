"""--features and --try: which columns the models see, and the rows for a run without the tried ones."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from foldhouse.errors import InputError
from foldhouse.features import choose_features
from foldhouse.flows.run.record import Run, Without
from foldhouse.settings.section import FeatureSettings
from foldhouse.warehouse.build.frozen import FrozenRows


@dataclass(frozen=True)
class Choice:
    seen: list[str]
    tried: list[str]  # among those

    @classmethod
    def of(cls, settings: FeatureSettings, sets: Mapping[str, Sequence[str]], default: Sequence[str]) -> Self:
        """What is tried is seen, whatever --features says."""
        seen = choose_features(settings.features, sets, default)
        if not settings.try_features:
            return cls(seen, [])
        tried = choose_features(settings.try_features, sets)
        if set(seen) <= set(tried):
            raise InputError(
                f"Without {', '.join(settings.try_features)} the models would have no feature. "
                "Name others with --features, or leave out --try."
            )
        return cls(list(dict.fromkeys([*seen, *tried])), tried)

    def freeze(
        self, run: Run, rows_of: Callable[[list[str]], FrozenRows], inputs_of: Callable[[list[str]], str]
    ) -> FrozenRows:
        """Given some features, `rows_of` freezes them, and `inputs_of` says what makes them a trial of their own."""
        if self.tried:
            others = [name for name in self.seen if name not in self.tried]
            run.without = Without(rows_of(others).fingerprint, inputs_of(others))
        run.trial_inputs = inputs_of(self.seen)
        return rows_of(self.seen)
