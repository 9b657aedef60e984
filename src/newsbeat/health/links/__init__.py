"""Remembers the links that listings show, counts what came of the stories, and answers for any address."""
