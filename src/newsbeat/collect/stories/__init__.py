"""The second half of a round: from waiting links to stored stories."""
