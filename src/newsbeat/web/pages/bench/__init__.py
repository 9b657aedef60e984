"""The rule bench."""
