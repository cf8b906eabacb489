"""Read, write and check the whole state, for the commands that recover or upgrade it."""
