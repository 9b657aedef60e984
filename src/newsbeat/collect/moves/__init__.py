"""Follows a site to a new domain: notices the move, finds its stories there, and tells the operator."""
