"""The settings in `worklore.toml`."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, StrictBool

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
    exclude: list[str] = []


class PublishSettings(_Section):
    exclude: list[str] = []
    # Unset means yes in a preview and no in a build, so that an upgrade publishes nothing new.
    history: StrictBool | None = None


class HistorySettings(_Section):
    max_commits: int = Field(default=5_000, ge=0, le=1_000_000, strict=True)


class CaptureSettings(_Section):
    enabled: StrictBool = True


class SearchSettings(_Section):
    model: str | None = Field(default=None, pattern=r"^\S[^\x00]*$")


class RecallSettings(_Section):
    hooks: StrictBool = True


class MaintainerSettings(_Section):
    """The model and the caps of a maintenance run.

    Cost and time are per command; turns and repairs are per batch; retries are per request.
    """

    auto: bool = True
    model: str = Field(default="sonnet", pattern=r"^\w\S*$")
    batch_size: int = Field(default=40, ge=1, le=100)
    max_cost_usd: float = Field(default=2.0, gt=0, allow_inf_nan=False)
    timeout_seconds: float = Field(default=900, gt=0, le=86_400)
    max_turns: int = Field(default=40, ge=1)
    max_repairs: int = Field(default=2, ge=0, le=5)
    max_retries: int = Field(default=2, ge=0, le=10)


class Settings(_Section):
    title: str | None = None
    language: Annotated[Language, BeforeValidator(_without_region)] | None = None
    repo_url: str | None = Field(default=None, pattern=r"^https?://\S+$")
    sources: SourceSettings = Field(default_factory=SourceSettings)
    publish: PublishSettings = Field(default_factory=PublishSettings)
    history: HistorySettings = Field(default_factory=HistorySettings)
    capture: CaptureSettings = Field(default_factory=CaptureSettings)
    search: SearchSettings = Field(default_factory=SearchSettings)
    recall: RecallSettings = Field(default_factory=RecallSettings)
    maintainer: MaintainerSettings = Field(default_factory=MaintainerSettings)
