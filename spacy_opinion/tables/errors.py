class TableError(ValueError):
    """A file that cannot be read or written as asked. The message is meant for the user."""
