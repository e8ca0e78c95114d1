"""`planscope doctor`."""

import typer

from core.commands._terminal import say

app = typer.Typer()


@app.command()
def doctor() -> None:
    """Check the model, the store and the keys, and say how to mend what is wrong."""
    from core.services.doctor import examine
    from core.settings import load_settings

    faults = 0
    for finding in examine(load_settings()):
        faults += not finding.ok
        say(f"{'ok' if finding.ok else 'FAULT':<6}{finding.subject:<17}{finding.message}", "" if finding.ok else "red")
    say(f"\n{faults} to mend." if faults else "\nAll is well.", "bold")
    raise typer.Exit(1 if faults else 0)
