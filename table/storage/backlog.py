"""Records that wait, in bounded memory, for a disk that cannot be written."""

from dataclasses import replace

from table.record import Record
from table.roll import Roll

MOST_RECORDS = 1000
MOST_PHOTO_BYTES = 16_000_000


class Backlog:
    def __init__(self) -> None:
        self.records: list[Record] = []
        self.lost = 0

    @property
    def throws(self) -> int:
        return sum(bool(record.throw) for record in self.records)

    def add(self, record: Record) -> None:
        """Past the bounds the oldest photos go first, and only then the oldest rolls."""
        self.records.append(record)
        size = 0
        for index in reversed(range(len(self.records))):
            size += len(jpeg_of(self.records[index]))
            if size > MOST_PHOTO_BYTES:
                self.records[index] = _without_photo(self.records[index])
        if len(self.records) > MOST_RECORDS:
            # Sheets and sessions must add up afterwards, so a record that changed one stays.
            plain = (i for i, each in enumerate(self.records[:-1]) if not (each.changes or each.session))
            self.lost += bool(self.records.pop(next(plain, 0)).throw)

    def discard(self) -> None:
        self.lost += self.throws
        self.records.clear()

    def rolls(self) -> dict[int, Roll]:
        return {roll.id: roll for record in self.records for roll in record.rolls}

    def photo(self, name: str) -> bytes:
        return next(
            (jpeg_of(each) for each in self.records if each.throw and each.throw[0].photo == name), b""
        )


def jpeg_of(record: Record) -> bytes:
    return record.throw[1].photo.jpeg if record.throw and record.throw[1].photo else b""


def _without_photo(record: Record) -> Record:
    if not (record.throw and (photo := record.throw[1].photo) and photo.jpeg):
        return record
    throw, landed = record.throw
    emptied = landed.model_copy(update={"photo": photo.model_copy(update={"jpeg": b""})})
    return replace(record, command=emptied, throw=(throw, emptied))
