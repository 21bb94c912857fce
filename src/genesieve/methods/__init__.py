"""The estimators. They import nothing else of the package."""
