"""The `planscope` command. It imports next to nothing until it is ready for Ctrl-C."""

import signal
import sys

INTERRUPTED = 128 + signal.SIGINT


def main() -> None:
    interrupts: list[int] = []

    def interrupt(number: int, frame: object) -> None:
        interrupts.append(number)
        raise KeyboardInterrupt

    before = signal.signal(signal.SIGINT, interrupt)
    try:
        from core.commands._program import run

        run()
    except BaseException:
        if interrupts:  # A library that is interrupted while it loads may raise an error of its own.
            sys.exit(INTERRUPTED)
        raise
    finally:
        signal.signal(signal.SIGINT, before)
