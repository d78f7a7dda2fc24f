"""What a table's labels say of its figures: their currency, scale and unit, and how they are written."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

from askance.text import units

_CURRENCIES = {r"(?:US ?)?\$|usd|(?:u\.?s\.? )?dollars": "$", r"£|gbp|(?:pounds )?sterling": "£", r"€|eur(?:os?)?": "€"}
_SCALES = {r"thousands?|['’]?000s?|1,?000s|k": 3, r"millions?|mn|mio|mln": 6, r"billions?|bn": 9, r"trillions?": 12}
_NAMES = {12: "trillion", 9: "billion", 6: "million"}
_MONEY, _SCALE = "|".join(_CURRENCIES), "|".join(_SCALES)
_MEASURE = (
    rf"(?:(?P<before>{_MONEY}) ?(?:in |, ?)?(?P<short>{_SCALE}|mm?|b)?"
    rf"|(?P<scale>{_SCALE})"
    rf"(?: (?:of )?(?:(?P<after>{_MONEY})|(?P<of>{units.PATTERN})|people|persons|units))?"
    rf"|(?P<unit>{units.PATTERN}))(?!\w)"
)
# "Height (m)", "Revenue, $m", "Population in thousands" and "height_m".
_OF_LABEL = re.compile(rf"(?: ?[(\[](?:in )?|,? in |, ?|_| (?=[$£€%])|^(?:in )?){_MEASURE}[)\]]?$", re.IGNORECASE)
_OF_TABLE = re.compile(rf"(?:[(\[]|\bin |^|, ){_MEASURE}(?=[)\],.;:]|$| except| unless)", re.IGNORECASE)
_OPENS_REMARK = re.compile(r"\W*(?:(?:all )?(?:figures|amounts|values|numbers|dollars) (?:are )?)?in |\W*[$£€]", re.I)
_FIGURE = re.compile(
    r"(\()?([-−+])?([$£€])? ?(\()?([-−])?((?:\d{1,3}(?:[, \xa0\u202f]\d{3}){1,6}|\d{1,18})(?:\.\d{1,12})?)\)?"
)
# A whole table's scale is not meant for these.
_UNSCALED = re.compile(
    r"%|#|\b(?:per|eps|percent\w*|margin|rate|ratio|rank|notes?|price|average|median|employees|staff|headcount)\b"
    r"|^(?:number of|(?:year|date|no\.?|id|code) ?$)",
    re.IGNORECASE,
)
# Accounts often give such counts in the same table as their money.
_COUNTED = re.compile(
    r"(?:passenger|customer|visitor|member|user|subscriber|student|patient|store|vessel|unit|share)s\b", re.I
)
# Beside these a lone "m" is a metre. Elsewhere it could be a million.
_LENGTH = re.compile(
    r"height|length|width|depth|elevation|altitude|distance|span|diameter|radius|level|high|long|wide|deep|drop|crest",
    re.IGNORECASE,
)
_COMMA_DECIMAL = re.compile(
    r"(?<![\d.,])(?:(?:\d+|\d{1,3}(?:\.\d{3})+),(?:\d\d?|\d{4,})|0,\d+|\d{1,3}(?:\.\d{3}){2,})(?![\d.,])"
)
_POINT_DECIMAL = re.compile(r"(?<![\d.,])(?:[\d,]+\.(?:\d\d?|\d{4,})|0\.\d+|\d{1,3}(?:,\d{3}){2,})(?![\d.,])")
_LONE_NUMBER = re.compile(r"([^\d,]{0,5})(\d{1,3}(?:[. \xa0\u202f]\d{3})+(?:,\d+)?|\d+[.,]\d+)([^\d,]{0,12})")


@dataclass(frozen=True, slots=True)
class Measure:
    currency: str = ""
    # A power of ten.
    scale: int = 0
    unit: str = ""

    def __bool__(self) -> bool:
        return bool(self.currency or self.scale or self.unit)

    def over(self, wider: "Measure") -> "Measure":
        """A label's own unit or scale stands alone. A currency may take the scale of the whole table."""
        if self.unit or self.scale:
            return self
        return Measure(self.currency, wider.scale) if self.currency else wider


