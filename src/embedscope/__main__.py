"""`python -m embedscope` is the `embedscope` command."""

from embedscope.cli import app

if __name__ == "__main__":
    app()
