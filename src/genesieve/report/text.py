"""Users' text stays text in every output format."""

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def spreadsheet_text(text: str) -> str:
    """Text for a TSV cell. A leading apostrophe stops a spreadsheet from running it as a formula."""
    return "'" + text if text.startswith(FORMULA_STARTS) and len(text) > 1 else text
