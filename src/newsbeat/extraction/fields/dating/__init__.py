"""Gathers what a page, its feed entry and its address say of when the story was published and changed."""
