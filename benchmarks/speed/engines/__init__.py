"""What gets timed. An engine's `run()` gives its pairs or its loss, and the seconds taken."""

Seconds = dict[str, float]  # "total" is the one compared; an engine may report others