NONE = Measure()


def of_label(label: str) -> tuple[str, Measure]:
    """Part a label into its name and its measure."""
    match = _OF_LABEL.search(label, max(len(label) - 40, 0))
    name = label[: match.start()].strip() if match else label
    if not match or (match["unit"] and not name and match["unit"].isalpha() and "(" not in label):
        return label, NONE
    if (match["unit"] or "").lower() == "m" and not _LENGTH.search(name):
        return label, NONE
    return name, _measure(match)


def of_table(remark: str) -> Measure:
    """Return what a caption, or a line beside the table, says of all its figures."""
    found = (_measure(match) for match in _OF_TABLE.finditer(remark) if match["unit"] != "m")
    return next((each for each in found if each.scale or each.currency or each.unit == "%"), NONE)


def is_only_a_measure(remark: str) -> bool:
    """Such as "(in thousands of dollars)". Beside figures that are spelled out, it would scale them a second time."""
    return bool(of_table(remark).scale and _OPENS_REMARK.match(remark)) and not re.search(r"[2-9]", remark)


def without_scale(caption: str) -> str:
    name, measure = of_label(caption)
    return name if measure.scale else caption


def is_unscaled(label: str, measure: Measure) -> bool:
    return bool(_UNSCALED.search(label) or (measure.currency and _COUNTED.match(label)))


def spelled(cell: str, measure: Measure) -> str | None:
    """Return a bare figure as a sentence would give it: 48,500 in thousands of dollars is $48.5 million."""
    match = _FIGURE.fullmatch(cell)
    if not match:
        return None
    opened, sign, currency, bracket, minus, number = match.groups()
    if measure.scale:
        value = Decimal(re.sub(r"[^\d.]", "", number)).scaleb(measure.scale)
        power = next((power for power in _NAMES if value >= 10**power), 0)
        number = f"{value.scaleb(-power).normalize():,f} {_NAMES.get(power, '')}".rstrip()
    amount = f"{currency or measure.currency}{number}{' ' * (measure.unit not in ('', '%'))}{measure.unit}"
    is_negative = opened or bracket or minus or sign in ("-", "−")
    return f"{'-' if amount[0].isdigit() else 'negative '}{amount}" if is_negative else amount


def has_decimal_commas(cells: Iterable[str]) -> bool | None:
    """None means that the figures could be read either way, as 1,234 can."""
    numbers = "\n".join(match[2] for cell in cells if len(cell) < 30 and (match := _LONE_NUMBER.fullmatch(cell)))
    if _POINT_DECIMAL.search(numbers):
        return False
    return True if _COMMA_DECIMAL.search(numbers) else None if re.search("[.,]", numbers) else False


def with_decimal_point(cell: str) -> str:
    match = _LONE_NUMBER.fullmatch(cell)
    return f"{match[1]}{match[2].translate(str.maketrans('.,', ',.'))}{match[3]}" if match else cell


def _measure(match: re.Match[str]) -> Measure:
    unit = match["unit"] or match["of"] or ""
    money, scale = match["before"] or match["after"] or "", (match["short"] or match["scale"] or "").lower()
    if unit.lower().startswith("pound") and (match["of"] or not match[0].lstrip().startswith("(")):
        money, unit = "£", ""
    currency = next((sign for names, sign in _CURRENCIES.items() if re.fullmatch(names, money, re.IGNORECASE)), "")
    power = next((power for names, power in _SCALES.items() if re.fullmatch(names, scale)), 0)
    if scale == "k" and not currency and "K" in match[0]:
        return NONE
    return Measure(currency, power or {"m": 6, "mm": 6, "b": 9}.get(scale, 0), unit)
