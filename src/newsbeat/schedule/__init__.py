"""Says which site is due."""
