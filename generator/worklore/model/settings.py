"""The settings in `worklore.toml`."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

Language = Literal["en", "zh"]


def _without_region(value: Any) -> Any:
    return value.lower().replace("_", "-").partition("-")[0] if isinstance(value, str) else value


def _inside_repository(pattern: str) -> str:
    pattern = pattern.replace("\\", "/").removeprefix("./")
    parts = pattern.split("/")
    if parts[0] in ("", ".") or ".." in parts or ":" in parts[0]:
        raise ValueError("should be a pattern relative to the repository, such as docs/**/*.md")
    return pattern


class _Section(BaseModel):
    # A misspelt `exclude` would publish what it meant to hide, so unknown keys are refused.
    model_config = ConfigDict(extra="forbid", defer_build=True)


class SourceSettings(_Section):
    include: list[Annotated[str, AfterValidator(_inside_repository)]] = []


class PublishSettings(_Section):
    exclude: list[str] = []


class MaintainerSettings(_Section):
    auto: bool = True


class Settings(_Section):
    title: str | None = None
    language: Annotated[Language, BeforeValidator(_without_region)] | None = None
    repo_url: str | None = Field(default=None, pattern=r"^https?://\S+$")
    sources: SourceSettings = Field(default_factory=SourceSettings)
    publish: PublishSettings = Field(default_factory=PublishSettings)
    maintainer: MaintainerSettings = Field(default_factory=MaintainerSettings)
