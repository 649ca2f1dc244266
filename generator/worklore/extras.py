"""Says how to install an optional extra. Worklore is not on PyPI, so never by its bare name."""


def how_to_install(extra: str) -> str:
    return (
        f'Install the `{extra}` extra: run `pip install ".[{extra}]"` in a clone of Worklore, '
        f'or `pip install "worklore[{extra}] @ git+GIT_URL"`.'
    )
