"""The `trussopt` program."""

import atexit
import gc


def main() -> None:
    # Collecting garbage while libraries load, and at exit, would take a fifth of a short run.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    from . import cli

    cli.main()


if __name__ == "__main__":
    main()
