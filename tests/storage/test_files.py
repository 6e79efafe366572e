import pytest

from ecpe_fast.errors import FileError
from ecpe_fast.storage.files import replacing


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "a"
    path.write_bytes(b"old")
    return path


def test_replaces_at_the_end_through_a_link_and_keeps_the_mode(old, tmp_path):
    old.chmod(0o600)
    link = tmp_path / "link"
    link.symlink_to(old)
    with replacing(link) as file:
        file.write(b"new")
        assert old.read_bytes() == b"old"
    assert (old.read_bytes(), old.stat().st_mode & 0o777) == (b"new", 0o600)
    assert link.is_symlink()


@pytest.mark.parametrize(
    ("raised", "seen"), [(KeyboardInterrupt, KeyboardInterrupt), (OSError, FileError)]
)
def test_a_failure_leaves_the_old_file_and_nothing_else(old, tmp_path, raised, seen):
    with pytest.raises(seen), replacing(old) as file:
        file.write(b"new")
        raise raised
    assert old.read_bytes() == b"old"
    assert list(tmp_path.iterdir()) == [old]


@pytest.mark.parametrize("name", [".", "missing/a", "a/b"])
def test_a_place_that_cannot_be_written(old, tmp_path, name):
    with pytest.raises(FileError, match="cannot write"), replacing(tmp_path / name):
        pass


def test_a_folder_that_cannot_be_entered(tmp_path, monkeypatch):
    def refuse(path, *_, **__):
        raise PermissionError(13, "Permission denied")

    with monkeypatch.context() as patch:  # since permissions do not bind a superuser
        for name in ("stat", "open", "unlink"):
            patch.setattr(type(tmp_path), name, refuse)
        with pytest.raises(FileError, match="cannot write: Permission"), replacing(tmp_path / "a"):
            pass
