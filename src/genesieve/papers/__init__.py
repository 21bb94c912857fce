"""The tables, figures and claims of the three papers."""
