"""The one error that students are meant to read."""


class CourseError(ValueError):
    """A problem the student can mend. Its Korean message names the cause and the remedy."""

    def _render_traceback_(self) -> list[str]:
        # IPython's hook: the message alone, since our stack frames would only bury it.
        return [str(self)]
