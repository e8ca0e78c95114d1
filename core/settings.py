"""Settings from the environment, then `.env`. Flags, sliders and presets are laid over them for each request."""

import os
from pathlib import Path
from typing import Annotated, Any, Literal

from platformdirs import user_data_path
from pydantic import BeforeValidator, Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from core.errors import InputError, explain

DEFAULT_EMBEDDING_MODEL = "Xenova/all-MiniLM-L6-v2"
ReasonerName = Literal["auto", "local", "claude", "openai", "hybrid"]
RerankerName = Annotated[
    Literal["features", "cross-encoder", "claude"], BeforeValidator(lambda name: "claude" if name == "model" else name)
]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="PLANSCOPE_",
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        frozen=True,
        populate_by_name=True,
        allow_inf_nan=False,
    )

    home: Path = Field(default_factory=lambda: user_data_path("planscope"))
    reasoner: ReasonerName = "auto"

    tau: float = Field(default=0.85, ge=0, le=1, validation_alias="SCORE_THRESHOLD_GOOD")
    epsilon: float = Field(default=0.1, ge=0, le=1, validation_alias="SCORE_IMPROVEMENT_EPSILON")
    max_depth: int = Field(default=2, ge=0, le=5, validation_alias="MAX_RECURSION_DEPTH")
    min_match: float = Field(default=0.4, ge=0, le=1)
    max_subtasks: int = Field(default=8, ge=2, le=32)
    dense_weight: float = Field(default=0.7, ge=0, le=1)
    fusion: Literal["weighted", "rrf"] = "weighted"
    reranker: RerankerName = "features"

    embedding_provider: Literal["local", "jina", "openai"] = "local"
    embedding_model: str | None = None
    embedding_path: Path | None = None
    embedding_url: str | None = None
    embedding_api_key: SecretStr | None = None
    jina_api_key: SecretStr | None = Field(default=None, validation_alias="JINA_API_KEY")

    anthropic_api_key: SecretStr | None = Field(default=None, validation_alias="ANTHROPIC_API_KEY")
    claude_model: str = "claude-sonnet-5-6"
    claude_url: str | None = None
    claude_timeout: float = Field(default=20, gt=0)
    claude_max_calls: int = Field(default=12, ge=0)
    openai_url: str | None = Field(default=None, repr=False)
    openai_model: str | None = None
    openai_api_key: SecretStr | None = None
    openai_timeout: float = Field(default=120, gt=0)  # A local server is silent while it loads a model.
    openai_max_tokens: int = Field(default=4096, gt=0)
    max_model_calls: int | None = Field(default=None, ge=0)
    hybrid_confidence: float = Field(default=0.8, ge=0, le=1)

    elasticsearch_url: SecretStr | None = Field(default=None, validation_alias="ELASTICSEARCH_URL")
    elasticsearch_api_key: SecretStr | None = Field(default=None, validation_alias="ELASTICSEARCH_API_KEY")
    elasticsearch_user: str | None = None
    elasticsearch_password: SecretStr | None = None
    elasticsearch_ca_file: Path | None = None
    elasticsearch_prefix: str = Field(default="planscope", pattern=r"^[a-z][a-z0-9_]*$")
    elasticsearch_timeout: float = Field(default=5, gt=0)

    history_days: int = Field(default=90, ge=0)
    review_below: float = Field(default=0.6, ge=0, le=1)
    shared: bool = False
    allowed_users: str = ""
    mcp_token: SecretStr | None = None
    mcp_guest_token: SecretStr | None = None

    @property
    def call_cap(self) -> int:
        """For one request, with any model. `claude_max_calls` is the setting's older name."""
        return self.claude_max_calls if self.max_model_calls is None else self.max_model_calls

    @field_validator("home", "embedding_path", "elasticsearch_ca_file")
    @classmethod
    def _expand(cls, path: Path | None) -> Path | None:
        return path and Path(os.path.expanduser(path)).absolute()  # noqa: PTH111 (it leaves an unknown ~name as it is)

    @field_validator("reasoner", "fusion", "reranker", "embedding_provider", mode="before")
    @classmethod
    def _any_case(cls, choice: object) -> object:
        return choice.strip().lower() if isinstance(choice, str) else choice


def load_settings(**overrides: Any) -> Settings:
    if unknown := sorted(set(overrides) - set(Settings.model_fields)):
        raise InputError(f"Unknown setting {unknown[0]!r}. The settings are: {', '.join(Settings.model_fields)}.")
    try:
        return Settings(**overrides)
    except ValidationError as error:
        variables = {name: f"PLANSCOPE_{name.upper()}" for name in Settings.model_fields if name not in overrides}
        raise InputError(f"A setting is wrong: {explain(error, variables)}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{Path('.env').absolute()} is not UTF-8. Save it as UTF-8.") from None
    except OSError as error:
        raise InputError(f"{Path('.env').absolute()}: {error.strerror}.") from None
