"""The `memvet` command."""


def main() -> None:
    from memvet.cli import cli

    cli(prog_name="memvet")


if __name__ == "__main__":
    main()
