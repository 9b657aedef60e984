"""Changes the files of a home: adds, removes, renames and pauses sites."""
