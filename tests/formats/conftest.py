import pytest


@pytest.fixture
def saved(tmp_path):
    """Save text or bytes under a name, and give its path."""

    def save(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def in_words():
    """A document's span labels, each as (category, cue, causes...)."""

    def spell(document):
        return [
            (name, *(document.text[start:end] for start, end in (cue, *causes)))
            for cue, causes, name in document.spans
        ]

    return spell
