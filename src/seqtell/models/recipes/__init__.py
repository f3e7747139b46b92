"""The published methods, and any other choice of features, selector and classifier."""
