"""Users' text stays text in every output format."""

import re
import unicodedata

# A lone sign and a signed number, such as the classes -1 and +1, are no formulas.
FORMULA = re.compile(r"(?![-+][0-9.]+\Z)[-+=@\t\r].", re.DOTALL)
# An underscore inside a word, and a sign with a space after it, mean nothing in Markdown.
MARKDOWN_SIGNS = re.compile(r"[\\`*\[\]|$~#]|(?<![^\W_])_|_(?![^\W_])")
HTML_SIGNS = re.compile(r"[<&](?! )")

GREEK = "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi - pi rho varsigma sigma tau upsilon varphi chi psi omega"  # noqa: E501
GREEK_CAPITALS = "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
MATH = (
    dict(zip("αβγδεζηθικλμνξοπρςστυφχψω", GREEK.split(), strict=True))
    | dict(zip("ΓΔΘΛΞΠΣΥΦΨΩ", GREEK_CAPITALS.split(), strict=True))
    | {"±": "pm", "×": "times", "≤": "leq", "≥": "geq", "≈": "approx", "≠": "neq", "·": "cdot"}
    | {"→": "rightarrow", "∞": "infty", "‖": "|", "•": "bullet", "†": "dagger", "‡": "ddagger", "✓": "surd"}
)
LATEX = (
    {sign: rf"$\{name}$" for sign, name in MATH.items()}
    | dict(zip("οΑΒΕΖΗΙΚΜΝΟΡΤΧ", "oABEZHIKMNOPTX", strict=True))
    | {sign: "\\" + sign for sign in "&%$#_{}"}
    # Braces keep `[` and `*` from being read as part of the line break before them.
    | {sign: f"{{{sign}}}" for sign in "[]*"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "`": r"\`{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': "''", "−": "$-$"}
    | {"–": "--", "—": "---", "‘": "`", "’": "'", "“": "``", "”": "''", "°": r"$^\circ$", "…": r"\ldots{}"}
    | {"ß": r"\ss{}", "ø": r"\o{}", "Ø": r"\O{}", "æ": r"\ae{}", "Æ": r"\AE{}", "ł": r"\l{}", "Ł": r"\L{}"}
    | {sign: rf"\textsubscript{{{digit}}}" for digit, sign in enumerate("₀₁₂₃₄₅₆₇₈₉")}
    | {sign: rf"\textsuperscript{{{digit}}}" for digit, sign in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")}
)
ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030a\u030b\u030c\u0327", "`'^~\"rHvc", strict=True))


def spreadsheet_text(text: str) -> str:
    """Text for a TSV cell. A leading apostrophe stops a spreadsheet from running it as a formula."""
    return "'" + text if FORMULA.match(text) else text


def from_spreadsheet_text(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell[1:]) else cell


def markdown_text(text: str) -> str:
    escaped = MARKDOWN_SIGNS.sub(r"\\\g<0>", " ".join(text.split()))
    return HTML_SIGNS.sub(lambda sign: "&lt;" if sign[0] == "<" else "&amp;", escaped)


def latex_text(text: str) -> str:
    """ASCII that pdflatex sets with no package. A character that it has no glyph for is given by its code."""
    letters = unicodedata.normalize("NFC", " ".join(text.split()))
    return "-{}".join("".join(map(_latex_letter, part)) for part in re.split("-(?=-)", letters))


def _latex_letter(letter: str) -> str:
    if letter in LATEX or " " <= letter <= "~":
        return LATEX.get(letter, letter)
    plain = unicodedata.normalize("NFKD", letter)
    if plain[0].isascii() and plain[1:] in ACCENTS:
        return rf"\{ACCENTS[plain[1]]}{{{_latex_letter(plain[0])}}}"
    return "".join(map(_latex_letter, plain)) if plain != letter else f"{{[}}U+{ord(letter):04X}{{]}}"
