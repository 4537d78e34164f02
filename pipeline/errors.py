"""The one kind of failure that is the user's to fix."""


class UserError(Exception):
    """Its message is one clear line, and is shown in place of a traceback."""
