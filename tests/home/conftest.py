import csv
import io


def table(result):
    """The rows that `ctss roster` printed."""
    return list(csv.DictReader(io.StringIO(result.stdout.removeprefix("\ufeff"))))
