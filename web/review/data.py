"""Exports, backups and the photos' disk budget."""

import itertools
import shutil
import tempfile

from flask import Response, render_template, request
from pydantic import BaseModel, Field

from table.review import backup, corrections, export, photos, restore
from web.access import is_gm, needs
from web.api import Body, route
from web.context import site
from web.keys import Role
from web.review.shared import blueprint, download, folder, log

MEDIA: dict[export.Format, tuple[str, str]] = {
    "csv": ("text/csv", "rolls.csv"),
    "json": ("application/x-ndjson", "rolls.jsonl"),
}


class ExportQuery(BaseModel):
    format: export.Format = "csv"


class Budget(Body):
    megabytes: int = Field(ge=photos.BUDGETS_MB[0], le=photos.BUDGETS_MB[-1])


class KeptCopy(Body):
    name: str = Field(max_length=200, description="As the data page lists it.")


@blueprint.get("/data")
@needs(Role.GM)
def data_page() -> str:
    with log() as db:
        usage = photos.usage(db, folder())
    return render_template(
        "review/data.html",
        restored=request.args.get("restored", type=int),
        usage=usage,
        budgets=photos.BUDGETS_MB,
        free=shutil.disk_usage(folder().root).free,
        copies=restore.kept_copies(folder()),
    )


@route(blueprint, "GET", "/api/export", Role.PLAYER, produces="*/*")
def export_log(query: ExportQuery) -> Response:
    """The whole log as CSV or JSON lines. Only the GM's has hidden rolls."""
    return download(export.export(folder(), query.format, gm=is_gm()), *MEDIA[query.format])


@route(blueprint, "GET", "/api/export/corrected", Role.GM, produces="application/zip")
def export_corrected() -> Response:
    """The photos of corrected rolls with their labels: a zipped folder for `gilded-tower evaluate`."""
    return download(corrections.zipped_folder(folder()), "application/zip", "corrected.zip")


@route(blueprint, "GET", "/api/backup", Role.GM, produces="application/zip")
def download_backup() -> Response:
    """The log, sheets, photos, lessons and settings in one file, with no key or webhook address."""
    blocks = backup.backup(folder())
    # The first block takes the copy of the log. If that fails, it should before the answer has begun.
    return download(itertools.chain([next(blocks)], blocks), "application/zip", "backup.zip")


@route(
    blueprint,
    "POST",
    "/api/restore",
    Role.GM,
    accepts="application/octet-stream",
    most_bytes=backup.MOST_BYTES,
)
def restore_backup() -> restore.Restored:
    """Replace the log with a backup's. What is replaced is kept."""
    with tempfile.TemporaryFile(dir=folder().root) as file:
        shutil.copyfileobj(request.stream, file)
        restored = restore.from_backup(folder(), file)
    site().table.reload()
    return restored


@route(blueprint, "POST", "/api/copies/restore", Role.GM)
def restore_copy(body: KeptCopy) -> restore.Restored:
    """Go back to an automatic copy, or to what an earlier restore replaced."""
    restored = restore.from_kept_copy(folder(), body.name)
    site().table.reload()
    return restored


@route(blueprint, "POST", "/api/copies/discard", Role.GM)
def discard_copy(body: KeptCopy) -> None:
    """Delete what an earlier restore replaced."""
    restore.discard(folder(), body.name)


@route(blueprint, "POST", "/api/photo-budget", Role.GM)
def set_photo_budget(body: Budget) -> None:
    """Set the disk space that photos may take. The oldest beyond it are deleted; their rolls stay."""
    with site().table.writing() as db:
        photos.set_budget(db, body.megabytes)
    photos.prune(folder())
