import pytest
from gradebook.office import Office

collect_ignore = ["format1"]  # Its problems are a record, and need not validate.


@pytest.fixture
def office(tmp_path):
    """Makes an Office."""
    made = []

    def make(*arguments, **options):
        made.append(Office(tmp_path / str(len(made)), *arguments, **options))
        return made[-1]

    yield make
    for each in made:
        each.book.close()
