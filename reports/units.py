"""How a number is written, in a table's cell and on an axis."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Unit:
    digits: int
    scale: float = 1
    suffix: str = ""
    thousands: str = ","
    smallest: float = 0  # nearer to 0 than this, a number gets an exponent

    @property
    def step(self) -> float:
        """The smallest difference that a cell shows."""
        return 10.0**-self.digits / self.scale

    def cell(self, value: float) -> str:
        scaled = value * self.scale
        if abs(scaled) >= 1e9 or 0 < abs(scaled) < self.smallest:
            return f"{scaled:.1e}{self.suffix}"
        return f"{round(scaled, self.digits) + 0.0:{self.thousands}.{self.digits}f}{self.suffix}"

    def tick(self, value: float) -> str:
        scaled = round(value * self.scale, 10) + 0.0
        for size, letter in ((1e9, "bn"), (1e6, "m")):
            if abs(scaled) >= size:
                return f"{scaled / size:.12g}{letter}{self.suffix}"
        return f"{scaled:{self.thousands}.12g}{self.suffix}"


COUNT = Unit(0)
YEAR = Unit(0, thousands="")
ROUGH = Unit(2)
FINE = Unit(4)
P_VALUE = Unit(4, smallest=1e-4)
WHOLE_PERCENT = Unit(0, 100, "%")
PERCENT = Unit(1, 100, "%")
FINE_PERCENT = Unit(2, 100, "%")
POINTS = Unit(1, 100)
BPS = Unit(1, 1e4)
