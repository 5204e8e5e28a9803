import pytest

from memvet.exchange.reading import Reading


@pytest.fixture
def write(project):
    """Save a file, by a path from the project or an absolute one."""

    def save(name, content):
        path = project / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def entries_of(write, project):
    """The texts that a file with this content gives."""

    def texts(content, name="AGENTS.md"):
        reading = Reading(project, [write(name, content)])
        assert not any(remark.failed for remark in reading.remarks), reading.remarks
        return [found.entry.text for found in reading.found]

    return texts
