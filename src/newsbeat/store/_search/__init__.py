"""All of searching that the back ends share, so that they match the same articles in the same order."""
