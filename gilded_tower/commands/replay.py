import json
from pathlib import Path

import click

from gilded_tower.commands import explaining, json_option
from gilded_tower.home import data_folder


@click.command()
@json_option
@click.argument("video", type=click.Path(path_type=Path))
def command(as_json: bool, video: Path) -> None:
    """Print the rolls in a video, and log nothing."""
    from device.cameras.camera import CameraError
    from device.cameras.video import VideoFile
    from gilded_tower.printing import die_json, roll_line
    from gilded_tower.replay import replay
    from vision.lessons import LessonBook, LessonError
    from vision.reader import Reader

    with explaining(CameraError, LessonError), VideoFile(video, real_time=False).open() as frames:
        rolls = replay(frames, Reader(LessonBook(data_folder())).read)
    for shown in rolls:
        roll = shown.roll
        if as_json:
            dice = [die_json(die) for die in roll.dice]
            question = roll.question and roll.question.text
            click.echo(
                json.dumps(
                    {"frame": shown.frame, "dice": dice, "outcome": roll.outcome, "question": question}
                )
            )
        else:
            asked = f"  {roll.question.text}" if roll.question else ""
            click.echo(f"Frame {shown.frame}: {roll_line(roll.dice, roll.outcome)}{asked}")
    if not rolls and not as_json:
        click.echo("No rolls")
