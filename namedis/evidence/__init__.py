"""What is kept of a page for one person: cues, claims and a passage."""
