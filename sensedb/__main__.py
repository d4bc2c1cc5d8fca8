"""`python -m sensedb`."""

from sensedb.cli import main

if __name__ == "__main__":
    main()
