import click

from gilded_tower.commands import explaining
from gilded_tower.home import make_data_folder


@click.command()
@click.option("--all", "everything", is_flag=True, help="Forget every lesson.")
@click.argument("numbers", nargs=-1, type=int)
def command(everything: bool, numbers: tuple[int, ...]) -> None:
    """Forget lessons, by the numbers that `lessons` lists."""
    from vision.lessons import LessonBook, LessonError

    if everything == bool(numbers):
        raise click.UsageError("give either the numbers of the lessons to forget, or --all")
    book = LessonBook(make_data_folder())
    with explaining(LessonError):
        book.forget(numbers or [lesson.id for lesson in book.current().listed()])
