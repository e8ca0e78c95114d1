"""What the providers share. Their SDKs name their errors alike, so one translation serves both."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any

from pydantic import SecretStr

from core.errors import ModelError
from core.llm.base import LastingFailure, Unavailable

MAX_MESSAGE_CHARS = 300
_BUSY = {429: "is rate-limited", 529: "is overloaded"}
_PASSING = (408, 409, 429)


def checked_key(key: SecretStr | None, variable: str) -> str:
    text = key.get_secret_value().strip() if key else ""
    if not (text.isascii() and text.isprintable()):
        raise ModelError(f"{variable} holds characters that no key has. Copy it again.")
    return text


@dataclass(frozen=True)
class Service:
    """`wrong_key` and `not_found` are the messages for those faults, which the user must mend."""

    label: str
    wrong_key: str
    not_found: str
    key: str = field(repr=False)

    @contextmanager
    def errors(self, sdk: ModuleType) -> Iterator[None]:
        import httpx2

        try:
            yield
        except (sdk.AuthenticationError, sdk.PermissionDeniedError) as error:
            # The message of a 401 may quote a part of the key.
            said = f" It said: {self._message(error.body)}" if error.status_code == 403 and error.body else ""
            raise ModelError(self.wrong_key + said) from None
        except sdk.NotFoundError:
            raise ModelError(self.not_found) from None
        except sdk.APIStatusError as error:
            raise self._failure(error.status_code, error.body) from None
        except (sdk.APITimeoutError, httpx2.TimeoutException):
            raise LastingFailure(f"{self.label} timed out") from None
        except (sdk.APIConnectionError, httpx2.TransportError):
            raise LastingFailure(f"{self.label} could not be reached") from None
        except sdk.APIError as error:
            raise self._failure(None, error.body) from None
        # An SDK takes a body of any shape on trust, and then trips over it in many ways.
        except (ValueError, AttributeError, TypeError, LookupError, AssertionError, RuntimeError):
            raise Unavailable(f"{self.label}'s reply was not valid") from None

    def _failure(self, status: int | None, body: object) -> Unavailable:
        said = f": “{message}”" if (message := self._message(body)) else ""
        if status is None or status < 300:  # An error in the middle of a stream.
            return Unavailable(f"{self.label} broke off its reply{said}")
        if "insufficient_quota" in str(body) or (status < 500 and status not in _PASSING):
            return LastingFailure(f"{self.label} refused the request ({status}){said}")
        if status in _BUSY:
            return Unavailable(f"{self.label} {_BUSY[status]} ({status})")
        return Unavailable(f"{self.label} gave an error ({status}){said}")

    def _message(self, body: Any) -> str:
        while isinstance(body, dict):
            body = body.get("error") or body.get("message") or body.get("detail")
        text = " ".join(str(body or "").split())
        return (text.replace(self.key, "…") if self.key else text)[:MAX_MESSAGE_CHARS]
