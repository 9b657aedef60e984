"""What all rounds of a process share."""
