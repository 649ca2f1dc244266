"""`python -m worklore`."""

from worklore.cli import main

if __name__ == "__main__":
    main()
