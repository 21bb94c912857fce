"""Selectors that rank genes by their loadings on eigenvectors."""
