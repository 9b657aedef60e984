"""The steps that tell the story's text from the rest of its page."""
