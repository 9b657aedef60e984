"""Changes the files of a home: adds, removes and pauses sites."""
