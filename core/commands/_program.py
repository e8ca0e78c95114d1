"""All verbs as one program. Each module here brings its verbs, and imports the engine only to run one."""

import io
import sys
from importlib import import_module
from pkgutil import iter_modules

import typer

from core import commands
from core.commands._terminal import discard, fail
from core.errors import PlanscopeError


def build() -> typer.Typer:
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)

    @app.callback(invoke_without_command=True)
    def planscope(context: typer.Context) -> None:
        """Plan tasks, find tools and ask a graph. With no command, open the dashboard."""
        if context.invoked_subcommand is None:
            import_module("core.commands.serve").serve()

    for module in iter_modules(commands.__path__):
        if not module.name.startswith("_"):
            app.add_typer(import_module(f"core.commands.{module.name}").app)
    return app


def run() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Not every terminal has τ or é.
    try:
        try:
            build()(prog_name="planscope")
        except SystemExit as ended:
            if isinstance(ended.__context__, BrokenPipeError):  # Typer takes it for a failure.
                raise ended.__context__ from None
            sys.stdout.flush()
            raise
    except BrokenPipeError:  # Its reader, such as `head`, has all that it wanted.
        discard(sys.stdout)
        sys.exit(0)
    except PlanscopeError as error:
        fail(str(error))
        sys.exit(1)
    except OSError as error:  # Such as a full disk behind standard output.
        fail(f"{error.filename or 'Input or output failed'}: {error.strerror or error}.")
        sys.exit(1)
