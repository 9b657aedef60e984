"""The parts of a parsed page: its outline, frame, headline, story text and metadata."""
