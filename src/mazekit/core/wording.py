"""Times and users' text, as tables and messages show them."""


def printable(text: str) -> str:
    """Users' text with control characters escaped, so that it cannot drive the terminal."""
    return "".join(each if each.isprintable() else repr(each)[1:-1] for each in text)


def duration(seconds: float) -> str:
    """A time in the unit that suits it."""
    units = (("years", 31_557_600), ("days", 86_400), ("h", 3600), ("min", 60), ("s", 1))
    for unit, size in (*units, ("ms", 1e-3)):
        if seconds >= 0.9995 * size:  # Else 999.7 ms would read 1e+03 ms.
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e6:.3g} µs"


def number(length: float | None) -> str:
    """A length, with no more decimals than it needs."""
    return f"{length:,.4f}".rstrip("0").rstrip(".")
