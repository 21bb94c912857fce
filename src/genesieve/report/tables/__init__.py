"""The tables that every study has."""
