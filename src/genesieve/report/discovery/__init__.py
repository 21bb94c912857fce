"""The tables, figures and words of a discovery study."""
