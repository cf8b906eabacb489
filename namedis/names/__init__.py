"""The normal form of a name, its parts and forms, and finding it in a page."""
