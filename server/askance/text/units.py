"""Units as people write them. Pint does the converting."""

import functools
import re
from typing import Any

_METRE = r"met(?:re|er)s?"
_DEGREES = r"(?:[°º] ?|degrees? )"
# Each spelling, and Pint's name for it. Pint would also take "in", "a" or "at" for a unit, so it is not asked to guess.
_PHYSICAL = {
    rf"km/h|kph|kilo{_METRE} (?:per|an) hour": "km/hour",
    r"mph|miles (?:per|an) hour": "mile/hour",
    rf"m/s|{_METRE} (?:per|a) second": "m/s",
    rf"km/s|kilo{_METRE} (?:per|a) second": "km/s",
    r"knots?": "knot",
    rf"km[²2]|sq\.? ?km|square (?:km|kilo{_METRE})": "km**2",
    rf"m[²2]|sq\.? ?m|square {_METRE}": "m**2",
    r"sq\.? ?mi|square miles?": "mile**2",
    r"sq\.? ?ft|square f(?:ee|oo)t": "foot**2",
    r"ha|hectares?": "hectare",
    r"acres?": "acre",
    rf"m[³3]|cubic {_METRE}": "m**3",
    r"lit(?:re|er)s?": "litre",
    r"ml|millilit(?:re|er)s?": "millilitre",
    r"gallons?": "gallon",
    rf"m|{_METRE}": "m",
    rf"km|kilo{_METRE}": "km",
    rf"cm|centi{_METRE}": "cm",
    rf"mm|milli{_METRE}": "mm",
    r"nautical miles?": "nautical_mile",
    r"light[- ]years?": "light_year",
    r"mi|miles?": "mile",
    r"yd|yards?": "yard",
    r"ft|feet|foot": "foot",
    r"inch(?:es)?": "inch",
    r"kg|kilo(?:gram)?s?": "kg",
    r"g|grams?": "g",
    r"mg|milligrams?": "mg",
    r"[µμ]g|mcg|micrograms?": "microgram",
    r"tonnes?|metric tons?": "tonne",
    r"lbs?": "pound",
    r"oz|ounces?": "ounce",
    r"seconds?": "second",
    r"minutes?": "minute",
    r"hours?": "hour",
    r"days?": "day",
    r"weeks?": "week",
    r"months?": "month",
    r"years?": "year",
    r"decades?": "ten_years",
    r"centur(?:y|ies)": "century",
    r"kwh|kilowatt[- ]hours?": "kWh",
    r"mwh|megawatt[- ]hours?": "MWh",
    r"gwh|gigawatt[- ]hours?": "GWh",
    r"twh|terawatt[- ]hours?": "TWh",
    r"watts?": "W",
    r"kw|kilowatts?": "kW",
    r"mw|megawatts?": "MW",
    r"gw|gigawatts?": "GW",
    rf"{_DEGREES}c(?:elsius|entigrade)?|celsius": "degC",
    rf"{_DEGREES}f(?:ahrenheit)?|fahrenheit": "degF",
}
# What converts into nothing else.
_COUNTED = {
    r"percentage[- ]points?": "points",
    r"%|per ?cent": "share",
    r"(?:US)?\$|usd|(?:US )?dollars?": "dollars",
    r"€|eur|euros?": "euros",
    r"£|gbp|pounds?": "pounds",
}
PATTERN = "|".join([*_PHYSICAL, *_COUNTED])


@functools.lru_cache(256)
def scale(spelling: str, *, change: bool = False) -> tuple[str, float, float]:
    """Return the unit's dimension, its size in that dimension's base unit, and where its zero lies there.

    A `change` of 2 °C is 3.6 °F, where a temperature of 2 °C is 35.6 °F.
    """
    for pattern, dimension in _COUNTED.items():
        if re.fullmatch(pattern, spelling, re.IGNORECASE):
            return dimension, 1.0, 0.0
    name = next((name for pattern, name in _PHYSICAL.items() if re.fullmatch(pattern, spelling, re.IGNORECASE)), None)
    if name is None:
        return "", 1.0, 0.0
    zero, one = (_registry().Quantity(value, name) for value in (0.0, 1.0))
    zero, one = (each.to("degC") if name.startswith("deg") else each.to_base_units() for each in (zero, one))
    return str(one.dimensionality), one.magnitude - zero.magnitude, 0.0 if change else zero.magnitude


@functools.cache
def _registry() -> Any:
    import pint

    registry: Any = pint.UnitRegistry()
    # Pint's decade is a ratio of frequencies.
    registry.define("ten_years = 10 * year")
    return registry
