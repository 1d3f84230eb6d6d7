"""What every section of the settings, and every study's section, has in common."""

from datetime import date
from itertools import pairwise
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator, model_validator
from pydantic_settings import NoDecode

Preset = Literal["quick", "standard", "reference"]
# What a round trip costs unless a run says otherwise. The dbt macro cost_of_run has it for runs stored without.
COST_BPS = 7.5
Cost = Annotated[float, Field(ge=0, le=1000)]


def split_commas(value: object) -> object:
    """Let a list be written `a,b`, and a list of one be written bare."""
    items = value if isinstance(value, list | tuple) else [value]
    parts = (part.strip() for item in items for part in str(item).split(","))
    return list(dict.fromkeys(part for part in parts if part))


Names = Annotated[list[str], NoDecode, BeforeValidator(split_commas)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class StudySettings(Section):
    """A preset only changes defaults: a value that the user gave always wins."""

    presets: ClassVar[dict[str, dict[str, Any]]] = {}
    # The settings that are options of its command and fields of its form, with their help. Common ones need none.
    flags: ClassVar[dict[str, str]] = dict.fromkeys(["models", "seed", "preset", "jobs", "device"], "")

    preset: Preset = "standard"
    seed: int = Field(42, ge=0, lt=2**31)
    models: Names = Field(default_factory=list)
    jobs: int | None = Field(None, ge=1, le=1024)
    device: Literal["auto", "cpu", "cuda"] = "auto"
    # [cluster] address. It changes no result, so it is not stored with a run.
    cluster: str = Field("", exclude=True)

    def of_its_study(self) -> StudySettings:
        """These settings, unless they ask a question that another study answers."""
        return self

    @model_validator(mode="before")
    @classmethod
    def apply_preset(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return cls.presets.get(str(given.get("preset", "standard")), {}) | given


class DatedSettings(StudySettings):
    """A study of a span of days."""

    flags: ClassVar[dict[str, str]] = {"start": "", "end": "", "test_start": ""} | StudySettings.flags

    start: date | None = None
    end: date | None = None
    test_start: date | None = None

    @model_validator(mode="after")
    def start_precedes_end(self) -> Self:
        days = [(name, day) for name in ("start", "test_start", "end") if (day := getattr(self, name))]
        for (name, day), (next_name, next_day) in pairwise(days):
            if day >= next_day:
                raise ValueError(f"{name} {day} is not before {next_name} {next_day}")
        return self


class FeatureSettings(StudySettings):
    """A study whose models see the features that the user chooses."""

    features: Names = Field(default_factory=list)
    try_features: Names = Field(default_factory=list)

    @field_validator("try_features")
    @classmethod
    def only_adds(cls, names: list[str]) -> list[str]:
        if any(name.startswith("-") for name in names):
            raise ValueError(
                "name what to try with no minus sign, as the run is made both with it and without"
            )
        return names

    def without_tried(self) -> Self:
        dropped = [f"-{name}" for name in self.try_features]
        return self.model_copy(update={"features": [*self.features, *dropped], "try_features": []})
