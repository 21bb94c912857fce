"""Non-negative matrix factorisation and its graph-regularised kin."""
